//! Bans on nicknames, players and addresses.
//!
//! A ban on a name that nobody has used needs a placeholder row in `nicknames`, which goes with the
//! ban. The column `is_stand_in` marks such a ban. A renamed nickname's old spelling is kept by one too.

use std::collections::BTreeMap;

use arcade_protocol::{Nickname, Timestamp};
use ipnet::IpNet;
use sqlx::{AnyConnection, Row};

use super::moderation::used;
use super::sql::{Flag, Query, built, from_row, player_key};
use super::{Actor, Reader, Result, Writer, not_found, players, tables, team_runs};
use crate::access::Ban;

/// What a ban's row names. Just one of the first three is set.
#[derive(Default)]
struct Subject {
    nickname_id: Option<i64>,
    player_id: Option<i64>,
    address: Option<String>,
    is_stand_in: bool,
}

from_row!(Subject { column: nickname_id, player_id, address; flag: is_stand_in });

/// A statement that deletes the bans for which `condition` holds, to be given to [`lift`].
fn delete(condition: &str) -> Query {
    let subject = " RETURNING nickname_id, player_id, address, is_stand_in";
    built(&["DELETE FROM bans WHERE ", condition, subject])
}

/// Deletes bans and undoes what they did. Names their subjects.
async fn lift(db: &mut AnyConnection, delete: Query) -> Result<Vec<String>> {
    let mut lifted = Vec::new();
    for row in delete.fetch_all(&mut *db).await? {
        lifted.push(undo(db, sqlx::FromRow::from_row(&row)?).await?);
    }
    Ok(lifted)
}

impl Writer {
    /// Bans a nickname, and with `is_personal` its owner and all their other nicknames too. Only the
    /// reason and the end of `terms` are used. Gives the banned nicknames, the given one first, and
    /// whether an owner was banned.
    pub(crate) async fn ban(
        &self,
        actor: Actor<'_>,
        nickname: &Nickname,
        is_personal: bool,
        terms: &Ban,
    ) -> Result<(Vec<String>, bool)> {
        let mut tx = self.begin_exclusive().await?;
        let found = players::alike(&mut tx, nickname).await?.into_iter().next();
        let owner = found.as_ref().and_then(|found| found.player_id).filter(|_| is_personal);
        let name = found.as_ref().map_or(nickname.to_string(), |found| found.name.clone());
        let mut names = match (found, owner) {
            (None, _) => ban_unused(&mut tx, nickname, terms).await?,
            (Some(found), _) => {
                let nickname_id = owner.is_none().then_some(found.id);
                let subject = Subject { nickname_id, player_id: owner, ..Subject::default() };
                add(&mut tx, subject, terms).await?
            }
        };
        names.sort_by_key(|other| *other != name);
        let what = if owner.is_some() { "the player" } else { "the nickname" };
        actor.commit(tx, format!("banned {what} {name}{}", terms.terms())).await?;
        Ok((names, owner.is_some()))
    }

    pub(crate) async fn ban_address(
        &self,
        actor: Actor<'_>,
        range: IpNet,
        terms: &Ban,
    ) -> Result<()> {
        let mut tx = self.begin_exclusive().await?;
        add(&mut tx, Subject { address: Some(range.to_string()), ..Subject::default() }, terms)
            .await?;
        actor.commit(tx, format!("banned the address {range}{}", terms.terms())).await.map(drop)
    }

    /// Lifts the bans on a nickname and on its owner.
    pub(crate) async fn unban(&self, actor: Actor<'_>, nickname: &Nickname) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let found = used(&mut tx, nickname).await?;

        let bans = delete("nickname_id = $1 OR player_id = $2");
        let lifted = lift(&mut tx, bans.bind(found.id).bind(found.player_id)).await?;
        if lifted.is_empty() {
            let why = "is not banned. `arcade admin bans` lists who is.";
            return Err(not_found(format!("{} {why}", found.name)));
        }
        actor.commit(tx, format!("unbanned {}", found.name)).await
    }

    pub(crate) async fn unban_address(&self, actor: Actor<'_>, range: IpNet) -> Result<()> {
        let mut tx = self.begin_exclusive().await?;
        let query = sqlx::query("DELETE FROM bans WHERE address = $1").bind(range.to_string());
        if query.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(not_found(format!(
                "No ban is on {range}. `arcade admin bans` lists them."
            )));
        }
        actor.commit(tx, format!("unbanned the address {range}")).await.map(drop)
    }

    /// Lifts the bans whose time is up.
    pub(crate) async fn lift_expired_bans(&self, now: Timestamp) -> Result<()> {
        let mut tx = self.begin_exclusive().await?;
        for ended in lift(&mut tx, delete("until <= $1").bind(now.0)).await? {
            Actor("the clock", now).log(&mut tx, &format!("ended the ban on {ended}")).await?;
        }
        Ok(tx.commit().await?)
    }
}

/// Reserves the spelling `old` of the renamed nickname `id`, and has it read as the new one.
pub(super) async fn keep_former(db: &mut AnyConnection, old: &Nickname, id: i64) -> Result<()> {
    ban_unused(db, old, &Ban::default()).await?;
    let query = sqlx::query("UPDATE bans SET renamed_to = $2 WHERE nickname_id = $1");
    query.bind(used(db, old).await?.id).bind(id).execute(db).await?;
    Ok(())
}

