//! A client's dealings with one server. It takes events and the time, and does no I/O.
//!
//! A session dials whenever it wants something, signs in, and after a dropped line dials again
//! and takes its seat back.

mod clock;
mod line;
mod pacer;
mod play;
mod playout;
mod prediction;

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::{
    ClientMessage, Command, Entry, Identity, Invite, Refusal, Request, ServerAddress,
    ServerMessage, Welcome,
};

use self::clock::Clock;
pub use self::line::{LineCommand, LineError, LineEvent, Transport};
pub use self::play::Play;

/// The waits between attempts to get a dropped line back. The last one repeats.
const REDIAL_MS: [u64; 5] = [0, 250, 500, 1000, 2000];
/// How long a probe may go unanswered before the line counts as dropped.
const SILENCE_IN_A_ROOM: Duration = Duration::from_secs(4);
/// Outside a room a probe may be stuck behind a long download.
const SILENCE_ELSEWHERE: Duration = Duration::from_secs(20);
/// By then the server has given a duellist's seat up. A solo player keeps trying.
const DUEL_PATIENCE: Duration = Duration::from_secs(45);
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

/// Something that the session's user must hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The answer to a request or a command, or the news of an achievement.
    Answer(ServerMessage),
    /// The server said no.
    Refused(Refusal),
    /// The server cannot be reached, and what was asked is given up.
    Failed(LineError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Down { redial_at: Duration },
    Dialling,
    SigningIn,
    Up,
}

/// A client's side of the protocol.
pub struct Session {
    address: ServerAddress,
    credentials: Credentials,
    link: Link,
    failures: usize,
    /// When the line failed, until it works again.
    down_since: Option<Duration>,
    welcome: Option<Welcome>,
    clock: Clock,
    /// The way into a room, until the server has answered.
    entry: Option<Entry>,
    /// The unanswered requests, which are safe to send again.
    requests: VecDeque<Request>,
    play: Option<Play>,
    /// What the server said of the seat, until its round arrives.
    seating: Option<play::Seating>,
    commands: Vec<LineCommand>,
    notices: VecDeque<Notice>,
}

impl Session {
    /// A session that will dial `address` once it is asked for something.
    pub fn new(address: ServerAddress, credentials: Credentials) -> Self {
        Self {
            address,
            credentials,
            link: Link::Down { redial_at: Duration::ZERO },
            failures: 0,
            down_since: None,
            welcome: None,
            clock: Clock::default(),
            entry: None,
            requests: VecDeque::new(),
            play: None,
            seating: None,
            commands: Vec::new(),
            notices: VecDeque::new(),
        }
    }

    /// Enters a room. [`Self::play`] has it once the server agrees.
    pub fn enter(&mut self, entry: Entry) {
        (self.play, self.entry) = (None, Some(entry));
        if self.link == Link::Up {
            self.send_entry();
        }
    }

    /// Asks for something. The outcome is a [`Notice`].
    pub fn request(&mut self, request: Request) {
        if self.link == Link::Up {
            self.send(ClientMessage::Request(request.clone()));
        }
        self.requests.push_back(request);
    }

    /// Leaves the room. With `keep`, the server stores a solo game to be continued.
    pub fn leave(&mut self, keep: bool) {
        self.entry = None;
        if let Some(play) = &mut self.play {
            play.command(if keep { Command::Suspend } else { Command::Leave });
        }
        self.forward_play();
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

    /// The oldest notice that has not been taken.
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// The usual time of a round trip, once it is known.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip()
    }

    /// Whether the line is slow, uneven or stalled enough for the player to notice.
    pub fn is_line_bad(&self, now: Duration) -> bool {
        self.clock.is_bad(now)
    }

