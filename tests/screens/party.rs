//! Parties: the lobby, the rounds and the podium.

use std::time::Duration;

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::party::{self, Arena, Computer, Length};
use arcade_games::{Direction, Game, SeatId, Setup, Skill};
use arcade_protocol::{Invite, Replay};

use crate::online::{at_home_on_shared, invite};
use crate::picture::{is_renewing, write_film};
use crate::stage::Stage;
use crate::stage::server::SHARED;

const NAMES: [&str; 8] = ["Zoë", "Юля", "李雷", "Ann", "Bea", "Cy", "Dov", "SleepyWalrus123"];

fn game(stage: &Stage) -> Option<party::Game> {
    match stage.windows[stage.front].driver.app.game() {
        Some((_, Game::Party(game))) => Some(game),
        _ => None,
    }
}

fn until(stage: &mut Stage, holds: impl Fn(&party::Game) -> bool) {
    stage.until(|stage| game(stage).is_some_and(|game| holds(&game)));
}

/// A lobby with so many windows in it, and the host's in front.
pub(crate) fn lobby(setup: party::Setup, people: usize) -> (Stage, Invite) {
    let mut stage = Stage::new(Opening::Host(Setup::Party(setup)), &at_home_on_shared(NAMES[0]));
    stage.until_title("waiting - room");
    let invite = invite(&stage, SHARED);
    for name in &NAMES[1..people] {
        stage.add(Opening::Join(invite.clone()), &format!("nickname = '{name}'"));
    }
    stage.front = 0;
    (stage, invite)
}

/// Everybody gets ready, the host starts, and computer players press the keys.
pub(crate) fn start(stage: &mut Stage) {
    for window in (0..stage.windows.len()).rev() {
        stage.front = window;
        stage.tap(&[Enter]);
        let pilot = Computer::new(Skill::Hard, window as u64);
        stage.window().pilot = Some((Box::new(pilot), SeatId::new(window).unwrap()));
    }
}

/// A match of two whom nobody steers, with the host's window in front.
pub(crate) fn under_way() -> Stage {
    let (mut stage, _) = lobby(party::Setup::default(), 2);
    start(&mut stage);
    stage.windows.iter_mut().for_each(|window| window.pilot = None);
    stage
}

#[test]
fn a_host_opens_a_party_from_the_menu_and_everyone_picks_a_name_and_an_impostor() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["PLAY TOGETHER"]);
    stage.looks_like("together");
    stage.choose(&["HOST"]);
    stage.until_title("waiting - room");
    let invite = invite(&stage, SHARED);
    stage.add(Opening::Join(invite.clone()), "");
    stage.choose(&["NICKNAME"]);
    stage.input(Event::Text("李雷".into()));
    stage.looks_like("party-name");
    stage.tap(&[Enter]);
    stage.select("IMPOSTOR");
    stage.tap(&[ArrowLeft]);
    stage.choose(&["I AM READY"]);
    stage.looks_like("party-guest");
    let settings = std::fs::read_to_string(stage.window().folder.path().join("settings.toml"));
    assert!(settings.unwrap().contains("李雷"));

    stage.add(Opening::Join(invite), "nickname = 'Idle'");
    stage.front = 0;
    stage.choose(&["ADD COMPUTER", "ADD COMPUTER"]);
    stage.select("LENGTH");
    stage.tap(&[ArrowLeft]);
    stage.select("ARENA");
    stage.tap(&[ArrowRight, ArrowRight, ArrowRight]);
    stage.illustrates("party-lobby");
    stage.choose(&["START WITHOUT 1"]);
    let started = game(&stage).unwrap();
    assert_eq!((started.map.arena, started.setup.length), (Arena::Library, Length::Short));
    assert_eq!(started.playing().map(SeatId::index).collect::<Vec<_>>(), [0, 2, 3, 7]);

    stage.front = 2;
    stage.run(3.5);
    stage.looks_like("party-sitting-out");
    stage.tap(&[Enter]);
    until(&mut stage, |game| game.round == 2 && game.snake(SeatId::SECOND).is_some());
}

#[test]
fn the_host_removes_a_player_and_a_guest_is_asked_before_leaving() {
    let (mut stage, _) = lobby(party::Setup::default(), 3);
    stage.choose(&["FREE A SEAT"]);
    stage.select(NAMES[2]);
    stage.looks_like("party-remove");
    stage.choose(&[NAMES[2], "FREE THE SEAT"]);
    stage.front = 2;
    assert!(stage.title().ends_with("The host has removed you from the party."));

    stage.front = 1;
    stage.tap(&[Escape, Enter]);
    assert!(stage.title().contains("waiting - room"), "one Esc too many should not leave");
    stage.tap(&[Escape]);
    stage.choose(&["LEAVE"]);
    assert!(!stage.title().contains("waiting"));
}

