//! The checkpoints of open rooms. Each belongs to the process that plays its room, and once that has
//! ended, to the next one that starts.

use arcade_protocol::{PlayerKey, RoomCode, Timestamp, codec};
use arcade_rooms::Checkpoint;
use sqlx::{QueryBuilder, Row, SqliteConnection};

use super::{Reader, Result, Writer};

/// How long a checkpoint is left for a process of the kind that wrote it: as long as its clients dial.
const RESERVED_SECONDS: i64 = 10 * 60;
/// So many share a statement, which spares each a trip to the database's thread.
const ROWS: usize = 16;

/// A room that this process has taken over.
pub(crate) struct Adopted {
    pub(crate) code: RoomCode,
    /// With this start.
    pub(crate) strikes: u32,
    pub(crate) image: String,
    /// `None` if one is missing.
    pub(crate) full_pieces: Option<Vec<Vec<u8>>>,
    pub(crate) last_piece: Vec<u8>,
}

/// Stores checkpoints of different rooms, as those of the process `holder`.
pub(super) async fn put(
    db: &mut SqliteConnection,
    all: &[(Timestamp, &Checkpoint)],
    holder: i64,
) -> Result<()> {
    // Only two lengths, so that each statement is prepared once.
    let (chunks, rest) = all.split_at(all.len() / ROWS * ROWS);
    for some in chunks.chunks(ROWS).chain(rest.chunks(1)) {
        let mut query = QueryBuilder::new("INSERT INTO checkpoints ");
        query.push_values(some, |mut row, (at, kept)| {
            row.push_bind(kept.code.to_string())
                .push_bind((!kept.is_last).then_some(holder))
                .push_bind(kept.is_awaited)
                .push_bind(i64::from(kept.strikes))
                .push_bind(at.0)
                .push_bind(&kept.image)
                .push_bind(i64::from(kept.first_piece) + kept.pieces.len() as i64 - 1)
                .push_bind(kept.pieces.last().map(|piece| &piece.0));
        });
        query.push(
            " ON CONFLICT (code) DO UPDATE SET
              held_by = excluded.held_by, is_awaited = excluded.is_awaited,
              strikes = excluded.strikes, stored = excluded.stored, image = excluded.image,
              full_pieces = excluded.full_pieces, last_piece = excluded.last_piece",
        );
        query.build().execute(&mut *db).await?;
    }
    for (_, kept) in all {
        let full = kept.pieces.split_last().map_or(&[][..], |(_, full)| full);
        for (number, piece) in (i64::from(kept.first_piece)..).zip(full) {
            let query = sqlx::query(
                "INSERT INTO checkpoint_pieces VALUES ($1, $2, $3)
                 ON CONFLICT (code, number) DO UPDATE SET piece = excluded.piece",
            );
            query.bind(kept.code.to_string()).bind(number).bind(&piece.0).execute(&mut *db).await?;
        }
    }
    Ok(())
}

pub(super) async fn delete(db: &mut SqliteConnection, code: RoomCode) -> Result<()> {
    let query = sqlx::query("DELETE FROM checkpoints WHERE code = $1");
    query.bind(code.to_string()).execute(db).await?;
    Ok(())
}

/// Deletes the checkpoints of the rooms that `player` is in.
pub(super) async fn delete_of(db: &mut SqliteConnection, player: PlayerKey) -> Result<()> {
    let query = sqlx::query("DELETE FROM checkpoints WHERE image LIKE $1");
    query.bind(format!("%{}%", codec::encode_json(&player))).execute(db).await?;
    Ok(())
}

impl Reader {
    pub(crate) async fn has_checkpoints(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM checkpoints)");
        Ok(query.fetch_one(&self.pool).await?)
    }
}

impl Writer {
    /// Takes over the rooms that no other process plays, for one whose rooms `are_awaited` or not.
    pub(crate) async fn adopt_rooms(
        &self,
        are_awaited: bool,
        now: Timestamp,
    ) -> Result<Vec<Adopted>> {
        let (process, mut tx) = (&self.folder.process, self.begin().await?);
        let holders = sqlx::query_scalar(
            "SELECT DISTINCT held_by FROM checkpoints WHERE held_by IS NOT NULL",
        );
        for holder in holders.fetch_all(&mut *tx).await? {
            if !process.is_other_keeper(holder) {
                let release =
                    sqlx::query("UPDATE checkpoints SET held_by = NULL WHERE held_by = $1");
                release.bind(holder).execute(&mut *tx).await?;
            }
        }
        let take = sqlx::query(
            "UPDATE checkpoints SET held_by = $1, strikes = strikes + 1
             WHERE held_by IS NULL AND (is_awaited = $2 OR stored < $3)
             RETURNING code, strikes, image, full_pieces, last_piece",
        );
        let take = take.bind(process.keeper()).bind(are_awaited).bind(now.0 - RESERVED_SECONDS);
        let mut adopted = Vec::new();
        for row in take.fetch_all(&mut *tx).await? {
            let (code, count): (&str, i64) = (row.try_get("code")?, row.try_get("full_pieces")?);
            let mut full_pieces = Vec::new();
            if count > 0 {
                let pieces = sqlx::query_scalar(
                    "SELECT piece FROM checkpoint_pieces WHERE code = $1 AND number < $2 ORDER BY number",
                );
                full_pieces = pieces.bind(code).bind(count).fetch_all(&mut *tx).await?;
            }
            let full_pieces = (full_pieces.len() as i64 == count).then_some(full_pieces);
            let Ok(code) = code.parse() else { continue };
            let (strikes, image) = (row.try_get("strikes")?, row.try_get("image")?);
            adopted.push(Adopted {
                code,
                strikes,
                image,
                full_pieces,
                last_piece: row.try_get("last_piece")?,
            });
        }
        tx.commit().await?;
        Ok(adopted)
    }
}
