//! Leaderboards: one row for each nickname, by merit and then by age.
//!
//! Their rows are in `bests`, sorted by `(demerit, run_id)`. The demerit is the merit negated, so that
//! both ascend. Triggers divide each leaderboard into `stretches` of at most 2,048 rows, and keep
//! their lengths. A rank is then a sum of lengths and a short count, however long the leaderboard is.

use arcade_games::team::TeamBoards;
use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    BoardId, Day, Nickname, Page, Period, PlayerKey, Row, RunId, RunRank, Table, TableQuery,
    Timestamp, printable,
};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyExecutor, Row as _};

use super::sql::{Flag, Unsigned, flag, from_row};
use super::{Reader, Result, StoreError, key_of, not_found, players, record, team_tables};

/// A leaderboard as `bests` names it: its board, and its period's length and first day.
#[derive(Clone, Copy)]
pub(super) struct TableId<'a> {
    pub(super) board: &'a str,
    pub(super) days: i64,
    pub(super) first_day: i64,
}

impl<'a> TableId<'a> {
    pub(super) fn all_time(board: &'a str) -> Self {
        Self { board, days: 0, first_day: 0 }
    }

    fn containing(board: &'a str, day: Day, period: Period) -> Self {
        match period {
            Period::All => Self::all_time(board),
            Period::Week => Self { board, days: 7, first_day: day.monday().0.into() },
            Period::Day => Self { board, days: 1, first_day: day.0.into() },
        }
    }
}

#[derive(Clone, Copy)]
struct SortKey {
    demerit: i64,
    run_id: i64,
}

from_row!(SortKey { column: demerit, run_id });

impl SortKey {
    const ABOVE_ALL: Self = Self { demerit: i64::MIN, run_id: 0 };
    const BELOW_ALL: Self = Self { demerit: i64::MAX, run_id: i64::MAX };
}

impl Reader {
    /// A page of a table, as `viewer` sees it. Its period is the one that holds `day`.
    pub(crate) async fn table(
        &self,
        query: &TableQuery,
        day: Option<Day>,
        viewer: Option<PlayerKey>,
        now: Timestamp,
    ) -> Result<Table> {
        let id = BoardId::find(&query.board).ok_or_else(|| {
            let known: Vec<&str> = arcade_games::boards().map(|board| board.id).collect();
            let sizes = |TeamBoards { boards: [least, .., most], .. }: &TeamBoards| {
                format!("{} to {}", least.id, most.id)
            };
            let teams: Vec<String> = TeamBoards::ALL.iter().map(sizes).collect();
            let (asked, known, teams) =
                (printable(&query.board), known.join(", "), teams.join(", "));
            not_found(format!("There is no board \"{asked}\". The boards are: {known}, {teams}."))
        })?;
        let period = if id.daily.is_some() { Period::All } else { query.period };
        let table = TableId::containing(&query.board, day.unwrap_or(Day::of(now)), period);
        let limit = query.limit.unwrap_or(id.layout.top.into()).clamp(1, TABLE_ROWS);
        // One transaction, so that the rank and the rows are of the same moment.
        let mut tx = self.snapshot().await?;
        let is_for_teams = id.layout.is_for_teams();
        let offset = match &query.around {
            Some(name) if is_for_teams => {
                team_tables::rows_above(&mut tx, table, name).await?.saturating_sub(limit / 2)
            }
            Some(name) => rows_above(&mut tx, table, name).await?.saturating_sub(limit / 2),
            None => query.offset,
        };
        let mut rows = match is_for_teams {
            true => team_tables::rows(&mut tx, table, offset, limit + 1, viewer).await?,
            false => rows(&mut tx, table, offset, limit + 1, viewer).await?,
        };
        rows.iter_mut().for_each(|row| row.has_replay &= !id.is_secret(now));
        let Page { items: rows, more } = Page::of(rows, limit);
        Ok(Table { board: query.board.clone(), period: query.period, rows, more })
    }
}

