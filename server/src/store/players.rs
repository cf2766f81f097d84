//! Players, and the nicknames that they own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use arcade_protocol::{Nickname, PlayerKey, Refusal, printable};
use arcade_rooms::Owner;
use sqlx::{AnyConnection, FromRow, Row};

use super::sql::{Unsigned, for_rows, from_row, row};
use super::{Erasures, Reader, Result, StoreError, Writer, not_found};
use crate::access::ERASED;

/// What is stored about a key.
pub(crate) struct KeyRecord {
    /// The address that it had dialled when it first had something stored. A key from version 0.1.0 has
    /// none until its next write.
    pub(crate) first_dialled: Option<String>,
    pub(crate) is_dropped: bool,
    /// The key of the player that this one was paired with, which stands for both.
    pub(crate) paired_with: Option<PlayerKey>,
}

from_row!(KeyRecord { column: first_dialled; player_key: paired_with; flag: is_dropped });

/// The columns of [`NicknameRow`], from `n` in `nicknames` and `p` in `players`.
const COLUMNS: &str = "n.id, n.name, n.banned, n.public_matches, n.player_id, p.key,
    n.banned AND EXISTS (SELECT 1 FROM bans WHERE nickname_id = n.id AND is_stand_in) AS is_placeholder";

/// A nickname that has been used.
pub(super) struct NicknameRow {
    pub(super) id: i64,
    pub(super) name: String,
    pub(super) banned: bool,
    /// Whether the row exists only for a ban on a name that nobody had used.
    pub(super) is_placeholder: bool,
    pub(super) public_matches: u32,
    /// These two are `None` once it has been released.
    pub(super) player_id: Option<i64>,
    pub(super) key: Option<PlayerKey>,
}

from_row!(NicknameRow { column: id, name, player_id; player_key: key; flag: banned, is_placeholder; unsigned: public_matches });

impl Reader {
    /// `None` if nothing is stored for `player`.
    pub(crate) async fn key_record(&self, player: PlayerKey) -> Result<Option<KeyRecord>> {
        let query = sqlx::query_as(
            "SELECT d.name AS first_dialled, p.is_dropped, main.key AS paired_with
             FROM players p LEFT JOIN first_dialled d ON d.player_id = p.id
             LEFT JOIN players main ON main.id = p.paired_with WHERE p.key = $1",
        );
        Ok(query.bind(&player.0[..]).fetch_optional(&self.pool).await?)
    }

    /// The id of `nickname`, if it is `player`'s own already. It is refused unless they could have it.
    pub(crate) async fn owns(
        &self,
        player: Option<PlayerKey>,
        nickname: &Nickname,
    ) -> Result<Option<i64>> {
        let owners = alike(&mut *self.pool.acquire().await?, nickname).await?;
        let is_own = |owned: &NicknameRow| player.is_some() && owned.key == player;
        own_among(&owners, nickname, is_own)
    }
}

impl Writer {
    /// Makes `nickname` that of `owner`, if it is free and `admit` agrees. Gives its id.
    pub(crate) async fn claim(
        &self,
        owner: &Owner,
        nickname: &Nickname,
        admit: Admit<'_>,
    ) -> Result<i64> {
        let mut tx = self.begin().await?;
        let player = player_id(&mut tx, owner).await?;
        let id = claim(&mut tx, player, nickname, admit).await?;
        tx.commit().await?;
        Ok(id)
    }
}

/// Asked before a nickname is claimed, with the number of nicknames that its player has already.
pub(super) type Admit<'a> = &'a (dyn Fn(u32) -> std::result::Result<(), Refusal> + Sync);

/// The id of the player's own among the nicknames that are like theirs, or `None` if it is free.
fn own_among(
    owners: &[NicknameRow],
    nickname: &Nickname,
    is_own: impl Fn(&NicknameRow) -> bool,
) -> Result<Option<i64>> {
    if owners.iter().any(|owned| owned.banned) {
        return Err(banned());
    }
    if let Some(own) = owners.iter().find(|it| is_own(it)) {
        return Ok(Some(own.id));
    }
    let why = match owners.iter().find(|it| it.player_id.is_some()).map(|it| &it.name) {
        None => return Ok(None),
        Some(name) if name == nickname.as_str() => {
            format!("\"{name}\" belongs to another player. Try another nickname.")
        }
        Some(name) => format!("That is too like \"{name}\", which belongs to another player."),
    };
    Err(Refusal::Nickname(why).into())
}

/// The nickname that a reader means by `typed`, unless it is banned.
pub(super) async fn find(db: &mut AnyConnection, typed: &str) -> Result<NicknameRow> {
    let absent = || not_found(format!("Nobody has played as \"{}\" here.", printable(typed)));
    let nickname = typed.parse().map_err(|_| absent())?;
    alike(db, &nickname).await?.into_iter().next().filter(|it| !it.banned).ok_or_else(absent)
}

pub(super) fn banned() -> StoreError {
    Refusal::Nickname("That nickname is banned on this server. Try another.".into()).into()
}

