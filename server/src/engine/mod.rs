//! The engine: the hub behind a lock, the store, and what connections take turns at. It knows no
//! socket and no timer, so the real server and the simulation both run it.

mod commit;
mod dispatch;
mod downloads;
mod frame;
mod journal;
mod nodes;
mod oversight;
mod reports;
mod restoring;
mod routing;
mod simulating;
mod tournaments;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_protocol::{
    CallId, Cipher, Encoding, Response, Secret, ServerAddress, ServerMessage, Timestamp,
};
use arcade_rooms::{Client, ConnectionId, Hub, Keeping, Limit, Peer, Rate};
use tokio::sync::{Notify, watch};

use self::dispatch::Dispatcher;
pub(crate) use self::dispatch::Sink;
use self::downloads::{DOWNLOADS, DOWNLOADS_PER_ADDRESS};
pub(crate) use self::frame::Frame;
use self::journal::LogLines;
use self::nodes::Roster;
use self::restoring::Restoring;
pub(crate) use self::routing::Sought;
use crate::blocklist::Blocklist;
use crate::config::Config;
use crate::door::{Door, Shut};
use crate::lock;
use crate::metrics::Metrics;
use crate::semaphore::FairSemaphore;
use crate::store::Store;

/// Rooms that step before their messages are sent. Stepping and sending are each faster in a run,
/// as long as the messages stay in the processor's cache.
const ROOMS_PER_BATCH: usize = 32;
/// Threads for each kind of computing. More would take the processor from the rooms.
const THREADS: usize = 2;
/// Saves that are in memory to be simulated.
const LOADS: usize = 256;
const LOADS_PER_ADDRESS: usize = 2;
/// Open streams of results.
const STREAMS: usize = 256;
const STREAMS_PER_ADDRESS: usize = 8;

pub(crate) trait Clock: Send + Sync {
    /// The time since the server started.
    fn now(&self) -> Duration;

    /// The calendar's time.
    fn wall(&self) -> Timestamp;
}

pub(crate) struct Engine {
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) signatures: FairSemaphore,
    simulations: FairSemaphore,
    pub(crate) loads: FairSemaphore,
    /// Notified when the rooms need to run before the time that [`Self::set_alarm`] gave.
    pub(crate) alarm_moved: Notify,
    /// Notified when there is a write to commit.
    pub(crate) wrote: Notify,
    /// Notified when a heartbeat has shown which nodes are left.
    pub(crate) has_beaten: Notify,
    /// Sent to when the feed of results may have grown, and at a shutdown.
    pub(crate) news: watch::Sender<()>,
    pub(crate) streams: FairSemaphore,
    /// Of a private server.
    pub(crate) door: Option<Door>,
    /// It is never locked while the hub is.
    pub(crate) blocklist: Mutex<Blocklist>,
    /// The best known address by which players reach the server.
    pub(crate) address: Mutex<Option<ServerAddress>>,
    /// The operator's last one, and until when it shows.
    announcement: Mutex<Option<(String, Duration)>>,
    /// The numbers of the last action, order and public result that were followed.
    followed: tokio::sync::Mutex<Option<(i64, i64, i64)>>,
    /// Whether somebody has looked at a running tournament.
    has_audience: AtomicBool,
    /// It is never locked while the hub is.
    roster: Mutex<Roster>,
    restoring: Restoring,
    log_lines: Mutex<LogLines>,
    downloads: FairSemaphore,
    thread: FairSemaphore,
    state: Mutex<State>,
}

struct State {
    hub: Hub,
    dispatcher: Dispatcher,
    alarm: Duration,
}

impl State {
    /// When the rooms next need to run.
    fn next_work(&self) -> Duration {
        let wake = self.hub.next_wake().unwrap_or(Duration::MAX);
        if self.hub.has_solo_steps() { Duration::ZERO } else { wake }
    }
}

impl Engine {
    pub(crate) fn new(
        config: Config,
        store: Store,
        clock: Arc<dyn Clock>,
        entropy: Secret,
    ) -> Self {
        let (hub, dispatcher) = (Hub::new(config.for_hub(), entropy), Dispatcher::default());
        let guesses = Rate::per_minute(config.limits.password_guesses_per_minute);
        if config.keeping != Keeping::Nothing
            && let Err(error) = store.process().keep_rooms()
        {
            tracing::warn!(%error, "another server on this folder may take this one's rooms");
        }
        Self {
            door: config.password.as_ref().map(|password| Door::new(password, store.salt, guesses)),
            blocklist: Mutex::default(),
            address: Mutex::new(config.public_url.clone()),
            announcement: Mutex::default(),
            followed: tokio::sync::Mutex::default(),
            has_audience: AtomicBool::new(false),
            roster: Mutex::default(),
            restoring: Restoring::new(
                config.keeping != Keeping::Nothing && store.process().node().is_none(),
            ),
            log_lines: Mutex::default(),
            config,
            store,
            clock,
            metrics: Arc::new(Metrics::new()),
            signatures: FairSemaphore::new(THREADS, 1),
            simulations: FairSemaphore::new(THREADS, 1),
            downloads: FairSemaphore::new(DOWNLOADS, DOWNLOADS_PER_ADDRESS),
            loads: FairSemaphore::new(LOADS, LOADS_PER_ADDRESS),
            alarm_moved: Notify::new(),
            wrote: Notify::new(),
            has_beaten: Notify::new(),
            news: watch::Sender::new(()),
            streams: FairSemaphore::new(STREAMS, STREAMS_PER_ADDRESS),
            thread: FairSemaphore::new(1, 1),
            state: Mutex::new(State { hub, dispatcher, alarm: Duration::ZERO }),
        }
    }

