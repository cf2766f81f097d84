//! The one task that owns the hub. It never waits for a socket or for the database.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{
    Challenge, ClientMessage, Hello, LiveMatch, Secret, ServerMessage, Timestamp,
};
use futures_util::future::{OptionFuture, join_all};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::{self, Instant};

use super::socket::Outgoing;
use crate::clerk::{self, Clerk};
use crate::errand::{Errand, Read, Report, Task};
use crate::hub::Hub;
use crate::limit::Limit;
use crate::metrics::Metrics;
use crate::output::{ConnectionId, Output};
use crate::peer::Peer;
use crate::store::Store;

const RETRY_PERIOD: Duration = Duration::from_secs(5);
/// How long connections get to deliver the news of a shutdown.
const FAREWELL: Duration = Duration::from_secs(1);
/// Saves that are simulated at once. A second lets short ones pass a long one, and many would take
/// the processor from the hub.
const SIMULATIONS_AT_ONCE: usize = 2;
/// The timer's setting when no room needs it.
const NO_WAKE: Duration = Duration::from_secs(3600);

pub(super) enum Event {
    Connect(ConnectionId, Box<(Peer, Hello, Challenge, Outgoing)>),
    Message(ConnectionId, ClientMessage),
    Disconnect(ConnectionId),
    LiveMatches(oneshot::Sender<Vec<LiveMatch>>),
    ShutDown(oneshot::Sender<()>),
}

struct Driver {
    hub: Hub,
    started: Instant,
    connections: HashMap<ConnectionId, Outgoing>,
    /// Connections that were told to close during a shutdown.
    closing: Option<Vec<Outgoing>>,
    outputs: Vec<Output>,
    /// Connections with messages that have yet to be written.
    unflushed: Vec<ConnectionId>,
    store: Store,
    simulations: Arc<Semaphore>,
    errands: mpsc::UnboundedSender<Errand>,
    reports: mpsc::UnboundedSender<Report>,
}

pub(super) async fn drive(
    hub: Hub,
    store: Store,
    recent_replay_bytes: u64,
    mut inbox: mpsc::Receiver<Event>,
) {
    let (errands, queue) = mpsc::unbounded_channel();
    let (reports, mut reported) = mpsc::unbounded_channel();
    let clerk = Clerk::new(store.clone(), Secret::random(), recent_replay_bytes);
    let clerk = tokio::spawn(work(clerk, queue, reports.clone(), hub.metrics().clone()));
    let mut driver = Driver {
        hub,
        started: Instant::now(),
        connections: HashMap::new(),
        closing: None,
        outputs: Vec::new(),
        unflushed: Vec::new(),
        store: store.clone(),
        simulations: Arc::new(Semaphore::new(SIMULATIONS_AT_ONCE)),
        errands,
        reports,
    };
    let mut timer = std::pin::pin!(time::sleep(NO_WAKE));
    let done = loop {
        tokio::select! {
            // Keys that have arrived are taken before the tick that they are stamped for.
            biased;
            event = inbox.recv() => {
                let queued = inbox.len();
                let rest = std::iter::from_fn(|| inbox.try_recv().ok()).take(queued);
                let Some(event) = event else { break None };
                if let Some(done) = [event].into_iter().chain(rest).find_map(|e| driver.handle(e)) {
                    break Some(done);
                }
            }
            Some(report) = reported.recv() => driver.hub.report(report, driver.started.elapsed()),
            () = &mut timer => timer.as_mut().reset(Instant::now() + NO_WAKE),
        }
        while let Ok(report) = reported.try_recv() {
            driver.hub.report(report, driver.started.elapsed());
        }
        driver.hub.advance(driver.started.elapsed());
        driver.deliver();
        driver.hub.measure(|| driver.started.elapsed());
        if let Some(wake) = driver.hub.next_wake().map(|at| driver.started + at)
            && wake != timer.deadline()
        {
            timer.as_mut().reset(wake);
        }
    };
    drop(inbox);
    let (hub, ()) = tokio::join!(driver.shut_down(), store.hurry());
    if let Ok(clerk) = clerk.await {
        settle(hub, clerk, reported).await;
    }
    store.close().await;
    done.map(|done| done.send(()));
}

