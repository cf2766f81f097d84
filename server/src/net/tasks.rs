//! The server's own tasks: running the rooms, committing writes, following the operator, and
//! housekeeping.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::Timestamp;
use arcade_rooms::Peer;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::{JoinSet, yield_now};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, timeout};

use crate::engine::{Clock, Engine};
use crate::store::StoreError;
use crate::{Limits, restore};

/// How long solo rooms run before sockets and real-time rooms are looked at again.
const SOLO_SLICE: Duration = Duration::from_millis(1);
/// The timer's setting when no room needs it.
const LONGEST_SLEEP: Duration = Duration::from_secs(3600);
const RETRY_PERIOD: Duration = Duration::from_secs(1);
/// The rest after a commit, so that on a busy server many writes share the next.
const COMMIT_REST_PER_ROOM: Duration = Duration::from_micros(250);
const LONGEST_COMMIT_REST: Duration = Duration::from_millis(250);
/// How often the hub is asked whether a checkpoint is due.
const CHECKPOINT_POLL: Duration = Duration::from_millis(250);
/// How often the database is looked at for what the operator has done, and for the matches of
/// tournaments.
const FOLLOW_PERIOD: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(1);
const HOUSEKEEPING_PERIOD: Duration = Duration::from_secs(60);
/// Between two pieces of housekeeping, so that other processes get the database's lock too.
const HOUSEKEEPING_REST: Duration = Duration::from_millis(10);
/// How long connections get to deliver the news of a shutdown, and the database to close.
const CLOSING: Duration = Duration::from_secs(1);

pub(super) struct SystemClock(pub(super) Instant);

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn wall(&self) -> Timestamp {
        Timestamp::now()
    }
}

/// Runs the tasks until a shutdown is asked for, or nothing is left that could ask. Each open
/// connection holds a receiver of `connections`.
pub(super) async fn run(
    engine: Arc<Engine>,
    started: Instant,
    connections: tokio::sync::watch::Sender<()>,
    listens: Arc<Notify>,
    mut stop: mpsc::Receiver<oneshot::Sender<()>>,
) {
    // Boxed, so that the runtime's code for a task is compiled once for all of them.
    let tasks: [Pin<Box<dyn Future<Output = ()> + Send>>; 5] = [
        Box::pin(run_rooms(engine.clone(), started)),
        Box::pin(commit_writes(engine.clone())),
        Box::pin(housekeeping(engine.clone())),
        Box::pin(follow_operator(engine.clone())),
        Box::pin(once_listening(engine.clone(), listens)),
    ];
    let mut tasks = JoinSet::from_iter(tasks);
    let (done, is_planned) = tokio::select! {
        done = stop.recv() => (done, true),
        // They end only by a panic, and the server cannot go on without one of them.
        _ = tasks.join_next() => (None, false),
    };
    tasks.shutdown().await;
    let (_, ()) =
        tokio::join!(timeout(CLOSING, connections.closed()), engine.shut_down(is_planned));
    timeout(CLOSING, engine.store.close()).await.ok();
    done.map(|done| done.send(()));
}

async fn run_rooms(engine: Arc<Engine>, started: Instant) {
    let mut timer = std::pin::pin!(sleep(LONGEST_SLEEP));
    loop {
        let (alarm, now) = (engine.runtime.set_alarm(), started.elapsed());
        if alarm > now {
            let deadline = started + alarm.min(now + LONGEST_SLEEP);
            if deadline != timer.deadline() {
                timer.as_mut().reset(deadline);
            }
            tokio::select! {
                biased;
                () = engine.runtime.alarm_moved.notified() => {}
                () = &mut timer => {}
            }
        }
        let now = started.elapsed();
        if engine.runtime.is_due(now) {
            // The runtime polls the sockets before this task goes on. So however late the server
            // is, every input that had come by `now` is taken before the step that it is for.
            yield_now().await;
            engine.runtime.advance(now);
        }
        let began = Instant::now();
        while engine.runtime.play_solo() {
            if began.elapsed() >= SOLO_SLICE {
                yield_now().await;
                break;
            }
        }
    }
}

