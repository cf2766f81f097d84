//! The requests of a tournament's players, spectators and organisers.

use arcade_protocol::{Ladder, Refusal, Response, TournamentAction, TournamentId, TournamentPlan};

use super::Connection;
use crate::store::{Actor, OPEN_TOURNAMENTS};
use crate::tournaments;

impl Connection {
    pub(super) async fn tournaments(&self) -> Result<Response, Refusal> {
        let page = self.reader().await.tournaments(0, OPEN_TOURNAMENTS).await?;
        let (all, viewer) = (page.items.iter(), self.key().ok());
        Ok(Response::Tournaments(all.map(|it| it.summary(viewer)).collect()))
    }

    /// Of the programs on one data folder, one holds the matches, and so all players must go to it.
    fn check_tournaments(&self) -> Result<(), Refusal> {
        let why =
            "Another program on this data folder holds the tournaments. Use it as your server.";
        let is_offered = self.engine.store.process().offers_tournaments();
        is_offered.then_some(()).ok_or_else(|| Refusal::Invalid(why.into()))
    }

    pub(super) async fn bracket(&self, id: TournamentId) -> Result<Response, Refusal> {
        self.check_tournaments()?;
        let bracket = tournaments::bracket(&self.engine, self.peer(), id, self.key().ok()).await?;
        Ok(Response::Bracket(bracket.into()))
    }

    pub(super) async fn open_tournament(&self, plan: &TournamentPlan) -> Result<Response, Refusal> {
        self.check_tournaments()?;
        let (engine, organiser) = (&self.engine, self.organiser().await?);
        let plan = tournaments::knockout::checked(plan)?;
        if engine.config.blocked_words.occur_in(&plan.title) {
            return Err(Refusal::Invalid(
                "The title has a word in it that this server does not allow.".into(),
            ));
        }
        let actor = Actor(&organiser, engine.clock.wall());
        let id = self.writer().await?.open_tournament(actor, &plan).await?;
        self.bracket(id).await
    }

    pub(super) async fn act_on_tournament(
        &self,
        id: TournamentId,
        step: &TournamentAction,
    ) -> Result<Response, Refusal> {
        self.check_tournaments()?;
        let (engine, owner) = (&self.engine, self.owner()?);
        match step {
            TournamentAction::CheckIn => {
                let nameless =
                    || Refusal::Nickname("A tournament needs a nickname of your own.".into());
                let (name, account) = self.named_account().ok_or_else(nameless)?;
                let entrant = (&owner, &name, Ladder::of(account.bot));
                // A new player has no nickname yet, so this is always called for one.
                let admit = |owned| {
                    engine.with_hub(|hub| hub.admit_player(self.handshake.id))?;
                    self.admit_nickname(owned)
                };
                self.writer().await?.check_in(id, entrant, &admit).await?;
            }
            TournamentAction::Withdraw => self.writer().await?.withdraw(id, owner.key).await?,
            ruling => {
                let organiser = self.organiser().await?;
                let actor = Actor(&organiser, engine.clock.wall());
                self.writer().await?.rule(actor, id, ruling).await?;
            }
        }
        self.bracket(id).await
    }

    /// How the record of actions names this player, if they may organise.
    async fn organiser(&self) -> Result<String, Refusal> {
        let (key, reader) = (self.key()?, self.reader().await);
        if !tournaments::may_organise(&self.engine, &reader, Some(key)).await? {
            return Err(Refusal::Invalid(
                "Only an organiser can do that. The server's operator names them.".into(),
            ));
        }
        let name = self.named_account().map(|(name, _)| format!("organiser {name}"));
        Ok(name.unwrap_or(format!("key {}", key.fingerprint())))
    }
}
