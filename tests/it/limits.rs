//! Each limit of the real server: what is past it is refused, and its neighbours are not.

use arcade_client::Headless;
use arcade_protocol::{
    Call, Cause, ClientMessage, Command, Entry, Identity, Refusal, Request, Response, RoomCode,
    RunId, Secret, TableQuery, Token, TournamentAction, TournamentId, codec,
};
use futures_util::SinkExt;
use futures_util::future::join_all;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::MaybeTlsStream;
use tokio_tungstenite::tungstenite::Message;

use crate::admin::admin;
use crate::support::*;

async fn limit_of(wire: &mut Wire, entry: Entry) -> String {
    wire.post(Call::Enter(entry)).await;
    match wire.refusal().await {
        Refusal::Limit(why) => why,
        other => panic!("no limit: {other:?}"),
    }
}

/// Sends all of `messages` in one write.
async fn burst(wire: &mut Wire, message: ClientMessage, count: usize) {
    for _ in 0..count {
        wire.socket.feed(Message::binary(codec::encode(&message))).await.unwrap();
    }
    wire.socket.flush().await.unwrap();
}

#[tokio::test]
async fn a_classroom_behind_one_address_meets_no_default_limit() {
    let server = &Served::with("");
    join_all((0..40).map(|pupil| async move {
        for _screen in 0..5 {
            server.wire(pupil).await;
        }
        let mut wire = server.wire(pupil).await;
        let run = wire.finish_run().await;
        wire.name(run, &format!("Pupil {pupil}")).await.unwrap();
        // Four seconds of auto play at its fastest, held up and then delivered at once.
        burst(&mut wire, ClientMessage::Probe(0), 800).await;
        wire.enter(Entry::Host(dual())).await;
    }))
    .await;
}

fn check_in(tournament: i64) -> Call {
    Call::Request(Request::Tournament(TournamentId(tournament), TournamentAction::CheckIn))
}

/// Each holds the connections that the screens do: the bracket's, a match's, and an entrant one more.
#[tokio::test(flavor = "multi_thread")]
async fn three_hundred_who_follow_a_tournament_keep_none_of_its_64_entrants_out() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let server = &Served::in_folder(folder.path(), "");
    succeeds(&mut admin(folder.path(), &["tournament", "open", "Cup"]));
    let connect = async |person: u16| {
        let mut secret = [0; 32];
        secret[..2].copy_from_slice(&person.to_le_bytes());
        let (identity, name) = (Identity::new(Secret(secret)), format!("P{person}"));
        Wire::signed_in_as(&server.address, identity, Some(&name)).await
    };
    let (entrants, followers, mut open) = (0..64, 64..364, Vec::new());
    for person in entrants.clone().chain(followers.clone()) {
        let mut wire = connect(person).await;
        let answer = wire.call(check_in(1)).await;
        assert_eq!(matches!(answer, Response::Bracket(_)), person < 64, "{answer:?}");
        open.push(wire);
    }
    // A minute of the web page's refreshing, and a minute's wrong codes for matches that are over.
    for _ in 0..300 * 12 {
        assert_eq!(http_get(&server.host, "/icon.svg").await.0, 200);
    }
    let mut latecomer = connect(64).await;
    for _ in 0..70 {
        latecomer.call(Call::Enter(Entry::Watch("K7M3X".parse().unwrap()))).await;
    }

    succeeds(&mut admin(folder.path(), &["tournament", "start", "1"]));
    let room_of = async |wire: &mut Wire| loop {
        let answer = wire.call(Call::Request(Request::Bracket(TournamentId(1)))).await;
        match answer {
            Response::Bracket(bracket) if let Some(room) = bracket.own_room() => break room,
            _ => tokio::time::sleep(std::time::Duration::from_millis(100)).await,
        }
    };
    let enter = async |person, entry| {
        let mut wire = connect(person).await;
        let answer = wire.call(Call::Enter(entry)).await;
        assert!(matches!(answer, Response::Entered(_)), "{person}: {answer:?}");
        wire
    };
    let watched = soon(room_of(&mut connect(0).await)).await;
    for person in followers {
        open.push(enter(person, Entry::Watch(watched)).await);
    }
    for person in entrants {
        let mut usher = connect(person).await;
        let room = soon(room_of(&mut usher)).await;
        open.extend([usher, enter(person, Entry::Join(room)).await]);
    }
}

