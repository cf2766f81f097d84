//! The routes under `/api/v1`.

use arcade_protocol::{Cause, Period, Replay, TableQuery};
use serde_json::{Value, json};
use sqlx::Executor;

use super::{MARKUP, ask, busy_server, get};
use crate::support::*;

/// Takes each row's `replay_url` out, which only the API has.
fn take_links(table: &mut Value) -> Vec<Value> {
    let rows = table["rows"].as_array_mut().unwrap().iter_mut();
    rows.map(|row| row.as_object_mut().unwrap().shift_remove("replay_url").unwrap()).collect()
}

async fn scores(server: &TestServer, args: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arcade(folder.path(), &["scores", "--json"]);
    command.arg("--server").arg(server.address().to_string()).args(args);
    let printed = tokio::task::spawn_blocking(move || succeeds(&mut command));
    serde_json::from_str(&printed.await.unwrap()).unwrap()
}

#[tokio::test]
async fn the_api_the_command_and_the_socket_agree_row_for_row() {
    let server = busy_server().await;
    let top = || TableQuery::top("snake");
    let around = TableQuery { around: Some("가 나".into()), limit: Some(3), ..top() };
    let page = TableQuery { offset: 4, limit: Some(2), ..top() };
    let week = TableQuery { period: Period::Week, ..top() };
    let today = TableQuery { period: Period::Day, offset: 4, ..top() };
    #[rustfmt::skip]
    let views: [(_, &[_], _, &[_], _); 6] = [
        ("", &[], top(), &["Old", "Ada", "가 나", MARKUP, "e"], true),
        ("offset=4&limit=2", &["--offset=4", "--limit=2"], page, &["e", "f"], true),
        ("offset=7", &["--offset=7"], TableQuery { offset: 7, ..top() }, &[], false),
        ("period=week", &["--period=week"], week, &["Ada", "가 나", MARKUP, "e", "f"], true),
        ("period=day&offset=4", &["--period=day", "--offset=4"], today, &["f", "g"], false),
        ("around=%EA%B0%80+%EB%82%98&limit=3", &["--around=가 나", "--limit=3"], around, &["Ada", "가 나", MARKUP], true),
    ];
    for (query, args, request, nicknames, more) in views {
        let mut table = get(&server, &format!("/api/v1/boards/snake?{query}")).await.json();
        take_links(&mut table);
        let rows = table["rows"].as_array().unwrap();
        assert_eq!(rows.iter().map(|row| &row["nickname"]).collect::<Vec<_>>(), nicknames);
        assert_eq!(table["more"], more, "{query}");
        assert_eq!(table, server.table(request).await.to_json(), "{query}");
        assert_eq!(table, scores(&server, &[&["snake"], args].concat()).await, "{query}");
    }

    let mut all = get(&server, "/api/v1/boards?period=week&limit=1").await.json();
    all["boards"].as_array_mut().unwrap().iter_mut().for_each(|table| drop(take_links(table)));
    assert_eq!(all["boards"].as_array().unwrap().len(), arcade_games::boards().count());
    assert_eq!(all["boards"][1]["rows"][0]["extras"], json!({"cadets": 8, "kills": 6, "level": 2}));
    assert_eq!(all, scores(&server, &["--period=week", "--limit=1"]).await);
}

#[tokio::test]
async fn a_rows_link_downloads_the_replay_of_its_run() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let run = wire.finish_run().await;
    server.shelf(1).await;
    assert_eq!(get(&server, "/api/v1/replays/1").await.status(), 404, "it has no nickname yet");
    wire.name(run, "Ada").await.unwrap();

    let row = get(&server, "/api/v1/boards/snake").await.json()["rows"][0].take();
    let download = get(&server, row["replay"].as_str().unwrap()).await;
    assert_eq!(download.header("content-disposition"), "attachment; filename=\"arcade-1.replay\"");
    let replay = Replay::from_bytes(download.0.body()).unwrap();
    let record = replay.simulate().unwrap().record();
    assert_eq!(replay.cause(), Some(Cause::Rules));
    assert_eq!(json!([record.score, record.time_ms]), json!([row["score"], row["time_ms"]]));

    server.database().await.execute("DELETE FROM replays").await.unwrap();
    assert_eq!(get(&server, "/api/v1/boards/snake").await.json()["rows"][0]["replay"], Value::Null);
    assert_eq!(get(&server, "/api/v1/replays/1").await.status(), 404);
}

