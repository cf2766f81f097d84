//! The open rooms, by code and by when they next need to run.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{PlayerKey, Refusal, RoomCode, codec};

use super::timing::Timing;
use crate::peer::Peer;
use crate::room::{Context, Kind, Room};

#[derive(Default)]
pub(super) struct Rooms {
    by_code: HashMap<RoomCode, Box<(Room, Opener)>>,
    /// Holds each room's [`Room::next_wake`].
    wakes: BTreeSet<(Duration, RoomCode)>,
    /// The public duels with a free seat, by their encoded set-up.
    waiting: HashMap<Vec<u8>, BTreeSet<RoomCode>>,
    by_player: HashMap<[u8; 32], BTreeSet<RoomCode>>,
    by_address: HashMap<Peer, BTreeSet<RoomCode>>,
    /// `None` while nobody reads the metrics.
    pub(super) timing: Option<Timing>,
}

/// Who opened a room.
#[derive(Default)]
pub(super) struct Opener {
    pub(super) key: Option<PlayerKey>,
    pub(super) peer: Option<Peer>,
}

fn unlist<K: Hash + Eq>(
    index: &mut HashMap<K, BTreeSet<RoomCode>>,
    key: Option<K>,
    code: RoomCode,
) {
    if let Some(Entry::Occupied(mut codes)) = key.map(|key| index.entry(key)) {
        codes.get_mut().remove(&code);
        if codes.get().is_empty() {
            codes.remove();
        }
    }
}

impl Rooms {
    pub(super) fn len(&self) -> usize {
        self.by_code.len()
    }

    pub(super) fn get(&self, code: RoomCode) -> Option<&Room> {
        self.by_code.get(&code).map(|entry| &entry.0)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.by_code.iter().map(|(&code, entry)| (code, &entry.0))
    }

    pub(super) fn next_wake(&self) -> Option<(Duration, RoomCode)> {
        self.wakes.first().copied()
    }

    pub(super) fn offering_quick(&self, setup: &Setup) -> Option<RoomCode> {
        let offers = |code: &RoomCode| self.get(*code).is_some_and(|room| room.offers_quick(setup));
        self.waiting.get(&codec::encode(setup))?.iter().copied().find(offers)
    }

    pub(super) fn opened_by(&self, key: PlayerKey) -> impl Iterator<Item = RoomCode> {
        self.by_player.get(&key.0).into_iter().flatten().copied()
    }

    pub(super) fn count_opened_from(&self, peer: Peer) -> usize {
        self.by_address.get(&peer).map_or(0, BTreeSet::len)
    }

    pub(super) fn insert(&mut self, code: RoomCode, kind: Kind, room: Room, opener: Opener) {
        if kind == Kind::Quick {
            self.waiting.entry(codec::encode(room.setup())).or_default().insert(code);
        }
        opener.key.map(|key| self.by_player.entry(key.0).or_default().insert(code));
        opener.peer.map(|peer| self.by_address.entry(peer).or_default().insert(code));
        self.by_code.insert(code, Box::new((room, opener)));
    }

    /// The only way to change a room. It keeps the indexes true, and a panic ends only that room.
    pub(super) fn visit<T>(
        &mut self,
        code: RoomCode,
        cx: &mut Context,
        act: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        let (room, opener) = &mut **self.by_code.get_mut(&code)?;
        let (wake_before, was_waiting) = (room.next_wake(), room.has_free_seat());
        let said_before = cx.out.0.len();
        let result = catch_unwind(AssertUnwindSafe(|| act(room, cx))).ok();
        if let Some(timing) = &mut self.timing {
            timing.note(&cx.out.0[said_before..], wake_before.filter(|&at| at <= cx.now));
        }
        if result.is_none() {
            tracing::error!(%code, "a room panicked and was closed");
            let why = "The match was ended by a fault in the server.";
            room.close(&Refusal::RoomClosed(why.into()), cx.out);
        }
        let wake = if room.is_closed() { None } else { room.next_wake() };
        if wake != wake_before {
            wake_before.map(|at| self.wakes.remove(&(at, code)));
            self.wakes.extend(wake.map(|at| (at, code)));
        }
        if was_waiting && !room.has_free_seat() {
            unlist(&mut self.waiting, Some(codec::encode(room.setup())), code);
        }
        if room.is_closed() {
            unlist(&mut self.by_player, opener.key.map(|key| key.0), code);
            unlist(&mut self.by_address, opener.peer, code);
            self.by_code.remove(&code);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use arcade_games::snake;
    use arcade_protocol::{Recording, Secret, ServerMessage};

    use super::*;
    use crate::output::{ConnectionId, Outbox, Output};
    use crate::room::{Line, Visitor};

    #[test]
    fn a_panic_in_one_room_ends_only_that_room() {
        let (mut rooms, mut out, mut entropy) =
            (Rooms::default(), Outbox::default(), Secret([0; 32]));
        let (now, match_length) = (Duration::ZERO, Duration::MAX);
        let mut cx = Context { now, out: &mut out, entropy: &mut entropy, match_length };
        let codes = [0, 1].map(|id| {
            let setup = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
            let recording = Recording::start(setup, Secret([1; 32])).unwrap();
            let code = RoomCode::draw(cx.entropy);
            let room = Room::new(code, Kind::Hosted, recording, false);
            rooms.insert(code, Kind::Hosted, room, Opener::default());
            let line = Line { id: ConnectionId(id), has_rules: true };
            rooms.visit(code, &mut cx, |room, cx| room.seat(Visitor::default(), line, cx));
            code
        });
        cx.out.0.clear();

        rooms.visit::<()>(codes[0], &mut cx, |_, _| panic!("on purpose"));

        assert!(rooms.get(codes[0]).is_none() && rooms.get(codes[1]).is_some());
        assert!(matches!(
            out.0[..],
            [Output::Send(ConnectionId(0), ServerMessage::Refused(Refusal::RoomClosed(_)))]
        ));
    }
}
