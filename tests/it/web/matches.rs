//! Stored matches, ratings and players: what each route shows, and to whom.

use std::time::Duration;

use arcade_games::{Setup, party};
use arcade_protocol::{
    Call, ClientMessage, Command, Entry, HistoryQuery, HistoryScope, LobbyCall, MatchId, Period,
    Refusal, Replay, Request, Response, ServerMessage, TableQuery,
};
use serde_json::{Value, json};
use sqlx::Executor;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;

use super::{MARKUP, busy_server, duel, enter, get, list_everybody, named};
use crate::support::*;

pub(super) async fn api(server: &TestServer, route: &str) -> Value {
    get(server, &format!("/api/v1/{route}")).await.json()
}

pub(super) fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().clone()).collect()
}

/// What `arcade` prints, beside the running server.
pub(super) async fn run(server: &TestServer, arguments: &[&str]) -> String {
    let mut command = arcade(server.folder.path(), arguments);
    let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Two clients in the countdown of a quick match.
async fn meet(server: &TestServer, [first, second]: [(u8, &str); 2]) -> [Wire; 2] {
    let seat = async |(key, nickname)| {
        let mut wire = Wire::named(&server.address(), key, Some(nickname)).await;
        wire.enter(Entry::Quick(dual())).await;
        wire
    };
    [seat(first).await, seat(second).await]
}

#[tokio::test]
async fn a_quick_match_is_stored_and_rated_once() {
    let mut server = TestServer::start().await;
    let [mut ada, mut other] = meet(&server, [(1, "Ada"), (2, "=1+1")]).await;
    tokio::time::sleep(Duration::from_millis(1500)).await;
    tokio::join!(ada.sync(), other.sync());
    other.until(|it| matches!(it, ServerMessage::Delta(_)).then_some(())).await;
    other.command(Command::Leave).await;
    ada.result().await;
    server.shelf(1).await;
    let is_rating = |it: &_| matches!(it, ServerMessage::State(it) if matches!(&it.occasion, arcade_protocol::Occasion::Duel(it) if it.changes.is_some()));
    let told = ada.sync().await;
    assert!(told.len() == 1 && is_rating(&told[0]), "only the rating follows the result: {told:?}");
    server.restart().await;

    let matches = api(&server, "matches").await["matches"].clone();
    assert_eq!(
        json!([column(&matches, "/cause"), column(&matches, "/rated")]),
        json!([["forfeit"], [true]])
    );
    let players = &matches[0]["players"];
    let columns = ["/nickname", "/place", "/rating", "/change"].map(|it| column(players, it));
    assert_eq!(json!(columns), json!([["Ada", "=1+1"], [1, 2], [1662, 1338], [162, -162]]));
    let player = api(&server, "players/ADA").await;
    assert_eq!(
        json!([player["rating"], player["matches"], player["standing"]["rank"]]),
        json!([1662, 1, null])
    );
    assert_eq!(
        player["head_to_head"],
        json!([{"nickname": "=1+1", "wins": 1, "losses": 0, "draws": 0}])
    );
    let replay =
        get(&server, &format!("/api/v1/{}", matches[0]["replay_url"].as_str().unwrap())).await;
    assert_eq!(Replay::from_bytes(replay.0.body()).unwrap().names(), ["Ada", "=1+1"]);
    assert!(
        get(&server, "/api/v1/matches?format=csv")
            .await
            .text()
            .ends_with(",2,'=1+1,false,1338,-162\r\n")
    );
}

#[tokio::test]
async fn an_unlisted_duel_is_for_its_players_and_the_operator_alone() {
    let server = TestServer::start().await;
    enter(&server, &[("snake", "Sibling", 1, 0)]).await;
    duel(&server, ["Ada", "Bo"], false).await;

    assert_eq!(api(&server, "matches").await, json!({"matches": [], "more": false}));
    for route in ["matches/1", "matches/1/replay"] {
        let (hidden, absent) =
            (api(&server, route).await, api(&server, &route.replace('1', "2")).await);
        assert_eq!(hidden.to_string().replace('1', "2"), absent.to_string());
    }
    let player = api(&server, "players/Ada").await;
    assert_eq!(
        json!([player["rating"], player["matches"], player["recent"]]),
        json!([null, 0, []])
    );
    let pages = [player.to_string(), get(&server, "/player?name=Ada").await.text().into()];
    assert!(
        pages.iter().all(|page| !page.contains(">Bo<")
            && !page.contains("\"Bo")
            && !page.contains("Sibling"))
    );

    let own = Request::History(HistoryQuery { of: HistoryScope::Own, before: None, limit: 9 });
    for (key, may_see) in [(1, true), (2, true), (3, false)] {
        let mut wire = Wire::signed_in(&server.address(), key).await;
        let Response::History(page) = wire.call(Call::Request(own.clone())).await else { panic!() };
        let Response::Career(ada) = wire.call(Call::Request(Request::Career("Ada".into()))).await
        else {
            panic!()
        };
        let replay = wire.call(Call::Request(Request::MatchReplay(MatchId(1)))).await;
        assert_eq!(
            (page.items.len(), matches!(replay, Response::Replay(_))),
            (may_see.into(), may_see)
        );
        assert_eq!((ada.recent.len(), ada.rivals.len()), ((key == 1).into(), (key == 1).into()));
    }

    assert!(
        run(&server, &["admin", "matches"])
            .await
            .ends_with("unlisted duel, forfeit: Ada beat Bo\n")
    );
    let file = server.folder.path().join("duel.replay").display().to_string();
    run(&server, &["admin", "match-replay", "1", &file]).await;
    run(&server, &["replay", "verify", &file]).await;

    run(&server, &["admin", "release", "Ada"]).await;
    let mut heir = server.wire(3).await;
    let token = heir.finish_run().await;
    heir.name(token, "Ada").await.unwrap();
    let ask = Call::Request(Request::Career("Ada".into()));
    let Response::Career(ada) = Wire::signed_in(&server.address(), 3).await.call(ask).await else {
        panic!()
    };
    assert!(ada.is_own && ada.recent.is_empty() && ada.rivals.is_empty(), "{ada:?}");
}

#[tokio::test]
async fn a_name_in_a_match_belongs_to_its_key_and_whoever_cannot_have_it_is_told() {
    let server = TestServer::start().await;
    let address = server.address();
    // These two sign in while the name is still free.
    let (mut late, mut twin) =
        (Wire::named(&address, 2, Some("ada")).await, Wire::named(&address, 1, Some("Ada")).await);
    let mut ada = named(&server, 1, "Ada");
    soon(ada.enter(Entry::Host(Setup::Party(party::Setup::default())))).await.unwrap();
    let join = Call::Enter(Entry::Join(ada.session.play().unwrap().code()));
    for (wire, cause) in [(&mut late, "belongs to another player"), (&mut twin, "already goes by")]
    {
        wire.send(ClientMessage::Call { id: Default::default(), call: join.clone() }).await;
        assert!(matches!(wire.next().await, ServerMessage::Warning(why) if why.contains(cause)));
        wire.until(|it| matches!(it, ServerMessage::Reply { .. }).then_some(())).await;
    }
    let labels = in_play(&mut ada, |play| {
        let present = play.state().players.iter().filter(|it| !it.left);
        Some(present.map(|it| it.label()).collect::<Vec<_>>()).filter(|labels| labels.len() == 3)
    });
    assert_eq!(labels.await, ["Ada", "Guest 2", "Guest 3"]);

    let seat = arcade_games::SeatId::SECOND;
    let rename = |nickname: &str| Call::Lobby(LobbyCall::Name { seat, nickname: nickname.into() });
    assert!(matches!(late.call(rename("Bo")).await, Response::Seats(_)));
    let mut third = server.wire(3).await;
    let token = third.finish_run().await;
    for nickname in ["Ada", "Bo"] {
        assert!(matches!(third.name(token, nickname).await, Err(Refusal::Nickname(_))));
    }
}

#[tokio::test]
async fn a_ban_takes_a_name_out_of_matches_ladders_and_pages_and_an_unban_restores_it() {
    let server = TestServer::start().await;
    duel(&server, ["Ada", MARKUP], true).await;
    list_everybody(&server).await;
    let page = get(&server, "/").await;
    assert!(
        page.text().contains("player?name=%3Cimg%20src%3Dx%3E") && !page.text().contains("<img")
    );
    for (action, names, status) in
        [("ban", json!([null, MARKUP]), 404), ("unban", json!(["Ada", MARKUP]), 200)]
    {
        run(&server, &["admin", action, "Ada"]).await;
        assert_eq!(column(&api(&server, "matches/1").await["players"], "/nickname"), names);
        let listed = api(&server, "ratings").await["ratings"].to_string().contains("Ada");
        assert_eq!(listed, status == 200);
        for path in ["/api/v1/players/Ada", "/player?name=Ada", "/api/v1/matches/1/replay"] {
            assert_eq!(get(&server, path).await.status(), status, "{path}");
        }
    }
}

#[tokio::test]
async fn old_matches_and_replays_go_and_their_counts_stay() {
    let mut server = TestServer::with(|config| {
        (config.limits.kept_matches, config.limits.recent_replay_bytes) = (2, 1);
    })
    .await;
    for opponent in [(1, "Ada"), (3, "Cy"), (4, "Di")] {
        let mut wires = meet(&server, [opponent, (2, "Bo")]).await;
        wires[1].command(Command::Leave).await;
        wires[0].result().await;
    }
    server.restart().await;
    eventually(async || column(&api(&server, "matches").await["matches"], "/id") == json!([3, 2]))
        .await;
    let matches = &api(&server, "matches?player=Bo").await["matches"];
    assert_eq!(column(matches, "/replay_url"), json!(["matches/3/replay", null]));
    assert_eq!(column(matches, "/rated"), json!([false, false]), "they never began");
    let pages = [api(&server, "matches?limit=1").await, api(&server, "matches?before=3").await];
    assert_eq!(
        json!([column(&json!(pages), "/matches/0/id"), column(&json!(pages), "/more")]),
        json!([[3, 2], [true, false]])
    );
    assert_eq!(api(&server, "players/Bo").await["matches"], 3);
}

async fn listen(server: &TestServer, head: &str) -> Lines<BufReader<TcpStream>> {
    let address = server.address();
    let mut stream = TcpStream::connect(address.authority(address.ports()[0])).await.unwrap();
    let request = format!("GET /api/v1/events HTTP/1.1\r\nhost: localhost\r\n{head}\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    BufReader::new(stream).lines()
}

/// The rest of the next line that starts so.
async fn field(stream: &mut Lines<BufReader<TcpStream>>, start: &str) -> String {
    loop {
        let line = soon(stream.next_line()).await.unwrap().expect("the stream should go on");
        if let Some(rest) = line.strip_prefix(start) {
            return rest.into();
        }
    }
}

#[tokio::test]
async fn the_stream_tells_public_results_and_can_be_taken_up_again() {
    let mut server = TestServer::start().await;
    let mut stream = listen(&server, "").await;
    assert_eq!(field(&mut stream, "content-type: ").await, "text/event-stream");
    assert_eq!(field(&mut stream, "id: ").await, "0");
    duel(&server, ["Ada", "Bo"], false).await;
    enter(&server, &[("snake", "Ada", 7, 0)]).await;
    duel(&server, ["Ada", "Bo"], true).await;
    for (event, route) in [("run", "runs/1"), ("match", "matches/2")] {
        assert_eq!(field(&mut stream, "event: ").await, event);
        let expected = api(&server, route).await.to_string().replace("../", "");
        assert_eq!(field(&mut stream, "data: ").await, expected);
    }

    server.restart().await;
    let mut streams = Vec::new();
    for _ in 0..8 {
        streams.push(listen(&server, "last-event-id: 1\r\n").await);
        assert_eq!(field(streams.last_mut().unwrap(), "event: ").await, "match");
    }
    assert_eq!(field(&mut listen(&server, "").await, "HTTP/1.1 ").await, "429 Too Many Requests");
}

#[tokio::test]
async fn a_browsers_stream_that_cannot_be_served_now_is_told_to_come_back() {
    let full = TestServer::with(|config| config.limits.connections = 1).await;
    let mut open = listen(&full, "").await;
    field(&mut open, "id: ").await;
    let broken = TestServer::start().await;
    broken.database().await.execute("ALTER TABLE results RENAME TO gone").await.unwrap();
    for server in [&full, &broken] {
        let status = field(&mut listen(server, "").await, "HTTP/1.1 ").await;
        assert_eq!(status, "503 Service Unavailable");
        let mut stream = listen(server, "accept: text/event-stream\r\n").await;
        assert_eq!(field(&mut stream, "HTTP/1.1 ").await, "200 OK");
        assert_eq!(field(&mut stream, "content-type: ").await, "text/event-stream");
        assert_eq!(field(&mut stream, "retry: ").await, "5000");
    }
}

#[tokio::test]
async fn a_sheet_keeps_nicknames_as_text_and_a_past_day_has_its_table() {
    let server = TestServer::start().await;
    let runs = [
        ("snake", "=1+1", 9, 0),
        ("snake", "가, \"나\"", 8, 0),
        ("trek", "007", 2, 0),
        ("snake", "Old", 7, 8),
    ];
    enter(&server, &runs).await;
    let (sheet, address) =
        (get(&server, "/api/v1/boards?format=csv").await, server.address().to_string());
    assert_eq!(sheet.header("content-type"), "text/csv; charset=utf-8");
    assert_eq!(run(&server, &["scores", "--csv", "--server", &address]).await, sheet.text());
    let starts = [
        "\u{feff}board,period,rank,nickname,score,time_ms,date,id,cadets,kills,level",
        "snake,all,1,'=1+1,9,",
        "snake,all,2,\"가, \"\"나\"\"\",8,",
        "snake,all,3,Old",
        "trek,all,1,'007,2,",
    ];
    assert!(
        sheet.text().split("\r\n").zip(starts).all(|(line, start)| line.starts_with(start)),
        "{}",
        sheet.text()
    );

    let date = api(&server, "runs/4").await["date"].as_str().unwrap()[..10].to_owned();
    for query in ["", "&period=week"] {
        let table = api(&server, &format!("boards/snake?date={date}{query}")).await;
        assert_eq!(column(&table["rows"], "/nickname"), json!(["Old"]));
    }
    assert!(run(&server, &["scores", "snake", "--date", &date]).await.contains(" Old "));
    assert_eq!(get(&server, &format!("/api/v1/boards?date={date}&period=all")).await.status(), 400);
}

#[tokio::test]
async fn past_periods_that_a_release_has_pruned_come_back() {
    let mut server = busy_server().await;
    let date = api(&server, "runs/2").await["date"].as_str().unwrap()[..10].to_owned();
    let migration = include_str!("../../../migrations/sqlite/0004_matches_and_dailies.sql");
    let (mut database, backfill) =
        (server.database().await, migration.split("again.\n").last().unwrap());
    database.execute("DELETE FROM bests WHERE days > 0 AND run_id = 2").await.unwrap();
    database.execute(backfill).await.unwrap();
    server.restart().await;
    for period in ["day", "week"] {
        let table = api(&server, &format!("boards/snake?date={date}&period={period}")).await;
        assert_eq!(column(&table["rows"], "/nickname"), json!(["Old"]));
    }
    assert_eq!(
        server
            .table(TableQuery { period: Period::Day, limit: Some(9), ..TableQuery::top("snake") })
            .await
            .rows
            .len(),
        6
    );
}

#[tokio::test]
#[ignore = "needs half a minute"]
async fn a_quiet_stream_outlives_the_limit_on_idle_connections() {
    let server = TestServer::with(|config| config.limits.idle = Duration::from_secs(8)).await;
    let mut stream = listen(&server, "").await;
    field(&mut stream, ": quiet").await;
    tokio::time::sleep(Duration::from_secs(5)).await;
    enter(&server, &[("snake", "Ada", 7, 0)]).await;
    assert_eq!(field(&mut stream, "event: ").await, "run");
}
