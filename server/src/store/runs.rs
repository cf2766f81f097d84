//! Finished runs: storing one, naming it, and keeping its replay.

use arcade_protocol::{
    BoardId, Day, NamedRun, Nickname, PlayerKey, RunId, RunRank, Timestamp, Token, UnnamedRun,
};
use arcade_rooms::{Peer, Run};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::sql::{built, flag, for_rows, row};
use super::{
    Reader, Result, SAME_RESULT_SECONDS, Store, Writer, dailies, extras, not_found, players,
    record, results, tables, token,
};

/// The rows of each all-time table whose replays are kept for good.
pub(super) const KEPT_REPLAYS: i64 = 100;
/// The most replays that go in one piece of work.
const PRUNED_REPLAYS: i64 = 128;
/// The most runs that are offered for a nickname at once.
const OFFERED_RUNS: i64 = 5;

fn is_secret(board: &str, now: Timestamp) -> bool {
    BoardId::find(board).is_some_and(|board| board.is_secret(now))
}

/// Stores a run that has no nickname yet, unless its game has a run already. One that came
/// later is of the same game, brought back and played on, and gives way to this.
pub(super) async fn add(
    db: &mut AnyConnection,
    player: i64,
    run: &Run,
    at: Timestamp,
) -> Result<bool> {
    let stored: Option<(i64, Option<i64>)> = sqlx::query_as(
        "INSERT INTO runs
            (token, player_id, awaits_name, board, merit, score, time_ms, extras, finished)
         VALUES ($1, $2, TRUE, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (token) DO UPDATE SET merit = $4, score = $5, time_ms = $6, extras = $7, finished = $8
         WHERE runs.finished > $9 AND NOT runs.is_removed RETURNING id, nickname_id",
    )
    .bind(&run.token.0[..])
    .bind(player)
    .bind(&run.board)
    .bind(run.record.merit)
    .bind(run.record.score)
    .bind(i64::from(run.record.time_ms))
    .bind(extras(&run.record))
    .bind(at.0)
    .bind(at.0 + SAME_RESULT_SECONDS)
    .fetch_optional(&mut *db)
    .await?;
    let Some((id, nickname)) = stored else { return Ok(false) };
    dailies::link_run(db, player, &run.board, id).await?;
    if let Some(nickname) = nickname {
        tables::rebuild_bests(db, nickname).await?;
    }
    let query = sqlx::query(
        "INSERT INTO replays (run_id, written, file)
         SELECT $1, (SELECT coalesce(max(written), 0) FROM replays) + $2, $3 WHERE $2 > 0
         ON CONFLICT (run_id) DO UPDATE SET written = excluded.written, file = excluded.file",
    );
    query.bind(id).bind(run.file.len() as i64).bind(&run.file).execute(db).await?;
    Ok(true)
}

/// Deletes some of the replays that are neither among the newest `recent_bytes` nor near the top
/// of a table, and tells whether there were any.
/// The column `written` is the total size of all replays that were ever stored, up to and with that one.
pub(super) async fn prune_replays(db: &mut AnyConnection, recent_bytes: u64) -> Result<bool> {
    let written = sqlx::query_scalar("SELECT coalesce(max(written), 0) FROM replays");
    let written: i64 = written.fetch_one(&mut *db).await?;
    // The newest stays whatever its size: it cannot be in a table yet.
    let older = written.saturating_sub_unsigned(recent_bytes.max(1));
    if older <= 0 {
        return Ok(false);
    }
    let boards: Vec<&str> = arcade_games::boards().map(|board| board.id).collect();
    let is_not_kept = |index| {
        format!(
            " AND run_id NOT IN (SELECT run_id FROM bests WHERE board = ${} AND days = 0
                                 AND first_day = 0 ORDER BY demerit, run_id LIMIT {KEPT_REPLAYS})",
            index + 3
        )
    };
    let query = built(&[
        "SELECT run_id FROM replays WHERE written <= $1",
        &(0..boards.len()).map(is_not_kept).collect::<String>(),
        " ORDER BY written LIMIT $2",
    ]);
    let query =
        boards.iter().fold(query.bind(older).bind(PRUNED_REPLAYS), |it, board| it.bind(board));
    let runs =
        query.try_map(|found| Ok(row![found.try_get::<i64, _>(0)?])).fetch_all(&mut *db).await?;
    let delete = "DELETE FROM replays WHERE run_id IN ({}) RETURNING run_id";
    Ok(!for_rows(db, delete, runs).await?.is_empty())
}

impl Writer {
    /// One piece of housekeeping: see [`prune_replays`].
    pub(crate) async fn prune_replays(&self, recent_bytes: u64) -> Result<bool> {
        prune_replays(&mut *self.pool.acquire().await?, recent_bytes).await
    }