async fn commit_writes(engine: Arc<Engine>) {
    let mut failures = FailureLog::default();
    loop {
        while !engine.committer.has_unstored() {
            timeout(CHECKPOINT_POLL, engine.runtime.wrote.notified()).await.ok();
        }
        let committed = engine.committer.commit(Peer::SERVER).await;
        failures.note(&committed, "store results");
        if committed.is_err() {
            // A player who saves meanwhile gets their answer without this wait.
            timeout(RETRY_PERIOD, engine.runtime.wrote.notified()).await.ok();
        } else if !engine.committer.has_unstored() {
            let rooms = engine.with_hub(|hub| hub.room_count()) as u32;
            sleep(LONGEST_COMMIT_REST.min(COMMIT_REST_PER_ROOM * rooms)).await;
        }
    }
}

/// A server that cannot have its port must leave the rooms for one that can, so this waits until it
/// `listens`.
async fn once_listening(engine: Arc<Engine>, listens: Arc<Notify>) {
    listens.notified().await;
    tokio::join!(restore_rooms(&engine), heartbeat(&engine));
}

async fn restore_rooms(engine: &Engine) {
    let mut failures = FailureLog::default();
    loop {
        let restored = restore::restore_rooms(engine).await;
        failures.note(&restored, "bring rooms back");
        match (restored, &engine.cluster.node) {
            (Ok(true), _) => {}
            (Ok(false), Some(node)) => node.heartbeat_done.notified().await,
            (Ok(false), None) => return std::future::pending().await,
            (Err(_), _) => sleep(RETRY_PERIOD).await,
        }
    }
}

async fn heartbeat(engine: &Engine) {
    let (mut failures, mut pulse) = (FailureLog::default(), interval(HEARTBEAT));
    pulse.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while let Some(node) = &engine.cluster.node {
        pulse.tick().await;
        let address = engine.cluster.address().map(|it| it.to_string()).unwrap_or_default();
        failures.note(&node.heartbeat(&address).await, "reach the other nodes");
    }
}

/// Whether some work is failing. It logs the first failure in a row, and the end of the row.
#[derive(Default)]
struct FailureLog(bool);

impl FailureLog {
    fn note<T>(&mut self, outcome: &Result<T, StoreError>, work: &str) {
        match (outcome, std::mem::replace(&mut self.0, outcome.is_err())) {
            (Err(error), false) => tracing::warn!(%error, "cannot {work} yet"),
            (Ok(_), true) => tracing::info!("can {work} again"),
            _ => {}
        }
    }
}

async fn follow_operator(engine: Arc<Engine>) {
    loop {
        if let Err(error) = engine.store.with_timeout(engine.follower.poll(&engine)).await {
            tracing::debug!(%error, "cannot follow the operator and the tournaments");
        }
        sleep(FOLLOW_PERIOD).await;
    }
}

async fn housekeeping(engine: Arc<Engine>) {
    loop {
        let piece = async {
            engine.store.retry_spooled();
            let writer = engine.committer.writer(Peer::SERVER).await?;
            let Limits { kept_matches, recent_replay_bytes, .. } = engine.config.limits;
            writer.prune_results().await?;
            let matches = writer.prune_matches(kept_matches, recent_replay_bytes).await?;
            Ok::<_, StoreError>(writer.prune_replays(recent_replay_bytes).await? || matches)
        };
        let done = engine.store.with_timeout(piece).await;
        let has_more =
            done.inspect_err(|error| tracing::debug!(%error, "no housekeeping")).unwrap_or(false);
        sleep(if has_more { HOUSEKEEPING_REST } else { HOUSEKEEPING_PERIOD }).await;
    }
}
