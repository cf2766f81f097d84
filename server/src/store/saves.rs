//! Unfinished games: those that a player saved, and those that were cut off, which is to say stored
//! because they were interrupted.
//!
//! A game that is being continued stays here as a cut-off copy, until a newer state of it is
//! committed. So a crash of the server takes it back no further than to where it was loaded.
//! That copy names the process that holds it, so that a second window does not continue it too.

use arcade_protocol::{Day, PlayerKey, SaveId, SaveInfo, Shelf, Timestamp, Token, codec};
use arcade_rooms::StoredGame;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::sql::flag;
use super::{Held, Reader, Result, StoreError, Turn, Writer, extras, not_found, record, token};

/// A player keeps this many saves, and as many cut-off games.
const KEPT_GAMES: i64 = 5;

pub(crate) fn gone() -> StoreError {
    not_found("That game is no longer on this server.")
}

pub(super) async fn delete_cut_off_copy(db: &mut AnyConnection, token: Token) -> Result<()> {
    let query = sqlx::query("DELETE FROM saves WHERE token = $1 AND cut_off");
    query.bind(&token.0[..]).execute(db).await?;
    Ok(())
}

/// Gives a save its ranked continuation back, if that is the cut-off `game` and has not moved since
/// it was loaded. The copy then still has the save's file. True if it was so.
async fn undo_load(db: &mut AnyConnection, game: &StoredGame) -> Result<bool> {
    if !(game.cut_off && game.ranked) {
        return Ok(false);
    }
    let query = sqlx::query(
        "UPDATE saves SET ranked = TRUE, token = $1 WHERE id = (
             SELECT max(s.id) FROM saves c JOIN saves s ON s.player_id = c.player_id
             WHERE c.token = $1 AND c.cut_off AND c.time_ms = $2
               AND NOT s.cut_off AND NOT s.ranked AND s.file = c.file)",
    );
    let query = query.bind(&game.token.0[..]).bind(i64::from(game.record.time_ms));
    query.execute(&mut *db).await?;
    // A query of its own, so that a repeated write adds no cut-off game beside the save.
    let query =
        sqlx::query("SELECT 1 FROM saves WHERE token = $1 AND NOT cut_off AND time_ms = $2");
    let query = query.bind(&game.token.0[..]).bind(i64::from(game.record.time_ms));
    Ok(query.fetch_optional(db).await?.is_some())
}

/// The game with `token` has a run. A save of it is left only by a restore, or if its player was told
/// that it failed and played on. It stays for practice.
pub(super) async fn end_game(db: &mut AnyConnection, token: Token) -> Result<()> {
    delete_cut_off_copy(db, token).await?;
    let query = sqlx::query("UPDATE saves SET ranked = FALSE WHERE token = $1");
    query.bind(&token.0[..]).execute(db).await?;
    Ok(())
}

/// Stores a game in place of its older copies, and deletes the player's oldest.
pub(super) async fn add(
    db: &mut AnyConnection,
    player: i64,
    game: &StoredGame,
    at: Timestamp,
) -> Result<bool> {
    if undo_load(db, game).await? {
        return delete_cut_off_copy(db, game.token).await.map(|()| true);
    }
    // A file only grows as its game goes on, so a longer one is from a room that came further.
    let longest = if game.cut_off { game.file.len() as i64 } else { i64::MAX };
    let older = sqlx::query("DELETE FROM saves WHERE token = $1 AND length(file) <= $2");
    older.bind(&game.token.0[..]).bind(longest).execute(&mut *db).await?;
    let is_added = insert(db, player, game, at, None).await?;
    // An attempt at a daily stays for as long as it can count.
    let oldest = sqlx::query(
        "DELETE FROM saves WHERE player_id = $1 AND cut_off = $2 AND NOT (ranked AND coalesce(daily >= $4, FALSE))
         AND id NOT IN (
             SELECT id FROM saves WHERE player_id = $1 AND cut_off = $2 ORDER BY id DESC LIMIT $3)",
    );
    let oldest = oldest.bind(player).bind(game.cut_off).bind(KEPT_GAMES);
    oldest.bind(Day::of(at).plus(-1).0).execute(db).await?;
    Ok(is_added)
}

