//! What an operator does to a whole player: their keys, their right to organise, and their erasure.

use arcade_protocol::{Nickname, PairingCode, PlayerKey, Refusal, Timestamp, codec};
use sqlx::AnyConnection;

use super::moderation::enter_afresh;
use super::sql::Flag;
use super::{
    Actor, Backend, Reader, Result, StoreError, Writer, bans, checkpoints, erasures, not_found,
    pairing, players,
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
/// Takes the word `$1`, which has a space before it, out of the record of actions.
const BLOT_OUT: &str = "UPDATE admin_actions SET
    actor = trim(replace(actor || ' ', $1 || ' ', ' (erased) ')),
    words = trim(replace(replace(replace(
        words || ' ', $1 || ' ', ' (erased) '), $1 || ':', ' (erased):'), $1 || ',', ' (erased),'))
    WHERE replace(actor || words, $1, '') <> actor || words";
const KEYS: &str = "(SELECT id FROM players WHERE id = $1 OR paired_with = $1)";
const NAMES: &str = "(SELECT id FROM nicknames WHERE player_id = $1)";

/// The owner of a nickname.
pub(crate) struct Holder {
    id: i64,
    /// That nickname, as the tables spell it.
    pub(crate) name: String,
    pub(crate) nicknames: Vec<String>,
    /// The oldest first, each with whether it is dropped.
    pub(crate) keys: Vec<(PlayerKey, bool)>,
}

async fn holder(db: &mut AnyConnection, nickname: &Nickname) -> Result<Holder> {
    let found = players::alike(&mut *db, nickname).await?.into_iter().next();
    let (id, name) = found.and_then(|found| Some((found.player_id?, found.name))).ok_or_else(|| {
        not_found(format!(
            "Nobody owns the nickname \"{nickname}\". A player gets it with their first score, duel or check-in."
        ))
    })?;
    let names = sqlx::query_scalar("SELECT name FROM nicknames WHERE player_id = $1 ORDER BY id");
    let nicknames = names.bind(id).fetch_all(&mut *db).await?;
    let keys = sqlx::query_as(
        "SELECT key, is_dropped FROM players WHERE id = $1 OR paired_with = $1 ORDER BY id",
    );
    let keys: Vec<(Vec<u8>, Flag)> = keys.bind(id).fetch_all(db).await?;
    let key = |(key, Flag(is_dropped)): (Vec<u8>, Flag)| {
        Some((PlayerKey(key.try_into().ok()?), is_dropped))
    };
    Ok(Holder { id, name, nicknames, keys: keys.into_iter().filter_map(key).collect() })
}

impl Reader {
    pub(crate) async fn holder(&self, nickname: &Nickname) -> Result<Holder> {
        holder(&mut *self.pool.acquire().await?, nickname).await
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
        let mut tx = self.begin_alone().await?;
        let Holder { id, name, .. } = holder(&mut tx, nickname).await?;
        let query = sqlx::query("UPDATE players SET is_organiser = $2 WHERE id = $1");
        query.bind(id).bind(may).execute(&mut *tx).await?;
        let done = if may {
            format!("made {name} an organiser")
        } else {
            format!("removed {name} from the organisers")
        };
        actor.did(&mut tx, &done).await?;
        tx.commit().await?;
        Ok(done)
    }

    /// Makes `code` the one that adds a key to the owner of `nickname`.
    pub(crate) async fn issue_code(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        code: PairingCode,
        until: Timestamp,
    ) -> Result<String> {
        let mut tx = self.begin_alone().await?;
        let Holder { id, name, .. } = holder(&mut tx, nickname).await?;
        pairing::offer(&mut tx, id, Some(&name), code, until).await?;
        actor.did(&mut tx, &format!("issued a pairing code for {name}")).await?;
        tx.commit().await?;
        Ok(name)
    }

    /// Stops one of a player's keys from signing in. Whoever has it may have asked for a pairing code,
    /// so that is void too.
    pub(crate) async fn drop_key(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        fingerprint: &str,
    ) -> Result<Holder> {
        let mut tx = self.begin_alone().await?;
        let holder = holder(&mut tx, nickname).await?;
        let (name, mut keys) = (&holder.name, holder.keys.iter().map(|(key, _)| key));
        let key = keys.find(|key| key.fingerprint().eq_ignore_ascii_case(fingerprint.trim()));
        let key = key.ok_or_else(|| {
            not_found(format!("{name} has no such key. `arcade admin keys` lists them."))
        })?;
        let query = sqlx::query("UPDATE players SET is_dropped = TRUE WHERE key = $1");
        query.bind(&key.0[..]).execute(&mut *tx).await?;
        let query = sqlx::query("DELETE FROM pairing_codes WHERE player_id = $1");
        query.bind(holder.id).execute(&mut *tx).await?;
        actor.did(&mut tx, &format!("dropped key {} of {name}", key.fingerprint())).await?;
        tx.commit().await?;
        Ok(holder)
    }

    /// Deletes all that is stored of the owner of `nickname`. The record of it names nobody.
    pub(crate) async fn erase(&self, actor: Actor<'_>, nickname: &Nickname) -> Result<Holder> {
        let mut tx = self.begin_alone().await?;
        let holder = holder(&mut tx, nickname).await?;
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM bans WHERE player_id = $1)");
        if let Flag(true) = query.bind(holder.id).fetch_one(&mut *tx).await? {
            let why = format!(
                "{} is banned, and the ban would go with their key. Unban them first.",
                holder.name
            );
            return Err(Refusal::Invalid(why).into());
        }
        // A nickname that was released may have passed to somebody else with some of their runs.
        let query = sqlx::query_scalar(
            "SELECT DISTINCT nickname_id FROM runs WHERE nickname_id IS NOT NULL
             AND player_id IN (SELECT id FROM players WHERE id = $1 OR paired_with = $1)",
        );
        let touched: Vec<i64> = query.bind(holder.id).fetch_all(&mut *tx).await?;
        let query = sqlx::query_scalar("SELECT id FROM nicknames WHERE player_id = $1");
        let mut traces = holder.nicknames.clone();
        traces.extend(holder.keys.iter().map(|(key, _)| key.fingerprint()));
        for nickname in query.bind(holder.id).fetch_all(&mut *tx).await? {
            traces.extend(bans::free_former(&mut tx, nickname, None).await?);
        }
        for trace in traces {
            sqlx::query(BLOT_OUT).bind(format!(" {trace}")).execute(&mut *tx).await?;
        }
        for (key, _) in &holder.keys {
            checkpoints::delete_with(&mut tx, &codec::encode_json(key)).await?;
            erasures::add(&mut tx, *key).await?;
        }
        for statement in ERASURE {
            let statement = statement.replace("{keys}", KEYS).replace("{names}", NAMES);
            sqlx::query(sqlx::AssertSqlSafe(statement)).bind(holder.id).execute(&mut *tx).await?;
        }
        for nickname in touched {
            enter_afresh(&mut tx, nickname).await?;
        }
        actor.did(&mut tx, "erased a player").await?;
        tx.commit().await?;
        Ok(holder)
    }

    /// Takes a name that nobody owns out of the stored matches, and deletes their replays.
    pub(crate) async fn erase_guest(&self, actor: Actor<'_>, name: &Nickname) -> Result<()> {
        let mut tx = self.begin_alone().await?;
        for guest in bans::guests_like(&mut tx, name.as_str()).await? {
            let seated = format!(r#""name":{}"#, codec::encode_json(&guest));
            checkpoints::delete_with(&mut tx, &seated).await?;
            for statement in [
                "DELETE FROM match_replays WHERE match_id IN (SELECT match_id FROM match_players WHERE guest_name = $1)",
                "UPDATE match_players SET player_id = NULL, nickname_id = NULL, guest_name = NULL WHERE guest_name = $1",
            ] {
                sqlx::query(statement).bind(&guest).execute(&mut *tx).await?;
            }
        }
        actor.did(&mut tx, "erased a guest").await?;
        Ok(tx.commit().await?)
    }

    /// Writes SQLite's file anew and empties its log. Both hold old copies of rows that were deleted.
    pub(crate) async fn wipe_deleted(&self) -> Result<()> {
        if matches!(self.backend, Backend::Postgres) {
            return Ok(());
        }
        sqlx::query("VACUUM").execute(&self.pool).await?;
        let query = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
        let Flag(is_busy) = query.fetch_one(&self.pool).await?;
        if is_busy { Err(StoreError::Busy) } else { Ok(()) }
    }
}
