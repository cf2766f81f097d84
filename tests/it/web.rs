//! The API and the page, over HTTP.

mod api;
mod browser;
mod cookies;
mod errors;
mod matches;
mod newcomer;
mod openapi;
mod page;
mod play;
mod teams;

use arcade_client::{Credentials, Headless};
use arcade_protocol::{Entry, RoomCode};
use futures_util::future::join_all;
use serde_json::Value;
use ureq::http::{Request, Response};

use crate::support::*;

const MARKUP: &str = "<img src=x>&\"'<b";

struct Answer(Response<Vec<u8>>);

impl Answer {
    fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    fn header(&self, name: &str) -> &str {
        self.0.headers().get(name).map_or("", |value| value.to_str().unwrap())
    }

    fn text(&self) -> &str {
        str::from_utf8(self.0.body()).unwrap()
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), "application/json", "{}", self.text());
        serde_json::from_slice(self.0.body()).unwrap()
    }
}

async fn ask(server: &TestServer, method: &str, path: &str, headers: &[(&str, &str)]) -> Answer {
    send(server, method, path, headers, None).await
}

async fn send(
    server: &TestServer,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: Option<&str>,
) -> Answer {
    let body = body.map(str::to_owned);
    let request = Request::builder().method(method).uri(url(server, path));
    let request = headers.iter().fold(request, |request, &(name, text)| request.header(name, text));
    let send = move || {
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = if body.is_some() { agent.max_redirects(0) } else { agent }.build().new_agent();
        let response = match body {
            Some(body) => agent.run(request.body(body).unwrap()),
            None => agent.run(request.body(()).unwrap()),
        };
        Answer(response.unwrap().map(|mut body| body.read_to_vec().unwrap()))
    };
    soon(tokio::task::spawn_blocking(send)).await.unwrap()
}

async fn get(server: &TestServer, path: &str) -> Answer {
    ask(server, "GET", path, &[]).await
}

fn url(server: &TestServer, path: &str) -> String {
    format!("http://{}{path}", server.address())
}

/// A run for a table: its board, nickname, score, and age in days.
type Run<'a> = (&'a str, &'a str, i32, u32);

/// Plays short games of Snake, and turns them into `runs` in the database before they are named.
/// The first has the id 1.
async fn enter(server: &TestServer, runs: &[Run<'_>]) {
    join_all(runs.iter().map(|_| async { server.wire(1).await.finish_run().await })).await;
    // The shelf is read after all that was asked before it is stored.
    server.shelf(1).await;
    let (mut database, mut wire) = (server.database().await, server.wire(1).await);
    for (id, &(board, nickname, score, age)) in (1..).zip(runs) {
        let update = sqlx::query_scalar::<_, Vec<u8>>(
            "UPDATE runs SET board = ?1, score = ?2, merit = ?2, time_ms = 7300 * ?2,
                 extras = iif(?1 = 'trek', json_object('level', 2, 'kills', 3 * ?2, 'cadets', id), '{}'),
                 finished = finished - 86400 * ?3
             WHERE id = ?4 RETURNING token",
        );
        let update = update.bind(board).bind(score).bind(age).bind(id);
        let token = update.fetch_all(&mut database).await.unwrap().remove(0);
        wire.name(arcade_protocol::Token(token.try_into().unwrap()), nickname).await.unwrap();
    }
}

/// Seven rows of Snake with a tie and an old run among them, and one of Star Trek.
async fn busy_server() -> TestServer {
    let server = TestServer::start().await;
    let runs = [
        ("snake", "Ada", 7, 0),
        ("snake", "Old", 9, 8),
        ("snake", "가 나", 7, 0),
        ("snake", MARKUP, 5, 0),
        ("snake", "e", 4, 0),
        ("snake", "f", 3, 0),
        ("snake", "g", 0, 0),
        ("trek", "Ada", 2, 0),
    ];
    enter(&server, &runs).await;
    server
}

/// The real client with key number `key`, under `nickname`.
fn named(server: &TestServer, key: u8, nickname: &str) -> Headless {
    Headless::new(
        server.address(),
        Credentials { nickname: Some(nickname.into()), ..credentials(key) },
    )
}

/// Puts everybody who has a rating on the ladder, which would take them a dozen duels.
async fn list_everybody(server: &TestServer) {
    let list = sqlx::query("UPDATE ratings SET listed_until = played + 999");
    list.execute(&mut server.database().await).await.unwrap();
}

/// A duel between keys 1 and 2, which the second leaves once it has begun. A hosted one is unlisted.
async fn duel(server: &TestServer, nicknames: [&str; 2], is_quick: bool) {
    let (mut winner, mut loser) = (named(server, 1, nicknames[0]), named(server, 2, nicknames[1]));
    soon(winner.enter(if is_quick { Entry::Quick } else { Entry::Host }(dual()))).await.unwrap();
    let code = winner.session.play().unwrap().code();
    let lose = async {
        soon(loser.enter(if is_quick { Entry::Quick(dual()) } else { Entry::Join(code) }))
            .await
            .unwrap();
        in_play(&mut loser, |play| (play.confirmed().0.0 > 0).then_some(())).await;
        loser.close().await;
    };
    tokio::join!(in_play(&mut winner, |play| play.result().map(drop)), lose);
    // The shelf is read after all that its player has caused is stored.
    server.shelf(1).await;
}

/// A ranked game of Snake, which stands still for as long as its player is not run.
async fn live_match(server: &TestServer, nickname: &str) -> (Headless, RoomCode) {
    let mut player = named(server, 1, nickname);
    soon(player.enter(Entry::Start(single()))).await.unwrap();
    let code = player.session.play().unwrap().code();
    (player, code)
}
