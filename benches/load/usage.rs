//! What the server has used, from `/proc` and from its metrics.

use std::fs;
use std::net::SocketAddr;

use anyhow::{Context, Result};

use crate::serving::http_client;

/// `/proc` counts time in hundredths of a second.
const SECONDS_PER_JIFFY: f64 = 0.01;

/// A process's use so far. Times are in seconds.
pub(crate) struct Usage {
    pub(crate) user: f64,
    pub(crate) kernel: f64,
    pub(crate) rss_kb: f64,
    /// Time that the hypervisor gave to other guests. A run with much of it is not comparable.
    pub(crate) stolen: f64,
}

fn field(text: Option<&str>, index: usize) -> Result<f64> {
    let field = text.and_then(|text| text.split_whitespace().nth(index));
    Ok(field.context("/proc has an unknown layout")?.parse()?)
}

impl Usage {
    pub(crate) fn of(pid: u32) -> Result<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
        let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
        let after_name = stat.rsplit(") ").next();
        Ok(Self {
            user: field(after_name, 11)? * SECONDS_PER_JIFFY,
            kernel: field(after_name, 12)? * SECONDS_PER_JIFFY,
            rss_kb: field(status.split("VmRSS:").nth(1), 0)?,
            stolen: field(Some(&fs::read_to_string("/proc/stat")?), 8)? * SECONDS_PER_JIFFY,
        })
    }

    pub(crate) fn cpu(&self) -> f64 {
        self.user + self.kernel
    }
}

/// The server's histogram of late steps: each bound in seconds, with the steps within it.
pub(crate) struct Lateness(Vec<(f64, f64)>);

impl Lateness {
    /// Reads it on another thread, so that the players go on.
    pub(crate) async fn read(metrics: SocketAddr) -> Result<Self> {
        let url = format!("http://{metrics}/metrics");
        let get = move || http_client().get(url).call()?.body_mut().read_to_string();
        let text = tokio::task::spawn_blocking(get).await??;
        let buckets = text.lines().filter_map(|line| {
            line.strip_prefix("arcade_tick_lateness_seconds_bucket{le=\"")?.split_once("\"} ")
        });
        let buckets = buckets.map(|(bound, steps)| Ok((bound.parse()?, steps.parse()?)));
        Ok(Self(buckets.collect::<Result<_>>()?))
    }

    /// The lowest bound that holds 99% of the steps since `earlier`, if any were timed.
    pub(crate) fn p99_ms(&self, earlier: &Self) -> Option<f64> {
        let mut since = self.0.iter().zip(&earlier.0).map(|(now, then)| (now.0, now.1 - then.1));
        let all = since.clone().next_back().filter(|&(_, steps)| steps > 0.0)?.1;
        since.find(|&(_, steps)| steps >= all * 0.99).map(|(bound, _)| bound * 1000.0)
    }
}
