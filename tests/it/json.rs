//! Bots that speak JSON, written here as a stranger would write them: with none of our types.

use std::process::Command;

use arcade_protocol::{Call, Challenge, Entry, LobbyCall, Request, Response, Shelf};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

struct Bot {
    wire: Wire,
    challenge: Challenge,
}

impl Bot {
    async fn connect(server: &TestServer) -> Self {
        match Wire::open(&server.address(), r#"{"protocol": 2, "encoding": "json"}"#).await {
            (wire, arcade_protocol::Greeting::Welcome(welcome)) => {
                Self { wire, challenge: welcome.challenge }
            }
            (_, refused) => panic!("{refused:?}"),
        }
    }

    async fn send(&mut self, message: Value) {
        self.wire.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    async fn call(&mut self, body: Value) {
        self.send(json!({"call": {"id": 1, "body": body}})).await;
    }

    /// Skips messages until one has something at the JSON pointer `path`.
    async fn next(&mut self, path: &str) -> Value {
        loop {
            let Message::Text(text) = soon(self.wire.socket.next()).await.unwrap().unwrap() else {
                continue;
            };
            let message: Value = serde_json::from_str(&text).unwrap();
            if let Some(found) = message.pointer(path) {
                return found.clone();
            }
            assert!(
                ["/refused", "/reply/body/refused", "/delta"]
                    .iter()
                    .all(|it| message.pointer(it).is_none()),
                "{text}"
            );
        }
    }

    /// Steers a single snake into the bottom edge, a snapshot at a time, and gives the ending.
    async fn crash(&mut self, state: &Value) -> Value {
        let down = json!({"seat": 0, "key": "down", "down": true});
        for tick in 1..=10 {
            let events = json!([{"tick": tick, "input": down}]);
            self.send(
                json!({"inputs": {"epoch": state["epoch"], "through": tick, "events": events}}),
            )
            .await;
            let snapshot = self.next("/snapshot").await;
            assert_eq!(snapshot["tick"], tick);
            assert_eq!(snapshot["game"]["snake"]["snakes"][0]["heading"], "down");
        }
        self.next("/state/stage/over").await
    }
}

#[tokio::test]
async fn a_json_player_is_a_bot_and_is_not_ranked_whatever_it_claims() {
    let server = TestServer::start().await;
    let mut bot = Bot::connect(&server).await;
    let proof = identity(1).prove(&bot.challenge, &server.address().to_string());
    bot.call(json!({"sign_in": {"proof": proof, "nickname": "Hal", "bot": false}})).await;
    assert_eq!(bot.next("/reply/body").await, "signed_in");
    let setup = json!({"snake": {"mode": "single", "speed": "normal", "width": 40, "height": 20}});
    bot.call(json!({"enter": {"start": setup}})).await;
    let state = bot.next("/reply/body/entered/state").await;
    assert_eq!((&state["players"][0]["bot"], &state["ranked"]), (&json!(true), &json!(false)));

    let ending = bot.crash(&state).await;
    assert_eq!((&ending["placings"], &ending["run"]), (&json!([2]), &Value::Null));
    assert_eq!(server.shelf(1).await, Shelf::default());
}

#[tokio::test]
async fn a_ranked_game_that_is_taken_over_in_json_stops_being_ranked() {
    let server = TestServer::start().await;
    let mut person = server.wire(1).await;
    let seated = person.enter(Entry::Start(single())).await;
    assert!(seated.state.ranked);
    let mut bot = Bot::connect(&server).await;
    bot.call(json!({"enter": {"rejoin": {"code": seated.code, "token": seated.token}}})).await;
    let state = bot.next("/reply/body/entered/state").await;
    assert_eq!(bot.crash(&state).await["run"], Value::Null);
    assert_eq!(server.shelf(1).await.unnamed, []);
}

#[tokio::test]
async fn a_json_teammate_gets_a_snapshot_of_each_step_and_leaves_the_run_unranked() {
    let server = TestServer::start().await;
    for (key, rules, players) in [(1, "fleet", "pilots"), (2, "company", "dreamers")] {
        let (mut host, mut bot) = (server.wire(key).await, Bot::connect(&server).await);
        let setup = serde_json::from_value(json!({rules: {}})).unwrap();
        let code = host.enter(Entry::Host(setup)).await.code;
        bot.call(json!({"enter": {"join": code}})).await;
        assert_eq!(bot.next("/reply/body/entered/seats").await, json!([1]));
        host.call(Call::Lobby(LobbyCall::Start)).await;
        assert_eq!(bot.next("/new_round/state/ranked").await, false);
        for tick in 1..=3 {
            let snapshot = bot.next("/snapshot").await;
            assert_eq!(snapshot["tick"], tick);
            assert_eq!(snapshot["game"][rules][players][1]["seat"], 1);
        }
    }
}

#[tokio::test]
async fn a_json_duellist_needs_no_sign_in_and_others_see_that_it_is_a_bot() {
    let server = TestServer::start().await;
    let (mut bot, mut person) = (Bot::connect(&server).await, server.player(1));
    let setup = json!({"snake": {"mode": "dual", "speed": "normal", "width": 40, "height": 20}});
    bot.call(json!({"enter": {"quick": setup}})).await;
    let entered = bot.next("/reply/body/entered").await;
    assert_eq!((&entered["seats"], &entered["state"]["stage"]), (&json!([0]), &json!("waiting")));
    soon(person.enter(Entry::QuickOrBot(dual()))).await.unwrap();
    let Ok(Response::Matches(live)) = soon(person.ask(Request::Matches)).await else { panic!() };
    assert_eq!(live[0].players.iter().map(|p| p.label()).collect::<Vec<_>>(), ["Bot", "Guest"]);

    let steer = async {
        let epoch = bot.next("/state/epoch").await;
        assert_eq!(bot.next("/snapshot/tick").await, 1);
        // A key that comes too late for its tick applies on the next.
        let events = json!([{"tick": 1, "input": {"seat": 0, "key": "up", "down": true}}]);
        bot.send(json!({"inputs": {"epoch": epoch, "events": events}})).await;
        bot.next("/state/stage/over/placings").await
    };
    let (placings, ()) = tokio::join!(steer, in_play(&mut person, |play| play.result().map(drop)));
    assert_eq!(placings, json!([2, 1]));
}

#[tokio::test]
async fn a_mistake_in_json_is_named() {
    let server = TestServer::start().await;
    let mut bot = Bot::connect(&server).await;
    bot.send(json!({"inputs": {"events": []}})).await;
    assert_eq!(
        bot.next("/refused/invalid").await,
        "malformed message: at inputs: missing field `epoch`"
    );
    assert!(bot.wire.closed().await.contains("missing field `epoch`"));
}

#[tokio::test]
async fn a_step_in_lockstep_waits_for_every_bots_answer_and_for_nothing_else() {
    let server = TestServer::with(|config| config.lockstep = true).await;
    let mut bots = Vec::new();
    let mut entry = json!({"lockstep": {"setup": dual(), "seed": 7}});
    for _ in 0..2 {
        let mut bot = Bot::connect(&server).await;
        bot.call(json!({"enter": entry})).await;
        entry = json!({"join": bot.next("/reply/body/entered/code").await});
        bots.push(bot);
    }
    let epoch = bots[0].next("/state/epoch").await;
    for tick in 1..=5 {
        for bot in &mut bots {
            assert_eq!(bot.next("/snapshot/tick").await, tick);
        }
        let answer = json!({"inputs": {"epoch": epoch, "through": tick + 1, "events": []}});
        bots[0].send(answer.clone()).await;
        for _ in 0..3 {
            bots[0].send(json!({"probe": 1})).await;
            assert!(bots[0].next("").await.get("echo").is_some());
        }
        bots[1].send(answer).await;
    }
}

#[test]
#[ignore = "needs python3 with the packages websockets and cryptography"]
fn the_python_bot_duels_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, address) = Running::server(folder.path(), &["--lockstep"]);
    python_duels(folder.path(), &address, &[], "1");
    python_duels(folder.path(), &address, &["--lockstep"], "5");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs python3 with the packages websockets and cryptography"]
