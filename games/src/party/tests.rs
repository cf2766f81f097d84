//! Rules on the small gym, drawn as text, and properties of whole matches.

use super::*;
use crate::snake::Speed;
use crate::{Agent, Cell, Dice, Direction, Input, Key, Luck, SeatId, Simulation, Skill};

const A: SeatId = SeatId::FIRST;
const B: SeatId = SeatId::SECOND;
const C: SeatId = SeatId::new(2).unwrap();

fn tick(game: &mut Game, inputs: &[Input]) {
    game.advance(inputs, Luck::default(), &mut |_| {});
}

fn run(game: &mut Game, ticks: usize) {
    (0..ticks).for_each(|_| tick(game, &[]));
}

fn press(game: &mut Game, seat: SeatId, key: Key) {
    tick(game, &[Input::press(seat, key)]);
}

fn started(setup: Setup, players: usize, luck: Luck) -> Game {
    let mut game = Game::start(&setup, luck);
    let arrivals: Vec<_> =
        SeatId::all().take(players).map(|it| Input::press(it, Key::Seat)).collect();
    game.advance(&arrivals, luck, &mut |_| {});
    game
}

/// A round under way in the top left of the small gym, whose vents are at 7,8 and 20,7.
/// `A`, `B` and `C` are heads, with straight bodies of `a`, `b` and `c` behind them. `+` is an A+,
/// and `g`, `!` and `t` are a ghost, a bell and a torch.
fn board(drawing: &str) -> Game {
    let cells = |letter: char| -> Vec<Cell> {
        let rows = (0..).zip(drawing.split_whitespace());
        rows.flat_map(|(y, row)| {
            (0..)
                .zip(row.chars())
                .filter(move |it| it.1 == letter)
                .map(move |(x, _)| Cell::new(x, y))
        })
        .collect()
    };
    let players = "ABC".chars().filter(|&head| drawing.contains(head)).count();
    let mut game =
        started(Setup { arena: Some(Arena::Gym), ..Setup::default() }, players, Luck::default());
    (game.countdown, game.map.players) = (0, 2);
    for (player, letter) in game.players.iter_mut().zip("ABC".chars()).take(players) {
        let (head, mut body) = (cells(letter)[0], cells(letter.to_ascii_lowercase()));
        body.sort_by_key(|cell| cell.distance(head));
        let snake = player.snake.as_mut().unwrap();
        snake.heading = Direction::ALL
            .into_iter()
            .find(|&way| body[0].step(way, 99, 99) == Some(head))
            .unwrap();
        snake.body = [head].into_iter().chain(body).collect();
    }
    let items = [('+', Item::Grade), ('g', Item::Ghost), ('!', Item::Bell), ('t', Item::Torch)];
    game.pickups = items
        .into_iter()
        .flat_map(|(letter, item)| cells(letter).into_iter().map(move |cell| Pickup { cell, item }))
        .collect();
    game
}

fn own(game: &mut Game, seat: SeatId) -> &mut Snake {
    game.players[seat.index()].snake.as_mut().unwrap()
}

fn head(game: &Game, seat: SeatId) -> (u8, u8) {
    let Cell { x, y } = game.snake(seat).unwrap().head();
    (x, y)
}

fn cause(game: &Game, seat: SeatId) -> Option<Cause> {
    Some(game.snake(seat)?.crash?.cause)
}

fn points(game: &Game) -> [u16; 3] {
    [0, 1, 2].map(|seat| game.players[seat].points)
}

const CROSSING: &str = "...b... ...b... aaAb... ...b... ...B... .......";

