//! Players, and the nicknames that they own.

use arcade_protocol::{Nickname, PlayerKey, Refusal};
use arcade_rooms::Owner;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Reader, Result, StoreError};

/// What is stored about a key.
#[derive(sqlx::FromRow)]
pub(crate) struct KeyRecord {
    /// The name of this server under which it first had something stored. A key of release 1 has
    /// none until its next write.
    pub(crate) first_dialled: Option<String>,
    paired_with: Option<Vec<u8>>,
}

impl KeyRecord {
    /// The key of the player that this one was paired with, which stands for both.
    pub(crate) fn paired_with(&self) -> Option<PlayerKey> {
        Some(PlayerKey(self.paired_with.as_deref()?.try_into().ok()?))
    }
}

/// A nickname that has been used.
#[derive(sqlx::FromRow)]
pub(super) struct Owned {
    pub(super) id: i64,
    pub(super) name: String,
    banned: bool,
    /// `None` once it has been released.
    key: Option<Vec<u8>>,
}

impl Owned {
    fn belongs_to(&self, player: PlayerKey) -> bool {
        self.key.as_deref() == Some(&player.0[..])
    }
}

impl Reader {
    /// `None` if nothing is stored for `player`.
    pub(crate) async fn key_record(&self, player: PlayerKey) -> Result<Option<KeyRecord>> {
        let query = sqlx::query_as(
            "SELECT d.name AS first_dialled, main.key AS paired_with
             FROM players p LEFT JOIN first_dialled d ON d.player_id = p.id
             LEFT JOIN players main ON main.id = p.paired_with WHERE p.key = $1",
        );
        Ok(query.bind(&player.0[..]).fetch_optional(&self.pool).await?)
    }

    /// Whether `nickname` is nobody's, or `player`'s own, and not banned.
    pub(crate) async fn may_use(
        &self,
        player: Option<PlayerKey>,
        nickname: &Nickname,
    ) -> Result<bool> {
        let is_open = |owned: &Owned| {
            !owned.banned && (owned.key.is_none() || player.is_some_and(|p| owned.belongs_to(p)))
        };
        Ok(alike(&self.pool, nickname).await?.iter().all(is_open))
    }
}

pub(super) fn banned() -> StoreError {
    Refusal::Nickname("That nickname is banned on this server. Try another.".into()).into()
}

/// The nicknames in use that count as the same as `nickname`, the one that is so by case first.
pub(super) async fn alike(db: impl SqliteExecutor<'_>, nickname: &Nickname) -> Result<Vec<Owned>> {
    let [by_case, by_looks] = nickname.likenesses();
    let query = sqlx::query_as(
        "SELECT n.id, n.name, n.banned, p.key
         FROM nicknames n LEFT JOIN players p ON p.id = n.player_id
         WHERE n.by_case = ?1 OR n.by_looks = ?2 ORDER BY n.by_case = ?1 DESC",
    );
    Ok(query.bind(by_case).bind(by_looks).fetch_all(db).await?)
}

/// The id of `owner`, who is added on their first write, and may have been paired since they
/// signed in.
pub(super) async fn enrol(db: &mut SqliteConnection, owner: &Owner) -> Result<i64> {
    let query = sqlx::query_as(
        "INSERT INTO players (key) VALUES ($1)
         ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING id, paired_with",
    );
    let (id, paired_with): (i64, Option<i64>) =
        query.bind(&owner.key.0[..]).fetch_one(&mut *db).await?;
    let query = sqlx::query(
        "INSERT INTO first_dialled (player_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING",
    );
    query.bind(id).bind(&owner.dialled).execute(db).await?;
    Ok(paired_with.unwrap_or(id))
}

/// The id of `nickname`. If it is free and `admit` agrees, it becomes that of the player with
/// this `key` and `id`.
pub(super) async fn claim(
    db: &mut SqliteConnection,
    (player, id): (PlayerKey, i64),
    nickname: &Nickname,
    admit: impl FnOnce() -> std::result::Result<(), Refusal>,
) -> Result<i64> {
    let owners = alike(&mut *db, nickname).await?;
    if owners.iter().any(|owned| owned.banned) {
        return Err(banned());
    }
    if let Some(own) = owners.iter().find(|owned| owned.belongs_to(player)) {
        return Ok(own.id);
    }
    if let Some(Owned { name, .. }) = owners.iter().find(|owned| owned.key.is_some()) {
        let why = if name == nickname.as_str() {
            format!("\"{name}\" belongs to another player. Try another nickname.")
        } else {
            format!("That is too like \"{name}\", which belongs to another player.")
        };
        return Err(Refusal::Nickname(why).into());
    }
    admit()?;
    let [by_case, by_looks] = nickname.likenesses();
    if let Some(released) = owners.first() {
        let query = sqlx::query("UPDATE nicknames SET player_id = ? WHERE id = ?");
        query.bind(id).bind(released.id).execute(db).await?;
        return Ok(released.id);
    }
    let query = sqlx::query_scalar(
        "INSERT INTO nicknames (player_id, name, by_case, by_looks) VALUES (?, ?, ?, ?)
         RETURNING id",
    );
    let query = query.bind(id).bind(nickname.as_str()).bind(by_case).bind(by_looks);
    Ok(query.fetch_one(db).await?)
}
