//! The same screens under a finger or a gamepad, and on a second device.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::{Setup, trek};
use serde_json::{Value, json};

use crate::online::{at_home_on_shared, duel};
use crate::stage::Stage;

/// Goes from the first screen to a code for another device, and gives it.
pub(crate) fn show_code(stage: &mut Stage) -> String {
    stage.touch(&["SETTINGS", "OTHER DEVICES", "SHOW A CODE"]);
    stage.until_title("code ");
    stage.title().rsplit(' ').next().unwrap().to_owned()
}

#[test]
fn two_fingers_and_a_gamepad_fly_the_ship_as_the_keys_do() {
    let finger = |at: Value| json!({"finger": {"id": 7, "side": 0, "at": at}});
    let gamepad =
        |stick, buttons| json!({"gamepad": {"index": 0, "stick": stick, "buttons": buttons}});
    let fly = |act: &dyn Fn(&mut Stage)| {
        let mut stage = Stage::new(Opening::Play(Setup::Trek(trek::Setup {})), "");
        stage.run(3.0);
        act(&mut stage);
        stage.run(1.0);
        stage.window().driver.app.game().unwrap().1.clone()
    };
    let at_once = |stage: &mut Stage, events: &[Value]| {
        events.iter().for_each(|event| stage.send(event.clone()));
    };
    let by_keys = fly(&|stage| {
        let presses =
            [Space, ArrowRight, ArrowUp].map(|key| Event::Press(crate::stage::press(key)));
        presses.into_iter().for_each(|press| stage.input(press));
    });
    let fingers =
        [json!({"button": [0, 0, true]}), finger(json!([90, 300])), finger(json!([120, 270]))];
    assert!(by_keys == fly(&|stage| at_once(stage, &fingers)));
    assert!(by_keys == fly(&|stage| at_once(stage, &[gamepad([70, -70], 1)])));
    assert!(by_keys != fly(&|_| {}));
}

#[test]
fn a_hidden_page_pauses_its_duel_until_it_is_back() {
    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    stage.input(Event::Hidden(true));
    stage.run(20.0);
    assert!(stage.windows[0].driver.app.title().contains("paused"));
    stage.input(Event::Hidden(false));
    stage.run(0.2);
    assert!(stage.windows[0].driver.app.title().contains("playing"));
}

#[test]
fn a_late_friend_watches_and_a_reloaded_one_has_the_seat_back() {
    let (mut stage, invite) = duel(40, ["Zoë", "Юля"]);
    let bookmark = stage.window().driver.app.bookmark().unwrap();
    stage.server.borrow_mut().offline = Some(1);
    stage.add(Opening::Join(invite), "");
    stage.looks_like("room-full");
    stage.touch(&["WATCH"]);
    assert!(stage.title().contains("score1"), "{}", stage.title());

    stage.add(Opening::Resume(bookmark), &at_home_on_shared("Юля"));
    stage.run(1.0);
    assert_eq!(stage.title(), "Arcade - Snake - playing - score1 0, score2 0");
    stage.touch(&["menu"]);
    assert!(stage.windows[0].driver.app.title().contains("paused"), "a spectator cannot pause");
}

#[test]
fn a_second_device_takes_the_code_and_loads_the_firsts_save() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.touch(&["PLAY ALONE", "SNAKE", "SINGLE PLAY", "menu", "SAVE", "back", "back"]);
    let code = show_code(&mut stage);
    stage.looks_like("pairing");

    stage.add(Opening::Menu, &at_home_on_shared("Phone"));
    stage.touch(&["SETTINGS", "OTHER DEVICES", "ENTER A CODE"]);
    stage.send(json!({"edited": code}));
    stage.touch(&["PAIR", "PAIR", "back", "PLAY ALONE", "SNAKE", "LOAD"]);
    stage.until_title("Snake - playing");
}
