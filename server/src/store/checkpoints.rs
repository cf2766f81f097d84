//! The checkpoints of open rooms. Each belongs to the process that plays its room, and once that has
//! ended, to the next one that starts.

use arcade_protocol::{PlayerKey, RoomCode, Timestamp, codec};
use arcade_rooms::Checkpoint;
use sqlx::{QueryBuilder, SqliteConnection};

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
    /// From the first on, as far as none is missing.
    pub(crate) pieces: Vec<Vec<u8>>,
}

/// Stores checkpoints of different rooms, as those of the process `holder`.
pub(super) async fn put(
    db: &mut SqliteConnection,
    all: &[(Timestamp, &Checkpoint)],
    holder: i64,
) -> Result<()> {
    let heads = all.iter().filter_map(|(at, kept)| Some((at, kept.code, kept.head.as_ref()?)));
    for some in statements(&heads.collect::<Vec<_>>()) {
        let mut query = QueryBuilder::new("INSERT INTO checkpoints ");
        query.push_values(some, |mut row, (at, code, head)| {
            row.push_bind(code.to_string())
                .push_bind((!head.is_last).then_some(holder))
                .push_bind(head.is_awaited)
                .push_bind(i64::from(head.strikes))
                .push_bind(at.0)
                .push_bind(&head.image);
        });
        query.push(
            " ON CONFLICT (code) DO UPDATE SET
              held_by = excluded.held_by, is_awaited = excluded.is_awaited,
              strikes = excluded.strikes, stored = excluded.stored, image = excluded.image",
        );
        query.build().execute(&mut *db).await?;
    }
    let pieces = all.iter().flat_map(|(_, kept)| {
        (i64::from(kept.first_piece)..)
            .zip(&kept.pieces)
            .map(|(number, piece)| (kept.code, number, &piece.0))
    });
    for some in statements(&pieces.collect::<Vec<_>>()) {
        let mut query = QueryBuilder::new("INSERT INTO checkpoint_pieces ");
        query.push_values(some, |mut row, &(code, number, piece)| {
            row.push_bind(code.to_string()).push_bind(number).push_bind(piece);
        });
        query.push(" ON CONFLICT (code, number) DO UPDATE SET piece = excluded.piece");
        query.build().execute(&mut *db).await?;
    }
    Ok(())
}

/// The rows of each statement. They come in only two lengths, so that each is prepared once.
fn statements<T>(rows: &[T]) -> Vec<&[T]> {
    let (many, rest) = rows.split_at(rows.len() / ROWS * ROWS);
    many.chunks(ROWS).chain(rest.chunks(1)).collect()
}

pub(super) async fn delete(db: &mut SqliteConnection, code: &str) -> Result<()> {
    for delete in
        ["DELETE FROM checkpoints WHERE code = $1", "DELETE FROM checkpoint_pieces WHERE code = $1"]
    {
        sqlx::query(delete).bind(code).execute(&mut *db).await?;
    }
    Ok(())
}

/// Deletes the checkpoints of the rooms that `player` is in.
pub(super) async fn delete_of(db: &mut SqliteConnection, player: PlayerKey) -> Result<()> {
    let query = sqlx::query_scalar("SELECT code FROM checkpoints WHERE image LIKE $1");
    let codes: Vec<String> =
        query.bind(format!("%{}%", codec::encode_json(&player))).fetch_all(&mut *db).await?;
    for code in codes {
        delete(db, &code).await?;
    }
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
        let take = sqlx::query_as(
            "UPDATE checkpoints SET held_by = $1, strikes = strikes + 1
             WHERE held_by IS NULL AND (is_awaited = $2 OR stored < $3) RETURNING code, strikes, image",
        );
        let take = take.bind(process.keeper()).bind(are_awaited).bind(now.0 - RESERVED_SECONDS);
        let (rooms, mut adopted): (Vec<(String, u32, String)>, _) =
            (take.fetch_all(&mut *tx).await?, Vec::new());
        for (code, strikes, image) in rooms {
            let query = sqlx::query_as(
                "SELECT number, piece FROM checkpoint_pieces WHERE code = $1 ORDER BY number",
            );
            let rows: Vec<(u32, Vec<u8>)> = query.bind(&code).fetch_all(&mut *tx).await?;
            let pieces = (0..)
                .zip(rows)
                .map_while(|(next, (number, piece))| (number == next).then_some(piece));
            adopted.extend(code.parse().map(|code| Adopted {
                code,
                strikes,
                image,
                pieces: pieces.collect(),
            }));
        }
        tx.commit().await?;
        Ok(adopted)
    }
}
