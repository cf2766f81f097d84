//! The real engine, connections and store, in a shell that runs in virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use arcade_games::{Dice, Record};
use arcade_protocol::{Hello, ServerMessage, Stage, Timestamp, Token, codec};
use arcade_server::Config;
use arcade_server::sim::{ConnectionId, Simulated};

use super::link::{Connection, Packet};
use super::{Client, ms, secret, up_to};

/// The longest that a piece of store work takes.
const STORE_WORK: Duration = ms(30);

pub(super) struct Server {
    simulated: Simulated,
    dice: Dice,
    idle: Duration,
    /// The longest that one wake-up takes. Messages and due steps pile up meanwhile.
    pub(super) longest_turn: Duration,
    busy_until: Duration,
    /// When each piece of store work is done.
    store_work: BTreeMap<Option<ConnectionId>, Duration>,
    /// Every ranked run that a room has announced.
    pub(super) runs: Vec<(Token, Record)>,
}

fn id(client: usize, connection: usize) -> ConnectionId {
    ConnectionId((client as u64) << 32 | connection as u64)
}

fn connection(clients: &mut [Client], id: ConnectionId) -> &mut Connection {
    &mut clients[(id.0 >> 32) as usize].link.connections[id.0 as u32 as usize]
}

impl Server {
    pub(super) fn new(config: Config, mut dice: Dice) -> Self {
        Self {
            idle: config.limits.idle,
            simulated: Simulated::new(config, secret(&mut dice), Timestamp(0)),
            dice,
            longest_turn: Duration::ZERO,
            busy_until: Duration::ZERO,
            store_work: BTreeMap::new(),
            runs: Vec::new(),
        }
    }

    pub(super) fn next_event(&self, clients: &[Client]) -> Duration {
        let connections = clients.iter().flat_map(|client| &client.link.connections);
        let events =
            connections.flat_map(|c| [c.heard.map(|at| at + self.idle), c.up.next_arrival()]);
        let events = events.flatten().chain(self.store_work.values().copied());
        events.fold(self.simulated.next_wake(), Duration::min).max(self.busy_until)
    }

    /// Does all that is due at `now`.
    pub(super) fn run(&mut self, clients: &mut [Client], now: Duration) {
        self.simulated.set_time(now);
        for client in 0..clients.len() {
            for index in 0..clients[client].link.connections.len() {
                self.read(id(client, index), clients, now);
            }
        }
        for (piece, _) in self.store_work.extract_if(.., |_, at| *at <= now) {
            self.simulated.work(piece);
        }
        self.simulated.advance();
        self.deliver(clients, now);
        for piece in self.simulated.store_work() {
            self.store_work.entry(piece).or_insert_with(|| now + up_to(&mut self.dice, STORE_WORK));
        }
        self.busy_until = now + up_to(&mut self.dice, self.longest_turn);
    }

    pub(super) fn stored_matches(&mut self) -> Vec<arcade_protocol::PastMatch> {
        while self.simulated.store_work().contains(&None) {
            self.simulated.work(None);
        }
        self.simulated.stored_matches()
    }

    /// A clean shutdown, and a new start on the same database.
    pub(super) fn restart(&mut self, clients: &mut [Client], now: Duration) {
        self.simulated.set_time(now);
        self.simulated.restart();
        self.store_work.clear();
        self.deliver(clients, now);
    }

    pub(super) fn kill(&mut self, now: Duration) {
        self.simulated.set_time(now);
        self.simulated.kill();
        self.store_work.clear();
    }

    fn read(&mut self, id: ConnectionId, clients: &mut [Client], now: Duration) {
        let connection = connection(clients, id);
        while let Some(packet) = connection.up.receive(now) {
            match packet {
                Packet::Hello => {
                    let (address, hello) = ((id.0 >> 32) as u16, Hello::new(None));
                    let welcome = self.simulated.connect(id, address, &hello);
                    connection.heard = Some(now);
                    connection.down.send(Packet::Welcome(welcome), now);
                }
                Packet::Frame(bytes) if connection.heard.is_some() => {
                    connection.heard = Some(now);
                    self.simulated.receive(id, &bytes);
                }
                Packet::Close => self.close(id, connection, now),
                Packet::Frame(_) | Packet::Welcome(_) => {}
            }
        }
        if connection.heard.is_some_and(|heard| now >= heard + self.idle) {
            self.close(id, connection, now);
        }
    }

    fn close(&mut self, id: ConnectionId, connection: &mut Connection, now: Duration) {
        if connection.heard.take().is_some() {
            self.simulated.disconnect(id);
            connection.down.send(Packet::Close, now);
        }
    }

    fn deliver(&mut self, clients: &mut [Client], now: Duration) {
        let mut sent = self.simulated.take_sent();
        while !sent.is_empty() {
            for (id, frame) in sent {
                let connection = connection(clients, id);
                match frame {
                    Some(bytes) => {
                        self.note_run(&bytes);
                        if connection.heard.is_some() {
                            connection.down.send(Packet::Frame(bytes), now);
                        }
                    }
                    None => self.close(id, connection, now),
                }
            }
            sent = self.simulated.take_sent();
        }
    }

    fn note_run(&mut self, frame: &[u8]) {
        let state = match codec::decode_server(frame).unwrap() {
            ServerMessage::State(state) => *state,
            ServerMessage::Reply {
                response: arcade_protocol::Response::Entered(entered), ..
            } => entered.state,
            _ => return,
        };
        if let Stage::Over(result) = state.stage
            && let Some(run) = result.run
            && self.runs.iter().all(|(known, _)| *known != run)
        {
            self.runs.push((run, result.record));
        }
    }
}
