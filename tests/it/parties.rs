//! Parties over real sockets, with the real bots.

use arcade_games::{SeatId, Setup, party};
use arcade_protocol::{Entry, LobbyCall, Refusal};

use crate::scores::enter_runs;
use crate::support::*;

/// The place and the number of players that a bot ends with.
pub(crate) fn place(bot: &mut Running) -> (u8, u8) {
    let line = bot.line("result: place ");
    let (place, of) = line.split_once(" of ").unwrap();
    assert!(bot.exit().success());
    (place.parse().unwrap(), of.parse().unwrap())
}

/// A bot's party for so many players, which one point wins, and its invite.
pub(crate) fn host(folder: &std::path::Path, players: &str, more: &[&str]) -> (Running, String) {
    let args = ["bot", "host", "--players", players, "--points", "1", "--skill", "easy"];
    let mut host = Running::start(arcade(folder, &args).args(more));
    host.line("room ");
    let invite = host.line("invite ");
    (host, invite)
}

#[test]
fn a_bots_party_starts_when_all_are_in_and_each_bot_prints_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let (host, invite) = host(folder.path(), "3", &[]);
    let join =
        || Running::start(&mut arcade(folder.path(), &["bot", "join", &invite, "--skill", "easy"]));
    let mut places = [host, join(), join()].map(|mut bot| place(&mut bot));
    places.sort();
    // The last two can crash together.
    assert!(matches!(places, [(1, 3), (2, 3), (2 | 3, 3)]), "{places:?}");
}

#[test]
fn a_party_is_refused_outside_its_limits() {
    let folder = tempfile::tempdir().unwrap();
    for (args, complaint) in [
        (&["--players", "9"][..], "2..=8"),
        (&["--players", "1"], "2..=8"),
        (&["--players", "2", "--points", "0"], "1..=99"),
        (&["--points", "5"], "--players"),
    ] {
        let said = fails(arcade(folder.path(), &["bot", "host"]).args(args));
        assert!(said.contains(complaint), "{said}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_takes_any_name_that_is_not_somebody_elses() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("Paco", 1)]).await;
    let mut host = server.player(77);
    soon(host.enter(Entry::Host(Setup::Party(party::Setup::default())))).await.unwrap();
    for (typed, named) in [("РАСО", None), ("\u{1b}", None), (" Zoe\u{308} ", Some("Zoë"))] {
        let call = LobbyCall::Name { seat: SeatId::FIRST, nickname: typed.into() };
        host.session.play_mut().unwrap().call_lobby(call);
        let renamed = host.until(|session, _| {
            session.play()?.state().players[0].name.clone().filter(|it| it != "Guest 1")
        });
        match (soon(renamed).await, named) {
            (Ok(name), Some(named)) => assert_eq!(name, named),
            (Err(arcade_client::Failure::Refused(Refusal::Nickname(_))), None) => {}
            other => panic!("{typed:?}: {other:?}"),
        }
    }
}

#[test]
#[ignore = "needs python3 with the packages websockets and cryptography"]
fn the_python_bot_plays_in_a_party() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, address) = Running::server(folder.path(), &[]);
    let (mut host, invite) = host(folder.path(), "2", &["--server", &address]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py");
    let mut python = std::process::Command::new("python3");
    let args = [script, &format!("ws://{address}/ws"), &invite[invite.len() - 5..]];
    let mut python = Running::start(python.args(args).env("no_proxy", "*"));
    let mut places = [place(&mut python), place(&mut host)];
    places.sort();
    assert_eq!(places, [(1, 2), (2, 2)]);
}