/// Adds a game, unless a copy of it is there. One that has a run already was brought back by
/// mistake, and can only be saved for practice.
pub(super) async fn insert(
    db: &mut AnyConnection,
    player: i64,
    game: &StoredGame,
    at: Timestamp,
    held_by: Option<i64>,
) -> Result<bool> {
    let added = sqlx::query(
        "INSERT INTO saves
            (token, player_id, cut_off, ranked, game, merit, score, time_ms, extras, stored, file,
              daily, held_by)
         SELECT $1, $2, $3, $4 AND NOT has_run, $5, $6, $7, $8, $9, $10, $11, $12, $13
         FROM (SELECT EXISTS (SELECT 1 FROM runs WHERE token = $1) AS has_run) known
         WHERE NOT ($3 AND has_run) AND NOT EXISTS (SELECT 1 FROM saves WHERE token = $1)
         ON CONFLICT DO NOTHING",
    )
    .bind(&game.token.0[..])
    .bind(player)
    .bind(game.cut_off)
    .bind(game.ranked)
    .bind(&game.rules)
    .bind(game.record.merit)
    .bind(game.record.score)
    .bind(i64::from(game.record.time_ms))
    .bind(extras(&game.record))
    .bind(at.0)
    .bind(&game.file)
    .bind(game.daily.map(|day| day.0))
    .bind(held_by)
    .execute(db)
    .await?;
    Ok(added.rows_affected() > 0)
}

impl Writer {
    /// Tells whether a continuation of a stored game is ranked, and the token of its cut-off copy
    /// if it has one.
    ///
    /// A save's one ranked continuation moves to such a copy, along with the save's token. The save
    /// gets the token `fresh`, and stays for practice. If that copy has never been played on, since the
    /// answer to its commit was lost, and `is_offered`, loading the save takes it up.
    pub(crate) async fn continue_game(
        &self,
        player: PlayerKey,
        save: SaveId,
        fresh: Token,
        is_offered: impl Fn(Token) -> bool,
    ) -> Result<(bool, Option<Token>)> {
        let query = sqlx::query(
            "SELECT token, ranked, cut_off, held_by FROM saves s JOIN players p ON p.id = s.player_id
             WHERE s.id = $1 AND p.key = $2",
        );
        let row = query.bind(save.0).bind(&player.0[..]).fetch_optional(&self.pool).await?;
        let row = row.ok_or_else(gone)?;
        let (token, ranked): (Token, bool) = (token(&row)?, flag(&row, "ranked")?);
        if flag(&row, "cut_off")? {
            self.hold(save, &row, player).await?;
            return Ok((ranked, Some(token)));
        }
        let copies = sqlx::query(
            "SELECT c.id, c.token, c.held_by FROM saves s JOIN saves c ON c.player_id = s.player_id
             WHERE s.id = $1 AND NOT s.ranked AND c.cut_off AND c.ranked AND c.file = s.file",
        );
        if let Some(copy) = copies.bind(save.0).fetch_optional(&self.pool).await?
            && let copied = super::token(&copy)?
            && is_offered(copied)
        {
            match self.hold(SaveId(copy.try_get("id")?), &copy, player).await {
                Err(StoreError::Refused(_)) => {}
                held => return held.map(|()| (true, Some(copied))),
            }
        }
        let is_first = ranked && self.move_to_copy(save, token, fresh).await?;
        Ok((is_first, is_first.then_some(token)))
    }

    /// Takes over the cut-off game in `row`, unless it is another process's to play.
    async fn hold(&self, save: SaveId, row: &AnyRow, player: PlayerKey) -> Result<()> {
        let holder: Option<i64> = row.try_get("held_by")?;
        let take = sqlx::query(
            "UPDATE saves SET held_by = $1 WHERE id = $2 AND held_by IS NOT DISTINCT FROM $3",
        );
        let take = take.bind(self.process().holder_id(Held::Games)).bind(save.0).bind(holder);
        if self.is_elsewhere(row, player).await?
            || take.execute(&self.pool).await?.rows_affected() == 0
        {
            return Err(not_found("That game is being played in another window."));
        }
        Ok(())
    }

