//! The empty, locked and failing pages in a real browser, and a tournament's.

use arcade_protocol::Entry;
use serde_json::json;

use super::browser::fits;
use super::{enter, url};
use crate::admin::admin;
use crate::support::chromium::Chromium;
use crate::support::visitor::UPRIGHT;
use crate::support::*;

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_fresh_servers_front_page_is_short_and_each_empty_page_leads_to_playing() {
    let server = TestServer::start().await;
    let mut browser = Chromium::start().await;
    browser.be_phone(UPRIGHT).await;
    browser.open(&url(&server, "/")).await;
    let height = browser.evaluate("document.documentElement.scrollHeight").await;
    assert!(height.as_u64().unwrap() < 1200, "{height}");
    assert_eq!(browser.texts("table, .card, .empty").await, json!([]));
    fits(&mut browser, "fresh").await;

    enter(&server, &[("snake", "Ada", 7, 8)]).await;
    for (page, path) in [
        ("one-run", "/"),
        ("empty-day", "/?period=day"),
        ("empty-ranking", "/?board=trek"),
        ("not-ranked", "/?board=snake&around=Bo"),
        ("new-player", "/player?name=Ada"),
    ] {
        browser.open(&url(&server, path)).await;
        assert_ne!(browser.texts("a[href=play]").await, json!([]), "{path}");
        fits(&mut browser, page).await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_guest_with_a_mistyped_invite_corrects_it_with_no_script() {
    let server = TestServer::start().await;
    let mut host = server.wire(1).await;
    let code = host.enter(Entry::Host(dual())).await.code.to_string();
    let mut browser = Chromium::start().await;
    let slip = url(&server, &format!("/play/{}", &code[..4]));
    browser.open(&slip).await;
    let night = browser.evaluate("getComputedStyle(document.body).backgroundColor").await;
    assert_eq!(night, "rgb(11, 10, 26)");
    fits(&mut browser, "mistyped").await;

    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true})).await;
    browser.click(".join button").await;
    assert_eq!(browser.texts("h1").await, json!(["Check the room code"]));
    browser.evaluate("code.focus(); code.setSelectionRange(4, 4)").await;
    browser.call("Input.insertText", json!({"text": code[4..].to_lowercase()})).await;
    browser.click(".join button").await;
    assert_eq!(browser.evaluate("location.href").await, url(&server, &format!("/{code}")));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_lock_and_a_failing_servers_page_are_accessible() {
    let private = TestServer::with(|config| config.password = "sesame".parse().ok()).await;
    let mut browser = Chromium::start().await;
    browser.open(&url(&private, "/a/b")).await;
    fits(&mut browser, "lock").await;
    browser.evaluate("document.querySelector('[type=password]').value = 'wrong'").await;
    browser.click("button").await;
    fits(&mut browser, "lock-wrong").await;

    let broken = TestServer::start().await;
    let rename = sqlx::query("ALTER TABLE matches RENAME TO gone");
    rename.execute(&mut broken.database().await).await.unwrap();
    browser.open(&url(&broken, "/")).await;
    assert_eq!(browser.texts("h1").await, json!(["Try again soon"]));
    fits(&mut browser, "unavailable").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn a_bracket_leads_to_its_players_and_says_while_the_server_is_gone() {
    let (folder, owner) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (server, address) = Running::server(folder.path(), &[]);
    let run =
        |args: &[&str]| succeeds(&mut admin(folder.path(), &[&["tournament"], args].concat()));
    let link = run(&["open", "Friday cup"]);
    let mut browser = Chromium::start().await;
    browser.open(&format!("http://{address}/tournament?id=1")).await;
    fits(&mut browser, "cup-empty").await;

    let _bots = ["Hal", "Marvin", "MMMMMMMMMMMMMMMM"].map(|name| {
        let args = ["bot", "join", &link, "--name", name];
        let mut bot = Running::start(&mut arcade(owner.path(), &args));
        bot.line("checked in");
        bot
    });
    browser.until("document.querySelectorAll('.entrants a').length === 3").await;
    fits(&mut browser, "cup-check-in").await;
    run(&["start", "1"]);
    browser.until("document.querySelector('.bracket .live')").await;
    browser.resize(390, 844).await;
    browser.assert_accessible().await;
    browser.screenshot("page-bracket-phone").await;

    drop(server);
    browser.until("stale.checkVisibility()").await;
    browser.resize(1280, 800).await;
    browser.assert_accessible().await;
    browser.screenshot("page-bracket-stale").await;
    let _server = Running::server(folder.path(), &["--listen", &address]);
    browser.until("!stale.checkVisibility()").await;
    browser.click(".bracket [href='player?name=Hal']").await;
    assert_eq!(browser.texts("h1").await, json!(["Hal"]));
}
