//! Which keys a player presses, and when.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::{
    Agent, Dice, Direction, Game, Input, Luck, SeatId, nightmare, party, snake, trek,
};
use arcade_protocol::Tick;
use arcade_protocol::v2::{Inputs, TimedInput};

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
    Guest(Box<party::Computer>),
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

impl Hands {
    pub(crate) fn for_round(game: &Game, mut dice: Dice) -> Self {
        let pilot: Box<dyn Agent> = match game {
            Game::Trek(_) => Box::new(trek::Autopilot::new(trek::Style::Simple)),
            Game::Nightmare(_) => Box::new(nightmare::Sleepwalker::default()),
            Game::Party(_) => {
                return Self::Guest(Box::new(party::Computer::new(
                    snake::Skill::Hard,
                    dice.roll(u32::MAX).into(),
                )));
            }
            _ => return Self::Duellist(dice),
        };
        Self::Solo { pilot, shown: Box::new(game.clone()), tick: Tick(0) }
    }

    /// The wait from one call of [`Self::keys`] to the next.
    pub(crate) fn pause(&mut self) -> Duration {
        match self {
            Self::Duellist(dice) => {
                Duration::from_millis((LEAST_TURN_MS + dice.roll(TURN_SPREAD_MS)).into())
            }
            Self::Solo { .. } | Self::Guest(_) => REPORT_PERIOD,
        }
    }

    /// What to send once the player's clock has reached the tick `due`.
    pub(crate) fn keys(&mut self, at: &Confirmed, seat: SeatId, due: Tick, epoch: u8) -> Inputs {
        let mut keys = Inputs { epoch, through: Tick(0), events: Vec::new() };
        match (self, &at.game) {
            (Self::Solo { pilot, shown, tick }, _) => {
                while *tick < due
                    && shown.placings().is_none()
                    && let Some(&luck) = at.luck.get(tick.since(at.tick) as usize)
                {
                    *tick = *tick + 1;
                    let events = pilot.inputs(shown, seat);
                    shown.advance(&events, luck, &mut |_| {});
                    keys.events
                        .extend(events.iter().map(|&input| TimedInput { tick: *tick, input }));
                }
                keys.through = *tick;
            }
            (Self::Duellist(_), Game::Snake(game)) => {
                let input = Input::press(seat, turn(game, seat).key());
                keys.events.push(TimedInput { tick: at.tick + 1, input });
            }
            (Self::Guest(computer), game) => {
                let timed = |input: Input| TimedInput { tick: at.tick + 1, input };
                keys.events.extend(computer.inputs(game, seat).into_iter().map(timed));
            }
            (Self::Duellist(_), _) => {}
        }
        keys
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
