//! A key at the wrong moment, or a line that fails at one, must cost the player nothing.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::snake::Mode;

use crate::online::{at_home_on_shared, duel};
use crate::snake::{game, setup, steal};
use crate::stage::{Stage, press};

pub(crate) fn single(settings: &str) -> Stage {
    Stage::new(Opening::Play(setup(Mode::Single)), settings)
}

fn cut_line(stage: &mut Stage, is_cut: bool) {
    stage.server.borrow_mut().offline = is_cut.then_some(stage.front);
}

#[test]
fn a_game_moved_to_this_computer_can_be_saved_and_loaded_there() {
    let mut stage = single("server = 'gone.example'");
    assert!(stage.title().contains("error - Cannot reach gone.example"));
    stage.choose(&["USE THIS COMPUTER"]);
    steal(&mut stage, 2);
    let stood = game(&mut stage);
    stage.tap(&[Escape]);
    stage.choose(&["SAVE", "LOAD"]);
    assert_eq!(game(&mut stage), stood);
    stage.tap(&[Escape]);
    stage.select("EXIT");
    stage.run(5.0);
    stage.looks_like("loaded-exit");

    // That was in the countdown, so the save still counts.
    stage.tap(&[Enter, Enter]);
    assert_eq!(game(&mut stage), stood);
    stage.run(3.5);
    stage.tap(&[Escape]);
    stage.select("EXIT");
    stage.looks_like("played-exit");
    stage.tap(&[Escape]);
    stage.until_title("enter name");
}

#[test]
fn esc_keeps_a_score_for_later() {
    let mut stage = single("");
    stage.until_title("enter name");
    stage.run(0.6);
    stage.tap(&[Escape, Escape, Escape]);
    stage.choose(&["ENTER NICKNAME"]);
    assert_eq!(stage.title(), "Arcade - scores - enter name");
}

#[test]
fn the_click_that_brings_the_window_back_chooses_nothing() {
    let (click, focus) = (Event::Click(320, 150), Event::Focus(true));
    for inputs in [[click.clone(), focus.clone()], [focus, click.clone()]] {
        let mut stage = single("");
        stage.input(Event::Focus(false));
        stage.run(1.0);
        inputs.into_iter().for_each(|input| stage.input(input));
        stage.run(0.5);
        assert!(stage.title().contains("paused"));
        stage.input(click.clone());
        stage.run(0.2);
        assert!(stage.title().contains("playing"), "{}", stage.title());
    }
}

#[test]
fn no_replay_opens_over_a_rematch() {
    let (mut stage, _) = duel(200, ["Zoë", "Юля"]);
    stage.tap(&[ArrowUp]);
    stage.until_title("game over");
    stage.run(2.0);
    stage.tap(&[Enter]);
    stage.front = 0;
    [Enter, KeyR].into_iter().for_each(|key| stage.input(Event::Press(press(key))));
    stage.run(1.0);
    assert!(stage.title().contains("Snake - playing"), "{}", stage.title());
}

#[test]
fn help_in_a_duel_says_how_long_the_pause_lasts() {
    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    stage.tap(&[KeyH]);
    stage.run(10.0);
    stage.looks_like("duel-help");
}

#[test]
fn continue_comes_when_the_server_is_back_and_does_not_take_the_selection() {
    let mut stage = single(&at_home_on_shared("Zoë"));
    steal(&mut stage, 2);
    let (stood, folder) = (game(&mut stage), stage.window().folder.clone());
    stage.window().driver.close();
    stage.run(0.2);
    stage.server.borrow_mut().offline = Some(1);
    stage.add_in(folder, Opening::Menu);
    cut_line(&mut stage, false);
    stage.run(6.0);
    assert_eq!(stage.action("PLAY TOGETHER")["isSelected"], true);
    stage.choose(&["CONTINUE"]);
    assert_eq!(game(&mut stage), stood);
}

#[test]
fn a_save_and_a_nickname_wait_visibly_for_a_dropped_line() {
    let mut stage = single(&at_home_on_shared("Zoë"));
    steal(&mut stage, 2);
    cut_line(&mut stage, true);
    stage.tap(&[Escape]);
    stage.choose(&["SAVE"]);
    stage.tap(&[KeyH, KeyH]);
    stage.looks_like("saving-offline");
    cut_line(&mut stage, false);
    stage.until_title("Snake - menu");

    stage.choose(&["LOAD"]);
    stage.until_title("enter name");
    stage.run(5.0);
    cut_line(&mut stage, true);
    stage.tap(&[Enter]);
    stage.looks_like("nickname-offline");
    cut_line(&mut stage, false);
    stage.until_title("game over");
}

#[test]
fn a_waiting_room_that_was_lost_can_be_opened_again() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["PLAY TOGETHER", "QUICK MATCH"]);
    cut_line(&mut stage, true);
    stage.run(35.0);
    cut_line(&mut stage, false);
    stage.until_title("error - The room closed while the connection was down.");
    stage.tap(&[Enter]);
    stage.run(0.5);
    assert!(stage.title().contains("waiting - room"), "{}", stage.title());
}

#[test]
fn a_player_who_was_away_too_long_sees_the_result() {
    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    cut_line(&mut stage, true);
    stage.run(35.0);
    cut_line(&mut stage, false);
    stage.until_title("game over");
    stage.run(2.0);
    stage.looks_like("duel-forfeited");
}
