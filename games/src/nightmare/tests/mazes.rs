//! The built-in mazes, their tables and the computer player.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::{Agent, Direction, Outcome, Winner};

const TIME_LIMIT_TICKS: u32 = 600 * TICKS_PER_SECOND as u32;

/// Lets the computer play to the end, and checks that it keeps to a human pace.
fn run(setup: Setup, seed: u64) -> Game {
    let (mut dice, mut pilot) = (Dice::new(seed), Sleepwalker::default());
    let mut game = crate::Setup::Nightmare(setup).start(dice.luck());
    let mut last_press = None;
    for tick in 0..TIME_LIMIT_TICKS {
        let keys = pilot.inputs(&game, SeatId::FIRST);
        for _ in keys.iter().filter(|event| event.down) {
            assert!(last_press.replace(tick).is_none_or(|last| tick - last >= 6));
        }
        game.advance(&keys, dice.luck(), &mut |_| {});
        assert!(game.is_sound());
        if game.placings().is_some() {
            break;
        }
    }
    let crate::Game::Nightmare(game) = game else { unreachable!() };
    game
}

#[test]
fn every_maze_is_won_on_both_difficulties() {
    for maze in BuiltIn::ALL {
        for difficulty in Difficulty::ALL {
            for seed in 0..3 {
                let outcome = run(Setup::built_in(maze, difficulty), seed).outcome;
                assert_eq!(
                    outcome,
                    Some(Outcome::Won(Winner::First)),
                    "{maze:?} {difficulty:?} {seed}"
                );
            }
        }
    }
}

#[test]
fn the_computer_collects_pushes_and_shoots_its_way_through() {
    let game = run(Setup::custom(maze("$@%.# ##.## ##%.G"), Difficulty::Easy), 0);
    assert_eq!(picture(&game), "...%# ##.## ##..@");
    assert_eq!(game.tally.shots, 1);
}

#[test]
fn no_item_is_walled_in() {
    for built_in in BuiltIn::ALL {
        // The check refuses a goal that is sealed off.
        let mut maze = built_in.maze().clone();
        let items = maze.rows.iter_mut().flatten().filter(|code| matches!(code, 2..=4 | 6));
        items.for_each(|code| *code = -2);
        assert_eq!(maze.check(), Ok(()), "{built_in:?}");
    }
}

/// Whether the goal stays in reach with no bullets, whatever the player pushes.
fn is_free_of_traps(maze: &Maze) -> bool {
    let mut first = start(maze.clone(), Difficulty::Easy);
    first.enemies.clear();
    let position = |game: &Game| {
        let cells = Cell::all(game.width, game.height);
        let walls: Vec<_> = cells.filter(|&cell| game.tile(cell) == Tile::MovableWall).collect();
        (game.player.place.cell, walls)
    };
    let mut sources = BTreeMap::from([(position(&first), Vec::new())]);
    let (mut open, mut winnable) = (vec![first], Vec::new());
    while let Some(game) = open.pop() {
        let here = position(&game);
        if game.outcome.is_some() {
            winnable.push(here);
            continue;
        }
        for way in Direction::ALL {
            let mut next = game.clone();
            play(&mut next, ["^ 5", "> 5", "v 5", "< 5"][way as usize]);
            let known = sources.entry(position(&next)).or_insert_with(|| {
                open.push(next);
                Vec::new()
            });
            known.push(here.clone());
        }
    }
    let mut safe = BTreeSet::new();
    while let Some(here) = winnable.pop() {
        if safe.insert(here.clone()) {
            winnable.extend(sources[&here].iter().cloned());
        }
    }
    safe.len() == sources.len()
}

#[test]
fn nobody_can_get_stuck_in_the_lesson() {
    assert!(is_free_of_traps(BuiltIn::Nursery.maze()));
    assert!(!is_free_of_traps(&maze("@%.G ..##")));
}

#[test]
fn each_maze_and_difficulty_has_its_own_top_ten() {
    for maze in BuiltIn::ALL {
        for (difficulty, word) in Difficulty::ALL.into_iter().zip(["easy", "hard"]) {
            let board = Game::spec(&Setup::built_in(maze, difficulty)).unwrap().board.unwrap();
            assert_eq!(board.id, format!("nightmare-{}-{word}", maze.name()));
            assert!(board.top == 10 && board.title.contains(maze.title()));
        }
    }
}

#[test]
fn a_players_own_maze_is_unranked_and_checked_again() {
    let spec = |maze| Game::spec(&Setup::custom(maze, Difficulty::Easy));
    assert_eq!(spec(BuiltIn::Nursery.maze().clone()).unwrap().board, None);
    for (rows, expected) in [
        (vec![], "The maze has no player"),
        (vec![vec![-1, 1, -2]], "Row 1, column 3: the goal is sealed off"),
        (vec![vec![-1, 7, -2]], "Row 1, column 2: \"7\" is an unknown code"),
        (vec![vec![-1, -2], vec![0]], "Row 2, column 2: this row is not as long"),
        (vec![vec![0; 376]], "Row 1, column 121: the maze is too large"),
        (vec![vec![]; 316], "Row 61, column 1: the maze is too large"),
    ] {
        let message = spec(Maze { rows }).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
