//! What the hub has for the store. One caller at a time takes a batch, and then says what came of it.
//!
//! A room's writes and its checkpoint are always in the same batch. So no result is lost behind a
//! checkpoint that has moved on, and no match is restored once its result is stored. A result
//! can still come late, from a file or a node that was cut off. Its match is then ended here.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{PlayerKey, Recording, Refusal, RoomCode, ServerMessage, Timestamp};

use super::Hub;
use crate::context::Status;
use crate::room::Room;
use crate::writes::{BATCH_BYTES, Waiter};
use crate::{Batch, Change, Output, Persistence, Receipt, StoredRoom, Write, WriteMark};

impl Hub {
    /// How many writes wait to be committed.
    pub fn unstored(&self) -> usize {
        self.cx.writes.len()
    }

    /// The point up to which writes have been made.
    pub fn write_mark(&self) -> WriteMark {
        self.cx.writes.mark()
    }

    /// Whether a write of `player`, made up to `mark`, waits to be committed.
    pub fn has_unstored(&self, player: PlayerKey, mark: WriteMark) -> bool {
        self.cx.writes.has_up_to(player, mark)
    }

    /// Whether a write waits, or a checkpoint is due.
    pub fn has_batch(&self) -> bool {
        self.unstored() > 0 || self.rooms.has_stale(self.cx.now)
    }

    /// The next writes to commit, with their rooms' checkpoints, and other due checkpoints up to
    /// `most`. `wall` is the calendar's time.
    pub fn batch(&mut self, wall: Timestamp, most: usize) -> Batch {
        let mut writing = self.cx.writes.fill_batch();
        writing.retain(|_| self.cx.config.persistence != Persistence::Off);
        let (mut checkpoints, mut bytes) = (Vec::new(), 0);
        while let Some(code) = writing.pop_first().or_else(|| {
            let has_room = checkpoints.len() < most && bytes < BATCH_BYTES;
            has_room.then(|| self.rooms.next_stale(self.cx.now))?
        }) {
            if self.checkpointed.insert(code) {
                let change = self.rooms.checkpoint(code, &self.cx);
                bytes += change.file_bytes();
                checkpoints.push(of_room(change, wall));
            }
        }
        [self.cx.writes.batch_with(&self.checkpointed, self.cx.now, wall), checkpoints].concat()
    }

    /// The batch is committed. It has a receipt for each write.
    pub fn batch_committed(&mut self, receipts: &[Receipt]) {
        let committed = std::mem::take(&mut self.checkpointed);
        committed.into_iter().for_each(|code| self.rooms.checkpoint_committed(code));
        for (queued, &receipt) in self.cx.writes.finish_batch().iter().zip(receipts) {
            match (queued.waiter, &queued.write.change, receipt) {
                (_, Change::Match(played), Receipt::Rated(ratings)) => {
                    let tell = |room: &mut Room, _: &mut _| room.rated(played, ratings);
                    queued.room.map(|code| self.rooms.update(code, &mut self.cx, tell));
                }
                (Waiter::Save(code), _, Receipt::Rejected) => {
                    let why = Refusal::Storage("it rejects this save".into());
                    self.rooms.update(code, &mut self.cx, |room, cx| room.save_failed(&why, cx));
                }
                (Waiter::Save(code), ..) => _ = self.rooms.update(code, &mut self.cx, Room::saved),
                (Waiter::Achievement(to), Change::Achievement { id }, Receipt::Added) => {
                    self.cx.send([to], || ServerMessage::Achieved(id.clone()));
                }
                _ => {}
            }
        }
        for &receipt in receipts {
            if let Receipt::Superseded(code, token) = receipt {
                self.rooms
                    .update(code, &mut self.cx, |room, cx| room.close_if_superseded(token, cx));
            }
        }
    }

