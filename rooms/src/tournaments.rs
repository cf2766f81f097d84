//! The rooms of tournaments. The store says which matches are due, and these follow it.

use std::sync::Arc;
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{Recording, RoomCode, TournamentId, TournamentMatchInfo};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::directory::Directory;
use crate::room::Room;
use crate::{Account, Peer};

/// One attempt at one match of a tournament. An organiser's ruling makes a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentMatchId {
    /// The tournament.
    pub tournament: TournamentId,
    /// The match.
    pub number: u8,
    /// Counts the rulings that have touched it.
    pub attempt: u32,
}

/// A match that is due, as the store has it.
#[derive(Clone, Debug)]
pub struct DueMatch {
    /// Which one.
    pub id: TournamentMatchId,
    /// What its clients are told.
    pub info: TournamentMatchInfo,
    /// Whom the seats are for.
    pub players: [Arc<Account>; 2],
    /// The seat of the better seed.
    pub higher_seed: u8,
    /// The duels won so far.
    pub wins: [u8; 2],
    /// The duels drawn so far.
    pub draws: u8,
    /// How long a seat waits for its player.
    pub no_show_timeout: Duration,
}

/// The room of each match that has one.
#[derive(Default)]
pub(crate) struct TournamentRooms(pub(crate) Vec<(TournamentMatchId, RoomCode)>);

impl TournamentRooms {
    /// Has a room of `setup` for each match that is `due`, and closes those of all others.
    ///
    /// Only this ends such a room, so a match whose result waits for the store is not opened again.
    pub(crate) fn sync(
        &mut self,
        due: &[DueMatch],
        setup: &Setup,
        rooms: &mut Directory,
        cx: &mut Context,
    ) {
        for &(id, code) in &self.0 {
            match due.iter().find(|due| due.id == id) {
                Some(due) => sync_room(code, due, rooms, cx),
                None => _ = rooms.update(code, cx, Room::close_tournament_match),
            }
        }
        self.0.retain(|&(_, code)| rooms.get(code).is_some());
        for due in due {
            if self.0.iter().all(|&(id, _)| id != due.id)
                && !has_busy_player(due, rooms)
                && let Ok(recording) = Recording::start(setup.clone(), cx.entropy.draw())
            {
                let code = rooms.new_code(cx);
                rooms.insert(Room::tournament(code, recording, due.clone(), cx), Peer::SERVER);
                self.0.push((due.id, code));
                sync_room(code, due, rooms, cx);
            }
        }
    }
}

/// Whether one of its players has another match, or is still looking at the result of one.
fn has_busy_player(due: &DueMatch, rooms: &Directory) -> bool {
    let keys = due.players.iter().filter_map(|account| account.key());
    keys.flat_map(|key| rooms.of_player(key)).any(|room| room.is_tournament())
}

fn sync_room(code: RoomCode, due: &DueMatch, rooms: &mut Directory, cx: &mut Context) {
    for key in due.players.iter().filter_map(|account| account.key()) {
        rooms.add_player(code, key);
    }
    rooms.update(code, cx, |room, cx| room.sync_with_bracket(due, cx));
}
