//! Leaderboards: one row for each nickname, by merit and then by age.

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    Nickname, Period, Placing, PlayerKey, Row, RunId, Table, TableQuery, Timestamp, printable,
};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row as _, SqliteConnection};

use super::{Reader, Result, Writer, not_found, players, record};

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// 1970 began on a Thursday.
const DAYS_FROM_MONDAY_TO_EPOCH: i64 = 3;
/// The most rows of past periods that go in one piece of work.
const PRUNED_ROWS: i64 = 256;

/// A period as the `bests` table names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    days: i64,
    first_day: i64,
}

impl Span {
    fn containing(time: Timestamp, period: Period) -> Self {
        let day = time.0.div_euclid(SECONDS_PER_DAY);
        let weekday = (day + DAYS_FROM_MONDAY_TO_EPOCH).rem_euclid(7);
        match period {
            Period::All => Self { days: 0, first_day: 0 },
            Period::Week => Self { days: 7, first_day: day - weekday },
            Period::Day => Self { days: 1, first_day: day },
        }
    }
}

/// A place in the order of a table.
#[derive(Clone, Copy, sqlx::FromRow)]
struct Place {
    demerit: i64,
    run_id: i64,
}

impl Place {
    const ABOVE_ALL: Self = Self { demerit: i64::MIN, run_id: 0 };
    const BELOW_ALL: Self = Self { demerit: i64::MAX, run_id: i64::MAX };
}