#[tokio::test]
async fn a_refused_check_in_spends_no_allowance() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        Served::in_folder(folder.path(), "--new-players-per-hour 1 --new-nicknames-per-hour 1");
    for args in [["open", "Old cup"], ["cancel", "1"], ["open", "Cup"]] {
        succeeds(admin(folder.path(), &["tournament"]).args(args));
    }
    let mut answers = Vec::new();
    for (key, tournament) in [(1, 1), (2, 9), (3, 2), (4, 2)] {
        let mut wire = Wire::named(&server.address, key, Some(&format!("P{key}"))).await;
        answers.push(match wire.call(check_in(tournament)).await {
            Response::Bracket(_) => "in",
            Response::Refused(Refusal::Limit(_)) => "limit",
            _ => "refused",
        });
    }
    assert_eq!(answers, ["refused", "refused", "in", "limit"]);
}

#[tokio::test]
async fn a_full_server_says_so_stays_healthy_and_frees_its_places() {
    for (flag, status, why) in [
        ("--max-connections 2", 503, "The server is full"),
        ("--max-connections-per-address 2", 429, "from your address"),
    ] {
        let server = Served::with(flag);
        let (first, _second) = (server.wire(1).await, server.wire(2).await);

        let mut third = Headless::new(server.address.clone(), credentials(3));
        let told = soon(third.ask(Request::Matches)).await.unwrap_err().to_string();
        assert!(told.contains("it is busy") && told.contains(why), "{told}");
        let (answered, body) = http_get(&server.host, "/api/v1/boards").await;
        let body: serde_json::Value = serde_json::from_str(&body).unwrap();
        assert!(answered == status && body["error"].as_str().unwrap().contains(why), "{body}");
        assert_eq!(http_get(&server.host, "/healthz").await.0, 200);

        drop(first);
        server.until_metric("connections", 1).await;
        server.wire(3).await;
    }
}

#[tokio::test]
async fn http_requests_are_limited_apart_from_health_checks() {
    let server = Served::with("--http-requests-per-minute 2");
    let mut statuses = vec![];
    for path in ["/nothing", "/nothing", "/nothing", "/ws", "/healthz"] {
        statuses.push(http_get(&server.host, path).await.0);
    }
    assert_eq!(statuses, [404, 404, 429, 429, 200]);
    assert_eq!(server.refusals("http_rate").await, 2);
}

#[tokio::test]
async fn silence_a_slow_head_and_an_idle_keep_alive_all_run_out_of_time() {
    let server = &Served::with("--handshake-seconds 1 --idle-seconds 1000");
    let whole = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n";
    let http = join_all(["", &whole[..30], whole].map(|sent| async move {
        let mut stream = TcpStream::connect(&server.host).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        soon(tokio::io::copy(&mut stream, &mut tokio::io::sink())).await.unwrap() > 0
    }));
    let no_hello = async { Wire::dial(&server.address, None).await.unwrap().closed().await };
    let (answered, told) = tokio::join!(http, no_hello);
    assert_eq!((answered, told.as_str()), (vec![false, false, true], "no hello in time"));
    server.until_metric("connections", 0).await;
    assert_eq!(server.refusals("handshake").await, 4);
}

#[tokio::test]
async fn too_many_or_too_large_messages_close_the_connection() {
    let server = Served::with("--messages-per-second 5 --max-message-bytes 1024");
    let (mut many, mut large) = (server.wire(1).await, server.wire(2).await);
    burst(&mut many, ClientMessage::Probe(0), 100).await;
    assert_eq!(many.closed().await, "too many messages");
    large.socket.send(Message::binary(vec![0; 1025])).await.unwrap();
    assert!(large.closed().await.contains("over 1024 bytes"));
    assert_eq!(
        [server.refusals("message_rate").await, server.refusals("unreadable").await],
        [1, 1]
    );
}

#[tokio::test]
async fn each_request_of_a_burst_is_answered_or_refused() {
    for (flag, kind, least_answered) in [
        ("--requests-per-second 1", "request_rate", 4),
        ("--max-pending-requests 2", "pending_requests", 2),
    ] {
        let server = Served::with(flag);
        let mut wire = server.wire(1).await;
        burst(&mut wire, unnumbered(Call::Request(Request::Table(TableQuery::top("snake")))), 30)
            .await;
        let mut refused = 0;
        for _ in 0..30 {
            match wire.reply().await {
                Response::Table(_) => {}
                Response::Refused(Refusal::Limit(_)) => refused += 1,
                other => panic!("{other:?}"),
            }
        }
        assert!((1..=30 - least_answered).contains(&refused), "{flag}: {refused}");
        assert_eq!(server.refusals(kind).await, refused);
    }
}

