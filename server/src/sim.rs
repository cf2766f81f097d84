//! The engine and its connections in virtual time, for simulations.
//!
//! Nothing happens by itself: the caller stands in for the real server's sockets and tasks.

use std::collections::BTreeMap;
use std::net::{Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_protocol::{Challenge, Hello, PastMatch, Secret, Timestamp, Welcome};
pub use arcade_rooms::ConnectionId;
use arcade_rooms::Peer;
use tokio::runtime::{Builder, Runtime};

use crate::admin::Operator;
use crate::connection::{Connection, Handshake};
use crate::engine::{Clock, Engine};
use crate::runtime::{Frame, Sink};
pub use crate::store::Fault;
use crate::{Config, Store, lock};

/// The server's end of every connection.
pub const LOCAL: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 1);

/// How often the server looks for an order while the operator is at work.
const ORDER_POLL: Duration = Duration::from_millis(5);

/// A frame for a connection, or `None` to close it.
pub type Sent = (ConnectionId, Option<Vec<u8>>);

/// A server with a database in memory, or in a folder.
pub struct Simulated {
    /// `None` only while it is dropped, which must happen inside the runtime.
    engine: Option<Arc<Engine>>,
    folder: Option<PathBuf>,
    fault: Fault,
    connections: BTreeMap<ConnectionId, Connection>,
    clock: Arc<VirtualClock>,
    entropy: Secret,
    sent: Arc<Mutex<Vec<Sent>>>,
    runtime: Runtime,
}

struct VirtualClock {
    /// The caller's time, and what it read when the server last started.
    times: Mutex<(Duration, Duration)>,
    epoch: Timestamp,
}

impl Clock for VirtualClock {
    fn now(&self) -> Duration {
        let (now, started) = *lock(&self.times);
        now - started
    }

    fn wall(&self) -> Timestamp {
        Timestamp(self.epoch.0 + lock(&self.times).0.as_secs() as i64)
    }
}

struct Recorder(ConnectionId, Arc<Mutex<Vec<Sent>>>);

impl Sink for Recorder {
    fn push(&self, frame: &Frame) -> bool {
        lock(&self.1).push((self.0, Some(frame.payload.to_vec())));
        true
    }

    fn flush(&self) {}

    fn close(&self) {
        lock(&self.1).push((self.0, None));
    }
}

impl Simulated {
    /// A server whose calendar reads `epoch` at time zero.
    pub fn new(config: Config, entropy: Secret, epoch: Timestamp) -> Self {
        Self::open(None, config, entropy, epoch)
    }

