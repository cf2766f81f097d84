//! The open rooms: by code, by player, by address, and by when they next need to run or be stored.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{PlayerKey, RoomCode, codec};
use rustc_hash::FxHashMap;

use crate::context::{Context, Life};
use crate::room::Room;
use crate::{Change, Client, FairQueue, Keeping, Peer};

#[derive(Default)]
pub(super) struct Directory {
    /// The server draws the codes, so a fast hash is safe.
    by_code: FxHashMap<RoomCode, Box<Listed>>,
    by_player: Index<[u8; 32]>,
    by_opener: Index<Peer>,
    /// The public rooms that take strangers, by their encoded set-up.
    waiting: Index<Vec<u8>>,
    wakes: Agenda,
    /// The solo rooms with a step that is due.
    runnable: FairQueue<RoomCode>,
    /// When each room's checkpoint is due. A room that is not open has one to delete.
    stale: Agenda,
    /// Which codes it may draw, where others draw some too.
    pub(super) is_own_code: Option<Box<dyn Fn(RoomCode) -> bool + Send>>,
}

/// A room, and its entries in the indexes.
struct Listed {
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
struct Agenda(BTreeSet<(Duration, RoomCode)>);

impl Agenda {
    fn due(&self, now: Duration) -> impl Iterator<Item = RoomCode> {
        self.0.iter().take_while(move |(at, _)| *at <= now).map(|&(_, code)| code)
    }

    /// Moves the entry of `code`, whose time its room has `noted`.
    fn shift(&mut self, code: RoomCode, noted: &mut Option<Duration>, to: Option<Duration>) {
        if *noted != to {
            std::mem::replace(noted, to).map(|at| self.0.remove(&(at, code)));
            self.0.extend(to.map(|at| (at, code)));
        }
    }
}

impl Directory {
    pub(super) fn len(&self) -> usize {
        self.by_code.len()
    }

    pub(super) fn get(&self, code: RoomCode) -> Option<&Room> {
        self.by_code.get(&code).map(|listed| &listed.room)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.by_code.iter().map(|(&code, listed)| (code, &listed.room))
    }

    /// Every room's code, for a loop that changes the rooms.
    pub(super) fn codes(&self) -> Vec<RoomCode> {
        self.by_code.keys().copied().collect()
    }

    /// The rooms in which `key` has a seat, and some that it has left.
    pub(super) fn of_player(&self, key: PlayerKey) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.by_player.get(key.0).filter_map(|code| Some((code, self.get(code)?)))
    }

    pub(super) fn count_opened_from(&self, peer: Peer) -> usize {
        self.by_opener.get(peer).count()
    }

