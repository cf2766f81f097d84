//! One connection to each server, whatever the player does. The stage's server also fails any test in
//! which a window opens a second.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_protocol::{PastPlayer, TournamentAction};

use crate::clubs::{CUP, check_in, open_cup};
use crate::online::{at_home_on_shared, invite};
use crate::phones::show_code;
use crate::players::lose;
use crate::slips::single;
use crate::snake::{enter_name, steal};
use crate::stage::Stage;
use crate::stage::server::{LAN, LOCAL, SHARED};

/// From the first screen through the scores, the daily and a named run, and back.
fn look_around(stage: &mut Stage) {
    stage.touch(&["SCORES", "You", "All matches", "back", "DAILY", "RANKINGS", "back", "back"]);
    stage.touch(&["PLAY ALONE", "SNAKE", "SINGLE PLAY"]);
    steal(stage, 1);
    enter_name(stage, "Zoë");
    stage.touch(&["EXIT", "back", "back"]);
}

#[test]
fn a_whole_visit_with_a_tournament_takes_one_connection() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    open_cup(&mut stage);
    look_around(&mut stage);
    stage.touch(&["PLAY TOGETHER", "TOURNAMENTS", "Cup", "CHECK IN"]);
    check_in(&mut stage, "Bo");
    stage
        .server
        .borrow_mut()
        .simulated
        .operate(async |it| it.rule(CUP, &TournamentAction::Start).await)
        .unwrap();
    stage.front = 0;
    stage.until_title("Snake - playing");
    lose(&mut stage);
    assert_eq!(stage.server.borrow().connections(0, SHARED), [true]);
}

#[test]
fn hosting_on_this_computer_takes_one_connection() {
    let mut stage = Stage::new(Opening::Menu, "nickname = 'Zoë'");
    look_around(&mut stage);
    stage.touch(&["PLAY TOGETHER", "DUEL A FRIEND"]);
    stage.add(Opening::Join(invite(&stage, LAN)), "");
    stage.front = 0;
    lose(&mut stage);
    assert_eq!(stage.server.borrow().connections(0, LOCAL), [true]);
    assert_eq!(stage.server.borrow().connections(0, LAN), [false; 0]);
}

#[test]
fn an_idle_connection_closes_and_comes_back_when_it_is_needed() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["PLAY ALONE", "SNAKE"]);
    stage.run(60.0);
    assert_eq!(stage.server.borrow().connections(0, SHARED), [false]);
    stage.choose(&["SINGLE PLAY"]);
    stage.until_title("playing");
    stage.tap(&[Escape]);
    stage.run(60.0);
    assert_eq!(stage.server.borrow().connections(0, SHARED), [false, true], "a room is not idle");
}

/// Plays a duel from the first screen. Gives its host as the server has stored them.
fn host_a_duel(stage: &mut Stage) -> PastPlayer {
    stage.touch(&["PLAY TOGETHER", "DUEL A FRIEND"]);
    stage.add(Opening::Join(invite(stage, SHARED)), "nickname = 'Bo'");
    lose(stage);
    let mut matches = stage.server.borrow().simulated.stored_matches();
    matches.pop().unwrap().players.into_iter().find(|player| player.place == 1).unwrap()
}

#[test]
fn a_changed_nickname_is_used_in_the_next_match() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.touch(&["SETTINGS", "NICKNAME"]);
    stage.input(Event::Text("Юля".into()));
    stage.touch(&["KEEP", "back"]);
    assert_eq!(host_a_duel(&mut stage).name.as_deref(), Some("Юля"));
}

#[test]
fn a_paired_device_plays_the_next_match_as_the_same_player() {
    // The second device has the nickname in its settings already, so only its key changes hands.
    let mut stage = single(&at_home_on_shared("Zoë"));
    enter_name(&mut stage, "Zoë");
    stage.touch(&["EXIT", "back"]);
    let code = show_code(&mut stage);
    stage.add(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.touch(&["SETTINGS", "OTHER DEVICES", "ENTER A CODE"]);
    stage.input(Event::Text(code));
    stage.touch(&["PAIR", "PAIR", "back"]);
    let host = host_a_duel(&mut stage);
    assert_eq!((host.name.as_deref(), host.is_owned), (Some("Zoë"), true));
}
