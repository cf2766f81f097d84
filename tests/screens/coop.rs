//! FLEET and COMPANY: from PLAY TOGETHER to the team's result.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::team::{Manner, Phase, Presence};
use arcade_games::trek::Heading;
use arcade_games::{Agent, Direction, Game, SeatId, Setup, company, fleet};
use arcade_protocol::Invite;

use crate::online::{at_home_on_shared, invite};
use crate::picture::{is_renewing, write_film};
use crate::stage::Stage;
use crate::stage::server::SHARED;

const NAMES: [&str; 3] = ["Zoë", "李雷", "SleepyWalrus123"];
const FLEET: &str = "CO-OP STAR TREK";
const COMPANY: &str = "CO-OP NIGHTMARE";

fn game(stage: &Stage) -> Option<Game> {
    stage.windows[stage.front].driver.app.game().map(|(_, game)| game)
}

fn fleet(stage: &Stage) -> fleet::Game {
    let Some(Game::Fleet(game)) = game(stage) else { panic!("{}", stage.title()) };
    game
}

fn company(stage: &Stage) -> company::Game {
    let Some(Game::Company(game)) = game(stage) else { panic!("{}", stage.title()) };
    game
}

/// A lobby with so many windows in it, and the host's in front.
fn lobby(row: &str, people: usize) -> (Stage, Invite) {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared(NAMES[0]));
    stage.choose(&["PLAY TOGETHER", row]);
    stage.until_title("waiting - room");
    let invite = invite(&stage, SHARED);
    for name in &NAMES[1..people] {
        stage.add(Opening::Join(invite.clone()), &format!("nickname = '{name}'"));
        stage.choose(&["I AM READY"]);
    }
    stage.front = 0;
    (stage, invite)
}

/// Scripted players press the keys of every window.
fn script<A: Agent + 'static>(stage: &mut Stage, player: fn(Manner, u64) -> A, manner: Manner) {
    for (seat, window) in SeatId::all().zip(&mut stage.windows) {
        window.pilot = Some((Box::new(player(manner, seat.index() as u64)), seat));
    }
}

#[test]
fn a_fleet_flies_picks_upgrades_fetches_a_pod_and_is_ranked_under_all_its_names() {
    let (mut stage, _) = lobby(FLEET, 3);
    stage.says("ranked, under your names");
    stage.looks_like("fleet-lobby");
    stage.choose(&["START"]);
    stage.run(1.0);
    stage.looks_like("fleet-start");
    stage.tap(&[KeyH]);
    stage.looks_like("fleet-help");
    stage.tap(&[KeyH]);
    script(&mut stage, fleet::Wingman::new, Manner::Newcomer);
    stage.until(|stage| matches!(fleet(stage).phase, Phase::Picking(it) if it.players.iter().any(|it| it.is_taken)));
    stage.looks_like("fleet-upgrades");
    stage.until(|stage| fleet(stage).pilots[1..].iter().any(|it| (10..30).contains(&it.towed)));
    stage.says("Fetch ");
    stage.illustrates("fleet");
    stage.windows.iter_mut().for_each(|window| window.pilot = None);
    stage.until_title("game over");
    stage.run(6.0);
    stage.says("Rank 1 among teams of 3");
    stage.illustrates("fleet-result");
    stage.choose(&["TO THE LOBBY"]);
    stage.run(1.0);
    stage.tap(&[KeyT]);
    stage.until_title("trek-fleet-3");
    stage.says(&NAMES.join(", "));
}

#[test]
fn a_company_opens_a_gate_wakes_a_friend_and_takes_a_latecomer_in_on_the_next_floor() {
    let (mut stage, invite) = lobby(COMPANY, 2);
    stage.looks_like("company-lobby");
    stage.choose(&["START"]);
    stage.run(1.0);
    stage.looks_like("company-start");
    stage.tap(&[KeyH]);
    stage.looks_like("company-help");
    stage.tap(&[KeyH]);
    stage.add(Opening::Join(invite), &format!("nickname = '{}'", NAMES[2]));
    stage.run(0.5);
    stage.says("You join at the next floor.");
    stage.front = 0;
    script(&mut stage, company::Companion::new, Manner::Newcomer);
    stage.until(|stage| matches!(company(stage).phase, Phase::Picking(it) if it.wait == 0));
    stage.looks_like("company-boons");
    stage.until(|stage| company(stage).floor.depth == 2);
    assert_eq!(company(&stage).team.members[2].presence, Presence::Playing);
    stage.until(|stage| {
        let game = company(stage);
        game.gates
            .iter()
            .any(|gate| gate.plates[0] != gate.cell && game.is_stood_on(gate.plates[0]))
    });
    stage.looks_like("company-gate");
    stage.until(|stage| {
        company(stage)
            .dreamers
            .iter()
            .any(|it| it.fall.is_some_and(|it| (10..25).contains(&it.shaken)))
    });
    stage.illustrates("company");
}

