//! DESCENT's rules and balance. `solver` proves its floors.

mod solver;

use super::*;
use crate::nightmare::{self, Difficulty, MazeFile};
use crate::{Cell, Dealer, Dice, Input, Key, Luck, SeatId, Simulation};

const SETUP: crate::Setup = crate::Setup::Descent(Setup {});
const HOURS: u32 = 2 * 60 * 60 * 30;

/// A run whose floor is a drawing in NIGHTMARE's letters, with `k`, `D`, `~` and `:` for spikes.
fn floor(drawing: &str) -> Game {
    let text = drawing.replace(' ', "\n");
    let find = |letter| -> Vec<Cell> {
        let cells = (0..)
            .zip(text.lines())
            .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| (Cell::new(x, y), c)));
        cells.filter(|it| it.1 == letter).map(|it| it.0).collect()
    };
    let maze = MazeFile::parse(&text.replace(['k', '~', ':', 'D'], ".")).unwrap().maze;
    let mut maze = <nightmare::Game as Simulation>::start(
        &nightmare::Setup::custom(maze, Difficulty::Easy),
        Luck::default(),
    );
    find('D').into_iter().for_each(|door| maze.set_tile(door, nightmare::Tile::FixedWall));
    let mut game = Game::start(&Setup {}, Luck([1; 4]));
    let (entrance, seen) = (maze.player.place.cell, vec![0; maze.height.into()]);
    let [keys, doors, boards, spikes] = ['k', 'D', '~', ':'].map(find);
    *game.floor =
        Floor { maze, entrance, doors, keys, boards, spikes, seen, ..*game.floor.clone() };
    game
}

/// Each of `^>v<!` is a tap and a step's time, and any other letter only the time.
fn play(game: &mut Game, script: &str) -> Vec<Cue> {
    let mut cues = Vec::new();
    for letter in script.chars() {
        let key = "^>v<!".find(letter).map(|key| Input::tap(SeatId::FIRST, Key::ALL[key]));
        for tick in 0..nightmare::STEP_TICKS {
            let inputs = key.as_ref().filter(|_| tick == 0).map_or(&[][..], |tap| tap);
            game.advance(inputs, Luck([2; 4]), &mut |cue| cues.push(cue));
        }
    }
    cues
}

fn health(game: &Game) -> u16 {
    game.floor.maze.player.health
}

#[test]
fn a_door_opens_only_for_a_key() {
    let mut game = floor("k>.D.*");
    play(&mut game, ">>>");
    assert_eq!(game.floor.player().x, 2);
    assert!(play(&mut game, "<<>>>").contains(&Cue::Unlocked(Cell::new(3, 0))));
    assert_eq!((game.floor.player().x, game.keys), (3, 0));
}

#[test]
fn sight_ends_at_walls_and_at_the_lights_reach_and_is_remembered() {
    let mut game = floor("#.#######... >..........* ##########..");
    play(&mut game, ">>>>");
    let sees = |x, y| game.floor.sees(Cell::new(x, y), game.sight());
    assert_eq!([sees(9, 1), sees(10, 1), sees(8, 0), sees(1, 0)], [true, false, true, false]);
    assert!(game.floor.has_seen(Cell::new(1, 0)) && !game.floor.has_seen(Cell::new(11, 1)));
}

#[test]
fn lingering_wakes_the_stalker_and_noise_does_so_sooner() {
    let seconds_until_it_comes = |script| {
        let mut game = floor(">~....*");
        play(&mut game, script);
        while !play(&mut game, ".").contains(&Cue::StalkerCame) {}
        game.ticks / 30
    };
    assert_eq!(["", ">", "!!"].map(seconds_until_it_comes), [65, 56, 55]);
}