    /// Lets `act` use the hub, and carries out what follows from it. Nothing in here waits.
    pub(crate) fn with_hub<T>(&self, act: impl FnOnce(&mut Hub) -> T) -> T {
        self.with_state(|state| act(&mut state.hub))
    }

    fn with_state<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *lock(&self.state);
        state.hub.set_time(self.clock.now());
        let result = act(state);
        state.dispatcher.dispatch(&mut state.hub, self);
        if state.next_work() < state.alarm {
            state.alarm = Duration::ZERO;
            self.alarm_moved.notify_one();
        }
        result
    }

    /// Asks for the password of a private server, and counts a wrong one.
    pub(crate) fn unlock(&self, peer: Peer, typed: Option<&str>) -> Result<(), Shut> {
        let opened =
            self.door.as_ref().map_or(Ok(()), |door| door.open(peer, typed, self.clock.now()));
        match opened {
            Err(Shut::Guessing) => _ = self.reached(peer, Limit::Passwords),
            Err(Shut::Wrong) => self.turn_away(peer, "password", Shut::Wrong.reason()),
            Ok(()) | Err(Shut::Missing) => {}
        }
        opened
    }

    /// Counts and logs a refusal that no message carries.
    pub(crate) fn turn_away(&self, peer: Peer, kind: &str, why: &str) {
        self.metrics.count_refusal(kind);
        self.log_refusal(peer, why);
    }

    /// The same for a limit.
    pub(crate) fn reached(&self, peer: Peer, limit: Limit) -> Limit {
        self.turn_away(peer, limit.label(), limit.reason());
        limit
    }

    /// Adds a client. False once the server has shut down.
    pub(crate) fn connect(&self, client: Client, encoding: Encoding, sink: Arc<dyn Sink>) -> bool {
        let (id, nodes) = (client.id, self.nodes());
        self.with_state(|state| {
            if state.hub.is_running() {
                state.dispatcher.add(id, client.peer, encoding, sink);
                state.hub.connect(client);
                nodes.into_iter().for_each(|nodes| state.hub.tell(id, ServerMessage::Nodes(nodes)));
            }
            state.hub.is_running()
        })
    }

    /// Replies to `call`, and encrypts all that the client is sent after that.
    pub(crate) fn seal_after(
        &self,
        id: ConnectionId,
        call: CallId,
        reply: Response,
        cipher: Cipher,
    ) {
        self.with_state(|state| {
            state.hub.reply(id, call, reply);
            state.dispatcher.dispatch(&mut state.hub, self);
            state.dispatcher.seal(id, cipher);
        });
    }

    pub(crate) fn disconnect(&self, id: ConnectionId) {
        self.with_state(|state| state.dispatcher.close(id, &mut state.hub));
    }

    /// Waits for `peer`'s turn at the thread that the rooms run on, for any work that a client can
    /// make large or frequent. The turn lasts until the caller next waits, and sockets and timers
    /// are polled between one turn and the next.
    pub(crate) async fn turn(&self, peer: Peer) {
        let _permit = self.thread.acquire(peer).await;
        tokio::task::yield_now().await;
    }

    /// Tells when the rooms next need to run, and notifies [`Self::alarm_moved`] if that changes.
    pub(crate) fn set_alarm(&self) -> Duration {
        let mut state = lock(&self.state);
        state.alarm = state.next_work();
        state.alarm
    }

    /// Whether [`Self::advance`] has something to do at `now`.
    pub(crate) fn is_due(&self, now: Duration) -> bool {
        lock(&self.state).hub.next_wake().is_some_and(|wake| wake <= now)
    }

    /// Steps the real-time rooms up to `heard`. All inputs that came before it must have been taken.
    pub(crate) fn advance(&self, heard: Duration) {
        let advance_some = |hub: &mut Hub| {
            hub.set_time(heard);
            hub.prefetch(ROOMS_PER_BATCH);
            (0..ROOMS_PER_BATCH).all(|_| hub.advance())
        };
        while self.with_hub(advance_some) {}
    }

    /// Gives one solo room its turn, and tells whether others wait for theirs.
    pub(crate) fn play_solo(&self) -> bool {
        self.with_hub(|hub| {
            hub.play_solo();
            hub.has_solo_steps()
        })
    }

    pub(crate) fn is_shut_down(&self) -> bool {
        !lock(&self.state).hub.is_running()
    }

    /// See [`Hub::shut_down`].
    pub(crate) fn close_rooms(&self, is_planned: bool) {
        self.with_hub(|hub| hub.shut_down(is_planned));
        self.news.send_replace(());
    }
}
