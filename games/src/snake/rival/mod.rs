//! The computer's side of a duel: it weighs its three moves, with a player's lapses.
//!
//! It judges each state on its own, so a corrected guess or a jump in time cannot confuse it. Of
//! the opponent it reads only what a screen shows.

mod survey;
#[cfg(test)]
mod tests;

use self::survey::{Reach, Survey};
use super::{Game, Snake};
use crate::{Agent, Cell, Dice, Direction, Input, SeatId, Skill};

// A move's worth is counted in cells of territory.
/// The cost of each cell by which the space ahead is too small for the snake.
const CRAMPED: i32 = 2000;
/// The same for space that the opponent could get to first.
const THREATENED: i32 = 150;
/// The cost of a cell that the opponent may enter on the same step.
const HEAD_ON: i32 = 1500;
/// The cost of each step to the grade that it is after.
const GRADE_STEP: i32 = 30;
/// The cost of a turn, so that it runs straight lines and not staircases.
const TURN: i32 = 12;
/// The same while it dawdles: more than a grade is worth, and less than any danger.
const DAWDLING_TURN: i32 = 120;
/// A grade that the opponent is nearer to counts as this many steps further away.
const LOST_RACE_STEPS: u32 = 25;
/// A grade out of reach counts as a detour of this many steps, so it is no reason to take a risk.
const LONGEST_DETOUR: u32 = 60;
/// The cells that it wants beyond its own length, to grow and to turn in.
const SPARE_ROOM: usize = 4;

/// What sets the skills apart. An easy rival minds its grades, and a hard one cuts the opponent off.
struct Traits {
    /// Whether it fights for territory and foresees being cut off.
    fights: bool,
    /// The size of the smallest pocket that it mistakes for open space.
    sight: usize,
    /// The most that chance adds to a move's worth.
    noise: u32,
    /// The percentage of steps on which it turns only to avoid danger.
    dawdles: u32,
    /// The percentage of steps on which it has not yet seen the opponent's last move.
    overlooks: u32,
}

impl Skill {
    const fn traits(self) -> Traits {
        match self {
            Self::Easy => Traits { fights: false, sight: 4, noise: 20, dawdles: 30, overlooks: 50 },
            Self::Hard => {
                Traits { fights: true, sight: usize::MAX, noise: 16, dawdles: 5, overlooks: 3 }
            }
        }
    }
}

/// A computer opponent that can be beaten.
#[derive(Clone, Debug)]
pub struct Rival {
    skill: Skill,
    /// Dice for each seat, so that two rivals with one seed do not mirror each other into a draw.
    dice: [Dice; 2],
}

impl Rival {
    /// A rival that always plays the same for the same seed and the same states.
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self { skill, dice: [Dice::new(seed), Dice::new(!seed)] }
    }

    /// The way to go, or `None` if every way is fatal.
    fn choose(&mut self, game: &Game, seat: SeatId) -> Option<Direction> {
        let (traits, dice) = (self.skill.traits(), &mut self.dice[seat.index()]);
        let me = &game.snakes[seat.index()];
        let opponent = game.snakes.get(seat.opponent().index());
        let turn_cost = if dice.roll(100) < traits.dawdles { DAWDLING_TURN } else { TURN };
        let overlooks = dice.roll(100) < traits.overlooks;

        let mut survey = Survey::new(game);
        if let Some(opponent) = opponent.filter(|_| overlooks) {
            survey.overlook(opponent.head());
        }
        let theirs = survey.reach(opponent.iter().flat_map(|it| survey.moves(it)).map(|m| m.1));
        let worth = |&(way, to): &(Direction, Cell)| {
            let noise = dice.roll(traits.noise) as i32;
            let risk = if theirs.steps_to(to) == 1 { HEAD_ON } else { 0 };
            let turn = if way == me.heading { 0 } else { turn_cost };
            traits.judge(game, me, &survey.reach([to]), &theirs) + noise - risk - turn
        };
        survey.moves(me).max_by_key(worth).map(|(way, _)| way)
    }
}

impl Traits {
    /// The worth of the position in which `me` has the reach `mine`.
    fn judge(&self, game: &Game, me: &Snake, mine: &Reach, theirs: &Reach) -> i32 {
        let needed = (me.body.len() + SPARE_ROOM).min(self.sight);
        let lack = |cells: usize| needed.saturating_sub(cells) as i32;
        let food_distances = game.grades.iter().map(|&grade| {
            let limit = u32::from(me.head().distance(grade)) + LONGEST_DETOUR;
            let steps = mine.steps_to(grade).min(limit);
            steps + if steps < theirs.steps_to(grade) { 0 } else { LOST_RACE_STEPS }
        });
        let food_distance = food_distances.min().unwrap_or(0) as i32;
        let mut worth = -CRAMPED * lack(mine.room) - GRADE_STEP * food_distance;
        if self.fights {
            let territory = mine.cells_ahead_of(theirs);
            worth += territory as i32 - THREATENED * lack(territory);
        }
        worth
    }
}

impl Agent for Rival {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Snake(game) = game else { return Vec::new() };
        // A queued turn has settled this step already. An outcome is no reason to stop steering,
        // since it may rest on a wrong guess of the opponent's crash.
        let me = game.snakes.get(seat.index()).filter(|me| !me.crashed && me.turns.is_empty());
        let turn = me.and_then(|me| self.choose(game, seat).filter(|&way| way != me.heading));
        turn.map(|way| Input::press(seat, way.key())).into_iter().collect()
    }
}