#[test]
fn the_stalker_follows_through_blocks_and_bites_unless_it_is_shot() {
    let mut game = floor(">.......* #.#######");
    play(&mut game, ">>>>>><");
    game.floor.maze.set_tile(Cell::new(1, 0), nightmare::Tile::MovableWall);
    game.dread = game.patience();
    play(&mut game, &".".repeat(14));
    let mut shooter = game.clone();
    assert!(play(&mut game, "........").contains(&Cue::Bitten));
    assert!(play(&mut shooter, "!.......").iter().any(|cue| matches!(cue, Cue::Stunned(_))));
    assert_eq!(
        [game, shooter].map(|it| (health(&it), it.stalker.is_some())),
        [(7, false), (10, true)]
    );
}

#[test]
fn spikes_hurt_once_each_time_that_they_rise_and_are_named_as_the_killer() {
    let mut game = floor(">:*");
    play(&mut game, &format!(">{}", ".".repeat(12)));
    assert_eq!(health(&game), 10 - 2 * 2);
    play(&mut game, &".".repeat(50));
    assert_eq!((game.killer, game.placings().is_some()), (Some(Hazard::Spikes), true));
}

#[test]
fn a_push_that_would_shut_the_player_in_is_refused() {
    let mut game = floor("######## #>..=..# ###.##.# #*#....# #...#### ########");
    play(&mut game, ">>vv>>>^^<<<");
    assert_eq!(game.floor.player(), Cell::new(5, 1), "the block would have closed the loop");
    let mut game = floor("######## #>..=..# ###.##.# #*#....# #...#### ########");
    play(&mut game, ">>>");
    assert_eq!(game.floor.player(), Cell::new(4, 1));
}

#[test]
fn the_stairs_offer_three_boons_and_the_next_floor_keeps_what_the_player_carries() {
    let mut game = floor(">$*");
    play(&mut game, ">>....");
    assert_eq!((game.score, game.offer.as_ref().unwrap().choices.len()), (110, 3));
    game.offer.as_mut().unwrap().choices[1] = Boon::Milk;
    play(&mut game, ">!");
    assert_eq!(game.floor.depth, 1, "its seed has not come");
    assert!(play(&mut game, "......").contains(&Cue::Descended));
    assert_eq!((game.floor.depth, health(&game), game.floor.seed), (2, 13, Luck([2; 4])));
}

#[test]
fn two_dreamers_on_one_course_meet_the_same_floors() {
    let met = |style| {
        let mut met = Vec::new();
        Dealer(7).play(&SETUP, &mut Dreamer(style), 6000, |game| {
            let crate::Game::Descent(Game { floor, .. }) = game else { return };
            let plan = (floor.maze.tiles.clone(), floor.maze.enemies.clone(), floor.keys.clone());
            met.extend((floor.maze.ticks == 0).then_some(plan));
        });
        met
    };
    let (walker, careful) = (met(Style::Walker), met(Style::Careful));
    assert!(!walker.is_empty() && careful.starts_with(&walker), "{}", walker.len());
}

#[test]
fn the_walker_dies_by_floor_3_and_a_careful_dreamer_gets_three_times_as_deep() {
    let depth = |style, seed, ticks| {
        Dealer(seed).play(&SETUP, &mut Dreamer(style), ticks, |_| {}).record().extras["floor"]
    };
    let walkers: Vec<i32> = (0..300).map(|seed| depth(Style::Walker, seed, HOURS)).collect();
    let dead = walkers.iter().filter(|&&depth| depth <= 3).count();
    assert!(dead * 10 >= walkers.len() * 9, "{dead}");
    // Six minutes are enough to show it.
    let careful: i32 = (0..20).map(|seed| depth(Style::Careful, seed, 6 * 60 * 30)).sum();
    assert!(careful * 300 >= 3 * 20 * walkers.iter().sum::<i32>(), "{careful}");
}

#[test]
fn any_keys_keep_the_state_sound() {
    let mut dice = Dice::new(1);
    for _ in 0..20 {
        let mut game = Game::start(&Setup {}, dice.luck());
        for _ in 0..4000 {
            let input = Input {
                seat: SeatId::FIRST,
                key: dice.pick(&Key::ALL[..5]),
                down: dice.roll(2) == 0,
            };
            game.floor.maze.player.health = 5;
            game.advance(&[input], dice.luck(), &mut |_| {});
            assert!(game.is_sound());
        }
    }
}
