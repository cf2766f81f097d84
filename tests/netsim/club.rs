//! Many players and long days: the real engine and store, with no lines and no sessions between.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use arcade_games::snake::Mode;
use arcade_protocol::{
    Call, CallId, Career, ClientMessage, Command, Entered, Entry, Hello, Identity, Request,
    Response, Secret, ServerMessage, Timestamp, codec,
};
use arcade_server::sim::{ConnectionId, LOCAL, Simulated};
use arcade_server::{Config, Persistence};

use crate::world::{ms, snake};

/// Noon on 1 June 2026, a Monday.
pub(crate) const NOON: Timestamp = Timestamp(1_780_315_200);

pub(crate) struct Club {
    pub(crate) server: Simulated,
    now: Duration,
    /// What each open connection has been sent and has not taken.
    inboxes: BTreeMap<ConnectionId, Vec<ServerMessage>>,
    connections: u64,
    /// Those that the server has closed.
    pub(crate) closed: BTreeSet<ConnectionId>,
}

pub(crate) const GUEST: u16 = u16::MAX;

pub(crate) fn identity(key: u16) -> Identity {
    let mut secret = [0; 32];
    secret[..2].copy_from_slice(&key.to_le_bytes());
    Identity::new(Secret(secret))
}

pub(crate) fn quick() -> Entry {
    Entry::Quick(snake(Mode::Dual))
}

impl Club {
    pub(crate) fn new(seed: u8) -> Self {
        Self::with(seed, Config::default())
    }

    pub(crate) fn with(seed: u8, config: Config) -> Self {
        Self::open(None, Secret([seed; 32]), config)
    }

    pub(crate) fn open(folder: Option<PathBuf>, entropy: Secret, mut config: Config) -> Self {
        config.persistence = Persistence::Full;
        let (server, (inboxes, closed)) =
            (Simulated::open(folder, config, entropy, NOON), Default::default());
        Self { server, now: Duration::ZERO, inboxes, connections: 0, closed }
    }

    /// A connection with key number `key`, or none for [`GUEST`], from an address of that number.
    pub(crate) fn sign_in(&mut self, key: u16, nickname: &str, bot: bool) -> ConnectionId {
        self.try_to_sign_in(key, nickname, bot).unwrap()
    }

    /// A refusal comes as its words.
    pub(crate) fn try_to_sign_in(
        &mut self,
        key: u16,
        nickname: &str,
        bot: bool,
    ) -> Result<ConnectionId, String> {
        self.connect(key, nickname, bot, &Hello::new(None))
    }

    /// A person in a browser, which asks for one seat.
    pub(crate) fn tab(&mut self, key: u16) -> ConnectionId {
        self.named_tab(key, &format!("P{key}"))
    }

    pub(crate) fn named_tab(&mut self, key: u16, nickname: &str) -> ConnectionId {
        let hello = Hello { one_seat: true, ..Hello::new(None) };
        self.connect(key, nickname, false, &hello).unwrap()
    }

    fn connect(
        &mut self,
        key: u16,
        nickname: &str,
        bot: bool,
        hello: &Hello,
    ) -> Result<ConnectionId, String> {
        self.connections += 1;
        let id = ConnectionId(self.connections);
        let welcome = self.server.connect(id, key, hello);
        let proof =
            (key != GUEST).then(|| identity(key).prove(&welcome.challenge, &LOCAL.to_string()));
        self.inboxes.insert(id, Vec::new());
        let nickname = Some(nickname.to_owned());
        match self.call(id, Call::SignIn { proof, nickname, bot }).unwrap() {
            Response::SignedIn => Ok(id),
            other => Err(refused(other)),
        }
    }

    pub(crate) fn person(&mut self, key: u16) -> ConnectionId {
        self.sign_in(key, &format!("P{key}"), false)
    }

    pub(crate) fn disconnect(&mut self, id: ConnectionId) {
        self.inboxes.remove(&id);
        self.server.disconnect(id);
    }

