//! Lag compensation, or "grace": it keeps a slow connection from killing its player, with no rewinding.
//!
//! A step that would put a seat out waits until that seat's keys for it have arrived, as long as the
//! player has budget left. And for a moment after a late key or a wait, the player's prediction is
//! wrong, so a press that would kill them before they could correct it is turned into a release.
//!
//! The step is tried with the player's own keys alone, as their client does it. So the client expects
//! the wait, and tells the server that no more keys will come. Nothing waits for a danger that other
//! players have only just made: no honest key is on its way for that, and a cheat would gain time.

use std::time::Duration;

use arcade_games::{Game, Input, LateInput, Luck, SeatId};
use arcade_protocol::{Recording, Tick};

use super::core::RoomCore;
use super::input_queue::InputQueue;
use super::member::Member;
use crate::{Meter, Rate};

/// Enough for a stall of half a second, and for the round trip that tells the client of the wait.
const BUDGET_MS: u32 = 1000;
const REFILL_MS_PER_SECOND: u32 = 200;
/// How long a prediction counts as wrong after a late key or a wait.
const MISPREDICTION_TICKS: u32 = 8;
/// A player cannot have reacted to anything newer than this: to another player's key, or to where
/// their own late key took them.
const UNSEEN_TICKS: u32 = 4;
/// How often [`Baseline`] is renewed. The keys just before that count as seen.
const BASELINE_TICKS: u32 = 64;
/// The keys of one step that are tried. The rules queue fewer turns, and each try costs steps.
const TRIED_KEYS: usize = 6;

/// One player's lag-compensation budget.
#[derive(Default)]
pub(super) struct LagBudget {
    /// The time for which they have been waited for, in milliseconds.
    waited: Meter,
    /// The last tick for which their keys may rest on a wrong prediction.
    mispredicts_through: Tick,
}

impl LagBudget {
    pub(super) fn is_mispredicting(&self, tick: Tick) -> bool {
        tick <= self.mispredicts_through
    }

    fn has_left(&self, wait: Duration, now: Duration) -> bool {
        self.waited.left(Rate::with_burst(REFILL_MS_PER_SECOND, BUDGET_MS), now)
            >= wait.as_millis() as u32
    }

    /// Takes `wait` from it, if that is left.
    pub(super) fn spend(&mut self, wait: Duration, now: Duration) -> bool {
        let has_left = self.has_left(wait, now);
        let cost = if has_left { wait.as_millis() as u32 } else { 0 };
        self.waited.spend(cost, Rate::with_burst(REFILL_MS_PER_SECOND, BUDGET_MS), now);
        has_left
    }
}

/// A recent state, to play on from.
pub(super) struct Baseline(pub(super) Tick, pub(super) Game);

impl Baseline {
    /// The game as a player with `seats` could have foreseen it: without the keys of others after the
    /// step to `known`.
    pub(super) fn foreseen(&self, recording: &Recording, seats: &[SeatId], known: Tick) -> Game {
        let (from, mut game, replay) = (self.0, self.1.clone(), recording.replay());
        for tick in (from.0..replay.ticks().0).map(Tick) {
            let mut inputs = replay.inputs(tick + 1);
            let is_own = |it: &Input| {
                seats.contains(&it.seat) && !(replay.spec().is_coop && it.key.is_room_key())
            };
            inputs.retain(|it| tick < known || is_own(it));
            game.advance(&inputs, replay.luck_ahead(tick, &game, 1), &mut |_| {});
        }
        game
    }
}

/// Plays steps on a copy of the game, to see what they would do.
struct Trial<'a> {
    game: &'a Game,
    luck: Luck,
}

impl Trial<'_> {
    /// The next state, if `keys` come now.
    fn after(&self, keys: &[Input]) -> Game {
        let mut game = self.game.clone();
        game.advance(keys, self.luck, &mut |_| {});
        game
    }

    /// Whether the last of `keys` puts its seat out sooner, and before a later key could take
    /// effect. The rules take one of a seat's presses in each step. One that `is_blind` came late
    /// with no other behind it, so its player has yet to see where it leads.
    fn is_fatal(&self, keys: &[Input], is_blind: bool) -> bool {
        let Some((last, before)) = keys.split_last() else { return false };
        let presses = keys.iter().filter(|key| key.down && key.seat == last.seat).count();
        let steps = presses + if is_blind { UNSEEN_TICKS as usize } else { 0 };
        let lasts = |keys| {
            let next = |game: &Game| Some(Trial { game, ..*self }.after(&[]));
            let states = std::iter::successors(Some(self.after(keys)), next).take(steps);
            states.filter(|game| game.is_alive(last.seat)).count()
        };
        last.down && lasts(keys) < lasts(before)
    }

    /// Makes releases of the fatal presses among the keys for the step to `tick`.
    fn cancel_fatal_presses(&self, inputs: &mut InputQueue, tick: Tick) {
        for index in 0..inputs.due(tick).count().min(TRIED_KEYS) {
            let keys: Vec<Input> = inputs.due(tick).take(index + 1).collect();
            if self.is_fatal(&keys, inputs.has_late(tick) && !inputs.has_press_after(index)) {
                inputs.make_release(index);
            }
        }
    }
}

impl RoomCore {
    /// The clock starts, so every prediction is right again. The budgets are not refilled.
    pub(super) fn reset_grace(&mut self) {
        (self.baseline, self.history) = Default::default();
        self.members.iter_mut().for_each(|member| member.grace.mispredicts_through = Tick(0));
    }