#[test]
fn every_map_is_fair_and_has_room_at_each_start_and_vent() {
    for (arena, players) in
        Arena::ALL.into_iter().flat_map(|it| [2, 4, 8].map(|players| (it, players)))
    {
        let (map, plan) = (Map { arena, players }, Map { arena, players }.plan());
        let run = |from: Cell, way| {
            std::iter::successors(Some(from), move |&it| plan.next(it, way)).take(9).count() - 1
        };
        assert!(plan.width < 64 && plan.height <= 32 && arena.about().ends_with('.'));
        assert_eq!(plan.starts().count(), usize::from(players), "{map:?}");
        for (cell, way) in plan.starts() {
            assert!(run(cell, way) >= 8 && run(cell, way.opposite()) >= 3, "{map:?} {cell:?}");
        }
        for cell in plan.cells() {
            let kind = |cell| [plan.is_floor(cell), plan.is_furniture(cell), plan.is_vent(cell)];
            assert!(
                kind(cell).contains(&true) && kind(cell) == kind(plan.opposite(cell)),
                "{map:?} {cell:?}"
            );
            assert!(
                !plan.is_vent(cell) || Direction::ALL.iter().all(|&way| run(cell, way) >= 3),
                "{map:?} {cell:?}"
            );
        }
    }
}

#[test]
fn the_board_grows_with_the_players_and_a_tour_changes_the_arena() {
    let width = |players| started(Setup::default(), players, Luck::default()).map.plan().width;
    assert_eq!([2, 3, 4, 5, 8].map(width), [28, 38, 38, 52, 52]);
    let (mut game, mut seen) = (started(Setup::default(), 2, Luck::default()), Vec::new());
    while game.round <= 6 {
        seen.push(game.map.arena);
        tick(&mut game, &[]);
    }
    seen.dedup();
    assert_eq!(seen, Arena::ALL);
}

#[test]
fn a_crash_names_its_cause() {
    for (drawing, causes) in [
        ("Aaa.. ..... bbB..", [Some(Cause::Wall), None]),
        (CROSSING, [Some(Cause::Body(B)), None]),
        ("aaA.Bbb", [Some(Cause::HeadOn(B)), Some(Cause::HeadOn(A))]),
        ("aaABbb", [Some(Cause::HeadOn(B)), Some(Cause::HeadOn(A))]),
        // The cell that a tail leaves is free.
        ("aaAb ...b ...B", [None, None]),
    ] {
        let mut game = board(drawing);
        tick(&mut game, &[]);
        assert_eq!([A, B].map(|seat| cause(&game, seat)), causes, "{drawing}");
    }
    let mut game = board("aaaaaA ...... ...... bbB...");
    [Key::Down, Key::Left, Key::Up].into_iter().for_each(|key| press(&mut game, A, key));
    assert_eq!(cause(&game, A), Some(Cause::Body(A)));

    let mut game = board(". . . . . ..aaA . bbB");
    game.map.arena = Arena::Library;
    tick(&mut game, &[]);
    assert_eq!(cause(&game, A), Some(Cause::Furniture));
}

#[test]
fn each_player_outlived_is_a_point_and_those_who_crash_together_outlive_nobody() {
    let mut game = board("Aaa... .Bbb.. ccC...");
    tick(&mut game, &[]);
    assert_eq!((points(&game), game.ended), ([0, 1, 1], None));
    tick(&mut game, &[]);
    assert_eq!((points(&game), game.ended), ([0, 1, 2], Some(2)));

    let mut game = board("Aaa Bbb ccC");
    tick(&mut game, &[]);
    assert_eq!(points(&game), [0, 0, 2]);
}

#[test]
fn the_last_snake_runs_on_unharmed_and_the_next_round_follows_a_break() {
    let mut game = board("Aaa.. ..Bbb");
    run(&mut game, 20);
    assert_eq!((head(&game, B), cause(&game, B), game.round), ((0, 1), None, 1));
    run(&mut game, 21);
    assert_eq!((game.round, game.living().count(), points(&game)), (2, 2, [0, 1, 0]));
}

#[test]
fn the_match_ends_when_one_player_leads_at_the_target() {
    for (before, is_over) in [([3, 9], false), ([3, 10], true), ([11, 10], false), ([12, 10], true)]
    {
        let mut game = board("Aaa bbB");
        [game.players[0].points, game.players[1].points] = before;
        run(&mut game, 45);
        assert_eq!((game.target, game.placings().is_some()), (11, is_over), "{before:?}");
    }
}

