//! A party's computer player: it weighs its three ways, with and without a boost.
//!
//! It judges each state on its own, so a corrected guess cannot confuse it. A server runs up to
//! seven in a room, so it looks only a short way ahead.

mod cells;

use self::cells::Cells;
use super::{Game, MAX_GRADES, Map, Snake};
use crate::{Agent, Cell, Dice, Direction, Input, Key, SeatId, Skill};

/// How many cells ahead it looks.
const SIGHT: usize = 12;
/// It keeps out of what will be dark within so many steps.
const DARK_WARNING: u16 = 10;
/// The cells that a boost leaps after its first step.
const LEAP: usize = 3;

// A move's worth is counted in cells that it would reach before anybody else.
/// Less room than this is a trap.
const ROOM: i32 = 30;
/// The cost of each cell that is missing from it.
const CRAMPED: i32 = 60;
/// The cost of a cell that another head may enter on the same step.
const HEAD_ON: i32 = 400;
/// The cost of each step to a pickup.
const FOOD_STEP: i32 = 9;
/// The cost of a turn, so that it runs straight lines and not staircases.
const TURN: i32 = 10;
/// The cost of a boost, unless it can carry no more A+ anyway.
const BOOST: i32 = 250;

/// A computer player that can be beaten.
pub struct Computer {
    /// The percentage of steps on which it does nothing, whatever is ahead.
    lapses: u32,
    /// The most that chance adds to a move's worth.
    noise: u32,
    dice: Dice,
    /// The floor of the last map seen.
    floor: Option<(Map, Cells)>,
}

/// The board as one snake sees it.
struct Survey<'a> {
    game: &'a Game,
    me: &'a Snake,
    /// The floor that stays lit for a while.
    lit: Cells,
    bodies: Cells,
    pickups: Cells,
    /// What the other heads can reach in one step, in two, and so on.
    theirs: [Cells; SIGHT],
}

impl Computer {
    /// One that always plays the same for the same seed and the same states.
    pub fn new(skill: Skill, seed: u64) -> Self {
        let (lapses, noise) = match skill {
            Skill::Easy => (12, 40),
            Skill::Hard => (1, 10),
        };
        Self { lapses, noise, dice: Dice::new(seed), floor: None }
    }

    fn floor(&mut self, map: Map) -> Cells {
        self.floor.take_if(|(known, _)| *known != map);
        let floor = || map.plan().cells().filter(|&cell| map.plan().is_floor(cell)).collect();
        self.floor.get_or_insert_with(|| (map, floor())).1
    }

    /// The way to go and whether to boost, or `None` if every choice is fatal.
    fn choose(&mut self, game: &Game, seat: SeatId, me: &Snake) -> Option<(Direction, bool)> {
        let survey = Survey::new(game, seat, me, self.floor(game.map));
        let ways = me.heading.onward();
        let boosts = &[false, true][..1 + usize::from(me.grades > 0 && me.boost == 0)];
        let choices = boosts.iter().flat_map(|&boosts| ways.map(|way| (way, boosts)));
        let weighed = choices.filter_map(|(way, boosts)| {
            let turn = if way == me.heading { 0 } else { TURN };
            let price = if boosts && me.grades < MAX_GRADES { BOOST } else { 0 };
            let noise = self.dice.roll(self.noise) as i32;
            Some((survey.worth(way, boosts)? + noise - turn - price, (way, boosts)))
        });
        weighed.max_by_key(|&(worth, _)| worth).map(|(_, choice)| choice)
    }
}

impl<'a> Survey<'a> {
    fn new(game: &'a Game, seat: SeatId, me: &'a Snake, floor: Cells) -> Self {
        let has_torch = u16::from(me.torch) > DARK_WARNING;
        let (plan, dark) =
            (game.map.plan(), if has_torch { (0, 0) } else { game.dark(DARK_WARNING) });
        let lit = floor & Cells::inside(plan.width, plan.height, dark);
        let bodies: Cells =
            game.snakes().flat_map(|(_, snake)| snake.body.iter().copied()).collect();
        let others = game.living().filter(|&(other, snake)| other != seat && !snake.is_frozen());
        let (mut reach, free): (Cells, _) =
            (others.map(|(_, it)| it.head()).collect(), floor & !bodies);
        let theirs = [(); SIGHT].map(|()| {
            reach = reach.grown() & free;
            reach
        });
        let pickups = game.pickups.iter().map(|pickup| pickup.cell).collect();
        Self { game, me, lit, bodies, pickups, theirs }
    }

    /// Where a step takes the head, unless it is fatal.
    fn arrival(&self, way: Direction, boosts: bool) -> Option<Cell> {
        let (game, me) = (self.game, self.me);
        let is_safe = |to: &Cell| {
            (me.torch > 0 || !game.is_dark(*to, 1))
                && (boosts || me.passes_snakes() || !self.bodies.contains(*to))
        };
        let next = |from: Cell| game.map.plan().next(from, way).filter(is_safe);
        if boosts || me.boost > 0 { next(next(me.head())?) } else { next(me.head()) }
    }

    fn worth(&self, way: Direction, boosts: bool) -> Option<i32> {
        let (to, me) = (self.arrival(way, boosts)?, self.me);
        let leap =
            if boosts { LEAP } else { usize::from(me.boost.max(me.ghost).saturating_sub(1)) };
        let (mut reach, free): (Cells, _) = ([to].into_iter().collect(), self.lit & !self.bodies);
        let (mut own, mut food_distance) = (Cells::default(), SIGHT);
        for (steps, &theirs) in self.theirs.iter().enumerate() {
            own = own | reach & free & !theirs;
            if food_distance == SIGHT && !(own & self.pickups).is_empty() {
                food_distance = steps;
            }
            reach = reach.grown() & if steps < leap { self.lit } else { free };
        }
        let is_exposed = !boosts && !me.passes_snakes() && self.theirs[0].contains(to);
        let risk = if is_exposed || !self.lit.contains(to) { HEAD_ON } else { 0 };
        let missing_room = (ROOM - reach.len()).max(0);
        Some(own.len() - CRAMPED * missing_room - FOOD_STEP * food_distance as i32 - risk)
    }
}

impl Agent for Computer {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Party(game) = game else { return Vec::new() };
        let can_act = |me: &&Snake| me.is_alive() && me.turns.is_empty() && !me.is_frozen();
        let me = game.snake(seat).filter(can_act).filter(|_| game.countdown == 0);
        let Some(me) = me.filter(|_| self.dice.roll(100) >= self.lapses) else { return Vec::new() };
        let (way, boosts) = self.choose(game, seat, me).unwrap_or((me.heading, false));
        let keys = [(way != me.heading).then_some(way.key()), boosts.then_some(Key::Fire)];
        keys.into_iter().flatten().map(|key| Input::press(seat, key)).collect()
    }
}
