//! Guessing which hits a co-op game's room forgives: those that this screen did not show coming.
//! Otherwise each would land with the correction that brings it, and be undone by the next.

use std::collections::VecDeque;

use arcade_games::{Game, Input, Key, SeatId};
use arcade_protocol::Tick;

/// How often each own seat had been struck, when each unconfirmed tick first showed.
#[derive(Default)]
pub(super) struct StrikesShown(VecDeque<(Tick, SeatId, u16)>);

impl StrikesShown {
    pub(super) fn note(&mut self, tick: Tick, game: &Game, own: &[SeatId]) {
        let Some(team) = game.team() else { return };
        self.0.extend(own.iter().map(|&seat| (tick, seat, team.member(seat).strikes)));
    }

    pub(super) fn forget_before(&mut self, tick: Tick) {
        while self.0.pop_front_if(|it| it.0 < tick).is_some() {}
    }

    /// The room's inputs for the step after `tick`, where the game now turns out to be `game`.
    pub(super) fn forgiven(&self, tick: Tick, game: &Game) -> impl Iterator<Item = Input> {
        let from = self.0.partition_point(|it| it.0 < tick);
        self.0.range(from..).take_while(move |it| it.0 == tick).filter_map(|&(_, seat, shown)| {
            let member = game.team()?.member(seat);
            (member.damage > 0 && member.strikes > shown).then(|| Input::press(seat, Key::Wait))
        })
    }
}
