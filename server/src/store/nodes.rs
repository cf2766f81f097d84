//! The nodes that share a PostgreSQL database: who they are, and which of them has a room.
//!
//! All times here are the database's, so the nodes' clocks need not agree.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use arcade_protocol::{Nodes, PlayerKey, Refusal, RoomCode, Token, codec};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyPool, Row};

use super::sql::{built, flag, from_row};
use super::{Held, Reader, Result, StoreError, Writer};

/// Room codes are hashed into this many slots, and a node draws only from its own. So no two rooms
/// share a code, though opening one asks nothing of the database.
pub(crate) const SLOTS: i32 = Nodes::MAX as i32;
/// A node that has sent no heartbeat for this long is sent no players.
const IS_AWAKE: &str = "seen > now() - interval '2.5 seconds'";
/// After this long it loses its rooms.
pub(crate) const LEASE: Duration = Duration::from_secs(8);

/// This process as a node.
#[derive(Debug)]
pub(crate) struct Membership {
    /// 0 until it has joined.
    id: AtomicI64,
    /// Whether it is the oldest node, which runs the tournaments.
    pub(super) is_oldest: AtomicBool,
    /// Of its own, so that a heartbeat waits for no other work.
    pub(super) pool: AnyPool,
}

/// A node as its last heartbeat shows it.
#[derive(Clone, Debug)]
pub(crate) struct NodeRecord {
    pub(crate) id: i64,
    pub(crate) address: String,
    pub(crate) region: String,
    pub(crate) notice: String,
    pub(crate) is_awake: bool,
    pub(crate) has_expired: bool,
}

from_row!(NodeRecord { column: id, address, region, notice, is_awake, has_expired });

/// What a node is given as it joins.
pub(crate) struct Joined {
    pub(crate) slot: i32,
    /// The codes of the open rooms, some of which an earlier node may have drawn from that slot.
    pub(crate) taken: HashSet<RoomCode>,
}

/// Where a room is that this node does not have open.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum RoomLocation {
    Nowhere,
    /// On the node with this address.
    At(String),
    /// Between two nodes, or on one that does not answer.
    Moving,
}

impl Membership {
    pub(super) fn new(pool: AnyPool) -> Self {
        Self { id: AtomicI64::new(0), is_oldest: AtomicBool::new(false), pool }
    }

    pub(crate) fn id(&self) -> i64 {
        self.id.load(Ordering::Relaxed)
    }

    /// Renews this node's lease and its `notice`, and gives all nodes, the oldest first. That one
    /// runs the tournaments. If this node is not among them, it has lost its rooms.
    pub(crate) async fn heartbeat(&self, notice: &str) -> Result<Vec<NodeRecord>> {
        let query = built(&[
            "WITH beat AS (UPDATE nodes SET seen = now(), notice = $2 WHERE id = $1)
             SELECT id, address, region, notice, id = $1 OR ",
            IS_AWAKE,
            " AS is_awake, id <> $1 AND seen < now() - make_interval(secs => $3) AS has_expired
             FROM nodes ORDER BY id",
        ]);
        let query = query.bind(self.id()).bind(notice).bind(LEASE.as_secs_f64());
        let nodes: Vec<NodeRecord> =
            query.try_map(|row| sqlx::FromRow::from_row(&row)).fetch_all(&self.pool).await?;
        self.is_oldest.store(nodes.first().is_some_and(|it| it.id == self.id()), Ordering::Relaxed);
        Ok(nodes)
    }

