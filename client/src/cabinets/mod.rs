//! How each game looks, sounds and is steered. A game is one folder here, and one line in
//! [`CABINETS`].

mod nightmare;
mod snake;
mod trek;

use arcade_games::{Cue, Game, KeyEvent, Outcome, Pilot, Seat, Setup};

pub(crate) use self::snake::icon;
use crate::draw::{Canvas, Color, Hues, Rect};
use crate::sound::{Effect, Tune};
use crate::ui::{Control, GLOBAL_CONTROLS, Screen, Ui};

/// Every game, in the menu's order.
pub(crate) const CABINETS: &[&Cabinet] = &[&snake::CABINET, &trek::CABINET, &nightmare::CABINET];

/// The rows at the bottom of the screen that the key hints cover.
pub(crate) const HINT_BAR_HEIGHT: i32 = 16;

pub(crate) fn named(game: &str) -> Option<&'static Cabinet> {
    CABINETS.iter().copied().find(|cabinet| cabinet.name == game)
}

pub(crate) fn of(setup: &Setup) -> &'static Cabinet {
    named(setup.rules().0).expect("a test holds every game to having a cabinet")
}

/// One game's part of the client.
pub(crate) struct Cabinet {
    /// The name of its rules, which also starts the ids of its boards and achievements.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// A line for the arcade's menu.
    pub(crate) blurb: &'static str,
    pub(crate) accent: fn(&Hues) -> Color,
    pub(crate) controls: &'static [Control],
    pub(crate) menu: fn() -> Box<dyn Screen>,
    pub(crate) view: fn() -> Box<dyn View>,
    /// What plays behind the menus, for a seed.
    pub(crate) demo: fn(u64) -> DemoPlan,
    /// The computer player that a set-up needs on the first seat, if any.
    pub(crate) pilot: fn(&Setup) -> Option<Box<dyn Pilot>>,
    /// Draws the part of help that is not the list of keys.
    pub(crate) help: fn(&mut Canvas, Rect, &Setup),
}

impl Cabinet {
    /// The game's own controls, then those of every game.
    pub(crate) fn all_controls(&self) -> impl Iterator<Item = &'static Control> + use<> {
        self.controls.iter().chain(GLOBAL_CONTROLS)
    }
}

pub(crate) struct DemoPlan {
    pub(crate) setup: Setup,
    /// One for each seat.
    pub(crate) pilots: Vec<Box<dyn Pilot>>,
    /// How far in the picture starts.
    pub(crate) skip_seconds: f32,
}

/// Draws one round of a game, and keeps its passing effects. Any sound state must be safe to draw.
pub(crate) trait View {
    /// Starts the effect of a cue, and names its sound.
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Effect>;

    /// Draws the whole screen. The hint bar is drawn over its bottom.
    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene);

    /// The names and numbers for the window's title.
    fn status(&self, game: &Game) -> Vec<(&'static str, String)>;

    fn tune(&self, game: &Game) -> Tune;

    /// What to say when a solo game has ended in `outcome`.
    fn verdict(&self, game: &Game, outcome: Outcome) -> Verdict;
}

/// The words at the end of a game.
pub(crate) struct Verdict {
    pub(crate) headline: String,
    /// The figures to show, as names and values.
    pub(crate) figures: Vec<(&'static str, String)>,
    /// A scene to tell first.
    pub(crate) story: Option<crate::ui::widgets::Story>,
}

/// Who sits in a seat.
#[derive(Clone, Default)]
pub(crate) struct Tag {
    pub(crate) name: String,
    /// The keys that steer the seat, if it is played at this keyboard.
    pub(crate) keys: Option<String>,
    /// Whether it is the one seat that is played here.
    pub(crate) is_you: bool,
}

/// Everything that a view may draw from.
pub(crate) struct Scene<'a> {
    pub(crate) previous: &'a Game,
    pub(crate) game: &'a Game,
    /// How far the picture has moved from `previous` to `game`, from 0 to 1.
    pub(crate) progress: f32,
    /// Seconds for animation. They stand still in a pause.
    pub(crate) clock: f32,
    /// Own key events that the next tick will take.
    pub(crate) upcoming: Vec<KeyEvent>,
    /// In a duel over the network: the opponent, and for how many ticks their moves are a guess.
    pub(crate) guessed: Option<(Seat, u32)>,
    pub(crate) tags: [Tag; 2],
    pub(crate) is_counting_down: bool,
    /// The confirmed result, and the seconds since it came.
    pub(crate) ended: Option<(Outcome, f32)>,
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
    fn plain(previous: &'a Game, game: &'a Game, clock: f32) -> Self {
        Self {
            previous,
            game,
            progress: 1.0,
            clock,
            upcoming: Vec::new(),
            guessed: None,
            tags: Default::default(),
            is_counting_down: false,
            ended: None,
            is_backdrop: false,
            is_calm: false,
            hues: Hues::STANDARD,
        }
    }
}

/// The colour of a seat, wherever its player is named.
pub(crate) fn seat_color(seat: Seat, hues: &Hues) -> Color {
    match seat {
        Seat::First => hues.red,
        Seat::Second => hues.cyan,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_game_has_a_cabinet() {
        for (game, _) in arcade_games::RULES {
            assert!(super::named(game).is_some(), "{game}");
        }
    }
}
