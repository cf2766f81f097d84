//! Counting connections and HTTP requests, in all and by address.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::config::Limits;
use crate::limit::Limit;
use crate::metrics::Metrics;
use crate::peer::Peer;
use crate::rate::{Account, Ledger, Meter, Rate};

/// Connections past a limit that are kept for a moment, to be told why or to check the health.
const DOORSTEP: usize = 128;
const DOORSTEP_PER_ADDRESS: usize = 32;

pub(super) struct Gate {
    connections: usize,
    connections_per_address: usize,
    requests: Rate,
    metrics: Arc<Metrics>,
    started: Instant,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    connections: usize,
    doorstep: usize,
    by_address: Ledger<Usage>,
}

#[derive(Default)]
struct Usage {
    connections: usize,
    doorstep: usize,
    requests: Meter,
    /// Apart, so that other requests from the same address cannot fail a health check.
    health_checks: Meter,
}

impl Account for Usage {
    fn is_settled(&self, now: Duration) -> bool {
        self.connections + self.doorstep == 0
            && self.requests.is_rested(now)
            && self.health_checks.is_rested(now)
    }
}

/// A place that is given back when this is dropped.
pub(super) struct Pass {
    gate: Arc<Gate>,
    place: Place,
}

enum Place {
    Server,
    Address(Peer),
    Doorstep(Peer),
}

impl Gate {
    pub(super) fn new(limits: &Limits, metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self {
            connections: limits.connections,
            connections_per_address: limits.connections_per_address,
            requests: Rate::per_minute(limits.http_requests_per_minute),
            metrics,
            started: Instant::now(),
            counts: Mutex::default(),
        })
    }

    /// One of the server's connections.
    pub(super) fn enter(self: &Arc<Self>) -> Result<Pass, Limit> {
        let mut counts = self.counts();
        if counts.connections >= self.connections {
            return Err(Limit::Connections);
        }
        counts.connections += 1;
        self.metrics.connections.inc();
        Ok(self.pass(Place::Server))
    }

    /// One of `peer`'s connections.
    pub(super) fn enter_from(self: &Arc<Self>, peer: Peer) -> Result<Pass, Limit> {
        let mut counts = self.counts();
        let usage = counts.by_address.account(peer, self.started.elapsed());
        if usage.connections >= self.connections_per_address {
            return Err(Limit::AddressConnections);
        }
        usage.connections += 1;
        Ok(self.pass(Place::Address(peer)))
    }

    /// A place on the doorstep. Other addresses cannot crowd out one that `is_local`.
    pub(super) fn wait(self: &Arc<Self>, peer: Peer, is_local: bool) -> Option<Pass> {
        let counts = &mut *self.counts();
        let usage = counts.by_address.account(peer, self.started.elapsed());
        if usage.doorstep >= DOORSTEP_PER_ADDRESS || (counts.doorstep >= DOORSTEP && !is_local) {
            return None;
        }
        usage.doorstep += 1;
        counts.doorstep += 1;
        Some(self.pass(Place::Doorstep(peer)))
    }

    pub(super) fn count_request(&self, peer: Peer, is_health_check: bool) -> Result<(), Limit> {
        let (mut counts, now) = (self.counts(), self.started.elapsed());
        let usage = counts.by_address.account(peer, now);
        let meter = if is_health_check { &mut usage.health_checks } else { &mut usage.requests };
        meter.take(self.requests, now).then_some(()).ok_or(Limit::HttpRate)
    }

    fn pass(self: &Arc<Self>, place: Place) -> Pass {
        Pass { gate: self.clone(), place }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let (mut counts, now) = (self.gate.counts(), self.gate.started.elapsed());
        match self.place {
            Place::Server => {
                counts.connections -= 1;
                self.gate.metrics.connections.dec();
            }
            Place::Address(peer) => counts.by_address.account(peer, now).connections -= 1,
            Place::Doorstep(peer) => {
                counts.doorstep -= 1;
                counts.by_address.account(peer, now).doorstep -= 1;
            }
        }
    }
}
