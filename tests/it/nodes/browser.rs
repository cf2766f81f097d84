//! A browser among nodes, each of which is an origin of its own.

use arcade_games::{Setup, snake};
use arcade_protocol::Entry;
use serde_json::json;

use super::*;
use crate::support::chromium::Chromium;

#[tokio::test]
#[ignore = "needs pg_virtualenv and Chromium"]
async fn a_browser_is_one_player_on_every_node_and_follows_its_room() {
    let database = new_database().await;
    let [mut a, b, c] = three_nodes(&database, "").await;
    let mut browser = Chromium::start().await;
    let player =
        "[localStorage['arcade.key'], JSON.parse(localStorage['arcade.settings']).nickname]";
    browser.arrive(&format!("http://{}/play", c.served.host)).await;
    browser.title_with("Arcade - menu").await;
    let first = browser.evaluate(player).await;

    let slow =
        snake::Setup { speed: snake::Speed::Slow, ..snake::Setup::standard(snake::Mode::Dual) };
    let mut host = Wire::signed_in(&a.address(), 1).await;
    let code = host.enter(Entry::Host(Setup::Snake(slow))).await.code;
    browser.open(&format!("http://{}/{code}", b.served.host)).await;
    browser.title_with("score1").await;
    assert_eq!(browser.evaluate(player).await, first);
    assert_eq!(browser.complaints(), json!([]));

    assert!(a.served.process.end_by("TERM").success());
    let mut host = arcade_client::Headless::new(c.address(), credentials(1));
    soon(host.enter(Entry::Join(code))).await.unwrap();
    let ending = in_play(&mut host, |play| {
        Some((play.ending()?.end, play.status().players[1].name.clone()))
    });
    let (ending, _) = tokio::join!(ending, browser.title_with("game over"));
    assert_eq!(json!(ending), json!([arcade_protocol::End::Rules, first[1]]));
}
