//! The real hub, clerk and store, in a shell that runs in virtual time.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::{Dice, Record};
use arcade_protocol::{
    Challenge, Hello, Phase, Secret, ServerMessage, Timestamp, Token, Welcome, codec,
};
use arcade_server::sim::{Clerk, ConnectionId, Errand, Hub, Output};
use arcade_server::{Config, Store};
use tokio::runtime::{Builder, Runtime};

use super::link::{Connection, Packet};
use super::{Client, ms, secret, up_to};

/// The longest that the database takes over an errand.
const ERRAND: Duration = ms(30);

pub(super) struct Server {
    config: Config,
    dice: Dice,
    entropy: Secret,
    hub: Hub,
    /// When the hub's clock read zero.
    started: Duration,
    /// Always there, until it is dropped inside the runtime that its store needs.
    clerk: Option<Clerk>,
    errands: VecDeque<(Duration, Errand)>,
    runtime: Runtime,
    /// Every ranked run that the hub has announced.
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
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let store = runtime.block_on(Store::in_memory()).unwrap();
        let mut entropy = secret(&mut dice);
        Self {
            hub: Hub::new(config.clone(), entropy.draw()),
            clerk: Some(Clerk::new(store, entropy.draw(), config.limits.recent_replay_bytes)),
            config,
            dice,
            entropy,
            started: Duration::ZERO,
            errands: VecDeque::new(),
            runtime,
            runs: Vec::new(),
        }
    }

    pub(super) fn next_event(&self, clients: &[Client]) -> Option<Duration> {
        let mut next = self.hub.next_wake().map(|at| at + self.started);
        let mut consider = |at: Option<Duration>| next = at.into_iter().chain(next).min();
        consider(self.errands.front().map(|(at, _)| *at));
        for connection in clients.iter().flat_map(|client| &client.link.connections) {
            if let Some(heard) = connection.heard {
                consider(Some(heard + self.config.limits.idle));
            }
            if let Some(arrival) = connection.up.next_arrival() {
                consider(Some(arrival));
            }
        }
        next
    }

    /// Does all that is due at `now`.
    pub(super) fn run(&mut self, clients: &mut [Client], now: Duration) {
        for client in 0..clients.len() {
            for index in 0..clients[client].link.connections.len() {
                self.read(id(client, index), clients, now);
            }
        }
        while let Some((_, errand)) = self.errands.pop_front_if(|(at, _)| *at <= now) {
            self.run_errand(errand, now);
        }
        self.hub.advance(now - self.started);
        self.deliver(clients, now);
    }

    /// A clean shutdown, and a new hub on the same database.
    pub(super) fn restart(&mut self, clients: &mut [Client], now: Duration) {
        self.hub.shut_down();
        self.deliver(clients, now);
        while let Some((_, errand)) = self.errands.pop_front() {
            self.run_errand(errand, now);
            self.deliver(clients, now);
        }
        (self.hub, self.started) = (Hub::new(self.config.clone(), self.entropy.draw()), now);
    }

    fn run_errand(&mut self, errand: Errand, now: Duration) {
        let work = self.clerk.as_mut().unwrap().run(errand, Timestamp(now.as_secs() as i64));
        if let Some(report) = self.runtime.block_on(work) {
            self.hub.report(report, now - self.started);
        }
    }

    fn read(&mut self, id: ConnectionId, clients: &mut [Client], now: Duration) {
        let connection = connection(clients, id);
        while let Some(packet) = connection.up.receive(now) {
            match packet {
                Packet::Hello => {
                    let challenge = Challenge(self.entropy.draw().0);
                    self.hub.connect(id, &Hello::default(), challenge);
                    connection.heard = Some(now);
                    connection.down.send(Packet::Welcome(Welcome::new(challenge, None)), now);
                }
                Packet::Frame(bytes) if connection.heard.is_some() => {
                    connection.heard = Some(now);
                    self.hub.receive(id, codec::decode_client(&bytes).unwrap(), now - self.started);
                }
                Packet::Close => self.close(id, connection, now),
                Packet::Frame(_) | Packet::Welcome(_) => {}
            }
        }
        if connection.heard.is_some_and(|heard| now >= heard + self.config.limits.idle) {
            self.close(id, connection, now);
        }
    }

    fn close(&mut self, id: ConnectionId, connection: &mut Connection, now: Duration) {
        if connection.heard.take().is_some() {
            self.hub.disconnect(id, now - self.started);
            connection.down.send(Packet::Close, now);
        }
    }

    fn deliver(&mut self, clients: &mut [Client], now: Duration) {
        loop {
            let mut outputs = Vec::new();
            self.hub.take_outputs(&mut outputs);
            if outputs.is_empty() {
                return;
            }
            for output in outputs {
                match output {
                    Output::Send(id, message) => {
                        self.note_run(&message);
                        let connection = connection(clients, id);
                        if connection.heard.is_some() {
                            connection.down.send(Packet::Frame(codec::encode(&message)), now);
                        }
                    }
                    Output::Close(id) => self.close(id, connection(clients, id), now),
                    Output::Errand(errand) => {
                        self.errands.push_back((now + up_to(&mut self.dice, ERRAND), *errand));
                    }
                }
            }
        }
    }

    fn note_run(&mut self, message: &ServerMessage) {
        if let ServerMessage::Status(status) = message
            && let Phase::Over(ending) = &status.phase
            && let Some(run) = ending.run
            && self.runs.iter().all(|(known, _)| *known != run)
        {
            self.runs.push((run, ending.record.clone()));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _inside = self.runtime.enter();
        self.clerk = None;
    }
}
