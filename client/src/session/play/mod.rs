//! A client's place in a room: a copy of the room, a role in it, and whether it is connected.

mod forgiveness;
mod mirror;
mod pacer;
mod prediction;
mod real_time;
mod solo;
mod spectator;
mod swerve;

use std::time::Duration;

use arcade_games::team::{Body, Position};
use arcade_games::{Agent, Cue, Game, Input, SeatId, Setup, Spec};
use arcade_protocol::{
    Checksum, Command, Entered, Entry, LobbyCall, MatchResult, Refusal, RoomCode, RoomState,
    ServerMessage, Stage, Tick, Token,
};

pub(super) use self::mirror::Outgoing;
use self::mirror::{Change, Mirror};
use self::real_time::RealTime;
use self::solo::Solo;
use self::spectator::Spectator;
use super::clock::Clock;

enum Role {
    Solo(Solo),
    RealTime(RealTime),
    Spectator(Spectator),
}

#[derive(PartialEq, Eq)]
enum Presence {
    Connected,
    /// The connection has dropped, and the seat is not back yet.
    Away,
    /// The client is no longer in the room.
    Left(Refusal),
    /// The same where only its seat is gone, and the room is still there to join.
    Unseated(Refusal),
}

/// A match as one client sees it.
pub struct Play {
    code: RoomCode,
    token: Option<Token>,
    mirror: Mirror,
    role: Role,
    presence: Presence,
    /// The match whose replay has been asked for and has not come.
    awaited_replay: Option<u32>,
}

impl Play {
    /// `None` if the set-up is not valid.
    pub(super) fn new(entered: Entered, clock: &Clock, now: Duration) -> Option<Self> {
        let Entered { code, seats, token, snapshot, state } = entered;
        let mut mirror = Mirror::new(seats, snapshot, state, now)?;
        let role = if mirror.seats.is_empty() {
            mirror.sync(now, |_| None);
            Role::Spectator(Spectator::default())
        } else if mirror.is_solo() {
            Role::Solo(Solo::new(&mirror, now))
        } else {
            let mut player = RealTime::default();
            player.follow(Change::NewMatch, &mut mirror, clock, now);
            Role::RealTime(player)
        };
        Some(Self {
            code,
            token,
            mirror,
            role,
            presence: Presence::Connected,
            awaited_replay: None,
        })
    }

    /// The room's code.
    pub fn code(&self) -> RoomCode {
        self.code
    }

    /// The seats whose keys this client presses. A spectator has none.
    pub fn seat_ids(&self) -> &[SeatId] {
        &self.mirror.seats
    }

    /// This client's first seat, where other clients hold the others.
    pub fn real_time_seat(&self) -> Option<SeatId> {
        self.seat_ids().first().copied().filter(|_| matches!(self.role, Role::RealTime(_)))
    }

    /// The match's number, which changes at a restart or a rematch.
    pub fn match_number(&self) -> u32 {
        self.mirror.match_number
    }

    /// What is played.
    pub fn setup(&self) -> &Setup {
        &self.mirror.setup
    }

    /// How it is run.
    pub fn spec(&self) -> Spec {
        self.mirror.spec
    }

    /// The room's stage and players, as the server last told them.
    pub fn state(&self) -> &RoomState {
        &self.mirror.state
    }

    /// The confirmed result of the match.
    pub fn result(&self) -> Option<&MatchResult> {
        match &self.state().stage {
            Stage::Over(result) => Some(result),
            _ => None,
        }
    }

    /// How much longer `seat` may hold the match up.
    pub fn hold_of(&self, seat: SeatId, now: Duration) -> Option<Duration> {
        Some(self.time_left(self.state().players.get(seat.index())?.hold_ms?, now))
    }

    /// How long until a public party starts.
    #[cfg_attr(not(feature = "screens"), allow(dead_code))]
    pub(crate) fn starts_in(&self, now: Duration) -> Option<Duration> {
        Some(self.time_left(self.state().lobby.as_ref()?.starts_in_ms?, now))
    }

    /// What is left of a time that the room's state named.
    fn time_left(&self, ms: u32, now: Duration) -> Duration {
        Duration::from_millis(ms.into())
            .saturating_sub(now.saturating_sub(self.mirror.state_received_at))
    }

    /// Whether the connection has dropped and the seat is not back yet.
    pub fn is_reconnecting(&self) -> bool {
        self.presence == Presence::Away
    }

    #[cfg_attr(not(feature = "screens"), allow(dead_code))]
    pub(crate) fn is_saving(&self) -> bool {
        matches!(&self.role, Role::Solo(solo) if solo.is_saving())
    }

    /// Why the client is no longer in the room, if it is not.
    pub fn closed(&self) -> Option<&Refusal> {
        match &self.presence {
            Presence::Left(why) | Presence::Unseated(why) => Some(why),
            _ => None,
        }
    }

