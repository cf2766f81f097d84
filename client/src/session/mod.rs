//! A client's session with one server. It takes events and the time, and does no I/O.
//!
//! A session dials whenever it wants something and signs in. After a dropped connection it dials
//! again and takes its seat back, on whichever node has it by then.

mod calls;
mod clock;
mod play;
mod route;
mod sign_in;
#[cfg(test)]
mod tests;
mod transport;

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Identity, Invite, Refusal, Request, Response,
    ServerAddress, ServerMessage, Welcome, printable,
};

use self::calls::Calls;
pub use self::calls::Purpose;
use self::clock::Clock;
use self::play::Outgoing;
pub use self::play::Play;
use self::route::Route;
use self::sign_in::Sealing;
pub(crate) use self::transport::welcome_in;
pub use self::transport::{
    ConnectionError, DialTarget, Transport, TransportCommand, TransportEvent,
};

/// The waits between attempts to reconnect. The last one repeats.
const REDIAL_MS: [u64; 5] = [0, 250, 500, 1000, 2000];
/// How many failures and redirects in a row a call outlasts, where an arcade has several nodes.
const MAX_REDIALS: usize = 7;
/// How long a probe may go unanswered before the connection counts as dropped.
const SILENCE_IN_A_ROOM: Duration = Duration::from_secs(4);
/// Outside a room a probe may be stuck behind a long download.
const SILENCE_ELSEWHERE: Duration = Duration::from_secs(20);
/// How long a player of a real-time match tries to reconnect: as long as a waiting room keeps a
/// seat, and longer than a match keeps its result. A solo player never stops.
const REJOIN_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// The longest that a session may go without [`Session::pump`].
const IDLE_WAKE: Duration = Duration::from_millis(100);

/// Who a session signs in as.
#[derive(Clone, Default)]
pub struct Credentials {
    /// The player's key. Without one they are a guest, who can neither save nor be ranked.
    pub identity: Option<Identity>,
    /// The name to duel under.
    pub nickname: Option<String>,
    /// Whether a program presses the keys.
    pub bot: bool,
}

/// Why a client did not get what it asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The server said no.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server cannot be reached.
    #[error(transparent)]
    Connection(#[from] ConnectionError),
}

