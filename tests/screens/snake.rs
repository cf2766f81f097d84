//! Snake at one keyboard.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening, Press};
use arcade_games::snake::{self, Autopilot, Mode};
use arcade_games::{Game, SeatId, Setup};

use crate::stage::{Stage, press};

pub(crate) fn setup(mode: Mode) -> Setup {
    Setup::Snake(snake::Setup::standard(mode))
}

pub(crate) fn game(stage: &mut Stage) -> snake::Game {
    match stage.window().driver.app.game() {
        Some((_, Game::Snake(game))) => game.clone(),
        _ => panic!("no snake runs"),
    }
}

pub(crate) fn steal(stage: &mut Stage, grades: u32) {
    stage.window().pilot = Some((Box::new(Autopilot::default()), SeatId::FIRST));
    stage.until(|stage| stage.title().ends_with(&format!("playing - score {grades}")));
    stage.window().pilot = None;
}

/// Waits for the crash, and enters the run.
pub(crate) fn enter_name(stage: &mut Stage, nickname: &str) {
    stage.until_title("enter name");
    stage.run(0.6);
    stage.input(Event::Text(nickname.into()));
    stage.tap(&[Enter]);
    stage.until_title("game over");
}

#[test]
fn single_play_leads_from_the_menu_through_a_nickname_to_the_ranking() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "SNAKE"]);
    stage.looks_like("snake-menu");
    stage.choose(&["SINGLE PLAY"]);
    stage.looks_like("snake-countdown");
    for (grades, nickname) in
        [(2, "Юля"), (5, &*"한".repeat(16)), (1, "<b>Al</b>"), (3, "שלום"), (0, "Sixth")]
    {
        steal(&mut stage, grades);
        enter_name(&mut stage, nickname);
        stage.tap(&[Enter]);
    }
    steal(&mut stage, 10);
    stage.run(0.2);
    stage.looks_like("snake-achievement");
    stage.until_title("enter name");
    stage.run(8.0);
    stage.looks_like("snake-nickname");
    enter_name(&mut stage, "Zoë");
    stage.run(1.0);
    stage.looks_like("snake-new-best");

    stage.tap(&[Escape]);
    stage.choose(&["RANKING"]);
    stage.looks_like("ranking");
    stage.tap(&[Enter, Enter]);
    (0..30).for_each(|_| _ = stage.frame(true));
    stage.tap(&[ArrowRight, ArrowRight, ArrowUp, Space]);
    assert_eq!(stage.title(), "Arcade - Snake replay - paused - second 10");
    stage.looks_like("replay");

    stage.tap(&[Escape; 5]);
    stage.choose(&["SCORES"]);
    stage.looks_like("scores");
    stage.touch(&["Achievements"]);
    stage.looks_like("achievements");
}

#[test]
fn an_end_screen_ignores_held_keys_and_its_first_moments() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), "nickname = 'Last'");
    stage.until_title("enter name");
    stage.tap(&[KeyA, Enter]);
    stage.run(1.0);
    for key in [KeyD, Enter, Escape] {
        stage.input(Event::Press(Press { repeat: true, ..press(key) }));
    }
    stage.run(0.5);
    assert!(stage.title().contains("enter name"));
    stage.tap(&[Enter]);
    assert!(stage.title().contains("game over"));
    let stored =
        std::fs::read_to_string(stage.window().folder.path().join("settings.toml")).unwrap();
    assert_eq!(stored, "nickname = 'Last'\n");
}

#[test]
fn a_taken_nickname_is_explained_and_the_score_is_kept() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), "");
    enter_name(&mut stage, "Paco");
    stage.add(Opening::Play(setup(Mode::Single)), "nickname = 'РАСО'");
    stage.until_title("enter name");
    stage.run(0.6);
    stage.tap(&[Enter]);
    stage.looks_like("nickname-taken");
    stage.tap(&[KeyX, Enter]);
    assert!(stage.title().contains("game over"));
}

