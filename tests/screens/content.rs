//! What an upright phone and a screen reader are told, and what a gamepad can reach.

use arcade_client::desktop::{Device, Event, Gamepad, Opening};
use arcade_games::party;

use crate::online::{at_home_on_shared, duel};
use crate::party::{lobby, under_way};
use crate::players::lose;
use crate::slips::single;
use crate::snake::{enter_name, steal};
use crate::stage::Stage;
use crate::stage::content::text;
use crate::stage::server::SHARED;

/// What a screen reader speaks by itself.
fn news(stage: &mut Stage) -> String {
    stage.frame(true);
    stage.blocks().iter().filter(|it| it["role"] == "status").map(text).collect()
}

#[test]
fn a_duel_states_its_players_its_pauses_timer_its_result_and_the_offer_of_a_rematch() {
    let (mut stage, _) = duel(40, ["Zoë", "지민"]);
    (0..2).for_each(|window| {
        stage.windows[window].driver.event(Event::Device(Device::Touch), stage.now)
    });
    ["Zoë", "지민"].iter().for_each(|nickname| stage.says(nickname));
    stage.touch(&["menu"]);
    stage.run(10.0);
    assert!(news(&mut stage).contains("20 s left"), "{}", stage.words());
    stage.front = 0;
    assert!(
        news(&mut stage).contains("지민\nhas paused. Play goes on in 20 s"),
        "{}",
        stage.words()
    );

    stage.front = 1;
    stage.touch(&["RESUME"]);
    lose(&mut stage);
    assert_eq!(stage.heading(), "YOU LOSE");
    stage.says("1 Zoë 1 win\n2 지민 (you) 0 wins");
    stage.touch(&["REMATCH"]);
    assert!(news(&mut stage).contains("Waiting for your opponent"));
    stage.front = 0;
    assert!(news(&mut stage).contains("Your opponent wants a rematch!"));
    stage.touch(&["REMATCH"]);
    assert!(stage.game().is_some());
}

#[test]
fn a_party_names_its_players_in_the_lobby_and_in_the_match() {
    for mut stage in [lobby(party::Setup::default(), 2).0, under_way()] {
        ["Zoë", "Юля"].iter().for_each(|nickname| stage.says(nickname));
    }
}

#[test]
fn a_solo_result_states_its_score_its_rank_and_the_ranking() {
    let mut stage = single("");
    steal(&mut stage, 2);
    enter_name(&mut stage, "Zoë");
    ["SCORE\n2", "rank 1", "1 Zoë (you)\nscore 2"].iter().for_each(|words| stage.says(words));
}

#[test]
fn errors_are_news() {
    let mut stage = Stage::new(Opening::Join(format!("{SHARED}/K7M3X").parse().unwrap()), "");
    assert!(news(&mut stage).contains("There is no room K7M3X"));
    stage.touch(&["BACK"]);
    stage.input(Event::Edited("K7M3X".into()));
    stage.touch(&["JOIN"]);
    assert!(news(&mut stage).contains("A code alone needs a shared server."));

    let mut stage = Stage::new(Opening::Menu, "server = 'gone.example'");
    assert!(news(&mut stage).contains("Cannot reach gone.example"));

    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    stage.server.borrow_mut().offline = Some(1);
    stage.run(1.0);
    assert!(news(&mut stage).contains("RECONNECTING"));
}

/// In the order of the web's standard gamepad.
const BUTTONS: [&str; 6] = ["A", "B", "X", "Y", "LB", "RB"];

/// Presses the gamepad's button that the hint with `label` names.
#[track_caller]
fn push(stage: &mut Stage, label: &str, button: &str) {
    assert_eq!(stage.action(label)["keys"], button);
    let index = BUTTONS.iter().position(|it| *it == button).unwrap();
    for buttons in [1 << index, 0] {
        stage.input(Event::Gamepad(Gamepad { buttons, ..Gamepad::default() }));
    }
    stage.run(0.2);
}

#[test]
fn a_gamepads_spare_buttons_work_the_hints() {
    let mut stage = single("");
    steal(&mut stage, 4);
    enter_name(&mut stage, "Zoë");
    stage.input(Event::Device(Device::Gamepad));
    push(&mut stage, "replay", "X");
    push(&mut stage, "pause", "X");
    push(&mut stage, "5 s on", "LB");
    assert_eq!(stage.title(), "Arcade - Snake replay - paused - second 5");
    push(&mut stage, "5 s back", "Y");
    assert_eq!(stage.title(), "Arcade - Snake replay - paused - second 0");
    push(&mut stage, "speed 1x", "RB");
    stage.says("speed 2x");
    push(&mut stage, "back", "B");
    assert!(stage.title().contains("game over"));
}

#[test]
fn every_hint_outside_a_match_has_a_gamepads_button_of_its_own() {
    for path in [
        &["PLAY ALONE", "TERM"][..],
        &["PLAY ALONE", "SNAKE", "RANKING", "period"],
        &["PLAY ALONE", "SNAKE", "AUTO PLAY"],
        &["PLAY ALONE", "SNAKE", "SINGLE PLAY", "menu"],
        &["PLAY ALONE", "STAR TREK", "STORY"],
        &["PLAY ALONE", "NIGHTMARE", "EDITOR", "NEW MAZE"],
        &["SETTINGS", "KEYS"],
    ] {
        let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
        stage.input(Event::Device(Device::Gamepad));
        stage.touch(path);
        let mut free = BUTTONS.to_vec();
        for hint in stage.blocks().iter().filter(|block| block["role"] == "hint") {
            let index = free.iter().position(|button| hint["keys"] == *button);
            free.remove(index.unwrap_or_else(|| panic!("{path:?}: {hint}")));
        }
        assert!(free.len() <= 4, "{path:?} should have hints");
    }
}
