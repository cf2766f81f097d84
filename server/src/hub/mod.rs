//! The hub: every client and room of a server. It takes messages and the time, and does no I/O.

mod lobby;
mod quotas;
mod requests;
mod rooms;
mod timing;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use arcade_games::{RULES, Setup};
use arcade_protocol::{
    Challenge, ClientMessage, Command, Echo, Encoding, Hello, LiveMatch, Refusal, RoomCode, Secret,
    ServerMessage, ServerTime,
};

use self::quotas::Quotas;
use self::rooms::Rooms;
use crate::config::Config;
use crate::limit::Limit;
use crate::metrics::Metrics;
use crate::output::{ConnectionId, Outbox, Output};
use crate::peer::Peer;
use crate::rate::{Meter, Rate};
use crate::room::{Context, Line, Room, Visitor};

/// The most live matches in a list.
const LISTED_MATCHES: usize = 50;
/// The list is reused this long for each open room, so making it takes a fixed share of the time
/// however often it is asked for.
const LIST_AGE_PER_ROOM: Duration = Duration::from_micros(200);
/// The seconds' worth of requests that a connection may make at once.
const REQUEST_BURST_SECONDS: u32 = 5;

/// The deciding part of a server.
pub struct Hub {
    config: Config,
    entropy: Secret,
    clients: HashMap<ConnectionId, Client>,
    rooms: Rooms,
    out: Outbox,
    quotas: Quotas,
    /// The requests of all connections that wait for the store.
    pending: usize,
    /// The list of live matches, and when it is out of date.
    listed: (Vec<LiveMatch>, Duration),
    metrics: Arc<Metrics>,
}

struct Client {
    line: Line,
    visitor: Visitor,
    challenge: Challenge,
    /// This server's rules that the client cannot simulate.
    lacks: Vec<(&'static str, u16)>,
    /// The room that it entered last. Only the room knows whether it is still in there.
    room: Option<RoomCode>,
    peer: Option<Peer>,
    /// Whether the store did not know its key at the sign-in.
    is_new: bool,
    requests: Meter,
    /// Its requests that wait for the store.
    pending: u32,
}

impl Client {
    fn check_rules(&self, setup: &Setup) -> Result<(), Refusal> {
        let (game, version) = setup.rules();
        if self.lacks.contains(&(game, version)) {
            return Err(Refusal::Rules { game: game.to_owned(), version });
        }
        Ok(())
    }
}

impl Hub {
    /// A hub with nobody in it. All its codes, tokens and luck come from `entropy`.
    pub fn new(config: Config, entropy: Secret) -> Self {
        Self {
            quotas: Quotas::new(&config.limits),
            config,
            entropy,
            clients: HashMap::new(),
            rooms: Rooms::default(),
            out: Outbox::default(),
            pending: 0,
            listed: Default::default(),
            metrics: Arc::new(Metrics::new()),
        }
    }

    /// A connection has said `hello` and was given `challenge`.
    pub fn connect(&mut self, id: ConnectionId, hello: &Hello, challenge: Challenge) {
        self.connect_from(None, id, hello, challenge);
    }

    /// Like [`Self::connect`], with the address whose limits the connection counts against.
    pub(crate) fn connect_from(
        &mut self,
        peer: Option<Peer>,
        id: ConnectionId,
        hello: &Hello,
        challenge: Challenge,
    ) {
        let has_rules = hello.encoding == Encoding::Bincode;
        let knows = |game: &str, version: u16| hello.rules.get(game).is_some_and(|&v| v >= version);
        let client = Client {
            line: Line { id, has_rules },
            visitor: Visitor { bot: !has_rules, ..Visitor::default() },
            challenge,
            lacks: RULES.iter().copied().filter(|&(g, v)| has_rules && !knows(g, v)).collect(),
            room: None,
            peer,
            is_new: false,
            requests: Meter::default(),
            pending: 0,
        };
        self.clients.insert(id, client);
    }

    /// A connection is gone.
    pub fn disconnect(&mut self, id: ConnectionId, now: Duration) {
        self.in_room_of(id, now, |room, cx| room.drop_line(id, cx));
        self.clients.remove(&id);
    }

