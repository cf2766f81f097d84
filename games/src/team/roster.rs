//! Who is in a team, what each has done, and the hits that are about to land.

use serde::{Deserialize, Serialize};

use crate::{Input, Key, Placings, SeatId};

/// A player who presses nothing for this long is away.
const AWAY_SECONDS: u16 = 15;

/// The players of a co-op run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    /// One goes when nobody helps a player who is down in time, or when all are down. The run ends
    /// with the last.
    pub lives: u8,
    /// By seat.
    pub members: Box<[Member; SeatId::MAX]>,
}

/// One seat's part in the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Whether anybody has the seat.
    pub presence: Presence,
    /// Whether it has been in any wave or on any floor. It then shares the result.
    pub has_played: bool,
    /// Ticks of play until it counts as away. Each key starts them again.
    pub attention: u16,
    /// How often it has been struck, forgiven hits included.
    pub strikes: u16,
    /// The damage of a strike in the last tick, which lands in the next.
    pub damage: u16,
    /// What it has done.
    pub deeds: Deeds,
}

/// Whether a seat has a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// It has none.
    #[default]
    Empty,
    /// Its player joins at the next wave or floor.
    Waiting,
    /// Its player is on the field, standing or down.
    Playing,
}

/// One player's counts over a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deeds {
    /// Enemies destroyed.
    pub kills: u16,
    /// Cadets or `$` picked up.
    pub finds: u16,
    /// Friends fetched or woken.
    pub rescues: u16,
    /// Armour broken and hits taken for a friend; gates opened, and stalkers stunned.
    pub assists: u16,
    /// Hits that landed.
    pub hits: u16,
    /// Times down.
    pub downs: u16,
}

impl Team {
    /// The lives that it starts with.
    pub const LIVES: u8 = 3;

    pub(crate) fn new() -> Self {
        Self { lives: Self::LIVES, members: Default::default() }
    }

    /// The member on `seat`.
    pub fn member(&self, seat: SeatId) -> &Member {
        &self.members[seat.index()]
    }

    /// The seats that are on the field.
    pub fn playing(&self) -> impl Iterator<Item = SeatId> + Clone {
        SeatId::all().filter(|&seat| self.member(seat).presence == Presence::Playing)
    }

    /// Whether the others play on without `seat` for now: nothing harms it, and nothing waits for it.
    /// That needs somebody who is not away, or a team could stand still for ever.
    pub fn is_away(&self, seat: SeatId) -> bool {
        self.member(seat).attention == 0 && self.playing().any(|it| self.member(it).attention > 0)
    }

    /// The seats that are on the field and not away. The dangers grow with their number.
    pub fn present(&self) -> impl Iterator<Item = SeatId> + Clone {
        self.playing().filter(|&seat| !self.is_away(seat))
    }

    /// Takes in who comes, goes and presses a key. A new player inherits no deeds with the seat.
    pub(crate) fn read(&mut self, inputs: &[Input], rate: u16) {
        for input in inputs.iter().filter(|input| input.key != Key::Wait) {
            let member = &mut self.members[input.seat.index()];
            member.attention = AWAY_SECONDS * rate;
            if input.key == Key::Seat {
                member.presence = if input.down { Presence::Waiting } else { Presence::Empty };
                member.damage = 0;
                if input.down {
                    member.deeds = Deeds::default();
                }
            }
        }
    }

    /// Lets those in who wait, and gives their seats.
    pub(crate) fn admit(&mut self) -> Vec<SeatId> {
        let seats = SeatId::all().zip(self.members.iter_mut());
        let waiting = seats.filter(|(_, member)| member.presence == Presence::Waiting);
        let admit = |(seat, member): (SeatId, &mut Member)| {
            (member.presence, member.has_played) = (Presence::Playing, true);
            seat
        };
        waiting.map(admit).collect()
    }

    /// A tick has passed in which `seat` could have played.
    pub(crate) fn tire(&mut self, seat: SeatId) {
        let attention = &mut self.members[seat.index()].attention;
        *attention = attention.saturating_sub(1);
    }

    pub(crate) fn strike(&mut self, seat: SeatId, damage: u16) {
        let member = &mut self.members[seat.index()];
        (member.strikes, member.damage) = (member.strikes.saturating_add(1), damage);
    }

    /// The damage that lands on `seat` now. The room's [`Key::Wait`] forgives it.
    pub(crate) fn take_damage(&mut self, seat: SeatId, inputs: &[Input]) -> Option<u16> {
        let damage = std::mem::take(&mut self.members[seat.index()].damage);
        let lands = damage > 0 && !inputs.contains(&Input::press(seat, Key::Wait));
        lands.then(|| self.count(seat, |deeds| &mut deeds.hits)).and(Some(damage))
    }

    /// Adds one to a count of `seat`.
    pub(crate) fn count(&mut self, seat: SeatId, count: fn(&mut Deeds) -> &mut u16) {
        let count = count(&mut self.members[seat.index()].deeds);
        *count = count.saturating_add(1);
    }

    /// `count` for a seat that shares the result, and 0 for any other.
    pub(crate) fn share(&self, seat: SeatId, count: impl Into<u32>) -> u32 {
        if self.member(seat).has_played { count.into() } else { 0 }
    }

    /// All who have played share the first place.
    pub(crate) fn placings(&self) -> Placings {
        Placings::among(self.members.iter().map(|member| member.has_played.then_some(())))
    }
}