impl Writer {
    /// One piece of housekeeping: deletes some rows of periods that have ended, which nobody can
    /// ask for, and tells whether there were any.
    pub(crate) async fn prune_past_periods(&self, now: Timestamp) -> Result<bool> {
        let spans = [Period::Day, Period::Week].map(|period| Span::containing(now, period));
        for (board, span) in arcade_games::boards().flat_map(|b| spans.map(|span| (b.id, span))) {
            // Looking first spares the write lock when there is nothing to do.
            let any = sqlx::query(
                "SELECT 1 FROM bests WHERE board = $1 AND days = $2 AND first_day < $3 LIMIT 1",
            );
            let any = any.bind(board).bind(span.days).bind(span.first_day);
            if any.fetch_optional(&self.pool).await?.is_some() {
                let delete = sqlx::query(
                    "DELETE FROM bests WHERE (board, days, first_day, nickname_id) IN (
                         SELECT board, days, first_day, nickname_id FROM bests
                         WHERE board = $1 AND days = $2 AND first_day < $3 LIMIT $4)",
                );
                let delete = delete.bind(board).bind(span.days).bind(span.first_day);
                delete.bind(PRUNED_ROWS).execute(&self.pool).await?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Reader {
    /// A page of a table, as `viewer` sees it.
    pub(crate) async fn table(
        &self,
        query: &TableQuery,
        viewer: Option<PlayerKey>,
        now: Timestamp,
    ) -> Result<Table> {
        let board =
            arcade_games::boards().find(|board| board.id == query.board).ok_or_else(|| {
                let known: Vec<&str> = arcade_games::boards().map(|board| board.id).collect();
                let (asked, known) = (printable(&query.board), known.join(", "));
                not_found(format!("There is no board \"{asked}\". The boards are: {known}."))
            })?;
        let span = Span::containing(now, query.period);
        let limit = query.limit.unwrap_or(board.top.into()).clamp(1, TABLE_ROWS);
        // One transaction, so that the rank and the rows are of the same moment.
        let mut tx = self.pool.begin().await?;
        let offset = match &query.around {
            Some(name) => {
                rows_above(&mut tx, board.id, span, name).await?.saturating_sub(limit / 2)
            }
            None => query.offset,
        };
        let mut rank = offset;
        let (from, skipped) = stretch_with(&mut tx, board.id, span, offset).await?;
        let mut rows = sqlx::query(
            "SELECT r.id, n.name, r.merit, r.score, r.time_ms, r.extras, r.finished,
                    EXISTS (SELECT 1 FROM replays WHERE run_id = r.id) AS has_replay,
                    coalesce(p.key = ?, FALSE) AS is_own
             FROM (SELECT demerit, run_id FROM bests
                   WHERE board = ? AND days = ? AND first_day = ? AND (demerit, run_id) >= (?, ?)
                   ORDER BY demerit, run_id LIMIT ? OFFSET ?) b
             JOIN runs r ON r.id = b.run_id
             JOIN nicknames n ON n.id = r.nickname_id
             LEFT JOIN players p ON p.id = n.player_id
             ORDER BY b.demerit, b.run_id",
        )
        .bind(viewer.as_ref().map(|key| &key.0[..]))
        .bind(board.id)
        .bind(span.days)
        .bind(span.first_day)
        .bind(from.demerit)
        .bind(from.run_id)
        .bind(limit + 1)
        .bind(offset - skipped)
        .try_map(|row: SqliteRow| {
            rank = rank.saturating_add(1);
            Ok(Row {
                rank,
                run: RunId(row.try_get("id")?),
                nickname: row.try_get("name")?,
                record: record(&row)?,
                finished: Timestamp(row.try_get("finished")?),
                has_replay: row.try_get("has_replay")?,
                is_own: row.try_get("is_own")?,
            })
        })
        .fetch_all(&mut *tx)
        .await?;
        let more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        Ok(Table { board: board.id.to_owned(), period: query.period, rows, more })
    }
}

/// Where the stretch starts that holds the row at `offset`, and how many rows stand above it.
async fn stretch_with(
    db: &mut SqliteConnection,
    board: &str,
    span: Span,
    offset: u32,
) -> Result<(Place, u32)> {
    if offset == 0 {
        return Ok((Place::ABOVE_ALL, 0));
    }
    let query = sqlx::query_as(
        "SELECT demerit, run_id, through - length FROM (
             SELECT *, sum(length) OVER (ORDER BY demerit, run_id) AS through FROM stretches
             WHERE board = ? AND days = ? AND first_day = ?)
         WHERE ? BETWEEN through - length AND through - 1 LIMIT 1",
    );
    let query = query.bind(board).bind(span.days).bind(span.first_day).bind(offset);
    let found = query.fetch_optional(db).await?;
    Ok(found.map_or((Place::BELOW_ALL, offset), |(demerit, run_id, above)| {
        (Place { demerit, run_id }, above)
    }))
}

/// How many rows stand above that of the nickname `name`.
async fn rows_above(db: &mut SqliteConnection, board: &str, span: Span, name: &str) -> Result<u32> {
    let absent = || not_found(format!("\"{}\" has no row in this table.", printable(name)));
    let nickname: Nickname = name.parse().map_err(|_| absent())?;
    let id = players::alike(&mut *db, &nickname).await?.first().ok_or_else(absent)?.id;
    let place = sqlx::query_as(
        "SELECT demerit, run_id FROM bests
         WHERE board = ? AND days = ? AND first_day = ? AND nickname_id = ?",
    )
    .bind(board)
    .bind(span.days)
    .bind(span.first_day)
    .bind(id)
    .fetch_optional(&mut *db)
    .await?
    .ok_or_else(absent)?;
    rows_better_than(db, board, span, place).await
}

async fn rows_better_than(
    db: &mut SqliteConnection,
    board: &str,
    span: Span,
    place: Place,
) -> Result<u32> {
    let query = sqlx::query_scalar(
        "WITH begun AS (SELECT demerit, run_id, length FROM stretches
                        WHERE board = ?1 AND days = ?2 AND first_day = ?3
                          AND (demerit, run_id) <= (?4, ?5))
         SELECT (SELECT sum(length) FROM begun) - own.length
              + (SELECT count(*) FROM bests WHERE board = ?1 AND days = ?2 AND first_day = ?3
                   AND (demerit, run_id) >= (own.demerit, own.run_id)
                   AND (demerit, run_id) < (?4, ?5))
         FROM (SELECT * FROM begun ORDER BY demerit DESC, run_id DESC LIMIT 1) own",
    );
    let query = query.bind(board).bind(span.days).bind(span.first_day);
    let query = query.bind(place.demerit).bind(place.run_id);
    Ok(query.fetch_one(db).await?)
}

/// Makes a named run its nickname's row in each period where it is their best.
pub(super) async fn enter(db: &mut SqliteConnection, run: RunId) -> Result<()> {
    let finished = sqlx::query_scalar("SELECT finished FROM runs WHERE id = $1").bind(run.0);
    let finished: i64 = finished.fetch_one(&mut *db).await?;
    for period in Period::ALL {
        let span = Span::containing(Timestamp(finished), period);
        sqlx::query(
            "INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
             SELECT board, ?, ?, nickname_id, -merit, id FROM runs WHERE id = ?
             ON CONFLICT DO UPDATE SET demerit = excluded.demerit, run_id = excluded.run_id
             WHERE (excluded.demerit, excluded.run_id) < (demerit, run_id)",
        )
        .bind(span.days)
        .bind(span.first_day)
        .bind(run.0)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// Gives a nickname that has no rows its best run of each current period, unless it is banned.
pub(super) async fn enter_all(
    db: &mut SqliteConnection,
    nickname: i64,
    now: Timestamp,
) -> Result<()> {
    for period in Period::ALL {
        let span = Span::containing(now, period);
        sqlx::query(
            "INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
             SELECT board, ?1, ?2, nickname_id, -merit, id FROM (
                 SELECT r.*, row_number() OVER (PARTITION BY board ORDER BY merit DESC, r.id) AS place
                 FROM runs r JOIN nicknames n ON n.id = nickname_id
                 WHERE nickname_id = ?3 AND NOT banned AND finished >= ?4)
             WHERE place = 1",
        )
        .bind(span.days)
        .bind(span.first_day)
        .bind(nickname)
        .bind(span.first_day * SECONDS_PER_DAY)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// Where a named run stands in its all-time table.
pub(super) async fn placing(db: &mut SqliteConnection, run: RunId) -> Result<Placing> {
    let (board, demerit, nickname, is_best): (String, i64, String, bool) = sqlx::query_as(
        "SELECT r.board, -r.merit, n.name, b.run_id = r.id FROM runs r
         JOIN nicknames n ON n.id = r.nickname_id
         JOIN bests b ON (b.board, b.days, b.first_day, b.nickname_id) = (r.board, 0, 0, n.id)
         WHERE r.id = ?",
    )
    .bind(run.0)
    .fetch_optional(&mut *db)
    .await?
    .ok_or_else(players::banned)?;
    let span = Span::containing(Timestamp(0), Period::All);
    // The count includes the nickname's own better run, which must not lower this one's rank.
    let place = Place { demerit, run_id: run.0 };
    let rank = rows_better_than(db, &board, span, place).await? + u32::from(is_best);
    Ok(Placing { nickname, rank, is_best })
}

#[cfg(test)]
mod tests {
    use arcade_rooms::Peer;
    use sqlx::Executor;

    use super::*;
    use crate::Store;

    /// Every run's nickname is its id. Merits are spread by a prime, and tie often.
    const FILL: &str = "
        INSERT INTO players (id, key) VALUES (1, x'00');
        WITH RECURSIVE n (id) AS (VALUES (1) UNION ALL SELECT id + 1 FROM n WHERE id < 9000)
        INSERT INTO nicknames SELECT id, 1, id, FALSE, id, id FROM n;
        INSERT INTO runs
        SELECT id, CAST(name AS BLOB), 1, id, FALSE, 'snake', id * 7919 % 13, 0, 0, '{}', 0
        FROM nicknames;
        INSERT INTO bests SELECT board, 0, 0, id, -merit, id FROM runs;";

    #[tokio::test]
    async fn past_periods_go_in_small_pieces_and_current_ones_stay() {
        let store = Store::in_memory().await.unwrap();
        let days = "INSERT INTO bests SELECT board, 1, id % 2, id, -merit, id FROM runs";
        for fill in [FILL, days] {
            store.writer.execute(fill).await.unwrap();
        }
        let (writer, mut pieces) = (store.writer(Peer::SERVER).await.unwrap(), 0);
        while writer.prune_past_periods(Timestamp(SECONDS_PER_DAY)).await.unwrap() {
            pieces += 1;
        }
        let left = sqlx::query_as("SELECT days, first_day, count(*) FROM bests GROUP BY 1, 2");
        let left: Vec<(i64, i64, i64)> = left.fetch_all(&store.readers).await.unwrap();
        assert_eq!((left, pieces), (vec![(0, 0, 9000), (1, 1, 4500)], 18));
    }

    #[tokio::test]
    async fn ranks_and_pages_of_a_long_table_stay_true_as_rows_come_move_and_go() {
        let store = Store::in_memory().await.unwrap();
        for change in [
            FILL,
            "UPDATE bests SET demerit = -20 WHERE run_id % 3 = 0",
            "DELETE FROM bests WHERE demerit < -8",
            "INSERT INTO bests VALUES ('snake', 0, 0, 3, -30, 3)",
            "DELETE FROM bests",
        ] {
            store.writer.execute(change).await.unwrap();
            let order = sqlx::query_as("SELECT demerit, run_id FROM bests ORDER BY 1, 2");
            let order: Vec<Place> = order.fetch_all(&store.readers).await.unwrap();
            let lengths = sqlx::query_scalar("SELECT length FROM stretches");
            let lengths: Vec<u32> = lengths.fetch_all(&store.readers).await.unwrap();
            assert!(lengths.iter().all(|length| (1..=2048).contains(length)), "{lengths:?}");
            let ends = lengths.iter().scan(0, |end, length| {
                *end += length;
                Some(*end)
            });
            for offset in ends.flat_map(|end| [end - 1, end, end + 1]).chain([0]) {
                let query = TableQuery { offset, limit: Some(3), ..TableQuery::top("snake") };
                let rows = store
                    .reader(Peer::SERVER)
                    .await
                    .table(&query, None, Timestamp(0))
                    .await
                    .unwrap()
                    .rows;
                let expected = order.iter().skip(offset as usize).take(3).map(|row| row.run_id);
                assert!(rows.iter().map(|row| row.run.0).eq(expected), "{change}: {offset}");
                if let Some(&place) = order.get(offset as usize) {
                    let mut db = store.readers.acquire().await.unwrap();
                    let span = Span::containing(Timestamp(0), Period::All);
                    let above = rows_better_than(&mut db, "snake", span, place).await.unwrap();
                    assert_eq!(above, offset, "{change}");
                }
            }
        }
    }
}