    /// What a friend needs to come to the room: its code, and the best known address.
    pub fn invite(&self) -> Option<Invite> {
        let offered = self.welcome.as_ref()?.invite_address.as_ref().and_then(|a| a.parse().ok());
        // Behind a proxy a server takes everyone for local, so its LAN address is only for those
        // who really dialled loopback.
        let is_better =
            |offered: &ServerAddress| self.address.is_loopback() || !offered.is_private();
        let server = offered.filter(is_better).unwrap_or_else(|| self.address.clone());
        Some(Invite { server: Some(server), code: self.play.as_ref()?.code() })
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
    pub fn flush(&mut self, transport: &mut dyn Transport) {
        self.forward_play();
        self.commands.drain(..).for_each(|command| transport.run(command));
    }

    /// When [`Self::pump`] should next be called, if nothing arrives before.
    pub fn next_wake(&self, now: Duration) -> Duration {
        let tick = self.play.as_ref().and_then(|play| play.next_tick_in(now));
        now + tick.map_or(IDLE_WAKE, |wait| wait.min(IDLE_WAKE))
    }

    fn open_play(&mut self) -> Option<&mut Play> {
        self.play.as_mut().filter(|play| play.closed().is_none())
    }

    fn advance(&mut self, now: Duration) {
        let in_room = self.open_play().is_some();
        let wants_line = in_room || self.entry.is_some() || !self.requests.is_empty();
        let patience = if in_room { SILENCE_IN_A_ROOM } else { SILENCE_ELSEWHERE };
        match self.link {
            Link::Down { redial_at } if wants_line && now >= redial_at => {
                self.link = Link::Dialling;
                self.commands.push(LineCommand::Dial(self.address.clone()));
            }
            Link::Down { .. } | Link::Dialling => {}
            _ if self.clock.unanswered_for(now) > patience => {
                self.commands.push(LineCommand::HangUp);
                self.line_down(LineError::Lost("it stopped answering".into()), now);
            }
            Link::SigningIn | Link::Up => self.probe(now),
        }
        if let Some(play) = &mut self.play {
            play.advance(&self.clock, now);
        }
    }

    fn probe(&mut self, now: Duration) {
        if let Some(probe) = self.clock.probe(now) {
            self.send(ClientMessage::Probe(probe));
        }
    }

    fn handle(&mut self, event: LineEvent, now: Duration) {
        match event {
            LineEvent::Opened { welcome, dialled } => {
                let Credentials { identity, nickname, bot } = self.credentials.clone();
                let proof = identity.map(|identity| identity.prove(&welcome.challenge, &dialled));
                (self.link, self.welcome, self.clock) =
                    (Link::SigningIn, Some(welcome), Clock::default());
                self.probe(now);
                self.send(ClientMessage::SignIn { proof, nickname, bot });
            }
            LineEvent::Message(message) => {
                self.clock.hear();
                self.receive(message, now);
            }
            LineEvent::Closed(error) => self.line_down(error, now),
        }
    }

    fn line_down(&mut self, error: LineError, now: Duration) {
        let wait = REDIAL_MS[self.failures.min(REDIAL_MS.len() - 1)];
        let was_up = self.link == Link::Up;
        self.link = Link::Down { redial_at: now + Duration::from_millis(wait) };
        self.failures += 1;
        let is_hopeless = now > *self.down_since.get_or_insert(now) + DUEL_PATIENCE;
        if let Some(play) = self.open_play() {
            match &error {
                LineError::Refused(why) => play.close(Refusal::RoomClosed(why.clone())),
                _ if play.duel_seat().is_some() && is_hopeless => {
                    play.close(Refusal::RoomClosed(error.to_string()));
                }
                _ => return play.line_down(),
            }
        }
        // A line that worked gets one more try for its requests, but an entry is never repeated:
        // it could load a save twice.
        if self.entry.is_some() || !(was_up && self.failures == 1) {
            self.give_up(Notice::Failed(error));
        }
    }

    fn give_up(&mut self, notice: Notice) {
        if self.entry.take().is_some() || !self.requests.is_empty() {
            self.requests.clear();
            self.notices.push_back(notice);
        }
    }

    fn receive(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::Echo(echo) => self.clock.take(echo, now),
            ServerMessage::SignedIn => self.signed_in(),
            ServerMessage::Seated { code, seats, token } => {
                let is_wanted = self.entry.take().is_some();
                self.seating = is_wanted.then_some(play::Seating { code, seats, token });
                self.failures = 0;
            }
            ServerMessage::Round(round) if self.seating.is_some() => {
                self.play = self.seating.take().and_then(|seating| Play::new(seating, *round, now));
                if self.play.is_none() {
                    let why = "The server started a match that this Arcade cannot play.";
                    self.notices.push_back(Notice::Refused(Refusal::Invalid(why.into())));
                }
            }
            ServerMessage::Step { .. }
            | ServerMessage::Snapshot { .. }
            | ServerMessage::Round(_)
            | ServerMessage::Status(_) => {
                if let ServerMessage::Step { echo: Some(echo), .. } = message {
                    self.clock.take(echo, now);
                }
                if let Some(play) = &mut self.play {
                    play.receive(message, &self.clock, now);
                }
            }
            ServerMessage::Refused(refusal) => self.refused(refusal, now),
            answer => {
                if answer == ServerMessage::Saved {
                    self.play = None;
                }
                self.settle_request(&answer);
                self.notices.push_back(Notice::Answer(answer));
            }
        }
    }

