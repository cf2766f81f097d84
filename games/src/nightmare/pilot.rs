//! A computer player for NIGHTMARE, which taps a key at most five times a second.
//!
//! It heads for the nearest item that costs no bullet, and then for the goal. Before each tap it
//! plays the next moments on a copy of the game, with luck of its own, to see that it is safe.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::code::{Item, Kind, Tile};
use super::state::Game;
use crate::{Agent, Cell, Dice, Direction, Input, Key, SeatId, Simulation};

/// Ticks from one tap to the next.
const BEAT_TICKS: u32 = 6;
/// Beats that it looks ahead.
const FORESIGHT: u8 = 4;
/// Guesses at the random enemies that a tap must survive.
const GUESSES: u8 = 4;
/// Beats with no progress before it spends its last bullets, and before it takes a hit.
const PATIENCE: u32 = 25;
const DESPAIR: u32 = 150;
/// Bullets that it keeps for walls.
const RESERVE: u16 = 2;
/// Costs of a route, in steps. A detour for an item must cost less than a shot.
const PUSH_COST: u32 = 6;
const SHOT_COST: u32 = 70;

/// A computer player that wins the built-in mazes. It solves no pushing puzzles, so a player's
/// own maze may defeat it.
#[derive(Clone, Debug, Default)]
pub struct Sleepwalker {
    dice: Dice,
    /// The tick of its last decision.
    decided: Option<u32>,
    /// Where it is heading, and the lowest cost of getting there so far.
    best: Option<(Cell, u32)>,
    /// Beats since `best` last changed.
    stalled: u32,
}

/// The cheapest way to something worth having.
#[derive(Clone, Copy)]
struct Route {
    target: Cell,
    cost: u32,
    first_step: Direction,
}

impl Agent for Sleepwalker {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Nightmare(game) = game else { return Vec::new() };
        let is_due = self.decided.is_none_or(|tick| game.ticks.abs_diff(tick) >= BEAT_TICKS);
        if !is_due || seat != SeatId::FIRST || game.outcome.is_some() {
            return Vec::new();
        }
        self.decided = Some(game.ticks);
        tap(self.choose(game))
    }
}

impl Sleepwalker {
    fn choose(&mut self, game: &Game) -> Option<Key> {
        let route = route(game)?;
        if self.best.is_none_or(|(target, cost)| target != route.target || route.cost < cost) {
            (self.best, self.stalled) = (Some((route.target, route.cost)), 0);
        } else {
            self.stalled += 1;
        }

        let way = route.first_step;
        let ahead = game.next_to(game.player.place.cell, way)?;
        let is_jammed = game.tile(ahead).is_wall() && game.push_target(ahead, way).is_none();
        let onward = if is_jammed && game.player.facing == way { Key::Fire } else { way.key() };
        if self.stalled > DESPAIR {
            return Some(onward);
        }
        let shot = self.has_a_shot(game).then_some(Some(Key::Fire));
        let dodges = [way.turned_left(), way.turned_right(), way.opposite()].map(|w| Some(w.key()));
        let choices: Vec<_> = shot.into_iter().chain([Some(onward), None]).chain(dodges).collect();
        // With no way out of a hit, it puts the hit off for as long as it can.
        let safest = (1..=FORESIGHT).rev().find_map(|beats| {
            let mut is_safe = |key| (0..GUESSES).all(|_| self.survives(game, key, beats));
            choices.iter().copied().find(|&key| is_safe(key))
        });
        safest.unwrap_or(Some(onward))
    }