    /// Frees the rooms of node `id`, unless it has renewed its lease after all.
    pub(crate) async fn expel(&self, id: i64) -> Result<bool> {
        let query = sqlx::query(
            "DELETE FROM nodes WHERE id = (
                 SELECT id FROM nodes WHERE id = $1 AND seen < now() - make_interval(secs => $2)
                 FOR UPDATE SKIP LOCKED)",
        );
        Ok(query.bind(id).bind(LEASE.as_secs_f64()).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Frees this node's rooms at once. It must have stopped, and stored all that it had.
    pub(crate) async fn leave(&self) -> Result<()> {
        sqlx::query("DELETE FROM nodes WHERE id = $1").bind(self.id()).execute(&self.pool).await?;
        Ok(())
    }
}

/// Fencing: refuses a node that has lost its lease. Otherwise it locks the node's row, so that the
/// node cannot be expelled before the transaction ends.
pub(super) async fn fence(db: &mut AnyConnection, id: i64) -> Result<()> {
    let query = sqlx::query("SELECT id FROM nodes WHERE id = $1 FOR KEY SHARE");
    query.bind(id).fetch_optional(db).await?.map(drop).ok_or(StoreError::LeaseLost)
}

impl Writer {
    /// Makes `node` a new one, with no rooms.
    pub(crate) async fn join(
        &self,
        node: &Membership,
        address: &str,
        region: &str,
    ) -> Result<Joined> {
        let mut tx = self.pool.begin().await?;
        // So that ids are committed in their order, and the oldest node stays the oldest.
        sqlx::query("LOCK TABLE nodes IN SHARE ROW EXCLUSIVE MODE").execute(&mut *tx).await?;
        let query = sqlx::query_as(
            "INSERT INTO nodes (slot, address, region)
             SELECT free, $2, $3 FROM generate_series(0, $1 - 1) free
             WHERE free NOT IN (SELECT slot FROM nodes) ORDER BY random() LIMIT 1 RETURNING id, slot",
        );
        let joined = query.bind(SLOTS).bind(address).bind(region).fetch_optional(&mut *tx).await?;
        let (id, slot) = joined
            .ok_or_else(|| Refusal::Limit(format!("a database has at most {SLOTS} nodes")))?;
        tx.commit().await?;
        let codes: Vec<String> =
            sqlx::query_scalar("SELECT code FROM checkpoints").fetch_all(&self.pool).await?;
        node.is_oldest.store(false, Ordering::Relaxed);
        node.id.store(id, Ordering::Relaxed);
        Ok(Joined { slot, taken: codes.iter().filter_map(|code| code.parse().ok()).collect() })
    }
}

impl Reader {
    /// How many servers take an operator's orders.
    pub(crate) async fn servers(&self) -> Result<usize> {
        if self.process().node().is_none() {
            return Ok(self.process().servers().map_err(sqlx::Error::Io)?);
        }
        Ok(built(&["SELECT id FROM nodes WHERE ", IS_AWAKE]).fetch_all(&self.pool).await?.len())
    }

    /// Where the room with `code` is. One with no checkpoint can be only on the node that has its
    /// `slot`. Who comes back with a `token` is told nothing unless it is a seat's, so this is of no
    /// use for guessing codes.
    pub(crate) async fn locate(
        &self,
        code: RoomCode,
        slot: i32,
        token: Option<Token>,
    ) -> Result<RoomLocation> {
        let query = built(&[
            "SELECT image, id, address, coalesce(",
            IS_AWAKE,
            ", FALSE) AS is_awake FROM (VALUES ($1)) asked (code) LEFT JOIN checkpoints USING (code)
             LEFT JOIN nodes ON CASE WHEN image IS NULL THEN slot = $2 ELSE id = held_by END",
        ]);
        let row = query.bind(code.to_string()).bind(slot).fetch_one(&self.pool).await?;
        let image: Option<&str> = row.try_get("image")?;
        let is_theirs = |token| image.is_some_and(|it| it.contains(&codec::encode_json(&token)));
        Ok(match self.other_node(&row)? {
            _ if !token.is_none_or(is_theirs) => RoomLocation::Nowhere,
            Some(address) => RoomLocation::At(address),
            None if image.is_some() => RoomLocation::Moving,
            None => RoomLocation::Nowhere,
        })
    }

    /// Where `player` has a solo room, other than on this node.
    pub(crate) async fn locate_solo_room(&self, player: PlayerKey) -> Result<RoomLocation> {
        let query = built(&[
            "SELECT id, address, coalesce(",
            IS_AWAKE,
            ", FALSE) AS is_awake FROM checkpoints LEFT JOIN nodes ON id = held_by
             WHERE soloist = $1 AND held_by IS DISTINCT FROM $2 ORDER BY stored DESC LIMIT 1",
        ]);
        let query = query.bind(&player.0[..]).bind(self.process().holder_id(Held::Rooms));
        Ok(match query.fetch_optional(&self.pool).await? {
            Some(row) => self.other_node(&row)?.map_or(RoomLocation::Moving, RoomLocation::At),
            None => RoomLocation::Nowhere,
        })
    }

    /// The address in `row`, if it is that of another node, which is awake.
    fn other_node(&self, row: &AnyRow) -> sqlx::Result<Option<String>> {
        let is_other =
            self.process().is_other(Held::Rooms, row.try_get("id")?) && flag(row, "is_awake")?;
        Ok(row.try_get::<Option<String>, _>("address")?.filter(|_| is_other))
    }
}
