//! Large replays on their way out. Each waits in memory for its reader, so only a few may at once.

use std::sync::Arc;

use arcade_rooms::{Limit, Peer};
use tokio_tungstenite::tungstenite::Bytes;

use crate::metrics::Metrics;
use crate::semaphore::{FairSemaphore, Permit};

/// About an hour of play. A smaller replay fits among the bytes that may wait for any client.
const LARGE_BYTES: usize = 64 * 1024;
const DOWNLOADS: usize = 64;
const DOWNLOADS_PER_ADDRESS: usize = 4;

/// Permission to send one replay.
pub(crate) struct Download(Option<Permit>);

pub(crate) struct Downloads {
    permits: FairSemaphore,
    metrics: Arc<Metrics>,
}

impl Downloads {
    pub(super) fn new(metrics: Arc<Metrics>) -> Self {
        Self { permits: FairSemaphore::new(DOWNLOADS, DOWNLOADS_PER_ADDRESS), metrics }
    }

    /// Refuses rather than waits, since a slow reader can keep its place for minutes.
    pub(crate) fn begin(&self, peer: Peer, file: &[u8]) -> Result<Download, Limit> {
        if file.len() < LARGE_BYTES {
            return Ok(Download(None));
        }
        let permit = self.permits.try_acquire(peer);
        let permit = permit.ok_or_else(|| self.metrics.reached(Limit::Downloads))?;
        Ok(Download(Some(permit)))
    }
}

impl Download {
    /// Wraps `bytes` so that the permit is released when they have been sent and dropped.
    pub(crate) fn carry(self, bytes: Bytes) -> Bytes {
        Bytes::from_owner(Carried { bytes, _permit: self.0 })
    }
}

struct Carried {
    bytes: Bytes,
    _permit: Option<Permit>,
}

impl AsRef<[u8]> for Carried {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