    /// Whether a bullet can be spared, and would wound an enemy that others in flight will not.
    fn has_a_shot(&mut self, game: &Game) -> bool {
        let player = game.player;
        let mut line = game.line_of_sight(player.place.cell, player.facing);
        let Some(index) = line.find_map(|cell| game.enemy_at(cell)) else { return false };
        let enemy = game.enemies[index];
        let reserve = if self.stalled > PATIENCE { 0 } else { RESERVE };
        if player.bullets < reserve + u16::from(enemy.health) {
            return false;
        }
        let mut health_after = |key| {
            let mut future = self.simulate(game, key);
            (1..FORESIGHT).for_each(|_| future = self.simulate(&future, None));
            // An enemy that reaches the player is gone too, but was not shot.
            let was_shot = future.tally.kills > game.tally.kills;
            let survivor = future.enemies.iter().find(|other| other.id == enemy.id);
            survivor.map_or(if was_shot { 0 } else { u8::MAX }, |survivor| survivor.health)
        };
        health_after(Some(Key::Fire)) < health_after(None)
    }

    /// Whether `key`, and some steps after it, avoid every hit for this many beats.
    fn survives(&mut self, game: &Game, key: Option<Key>, beats: u8) -> bool {
        let future = self.simulate(game, key);
        let hits = |game: &Game| (game.tally.damage, game.tally.absorbed);
        let mut next = [None].into_iter().chain(Direction::ALL.map(|way| Some(way.key())));
        hits(&future) == hits(game)
            && (beats == 1 || next.any(|key| self.survives(&future, key, beats - 1)))
    }

    /// The game as it may be one beat after `key`.
    fn simulate(&mut self, game: &Game, key: Option<Key>) -> Game {
        let (mut future, mut keys) = (game.clone(), tap(key));
        for _ in 0..BEAT_TICKS {
            future.advance(&std::mem::take(&mut keys), self.dice.luck(), &mut |_| {});
        }
        future
    }
}

fn tap(key: Option<Key>) -> Vec<Input> {
    key.into_iter().flat_map(|key| Input::tap(SeatId::FIRST, key)).collect()
}

/// Dijkstra's search for the nearest item within a detour, or else the goal.
fn route(game: &Game) -> Option<Route> {
    let start = game.player.place.cell;
    let mut seen = vec![false; game.tiles.len()];
    let mut open = BinaryHeap::from([Reverse((0, start, 0))]);
    let mut to_goal = None;
    while let Some(Reverse((cost, cell, first))) = open.pop() {
        if cost >= SHOT_COST && to_goal.is_some() {
            break;
        }
        if std::mem::replace(&mut seen[cell.index(game.width)], true) {
            continue;
        }
        let route = Route { target: cell, cost, first_step: Direction::ALL[first] };
        match game.tile(cell) {
            Tile::Item(item) if cost < SHOT_COST && is_worth_a_detour(game, item) => {
                return Some(route);
            }
            Tile::Goal => {
                to_goal = to_goal.or(Some(route));
                continue;
            }
            _ => {}
        }
        for way in Direction::ALL {
            let next = game.next_to(cell, way);
            let next = next.filter(|next| !seen[next.index(game.width)]);
            if let Some((next, more)) = next.and_then(|n| Some((n, step_cost(game, n, way)?))) {
                let first = if cell == start { way as usize } else { first };
                open.push(Reverse((cost + more, next, first)));
            }
        }
    }
    to_goal
}

/// Once it has been hit, it takes no more risks for points.
fn is_worth_a_detour(game: &Game, item: Item) -> bool {
    item != Item::Score || (game.tally.damage, game.tally.absorbed) == (0, 0)
}

/// What it costs to step onto `cell`, if that can be done.
fn step_cost(game: &Game, cell: Cell, way: Direction) -> Option<u32> {
    let is_free = |cell| game.tile(cell) == Tile::Empty && !is_guarded(game, cell);
    match game.tile(cell) {
        Tile::FixedWall => None,
        Tile::MovableWall if game.next_to(cell, way).is_some_and(is_free) => Some(PUSH_COST),
        Tile::MovableWall => (game.player.bullets > 0).then_some(SHOT_COST),
        _ if is_guarded(game, cell) => Some(SHOT_COST),
        _ => Some(1),
    }
}

/// Whether an enemy that never moves stands on `cell`.
fn is_guarded(game: &Game, cell: Cell) -> bool {
    game.enemy_at(cell).is_some_and(|index| game.enemies[index].breed.kind == Kind::Ranged)
}
