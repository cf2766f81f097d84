//! What an operator does to scores and nicknames. Each action gives what it has done, in words.

use arcade_protocol::{MatchId, Nickname, Refusal, RunId};
use sqlx::AnyConnection;

use super::players::NicknameRow;
use super::{Actor, Result, Writer, bans, not_found, players, tables, team_runs};

impl Writer {
    /// Takes a run from its nickname, and deletes its replay. The next best run takes its place.
    pub(crate) async fn remove_score(&self, actor: Actor<'_>, run: RunId) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let query =
            sqlx::query_scalar("SELECT nickname_id FROM runs WHERE id = $1 AND NOT is_removed")
                .bind(run.0);
        let nickname: Option<i64> = query.fetch_optional(&mut *tx).await?.ok_or_else(|| {
            not_found(format!("There is no score {}. `arcade scores` shows the ids.", run.0))
        })?;
        for statement in [
            "DELETE FROM bests WHERE run_id = $1",
            "DELETE FROM replays WHERE run_id = $1",
            "UPDATE runs SET is_removed = TRUE, nickname_id = NULL, awaits_name = FALSE WHERE id = $1",
        ] {
            sqlx::query(statement).bind(run.0).execute(&mut *tx).await?;
        }
        if let Some(nickname) = nickname {
            tables::rebuild_bests(&mut tx, nickname).await?;
        }
        actor.commit(tx, format!("removed score {}", run.0)).await
    }

    /// The same for a team's run, which stays among the matches as an unranked one.
    pub(crate) async fn remove_team_score(&self, actor: Actor<'_>, id: MatchId) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        team_runs::remove(&mut tx, id).await?;
        actor.commit(tx, format!("removed score m{}", id.0)).await
    }

    /// Takes a nickname from its owner. It goes, with its rows, to whoever enters it next.
    pub(crate) async fn release(&self, actor: Actor<'_>, nickname: &Nickname) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let found = used(&mut tx, nickname).await?;
        for statement in [
            // A nickname that was banned with its owner stays so, or a cheat's rows would come back.
            "INSERT INTO bans (nickname_id, reason, until) SELECT n.id, NULL, until
             FROM bans b JOIN nicknames n ON n.player_id = b.player_id WHERE n.id = $1 ON CONFLICT DO NOTHING",
            "UPDATE nicknames SET player_id = NULL WHERE id = $1",
            // Its next owner must not learn of unlisted duels.
            "DELETE FROM rivalries WHERE nickname_id = $1 AND NOT is_public",
        ] {
            sqlx::query(statement).bind(found.id).execute(&mut *tx).await?;
        }
        actor.commit(tx, format!("released {}", found.name)).await
    }

    /// Gives a nickname another spelling. The old one is read as the new one from now on.
    pub(crate) async fn rename(
        &self,
        actor: Actor<'_>,
        old: &Nickname,
        new: &Nickname,
    ) -> Result<String> {
        let mut tx = self.begin_exclusive().await?;
        let found = used(&mut tx, old).await?;
        if found.is_placeholder {
            return Err(not_found(format!(
                "Nobody goes by \"{old}\". `arcade admin bans` shows what became of it."
            )));
        }
        for taken in players::alike(&mut tx, new).await? {
            bans::free_former(&mut tx, found.id, Some(taken.id)).await?;
        }
        let others = players::alike(&mut tx, new).await?;
        if let Some(other) = others.iter().find(|other| other.id != found.id) {
            let why = format!("\"{}\" is in use or banned. Choose another nickname.", other.name);
            return Err(Refusal::Nickname(why).into());
        }
        let [by_case, by_looks] = new.likenesses();
        let update = "UPDATE nicknames SET name = $2, by_case = $3, by_looks = $4 WHERE id = $1";
        let update = sqlx::query(update).bind(found.id).bind(new.as_str());
        update.bind(by_case).bind(by_looks).execute(&mut *tx).await?;
        if players::alike(&mut tx, old).await?.is_empty() {
            bans::keep_former(&mut tx, old, found.id).await?;
        }
        actor.commit(tx, format!("renamed {} to {new}", found.name)).await
    }
}

/// The nickname that an operator means, banned or not.
pub(super) async fn used(db: &mut AnyConnection, nickname: &Nickname) -> Result<NicknameRow> {
    let found = players::alike(db, nickname).await?.into_iter().next();
    found.ok_or_else(|| not_found(format!("Nobody has used the nickname \"{nickname}\".")))
}
