//! The leaderboards of teams: one row for each team, by merit and then by age.
//!
//! Their rows are in `team_bests`. They have no stretches, so a rank is a count of the rows above.

use arcade_games::team::team_boards;
use arcade_protocol::{Nickname, PastPlayer, PlayerKey, Row, RunId, RunRank, Timestamp, printable};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row as _};

use super::history::{PLAYER_COLUMNS, past_player};
use super::sql::{Flag, Unsigned, built, flag, for_rows, row};
use super::tables::{TableId, absent};
use super::{Reader, Result, key_of, not_found, players, record};

impl Reader {
    /// The boards of teams that have a row of all time, in their order.
    pub(crate) async fn team_boards_in_use(&self) -> Result<Vec<String>> {
        let select = "SELECT column2 FROM (VALUES {}) asked
                      WHERE (SELECT demerit FROM team_bests WHERE board = column2 AND days = 0
                             AND first_day = 0 ORDER BY demerit LIMIT 1) IS NOT NULL
                      ORDER BY column1";
        let boards = (0_i64..).zip(team_boards()).map(|(index, board)| row![index, board.id]);
        let rows = for_rows(&mut *self.pool.acquire().await?, select, boards.collect()).await?;
        Ok(rows.iter().map(|row| row.try_get(0)).collect::<sqlx::Result<_>>()?)
    }

    /// Where the latest run of `player` on `board` stands in the all-time table.
    pub(crate) async fn team_rank(&self, player: PlayerKey, board: &str) -> Result<RunRank> {
        let none = || not_found(format!("You have no run in \"{}\".", printable(board)));
        let board = team_boards().find(|known| known.id == board).ok_or_else(none)?.id;
        let mut tx = self.snapshot().await?;
        let query = sqlx::query_as(
            "SELECT r.match_id, -merit, (SELECT b.match_id = r.match_id FROM team_bests b
                                         WHERE b.team_id = r.team_id AND b.board = $2 AND days = 0)
             FROM match_players s JOIN team_runs r ON r.match_id = s.match_id
             WHERE player_id = (SELECT coalesce(paired_with, id) FROM players WHERE key = $1) AND board = $2
             ORDER BY s.match_id DESC LIMIT 1",
        );
        let latest = query.bind(&player.0[..]).bind(board).fetch_optional(&mut *tx).await?;
        let (id, demerit, is_best): (i64, i64, Option<Flag>) = latest.ok_or_else(none)?;
        let Flag(is_best) = is_best.ok_or_else(|| not_found("A name in your team is banned."))?;
        let seats = built(&[
            "SELECT ",
            PLAYER_COLUMNS,
            " FROM match_players LEFT JOIN nicknames n ON n.id = nickname_id
              WHERE match_id = $1 ORDER BY seat",
        ]);
        let members = seats.bind(id).try_map(|row| past_player(&row)).fetch_all(&mut *tx).await?;
        // The count includes the team's own better run, which must not lower this one's rank.
        let above = rows_better_than(&mut tx, TableId::all_time(board), (demerit, id)).await?;
        let rank = above + u32::from(is_best);
        Ok(RunRank { nickname: PastPlayer::labels(&members), rank, is_best })
    }
}

/// At most `limit` rows, from `offset` on.
pub(super) async fn rows(
    db: &mut AnyConnection,
    table: TableId<'_>,
    offset: u32,
    limit: u32,
    viewer: Option<PlayerKey>,
) -> Result<Vec<Row>> {
    let query = built(&[
        "SELECT m.id, merit, score, r.time_ms, extras, finished,
                EXISTS (SELECT 1 FROM match_replays WHERE match_id = m.id) AS has_replay,
                coalesce(p.key = $1, FALSE) AS is_own, ",
        PLAYER_COLUMNS,
        " FROM (SELECT demerit, match_id FROM team_bests WHERE board = $2 AND days = $3 AND first_day = $4
                ORDER BY demerit, match_id LIMIT $5 OFFSET $6) b
          JOIN team_runs r ON r.match_id = b.match_id
          JOIN matches m ON m.id = b.match_id
          JOIN match_players s ON s.match_id = b.match_id
          LEFT JOIN nicknames n ON n.id = s.nickname_id
          LEFT JOIN players p ON p.id = coalesce(n.player_id, s.player_id)
          ORDER BY b.demerit, b.match_id, seat",
    ]);
    let query = query.bind(key_of(viewer)).bind(table.board).bind(table.days).bind(table.first_day);
    let seats = query.bind(i64::from(limit)).bind(i64::from(offset)).fetch_all(db).await?;
    let (mut rows, mut rank) = (Vec::new(), offset);
    let id = |seat: &AnyRow| seat.try_get::<i64, _>("id").ok();
    for seats in seats.chunk_by(|a, b| id(a) == id(b)) {
        let members: Vec<_> = seats.iter().map(past_player).collect::<sqlx::Result<_>>()?;
        rank = rank.saturating_add(1);
        rows.push(Row {
            rank,
            run: RunId(seats[0].try_get("id")?),
            nickname: PastPlayer::labels(&members),
            record: record(&seats[0])?,
            finished: Timestamp(seats[0].try_get("finished")?),
            has_replay: flag(&seats[0], "has_replay")?,
            is_own: seats.iter().any(|seat| flag(seat, "is_own").is_ok_and(|is_own| is_own)),
            members,
        });
    }
    Ok(rows)
}

/// How many rows stand above the best one that has the nickname `name`, or a guest of just that name.
pub(super) async fn rows_above(
    db: &mut AnyConnection,
    table: TableId<'_>,
    name: &str,
) -> Result<u32> {
    let nickname: Nickname = name.parse().map_err(|_| absent(name))?;
    let id = players::alike(db, &nickname).await?.first().map(|found| found.id);
    // In this order SQLite starts from the player's matches, and not from the whole table.
    let query = sqlx::query_as(
        "SELECT demerit, b.match_id FROM (
             SELECT match_id FROM match_players WHERE is_public AND nickname_id = $4
             UNION SELECT match_id FROM match_players WHERE guest_name = $5) own
         CROSS JOIN team_bests b
         WHERE b.match_id = own.match_id AND board = $1 AND days = $2 AND first_day = $3
         ORDER BY demerit, b.match_id LIMIT 1",
    );
    let query = query.bind(table.board).bind(table.days).bind(table.first_day);
    let place = query.bind(id).bind(nickname.as_str()).fetch_optional(&mut *db).await?;
    rows_better_than(db, table, place.ok_or_else(|| absent(name))?).await
}

async fn rows_better_than(
    db: &mut AnyConnection,
    table: TableId<'_>,
    (demerit, id): (i64, i64),
) -> Result<u32> {
    let query = sqlx::query_scalar(
        "SELECT count(*) FROM team_bests
         WHERE board = $1 AND days = $2 AND first_day = $3 AND (demerit, match_id) < ($4, $5)",
    );
    let query = query.bind(table.board).bind(table.days).bind(table.first_day);
    Ok(query.bind(demerit).bind(id).fetch_one(db).await.map(|Unsigned(rows)| rows)?)
}
