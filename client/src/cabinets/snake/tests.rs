use arcade_games::party::Computer;
use arcade_games::{
    Agent, Dice, Game, Input, Key, SeatId, Setup, Simulation, Skill, party, snake, term,
};

use super::*;
use crate::cabinets::testing::{Match, contrast, contrast_in, pixels};
use crate::draw::{Canvas, Color, Hues, Look, Rect, SCREEN, TEXT, opaque};
use crate::ui::{Scene, Tag, View};

#[test]
fn every_seat_has_its_own_colour_hat_and_markings() {
    let shape = |name: String| {
        let sprite = SPRITES.get(&name);
        let (width, height) = sprite.size();
        let is_drawn = |index: i32| {
            Look::tinted(TEXT)
                .color(sprite.pixel(index % width, index / width), &Hues::STANDARD)
                .is_some()
        };
        (0..width * height).map(is_drawn).collect::<Vec<_>>()
    };
    for (a, b) in
        SeatId::all().flat_map(|a| SeatId::all().map(move |b| (a, b))).filter(|(a, b)| a < b)
    {
        for kind in ["hat", "mark"] {
            let [first, second] = [a, b].map(|seat| shape(format!("{kind}-{}", seat.index())));
            let differing = first.iter().zip(&second).filter(|(x, y)| x != y).count();
            assert!(differing >= 4, "{kind}s {a:?} and {b:?}");
        }
        for hues in [Hues::STANDARD, Hues::COLOUR_BLIND] {
            assert_ne!(crate::ui::seat_color(a, &hues), crate::ui::seat_color(b, &hues));
        }
    }
}

/// A correction can put any two states side by side.
#[test]
fn any_states_of_a_party_can_be_drawn_together() {
    const UNDRAWN: Color = Color::hex(0xff00ff);
    let (mut dice, mut computer) = (Dice::new(3), Computer::new(Skill::Easy, 3));
    let mut game = Game::Party(party::Game::start(&party::Setup::default(), dice.luck()));
    let mut states = vec![game.clone()];
    for _ in 0..1500 {
        let mut inputs: Vec<_> = SeatId::all().flat_map(|it| computer.inputs(&game, it)).collect();
        let seat = SeatId::new(dice.roll(8) as usize).unwrap();
        inputs.extend((dice.roll(60) == 0).then_some(Input::press(seat, Key::Seat)));
        if states.len() == 1 {
            inputs = SeatId::all().take(2).map(|seat| Input::press(seat, Key::Seat)).collect();
        }
        game.advance(&inputs, dice.luck(), &mut |_| {});
        states.push(game.clone());
    }
    let (mut view, mut canvas) = (super::party::PartyView::default(), Canvas::new());
    for at in (0..states.len()).step_by(5) {
        let [previous, confirmed] =
            [(); 2].map(|()| &states[at.saturating_sub(dice.roll(40) as usize)]);
        let tags = vec![Tag { keys: Some("keys".into()), ..Tag::default() }];
        let progress = dice.roll(11) as f32 / 10.0;
        let scene = Scene {
            confirmed,
            progress,
            tags,
            guessed_ticks: 3,
            ..Scene::plain(previous, &states[at], at as f32)
        };
        canvas.fill(SCREEN, UNDRAWN);
        view.follow(&scene);
        view.draw(&mut canvas, &scene);
        assert_ne!(canvas.rgba()[..4], opaque(UNDRAWN), "tick {at} was not drawn");
    }
}

fn classic(mode: snake::Mode, players: usize) -> Match {
    Match::new(&Setup::Snake(snake::Setup::standard(mode)), players)
}

fn party_of(players: usize, arena: party::Arena) -> Match {
    Match::new(&Setup::Party(party::Setup { arena: Some(arena), ..Default::default() }), players)
}

fn state(game: &mut Match) -> &mut party::Game {
    let Game::Party(state) = &mut game.game else { unreachable!() };
    state
}

fn crash(game: &mut Match, seat: usize) {
    let state = state(game);
    let crash = party::Crash { cause: party::Cause::Wall, step: state.steps };
    state.players[seat].snake.as_mut().unwrap().crash = Some(crash);
}

#[test]
fn single_and_auto_play_state_their_figures() {
    let lines = classic(snake::Mode::Single, 1).read_with(|scene| {
        (scene.to_beat, scene.is_counting_down) = (Some("bronze: 10 A+".into()), true);
    });
    assert_eq!(
        lines,
        [
            "[SCORE: 0]",
            "[TIME: 0:00]",
            "[TO BEAT: bronze: 10 A+]",
            "You steer: swipe",
            "[@ steal to grow]",
            "[@ avoid edges and snakes]"
        ]
    );
    let lines = classic(snake::Mode::Auto, 1).read_with(|scene| scene.tags.clear());
    assert_eq!(lines, ["[SCORE: 0]", "[TIME: 0:00]", "[AUTO PLAY: 0% full]"]);
}

#[test]
fn a_duel_states_its_players_and_the_time_to_overtime() {
    let mut game = classic(snake::Mode::Dual, 2);
    (game.tags[0].wins, game.tags[1].is_away) = (1, true);
    assert_eq!(
        game.read()[..3],
        ["[@ 지민 (you): 1 win]", "[@ Zoë: 0 wins, away]", "[OVERTIME: in 90 s]"]
    );
}

#[test]
fn a_level_states_its_figures_its_lesson_and_only_the_signs_that_it_holds() {
    let lines = Match::new(&Setup::Term(term::Setup::Level(1)), 1).read();
    assert_eq!(
        lines[..6],
        [
            "[SCORE: 0]",
            "[COMBO: x1]",
            "[A+: 0/5]",
            "[BOOSTS: 1]",
            "[TIME LEFT: 0:30]",
            "[LEVEL: First Day]"
        ]
    );
    assert!(lines[6].starts_with("! 1. FIRST DAY: Steal enough A+"), "{lines:?}");
    assert_eq!(
        lines[7..],
        [
            "Steer to start. FIRE leaps ahead.",
            "You steer: swipe",
            "[@ steal these]",
            "[@ the way out]"
        ]
    );
}

