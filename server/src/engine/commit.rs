//! The one path by which games, results and checkpoints become durable: from the hub's queue into the
//! store, or while that fails into a spool file that is committed later.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::PlayerKey;
use arcade_rooms::{Batch, Hub, Peer, Receipt};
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

    /// Commits the next batch of writes and any spool files, in a turn of `peer`'s.
    pub(crate) async fn commit(self: &Arc<Self>, peer: Peer) -> Result<(), StoreError> {
        let (engine, (writer, timer)) = (self.clone(), self.writer(peer).await?);
        // A task of its own, since the batch holds others' writes and `peer` may go at any moment.
        let commit = tokio::spawn(async move {
            let (_timer, wall) = (timer, engine.clock.wall());
            let most = if engine.node().is_some() { NODE_CHECKPOINTS } else { CHECKPOINTS };
            let batch = engine.with_hub(|hub| hub.batch(wall, most));
            match engine.bounded(engine.commit_batch(&writer, &batch)).await {
                Ok(receipts) => {
                    engine.with_hub(|hub| hub.batch_committed(&receipts));
                    batch.iter().zip(receipts).for_each(|(it, got)| engine.log_write(&it.1, got));
                    engine.bounded(engine.commit_spooled(&writer)).await
                }
                Err(error) => {
                    engine.with_hub(|hub| hub.batch_failed(&error.to_refusal()));
                    engine.spool_copies().await;
                    Err(error)
                }
            }
        });
        commit.await.unwrap_or(Err(sqlx::Error::WorkerCrashed.into()))
    }

    /// What the database rejects goes to a file, so that it holds no other write up.
    async fn commit_batch(
        &self,
        writer: &Writer,
        batch: &Batch,
    ) -> Result<Vec<Receipt>, StoreError> {
        let receipts = writer.commit(batch, self.config.limits.recent_replay_bytes).await?;
        let rejected = batch.iter().zip(&receipts).filter(|&(_, &it)| it == Receipt::Rejected);
        let rejected: Batch =
            rejected.map(|it| it.0.clone()).filter(|it| !it.1.is_of_room()).collect();
        if !rejected.is_empty() {
            self.store.spool(rejected).await.map_err(sqlx::Error::Io)?;
        }
        Ok(receipts)
    }

    pub(super) async fn commit_spooled(&self, writer: &Writer) -> Result<(), StoreError> {
        let stored = writer.commit_spooled(self.config.limits.recent_replay_bytes).await?;
        stored.into_iter().for_each(|(write, receipt)| self.log_write(&write, receipt));
        Ok(())
    }

    /// Keeps the results that wait in a file too, so that a kill or a backup does not miss them.
    async fn spool_copies(&self) {
        let copy = |hub: &mut Hub| {
            if hub.is_running() { hub.copy_unstored(self.clock.wall()) } else { Batch::new() }
        };
        let copies = self.with_hub(copy);
        if !copies.is_empty()
            && let Err(error) = self.store.spool(copies).await
        {
            tracing::warn!(%error, "results wait in memory alone");
        }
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
