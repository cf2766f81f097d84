//! What a server counts, and its text for Prometheus.

use std::sync::atomic::{AtomicBool, Ordering};

use arcade_protocol::Refusal;
use arcade_rooms::Limit;
use prometheus::core::Collector;
use prometheus::{
    Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder,
};

/// The upper bounds of the histograms' buckets.
const BUCKETS_MS: [f64; 28] = [
    0.25, 0.5, 1., 1.5, 2., 3., 4., 5., 6., 7., 8., 9., 10., 12., 14., 16., 18., 20., 25., 30.,
    40., 50., 75., 100., 250., 500., 1000., 2500.,
];

pub(crate) struct Metrics {
    pub(crate) connections: IntGauge,
    pub(crate) players: IntGauge,
    pub(crate) matches: IntCounterVec,
    pub(crate) runs: IntCounter,
    pub(crate) rooms: IntGauge,
    pub(crate) backlog: IntGauge,
    pub(crate) steps: IntCounter,
    pub(crate) lateness: Histogram,
    pub(crate) writes: Histogram,
    refusals: IntCounterVec,
    registry: Registry,
    is_watched: AtomicBool,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self::register().expect("the metrics have valid, distinct names")
    }

    fn register() -> prometheus::Result<Self> {
        fn add<T: Collector + Clone + 'static>(to: &Registry, metric: T) -> prometheus::Result<T> {
            to.register(Box::new(metric.clone())).map(|()| metric)
        }
        let registry = Registry::new_custom(Some("arcade".into()), None)?;
        let gauge = |name: &str, help: &str| add(&registry, IntGauge::new(name, help)?);
        let histogram = |name: &str, help: &str| {
            let buckets = BUCKETS_MS.map(|ms| ms / 1000.).to_vec();
            add(&registry, Histogram::with_opts(HistogramOpts::new(name, help).buckets(buckets))?)
        };
        let refusals = Opts::new("refusals_total", "Refusals and dropped connections.");
        let matches =
            Opts::new("matches_total", "Duels and parties that were finished and stored.");
        Ok(Self {
            connections: gauge("connections", "Open connections, HTTP and WebSocket.")?,
            players: gauge("players", "Connected clients that hold a seat.")?,
            matches: add(&registry, IntCounterVec::new(matches, &["game"])?)?,
            runs: add(&registry, IntCounter::new("runs_total", "Ranked runs that were stored.")?)?,
            rooms: gauge("rooms", "Open rooms.")?,
            backlog: gauge("unstored_results", "Results that wait for the database.")?,
            steps: add(&registry, IntCounter::new("steps_total", "Steps played in all rooms.")?)?,
            lateness: histogram(
                "tick_lateness_seconds",
                "From when a step was due until it was written to its clients.",
            )?,
            writes: histogram("write_seconds", "One piece of work of the database's writer.")?,
            refusals: add(&registry, IntCounterVec::new(refusals, &["kind"])?)?,
            registry,
            is_watched: AtomicBool::new(false),
        })
    }

    /// Steps are counted and timed only from now on, since that costs a little.
    pub(crate) fn watch(&self) {
        self.is_watched.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.is_watched.load(Ordering::Relaxed)
    }

    /// Counts that a client ran into `limit`.
    pub(crate) fn reached(&self, limit: Limit) -> Limit {
        self.count_refusal(limit.label());
        limit
    }

    /// Counts a refusal that is no limit's: those are counted as they are [reached](Self::reached).
    pub(crate) fn refused(&self, refusal: &Refusal) {
        self.count_refusal(match refusal {
            Refusal::Limit(_)
            | Refusal::RoomClosed(_)
            | Refusal::ShuttingDown
            | Refusal::SeatMoved => return,
            Refusal::UnknownRoom(_) => "unknown_room",
            Refusal::RoomFull(_) => "room_full",
            Refusal::Rules { .. } => "rules",
            Refusal::SignIn(_) => "sign_in",
            Refusal::Nickname(_) => "nickname",
            Refusal::NotFound(_) => "not_found",
            Refusal::Storage(_) => "storage",
            _ => "invalid",
        });
    }

    pub(crate) fn count_refusal(&self, kind: &str) {
        self.refusals.with_label_values(&[kind]).inc();
    }

    pub(crate) fn to_text(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}
