//! What every game provides, for any number of seats.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::team::{Body, Position, Team};
use crate::{Board, Course, Feat, Game, Input, Luck, Medals, Record, SeatId};

/// One version of one game. The implementing type is the whole state of a match.
pub trait Simulation: Clone + Debug + Eq + Serialize + DeserializeOwned + 'static {
    /// The game's name in the protocol and in replays.
    const NAME: &'static str;
    /// The version of these rules. Once released they are frozen, and a change is a new type.
    const VERSION: u16;
    /// The game's leaderboards.
    const BOARDS: &'static [Board] = &[];
    /// The game's achievements. They only look at the state, so they are not frozen.
    const FEATS: &'static [Feat<Self>] = &[];

    /// The choices made before a match. Replays hold it as JSON, so its names never change.
    type Setup: Clone + Debug + Eq + Serialize + DeserializeOwned;
    /// Something that happened in a tick and deserves a sound or an effect.
    type Cue: Clone + Debug + Eq;

    /// The set-ups that `arcade play` starts, by name. Those with a course and a table get a daily
    /// challenge.
    fn presets() -> Vec<(&'static str, Self::Setup)>;

    /// What the medals of a table or a level take, if `contest` is one of this game's. They are not frozen.
    fn medals(_contest: &str) -> Option<Medals> {
        None
    }

    /// Checks a set-up, which may come from anyone, and says how a room must run it.
    fn spec(setup: &Self::Setup) -> Result<Spec, SetupError>;

    /// The state at tick 0, for a set-up that [`Self::spec`] accepts.
    fn start(setup: &Self::Setup, luck: Luck) -> Self;

    /// Plays one tick. `inputs` may be any, in any order.
    ///
    /// Prediction can step past a guessed ending, so this may be called after there are placings,
    /// and must then leave them as they are.
    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Self::Cue));

    /// The result, once the match has ended.
    fn placings(&self) -> Option<Placings>;

    /// The places if the match is cut short here, where the rules can tell.
    fn standings(&self) -> Option<Placings> {
        self.placings()
    }

    /// Whether `seat` is still in the running, where seats play each other. A room tells of a change
    /// at once, and gives late keys a little time before a step that would put a seat out.
    fn is_alive(&self, _seat: SeatId) -> bool {
        true
    }

    /// Whether a step with these `inputs` of `seat` is sure not to put it out, whatever the others
    /// press. It only spares a room from trying the step, so `false` is never wrong.
    fn is_safe(&self, _seat: SeatId, _inputs: &[Input]) -> bool {
        false
    }

    /// A computer player for any seat. Its own choices follow from `seed`.
    fn computer(setup: &Self::Setup, skill: Skill, seed: u64) -> Box<dyn Agent>;

    /// What the first seat has achieved so far.
    fn record(&self) -> Record;

    /// Whether the game's table takes the run if it stops here.
    fn qualifies(&self) -> bool {
        true
    }

    /// The parts of its course that the game waits for, if [`Spec::has_course`].
    fn course(&self) -> Option<&Course> {
        None
    }

    /// The players of a co-op game.
    fn team(&self) -> Option<&Team> {
        None
    }

    /// Where all that moves in a co-op game is shown, so that corrections can be smoothed.
    fn bodies(&self) -> Vec<(Body, Position)> {
        Vec::new()
    }

    /// Whether this state, which may come from a socket, is safe to step and to draw. It holds
    /// for every state that [`Self::start`] and [`Self::advance`] make.
    fn is_sound(&self) -> bool;
}

/// How a room runs one set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The number of seats, from 1 to [`SeatId::MAX`].
    pub seats: usize,
    /// Steps in a second of real time.
    pub ticks_per_second: u16,
    /// The seconds of countdown before a start and a resume.
    pub countdown_seconds: u8,
    /// Whether a key's release matters. If not, releases are never sent.
    pub held_keys: bool,
    /// Whether the player may save.
    pub saves: bool,
    /// Whether the match is a demonstration, which may run faster than real time and leaves
    /// nothing behind.
    pub demo: bool,
    /// The kind of room in which several clients play it.
    pub room: RoomKind,
    /// Whether a duel of it can move its players' ratings.
    pub is_rated: bool,
    /// Whether its result counts in its two players' record against each other.
    pub is_head_to_head: bool,
    /// What a room does when a step would put out a seat whose keys are late.
    pub late_input: LateInput,
    /// Whether it is played on a [`Course`]. Such a game is made for quick retries: it starts with no
    /// countdown, and ends with no prompt.
    pub has_course: bool,
    /// Whether its players are one [`Team`], whose size decides its
    /// [table](crate::team::team_board).
    pub is_coop: bool,
    /// The table that the match counts for.
    pub board: Option<&'static Board>,
}

/// How clients share a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
    /// They do not. If its player is cut off, the game is stored to be continued.
    Solo,
    /// Two clients have a seat each, and either can pause. One client may also hold both seats.
    Duel,
    /// Players gather in a lobby, and come and go during a match. The rules learn who plays from
    /// [`Key::Seat`](crate::Key::Seat).
    Party,
}

