//! Moderating people: bans, kicks, names, lost keys and erasure, beside a running server.

use std::fs;

use arcade_client::{Credentials, Headless};
use arcade_protocol::{
    Call, Entry, Greeting, Period, Refusal, Request, Response, ServerMessage, Timestamp,
};
use arcade_server::BlockedWords;
use sqlx::{Executor, Row};

use crate::admin::{admin, rows};
use crate::scores::enter_runs;
use crate::support::*;

const HELLO: &str = r#"{"protocol": 2, "encoding": "bincode"}"#;

fn run(server: &TestServer, args: &[&str]) -> String {
    succeeds(&mut admin(server.folder.path(), args))
}

/// A duel that has started between keys 1 and 2. Their silence holds it up.
async fn duel(server: &TestServer, names: [&str; 2]) -> [Wire; 2] {
    let address = server.address();
    let (mut host, mut guest) = tokio::join!(
        Wire::named(&address, 1, Some(names[0])),
        Wire::named(&address, 2, Some(names[1]))
    );
    let code = host.enter(Entry::Host(dual())).await.code;
    guest.enter(Entry::Join(code)).await;
    [host, guest]
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ban_takes_all_of_a_players_names_and_their_match_at_once() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("Cheater", 9), ("Alt", 8), ("Third", 7)]).await;
    let mut other = server.wire(2).await;
    let own = other.finish_run().await;
    other.name(own, "Bea").await.unwrap();
    let [mut cheat, mut other] = duel(&server, ["Alt", "Bea"]).await;

    let told = run(&server, &["ban", "cheater", "--reason", "speed hack", "--until", "2999-01-31"]);

    let terms = "until 2999-01-31 00:00 UTC: speed hack";
    assert_eq!(told, format!("banned Cheater {terms}\nwith their other nicknames: Alt, Third\n"));
    let why = format!("You are banned on this server {terms}.");
    assert_eq!(cheat.refusal().await.to_string(), why);
    assert_eq!(other.result().await.placings.winner(), Some(arcade_games::SeatId::SECOND));
    assert!(rows(&server, Period::All).await.starts_with("Bea "));
    let disguised = Credentials { nickname: Some("Cheater_".into()), ..credentials(1) };
    let back = soon(Headless::new(server.address(), disguised).enter(Entry::Start(single()))).await;
    assert_eq!(back.unwrap_err().to_string(), why);
    assert_eq!(run(&server, &["bans"]), format!("player Cheater, Alt, Third {terms}\n"));

    run(&server, &["unban", "Third"]);

    assert!(rows(&server, Period::All).await.starts_with("Cheater 9, Alt 8, Third 7"));
    assert_eq!(run(&server, &["bans"]), "no bans\n");
    let log = run(&server, &["log"]);
    assert!(log.contains(&format!("the operator banned the player Cheater {terms}\n")), "{log}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_is_kicked_or_banned_and_its_neighbours_are_not() {
    let server =
        TestServer::with(|it| it.trusted_proxies = vec!["127.0.0.1".parse().unwrap()]).await;
    let (address, folder) = (server.address(), server.folder.path());
    let mut neighbour = Wire::forwarded(&address, "2001:db8:0:2::1", 2).await;
    let mut pest = Wire::forwarded(&address, "2001:db8:0:1::1", 1).await;
    run(&server, &["kick", "--address", "2001:db8:0:1::/64", "--reason", "calm down"]);
    assert_eq!(
        pest.refusal().await.to_string(),
        "The server's operator has put you out: calm down."
    );
    pest = Wire::forwarded(&address, "2001:db8:0:1::1", 1).await;

    assert_eq!(
        run(&server, &["ban", "--address", "2001:db8:0:1::7"]),
        "banned 2001:db8:0:1::/64\n"
    );

    let why = "Your address is banned on this server.";
    assert_eq!(pest.refusal().await.to_string(), why);
    let again = Wire::dial(&address, Some("2001:db8:0:1::9")).await.unwrap().say(HELLO).await;
    assert_eq!(again.1, Greeting::Refused(why.into()));
    assert_eq!(neighbour.sync().await, []);
    run(&server, &["unban", "--address", "2001:db8:0:1::1"]);
    Wire::forwarded(&address, "2001:db8:0:1::1", 1).await;
    for (args, why) in [
        (&["ban", "192.0.2.1"][..], "use --address 192.0.2.1"),
        (&["ban", "Bob", "--for", "7"], "such as 30m"),
        (&["ban", "Bob", "--until", "2001-01-01"], "has passed already"),
        (&["ban", "Bob", "--reason", "a\x1b[2J"], "invisible character"),
        (&["unban", "--address", "192.0.2.1"], "No ban is on 192.0.2.1/32"),
        (&["kick", "Bob"], "Bob is not here"),
        (&["--server", "example.org", "ban", "Bob"], "without --server"),
        (&["ban", "Bob", "--server=example.org"], "without --server"),
    ] {
        let complaint = fails(&mut admin(folder, args));
        assert!(complaint.contains(why), "{complaint}");
    }
    assert_eq!(succeeds(admin(folder, &["bans"]).env("ARCADE_SERVER", "example.org")), "no bans\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_is_the_same_in_any_notation() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::in_folder(folder.path(), "--trusted-proxy ::ffff:127.0.0.0/104");
    let run = |args: &[&str]| succeeds(&mut admin(folder.path(), args));
    assert_eq!(run(&["ban", "--address", "::ffff:203.0.113.7/128"]), "banned 203.0.113.7/32\n");
    run(&["ban", "--address", "[2001:db8:1:2::9]"]);

    for (client, is_banned) in [
        ("203.0.113.7", true),
        ("[::ffff:203.0.113.7]", true),
        ("[2001:db8:1:2::5]", true),
        ("[2001:db8:1:3::5]", false),
    ] {
        let wire = Wire::dial(&server.address, Some(client)).await.unwrap();
        let (_, greeting) = wire.say(r#"{"protocol": 2, "encoding": "json"}"#).await;
        let refusal = Greeting::Refused("Your address is banned on this server.".into());
        assert_eq!(greeting == refusal, is_banned, "{client}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_length_has_any_case_and_an_unban_claims_only_what_it_did() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("Ann", 5)]).await;
    let complaint = |args: &[&str]| fails(&mut admin(server.folder.path(), args));
    assert!(complaint(&["unban", "ann"]).contains("Ann is not banned"));
    assert_eq!(run(&server, &["log"]), "no actions\n");
    assert!(complaint(&["ban", "Ann", "--for", "6M"]).contains("minutes or months"));

    for (length, days) in [("7D", 7), ("2 Weeks", 14), ("48H", 2), ("P3D", 3)] {
        let end = || Timestamp(Timestamp::now().0 + days * 24 * 3600).date().to_string();
        let (earliest, told) = (end(), run(&server, &["ban", "Ann", "--for", length]));
        assert!(told.contains(&earliest) || told.contains(&end()), "{length}: {told}");
    }
    assert_eq!(run(&server, &["unban", "ann"]), "unbanned Ann\n");
    assert!(complaint(&["unban", "Ann"]).contains("Ann is not banned"));

    run(&server, &["ban", "--address", "192.0.2.1"]);
    run(&server, &["ban", "--address", "192.0.2.0/24"]);
    let told = run(&server, &["unban", "--address", "192.0.2.1"]);
    assert_eq!(told, "unbanned 192.0.2.1/32\nthe ban on 192.0.2.0/24 still covers it\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_is_refused_for_a_ban_a_word_or_the_cap_and_follows_a_renaming() {
    let server = TestServer::with(|it| {
        it.blocked_words = BlockedWords::from_file(b"turnip").unwrap();
        it.limits.nicknames_per_key = 2;
    })
    .await;
    enter_runs(&server, &[("Rude", 9), ("Ann", 5)]).await;
    run(&server, &["ban", "Unused", "--for", "2w"]);
    assert_eq!(run(&server, &["rename", "rude", "Polite"]), "renamed Rude to Polite\n");
    assert!(
        fails(&mut admin(server.folder.path(), &["rename", "Polite", "ANN"])).contains("in use")
    );
    assert_eq!(rows(&server, Period::All).await, "Polite 9, Ann 5");

    let mut wire = server.wire(1).await;
    let own = wire.finish_run().await;
    for (name, why) in [
        ("UNUSED", "That nickname is banned on this server until 2"),
        ("T_u_r_n_1_p", "has a word in it"),
        ("Third", "all the nicknames that this server allows"),
    ] {
        let refusal = wire.name(own, name).await.unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
    assert_eq!(wire.name(own, "Rude").await.unwrap().nickname, "Polite");
    run(&server, &["rename", "Polite", "Rude"]);
    assert!(run(&server, &["bans"]).ends_with("\nnickname Polite: renamed to Rude\n"));
    let [mut host, _guest] = duel(&server, ["7urnip", "Bea"]).await;
    assert_eq!(host.state().await.players[0].name, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_code_from_the_operator_gives_a_new_key_all_that_the_lost_one_had() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("Ann", 9)]).await;
    let earn = "INSERT INTO achievements SELECT id, 'snake-first', 1 FROM players";
    server.database().await.execute(earn).await.unwrap();
    let (before, lost) = (server.shelf(1).await, identity(1).key().fingerprint());
    let mut thief = server.wire(1).await;
    assert_eq!(run(&server, &["keys", "Ann"]), format!("nicknames Ann\nkey {lost}\n"));

    run(&server, &["drop-key", "Ann", &lost]);
    let issued = run(&server, &["pairing-code", "Ann"]);

    assert!(matches!(thief.refusal().await, Refusal::RoomClosed(_)));
    let refusal = refusal(soon(server.player(1).ask(Request::Shelf)).await);
    assert!(refusal.to_string().contains("has dropped this device's key"));
    let code = issued.split_whitespace().nth(1).unwrap().parse().unwrap();
    let pair = async |key| {
        Wire::signed_in(&server.address(), key).await.call(Call::Request(Request::Pair(code))).await
    };
    assert_eq!(pair(2).await, Response::Paired { nickname: Some("Ann".into()) });
    assert!(matches!(pair(3).await, Response::Refused(_)));
    assert_eq!(server.shelf(2).await, before);
    assert!(!run(&server, &["log"]).contains(&code.to_string()));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erased_player_is_in_no_table_of_the_database_and_in_none_of_its_bytes() {
    let mut server = TestServer::start().await;
    enter_runs(&server, &[("Formerly", 9), ("Metoo", 5)]).await;
    run(&server, &["rename", "Formerly", "Forgetme"]);
    run(&server, &["tournament", "open", "Cup"]);
    let check_in = Request::Tournament(
        arcade_protocol::TournamentId(1),
        arcade_protocol::TournamentAction::CheckIn,
    );
    Wire::named(&server.address(), 1, Some("Metoo")).await.call(Call::Request(check_in)).await;
    let mut solo = server.wire(1).await;
    solo.enter(Entry::Start(single())).await;
    let [_erased, mut other] = duel(&server, ["Forgetme", "Bea"]).await;
    let mut database = server.database().await;
    // A long replay fills pages of its own, which are freed whole.
    let lengthen = "PRAGMA secure_delete = ON; UPDATE replays
                    SET file = CAST(replace(hex(zeroblob(9000)), '00', 'Forgetme') AS BLOB)";
    assert_eq!(database.execute(lengthen).await.unwrap().rows_affected(), 2);
    let unsure = fails(&mut admin(server.folder.path(), &["erase", "Metoo"]));
    assert!(unsure.contains("Forgetme, Metoo for good"), "{unsure}");

    assert_eq!(run(&server, &["erase", "Metoo", "--yes"]), "erased Forgetme, Metoo\n");

    other
        .until(|it| matches!(it, ServerMessage::State(it) if it.players[0].left).then_some(()))
        .await;
    assert!(run(&server, &["log"]).contains("the operator renamed (erased) to (erased)\n"));
    assert!(run(&server, &["matches"]).contains("Bea beat Guest"));
    assert!(run(&server, &["tournament", "show", "1"]).contains("(removed)"));
    for table in ["runs", "replays", "saves", "bests", "match_replays"] {
        let count = sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {table}"));
        assert_eq!(database.fetch_one(count).await.unwrap().get::<i64, _>(0), 0, "{table}");
    }
    sqlx::Connection::close(database).await.unwrap();
    server.restart().await;
    for file in fs::read_dir(server.folder.path()).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        for trace in [&b"Forgetme"[..], b"Formerly", b"Metoo", &identity(1).key().0] {
            assert!(!bytes.windows(trace.len()).any(|it| it == trace), "{}", trace.escape_ascii());
        }
    }
}
