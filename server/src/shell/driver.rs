//! The one task that owns the hub. It never waits for a socket or for the database.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{
    Challenge, ClientMessage, Hello, LiveMatch, Secret, ServerMessage, Timestamp,
};
use futures_util::future::join_all;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{self, Instant};

use super::socket::Outgoing;
use crate::clerk::{self, Clerk};
use crate::errand::{Errand, Report, Task};
use crate::hub::Hub;
use crate::limit::Limit;
use crate::metrics::Metrics;
use crate::output::{ConnectionId, Output};
use crate::peer::Peer;
use crate::store::Store;

const RETRY_PERIOD: Duration = Duration::from_secs(5);
/// How long connections get to deliver the news of a shutdown.
const FAREWELL: Duration = Duration::from_secs(1);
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
    // Nothing is acknowledged from here on.
    drop(reported);
    tokio::join!(driver.shut_down(), store.hurry());
    clerk.await.ok();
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
                Task::Read(id, read) => {
                    let (store, reports) = (self.store.clone(), self.reports.clone());
                    tokio::spawn(async move {
                        reports.send(clerk::read(&store, id, read, Timestamp::now()).await).ok();
                    });
                }
                task => drop(self.errands.send(task.into())),
            },
        }
    }

    /// Consumes the driver, which ends the clerk's queue.
    async fn shut_down(mut self) {
        self.closing = Some(Vec::new());
        self.hub.shut_down();
        self.deliver();
        let farewells = join_all(self.closing.iter_mut().flatten().map(Outgoing::close));
        time::timeout(FAREWELL, farewells).await.ok();
    }
}

/// Runs the errands that write, in order, until there can be no more.
async fn work(
    mut clerk: Clerk,
    mut queue: mpsc::UnboundedReceiver<Errand>,
    reports: mpsc::UnboundedSender<Report>,
    metrics: Arc<Metrics>,
) {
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
    clerk.retry().await;
}
