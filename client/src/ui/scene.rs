//! What a game's view is given to draw from, and what it tells the screens.

use arcade_games::team::Body;
use arcade_games::{Column, Cue, Game, Input, Key, Record, SeatId};

use super::widgets::Cursor;
use crate::draw::{Canvas, Color, Hues, Point, Rect, TEXT};
use crate::sound::{Sound, Tune};

/// The rows at the bottom of the screen that the key hints cover.
pub(crate) const HINT_BAR_HEIGHT: i32 = 16;

/// How solid a ghost is drawn.
pub(crate) const GHOST_OPACITY: f32 = 0.42;

/// The most that an animation moves on in one frame, so that it does not jump after a stall.
pub(crate) const MAX_FRAME_SECONDS: f32 = 0.1;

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

    /// Where `seat` points, while the game waits for its choice. Enter or a tap then makes that too.
    fn cursor(&self, _: &Game, _seat: SeatId) -> Option<Cursor> {
        None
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
    pub(crate) story: Option<&'static [StoryPage]>,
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
    /// Whether it is one of a lobby's computer players.
    pub(crate) is_computer: bool,
    /// Its wins in this room.
    pub(crate) wins: u32,
}

impl Tag {
    /// The name, for a place with room to say that the computer plays.
    pub(crate) fn full_name(&self) -> String {
        format!("{}{}", self.name, if self.is_computer { " (computer)" } else { "" })
    }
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
    /// See [`Self::offset`].
    pub(crate) offsets: Vec<(Body, Point)>,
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
    /// A scene that shows `game` as it stands, with the default settings.
    pub(crate) fn plain(previous: &'a Game, game: &'a Game, clock: f32) -> Self {
        Self {
            previous,
            game,
            confirmed: game,
            progress: 1.0,
            clock,
            upcoming: Vec::new(),
            guessed_ticks: 0,
            offsets: Vec::new(),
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
        static NOBODY: Tag = Tag {
            name: String::new(),
            keys: None,
            is_you: false,
            is_away: false,
            is_computer: false,
            wins: 0,
        };
        self.tags.get(seat.index()).unwrap_or(&NOBODY)
    }

    /// The pixels by which `body` is drawn off its place, while a correction fades.
    pub(crate) fn offset(&self, body: Body) -> Point {
        self.offsets.iter().find(|it| it.0 == body).map_or(Point::default(), |it| it.1)
    }

    /// The first seat that is played from this keyboard.
    pub(crate) fn own_seat(&self) -> Option<SeatId> {
        SeatId::all().find(|&seat| self.is_own(seat))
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

/// One page of a story.
#[derive(Clone, Copy)]
pub(crate) struct StoryPage {
    /// Draws the picture into an area, some seconds after the page began.
    pub(crate) picture: fn(&mut Canvas, Rect, f32),
    /// At most four lines of 48 characters, broken by hand.
    pub(crate) words: &'static str,
}
