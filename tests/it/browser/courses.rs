//! TERM, RESCUE, DESCENT and the maze editor on a phone, with fingers alone.

use std::time::Duration;

use arcade_games::nightmare::MazeFile;
use arcade_protocol::{Call, ClientMessage, Request, TableQuery, codec};
use data_encoding::BASE64;
use serde_json::json;

use super::{PLAY, visitor};
use crate::support::chromium::Chromium;
use crate::support::visitor::UPRIGHT;
use crate::support::*;

pub(super) async fn phone_at(server: &TestServer, url: &str) -> Chromium {
    let mut phone = visitor(server).await;
    phone.be_phone(UPRIGHT).await;
    phone.open(url).await;
    phone
}

/// The finger rests before it lifts. Otherwise it is a fling, which the next tap only stops.
pub(super) async fn drag(phone: &mut Chromium, from: (f64, f64), to: (f64, f64)) {
    phone.touch("Start", &[from]).await;
    phone.touch("Move", &[to]).await;
    tokio::time::sleep(Duration::from_millis(500)).await;
    phone.touch("End", &[]).await;
    phone.next_frame().await;
}

pub(super) async fn swipe_up(phone: &mut Chromium) {
    drag(phone, (90., 700.), (90., 650.)).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_score_attack_is_entered_unasked_and_one_tap_starts_the_next() {
    let server = TestServer::start().await;
    let mut phone = phone_at(&server, PLAY).await;
    phone.tap(&["PLAY", "PLAY ALONE", "TERM", "★"]).await;
    phone.title_with("time 120").await;
    phone.screenshot("phone-term").await;
    swipe_up(&mut phone).await;
    phone.end_screen("game over").await;
    phone.tap(&["PLAY AGAIN"]).await;
    phone.title_with("time 120").await;
    assert_eq!(server.table(TableQuery::top("snake-term")).await.rows.len(), 1);
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn rescue_and_descent_are_played_and_go_on_after_a_reload() {
    // With a public URL the connection is not sealed, so that its frames can be read here.
    let server = TestServer::with(|c| c.public_url = "http://arcade.test".parse().ok()).await;
    let mut phone = phone_at(&server, PLAY).await;
    phone.tap(&["PLAY", "PLAY ALONE", "RESCUE", "PLAY", "SHIELD"]).await;
    phone.title_with("power shield").await;
    phone.screenshot("phone-rescue").await;
    phone.reload().await;
    phone.title_with("power shield").await;
    let sent = json!(phone.events("Network.webSocketFrameSent", "/response/payloadData"));
    let is_shelf = |frame: &serde_json::Value| {
        let bytes = BASE64.decode(frame.as_str().unwrap().as_bytes()).unwrap_or_default();
        let message = codec::decode_client(&bytes);
        matches!(message, Ok(ClientMessage::Call { call: Call::Request(Request::Shelf), .. }))
    };
    let shelves = sent.as_array().unwrap().iter().filter(|it| is_shelf(it)).count();
    assert_eq!(shelves, 1, "only the first menu asks, since asking gives a dropped game up");
    assert_eq!(phone.complaints(), json!([]));

    let mut phone = phone_at(&server, PLAY).await;
    phone.tap(&["PLAY", "PLAY ALONE", "DESCENT", "PLAY"]).await;
    phone.title_with("bullets 4").await;
    swipe_up(&mut phone).await;
    phone.tap(&["SHOOT"]).await;
    phone.title_with("bullets 3").await;
    phone.screenshot("phone-descent").await;
    phone.reload().await;
    phone.title_with("bullets 3").await;
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_link_brings_a_maze_that_a_finger_changes_and_the_browser_keeps() {
    let server = TestServer::start().await;
    let row = |cells: &str| format!("{cells:.<20}\n");
    let drawing =
        |second| ["Title: 다락방\n".into(), row(">*"), row(second), row("").repeat(7)].concat();
    let link = MazeFile::parse(&drawing("")).unwrap().fragment();
    let mut phone = phone_at(&server, &format!("{PLAY}{link}")).await;
    phone.tap(&["EDIT"]).await;
    phone.title_with("editor").await;
    let (from, to) = (phone.on_picture(48., 80.).await, phone.on_picture(144., 80.).await);
    drag(&mut phone, from, to).await;
    phone.screenshot("phone-editor").await;
    phone.tap(&["save"]).await;
    let kept = phone.until("localStorage['arcade.mazes']").await;
    assert!(
        kept.as_str().unwrap().contains(json!(drawing(".####")).to_string().as_str()),
        "{kept}"
    );
    phone.tap(&["test"]).await;
    phone.title_with("NIGHTMARE - playing").await;

    let requests = json!(phone.events("Network.requestWillBeSent", "/request/url")).to_string();
    assert!(!requests.contains("maze="), "{requests}");
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_drawing_that_cannot_be_played_outlasts_its_page() {
    let server = TestServer::start().await;
    let row = |cells: &str| format!("{cells:.<20}\n");
    let drawing = ["Title: Attic\n".into(), row(">*"), row("").repeat(8)].concat();
    let link = MazeFile::parse(&drawing).unwrap().fragment();
    let mut phone = phone_at(&server, &format!("{PLAY}{link}")).await;
    phone.tap(&["EDIT"]).await;
    phone.title_with("editor").await;
    // A wall over the goal.
    let (from, to) = (phone.on_picture(48., 48.).await, phone.on_picture(144., 48.).await);
    drag(&mut phone, from, to).await;
    phone.reads("needs a goal").await;

    phone.open(PLAY).await;
    phone.tap(&["PLAY", "PLAY ALONE", "NIGHTMARE", "EDITOR"]).await;
    phone.find("GO ON DRAWING").await;
    phone.screenshot("phone-drafts").await;
    phone.tap(&["GO ON DRAWING"]).await;
    phone.title_with("editor").await;
    phone.reads("needs a goal").await;
    let (from, to) = (phone.on_picture(48., 112.).await, phone.on_picture(144., 112.).await);
    drag(&mut phone, from, to).await;
    phone.screenshot("phone-draft").await;
    // Most frames of a still screen draw nothing, and the words must outlast those.
    for _ in 0..20 {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        assert_eq!(phone.evaluate("sheet.textContent.includes('needs a goal')").await, true);
    }
    let drafts = "Object.keys(JSON.parse(localStorage['arcade.drafts'])).length";
    assert_eq!(phone.evaluate(drafts).await, 1);
    assert_eq!(phone.complaints(), json!([]));
}