    /// Notes whose keys for the next step are late.
    pub(super) fn note_late_keys(&mut self) {
        let tick = self.tick() + 1;
        let late = self.members.iter_mut().filter(|member| member.inputs.has_late(tick));
        late.for_each(|member| member.grace.mispredicts_through = tick + MISPREDICTION_TICKS);
    }

    /// Names the seats whose keys the next step must wait for, and takes `wait` from their players'
    /// budgets.
    pub(super) fn seats_to_wait_for(&mut self, wait: Duration, now: Duration) -> Vec<SeatId> {
        let (last, luck) = (self.tick(), self.recording.reveal(1));
        let (tick, game) = (last + 1, self.recording.game());
        self.baseline.take_if(|_| last.0.is_multiple_of(BASELINE_TICKS));
        let baseline = self.baseline.get_or_insert_with(|| Baseline(last, game.clone()).into());
        let (trial, mut with_no_keys, mut waiting) = (Trial { game, luck }, None, Vec::new());
        let has_grace = |it: &&mut Member| it.recipient().is_some_and(|to| to.has_rules);
        for member in self.members.iter_mut().filter(has_grace) {
            if member.grace.is_mispredicting(tick) {
                trial.cancel_fatal_presses(&mut member.inputs, tick);
            }
            let keys: Vec<Input> = member.inputs.due(tick).collect();
            let is_settled = member.inputs.through >= tick
                || member.seats.iter().all(|&seat| game.is_safe(seat, &keys));
            if is_settled || !member.grace.has_left(wait, now) {
                continue;
            }
            let next = match keys.is_empty() {
                true => &*with_no_keys.get_or_insert_with(|| trial.after(&[])),
                false => &trial.after(&keys),
            };
            let is_doomed = |&seat: &SeatId| game.is_alive(seat) && !next.is_alive(seat);
            let mut doomed: Vec<SeatId> = member.seats.iter().copied().filter(is_doomed).collect();
            doomed.retain(|&seat| {
                let game = &baseline.foreseen(
                    &self.recording,
                    &member.seats,
                    Tick(last.0.saturating_sub(UNSEEN_TICKS)),
                );
                !Trial { game, luck }.after(&keys).is_alive(seat)
            });
            member.grace.spend(if doomed.is_empty() { Duration::ZERO } else { wait }, now);
            waiting.append(&mut doomed);
        }
        // A delayed step hides the turn from the other players too.
        let delays_all = self.spec().late_input == LateInput::DelayStep;
        for member in self.members.iter_mut().filter(|_| !waiting.is_empty()) {
            if delays_all || member.seats.iter().any(|seat| waiting.contains(seat)) {
                member.grace.mispredicts_through = tick + MISPREDICTION_TICKS;
            }
        }
        waiting
    }
}

#[cfg(test)]
mod tests {
    use arcade_games::{Cell, Direction, Key, Setup, snake};
    use arcade_protocol::{Inputs, TimedInput};

    use super::*;

    const NOW: Tick = Tick(10);
    const LATE: Tick = Tick(9);

    /// The presses that are left of `keys`, for a snake that heads right from `(x, y)`.
    fn kept((x, y): (u8, u8), keys: &[(Tick, Key)]) -> Vec<Key> {
        let setup = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
        let Game::Snake(mut game) = setup.start(Luck::default()) else { panic!() };
        game.snakes[0].body = (0..3).map(|back| Cell::new(x - back, y)).collect();
        game.snakes[0].heading = Direction::Right;
        let press = |&(tick, key)| TimedInput { tick, input: Input::press(SeatId::FIRST, key) };
        let inputs = Inputs { epoch: 0, through: NOW, events: keys.iter().map(press).collect() };
        let mut queue = InputQueue::default();
        queue.push(inputs, &[SeatId::FIRST], NOW, 20).unwrap();
        Trial { game: &Game::Snake(game), luck: Luck::default() }
            .cancel_fatal_presses(&mut queue, NOW);
        queue.due(Tick(u32::MAX)).filter(|input| input.down).map(|input| input.key).collect()
    }

    #[test]
    fn a_turn_that_comes_in_time_is_dropped_only_at_the_wall() {
        assert_eq!(kept((5, 0), &[(NOW, Key::Up)]), []);
        assert_eq!(kept((5, 1), &[(NOW, Key::Up)]), [Key::Up]);
    }

    #[test]
    fn a_late_turn_is_dropped_if_it_kills_before_its_player_could_answer() {
        assert_eq!(kept((5, 4), &[(LATE, Key::Up)]), []);
        assert_eq!(kept((5, 5), &[(LATE, Key::Up)]), [Key::Up]);
    }

    #[test]
    fn a_late_turn_is_kept_if_going_straight_on_is_no_better() {
        let last = snake::Setup::standard(snake::Mode::Dual).width - 1;
        assert_eq!(kept((last - 1, 1), &[(LATE, Key::Up)]), [Key::Up]);
    }

    #[test]
    fn a_late_u_turn_beside_the_wall_is_taken_whole() {
        for second in [LATE, NOW, NOW + 1] {
            let keys = [(LATE, Key::Up), (second, Key::Left)];
            assert_eq!(kept((9, 1), &keys), [Key::Up, Key::Left]);
        }
    }
}