#[tokio::test]
async fn unread_long_replays_are_limited_and_hold_no_short_one_up() {
    let server = TestServer::start().await;
    let mut reader = server.wire(1).await;
    for nickname in ["Long", "Short"] {
        let run = reader.finish_run().await;
        reader.name(run, nickname).await.unwrap();
    }
    let lengthen = sqlx::query("UPDATE replays SET file = zeroblob(4000000) WHERE run_id = 1");
    lengthen.execute(&mut server.database().await).await.unwrap();
    let ask = |run| unnumbered(Call::Request(Request::Replay(RunId(run))));
    let mut is_sent = async |run| {
        reader.send(ask(run)).await;
        match reader.reply().await {
            Response::Replay(_) => true,
            Response::Refused(Refusal::Limit(_)) => false,
            other => panic!("{other:?}"),
        }
    };
    let mut deaf = join_all([2; 4].map(|key| server.wire(key))).await;
    for wire in &mut deaf {
        wire.send(ask(1)).await;
        let MaybeTlsStream::Plain(tcp) = wire.socket.get_ref() else { panic!("no plain socket") };
        soon(tcp.peek(&mut [0])).await.unwrap();
    }

    assert!(!is_sent(1).await && is_sent(2).await);
    assert_eq!(http_get(&server.address().to_string(), "/api/v1/replays/1").await.0, 429);
    deaf.pop();
    eventually(async || is_sent(1).await).await;
}

#[tokio::test]
async fn rooms_are_limited_in_all_and_by_address_and_spectators_by_room() {
    let server = Served::with(
        "--trusted-proxy 127.0.0.1 --max-rooms 2 --max-rooms-per-address 1 \
         --new-rooms-per-minute 2 --max-spectators 0",
    );
    let from = async |ip| Wire::forwarded(&server.address, ip, 1).await;
    let (mut host, mut neighbour) = (from("192.0.2.1").await, from("192.0.2.1").await);
    let code = host.enter(Entry::Host(dual())).await.code;
    assert!(limit_of(&mut neighbour, Entry::Host(dual())).await.contains("open from your address"));
    assert!(limit_of(&mut neighbour, Entry::Watch(code)).await.contains("spectators"));
    host.enter(Entry::Host(dual())).await;
    assert!(limit_of(&mut host, Entry::Host(dual())).await.contains("new rooms"));

    let mut others = [from("192.0.2.2").await, from("192.0.2.3").await, from("192.0.2.4").await];
    others[0].enter(Entry::Host(dual())).await;
    others[1].enter(Entry::Host(dual())).await;
    assert!(limit_of(&mut others[2], Entry::Host(dual())).await.contains("no free room"));
}

#[tokio::test]
async fn guessing_codes_stops_joins_from_that_address_but_no_rejoin() {
    let server = Served::with("--trusted-proxy 127.0.0.1 --guesses-per-minute 2");
    let from = async |ip| Wire::forwarded(&server.address, ip, 1).await;
    let seated = from("2001:db8::1").await.enter(Entry::Host(dual())).await;
    let (code, token) = (seated.code, seated.token.unwrap());
    let wrong: RoomCode = "K7M3X".parse().unwrap();
    for entry in [Entry::Join(wrong), Entry::Watch(wrong)] {
        let mut guesser = from("2001:db8::2").await;
        guesser.post(Call::Enter(entry)).await;
        assert_eq!(guesser.refusal().await, Refusal::UnknownRoom(wrong));
    }
    let mut neighbour = from("2001:db8::3").await;
    assert!(limit_of(&mut neighbour, Entry::Join(code)).await.contains("wrong room codes"));
    neighbour.enter(Entry::Rejoin { code, token }).await;
    from("2001:db8:0:1::1").await.enter(Entry::Join(code)).await;
}

#[tokio::test]
async fn new_players_and_nicknames_are_limited_and_known_ones_are_not() {
    let server = Served::with(
        "--trusted-proxy 127.0.0.1 --new-players-per-hour 1 --new-nicknames-per-hour 1",
    );
    let from = async |ip, key| Wire::forwarded(&server.address, ip, key).await;
    let play = async |ip, key| from(ip, key).await.finish_run().await;
    let (first, second, elsewhere) =
        tokio::join!(play("192.0.2.1", 1), play("192.0.2.1", 1), play("192.0.2.2", 2));
    let mut wire = from("192.0.2.1", 1).await;
    wire.name(first, "Ann").await.unwrap();
    assert!(matches!(wire.name(second, "Bea").await, Err(Refusal::Limit(_))));
    wire.name(second, "Ann").await.unwrap();
    from("192.0.2.2", 2).await.name(elsewhere, "Bea").await.unwrap();

    let mut stranger = from("192.0.2.1", 3).await;
    assert!(limit_of(&mut stranger, Entry::Start(single())).await.contains("new players"));
    from("192.0.2.1", 2).await.enter(Entry::Start(single())).await;
}

