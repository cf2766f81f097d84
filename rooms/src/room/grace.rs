//! Grace: what keeps a bad line from killing, with no rewinding.
//!
//! A step that would put a seat out waits until the seat's keys for it are known, for as long as
//! its player has credit. And after a late key or a wait a player steers by a wrong picture for a
//! moment, so a press of theirs that is certain death then counts as a release.
//!
//! A step is tried with the player's own keys alone, as their client does it. So the client foresees
//! a wait, and says that no more keys will come. Nothing waits for a danger that the others have only
//! just made: no honest key is on its way for that, and a cheat would gain time to see it.

use std::time::Duration;

use arcade_games::{Game, Input, Luck, SeatId};
use arcade_protocol::{Recording, Tick};

use super::member::{Member, Recipient};
use super::series::Series;
use crate::{Meter, Rate};

/// A stall of half a second, and a slow round trip in which a client learns that it is waited for.
const CREDIT_MS: u32 = 1000;
const REFILL_MS_PER_SECOND: u32 = 200;
/// How long a picture counts as wrong after a late key or a wait.
const ASTRAY_TICKS: u32 = 8;
/// How long another's key counts as too new to have been answered.
const UNSEEN_TICKS: u32 = 4;
/// How often [`Past`] is renewed. The keys just before that count as seen.
const PAST_TICKS: u32 = 64;
/// The keys of one step that are tried. The rules queue fewer turns, and each try costs steps.
const TRIED_KEYS: usize = 6;

/// What one player has had of it.
#[derive(Default)]
pub(super) struct Grace {
    /// In milliseconds.
    waited: Meter,
    /// The last tick for which their keys may be meant for another picture.
    astray_through: Tick,
}

impl Grace {
    pub(super) fn is_astray(&self, tick: Tick) -> bool {
        tick <= self.astray_through
    }
}

/// A recent state, to play on from.
pub(super) struct Past(Tick, Game);

impl Past {
    /// The game as a player with `seats` could have foreseen it: without the others' newest keys.
    fn foreseen(&self, recording: &Recording, seats: &[SeatId]) -> Game {
        let (from, mut game, replay) = (self.0, self.1.clone(), recording.replay());
        for tick in (from.0..replay.ticks().0).map(Tick) {
            let mut inputs = replay.inputs(tick + 1);
            inputs
                .retain(|it| seats.contains(&it.seat) || replay.ticks().since(tick) > UNSEEN_TICKS);
            game.advance(&inputs, replay.luck_ahead(tick, &game, 1), &mut |_| {});
        }
        game
    }
}

/// Steps that are only tried.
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
    /// effect. The rules take one of a seat's presses in each step.
    fn is_fatal(&self, keys: &[Input]) -> bool {
        let Some((last, before)) = keys.split_last() else { return false };
        let steps = keys.iter().filter(|key| key.down && key.seat == last.seat).count();
        let lasts = |keys| {
            let next = |game: &Game| Some(Trial { game, ..*self }.after(&[]));
            let states = std::iter::successors(Some(self.after(keys)), next).take(steps);
            states.filter(|game| game.is_alive(last.seat)).count()
        };
        last.down && lasts(keys) < lasts(before)
    }
}

impl Member {
    /// Their keys for the step to `tick`, once those that a wrong picture made fatal are harmless.
    fn safe_keys(&mut self, trial: &Trial, tick: Tick) -> Vec<Input> {
        let mut keys: Vec<Input> = self.inputs.due(tick).collect();
        for index in (0..keys.len().min(TRIED_KEYS)).filter(|_| self.grace.is_astray(tick)) {
            if trial.is_fatal(&keys[..=index]) {
                keys[index].down = false;
                self.inputs.make_release(index);
            }
        }
        keys
    }
}

impl Series {
    /// The clock starts, and every picture is right again. What was spent stays so.
    pub(super) fn reset_grace(&mut self) {
        self.past = None;
        self.members.iter_mut().for_each(|member| member.grace.astray_through = Tick(0));
    }

    /// Notes whose keys for the next step are late.
    pub(super) fn note_late_keys(&mut self) {
        let tick = self.tick() + 1;
        let late = self.members.iter_mut().filter(|member| member.inputs.has_late(tick));
        late.for_each(|member| member.grace.astray_through = tick + ASTRAY_TICKS);
    }

    /// Gives grace before the next step, and names the seats that it waits for. Their players pay
    /// for `wait`.
    pub(super) fn give_grace(&mut self, wait: Duration, now: Duration) -> Vec<SeatId> {
        let (rate, cost) =
            (Rate::with_burst(REFILL_MS_PER_SECOND, CREDIT_MS), wait.as_millis() as u32);
        let (last, luck) = (self.tick(), self.recording.reveal(1));
        let (tick, game) = (last + 1, self.recording.game());
        self.past.take_if(|_| last.0.is_multiple_of(PAST_TICKS));
        let past = self.past.get_or_insert_with(|| Past(last, game.clone()).into());
        let (trial, mut with_no_keys, mut waiting) = (Trial { game, luck }, None, Vec::new());
        let has_grace = |it: &&mut Member| it.recipient().is_some_and(Recipient::takes_runs);
        for member in self.members.iter_mut().filter(has_grace) {
            let keys = member.safe_keys(&trial, tick);
            let is_settled = member.inputs.through >= tick
                || member.seats.iter().all(|&seat| game.is_safe(seat, &keys));
            if is_settled || member.grace.waited.left(rate, now) < cost {
                continue;
            }
            let next = match keys.is_empty() {
                true => &*with_no_keys.get_or_insert_with(|| trial.after(&[])),
                false => &trial.after(&keys),
            };
            let is_doomed = |&seat: &SeatId| game.is_alive(seat) && !next.is_alive(seat);
            let mut doomed: Vec<SeatId> = member.seats.iter().copied().filter(is_doomed).collect();
            doomed.retain(|&seat| {
                let game = &past.foreseen(&self.recording, &member.seats);
                !Trial { game, luck }.after(&keys).is_alive(seat)
            });
            member.grace.waited.spend(if doomed.is_empty() { 0 } else { cost }, rate, now);
            waiting.append(&mut doomed);
        }
        // A duel waits as a whole, and so hides the turn from the other player too.
        let is_duel = !self.spec().has_lobby;
        for member in self.members.iter_mut().filter(|_| !waiting.is_empty()) {
            if is_duel || member.seats.iter().any(|seat| waiting.contains(seat)) {
                member.grace.astray_through = tick + ASTRAY_TICKS;
            }
        }
        waiting
    }
}
