//! A client's copy of its room, with the inputs and commands that it has yet to send there.

use std::time::Duration;

use arcade_games::{Agent, Cue, Input, Key, SeatId, Setup, Spec};
use arcade_protocol::limits::{KEYS_PER_MESSAGE, KEYS_PER_TICK};
use arcade_protocol::{
    Command, Inputs, LobbyCall, MatchSnapshot, RoomState, ServerMessage, ServerTime, Shown, Stage,
    Tick, TimedInput,
};

use super::pacer::Pacer;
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

/// Something for the session to send.
pub(in crate::session) enum Outgoing {
    Inputs(Inputs),
    Shown(Shown),
    Command(Command),
    Lobby(LobbyCall),
}

pub(super) struct Mirror {
    pub(super) match_number: u32,
    pub(super) setup: Setup,
    pub(super) spec: Spec,
    /// The seats that this client holds.
    pub(super) seats: Vec<SeatId>,
    pub(super) state: RoomState,
    pub(super) state_received_at: Duration,
    pub(super) prediction: Prediction,
    /// `None` while the game stands still.
    pub(super) pacer: Option<Pacer>,
    pub(super) cues: Vec<Cue>,
    /// The computer players of this client's seats.
    pub(super) agents: Vec<(SeatId, Box<dyn Agent>)>,
    pub(super) outgoing: Vec<Outgoing>,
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
            state_received_at: now,
            prediction: Prediction::new(snapshot.game, snapshot.tick, snapshot.luck, opponent),
            pacer: None,
            cues: Vec::new(),
            agents: Vec::new(),
            outgoing: Vec::new(),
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
        (self.state, self.state_received_at) = (state, now);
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

    /// Goes back to the confirmed game, and takes up the room's clock if that runs. It starts when
    /// `local` says, or else after its countdown.
    pub(super) fn sync(&mut self, now: Duration, local: impl FnOnce(ServerTime) -> Option<f64>) {
        self.prediction.rewind();
        self.pacer = None;
        if let Stage::Playing { from, at, countdown_ms } = self.state.stage {
            let at = local(at).unwrap_or(now.as_secs_f64() + f64::from(countdown_ms) / 1000.0);
            self.pacer = Some(Pacer::new(from, at, self.spec.ticks_per_second.into()));
        }
    }

    /// Stops the clock. Inputs that no shown tick has taken are dropped.
    pub(super) fn stop(&mut self) {
        self.pacer = None;
        self.prediction.drop_unshown();
    }

    /// Whether the next tick's time and its luck have both come.
    pub(super) fn is_tick_due(&self, now: Duration) -> bool {
        self.pacer.is_some_and(|pacer| pacer.past(self.prediction.shown(), now) >= 1.0)
            && self.prediction.has_luck()
    }

    /// Shows the next tick with the inputs of the computer players, and keeps its cues.
    pub(super) fn show_next(&mut self) {
        let game = &self.prediction.current;
        let agents = self.agents.iter_mut();
        let inputs: Vec<_> = agents.flat_map(|(seat, agent)| agent.inputs(game, *seat)).collect();
        inputs.into_iter().for_each(|input| self.queue_input(input));
        self.prediction.advance(&mut keep_cue(&mut self.cues));
        self.prediction.note_strikes(&self.seats);
    }

    /// Queues `input` for the first tick that has not been shown.
    pub(super) fn queue_input(&mut self, input: Input) {
        // A release always passes, or its key would stick.
        let is_wanted = match input.down {
            true => self.prediction.upcoming().count() < KEYS_PER_TICK,
            false => self.spec.held_keys,
        };
        if is_wanted && self.seats.contains(&input.seat) {
            self.prediction.press(input);
        }
    }

    /// Lets go of every key, since releases are lost while the game stands still.
    pub(super) fn release_keys(&mut self) {
        for seat in self.seats.clone() {
            Key::ALL.iter().for_each(|&key| self.queue_input(Input::release(seat, key)));
        }
    }

    /// Sends `events`, and says that the ticks up to `through` are complete.
    pub(super) fn send_inputs(&mut self, mut events: Vec<TimedInput>, through: Tick) {
        let epoch = self.state.epoch;
        while events.len() > KEYS_PER_MESSAGE {
            let events = events.drain(..KEYS_PER_MESSAGE).collect();
            self.outgoing.push(Outgoing::Inputs(Inputs { epoch, through: Tick(0), events }));
        }
        self.outgoing.push(Outgoing::Inputs(Inputs { epoch, through, events }));
    }

    pub(super) fn send_command(&mut self, command: Command) {
        self.outgoing.push(Outgoing::Command(command));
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