    #[cfg_attr(not(feature = "screens"), allow(dead_code))]
    pub(crate) fn can_join_again(&self) -> bool {
        matches!(self.presence, Presence::Unseated(_) | Presence::Left(Refusal::SeatMoved))
    }

    /// The last tick that the server has played, and the game at it.
    pub fn confirmed(&self) -> (Tick, &Game) {
        self.mirror.prediction.confirmed()
    }

    /// The tick that is shown, and the game at it.
    pub fn shown(&self) -> (Tick, &Game) {
        (self.mirror.prediction.shown(), &self.mirror.prediction.current)
    }

    /// The game a tick before the shown one, to draw the motion from.
    pub fn previous(&self) -> &Game {
        &self.mirror.prediction.previous
    }

    /// Own inputs that the next tick will take.
    pub fn upcoming_inputs(&self) -> impl Iterator<Item = Input> {
        self.mirror.prediction.upcoming()
    }

    /// How often a shown tick of this match turned out wrong.
    pub fn corrections(&self) -> u32 {
        self.mirror.prediction.corrections
    }

    /// How often a snapshot of this match differed from the client's own confirmed game.
    pub fn desyncs(&self) -> u32 {
        self.mirror.prediction.desyncs
    }

    /// The cues of the ticks shown since the last call. None ever comes twice.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.mirror.cues)
    }

    /// How far corrections have moved each body of a co-op game, since the last call.
    pub fn take_jumps(&mut self) -> Vec<(Body, Position)> {
        std::mem::take(&mut self.mirror.prediction.jumps)
    }

    /// What is left of the countdown, while there is one.
    pub fn countdown(&self, now: Duration) -> Option<Duration> {
        // A game with a lobby counts down by its own rules, before each of its rounds.
        let is_resumed = matches!(self.state().stage, Stage::Playing { from, .. } if from.0 > 0);
        self.mirror.pacer.filter(|_| !self.spec().has_lobby() || is_resumed)?.countdown(now)
    }

    /// Whether ticks are being shown, or counted down to.
    pub fn is_running(&self) -> bool {
        self.mirror.pacer.is_some()
    }

    /// How far the picture has moved from the previous tick to the shown one, from 0 to 1.
    pub fn progress(&self, now: Duration) -> f32 {
        let ticks = match (&self.role, self.mirror.pacer) {
            (_, None) => 1.0,
            (Role::Spectator(spectator), _) => {
                let seconds = now.saturating_sub(spectator.last_step).as_secs_f64();
                seconds * f64::from(self.spec().ticks_per_second)
            }
            (_, Some(pacer)) if pacer.countdown(now).is_some() => 1.0,
            (_, Some(pacer)) => pacer.past(self.shown().0, now),
        };
        ticks.clamp(0.0, 1.0) as f32
    }

    /// The multiple of real time at which a demonstration runs.
    pub fn pace(&self) -> u8 {
        if let Role::Solo(solo) = &self.role { solo.pace } else { 1 }
    }

    /// Lets `agent` press the keys of `seat`.
    pub fn set_agent(&mut self, seat: SeatId, agent: Box<dyn Agent>) {
        self.mirror.agents.retain(|(other, _)| *other != seat);
        self.mirror.agents.push((seat, agent));
    }

    /// Takes an input for the first tick that has not been shown. It is dropped while the game
    /// stands still.
    pub fn input(&mut self, input: Input) {
        if self.is_running() {
            self.mirror.queue_input(input);
        }
    }

    /// Pauses or resumes. A match against others stops only once the server says so.
    pub fn set_paused(&mut self, paused: bool) {
        self.command(if paused { Command::Pause } else { Command::Resume });
    }

    /// Sends a command, after the inputs that came before it. A solo player's is repeated after a
    /// dropped connection, and so is a request for the replay.
    pub fn command(&mut self, command: Command) {
        if command == Command::Replay {
            self.awaited_replay = self.result().map(|_| self.match_number());
        }
        match &mut self.role {
            Role::Solo(solo) => solo.command(command, &mut self.mirror),
            Role::RealTime(player) => player.command(command, &mut self.mirror),
            Role::Spectator(_) if matches!(command, Command::Pause | Command::Resume) => {}
            Role::Spectator(_) => self.mirror.send_command(command),
        }
    }

    /// Acts on the room's lobby. A dropped connection loses the call.
    pub fn call_lobby(&mut self, call: LobbyCall) {
        if let Role::RealTime(_) = self.role {
            self.mirror.outgoing.push(Outgoing::Lobby(call));
        }
    }

    /// Takes the seats that a lobby has given.
    pub(super) fn set_seats(&mut self, seats: Vec<SeatId>) {
        if self.spec().has_lobby() && self.real_time_seat().is_some() && !seats.is_empty() {
            self.mirror.seats = seats;
        }
    }

    pub(super) fn command_refused(&mut self, command: Command) {
        if let Role::Solo(solo) = &mut self.role {
            solo.command_refused(command, &mut self.mirror);
        }
    }

    /// Whether this match's replay was asked for and has not come before.
    pub(super) fn take_awaited_replay(&mut self) -> bool {
        self.awaited_replay.take() == Some(self.match_number())
    }

    /// What must be sent. Without a connection it is dropped: a rejoin sends what still matters.
    pub(super) fn take_outgoing(&mut self) -> Vec<Outgoing> {
        if let Role::RealTime(player) = &mut self.role {
            player.report(&mut self.mirror);
        }
        let outgoing = std::mem::take(&mut self.mirror.outgoing);
        if self.presence == Presence::Connected { outgoing } else { Vec::new() }
    }

    pub(super) fn receive(&mut self, message: ServerMessage, clock: &Clock, now: Duration) {
        if let ServerMessage::NewMatch { snapshot, .. } = &message
            && !self.mirror.can_become(&snapshot.setup)
        {
            self.close(Refusal::RoomClosed("The room now holds another game.".into()));
        }
        if let ServerMessage::Checksum(checksum) = message
            && checksum != Checksum::of(self.confirmed().0, self.confirmed().1)
        {
            self.command(Command::Snapshot);
        }
        let mirror = &mut self.mirror;
        match &mut self.role {
            _ if self.presence != Presence::Connected => {}
            Role::Solo(solo) => solo.follow(mirror.apply(message, now), mirror),
            Role::RealTime(player) => player.follow(mirror.apply(message, now), mirror, clock, now),
            Role::Spectator(spectator) => spectator.receive(message, now),
        }
    }

    pub(super) fn advance(&mut self, clock: &Clock, now: Duration) {
        self.mirror.prediction.settle();
        match &mut self.role {
            Role::Spectator(spectator) => spectator.advance(&mut self.mirror, now),
            _ if self.presence != Presence::Connected => {}
            Role::Solo(solo) => solo.advance(&mut self.mirror, now),
            Role::RealTime(player) => player.advance(&mut self.mirror, clock, now),
        }
    }

    pub(super) fn next_tick_in(&self, now: Duration) -> Option<Duration> {
        let overdue = self.mirror.pacer?.overdue(self.shown().0 + 1, now);
        // An overdue tick waits for a message, which wakes the client anyway.
        Duration::try_from_secs_f64(-overdue).ok().map(|wait| wait + Duration::from_micros(1))
    }

    pub(crate) fn rejoin_entry(&self) -> Entry {
        let code = self.code;
        self.token.map_or(Entry::Watch(code), |token| Entry::Rejoin { code, token })
    }

    pub(super) fn disconnect(&mut self) {
        self.presence = Presence::Away;
        self.mirror.stop();
    }

    pub(super) fn close(&mut self, why: Refusal) {
        self.presence = Presence::Left(why);
        self.mirror.stop();
    }

    pub(super) fn rejoined(&mut self, entered: Entered, clock: &Clock, now: Duration) {
        if self.presence != Presence::Away {
            return;
        }
        self.take_outgoing();
        self.presence = Presence::Connected;
        self.set_seats(entered.seats);
        let (snapshot, state) = (Box::new(entered.snapshot), Box::new(entered.state));
        self.receive(ServerMessage::NewMatch { snapshot, state }, clock, now);
        if self.take_awaited_replay() {
            self.command(Command::Replay);
        }
        if let Role::Solo(solo) = &mut self.role {
            solo.resend(&mut self.mirror);
        }
    }

    pub(super) fn rejoin_refused(&mut self, refusal: Refusal) {
        // The server's words for a room that is gone are for someone who has mistyped a code.
        let why = match self.role {
            _ if self.spec().has_lobby() || self.state().stage == Stage::Waiting => {
                "The room closed while the connection was down."
            }
            Role::Solo(_) => {
                "The server stopped waiting for you. If it kept the game, CONTINUE is in the \
                 arcade's menu."
            }
            // A player who had forfeited would have been let in to see that, so there may be no result.
            Role::RealTime(_) => {
                "The match ended while the connection was down. If it has a result, that is under \
                 SCORES."
            }
            Role::Spectator(_) => "The match ended while the connection was down.",
        };
        self.mirror.stop();
        self.presence = match refusal {
            Refusal::UnknownRoom(_) => Presence::Left(Refusal::RoomClosed(why.into())),
            Refusal::RoomClosed(_) if self.real_time_seat().is_some() => {
                Presence::Unseated(refusal)
            }
            other => Presence::Left(other),
        };
    }
}
