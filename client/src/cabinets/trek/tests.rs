//! The view is drawn from played games and from the extremes of what is sound.

use arcade_games::trek::{Autopilot, Beam, Enemy, GALAXY, Laser, PIXEL, Ship, Style, Vector};
use arcade_games::{Agent, Cue, Dice, Game, Luck, SeatId, Setup, Simulation, rescue, trek};

use super::view::TrekView;
use super::{sounds, story};
use crate::cabinets::testing::Match;
use crate::draw::{Canvas, SCREEN};
use crate::ui::{Scene, View};

fn scene<'a>(previous: &'a Game, game: &'a Game, clock: f32) -> Scene<'a> {
    Scene { progress: 0.5, ..Scene::plain(previous, game, clock) }
}

fn start() -> trek::Game {
    trek::Game::start(&trek::Setup {}, Luck([7; 4]))
}

fn picture(view: &mut TrekView, scene: &Scene) -> Vec<u8> {
    let mut canvas = Canvas::new();
    view.draw(&mut canvas, scene);
    canvas.rgba().to_vec()
}

fn still(game: trek::Game) -> Vec<u8> {
    let game = Game::Trek(game);
    picture(&mut TrekView::default(), &scene(&game, &game, 0.0))
}

fn invader(position: Vector) -> Enemy {
    let velocity = Vector::default();
    Enemy { id: 9, position, velocity, cloaked: false, shimmer: 0, veer: 0, fright: 0 }
}

#[test]
fn a_whole_game_is_drawn_and_every_cue_is_heard() {
    let (mut dice, mut pilot) = (Dice::new(1), Autopilot::new(Style::Best));
    let (mut game, mut view, mut canvas) =
        (Game::Trek(start()), TrekView::default(), Canvas::new());
    let mut tick = 0;
    while game.placings().is_none() {
        let (previous, keys, mut cues) =
            (game.clone(), pilot.inputs(&game, SeatId::FIRST), Vec::new());
        game.advance(&keys, dice.luck(), &mut |cue| cues.push(cue));
        tick += 1;
        let scene = scene(&previous, &game, tick as f32 / 60.0);
        assert!(cues.iter().all(|cue| view.cue(cue, &scene).is_some()));
        if tick % 101 == 0 {
            view.draw(&mut canvas, &scene);
        }
    }
    let verdict = view.verdict(&game, false);
    assert_eq!(verdict.figures[0], ("level", "2".into()));
    assert_eq!(view.tune(&game), sounds::BATTLE);
}

#[test]
fn the_extremes_of_a_sound_state_are_drawn() {
    let corner = GALAXY - Vector::new(1, 1);
    let previous = Game::Trek(start());
    for (score, level, power, aim) in [
        (i32::MAX, 1, Ship::MAX_POWER, PIXEL),
        (i32::MAX, 2, 1, -PIXEL),
        (i32::MIN, 1, 0, 0),
        (i32::MIN, 2, 0, 1),
    ] {
        let mut game = trek::Game { score, level, level_ticks: u32::MAX, rate: 3600, ..start() };
        game.ship = Ship { position: corner, speed: Ship::MAX_SPEED, power, ..game.ship };
        game.tally.cadets = u16::MAX;
        let (direction, age) = (Vector::new(aim, aim), Beam::LIFE_TICKS - 1);
        game.beam = Some(Beam { laser: Laser::Blast, direction, age, kills: u8::MAX });
        let velocity = Vector::new(24 * aim, -24 * aim);
        let enemy =
            Enemy { id: u32::MAX, velocity, shimmer: 30, fright: u8::MAX, ..invader(corner) };
        game.enemies = vec![enemy; trek::Game::MAX_ENEMIES];
        assert!(game.is_sound());
        let game = Game::Trek(game);
        for (clock, ended) in [(0.0, None), (1e9, Some(0.4))] {
            let (mut view, scene) = (TrekView::default(), scene(&previous, &game, clock));
            view.cue(&Cue::Trek(trek::Cue::Rammed(corner)), &scene);
            assert!(picture(&mut view, &Scene { ended, ..scene }) != Canvas::new().rgba());
        }
    }
}

#[test]
fn the_sky_has_no_seam_where_the_galaxy_wraps() {
    let at = |x, y| {
        let mut game = start();
        game.ship.position = Vector::new(x, y);
        still(game)
    };
    let changed = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    let (before, after) = (at(GALAXY.x - 1, GALAXY.y - 1), at(0, 0));
    assert!(changed(&before, &after) * 20 < changed(&after, &at(6 * PIXEL, 0)));
}

