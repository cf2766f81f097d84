//! The open rooms, by code and by when they next need to run.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{Refusal, RoomCode};

use crate::room::{Context, Room};

#[derive(Default)]
pub(super) struct Rooms {
    by_code: HashMap<RoomCode, Box<Room>>,
    /// Holds each room's [`Room::next_wake`].
    wakes: BTreeSet<(Duration, RoomCode)>,
    /// The rooms with a free seat.
    waiting: BTreeSet<RoomCode>,
}

impl Rooms {
    pub(super) fn len(&self) -> usize {
        self.by_code.len()
    }

    pub(super) fn get(&self, code: RoomCode) -> Option<&Room> {
        self.by_code.get(&code).map(Box::as_ref)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RoomCode, &Room)> {
        self.by_code.iter().map(|(&code, room)| (code, room.as_ref()))
    }

    pub(super) fn next_wake(&self) -> Option<(Duration, RoomCode)> {
        self.wakes.first().copied()
    }

    pub(super) fn offering_quick(&self, setup: &Setup) -> Option<RoomCode> {
        let offers = |code: &RoomCode| self.get(*code).is_some_and(|room| room.offers_quick(setup));
        self.waiting.iter().copied().find(offers)
    }

    pub(super) fn insert(&mut self, code: RoomCode, room: Room) {
        self.by_code.insert(code, Box::new(room));
        self.waiting.insert(code);
    }

    /// The only way to change a room. It keeps the indexes true, and a panic ends only that room.
    pub(super) fn visit<T>(
        &mut self,
        code: RoomCode,
        cx: &mut Context,
        act: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        let room = self.by_code.get_mut(&code)?;
        let (wake_before, was_waiting) = (room.next_wake(), room.has_free_seat());
        let result = catch_unwind(AssertUnwindSafe(|| act(room, cx))).ok();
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
            self.waiting.remove(&code);
        }
        if room.is_closed() {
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
    use crate::room::{Kind, Line, Visitor};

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
            rooms.insert(code, Room::new(code, Kind::Hosted, recording, false));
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
