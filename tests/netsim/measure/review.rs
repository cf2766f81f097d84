//! Comparing what the players saw and pressed with the server's replay.

use std::time::Duration;

use arcade_games::{Direction, Game, Input, Key, SeatId};
use arcade_protocol::{Replay, Tick};

use super::Matches;
use super::player::{Log, snake_of};

/// What happened to some of the players.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) turns: u32,
    /// Turns that the server applied on the tick and the cell where the player saw them.
    pub(crate) on_cell: u32,
    /// Turns that grace made harmless.
    pub(crate) dropped: u32,
    pub(crate) desyncs: u32,
    pub(crate) deaths: u32,
    /// Deaths that the player's keys would have averted, on the ticks where they were pressed.
    pub(crate) line_deaths: u32,
    /// Other deaths that the player's screen did not show coming.
    pub(crate) unseen_deaths: u32,
    /// How often another's snake jumped on the player's screen.
    pub(crate) opponent_corrections: u32,
    /// From each key to the first frame that shows the snake turned.
    pub(crate) key_to_picture: Vec<Duration>,
    /// From each of another's keys to the first frame that has it.
    pub(crate) opponent_turns: Vec<Duration>,
}

impl Tally {
    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self {
            turns: self.turns + other.turns,
            on_cell: self.on_cell + other.on_cell,
            dropped: self.dropped + other.dropped,
            desyncs: self.desyncs + other.desyncs,
            deaths: self.deaths + other.deaths,
            line_deaths: self.line_deaths + other.line_deaths,
            unseen_deaths: self.unseen_deaths + other.unseen_deaths,
            opponent_corrections: self.opponent_corrections + other.opponent_corrections,
            key_to_picture: [&self.key_to_picture[..], &other.key_to_picture].concat(),
            opponent_turns: [&self.opponent_turns[..], &other.opponent_turns].concat(),
        }
    }

    pub(crate) fn per_turn(&self, count: u32) -> f64 {
        f64::from(count) / f64::from(self.turns)
    }

    pub(crate) fn mean(times: &[Duration]) -> Duration {
        times.iter().sum::<Duration>() / (times.len() as u32).max(1)
    }
}

/// One player's match, as they saw it and as the server played it.
struct Review<'a> {
    seat: SeatId,
    log: &'a Log,
    replay: &'a Replay,
    /// By tick.
    games: &'a [Game],
    /// Each of the player's keys as the server applied it, as far as they arrived.
    applied: Vec<(Tick, Input)>,
}

/// Adds a match, with a log for each seat, to `figures`.
pub(super) fn add_up(replay: &Replay, logs: &[Log], figures: &mut Matches) {
    let (ticks, mut games) = ((1..=replay.ticks().0).map(Tick), vec![replay.start()]);
    for tick in ticks.clone() {
        let mut game = games[games.len() - 1].clone();
        game.advance(&replay.inputs(tick), replay.luck(tick), &mut |_| {});
        games.push(game);
    }
    let review = |(seat, log)| {
        let is_own = move |it: &Input| it.seat == seat && !it.key.is_room_key();
        let own = |tick| replay.inputs(tick).into_iter().filter(is_own).map(move |it| (tick, it));
        Review { seat, log, replay, games: &games, applied: ticks.clone().flat_map(own).collect() }
    };
    let reviews: Vec<Review> = SeatId::all().zip(logs).map(review).collect();
    figures.matches += 1;
    for review in &reviews {
        let is_first = review.seat == SeatId::FIRST;
        let tally = if is_first { &mut figures.first } else { &mut figures.others };
        review.count_turns(tally);
        review.count_deaths(tally);
        for other in reviews.iter().filter(|other| other.seat != review.seat) {
            let turns = other.log.keys.iter().zip(&other.applied);
            let shown =
                turns.map(|(key, (tick, _))| review.log.confirmed[tick.0 as usize] - key.at);
            tally.opponent_turns.extend(shown);
        }
        tally.key_to_picture.extend(&review.log.key_to_picture);
        tally.opponent_corrections += review.log.opponent_corrections;
        tally.desyncs += review.log.desyncs;
    }
}

impl Review<'_> {
    fn count_turns(&self, tally: &mut Tally) {
        let keys = self.log.keys.iter().enumerate();
        for (index, key) in keys.filter(|(_, key)| Direction::of_key(key.input.key).is_some()) {
            let (tick, shown) = key.place;
            let before = self.games[..self.games.len() - 1].get(tick.0 as usize - 1);
            // A key for a tick at which the snake had crashed, or its round was over, was no turn.
            let Some((head, _)) = before.and_then(|game| snake_of(game, self.seat)) else {
                continue;
            };
            tally.turns += 1;
            let applied = self.applied.get(index);
            tally.on_cell += u32::from(applied == Some(&(tick, key.input)) && Some(head) == shown);
            tally.dropped += u32::from(applied.is_some_and(|(_, input)| *input != key.input));
        }
    }

    fn count_deaths(&self, tally: &mut Tally) {
        let wait = Input::press(self.seat, Key::Wait);
        for (tick, pair) in (1..).zip(self.games.windows(2)) {
            if pair[0].is_alive(self.seat) && !pair[1].is_alive(self.seat) {
                let waited =
                    (1..tick).rev().take_while(|&it| self.replay.inputs(Tick(it)).contains(&wait));
                let fatal = waited.last().unwrap_or(tick);
                let (confirmed, looked_alive) = self.log.shown[fatal as usize];
                let is_the_lines = self.survives_with_keys_on_time(confirmed, Tick(fatal));
                tally.deaths += 1;
                tally.line_deaths += u32::from(is_the_lines);
                tally.unseen_deaths += u32::from(looked_alive && !is_the_lines);
            }
        }
    }

    /// Plays on from the last tick that the player knew of. The others do what they did.
    fn survives_with_keys_on_time(&self, confirmed: Tick, fatal: Tick) -> bool {
        let from = confirmed.0.min(fatal.0 - 1);
        let mut game = self.games[from as usize].clone();
        let first = self.applied.partition_point(|(tick, _)| tick.0 <= from);
        let mut keys = self.log.keys[first..].iter().peekable();
        for tick in (from + 1..=fatal.0).map(Tick) {
            let mut inputs = self.replay.inputs(tick);
            inputs.retain(|input| input.seat != self.seat);
            inputs.extend(std::iter::from_fn(|| {
                Some(keys.next_if(|key| key.place.0 <= tick)?.input)
            }));
            game.advance(&inputs, self.replay.luck(tick), &mut |_| {});
        }
        game.is_alive(self.seat)
    }
}
