//! A client's copy of its room: the match, the room's state and the game.

use std::time::Duration;

use arcade_games::{Cue, SeatId, Setup, Spec};
use arcade_protocol::{MatchSnapshot, RoomState, ServerMessage, Stage};

use super::prediction::Prediction;

/// Cues that nobody takes are dropped beyond this many.
const MAX_CUES: usize = 256;

/// How much a message has changed, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// The game or the players.
    Minor,
    /// The clock has started or stopped, and the server has dropped the inputs that it held.
    Epoch,
    /// The same match was sent whole, after a dropped connection.
    Resync,
    NewMatch,
}

pub(super) struct Mirror {
    pub(super) match_number: u32,
    pub(super) setup: Setup,
    pub(super) spec: Spec,
    /// The seats that this client holds.
    pub(super) seats: Vec<SeatId>,
    pub(super) state: RoomState,
    pub(super) state_came: Duration,
    pub(super) prediction: Prediction,
    pub(super) cues: Vec<Cue>,
}

impl Mirror {
    /// `None` if the set-up is not valid.
    pub(super) fn new(
        seats: Vec<SeatId>,
        snapshot: MatchSnapshot,
        state: RoomState,
        now: Duration,
    ) -> Option<Self> {
        let spec = snapshot.setup.spec().ok()?;
        let opponent = opponent(spec, &seats);
        Some(Self {
            match_number: snapshot.number,
            spec,
            setup: snapshot.setup,
            seats,
            state,
            state_came: now,
            prediction: Prediction::new(snapshot.game, snapshot.tick, snapshot.luck, opponent),
            cues: Vec::new(),
        })
    }

    pub(super) fn is_solo(&self) -> bool {
        self.seats.len() >= self.spec.seats
    }

    /// Whether the room can go on with `setup`. Only a lobby changes it, and never the game.
    pub(super) fn can_become(&self, setup: &Setup) -> bool {
        let is_variant = setup.rules() == self.setup.rules() && setup.spec().is_ok();
        *setup == self.setup || (self.spec.has_lobby() && is_variant)
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.state.stage, Stage::Over(_))
    }

    pub(super) fn apply(&mut self, message: ServerMessage, now: Duration) -> Change {
        match message {
            ServerMessage::Delta(delta) => {
                let cue = &mut keep_cue(&mut self.cues);
                for (inputs, luck) in delta.steps() {
                    self.prediction.confirm(&inputs, luck, &self.seats, cue);
                }
            }
            ServerMessage::Snapshot { tick, game } => self.prediction.overrule(tick, *game),
            ServerMessage::State(state) => return self.set_state(*state, now),
            ServerMessage::NewMatch { snapshot, state } => {
                self.set_state(*state, now);
                return self.set_match(*snapshot);
            }
            _ => {}
        }
        Change::Minor
    }

    fn set_state(&mut self, state: RoomState, now: Duration) -> Change {
        let is_new_epoch = state.epoch != self.state.epoch;
        (self.state, self.state_came) = (state, now);
        if is_new_epoch || self.is_over() { Change::Epoch } else { Change::Minor }
    }

    fn set_match(
        &mut self,
        MatchSnapshot { number, setup, game, tick, luck }: MatchSnapshot,
    ) -> Change {
        (self.spec, self.setup) = (setup.spec().unwrap_or(self.spec), setup);
        if std::mem::replace(&mut self.match_number, number) != number {
            self.prediction = Prediction::new(game, tick, luck, opponent(self.spec, &self.seats));
            return Change::NewMatch;
        }
        if self.is_solo() {
            self.prediction.rebase(game, tick, luck);
        } else {
            self.prediction.replace(game, tick, luck);
        }
        Change::Resync
    }

    /// Shows the next tick, and keeps its cues.
    pub(super) fn show_next(&mut self) {
        self.prediction.advance(&mut keep_cue(&mut self.cues));
    }
}

/// The other seat of a duel, for one of its two players.
fn opponent(spec: Spec, own: &[SeatId]) -> Option<SeatId> {
    spec.seat_ids()
        .find(|seat| !own.contains(seat))
        .filter(|_| !spec.has_lobby() && !own.is_empty())
}

fn keep_cue(cues: &mut Vec<Cue>) -> impl FnMut(Cue) {
    |cue| cues.extend((cues.len() < MAX_CUES).then_some(cue))
}
