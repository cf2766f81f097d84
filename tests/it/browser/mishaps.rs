//! Whatever keeps a visitor from playing is said in plain words.

use serde_json::json;

use super::{PLAY, visitor};
use crate::support::chromium::Chromium;
use crate::support::visitor::SINGLE_PLAY;
use crate::support::*;

async fn says(browser: &mut Chromium, words: &str) {
    browser.until(&format!("message.offsetParent && message.innerText.includes('{words}')")).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_failed_download_and_an_old_browser_are_named() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    for (file, words) in [("*.wasm", "could not be downloaded"), ("*.js", "download has failed")] {
        browser.call("Network.setBlockedURLs", json!({"urls": [file]})).await;
        browser.open(PLAY).await;
        says(&mut browser, words).await;
    }
    browser.call("Network.setBlockedURLs", json!({"urls": []})).await;
    let lacks_a_feature =
        "WebAssembly.instantiateStreaming = () => WebAssembly.compile(new Uint8Array(8))";
    for old_browser in [lacks_a_feature, "delete window.WebAssembly"] {
        browser.prepare(old_browser).await;
        browser.open(PLAY).await;
        says(&mut browser, "too old for the arcade").await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_server_that_is_gone_is_named() {
    let server = Served::with("");
    let mut browser = Chromium::with_site(&server.host).await;
    browser.arrive(PLAY).await;
    drop(server);
    browser.choose(SINGLE_PLAY).await;
    let title = browser.title_with("error").await;
    assert!(title.contains("arcade.test") && title.contains("may be switched off"), "{title}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_browser_that_keeps_nothing_says_so_and_still_enters_a_score() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    let refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })";
    browser.prepare(refuse).await;
    browser.open(PLAY).await;
    browser.title_with("This browser keeps nothing").await;
    browser.keys(&["Enter"]).await;
    browser.title_with("welcome").await;
    browser.keys(&["Enter"]).await;
    browser.choose(SINGLE_PLAY).await;
    browser.end_screen("enter name").await;
    browser.keys(&["Enter"]).await;
    browser.title_with("game over").await;
    let (_, table) = http_get(&server.address().to_string(), "/api/v1/boards/snake").await;
    assert!(table.contains("\"rank\":1"), "{table}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_damaged_key_is_named_and_left_as_it_is() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    browser.evaluate("localStorage['arcade.key'] = 'torn'").await;
    browser.reload().await;
    browser.title_with("The key in this browser cannot be used").await;
    assert_eq!(browser.evaluate("localStorage['arcade.key']").await, "torn");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_player_outlasts_the_storage_as_after_a_week_away_in_safari() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    browser.choose(SINGLE_PLAY).await;
    browser.title_with("Snake - playing").await;
    browser.keys(&["Escape"]).await;
    browser.choose(&["SAVE"]).await;
    browser.title_with("Snake - menu").await;
    let player = "localStorage['arcade.key'] + localStorage['arcade.settings']";
    let before = browser.evaluate(player).await;

    // A new key must not take the place of one that cannot be had just now.
    browser.evaluate("localStorage.clear()").await;
    browser.call("Network.setBlockedURLs", json!({"urls": ["*/recall"]})).await;
    browser.open(PLAY).await;
    says(&mut browser, "could not be downloaded").await;
    browser.call("Network.setBlockedURLs", json!({"urls": []})).await;
    browser.reload().await;
    browser.title_with("Arcade - menu").await;
    assert_eq!(browser.evaluate(player).await, before);
    browser.choose(&["PLAY ALONE", "SNAKE", "LOAD"]).await;
    browser.title_with("Snake - playing").await;

    let for_the_page = browser.call("Network.getCookies", json!({"urls": [PLAY]})).await;
    assert_eq!(for_the_page["cookies"], json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_outage_costs_one_failed_dial_since_firefox_delays_each_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), "");
    let mut browser = Chromium::with_site(&server.host).await;
    browser.arrive(PLAY).await;
    browser.choose(SINGLE_PLAY).await;
    browser.title_with("Snake - playing").await;
    let count = "window.tries = { sockets: 0, all: 0 };
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); tries.sockets++; tries.all++ } };
        window.fetch = (plain => (...args) => (tries.all++, plain(...args)))(fetch)";
    browser.evaluate(count).await;

    assert!(server.process.end_by("TERM").success());
    browser.until("tries.all >= 4").await;
    // One more may have been taken, and closed, by the server as it stopped.
    assert_eq!(browser.evaluate("tries.sockets <= 2").await, true);
    let server = Served::in_folder(folder.path(), &format!("--listen {}", server.host));
    server.until_metric("players", 1).await;
}