/// Frees the former spellings of a nickname: all of them, or `only` that with this id. Gives them.
pub(super) async fn free_former(
    db: &mut AnyConnection,
    nickname: i64,
    only: Option<i64>,
) -> Result<Vec<String>> {
    let bans = delete("renamed_to = $1 AND nickname_id = coalesce($2, nickname_id)");
    lift(db, bans.bind(nickname).bind(only)).await
}

/// Bans a nickname that has no row, by giving it one. Guests who went by it are hidden with it.
async fn ban_unused(
    db: &mut AnyConnection,
    nickname: &Nickname,
    terms: &Ban,
) -> Result<Vec<String>> {
    let id = players::add_nickname(db, None, nickname).await?.ok_or(super::StoreError::Busy)?;
    for guest in guests_like(db, nickname.as_str()).await? {
        let query = sqlx::query("UPDATE match_players SET nickname_id = $1 WHERE guest_name = $2");
        query.bind(id).bind(guest).execute(&mut *db).await?;
    }
    add(db, Subject { nickname_id: Some(id), is_stand_in: true, ..Subject::default() }, terms).await
}

/// The spellings of `name` under which guests have played stored matches.
pub(super) async fn guests_like(db: &mut AnyConnection, name: &str) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT guest_name FROM match_players WHERE guest_name IS NOT NULL",
    );
    let mut guests: Vec<String> = query.fetch_all(db).await?;
    guests.retain(|guest| Nickname::are_alike(guest, name));
    Ok(guests)
}

/// Adds a ban, or gives the same one new terms, and tells which nicknames it covers.
async fn add(db: &mut AnyConnection, subject: Subject, terms: &Ban) -> Result<Vec<String>> {
    for statement in [
        "INSERT INTO bans (nickname_id, player_id, address, is_stand_in, reason, until)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        "UPDATE bans SET is_stand_in = is_stand_in OR $4, renamed_to = NULL, reason = $5, until = $6
         WHERE nickname_id = $1 OR player_id = $2 OR address = $3",
    ] {
        (sqlx::query(statement)
            .bind(subject.nickname_id)
            .bind(subject.player_id)
            .bind(&subject.address))
        .bind(subject.is_stand_in)
        .bind(&terms.reason)
        .bind(terms.until.map(|until| until.0))
        .execute(&mut *db)
        .await?;
    }
    sync_nicknames(db, &subject).await
}

/// Undoes what a deleted ban did, and names its subject.
async fn undo(db: &mut AnyConnection, subject: Subject) -> Result<String> {
    let names = sync_nicknames(db, &subject).await?;
    let statements = [
        "UPDATE match_players SET nickname_id = NULL WHERE guest_name IS NOT NULL AND nickname_id = $1",
        "DELETE FROM nicknames WHERE id = $1",
    ];
    for statement in statements.into_iter().filter(|_| subject.is_stand_in) {
        sqlx::query(statement).bind(subject.nickname_id).execute(&mut *db).await?;
    }
    Ok(subject.address.unwrap_or(names.join(", ")))
}

/// Makes the `banned` flags and the tables agree with the bans, for a nickname or for all of a
/// player's. Gives their names.
async fn sync_nicknames(db: &mut AnyConnection, subject: &Subject) -> Result<Vec<String>> {
    let query = sqlx::query_as(
        "UPDATE nicknames SET banned = EXISTS (
             SELECT 1 FROM bans WHERE nickname_id = nicknames.id OR bans.player_id = nicknames.player_id)
         WHERE id = $1 OR player_id = $2 RETURNING id, name, banned",
    );
    let query = query.bind(subject.nickname_id).bind(subject.player_id);
    let rows: Vec<(i64, String, Flag)> = query.fetch_all(&mut *db).await?;
    for &(id, _, Flag(is_banned)) in &rows {
        let query = sqlx::query("UPDATE ratings SET banned = $2 WHERE nickname_id = $1");
        query.bind(id).bind(is_banned).execute(&mut *db).await?;
        tables::rebuild_bests(db, id).await?;
        let teams = team_runs::teams_with("is_public AND nickname_id = $1").bind(id);
        let teams = team_runs::ids(db, teams).await?;
        team_runs::rebuild_bests(db, &teams).await?;
    }
    Ok(rows.into_iter().map(|(_, name, _)| name).collect())
}

impl Reader {
    /// Every ban, the oldest first. One whose time is up stays until it is lifted.
    pub(crate) async fn bans(&self) -> Result<Vec<Ban>> {
        let query = sqlx::query(
            "SELECT b.id, address, reason, until, new.name AS renamed_to, n.name, NULL AS key FROM bans b
             LEFT JOIN nicknames n ON n.id = nickname_id OR n.player_id = b.player_id
             LEFT JOIN nicknames new ON new.id = renamed_to
             UNION ALL
             SELECT b.id, address, reason, until, NULL, NULL, key FROM bans b
             JOIN players p ON p.id = player_id OR paired_with = player_id",
        );
        let mut bans = BTreeMap::new();
        for row in query.fetch_all(&self.pool).await? {
            let address: Option<String> = row.try_get("address")?;
            let ban = bans.entry(row.try_get::<i64, _>("id")?).or_insert(Ban {
                address: address.and_then(|it| it.parse().ok()),
                reason: row.try_get("reason")?,
                until: row.try_get::<Option<i64>, _>("until")?.map(Timestamp),
                renamed_to: row.try_get("renamed_to")?,
                ..Ban::default()
            });
            ban.names.extend(row.try_get::<Option<String>, _>("name")?);
            ban.keys.extend(player_key(&row, "key")?);
        }
        Ok(bans.into_values().collect())
    }
}
