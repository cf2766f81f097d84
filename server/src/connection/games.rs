//! The solo games that come from the store: a saved or cut-off one, and a day's challenge.

use arcade_games::Setup;
use arcade_protocol::{BoardId, CallId, Day, Recording, Refusal, Replay, SaveId};
use arcade_rooms::{DailyWindow, Hub, LoadedGame, StoredGame};

use super::Connection;
use crate::store::{attempt_is_open, day_or_today, gone};

impl Connection {
    /// Starts the course of `day`, or of today, in a new room, which replies. The attempt is spent before
    /// the player sees anything of the course, and there is no practice until it is over.
    pub(super) async fn begin_daily(
        &self,
        call: CallId,
        setup: Setup,
        day: Option<Day>,
    ) -> Result<(), Refusal> {
        let (engine, id) = (self.engine.clone(), self.handshake.id);
        let (_, layout) = (arcade_games::courses().find(|(known, _)| *known == setup))
            .ok_or_else(|| Refusal::Invalid("That game has no daily challenge.".into()))?;
        engine.with_hub(|hub| hub.check_rules(id, &setup).and_then(|()| hub.admit_player(id)))?;
        let owner = engine.with_hub(|hub| hub.account(id)?.person().cloned());
        if owner.is_some() {
            self.cut_off_dropped_games().await?;
            self.flushed_key().await?;
        }
        // While the turn to write is held, no game moves into the store or out of it.
        let writer = self.writer().await?;
        let (now, rules) = (engine.clock.wall(), setup.rules().0);
        let day = day_or_today(day, now)?;
        if let Some(player) = owner.as_ref().map(|owner| owner.key) {
            if engine.with_hub(|hub| hub.has_open_attempt(player, day, rules)) {
                return Err(attempt_is_open());
            }
            if let Some(save) = writer.cut_off_attempt(player, day, rules).await? {
                drop(writer);
                return self.load(call, save).await;
            }
        }
        // A past day has only practice.
        let owner = owner.filter(|_| day == Day::of(now));
        // A task of its own, so that a player who goes meanwhile gets the attempt back.
        let begin = tokio::spawn(async move {
            let board = BoardId { layout, daily: Some(day) };
            let (fresh, token) =
                engine.with_hub(|hub| (hub.draw_secret(), hub.draw_secret().token()));
            let begin = |secret| Recording::start(setup.clone(), secret).map_err(unreadable);
            let start = |secret| {
                let recording = begin(secret)?;
                let (record, file) = (recording.game().record(), recording.replay().to_bytes());
                let (rules, daily) = (rules.to_owned(), Some(day));
                Ok(StoredGame { token, cut_off: true, ranked: true, rules, daily, record, file })
            };
            let attempt = writer.begin_attempt(board, fresh, owner.as_ref(), now, start);
            let (secret, copy) = engine.store.with_timeout(attempt).await?;
            let (recording, daily) = (begin(secret)?, Some(DailyWindow::at(day, now)));
            let game = LoadedGame { recording, ranked: copy.is_some(), copy, daily };
            let is_seated = engine.with_hub(|hub| hub.resume(id, call, game));
            if let Some(token) = copy.filter(|_| !is_seated) {
                // Otherwise it stays as a game to continue.
                engine.store.with_timeout(writer.return_attempt(board, token)).await.ok();
            }
            Ok(())
        });
        begin.await.unwrap_or(Err(Refusal::ShuttingDown))
    }

    /// Continues a stored game in a new room, which replies. Wherever this stops, the store still
    /// holds the game.
    pub(super) async fn load(&self, call: CallId, save: SaveId) -> Result<(), Refusal> {
        let (engine, peer, player) = (&self.engine, self.peer(), self.flushed_key().await?);
        self.wait_for_rooms_of(player).await;
        let _permit = engine.workers.loads.acquire(peer).await;
        let (file, day) = self.reader().await.saved_file(player, save).await?;
        let recording = self.simulate(file).await?;
        engine.with_hub(|hub| hub.check_rules(self.handshake.id, recording.replay().setup()))?;
        // While the turn to write is held, no newer state of the game can be committed unseen.
        let writer = self.writer().await?;
        let (engine, id) = (engine.clone(), self.handshake.id);
        // A task of its own, so that a game that gets no room is not held from other servers.
        let go_on = tokio::spawn(async move {
            let fresh = engine.with_hub(Hub::draw_secret).token();
            let is_offered = |token| !engine.with_hub(|hub| hub.has_newer(player, token));
            let continued = writer.continue_game(player, save, fresh, is_offered);
            let (ranked, copy) = engine.store.with_timeout(continued).await?;
            let is_seated = engine.with_hub(|hub| {
                if copy.is_some_and(|token| hub.has_newer(player, token)) {
                    return Err(gone());
                }
                let daily = day.map(|day| DailyWindow::at(day, engine.clock.wall()));
                let ranked = ranked && daily.is_none_or(|terms| !terms.open_for.is_zero());
                Ok(hub.resume(id, call, LoadedGame { recording, ranked, copy, daily }))
            })?;
            if let Some(token) = copy.filter(|_| !is_seated) {
                engine.store.with_timeout(writer.release_game(token)).await.ok();
            }
            Ok(())
        });
        go_on.await.unwrap_or(Err(Refusal::ShuttingDown))
    }

    /// The game that a save holds, with fresh luck from here on.
    async fn simulate(&self, file: Vec<u8>) -> Result<Recording, Refusal> {
        let played =
            self.engine.workers.simulate(self.peer(), move || Replay::from_bytes(&file)).await;
        let (playback, replay) = played.map_err(unreadable)?;
        let secret = self.engine.with_hub(Hub::draw_secret);
        Recording::resume(playback, replay, secret).map_err(unreadable)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Invalid(format!("The save cannot be loaded: {cause}."))
}
