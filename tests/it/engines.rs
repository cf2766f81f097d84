//! The browser client in WebKit and in Firefox. It leaves screenshots in `target/tmp`.

use std::time::Duration;

use arcade_games::{Direction, Game, SeatId, Setup, snake};
use arcade_protocol::{Cause, Entry};
use serde_json::json;
use tokio::sync::oneshot;

use crate::support::webdriver::{ARROW_UP, Browser, ENTER, Engine};
use crate::support::*;

const COLOURS_ON_CANVAS: &str = "(canvas => new Set(new Uint32Array(
    canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size
)(document.querySelector('canvas'))";

/// Opens `page` for the first time, and waits until it asks for a nickname.
async fn open_welcome(browser: &Browser, server: &TestServer, page: &str) {
    browser.open(&format!("http://{}/{page}", server.address())).await;
    browser.title_with("welcome").await;
    browser.until("document.activeElement instanceof HTMLInputElement").await;
}

fn guests_snake(game: &Game) -> snake::Snake {
    let Game::Snake(game) = game else { panic!("not a game of Snake") };
    game.snakes[1].clone()
}

async fn a_guest_plays_a_duel(engine: Engine) {
    let (server, browser) = (TestServer::start().await, Browser::start(engine).await);
    browser.resize(1280, 720).await;
    let mut host = server.player(1);
    let slow =
        snake::Setup { speed: snake::Speed::Slow, ..snake::Setup::standard(snake::Mode::Dual) };
    soon(host.enter(Entry::Host(Setup::Snake(slow)))).await.unwrap();
    let play = host.session.play().unwrap();
    let (code, start) = (play.code().to_string(), guests_snake(play.confirmed().1));

    let (under_way, is_under_way) = oneshot::channel();
    let hosting = async {
        in_play(&mut host, |play| (play.confirmed().0.0 > 0).then_some(())).await;
        under_way.send(()).unwrap();
        in_play(&mut host, |play| Some((play.result()?.clone(), guests_snake(play.confirmed().1))))
            .await
    };
    let visiting = async {
        open_welcome(&browser, &server, &code).await;
        browser.keys(&[ENTER]).await;
        browser.title_with("playing").await;
        is_under_way.await.unwrap();
        // A U-turn, with a key of each set. It leads into the wall behind the snake.
        browser.keys(&[ARROW_UP, 'd']).await;
        browser.title_with("game over").await;
    };
    let ((result, end), ()) = tokio::join!(hosting, visiting);

    // The crash is shown before the result.
    tokio::time::sleep(Duration::from_secs(2)).await;
    browser.screenshot("duel").await;
    assert_eq!((start.heading, end.heading), (Direction::Left, Direction::Right));
    assert!(end.head().y < start.head().y, "{end:?}");
    assert_eq!((result.cause, result.placings.winner()), (Cause::Rules, Some(SeatId::FIRST)));
    let colours = browser.evaluate(COLOURS_ON_CANVAS).await;
    assert!(colours.as_u64().unwrap() > 8, "the canvas has {colours} colours");

    browser.be_phone(visitor::UPRIGHT).await;
    browser.screenshot("duel-upright").await;
    assert_eq!(browser.complaints().await, json!([]));
}

#[tokio::test]
#[ignore = "needs WebKitWebDriver and Xvfb"]
async fn a_guest_plays_a_duel_in_webkit() {
    a_guest_plays_a_duel(Engine::WebKit).await;
}

#[tokio::test]
#[ignore = "needs Firefox, geckodriver and Xvfb"]
async fn a_guest_plays_a_duel_in_firefox() {
    a_guest_plays_a_duel(Engine::Firefox).await;
}

#[tokio::test]
#[ignore = "needs WebKitWebDriver and Xvfb"]
async fn the_enter_that_ends_a_word_in_safari_does_not_submit_the_nickname() {
    let (server, browser) = (TestServer::start().await, Browser::start(Engine::WebKit).await);
    open_welcome(&browser, &server, "play").await;
    let enter = |key_code: u8| {
        format!(
            "['keydown', 'keyup'].map(type => document.activeElement.dispatchEvent(
                new KeyboardEvent(type, {{ key: 'Enter', code: 'Enter', keyCode: {key_code},
                    isComposing: false, bubbles: true, cancelable: true }})))"
        )
    };
    browser.evaluate(&enter(229)).await;
    // Long enough for the server to accept a nickname.
    tokio::time::sleep(Duration::from_secs(2)).await;
    let title = browser.evaluate("document.title").await;
    assert!(title.as_str().unwrap().contains("welcome"), "it went on to {title}");

    // The page does hear such made-up events.
    browser.evaluate(&enter(13)).await;
    browser.until("!document.title.includes('welcome')").await;
    assert_eq!(browser.complaints().await, json!([]));
}
