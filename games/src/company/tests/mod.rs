//! COMPANY's rules. `solver` proves its floors, and `team::tests` has what it shares with FLEET, and
//! its balance.

mod solver;

use super::*;
use crate::descent::{self, Boon, Stalker};
use crate::nightmare::{self, Breed, Difficulty, Item, Kind, Maze, Object, Strength, Tile};
use crate::team::tests::{arrivals, seat};
use crate::team::{Manner, Phase, Team};
use crate::{Agent, Input, Key, Luck, Simulation};

const SECOND: u32 = 30;

fn company(size: usize, luck: Luck) -> Game {
    let mut game = Game::start(&Setup {}, luck);
    game.advance(&arrivals(size), luck, &mut |_| {});
    game.phase = Phase::Action;
    game
}

/// A run whose floor is a drawing, with a wall around it. Digits are seats, `G` and `V` a gate and a
/// vault's gate with plates `p`, `D` a door, `k` a key, `~` a board, `:` spikes, `+` health, `*` the
/// stairs, `t` an enemy that shoots and `S` a stalker.
fn floor(drawing: &str) -> Game {
    let rows = (1..).zip(drawing.split(' '));
    let cells =
        rows.flat_map(|(y, row)| (1..).zip(row.chars()).map(move |(x, it)| (Cell::new(x, y), it)));
    let cells: Vec<(Cell, char)> = cells.collect();
    let find = |letters: &str| -> Vec<Cell> {
        letters
            .chars()
            .flat_map(|it| cells.iter().filter(move |cell| cell.1 == it))
            .map(|it| it.0)
            .collect()
    };
    let last = cells[cells.len() - 1].0;
    let mut maze = Maze::filled(last.x + 2, last.y + 2, Object::Tile(Tile::FixedWall));
    for &(cell, letter) in &cells {
        let object = match letter {
            '#' | 'D' | 'G' | 'V' => continue,
            '*' => Object::Tile(Tile::Goal),
            '$' => Object::Tile(Tile::Item(Item::Score)),
            '+' => Object::Tile(Tile::Item(Item::Health)),
            't' => Object::Enemy(Breed { kind: Kind::Ranged, strength: Strength::Weak }),
            _ => Object::Tile(Tile::Empty),
        };
        maze.set(cell, object);
    }
    let starts = find("01234567");
    let mut game = company(starts.len(), Luck([1; 4]));
    let maze =
        nightmare::Game::start(&nightmare::Setup::custom(maze, Difficulty::Easy), Luck([1; 4]));
    let ([keys, doors, boards, spikes], seen) =
        (["k", "D", "~", ":"].map(find), vec![0; maze.height.into()]);
    *game.floor =
        Floor { maze, entrance: starts[0], doors, keys, boards, spikes, seen, ..*game.floor };
    let gate = |cell| {
        let (plates, is_vault) = (find("p").try_into().unwrap(), find("G").is_empty());
        Gate { cell, plates, is_vault, effort: 0, opening: None }
    };
    game.gates = find("GV").into_iter().map(gate).collect();
    game.stalkers =
        find("S").into_iter().map(|cell| Stalker { stun: 0, ..Stalker::new(cell) }).collect();
    game.dreamers.iter_mut().zip(starts).for_each(|(it, cell)| it.place = Place::at(cell));
    assert!(game.is_sound());
    game
}

/// Plays so many ticks, the first with `inputs`. Only a test makes a player count as away.
fn wait(game: &mut Game, inputs: &[Input], ticks: u32) -> Vec<Cue> {
    let mut cues = Vec::new();
    for tick in 0..ticks {
        game.team.members.iter_mut().filter(|it| it.attention > 0).for_each(|it| it.attention = 9);
        game.advance(if tick == 0 { inputs } else { &[] }, Luck([2; 4]), &mut |cue| cues.push(cue));
    }
    cues
}

/// Each of `^>v<!` is a tap of this seat, and a step's time.
fn play(game: &mut Game, index: usize, script: &str) -> Vec<Cue> {
    let mut cues = Vec::new();
    for letter in script.chars() {
        let tap = Input::tap(seat(index), Key::ALL["^>v<!".find(letter).unwrap()]);
        cues.extend(wait(game, &tap, nightmare::STEP_TICKS.into()));
    }
    cues
}

fn fell(game: &mut Game, seats: &[usize]) -> Vec<Cue> {
    seats.iter().for_each(|&index| game.team.strike(seat(index), 99));
    wait(game, &[], 1)
}

fn healths(game: &Game) -> Vec<u16> {
    game.dreamers.iter().map(|it| it.health).collect()
}

