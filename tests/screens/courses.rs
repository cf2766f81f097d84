//! TERM, RESCUE and DESCENT, and what leads from the end of one run to the next.

use arcade_client::desktop::Opening;
use arcade_client::desktop::Position::*;
use arcade_games::nightmare::{self, BuiltIn, Difficulty, Sleepwalker};
use arcade_games::{Agent, Game, SeatId, Setup, descent, rescue, snake, term, trek};

use crate::online::at_home_on_shared;
use crate::snake::enter_name;
use crate::stage::Stage;

pub(crate) const ATTACK: Setup = Setup::Term(term::Setup::Attack);
pub(crate) const RESCUE: Setup = Setup::Rescue(rescue::Setup {});
pub(crate) const DESCENT: Setup = Setup::Descent(descent::Setup {});

impl Stage {
    pub(crate) fn fly(&mut self, pilot: impl Agent + 'static) {
        self.window().pilot = Some((Box::new(pilot), SeatId::FIRST));
    }

    pub(crate) fn game(&self) -> Option<Game> {
        self.windows[self.front].driver.app.game().map(|(_, game)| game)
    }

    fn until_rescue(&mut self, holds: impl Fn(&rescue::Game) -> bool) {
        self.until(|stage| matches!(stage.game(), Some(Game::Rescue(game)) if holds(&game)));
    }

    fn until_descent(&mut self, holds: impl Fn(&descent::Game) -> bool) {
        self.until(|stage| matches!(stage.game(), Some(Game::Descent(game)) if holds(&game)));
    }
}

pub(crate) fn run_of(setup: Setup) -> Stage {
    Stage::new(Opening::Play(setup), &at_home_on_shared("Zoë"))
}

#[test]
fn a_level_of_term_is_taught_passed_and_leads_to_the_next() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "TERM"]);
    stage.tap(&[Enter]);
    stage.looks_like("term-lesson");
    stage.fly(term::Truant);
    stage.until_title("game over");
    stage.window().pilot = None;
    stage.run(1.5);
    stage.looks_like("term-passed");
    stage.tap(&[Enter]);
    stage.until(
        |stage| matches!(stage.game(), Some(Game::Term(it)) if it.setup == term::Setup::Level(2)),
    );
    stage.tap(&[ArrowDown]);
    stage.until_title("game over");
    stage.run(3.0);
    stage.looks_like("term-failed");
    stage.tap(&[Escape]);
    stage.looks_like("term-campaign");

    let folder = stage.window().folder.clone();
    stage.add_in(folder, Opening::Menu);
    stage.choose(&["PLAY ALONE", "TERM"]);
    stage.looks_like("term-campaign");
}

#[test]
fn the_later_levels_have_staff_vents_prizes_and_darkness() {
    let mut stage = run_of(Setup::Term(term::Setup::Level(11)));
    stage.fly(term::Truant);
    stage.until(
        |it| matches!(it.game(), Some(Game::Term(it)) if it.steps > 90 && it.snake.torch == 0),
    );
    stage.looks_like("term-dark");
    let mut stage = run_of(Setup::Term(term::Setup::Level(12)));
    stage.fly(term::Truant);
    stage.until(
        |it| matches!(it.game(), Some(Game::Term(it)) if it.tally.grades > 9 && it.extra.is_some()),
    );
    stage.run(0.6);
    stage.illustrates("term");
    stage.tap(&[KeyH]);
    stage.looks_like("term-help");
}

#[test]
fn rescue_has_waves_upgrades_and_bosses_and_names_what_broke_the_hull() {
    let mut stage = run_of(RESCUE);
    stage.fly(rescue::Captain::new(rescue::Style::Rescuer));
    stage.run(3.9);
    stage.looks_like("rescue-start");
    stage.until_rescue(|game| game.offer.as_ref().is_some_and(|offer| offer.wait == 0));
    stage.looks_like("rescue-upgrades");
    let pilot = stage.window().pilot.take();
    stage.tap(&[Enter]);
    assert!(matches!(stage.game(), Some(Game::Rescue(game)) if game.offer.is_none()));
    stage.window().pilot = pilot;
    stage
        .until_rescue(|game| game.wave.number == 4 && game.wave.ticks > 330 && game.beam.is_some());
    stage.illustrates("rescue");
    stage.until_rescue(|game| {
        let is_near = |enemy: &rescue::Enemy| game.offset(enemy.position).is_on_screen();
        game.enemies
            .iter()
            .any(|enemy| is_near(enemy) && enemy.charging().is_some_and(|ticks| ticks < 30))
    });
    stage.looks_like("rescue-lance");
    stage.window().pilot = None;
    stage.tap(&[KeyH]);
    stage.looks_like("rescue-help");
    stage.tap(&[KeyH]);
    stage.until_title("game over");
    stage.run(6.0);
    stage.looks_like("rescue-result");
}

#[test]
fn descent_is_dark_offers_boons_and_its_stalker_finds_whoever_lingers() {
    let mut stage = run_of(DESCENT);
    stage.fly(descent::Dreamer(descent::Style::Careful));
    stage.until_descent(|game| game.offer.as_ref().is_some_and(|offer| offer.wait == 0));
    stage.looks_like("descent-boons");
    stage.until_descent(|game| game.floor.depth == 2 && game.keys > 0);
    stage.run(2.0);
    stage.illustrates("descent");
    stage.window().pilot = None;
    stage.tap(&[KeyH]);
    stage.looks_like("descent-help");
    stage.tap(&[KeyH]);
    stage.until_descent(|game| {
        game.stalker.is_some_and(|it| it.place.cell.distance(game.floor.player()) < 4)
    });
    stage.looks_like("descent-stalker");
    stage.until_descent(|game| game.stalker.is_none());
    stage.run(0.15);
    stage.looks_like("descent-bite");
    stage.until_title("game over");
    stage.run(6.0);
    stage.looks_like("descent-result");
}

