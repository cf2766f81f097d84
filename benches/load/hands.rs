//! Which keys a player presses, and when.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::{
    Agent, Dice, Direction, Game, Input, Luck, RoomKind, SeatId, Skill, Spec, snake,
};
use arcade_protocol::{Inputs, MatchSnapshot, Tick, TimedInput};

/// A duellist turns after 300 to 700 ms.
const LEAST_TURN_MS: u32 = 300;
const TURN_SPREAD_MS: u32 = 400;
/// As far as a snake can get before its next turn.
const LOOK_AHEAD_CELLS: usize = 8;
/// A solo client says this often how far it has come.
const REPORT_PERIOD: Duration = Duration::from_millis(100);

pub(crate) enum Hands {
    Duellist(Dice),
    /// The party's computer player, which looks once in each step.
    Guest(Box<dyn Agent>),
    /// A co-op game's computer player, which looks at each tick. It has answered those up to `tick`.
    Teammate {
        pilot: Box<dyn Agent>,
        tick: Tick,
        period: Duration,
    },
    /// The game's own computer player, ahead of the server as a solo client is.
    Solo {
        pilot: Box<dyn Agent>,
        shown: Box<Game>,
        tick: Tick,
    },
}

/// The match as the server has told it.
pub(crate) struct Confirmed {
    pub(crate) game: Game,
    pub(crate) tick: Tick,
    /// The luck of the following ticks.
    pub(crate) luck: VecDeque<Luck>,
}

impl Confirmed {
    /// The game at `tick`, if no keys come but those that are `sent`.
    pub(crate) fn guess(&self, tick: Tick, sent: &[TimedInput]) -> Game {
        let mut game = self.game.clone();
        for (tick, &luck) in (self.tick.0 + 1..=tick.0).zip(&self.luck) {
            let inputs = sent.iter().filter(|it| it.tick.0 == tick).map(|it| it.input);
            game.advance(&inputs.collect::<Vec<_>>(), luck, &mut |_| {});
        }
        game
    }
}

impl Hands {
    pub(crate) fn for_round(round: &MatchSnapshot, mut dice: Dice) -> Self {
        let pilot = round.setup.computer(Skill::Hard, dice.roll(u32::MAX).into());
        match round.setup.spec() {
            Ok(Spec { is_coop: true, ticks_per_second, .. }) => {
                let period = Duration::from_secs(1) / u32::from(ticks_per_second);
                Self::Teammate { pilot, tick: round.tick, period }
            }
            Ok(Spec { room: RoomKind::Party, .. }) => Self::Guest(pilot),
            Ok(Spec { room: RoomKind::Duel, .. }) => Self::Duellist(dice),
            _ => Self::Solo { pilot, shown: Box::new(round.game.clone()), tick: round.tick },
        }
    }

    /// The wait from one call of [`Self::keys`] to the next.
    pub(crate) fn pause(&mut self) -> Duration {
        match self {
            Self::Duellist(dice) => {
                Duration::from_millis((LEAST_TURN_MS + dice.roll(TURN_SPREAD_MS)).into())
            }
            Self::Teammate { period, .. } => *period,
            Self::Solo { .. } | Self::Guest(_) => REPORT_PERIOD,
        }
    }

    /// What to send once the player's clock has reached the tick `due`.
    pub(crate) fn keys(
        &mut self,
        at: &Confirmed,
        sent: &[TimedInput],
        seat: SeatId,
        due: Tick,
        epoch: u8,
    ) -> Inputs {
        let (mut through, mut events) = (due.max(at.tick), Vec::new());
        let timed = move |input: Input| TimedInput { tick: through + 1, input };
        match self {
            Self::Solo { pilot, shown, tick } => {
                while *tick < due
                    && shown.placings().is_none()
                    && let Some(&luck) = at.luck.get(tick.since(at.tick) as usize)
                {
                    *tick = *tick + 1;
                    let inputs = pilot.inputs(shown, seat);
                    shown.advance(&inputs, luck, &mut |_| {});
                    events.extend(inputs.iter().map(|&input| TimedInput { tick: *tick, input }));
                }
                through = *tick;
            }
            Self::Duellist(_) => {
                let Game::Snake(game) = at.guess(due, sent) else {
                    unreachable!("a duel is of Snake")
                };
                events.push(timed(Input::press(seat, turn(&game, seat).key())));
            }
            Self::Teammate { pilot, tick, .. } => {
                // One guess serves for all the ticks that are due, which is seldom more than one.
                let shown = at.guess(*tick, sent);
                for next in (tick.0.max(at.tick.0) + 1..=through.0).map(Tick) {
                    let inputs = pilot.inputs(&shown, seat).into_iter();
                    events.extend(inputs.map(|input| TimedInput { tick: next, input }));
                }
                *tick = through;
            }
            Self::Guest(computer) => {
                events.extend(computer.inputs(&at.guess(due, sent), seat).into_iter().map(timed))
            }
        }
        Inputs { epoch, through, events }
    }
}

/// Left or right: the side with more room, and then the one that is nearer to a grade.
fn turn(game: &snake::Game, seat: SeatId) -> Direction {
    let (own, setup) = (&game.snakes[seat.index()], game.setup);
    let worth = |way: Direction| {
        let step = |cell: &arcade_games::Cell| cell.step(way, setup.width, setup.height);
        let ahead = std::iter::successors(step(&own.head()), step).take(LOOK_AHEAD_CELLS);
        let free = ahead.take_while(|cell| game.snakes.iter().all(|s| !s.body.contains(cell)));
        let grade = step(&own.head()).zip(game.grades.get(seat.index()));
        (free.count(), std::cmp::Reverse(grade.map(|(next, &grade)| next.distance(grade))))
    };
    std::cmp::max_by_key(own.heading.turned_left(), own.heading.turned_right(), |&way| worth(way))
}