#[tokio::test]
async fn a_variable_sets_a_limit_and_an_empty_one_is_unset() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arcade(folder.path(), &["serve", "--log", "error"]);
    for name in ["SERVER", "PUBLIC_URL", "LOG", "TRUSTED_PROXY", "MAX_ROOMS", "DEMOS"] {
        command.env(format!("ARCADE_{name}"), "");
    }
    let server = Served::start(command.env("ARCADE_MAX_MATCH_SECONDS", "1"));
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    wire.keys(&seated, 20, &[]).await;
    let ending = wire.result().await;
    assert!(ending.cause == Cause::TimeUp && ending.run.is_some());

    for (name, value, why) in [
        ("ARCADE_MAX_ROOMS", "0", "--max-rooms"),
        ("ARCADE_TRUSTED_PROXY", "127.0.0.1, proxy", "\"proxy\" is no IP address"),
    ] {
        assert!(fails(arcade(folder.path(), &["serve"]).env(name, value)).contains(why));
    }
}

#[test]
fn the_manual_has_each_flag_with_its_default_and_each_flag_has_its_variable() {
    let (folder, manual) =
        (tempfile::tempdir().unwrap(), include_str!("../../docs/hosts/limits.md"));
    let help = succeeds(&mut arcade(folder.path(), &["serve", "--help"]));
    let limits = help.split("Limits:").nth(1).unwrap().split("\n\n").next().unwrap();
    let entries: Vec<&str> = limits.split(" --").skip(1).collect();
    assert!(entries.len() > 10, "{help}");
    for entry in entries {
        let flag = entry.split(' ').next().unwrap();
        let default = entry.split("[default: ").nth(1).unwrap().split(']').next().unwrap();
        assert!(entry.contains(&format!("ARCADE_{}=", flag.to_uppercase().replace('-', "_"))));
        assert!(manual.contains(&format!("| `--{flag}` | {default} |")), "{flag}: {default}");
    }
}

#[tokio::test]
async fn the_metrics_count_a_duels_steps_once_and_stay_off_the_public_port() {
    let server = Served::with("--max-match-seconds 1");
    let (mut host, mut guest) = (server.wire(1).await, server.wire(2).await);
    let code = host.enter(Entry::Host(dual())).await.code;
    guest.enter(Entry::Join(code)).await;
    // Probes, since a silent duellist is dropped.
    let play = async |wire: &mut Wire| {
        eventually(async || {
            wire.send(ClientMessage::Probe(0)).await;
            server.metric("steps_total").await == Some(10.)
        })
        .await;
        wire.result().await
    };
    tokio::join!(play(&mut host), play(&mut guest));
    for (name, value) in [
        ("connections", 2.),
        ("rooms", 1.),
        ("steps_total", 10.),
        ("tick_lateness_seconds_count", 10.),
    ] {
        assert_eq!(server.metric(name).await, Some(value), "{name}");
    }
    host.post(Call::Request(Request::SkipName(Token([0; 16])))).await;
    eventually(async || server.metric("write_seconds_count").await > Some(0.)).await;
    host.command(Command::Leave).await;
    guest.command(Command::Leave).await;
    server.until_metric("rooms", 0).await;
    assert_eq!(http_get(&server.host, "/metrics").await.0, 404);
}

#[tokio::test]
async fn a_key_and_an_address_add_runs_no_faster_than_their_limits_and_lose_none() {
    let server = Served::with(
        "--trusted-proxy 127.0.0.1 --runs-per-minute-per-key 1 --runs-per-minute-per-address 3",
    );
    let from = async |ip, key| Wire::forwarded(&server.address, ip, key).await;
    let (mut first, mut second) = (from("192.0.2.1", 1).await, from("192.0.2.1", 1).await);
    tokio::join!(first.finish_run(), second.finish_run());
    assert_eq!(first.shelf().await.unnamed.len(), 2, "a run that has begun is stored");
    first.command(Command::Restart).await;
    assert!(first.refusal().await.to_string().contains("Too many runs"));
    assert!(
        limit_of(&mut from("192.0.2.2", 1).await, Entry::Start(single())).await.contains("runs")
    );

    from("192.0.2.1", 2).await.finish_run().await;
    let mut neighbour = from("192.0.2.1", 3).await;
    assert!(limit_of(&mut neighbour, Entry::Start(single())).await.contains("from your address"));
    neighbour.enter(Entry::Host(dual())).await;
    from("192.0.2.2", 3).await.finish_run().await;
}