async fn named_bots_keep_their_keys_and_go_back_to_the_queue_after_a_rated_duel() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, address) = Running::server(folder.path(), &["--max-match-seconds", "1"]);
    let python = |name: &str, rounds: &str| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py");
        let args = [script, &format!("ws://{address}/ws"), "--name", name, "--rounds", rounds];
        let mut command = Command::new("python3");
        Running::start(command.args(args).arg("--keys").arg(folder.path()).env("no_proxy", "*"))
    };
    let built_in = |name: &str, rounds: &str| {
        let args = ["bot", "quick", "--server", &address, "--name", name, "--rounds", rounds];
        Running::start(&mut arcade(folder.path(), &args))
    };
    // Each guest leaves after one duel, so only the queue has another.
    let mut regular = python("Zoë/1", "2");
    for name in ["Ann", "Bo"] {
        built_in(name, "1").line("result: ");
        regular.line("result: ");
    }
    let mut regular = built_in("Cy", "2");
    for name in ["Zoë/1", "Di"] {
        python(name, "1").line("result: ");
        regular.line("result: ");
    }
    let mut asker = Wire::signed_in(&address.parse().unwrap(), 1).await;
    for (name, games) in [("Zoë/1", 3), ("Cy", 2)] {
        eventually(async || {
            let answer = asker.call(Call::Request(Request::Career(name.into()))).await;
            matches!(answer, Response::Career(it) if it.standing.as_ref().is_some_and(|it| it.games == games))
        })
        .await;
    }
}

fn python_duels(folder: &std::path::Path, address: &str, flags: &[&str], rounds: &str) {
    let host = ["bot", "host", "--skill", "easy", "--server", address, "--rounds", rounds];
    let mut host = Running::start(arcade(folder, &host).args(flags));
    let code = host.line("room ");
    host.line("invite ");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py");
    let args = [script, &format!("ws://{address}/ws"), &code, "--rounds", rounds];
    let said = succeeds(Command::new("python3").args(args).env("no_proxy", "*"));
    assert_eq!(said.lines().count().to_string(), rounds);
    for line in said.lines() {
        let results = format!("{line} {}", host.line("result: "));
        assert!(
            ["win loss", "loss win", "draw draw"].iter().any(|it| results.ends_with(it)),
            "{results}"
        );
    }
}
