//! The open rooms: by code, by player, by address, and by when they next need to run or be stored.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{PlayerKey, RoomCode, codec};
use rustc_hash::FxHashMap;

use crate::context::{Context, Status};
use crate::room::Room;
use crate::{Change, Client, FairQueue, Peer, Persistence};

#[derive(Default)]
pub(crate) struct Directory {
    /// The server draws the codes, so a fast hash is safe.
    by_code: FxHashMap<RoomCode, Box<OpenRoom>>,
    by_player: Index<[u8; 32]>,
    by_opener: Index<Peer>,
    /// The public rooms that take strangers, by their encoded set-up.
    waiting: Index<Vec<u8>>,
    wakes: TimerQueue,
    /// The solo rooms with a step that is due.
    runnable: FairQueue<RoomCode>,
    /// When each room's checkpoint is due. A room that is not open has one to delete.
    stale: TimerQueue,
    /// On a node: which codes it may draw.
    pub(crate) is_own_code: Option<Box<dyn Fn(RoomCode) -> bool + Send>>,
}

/// A room, and its entries in the indexes.
struct OpenRoom {
    room: Room,
    opener: Peer,
    players: Vec<PlayerKey>,
    wake: Option<Duration>,
    stale_at: Option<Duration>,
    /// Whether the store may hold a checkpoint of it.
    is_stored: bool,
    is_runnable: bool,
    is_waiting: bool,
}

/// Rooms by a key that several may share. No entry has `None`, which is where a search starts.
struct Index<K>(BTreeSet<(K, Option<RoomCode>)>);

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<K: Ord + Clone> Index<K> {
    fn get(&self, key: K) -> impl Iterator<Item = RoomCode> {
        let from = self.0.range((key.clone(), None)..);
        from.map_while(move |(other, code)| code.filter(|_| *other == key))
    }

    fn insert(&mut self, key: K, code: RoomCode) -> bool {
        self.0.insert((key, Some(code)))
    }

    fn remove(&mut self, key: K, code: RoomCode) {
        self.0.remove(&(key, Some(code)));
    }
}

/// Rooms in the order of a time.
#[derive(Default)]
struct TimerQueue(BTreeSet<(Duration, RoomCode)>);

impl TimerQueue {
    /// Moves the entry of `code`, whose time its room has `noted`.
    fn shift(&mut self, code: RoomCode, noted: &mut Option<Duration>, to: Option<Duration>) {
        if *noted != to {
            std::mem::replace(noted, to).map(|at| self.0.remove(&(at, code)));
            self.0.extend(to.map(|at| (at, code)));
        }
    }
}

impl Directory {
    pub(crate) fn len(&self) -> usize {
        self.by_code.len()
    }

