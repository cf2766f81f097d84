//! What the screens need of a game. They know no game by name.

use std::sync::LazyLock;

use arcade_games::{Column, Cue, Game, Input, Key, Record, SeatId, Setup, Skill};
use arcade_protocol::printable;

use super::widgets::Story;
use super::{Control, GLOBAL_CONTROLS, Pad, Screen, Ui};
use crate::draw::{Canvas, Color, Hues, Rect, Sheet, TEXT};
use crate::session::Play;
use crate::sound::{Sound, Soundtrack, Tune};

/// The rows at the bottom of the screen that the key hints cover.
pub(crate) const HINT_BAR_HEIGHT: i32 = 16;

/// How solid a ghost is drawn.
pub(crate) const GHOST_OPACITY: f32 = 0.42;

/// The games that the screens are given.
#[derive(Clone, Copy)]
pub(crate) struct Cabinets {
    /// In the menu's order.
    pub(crate) all: &'static [&'static Cabinet],
}

impl Cabinets {
    /// The cabinet that shows the rules of this name.
    pub(crate) fn named(self, rules: &str) -> Option<&'static Cabinet> {
        self.all.iter().copied().find(|cabinet| cabinet.rules.contains(&rules))
    }

    /// What people call the rules of this name, which a newer server may have and this build not.
    pub(crate) fn title_of(self, rules: &str) -> String {
        match self.named(rules) {
            Some(cabinet) if cabinet.name == rules => cabinet.title.into(),
            Some(_) => rules.to_uppercase(),
            None => printable(rules),
        }
    }

    /// The first game that friends can play together.
    pub(crate) fn for_friends(self) -> &'static Cabinet {
        self.all.iter().find(|it| it.multiplayer.is_some()).unwrap_or(&self.all[0])
    }

    pub(crate) fn of(self, setup: &Setup) -> &'static Cabinet {
        self.named(setup.rules().0).expect("a test checks that all rules have a cabinet")
    }
}

/// One game's part of the client.
pub(crate) struct Cabinet {
    /// What starts the ids of its boards, and the name of its classic rules.
    pub(crate) name: &'static str,
    /// The names of the rules that it shows.
    pub(crate) rules: &'static [&'static str],
    pub(crate) title: &'static str,
    /// A line for the arcade's menu.
    pub(crate) blurb: &'static str,
    pub(crate) accent: fn(&Hues) -> Color,
    pub(crate) controls: &'static [Control],
    pub(crate) pad: fn(&Setup) -> &'static Pad,
    /// For a game of several seats.
    pub(crate) multiplayer: Option<&'static Multiplayer>,
    pub(crate) menu: fn() -> Box<dyn Screen>,
    pub(crate) soundtrack: Soundtrack,
    pub(crate) view: fn(&Setup) -> Box<dyn View>,
    /// What plays behind the menus, for a seed.
    pub(crate) demo: fn(u64) -> DemoPlan,
    /// Draws the part of help that is not the list of keys.
    pub(crate) help: fn(&mut Canvas, Rect, &Setup),
    /// A sprite for each achievement, named by its id.
    pub(crate) badges: &'static LazyLock<Sheet>,
    /// What a win leads on to, and its label.
    pub(crate) next: fn(&Setup) -> Option<(&'static str, Setup)>,
    /// The screen for a link, if it carries a level of this game.
    pub(crate) open_link: fn(&str) -> Option<Box<dyn Screen>>,
}

impl Cabinet {
    /// The game's own controls, then those of every game.
    pub(crate) fn all_controls(&self) -> impl Iterator<Item = &'static Control> + use<> {
        self.controls.iter().chain(GLOBAL_CONTROLS)
    }

    /// Those that do something in `play`.
    pub(crate) fn live_controls(
        &self,
        play: &Play,
    ) -> impl Iterator<Item = &'static Control> + use<> {
        let (rules, is_demo) = (play.setup().rules().0, play.spec().demo);
        self.all_controls().filter(move |control| control.applies(is_demo) && control.is_in(rules))
    }
}

