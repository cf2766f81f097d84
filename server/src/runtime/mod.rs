//! The hub behind a lock, and the connections that its messages go to.

mod dispatch;
mod downloads;
mod frame;
mod pending;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_protocol::{CallId, Cipher, Encoding, Response, RoomCode, Secret, ServerMessage};
use arcade_rooms::{Client, ConnectionId, Hub, HubConfig, Peer};
use tokio::sync::Notify;

use self::dispatch::Dispatcher;
pub(crate) use self::dispatch::Sink;
use self::downloads::Downloads;
pub(crate) use self::frame::Frame;
use self::pending::PendingRooms;
use crate::activity_log::ActivityLog;
use crate::engine::Clock;
use crate::lock;
use crate::metrics::Metrics;
use crate::semaphore::FairSemaphore;

/// Rooms that step before their messages are sent. Stepping and sending are each faster in a batch,
/// as long as the messages stay in the processor's cache.
const ROOMS_PER_BATCH: usize = 32;

pub(crate) struct Runtime {
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) log: Arc<ActivityLog>,
    /// Notified when the rooms need to run before the time that [`Self::set_alarm`] gave.
    pub(crate) alarm_moved: Notify,
    /// Notified when there is a write to commit.
    pub(crate) wrote: Notify,
    pub(crate) pending: PendingRooms,
    pub(crate) downloads: Downloads,
    config: HubConfig,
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

impl Runtime {
    pub(crate) fn new(config: HubConfig, entropy: Secret, clock: Arc<dyn Clock>) -> Arc<Self> {
        let metrics = Arc::new(Metrics::new());
        let (hub, dispatcher) = (Hub::new(config.clone(), entropy), Dispatcher::default());
        Arc::new(Self {
            alarm_moved: Notify::new(),
            wrote: Notify::new(),
            pending: PendingRooms::new(&config),
            downloads: Downloads::new(metrics.clone()),
            thread: FairSemaphore::new(1, 1),
            state: Mutex::new(State { hub, dispatcher, alarm: Duration::ZERO }),
            log: Arc::new(ActivityLog::new(clock.clone(), metrics.clone())),
            clock,
            metrics,
            config,
        })
    }

    /// Lets `act` use the hub, and carries out what follows from it. Nothing in here waits.
    pub(crate) fn with_hub<T>(&self, act: impl FnOnce(&mut Hub) -> T) -> T {
        self.with_state(|state| act(&mut state.hub))
    }

    fn with_state<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *lock(&self.state);
        state.hub.set_time(self.clock.now());
        let result = act(state);
        self.settle(state);
        result
    }

    /// Not a part of [`Self::with_state`], which is compiled once for each caller.
    fn settle(&self, state: &mut State) {
        state.dispatcher.dispatch(&mut state.hub, self);
        if state.next_work() < state.alarm {
            state.alarm = Duration::ZERO;
            self.alarm_moved.notify_one();
        }
    }

    /// Drops every room and client, and starts again with a hub that draws only the codes that are
    /// its own. The results that players were shown still wait to be committed.
    pub(crate) fn reset(&self, is_own_code: impl Fn(RoomCode) -> bool + Send + 'static) {
        self.pending.expect([]);
        self.with_state(|state| {
            let mut hub = Hub::new(self.config.clone(), state.hub.draw_secret());
            hub.share_codes(is_own_code);
            hub.inherit_unstored(&mut state.hub);
            state.hub = hub;
            state.dispatcher.close_all();
        });
    }

    /// Adds a client, and sends it a `first` message. False once the server has shut down.
    pub(crate) fn connect(
        &self,
        client: Client,
        encoding: Encoding,
        sink: Arc<dyn Sink>,
        first: Option<ServerMessage>,
    ) -> bool {
        self.with_state(|state| {
            if state.hub.is_running() {
                let id = client.id;
                state.dispatcher.add(&client, encoding, sink);
                state.hub.connect(client);
                first.into_iter().for_each(|message| state.hub.tell(id, message));
            }
            state.hub.is_running()
        })
    }

    /// Replies to `call`, and encrypts all that the client is sent after that.
    pub(crate) fn seal(&self, id: ConnectionId, call: CallId, reply: Response, cipher: Cipher) {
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

    /// Steps the real-time rooms up to the time `until`. All inputs that came before it must have been
    /// taken.
    pub(crate) fn advance(&self, until: Duration) {
        let advance_some = |hub: &mut Hub| {
            hub.set_time(until);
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
}