    pub(super) fn open_to_strangers(
        &self,
        setup: &Setup,
    ) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.waiting
            .get(codec::encode_value(setup))
            .filter_map(|code| Some((code, self.get(code)?)))
    }

    /// The same for every set-up.
    pub(super) fn all_open_to_strangers(&self) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.waiting.0.iter().filter_map(|&(_, code)| Some((code?, self.get(code?)?)))
    }

    /// A quick match of `setup` that has not ended, and keeps a seat for `client`.
    pub(super) fn kept_quick_match(&self, client: &Client, setup: &Setup) -> Option<RoomCode> {
        let is_kept = |room: &Room| {
            let is_live = room.is_public() && !room.has_ended() && room.setup() == setup;
            is_live && room.seat_kept_for(client).is_some()
        };
        let mut rooms = self.of_player(client.account.key()?);
        rooms.find(|(_, room)| is_kept(room)).map(|(code, _)| code)
    }

    pub(super) fn next_wake(&self) -> Option<(Duration, RoomCode)> {
        self.wakes.0.first().copied()
    }

    pub(super) fn due(&self, now: Duration) -> impl Iterator<Item = &Room> {
        self.wakes.due(now).filter_map(|code| self.get(code))
    }

    pub(super) fn has_runnable(&self) -> bool {
        !self.runnable.is_empty()
    }

    /// Takes the solo room whose turn it is. It may have closed since it was queued.
    pub(super) fn next_runnable(&mut self) -> Option<RoomCode> {
        let code = self.runnable.pop()?;
        self.by_code.entry(code).and_modify(|listed| listed.is_runnable = false);
        Some(code)
    }

    pub(super) fn new_code(&self, cx: &mut Context) -> RoomCode {
        loop {
            let code = RoomCode::draw(&mut cx.entropy);
            if self.is_own_code.as_ref().is_none_or(|is_own| is_own(code))
                && self.get(code).is_none()
            {
                return code;
            }
        }
    }

    pub(super) fn insert(&mut self, code: RoomCode, room: Room, opener: Peer) {
        tracing::debug!(%code, game = room.setup().rules().0, "room opened");
        self.by_opener.insert(opener, code);
        let players = Vec::with_capacity(2);
        let listed = Listed {
            room,
            opener,
            players,
            wake: None,
            stale_at: None,
            is_stored: false,
            is_runnable: false,
            is_waiting: false,
        };
        self.by_code.insert(code, Box::new(listed));
    }

    pub(super) fn add_player(&mut self, code: RoomCode, key: PlayerKey) {
        if let Some(listed) = self.by_code.get_mut(&code)
            && self.by_player.insert(key.0, code)
        {
            // A party can outlast any number of players.
            let gone = listed.players.extract_if(.., |key| !listed.room.has_player(*key));
            gone.for_each(|key| self.by_player.remove(key.0, code));
            listed.players.push(key);
        }
    }

    /// The only way to change a room. It tells the room's clients what changed and keeps the
    /// indexes true, and a panic ends only that room.
    pub(super) fn update<T>(
        &mut self,
        code: RoomCode,
        cx: &mut Context,
        change: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        let listed = self.by_code.get_mut(&code)?;
        let room = &mut listed.room;
        cx.room = Some(code);
        let result = catch_unwind(AssertUnwindSafe(|| {
            let result = change(room, cx);
            room.publish(None, cx);
            result
        }));
        if result.is_err() {
            tracing::error!(%code, "a room panicked and was closed");
            room.close("The match was ended by a fault in the server.", cx);
        }
        cx.room = None;
        let is_closed = room.is_closed();
        if let Some(at) =
            room.take_checkpoint_time(cx.now).filter(|_| cx.config.keeping != Keeping::Nothing)
            // A hub that has stopped has no later.
            && let at = if cx.life == Life::Running { at } else { Duration::ZERO }
            && listed.stale_at.is_none_or(|known| at < known)
            && room.is_kept()
        {
            self.stale.shift(code, &mut listed.stale_at, Some(at));
        }
        match (std::mem::replace(&mut listed.is_waiting, room.takes_strangers()), listed.is_waiting)
        {
            (false, true) => _ = self.waiting.insert(codec::encode_value(room.setup()), code),
            (true, false) => self.waiting.remove(codec::encode_value(room.setup()), code),
            _ => {}
        }
        let step = room.next_solo_step().filter(|_| !listed.is_runnable && !is_closed);
        if step.is_some_and(|due| due <= cx.now) {
            listed.is_runnable = true;
            self.runnable.push(listed.opener, code);
        }
        let later_step = step.filter(|&due| due > cx.now);
        let wake = room.next_wake().into_iter().chain(later_step).min().filter(|_| !is_closed);
        self.wakes.shift(code, &mut listed.wake, wake);
        if is_closed {
            room.close("The players have left.", cx);
            listed.players.iter().for_each(|key| self.by_player.remove(key.0, code));
            self.by_opener.remove(listed.opener, code);
            self.stale.shift(code, &mut listed.stale_at, listed.is_stored.then_some(cx.now));
            self.by_code.remove(&code);
        }
        result.ok()
    }
}

/// Checkpoints.
impl Directory {
    /// The rooms whose checkpoint is due, longest first.
    pub(super) fn stale(&self, now: Duration) -> impl Iterator<Item = RoomCode> {
        self.stale.due(now)
    }

    /// Takes the room whose checkpoint has been due for longest.
    pub(super) fn next_stale(&mut self, now: Duration) -> Option<RoomCode> {
        self.stale(now).next()?;
        self.stale.0.pop_first().map(|(_, code)| code)
    }

    /// The store may hold a checkpoint of `code`, and it is out of date.
    pub(super) fn make_stale(&mut self, code: RoomCode) {
        if let Some(listed) = self.by_code.get_mut(&code) {
            self.stale.shift(code, &mut listed.stale_at, Some(Duration::ZERO));
            listed.is_stored = true;
        }
        self.stale.0.insert((Duration::ZERO, code));
    }

    pub(super) fn checkpoint_committed(&mut self, code: RoomCode) {
        self.by_code.entry(code).and_modify(|listed| listed.room.checkpoint_committed());
    }

    /// The checkpoint of `code` was not committed.
    pub(super) fn lose_checkpoint(&mut self, code: RoomCode) {
        self.by_code.entry(code).and_modify(|listed| listed.room.forget_checkpoint());
        self.make_stale(code);
    }

    /// What makes the store's checkpoint of `code` true.
    pub(super) fn checkpoint(&mut self, code: RoomCode, cx: &Context) -> Change {
        let Some(listed) = self.by_code.get_mut(&code) else { return Change::Closed { code } };
        self.stale.shift(code, &mut listed.stale_at, None);
        listed.is_stored = true;
        if listed.room.is_kept() {
            return Change::Checkpoint(listed.room.checkpoint(listed.opener, cx));
        }
        listed.room.forget_checkpoint();
        Change::Closed { code }
    }
}
