//! Committing what rooms write.

use std::sync::Arc;

use arcade_protocol::Timestamp;
use arcade_rooms::{Change, Write};
use sqlx::SqliteConnection;

use super::{Result, Writer, achievements, players, runs, saves};

impl Writer {
    /// Commits `writes` as one transaction, and tells for each whether it added anything. Replays
    /// beyond the newest `replay_bytes` may go.
    pub(crate) async fn commit(
        &self,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<bool>> {
        if writes.is_empty() {
            return Ok(Vec::new());
        }
        let (mut tx, mut is_new) = (self.begin().await?, Vec::new());
        for (at, write) in writes {
            is_new.push(apply(&mut tx, write, *at).await?);
        }
        if writes.iter().any(|(_, write)| matches!(write.change, Change::Run(_))) {
            runs::prune_replays(&mut tx, replay_bytes).await?;
        }
        tx.commit().await?;
        Ok(is_new)
    }
}

async fn apply(db: &mut SqliteConnection, write: &Write, at: Timestamp) -> Result<bool> {
    let player = players::enrol(db, &write.owner).await?;
    if let Some(token) = write.change.token() {
        saves::delete_cut_off_copy(db, token).await?;
    }
    match &write.change {
        Change::Run(run) => runs::add(db, player, run, at).await,
        Change::Game(game) => saves::add(db, player, game, at).await,
        Change::Discard { .. } => Ok(false),
        Change::Achievement { id } => achievements::add(db, player, id, at).await,
    }
}
