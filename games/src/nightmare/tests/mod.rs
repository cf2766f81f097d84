//! What NIGHTMARE's tests share: mazes as pictures.
//!
//! `@` is the player, `G` the goal, `#` a fixed wall, `%` a movable one, `B H $ S` the items and `*`
//! a dead enemy. From weak to deadly, `cde` are clockwise enemies, `klm` counterclockwise, `ruv`
//! random and `xyz` ranged.

mod drawing;
mod file;
mod mazes;
mod properties;
mod rules;

use super::code::Object;
use super::*;
use crate::{Cell, Dice, Input, Key, Luck, SeatId, Simulation};

const GLYPHS: &str = "*G@.#BH$%Sckrxdluyemvz";
const CODES: [i8; 22] =
    [-99, -2, -1, 0, 1, 2, 3, 4, 5, 6, 90, 91, 92, 93, 100, 101, 102, 103, 110, 111, 112, 113];

fn maze(picture: &str) -> Maze {
    let codes = |row: &str| row.chars().map(|glyph| CODES[GLYPHS.find(glyph).unwrap()]).collect();
    Maze { rows: picture.split_whitespace().map(codes).collect() }
}

fn start(maze: Maze, difficulty: Difficulty) -> Game {
    Game::start(&Setup::custom(maze, difficulty), Luck::default())
}

fn board(picture: &str) -> Game {
    start(maze(picture), Difficulty::Easy)
}

fn picture(game: &Game) -> String {
    let glyph = |cell: Cell| {
        let object = match game.enemy_at(cell) {
            _ if cell == game.player.place.cell => Object::Player,
            Some(index) => Object::Enemy(game.enemies[index].breed),
            None if game.remains.iter().any(|dead| dead.cell == cell) => Object::DeadEnemy,
            None => Object::Tile(game.tile(cell)),
        };
        let index = CODES.iter().position(|&code| Object::of_code(code) == Some(object));
        char::from(GLYPHS.as_bytes()[index.unwrap()])
    };
    let row = |y| (0..game.width).map(|x| glyph(Cell::new(x, y))).collect::<String>();
    (0..game.height).map(row).collect::<Vec<_>>().join(" ")
}

/// Plays a script. A number waits that many ticks, and any other word is one tick's keys: `^>v<`
/// and `E` are taps, or after `+` presses and after `-` releases.
fn play(game: &mut Game, script: &str) -> Vec<Cue> {
    let (mut cues, mut dice) = (Vec::new(), Dice::new(game.ticks.into()));
    for word in script.split_whitespace() {
        let (mut keys, mut downs) = (Vec::new(), &[true, false][..]);
        for symbol in word.chars() {
            match (symbol, "^>v<E".find(symbol)) {
                ('+', _) => downs = &[true],
                ('-', _) => downs = &[false],
                (_, Some(key)) => keys.extend(downs.iter().map(|&down| Input {
                    seat: SeatId::FIRST,
                    key: Key::ALL[key],
                    down,
                })),
                _ => assert!(symbol.is_ascii_digit(), "{symbol} is not in the script language"),
            }
        }
        for _ in 0..word.parse().unwrap_or(1) {
            game.advance(&keys, dice.luck(), &mut |cue| cues.push(cue));
        }
    }
    cues
}

#[track_caller]
fn check(before: &str, script: &str, after: &str) -> Game {
    let mut game = board(before);
    play(&mut game, script);
    assert_eq!(picture(&game), after);
    game
}
