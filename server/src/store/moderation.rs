//! What an operator does to scores and nicknames.

use arcade_protocol::{Nickname, RunId, Timestamp};
use arcade_rooms::Peer;
use sqlx::SqliteConnection;

use super::{AdminError, Result, Store, not_found, players, tables};

impl Store {
    /// Deletes a run and its replay. Its nickname's next best run takes its place in the tables.
    pub async fn remove_score(&self, run: RunId) -> std::result::Result<(), AdminError> {
        Ok(self.delete_run(run).await?)
    }

    /// Hides a nickname's rows and replays and stops its use, or undoes that. Gives the nickname
    /// as the tables spell it.
    pub async fn set_banned(
        &self,
        nickname: &Nickname,
        banned: bool,
    ) -> std::result::Result<String, AdminError> {
        let change = match banned {
            true => "UPDATE nicknames SET banned = TRUE WHERE id = ?",
            false => "UPDATE nicknames SET banned = FALSE WHERE id = ?",
        };
        Ok(self.change_nickname(nickname, change).await?)
    }

    /// Takes a nickname from its owner. It goes, with its rows, to whoever enters it next. Gives
    /// the nickname as the tables spell it.
    pub async fn release(&self, nickname: &Nickname) -> std::result::Result<String, AdminError> {
        let change = "UPDATE nicknames SET player_id = NULL WHERE id = ?";
        Ok(self.change_nickname(nickname, change).await?)
    }

    async fn delete_run(&self, run: RunId) -> Result<()> {
        let writer = self.writer(Peer::SERVER).await?;
        let mut tx = writer.begin().await?;
        let query = sqlx::query_scalar("SELECT nickname_id FROM runs WHERE id = ?").bind(run.0);
        let nickname: Option<i64> = query.fetch_optional(&mut *tx).await?.ok_or_else(|| {
            not_found(format!("There is no score {}. `arcade scores` shows the ids.", run.0))
        })?;
        for delete in [
            "DELETE FROM bests WHERE run_id = ?",
            "DELETE FROM replays WHERE run_id = ?",
            "DELETE FROM runs WHERE id = ?",
        ] {
            sqlx::query(delete).bind(run.0).execute(&mut *tx).await?;
        }
        if let Some(nickname) = nickname {
            enter_afresh(&mut tx, nickname).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn change_nickname(&self, nickname: &Nickname, change: &'static str) -> Result<String> {
        let writer = self.writer(Peer::SERVER).await?;
        let mut tx = writer.begin().await?;
        let found = (players::alike(&mut *tx, nickname).await?.into_iter().next())
            .ok_or_else(|| not_found(format!("Nobody has used the nickname \"{nickname}\".")))?;
        sqlx::query(change).bind(found.id).execute(&mut *tx).await?;
        enter_afresh(&mut tx, found.id).await?;
        tx.commit().await?;
        Ok(found.name)
    }
}

/// Works a nickname's rows out again from its runs. A banned one has none.
async fn enter_afresh(db: &mut SqliteConnection, nickname: i64) -> Result<()> {
    sqlx::query("DELETE FROM bests WHERE nickname_id = ?").bind(nickname).execute(&mut *db).await?;
    tables::enter_all(db, nickname, Timestamp::now()).await
}
