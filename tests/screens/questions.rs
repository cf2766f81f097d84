//! Whatever ends or spends something asks first, by keys and by touch, and a no loses nothing.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Device, Event, Opening};
use arcade_games::party;
use serde_json::json;

use crate::clubs::{CUP, check_in, open_cup};
use crate::daily::in_a_try;
use crate::online::{at_home_on_shared, duel};
use crate::party::{lobby, under_way};
use crate::phones::show_code;
use crate::returning::guest_is_away;
use crate::slips::single;
use crate::snake::steal;
use crate::stage::Stage;
use crate::stage::server::Server;

/// Takes the action with `label`. With a keyboard, that of a hint is its key.
#[track_caller]
fn take(stage: &mut Stage, device: Device, label: &str) {
    match (device, stage.action(label)["keys"].as_str()) {
        (Device::Touch, _) => stage.touch(&[label]),
        (_, None) => stage.choose(&[label]),
        (_, Some("Esc")) => stage.tap(&[Escape]),
        (_, Some("Del" | "Delete")) => stage.tap(&[Delete]),
        (_, Some(keys)) => panic!("{label} is on {keys}"),
    }
}

/// Takes `action` on the stage that `set_up` gives, and says first no and then yes. Only the yes may
/// end what `is_intact` looks at.
#[track_caller]
fn check(set_up: impl Fn() -> Stage, action: &str, is_intact: impl Fn(&mut Stage) -> bool) {
    for device in [Device::Keyboard, Device::Touch] {
        let mut stage = set_up();
        stage.input(Event::Device(device));
        for says_yes in [false, true] {
            take(&mut stage, device, action);
            let (heading, answers) = (stage.heading(), stage.items());
            assert!(heading.ends_with('?') && answers.len() == 2, "{action}: {}", stage.words());
            assert!(stage.labels(&["status"])[0].ends_with('.'), "it should say what is lost");
            assert_eq!(stage.action(&answers[0])["isSelected"], true);
            take(&mut stage, device, &answers[usize::from(says_yes)]);
            stage.run(0.7);
            let (is_intact, words) = (is_intact(&mut stage), stage.words());
            assert_eq!(is_intact, !says_yes, "{action}, {device:?}, yes: {says_yes}\n{words}");
        }
    }
}

fn paused(mut stage: Stage) -> Stage {
    stage.tap(&[Escape]);
    stage
}

/// All that the first window says, from behind another.
fn first_window(stage: &mut Stage) -> String {
    let front = std::mem::take(&mut stage.front);
    let words = stage.words();
    stage.front = front;
    stage.windows[0].driver.app.title() + "\n" + &words
}

fn game_with_points() -> Stage {
    let mut stage = single("");
    steal(&mut stage, 2);
    paused(stage)
}

#[test]
fn ending_a_solo_game_with_points() {
    for action in ["RESTART", "EXIT"] {
        check(game_with_points, action, |it| it.title().ends_with("paused - score 2"));
    }
}

#[test]
fn a_game_with_nothing_to_lose_is_left_with_no_question() {
    let mut stage = paused(single(""));
    stage.touch(&["EXIT"]);
    assert_eq!(stage.title(), "Arcade - Snake - menu");
}

#[test]
fn ending_a_duel() {
    let set_up = || paused(duel(40, ["Zoë", "Юля"]).0);
    for action in ["RESTART", "EXIT"] {
        check(set_up, action, |it| first_window(it).contains("has paused"));
    }
}

#[test]
fn ending_a_party_as_its_host() {
    let set_up = || paused(under_way());
    check(set_up, "RESTART", |it| it.windows[1].driver.app.game().is_some());
    check(set_up, "EXIT", |it| it.game().is_some());
}

#[test]
fn starting_a_dailys_try() {
    let set_up = || Stage::new(Opening::Daily, &at_home_on_shared("Zoë"));
    check(set_up, "TERM", |it| {
        // Another window of the same player asks the server afresh.
        let (front, folder) = (it.front, it.window().folder.clone());
        it.add_in(folder, Opening::Daily);
        let open = it.words().matches("You have one try").count();
        it.front = front;
        open == 3
    });
}

#[test]
fn ending_a_dailys_try() {
    for action in ["RESTART", "EXIT"] {
        check(
            || paused(in_a_try(&at_home_on_shared("Zoë"))),
            action,
            |it| it.server.borrow_mut().nicknames_in("snake-term-2026-06-01").is_empty(),
        );
    }
}

