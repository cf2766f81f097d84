//! What an operator does to a whole player: their keys, their right to organise, and their erasure.

use arcade_protocol::{Nickname, PairingCode, PlayerKey, Timestamp, codec};
use sqlx::AnyConnection;

use super::sql::{Flag, flag, player_key};
use super::{
    Actor, Reader, Result, StoreError, Writer, bans, checkpoints, erasures, invalid, not_found,
    pairing, players, tables, team_runs,
};

/// Each deletes something of player `$1`. Others keep their side of a match, but not its replay, which
/// holds the names and the key presses of both.
const ERASURE: [&str; 17] = [
    "DELETE FROM bests WHERE run_id IN (SELECT id FROM runs WHERE player_id IN {keys} OR nickname_id IN {names})",
    "DELETE FROM replays WHERE run_id IN (SELECT id FROM runs WHERE player_id IN {keys} OR nickname_id IN {names})",
    "DELETE FROM runs WHERE player_id IN {keys} OR nickname_id IN {names}",
    "DELETE FROM match_replays WHERE match_id IN (
         SELECT match_id FROM match_players WHERE player_id IN {keys} OR nickname_id IN {names})",
    "UPDATE match_players SET player_id = NULL, nickname_id = NULL, guest_name = NULL, rating = NULL, change = NULL
     WHERE player_id IN {keys} OR nickname_id IN {names}",
    "UPDATE entrants SET nickname_id = NULL WHERE nickname_id IN {names}",
    "DELETE FROM rivalries WHERE nickname_id IN {names} OR opponent_id IN {names}",
    "DELETE FROM ratings WHERE nickname_id IN {names}",
    "DELETE FROM bans WHERE nickname_id IN {names}",
    "DELETE FROM nicknames WHERE id IN {names}",
    "DELETE FROM saves WHERE player_id IN {keys}",
    "DELETE FROM achievements WHERE player_id IN {keys}",
    "DELETE FROM daily_tries WHERE player_id IN {keys}",
    "DELETE FROM pairing_codes WHERE player_id IN {keys}",
    "DELETE FROM first_dialled WHERE player_id IN {keys}",
    "DELETE FROM players WHERE paired_with = $1",
    "DELETE FROM players WHERE id = $1",
];
/// Replaces the word `$1`, which starts with a space, by "(erased)" in the log of admin actions.
const REDACT: &str = "UPDATE admin_actions SET
    actor = trim(replace(actor || ' ', $1 || ' ', ' (erased) ')),
    words = trim(replace(replace(replace(
        words || ' ', $1 || ' ', ' (erased) '), $1 || ':', ' (erased):'), $1 || ',', ' (erased),'))
    WHERE replace(actor || words, $1, '') <> actor || words";
const KEYS: &str = "(SELECT id FROM players WHERE id = $1 OR paired_with = $1)";
const NAMES: &str = "(SELECT id FROM nicknames WHERE player_id = $1)";

/// A player, as found by one of their nicknames.
pub(crate) struct PlayerRow {
    id: i64,
    /// That nickname, as the tables spell it.
    pub(crate) name: String,
    pub(crate) nicknames: Vec<String>,
    /// The oldest first, each with whether it is dropped.
    pub(crate) keys: Vec<(PlayerKey, bool)>,
}

async fn owner_of(db: &mut AnyConnection, nickname: &Nickname) -> Result<PlayerRow> {
    let found = players::alike(db, nickname).await?.into_iter().next();
    let (id, name) = found.and_then(|found| Some((found.player_id?, found.name))).ok_or_else(|| {
        not_found(format!(
            "Nobody owns the nickname \"{nickname}\". A player gets it with their first score, duel or check-in."
        ))
    })?;
    let names = sqlx::query_scalar("SELECT name FROM nicknames WHERE player_id = $1 ORDER BY id");
    let nicknames = names.bind(id).fetch_all(&mut *db).await?;
    let query = sqlx::query(
        "SELECT key, is_dropped FROM players WHERE id = $1 OR paired_with = $1 ORDER BY id",
    );
    let mut keys = Vec::new();
    for row in query.bind(id).fetch_all(db).await? {
        keys.extend(player_key(&row, "key")?.zip(Some(flag(&row, "is_dropped")?)));
    }
    Ok(PlayerRow { id, name, nicknames, keys })
}

impl Reader {
    pub(crate) async fn owner_of(&self, nickname: &Nickname) -> Result<PlayerRow> {
        owner_of(&mut *self.pool.acquire().await?, nickname).await
    }

    pub(crate) async fn has_guest(&self, name: &Nickname) -> Result<bool> {
        Ok(!bans::guests_like(&mut *self.pool.acquire().await?, name.as_str()).await?.is_empty())
    }

    pub(crate) async fn is_organiser(&self, player: PlayerKey) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT is_organiser FROM players WHERE key = $1");
        Ok(query.bind(&player.0[..]).fetch_optional(&self.pool).await?.is_some_and(|Flag(may)| may))
    }

    /// The first nickname of each organiser.
    pub(crate) async fn organisers(&self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT name FROM nicknames WHERE id IN (
                 SELECT min(n.id) FROM nicknames n JOIN players p ON p.id = player_id
                 WHERE is_organiser GROUP BY p.id) ORDER BY id",
        );
        Ok(query.fetch_all(&self.pool).await?)
    }
}

