//! The checkpoints of open rooms. Each belongs to the process that plays its room. Once that has ended,
//! it goes to the next one that starts on the data folder, or to any other node.

use std::collections::{HashMap, HashSet};

use arcade_protocol::{RoomCode, Timestamp};
use arcade_rooms::{Checkpoint, Head, Receipt};
use sqlx::{AnyConnection, Row};

use super::sql::{Cell, Flag, Query, built, for_rows, row, unsigned};
use super::{Held, Reader, Result, Writer, key_of, token};

/// How long a checkpoint is left for a process of the kind that wrote it: as long as its clients dial.
const RESERVED_SECONDS: i64 = 10 * 60;
/// The column `strikes` counts a room's restore attempts.
const TAKE: &str = "UPDATE checkpoints SET held_by = $1, strikes = strikes + 1 WHERE ";
const TAKEN: &str = " RETURNING code, strikes, image";

/// A room that this process has taken over.
pub(crate) struct Adopted {
    pub(crate) code: RoomCode,
    /// Including this one.
    pub(crate) restore_attempts: u32,
    pub(crate) image: String,
    /// From the first on, as far as none is missing.
    pub(crate) pieces: Vec<Vec<u8>>,
}

/// Stores checkpoints of different rooms, held by a `node`, or else by `holder` on a data folder. A
/// node holds even its last ones until it leaves, so that none is written once another has the room.
/// The column `soloist` is a solo room's player, and `is_fixture` marks a tournament's room.
pub(super) async fn put(
    db: &mut AnyConnection,
    all: &[(Timestamp, &Checkpoint)],
    node: Option<i64>,
    holder: i64,
) -> Result<()> {
    let heads = all.iter().filter_map(|(at, kept)| Some((at, kept.code, kept.head.as_ref()?)));
    let heads = heads.map(|(at, code, head)| {
        let held_by = node.or((!head.is_last).then_some(holder));
        let Head { image, is_awaited, restore_attempts: strikes, is_tournament, .. } = head.clone();
        let (code, soloist) = (code.to_string(), key_of(head.solo_player));
        row![code, held_by, is_awaited, strikes, at.0, image, soloist, is_tournament]
    });
    let upsert = "INSERT INTO checkpoints
            (code, held_by, is_awaited, strikes, stored, image, soloist, is_fixture) VALUES {}
        ON CONFLICT (code) DO UPDATE SET
            held_by = excluded.held_by, is_awaited = excluded.is_awaited, strikes = excluded.strikes,
            stored = excluded.stored, image = excluded.image, soloist = excluded.soloist,
            is_fixture = excluded.is_fixture";
    for_rows(db, upsert, heads.collect()).await?;
    let pieces = all.iter().flat_map(|(_, kept)| {
        let numbered = (kept.first_piece..).zip(&kept.pieces);
        numbered.map(|(number, piece)| row![kept.code.to_string(), number, &piece.0[..]])
    });
    let upsert = "INSERT INTO checkpoint_pieces (code, number, piece) VALUES {}
                  ON CONFLICT (code, number) DO UPDATE SET piece = excluded.piece";
    for_rows(db, upsert, pieces.collect()).await?;
    Ok(())
}

/// Names those of the checkpoints whose match was brought back, and has a result already.
pub(super) async fn superseded(
    db: &mut AnyConnection,
    all: &[(Timestamp, &Checkpoint)],
) -> Result<Vec<Receipt>> {
    let restored = || all.iter().filter_map(|(_, kept)| Some((kept.code, kept.restored?)));
    let select = "SELECT column1 AS token FROM (VALUES {}) restored
                  WHERE EXISTS (SELECT 1 FROM matches WHERE token = column1)
                     OR EXISTS (SELECT 1 FROM runs WHERE token = column1)";
    let ended = for_rows(db, select, restored().map(|(_, it)| row![&it.0[..]]).collect()).await?;
    let ended: HashSet<_> = ended.iter().map(|row| Ok(token(row)?.0)).collect::<Result<_>>()?;
    let superseded = restored().filter(|(_, token)| ended.contains(&token.0));
    Ok(superseded.map(|(code, token)| Receipt::Superseded(code, token)).collect())
}

/// Every room, whoever holds it.
pub(super) async fn all(db: &mut AnyConnection) -> Result<Vec<Adopted>> {
    load(db, sqlx::query("SELECT code, strikes, image FROM checkpoints")).await
}

fn as_rows(codes: &[String]) -> Vec<Vec<Cell>> {
    codes.iter().map(|code| row![code.as_str()]).collect()
}

pub(super) async fn delete(db: &mut AnyConnection, codes: &[String]) -> Result<()> {
    for_rows(db, "DELETE FROM checkpoints WHERE code IN ({})", as_rows(codes)).await?;
    for_rows(db, "DELETE FROM checkpoint_pieces WHERE code IN ({})", as_rows(codes)).await?;
    Ok(())
}

