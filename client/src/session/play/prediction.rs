//! The confirmed game, and the game that is shown: the confirmed one plus the player's own inputs.

use std::collections::VecDeque;

use arcade_games::team::{Body, Position};
use arcade_games::{Cue, Game, Input, Luck, SeatId};
use arcade_protocol::limits::KEYS_PER_TICK;
use arcade_protocol::{Tick, TimedInput};

use super::forgiveness::StrikesShown;
use super::swerve::swerve;

/// Ticks saturate here. Only a faulty server's get so far.
const LAST: Tick = Tick(u32::MAX);
/// Jumps that nobody takes are dropped beyond this many.
const MAX_JUMPS: usize = 256;

pub(super) struct Prediction {
    confirmed: Game,
    tick: Tick,
    /// The luck of the ticks after `tick`.
    luck: VecDeque<Luck>,
    /// Own inputs that no step has confirmed. The server applies them in this order.
    pending: VecDeque<TimedInput>,
    /// How many of `pending` the shown game has taken.
    taken: usize,
    /// How many of the newest of `pending` have not been sent.
    unsent: usize,
    /// The seat whose turns are guessed. Only a duellist has one.
    opponent: Option<SeatId>,
    /// The inputs of the opponent or the room that the shown game has guessed, and no step has settled.
    guesses: VecDeque<TimedInput>,
    strikes: StrikesShown,
    shown: Tick,
    /// The furthest tick that has been shown. A duel goes back from it at a pause, and the ticks up
    /// to it then show again without their cues.
    furthest_shown: Tick,
    /// The shown game, and the one a tick before it.
    pub(super) current: Game,
    pub(super) previous: Game,
    /// Whether `current` no longer follows from `confirmed` and `pending`.
    is_stale: bool,
    /// How often a shown tick turned out wrong.
    pub(super) corrections: u32,
    /// How far corrections have moved each body of a co-op game.
    pub(super) jumps: Vec<(Body, Position)>,
    /// How often a snapshot differed from the confirmed game, which the rules make impossible.
    pub(super) desyncs: u32,
}

impl Prediction {
    pub(super) fn new(game: Game, tick: Tick, luck: Vec<Luck>, opponent: Option<SeatId>) -> Self {
        Self {
            current: game.clone(),
            previous: game.clone(),
            confirmed: game,
            tick,
            luck: luck.into(),
            pending: VecDeque::new(),
            taken: 0,
            unsent: 0,
            opponent,
            guesses: VecDeque::new(),
            strikes: StrikesShown::default(),
            shown: tick,
            furthest_shown: tick,
            is_stale: false,
            corrections: 0,
            jumps: Vec::new(),
            desyncs: 0,
        }
    }

    pub(super) fn confirmed(&self) -> (Tick, &Game) {
        (self.tick, &self.confirmed)
    }

    pub(super) fn shown(&self) -> Tick {
        self.shown
    }

    /// The unsent inputs of the ticks through `last`, which count as sent from now on.
    pub(super) fn take_unsent(&mut self, last: Tick) -> Vec<TimedInput> {
        let unsent = self.pending.range(self.pending.len().saturating_sub(self.unsent)..);
        let inputs: Vec<_> = unsent.copied().take_while(|timed| timed.tick <= last).collect();
        self.unsent -= inputs.len();
        inputs
    }

