//! A real `arcade serve`, watched through its metrics.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use arcade_protocol::ServerAddress;
use tempfile::TempDir;

use super::{Running, Wire, arcade, http_get, soon};

const POLL_PERIOD: Duration = Duration::from_millis(20);

pub(crate) struct Served {
    pub(crate) process: Running,
    /// As `host:port`.
    pub(crate) host: String,
    pub(crate) address: ServerAddress,
    metrics: String,
    _folder: Option<TempDir>,
}

impl Served {
    /// A server with a data folder of its own, and `flags` with spaces between.
    pub(crate) fn with(flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let served = Self::in_folder(folder.path(), flags);
        Self { _folder: Some(folder), ..served }
    }

    pub(crate) fn in_folder(folder: &Path, flags: &str) -> Self {
        Self::start(arcade(folder, &["serve", "--log", "error"]).args(flags.split_whitespace()))
    }

    pub(crate) fn start(command: &mut Command) -> Self {
        let mut process = Running::start(command.env("ARCADE_METRICS_LISTEN", "127.0.0.1:0"));
        let (host, metrics) = (process.line("listening on "), process.line("metrics on "));
        Self { process, address: host.parse().unwrap(), host, metrics, _folder: None }
    }

    pub(crate) async fn wire(&self, key: u8) -> Wire {
        Wire::signed_in(&self.address, key).await
    }

    /// The sample `arcade_{name}`. A counter with labels is absent until it counts.
    pub(crate) async fn metric(&self, name: &str) -> Option<f64> {
        let (text, start) =
            (http_get(&self.metrics, "/metrics").await.1, format!("arcade_{name} "));
        text.lines().find_map(|line| Some(line.strip_prefix(&start)?.parse().unwrap()))
    }

    pub(crate) async fn refusals(&self, kind: &str) -> u32 {
        self.metric(&format!("refusals_total{{kind=\"{kind}\"}}")).await.unwrap_or(0.) as u32
    }

    pub(crate) async fn until_metric(&self, name: &str, value: u32) {
        eventually(async || self.metric(name).await == Some(value.into())).await;
    }
}

pub(crate) async fn eventually(mut check: impl AsyncFnMut() -> bool) {
    soon(async {
        while !check().await {
            tokio::time::sleep(POLL_PERIOD).await;
        }
    })
    .await;
}
