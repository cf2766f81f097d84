//! Giving a player several keys, one for each device.

use arcade_protocol::{PairingCode, PlayerKey, Refusal, Timestamp};
use arcade_rooms::Owner;
use sqlx::AnyConnection;

use super::players::player_id;
use super::sql::Flag;
use super::{Reader, Result, Writer, invalid, not_found};

/// The most keys of one player. A browser that has lost its storage comes back with a new one.
const KEYS: i64 = 100;

/// Each gives player `$1` what player `$2` has. Runs with a nickname follow it.
const HAND_OVER: [&str; 11] = [
    "UPDATE players SET paired_with = $1 WHERE id = $2 OR paired_with = $2",
    "UPDATE players SET is_organiser = TRUE WHERE id = $1 AND (SELECT is_organiser FROM players WHERE id = $2)",
    "UPDATE nicknames SET player_id = $1 WHERE player_id = $2",
    "UPDATE runs SET player_id = $1 WHERE player_id = $2 AND awaits_name",
    "UPDATE saves SET player_id = $1 WHERE player_id = $2",
    "UPDATE match_players SET player_id = $1 WHERE player_id = $2",
    "INSERT INTO daily_tries (player_id, day, board, run_id)
     SELECT $1, day, board, run_id FROM daily_tries WHERE player_id = $2 ON CONFLICT DO NOTHING",
    "DELETE FROM daily_tries WHERE player_id <> $1 AND player_id = $2",
    "INSERT INTO achievements (player_id, id, earned)
     SELECT $1, id, earned FROM achievements WHERE player_id = $2
     ON CONFLICT (player_id, id) DO UPDATE SET earned = excluded.earned
     WHERE excluded.earned < achievements.earned",
    "DELETE FROM achievements WHERE player_id <> $1 AND player_id = $2",
    "UPDATE pairing_codes SET used = 1 WHERE player_id IN ($1, $2)",
];

/// Makes `code` the one that adds a key to `player`, whose device then goes by `nickname`.
pub(super) async fn offer(
    db: &mut AnyConnection,
    player: i64,
    nickname: Option<&str>,
    code: PairingCode,
    until: Timestamp,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO pairing_codes (player_id, code, expires, used, nickname) VALUES ($1, $2, $3, 0, $4)
         ON CONFLICT (player_id) DO UPDATE SET code = $2, expires = $3, used = 0, nickname = $4",
    );
    query.bind(player).bind(code.to_string()).bind(until.0).bind(nickname).execute(db).await?;
    Ok(())
}

impl Reader {
    /// Refuses `code` unless it is `player`'s own and still works, so it tells nothing of others'.
    pub(crate) async fn check_pairing(
        &self,
        player: PlayerKey,
        code: PairingCode,
        now: Timestamp,
    ) -> Result<()> {
        let query = sqlx::query(
            "SELECT c.code FROM players p
             JOIN pairing_codes c ON c.player_id = coalesce(p.paired_with, p.id)
             WHERE p.key = $1 AND c.code = $2 AND c.expires > $3 AND c.used = 0",
        );
        let found = query.bind(&player.0[..]).bind(code.to_string()).bind(now.0);
        let spent = || not_found("That code has been used or replaced, or is too old.");
        found.fetch_optional(&self.pool).await?.map(drop).ok_or_else(spent)
    }
}

impl Writer {
    /// Makes `code` the one that adds a key to `owner`, who goes by `nickname`.
    pub(crate) async fn offer_pairing(
        &self,
        owner: &Owner,
        nickname: Option<&str>,
        code: PairingCode,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.begin().await?;
        let player = player_id(&mut tx, owner).await?;
        let until = Timestamp(now.0 + 60 * PairingCode::MINUTES);
        offer(&mut tx, player, nickname, code, until).await?;
        Ok(tx.commit().await?)
    }

    /// Joins `owner` to the player whose code this is, and gives the nickname that came with it, or
    /// else that player's first. Repeating it changes nothing.
    pub(crate) async fn pair(
        &self,
        owner: &Owner,
        code: PairingCode,
        now: Timestamp,
    ) -> Result<Option<String>> {
        let wrong = || {
            not_found("That code is wrong, used or too old. Show a new one on the other device.")
        };
        // Looking first, so that a guess holds no other writer up.
        let query = sqlx::query("SELECT code FROM pairing_codes WHERE code = $1");
        query.bind(code.to_string()).fetch_optional(&self.pool).await?.ok_or_else(wrong)?;
        let mut tx = self.begin_exclusive().await?;
        let joiner = player_id(&mut tx, owner).await?;
        let query = sqlx::query_as(
            "SELECT player_id, used, coalesce(nickname, (
                 SELECT name FROM nicknames n WHERE n.player_id = c.player_id AND NOT banned
                 ORDER BY id LIMIT 1))
             FROM pairing_codes c
             WHERE code = $1 AND expires > $2 AND (used = 0 OR player_id = $3)",
        );
        let found = query.bind(code.to_string()).bind(now.0).bind(joiner);
        let (player, used, nickname): (i64, i64, _) =
            found.fetch_optional(&mut *tx).await?.ok_or_else(wrong)?;
        if used > 0 {
            return Ok(nickname);
        } else if player == joiner {
            return Err(invalid("That is your own code. Enter it on the other device."));
        }
        let query = sqlx::query_scalar(
            "SELECT count(*) FROM players WHERE paired_with IN ($1, $2) AND NOT is_dropped",
        );
        let paired: i64 = query.bind(player).bind(joiner).fetch_one(&mut *tx).await?;
        let query =
            sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM bans WHERE player_id IN ($1, $2))");
        if let Flag(true) = query.bind(player).bind(joiner).fetch_one(&mut *tx).await? {
            return Err(invalid("A banned player cannot pair devices."));
        } else if paired + 2 > KEYS {
            return Err(Refusal::Limit(format!("A player has at most {KEYS} devices.")).into());
        }
        for statement in HAND_OVER {
            sqlx::query(statement).bind(player).bind(joiner).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        Ok(nickname)
    }
}