    /// Lets any process continue the cut-off game with `token` again.
    pub(crate) async fn release_game(&self, token: Token) -> Result<()> {
        let query =
            sqlx::query("UPDATE saves SET held_by = NULL WHERE token = $1 AND held_by = $2");
        query
            .bind(&token.0[..])
            .bind(self.process().holder_id(Held::Games))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// False if another process has taken the save's ranked continuation.
    async fn move_to_copy(&self, save: SaveId, token: Token, fresh: Token) -> Result<bool> {
        let mut tx = self.begin().await?;
        let spend =
            sqlx::query("UPDATE saves SET ranked = FALSE, token = $1 WHERE id = $2 AND ranked");
        if spend.bind(&fresh.0[..]).bind(save.0).execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let copy = sqlx::query(
            "INSERT INTO saves
                (token, player_id, cut_off, ranked, game, merit, score, time_ms, extras, stored, file,
                 held_by)
             SELECT $1, player_id, TRUE, TRUE, game, merit, score, time_ms, extras, stored, file, $3
             FROM saves WHERE id = $2 ON CONFLICT DO NOTHING",
        );
        let holder = self.process().holder_id(Held::Games);
        copy.bind(&token.0[..]).bind(save.0).bind(holder).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(true)
    }

    pub(crate) async fn discard_game(&self, player: PlayerKey, save: SaveId) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM saves WHERE id = $1 AND player_id = (SELECT id FROM players WHERE key = $2)",
        );
        query.bind(save.0).bind(&player.0[..]).execute(&self.pool).await?;
        Ok(())
    }
}

impl Reader {
    /// The unfinished replay of one of `player`'s games, and the day whose challenge it is.
    pub(crate) async fn saved_file(
        &self,
        player: PlayerKey,
        save: SaveId,
    ) -> Result<(Vec<u8>, Option<Day>)> {
        let query = sqlx::query_as(
            "SELECT file, daily FROM saves s JOIN players p ON p.id = s.player_id
             WHERE s.id = $1 AND p.key = $2",
        );
        let found = query.bind(save.0).bind(&player.0[..]).fetch_optional(&self.pool).await?;
        found.map(|(file, day): (_, Option<i32>)| (file, day.map(Day))).ok_or_else(gone)
    }

    /// All that is kept for `player`, with the cut-off games for which `is_offered` holds and that
    /// no other process is playing.
    pub(crate) async fn shelf(
        &self,
        player: PlayerKey,
        is_offered: impl Fn(Token) -> bool,
    ) -> Result<Shelf> {
        let query = sqlx::query(
            "SELECT s.id, token, cut_off, ranked, game, merit, score, time_ms, extras, stored, held_by
             FROM saves s JOIN players p ON p.id = s.player_id WHERE p.key = $1 ORDER BY s.id DESC",
        );
        let mut shelf = Shelf::default();
        for row in query.bind(&player.0[..]).fetch_all(&self.pool).await? {
            match flag(&row, "cut_off")? {
                false => shelf.saves.push(save_info(&row)?),
                true if self.is_elsewhere(&row, player).await? => {}
                true if is_offered(token(&row)?) => shelf.cut_off.push(save_info(&row)?),
                true => {}
            }
        }
        let unnamed = self.unnamed_runs(player).await?;
        Ok(Shelf { unnamed, achievements: self.achievements(player).await?, ..shelf })
    }
}

impl<const WRITES: bool> Turn<WRITES> {
    /// Whether another process plays the cut-off game in `row`, or has left a checkpoint of it. The
    /// row is then out of date, and that room may yet go on.
    async fn is_elsewhere(&self, row: &AnyRow, player: PlayerKey) -> Result<bool> {
        if self.process().is_other(Held::Games, row.try_get("held_by")?) {
            return Ok(true);
        }
        let query = sqlx::query(
            "SELECT 1 FROM checkpoints WHERE soloist = $1 AND held_by IS DISTINCT FROM $2 AND image LIKE $3",
        );
        let query = query.bind(&player.0[..]).bind(self.process().holder_id(Held::Rooms));
        let with_token = format!("%{}%", codec::encode_json(&token(row)?));
        Ok(query.bind(with_token).fetch_optional(&self.pool).await?.is_some())
    }
}

fn save_info(row: &AnyRow) -> sqlx::Result<SaveInfo> {
    Ok(SaveInfo {
        id: SaveId(row.try_get("id")?),
        game: row.try_get("game")?,
        stored: Timestamp(row.try_get("stored")?),
        record: record(row)?,
        ranked: flag(row, "ranked")?,
    })
}
