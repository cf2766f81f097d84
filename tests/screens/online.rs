//! Duels and spectators over a line.

use std::time::Duration;

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::snake::{Mode, Rival};
use arcade_games::{SeatId, Skill};
use arcade_protocol::{Invite, Replay};

use crate::snake::{game, setup};
use crate::stage::Stage;
use crate::stage::server::{LAN, SHARED, Server};

pub(crate) fn at_home_on_shared(nickname: &str) -> String {
    format!("server = '{SHARED}'\nnickname = '{nickname}'")
}

fn code(stage: &Stage) -> String {
    stage.title().rsplit(' ').next().unwrap().to_owned()
}

/// The invite of the front window's room, for a friend who knows the server by `address`.
pub(crate) fn invite(stage: &Stage, address: &str) -> Invite {
    format!("{address}/{}", code(stage)).parse().unwrap()
}

/// A duel in its countdown, with the guest's window in front.
pub(crate) fn duel(round_trip_ms: u64, names: [&str; 2]) -> (Stage, Invite) {
    let mut stage = Stage::around(Server::new(|_| {}));
    stage.server.borrow_mut().round_trip = Duration::from_millis(round_trip_ms);
    stage.add(Opening::Menu, &at_home_on_shared(names[0]));
    stage.choose(&["PLAY TOGETHER", "DUEL A FRIEND"]);
    stage.until_title("waiting - room");
    let invite = invite(&stage, SHARED);
    stage.add(Opening::Join(invite.clone()), &format!("nickname = '{}'", names[1]));
    stage.until(|stage| stage.windows.iter().all(|window| window.driver.app.game().is_some()));
    (stage, invite)
}

pub(crate) fn hand_to_rivals(stage: &mut Stage) {
    for (window, seat) in stage.windows.iter_mut().zip(SeatId::all()) {
        window.pilot = Some((Box::new(Rival::new(Skill::Hard, seat.index() as u64)), seat));
    }
}

#[test]
fn a_friend_joins_by_a_typed_invite_after_two_slips() {
    let mut stage = Stage::new(Opening::Host(setup(Mode::Dual)), "");
    stage.looks_like("invite");
    let code = code(&stage).to_lowercase();
    stage.add(Opening::Menu, "");
    stage.choose(&["PLAY TOGETHER", "JOIN"]);
    stage.input(Event::Text(code.clone()));
    stage.tap(&[Enter]);
    stage.looks_like("join");

    stage.tap(&[Home]);
    stage.input(Event::Text("192.168.1.21/".into()));
    stage.tap(&[Enter]);
    stage.looks_like("unreachable");
    stage.tap(&[Escape, Backspace, Backspace]);
    stage.input(Event::Text(format!("{} ", &LAN[LAN.len() - 1..])));
    stage.tap(&[Enter]);
    assert_eq!(stage.title(), "Arcade - Snake - playing - score1 0, score2 0");
}

#[test]
fn a_duel_has_a_countdown_a_pause_a_winner_a_replay_and_a_rematch() {
    let wide = "한".repeat(16);
    let (mut stage, _) = duel(200, ["Zoë", &wide]);
    stage.looks_like("duel-countdown");
    stage.tap(&[Escape]);
    stage.run(2.0);
    stage.looks_like("duel-pause");
    stage.front = 0;
    stage.looks_like("duel-paused-by-other");
    stage.until(|stage| stage.windows[1].driver.app.title().contains("playing"));

    stage.run(0.5);
    stage.tap(&[KeyW]);
    stage.until_title("game over");
    stage.run(7.0);
    stage.front = 1;
    stage.tap(&[Enter]);
    stage.looks_like("duel-won");
    stage.front = 0;
    stage.run(0.3);
    stage.looks_like("duel-lost");
    for window in &stage.windows {
        let file = std::fs::read_dir(window.folder.path().join("replays")).unwrap().next().unwrap();
        let replay = Replay::from_bytes(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        assert_eq!(replay.names(), ["Zoë", &wide]);
    }
    stage.tap(&[Enter]);
    stage.run(0.5);
    assert!(stage.windows.iter().all(|window| window.driver.app.title().contains("playing")));
}

#[test]
fn the_opponents_guessed_cells_are_dim_and_a_slow_line_is_flagged() {
    let (mut stage, _) = duel(300, ["Zoë", "Юля"]);
    hand_to_rivals(&mut stage);
    stage.run(15.05);
    stage.looks_like("duel-bad-line");
}

#[test]
fn a_dropped_line_holds_the_duel_and_the_seat_comes_back() {
    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    stage.run(4.0);
    stage.server.borrow_mut().offline = Some(1);
    stage.run(5.0);
    assert!(stage.title().contains("reconnecting"));
    stage.looks_like("reconnecting");
    stage.front = 0;
    stage.looks_like("line-dropped");

    stage.server.borrow_mut().offline = None;
    stage.until_title("playing");
    stage.run(0.5);
    let hosts = game(&mut stage);
    stage.front = 1;
    assert_eq!(game(&mut stage), hosts);
}

#[test]
fn quick_match_comes_with_a_shared_server_offers_the_computer_and_can_be_watched() {
    let mut stage = Stage::new(Opening::Menu, "nickname = 'Zoë'");
    stage.choose(&["PLAY TOGETHER", "SERVER", "A SHARED SERVER"]);
    stage.input(Event::Text("HTTPS://Arcade.Example/".into()));
    stage.looks_like("server-address");
    stage.tap(&[Enter]);
    stage.choose(&["QUICK MATCH"]);
    stage.run(5.0);
    stage.looks_like("quick-match");

    stage.add(Opening::Menu, &at_home_on_shared("李雷"));
    stage.choose(&["PLAY TOGETHER", "QUICK MATCH"]);
    hand_to_rivals(&mut stage);
    stage.run(9.0);
    assert!(stage.title().contains("playing"), "{}", stage.title());
    stage.add(Opening::Menu, &at_home_on_shared("Fan"));
    stage.choose(&["PLAY TOGETHER", "WATCH"]);
    stage.looks_like("live-matches");
    stage.tap(&[Enter]);
    stage.run(2.0);
    assert!(stage.title().contains("Snake - playing"), "{}", stage.title());
    stage.looks_like("watching");
}

#[test]
fn a_lonely_quick_match_turns_into_a_duel_with_the_computer() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["PLAY TOGETHER", "QUICK MATCH"]);
    stage.run(4.0);
    stage.choose(&["PLAY THE COMPUTER"]);
    assert!(stage.title().contains("playing"));

    stage.add(Opening::Menu, &at_home_on_shared("Late"));
    stage.choose(&["PLAY TOGETHER", "QUICK MATCH"]);
    stage.run(2.0);
    assert!(stage.title().contains("waiting"), "the first player should have left the queue");
}
