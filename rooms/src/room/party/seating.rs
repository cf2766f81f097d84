//! Who sits where in a party.

use std::ops::{Index, IndexMut};

use arcade_games::{Agent, Input, Placings, SeatId, Skill};
use arcade_protocol::{Player, Tick};

use super::seat::{Occupant, Seat};
use crate::Account;
use crate::context::Context;
use crate::room::core::RoomCore;

/// For computer players, and bots that bring no name.
const BOT_NAMES: [&str; SeatId::MAX] =
    ["Bolt", "Chip", "Cog", "Byte", "Fuse", "Gear", "Volt", "Watt"];

#[derive(Default)]
pub(super) struct Seating {
    pub(super) seats: [Seat; SeatId::MAX],
    /// Of the computer that has each seat, or had it last.
    agents: [Option<Box<dyn Agent>>; SeatId::MAX],
}

impl Index<SeatId> for Seating {
    type Output = Seat;

    fn index(&self, seat: SeatId) -> &Seat {
        &self.seats[seat.index()]
    }
}

impl IndexMut<SeatId> for Seating {
    fn index_mut(&mut self, seat: SeatId) -> &mut Seat {
        &mut self.seats[seat.index()]
    }
}

fn new_agent(core: &mut RoomCore, cx: &mut Context) -> Box<dyn Agent> {
    let seed = u32::from_le_bytes(core.draw_secret(cx).luck(Tick(0)).0).into();
    core.setup().computer(Skill::Easy, seed)
}

impl Seating {
    /// A checkpoint holds no computer player's state, so each gets a new agent.
    pub(super) fn restore(
        seats: [Seat; SeatId::MAX],
        core: &mut RoomCore,
        cx: &mut Context,
    ) -> Self {
        let agents = seats.each_ref().map(|seat| seat.is_computer().then(|| new_agent(core, cx)));
        Self { seats, agents }
    }

    pub(super) fn all(&self, test: impl Fn(&Seat) -> bool) -> impl Iterator<Item = SeatId> {
        SeatId::all().filter(move |&seat| test(&self[seat]))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.seats.iter_mut()
    }

    /// The seat for one more player. The standings keep a leaver's while there is another, and the
    /// computer player that is furthest behind gives way when there is none.
    pub(super) fn free(&self, core: &RoomCore) -> Option<SeatId> {
        let standings = core.recording.game().standings();
        let is_placed = |&seat: &SeatId| standings.as_ref().is_some_and(|it| it.has(seat));
        let place = |&seat: &SeatId| standings.as_ref().map(|it| it.of(seat));
        self.all(Seat::is_empty)
            .min_by_key(is_placed)
            .or(self.all(Seat::is_computer).max_by_key(place))
    }

    /// The seat that a player has left, so that they are not in the standings twice if they return.
    pub(super) fn left_by(&self, name: &str, cx: &Context) -> Option<SeatId> {
        let is_theirs = |shown: &String| (cx.config.are_alike)(shown, name);
        self.all(|seat| seat.is_empty() && seat.name.as_ref().is_some_and(is_theirs)).next()
    }

    /// The names of those who are not on `except`.
    pub(super) fn names(&self, except: Option<SeatId>) -> impl Iterator<Item = &str> {
        let others = self.all(|seat| !seat.is_empty()).filter(move |&seat| Some(seat) != except);
        others.filter_map(|seat| self[seat].name.as_deref())
    }

    pub(super) fn bot_name(&self) -> Option<String> {
        let is_free = |name: &&str| !self.names(None).any(|it| it.eq_ignore_ascii_case(name));
        BOT_NAMES.into_iter().find(is_free).map(String::from)
    }

    /// False if no seat is empty.
    pub(super) fn add_computer(&mut self, core: &mut RoomCore, cx: &mut Context) -> bool {
        let agent = new_agent(core, cx);
        let Some(seat) = self.free(core).filter(|&seat| self[seat].is_empty()) else {
            return false;
        };
        let name = self.bot_name();
        self[seat].fill(Occupant::Computer, name, true);
        self.agents[seat.index()] = Some(agent);
        (self[seat].is_ready, core.wins[seat.index()]) = (true, 0);
        true
    }

    pub(super) fn swap(&mut self, core: &mut RoomCore, a: SeatId, b: SeatId) {
        self.seats.swap(a.index(), b.index());
        self.agents.swap(a.index(), b.index());
        core.wins.swap(a.index(), b.index());
        for seat in core.members.iter_mut().flat_map(|member| &mut member.seats) {
            *seat = [(a, b), (b, a)].iter().find(|it| it.0 == *seat).map_or(*seat, |it| it.1);
        }
    }

    /// Whether a computer or a connected client has `seat`.
    fn is_present(&self, core: &RoomCore, seat: SeatId) -> bool {
        self[seat].is_computer()
            || core.member_at(seat).is_some_and(|at| core.members[at].connection().is_some())
    }

    pub(super) fn present(&self, core: &RoomCore) -> impl Iterator<Item = SeatId> {
        SeatId::all().filter(|&seat| self.is_present(core, seat))
    }

    /// Whether a program presses the keys of a seat that plays.
    pub(super) fn has_bot_in_play(&self, core: &RoomCore) -> bool {
        let bots =
            core.members.iter().filter(|it| it.account.bot).flat_map(|it| it.seats.iter().copied());
        bots.chain(self.all(Seat::is_computer)).any(|seat| self[seat].is_ready)
    }

    pub(super) fn players(&self, core: &RoomCore) -> Vec<Player> {
        SeatId::all().map(|seat| self[seat].player(seat, self.is_present(core, seat))).collect()
    }

    /// False for a match that was restored, if some of its people did not return and fewer than
    /// two did.
    pub(super) fn is_result_valid(&self) -> bool {
        let has_played = |seat: &Seat| seat.played_by.is_some() && !seat.is_computer();
        self.all(|seat| seat.is_missing).next().is_none()
            || self.all(|seat| has_played(seat) && !seat.is_missing).count() >= 2
    }

    /// Whose match it was. Nobody loses by failing to return to it, so they are left out, as is a
    /// latecomer who was still waiting.
    pub(super) fn entrants(&self, placings: &Placings) -> Vec<(SeatId, Account)> {
        let placed = SeatId::all().filter(|&it| placings.has(it));
        let seats = placed.filter(|&it| !self[it].is_missing || placings.of(it) == 1);
        seats.filter_map(|seat| Some((seat, self[seat].played_by.clone()?))).collect()
    }

    /// The room's own inputs for the next step: who has come or gone, and the computers' keys.
    pub(super) fn take_inputs(&mut self, core: &mut RoomCore) -> Vec<Input> {
        let mut inputs: Vec<_> =
            SeatId::all().filter_map(|it| self[it].take_presence_change(it)).collect();
        for arrival in inputs.iter().filter(|input| input.down) {
            let member = core.member_at(arrival.seat).map(|index| &core.members[index]);
            self[arrival.seat].enter_match(member.and_then(|it| it.account.owner.clone()));
        }
        let game = core.recording.game();
        for ((id, seat), agent) in SeatId::all().zip(&self.seats).zip(&mut self.agents) {
            let agent = agent.as_mut().filter(|_| seat.is_computer());
            inputs.extend(agent.into_iter().flat_map(|agent| agent.inputs(game, id)));
        }
        inputs
    }
}