/// At most `limit` rows, from `offset` on.
async fn rows(
    db: &mut AnyConnection,
    table: TableId<'_>,
    offset: u32,
    limit: u32,
    viewer: Option<PlayerKey>,
) -> Result<Vec<Row>> {
    let mut rank = offset;
    let (from, skipped) = stretch_with(db, table, offset).await?;
    let rows = sqlx::query(
        "SELECT r.id, n.name, r.merit, r.score, r.time_ms, r.extras, r.finished,
                EXISTS (SELECT 1 FROM replays WHERE run_id = r.id) AS has_replay,
                coalesce(p.key = $1, FALSE) AS is_own
         FROM (SELECT demerit, run_id FROM bests
               WHERE board = $2 AND days = $3 AND first_day = $4 AND (demerit, run_id) >= ($5, $6)
               ORDER BY demerit, run_id LIMIT $7 OFFSET $8) b
         JOIN runs r ON r.id = b.run_id
         JOIN nicknames n ON n.id = r.nickname_id
         LEFT JOIN players p ON p.id = n.player_id
         ORDER BY b.demerit, b.run_id",
    )
    .bind(key_of(viewer))
    .bind(table.board)
    .bind(table.days)
    .bind(table.first_day)
    .bind(from.demerit)
    .bind(from.run_id)
    .bind(i64::from(limit))
    .bind(i64::from(offset - skipped))
    .try_map(|row: AnyRow| {
        rank = rank.saturating_add(1);
        Ok(Row {
            rank,
            run: RunId(row.try_get("id")?),
            nickname: row.try_get("name")?,
            record: record(&row)?,
            finished: Timestamp(row.try_get("finished")?),
            has_replay: flag(&row, "has_replay")?,
            is_own: flag(&row, "is_own")?,
            members: Vec::new(),
        })
    })
    .fetch_all(db)
    .await?;
    Ok(rows)
}

pub(super) fn absent(name: &str) -> StoreError {
    not_found(format!("\"{}\" is not in this ranking.", printable(name)))
}

/// Where the stretch starts that holds the row at `offset`, and how many rows stand above it.
async fn stretch_with(
    db: &mut AnyConnection,
    table: TableId<'_>,
    offset: u32,
) -> Result<(SortKey, u32)> {
    if offset == 0 {
        return Ok((SortKey::ABOVE_ALL, 0));
    }
    let query = sqlx::query_as(
        "SELECT demerit, run_id, through - length FROM (
             SELECT demerit, run_id, length, sum(length) OVER (ORDER BY demerit, run_id) AS through
             FROM stretches WHERE board = $1 AND days = $2 AND first_day = $3) summed
         WHERE $4 BETWEEN through - length AND through - 1 LIMIT 1",
    );
    let query =
        query.bind(table.board).bind(table.days).bind(table.first_day).bind(i64::from(offset));
    let found = query.fetch_optional(db).await?;
    Ok(found.map_or((SortKey::BELOW_ALL, offset), |(demerit, run_id, Unsigned(above))| {
        (SortKey { demerit, run_id }, above)
    }))
}

/// How many rows stand above that of the nickname `name`.
async fn rows_above(db: &mut AnyConnection, table: TableId<'_>, name: &str) -> Result<u32> {
    let absent = || absent(name);
    let nickname: Nickname = name.parse().map_err(|_| absent())?;
    let id = players::alike(db, &nickname).await?.first().ok_or_else(absent)?.id;
    let query = sqlx::query_as(
        "SELECT demerit, run_id FROM bests
         WHERE board = $1 AND days = $2 AND first_day = $3 AND nickname_id = $4",
    );
    let query = query.bind(table.board).bind(table.days).bind(table.first_day).bind(id);
    let place = query.fetch_optional(&mut *db).await?.ok_or_else(absent)?;
    rows_better_than(db, table, place).await
}