/// The stored nicknames that differ from `nickname` only in case, or that look like it, in that order.
pub(super) async fn alike(db: &mut AnyConnection, nickname: &Nickname) -> Result<Vec<NicknameRow>> {
    Ok(all_alike(db, &[(nickname.clone(), None)]).await?.remove(0))
}

/// The same for each of `nicknames`. Where one comes with an id, that row is included too.
pub(super) async fn all_alike(
    db: &mut AnyConnection,
    nicknames: &[(Nickname, Option<i64>)],
) -> Result<Vec<Vec<NicknameRow>>> {
    let asked = (0_i64..).zip(nicknames).map(|(index, (nickname, id))| {
        let [by_case, by_looks] = nickname.likenesses();
        row![index, by_case, by_looks, id.unwrap_or(0)]
    });
    let select = format!(
        "SELECT column1, {COLUMNS}
         FROM (VALUES {{}}) asked CROSS JOIN nicknames n LEFT JOIN players p ON p.id = n.player_id
         WHERE n.by_case = column2 OR n.by_looks = column3 OR n.id = column4
         ORDER BY n.by_case = column2 DESC"
    );
    let mut found: Vec<Vec<NicknameRow>> = nicknames.iter().map(|_| Vec::new()).collect();
    for row in for_rows(db, &select, asked.collect()).await? {
        found[super::unsigned::<usize>(&row, "column1")?].push(NicknameRow::from_row(&row)?);
    }
    Ok(found)
}

pub(super) type PlayerIds = HashMap<PlayerKey, i64>;

/// The id of `owner`, who is added on their first write, and may have been paired since they
/// signed in.
pub(super) async fn player_id(db: &mut AnyConnection, owner: &Owner) -> Result<i64> {
    if Erasures::of(db, vec![owner]).await?.covers(owner) {
        return Err(Refusal::SignIn(ERASED.into()).into());
    }
    Ok(player_ids(db, &[owner]).await?[&owner.key])
}

pub(super) async fn player_ids(db: &mut AnyConnection, owners: &[&Owner]) -> Result<PlayerIds> {
    // Nearly all are known, and looking writes no page.
    let known =
        "SELECT key, coalesce(paired_with, id) FROM players JOIN first_dialled ON player_id = id
                 WHERE key IN ({})";
    let mut player_ids = PlayerIds::new();
    for row in for_rows(db, known, owners.iter().map(|it| row![&it.key.0[..]]).collect()).await? {
        player_ids.insert(PlayerKey(row.try_get(0)?), row.try_get(1)?);
    }
    for owner in owners {
        if let Entry::Vacant(new) = player_ids.entry(owner.key) {
            new.insert(add(db, owner).await?);
        }
    }
    Ok(player_ids)
}

async fn add(db: &mut AnyConnection, owner: &Owner) -> Result<i64> {
    let query = sqlx::query_as(
        "INSERT INTO players (key) VALUES ($1)
         ON CONFLICT (key) DO UPDATE SET is_dropped = players.is_dropped RETURNING id, paired_with",
    );
    let (id, paired_with): (i64, Option<i64>) =
        query.bind(&owner.key.0[..]).fetch_one(&mut *db).await?;
    let query = sqlx::query(
        "INSERT INTO first_dialled (player_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING",
    );
    query.bind(id).bind(&owner.dialled).execute(db).await?;
    Ok(paired_with.unwrap_or(id))
}

/// The id of `nickname`. If it is free and `admit` agrees, it becomes that of player `id`.
pub(super) async fn claim(
    db: &mut AnyConnection,
    id: i64,
    nickname: &Nickname,
    admit: Admit<'_>,
) -> Result<i64> {
    let owners = alike(db, nickname).await?;
    let is_own = |it: &NicknameRow| it.player_id == Some(id);
    if let Some(own) = own_among(&owners, nickname, is_own)? {
        return Ok(own);
    }
    let count =
        sqlx::query_scalar("SELECT count(*) FROM nicknames WHERE player_id = $1 AND NOT banned");
    let Unsigned(owned) = count.bind(id).fetch_one(&mut *db).await?;
    admit(owned)?;
    let claimed = match owners.first() {
        Some(released) => {
            let query = sqlx::query_scalar(
                "UPDATE nicknames SET player_id = $1 WHERE id = $2 AND player_id IS NULL RETURNING id",
            );
            query.bind(id).bind(released.id).fetch_optional(&mut *db).await?
        }
        None => add_nickname(db, Some(id), nickname).await?,
    };
    match claimed {
        Some(claimed) => Ok(claimed),
        // Another node was quicker, perhaps for the same player.
        None => own_among(&alike(db, nickname).await?, nickname, is_own)?.ok_or(StoreError::Busy),
    }
}

/// `None` if one like it is there.
pub(super) async fn add_nickname(
    db: &mut AnyConnection,
    player: Option<i64>,
    nickname: &Nickname,
) -> Result<Option<i64>> {
    let [by_case, by_looks] = nickname.likenesses();
    let query = sqlx::query_scalar(
        "INSERT INTO nicknames (player_id, name, by_case, by_looks) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING RETURNING id",
    );
    let query = query.bind(player).bind(nickname.as_str()).bind(by_case).bind(by_looks);
    Ok(query.fetch_optional(db).await?)
}
