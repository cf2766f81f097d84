//! Reading rooms ahead of their steps. A step is mostly a wait for memory, and this way the waits of
//! many rooms overlap. `docs/contributors/performance.md` has what it gains.

use std::hint::black_box;

use smallvec::SmallVec;

use super::Room;
use super::member::Member;

pub(crate) fn prefetch<'a>(rooms: impl Iterator<Item = &'a Room>) {
    let rooms: SmallVec<[&Room; 32]> = rooms.collect();
    // The second pass reads what the first has found the address of.
    for read in [own_fields, parts] {
        black_box(rooms.iter().map(|room| read(room)).fold(0, usize::wrapping_add));
    }
}

fn own_fields(room: &Room) -> usize {
    let series = &room.series;
    let (game, _) = series.recording.game().rules();
    let lengths = [game.len(), series.members.len(), series.spectators.len(), series.spec().seats];
    lengths.iter().sum::<usize>() + series.tick().0 as usize + usize::from(room.is_waiting())
}

fn parts(room: &Room) -> usize {
    let (recording, tick) = (&room.series.recording, room.series.tick());
    let of_member = |it: &Member| {
        let is_alive = it.seats.iter().any(|&seat| recording.game().is_alive(seat));
        [is_alive, it.has_left(), it.inputs.has_late(tick), it.grace.is_astray(tick)].map(u8::from)
    };
    let luck =
        recording.last_revealed(1).map(|luck| luck.0[0]).chain([recording.replay().course().0[0]]);
    room.series.members.iter().flat_map(of_member).chain(luck).map(usize::from).sum()
}