async fn rows_better_than(
    db: &mut AnyConnection,
    table: TableId<'_>,
    place: SortKey,
) -> Result<u32> {
    // 2048 is the longest stretch. With the upper bound in place of that limit,
    // PostgreSQL would scan all that tie.
    let query = sqlx::query_scalar(
        "WITH begun AS (SELECT demerit, run_id, length FROM stretches
                        WHERE board = $1 AND days = $2 AND first_day = $3
                          AND (demerit, run_id) <= ($4, $5))
         SELECT (SELECT sum(length) FROM begun) - own.length
              + (SELECT count(*) FROM (
                     SELECT demerit, run_id FROM bests WHERE board = $1 AND days = $2 AND first_day = $3
                       AND (demerit, run_id) >= (own.demerit, own.run_id)
                     ORDER BY demerit, run_id LIMIT 2048) stretch
                 WHERE (demerit, run_id) < ($4, $5))
         FROM (SELECT demerit, run_id, length FROM begun ORDER BY demerit DESC, run_id DESC LIMIT 1) own",
    );
    let query = query.bind(table.board).bind(table.days).bind(table.first_day);
    let query = query.bind(place.demerit).bind(place.run_id);
    Ok(query.fetch_one(db).await.map(|Unsigned(rows)| rows)?)
}

/// Makes a named run its nickname's row in each period where it is their best.
pub(super) async fn enter(db: &mut AnyConnection, board: &str, run: RunId) -> Result<()> {
    let finished = sqlx::query_scalar("SELECT finished FROM runs WHERE id = $1").bind(run.0);
    let finished: i64 = finished.fetch_one(&mut *db).await?;
    for period in Period::ALL {
        let table = TableId::containing(board, Day::of(Timestamp(finished)), period);
        sqlx::query(
            "INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
             SELECT $1, $2, $3, nickname_id, -merit, id FROM runs WHERE id = $4
             ON CONFLICT (board, days, first_day, nickname_id)
             DO UPDATE SET demerit = excluded.demerit, run_id = excluded.run_id
             WHERE (excluded.demerit, excluded.run_id) < (bests.demerit, bests.run_id)",
        )
        .bind(table.board)
        .bind(table.days)
        .bind(table.first_day)
        .bind(run.0)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// Works out a nickname's best run of each period again. A banned one gets no rows.
pub(super) async fn rebuild_bests(db: &mut AnyConnection, nickname: i64) -> Result<()> {
    let delete = sqlx::query("DELETE FROM bests WHERE nickname_id = $1");
    delete.bind(nickname).execute(&mut *db).await?;
    let query = sqlx::query(
        "INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
         SELECT board, days, first_day, $1, -merit, id FROM (
             SELECT id, board, merit, days, first_day, row_number() OVER (
                 PARTITION BY board, days, first_day ORDER BY merit DESC, id) AS place
             FROM (SELECT r.id, board, merit, days, CASE days WHEN 0 THEN 0
                          ELSE finished / 86400 - (finished / 86400 + 3) % days END AS first_day
                   FROM runs r JOIN nicknames n ON n.id = nickname_id,
                        (SELECT 0 AS days UNION SELECT 1 UNION SELECT 7) periods
                   WHERE nickname_id = $1 AND NOT banned) dated) placed
         WHERE place = 1",
    );
    query.bind(nickname).execute(db).await?;
    Ok(())
}

/// The rows of an all-time table.
pub(super) async fn length(db: impl AnyExecutor<'_>, board: &str) -> Result<u32> {
    let query = sqlx::query_scalar(
        "SELECT coalesce(sum(length), 0) FROM stretches WHERE board = $1 AND days = 0",
    );
    Ok(query.bind(board).fetch_one(db).await.map(|Unsigned(rows)| rows)?)
}

/// Where a named run stands in its all-time table.
pub(super) async fn placing(db: &mut AnyConnection, run: RunId) -> Result<RunRank> {
    let (board, demerit, nickname, Flag(is_best)): (String, i64, String, Flag) = sqlx::query_as(
        "SELECT r.board, -r.merit, n.name, b.run_id = r.id FROM runs r
         JOIN nicknames n ON n.id = r.nickname_id
         JOIN bests b ON (b.board, b.days, b.first_day, b.nickname_id) = (r.board, 0, 0, n.id)
         WHERE r.id = $1",
    )
    .bind(run.0)
    .fetch_optional(&mut *db)
    .await?
    .ok_or_else(players::banned)?;
    // The count includes the nickname's own better run, which must not lower this one's rank.
    let place = SortKey { demerit, run_id: run.0 };
    let rank = rows_better_than(db, TableId::all_time(&board), place).await? + u32::from(is_best);
    Ok(RunRank { nickname, rank, is_best })
}
