//! Players, and the nicknames that they own.

use arcade_protocol::{Nickname, PlayerKey, Refusal};
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Result, Store, StoreError};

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

impl Store {
    /// Whether anything is stored for `player`.
    pub(crate) async fn knows(&self, player: PlayerKey) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM players WHERE key = ?)");
        Ok(query.bind(&player.0[..]).fetch_one(&self.readers).await?)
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
        Ok(alike(&self.readers, nickname).await?.iter().all(is_open))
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

/// The id of `player`, who is added on their first write.
pub(super) async fn enrol(db: &mut SqliteConnection, player: PlayerKey) -> Result<i64> {
    let query = sqlx::query_scalar(
        "INSERT INTO players (key) VALUES (?) ON CONFLICT DO UPDATE SET key = key RETURNING id",
    );
    Ok(query.bind(&player.0[..]).fetch_one(db).await?)
}

/// The id of `nickname`, and whether it was free and has only now become `player`'s.
pub(super) async fn claim(
    db: &mut SqliteConnection,
    player: PlayerKey,
    nickname: &Nickname,
) -> Result<(i64, bool)> {
    let owners = alike(&mut *db, nickname).await?;
    if owners.iter().any(|owned| owned.banned) {
        return Err(banned());
    }
    if let Some(own) = owners.iter().find(|owned| owned.belongs_to(player)) {
        return Ok((own.id, false));
    }
    if let Some(Owned { name, .. }) = owners.iter().find(|owned| owned.key.is_some()) {
        let why = if name == nickname.as_str() {
            format!("\"{name}\" belongs to another player. Try another nickname.")
        } else {
            format!("That is too like \"{name}\", which belongs to another player.")
        };
        return Err(Refusal::Nickname(why).into());
    }
    let (player, [by_case, by_looks]) = (enrol(db, player).await?, nickname.likenesses());
    if let Some(released) = owners.first() {
        let query = sqlx::query("UPDATE nicknames SET player_id = ? WHERE id = ?");
        query.bind(player).bind(released.id).execute(db).await?;
        return Ok((released.id, true));
    }
    let query = sqlx::query_scalar(
        "INSERT INTO nicknames (player_id, name, by_case, by_looks) VALUES (?, ?, ?, ?)
         RETURNING id",
    );
    let query = query.bind(player).bind(nickname.as_str()).bind(by_case).bind(by_looks);
    Ok((query.fetch_one(db).await?, true))
}
