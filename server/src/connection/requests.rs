//! Requests and loads: the calls that read or change the store.

use std::time::{Duration, Instant};

use arcade_protocol::v2::{CallId, PairingCode, Response};
use arcade_protocol::{
    Nickname, Playback, PlayerKey, Recording, Refusal, Replay, Request, SaveId, Token,
};
use arcade_rooms::{Hub, Limit, LoadedGame, Owner};

use super::Connection;
use crate::lock;
use crate::store::gone;

/// A long game is simulated in turns of this length, so that short ones pass it, and so that the
/// work stops when its client goes.
const SIMULATION_TURN: Duration = Duration::from_millis(5);
/// Reading the clock costs as much as a tick of Snake.
const TICKS_PER_CHECK: u32 = 16;

impl Connection {
    pub(super) async fn request(&self, request: Request) -> Result<Response, Refusal> {
        let (engine, peer) = (&self.engine, self.peer());
        match request {
            Request::Table(query) => {
                let (reader, viewer) = (engine.store.reader(peer).await, self.key().ok());
                Ok(Response::Table(reader.table(&query, viewer, engine.clock.wall()).await?))
            }
            Request::Replay(run) => Ok(Response::Replay(engine.store.replay(peer, run).await?)),
            Request::Matches => Ok(Response::Matches(engine.with_hub(Hub::live_matches))),
            Request::Shelf => {
                // A player who looks at their shelf has given up on their dropped connections.
                self.cut_off_dropped_games().await?;
                self.shelf().await
            }
            Request::Name { run, nickname } => self.name(run, &nickname).await,
            Request::SkipName(run) => {
                let player = self.flushed_key().await?;
                engine.writer(peer).await?.0.skip_name(player, run).await?;
                self.shelf().await
            }
            Request::Discard(save) => {
                let player = self.flushed_key().await?;
                engine.writer(peer).await?.0.discard_game(player, save).await?;
                self.shelf().await
            }
            Request::PairingCode => {
                let owner = self.owner()?;
                engine.with_hub(|hub| hub.admit_pairing(self.handshake.id))?;
                let code = PairingCode::draw(&mut engine.with_hub(Hub::draw_secret));
                let (writer, _timer) = engine.writer(peer).await?;
                writer.offer_pairing(&owner, code, engine.clock.wall()).await?;
                Ok(Response::PairingCode(code))
            }
            Request::Pair(code) => self.pair(code).await,
            _ => Err(Refusal::Invalid("This server does not know that request.".into())),
        }
    }

    fn key(&self) -> Result<PlayerKey, Refusal> {
        Ok(self.owner()?.key)
    }

    fn owner(&self) -> Result<Owner, Refusal> {
        lock(&self.state).owner.clone()
    }

    /// The player's key, once all that their rooms have written is in the store.
    async fn flushed_key(&self) -> Result<PlayerKey, Refusal> {
        let player = self.key()?;
        self.engine.flush(self.peer(), player).await?;
        Ok(player)
    }

    async fn cut_off_dropped_games(&self) -> Result<(), Refusal> {
        let player = self.key()?;
        while self.engine.with_hub(|hub| hub.cut_off_dropped_game(player)) {
            self.engine.turn(self.peer()).await;
        }
        Ok(())
    }

    async fn pair(&self, code: PairingCode) -> Result<Response, Refusal> {
        let (engine, owner) = (&self.engine, self.owner()?);
        engine.with_hub(|hub| hub.admit_pairing(self.handshake.id))?;
        self.cut_off_dropped_games().await?;
        self.flushed_key().await?;
        let (writer, _timer) = engine.writer(self.peer()).await?;
        // The stored copy of a game in play would be offered to the other player, as a second try.
        if engine.with_hub(|hub| hub.has_solo_room(owner.key)) {
            return Err(Refusal::Invalid("Finish or save your game first.".into()));
        }
        Ok(Response::Paired { nickname: writer.pair(&owner, code, engine.clock.wall()).await? })
    }

    async fn shelf(&self) -> Result<Response, Refusal> {
        let (engine, player) = (&self.engine, self.flushed_key().await?);
        let is_offered = |token| !engine.with_hub(|hub| hub.has_newer(player, token));
        Ok(Response::Shelf(engine.store.reader(self.peer()).await.shelf(player, is_offered).await?))
    }

    async fn name(&self, run: Token, nickname: &str) -> Result<Response, Refusal> {
        let (engine, peer) = (&self.engine, self.peer());
        let nickname =
            nickname.parse::<Nickname>().map_err(|error| Refusal::Nickname(error.to_string()))?;
        let player = self.flushed_key().await?;
        let (writer, _timer) = engine.writer(peer).await?;
        let claim = || {
            let is_allowed = engine.with_hub(|hub| hub.take_new_nickname(peer));
            is_allowed
                .then_some(())
                .ok_or_else(|| engine.metrics.reached(Limit::NewNicknames).refusal())
        };
        Ok(Response::Placed(writer.name_run(player, run, &nickname, claim).await?))
    }

    /// Continues a stored game in a new room, which replies. Wherever this stops, the store still
    /// holds the game.
    pub(super) async fn load(&self, call: CallId, save: SaveId) -> Result<(), Refusal> {
        let (engine, peer, player) = (&self.engine, self.peer(), self.flushed_key().await?);
        let _permit = engine.loads.acquire(peer).await;
        let file = engine.store.reader(peer).await.saved_file(player, save).await?;
        let recording = self.simulate(file).await?;
        engine.with_hub(|hub| hub.check_rules(self.handshake.id, recording.replay().setup()))?;
        // While the turn to write is held, no newer state of the game can be committed unseen.
        let (writer, _timer) = engine.writer(peer).await?;
        let fresh = engine.with_hub(Hub::draw_secret).token();
        let (ranked, copy) = writer.continue_game(player, save, fresh).await?;
        engine.with_hub(|hub| {
            if copy.is_some_and(|token| hub.has_newer(player, token)) {
                return Err(gone().into());
            }
            hub.resume(self.handshake.id, call, LoadedGame { recording, ranked, copy });
            Ok(())
        })
    }

    /// The game that a save holds, with fresh luck from here on.
    async fn simulate(&self, file: Vec<u8>) -> Result<Recording, Refusal> {
        let (threads, peer) = (&self.engine.simulations, self.peer());
        let open = move || Replay::from_bytes(&file).map(|replay| (Playback::new(&replay), replay));
        let opened = threads.run_blocking(peer, open).await.map_err(unreadable)?;
        let ((mut playback, mut replay), mut has_more) = (opened.map_err(unreadable)?, true);
        while has_more {
            let turn = move || {
                let began = Instant::now();
                while began.elapsed() < SIMULATION_TURN && has_more {
                    has_more = (0..TICKS_PER_CHECK).all(|_| playback.step(&replay));
                }
                (playback, replay, has_more)
            };
            (playback, replay, has_more) =
                threads.run_blocking(peer, turn).await.map_err(unreadable)?;
        }
        let secret = self.engine.with_hub(Hub::draw_secret);
        Recording::resume_from(replay, playback, secret).map_err(unreadable)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Invalid(format!("The save cannot be loaded: {cause}."))
}
