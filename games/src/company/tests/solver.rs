//! Proofs that each floor can be won, whatever is opened first and whoever leaves.
//!
//! Dreamers pass through each other and nothing ever closes, so all of them can get wherever the
//! entrance leads. The solver leaves out the enemies, the spikes and the stalkers.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::Dice;
use crate::company::rules::KEY_REACH;
use crate::grid::Distances;

const DEPTHS: [u16; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 30, 1000, u16::MAX];

/// How far a team has come. The first three have a bit for each of the floor's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    gates: u8,
    doors: u8,
    keys: u8,
    players: usize,
}

/// Those of `things` that have no bit in `done`, each with its bit.
fn left<T>(things: &[T], done: u8) -> impl Iterator<Item = (u8, &T)> {
    things.iter().enumerate().map(|(index, it)| (1 << index, it)).filter(move |it| done & it.0 == 0)
}

/// Where a team can get to, if `opened` are open.
fn reach(floor: &Floor, opened: &[Cell]) -> Distances {
    floor.distances(floor.entrance, |cell| {
        !floor.maze.tile(cell).is_wall() || opened.contains(&cell)
    })
}

/// All that the team can do next.
fn moves(floor: &Floor, gates: &[Gate], now: Progress, reach: &Distances) -> Vec<Progress> {
    let is_reached = |cell: &Cell| reach.to(*cell).is_some();
    let keys = left(&floor.keys, now.keys).filter(|it| is_reached(it.1));
    let gates = left(gates, now.gates).filter(|(_, gate)| {
        let stood_on = gate.plates.iter().filter(|it| is_reached(it)).count().min(now.players);
        stood_on >= if gate.is_vault { 2 } else { 1 }
    });
    let has_key = now.keys.count_ones() > now.doors.count_ones();
    let doors = left(&floor.doors, now.doors).filter(|(_, door)| {
        let mut cells = Cell::all(floor.maze.width, floor.maze.height);
        has_key && cells.any(|it| is_reached(&it) && it.distance(**door) <= KEY_REACH)
    });
    (keys.map(|(bit, _)| Progress { keys: now.keys | bit, ..now }))
        .chain(gates.map(|(bit, _)| Progress { gates: now.gates | bit, ..now }))
        .chain(doors.map(|(bit, _)| Progress { doors: now.doors | bit, ..now }))
        .collect()
}

/// Tries every order of moves and departures. No move can be undone, so the floor can be won from
/// every state if the team never runs out of moves short of the stairs.
fn is_always_winnable(floor: &Floor, gates: &[Gate], players: usize) -> bool {
    let (mut open, stairs) =
        (vec![Progress { players, ..Progress::default() }], floor.stairs().unwrap());
    let (mut known, mut reaches) = (BTreeSet::new(), BTreeMap::new());
    while let Some(now) = open.pop() {
        let reach = reaches.entry((now.gates, now.doors)).or_insert_with(|| {
            let gates = left(gates, !now.gates).map(|it| it.1.cell);
            reach(
                floor,
                &gates.chain(left(&floor.doors, !now.doors).map(|it| *it.1)).collect::<Vec<_>>(),
            )
        });
        if reach.to(stairs).is_some() || !known.insert(now) {
            continue;
        }
        let moves = moves(floor, gates, now, reach);
        if moves.is_empty() {
            return false;
        }
        open.extend(moves);
        open.extend((now.players > 1).then_some(Progress { players: now.players - 1, ..now }));
    }
    true
}

