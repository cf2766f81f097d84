//! Committing what rooms write.

use std::sync::Arc;

use arcade_protocol::Timestamp;
use arcade_rooms::{Change, Receipt, Write};
use sqlx::AnyConnection;

use super::{
    Membership, Result, Writer, achievements, checkpoints, matches, nodes, players, runs, saves,
    tournaments,
};

impl Writer {
    /// Commits `writes` as one transaction, with a receipt for each. Replays
    /// beyond the newest `replay_bytes` may go.
    pub(crate) async fn commit(
        &self,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<Receipt>> {
        self.commit_as(self.folder.process.node().map(Membership::id), writes, replay_bytes).await
    }

    /// The same for the `node` that made them, if it still has its rooms.
    pub(super) async fn commit_as(
        &self,
        node: Option<i64>,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<Receipt>> {
        if writes.is_empty() {
            return Ok(Vec::new());
        }
        let (mut tx, mut receipts) = (self.begin().await?, Vec::new());
        if let Some(id) = node {
            nodes::fence(&mut tx, id).await?;
        }
        for (at, write) in writes {
            receipts.push(apply(&mut tx, write, *at).await?);
        }
        let closed = writes.iter().filter_map(|(_, write)| match write.change {
            Change::Closed { code } => Some(code.to_string()),
            _ => None,
        });
        checkpoints::delete(&mut tx, &closed.collect::<Vec<_>>()).await?;
        let kept = writes.iter().filter_map(|(at, write)| match &write.change {
            Change::Checkpoint(kept) => Some((*at, kept)),
            _ => None,
        });
        let holder = node.unwrap_or(self.folder.process.keeper());
        checkpoints::put(&mut tx, &kept.collect::<Vec<_>>(), holder).await?;
        if writes.iter().any(|(_, write)| matches!(write.change, Change::Run(_))) {
            runs::prune_replays(&mut tx, replay_bytes).await?;
        }
        if writes.iter().any(|(_, write)| matches!(write.change, Change::Match(_))) {
            matches::prune_replays(&mut tx, replay_bytes).await?;
        }
        tx.commit().await?;
        Ok(receipts)
    }
}

async fn apply(db: &mut AnyConnection, write: &Write, at: Timestamp) -> Result<Receipt> {
    let player = match &write.owner {
        Some(owner) => Some(players::enrol(db, owner).await?),
        None => None,
    };
    if let Some(token) = write.change.token() {
        saves::delete_cut_off_copy(db, token).await?;
    }
    let is_new = match (&write.change, player) {
        (Change::Match(played), _) => return matches::add(db, played, at).await,
        (&Change::Fixture { id, score }, _) => tournaments::record(db, id, score).await?,
        (Change::Run(run), Some(player)) => runs::add(db, player, run, at).await?,
        (Change::Game(game), Some(player)) => saves::add(db, player, game, at).await?,
        (Change::Achievement { id }, Some(player)) => achievements::add(db, player, id, at).await?,
        // A batch's checkpoints share their statements.
        (Change::Discard { .. } | Change::Checkpoint(_) | Change::Closed { .. }, _) | (_, None) => {
            false
        }
    };
    Ok(if is_new { Receipt::Added } else { Receipt::Nothing })
}