#[test]
fn a_boost_costs_a_grade_doubles_the_speed_and_leaps_snakes_but_no_wall() {
    let mut game = board(CROSSING);
    press(&mut game, A, Key::Fire);
    run(&mut game, 2);
    assert_eq!((head(&game, A), cause(&game, A), own(&mut game, A).grades), ((8, 2), None, 0));
    press(&mut game, A, Key::Fire);
    assert_eq!(head(&game, A), (9, 2), "there was no A+ left to pay with");

    let mut game = board(".Aaa bbB.");
    press(&mut game, A, Key::Fire);
    assert_eq!(cause(&game, A), Some(Cause::Wall));
}

#[test]
fn a_snake_carries_three_grades_and_drops_them_a_moment_after_its_crash() {
    let mut game = board("aaaaaaA+++ bbB....... ccC.......");
    run(&mut game, 3);
    assert_eq!(own(&mut game, A).grades, MAX_GRADES);
    press(&mut game, A, Key::Up);
    let body = own(&mut game, A).body.clone();
    let dropped = |game: &Game| {
        game.pickups.iter().filter(|it| it.item == Item::Grade && body.contains(&it.cell)).count()
    };
    run(&mut game, 5);
    assert_eq!((dropped(&game), cause(&game, A)), (0, Some(Cause::Wall)));
    run(&mut game, 1);
    assert_eq!((dropped(&game), game.snake(A)), (4, None));
}

#[test]
fn a_vent_leads_across_the_board() {
    let mut game = board("bbB . . . . . . . ....aaA");
    tick(&mut game, &[]);
    assert_eq!((head(&game, A), own(&mut game, A).heading), ((21, 7), Direction::Right));
}

#[test]
fn a_ghost_passes_through_snakes() {
    let mut game = board("....b ....b aaAgb ....b ....B");
    own(&mut game, B).growth = 9;
    run(&mut game, 3);
    assert_eq!((head(&game, A), cause(&game, A)), ((5, 2), None));
}

#[test]
fn a_bell_warns_the_others_and_then_freezes_them() {
    let mut game = board("aaA! bbB.");
    run(&mut game, 8);
    assert_eq!([A, B].map(|seat| head(&game, seat).0), [10, 10]);
    run(&mut game, 13);
    assert_eq!([A, B].map(|seat| head(&game, seat).0), [23, 11]);
}

#[test]
fn the_dark_closes_in_and_spares_only_a_torch() {
    let mut game = board(". . . ........aaAt . ........bbB. . . ........ccC");
    game.steps = 236;
    own(&mut game, A).torch = 9;
    own(&mut game, B).torch = 0;
    assert_eq!(game.dark(0), (8, 4));
    run(&mut game, 3);
    assert_eq!([A, B, C].map(|seat| cause(&game, seat)), [None, None, None]);
    press(&mut game, B, Key::Up);
    assert_eq!([A, B, C].map(|seat| cause(&game, seat)), [None, Some(Cause::Dark), None]);
    assert!(own(&mut game, A).torch > 9, "it found another on its way");
    assert_eq!(game.dark(u16::MAX), (14, 8));
}

#[test]
fn a_snake_that_waits_can_still_turn_on_its_cell_while_the_rest_play_on() {
    let mut game = board("... Aaa ... bbB");
    (0..3).for_each(|_| press(&mut game, A, Key::Wait));
    press(&mut game, A, Key::Down);
    assert_eq!((head(&game, A), cause(&game, A), head(&game, B)), ((0, 2), None, (6, 3)));
}

#[test]
fn a_key_in_the_countdown_only_aims() {
    let mut game = started(Setup::default(), 2, Luck::default());
    let (x, y) = head(&game, A);
    [Key::Up, Key::Fire, Key::Down].into_iter().for_each(|key| press(&mut game, A, key));
    run(&mut game, 28);
    assert_eq!((head(&game, A), own(&mut game, A).grades), ((x, y + 1), 1));
}

