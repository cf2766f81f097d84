//! The writes that the store has yet to commit. One leaves the queue only once it is committed,
//! or once its player has been told that it failed.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{PlayerKey, RoomCode, Timestamp};

use crate::{Change, ConnectionId, FairQueue, Peer, Write};

/// A batch is one transaction. These keep it short, since everybody else's writes wait for it.
const BATCH_WRITES: usize = 64;
pub(crate) const BATCH_BYTES: usize = 1024 * 1024;
/// With this many waiting, no game starts that could add another. The games in progress still can.
const MAX_WRITES: usize = 10_000;
const MAX_WRITES_PER_ADDRESS: usize = 1000;

/// Writes to commit together, each with the time at which it was made.
pub type Batch = Vec<(Timestamp, Arc<Write>)>;

/// A point in the order in which writes were made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct WriteMark(u64);

/// Who waits for a write's commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiter {
    Nobody,
    /// A room whose player has asked to save.
    Save(RoomCode),
    /// A connection that has earned an achievement.
    Achievement(ConnectionId),
}

#[derive(Clone, Debug)]
pub(crate) struct Queued {
    pub(crate) write: Arc<Write>,
    pub(crate) waiter: Waiter,
    peer: Peer,
    /// The room that made it. It is told of the ratings that come of a match.
    pub(crate) room: Option<RoomCode>,
    mark: WriteMark,
    made: Duration,
    /// Whether the server has been given a copy to keep.
    is_copied: bool,
}

#[derive(Default)]
pub(crate) struct WriteQueue {
    /// The batch that is being committed. After a failure it is tried again.
    batch: Vec<Queued>,
    waiting: FairQueue<Queued>,
    len: usize,
    last: WriteMark,
}

impl WriteQueue {
    pub(crate) fn push(
        &mut self,
        peer: Peer,
        room: Option<RoomCode>,
        write: Write,
        waiter: Waiter,
        now: Duration,
    ) {
        self.last.0 += 1;
        self.len += 1;
        let (write, mark) = (Arc::new(write), self.last);
        let queued = Queued { write, waiter, peer, room, mark, made: now, is_copied: false };
        self.waiting.push(peer, queued);
    }

    /// Adds the final writes of an `old` queue, whose rooms are gone.
    pub(crate) fn inherit(&mut self, old: &Self) {
        let mut kept: Vec<&Queued> = old.iter().filter(|it| it.write.is_final()).collect();
        kept.sort_by_key(|queued| queued.mark);
        for Queued { peer, write, made, .. } in kept {
            self.push(*peer, None, Write::clone(write), Waiter::Nobody, *made);
        }
    }

    /// A player has been shown the results of `room`.
    pub(crate) fn mark_seen(&mut self, room: RoomCode) {
        for queued in self.iter_mut().filter(|it| it.room == Some(room) && it.write.is_unseen) {
            Arc::make_mut(&mut queued.write).is_unseen = false;
        }
    }

    /// The final writes that no earlier call has given, oldest first. A save is left out while its
    /// player may still be told that it failed.
    pub(crate) fn copy_final(&mut self, now: Duration, wall: Timestamp) -> Batch {
        let is_new = |it: &&mut Queued| {
            !it.is_copied && it.write.is_final() && !matches!(it.waiter, Waiter::Save(_))
        };
        let mut new = Vec::new();
        for queued in self.iter_mut().filter(is_new) {
            queued.is_copied = true;
            new.push(queued.clone());
        }
        new.sort_by_key(|queued| queued.mark);
        dated(&new, now, wall)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_full_for(&self, peer: Peer) -> bool {
        self.len >= MAX_WRITES || self.waiting.count(peer) >= MAX_WRITES_PER_ADDRESS
    }

    pub(crate) fn mark(&self) -> WriteMark {
        self.last
    }

    /// Whether a write of `player`, made up to `mark`, is still here.
    pub(crate) fn has_up_to(&self, player: PlayerKey, mark: WriteMark) -> bool {
        self.iter().any(|queued| queued.mark <= mark && queued.write.concerns(player))
    }

    pub(crate) fn changes_of(&self, player: PlayerKey) -> impl Iterator<Item = &Change> {
        let of_player = self.iter().filter(move |queued| queued.write.concerns(player));
        of_player.map(|queued| &queued.write.change)
    }

    /// Fills the batch, and names the rooms that have a write in it.
    pub(crate) fn fill_batch(&mut self) -> BTreeSet<RoomCode> {
        let mut bytes: usize = self.batch.iter().map(|q| q.write.change.file_bytes()).sum();
        while self.batch.len() < BATCH_WRITES
            && bytes < BATCH_BYTES
            && let Some(queued) = self.waiting.pop()
        {
            bytes += queued.write.change.file_bytes();
            self.batch.push(queued);
        }
        self.batch.iter().filter_map(|queued| queued.room).collect()
    }

    /// The batch, with all else that `rooms` have written. `wall` is the calendar's time at `now`.
    pub(crate) fn batch_with(
        &mut self,
        rooms: &BTreeSet<RoomCode>,
        now: Duration,
        wall: Timestamp,
    ) -> Batch {
        let mut rest = self.waiting.extract(|it| it.room.is_some_and(|room| rooms.contains(&room)));
        rest.sort_by_key(|queued| queued.mark);
        self.batch.append(&mut rest);
        dated(&self.batch, now, wall)
    }

    /// Removes the batch, which has been committed.
    pub(crate) fn finish_batch(&mut self) -> Vec<Queued> {
        self.len -= self.batch.len();
        std::mem::take(&mut self.batch)
    }

    /// The saves that a room waits for.
    pub(crate) fn awaited_saves(&self) -> Vec<(RoomCode, Queued)> {
        let awaited = |queued: &Queued| match queued.waiter {
            Waiter::Save(code) => Some((code, queued.clone())),
            _ => None,
        };
        self.iter().filter_map(awaited).collect()
    }

    pub(crate) fn withdraw(&mut self, queued: &Queued) {
        self.len -= 1;
        self.batch.retain(|other| other.mark != queued.mark);
        self.waiting.retain(queued.peer, |other| other.mark != queued.mark);
    }

    /// Removes every write, oldest first.
    pub(crate) fn take_all(&mut self, now: Duration, wall: Timestamp) -> Batch {
        let mut all: Vec<Queued> = self.iter().cloned().collect();
        all.sort_by_key(|queued| queued.mark);
        *self = Self { last: self.last, ..Self::default() };
        dated(&all, now, wall)
    }

    fn iter(&self) -> impl Iterator<Item = &Queued> {
        self.batch.iter().chain(self.waiting.iter())
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Queued> {
        self.batch.iter_mut().chain(self.waiting.iter_mut())
    }
}

fn dated(writes: &[Queued], now: Duration, wall: Timestamp) -> Batch {
    let made = |queued: &Queued| wall.0 - now.saturating_sub(queued.made).as_secs() as i64;
    writes.iter().map(|queued| (Timestamp(made(queued)), queued.write.clone())).collect()
}
