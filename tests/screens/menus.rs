//! The arcade's own menus.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::Direction;
use arcade_games::snake::Mode;

use crate::online::at_home_on_shared;
use crate::snake::{game, setup};
use crate::stage::Stage;

fn settings(stage: &mut Stage) -> String {
    std::fs::read_to_string(stage.window().folder.path().join("settings.toml")).unwrap()
}

#[test]
fn the_arcades_exit_quits_and_esc_does_not() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.illustrates("title");
    stage.tap(&[Escape, Escape]);
    assert!(!stage.window().driver.app.has_quit());
    stage.tap(&[Enter]);
    assert!(stage.window().driver.app.has_quit());
}

#[test]
fn the_mouse_works_menus_and_hints() {
    let mut stage = Stage::new(Opening::Menu, "");
    for (x, y, title) in
        [(60, 125, "play alone"), (60, 100, "Snake - menu"), (175, 352, "play alone")]
    {
        stage.input(Event::Click(x, y));
        stage.run(0.2);
        assert_eq!(stage.title(), format!("Arcade - {title}"));
    }
}

#[test]
fn settings_are_stored_as_they_change() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["SETTINGS"]);
    stage.tap(&[Numpad2, Numpad2, Numpad4]);
    stage.choose(&["COLOUR-BLIND PALETTE"]);
    stage.looks_like("settings");
    stage.tap(&[KeyM]);
    for line in ["music_volume = 5", "colour_blind = true", "muted = true"] {
        assert!(settings(&mut stage).contains(line), "{line}");
    }
}

#[test]
fn the_nickname_is_changed_or_cleared_in_the_settings() {
    let mut stage = Stage::new(Opening::Menu, "nickname = 'Ann' # me\n");
    stage.choose(&["SETTINGS", "NICKNAME"]);
    stage.input(Event::Text("x".repeat(17)));
    stage.tap(&[Enter]);
    stage.looks_like("nickname");
    stage.tap(&[Escape, Enter]);
    stage.input(Event::Text(" 가나 Zoë Юля ".into()));
    stage.tap(&[Enter]);
    stage.looks_like("settings-named");
    assert_eq!(settings(&mut stage), "nickname = \"가나 Zoë Юля\" # me\n");
    stage.tap(&[Enter, Backspace, Enter]);
    assert_eq!(settings(&mut stage), "# me\n");
}

#[test]
fn an_unknown_setting_is_named_and_kept() {
    let text = "color_blind = true\n[keys]\nsnake_1_upp = 'KeyI'\n";
    let mut stage = Stage::new(Opening::Menu, text);
    for nearest in ["nearest is colour_blind.", "nearest is snake_1_up."] {
        assert!(stage.title().contains(nearest), "{}", stage.title());
    }
    stage.tap(&[Enter, KeyM]);
    assert_eq!(settings(&mut stage), text.replace("true\n", "true\nmuted = true\n"));
}

#[test]
fn a_rebound_key_shows_its_conflict_and_then_steers() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["SETTINGS", "KEYS"]);
    stage.tap(&[Enter, KeyM]);
    stage.looks_like("keys");
    stage.tap(&[Enter, KeyI]);
    assert!(settings(&mut stage).contains("snake_1_up = \"KeyI\""));

    let folder = stage.window().folder.clone();
    stage.add_in(folder, Opening::Play(setup(Mode::Single)));
    stage.tap(&[ArrowUp]);
    stage.run(3.0);
    assert_eq!(game(&mut stage).snakes[0].heading, Direction::Right);
    stage.tap(&[KeyI]);
    assert_eq!(game(&mut stage).snakes[0].heading, Direction::Up);
}

#[test]
fn broken_settings_name_their_line_stay_as_they_are_and_do_not_stop_play() {
    let broken = "muted = false\nmusic_volume = 11\n";
    let mut stage = Stage::new(Opening::Play(setup(Mode::Single)), broken);
    assert!(
        stage.title().contains("line 2: a volume runs from 0 to 10, not 11"),
        "{}",
        stage.title()
    );
    stage.run(60.0);
    stage.tap(&[Enter, KeyM]);
    assert_eq!(game(&mut stage).steps, 0, "the game should wait behind the message");
    assert_eq!(settings(&mut stage), broken);
}

#[test]
fn the_home_server_is_chosen_in_the_window() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["SETTINGS", "SERVER"]);
    stage.looks_like("server");
    stage.choose(&["THIS COMPUTER"]);
    assert!(!settings(&mut stage).contains("server"));
}
