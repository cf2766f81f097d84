//! Requests: the calls that read or change the store, and need no room.

use arcade_protocol::{
    About, Day, HistoryQuery, HistoryScope, PairingCode, PlayerKey, Refusal, Request, Response,
    TableQuery, Token,
};
use arcade_rooms::{Hub, Owner};

use super::Connection;
use crate::cluster::{Route, Sought};
use crate::lock;
use crate::store::Selection;

impl Connection {
    pub(super) async fn request(&self, request: Request) -> Result<Response, Refusal> {
        let mut response = self.answer(request).await?;
        if self.reads_teams {
            return Ok(response.pack_teams());
        }
        if let Response::Table(table) = &mut response {
            // This client would take a team's match for the solo run of the same number.
            table.rows.iter_mut().for_each(|row| row.has_replay &= row.match_id().is_none());
        }
        Ok(response)
    }

    async fn answer(&self, request: Request) -> Result<Response, Refusal> {
        let (engine, peer, now) = (&self.engine, self.peer(), self.engine.clock.wall());
        match request {
            Request::Table(query) => self.table(&query, None).await,
            Request::PastTable(query, day) => self.table(&query, Some(day)).await,
            Request::Replay(run) => {
                Ok(Response::Replay(engine.store.replay(peer, run, now).await?))
            }
            Request::Run(run) => Ok(Response::Run(self.reader().await.run(run, now).await?)),
            Request::MatchReplay(id) => {
                Ok(Response::Replay(engine.store.match_replay(peer, id, self.key().ok()).await?))
            }
            Request::Daily(day) => {
                let viewer = self.viewer().await;
                Ok(Response::Daily(self.reader().await.daily(day, viewer, now).await?))
            }
            Request::Ladder { ladder, offset, limit } => {
                Ok(Response::Ladder(self.reader().await.ladder(ladder, offset, limit, now).await?))
            }
            Request::Career(nickname) => {
                let (viewer, reader) = (self.viewer().await, self.reader().await);
                Ok(Response::Career(Box::new(reader.career(&nickname, viewer, now).await?)))
            }
            Request::History(query) => self.history(&query).await,
            Request::Matches => Ok(Response::Matches(engine.cluster.live_matches())),
            Request::Shelf => {
                // A player who looks at their shelf has given up on their dropped connections.
                self.cut_off_dropped_games().await?;
                self.shelf().await
            }
            Request::Name { run, nickname } => self.name(run, &nickname).await,
            Request::SkipName(run) => {
                let player = self.flushed_key().await?;
                self.writer().await?.skip_name(player, run).await?;
                self.shelf().await
            }
            Request::Discard(save) => {
                let player = self.flushed_key().await?;
                self.writer().await?.discard_game(player, save).await?;
                self.shelf().await
            }
            Request::PairingCode => {
                let owner = self.owner()?;
                engine.with_hub(|hub| hub.admit_pairing(self.handshake.id))?;
                let code = PairingCode::draw(&mut engine.with_hub(Hub::draw_secret));
                let name = self.named_account().map(|(name, _)| name.to_string());
                let writer = self.writer().await?;
                writer.offer_pairing(&owner, name.as_deref(), code, engine.clock.wall()).await?;
                Ok(Response::PairingCode(code))
            }
            Request::Pair(code) => self.pair(code).await,
            Request::About => self.about().await,
            Request::Tournaments => self.tournaments().await,
            Request::OpenTournament(plan) => self.open_tournament(&plan).await,
            Request::Bracket(id) => self.bracket(id).await,
            Request::Tournament(id, step) => self.act_on_tournament(id, &step).await,
            Request::CheckNickname(typed) => {
                let name = self.check_nickname(&typed)?;
                self.reader().await.owns(self.key().ok(), &name).await?;
                Ok(Response::Done)
            }
            Request::TeamRank(board) => {
                let player = self.flushed_key().await?;
                Ok(Response::Placed(self.reader().await.team_rank(player, &board).await?))
            }
            Request::CheckPairing(code) => {
                let player = self.key()?;
                self.reader().await.check_pairing(player, code, now).await?;
                Ok(Response::Done)
            }
        }
    }

    pub(super) fn key(&self) -> Result<PlayerKey, Refusal> {
        Ok(self.owner()?.key)
    }

    pub(super) fn owner(&self) -> Result<Owner, Refusal> {
        lock(&self.state).owner.clone()
    }

