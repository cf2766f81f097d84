//! Nothing is offered that is then refused, and no empty screen is a dead end.

use std::rc::Rc;

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening, Press};
use arcade_games::party;
use arcade_games::snake::Mode;

use crate::online::{at_home_on_shared, duel};
use crate::party::{lobby, under_way};
use crate::players::lose;
use crate::slips::single;
use crate::snake::setup;
use crate::stage::server::Server;
use crate::stage::{Stage, press};

fn offers(stage: &mut Stage, label: &str) -> bool {
    stage.items().iter().any(|item| item.starts_with(label))
}

#[test]
fn a_partys_guest_is_offered_nothing_that_only_its_host_may_do() {
    let (mut stage, _) = lobby(party::Setup::default(), 2);
    for (window, is_host) in [(0, true), (1, false)] {
        stage.front = window;
        for label in ["ADD COMPUTER", "ARENA", "FREE A SEAT"] {
            assert_eq!(offers(&mut stage, label), is_host, "{label}");
        }
    }
    let mut stage = Stage { front: 1, ..under_way() };
    stage.tap(&[Escape]);
    assert_eq!(stage.items(), ["RESUME", "EXIT"]);
}

#[test]
fn a_host_gets_start_once_there_is_somebody_to_play() {
    let (mut stage, invite) = lobby(party::Setup::default(), 1);
    assert!(!offers(&mut stage, "START"));
    stage.add(Opening::Join(invite), "");
    stage.front = 0;
    assert!(!offers(&mut stage, "START"), "the guest is not ready");
    stage.choose(&["ADD COMPUTER", "START"]);
    assert!(stage.game().is_some());
}

#[test]
fn what_needs_a_shared_server_is_offered_only_with_one() {
    for (path, label) in [
        (&["PLAY TOGETHER"][..], "QUICK MATCH"),
        (&["PLAY TOGETHER"], "PUBLIC PARTY"),
        (&["PLAY ALONE", "SNAKE", "DUAL PLAY"], "QUICK MATCH"),
        (&["SETTINGS"], "OTHER DEVICES"),
    ] {
        for settings in [String::new(), at_home_on_shared("Zoë")] {
            let mut stage = Stage::new(Opening::Menu, &settings);
            stage.choose(path);
            assert_eq!(offers(&mut stage, label), !settings.is_empty(), "{label}");
        }
    }
}

#[test]
fn a_player_whose_key_cannot_be_read_is_not_offered_save() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("player.key"), "?").unwrap();
    let mut stage = Stage::around(Server::new(|_| {}));
    stage.add_in(folder, Opening::Play(setup(Mode::Single)));
    stage.says("player.key");
    stage.touch(&["CARRY ON", "menu"]);
    assert_eq!(stage.items(), ["RESUME", "RESTART", "EXIT"]);
}

/// Tabs twice round the front window's items, and back by one.
#[track_caller]
fn tab_around(stage: &mut Stage) {
    let (title, items) = (stage.title(), stage.items());
    for item in items.iter().cycle().take(2 * items.len()) {
        assert_eq!(stage.action(item)["isSelected"], true, "{item} in {title}");
        stage.tap(&[Tab]);
        assert_eq!((stage.title(), stage.items()), (title.clone(), items.clone()));
    }
    stage.input(Event::Press(Press { shift: true, ..press(Tab) }));
    assert_eq!(stage.action(items.last().unwrap())["isSelected"], true);
}

#[test]
fn tab_only_moves_the_selection() {
    for path in [
        &[][..],
        &["PLAY TOGETHER"],
        &["PLAY TOGETHER", "HOST"],
        &["PLAY TOGETHER", "DUEL A FRIEND"],
        &["PLAY ALONE"],
        &["SCORES"],
        &["SETTINGS", "KEYS"],
    ] {
        let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
        stage.choose(path);
        stage.run(0.5);
        tab_around(&mut stage);
    }
    let mut stage = single("");
    stage.until_title("enter name");
    stage.run(0.6);
    tab_around(&mut stage);

    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    lose(&mut stage);
    tab_around(&mut stage);
}

#[test]
fn each_empty_screen_has_a_way_on() {
    for (path, way_on, title) in [
        (&["PLAY ALONE", "SNAKE", "RANKING"][..], "PLAY", "Snake - playing"),
        (&["PLAY ALONE", "SNAKE", "LOAD"], "NEW GAME", "Snake - playing"),
        (&["SCORES", "Duels"], "PLAY TOGETHER", "play together"),
        (&["SCORES", "You"], "PLAY ALONE", "play alone"),
        (&["SCORES", "Your matches"], "PLAY TOGETHER", "play together"),
        (&["SCORES", "All matches"], "PLAY TOGETHER", "play together"),
        (&["PLAY TOGETHER", "WATCH"], "WATCH BY INVITE", "watch a room"),
    ] {
        let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
        stage.touch(path);
        assert_eq!(stage.items(), [way_on], "{path:?}");
        stage.tap(&[Enter]);
        assert!(stage.title().contains(title), "{path:?}: {}", stage.title());
    }
}