#[test]
fn a_latecomer_plays_from_the_next_round_and_a_leaver_comes_last() {
    let mut game = board("aaA bbB");
    game.players[0].points = 5;
    tick(&mut game, &[Input::press(C, Key::Seat)]);
    assert_eq!((game.snake(C), game.standings().unwrap().of(C)), (None, 3));
    tick(&mut game, &[Input::release(A, Key::Seat)]);
    assert_eq!(cause(&game, A), Some(Cause::Left));
    run(&mut game, 40);
    assert_eq!(game.living().map(|it| it.0).collect::<Vec<_>>(), [B, C]);
    assert_eq!(game.standings().unwrap().ranking(), [B, C, A]);

    tick(&mut game, &[Input::press(A, Key::Seat)]);
    assert_eq!(points(&game), [0, 1, 0], "a new player inherits no points");
    tick(&mut game, &[Input::release(A, Key::Seat), Input::release(C, Key::Seat)]);
    run(&mut game, 45);
    assert_eq!(game.placings().unwrap().winner(), Some(B));
}

#[test]
fn a_match_in_which_nobody_scores_still_ends() {
    let mut game =
        started(Setup { arena: Some(Arena::Gym), ..Setup::default() }, 2, Luck::default());
    run(&mut game, 30_000);
    assert_eq!((points(&game), game.placings().unwrap().winner()), ([0; 3], None));
}

#[test]
fn a_target_outside_its_limits_is_refused() {
    let spec = |points| Game::spec(&Setup { length: Length::Points(points), ..Setup::default() });
    assert_eq!([0, 1, 99, 100].map(|points| spec(points).is_ok()), [false, true, true, false]);
}

#[test]
fn any_keys_keep_a_party_sound_and_its_result_fixed() {
    let mut dice = Dice::new(1);
    for players in (1..=8).cycle().take(64) {
        let setup = Setup { speed: Speed::Fast, length: Length::Points(9), arena: None };
        let mut game = started(setup, players, dice.luck());
        let mut computer = Computer::new(Skill::Easy, 1);
        for _ in 0..1500 {
            let (before, whole) = (game.placings(), crate::Game::Party(game.clone()));
            let mut inputs: Vec<_> =
                SeatId::all().flat_map(|it| computer.inputs(&whole, it)).collect();
            inputs.extend(Input::from_byte(dice.roll(256) as u8).filter(|_| dice.roll(4) == 0));
            game.advance(&inputs, dice.luck(), &mut |_| {});
            assert!(game.is_sound() && (before.is_none() || before == game.placings()), "{game:?}");
        }
    }
}

/// The rounds that each of four computer players wins, where `allows` filters their inputs.
fn wins(skills: [Skill; 4], rounds: u32, allows: impl Fn(&Input) -> bool) -> [u32; 4] {
    let (mut dice, mut wins) = (Dice::new(2), [0; 4]);
    let mut computers = skills.map(|skill| Computer::new(skill, dice.roll(999).into()));
    for arena in Arena::ALL.into_iter().cycle().take(rounds as usize) {
        let setup = Setup { arena: Some(arena), ..Setup::default() };
        let mut whole = crate::Game::Party(started(setup, 4, dice.luck()));
        while let crate::Game::Party(game) = &whole {
            if game.ended.is_some() {
                game.living().for_each(|(seat, _)| wins[seat.index()] += 1);
                break;
            }
            let inputs = computers
                .iter_mut()
                .zip(SeatId::all())
                .flat_map(|(it, seat)| it.inputs(&whole, seat));
            whole.advance(&inputs.filter(&allows).collect::<Vec<_>>(), dice.luck(), &mut |_| {});
        }
    }
    wins
}

#[test]
fn no_seat_is_favoured() {
    let wins = wins([Skill::Easy; 4], 1200, |_| true);
    assert!(wins.iter().all(|won| (240..360).contains(won)), "{wins:?}");
}

#[test]
fn grades_matter_since_a_player_who_never_boosts_wins_far_less() {
    let wins = wins([Skill::Hard; 4], 300, |input| input.seat != A || input.key != Key::Fire);
    assert!(wins[1..].iter().all(|&won| won > 2 * wins[0]), "{wins:?}");
}

#[test]
fn the_hard_computer_beats_the_easy_ones() {
    let wins = wins([Skill::Hard, Skill::Easy, Skill::Easy, Skill::Easy], 200, |_| true);
    assert!(wins[0] > 90, "{wins:?}");
}
