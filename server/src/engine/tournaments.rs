//! Giving the matches of tournaments their rooms.

use std::sync::atomic::Ordering;

use arcade_protocol::{Bracket, PlayerKey, TournamentId, TournamentStage};
use arcade_rooms::Peer;

use super::Engine;
use crate::lock;
use crate::store::{Reader, StoreError};

impl Engine {
    pub(crate) async fn may_organise(
        &self,
        reader: &Reader,
        player: Option<PlayerKey>,
    ) -> Result<bool, StoreError> {
        let Some(key) = player else { return Ok(false) };
        Ok(player == self.config.owner || reader.is_organiser(key).await?)
    }

    /// A tournament as `viewer` sees it.
    ///
    /// No room opens until somebody has looked at a running one. So after a restart nobody forfeits
    /// while nobody can connect, and a tool that shares the database leaves the matches alone.
    pub(crate) async fn bracket(
        &self,
        peer: Peer,
        id: TournamentId,
        viewer: Option<PlayerKey>,
    ) -> Result<Bracket, StoreError> {
        let reader = self.store.reader(peer).await;
        let knockout = reader.tournament(id).await?;
        let mut bracket = knockout.bracket(viewer, self.may_organise(&reader, viewer).await?);
        if bracket.tournament.progress == TournamentStage::Running
            && self.store.process().offers_tournaments()
        {
            self.has_audience.store(true, Ordering::Relaxed);
        }
        let rooms = self.fixture_rooms();
        for due in knockout.due(0).into_iter().map(|it| it.id) {
            let room = rooms.iter().find(|(held, _)| *held == due);
            bracket.fixtures[usize::from(due.number) - 1].room = room.map(|&(_, code)| code);
        }
        Ok(bracket)
    }

    /// Opens the rooms of the matches that are due, and closes the others.
    pub(super) async fn direct_tournaments(&self) -> Result<(), StoreError> {
        // The spool may hold the result of a match that the database still has as due, and a
        // checkpoint its room.
        if self.has_audience.load(Ordering::Relaxed)
            && !self.store.has_spooled()
            && self.has_all_fixtures()
        {
            let last_erasure = lock(&self.blocklist).erasures.last();
            let open = self.store.reader(Peer::SERVER).await.open_tournaments().await?;
            let due: Vec<_> = open.iter().flat_map(|it| it.due(last_erasure)).collect();
            self.with_hub(|hub| hub.hold_fixtures(&due, &arcade_games::duel()));
        }
        Ok(())
    }
}
