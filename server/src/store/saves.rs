//! Unfinished games: those that a player saved, and those that were cut off.

use arcade_protocol::{PlayerKey, SaveId, SaveInfo, Shelf, Timestamp};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::{Result, Store, StoreError, extras, not_found, players, record};
use crate::errand::Unfinished;

/// A player keeps this many saves, and as many cut-off games.
const KEPT_GAMES: u32 = 5;

fn gone() -> StoreError {
    not_found("That game is no longer on this server.")
}

impl Store {
    /// Stores a game, and lets go of the player's oldest.
    pub(crate) async fn keep_game(
        &self,
        game: &Unfinished,
        cut_off: bool,
        now: Timestamp,
    ) -> Result<()> {
        let (replay, record) = (game.recording.replay(), game.recording.game().record());
        let mut tx = self.begin().await?;
        let player = players::enrol(&mut tx, game.player).await?;
        sqlx::query(
            "INSERT INTO saves
                (player_id, cut_off, ranked, game, merit, score, time_ms, extras, stored, file)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(player)
        .bind(cut_off)
        .bind(game.ranked)
        .bind(replay.setup().rules().0)
        .bind(record.merit)
        .bind(record.score)
        .bind(record.time_ms)
        .bind(extras(&record))
        .bind(now.0)
        .bind(replay.to_bytes())
        .execute(&mut *tx)
        .await?;
        let oldest = sqlx::query(
            "DELETE FROM saves WHERE id IN (SELECT id FROM saves WHERE player_id = ? AND cut_off = ?
                                            ORDER BY id DESC LIMIT -1 OFFSET ?)",
        );
        oldest.bind(player).bind(cut_off).bind(KEPT_GAMES).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// The unfinished replay of one of `player`'s games.
    pub(crate) async fn saved_file(&self, player: PlayerKey, save: SaveId) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar(
            "SELECT file FROM saves s JOIN players p ON p.id = player_id WHERE s.id = ? AND key = ?",
        );
        query.bind(save.0).bind(&player.0[..]).fetch_optional(&self.readers).await?.ok_or_else(gone)
    }

    /// Notes that a game is being continued, and tells whether this continuation is ranked. No
    /// later one is, and a cut-off game has no later one.
    pub(crate) async fn begin_continuation(&self, player: PlayerKey, save: SaveId) -> Result<bool> {
        let mut tx = self.begin().await?;
        let query = sqlx::query_as(
            "SELECT ranked, cut_off FROM saves s JOIN players p ON p.id = player_id
             WHERE s.id = ? AND key = ?",
        );
        let found = query.bind(save.0).bind(&player.0[..]).fetch_optional(&mut *tx).await?;
        let (ranked, cut_off): (bool, bool) = found.ok_or_else(gone)?;
        let change = if cut_off {
            "DELETE FROM saves WHERE id = ?"
        } else {
            "UPDATE saves SET ranked = FALSE WHERE id = ?"
        };
        sqlx::query(change).bind(save.0).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(ranked)
    }

    pub(crate) async fn discard_game(&self, player: PlayerKey, save: SaveId) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM saves WHERE id = ? AND player_id = (SELECT id FROM players WHERE key = ?)",
        );
        query.bind(save.0).bind(&player.0[..]).execute(&self.writer).await?;
        Ok(())
    }

    /// All that is kept for `player`.
    pub(crate) async fn shelf(&self, player: PlayerKey) -> Result<Shelf> {
        Ok(Shelf {
            saves: self.games(player, false).await?,
            cut_off: self.games(player, true).await?,
            unnamed: self.unnamed_runs(player).await?,
            achievements: self.achievements(player).await?,
        })
    }

    async fn games(&self, player: PlayerKey, cut_off: bool) -> Result<Vec<SaveInfo>> {
        let query = sqlx::query(
            "SELECT s.id, ranked, game, merit, score, time_ms, extras, stored
             FROM saves s JOIN players p ON p.id = player_id
             WHERE key = ? AND cut_off = ? ORDER BY s.id DESC",
        );
        let games = query.bind(&player.0[..]).bind(cut_off).try_map(|row: SqliteRow| {
            Ok(SaveInfo {
                id: SaveId(row.try_get("id")?),
                game: row.try_get("game")?,
                stored: Timestamp(row.try_get("stored")?),
                record: record(&row)?,
                ranked: row.try_get("ranked")?,
            })
        });
        Ok(games.fetch_all(&self.readers).await?)
    }
}