/// How a game shows its players outside a match, and what its lobby offers.
pub(crate) struct Multiplayer {
    /// What the game calls a player's figure, and each seat's.
    pub(crate) figure: &'static str,
    pub(crate) looks: [&'static str; SeatId::MAX],
    /// Draws a seat's figure, standing on a point, at a scale. It is 26 pixels high at most.
    pub(crate) portrait: fn(&mut Canvas, (i32, i32), SeatId, i32),
    /// A seat's points, where they decide the match.
    pub(crate) points: fn(&Game, SeatId) -> Option<u16>,
    pub(crate) options: fn(&Setup) -> Vec<SetupOption>,
    /// A set-up in a few words, for so many players.
    pub(crate) summary: fn(&Setup, usize) -> String,
    /// Draws the rules in brief, for those who wait.
    pub(crate) brief_rules: fn(&mut Canvas, Rect),
}

/// A part of a set-up that a host can change.
pub(crate) struct SetupOption {
    pub(crate) label: &'static str,
    pub(crate) value: String,
    pub(crate) about: String,
    /// The set-ups with the value before, and the one after.
    pub(crate) neighbours: [Setup; 2],
}

pub(crate) struct DemoPlan {
    pub(crate) setup: Setup,
    /// How many seats are played, and how well.
    pub(crate) players: usize,
    pub(crate) skill: Skill,
    /// How far in the picture starts.
    pub(crate) skip_seconds: f32,
}

/// Draws one match, and keeps its short-lived effects. Any valid state must be safe to draw.
pub(crate) trait View {
    /// Starts the effect of a cue, and names its sound.
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound>;

    /// The same for what has no cue, since it must wait for [`Scene::confirmed`]. It is called
    /// before each frame.
    fn follow(&mut self, _scene: &Scene) -> Option<Sound> {
        None
    }

    /// What ended the game, if it can be pointed at.
    fn crash(&self, _scene: &Scene) -> Option<Crash> {
        None
    }

    /// Draws the whole screen. The hint bar is drawn over its bottom.
    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene);

    /// The names and numbers for the window's title.
    fn status(&self, game: &Game) -> Vec<(&'static str, String)>;

    /// Whether the game waits for a choice, which Enter then makes as the fire key does.
    fn is_choosing(&self, _: &Game) -> bool {
        false
    }

    fn tune(&self, game: &Game) -> Tune;

    /// What to say when a solo game has ended.
    fn verdict(&self, game: &Game, has_won: bool) -> Verdict;
}

/// Where on the screen a game ended, and a sentence on how.
pub(crate) struct Crash {
    pub(crate) at: (i32, i32),
    pub(crate) words: String,
}

/// The words at the end of a game.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) headline: String,
    /// The figures to show, as names and values.
    pub(crate) figures: Vec<(&'static str, String)>,
    /// A scene to tell first.
    pub(crate) story: Option<Story>,
}

impl Verdict {
    /// One whose figures are these columns of `record`.
    pub(crate) fn of(headline: &str, record: &Record, columns: &[Column]) -> Self {
        let figures = columns.iter().map(|it| (it.heading(), it.cell(record))).collect();
        Self { headline: headline.into(), figures, story: None }
    }
}

/// Who sits in a seat.
#[derive(Clone, Default)]
pub(crate) struct Tag {
    pub(crate) name: String,
    /// The keys that steer the seat, if it is played at this keyboard.
    pub(crate) keys: Option<String>,
    /// Whether it is the one seat that is played here.
    pub(crate) is_you: bool,
    /// Whether its player's connection is down.
    pub(crate) is_away: bool,
    /// Its wins in this room.
    pub(crate) wins: u32,
}

/// Everything that a view may draw from.
pub(crate) struct Scene<'a> {
    pub(crate) previous: &'a Game,
    pub(crate) game: &'a Game,
    /// The last state that the server has played. `game` may be a guess beyond it.
    pub(crate) confirmed: &'a Game,
    /// How far the picture has moved from `previous` to `game`, from 0 to 1.
    pub(crate) progress: f32,
    /// Seconds for animation. They stand still in a pause.
    pub(crate) clock: f32,
    /// Own inputs that the next tick will take.
    pub(crate) upcoming: Vec<Input>,
    /// In a match over the network: for how many ticks the other seats' moves are a guess.
    pub(crate) guessed_ticks: u32,
    /// By seat. See [`Self::tag`].
    pub(crate) tags: Vec<Tag>,
    /// What the first player presses for each key that steers nothing. See [`Self::label`].
    pub(crate) labels: Vec<(Key, String)>,
    /// The run that is raced, as it was a tick ago and as it is.
    pub(crate) ghost: Option<[&'a Game; 2]>,
    /// The next thing that a solo run can beat, in a few words.
    pub(crate) to_beat: Option<String>,
    pub(crate) is_counting_down: bool,
    /// The seconds since the result was confirmed.
    pub(crate) ended: Option<f32>,
    /// Whether left and right are swapped, so that two at one keyboard start on their own sides.
    pub(crate) is_mirrored: bool,
    /// Whether a menu lies over the picture, which then needs no status.
    pub(crate) is_backdrop: bool,
    /// Whether the player wants no flashes and no shaking.
    pub(crate) is_calm: bool,
    pub(crate) hues: Hues,
}

impl<'a> Scene<'a> {
    /// A scene that shows `game` as it stands, with nobody at the keyboard.
    pub(crate) fn of(previous: &'a Game, game: &'a Game, clock: f32, ui: &Ui) -> Self {
        let plain = Self::plain(previous, game, clock);
        Self { is_calm: ui.settings().reduce_flashing, hues: ui.hues(), ..plain }
    }