#[test]
fn eight_show_on_one_screen_late_in_a_run_and_computers_make_it_unranked() {
    for (row, name) in [(FLEET, "fleet"), (COMPANY, "company")] {
        let (mut stage, _) = lobby(row, 1);
        (1..SeatId::MAX).for_each(|_| stage.touch(&["ADD COMPUTER"]));
        stage.says("not ranked");
        stage.touch(&["START"]);
        stage.run(1.0);
        match row {
            FLEET => script(&mut stage, fleet::Wingman::new, Manner::Helper),
            _ => script(&mut stage, company::Companion::new, Manner::Helper),
        }
        stage.until(|stage| match game(stage).unwrap() {
            Game::Fleet(game) => game.wave.number == 8 && game.wave.ticks > 400,
            Game::Company(game) => game.floor.depth >= 5 && !game.stalkers.is_empty(),
            _ => unreachable!(),
        });
        stage.looks_like(&format!("{name}-of-eight"));
        // Filming takes time, so it happens whether or not the film is kept.
        let film = (row == FLEET).then(|| stage.film(4));
        if let Some(film) = film.filter(|_| is_renewing()) {
            write_film("docs/images/fleet-in-motion.png", &film);
        }
        while !stage.title().contains("game over") {
            stage.run(10.0);
        }
        stage.tap(&[KeyX]);
        stage.run(1.0);
        stage.says("Not ranked");
        stage.looks_like(&format!("{name}-result-of-eight"));
    }
}

#[test]
fn three_share_a_keyboard_and_each_steers_their_own() {
    let start = |setup| {
        let mut stage = Stage::new(Opening::Host(setup), "");
        stage.choose(&["SHARE KEYBOARD", "SHARE KEYBOARD", "START"]);
        stage.run(4.5);
        stage.tap(&[ArrowDown, KeyA, KeyI]);
        stage
    };
    let mut stage = start(Setup::Fleet(fleet::Setup {}));
    let headings: Vec<_> = fleet(&stage).pilots.iter().map(|it| it.ship.heading).collect();
    assert_eq!(headings, [Heading::Down, Heading::Left, Heading::Up]);
    stage.looks_like("fleet-shared-keyboard");
    let stage = start(Setup::Company(company::Setup {}));
    let facings: Vec<_> = company(&stage).dreamers.iter().map(|it| it.facing).collect();
    assert_eq!(facings, [Direction::Down, Direction::Left, Direction::Up]);
}

#[test]
fn a_click_or_a_tap_points_at_an_upgrade_and_the_next_takes_it() {
    let (mut stage, _) = lobby(COMPANY, 2);
    stage.choose(&["START"]);
    stage.run(1.0);
    script(&mut stage, company::Companion::new, Manner::Helper);
    stage.until(|stage| matches!(company(stage).phase, Phase::Picking(_)));
    stage.windows.iter_mut().for_each(|window| window.pilot = None);
    let own = |stage: &mut Stage| {
        stage.run(1.0);
        let Phase::Picking(picks) = company(stage).phase else { panic!() };
        (picks.players[0].cursor, picks.players[0].is_taken)
    };
    assert_eq!(own(&mut stage), (1, false));
    stage.input(Event::Click(170, 200));
    assert_eq!(own(&mut stage), (0, false));
    stage.frame(true);
    let last = stage.blocks().into_iter().rfind(|it| it["role"] == "button").unwrap();
    for is_taken in [false, true] {
        stage.send(serde_json::json!({"tap": [last["id"], 1]}));
        assert_eq!(own(&mut stage), (2, is_taken));
    }
}
