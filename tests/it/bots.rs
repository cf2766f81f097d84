//! What bot authors get: names, lockstep, and tournaments.

use std::path::Path;

use arcade_protocol::{Call, Entry, Replay, Response};
use serde_json::{Value, json};

use crate::admin::admin;
use crate::support::*;

/// What the host of a room in lockstep prints for each round, against so many `guests`.
fn experiment(folder: &Path, host: &str, guests: usize, rounds: usize) -> Vec<String> {
    let bot = |words: &str| {
        let mut command =
            arcade(folder, &["bot", "--skill", "easy", "--rounds", &rounds.to_string()]);
        Running::start(command.args(words.split(' ')))
    };
    let mut host = bot(&format!("host --lockstep {host}"));
    let (_, invite) = (host.line("room "), host.line("invite "));
    let _guests: Vec<_> = (0..guests).map(|_| bot(&format!("join {invite} --seed 2"))).collect();
    (0..rounds).map(|_| host.line("result: ")).collect()
}

#[test]
fn duels_and_parties_in_lockstep_come_out_the_same_from_the_same_seeds() {
    let folder = tempfile::tempdir().unwrap();
    // In real time these would take ten minutes, and they pass the limit on a connection's messages.
    let duels = experiment(folder.path(), "--seed 1", 1, 12);
    assert!(["win", "loss"].iter().all(|it| duels.contains(&it.to_string())));
    assert_eq!(experiment(folder.path(), "--seed 1", 1, 12), duels);
    assert_ne!(experiment(folder.path(), "--seed 3", 1, 12), duels);

    let parties = || experiment(folder.path(), "--seed 1 --players 2 --points 2", 1, 8);
    assert_eq!(parties(), parties());
}

#[tokio::test(flavor = "multi_thread")]
async fn lockstep_needs_the_operators_leave_and_lets_no_person_in() {
    let (folder, shared, allowed) =
        (tempfile::tempdir().unwrap(), Served::with(""), Served::with("--lockstep"));
    let host = |server: &Served| {
        arcade(folder.path(), &["bot", "host", "--lockstep", "--server", &server.host])
    };
    assert!(fails(&mut host(&shared)).contains("can allow it with --lockstep"));

    let mut bot = Running::start(&mut host(&allowed));

    let (code, mut person) =
        (bot.line("room ").parse().unwrap(), Wire::signed_in(&allowed.address, 1).await);
    for entry in [Entry::Join(code), Entry::Watch(code), Entry::Lockstep { setup: dual(), seed: 1 }]
    {
        let answer = person.call(Call::Enter(entry)).await;
        assert!(
            matches!(&answer, Response::Refused(why) if why.to_string().contains("lockstep")),
            "{answer:?}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_named_bot_keeps_its_name_and_is_told_if_it_is_somebody_elses() {
    let (server, [own, other]) =
        (TestServer::start().await, [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let address = server.address().to_string();
    let bot = |folder: &Path, way_in: &[&str]| {
        let mut command = arcade(folder, &["bot", "--name", "Hal 9000", "--server", &address]);
        command.args(way_in);
        command
    };
    for _ in 0..2 {
        let mut host = Running::start(&mut bot(own.path(), &["host"]));
        let code = host.line("room ").parse().unwrap();
        let seen = server.wire(1).await.enter(Entry::Watch(code)).await;
        assert_eq!(seen.state.players[0].label(), "Hal 9000 (bot)");
    }
    let link = succeeds(&mut admin(server.folder.path(), &["tournament", "open", "Cup"]));
    assert!(fails(&mut bot(other.path(), &["join", &link])).contains("belongs to another player"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hosting_bot_prints_an_invite_that_a_browser_opens() {
    let folder = tempfile::tempdir().unwrap();
    let host = |server: &Served| {
        let args = ["bot", "host", "--server", &server.host];
        let mut bot = Running::start(&mut arcade(folder.path(), &args));
        (bot.line("room "), bot.line("invite "))
    };
    let plain = Served::with("");
    let (code, invite) = host(&plain);
    assert_eq!(invite, format!("http://{}/{code}", plain.host));
    assert_eq!(http_get(&plain.host, &format!("/{code}")).await.0, 200);

    let (code, invite) = host(&Served::with("--public-url wss://arcade.test/games"));
    assert_eq!(invite, format!("https://arcade.test/games/{code}"));
}

#[test]
fn a_replays_result_is_given_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let verify = |file: &Path| -> Value {
        serde_json::from_str(&succeeds(
            arcade(folder.path(), &["replay", "verify", "--json"]).arg(file),
        ))
        .unwrap()
    };
    for file in crate::replays::recorded_games() {
        let (json, replay) =
            (verify(&file), Replay::from_bytes(&std::fs::read(&file).unwrap()).unwrap());
        let is_scored = replay.spec().seats == 1 || replay.spec().is_coop;
        let score = is_scored.then(|| replay.simulate().unwrap().record().score);
        assert_eq!([&json["ticks"], &json["score"]], [&json!(replay.ticks().0), &json!(score)]);
    }
    let duel =
        verify(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/release-1/duel.replay"));
    let winner = duel["winner"].as_u64().unwrap() as usize;
    assert_eq!([&duel["game"], &duel["players"][winner]["place"]], [&json!("snake"), &json!(1)]);
}

async fn bracket(address: &str) -> Value {
    serde_json::from_str(&http_get(address, "/api/v1/tournaments/1").await.1).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes over a minute"]
async fn thirteen_bots_play_to_a_champion_through_a_kill_of_the_server() {
    let (folder, owner) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let run =
        |args: &[&str]| succeeds(&mut admin(folder.path(), &[&["tournament"], args].concat()));
    // A duel that lasts longer is decided by its score.
    let flags = ["--max-match-seconds", "7"];
    let (server, address) = Running::server(folder.path(), &flags);
    let link = run(&["open", "Bot cup", "--best-of", "1"]);
    let mut bots: Vec<_> = (1..=13)
        .map(|number| {
            let args =
                ["bot", "join", &link, "--skill", "easy", "--name", &format!("Bot {number}")];
            let mut bot = Running::start(&mut arcade(owner.path(), &args));
            bot.line("checked in");
            bot
        })
        .collect();
    run(&["start", "1"]);
    let decided = |bracket: &Value| -> Vec<Value> {
        let matches = bracket["matches"].as_array().unwrap().iter();
        matches.filter(|it| it["decision"] == "played").cloned().collect()
    };
    let mut before = Vec::new();
    while before.len() < 2 {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        before = decided(&bracket(&address).await);
    }

    drop(server);
    let _server = Running::server(folder.path(), &[&flags[..], &["--listen", &address]].concat());

    let fates: Vec<String> = bots.iter_mut().map(|bot| bot.line("result: ")).collect();
    let count = |fate: &str| fates.iter().filter(|it| it.contains(fate)).count();
    assert_eq!(["Round 1", "Quarter", "Semi", "Final", "champion"].map(count), [5, 4, 2, 1, 1]);
    let (after, champion) =
        (bracket(&address).await, fates.iter().position(|it| it == "champion").unwrap());
    assert_eq!(after["tournament"]["champion"], format!("Bot {}", champion + 1));
    assert_eq!(decided(&after).len(), 12, "{}", run(&["show", "1"]));
    assert!(before.iter().all(|kept| decided(&after).contains(kept)));
}
