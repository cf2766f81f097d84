//! The rooms of tournaments. The store says which matches are due, and the hub follows it.

use arcade_games::Setup;
use arcade_protocol::{Recording, RoomCode};

use super::Hub;
use crate::room::Room;
use crate::{Account, DueFixture, FixtureId, Peer};

impl Hub {
    /// Has a room of `setup` for each match that is `due`, and closes those of all others.
    ///
    /// Only this ends such a room, so a match whose result waits for the store is not opened again.
    pub fn hold_fixtures(&mut self, due: &[DueFixture], setup: &Setup) {
        for (id, code) in self.fixtures.clone() {
            match due.iter().find(|fixture| fixture.id == id) {
                Some(fixture) => self.follow_bracket(code, fixture),
                None => _ = self.rooms.update(code, &mut self.cx, Room::retire),
            }
        }
        self.fixtures.retain(|&(_, code)| self.rooms.get(code).is_some());
        for fixture in due {
            if self.fixtures.iter().all(|&(id, _)| id != fixture.id) && !self.is_engaged(fixture) {
                self.open_fixture(fixture, setup);
            }
        }
    }

    /// The room of each match that has one.
    pub fn fixture_rooms(&self) -> Vec<(FixtureId, RoomCode)> {
        self.fixtures.clone()
    }

    /// Whether one of its players has another match, or is still looking at the result of one.
    fn is_engaged(&self, fixture: &DueFixture) -> bool {
        let keys = fixture.players.iter().map(AsRef::as_ref).filter_map(Account::key);
        keys.flat_map(|key| self.rooms.of_player(key)).any(|(_, room)| room.is_fixture())
    }

    fn open_fixture(&mut self, fixture: &DueFixture, setup: &Setup) {
        let Ok(recording) = Recording::start(setup.clone(), self.cx.entropy.draw()) else { return };
        let code = self.rooms.new_code(&mut self.cx);
        let room = Room::fixture(code, recording, fixture.clone(), &mut self.cx);
        self.rooms.insert(code, room, Peer::SERVER);
        self.fixtures.push((fixture.id, code));
        self.follow_bracket(code, fixture);
    }

    fn follow_bracket(&mut self, code: RoomCode, fixture: &DueFixture) {
        for key in fixture.players.iter().filter_map(|account| account.key()) {
            self.rooms.add_player(code, key);
        }
        self.rooms.update(code, &mut self.cx, |room, cx| room.follow_bracket(fixture, cx));
    }
}