    /// The batch has failed. Players who wait for a save are told, and get their games back. All
    /// other writes stay, to be tried again.
    pub fn batch_failed(&mut self, why: &Refusal) {
        self.lose_checkpoints();
        for (code, save) in self.cx.writes.awaited_saves() {
            let is_told =
                self.rooms.update(code, &mut self.cx, |room, cx| room.save_failed(why, cx));
            if is_told == Some(true) {
                self.cx.writes.withdraw(&save);
            }
        }
    }

    /// Copies of the [final](Write::is_final) writes that wait, for the server to keep in case it is
    /// killed. Each is given once.
    pub fn copy_unstored(&mut self, wall: Timestamp) -> Batch {
        self.cx.writes.copy_final(self.cx.now, wall)
    }

    /// Takes on the [final](Write::is_final) writes of an `old` hub, whose rooms others have taken over.
    pub fn inherit_unstored(&mut self, old: &mut Self) {
        old.copy_games_without_checkpoint();
        self.cx.writes.inherit(&old.cx.writes);
    }

    /// Takes out every write that has not been committed, for the server to keep in another way.
    pub fn take_unstored(&mut self, wall: Timestamp) -> Batch {
        self.lose_checkpoints();
        self.copy_games_without_checkpoint();
        let mut writes = self.cx.writes.take_all(self.cx.now, wall);
        while let Some(code) = self.rooms.next_stale(Duration::MAX) {
            writes.push(of_room(self.rooms.checkpoint(code, &self.cx), wall));
        }
        writes
    }

    fn copy_games_without_checkpoint(&mut self) {
        for code in self.rooms.codes() {
            self.rooms.update(code, &mut self.cx, Room::copy_if_not_checkpointed);
        }
    }

    fn lose_checkpoints(&mut self) {
        let lost = std::mem::take(&mut self.checkpointed);
        lost.into_iter().for_each(|code| self.rooms.lose_checkpoint(code));
    }
}

/// Stopping, and restoring the rooms of a hub that has stopped.
impl Hub {
    /// Closes every connection, and queues what must be stored of the rooms. The stop `is_planned`
    /// unless a fault forces it.
    pub fn shut_down(&mut self, is_planned: bool) {
        self.cx.status = if is_planned { Status::Stopped } else { Status::Failed };
        let goes_on = self.cx.config.persistence == Persistence::Full;
        for code in self.rooms.codes() {
            self.rooms.update(code, &mut self.cx, Room::prepare_for_shutdown);
        }
        for (id, (client, code)) in std::mem::take(&mut self.clients) {
            // A client that is told gives its room up. The others dial until the server is back.
            let room = code.and_then(|code| self.rooms.get(code));
            let is_expected = match room.filter(|room| room.is_player(id).is_some()) {
                Some(room) => room.is_restorable(),
                // It may be on its way back to a seat, here or on another node.
                None => {
                    let has_seat = |key| self.rooms.of_player(key).next().is_some();
                    self.cx.config.is_node || client.account.key().is_none_or(has_seat)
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
        self.cx.status == Status::Running
    }

    /// Opens a room from its checkpoint. False if that cannot be.
    pub fn restore(
        &mut self,
        code: RoomCode,
        image: StoredRoom,
        recording: Recording,
        restore_attempts: u32,
        wall: Timestamp,
    ) -> bool {
        if self.has_room(code) || !self.is_running() {
            return true;
        }
        let (opener, players) = (image.0.opener, image.players());
        let Some(room) =
            Room::restore(code, image, recording, restore_attempts, wall, &mut self.cx)
        else {
            return false;
        };
        self.tournaments.0.extend(room.due_match().map(|due| (due.id, code)));
        self.rooms.insert(room, opener);
        players.into_iter().for_each(|key| self.rooms.add_player(code, key));
        self.rooms.make_stale(code);
        self.rooms.update(code, &mut self.cx, |_, _| {});
        true
    }

    /// Deletes the checkpoint of a room that is not restored.
    pub fn delete_checkpoint(&mut self, code: RoomCode) {
        self.rooms.make_stale(code);
    }
}

fn of_room(change: Change, wall: Timestamp) -> (Timestamp, Arc<Write>) {
    (wall, Arc::new(Write::new(None, change)))
}