#[test]
fn a_cloaked_invader_shows_neither_on_the_screen_nor_on_the_radar() {
    let near = invader(start().ship.position + Vector::new(90 * PIXEL, 0));
    let with = |enemy| still(trek::Game { enemies: vec![enemy], ..start() });
    let hidden = with(Enemy { cloaked: true, ..near });
    assert!(hidden == with(Enemy { cloaked: true, ..invader(Vector::default()) }));
    assert!(hidden != with(near));
}

#[test]
fn a_ram_neither_flashes_nor_shakes_a_calm_picture() {
    let game = Game::Trek(start());
    let rams_show = |is_calm| {
        let (mut rammed, scene) =
            (TrekView::default(), Scene { is_calm, ..scene(&game, &game, 1.0) });
        rammed.cue(&Cue::Trek(trek::Cue::Rammed(Vector::default())), &scene);
        picture(&mut rammed, &scene) != picture(&mut TrekView::default(), &scene)
    };
    assert_eq!([rams_show(false), rams_show(true)], [true, false]);
}

#[test]
fn the_title_has_the_status_in_plain_numbers() {
    let game = Game::Trek(trek::Game { level_ticks: 61 * 60, ..start() });
    let status = TrekView::default().status(&game);
    let words: Vec<_> = status.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert_eq!(
        words.join(", "),
        "power 100, time 61, enemies 0, score 0, level 1, speed 1, rate 6, cadets 0"
    );
}

#[test]
fn every_page_of_the_story_fits_and_moves() {
    for page in story::PAGES {
        assert!(page.words.lines().count() <= 4 && page.words.lines().all(|line| line.len() <= 48));
        let [first, later, _] = [0.0, 2.2, 1e7].map(|clock| {
            let mut canvas = Canvas::new();
            (page.picture)(&mut canvas, SCREEN, clock);
            canvas.rgba().to_vec()
        });
        assert!(first != later);
    }
}

const KEY: [&str; 4] =
    ["[@ invader: shoot it]", "[@ cadet: fly over]", "[@ your laser's range]", "[@ galaxy radar]"];

#[test]
fn the_status_is_stated_with_a_banner_only_while_that_shows() {
    let mut game = Match::new(&Setup::Trek(trek::Setup {}), 1);
    let status = [
        "[POWER: 100]",
        "[SPEED: 1]",
        "[SCORE: 0 of 100]",
        "[CADETS: 0]",
        "[ENEMIES: 0]",
        "[RATE: 6/min]",
        "[LEVEL: 1]",
        "[TIME: 0:00]",
    ];
    assert_eq!(game.read(), [&status[..], &KEY].concat());
    let news = |game: &mut Match| -> Vec<String> {
        game.read().into_iter().filter(|line| line.starts_with('!')).collect()
    };
    game.play(1.0);
    assert_eq!(
        news(&mut game),
        ["! LEVEL 1: Shoot your way to 100 points. One early ram is fatal."]
    );
    game.play(4.0);
    let Game::Trek(state) = &mut game.game else { unreachable!() };
    state.ship.power = 0;
    assert_eq!(
        news(&mut game),
        ["! NO POWER: You can still turn and fire. A kill restores power."]
    );
}

#[test]
fn rescue_states_its_instruments_and_the_card_at_the_cursor() {
    let mut game = Match::new(&Setup::Rescue(rescue::Setup {}), 1);
    let status = [
        "[HULL: 5 of 8]",
        "[SHIELD: 1 of 2]",
        "[SCORE: 0]",
        "[MULTIPLIER: x1]",
        "[WAVE: 1]",
        "[POWER TO: GUNS]",
    ];
    assert_eq!(game.read(), [&status[..], &KEY].concat());
    game.play_until(
        |game| matches!(game, Game::Rescue(it) if it.offer.as_ref().is_some_and(|it| it.wait == 0)),
    );
    let lines = game.read();
    let cards: Vec<_> = lines.iter().filter(|line| line.contains('@')).collect();
    assert!(lines.contains(&"! WAVE 1 CLEARED".into()), "{lines:?}");
    assert!(
        cards.len() > 2 && cards.iter().filter(|it| it.contains("Score")).count() == 1,
        "{lines:?}"
    );
    assert_eq!(lines.last().unwrap(), "Steer ← → to choose. FIRE takes it.");
}

#[test]
fn the_story_is_a_captains_log_with_its_beats_in_order() {
    let story = story::PAGES.iter().map(|page| page.words.replace('\n', " ")).collect::<String>();
    let beats = [
        "Captain's log",
        "Klingons near Uranus",
        "blew up",
        "academy called for help",
        "too late",
        "computer science cadets",
        "missing",
        "search the whole galaxy",
        "rescue them",
    ];
    assert!(beats.map(|beat| story.find(beat).expect(beat)).is_sorted());
}
