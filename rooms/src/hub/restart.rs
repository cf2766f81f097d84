//! Stopping a hub, and bringing its rooms back in the next.

use arcade_protocol::{Recording, Refusal, RoomCode, Timestamp};

use super::Hub;
use crate::context::Life;
use crate::room::Room;
use crate::{Keeping, Output, RoomImage};

impl Hub {
    /// Closes every connection, and queues what must be stored of the rooms. The stop `is_planned`
    /// unless a fault forces it.
    pub fn shut_down(&mut self, is_planned: bool) {
        self.cx.life = if is_planned { Life::Stopped } else { Life::Failed };
        let goes_on = self.cx.config.keeping == Keeping::Always;
        for code in self.rooms.codes() {
            self.rooms.update(code, &mut self.cx, Room::come_to_rest);
        }
        for (id, (client, code)) in std::mem::take(&mut self.clients) {
            // A client that is told gives its room up. The others dial until the server is back.
            let room = code.and_then(|code| self.rooms.get(code));
            let is_expected = match room.filter(|room| room.is_playing_on(id).is_some()) {
                Some(room) => room.is_kept(),
                // It may be on its way back to a seat, here or on another node.
                None => {
                    let has_seat = |key| self.rooms.of_player(key).next().is_some();
                    self.rooms.is_own_code.is_some() || client.account.key().is_none_or(has_seat)
                }
            };
            if !(goes_on && client.has_rules && is_expected) {
                self.cx.refuse([id], Refusal::ShuttingDown);
            }
            self.cx.outputs.push(Output::Close(id));
        }
        for code in self.rooms.codes() {
            if goes_on {
                self.rooms.make_stale(code);
            } else {
                self.rooms.update(code, &mut self.cx, |room, cx| {
                    room.cut_off(cx);
                    room.close("The server has shut down.", cx);
                });
            }
        }
    }

    /// Whether it has not [shut down](Self::shut_down).
    pub fn is_running(&self) -> bool {
        self.cx.life == Life::Running
    }

    /// Opens a room from its checkpoint. False if that cannot be.
    pub fn restore(
        &mut self,
        code: RoomCode,
        image: RoomImage,
        recording: Recording,
        strikes: u32,
        wall: Timestamp,
    ) -> bool {
        if self.has_room(code) || !self.is_running() {
            return true;
        }
        let (opener, players) = (image.opener, image.players());
        let Some(room) = Room::restore(code, image, recording, strikes, wall, &mut self.cx) else {
            return false;
        };
        self.fixtures.extend(room.due_fixture().map(|due| (due.id, code)));
        self.rooms.insert(code, room, opener);
        players.into_iter().for_each(|key| self.rooms.add_player(code, key));
        self.rooms.make_stale(code);
        self.rooms.update(code, &mut self.cx, |_, _| {});
        true
    }

    /// Whether a room with this code is open.
    pub fn has_room(&self, code: RoomCode) -> bool {
        self.rooms.get(code).is_some()
    }

    /// Deletes the checkpoint of a room that is not brought back.
    pub fn give_up(&mut self, code: RoomCode) {
        self.rooms.make_stale(code);
    }
}