    pub(crate) fn get(&self, code: RoomCode) -> Option<&Room> {
        self.by_code.get(&code).map(|open| &open.room)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Room> {
        self.by_code.values().map(|open| &open.room)
    }

    /// Every room's code, for a loop that changes the rooms.
    pub(crate) fn codes(&self) -> Vec<RoomCode> {
        self.by_code.keys().copied().collect()
    }

    /// The rooms in which `key` has a seat, and some that it has left.
    pub(crate) fn of_player(&self, key: PlayerKey) -> impl Iterator<Item = &Room> {
        self.by_player.get(key.0).filter_map(|code| self.get(code))
    }

    pub(crate) fn count_opened_from(&self, peer: Peer) -> usize {
        self.by_opener.get(peer).count()
    }

    /// The public rooms with a free seat and this encoded `setup`.
    pub(crate) fn open_to_strangers(&self, setup: Vec<u8>) -> impl Iterator<Item = &Room> {
        self.waiting.get(setup).filter_map(|code| self.get(code))
    }

    /// The same for every set-up.
    pub(crate) fn all_open_to_strangers(&self) -> impl Iterator<Item = &Room> {
        self.waiting.0.iter().filter_map(|&(_, code)| self.get(code?))
    }

    /// A quick match of `setup` that has not ended, and keeps a seat for `client`.
    pub(crate) fn kept_quick_match(&self, client: &Client, setup: &Setup) -> Option<RoomCode> {
        let has_seat = |room: &&Room| {
            let is_live = room.is_public() && !room.has_ended() && room.setup() == setup;
            is_live && room.seat_kept_for(client).is_some()
        };
        self.of_player(client.account.key()?).find(has_seat).map(Room::code)
    }

    pub(crate) fn next_wake(&self) -> Option<(Duration, RoomCode)> {
        self.wakes.0.first().copied()
    }

    pub(crate) fn has_runnable(&self) -> bool {
        !self.runnable.is_empty()
    }

    /// Takes the solo room whose turn it is. It may have closed since it was queued.
    pub(crate) fn next_runnable(&mut self) -> Option<RoomCode> {
        let code = self.runnable.pop()?;
        self.by_code.entry(code).and_modify(|open| open.is_runnable = false);
        Some(code)
    }

    pub(crate) fn new_code(&self, cx: &mut Context) -> RoomCode {
        loop {
            let code = RoomCode::draw(&mut cx.entropy);
            if self.is_own_code.as_ref().is_none_or(|is_own| is_own(code))
                && self.get(code).is_none()
            {
                return code;
            }
        }
    }

    pub(crate) fn insert(&mut self, room: Room, opener: Peer) {
        let code = room.code();
        tracing::debug!(%code, game = room.setup().rules().0, "room opened");
        self.by_opener.insert(opener, code);
        let open = OpenRoom {
            room,
            opener,
            players: Vec::with_capacity(2),
            wake: None,
            stale_at: None,
            is_stored: false,
            is_runnable: false,
            is_waiting: false,
        };
        self.by_code.insert(code, Box::new(open));
    }

    pub(crate) fn add_player(&mut self, code: RoomCode, key: PlayerKey) {
        if let Some(open) = self.by_code.get_mut(&code)
            && self.by_player.insert(key.0, code)
        {
            // A party can outlast any number of players.
            let gone = open.players.extract_if(.., |key| !open.room.has_player(*key));
            gone.for_each(|key| self.by_player.remove(key.0, code));
            open.players.push(key);
        }
    }

    /// The only way to change a room. It tells the room's clients what changed and keeps the
    /// indexes true, and a panic ends only that room.
    pub(crate) fn update<T>(
        &mut self,
        code: RoomCode,
        cx: &mut Context,
        change: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        let open = self.by_code.get_mut(&code)?;
        let room = &mut open.room;
        cx.room = Some(code);
        let result = catch_unwind(AssertUnwindSafe(|| {
            let result = change(room, cx);
            room.publish(None, cx);
            result
        }));
        self.settle(code, result.is_err(), cx);
        result.ok()
    }

    /// Not a part of [`Self::update`], which is compiled once for each caller.
    fn settle(&mut self, code: RoomCode, has_panicked: bool, cx: &mut Context) {
        let Some(open) = self.by_code.get_mut(&code) else { return };
        let room = &mut open.room;
        if has_panicked {
            tracing::error!(%code, "a room panicked and was closed");
            room.close("The match was ended by a fault in the server.", cx);
        }
        cx.room = None;
        let is_closed = room.is_closed();
        if let Some(at) =
            room.take_checkpoint_time(cx.now).filter(|_| cx.config.persistence != Persistence::Off)
            // A hub that has stopped must store it now.
            && let at = if cx.status == Status::Running { at } else { Duration::ZERO }
            && open.stale_at.is_none_or(|known| at < known)
            && room.is_restorable()
        {
            self.stale.shift(code, &mut open.stale_at, Some(at));
        }
        let was_waiting = std::mem::replace(&mut open.is_waiting, room.is_open_to_strangers());
        match (was_waiting, open.is_waiting) {
            (false, true) => _ = self.waiting.insert(codec::encode_value(room.setup()), code),
            (true, false) => self.waiting.remove(codec::encode_value(room.setup()), code),
            _ => {}
        }
        let step = room.next_solo_step().filter(|_| !open.is_runnable && !is_closed);
        if step.is_some_and(|due| due <= cx.now) {
            open.is_runnable = true;
            self.runnable.push(open.opener, code);
        }
        let later_step = step.filter(|&due| due > cx.now);
        let wake = room.next_wake().into_iter().chain(later_step).min().filter(|_| !is_closed);
        self.wakes.shift(code, &mut open.wake, wake);
        if is_closed {
            room.close("The players have left.", cx);
            open.players.iter().for_each(|key| self.by_player.remove(key.0, code));
            self.by_opener.remove(open.opener, code);
            self.stale.shift(code, &mut open.stale_at, open.is_stored.then_some(cx.now));
            self.by_code.remove(&code);
        }
    }
}

/// Checkpoints.
impl Directory {
    /// Whether any room's checkpoint is due.
    pub(crate) fn has_stale(&self, now: Duration) -> bool {
        self.stale.0.first().is_some_and(|&(at, _)| at <= now)
    }

    /// Takes the room whose checkpoint has been due for longest.
    pub(crate) fn next_stale(&mut self, now: Duration) -> Option<RoomCode> {
        let due = if self.has_stale(now) { self.stale.0.pop_first() } else { None };
        due.map(|(_, code)| code)
    }

    /// The store may hold a checkpoint of `code`, and it is out of date.
    pub(crate) fn make_stale(&mut self, code: RoomCode) {
        if let Some(open) = self.by_code.get_mut(&code) {
            self.stale.shift(code, &mut open.stale_at, Some(Duration::ZERO));
            open.is_stored = true;
        }
        self.stale.0.insert((Duration::ZERO, code));
    }

    pub(crate) fn checkpoint_committed(&mut self, code: RoomCode) {
        self.by_code.entry(code).and_modify(|open| open.room.checkpoint_committed());
    }

    /// The checkpoint of `code` was not committed.
    pub(crate) fn lose_checkpoint(&mut self, code: RoomCode) {
        self.by_code.entry(code).and_modify(|open| open.room.forget_checkpoint());
        self.make_stale(code);
    }

    /// What makes the store's checkpoint of `code` true.
    pub(crate) fn checkpoint(&mut self, code: RoomCode, cx: &Context) -> Change {
        let Some(open) = self.by_code.get_mut(&code) else { return Change::Closed { code } };
        self.stale.shift(code, &mut open.stale_at, None);
        open.is_stored = true;
        if open.room.is_restorable() {
            return Change::Checkpoint(open.room.checkpoint(open.opener, cx));
        }
        open.room.forget_checkpoint();
        Change::Closed { code }
    }
}