    pub(crate) fn send(&mut self, id: ConnectionId, message: ClientMessage) {
        self.server.receive(id, &codec::encode(&message));
    }

    /// The reply, if it comes with no time passing.
    pub(crate) fn call(&mut self, id: ConnectionId, call: Call) -> Option<Response> {
        self.send(id, ClientMessage::Call { id: CallId(0), call });
        self.settle();
        self.reply(id)
    }

    pub(crate) fn ask(&mut self, id: ConnectionId, request: Request) -> Response {
        self.call(id, Call::Request(request)).unwrap()
    }

    pub(crate) fn command(&mut self, id: ConnectionId, command: Command) -> Response {
        self.call(id, Call::Command(command)).unwrap()
    }

    /// `None` while the queue holds the player.
    #[track_caller]
    pub(crate) fn enter(&mut self, id: ConnectionId, entry: Entry) -> Option<Entered> {
        self.call(id, Call::Enter(entry)).map(entered)
    }

    pub(crate) fn career(&mut self, id: ConnectionId, nickname: &str) -> Career {
        match self.ask(id, Request::Career(nickname.into())) {
            Response::Career(career) => *career,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn reply(&mut self, id: ConnectionId) -> Option<Response> {
        let mut replies =
            self.inbox(id).extract_if(.., |it| matches!(it, ServerMessage::Reply { .. }));
        let ServerMessage::Reply { response, .. } = replies.next()? else { return None };
        Some(response)
    }

    pub(crate) fn inbox(&mut self, id: ConnectionId) -> &mut Vec<ServerMessage> {
        self.inboxes.get_mut(&id).unwrap()
    }

    /// Why the server has put a connection out of its room, if it has.
    pub(crate) fn farewell(&mut self, id: ConnectionId) -> Option<String> {
        let why = |it: ServerMessage| {
            if let ServerMessage::Refused(why) = it { Some(why.to_string()) } else { None }
        };
        self.inbox(id).drain(..).find_map(why)
    }

    /// Lets `time` pass in one step, while every connection keeps probing.
    pub(crate) fn pass(&mut self, time: Duration) {
        self.now += time;
        self.server.set_time(self.now);
        let probe = codec::encode(&ClientMessage::Probe(0));
        self.inboxes.keys().for_each(|&id| self.server.receive(id, &probe));
        self.settle();
    }

    /// Lets the server follow its operator and its tournaments.
    pub(crate) fn follow_operator(&mut self) {
        self.server.follow_operator();
        self.settle();
    }

    pub(crate) fn settle(&mut self) {
        self.server.advance();
        while self.server.store_work().first().is_some_and(|&piece| self.server.work(piece)) {}
        for (id, frame) in self.server.take_sent() {
            self.closed.extend(frame.is_none().then_some(id));
            let message = frame.map(|bytes| codec::decode_server(&bytes).unwrap());
            let message = message.filter(|it| !matches!(it, ServerMessage::Echo(_)));
            self.inboxes.get_mut(&id).into_iter().for_each(|inbox| inbox.extend(message.clone()));
        }
    }

    /// A hosted duel that both agree to rate, and that `loser` leaves once it has begun.
    pub(crate) fn beat(&mut self, winner: ConnectionId, loser: ConnectionId) {
        let code = self.enter(winner, Entry::Host(snake(Mode::Dual))).unwrap().code;
        self.command(winner, Command::Rate(true));
        self.enter(loser, Entry::Join(code));
        self.command(loser, Command::Rate(true));
        self.pass(ms(3200));
        for id in [loser, winner] {
            self.command(id, Command::Leave);
            self.inbox(id).clear();
        }
    }
}

#[track_caller]
pub(crate) fn entered(response: Response) -> Entered {
    let Response::Entered(entered) = response else { panic!("{response:?}") };
    *entered
}

#[track_caller]
pub(crate) fn refused(response: Response) -> String {
    let Response::Refused(why) = response else { panic!("{response:?}") };
    why.to_string()
}