impl Writer {
    /// Gives what it has done, in words.
    pub(crate) async fn set_organiser(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        may: bool,
    ) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let PlayerRow { id, name, .. } = owner_of(&mut tx, nickname).await?;
        let query = sqlx::query("UPDATE players SET is_organiser = $2 WHERE id = $1");
        query.bind(id).bind(may).execute(&mut *tx).await?;
        let done = if may {
            format!("made {name} an organiser")
        } else {
            format!("removed {name} from the organisers")
        };
        actor.commit(tx, done).await
    }

    /// Makes `code` the one that adds a key to the owner of `nickname`.
    pub(crate) async fn issue_code(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        code: PairingCode,
        until: Timestamp,
    ) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let PlayerRow { id, name, .. } = owner_of(&mut tx, nickname).await?;
        pairing::offer(&mut tx, id, Some(&name), code, until).await?;
        actor.commit(tx, format!("issued a pairing code for {name}")).await?;
        Ok(name)
    }

    /// Stops one of a player's keys from signing in. Whoever has it may have asked for a pairing code,
    /// so that is void too.
    pub(crate) async fn drop_key(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        fingerprint: &str,
    ) -> Result<PlayerRow> {
        let mut tx = self.begin_exclusive().await?;
        let owner = owner_of(&mut tx, nickname).await?;
        let (name, mut keys) = (&owner.name, owner.keys.iter().map(|(key, _)| key));
        let key = keys.find(|key| key.fingerprint().eq_ignore_ascii_case(fingerprint.trim()));
        let key = key.ok_or_else(|| {
            not_found(format!("{name} has no such key. `arcade admin keys` lists them."))
        })?;
        let query = sqlx::query("UPDATE players SET is_dropped = TRUE WHERE key = $1");
        query.bind(&key.0[..]).execute(&mut *tx).await?;
        let query = sqlx::query("DELETE FROM pairing_codes WHERE player_id = $1");
        query.bind(owner.id).execute(&mut *tx).await?;
        actor.commit(tx, format!("dropped key {} of {name}", key.fingerprint())).await?;
        Ok(owner)
    }

    /// Deletes all that is stored of the owner of `nickname`. The record of it names nobody.
    pub(crate) async fn erase(&self, actor: Actor<'_>, nickname: &Nickname) -> Result<()> {
        let mut tx = self.begin_exclusive().await?;
        let owner = owner_of(&mut tx, nickname).await?;
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM bans WHERE player_id = $1)");
        if let Flag(true) = query.bind(owner.id).fetch_one(&mut *tx).await? {
            let why = "is banned, and the ban would go with their key. Unban them first.";
            return Err(invalid(format!("{} {why}", owner.name)));
        }
        // A nickname that was released may have passed to somebody else with some of their runs.
        let query = sqlx::query_scalar(
            "SELECT DISTINCT nickname_id FROM runs WHERE nickname_id IS NOT NULL
             AND player_id IN (SELECT id FROM players WHERE id = $1 OR paired_with = $1)",
        );
        let touched: Vec<i64> = query.bind(owner.id).fetch_all(&mut *tx).await?;
        let query = sqlx::query_scalar("SELECT id FROM nicknames WHERE player_id = $1");
        let mut identifiers = owner.nicknames.clone();
        identifiers.extend(owner.keys.iter().map(|(key, _)| key.fingerprint()));
        for nickname in query.bind(owner.id).fetch_all(&mut *tx).await? {
            identifiers.extend(bans::free_former(&mut tx, nickname, None).await?);
        }
        for identifier in identifiers {
            sqlx::query(REDACT).bind(format!(" {identifier}")).execute(&mut *tx).await?;
        }
        for (key, _) in &owner.keys {
            checkpoints::delete_with(&mut tx, &codec::encode_json(key)).await?;
            erasures::add(&mut tx, *key).await?;
        }
        let teams =
            team_runs::teams_with(&format!("player_id IN {KEYS} OR nickname_id IN {NAMES}"));
        let teams = team_runs::ids(&mut tx, teams.bind(owner.id)).await?;
        for statement in ERASURE {
            let statement = statement.replace("{keys}", KEYS).replace("{names}", NAMES);
            sqlx::query(sqlx::AssertSqlSafe(statement)).bind(owner.id).execute(&mut *tx).await?;
        }
        for nickname in touched {
            tables::rebuild_bests(&mut tx, nickname).await?;
        }
        team_runs::disband(&mut tx, &teams).await?;
        actor.commit(tx, "erased a player".into()).await.map(drop)
    }

    /// Takes a name that nobody owns out of the stored matches, and deletes their replays.
    pub(crate) async fn erase_guest(&self, actor: Actor<'_>, name: &Nickname) -> Result<()> {
        let mut tx = self.begin_exclusive().await?;
        for guest in bans::guests_like(&mut tx, name.as_str()).await? {
            let seated = format!(r#""name":{}"#, codec::encode_json(&guest));
            checkpoints::delete_with(&mut tx, &seated).await?;
            let teams = team_runs::teams_with("guest_name = $1").bind(guest.clone());
            let teams = team_runs::ids(&mut tx, teams).await?;
            for statement in [
                "DELETE FROM match_replays WHERE match_id IN (SELECT match_id FROM match_players WHERE guest_name = $1)",
                "UPDATE match_players SET player_id = NULL, nickname_id = NULL, guest_name = NULL WHERE guest_name = $1",
            ] {
                sqlx::query(statement).bind(&guest).execute(&mut *tx).await?;
            }
            team_runs::disband(&mut tx, &teams).await?;
        }
        actor.commit(tx, "erased a guest".into()).await.map(drop)
    }

    /// Writes SQLite's file anew and empties its log. Both hold old copies of rows that were deleted.
    pub(crate) async fn wipe_deleted(&self) -> Result<()> {
        if self.process().node().is_some() {
            return Ok(());
        }
        sqlx::query("VACUUM").execute(&self.pool).await?;
        let query = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
        let Flag(is_busy) = query.fetch_one(&self.pool).await?;
        if is_busy { Err(StoreError::Busy) } else { Ok(()) }
    }
}
