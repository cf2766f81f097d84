//! The open tournaments that the player is in, whichever screen they are on.

use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{Bracket, RoomCode, Tournament, TournamentId};

use super::effect::Port;
use super::query::Poller;
use super::requests;
use super::server::Server;

const PERIOD: Duration = Duration::from_secs(1);

/// Keeps up with a tournament's bracket.
pub(crate) struct BracketPoller {
    pub(crate) server: Rc<Server>,
    pub(crate) id: TournamentId,
    pub(crate) bracket: Poller<Box<Bracket>>,
}

impl BracketPoller {
    pub(crate) fn new(server: Rc<Server>, id: TournamentId) -> Self {
        Self { bracket: Poller::new(server.ask(requests::bracket(id)), PERIOD), server, id }
    }
}

#[derive(Default)]
pub(super) struct OwnTournaments {
    pub(super) followed: Vec<BracketPoller>,
    /// The rooms that the player has been taken to. Whoever leaves one is not dragged back.
    pub(super) joined_rooms: Vec<RoomCode>,
    /// A room that waits while the page is hidden. The seat is not taken for somebody who is not there.
    pub(super) pending_room: Option<RoomCode>,
    /// Once this computer has had an open tournament, its players must go on reaching it.
    pub(super) port: Option<Port>,
}

impl OwnTournaments {
    pub(super) fn follow(&mut self, server: &Rc<Server>, id: TournamentId) {
        if !self.followed.iter().any(|it| Rc::ptr_eq(&it.server, server) && it.id == id) {
            self.followed.push(BracketPoller::new(server.clone(), id));
        }
    }

    /// Gives the rooms that wait for the player, and that they have not been taken to.
    pub(super) fn update(&mut self, now: Duration) -> Vec<(Rc<Server>, TournamentId, RoomCode)> {
        self.followed.retain_mut(|BracketPoller { bracket, .. }| {
            bracket.update(now);
            let is_in = |it: &Tournament| it.progress.is_open() && it.own.is_some();
            !bracket.has_stopped() && bracket.latest.as_ref().is_none_or(|it| is_in(&it.tournament))
        });
        let room = |it: &BracketPoller| {
            let room = it.bracket.latest.as_ref()?.own_room()?;
            (!self.joined_rooms.contains(&room)).then(|| (it.server.clone(), it.id, room))
        };
        self.followed.iter().filter_map(room).collect()
    }
}
