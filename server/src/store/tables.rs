//! Leaderboards: one row for each nickname, by merit and then by age.

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    Nickname, Period, Placing, PlayerKey, Row, RunId, Table, TableQuery, Timestamp, printable,
};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row as _, SqliteConnection};

use super::{Result, Store, not_found, players, record};

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// 1970 began on a Thursday.
const DAYS_FROM_MONDAY_TO_EPOCH: i64 = 3;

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

impl Store {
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
        let mut tx = self.readers.begin().await?;
        let offset = match &query.around {
            Some(name) => {
                rows_above(&mut tx, board.id, span, name).await?.saturating_sub(limit / 2)
            }
            None => query.offset,
        };
        let mut rank = offset;
        let mut rows = sqlx::query(
            "SELECT r.id, n.name, r.merit, r.score, r.time_ms, r.extras, r.finished,
                    EXISTS (SELECT 1 FROM replays WHERE run_id = r.id) AS has_replay,
                    coalesce(p.key = ?, FALSE) AS is_own
             FROM (SELECT run_id, merit FROM bests WHERE board = ? AND days = ? AND first_day = ?
                   ORDER BY merit DESC, run_id LIMIT ? OFFSET ?) b
             JOIN runs r ON r.id = b.run_id
             JOIN nicknames n ON n.id = r.nickname_id
             LEFT JOIN players p ON p.id = n.player_id
             ORDER BY b.merit DESC, b.run_id",
        )
        .bind(viewer.as_ref().map(|key| &key.0[..]))
        .bind(board.id)
        .bind(span.days)
        .bind(span.first_day)
        .bind(limit + 1)
        .bind(offset)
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

/// How many rows stand above that of the nickname `name`.
async fn rows_above(db: &mut SqliteConnection, board: &str, span: Span, name: &str) -> Result<u32> {
    let absent = || not_found(format!("\"{}\" has no row in this table.", printable(name)));
    let nickname: Nickname = name.parse().map_err(|_| absent())?;
    let id = players::alike(&mut *db, &nickname).await?.first().ok_or_else(absent)?.id;
    let (merit, run): (i64, i64) = sqlx::query_as(
        "SELECT merit, run_id FROM bests
         WHERE board = ? AND days = ? AND first_day = ? AND nickname_id = ?",
    )
    .bind(board)
    .bind(span.days)
    .bind(span.first_day)
    .bind(id)
    .fetch_optional(&mut *db)
    .await?
    .ok_or_else(absent)?;
    rows_better_than(db, board, span, merit, RunId(run)).await
}

async fn rows_better_than(
    db: &mut SqliteConnection,
    board: &str,
    span: Span,
    merit: i64,
    run: RunId,
) -> Result<u32> {
    // Two counts, since each is then a plain range of the index.
    let query = sqlx::query_scalar(
        "SELECT (SELECT count(*) FROM bests
                 WHERE board = ?1 AND days = ?2 AND first_day = ?3 AND merit > ?4)
              + (SELECT count(*) FROM bests
                 WHERE board = ?1 AND days = ?2 AND first_day = ?3 AND merit = ?4 AND run_id < ?5)",
    );
    let query = query.bind(board).bind(span.days).bind(span.first_day).bind(merit).bind(run.0);
    Ok(query.fetch_one(db).await?)
}

/// Makes a named run its nickname's row in each period where it is their best.
pub(super) async fn enter(db: &mut SqliteConnection, run: RunId, now: Timestamp) -> Result<()> {
    let (board, finished): (String, i64) =
        (sqlx::query_as("SELECT board, finished FROM runs WHERE id = ?").bind(run.0))
            .fetch_one(&mut *db)
            .await?;
    for period in Period::ALL {
        let span = Span::containing(Timestamp(finished), period);
        sqlx::query(
            "INSERT INTO bests (board, days, first_day, nickname_id, merit, run_id)
             SELECT board, ?, ?, nickname_id, merit, id FROM runs WHERE id = ?
             ON CONFLICT DO UPDATE SET merit = excluded.merit, run_id = excluded.run_id
             WHERE (excluded.merit, -excluded.run_id) > (merit, -run_id)",
        )
        .bind(span.days)
        .bind(span.first_day)
        .bind(run.0)
        .execute(&mut *db)
        .await?;
        // Nobody can ask for a period that has ended.
        sqlx::query("DELETE FROM bests WHERE board = ? AND days = ? AND first_day < ?")
            .bind(&board)
            .bind(span.days)
            .bind(Span::containing(now, period).first_day)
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
            "INSERT INTO bests (board, days, first_day, nickname_id, merit, run_id)
             SELECT board, ?1, ?2, nickname_id, merit, id FROM (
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
    let (board, merit, nickname, is_best): (String, i64, String, bool) = sqlx::query_as(
        "SELECT r.board, r.merit, n.name, b.run_id = r.id FROM runs r
         JOIN nicknames n ON n.id = r.nickname_id
         JOIN bests b ON (b.board, b.days, b.first_day, b.nickname_id) = (r.board, 0, 0, n.id)
         WHERE r.id = ?",
    )
    .bind(run.0)
    .fetch_optional(&mut *db)
    .await?
    .ok_or_else(players::banned)?;
    let span = Span::containing(Timestamp(0), Period::All);
    // A better run of the same nickname is among those counted, and is no rival.
    let rank = rows_better_than(db, &board, span, merit, run).await? + u32::from(is_best);
    Ok(Placing { nickname, rank, is_best })
}
