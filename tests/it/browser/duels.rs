//! Duels through a link, and seats that outlast a reload or a hidden tab.

use std::time::Duration;

use arcade_games::{Setup, snake};
use arcade_protocol::{Cause, Entry, Stage};
use serde_json::json;
use tokio::sync::oneshot;

use super::{PLAY, visitor};
use crate::support::chromium::SITE;
use crate::support::visitor::HOST_A_DUEL;
use crate::support::*;

#[cfg(feature = "window")]
#[tokio::test]
#[ignore = "needs Chromium, Xvfb, xdotool and zbarimg"]
async fn a_browser_duels_a_desktop_window_through_the_qr_code_that_it_shows() {
    let (desktop, folder) = (desktop::Desktop::start(), tempfile::tempdir().unwrap());
    let mut browser = chromium::Chromium::start().await;
    let host = desktop.open(&mut desktop.arcade(folder.path(), &["host"]));
    let title = host.title_with("waiting - room");
    let link = desktop::eventually(|| {
        let file = folder.path().join("lobby.ppm");
        std::fs::write(&file, host.screenshot()).unwrap();
        let mut scan = std::process::Command::new("zbarimg");
        let read = scan.args(["--quiet", "--raw", "--nodbus"]).arg(file).output().unwrap().stdout;
        String::from_utf8(read).unwrap().lines().next().map(String::from).ok_or("no code".into())
    });
    assert!(link.starts_with("http://127.0.0.1:") && link.ends_with(&title[title.len() - 5..]));

    browser.arrive(&link).await;
    browser.title_with("playing").await;
    browser.keys(&["KeyS"]).await;
    let title = host.title_with("game over");
    assert_eq!(browser.title_with("game over").await, title);
    let result = crate::window::result_of(folder.path(), 1);
    assert_eq!(result, "result: player 1 (Guest) wins");
    assert_eq!(browser.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_duel_goes_on_after_a_reload() {
    let server = TestServer::start().await;
    let (mut browser, mut host) = (visitor(&server).await, server.player(1));
    let slow =
        snake::Setup { speed: snake::Speed::Slow, ..snake::Setup::standard(snake::Mode::Dual) };
    soon(host.enter(Entry::Host(Setup::Snake(slow)))).await.unwrap();
    let link = format!("{SITE}/{}", host.session.play().unwrap().code());
    let (under_way, is_under_way) = oneshot::channel();
    let hosting = async {
        in_play(&mut host, |play| (play.confirmed().0.0 > 0).then_some(())).await;
        under_way.send(()).unwrap();
        in_play(&mut host, |play| Some((play.result()?.cause, play.state().players[1].pauses)))
            .await
    };
    let visiting = async {
        browser.arrive(&link).await;
        is_under_way.await.unwrap();
        browser.reload().await;
        browser.title_with("playing").await;
        browser.title_with("game over").await;
    };
    let ((end, pauses), ()) = tokio::join!(hosting, visiting);
    assert_eq!((end, pauses), (Cause::Rules, 2), "the reload takes one of three pauses");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_host_reloads_and_leaves_to_send_the_link_and_the_duel_waits() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    browser.choose(HOST_A_DUEL).await;
    let title = browser.title_with("waiting - room").await;
    browser.reload().await;
    assert_eq!(browser.title_with("waiting - room").await, title);
    let link = browser.evaluate("location.href").await;
    let invite: arcade_protocol::Invite = link.as_str().unwrap().parse().unwrap();

    browser.call("Target.createTarget", json!({"url": "about:blank"})).await;
    browser.until("document.hidden").await;
    // Longer than the server bears silence.
    tokio::time::sleep(Duration::from_secs(4)).await;
    let mut guest = server.player(2);
    soon(guest.enter(Entry::Join(invite.code))).await.unwrap();
    let state = guest.session.play().unwrap().state().clone();
    assert_eq!((state.stage, state.players[0].connected), (Stage::Waiting, true));
    let returning = async {
        browser.title_with("waiting for you").await;
        browser.call("Page.bringToFront", json!({})).await;
        browser.title_with("playing").await;
    };
    tokio::join!(returning, in_play(&mut guest, |play| play.is_running().then_some(())));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_invite_outlasts_a_reload_before_the_nickname_is_chosen() {
    let server = TestServer::start().await;
    let (mut host, mut browser) = (server.wire(1).await, visitor(&server).await);
    let link = format!("{SITE}/{}", host.enter(Entry::Host(dual())).await.code);
    browser.open(&link).await;
    browser.title_with("welcome").await;
    browser.reload().await;
    browser.title_with("welcome").await;
    assert_eq!(browser.evaluate("location.href").await, link);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn somebody_who_finds_the_room_full_is_offered_to_watch() {
    let server = TestServer::start().await;
    let (mut host, mut guest) = (server.wire(1).await, server.wire(2).await);
    let mut browser = visitor(&server).await;
    let code = host.enter(Entry::Host(dual())).await.code;
    guest.enter(Entry::Join(code)).await;
    browser.arrive(&format!("{SITE}/{code}")).await;
    browser.title_with("error").await;
    browser.keys(&["Enter"]).await;
    browser.title_with("score1").await;
    assert_eq!(browser.evaluate("location.href").await, format!("{SITE}/{code}?watch"));
}
