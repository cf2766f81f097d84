//! Tournaments: what their players are shown, and giving their matches rooms.

pub(crate) mod knockout;

use arcade_protocol::{Bracket, PlayerKey, TournamentId, TournamentStage};
use arcade_rooms::Peer;

use crate::engine::Engine;
use crate::store::{Reader, StoreError};

pub(crate) async fn may_organise(
    engine: &Engine,
    reader: &Reader,
    player: Option<PlayerKey>,
) -> Result<bool, StoreError> {
    let Some(key) = player else { return Ok(false) };
    Ok(player == engine.config.owner || reader.is_organiser(key).await?)
}

/// A tournament as `viewer` sees it.
///
/// No room opens until somebody has looked at a running one. So after a restart nobody forfeits
/// while nobody can connect, and a tool that shares the database leaves the matches alone.
pub(crate) async fn bracket(
    engine: &Engine,
    peer: Peer,
    id: TournamentId,
    viewer: Option<PlayerKey>,
) -> Result<Bracket, StoreError> {
    let reader = engine.store.reader(peer).await;
    let knockout = reader.tournament(id).await?;
    let mut bracket = knockout.bracket(viewer, may_organise(engine, &reader, viewer).await?);
    if bracket.tournament.progress == TournamentStage::Running
        && engine.store.process().offers_tournaments()
    {
        engine.cluster.note_audience();
    }
    let rooms = engine.cluster.tournament_rooms();
    for due in knockout.due(0).into_iter().map(|it| it.id) {
        let room = rooms.iter().find(|(held, _)| *held == due);
        bracket.fixtures[usize::from(due.number) - 1].room = room.map(|&(_, code)| code);
    }
    Ok(bracket)
}

/// Opens the rooms of the matches that are due, and closes the others.
pub(crate) async fn sync_rooms(engine: &Engine) -> Result<(), StoreError> {
    // The spool may hold the result of a match that the database still has as due.
    if engine.cluster.may_open_tournament_rooms() && !engine.store.has_spooled() {
        let last_erasure = engine.access.blocklist().erasures.last();
        let open = engine.store.reader(Peer::SERVER).await.open_tournaments().await?;
        let due: Vec<_> = open.iter().flat_map(|it| it.due(last_erasure)).collect();
        engine.with_hub(|hub| hub.sync_tournament_rooms(&due, &arcade_games::duel()));
    }
    Ok(())
}
