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
mod questions;

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::{
    ClientMessage, Command, Entry, Identity, Invite, Refusal, Request, ServerAddress,
    ServerMessage, Welcome,
};

use self::clock::Clock;
pub use self::line::{LineCommand, LineError, LineEvent, Transport};
pub use self::play::Play;
use self::questions::{Asked, Questions};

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
    /// The answer to a request or a command.
    Answer(ServerMessage),
    /// The player has earned the achievement with this id.
    Achieved(String),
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
    questions: Questions,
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
            questions: Questions::default(),
            play: None,
            seating: None,
            commands: Vec::new(),
            notices: VecDeque::new(),
        }
    }

    /// Enters a room, and leaves any other as [`Self::leave`] does with `keep`. [`Self::play`] has
    /// the new one once the server agrees.
    pub fn enter(&mut self, entry: Entry) {
        self.leave(true);
        self.questions.entry = Some(entry);
        self.ask_next();
    }

    /// Asks for something. The outcome is a [`Notice`], and those of requests come in their order.
    pub fn request(&mut self, request: Request) {
        self.questions.push(request);
        self.ask_next();
    }

    /// Leaves the room, or calls an entry off. With `keep`, the server stores a solo game to be
    /// continued.
    pub fn leave(&mut self, keep: bool) {
        let farewell = if keep { Command::Suspend } else { Command::Leave };
        self.questions.regret(farewell);
        if let Some(play) = &mut self.play {
            play.send_command(farewell);
        }
        self.forward_play();
        // The seat is this client's, though the rest of the room's welcome is still on its way.
        let is_returning = self.play.take().is_some_and(|play| play.is_reconnecting());
        if self.seating.take().is_some() {
            self.send(ClientMessage::Command(Command::Suspend));
        } else if is_returning
            && self.link == Link::Up
            && self.questions.asked != Some(Asked::Regretted(farewell))
        {
            self.send(ClientMessage::Command(farewell));
        }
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
        self.ask_next();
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
        let wants_line = in_room || !self.questions.is_empty();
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
        let was_entering =
            self.seating.take().is_some() | (self.questions.asked.take() == Some(Asked::Entry));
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
        // A line that worked gets one more try, but an entry is never repeated: it could load a
        // save twice.
        let may_retry = was_up && self.failures == 1;
        if was_entering || !(may_retry || self.questions.is_empty()) {
            self.questions = Questions::default();
            self.notices.push_back(Notice::Failed(error));
        }
    }

    fn receive(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::Echo(echo) => self.clock.take(echo, now),
            ServerMessage::SignedIn => self.signed_in(),
            ServerMessage::Seated { code, seats, token } => {
                self.seated(play::Seating { code, seats, token });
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
            ServerMessage::Achieved(id) => self.notices.push_back(Notice::Achieved(id)),
            answer => self.answered(answer),
        }
    }

    /// Passes on what was asked for, and nothing else: some answers end up in the player's files.
    fn answered(&mut self, answer: ServerMessage) {
        let is_wanted = match (&answer, &mut self.play) {
            _ if self.questions.is_answered_by(&answer) => self.questions.settle().is_some(),
            (ServerMessage::Saved, play) => play.take().is_some(),
            (ServerMessage::Replay(_), Some(play)) => std::mem::take(&mut play.wants_replay),
            _ => false,
        };
        if is_wanted {
            self.failures = 0;
            self.notices.push_back(Notice::Answer(answer));
        }
    }

    fn signed_in(&mut self) {
        (self.link, self.down_since) = (Link::Up, None);
        if let Some(entry) = self.open_play().map(|play| play.way_back()) {
            self.questions.asked = Some(Asked::Return);
            self.send(ClientMessage::Enter(entry));
        }
    }

    fn seated(&mut self, seating: play::Seating) {
        match self.questions.asked.take_if(|asked| *asked != Asked::Request) {
            Some(Asked::Entry) => self.seating = Some(seating),
            Some(Asked::Return) => {}
            Some(Asked::Regretted(farewell)) => self.send(ClientMessage::Command(farewell)),
            Some(Asked::Request) | None => self.send(ClientMessage::Command(Command::Suspend)),
        }
    }

    /// Sends what the room has to say, and then the next question.
    fn ask_next(&mut self) {
        self.forward_play();
        if self.link != Link::Up {
            return;
        }
        if let Some(refusal) = self.missing_rules() {
            self.questions.entry = None;
            self.notices.push_back(Notice::Refused(refusal));
        }
        self.commands.extend(self.questions.next().map(LineCommand::Send));
    }

    /// Why the server could not even read the waiting entry, if it could not.
    fn missing_rules(&self) -> Option<Refusal> {
        let (Entry::Start(setup) | Entry::Host(setup) | Entry::Quick(setup)) =
            self.questions.entry.as_ref()?
        else {
            return None;
        };
        let (game, version) = setup.rules();
        self.welcome.as_ref()?.rules.get(game).is_none_or(|&newest| newest < version).then(|| {
            Refusal::Invalid(format!(
                "Your Arcade is newer than this server, which lacks version {version} of the \
                 {game} rules. Ask the server's host to update it."
            ))
        })
    }

    fn refused(&mut self, refusal: Refusal, now: Duration) {
        if self.link == Link::SigningIn {
            self.commands.push(LineCommand::HangUp);
            return self.line_down(LineError::Refused(refusal.to_string()), now);
        }
        let asked = self.questions.asked;
        // These two answer no question.
        let ends_room = matches!(refusal, Refusal::RoomClosed(_) | Refusal::ShuttingDown);
        let may_be_for_a_save =
            asked.is_none() || matches!(refusal, Refusal::Invalid(_) | Refusal::Storage(_));
        match self.open_play() {
            Some(play) if ends_room => play.close(refusal),
            None if ends_room => {}
            Some(play) if asked == Some(Asked::Return) => {
                play.refuse_return(refusal);
                self.questions.settle();
            }
            Some(play) if play.is_saving() && may_be_for_a_save => {
                play.refuse_save();
                self.notices.push_back(Notice::Refused(refusal));
            }
            _ => match self.questions.settle() {
                Some(Asked::Regretted(_)) => {}
                _ => self.notices.push_back(Notice::Refused(refusal)),
            },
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

#[cfg(test)]
mod tests {
    use arcade_protocol::RunId;

    use super::*;

    #[test]
    fn only_an_answer_that_was_asked_for_is_passed_on() {
        let mut session = Session::new("127.0.0.1".parse().unwrap(), Credentials::default());
        let replay = ServerMessage::Replay(vec![1, 2, 3]);
        for unasked in [ServerMessage::SignedIn, ServerMessage::Saved, replay.clone()] {
            session.receive(unasked, Duration::ZERO);
        }
        assert_eq!(session.next_notice(), None);

        session.request(Request::Replay(RunId(1)));
        session.receive(replay.clone(), Duration::ZERO);
        session.receive(replay.clone(), Duration::ZERO);
        assert_eq!(Vec::from(session.notices), [Notice::Answer(replay)]);
    }
}
