//! Scripted dreamers, which measure the game's balance. Both know the floor's plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Boon, Floor, Game, Spikes, Stalker};
use crate::nightmare::{Item, Kind, SIGHT, STEP_TICKS, Shooter, Tile};
use crate::{Agent, Cell, Direction, Input, Key, SeatId};

// What the careful one would walk round, in steps.
const CREAK_COST: u32 = 12;
const SPIKE_COST: u32 = 4;
const ENEMY_COST: u32 = 10;
/// The longest way to a supply that it takes.
const MAX_DETOUR: u32 = 14;

/// How a [`Dreamer`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Takes the shortest way to each key and the stairs, and never shoots or dodges.
    Walker,
    /// Avoids boards, times spikes, fetches supplies, and shoots or dodges what it sees.
    Careful,
}

/// A computer player of DESCENT. It solves no vault.
pub struct Dreamer(pub Style);

/// The cost of the way from each cell to `goal`.
pub(crate) fn costs(floor: &Floor, goal: Cell, cost: impl Fn(Cell) -> Option<u32>) -> Vec<u32> {
    let maze = &floor.maze;
    let mut costs = vec![u32::MAX; maze.tiles.len()];
    // A cell costs the same from every side, so the first way that gets to it is the cheapest.
    let mut enter = |cell: Cell, before: u32| {
        let total = Some(&mut costs[cell.index(maze.width)]).filter(|it| **it == u32::MAX)?;
        *total = before + cost(cell)?;
        Some(Reverse((*total, cell)))
    };
    let mut open = BinaryHeap::from_iter(enter(goal, 0));
    while let Some(Reverse((total, cell))) = open.pop() {
        for way in Direction::ALL {
            if let Some(next) = maze.next_to(cell, way).and_then(|next| enter(next, total)) {
                open.push(next);
            }
        }
    }
    costs
}

impl Dreamer {
    fn cost(&self, game: &Game, cell: Cell) -> Option<u32> {
        let floor = &game.floor;
        let is_open =
            !floor.maze.tile(cell).is_wall() || (game.keys > 0 && floor.doors.contains(&cell));
        let careful = || {
            let has_enemy = floor.maze.enemy_at(cell).is_some() && floor.sees(cell, game.sight());
            CREAK_COST * u32::from(floor.boards.contains(&cell))
                + SPIKE_COST * u32::from(floor.spikes.contains(&cell))
                + ENEMY_COST * u32::from(has_enemy)
        };
        is_open.then(|| 1 + if self.0 == Style::Careful { careful() } else { 0 })
    }

    fn goal(&self, game: &Game) -> Option<Cell> {
        let (floor, maze) = (&game.floor, &game.floor.maze);
        let near = costs(floor, floor.player(), |cell| self.cost(game, cell));
        let cost = |cell: &Cell| near[cell.index(maze.width)];
        let has_time = self.0 == Style::Careful && game.dread < game.patience() * 2 / 3;
        let is_supply = |cell: &Cell| {
            matches!(maze.tile(*cell), Tile::Item(item) if item != Item::Score)
                && floor.has_seen(*cell)
                && cost(cell) <= MAX_DETOUR
        };
        let supplies =
            Cell::all(maze.width, maze.height).filter(|cell| has_time && is_supply(cell));
        let keys = floor.keys.iter().copied().filter(|key| game.keys == 0 && cost(key) < u32::MAX);
        supplies.min_by_key(cost).or(keys.min_by_key(cost)).or(floor.stairs())
    }

    /// The step to take, or `None` to stand.
    fn step(&self, game: &Game) -> Option<Direction> {
        let (floor, maze) = (&game.floor, &game.floor.maze);
        let far = costs(floor, self.goal(game)?, |cell| self.cost(game, cell));
        let here = floor.player();
        let steps = Direction::ALL
            .into_iter()
            .filter_map(|way| Some((Some(way), maze.next_to(here, way)?)));
        let choices = steps.filter(|it| !maze.tile(it.1).is_wall()).chain([(None, here)]);
        let rank = |&(way, cell): &(Option<Direction>, Cell)| {
            let danger = if self.0 == Style::Careful {
                danger(floor, game.stalker.as_slice(), |it| floor.sees(it, game.sight()), cell)
            } else {
                0
            };
            (danger, far[cell.index(maze.width)].saturating_add(way.is_none().into()))
        };
        choices.min_by_key(rank)?.0
    }
}

/// How likely it is that being on `cell` for the next step hurts, by what the player can see.
pub(crate) fn danger(
    floor: &Floor,
    stalkers: &[Stalker],
    sees: impl Fn(Cell) -> bool,
    cell: Cell,
) -> u32 {
    let maze = &floor.maze;
    let lies_along = |from: Cell, way, cells: u8| {
        maze.line_of_sight(from, way).take(cells.into()).any(|it| it == cell)
    };
    let seen = maze.enemies.iter().filter(|it| it.aiming || sees(it.place.cell));
    let enemies = seen.map(|enemy| match (enemy.place.cell.distance(cell), enemy.breed.kind) {
        (0, _) => 4,
        (_, Kind::Ranged) => u32::from(
            enemy.aiming && enemy.wait < 12 && lies_along(enemy.place.cell, enemy.heading, SIGHT),
        ),
        (1, _) if enemy.wait <= STEP_TICKS + 1 => 2,
        _ => 0,
    });
    let shots = (maze.bullets.iter().filter(|it| it.shooter != Shooter::Player))
        .filter(|it| it.place.cell == cell || lies_along(it.place.cell, it.heading, 4));
    let rises = |ahead| floor.spikes_at(cell, ahead) == Spikes::Up;
    let has_spikes = floor.spikes.contains(&cell) && (1..=2 * u32::from(STEP_TICKS)).any(rises);
    let is_stalked = stalkers.iter().any(|it| it.stun < 12 && it.place.cell.distance(cell) <= 1);
    enemies.sum::<u32>()
        + 3 * shots.count() as u32
        + 3 * u32::from(has_spikes)
        + 5 * u32::from(is_stalked)
}

/// Whether something that is worth a bullet lies just ahead.
fn has_target(game: &Game) -> bool {
    let (floor, maze) = (&game.floor, &game.floor.maze);
    let is_stalker = |cell| game.stalker.is_some_and(|it| it.stun == 0 && it.place.cell == cell);
    let mut ahead = maze.line_of_sight(floor.player(), maze.player.facing).take(3);
    maze.player.bullets > 0
        && maze.bullets.iter().all(|bullet| bullet.shooter != Shooter::Player)
        && ahead.any(|cell| is_stalker(cell) || maze.enemy_at(cell).is_some())
}

impl Agent for Dreamer {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Descent(game) = game else { return Vec::new() };
        let (maze, is_careful) = (&game.floor.maze, self.0 == Style::Careful);
        let key = match &game.offer {
            Some(offer) => offer.key_towards(|boon| {
                let liked = [Boon::Slippers, Boon::Caps, Boon::Lullaby, Boon::Blanket, Boon::Milk];
                liked.iter().position(|&it| it == boon && is_careful)
            }),
            None if maze.outcome.is_some() => None,
            None if is_careful && has_target(game) => Some(Key::Fire),
            None if maze.player.place.age < STEP_TICKS - 1 || !maze.controls.steps.is_empty() => {
                None
            }
            None => self.step(game).map(Direction::key),
        };
        key.into_iter().flat_map(|key| Input::tap(seat, key)).collect()
    }
}