    /// The same with the default settings.
    pub(crate) fn plain(previous: &'a Game, game: &'a Game, clock: f32) -> Self {
        Self {
            previous,
            game,
            confirmed: game,
            progress: 1.0,
            clock,
            upcoming: Vec::new(),
            guessed_ticks: 0,
            tags: Default::default(),
            labels: Vec::new(),
            ghost: None,
            to_beat: None,
            is_counting_down: false,
            ended: None,
            is_mirrored: false,
            is_backdrop: false,
            is_calm: false,
            hues: Hues::STANDARD,
        }
    }

    pub(crate) fn tag(&self, seat: SeatId) -> &Tag {
        static NOBODY: Tag =
            Tag { name: String::new(), keys: None, is_you: false, is_away: false, wins: 0 };
        self.tags.get(seat.index()).unwrap_or(&NOBODY)
    }

    /// What to press for `key`, on the device in use. For a spectator it is nothing.
    pub(crate) fn label(&self, key: Key) -> &str {
        self.labels.iter().find(|label| label.0 == key).map_or("", |label| &label.1)
    }

    /// Falls from 1 to 0 in the `seconds` after `began` on the clock, and is 0 at any other time.
    pub(crate) fn fading(&self, began: Option<f32>, seconds: f32) -> f32 {
        let age = began.map(|began| (self.clock - began) / seconds);
        age.filter(|age| (0.0..1.0).contains(age)).map_or(0.0, |age| 1.0 - age)
    }

    /// Whether `seat` is played from this keyboard.
    pub(crate) fn is_own(&self, seat: SeatId) -> bool {
        self.tag(seat).keys.is_some()
    }

    /// Whether the players at this keyboard play against `seat`.
    pub(crate) fn is_opponent(&self, seat: SeatId) -> bool {
        !self.is_own(seat) && self.tags.iter().any(|tag| tag.keys.is_some())
    }
}

/// The colour of a seat, wherever its player is named.
pub(crate) fn seat_color(seat: SeatId, hues: &Hues) -> Color {
    let Hues { red, cyan, gold, green, violet, orange, blue, .. } = *hues;
    let colors: [Color; SeatId::MAX] = [red, cyan, gold, green, violet, orange, blue, TEXT];
    colors[seat.index()]
}
