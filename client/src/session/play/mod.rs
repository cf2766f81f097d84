//! A client's place in a room: what it shows, and the keys and commands that it sends.

mod receiving;
mod running;
mod sending;

use std::time::Duration;

use arcade_games::{Cue, Game, KeyEvent, Pilot, Seat, Setup, Terms};
use arcade_protocol::{
    ClientMessage, Command, Ending, Entry, Phase, Refusal, RoomCode, Round, Status, Tick, Token,
};

use super::pacer::Pacer;
use super::playout::Playout;
use super::prediction::Prediction;

/// Cues that nobody takes are dropped beyond this many.
const MAX_CUES: usize = 256;

pub(super) struct Seating {
    pub(super) code: RoomCode,
    pub(super) seats: Vec<Seat>,
    pub(super) token: Option<Token>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// Holds every seat, so the room waits for this client.
    Solo,
    /// Holds one of two seats, and follows the server's clock.
    Duellist,
    Spectator,
}

/// A match as one client sees it.
pub struct Play {
    seating: Seating,
    role: Role,
    round: u32,
    setup: Setup,
    terms: Terms,
    status: Status,
    status_came: Duration,
    /// False from a round's arrival until its status has come.
    has_status: bool,
    /// A solo player's restart or save, until it is done. The game stands still meanwhile.
    awaited: Option<Command>,
    /// Whether the round's replay has been asked for and has not come.
    pub(super) wants_replay: bool,
    is_reconnecting: bool,
    closed: Option<Refusal>,
    prediction: Prediction,
    /// `None` while the game stands still.
    pacer: Option<Pacer>,
    playout: Playout,
    wants_pause: bool,
    pace: u8,
    pilots: Vec<(Seat, Box<dyn Pilot>)>,
    /// How many of the newest pending events have not been sent.
    unsent: usize,
    reported: Tick,
    last_advance: Duration,
    /// The most seconds by which recent ticks have shown late, waiting for a frame.
    frame_lag: f64,
    cues: Vec<Cue>,
    messages: Vec<ClientMessage>,
}

impl Play {
    pub(super) fn new(seating: Seating, round: Round, now: Duration) -> Option<Self> {
        let terms = round.setup.terms().ok()?;
        let role = match seating.seats.len() {
            0 => Role::Spectator,
            seats if seats < terms.seats.len() => Role::Duellist,
            _ => Role::Solo,
        };
        Some(Self {
            seating,
            role,
            round: round.number,
            setup: round.setup,
            terms,
            status: Status { epoch: 0, phase: Phase::Paused, players: Vec::new(), ranked: false },
            status_came: now,
            has_status: false,
            awaited: None,
            wants_replay: false,
            is_reconnecting: false,
            closed: None,
            prediction: Prediction::new(round.game, round.tick, round.luck),
            pacer: None,
            playout: Playout::default(),
            wants_pause: false,
            pace: 1,
            pilots: Vec::new(),
            unsent: 0,
            reported: round.tick,
            last_advance: now,
            frame_lag: 0.0,
            cues: Vec::new(),
            messages: Vec::new(),
        })
    }

    /// The room's code.
    pub fn code(&self) -> RoomCode {
        self.seating.code
    }

    /// The seats whose keys this client presses. A spectator has none.
    pub fn seats(&self) -> &[Seat] {
        &self.seating.seats
    }

    /// This client's seat, in a duel over the network.
    pub fn duel_seat(&self) -> Option<Seat> {
        self.seats().first().copied().filter(|_| self.role == Role::Duellist)
    }

    /// The round's number, which changes at a restart or a rematch.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// What is played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How it is run.
    pub fn terms(&self) -> Terms {
        self.terms
    }

    /// The room's phase and players, as the server last told them.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The confirmed result of the round.
    pub fn ending(&self) -> Option<&Ending> {
        match &self.status.phase {
            Phase::Over(ending) => Some(ending),
            _ => None,
        }
    }

    /// How much longer `seat` may hold the duel up.
    pub fn hold(&self, seat: Seat, now: Duration) -> Option<Duration> {
        let hold = Duration::from_millis(self.status.players.get(seat.index())?.hold_ms?.into());
        Some(hold.saturating_sub(now.saturating_sub(self.status_came)))
    }

    /// Whether the line has dropped and the seat is not back yet.
    pub fn is_reconnecting(&self) -> bool {
        self.is_reconnecting
    }

    /// Why the client is no longer in the room, if it is not.
    pub fn closed(&self) -> Option<&Refusal> {
        self.closed.as_ref()
    }

    /// The last tick that the server has played, and the game at it.
    pub fn confirmed(&self) -> (Tick, &Game) {
        self.prediction.confirmed()
    }

    /// The tick that is shown, and the game at it.
    pub fn shown(&self) -> (Tick, &Game) {
        (self.prediction.shown(), self.prediction.games().1)
    }

    /// The game a tick before the shown one, to draw the motion from.
    pub fn previous(&self) -> &Game {
        self.prediction.games().0
    }

    /// Own key events that the next tick will take.
    pub fn upcoming(&self) -> Vec<KeyEvent> {
        self.prediction.upcoming().collect()
    }

    /// How often a shown tick of this round turned out wrong.
    pub fn corrections(&self) -> u32 {
        self.prediction.corrections
    }

    /// How often a snapshot of this round differed from the client's own confirmed game.
    pub fn desyncs(&self) -> u32 {
        self.prediction.desyncs
    }

    /// The cues of the ticks shown since the last call. None ever comes twice.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    /// Lets `pilot` press the keys of `seat`.
    pub fn set_pilot(&mut self, seat: Seat, pilot: Box<dyn Pilot>) {
        self.pilots.retain(|(other, _)| *other != seat);
        self.pilots.push((seat, pilot));
    }

    pub(super) fn way_back(&self) -> Entry {
        let code = self.code();
        self.seating.token.map_or(Entry::Watch(code), |token| Entry::Rejoin { code, token })
    }

    pub(super) fn line_down(&mut self) {
        self.is_reconnecting = true;
        self.stand_still();
    }

    /// The server will not give the seat back.
    pub(super) fn refuse_return(&mut self, refusal: Refusal) {
        // The server's words are for someone who has mistyped a code.
        let why = match self.role {
            _ if self.status.phase == Phase::Waiting => "The room closed while the line was down.",
            Role::Solo => {
                "The server stopped waiting for you. If it kept the game, CONTINUE is at the top \
                 of the arcade's menu."
            }
            Role::Duellist => {
                "The duel ended while the line was down. A player forfeits after 30 seconds away."
            }
            Role::Spectator => "The match ended while the line was down.",
        };
        self.close(match refusal {
            Refusal::UnknownRoom(_) => Refusal::RoomClosed(why.into()),
            other => other,
        });
    }

    pub(super) fn close(&mut self, why: Refusal) {
        (self.closed, self.is_reconnecting) = (Some(why), false);
        self.stand_still();
    }
}

fn keep_cue(cues: &mut Vec<Cue>) -> impl FnMut(Cue) {
    |cue| cues.extend((cues.len() < MAX_CUES).then_some(cue))
}