/// See [`Spec::late_input`]. A player can be waited for only briefly, and not often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LateInput {
    /// The step is played on time, and late keys apply to a later one.
    NoWait,
    /// The whole step waits.
    DelayStep,
    /// The seat gets [`Key::Wait`](crate::Key::Wait), and the others play on.
    HoldSeat,
    /// Every step waits for everybody's keys, and a hit that its player's screen did not show is
    /// forgiven with [`Key::Wait`](crate::Key::Wait). That trust is for teammates.
    WaitForAll,
}

impl Spec {
    /// That of a game for one player who holds keys down. Others differ from it in a few fields.
    pub(crate) fn solo(ticks_per_second: u16, board: Option<&'static Board>) -> Self {
        Self {
            seats: 1,
            ticks_per_second,
            countdown_seconds: 1,
            held_keys: true,
            saves: false,
            demo: false,
            room: RoomKind::Solo,
            is_rated: false,
            is_head_to_head: false,
            late_input: LateInput::NoWait,
            has_course: false,
            is_coop: false,
            board,
        }
    }

    /// That of a game on a course.
    pub(crate) fn course(
        ticks_per_second: u16,
        held_keys: bool,
        board: Option<&'static Board>,
    ) -> Self {
        Self { held_keys, has_course: true, ..Self::solo(ticks_per_second, board) }
    }

    /// That of a co-op game.
    pub(crate) fn team(ticks_per_second: u16) -> Self {
        Self {
            seats: SeatId::MAX,
            // Each wave or floor has its own.
            countdown_seconds: 0,
            room: RoomKind::Party,
            late_input: LateInput::WaitForAll,
            is_coop: true,
            ..Self::solo(ticks_per_second, None)
        }
    }

    /// Whether it is played in a [`RoomKind::Party`].
    pub fn has_lobby(self) -> bool {
        self.room == RoomKind::Party
    }

    /// The seats in play.
    pub fn seat_ids(self) -> impl Iterator<Item = SeatId> + Clone {
        SeatId::all().take(self.seats)
    }
}

/// Each seat's place from 1, or 0 if nobody played it. Seats that tie share the better place. A
/// lone player comes first by beating the game, and second otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placings(Vec<u8>);

impl Placings {
    /// The result of a game for one seat.
    pub fn solo(has_won: bool) -> Self {
        Self(vec![if has_won { 1 } else { 2 }])
    }

    /// Places the seats by their `merits`, the greatest first.
    pub fn by_merit<T: Ord>(merits: impl IntoIterator<Item = T>) -> Self {
        Self::among(merits.into_iter().map(Some))
    }

    /// The same, where a seat that nobody played has no merit.
    pub(crate) fn among<T: Ord>(merits: impl IntoIterator<Item = Option<T>>) -> Self {
        let merits: Vec<Option<T>> = merits.into_iter().collect();
        let place = |own: &Option<T>| 1 + merits.iter().filter(|other| *other > own).count() as u8;
        Self(merits.iter().map(|own| if own.is_some() { place(own) } else { 0 }).collect())
    }

    /// The seats that were played, the best first.
    pub fn ranking(&self) -> Vec<SeatId> {
        let mut seats: Vec<_> = SeatId::all().filter(|&seat| self.has(seat)).collect();
        seats.sort_by_key(|&seat| self.of(seat));
        seats
    }

    /// Whether `seat` was played.
    pub fn has(&self, seat: SeatId) -> bool {
        self.of(seat) != u8::MAX
    }

    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.0.len()
    }

    /// The place of `seat`. A seat that did not play is behind all that did.
    pub fn of(&self, seat: SeatId) -> u8 {
        self.0.get(seat.index()).copied().filter(|&place| place > 0).unwrap_or(u8::MAX)
    }

    /// The seat that has the first place to itself.
    pub fn winner(&self) -> Option<SeatId> {
        let mut first = SeatId::all().filter(|&seat| self.of(seat) == 1);
        first.next().filter(|_| first.next().is_none())
    }
}

/// Why a set-up cannot be played, in words for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(crate) String);

/// How well a computer player plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skill {
    /// As a beginner does, if the game has such a player.
    Easy,
    /// As well as it can.
    Hard,
}

/// A computer player. It only presses keys, so it is no part of the frozen rules.
pub trait Agent: Send {
    /// The inputs of `seat` for the tick that follows `game`.
    fn inputs(&mut self, game: &Game, seat: SeatId) -> Vec<Input>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_that_tie_share_the_better_place_and_a_shared_first_place_has_no_winner() {
        let placings = Placings::by_merit([5, 9, 5, 1]);
        assert_eq!((&placings.0[..], placings.winner()), (&[2, 1, 2, 4][..], SeatId::new(1)));
        assert_eq!(Placings::by_merit([9, 9, 1]).winner(), None);
        assert_eq!([true, false].map(|won| Placings::solo(won).winner()), [SeatId::new(0), None]);
    }
}