    /// The same with a data folder, if one is given.
    pub fn open(
        folder: Option<PathBuf>,
        config: Config,
        entropy: Secret,
        epoch: Timestamp,
    ) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().expect("a runtime starts");
        let store = match &folder {
            Some(folder) => runtime.block_on(Store::open(folder)),
            None => runtime.block_on(Store::in_memory()),
        };
        let store = store.expect("the database opens");
        let clock = Arc::new(VirtualClock { times: Mutex::default(), epoch });
        // The challenges and later starts get a stream of their own.
        let (first, entropy) = (Secret(entropy.0), Secret(entropy.0.map(|byte| !byte)));
        let engine = Some(Arc::new(Engine::new(config, store, clock.clone(), first)));
        let (connections, sent) = Default::default();
        let simulated =
            Self { engine, folder, fault: Fault::None, connections, clock, entropy, sent, runtime };
        simulated.restore_rooms();
        simulated
    }

    fn engine(&self) -> &Arc<Engine> {
        self.engine.as_ref().expect("the engine is there until the drop")
    }

    /// Sets the time.
    pub fn set_time(&mut self, now: Duration) {
        lock(&self.clock.times).0 = now;
    }

    /// Shakes hands with a client at address number `address`.
    pub fn connect(&mut self, id: ConnectionId, address: u16, hello: &Hello) -> Welcome {
        let peer =
            Peer::from(std::net::IpAddr::V6(Ipv6Addr::new(0xfd00, address, 0, 0, 0, 0, 0, 1)));
        let challenge = Challenge(self.entropy.draw().0);
        let handshake = Handshake { id, peer, local: LOCAL, challenge };
        let sink = Arc::new(Recorder(id, self.sent.clone()));
        let connection = Connection::open(self.engine().clone(), handshake, hello, sink);
        self.connections.extend(connection.map(|connection| (id, connection)));
        Welcome::new(challenge, None)
    }

    /// Takes a client's frame, which must be well formed.
    pub fn receive(&mut self, id: ConnectionId, payload: &[u8]) {
        if let Some(connection) = self.connections.get(&id) {
            connection.receive(connection.decode(payload).expect("the frame is a message"));
        }
    }

    /// Ends a connection.
    pub fn disconnect(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connections.remove(&id) {
            self.runtime.block_on(connection.close());
        }
    }

    /// The pieces of store work that wait: each connection's next call, and `None` for a commit.
    pub fn store_work(&self) -> Vec<Option<ConnectionId>> {
        let calling = self.connections.iter().filter(|(_, connection)| connection.has_queued());
        let commit = self.engine().committer.has_unstored().then_some(None);
        calling.map(|(&id, _)| Some(id)).chain(commit).collect()
    }

    /// Does one piece of [`Self::store_work`]. False if it was a commit, and a fault made it fail.
    pub fn work(&mut self, piece: Option<ConnectionId>) -> bool {
        let Some(id) = piece else {
            let committed = self.runtime.block_on(self.engine().committer.commit(Peer::SERVER));
            assert!(committed.is_ok() || self.fault != Fault::None, "{committed:?}");
            return committed.is_ok();
        };
        self.connections.get(&id).inspect(|it| self.runtime.block_on(it.serve_next()));
        true
    }

    /// Sets what happens to commits, until the next start.
    pub fn set_fault(&mut self, fault: Fault) {
        self.fault = fault;
        self.engine().store.set_fault(fault);
    }

    /// When [`Self::advance`] next has something to do.
    pub fn next_wake(&self) -> Duration {
        self.engine().runtime.set_alarm().saturating_add(lock(&self.clock.times).1)
    }

    /// Runs the rooms.
    pub fn advance(&mut self) {
        self.engine().runtime.advance(self.clock.now());
        while self.engine().runtime.play_solo() {}
    }

    /// Follows the operator and the tournaments, which the real server does four times a second.
    pub fn follow_operator(&mut self) {
        let followed = self.runtime.block_on(self.engine().follower.poll(self.engine()));
        assert!(followed.is_ok() || self.fault != Fault::None, "{followed:?}");
    }

    /// Does something as the operator. Only a server with a folder answers orders.
    pub fn operate<T>(&mut self, work: impl AsyncFnOnce(Operator) -> T) -> T {
        let (engine, now) = (self.engine(), self.clock.wall());
        let answer_orders = async {
            loop {
                tokio::time::sleep(ORDER_POLL).await;
                let latest = engine.store.reader(Peer::SERVER).await.latest().await;
                if latest.is_ok_and(|it| it.order > 0) {
                    engine.follower.poll(engine).await.ok();
                }
            }
        };
        let done = self.runtime.block_on(async {
            tokio::select! {
                done = work(Operator { store: &engine.store, now }) => done,
                never = answer_orders => never,
            }
        });
        self.follow_operator();
        done
    }

    /// Shuts down cleanly, and starts again on the same database.
    pub fn restart(&mut self) {
        self.restart_around(true, async || {});
    }

    /// Stops with no word to anybody and nothing more stored, and starts again.
    pub fn kill(&mut self) {
        self.restart_around(false, async || {});
    }

    /// Either of those, with something done to the folder `meanwhile`.
    pub fn restart_around(&mut self, is_clean: bool, meanwhile: impl AsyncFnOnce()) {
        if is_clean {
            self.runtime.block_on(self.engine().shut_down(true));
            self.connections.clear();
        } else {
            self.connections.clear();
            self.take_sent();
        }
        let old = self.engine.take().expect("the engine is there until the drop");
        let (config, store) = (old.config.clone(), old.store.clone());
        let store = self.runtime.block_on(async {
            drop(old);
            let Some(folder) = &self.folder else { return store };
            store.close().await;
            drop(store);
            meanwhile().await;
            Store::open(folder).await.expect("the database opens")
        });
        let now = lock(&self.clock.times).0;
        *lock(&self.clock.times) = (now, now);
        self.engine =
            Some(Arc::new(Engine::new(config, store, self.clock.clone(), self.entropy.draw())));
        self.set_fault(Fault::None);
        self.restore_rooms();
    }

    fn restore_rooms(&self) {
        self.runtime
            .block_on(crate::restore::restore_rooms(self.engine()))
            .expect("the database works");
    }

    /// The newest matches in the store, unlisted ones too.
    pub fn stored_matches(&self) -> Vec<PastMatch> {
        let matches = Operator { store: &self.engine().store, now: self.clock.wall() }
            .matches(None, u32::MAX);
        self.runtime.block_on(matches).expect("the database can be read")
    }

    /// What the server has sent since the last call.
    pub fn take_sent(&mut self) -> Vec<Sent> {
        std::mem::take(&mut lock(&self.sent))
    }
}

impl Drop for Simulated {
    fn drop(&mut self) {
        let _inside = self.runtime.enter();
        (self.connections, self.engine) = Default::default();
    }
}
