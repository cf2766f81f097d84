//! Committing what rooms write.

use std::sync::Arc;

use arcade_protocol::Timestamp;
use arcade_rooms::{Change, Match, Receipt, Write};
use sqlx::AnyConnection;

use super::{
    Erasures, Held, Result, Writer, achievements, checkpoints, matches, nodes, players, runs,
    saves, tournaments,
};

impl Writer {
    /// Commits `writes` with a receipt for each, followed by any of [`Receipt::Superseded`]. They share a
    /// transaction unless one is rejected. Replays beyond the newest `replay_bytes` may go.
    pub(crate) async fn commit(
        &self,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<Receipt>> {
        self.commit_as(self.process().node().map(|node| node.id()), writes, replay_bytes).await
    }

    /// The same for the `node` that made them, if it still has its rooms.
    pub(super) async fn commit_as(
        &self,
        node: Option<i64>,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<Receipt>> {
        let (mut receipts, mut superseded, mut parts) = (Vec::new(), Vec::new(), vec![writes]);
        // Halving finds the rejected write. The order stays, so a result comes before its checkpoint.
        while let Some(part) = parts.pop().filter(|part| !part.is_empty()) {
            match self.commit_together(node, part, replay_bytes).await {
                Ok(mut got) => {
                    superseded.extend(got.split_off(part.len()));
                    receipts.extend(got);
                }
                Err(error) if !self.process().backend().rejects(&error) => return Err(error),
                Err(error) if part.len() == 1 => {
                    tracing::error!(%error, "the database rejects a write");
                    receipts.push(Receipt::Rejected);
                }
                Err(_) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                }
            }
        }
        Ok([receipts, superseded].concat())
    }

    async fn commit_together(
        &self,
        node: Option<i64>,
        writes: &[(Timestamp, Arc<Write>)],
        replay_bytes: u64,
    ) -> Result<Vec<Receipt>> {
        let (mut tx, mut receipts) = (self.begin().await?, Vec::new());
        if let Some(id) = node {
            nodes::fence(&mut tx, id).await?;
        }
        let owners = writes.iter().flat_map(|(_, write)| write.owners());
        let writes = &Erasures::of(&mut tx, owners.collect()).await?.apply_to(writes);
        let played: Vec<_> =
            writes.iter().filter_map(|(at, write)| Some((*at, match_of(write)?))).collect();
        let owners: Vec<_> = writes.iter().flat_map(|(_, write)| write.owners()).collect();
        let player_ids = players::player_ids(&mut tx, &owners).await?;
        let mut of_matches = matches::add_all(&mut tx, &played, &player_ids).await?.into_iter();
        for (at, write) in writes {
            let player = write.owner.as_ref().map(|owner| player_ids[&owner.key]);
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
        let kept: Vec<_> = kept.collect();
        checkpoints::put(&mut tx, &kept, node, self.process().holder_id(Held::Rooms)).await?;
        receipts.extend(checkpoints::superseded(&mut tx, &kept).await?);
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
    let is_new = match (change, player) {
        (&Change::TournamentScore { id, score }, _) => {
            tournaments::record(db, id, score, at).await?
        }
        (Change::Run(run), Some(player)) => {
            saves::end_game(db, run.token).await?;
            runs::add(db, player, run, at).await?
        }
        (Change::Game(game), Some(player)) => saves::add(db, player, game, at).await?,
        (&Change::Discard { token }, _) => {
            saves::delete_cut_off_copy(db, token).await.map(|()| false)?
        }
        (Change::Achievement { id }, Some(player)) => achievements::add(db, player, id, at).await?,
        // A batch's matches share their statements, and so do its checkpoints.
        (Change::Match(_) | Change::Checkpoint(_) | Change::Closed { .. }, _) | (_, None) => false,
    };
    Ok(if is_new { Receipt::Added } else { Receipt::Nothing })
}
