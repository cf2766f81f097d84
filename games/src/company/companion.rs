//! COMPANY's computer player, in each manner that the game's balance is measured with. It explores as
//! a person must, by what the team has seen.

use super::{Dreamer, Game, Gate};
use crate::descent::Boon;
use crate::descent::pilot::{costs, danger};
use crate::nightmare::{Item, STEP_TICKS, Shooter, Tile};
use crate::team::{Manner, Phase};
use crate::{Agent, Cell, Dice, Direction, Input, Key, SeatId};

// What it would walk round, in steps.
const CREAK_COST: u32 = 8;
const SPIKE_COST: u32 = 4;
const ENEMY_COST: u32 = 10;
/// The longest way to something that it picks up.
const MAX_DETOUR: u32 = 16;
/// It takes the stairs once every friend is within this many cells of them.
const MAX_LAG: u16 = 6;
/// Ticks between two looks at whether there is anything to do, while it stands.
const GLANCE: u32 = 5;
/// Ticks for which it keeps to a goal.
const PLAN_TICKS: u32 = 20;

/// A computer player of COMPANY.
pub struct Companion {
    manner: Manner,
    dice: Dice,
    /// Ticks for which a newcomer still hesitates.
    pause: u32,
    goal: Option<Cell>,
    /// The cost of the way from each cell to it.
    far: Vec<u32>,
    planned_at: u32,
}

/// One dreamer's view of the floor.
struct Plan<'a> {
    game: &'a Game,
    own: &'a Dreamer,
    helps: bool,
    /// The cost of the way to each cell.
    near: Vec<u32>,
}

/// What it costs `own` to cross each cell, or 0 where they cannot.
fn tolls(game: &Game, own: &Dreamer) -> Vec<u32> {
    let (floor, maze) = (&game.floor, &game.floor.maze);
    let mut tolls: Vec<u32> = maze.tiles.iter().map(|tile| (!tile.is_wall()).into()).collect();
    floor.doors.iter().for_each(|door| tolls[door.index(maze.width)] = game.keys.min(1).into());
    let extras = (floor.boards.iter().map(|&cell| (cell, CREAK_COST)))
        .chain(floor.spikes.iter().map(|&cell| (cell, SPIKE_COST)))
        .chain(maze.enemies.iter().map(|enemy| (enemy.place.cell, ENEMY_COST)));
    for (cell, extra) in extras.filter(|(cell, _)| own.fall.is_none() && floor.has_seen(*cell)) {
        tolls[cell.index(maze.width)] += extra;
    }
    tolls
}

impl Plan<'_> {
    fn nearest(&self, cells: impl IntoIterator<Item = Cell>, limit: u32) -> Option<Cell> {
        let cost = |cell: &Cell| self.near[cell.index(self.game.floor.maze.width)];
        cells.into_iter().filter(|cell| cost(cell) < limit).min_by_key(cost)
    }

    /// Those whom it minds.
    fn friends(&self) -> impl Iterator<Item = &Dreamer> {
        self.game.standing().filter(|it| self.helps && it.seat != self.own.seat)
    }

    /// Whether fewer than `count` friends are nearer to `cell`.
    fn is_among_nearest(&self, cell: Cell, count: usize) -> bool {
        let rank = |it: &Dreamer| (it.place.cell.distance(cell), it.seat);
        self.friends().filter(|it| rank(it) < rank(self.own)).count() < count
    }

    /// Its plate of `gate`: the one that it is on, or else one that no friend is on or nearer to.
    fn plate(&self, gate: &Gate) -> Option<Cell> {
        let is_known = self.game.floor.has_seen(gate.cell) && gate.opening.is_none();
        let mut plates = gate.plates.into_iter().filter(|_| is_known);
        let own = plates.clone().find(|&plate| plate == self.own.place.cell);
        let own = own.filter(|&plate| self.is_among_nearest(plate, 1));
        let is_free = |&plate: &Cell| self.friends().all(|it| it.place.cell != plate);
        own.or(self.nearest(plates.by_ref().filter(is_free), u32::MAX))
    }

    fn goal(&self) -> Option<Cell> {
        let (game, floor, maze) = (self.game, &self.game.floor, &self.game.floor.maze);
        let cells = || Cell::all(maze.width, maze.height);
        let unseen = || self.nearest(cells().filter(|&it| !floor.has_seen(it)), u32::MAX);
        if self.own.fall.is_some() {
            return unseen();
        }
        let known = |cell: &Cell| floor.has_seen(*cell);
        let has_time = game.stalkers.is_empty() && game.waited < Game::STAIRS_WAIT / 2;
        let fallen = game.dreamers.iter().filter_map(|it| it.fall).filter(|it| !it.is_woken());
        let fallen =
            fallen.map(|it| it.cell).filter(|&it| self.helps && self.is_among_nearest(it, 1));
        let is_wanted = |cell: &Cell| match maze.tile(*cell) {
            // A helper leaves health to whoever needs it more.
            Tile::Item(Item::Health) => self.friends().all(|it| {
                it.health.saturating_add(2) > self.own.health || it.place.cell.distance(*cell) > 8
            }),
            tile => matches!(tile, Tile::Item(_)),
        };
        let has_partner = self.friends().next().is_some();
        let vaults = game.gates.iter().filter(|it| it.is_vault && has_time && has_partner);
        let vaults = vaults.filter(|it| self.is_among_nearest(it.cell, 2));
        let doors = game.gates.iter().filter(|it| !it.is_vault);
        let opening =
            game.gates.iter().filter(|it| it.opening.is_some()).map(|_| self.own.place.cell);
        // A step onto the stairs starts their clock, so it waits beside them while it can.
        let stairs = floor.stairs().filter(known).map(|cell| {
            let is_far = |it: &Dreamer| it.place.cell.distance(cell) > MAX_LAG;
            let waits = has_time && game.waited == 0 && self.friends().any(is_far);
            if waits && self.own.place.cell.distance(cell) == 1 {
                self.own.place.cell
            } else {
                cell
            }
        });
        let locks = floor.keys.iter().chain(&floor.doors).copied().filter(known);
        (self.nearest(fallen, u32::MAX))
            .or_else(|| {
                self.nearest(
                    cells().filter(|it| has_time && known(it) && is_wanted(it)),
                    MAX_DETOUR,
                )
            })
            .or_else(|| self.nearest(vaults.filter_map(|gate| self.plate(gate)), u32::MAX))
            .or_else(|| self.nearest(stairs, u32::MAX))
            .or_else(|| self.nearest(opening, u32::MAX))
            .or_else(|| self.nearest(locks, u32::MAX))
            .or_else(|| self.nearest(doors.filter_map(|gate| self.plate(gate)), u32::MAX))
            .or_else(unseen)
    }
}