#[test]
fn one_key_leads_from_a_death_to_the_next_try_within_a_second_and_the_run_is_entered() {
    for setup in [ATTACK, RESCUE, DESCENT] {
        let mut stage = run_of(setup.clone());
        stage.server.borrow_mut().round_trip = std::time::Duration::from_millis(100);
        stage.tap(&[ArrowUp]);
        stage.until(|stage| stage.game().is_some_and(|game| game.placings().is_some()));
        let died = stage.now;
        stage.run(0.7);
        stage.tap(&[Enter]);
        let (tick, game) = stage.window().driver.app.game().unwrap();
        assert!(game.placings().is_none() && tick.0 < 20, "{setup:?}");
        assert!((stage.now - died).as_secs_f32() < 1.0);
        stage.run(0.5);
        let board = setup.spec().unwrap().board.unwrap().id;
        assert_eq!(stage.server.borrow_mut().nicknames_in(board), ["Zoë"]);
    }
}

#[test]
fn a_run_that_is_cut_off_is_continued_where_it_stood() {
    for setup in [Setup::Term(term::Setup::Level(3)), ATTACK, RESCUE, DESCENT] {
        let mut stage = run_of(setup.clone());
        stage.tap(&[ArrowRight]);
        stage.run(0.8);
        let left = stage.game().unwrap().record().time_ms;
        stage.window().driver.close();
        stage.run(0.3);
        let folder = stage.window().folder.clone();
        stage.add_in(folder, Opening::Menu);
        stage.choose(&["CONTINUE"]);
        stage.until(|stage| stage.game().is_some());
        let found = stage.game().unwrap().record().time_ms;
        assert!(left > 500 && found.abs_diff(left) <= 100, "{setup:?}: {left}, then {found}");
    }
}

#[test]
fn a_run_of_nothing_gets_no_confetti_and_is_set_against_the_best() {
    let mut stage = run_of(Setup::Snake(snake::Setup::standard(snake::Mode::Single)));
    enter_name(&mut stage, "Zoë");
    stage.looks_like("first-run-of-nothing");
    stage.tap(&[Enter]);
    stage.fly(snake::Autopilot::default());
    stage.until_title("score 12");
    stage.window().pilot = None;
    enter_name(&mut stage, "Zoë");
    stage.tap(&[Enter]);
    stage.run(3.2);
    stage.looks_like("score-to-beat");
    enter_name(&mut stage, "Zoë");
    stage.looks_like("best-stands");
}

#[test]
fn single_play_has_three_speeds_and_only_normal_is_ranked() {
    let mut stage = Stage::new(Opening::Menu, "nickname = 'Zoë'");
    stage.choose(&["PLAY ALONE", "SNAKE", "SPEED", "SINGLE PLAY"]);
    assert!(
        matches!(stage.game(), Some(Game::Snake(game)) if game.setup.speed == snake::Speed::Fast)
    );
    stage.until(|stage| stage.game().is_none());
    stage.run(1.5);
    assert!(stage.title().contains("game over"), "no nickname is asked for");
}

#[test]
fn an_empty_sky_in_level_1_tells_of_the_key_for_more() {
    let mut stage = run_of(Setup::Trek(trek::Setup {}));
    stage.run(7.0);
    stage.looks_like("trek-quiet");
    stage.until_title("enter name");
    stage.run(1.0);
    stage.looks_like("trek-rammed");
}

#[test]
fn a_maze_that_is_won_leads_to_the_next() {
    let setup = nightmare::Setup::built_in(BuiltIn::Nursery, Difficulty::Easy);
    let mut stage = run_of(Setup::Nightmare(setup));
    stage.fly(Sleepwalker::default());
    stage.until_title("game over");
    stage.window().pilot = None;
    stage.run(1.0);
    stage.tap(&[Escape]);
    enter_name(&mut stage, "Zoë");
    stage.tap(&[Enter]);
    assert!(
        matches!(stage.game(), Some(Game::Nightmare(it)) if it.built_in == Some(BuiltIn::Cellar))
    );
}

#[test]
fn achievements_from_one_server_show_on_another_with_their_counts() {
    let mut stage = run_of(ATTACK);
    stage.fly(term::Truant);
    stage.until_title("combo 9");
    stage.run(1.5);
    stage.looks_like("achievement-moment");
    stage.window().pilot = None;
    stage.until_title("game over");
    let folder = stage.window().folder.clone();
    // Another key on this computer has earned nothing that any server knows of.
    for file in ["settings.toml", "player.key"] {
        std::fs::remove_file(folder.path().join(file)).unwrap();
    }
    stage.add_in(folder, Opening::Menu);
    stage.choose(&["SCORES"]);
    stage.touch(&["Achievements"]);
    stage.says("✓");
    stage.looks_like("achievements-elsewhere");
    stage.touch(&["Rankings", "DESCENT"]);
    stage.looks_like("empty-table");
}
