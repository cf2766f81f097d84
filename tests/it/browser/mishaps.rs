//! Whatever keeps a visitor from playing is said in plain words.

use serde_json::json;

use super::{PLAY, visitor};
use crate::support::chromium::Chromium;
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
    browser.keys(&["Enter", "Enter"]).await;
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
    browser.keys(&["Enter", "Enter", "Enter", "Enter"]).await;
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
