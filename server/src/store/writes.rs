//! Committing what rooms write.

use std::sync::Arc;

use arcade_protocol::Timestamp;
use arcade_rooms::{Change, Match, Receipt, Write};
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
        let played: Vec<_> =
            writes.iter().filter_map(|(at, write)| Some((*at, match_of(write)?))).collect();
        let entrants =
            played.iter().flat_map(|(_, played)| &played.entrants).flat_map(|it| &it.owner);
        let owners: Vec<_> =
            writes.iter().flat_map(|(_, write)| &write.owner).chain(entrants).collect();
        let enrolled = players::enrol_all(&mut tx, &owners).await?;
        let mut of_matches = matches::add_all(&mut tx, &played, &enrolled).await?.into_iter();
        for (at, write) in writes {
            let player = write.owner.as_ref().map(|owner| enrolled[&owner.key]);
            receipts.push(match match_of(write).and_then(|_| of_matches.next()) {
                Some(receipt) => receipt,
                None => apply(&mut tx, &write.change, player, *at).await?,
            });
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
        checkpoints::put(&mut tx, &kept.collect::<Vec<_>>(), node, self.folder.process.keeper())
            .await?;
        if writes.iter().any(|(_, write)| matches!(write.change, Change::Run(_))) {
            runs::prune_replays(&mut tx, replay_bytes).await?;
        }
        if !played.is_empty() {
            matches::prune_replays(&mut tx, replay_bytes).await?;
        }
        tx.commit().await?;
        Ok(receipts)
    }
}

fn match_of(write: &Write) -> Option<&Match> {
    if let Change::Match(played) = &write.change { Some(played) } else { None }
}

async fn apply(
    db: &mut AnyConnection,
    change: &Change,
    player: Option<i64>,
    at: Timestamp,
) -> Result<Receipt> {
    let is_back = matches!(change, Change::Game(game) if saves::undo_load(db, game).await?);
    if let Some(token) = change.token() {
        saves::delete_cut_off_copy(db, token).await?;
    }
    let is_new = match (change, player) {
        (&Change::Fixture { id, score }, _) => tournaments::record(db, id, score).await?,
        (Change::Run(run), Some(player)) => runs::add(db, player, run, at).await?,
        (Change::Game(game), Some(player)) => is_back || saves::add(db, player, game, at).await?,
        (Change::Achievement { id }, Some(player)) => achievements::add(db, player, id, at).await?,
        // A batch's matches share their statements, and so do its checkpoints.
        (
            Change::Discard { .. }
            | Change::Match(_)
            | Change::Checkpoint(_)
            | Change::Closed { .. },
            _,
        )
        | (_, None) => false,
    };
    Ok(if is_new { Receipt::Added } else { Receipt::Nothing })
}