    /// A connection has sent `message`.
    pub fn receive(&mut self, id: ConnectionId, message: ClientMessage, now: Duration) {
        let result = match message {
            ClientMessage::Keys(keys) => {
                self.in_room_of(id, now, |room, cx| room.take_keys(id, keys, cx));
                Ok(())
            }
            ClientMessage::Probe(probe) => {
                if self.in_room_of(id, now, |room, _| room.carry_probe(id, probe, now))
                    != Some(true)
                {
                    let echo = Echo { probe, arrived: ServerTime::at(now), held_ms: 0 };
                    self.out.send(id, ServerMessage::Echo(echo));
                }
                Ok(())
            }
            _ if !self.may_ask(id, &message, now) => Err(self.past(Limit::RequestRate)),
            ClientMessage::SignIn { proof, nickname, bot } => {
                self.sign_in(id, proof, nickname, bot)
            }
            ClientMessage::Enter(entry) => self.enter(id, entry, now),
            // The room may have closed while the farewell was on its way.
            ClientMessage::Command(command @ (Command::Leave | Command::Suspend)) => {
                self.in_room_of(id, now, |room, cx| room.command(id, command, cx)).unwrap_or(Ok(()))
            }
            ClientMessage::Command(command) => self
                .in_room_of(id, now, |room, cx| room.command(id, command, cx))
                .unwrap_or_else(|| Err(Refusal::Invalid("You are in no room.".into()))),
            ClientMessage::Request(request) => self.request(id, request, now),
            _ => Err(unknown()),
        };
        if let Err(refusal) = result {
            self.out.refuse(id, refusal);
        }
    }

    /// When [`Self::advance`] next has something to do.
    pub fn next_wake(&self) -> Option<Duration> {
        self.rooms.next_wake().map(|(at, _)| at)
    }

    /// Steps every room that is due.
    pub fn advance(&mut self, now: Duration) {
        while let Some((_, code)) = self.rooms.next_wake().filter(|&(at, _)| at <= now) {
            self.in_room(code, now, Room::advance);
        }
    }

    /// Stores the solo games in progress, tells every client, and closes every connection.
    pub fn shut_down(&mut self) {
        std::mem::take(&mut self.rooms)
            .iter()
            .for_each(|(_, room)| room.keep_for_later(&mut self.out));
        for (id, _) in self.clients.drain() {
            self.out.refuse(id, Refusal::ShuttingDown);
            self.out.close(id);
        }
    }

    /// Moves what the shell must do now to the end of `outputs`.
    pub fn take_outputs(&mut self, outputs: &mut Vec<Output>) {
        outputs.append(&mut self.out.0);
    }

    /// The public matches, most watched first.
    pub(crate) fn live_matches(&mut self, now: Duration) -> Vec<LiveMatch> {
        if now >= self.listed.1 {
            let mut matches: Vec<_> =
                self.rooms.iter().filter_map(|(_, room)| room.listing(now)).collect();
            matches.sort_by_key(|live| (Reverse((live.spectators, live.seconds)), live.code));
            matches.truncate(LISTED_MATCHES);
            self.listed = (matches, now + LIST_AGE_PER_ROOM * self.rooms.len() as u32);
        }
        self.listed.0.clone()
    }

    pub(crate) fn metrics(&self) -> &Arc<Metrics> {
        &self.metrics
    }

    /// Brings the metrics up to date, once the outputs are with their connections.
    pub(crate) fn measure(&mut self, clock: impl FnOnce() -> Duration) {
        if self.metrics.is_watched() {
            self.metrics.rooms.set(self.rooms.len() as i64);
            self.rooms.timing.get_or_insert_default().record(&self.metrics, clock);
        }
    }

    /// Counts `message` against the connection's rate of requests.
    fn may_ask(&mut self, id: ConnectionId, message: &ClientMessage, now: Duration) -> bool {
        // These cost next to nothing, and a client does not expect them to fail.
        let is_free = matches!(
            message,
            ClientMessage::Command(Command::Leave | Command::Suspend | Command::Pace(_))
        );
        let rate = Rate::per_second(self.config.limits.requests_per_second, REQUEST_BURST_SECONDS);
        is_free || self.clients.get_mut(&id).is_none_or(|client| client.requests.take(rate, now))
    }

    fn past(&self, limit: Limit) -> Refusal {
        self.metrics.reached(limit).refusal()
    }

    fn in_room<T>(
        &mut self,
        code: RoomCode,
        now: Duration,
        act: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        let match_length = self.config.limits.match_length;
        let mut cx = Context { now, out: &mut self.out, entropy: &mut self.entropy, match_length };
        self.rooms.visit(code, &mut cx, act)
    }

    fn in_room_of<T>(
        &mut self,
        id: ConnectionId,
        now: Duration,
        act: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        self.in_room(self.clients.get(&id)?.room?, now, act)
    }

    fn client(&self, id: ConnectionId) -> Result<&Client, Refusal> {
        self.clients.get(&id).ok_or_else(|| Refusal::Invalid("The connection is closed.".into()))
    }
}

fn unknown() -> Refusal {
    Refusal::Invalid("This server does not know that message.".into())
}