#[test]
fn three_share_a_keyboard_and_each_steers_and_boosts_their_own_snake() {
    let mut stage = Stage::new(Opening::Host(Setup::Party(party::Setup::default())), "");
    stage.choose(&["ADD PLAYER HERE", "ADD PLAYER HERE", "START"]);
    stage.run(0.5);
    stage.looks_like("party-shared-keyboard");
    stage.tap(&[KeyH]);
    stage.looks_like("party-help");
    stage.tap(&[KeyH, ArrowDown, KeyW, KeyK]);
    until(&mut stage, |game| game.steps == 1);
    let snakes =
        |stage: &Stage| game(stage).unwrap().snakes().map(|it| it.1.clone()).collect::<Vec<_>>();
    let headings: Vec<_> = snakes(&stage).iter().map(|snake| snake.heading).collect();
    assert_eq!(headings, [Direction::Down, Direction::Up, Direction::Down]);
    stage.tap(&[KeyO]);
    assert_eq!(snakes(&stage).iter().map(|snake| snake.grades).collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn eight_play_round_after_round_to_a_podium_and_are_back_in_the_lobby() {
    let (mut stage, invite) =
        lobby(party::Setup { length: Length::Points(15), ..Default::default() }, 8);
    stage.server.borrow_mut().round_trip = Duration::from_millis(80);
    start(&mut stage);
    stage.front = 2;
    stage.run(0.7);
    stage.looks_like("party-countdown");
    stage.window().pilot = None;
    until(&mut stage, |game| game.snake(SeatId::new(2).unwrap()).is_some_and(|it| !it.is_alive()));
    stage.run(0.4);
    stage.looks_like("party-crashed");
    until(&mut stage, |game| game.steps == 170);
    stage.looks_like("party-out");
    until(&mut stage, |game| game.ended.is_some_and(|step| game.steps == step + 6));
    stage.looks_like("party-last-crash");
    stage.run(2.0);
    stage.looks_like("party-standings");

    stage.add(Opening::Watch(invite), "");
    stage.run(5.0);
    assert!(stage.title().contains("playing - round 2"), "{}", stage.title());
    stage.front = 2;
    stage.until_title("game over");
    stage.run(6.0);
    stage.looks_like("party-result");
    stage.tap(&[KeyR]);
    stage.until_title("replay");
    let file = std::fs::read_dir(stage.window().folder.path().join("replays")).unwrap().next();
    let replay =
        Replay::from_bytes(&std::fs::read(file.unwrap().unwrap().path()).unwrap()).unwrap();
    assert_eq!(replay.names(), NAMES);
    assert_eq!(replay.placings(&replay.simulate().unwrap()).unwrap().ranking().len(), 8);
    stage.tap(&[Escape, Enter]);
    assert!(stage.title().contains("waiting - room"));
    stage.run(10.0);
    assert!(stage.windows.iter().all(|it| it.driver.app.title().contains("waiting - room")));
}

#[test]
fn a_public_party_is_found_from_the_menu_and_fills_with_computers() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    let find = |stage: &mut Stage| stage.choose(&["PLAY TOGETHER", "PUBLIC PARTY"]);
    find(&mut stage);
    stage.add(Opening::Menu, &at_home_on_shared("Юля"));
    find(&mut stage);
    stage.looks_like("party-public");
    until(&mut stage, |game| game.steps == 5);
    assert_eq!(game(&stage).unwrap().playing().count(), 8);
    stage.looks_like("party-computers");
}

#[test]
fn each_arena_has_its_own_look() {
    for (arena, people) in Arena::ALL.into_iter().zip([2, 4, 5, 3, 6, 4]) {
        let (mut stage, _) =
            lobby(party::Setup { arena: Some(arena), ..Default::default() }, people);
        start(&mut stage);
        until(&mut stage, |game| game.steps == 92);
        stage.looks_like(&format!("party-{arena:?}").to_lowercase());
    }
}

#[test]
fn a_round_moves_as_the_readme_shows() {
    let (mut stage, _) =
        lobby(party::Setup { arena: Some(Arena::Cafeteria), ..Default::default() }, 6);
    start(&mut stage);
    until(&mut stage, |game| game.steps == 110);
    stage.front = game(&stage).unwrap().living().last().unwrap().0.index();
    let film = stage.film(8);
    assert!(film.windows(2).all(|pair| pair[0] != pair[1]), "the round stood still");
    if is_renewing() {
        write_film("docs/images/party.png", &film);
    }
}
