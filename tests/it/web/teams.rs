//! Teams' tables and runs, on every way out of the server.

use arcade_protocol::{Call, HistoryQuery, HistoryScope, Request, Response, TableQuery, Timestamp};
use serde_json::{Value, json};

use super::matches::{api, column, run};
use super::{MARKUP, get};
use crate::support::team_runs::{self, LONG_NAMES};
use crate::support::*;

/// Has `server` store these runs: see [`team_runs::spool`].
pub(super) async fn add(server: &mut TestServer, runs: &[(&[&str], i32, bool)]) {
    team_runs::spool(server.folder.path(), Timestamp::now(), runs);
    server.restart().await;
    let player = format!("/api/v1/players/{}", runs[0].0[0]);
    soon(async { while get(server, &player).await.status() != 200 {} }).await;
}

async fn server() -> TestServer {
    let mut server = TestServer::start().await;
    let runs: [(&[_], _, _); 4] = [
        (&["Ada", "Bo, Jr", "Cy"], 900, true),
        (&["=1+1", MARKUP, "Cy"], 700, true),
        (&LONG_NAMES, 123_450, true),
        (&["Ada", "Cy"], 50, false),
    ];
    add(&mut server, &runs).await;
    server
}

async fn scores(server: &TestServer, arguments: &[&str]) -> String {
    let address = server.address().to_string();
    run(server, &[&["scores", "--server", &address], arguments].concat()).await
}

#[tokio::test]
async fn the_api_and_the_command_name_the_team() {
    let server = server().await;
    let mut table = api(&server, "boards/trek-fleet-3?around=ada&limit=1").await;
    let row = table["rows"][0].as_object_mut().unwrap();
    assert_eq!(row.shift_remove("replay_url").unwrap(), "../matches/1/replay");
    assert_eq!(row["nickname"], "Ada, Bo, Jr, Cy");
    assert_eq!(column(&row["members"], "/nickname"), json!(["Ada", "Bo, Jr", "Cy"]));
    let replay = get(&server, row["replay"].as_str().unwrap()).await;
    assert_eq!(replay.0.body(), team_runs::REPLAY);
    let printed = scores(&server, &["trek-fleet-3", "--json", "--limit=1"]).await;
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), table);

    let printed = serde_json::from_str(&scores(&server, &["--json"]).await).unwrap();
    for all in [api(&server, "boards").await, printed] {
        assert_eq!(all["boards"].as_array().unwrap().len(), arcade_games::boards().count());
        assert_eq!(column(&all["team_boards"], "/board"), json!(["trek-fleet-3", "trek-fleet-8"]));
    }
    let sheet = get(&server, "/api/v1/boards/trek-fleet-3?format=csv").await;
    assert!(sheet.text().contains(",2,\"'=1+1, <img") && sheet.text().ends_with(",m2,12\r\n"));
    assert_eq!(sheet.text(), scores(&server, &["trek-fleet-3", "--csv"]).await);
    assert_eq!(scores(&server, &["--csv"]).await.lines().count(), 1);

    let matches = api(&server, "matches?limit=2").await["matches"].take();
    assert_eq!(column(&matches, "/team/board"), json!([null, "trek-fleet-8"]));
    assert_eq!(column(&matches, "/team/score"), json!([50, 123_450]));
    let sheet = get(&server, "/api/v1/matches?format=csv").await;
    assert!(sheet.text().ends_with(",Cy,false,,,trek-fleet-3,900\r\n"));
}

#[tokio::test]
async fn the_pages_name_the_team_and_keep_its_text_as_text() {
    let server = server().await;
    for path in ["/", "/player?name=Cy"] {
        let page = get(&server, path).await;
        assert!(page.text().contains("unranked fleet · score 50 · wave 12"), "{path}");
        assert!(!page.text().contains("tied with") && !page.text().contains(MARKUP), "{path}");
    }
    let front = get(&server, "/").await;
    assert!(front.text().contains("id=\"trek-fleet-8\"") && !front.text().contains("trek-fleet-2"));
    let page = get(&server, "/?board=trek-fleet-3&around=ada").await;
    for part in ["rank=\"1\" aria-current", "play?match=1", "player?name=Cy", "board=trek-fleet-4"]
    {
        assert!(page.text().contains(part), "{part}");
    }
    assert!(!page.text().contains(MARKUP));
    assert_eq!(get(&server, "/?board=nightmare-company-2").await.status(), 200);
}

#[tokio::test]
async fn only_a_client_that_asks_for_teams_is_sent_the_new_responses() {
    let server = server().await;
    let requests = [
        Request::Table(TableQuery::top("trek-fleet-3")),
        Request::History(HistoryQuery { of: HistoryScope::Everybody, before: None, limit: 9 }),
        Request::Career("Ada".into()),
    ];
    let hello = r#"{"protocol":2,"encoding":"bincode"}"#;
    let (mut released, _) = Wire::open(&server.address(), hello).await;
    let mut client = server.player(b'A');
    for request in requests {
        let old = released.call(Call::Request(request.clone())).await;
        match (old, soon(client.ask(request)).await.unwrap()) {
            (Response::Table(old), Response::Table(new)) => {
                let (old, new) = (&old.rows[0], &new.rows[0]);
                assert_eq!((&old.nickname, old.has_replay), (&new.nickname, false));
                assert_eq!((new.members.len(), new.has_replay, new.is_own), (3, true, true));
            }
            (Response::History(_), Response::History(new)) => assert!(new.items[0].team.is_some()),
            (Response::Career(_), Response::Career(new)) => assert!(new.recent[0].team.is_some()),
            other => panic!("{other:?}"),
        }
    }
    let placed = soon(server.player(b'C').ask(Request::TeamRank("trek-fleet-3".into()))).await;
    assert!(matches!(placed, Ok(Response::Placed(it)) if it.rank == 2 && it.is_best));
}

#[tokio::test]
async fn the_operator_removes_a_teams_score_by_the_id_that_is_printed() {
    let server = server().await;
    let printed = scores(&server, &["trek-fleet-3"]).await;
    assert!(printed.contains("TEAM") && printed.ends_with("  m2\n"), "{printed}");
    let solo = arcade(server.folder.path(), &["admin", "remove-score", "2"]).output().unwrap();
    assert!(!solo.status.success());
    assert_eq!(run(&server, &["admin", "remove-score", "m2"]).await, "removed score m2\n");
    assert_eq!(column(&api(&server, "boards/trek-fleet-3").await["rows"], "/id"), json!([1]));
    let matches = run(&server, &["admin", "matches"]).await;
    assert!(matches.ends_with("  fleet · score 900 · wave 12: Ada, Bo, Jr, Cy\n"), "{matches}");
}