#[test]
fn save_returns_to_the_menu_and_load_continues_exactly() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), "");
    steal(&mut stage, 4);
    let stood = game(&mut stage);
    stage.tap(&[Escape]);
    stage.select("SAVE");
    stage.looks_like("pause");
    stage.tap(&[Enter]);
    assert_eq!(stage.title(), "Arcade - Snake - menu");

    stage.choose(&["LOAD"]);
    assert_eq!(game(&mut stage), stood);
    stage.tap(&[Escape]);
    stage.choose(&["SAVE", "LOAD"]);
    stage.run(4.0);
    stage.looks_like("saves");
    stage.tap(&[ArrowDown, Enter]);
    assert_eq!(game(&mut stage), stood);
    stage.looks_like("practice");
}

#[test]
fn load_says_when_there_is_no_save() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "SNAKE", "LOAD"]);
    stage.looks_like("no-saves");
}

#[test]
fn help_and_losing_the_focus_pause_a_solo_game() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), "");
    stage.run(3.5);
    let stood = game(&mut stage);
    stage.tap(&[KeyH]);
    stage.run(60.0);
    assert_eq!(stage.title(), "Arcade - Snake - help - score 0");
    stage.tap(&[KeyH]);
    stage.input(Event::Focus(false));
    stage.run(60.0);
    assert_eq!(stage.title(), "Arcade - Snake - paused - score 0");
    stage.input(Event::Focus(true));
    stage.tap(&[Escape]);
    assert_eq!(game(&mut stage), stood);
}

#[test]
fn a_closed_window_offers_its_game_once_and_then_its_unnamed_run() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), "");
    steal(&mut stage, 3);
    let (stood, folder) = (game(&mut stage), stage.window().folder.clone());
    stage.window().driver.close();
    stage.add_in(folder.clone(), Opening::Menu);
    stage.looks_like("continue");
    stage.choose(&["CONTINUE"]);
    assert_eq!(game(&mut stage), stood);

    stage.until_title("enter name");
    stage.window().driver.close();
    stage.add_in(folder, Opening::Menu);
    stage.choose(&["ENTER NICKNAME"]);
    assert_eq!(stage.title(), "Arcade - scores - enter name");
    stage.tap(&[KeyA, Enter]);
    stage.choose(&["CARRY ON"]);
    assert_eq!(stage.items()[..2], ["PLAY TOGETHER", "PLAY ALONE"]);
}

#[test]
fn two_players_share_the_keyboard_and_keep_a_tally() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Dual)), "");
    stage.looks_like("dual-countdown");
    stage.tap(&[KeyH]);
    stage.looks_like("snake-help");
    stage.tap(&[Escape]);
    for (crashing_key, picture) in [(ArrowUp, "dual-result"), (KeyS, "dual-tally")] {
        stage.tap(&[crashing_key]);
        stage.until_title("game over");
        stage.run(6.0);
        stage.looks_like(picture);
        stage.tap(&[Enter]);
    }
}

#[test]
fn the_computer_beats_a_player_who_only_circles() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "SNAKE", "DUAL PLAY", "SPEED"]);
    stage.looks_like("dual-menu");
    stage.choose(&["COMPUTER: HARD"]);
    assert_eq!(game(&mut stage).setup.speed, snake::Speed::Fast);
    stage.run(2.8);
    while !stage.title().contains("game over") {
        stage.tap(&[KeyS, KeyA, ArrowUp, ArrowRight]);
    }
    stage.run(1.0);
    stage.looks_like("computer-wins");
}

#[test]
fn auto_play_goes_on_unattended_fills_the_board_and_shows_its_score() {
    let mut stage = Stage::new(Opening::Play(setup(Mode::Auto)), "");
    stage.tap(&[KeyF; 8]);
    stage.input(Event::Focus(false));
    let before = game(&mut stage).steps;
    stage.run(10.0);
    assert!((6390..=6410).contains(&(game(&mut stage).steps - before)));
    stage.looks_like("auto-play");
    stage.until_title("game over - score 797");

    stage.run(1.0);
    stage.tap(&[Enter]);
    stage.until_title("playing - score 2");
    stage.tap(&[Escape]);
    stage.choose(&["EXIT"]);
    assert_eq!(stage.title(), "Arcade - message - Final score: 2");
}
