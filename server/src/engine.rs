//! The engine: every part of a server that knows no socket and no timer. The real server and the
//! simulation both run it.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Secret, Timestamp};
use arcade_rooms::{Hub, Persistence};

use crate::access::Access;
use crate::activity_log::ActivityLog;
use crate::admin::Follower;
use crate::cluster::Cluster;
use crate::committer::Committer;
use crate::config::Config;
use crate::metrics::Metrics;
use crate::runtime::Runtime;
use crate::store::Store;
use crate::workers::Workers;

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
    pub(crate) log: Arc<ActivityLog>,
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) committer: Arc<Committer>,
    pub(crate) cluster: Cluster,
    pub(crate) access: Access,
    pub(crate) follower: Follower,
    pub(crate) workers: Workers,
}

impl Engine {
    pub(crate) fn new(config: Config, store: Store, clock: Arc<dyn Clock>, seed: Secret) -> Self {
        if config.persistence != Persistence::Off
            && let Err(error) = store.process().hold_rooms()
        {
            tracing::warn!(%error, "another server on this folder may take this one's rooms");
        }
        let runtime =
            Runtime::new(config.for_hub(store.process().node().is_some()), seed, clock.clone());
        let committer = Committer::new(runtime.clone(), store.clone(), &config.limits);
        let access = Access::new(&config, store.salt, runtime.clone());
        Self {
            cluster: Cluster::new(&config, committer.clone(), access.pass()),
            metrics: runtime.metrics.clone(),
            log: runtime.log.clone(),
            follower: Follower::default(),
            workers: Workers::new(),
            config,
            store,
            clock,
            runtime,
            committer,
            access,
        }
    }

    /// See [`Runtime::with_hub`].
    pub(crate) fn with_hub<T>(&self, act: impl FnOnce(&mut Hub) -> T) -> T {
        self.runtime.with_hub(act)
    }

    /// Closes the rooms, and stores all that they leave. The stop `is_planned` unless a fault forces it.
    pub(crate) async fn shut_down(&self, is_planned: bool) {
        self.with_hub(|hub| hub.shut_down(is_planned));
        self.committer.new_results.send_replace(());
        if self.committer.drain().await {
            self.cluster.leave().await;
        }
    }
}