    /// The player's key, once all that their rooms have written is in the store.
    pub(super) async fn flushed_key(&self) -> Result<PlayerKey, Refusal> {
        let player = self.key()?;
        self.engine.committer.flush(self.peer(), player).await?;
        Ok(player)
    }

    /// The same for a read that a guest may make, and that must work while writes wait.
    async fn viewer(&self) -> Option<PlayerKey> {
        self.flushed_key().await.or_else(|_| self.key()).ok()
    }

    async fn about(&self) -> Result<Response, Refusal> {
        let (engine, viewer) = (&self.engine, self.key().ok());
        let reader = self.reader().await;
        let open = reader.open_tournaments().await?;
        let open = open.iter().filter(|_| engine.store.process().offers_tournaments());
        Ok(Response::About(Box::new(About {
            name: engine.config.name.clone(),
            motd: engine.config.motd.clone(),
            announcement: engine.follower.announcement(engine.clock.now()),
            may_organise: crate::tournaments::may_organise(engine, &reader, viewer).await?,
            tournament: open.map(|it| it.summary(viewer)).min_by_key(|it| it.own.is_none()),
        })))
    }

    async fn table(&self, query: &TableQuery, day: Option<Day>) -> Result<Response, Refusal> {
        let (reader, now) = (self.reader().await, self.engine.clock.wall());
        Ok(Response::Table(reader.table(query, day, self.key().ok(), now).await?))
    }

    async fn history(&self, query: &HistoryQuery) -> Result<Response, Refusal> {
        let selection = match &query.of {
            HistoryScope::Everybody => Selection::Public,
            HistoryScope::Nickname(typed) => Selection::Nickname(typed),
            HistoryScope::Own => {
                Selection::Key(self.viewer().await.map_or_else(|| self.key(), Ok)?)
            }
        };
        let page = self.reader().await.history(selection, query.before, 0, query.limit).await?;
        Ok(Response::History(page))
    }

    /// Waits until the player's rooms are restored, since the store's copy of their game is older.
    pub(super) async fn wait_for_rooms_of(&self, player: PlayerKey) {
        self.engine.runtime.pending.wait_for(|_, players| players.contains(&player)).await;
    }

    pub(super) async fn cut_off_dropped_games(&self) -> Result<(), Refusal> {
        let player = self.key()?;
        self.wait_for_rooms_of(player).await;
        while self.engine.with_hub(|hub| hub.cut_off_dropped_game(player)) {
            self.engine.runtime.turn(self.peer()).await;
        }
        Ok(())
    }

    async fn pair(&self, code: PairingCode) -> Result<Response, Refusal> {
        let (engine, owner) = (&self.engine, self.owner()?);
        engine.with_hub(|hub| hub.admit_pairing(self.handshake.id))?;
        self.cut_off_dropped_games().await?;
        self.flushed_key().await?;
        let route = engine.cluster.route(self.peer(), Sought::SoloRoom(owner.key)).await?;
        let writer = self.writer().await?;
        // The stored copy of a game in play would be offered to the other player, as a second attempt.
        if route != Route::Here || engine.with_hub(|hub| hub.has_solo_room(owner.key)) {
            return Err(Refusal::Invalid("Finish or save your game first.".into()));
        }
        let nickname = writer.pair(&owner, code, engine.clock.wall()).await?;
        // It may have been renamed or banned since the code was made.
        let nickname =
            nickname.and_then(|name| self.check_nickname(&name).ok()).map(|name| name.to_string());
        Ok(Response::Paired { nickname })
    }

    async fn shelf(&self) -> Result<Response, Refusal> {
        let (engine, player) = (&self.engine, self.flushed_key().await?);
        let is_offered = |token| !engine.with_hub(|hub| hub.has_newer(player, token));
        Ok(Response::Shelf(self.reader().await.shelf(player, is_offered).await?))
    }

    async fn name(&self, run: Token, nickname: &str) -> Result<Response, Refusal> {
        let (nickname, player) = (self.check_nickname(nickname)?, self.flushed_key().await?);
        let admit = |owned| self.admit_nickname(owned);
        let placing = self.writer().await?.name_run(player, run, &nickname, &admit).await?;
        tracing::info!(
            nickname = placing.nickname,
            rank = placing.rank,
            key = player.fingerprint(),
            "run named"
        );
        self.engine.committer.new_results.send_replace(());
        Ok(Response::Placed(placing))
    }
}