/// Something that the session's user must hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SessionEvent {
    /// A request or a save has succeeded.
    Response(Response),
    /// The replay of the match that has just ended, which a command asked for.
    Replay(Vec<u8>),
    /// Something has failed: the call with this purpose, if it was a call.
    Failed(Option<Purpose>, Failure),
    /// The player has earned the achievement with this id.
    Achieved(String),
    /// Why the player goes on without their key or their nickname.
    Warning(String),
    /// What the operator says to everybody.
    Announcement(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Connection {
    Down { redial_at: Duration },
    Dialling,
    SigningIn,
    Up,
}

/// A client's side of the protocol.
pub struct Session {
    route: Route,
    credentials: Credentials,
    /// Whether the server knows the player by an earlier nickname or key.
    is_sign_in_stale: bool,
    connection: Connection,
    /// Connections that have failed since a call last succeeded.
    failures: usize,
    /// When the connection failed, until a new one has signed in.
    down_since: Option<Duration>,
    welcome: Option<Welcome>,
    sealing: Sealing,
    clock: Clock,
    calls: Calls,
    play: Option<Play>,
    outbox: Vec<TransportCommand>,
    events: VecDeque<SessionEvent>,
}

impl Session {
    /// A session that will dial `address` once it is asked for something.
    pub fn new(address: ServerAddress, credentials: Credentials) -> Self {
        Self {
            route: Route::to(address),
            credentials,
            is_sign_in_stale: false,
            connection: Connection::Down { redial_at: Duration::ZERO },
            failures: 0,
            down_since: None,
            welcome: None,
            sealing: Sealing::Plain,
            clock: Clock::default(),
            calls: Calls::default(),
            play: None,
            outbox: Vec::new(),
            events: VecDeque::new(),
        }
    }

    /// Enters a room, and leaves any other as [`Self::leave`] does with `keep`. [`Self::play`] has
    /// the new one once the server agrees.
    pub fn enter(&mut self, entry: Entry) {
        self.leave(true);
        self.calls.entry = Some(entry);
        self.send_waiting();
    }

    /// Asks for something. The outcome is a [`SessionEvent`], and those of requests come in their order.
    pub fn request(&mut self, request: Request) {
        self.calls.requests.push_back(request);
        self.send_waiting();
    }

    /// Leaves the room, or calls an entry off. With `keep`, the server stores a solo game to be
    /// continued.
    pub fn leave(&mut self, keep: bool) {
        let command = if keep { Command::Suspend } else { Command::Leave };
        if let Some(play) = &mut self.play {
            play.command(command);
        }
        self.send_for_play();
        // A rejoin takes effect as it arrives, so the command can follow it at once. A quick match is
        // not answered while it waits in the queue, which the command ends.
        if self.calls.is_rejoining() || self.calls.is_queueing() {
            self.command(command);
        }
        self.calls.cancel_room();
        self.play = None;
    }

    /// The room that the session is in, or was in last.
    pub fn play(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    /// The room, to press keys in and give commands to.
    pub fn play_mut(&mut self) -> Option<&mut Play> {
        self.play.as_mut()
    }

    /// The oldest event that has not been taken.
    pub fn next_event(&mut self) -> Option<SessionEvent> {
        self.events.pop_front()
    }

    /// The usual time of a round trip, once it is known.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip()
    }

    /// Whether the connection is slow, uneven or stalled enough for the player to notice.
    pub fn is_connection_bad(&self, now: Duration) -> bool {
        self.clock.is_bad(now)
    }

    /// What a friend needs to come to the room: its code, and the best known address.
    pub fn invite(&self) -> Option<Invite> {
        Some(Invite { server: Some(self.best_address()?), code: self.play.as_ref()?.code() })
    }

    /// The best known address by which a friend reaches the server, once it has answered.
    pub(crate) fn best_address(&self) -> Option<ServerAddress> {
        let offered = self.welcome.as_ref()?.invite_address.as_ref().and_then(|a| a.parse().ok());
        // Behind a proxy, every client looks local to the server and is offered its LAN address.
        // That address only helps a client that really dialled loopback.
        let dialled = &self.route.address;
        let is_better = |offered: &ServerAddress| dialled.is_loopback() || !offered.is_private();
        Some(offered.filter(is_better).unwrap_or_else(|| dialled.clone()))
    }

    /// Goes by `nickname` from the next time that it is in no room.
    #[cfg(feature = "screens")]
    pub(crate) fn set_nickname(&mut self, nickname: &Option<String>) {
        if self.credentials.nickname != *nickname {
            (self.credentials.nickname, self.is_sign_in_stale) = (nickname.clone(), true);
        }
    }

    /// Signs in anew before its next call, once it is in no room.
    #[cfg(feature = "screens")]
    pub(crate) fn sign_in_again(&mut self) {
        self.is_sign_in_stale = true;
    }

    /// Whether it is in no room, and waits for nothing.
    #[cfg(feature = "screens")]
    pub(crate) fn is_idle(&self) -> bool {
        self.play.is_none() && !self.calls.has_unsent() && !self.calls.has_in_flight()
    }

    /// Closes a working connection. The session dials again when it needs one.
    pub(crate) fn close_connection(&mut self) {
        if self.connection == Connection::Up {
            self.outbox.push(TransportCommand::HangUp);
            self.connection = Connection::Down { redial_at: Duration::ZERO };
        }
    }

    /// Takes what `transport` has received, advances, and hands it what must be sent.
    pub fn pump(&mut self, transport: &mut dyn Transport, now: Duration) {
        while let Some(event) = transport.poll() {
            self.handle(event, now);
        }
        self.advance(now);
        self.flush(transport);
    }

    /// Hands `transport` what must be sent, without advancing.
    pub(crate) fn flush(&mut self, transport: &mut dyn Transport) {
        self.send_waiting();
        self.outbox.drain(..).for_each(|command| transport.run(command));
    }

    /// When [`Self::pump`] should next be called, if nothing arrives before.
    pub(crate) fn next_wake(&self, now: Duration) -> Duration {
        let tick = self.play.as_ref().and_then(|play| play.next_tick_in(now));
        now + tick.map_or(IDLE_WAKE, |wait| wait.min(IDLE_WAKE))
    }

    fn open_play(&mut self) -> Option<&mut Play> {
        self.play.as_mut().filter(|play| play.closed().is_none())
    }

    /// Whether a room is to be hosted, on a node that is yet to be chosen.
    fn must_find_nearest(&self) -> bool {
        matches!(self.calls.entry, Some(Entry::Host(_))) && self.route.may_have_nearer()
    }

    fn must_sign_in_again(&mut self) -> bool {
        self.is_sign_in_stale && self.open_play().is_none()
    }

    fn advance(&mut self, now: Duration) {
        if self.must_sign_in_again() && !self.calls.has_in_flight() {
            self.close_connection();
        }
        let in_room = self.open_play().is_some();
        let is_needed = in_room || self.calls.has_unsent();
        let timeout = if in_room { SILENCE_IN_A_ROOM } else { SILENCE_ELSEWHERE };
        match self.connection {
            _ if self.must_find_nearest() => {
                self.route.seek_nearest();
                self.calls.disconnect();
                self.dial();
            }
            Connection::Down { redial_at } if is_needed && now >= redial_at => self.dial(),
            Connection::Down { .. } | Connection::Dialling => {}
            _ if self.clock.unanswered_for(now) > timeout => {
                self.hang_up(ConnectionError::Lost("it stopped answering".into()), now);
            }
            Connection::SigningIn | Connection::Up => self.probe(now),
        }
        if let Some(play) = &mut self.play {
            play.advance(&self.clock, now);
        }
    }

    /// The transport closes any earlier connection.
    fn dial(&mut self) {
        (self.connection, self.sealing) = (Connection::Dialling, Sealing::Plain);
        self.outbox.push(TransportCommand::Dial(self.route.target()));
    }

    fn probe(&mut self, now: Duration) {
        if let Some(probe) = self.clock.probe(now) {
            self.send(ClientMessage::Probe(probe));
        }
    }

    fn handle(&mut self, event: TransportEvent, now: Duration) {
        match event {
            TransportEvent::Opened { welcome, dialled } => {
                self.route.note_welcome(&welcome);
                let challenge = welcome.challenge;
                (self.connection, self.welcome, self.clock) =
                    (Connection::SigningIn, Some(welcome), Clock::default());
                self.probe(now);
                self.begin_sign_in(challenge, dialled);
            }
            TransportEvent::Message(message) => {
                self.clock.note_message();
                match self.sealing.open(message) {
                    Ok(message) => self.receive(message, now),
                    Err(error) => {
                        self.hang_up(ConnectionError::Lost(format!("it sent a {error}")), now)
                    }
                }
            }
            TransportEvent::Closed(error) => self.disconnect(error, now),
        }
    }

    /// Goes on with `node`. Each redirect counts as a failure, so that nodes that disagree cannot
    /// send it back and forth for ever.
    fn follow(&mut self, node: &str, now: Duration) {
        let why = format!("it has sent you on to {}, to no avail", printable(node));
        self.hang_up(ConnectionError::Lost(why), now);
        ServerAddress::parse_whole(node).into_iter().for_each(|node| self.route.follow(node));
    }

    fn hang_up(&mut self, why: ConnectionError, now: Duration) {
        self.outbox.push(TransportCommand::HangUp);
        self.disconnect(why, now);
    }

    fn disconnect(&mut self, error: ConnectionError, now: Duration) {
        let wait = REDIAL_MS[self.failures.min(REDIAL_MS.len() - 1)];
        // A connection that worked gets one more try.
        let may_retry = (self.connection == Connection::Up && self.failures == 0)
            || (self.route.roster.is_some() && self.failures < MAX_REDIALS && !error.is_final());
        if self.connection != Connection::Up {
            self.route.note_failure();
        }
        self.connection = Connection::Down { redial_at: now + Duration::from_millis(wait) };
        self.failures += 1;
        let has_lost_entry = self.calls.disconnect();
        let is_too_late = now > *self.down_since.get_or_insert(now) + REJOIN_TIMEOUT;
        if let Some(play) = self.open_play() {
            match &error {
                ConnectionError::Refused(why) | ConnectionError::Locked { why, .. } => {
                    play.close(Refusal::RoomClosed(why.clone()))
                }
                _ if play.real_time_seat().is_some() && is_too_late => {
                    play.close(Refusal::RoomClosed(error.to_string()));
                }
                _ => return play.disconnect(),
            }
        }
        if has_lost_entry || (self.calls.has_unsent() && !may_retry) {
            for purpose in
                has_lost_entry.then_some(Purpose::Enter).into_iter().chain(self.calls.give_up())
            {
                self.fail(Some(purpose), error.clone());
            }
        }
    }

    fn receive(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::Echo(echo) => self.clock.note_echo(echo, now),
            ServerMessage::Reply { id, response } => match (self.calls.finish(id), response) {
                (Some(purpose), Response::Refused(why)) => self.refused(purpose, why, now),
                // A room comes first. Following a request away from it would go back and forth for ever.
                (Some(purpose @ Purpose::Request(_)), Response::Elsewhere { .. })
                    if self.open_play().is_some() =>
                {
                    self.fail(
                        Some(purpose),
                        Refusal::Invalid("You have a game open in another window.".into()),
                    );
                }
                (Some(purpose), Response::Elsewhere { node, .. })
                    if self.calls.take_back(&purpose) =>
                {
                    self.follow(&node, now);
                }
                (Some(purpose), response) => self.succeeded(purpose, response, now),
                (None, _) => {}
            },
            ServerMessage::Refused(
                why @ (Refusal::RoomClosed(_) | Refusal::SeatMoved | Refusal::ShuttingDown),
            ) => {
                if let Some(play) = self.open_play() {
                    play.close(why);
                }
            }
            ServerMessage::Refused(why) => self.fail(None, why),
            ServerMessage::Nodes(nodes) => self.route.learn(nodes),
            ServerMessage::Moved { node, entry } => {
                if matches!(*entry, Entry::Quick(_) | Entry::QuickOrBot(_))
                    && self.play.take().is_some()
                {
                    self.calls.entry = Some(*entry);
                    self.follow(&node, now);
                }
            }
            ServerMessage::Achieved(id) => self.events.push_back(SessionEvent::Achieved(id)),
            ServerMessage::Warning(why) => {
                self.events.push_back(SessionEvent::Warning(printable(&why)))
            }
            ServerMessage::Announcement(text) => {
                self.events.push_back(SessionEvent::Announcement(printable(&text)));
            }
            of_room => {
                if let Some(play) = &mut self.play {
                    play.receive(of_room, &self.clock, now);
                }
            }
        }
    }

    fn succeeded(&mut self, purpose: Purpose, response: Response, now: Duration) {
        if purpose != Purpose::SignIn {
            self.failures = 0;
        }
        match (purpose, response, &mut self.play) {
            (Purpose::SignIn, Response::Seal(share), _) => self.sign_in_sealed(share),
            (Purpose::SignIn, Response::SignedIn, _) => {
                (self.connection, self.down_since) = (Connection::Up, None);
                if let Some(entry) = self.open_play().map(|play| play.rejoin_entry()) {
                    self.call(Call::Enter(entry), Purpose::Rejoin);
                }
            }
            (Purpose::Enter, Response::Entered(entered), _) => {
                self.play = Play::new(*entered, &self.clock, now);
                if self.play.is_none() {
                    let why = "The server started a match that this Arcade cannot play.";
                    self.fail(Some(Purpose::Enter), Refusal::Invalid(why.into()));
                }
            }
            // A game that was being loaded must go back on the shelf.
            (Purpose::Cancelled, Response::Entered(_), _) => self.command(Command::Suspend),
            (Purpose::Rejoin, Response::Entered(entered), Some(play)) => {
                play.rejoined(*entered, &self.clock, now);
            }
            (Purpose::Command(Command::Save), Response::Saved, _) => {
                self.play = None;
                self.events.push_back(SessionEvent::Response(Response::Saved));
            }
            (Purpose::Command(Command::Replay), Response::Replay(file), Some(play)) => {
                self.events
                    .extend(play.take_awaited_replay().then_some(SessionEvent::Replay(file)));
            }
            (Purpose::Lobby, Response::Seats(seats), Some(play)) => play.set_seats(seats),
            (Purpose::Request(_), response, _) => {
                self.is_sign_in_stale |= matches!(response, Response::Paired { .. });
                self.events.push_back(SessionEvent::Response(response.unpack_teams()));
            }
            _ => {}
        }
    }

    fn refused(&mut self, purpose: Purpose, why: Refusal, now: Duration) {
        match (&purpose, self.open_play()) {
            (Purpose::SignIn, _) => {
                self.hang_up(ConnectionError::Refused(why.to_string()), now);
            }
            // This node cannot tell where the room is. Another may have it.
            (Purpose::Rejoin, _) if matches!(why, Refusal::Storage(_)) => {
                self.hang_up(ConnectionError::Lost(why.to_string()), now);
                self.route.note_failure();
            }
            (Purpose::Rejoin, Some(play)) => play.rejoin_refused(why),
            (&Purpose::Command(command), Some(play)) => {
                play.command_refused(command);
                self.fail(Some(purpose), why);
            }
            (Purpose::Enter | Purpose::Lobby | Purpose::Request(_), _) => {
                self.fail(Some(purpose), why)
            }
            // The player has left, or has been told that the room is closed.
            (Purpose::Cancelled | Purpose::Rejoin | Purpose::Command(_), _) => {}
        }
    }

    fn fail(&mut self, purpose: Option<Purpose>, failure: impl Into<Failure>) {
        self.events.push_back(SessionEvent::Failed(purpose, failure.into()));
    }

    /// Sends what the room has to say, and then the entry and the request whose turn it is.
    fn send_waiting(&mut self) {
        self.send_for_play();
        if self.connection != Connection::Up
            || self.must_find_nearest()
            || self.must_sign_in_again()
        {
            return;
        }
        if let Some(refusal) = self.missing_rules() {
            self.calls.entry = None;
            self.fail(Some(Purpose::Enter), refusal);
        }
        while let Some(request) = self.take_unknown_request() {
            let why = "Your Arcade is newer than this server. Ask the server's host to update it.";
            self.fail(Some(Purpose::Request(request)), Refusal::Invalid(why.into()));
        }
        while let Some(message) = self.calls.next() {
            self.send(message);
        }
    }

    /// The next request, if the server could not read it and would close the connection.
    fn take_unknown_request(&mut self) -> Option<Request> {
        let is_known = self.welcome.as_ref()?.knows(self.calls.next_request()?);
        self.calls.requests.pop_front_if(|_| !is_known)
    }

    /// Why the server could not even read the waiting entry, if it could not.
    fn missing_rules(&self) -> Option<Refusal> {
        let (game, version) = self.calls.entry.as_ref()?.setup()?.rules();
        self.welcome.as_ref()?.rules.get(game).is_none_or(|&newest| newest < version).then(|| {
            Refusal::Invalid(format!(
                "Your Arcade is newer than this server, which lacks version {version} of the \
                 {game} rules. Ask the server's host to update it."
            ))
        })
    }

    fn send_for_play(&mut self) {
        for outgoing in self.play.as_mut().map(Play::take_outgoing).unwrap_or_default() {
            match outgoing {
                Outgoing::Inputs(inputs) => self.send(ClientMessage::Inputs(inputs)),
                Outgoing::Shown(shown) => self.send(ClientMessage::Shown(shown)),
                Outgoing::Command(command) => self.command(command),
                Outgoing::Lobby(call) => self.call(Call::Lobby(call), Purpose::Lobby),
            }
        }
    }

    fn command(&mut self, command: Command) {
        self.call(Call::Command(command), Purpose::Command(command));
    }

    fn call(&mut self, call: Call, purpose: Purpose) {
        let message = self.calls.make(call, purpose);
        self.send(message);
    }

    fn send(&mut self, message: ClientMessage) {
        self.outbox.push(TransportCommand::Send(self.sealing.wrap(message)));
    }
}
