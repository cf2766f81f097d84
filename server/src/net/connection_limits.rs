//! Counting connections and HTTP requests, in all and by address.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use arcade_rooms::{Limit, Meter, Peer, Rate, Usage, UsageMap};
use tokio::time::Instant;

use crate::Limits;
use crate::metrics::Metrics;

/// Connections past a limit that are kept for a moment, to be told why or to check the health.
const OVERFLOW: usize = 128;
const OVERFLOW_PER_ADDRESS: usize = 32;

pub(super) struct ConnectionLimits {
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
    overflow: usize,
    by_address: UsageMap<Peer, AddressUsage>,
}

#[derive(Default)]
struct AddressUsage {
    connections: usize,
    overflow: usize,
    requests: Meter,
    /// Apart, so that other requests from the same address cannot fail a health check.
    health_checks: Meter,
}

impl Usage for AddressUsage {
    fn is_unused(&self, now: Duration) -> bool {
        self.connections + self.overflow == 0
            && self.requests.is_unused(now)
            && self.health_checks.is_unused(now)
    }
}

/// Room for one connection, which is given back when this is dropped.
pub(super) struct Slot {
    limits: Arc<ConnectionLimits>,
    kind: Kind,
}

enum Kind {
    Server,
    Address(Peer),
    Overflow(Peer),
}

impl ConnectionLimits {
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
    pub(super) fn enter(self: &Arc<Self>) -> Result<Slot, Limit> {
        let mut counts = self.counts();
        if counts.connections >= self.connections {
            return Err(Limit::Connections);
        }
        counts.connections += 1;
        self.metrics.connections.inc();
        Ok(self.slot(Kind::Server))
    }

    /// One of `peer`'s connections.
    pub(super) fn enter_from(self: &Arc<Self>, peer: Peer) -> Result<Slot, Limit> {
        let mut counts = self.counts();
        let usage = counts.by_address.usage(peer, self.started.elapsed());
        if usage.connections >= self.connections_per_address {
            return Err(Limit::AddressConnections);
        }
        usage.connections += 1;
        Ok(self.slot(Kind::Address(peer)))
    }

    /// A slot past the limits. Other addresses cannot crowd out one that `is_local`.
    pub(super) fn overflow(self: &Arc<Self>, peer: Peer, is_local: bool) -> Option<Slot> {
        let counts = &mut *self.counts();
        let usage = counts.by_address.usage(peer, self.started.elapsed());
        if usage.overflow >= OVERFLOW_PER_ADDRESS || (counts.overflow >= OVERFLOW && !is_local) {
            return None;
        }
        usage.overflow += 1;
        counts.overflow += 1;
        Some(self.slot(Kind::Overflow(peer)))
    }

    pub(super) fn count_request(&self, peer: Peer, is_health_check: bool) -> Result<(), Limit> {
        let (mut counts, now) = (self.counts(), self.started.elapsed());
        let usage = counts.by_address.usage(peer, now);
        let meter = if is_health_check { &mut usage.health_checks } else { &mut usage.requests };
        meter.take(self.requests, now).then_some(()).ok_or(Limit::HttpRate)
    }

    fn slot(self: &Arc<Self>, kind: Kind) -> Slot {
        Slot { limits: self.clone(), kind }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        crate::lock(&self.counts)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let (mut counts, now) = (self.limits.counts(), self.limits.started.elapsed());
        match self.kind {
            Kind::Server => {
                counts.connections -= 1;
                self.limits.metrics.connections.dec();
            }
            Kind::Address(peer) => counts.by_address.usage(peer, now).connections -= 1,
            Kind::Overflow(peer) => {
                counts.overflow -= 1;
                counts.by_address.usage(peer, now).overflow -= 1;
            }
        }
    }
}