/// Deletes the checkpoints whose images hold the JSON `text`, such as a player's key.
pub(super) async fn delete_with(db: &mut AnyConnection, text: &str) -> Result<()> {
    let query =
        sqlx::query_scalar("SELECT code FROM checkpoints WHERE replace(image, $1, '') <> image");
    let codes = query.bind(text).fetch_all(&mut *db).await?;
    delete(db, &codes).await
}

/// The rooms whose code, strikes and image `query` gives, with their replays.
async fn load(db: &mut AnyConnection, query: Query) -> Result<Vec<Adopted>> {
    let rows = query.fetch_all(&mut *db).await?;
    let codes: Vec<String> =
        rows.iter().map(|row| row.try_get("code")).collect::<sqlx::Result<_>>()?;
    let mut pieces: HashMap<String, Vec<Vec<u8>>> = HashMap::new();
    let select = "SELECT code, number, piece FROM checkpoint_pieces WHERE code IN ({}) ORDER BY code, number";
    for row in for_rows(db, select, as_rows(&codes)).await? {
        let so_far = pieces.entry(row.try_get("code")?).or_default();
        if so_far.len() == unsigned::<usize>(&row, "number")? {
            so_far.push(row.try_get("piece")?);
        }
    }
    let mut adopted = Vec::new();
    for (row, code) in rows.iter().zip(codes) {
        let (restore_attempts, image) = (unsigned(row, "strikes")?, row.try_get("image")?);
        let pieces = pieces.remove(&code).unwrap_or_default();
        adopted.extend(code.parse().map(|code| Adopted { code, restore_attempts, image, pieces }));
    }
    Ok(adopted)
}

impl Reader {
    pub(crate) async fn has_checkpoints(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM checkpoints)");
        Ok(query.fetch_one(&self.pool).await.map(|Flag(any)| any)?)
    }

    /// The codes of up to `limit` rooms that no node has, tournaments' rooms only if `tournaments`.
    /// They are drawn at random, so that nodes that ask together share them.
    pub(crate) async fn orphans(&self, tournaments: bool, limit: usize) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT code FROM checkpoints WHERE held_by IS NULL AND ($1 OR NOT is_fixture)
             ORDER BY random() LIMIT $2",
        );
        Ok(query.bind(tournaments).bind(limit as i64).fetch_all(&self.pool).await?)
    }
}

impl Writer {
    /// Takes over the rooms that no other process on the data folder plays, for one whose rooms
    /// `are_awaited` or not.
    pub(crate) async fn adopt_rooms(
        &self,
        are_awaited: bool,
        now: Timestamp,
    ) -> Result<Vec<Adopted>> {
        let (process, mut tx) = (self.process(), self.begin().await?);
        let holders = sqlx::query_scalar(
            "SELECT DISTINCT held_by FROM checkpoints WHERE held_by IS NOT NULL",
        );
        for holder in holders.fetch_all(&mut *tx).await? {
            if !process.is_other(Held::Rooms, Some(holder)) {
                let release =
                    sqlx::query("UPDATE checkpoints SET held_by = NULL WHERE held_by = $1");
                release.bind(holder).execute(&mut *tx).await?;
            }
        }
        let take = built(&[TAKE, "held_by IS NULL AND (is_awaited = $2 OR stored < $3)", TAKEN]);
        let take = take
            .bind(process.holder_id(Held::Rooms))
            .bind(are_awaited)
            .bind(now.0 - RESERVED_SECONDS);
        let adopted = load(&mut tx, take).await?;
        tx.commit().await?;
        Ok(adopted)
    }

    /// Leaves a room that this node has taken to the others.
    pub(crate) async fn release_room(&self, code: RoomCode) -> Result<()> {
        let query =
            sqlx::query("UPDATE checkpoints SET held_by = NULL WHERE code = $1 AND held_by = $2");
        query
            .bind(code.to_string())
            .bind(self.process().holder_id(Held::Rooms))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// Takes over those of the [`Reader::orphans`] that no other node has taken since. A commit that
    /// seems to fail may have worked, so after a failure it must be called with the same `codes`.
    pub(crate) async fn adopt_orphans(&self, codes: &[String]) -> Result<Vec<Adopted>> {
        let take = built(&[
            TAKE,
            "code IN (SELECT code FROM checkpoints WHERE code = ANY (string_to_array($2, ' '))
                      AND coalesce(held_by, $1) = $1 ORDER BY code FOR UPDATE)",
            TAKEN,
        ]);
        let take = take.bind(self.process().holder_id(Held::Rooms)).bind(codes.join(" "));
        let mut tx = self.begin().await?;
        let adopted = load(&mut tx, take).await?;
        tx.commit().await?;
        Ok(adopted)
    }
}