    fn signed_in(&mut self) {
        (self.link, self.down_since) = (Link::Up, None);
        match self.open_play().map(|play| play.way_back()) {
            Some(entry) => self.send(ClientMessage::Enter(entry)),
            None => self.send_entry(),
        }
        for request in self.requests.clone() {
            self.send(ClientMessage::Request(request));
        }
    }

    fn send_entry(&mut self) {
        let Some(entry) = self.entry.clone() else { return };
        if let (Entry::Start(setup) | Entry::Host(setup) | Entry::Quick(setup), Some(welcome)) =
            (&entry, &self.welcome)
            && let (game, version) = setup.rules()
            && welcome.rules.get(game).is_none_or(|&newest| newest < version)
        {
            return self.give_up(Notice::Refused(Refusal::Invalid(format!(
                "Your Arcade is newer than this server, which lacks version {version} of the \
                 {game} rules. Ask the server's host to update it."
            ))));
        }
        self.send(ClientMessage::Enter(entry));
    }

    fn settle_request(&mut self, answer: &ServerMessage) {
        let answers = |request: &Request| {
            matches!(
                (request, answer),
                (Request::Table(_), ServerMessage::Table(_))
                    | (Request::Matches, ServerMessage::Matches(_))
                    | (Request::Replay(_), ServerMessage::Replay(_))
                    | (Request::Name { .. }, ServerMessage::Placed(_))
                    | (Request::Shelf | Request::SkipName(_), ServerMessage::Shelf(_))
                    | (Request::Discard(_), ServerMessage::Shelf(_))
            )
        };
        self.requests.iter().position(answers).map(|index| self.requests.remove(index));
        self.failures = 0;
    }

    fn refused(&mut self, refusal: Refusal, now: Duration) {
        let ends_room = matches!(
            refusal,
            Refusal::UnknownRoom(_)
                | Refusal::RoomClosed(_)
                | Refusal::Rules { .. }
                | Refusal::ShuttingDown
        );
        if self.link == Link::SigningIn {
            self.commands.push(LineCommand::HangUp);
            self.line_down(LineError::Refused(refusal.to_string()), now);
        } else if let Some(play) = self.open_play().filter(|p| ends_room || p.is_reconnecting()) {
            play.close(refusal);
        } else if self.entry.take().is_some() {
            self.notices.push_back(Notice::Refused(refusal));
        } else if !ends_room {
            self.requests.pop_front();
            self.notices.push_back(Notice::Refused(refusal));
        }
    }

    fn forward_play(&mut self) {
        let Some(play) = &mut self.play else { return };
        let messages = play.take_messages();
        if self.link == Link::Up {
            self.commands.extend(messages.into_iter().map(LineCommand::Send));
        }
    }

    fn send(&mut self, message: ClientMessage) {
        self.commands.push(LineCommand::Send(message));
    }
}