#[test]
fn a_party_states_its_start_who_is_out_and_who_took_the_round() {
    let mut game = party_of(3, party::Arena::Gym);
    let target = state(&mut game).target;
    assert_eq!(
        game.read()[..7],
        [
            "[@ 지민 (you): 0]",
            "[@ Zoë: 0]",
            "[@ Юля: 0]",
            "[BOOSTS: 1]",
            &format!("! ROUND 1: GYM: First to {target} points"),
            "[STARTS IN: 3]",
            "You steer: swipe"
        ]
    );
    game.play(5.0);
    crash(&mut game, 0);
    let lines = game.read();
    assert_eq!([&lines[0], &lines[3]], ["[@ 지민 (you): 0, out]", "! You hit the wall."]);
    game.play(3.0);
    assert_eq!(game.read()[3], "! Out until next round");
    game.play_until(|game| matches!(game, Game::Party(it) if it.ended.is_some()));
    game.play(2.0);
    let lines = game.read();
    assert!(lines[0].starts_with("! ") && lines[0].ends_with(" takes the round"), "{lines:?}");
    assert!(lines[1].ends_with(": 1 (+1)]") && lines[2] == "[@ 지민 (you): 0]", "{lines:?}");
    assert_eq!(lines.len(), 5, "{lines:?}");
}

#[test]
fn the_key_stays_on_the_screen_and_off_the_furniture_of_every_room() {
    let parties =
        party::Arena::ALL.into_iter().flat_map(|it| [2, 4, 8].map(|count| party_of(count, it)));
    for mut game in parties.chain(term::Setup::campaign().map(|it| Match::new(&Setup::Term(it), 1)))
    {
        // Past the start, whose tags may cover furniture.
        let plan = match &mut game.game {
            Game::Party(game) => {
                game.countdown = 0;
                game.map.plan()
            }
            Game::Term(game) => {
                game.steps = 1;
                game.level().plan()
            }
            _ => unreachable!(),
        };
        let board =
            board::Board::new(plan.width, plan.height, &Scene::plain(&game.game, &game.game, 0.0));
        let squares = plan.cells().filter(|&it| !plan.is_floor(it)).map(|it| board.square(it));
        let right_edge = Rect::new(SCREEN.w - 1, 322, 1, 20);
        let squares: Vec<Rect> =
            squares.filter(|it| it.bottom() > 322).chain([right_edge]).collect();
        let mut furniture = |keys: Option<String>| {
            game.read_with(|scene| scene.tags[0].keys = keys);
            squares.iter().flat_map(|&it| pixels(&game.canvas, it)).collect::<Vec<_>>()
        };
        assert!(furniture(None) == furniture(Some(String::new())));
    }
}

#[test]
fn a_name_in_any_script_leaves_a_clear_row_above_its_points() {
    let mut game = party_of(8, party::Arena::Gym);
    game.read();
    for seat in 0..8 {
        let gap: Vec<Color> = pixels(&game.canvas, Rect::new(80 * seat + 20, 12, 58, 2)).collect();
        assert!(gap.iter().all(|&pixel| pixel == gap[0]), "seat {seat}");
    }
}

#[test]
fn every_name_in_a_hud_has_contrast_before_a_crash_and_after_it() {
    for hues in [Hues::STANDARD, Hues::COLOUR_BLIND] {
        let mut game = party_of(8, party::Arena::Gym);
        for seat in 0..8 {
            game.tags[seat].keys = Some("swipe".into());
            for _ in ["alive", "crashed"] {
                game.read_with(|scene| scene.hues = hues);
                let found = contrast_in(&game.canvas, Rect::new(80 * seat as i32 + 20, 0, 58, 12));
                assert!(found >= 4.5, "seat {seat} has {found}");
                crash(&mut game, seat);
            }
        }
        let mut duel = classic(snake::Mode::Dual, 2);
        let Game::Snake(state) = &mut duel.game else { unreachable!() };
        state.snakes.iter_mut().for_each(|snake| snake.crashed = true);
        duel.read_with(|scene| (scene.hues, scene.ended) = (hues, Some(1.0)));
        for x in [25, SCREEN.w - 49] {
            assert!(contrast_in(&duel.canvas, Rect::new(x, 2, 24, 16)) >= 4.5);
        }
    }
}

#[test]
fn names_have_contrast_on_the_floor_and_on_the_bars_of_the_standings() {
    let mut game = party_of(8, party::Arena::Gym);
    game.read();
    let floor = pixels(&game.canvas, Rect::new(200, 260, 1, 1)).next().unwrap();
    for (seat, hues) in
        SeatId::all().flat_map(|it| [(it, Hues::STANDARD), (it, Hues::COLOUR_BLIND)])
    {
        let bar = crate::draw::NIGHT.mix(crate::ui::seat_color(seat, &hues), 0.25);
        for ground in [floor, bar] {
            assert!(contrast(words::name_color(seat, &hues), ground) >= 4.5, "{seat:?}");
        }
    }
    let party = state(&mut game);
    (party.countdown, party.ended) = (0, Some(0));
    party.players.iter_mut().for_each(|it| (it.points, it.gained) = (party.target, party.target));
    game.read();
    for row in 0..8 {
        let found = contrast_in(&game.canvas, Rect::new(158, 90 + 26 * row, 60, 14));
        assert!(found >= 4.5, "row {row} has {found}");
    }
}
