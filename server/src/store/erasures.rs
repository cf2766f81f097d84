//! Keeping an erased player erased. Rooms, queues and spool files may still hold results of theirs,
//! so the store remembers a hash of each erased key, and voids what that key did before.

use std::collections::HashMap;
use std::sync::Arc;

use arcade_protocol::{PlayerKey, Timestamp};
use arcade_rooms::{Batch, Change, Entrant, Owner, Write};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::sql::{for_rows, row};
use super::{Reader, Result};

/// The number of each key's last erasure, by the key's hash.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Erasures(HashMap<[u8; 32], i64>);

fn hash(key: PlayerKey) -> [u8; 32] {
    blake3::derive_key("Arcade erased key 1", &key.0)
}

impl Erasures {
    fn read(rows: &[AnyRow]) -> sqlx::Result<Self> {
        let entry = |row: &AnyRow| {
            let hash =
                row.try_get::<&[u8], _>("key_hash")?.try_into().map_err(sqlx::Error::decode)?;
            Ok((hash, row.try_get("number")?))
        };
        rows.iter().map(entry).collect::<sqlx::Result<_>>().map(Self)
    }

    /// Those of `owners`.
    pub(super) async fn of(db: &mut AnyConnection, owners: Vec<&Owner>) -> Result<Self> {
        let hashes = owners.iter().map(|owner| row![&hash(owner.key)[..]]).collect();
        let select = "SELECT key_hash, number FROM erasures WHERE key_hash IN ({})";
        Ok(Self::read(&for_rows(db, select, hashes).await?)?)
    }

    /// See [`Owner::last_erasure`].
    pub(crate) fn last(&self) -> i64 {
        self.0.values().copied().max().unwrap_or(0)
    }

    /// Whether `owner` has been erased since they signed in.
    pub(crate) fn covers(&self, owner: &Owner) -> bool {
        !self.0.is_empty()
            && self.0.get(&hash(owner.key)).is_some_and(|&it| it > owner.last_erasure)
    }

    /// `writes` with nothing of erased players. Others keep their side of a match, but not its replay.
    pub(super) fn apply_to(&self, writes: &[(Timestamp, Arc<Write>)]) -> Batch {
        let is_erased = |owner: &Option<Owner>| owner.as_ref().is_some_and(|it| self.covers(it));
        let mut writes = writes.to_vec();
        for (_, write) in writes.iter_mut().filter(|it| it.1.owners().any(|it| self.covers(it))) {
            let write = Arc::make_mut(write);
            write.owner = None;
            if let Change::Match(played) = &mut write.change {
                played.file.clear();
                for it in played.entrants.iter_mut().filter(|it| is_erased(&it.owner)) {
                    *it = Entrant { owner: None, name: None, nickname_id: None, ..*it };
                }
            }
        }
        writes
    }
}

pub(super) async fn add(db: &mut AnyConnection, key: PlayerKey) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO erasures (key_hash, number)
         VALUES ($1, (SELECT coalesce(max(number), 0) + 1 FROM erasures))
         ON CONFLICT (key_hash) DO UPDATE SET number = excluded.number",
    );
    query.bind(&hash(key)[..]).execute(db).await?;
    Ok(())
}

impl Reader {
    pub(crate) async fn erasures(&self) -> Result<Erasures> {
        let query = sqlx::query("SELECT key_hash, number FROM erasures");
        Ok(Erasures::read(&query.fetch_all(&self.pool).await?)?)
    }
}