    /// Own inputs that the next shown tick will take.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = Input> {
        self.pending.range(self.taken..).map(|timed| timed.input)
    }

    /// Stamps `input` with the first tick that has not been shown.
    pub(super) fn press(&mut self, input: Input) {
        self.pending.push_back(TimedInput { tick: self.shown + 1, input });
        self.unsent += 1;
    }

    /// Drops the inputs that are stamped after the shown tick.
    pub(super) fn drop_unshown(&mut self) {
        while self.pending.pop_back_if(|timed| timed.tick > self.shown).is_some() {
            self.unsent = self.unsent.saturating_sub(1);
        }
    }

    /// Drops all own inputs, and shows the confirmed game.
    pub(super) fn rewind(&mut self) {
        self.pending.clear();
        self.strikes = StrikesShown::default();
        self.guesses.clear();
        (self.shown, self.taken, self.unsent, self.is_stale) = (self.tick, 0, 0, false);
        self.current.clone_from(&self.confirmed);
        self.previous.clone_from(&self.confirmed);
    }

    /// Takes the server's state after a dropped connection, and drops all own inputs.
    pub(super) fn replace(&mut self, game: Game, tick: Tick, luck: Vec<Luck>) {
        (self.confirmed, self.tick, self.luck) = (game, tick, luck.into());
        self.rewind();
    }

    /// Takes the server's state after a dropped connection, and keeps the inputs that it has yet to get.
    pub(super) fn rebase(&mut self, game: Game, tick: Tick, luck: Vec<Luck>) {
        while self.tick < tick && !self.pending.is_empty() && self.tick < self.shown {
            self.tick = self.tick + 1;
            self.pending.drain(..self.due(0, self.tick));
        }
        (self.confirmed, self.tick, self.luck, self.is_stale) = (game, tick, luck.into(), true);
        self.unsent = self.pending.len();
        self.settle();
    }

    /// How many pending inputs, from number `first` on, the step to `tick` takes.
    fn due(&self, first: usize, tick: Tick) -> usize {
        self.pending
            .range(first..)
            .take(KEYS_PER_TICK)
            .take_while(|timed| timed.tick <= tick)
            .count()
    }

    fn next_luck(&self) -> Option<Luck> {
        self.luck.get(self.shown.since(self.tick) as usize).copied().filter(|_| self.shown < LAST)
    }

    /// Whether the luck of the next tick has come.
    pub(super) fn has_luck(&self) -> bool {
        self.next_luck().is_some()
    }

    /// Shows the next tick, if its luck has come.
    pub(super) fn advance(&mut self, cue: &mut dyn FnMut(Cue)) {
        let Some(luck) = self.next_luck() else { return };
        let forgiven: Vec<_> = self.strikes.forgiven(self.shown, &self.current).collect();
        self.shown = self.shown + 1;
        let count = self.due(self.taken, self.shown);
        let mut inputs: Vec<Input> = self.upcoming().take(count).collect();
        self.taken += count;
        let turn = self.opponent.and_then(|seat| swerve(&self.current, &inputs, luck, seat));
        for input in turn.into_iter().chain(forgiven) {
            self.guesses.push_back(TimedInput { tick: self.shown, input });
            inputs.push(input);
        }
        self.previous.clone_from(&self.current);
        let cue = if self.mark_shown(self.shown) { cue } else { &mut |_| {} };
        self.current.advance(&inputs, luck, cue);
    }

    /// Notes the strikes on the `own` seats at a tick that has just been shown.
    pub(super) fn note_strikes(&mut self, own: &[SeatId]) {
        self.strikes.note(self.shown, &self.current, own);
    }

    /// Notes that `tick` is shown, and tells whether it is for the first time.
    fn mark_shown(&mut self, tick: Tick) -> bool {
        let is_new = tick > self.furthest_shown;
        self.furthest_shown = self.furthest_shown.max(tick);
        is_new
    }

    /// Applies the server's next step. A tick that had not been shown is shown now, with its cues.
    pub(super) fn confirm(
        &mut self,
        inputs: &[Input],
        revealed: Luck,
        own: &[SeatId],
        cue: &mut dyn FnMut(Cue),
    ) {
        self.luck.push_back(revealed);
        let luck = self.luck.pop_front().unwrap_or(revealed);
        self.tick = self.tick + 1;
        let is_own = |input: &&Input| own.contains(&input.seat) && !input.key.is_room_key();
        self.strikes.forget_before(self.tick);
        let guessed = self.guesses.drain(..self.guesses.partition_point(|it| it.tick <= self.tick));
        let were_guessed =
            guessed.map(|it| it.input).eq(inputs.iter().filter(|it| !is_own(it)).copied());
        let pressed = self.pending.range(..self.due(0, self.tick));
        let was_right =
            pressed.map(|timed| &timed.input).eq(inputs.iter().filter(is_own)) && were_guessed;
        let acknowledged = inputs.iter().filter(is_own).count();
        self.pending.drain(..acknowledged.min(self.pending.len()));
        self.taken = self.taken.saturating_sub(acknowledged);
        if self.tick > self.shown {
            self.previous.clone_from(&self.confirmed);
            let cue = if self.mark_shown(self.tick) { cue } else { &mut |_| {} };
            self.confirmed.advance(inputs, luck, cue);
            self.current.clone_from(&self.confirmed);
            (self.shown, self.taken, self.is_stale) = (self.tick, 0, false);
        } else {
            self.confirmed.advance(inputs, luck, &mut |_| {});
            self.is_stale |= !was_right;
            self.corrections = self.corrections.saturating_add((!was_right).into());
        }
    }

    /// Replaces the confirmed game with a snapshot, if they differ.
    pub(super) fn overrule(&mut self, tick: Tick, game: Game) {
        if game.rules() == self.confirmed.rules() && (tick, &game) != self.confirmed() {
            (self.tick, self.confirmed, self.is_stale) = (tick, game, true);
            self.desyncs = self.desyncs.saturating_add(1);
        }
    }

    /// Simulates the shown game again if it is stale. Its cues have sounded already.
    pub(super) fn settle(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let target = std::mem::replace(&mut self.shown, self.tick);
        let before = std::mem::replace(&mut self.current, self.confirmed.clone());
        self.taken = 0;
        self.guesses.clear();
        while self.shown < target && self.has_luck() {
            self.advance(&mut |_| {});
        }
        self.note_jumps(&before);
    }

    /// A friend's choice can begin the next wave or floor. That is a new picture, and nothing jumps.
    fn note_jumps(&mut self, before: &Game) {
        if before.team().is_none() || before.record().extras != self.current.record().extras {
            return;
        }
        let before = before.bodies();
        let jumps = self.current.bodies().into_iter().filter_map(|(body, (x, y))| {
            let (_, was) = before.iter().find(|it| it.0 == body && it.1 != (x, y))?;
            Some((body, (x - was.0, y - was.1)))
        });
        self.jumps.extend(jumps.take(MAX_JUMPS - self.jumps.len()));
    }
}
