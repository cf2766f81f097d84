//! Release 1's view of a session, with two seats at most. Arcade itself does not use it.

use std::time::Duration;

use arcade_games::{Input, KeyEvent, Pilot, Seat, SeatId, Terms};
use arcade_protocol::{Ending, Phase, Refusal, ServerMessage, Status};

use super::{ConnectionError, Failure, Play, Session, SessionEvent};

/// Something that the session's user must hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The answer to a request or a command.
    Answer(ServerMessage),
    /// The player has earned the achievement with this id.
    Achieved(String),
    /// The server said no.
    Refused(Refusal),
    /// The server cannot be reached, and what was asked is given up.
    Failed(ConnectionError),
}

impl Session {
    /// The oldest notice that has not been taken.
    pub fn next_notice(&mut self) -> Option<Notice> {
        std::iter::from_fn(|| self.next_event()).find_map(|event| match event {
            SessionEvent::Response(response) => response.to_v1().map(Notice::Answer),
            SessionEvent::Failed(_, Failure::Refused(why)) => Some(Notice::Refused(why)),
            SessionEvent::Failed(_, Failure::Connection(error)) => Some(Notice::Failed(error)),
            SessionEvent::Achieved(id) => Some(Notice::Achieved(id)),
            // Whatever needs the key is refused in the same words.
            SessionEvent::Warning(_) | SessionEvent::Announcement(_) => None,
        })
    }
}

impl Play {
    /// The seats whose keys this client presses. A spectator has none.
    pub fn seats(&self) -> &[Seat] {
        match self.seat_ids() {
            [SeatId::FIRST, SeatId::SECOND, ..] => &Seat::ALL,
            [SeatId::FIRST] => &[Seat::First],
            [SeatId::SECOND] => &[Seat::Second],
            _ => &[],
        }
    }

    /// This client's seat, in a duel over the network.
    pub fn duel_seat(&self) -> Option<Seat> {
        self.real_time_seat()?.to_v1()
    }

    /// How the set-up is run.
    pub fn terms(&self) -> Terms {
        self.spec().to_v1()
    }

    /// The room's phase and players, as the server last told them.
    pub fn status(&self) -> &Status {
        self.mirror.v1_status.get_or_init(|| self.state().to_v1())
    }

    /// The confirmed result of the round.
    pub fn ending(&self) -> Option<&Ending> {
        match &self.status().phase {
            Phase::Over(ending) => Some(ending),
            _ => None,
        }
    }

    /// How much longer `seat` may hold the duel up.
    pub fn hold(&self, seat: Seat, now: Duration) -> Option<Duration> {
        self.hold_of(seat.into(), now)
    }

    /// Own key events that the next tick will take.
    pub fn upcoming(&self) -> Vec<KeyEvent> {
        self.upcoming_inputs().filter_map(Input::to_v1).collect()
    }

    /// Takes a key event for the first tick that has not been shown. It is dropped while the game
    /// stands still.
    pub fn key(&mut self, event: KeyEvent) {
        self.input(event.into());
    }

    /// Lets `pilot` press the keys of `seat`.
    pub fn set_pilot(&mut self, seat: Seat, pilot: Box<dyn Pilot>) {
        self.set_agent(seat.into(), Box::new(pilot));
    }
}