#[tokio::test]
async fn an_error_is_json_with_the_right_status_and_names_its_cause() {
    let server = TestServer::start().await;
    for (request, status, cause) in [
        ("GET /api/v1/boards/pong", 404, "The boards are: snake, trek"),
        ("GET /api/v1/boards/%1B%5B2J", 404, "no board \"\u{FFFD}[2J\""),
        ("GET /api/v1/boards/%FF", 400, "UTF-8"),
        ("GET /api/v1/boards/snake?period=year", 400, "all, week or day"),
        ("GET /api/v1/boards/snake?limit=0", 400, "limit is a whole number from 1 to 100"),
        ("GET /api/v1/boards/snake?limit=101", 400, "\"101\""),
        ("GET /api/v1/boards/snake?offset=-1", 400, "offset is a whole number"),
        ("GET /api/v1/boards/snake?limit=1&limit=2", 400, "limit is given more than once"),
        ("GET /api/v1/boards/snake?page=2", 400, "no parameter \"page\""),
        ("GET /api/v1/boards/snake?around=a&offset=0", 400, "not both"),
        ("GET /api/v1/boards/snake?around=Nobody", 404, "\"Nobody\" is not in this ranking"),
        ("GET /api/v1/boards?around=a", 400, "one board"),
        ("GET /api/v1/replays/7", 404, "no replay of run 7"),
        ("GET /api/v1/replays/seven", 400, "\"seven\" is not the id"),
        ("GET /api/v1/replays/99999999999999999999", 400, "not the id"),
        ("GET /api/v2/boards", 404, "nothing at /api/v2/boards"),
        ("GET /nowhere", 404, "nothing at /nowhere"),
        ("POST /api/v1/boards/snake", 405, "POST is not allowed"),
        ("DELETE /", 405, "Use GET"),
    ] {
        let (method, path) = request.split_once(' ').unwrap();
        let answer = ask(&server, method, path, &[]).await;
        let error = answer.json()["error"].take();
        assert!(error.as_str().unwrap().contains(cause), "{request}: {error}");
        assert_eq!(answer.status(), status, "{request}");
        assert_eq!(answer.header("allow").contains("GET"), status == 405, "{request}");
    }
}

#[tokio::test]
async fn a_database_that_cannot_be_read_is_a_503() {
    let server = TestServer::start().await;
    server.database().await.execute("DROP TABLE bests").await.unwrap();
    for path in ["/api/v1/boards", "/"] {
        let answer = get(&server, path).await;
        assert_eq!(answer.status(), 503);
        assert!(answer.text().contains("no such table: bests"), "{}", answer.text());
    }
}

#[tokio::test]
async fn any_origin_may_read_the_api_and_its_errors() {
    let server = TestServer::start().await;
    let origin = ("origin", "https://example.org");
    for path in ["/api/v1/boards", "/api/v1/boards/pong", "/api/v1/openapi.json", "/api/v1/x"] {
        let answer = ask(&server, "GET", path, &[origin]).await;
        assert_eq!(answer.header("access-control-allow-origin"), "*", "{path}");
    }
    let preflight = [origin, ("access-control-request-method", "GET")];
    let answer = ask(&server, "OPTIONS", "/api/v1/boards", &preflight).await;
    assert_eq!((answer.status(), answer.header("access-control-allow-methods")), (200, "GET,HEAD"));
    assert_eq!(ask(&server, "GET", "/", &[origin]).await.header("access-control-allow-origin"), "");
}

#[tokio::test]
async fn a_replays_url_is_relative_to_the_answers_own() {
    let server = busy_server().await;
    let mut all = get(&server, "/api/v1/boards?limit=1").await.json();
    assert_eq!(take_links(&mut all["boards"][0]), ["replays/2"]);
    let mut one = get(&server, "/api/v1/boards/snake?limit=1").await.json();
    assert_eq!(take_links(&mut one), ["../replays/2"]);
}
