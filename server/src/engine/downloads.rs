//! Large replays on their way out. Each waits in memory for its reader, so only a few may at once.

use arcade_rooms::{Limit, Peer};
use tokio_tungstenite::tungstenite::Bytes;

use super::Engine;
use crate::semaphore::Permit;

/// About an hour of play. A smaller replay fits among the bytes that may wait for any client.
const LARGE_BYTES: usize = 64 * 1024;
pub(super) const DOWNLOADS: usize = 64;
pub(super) const DOWNLOADS_PER_ADDRESS: usize = 4;

/// Leave to send one replay.
pub(crate) struct Download(Option<Permit>);

impl Engine {
    /// Refuses rather than waits, since a slow reader can keep its place for minutes.
    pub(crate) fn download(&self, peer: Peer, file: &[u8]) -> Result<Download, Limit> {
        if file.len() < LARGE_BYTES {
            return Ok(Download(None));
        }
        let permit = self.downloads.try_acquire(peer);
        let permit = permit.ok_or_else(|| self.metrics.reached(Limit::Downloads))?;
        Ok(Download(Some(permit)))
    }
}

impl Download {
    /// `bytes`, which keep the download's place until they have been sent.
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
