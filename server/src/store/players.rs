//! Players, and the nicknames that they own.

use arcade_protocol::{Nickname, PlayerKey, Refusal};
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Result, Store};

/// A nickname that is in use.
#[derive(sqlx::FromRow)]
pub(super) struct Owned {
    pub(super) id: i64,
    name: String,
    key: Vec<u8>,
}

impl Store {
    /// Whether `nickname` is nobody's, or `player`'s own.
    pub(crate) async fn may_use(
        &self,
        player: Option<PlayerKey>,
        nickname: &Nickname,
    ) -> Result<bool> {
        let owners = alike(&self.readers, nickname).await?;
        Ok(owners.iter().all(|owned| player.is_some_and(|player| owned.key == player.0)))
    }
}

/// The nicknames in use that count as the same as `nickname`, the one that is so by case first.
pub(super) async fn alike(db: impl SqliteExecutor<'_>, nickname: &Nickname) -> Result<Vec<Owned>> {
    let [by_case, by_looks] = nickname.likenesses();
    let query = sqlx::query_as(
        "SELECT n.id, n.name, p.key FROM nicknames n JOIN players p ON p.id = n.player_id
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

/// The id of `nickname`, which becomes `player`'s if it is free.
pub(super) async fn claim(
    db: &mut SqliteConnection,
    player: PlayerKey,
    nickname: &Nickname,
) -> Result<i64> {
    let owners = alike(&mut *db, nickname).await?;
    if let Some(own) = owners.iter().find(|owned| owned.key == player.0) {
        return Ok(own.id);
    }
    if let Some(Owned { name, .. }) = owners.first() {
        let why = if name == nickname.as_str() {
            format!("\"{name}\" belongs to another player. Try another nickname.")
        } else {
            format!("That is too like \"{name}\", which belongs to another player.")
        };
        return Err(Refusal::Nickname(why).into());
    }
    let (player, [by_case, by_looks]) = (enrol(db, player).await?, nickname.likenesses());
    let query = sqlx::query_scalar(
        "INSERT INTO nicknames (player_id, name, by_case, by_looks) VALUES (?, ?, ?, ?)
         RETURNING id",
    );
    Ok(query
        .bind(player)
        .bind(nickname.as_str())
        .bind(by_case)
        .bind(by_looks)
        .fetch_one(db)
        .await?)
}
