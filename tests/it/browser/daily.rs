//! The daily, a challenge's link and a player's page on a phone, with fingers alone.

use serde_json::json;

use super::PLAY;
use super::courses::{phone_at, swipe_up};
use crate::support::chromium::Chromium;
use crate::support::*;

async fn crash(phone: &mut Chromium) {
    phone.title_with("time 120").await;
    swipe_up(phone).await;
    phone.end_screen("game over").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_daily_is_tried_and_shared_and_a_link_and_the_browsers_own_best_are_raced() {
    let server = TestServer::start().await;
    let mut phone = phone_at(&server, &format!("{PLAY}?daily")).await;
    phone.evaluate("navigator.share = async it => { window.shared = it.text }").await;
    phone.tap(&["PLAY", "TERM"]).await;
    phone.answer("START").await;
    crash(&mut phone).await;
    phone.tap(&["EXIT"]).await;
    phone.reads("rank 1 of 1").await;
    phone.screenshot("phone-daily").await;
    phone.tap(&["SHARE", "SEND IT", "back", "back", "PLAY ALONE", "TERM", "★"]).await;
    crash(&mut phone).await;
    phone.tap(&["RACE YOUR BEST"]).await;
    phone.title_with("time 120").await;
    let shared = phone.until("window.shared").await;
    let shared = shared.as_str().unwrap();
    assert!(shared.contains("rank 1 of 1\n") && shared.ends_with("/play?daily"), "{shared}");

    phone.open(&format!("{PLAY}?race=2")).await;
    phone.tap(&["THE PLAYER'S PAGE"]).await;
    phone.reads("DAILY STREAK: 1").await;
    phone.screenshot("phone-player").await;
    phone.tap(&["back", "RACE THE GHOST"]).await;
    phone.title_with("time 120").await;
    swipe_up(&mut phone).await;
    phone.screenshot("phone-race").await;
    phone.end_screen("game over").await;
    phone.find("RACE AGAIN").await;
    assert_eq!(phone.complaints(), json!([]));
}
