//! The one path by which games, results and checkpoints become durable: from the hub's queue into the
//! store, or at a shutdown into a file that the next start commits.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::PlayerKey;
use arcade_rooms::{Peer, Receipt};
use prometheus::HistogramTimer;
use tokio::time::{sleep, timeout};

use super::Engine;
use crate::store::{StoreError, Writer};

/// How long a shutdown tries the database before it turns to the file.
const SHUTDOWN_COMMITS: Duration = Duration::from_secs(5);

/// For a node, that is what its lease has left at the least.
const NODE_SHUTDOWN_COMMITS: Duration = Duration::from_secs(7);
const RETRY_PERIOD: Duration = Duration::from_millis(100);
/// Making this many takes about a millisecond, for which no room steps.
const CHECKPOINTS: usize = 128;
/// A node may be so far from its database that it commits only every few seconds.
const NODE_CHECKPOINTS: usize = 1000;
const LEAVING: Duration = Duration::from_secs(1);

impl Engine {
    /// Waits for `peer`'s turn to write. The turn is timed for the metrics.
    pub(crate) async fn writer(&self, peer: Peer) -> Result<(Writer, HistogramTimer), StoreError> {
        Ok((self.store.writer(peer).await?, self.metrics.writes.start_timer()))
    }

    pub(crate) fn has_unstored(&self) -> bool {
        self.store.has_spooled() || self.with_hub(|hub| hub.has_batch())
    }

    /// Commits the next batch of writes, in a turn of `peer`'s.
    pub(crate) async fn commit(self: &Arc<Self>, peer: Peer) -> Result<(), StoreError> {
        let (engine, (writer, timer)) = (self.clone(), self.writer(peer).await?);
        // A task of its own, since the batch holds others' writes and `peer` may go at any moment.
        let commit = tokio::spawn(async move {
            let (_timer, kept_bytes) = (timer, engine.config.limits.recent_replay_bytes);
            let most = if engine.node().is_some() { NODE_CHECKPOINTS } else { CHECKPOINTS };
            let batch = engine.with_hub(|hub| hub.batch(engine.clock.wall(), most));
            let committed = async {
                writer.commit_spooled(kept_bytes).await?;
                writer.commit(&batch, kept_bytes).await
            };
            let committed = engine.bounded(committed).await;
            engine.with_hub(|hub| match &committed {
                Ok(receipts) => hub.batch_committed(receipts),
                Err(error) => hub.batch_failed(&error.to_refusal()),
            });
            for ((_, write), receipt) in batch.iter().zip(committed?) {
                if receipt != Receipt::Nothing {
                    engine.log_write(write, receipt);
                }
            }
            Ok(())
        });
        commit.await.unwrap_or(Err(sqlx::Error::WorkerCrashed.into()))
    }

    /// Commits all that `player` has caused to be written so far, so that a read will see it.
    pub(crate) async fn flush(
        self: &Arc<Self>,
        peer: Peer,
        player: PlayerKey,
    ) -> Result<(), StoreError> {
        let mark = self.with_hub(|hub| hub.write_mark());
        while self.store.has_spooled() || self.with_hub(|hub| hub.has_unstored(player, mark)) {
            self.commit(peer).await?;
        }
        Ok(())
    }

    /// Commits every write, and puts those that the database does not take in time in a file.
    pub(crate) async fn drain(self: &Arc<Self>) {
        let commit_all = async {
            while self.with_hub(|hub| hub.has_batch()) {
                match self.commit(Peer::SERVER).await {
                    Ok(()) => {}
                    // The other nodes will not wait for a file.
                    Err(StoreError::Database(_)) if self.node().is_some() => {
                        sleep(RETRY_PERIOD).await
                    }
                    Err(_) => break,
                }
            }
        };
        let patience = if self.node().is_some() { NODE_SHUTDOWN_COMMITS } else { SHUTDOWN_COMMITS };
        timeout(patience, commit_all).await.ok();
        let rest = self.with_hub(|hub| hub.take_unstored(self.clock.wall()));
        if rest.is_empty() {
            if let Some(node) = self.node() {
                // Otherwise the others go by its lease.
                timeout(LEAVING, node.leave()).await.ok();
            }
            return;
        }
        let writes = rest.len();
        match self.store.spool(rest).await {
            Ok(path) => {
                tracing::warn!(writes, file = %path.display(), "kept for the next start to store");
            }
            Err(error) => tracing::error!(writes, %error, "results are lost: nothing takes them"),
        }
    }
}