impl Driver {
    /// Gives back the reply channel of a shutdown.
    fn handle(&mut self, event: Event) -> Option<oneshot::Sender<()>> {
        match event {
            Event::Connect(id, greeted) => {
                let (peer, hello, challenge, outgoing) = *greeted;
                self.hub.connect_from(Some(peer), id, &hello, challenge);
                self.connections.insert(id, outgoing);
            }
            Event::Message(id, message) if self.connections.contains_key(&id) => {
                self.hub.receive(id, message, self.started.elapsed());
            }
            Event::Message(..) => {}
            Event::Disconnect(id) => self.close(id),
            Event::LiveMatches(reply) => {
                reply.send(self.hub.live_matches(self.started.elapsed())).ok();
            }
            Event::ShutDown(done) => return Some(done),
        }
        None
    }

    fn close(&mut self, id: ConnectionId) {
        if let Some(outgoing) = self.connections.remove(&id) {
            self.hub.disconnect(id, self.started.elapsed());
            if let Some(closing) = &mut self.closing {
                closing.push(outgoing);
            }
        }
    }

    /// Carries out the hub's outputs, and those that follow from them.
    fn deliver(&mut self) {
        let mut outputs = std::mem::take(&mut self.outputs);
        self.hub.take_outputs(&mut outputs);
        while !outputs.is_empty() {
            outputs.drain(..).for_each(|output| self.carry_out(output));
            self.hub.take_outputs(&mut outputs);
        }
        self.outputs = outputs;
        // Last, so that all of a connection's messages leave in one write.
        self.unflushed.dedup();
        let unflushed = self.unflushed.drain(..).filter_map(|id| self.connections.get(&id));
        unflushed.for_each(Outgoing::flush);
    }

    fn carry_out(&mut self, output: Output) {
        match output {
            Output::Send(id, message) => {
                if let ServerMessage::Refused(refusal) = &message {
                    self.hub.metrics().refused(refusal);
                }
                self.unflushed.push(id);
                if self.connections.get(&id).is_some_and(|outgoing| !outgoing.push(&message)) {
                    self.hub.metrics().reached(Limit::OutgoingQueue);
                    tracing::debug!(connection = id.0, "dropped a client that does not read");
                    self.close(id);
                }
            }
            Output::Close(id) => self.close(id),
            Output::Errand(errand) => match errand.0 {
                Task::Read(id, read) => self.read_aside(id, read),
                task => drop(self.errands.send(task.into())),
            },
        }
    }

    /// Runs an errand that need not wait for the clerk, nor the clerk for it.
    fn read_aside(&self, id: ConnectionId, read: Read) {
        let (store, reports) = (self.store.clone(), self.reports.clone());
        let turns = matches!(read, Read::Simulate(..)).then(|| self.simulations.clone());
        tokio::spawn(async move {
            let _turn = OptionFuture::from(turns.map(Semaphore::acquire_owned)).await;
            reports.send(clerk::read(&store, id, read, Timestamp::now()).await).ok();
        });
    }

    /// Consumes the driver, which ends the clerk's queue.
    async fn shut_down(mut self) -> Hub {
        self.closing = Some(Vec::new());
        self.hub.shut_down();
        self.deliver();
        let farewells = join_all(self.closing.iter_mut().flatten().map(Outgoing::close));
        time::timeout(FAREWELL, farewells).await.ok();
        self.hub
    }
}

/// Gives a hub that has shut down the clerk's last reports. A game that was being loaded is in one
/// of them and nowhere else, and the hub puts it back.
async fn settle(mut hub: Hub, mut clerk: Clerk, mut reported: mpsc::UnboundedReceiver<Report>) {
    let mut outputs = Vec::new();
    while let Ok(report) = reported.try_recv() {
        // With no room and no client left, the time makes no difference.
        hub.report(report, Duration::ZERO);
    }
    hub.take_outputs(&mut outputs);
    for output in outputs {
        if let Output::Errand(errand) = output {
            clerk.run(*errand, Timestamp::now()).await;
        }
    }
    clerk.retry().await;
}

/// Runs the errands that write, in order, until there can be no more.
async fn work(
    mut clerk: Clerk,
    mut queue: mpsc::UnboundedReceiver<Errand>,
    reports: mpsc::UnboundedSender<Report>,
    metrics: Arc<Metrics>,
) -> Clerk {
    let mut retry = time::interval(RETRY_PERIOD);
    retry.set_missed_tick_behavior(time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            errand = queue.recv() => {
                let Some(errand) = errand else { break };
                let _timer = metrics.writes.start_timer();
                clerk.run(errand, Timestamp::now()).await.map(|report| reports.send(report));
            }
            _ = retry.tick(), if clerk.backlog() > 0 => clerk.retry().await,
        }
        metrics.backlog.set(clerk.backlog() as i64);
    }
    clerk
}
