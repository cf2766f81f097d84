//! Finished runs: storing one, naming it, and keeping its replay.

use arcade_protocol::{Nickname, PlayerKey, RunId, Timestamp, Token, UnnamedRun};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection};

use super::{Result, Store, extras, not_found, players, record, tables};
use crate::errand::{Naming, Run};

/// The rows of each all-time table whose replays are kept for good.
const KEPT_REPLAYS: u32 = 100;
/// The most runs that are offered for a nickname at once.
const OFFERED_RUNS: u32 = 5;

impl Store {
    /// Stores a run that has no nickname yet. Storing it again changes nothing.
    pub(crate) async fn add_run(&self, run: &Run, now: Timestamp, recent_bytes: u64) -> Result<()> {
        let mut tx = self.begin().await?;
        let player = players::enrol(&mut tx, run.player).await?;
        let id: Option<i64> = sqlx::query_scalar(
            "INSERT INTO runs
                (token, player_id, awaits_name, board, merit, score, time_ms, extras, finished)
             VALUES (?, ?, TRUE, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
        )
        .bind(&run.token.0[..])
        .bind(player)
        .bind(run.board)
        .bind(run.record.merit)
        .bind(run.record.score)
        .bind(run.record.time_ms)
        .bind(extras(&run.record))
        .bind(now.0)
        .fetch_optional(&mut *tx)
        .await?;
        if let Some(id) = id {
            add_replay(&mut tx, id, &run.replay.to_bytes(), recent_bytes).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Enters a run in its tables. A run that has a nickname keeps it, so a retry is harmless.
    pub(crate) async fn name_run(
        &self,
        player: PlayerKey,
        run: Token,
        nickname: &Nickname,
        may_claim: bool,
        now: Timestamp,
    ) -> Result<Naming> {
        let mut tx = self.begin().await?;
        let (id, named): (i64, Option<i64>) = sqlx::query_as(
            "SELECT r.id, r.nickname_id FROM runs r JOIN players p ON p.id = r.player_id
             WHERE r.token = ? AND p.key = ?",
        )
        .bind(&run.0[..])
        .bind(&player.0[..])
        .fetch_optional(&mut *tx)
        .await?
        .ok_or_else(|| not_found("This server does not have that run."))?;
        let mut claimed = false;
        if named.is_none() {
            let (nickname, is_new) = players::claim(&mut tx, player, nickname).await?;
            if is_new && !may_claim {
                tx.rollback().await?;
                return Ok(Naming::Unclaimed);
            }
            claimed = is_new;
            sqlx::query("UPDATE runs SET nickname_id = ?, awaits_name = FALSE WHERE id = ?")
                .bind(nickname)
                .bind(id)
                .execute(&mut *tx)
                .await?;
            tables::enter(&mut tx, RunId(id), now).await?;
        }
        let placing = tables::placing(&mut tx, RunId(id)).await?;
        tx.commit().await?;
        Ok(Naming::Placed { placing, claimed })
    }

    /// Stops offering a run for a nickname.
    pub(crate) async fn skip_name(&self, player: PlayerKey, run: Token) -> Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET awaits_name = FALSE
             WHERE token = ? AND player_id = (SELECT id FROM players WHERE key = ?)",
        );
        query.bind(&run.0[..]).bind(&player.0[..]).execute(&self.writer).await?;
        Ok(())
    }

    pub(super) async fn unnamed_runs(&self, player: PlayerKey) -> Result<Vec<UnnamedRun>> {
        let query = sqlx::query(
            "SELECT token, board, merit, score, time_ms, extras FROM runs
             WHERE awaits_name AND player_id = (SELECT id FROM players WHERE key = ?)
             ORDER BY id DESC LIMIT ?",
        );
        let rows = query.bind(&player.0[..]).bind(OFFERED_RUNS).try_map(|row: SqliteRow| {
            let token =
                row.try_get::<&[u8], _>("token")?.try_into().map_err(sqlx::Error::decode)?;
            Ok(UnnamedRun {
                run: Token(token),
                board: row.try_get("board")?,
                record: record(&row)?,
            })
        });
        Ok(rows.fetch_all(&self.readers).await?)
    }

    /// The replay file of a run whose nickname is not banned.
    pub(crate) async fn replay(&self, run: RunId) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar(
            "SELECT file FROM replays JOIN runs r ON r.id = run_id
             JOIN nicknames n ON n.id = nickname_id WHERE run_id = ? AND NOT banned",
        );
        (query.bind(run.0).fetch_optional(&self.readers).await?)
            .ok_or_else(|| not_found(format!("This server has no replay of run {}.", run.0)))
    }
}

/// Stores a replay, and lets go of those that are neither recent nor near the top of a table.
async fn add_replay(db: &mut SqliteConnection, run: i64, file: &[u8], recent: u64) -> Result<()> {
    let written: i64 = sqlx::query_scalar(
        "INSERT INTO replays (run_id, written, file)
         SELECT ?1, coalesce(max(written), 0) + length(?2), ?2 FROM replays RETURNING written",
    )
    .bind(run)
    .bind(file)
    .fetch_one(&mut *db)
    .await?;
    // The newest stays whatever its size: it cannot be in a table yet.
    let older = written.saturating_sub_unsigned(recent.max(1));
    if older <= 0 {
        return Ok(());
    }
    let boards: Vec<&str> = arcade_games::boards().map(|board| board.id).collect();
    sqlx::query(
        "DELETE FROM replays WHERE written <= ? AND run_id NOT IN (
             SELECT r.id FROM json_each(?) boards JOIN runs r ON r.id IN (
                 SELECT run_id FROM bests WHERE board = boards.value AND days = 0 AND first_day = 0
                 ORDER BY demerit, run_id LIMIT ?))",
    )
    .bind(older)
    .bind(arcade_protocol::codec::encode_json(&boards))
    .bind(KEPT_REPLAYS)
    .execute(db)
    .await?;
    Ok(())
}
