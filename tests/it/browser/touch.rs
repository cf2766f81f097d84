//! Playing on a phone, with fingers alone.

use arcade_games::Key;
use arcade_protocol::{Replay, RunId, TableQuery, Tick};
use serde_json::json;

use super::{PLAY, visitor};
use crate::support::chromium::Chromium;
use crate::support::visitor::{ON_ITS_SIDE, UPRIGHT};
use crate::support::*;

/// The keys that went down in a run, in turn.
async fn presses(server: &TestServer, run: RunId) -> Vec<Key> {
    let answer = soon(server.player(0).ask(arcade_protocol::Request::Replay(run))).await;
    let Ok(arcade_protocol::Response::Replay(file)) = answer else { panic!("{answer:?}") };
    let replay = Replay::from_bytes(&file).unwrap();
    let keys = (1..=replay.ticks().0).flat_map(|tick| replay.inputs(Tick(tick)));
    keys.filter(|event| event.down).map(|event| event.key).collect()
}

/// Taps the picture's first button under its text field.
async fn tap_under_field(phone: &mut Chromium) {
    let (x, y) = phone.find("field").await;
    phone.tap_at((x, y + 34.)).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_touch_player_swipes_without_lifting_and_enters_a_score() {
    let server = TestServer::start().await;
    let mut phone = visitor(&server).await;
    phone.be_phone(ON_ITS_SIDE).await;
    phone.open(PLAY).await;
    phone.title_with("welcome").await;
    tap_under_field(&mut phone).await;
    phone.title_with("Arcade - menu").await;
    phone.screenshot("phone-menu").await;
    for (x, y, next) in [(60., 125., "play alone"), (120., 100., "Snake - menu")] {
        phone.tap_picture(x, y).await;
        phone.title_with(next).await;
    }
    phone.tap_picture(60., 115.).await;
    phone.title_with("Snake - playing").await;

    phone.touch("Start", &[(600., 300.)]).await;
    for point in [(601., 270.), (602., 240.), (570., 240.), (540., 241.)] {
        phone.touch("Move", &[point]).await;
    }
    phone.end_screen("enter name").await;
    phone.touch("End", &[]).await;
    phone.tap(&["field"]).await;
    phone.type_text("李雷").await;
    phone.screenshot("phone-name").await;
    tap_under_field(&mut phone).await;
    phone.title_with("game over").await;

    let table = server.table(TableQuery { board: "snake".into(), ..TableQuery::default() }).await;
    assert_eq!(table.rows[0].nickname, "李雷");
    assert_eq!(presses(&server, table.rows[0].run).await, [Key::Up, Key::Left]);
    let requests = json!(phone.events("Network.requestWillBeSent", "/request/url")).to_string();
    assert!(requests.contains(&format!("/font/{}", u32::from('李') >> 8)), "{requests}");
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_upright_phone_steers_and_presses_a_button_at_once() {
    let server = TestServer::start().await;
    let mut phone = visitor(&server).await;
    phone.be_phone(UPRIGHT).await;
    phone.open(PLAY).await;
    phone.tap(&["PLAY", "PLAY ALONE", "STAR TREK", "PLAY", "skip"]).await;
    phone.title_with("time 1").await;

    let (thumb, leaning, fast) = ((90., 700.), (130., 660.), phone.find("FASTER").await);
    phone.touch("Start", &[thumb]).await;
    phone.touch("Move", &[leaning]).await;
    phone.touch("Start", &[leaning, fast]).await;
    phone.title_with("speed 2").await;
    assert_eq!(phone.texts(".held").await, json!(["FASTER", ""]), "the button and the stick");
    phone.screenshot("phone-upright").await;
    phone.touch("End", &[]).await;

    phone.tap(&["menu", "EXIT"]).await;
    assert_eq!(phone.evaluate("document.documentElement.scrollWidth").await, UPRIGHT.0);
    assert_eq!(phone.complaints(), json!([]));
}