/// The step down `far`, which is the cost of the way from each cell to a goal, or `None` to stand.
fn step(game: &Game, own: &Dreamer, far: &[u32], is_wary: bool) -> Option<Direction> {
    let (here, floor, maze) = (own.place.cell, &game.floor, &game.floor.maze);
    let steps =
        Direction::ALL.into_iter().filter_map(|way| Some((Some(way), maze.next_to(here, way)?)));
    let choices = steps.filter(|it| !maze.tile(it.1).is_wall()).chain([(None, here)]);
    let sees = |cell| floor.is_seen_from(here, cell, own.sight());
    let rank = |&(way, cell): &(Option<Direction>, Cell)| {
        let is_safe = !is_wary || own.fall.is_some() || maze.tile(cell) == Tile::Goal;
        let danger = if is_safe { 0 } else { danger(floor, &game.stalkers, sees, cell) };
        (danger, far.get(cell.index(maze.width)), way.is_some())
    };
    choices.min_by_key(rank)?.0
}

/// Whether a shot is worth it, or for a ghost a knock.
fn has_target(game: &Game, own: &Dreamer, helps: bool) -> bool {
    let maze = &game.floor.maze;
    if own.fall.is_some() {
        return helps && !game.stalkers.is_empty() && own.reload == 0;
    }
    let is_stalker = |cell| game.stalkers.iter().any(|it| it.stun == 0 && it.place.cell == cell);
    let is_own = |id: u16| usize::from(id) % SeatId::MAX == own.seat.index();
    own.bullets > 0
        && maze.bullets.iter().all(|it| it.shooter != Shooter::Player || !is_own(it.id))
        && (maze.line_of_sight(own.place.cell, own.facing).take(3))
            .any(|cell| is_stalker(cell) || maze.enemy_at(cell).is_some())
}

impl Companion {
    /// Its slips follow from `seed`.
    pub fn new(manner: Manner, seed: u64) -> Self {
        Self { manner, dice: Dice::new(seed), pause: 0, goal: None, far: Vec::new(), planned_at: 0 }
    }

    fn act(&mut self, game: &Game, own: &Dreamer) -> Option<Key> {
        let (helps, is_new) = (self.manner != Manner::Loner, self.manner == Manner::Newcomer);
        self.pause = self.pause.saturating_sub(1);
        let is_due = match own.place.age.checked_sub(STEP_TICKS - 1)? {
            0 => true,
            _ => game.ticks % GLANCE == own.seat.index() as u32 % GLANCE,
        };
        if !is_due || self.pause > 0 || !own.controls.steps.is_empty() {
            return None;
        }
        if is_new && self.dice.roll(5) == 0 {
            self.pause = self.dice.roll(30);
        }
        let is_wary = !is_new || self.dice.roll(3) > 0;
        if is_wary && has_target(game, own, helps) {
            return Some(Key::Fire);
        }
        let (floor, here) = (&game.floor, own.place.cell);
        let has_arrived = self.goal == Some(here) && own.place.age < STEP_TICKS;
        if has_arrived || game.ticks.abs_diff(self.planned_at) >= PLAN_TICKS {
            let tolls = tolls(game, own);
            let toll = |cell: Cell| Some(tolls[cell.index(floor.maze.width)]).filter(|&it| it > 0);
            self.goal = Plan { game, own, helps, near: costs(floor, here, toll) }.goal();
            (self.far, self.planned_at) =
                (costs(floor, self.goal.unwrap_or(here), toll), game.ticks);
        }
        step(game, own, &self.far, is_wary).map(Direction::key)
    }
}

impl Agent for Companion {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Company(game) = game else { return Vec::new() };
        let key = game.dreamer(seat).and_then(|own| match &game.phase {
            Phase::Picking(picks) if game.ticks.is_multiple_of(GLANCE) => {
                picks.key_towards(seat, |boon| match boon {
                    Boon::Milk => 9u16.saturating_sub(own.health),
                    Boon::Blanket => 5,
                    Boon::Caps => 4u16.saturating_sub(own.bullets),
                    _ => 2 * u16::from(!own.boons.contains(&boon)),
                })
            }
            Phase::Action => self.act(game, own),
            _ => None,
        });
        key.into_iter().flat_map(|key| Input::tap(seat, key)).collect()
    }
}