/// Each vault is shut by a gate, whose plates two can stand on, and has `$` behind it.
fn check_vaults(floor: &Floor, gates: &[Gate]) -> bool {
    let (vaults, others): (Vec<&Gate>, _) = gates.iter().partition(|gate| gate.is_vault);
    let ways: Vec<Cell> = others.iter().map(|it| it.cell).chain(floor.doors.clone()).collect();
    let halls = reach(floor, &ways);
    let is_fit = |gate: &&Gate| {
        let opened = reach(floor, &[&ways[..], &[gate.cell]].concat());
        let is_behind = |cell: &Cell| opened.to(*cell).is_some() && halls.to(*cell).is_none();
        let mut behind = Cell::all(floor.maze.width, floor.maze.height).filter(is_behind);
        gate.plates[0] != gate.plates[1]
            && gate.plates.iter().all(|it| halls.to(*it).is_some() && !floor.spikes.contains(it))
            && behind.any(|cell| floor.maze.tile(cell) == Tile::Item(Item::Score))
    };
    vaults.len() == if floor.depth == 1 { 1 } else { 2 } && vaults.iter().all(is_fit)
}

fn prove(floors: usize) {
    let mut dice = Dice::new(1);
    for players in 2..=8 {
        for depth in DEPTHS.into_iter().cycle().take(floors) {
            let seed = dice.luck();
            let (floor, gates) = gates::build(depth, seed, players);
            let has_block = floor.maze.tiles.contains(&Tile::MovableWall);
            assert!(floor.is_sound() && !has_block, "{players} at {depth} on {seed:?}");
            assert!(
                is_always_winnable(&floor, &gates, players),
                "{players} at {depth} on {seed:?}"
            );
            assert!(check_vaults(&floor, &gates), "{players} at {depth} on {seed:?}");
        }
    }
}

#[test]
fn each_of_three_hundred_floors_for_each_size_of_team_is_winnable_whoever_leaves() {
    prove(300);
}

#[test]
#[ignore = "slow"]
fn each_of_ten_thousand_floors_for_each_size_of_team_is_winnable_whoever_leaves() {
    prove(10_000);
}

#[test]
fn the_solver_finds_the_floors_that_can_be_lost() {
    let verdict = |drawing| {
        let game = floor(drawing);
        is_always_winnable(&game.floor, &game.gates, game.dreamers.len())
    };
    assert!(verdict("01ppGkD*") && verdict("0pGpkD*"));
    assert!(!verdict("01Dk*"), "the key is behind its door");
    assert!(!verdict("01Gpp*"), "the plates are behind their gate");
    assert!(!verdict("01ppV*"), "it takes two, and one may leave");
    assert!(!verdict("D..0k..D*"), "the key may be spent on the wrong door");
    assert!(check_vaults(&floor("0ppV$").floor, &floor("0ppV$").gates));
    assert!(!check_vaults(&floor("0pVp$").floor, &floor("0pVp$").gates));
}

/// By the real rules, with every danger. Only its health is kept up.
#[test]
fn a_lone_survivor_gets_down_whenever_the_others_leave() {
    let mut forced = 0;
    for seed in 0..14 {
        let (size, mut dice) = (2 + seed as usize % 7, Dice::new(seed));
        let mut game = crate::Game::Company(company(size, dice.luck()));
        let mut agents: Vec<_> = (0..size).map(|_| Companion::new(Manner::Helper, seed)).collect();
        let leaving: Vec<u32> = (1..size).map(|_| dice.roll(90 * SECOND)).collect();
        let gets_down = (0..600 * SECOND).any(|tick| {
            let keys =
                agents.iter_mut().enumerate().flat_map(|(index, it)| it.inputs(&game, seat(index)));
            let leavers = (1..size).filter(|index| leaving[index - 1] == tick);
            let inputs: Vec<_> =
                keys.chain(leavers.map(|index| Input::release(seat(index), Key::Seat))).collect();
            game.advance(&inputs, dice.luck(), &mut |_| {});
            let crate::Game::Company(game) = &mut game else { unreachable!() };
            game.dreamers.iter_mut().for_each(|it| it.health = 99);
            forced += game.gates.iter().filter(|it| it.effort == Gate::FORCING - 1).count();
            game.floor.depth == 6
        });
        assert!(gets_down, "{seed}");
    }
    assert!(forced >= 14, "{forced}");
}