fn is_open(game: &Game, x: u8) -> bool {
    !game.floor.maze.tile(Cell::new(x, 1)).is_wall()
}

#[test]
fn dreamers_pass_through_each_other_and_so_do_their_bullets() {
    let mut game = floor("01...t");
    play(&mut game, 0, "!>>");
    assert_eq!((game.dreamers[0].place.cell.x, healths(&game)), (3, vec![6, 6]));
    assert_eq!([0, 1].map(|index| game.team.member(seat(index)).deeds.kills), [1, 0]);
}

#[test]
fn what_one_sees_is_on_the_map_of_all() {
    let mut game = floor("0............#1.");
    play(&mut game, 0, ">");
    play(&mut game, 1, ">");
    assert_eq!([7, 8, 15].map(|x| game.floor.has_seen(Cell::new(x, 1))), [true, false, true]);
}

#[test]
fn a_gate_opens_for_good_half_a_second_after_two_stand_on_its_plates() {
    for (drawing, points) in [("0p1pG", 0), ("0p1pV", 300)] {
        let mut game = floor(drawing);
        play(&mut game, 0, ">");
        wait(&mut game, &Input::tap(seat(1), Key::Right), 1 + SECOND / 2);
        assert!(!is_open(&game, 5));
        play(&mut game, 0, "<");
        wait(&mut game, &[], 5 * SECOND);
        let assists = [0, 1].map(|index| game.team.member(seat(index)).deeds.assists);
        assert_eq!((is_open(&game, 5), game.score, assists), (true, points, [1, 1]));
    }
}

#[test]
fn one_alone_forces_a_gate_slowly_and_loudly_but_never_a_vault() {
    for (drawing, opens) in [("0p.pG1", true), ("0p.pV1", false)] {
        let mut game = floor(drawing);
        play(&mut game, 0, ">");
        wait(&mut game, &[], 10 * SECOND - 5);
        assert!(!is_open(&game, 5));
        wait(&mut game, &[], SECOND);
        assert_eq!([is_open(&game, 5), game.dreamers[0].noise > 25 * 30], [opens; 2]);
    }
}

#[test]
fn a_key_opens_its_door_for_anybody_even_when_its_finder_has_left() {
    let mut game = floor("0k..1D");
    wait(&mut game, &[], SECOND);
    assert!(!is_open(&game, 6));
    game.dreamers[1].place = Place::at(Cell::new(3, 1));
    play(&mut game, 0, ">");
    wait(&mut game, &[Input::release(seat(0), Key::Seat)], SECOND);
    assert_eq!((is_open(&game, 6), game.keys), (false, 1));
    wait(&mut game, &Input::tap(seat(1), Key::Right), SECOND / 2);
    assert!(!is_open(&game, 6));
    wait(&mut game, &[], 1);
    assert_eq!((is_open(&game, 6), game.keys), (true, 0));
}

#[test]
fn a_hit_lands_a_tick_after_it_strikes_unless_it_is_forgiven() {
    for (drawing, damage) in [("0:#1", 2), ("0.t#1", 1), ("0..S#1", 3)] {
        let after = |forgiven| {
            let mut game = floor(drawing);
            wait(&mut game, &Input::tap(seat(0), Key::Right), 1);
            let is_struck = |_| (wait(&mut game, &[], 1), game.team.members[0].strikes > 0).1;
            assert!((0..3 * SECOND).any(is_struck), "{drawing}");
            assert_eq!(healths(&game), [6, 6]);
            wait(&mut game, &[Input::press(seat(forgiven), Key::Wait)], SECOND / 2);
            healths(&game)[0]
        };
        assert_eq!([after(0), after(1)], [6, 6 - damage], "{drawing}");
    }
}

#[test]
fn a_blanket_takes_a_whole_hit() {
    let mut game = floor("0.1");
    game.dreamers[0].bless(Boon::Blanket);
    fell(&mut game, &[0]);
    assert_eq!((healths(&game), game.dreamers[0].shields), (vec![6, 6], 1));
}

#[test]
fn a_friend_wakes_the_fallen_who_get_up_where_they_fell_half_a_second_later() {
    let mut game = floor("...0.1");
    assert!(fell(&mut game, &[0]).contains(&Cue::Fell(seat(0), Cell::new(4, 1))));
    play(&mut game, 0, "<<<");
    let cues = wait(&mut game, &Input::tap(seat(1), Key::Left), 1 + SECOND);
    assert_eq!(cues.last(), Some(&Cue::Woken(seat(0), Cell::new(4, 1))));
    wait(&mut game, &[], SECOND / 2 - 1);
    assert_eq!((healths(&game), game.dreamers[0].place.cell.x), (vec![0, 6], 1));
    wait(&mut game, &[], 1);
    assert_eq!((healths(&game), game.dreamers[0].place.cell.x), (vec![3, 6], 4));
    assert_eq!((game.team.lives, game.team.member(seat(1)).deeds.rescues), (Team::LIVES, 1));
}

