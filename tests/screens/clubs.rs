//! A club's server: its name, its password, and a tournament night.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::snake::{Mode, Rival};
use arcade_games::{SeatId, Skill};
use arcade_protocol::{Destination, TournamentAction, TournamentId, TournamentPlan};
use arcade_server::admin::Target;

use crate::online::at_home_on_shared;
use crate::snake::setup;
use crate::stage::Stage;
use crate::stage::server::{PRIVATE, Server};

pub(crate) const CUP: TournamentId = TournamentId(1);

fn club() -> Stage {
    Stage::around(Server::new(|config| {
        config.name = Some("Riverside Snake Club".into());
        config.motd = Some("Tournament on Friday at seven. Bring a keyboard, and be kind.".into());
    }))
}

pub(crate) fn open_cup(stage: &mut Stage) {
    let plan = TournamentPlan { title: "Cup".into(), ..TournamentPlan::default() };
    stage
        .server
        .borrow_mut()
        .simulated
        .operate(async |it| it.open_tournament(&plan).await)
        .unwrap();
}

pub(crate) fn check_in(stage: &mut Stage, name: &str) {
    stage.add(Opening::Linked(None, Destination::Tournament(CUP)), &at_home_on_shared(name));
    stage.choose(&["CHECK IN"]);
}

#[test]
fn a_tournament_goes_from_its_link_to_its_champion_with_nobody_looking_for_a_room() {
    let mut stage = club();
    stage.add(Opening::Host(setup(Mode::Dual)), &at_home_on_shared("Zoë"));
    let organise = async |it: arcade_server::admin::Operator<'_>| {
        it.set_organiser(&"Zoë".parse().unwrap(), true).await
    };
    stage.server.borrow_mut().simulated.operate(organise).unwrap();
    stage.tap(&[Escape]);
    stage.choose(&["TOURNAMENTS", "OPEN A TOURNAMENT"]);
    stage.input(Event::Text("Friday cup".into()));
    stage.tap(&[Enter]);
    stage.select("BEST OF");
    stage.tap(&[ArrowLeft]);
    stage.looks_like("tournament-plan");
    stage.choose(&["OPEN THE CHECK-IN"]);
    stage.until_title("0 in");
    stage.choose(&["CHECK IN", "SHARE THE LINK"]);
    stage.run(0.3);
    assert!(stage.copy().ends_with("https://arcade.example/play?tournament=1"));
    stage.tap(&[Escape]);
    for name in ["李雷", "Юля", &"W".repeat(16), "ZOË"] {
        check_in(&mut stage, name);
    }
    stage.until_title("nickname");
    stage.input(Event::Text("Bo".into()));
    stage.tap(&[Enter]);
    stage.until_title("5 in");
    // One of them goes off to play alone.
    stage.tap(&[Escape]);
    stage.looks_like("club");
    stage.choose(&["PLAY ALONE", "SNAKE", "SINGLE PLAY"]);
    stage.tap(&[Escape]);
    stage.front = 0;
    stage.run(1.2);
    stage.looks_like("check-in");

    stage.choose(&["START", "YES"]);

    stage.run(1.8);
    stage.looks_like("bracket-under-way");
    stage.front = 4;
    stage.looks_like("tournament-duel");
    for index in [0, 3] {
        stage.windows[index].pilot = Some((Box::new(Rival::new(Skill::Hard, 1)), SeatId::FIRST));
    }
    stage.until_title("game over");
    stage.run(1.5);
    stage.looks_like("tournament-result");
    stage.windows[3].pilot = None;
    stage.tap(&[Enter]);
    stage.until_title("won by");
    stage.run(5.0);
    stage.illustrates("bracket");
    stage.front = 0;
    stage.choose(&["CARRY ON"]);
    stage.tap(&[Enter]);
    stage.looks_like("ruling");
    // The second half of a double click falls on YES.
    stage.choose(&["PLAY IT AGAIN"]);
    stage.input(Event::Click(320, 208));
    stage.run(2.0);
    assert!(stage.title().contains("won by"));
    stage.input(Event::Click(320, 208));
    stage.until_title("playing");
}

#[test]
fn a_full_bracket_is_walked_and_an_absent_opponent_forfeits() {
    let mut stage = club();
    let plan = TournamentPlan {
        title: "The very long annual winter championship".into(),
        best_of: 5,
        wait_seconds: 30,
    };
    stage
        .server
        .borrow_mut()
        .simulated
        .operate(async |it| it.open_tournament(&plan).await)
        .unwrap();
    for number in 1..=64 {
        stage.windows.clear();
        check_in(&mut stage, &format!("Player {number}"));
    }
    stage.looks_like("check-in-of-64");
    stage
        .server
        .borrow_mut()
        .simulated
        .operate(async |it| it.rule(CUP, &TournamentAction::Start).await)
        .unwrap();
    stage.until_title("waiting - room");
    stage.run(2.0);
    stage.looks_like("tournament-waiting");
    stage.until_title("Player 1 did not come");
    stage.until_title("waiting - room");
    stage.tap(&[Escape, ArrowLeft, ArrowUp]);
    stage.looks_like("bracket-of-64");
}

#[test]
fn a_banned_player_is_told_why_on_the_menu_until_the_ban_is_lifted() {
    let mut stage = club();
    stage.add(Opening::Host(setup(Mode::Dual)), &at_home_on_shared("Cheater"));
    stage.server.borrow_mut().may_close = true;
    let target = Target::Player("Cheater".parse().unwrap());
    stage
        .server
        .borrow_mut()
        .simulated
        .operate(async |it| it.ban(&target, Some("speed hack"), None).await)
        .unwrap();
    stage.until_title("You are banned on this server: speed hack.");
    stage.tap(&[Escape, Escape]);
    stage.looks_like("banned");
    stage.says("speed hack");

    stage.server.borrow_mut().simulated.operate(async |it| it.unban(&target).await).unwrap();
    stage.run(6.0);
    stage.says("Riverside Snake Club");
    assert!(!stage.words().contains("banned"));
}

#[test]
fn a_password_is_asked_for_where_it_is_needed_and_a_refusal_to_give_it_is_taken() {
    let mut stage = Stage::new(Opening::Menu, &format!("server = '{PRIVATE}'"));
    stage.input(Event::Text("sesame".into()));
    stage.looks_like("password");
    stage.tap(&[Enter]);
    let stored = std::fs::read_to_string(stage.window().folder.path().join("passwords.json"));
    assert_eq!(stored.unwrap(), r#"{"wss://private.example:443/ws":"sesame"}"#);

    stage.until_title("password");
    stage.tap(&[Escape]);
    stage.run(30.0);

    assert_eq!(stage.title(), "Arcade - menu");
}