#[test]
fn leaving_a_party() {
    let set_up = || Stage { front: 1, ..lobby(party::Setup::default(), 2).0 };
    check(set_up, "leave", |it| first_window(it).contains("Юля"));
}

#[test]
fn freeing_a_seat_of_a_party() {
    let set_up = || {
        let (mut stage, _) = lobby(party::Setup::default(), 2);
        stage.choose(&["FREE A SEAT"]);
        stage
    };
    check(set_up, "Юля", |it| it.windows[1].driver.app.title().contains("waiting - room"));
}

#[test]
fn freeing_the_seat_of_a_duel() {
    check(|| guest_is_away().0, "FREE THE SEAT", |it| it.words().contains("Юля"));
}

#[test]
fn deleting_a_save() {
    let set_up = || {
        let mut stage = game_with_points();
        stage.touch(&["SAVE", "LOAD", "menu", "SAVE", "LOAD", "delete one"]);
        stage
    };
    check(set_up, "SCORE", |it| it.items().len() == 2);
}

fn drawing() -> Stage {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.open_editors_menu();
    stage.choose(&["NEW MAZE"]);
    stage.stroke(&[(3, 1)]);
    paused(stage)
}

#[test]
fn deleting_a_maze() {
    let set_up = || {
        let mut stage = drawing();
        stage.choose(&["SAVE AND EXIT", "KEEP"]);
        stage
    };
    check(set_up, "DELETE", |it| it.mazes().len() == 1);
}

#[test]
fn throwing_a_drawing_away() {
    check(drawing, "THROW CHANGES AWAY", |it| it.drafts() == 1);
}

#[test]
fn throwing_a_score_away() {
    let set_up = || {
        let mut stage = single("");
        stage.until_title("enter name");
        stage.run(0.6);
        stage
    };
    check(set_up, "THROW THE SCORE AWAY", |it| {
        let (front, folder) = (it.front, it.window().folder.clone());
        it.add_in(folder, Opening::Menu);
        let is_kept = it.words().contains("ENTER NICKNAME");
        it.front = front;
        is_kept
    });
}

#[test]
fn pairing() {
    let set_up = || {
        let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
        let code = show_code(&mut stage);
        stage.add(Opening::Menu, &at_home_on_shared("Phone"));
        stage.choose(&["SETTINGS", "OTHER DEVICES", "ENTER A CODE"]);
        stage.input(Event::Text(code));
        stage
    };
    check(set_up, "PAIR", |it| {
        it.run(2.5);
        first_window(it).contains("other devices - code")
    });
}

#[test]
fn withdrawing_from_a_tournament() {
    let set_up = || {
        let mut stage = Stage::around(Server::new(|_| {}));
        open_cup(&mut stage);
        check_in(&mut stage, "Zoë");
        stage
    };
    check(set_up, "WITHDRAW", |it| {
        let bracket = it.server.borrow_mut().simulated.operate(async |it| it.bracket(CUP).await);
        bracket.unwrap().entrants.len() == 1
    });
}

#[test]
fn a_double_tap_does_not_answer_and_neither_does_a_second_enter() {
    let mut stage = game_with_points();
    let exit = stage.action("EXIT")["id"].clone();
    stage.send(json!({"tap": [exit, 1]}));
    stage.run(0.1);
    // The yes has come to lie under the finger.
    let yes = stage.action("EXIT")["id"].clone();
    assert_ne!(yes, exit);
    stage.send(json!({"tap": [yes, 1]}));
    stage.run(1.0);
    stage.send(json!({"tap": [exit, 1]}));
    assert_eq!(stage.heading(), "EXIT?");
    stage.looks_like("question");
    stage.tap(&[Enter]);
    assert_eq!(stage.heading(), "PAUSED");
}

#[test]
fn a_question_goes_when_its_action_does() {
    let mut stage = paused(duel(40, ["Zoë", "Юля"]).0);
    stage.touch(&["RESTART"]);
    let yes = stage.action("RESTART")["id"].clone();
    stage.front = 0;
    stage.touch(&["menu", "EXIT", "EXIT"]);
    stage.front = 1;
    stage.says("YOU WIN");
    stage.send(json!({"tap": [yes, 1]}));
    stage.run(1.0);
    assert_eq!(stage.heading(), "YOU WIN");
}
