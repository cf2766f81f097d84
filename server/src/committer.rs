//! The one path by which games, results and checkpoints become durable: from the hub's queue into the
//! store, or while that fails into a spool file that is committed later.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{PlayerKey, Timestamp};
use arcade_rooms::{Batch, Change, Hub, Peer, Receipt, Write};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::Limits;
use crate::runtime::Runtime;
use crate::store::{Store, StoreError, Writer};

const RETRY_PERIOD: Duration = Duration::from_millis(100);

pub(crate) struct Committer {
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) store: Store,
    /// Sent to when the feed of results may have grown, and at a shutdown.
    pub(crate) new_results: watch::Sender<()>,
    /// See [`Limits::recent_replay_bytes`].
    replay_bytes: u64,
}

impl Committer {
    pub(crate) fn new(runtime: Arc<Runtime>, store: Store, limits: &Limits) -> Arc<Self> {
        let (new_results, replay_bytes) = (watch::Sender::new(()), limits.recent_replay_bytes);
        Arc::new(Self { runtime, store, new_results, replay_bytes })
    }

    fn wall(&self) -> Timestamp {
        self.runtime.clock.wall()
    }

    fn log(&self, write: &Write, receipt: Receipt) {
        self.runtime.log.write(write, receipt);
        if matches!(write.change, Change::Match(_)) {
            self.new_results.send_replace(());
        }
    }

    /// Waits for `peer`'s turn to write. The turn is timed for the metrics.
    pub(crate) async fn writer(&self, peer: Peer) -> Result<Writer, StoreError> {
        let mut writer = self.store.writer(peer).await?;
        writer.timer = Some(self.runtime.metrics.writes.start_timer());
        Ok(writer)
    }

    pub(crate) fn has_unstored(&self) -> bool {
        self.store.has_spooled() || self.runtime.with_hub(|hub| hub.has_batch())
    }

    /// Commits the next batch of writes and any spool files, in a turn of `peer`'s.
    pub(crate) async fn commit(self: &Arc<Self>, peer: Peer) -> Result<(), StoreError> {
        let (this, writer) = (self.clone(), self.writer(peer).await?);
        // A task of its own, since the batch holds others' writes and `peer` may go at any moment.
        let commit = tokio::spawn(async move {
            let wall = this.wall();
            let most = this.store.process().backend().checkpoints_per_batch;
            let batch = this.runtime.with_hub(|hub| hub.batch(wall, most));
            match this.store.with_timeout(this.commit_batch(&writer, &batch)).await {
                Ok(receipts) => {
                    this.runtime.with_hub(|hub| hub.batch_committed(&receipts));
                    batch.iter().zip(receipts).for_each(|(it, got)| this.log(&it.1, got));
                    this.store.with_timeout(this.commit_spooled(&writer)).await
                }
                Err(error) => {
                    this.runtime.with_hub(|hub| hub.batch_failed(&error.to_refusal()));
                    this.spool_copies().await;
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
        let receipts = writer.commit(batch, self.replay_bytes).await?;
        let rejected = batch.iter().zip(&receipts).filter(|&(_, &it)| it == Receipt::Rejected);
        let rejected: Batch =
            rejected.map(|it| it.0.clone()).filter(|it| !it.1.is_room_state()).collect();
        if !rejected.is_empty() {
            self.store.spool(rejected).await.map_err(sqlx::Error::Io)?;
        }
        Ok(receipts)
    }

    pub(crate) async fn commit_spooled(&self, writer: &Writer) -> Result<(), StoreError> {
        let stored = writer.commit_spooled(self.replay_bytes).await?;
        stored.into_iter().for_each(|(write, receipt)| self.log(&write, receipt));
        Ok(())
    }

    /// Keeps the results that wait in a file too, so that a kill or a backup does not miss them.
    async fn spool_copies(&self) {
        let copy = |hub: &mut Hub| {
            if hub.is_running() { hub.copy_unstored(self.wall()) } else { Batch::new() }
        };
        let copies = self.runtime.with_hub(copy);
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
        let mark = self.runtime.with_hub(|hub| hub.write_mark());
        while self.store.has_spooled()
            || self.runtime.with_hub(|hub| hub.has_unstored(player, mark))
        {
            self.commit(peer).await?;
        }
        Ok(())
    }

    /// Commits every write, and puts those that the database does not take in time in a file. True
    /// if the database has them all.
    pub(crate) async fn drain(self: &Arc<Self>) -> bool {
        let backend = self.store.process().backend();
        let commit_all = async {
            while self.runtime.with_hub(|hub| hub.has_batch()) {
                match self.commit(Peer::SERVER).await {
                    Ok(()) => {}
                    Err(StoreError::Database(_)) if backend.retries_at_shutdown => {
                        sleep(RETRY_PERIOD).await
                    }
                    Err(_) => break,
                }
            }
        };
        timeout(backend.shutdown_timeout, commit_all).await.ok();
        let rest = self.runtime.with_hub(|hub| hub.take_unstored(self.wall()));
        let writes = rest.len();
        if writes > 0 {
            match self.store.spool(rest).await {
                Ok(path) => {
                    tracing::warn!(writes, file = %path.display(), "kept for the next start to store");
                }
                Err(error) => {
                    tracing::error!(writes, %error, "results are lost: nothing takes them")
                }
            }
        }
        writes == 0
    }
}
