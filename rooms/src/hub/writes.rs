//! What the hub has for the store. One caller at a time takes a batch, and then says what came of it.
//!
//! A room's writes and its checkpoint are always in the same batch. So no result is lost behind a
//! checkpoint that has moved on, and no match is brought back once its result is stored. A result
//! can still come late, from a file or a node that was cut off. Its match is then ended here.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{PlayerKey, Refusal, ServerMessage, Timestamp};

use super::Hub;
use crate::room::Room;
use crate::write_queue::{BATCH_BYTES, Waiter};
use crate::{Batch, Change, Keeping, Receipt, Write, WriteMark};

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
        self.unstored() > 0 || self.rooms.stale(self.cx.now).next().is_some()
    }

    /// The next writes to commit, with their rooms' checkpoints, and others up to the `most`. `wall` is
    /// the calendar's time.
    pub fn batch(&mut self, wall: Timestamp, most: usize) -> Batch {
        let mut writing = self.cx.writes.fill_batch();
        writing.retain(|_| self.cx.config.keeping != Keeping::Nothing);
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
                (Waiter::Duel(code), Change::Match(played), Receipt::Rated(ratings)) => {
                    self.rooms
                        .update(code, &mut self.cx, |room, _| room.rated(played.token, ratings));
                }
                (Waiter::Room(code), _, Receipt::Rejected) => {
                    let why = Refusal::Storage("it rejects this save".into());
                    self.rooms.update(code, &mut self.cx, |room, cx| room.save_failed(&why, cx));
                }
                (Waiter::Room(code), ..) => _ = self.rooms.update(code, &mut self.cx, Room::saved),
                (Waiter::Connection(to), Change::Achievement { id }, Receipt::Added) => {
                    self.cx.send([to], || ServerMessage::Achieved(id.clone()));
                }
                _ => {}
            }
        }
        for &receipt in receipts {
            if let Receipt::Superseded(code, token) = receipt {
                self.rooms.update(code, &mut self.cx, |room, cx| room.give_way(token, cx));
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
        old.copy_unknown_games();
        self.cx.writes.inherit(&old.cx.writes);
    }

    /// Takes out every write that has not been committed, for the server to keep in another way.
    pub fn take_unstored(&mut self, wall: Timestamp) -> Batch {
        self.lose_checkpoints();
        self.copy_unknown_games();
        let mut writes = self.cx.writes.take_all(self.cx.now, wall);
        while let Some(code) = self.rooms.next_stale(Duration::MAX) {
            writes.push(of_room(self.rooms.checkpoint(code, &self.cx), wall));
        }
        writes
    }

    fn copy_unknown_games(&mut self) {
        for code in self.rooms.codes() {
            self.rooms.update(code, &mut self.cx, Room::copy_if_unknown);
        }
    }

    fn lose_checkpoints(&mut self) {
        let lost = std::mem::take(&mut self.checkpointed);
        lost.into_iter().for_each(|code| self.rooms.lose_checkpoint(code));
    }
}

fn of_room(change: Change, wall: Timestamp) -> (Timestamp, Arc<Write>) {
    (wall, Arc::new(Write::new(None, change)))
}
