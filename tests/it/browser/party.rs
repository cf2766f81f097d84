//! Parties in a browser, beside windows and bots.

use arcade_games::{Game, SeatId, Setup, party};
use arcade_protocol::{Entry, LobbyCall};
use serde_json::json;

use super::visitor;
use crate::support::chromium::SITE;
use crate::support::visitor::UPRIGHT;
use crate::support::*;

#[cfg(feature = "window")]
#[tokio::test]
#[ignore = "needs Chromium, Xvfb and xdotool"]
async fn a_window_a_browser_a_bot_and_a_computer_play_one_party() {
    let (desktop, folder) = (desktop::Desktop::start(), tempfile::tempdir().unwrap());
    let (_server, address) = Running::server(folder.path(), &[]);
    let mut browser = chromium::Chromium::start().await;
    let host = desktop
        .open(&mut desktop.arcade(folder.path(), &["host", "--party", "--server", &address]));
    let title = host.title_with("waiting - room");
    let link = format!("http://{address}/{}", &title[title.len() - 5..]);
    let _bot = Running::start(&mut arcade(folder.path(), &["bot", "join", &link]));
    browser.arrive(&link).await;
    assert_eq!(browser.title_with("waiting - room").await, title);
    browser.choose(&["I AM READY"]).await;
    browser.until("sheet.textContent.split('✓ ready').length === 3").await;

    // Down to ADD COMPUTER, and back to START.
    host.keys(&["Down", "Return", "Up", "Return"]);
    host.title_with("alive 4");
    browser.title_with("playing - round").await;
    browser.screenshot("party").await;
    host.close();
    browser.title_with("alive 3").await;
    assert_eq!(browser.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_phone_gets_ready_boosts_and_has_its_seat_back_after_a_reload() {
    let server = TestServer::start().await;
    let (mut host, mut phone) = (server.player(1), visitor(&server).await);
    soon(host.enter(Entry::Host(Setup::Party(party::Setup::default())))).await.unwrap();
    let link = format!("{SITE}/{}", host.session.play().unwrap().code());
    let hosting = async {
        let seat =
            in_play(&mut host, |play| play.state().lobby.as_ref()?.ready.get(1).copied()).await;
        host.session.play_mut().unwrap().call_lobby(LobbyCall::Start);
        in_play(&mut host, |play| match play.confirmed().1 {
            Game::Party(game) => (game.snake(seat)?.boost > 0).then_some(()),
            _ => None,
        })
        .await;
        for is_connected in [false, true] {
            in_play(&mut host, |play| {
                (play.state().players[seat.index()].connected == is_connected).then_some(())
            })
            .await;
        }
        seat
    };
    let visiting = async {
        phone.be_phone(UPRIGHT).await;
        phone.open(&link).await;
        phone.tap(&["PLAY"]).await;
        phone.title_with("waiting - room").await;
        phone.screenshot("phone-lobby").await;
        phone.tap(&["I AM READY"]).await;
        // A boost does nothing in a countdown, so it is pressed all through the first round.
        phone.title_with("round 1").await;
        while !phone.title_with("round").await.contains("round 2") {
            phone.tap(&["BOOST"]).await;
        }
        phone.screenshot("phone-party").await;
        phone.reload().await;
        phone.title_with("playing - round").await;
    };
    assert_eq!(tokio::join!(hosting, visiting).0, SeatId::SECOND);
    assert_eq!(phone.complaints(), json!([]));
}