#[test]
fn a_fall_that_nobody_tends_costs_a_life_which_buys_a_place_by_a_friend_and_a_whole_wait() {
    let mut game = floor("0..1");
    let waits = [(); 2].map(|()| {
        game.dreamers[0].place = Place::at(Cell::new(1, 1));
        fell(&mut game, &[0]);
        let ticks = (2..30 * SECOND).find(|_| wait(&mut game, &[], 1).contains(&Cue::LifeLost));
        wait(&mut game, &[], SECOND / 2);
        assert_eq!((healths(&game), game.dreamers[0].place.cell), (vec![3, 6], Cell::new(4, 1)));
        ticks
    });
    assert_eq!((waits, game.team.lives), ([Some(22 * SECOND); 2], 1));
}

#[test]
fn two_cannot_wake_each_other_for_ever() {
    let mut game = floor("01");
    for _ in 0..21 {
        fell(&mut game, &[0]);
        wait(&mut game, &[], 2 * SECOND);
    }
    assert_eq!((game.team.member(seat(1)).deeds.rescues, game.phase), (18, Phase::Over));
}

#[test]
fn the_fall_of_everybody_costs_one_life_and_the_last_ends_the_run() {
    for (drawing, seats) in [("0", &[0][..]), ("012", &[0, 1, 2])] {
        let mut game = floor(drawing);
        for lives in [2, 1] {
            fell(&mut game, seats);
            wait(&mut game, &[], 75);
            assert_eq!((healths(&game), game.team.lives), (vec![3; seats.len()], lives));
        }
        fell(&mut game, seats);
        assert_eq!(game.placings().unwrap().ranking().len(), seats.len());
    }
}

#[test]
fn a_ghost_scouts_but_takes_nothing_and_works_no_plate_or_stairs() {
    let mut game = floor("1p#0$k~:*p.....V");
    fell(&mut game, &[0]);
    play(&mut game, 1, ">");
    play(&mut game, 0, ">>>>>");
    assert_eq!(game.waited, 0);
    play(&mut game, 0, ">");
    wait(&mut game, &[], SECOND);
    assert!(game.floor.has_seen(Cell::new(15, 1)));
    assert_eq!(
        (game.score, game.keys, game.dreamers[0].noise, is_open(&game, 16)),
        (0, 0, 0, false)
    );
}

#[test]
fn a_stalker_follows_the_noisiest_and_in_silence_the_nearest() {
    let stalker_after = |script| {
        let mut game = floor("0....S........~1");
        play(&mut game, 1, script);
        wait(&mut game, &[], 30 - 5 * script.len() as u32);
        game.stalkers[0].place.cell.x
    };
    assert_eq!(["", "<", "!"].map(stalker_after), [2, 10, 10]);
}

#[test]
fn a_knock_draws_a_stalker_until_it_gets_there_and_adds_no_dread() {
    let mut game = floor("0.....S....1");
    game.dreamers[0].noise = 200;
    fell(&mut game, &[1]);
    let knocks = play(&mut game, 1, "!!!!").into_iter().filter(|it| matches!(it, Cue::Knocked(_)));
    assert_eq!((knocks.count(), game.dread, game.stalkers[0].place.cell.x), (1, 21, 8));
    wait(&mut game, &[], 50);
    assert_eq!((game.dreamers[1].noise, game.stalkers[0].place.cell.x), (0, 11));
}

#[test]
fn a_bullet_stuns_a_stalker_for_its_shooters_credit() {
    let mut game = floor("01....S");
    play(&mut game, 1, "!");
    wait(&mut game, &[], 3 * SECOND);
    assert_eq!([0, 1].map(|index| game.team.member(seat(index)).deeds.assists), [0, 1]);
    assert_eq!(healths(&game), [6, 6]);
}

#[test]
fn stalkers_come_sooner_for_a_larger_team_but_not_for_those_who_are_away() {
    let times = |drawing, away: usize| {
        let mut game = floor(drawing);
        game.team.members[..away].iter_mut().for_each(|it| it.attention = 0);
        let came = Cue::Floor(None, descent::Cue::StalkerCame);
        [(); 2].map(|()| {
            game.stalkers.clear();
            (1..200).find(|_| wait(&mut game, &[], SECOND).contains(&came)).unwrap()
        })
    };
    let all = [times("0#1", 0), times("0#1234567", 0), times("0#1234567", 6)];
    assert_eq!(all.map(|it| it[0]), [90; 3]);
    assert_eq!(all.map(|it| it[1]), [90, 23, 90]);
}