    /// Enters a run in its tables. A run that has a nickname keeps it, so a retry is harmless.
    /// `admit` is asked before a nickname is claimed.
    pub(crate) async fn name_run(
        &self,
        player: PlayerKey,
        run: Token,
        nickname: &Nickname,
        admit: players::Admit<'_>,
    ) -> Result<RunRank> {
        let mut tx = self.begin().await?;
        // An update, so that another node that names it waits until this one is done.
        let (id, player_id, named, board): (i64, i64, Option<i64>, String) = sqlx::query_as(
            "UPDATE runs SET awaits_name = FALSE
             WHERE token = $1 AND player_id = (SELECT coalesce(paired_with, id) FROM players WHERE key = $2)
               AND NOT is_removed RETURNING id, player_id, nickname_id, board",
        )
        .bind(&run.0[..])
        .bind(&player.0[..])
        .fetch_optional(&mut *tx)
        .await?
        .ok_or_else(|| not_found("This server does not have that run."))?;
        if named.is_none() {
            let nickname = players::claim(&mut tx, player_id, nickname, admit).await?;
            dailies::check_is_first(&mut tx, &board, nickname).await?;
            let query = sqlx::query("UPDATE runs SET nickname_id = $1 WHERE id = $2");
            query.bind(nickname).bind(id).execute(&mut *tx).await?;
            tables::enter(&mut tx, &board, RunId(id)).await?;
            results::announce(&mut tx, &[], Some(RunId(id))).await?;
        }
        // PostgreSQL counts a table's rows as they are committed.
        tx.commit().await?;
        tables::placing(&mut *self.pool.acquire().await?, RunId(id)).await
    }

    /// Stops offering a run for a nickname.
    pub(crate) async fn skip_name(&self, player: PlayerKey, run: Token) -> Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET awaits_name = FALSE
             WHERE token = $1 AND player_id = (SELECT coalesce(paired_with, id) FROM players WHERE key = $2)",
        );
        query.bind(&run.0[..]).bind(&player.0[..]).execute(&self.pool).await?;
        Ok(())
    }
}

impl Reader {
    /// A run that has a nickname, which is not banned.
    pub(crate) async fn run(&self, id: RunId, now: Timestamp) -> Result<NamedRun> {
        let query = sqlx::query(
            "SELECT board, name, merit, score, time_ms, extras, finished,
                    EXISTS (SELECT 1 FROM replays WHERE run_id = r.id) AS has_replay
             FROM runs r JOIN nicknames n ON n.id = nickname_id WHERE r.id = $1 AND NOT banned",
        );
        let row = (query.bind(id.0).fetch_optional(&self.pool).await?)
            .ok_or_else(|| not_found(format!("This server has no run {}.", id.0)))?;
        let board: String = row.try_get("board")?;
        Ok(NamedRun {
            id,
            nickname: row.try_get("name")?,
            record: record(&row)?,
            finished: Timestamp(row.try_get("finished")?),
            has_replay: flag(&row, "has_replay")? && !is_secret(&board, now),
            board,
        })
    }

    pub(super) async fn unnamed_runs(&self, player: PlayerKey) -> Result<Vec<UnnamedRun>> {
        let query = sqlx::query(
            "SELECT token, board, merit, score, time_ms, extras FROM runs
             WHERE awaits_name AND player_id = (SELECT id FROM players WHERE key = $1)
             ORDER BY id DESC LIMIT $2",
        );
        let rows = query.bind(&player.0[..]).bind(OFFERED_RUNS).try_map(|row: AnyRow| {
            Ok(UnnamedRun {
                run: token(&row)?,
                board: row.try_get("board")?,
                record: record(&row)?,
            })
        });
        Ok(rows.fetch_all(&self.pool).await?)
    }
}

impl Store {
    /// The replay file of a run whose nickname is not banned. Files can be large, so they are read
    /// one at a time, which leaves a reader for everything else.
    pub(crate) async fn replay(&self, peer: Peer, run: RunId, now: Timestamp) -> Result<Vec<u8>> {
        let _turn = self.replay_turns.acquire(peer).await;
        let reader = self.reader(peer).await;
        let query = sqlx::query_as(
            "SELECT board, file FROM replays JOIN runs r ON r.id = run_id
             JOIN nicknames n ON n.id = nickname_id WHERE run_id = $1 AND NOT banned",
        );
        let (board, file): (String, _) = (query.bind(run.0).fetch_optional(&reader.pool).await?)
            .ok_or_else(|| not_found(format!("This server has no replay of run {}.", run.0)))?;
        if is_secret(&board, now) {
            let minutes = Day::GRACE_MINUTES;
            let why =
                format!("A daily's replay is secret until {minutes} minutes after midnight UTC.");
            return Err(not_found(why));
        }
        Ok(file)
    }
}