#[test]
fn the_stairs_take_a_whole_team_at_once_for_double_points() {
    let mut game = floor("0*1");
    play(&mut game, 0, ">");
    wait(&mut game, &[], 19 * SECOND);
    assert_eq!(game.phase, Phase::Action);
    play(&mut game, 1, "<");
    assert!(matches!(game.phase, Phase::Cleared(_)));
    assert_eq!((game.score, healths(&game)), (200, vec![6, 6]));
}

#[test]
fn the_stairs_wait_twenty_seconds_and_then_take_the_rest_along_with_three_health_at_most() {
    let mut game = floor("0*1#2");
    play(&mut game, 0, ">");
    fell(&mut game, &[2]);
    wait(&mut game, &[], 20 * SECOND - 7);
    assert_eq!(game.phase, Phase::Action);
    wait(&mut game, &[], 2 * SECOND);
    assert!(matches!(game.phase, Phase::Picking(_)) && game.dreamers[2].fall.is_none());
    assert_eq!((game.score, healths(&game), game.team.lives), (100, vec![6, 3, 1], Team::LIVES));
}

#[test]
fn the_stairs_are_safe_but_stepping_off_and_on_does_not_make_them_so_for_good() {
    let mut game = floor("0*S#1");
    play(&mut game, 0, ">");
    wait(&mut game, &[], 19 * SECOND);
    assert_eq!(healths(&game), [6, 6]);
    play(&mut game, 0, "<>");
    wait(&mut game, &[], 2 * SECOND);
    assert_eq!(game.score, 100);
}

#[test]
fn whoever_is_away_is_neither_harmed_nor_waited_for_and_gets_no_boon() {
    let mut game = floor("0*#1S");
    game.team.members[1].attention = 0;
    game.stalkers[0].place = game.dreamers[1].place;
    wait(&mut game, &[], SECOND);
    play(&mut game, 0, ">");
    wait(&mut game, &[], 2 * SECOND);
    play(&mut game, 0, "!");
    assert_eq!((game.floor.depth, game.score, healths(&game)), (2, 200, vec![9, 6]));
}

#[test]
fn each_gets_their_own_boon_and_keeps_it_but_no_key() {
    let mut game = floor("0k*1");
    play(&mut game, 0, ">>");
    play(&mut game, 1, "<");
    wait(&mut game, &[], 2 * SECOND);
    let Phase::Picking(picks) = &mut game.phase else { panic!("{:?}", game.phase) };
    assert_eq!(picks.choices[1], Boon::Milk);
    picks.choices = [Boon::Caps, Boon::Milk, Boon::Lantern];
    play(&mut game, 0, "<!");
    play(&mut game, 1, ">!");
    let gains: Vec<_> = game.dreamers.iter().map(|it| (it.bullets, it.sight())).collect();
    assert_eq!((gains, game.floor.depth, game.keys), (vec![(9, 5), (4, 7)], 2, 0));
}

#[test]
fn a_larger_team_finds_more_enemies_and_more_supplies() {
    let count = |players| {
        let maze = gates::build(6, Luck([1; 4]), players).0.maze;
        (maze.enemies.len(), maze.tiles.iter().filter(|it| matches!(it, Tile::Item(_))).count())
    };
    let (pair, eight) = (count(2), count(8));
    assert_eq!((eight.0 - pair.0, eight.1 - pair.1), (9, 6));
}

#[test]
fn a_computer_player_leaves_health_to_a_friend_who_needs_it_more() {
    let takes_it = |friend| {
        let mut game = floor("+0..*1");
        (game.dreamers[1].health, game.ticks) = (friend, 100);
        game.look_around(0);
        game.dreamers[0].place.age = nightmare::STEP_TICKS - 1;
        let inputs = Companion::new(Manner::Helper, 1).inputs(&crate::Game::Company(game), seat(0));
        inputs[0].key == Key::Left
    };
    assert_eq!([1, 6, u16::MAX].map(takes_it), [false, true, true]);
}

#[test]
fn a_computer_player_waits_beside_the_stairs_for_a_friend_who_is_far() {
    let steps_on = |drawing| {
        let mut game = floor(drawing);
        game.ticks = 100;
        game.look_around(0);
        game.dreamers[0].place.age = nightmare::STEP_TICKS - 1;
        let inputs = Companion::new(Manner::Helper, 1).inputs(&crate::Game::Company(game), seat(0));
        inputs.iter().any(|it| it.key == Key::Left)
    };
    assert_eq!(["*0..1", "*0.......1"].map(steps_on), [true, false]);
}
