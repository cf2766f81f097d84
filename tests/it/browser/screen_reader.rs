//! A laptop's page as a screen reader meets it: the accessibility tree, the focus and what is spoken.

use arcade_protocol::Entry;
use serde_json::json;

use super::{PLAY, visitor};
use crate::pairing::enter_table;
use crate::support::chromium::Chromium;
use crate::support::*;

/// Waits for a screen whose tree has each role with a name that starts with these words.
async fn assert_exposed(browser: &mut Chromium, nodes: &[(&str, &str)]) {
    browser.reads(nodes[0].1).await;
    let tree = browser.call("Accessibility.getFullAXTree", json!({})).await;
    let shown = tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false);
    let exposed: Vec<_> = shown
        .filter_map(|node| node["role"]["value"].as_str().zip(node["name"]["value"].as_str()))
        .collect();
    for (role, name) in nodes {
        let is_there = exposed.iter().any(|it| it.0 == *role && it.1.starts_with(name));
        assert!(is_there, "no {role} {name:?} in {exposed:?}");
    }
    browser.assert_accessible().await;
}

async fn assert_focus(browser: &mut Chromium, label: &str) {
    let focused = browser.evaluate("document.activeElement.textContent").await;
    assert!(focused.as_str().unwrap().starts_with(label), "{focused} is not {label}");
}

/// Presses a button as a screen reader does, with no pointer and no key.
async fn activate(browser: &mut Chromium, label: &str) {
    let buttons = "[...document.querySelectorAll('button')]";
    let button = format!("{buttons}.find(it => it.textContent.startsWith({}))", json!(label));
    browser.until(&format!("Boolean({button})")).await;
    browser.evaluate(&format!("{button}.click()")).await;
    browser.next_frame().await;
}

async fn hears(browser: &mut Chromium, words: &str) {
    browser.until(&format!("spoken.textContent.includes({})", json!(words))).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn menus_a_ranking_a_lobby_and_a_result_can_be_heard_and_used() {
    let server = TestServer::start().await;
    enter_table(&server, 1, "Ada").await.unwrap();
    let browser = &mut visitor(&server).await;
    browser.resize(1280, 720).await;
    browser.open(PLAY).await;
    assert_exposed(
        browser,
        &[("heading", "WELCOME"), ("textbox", "Your nickname"), ("button", "PLAY")],
    )
    .await;
    activate(browser, "PLAY").await;
    assert_exposed(
        browser,
        &[("heading", "ARCADE"), ("button", "PLAY TOGETHER"), ("button", "SCORES")],
    )
    .await;

    assert_focus(browser, "PLAY TOGETHER").await;
    for (key, label) in [("ArrowUp", "EXIT"), ("ArrowUp", "SETTINGS"), ("Enter", "NICKNAME")] {
        browser.keys(&[key]).await;
        assert_focus(browser, label).await;
    }
    assert_exposed(
        browser,
        &[("heading", "SETTINGS"), ("button", "MUTE OFF: next"), ("button", "BACK")],
    )
    .await;

    // Tab leads on from the last row to the hints.
    for (key, label) in [("ArrowUp", "KEYS"), ("Tab", "back"), ("Enter", "SETTINGS")] {
        browser.keys(&[key]).await;
        assert_focus(browser, label).await;
    }
    activate(browser, "SCORES").await;
    activate(browser, "Snake").await;
    browser.reads("Ada").await;
    assert_exposed(browser, &[("heading", "RANKING"), ("button", "1 Ada")]).await;
    hears(browser, "RANKING").await;

    for label in ["back", "back", "PLAY TOGETHER", "HOST"] {
        activate(browser, label).await;
    }
    hears(browser, "Send your friends the invite").await;
    browser.keys(&["Tab"]).await;
    assert_focus(browser, "ADD COMPUTER").await;
    browser.keys(&["Enter"]).await;
    hears(browser, "Start when your friends are in").await;
    let lobby = [
        ("heading", "PARTY"),
        ("button", "START"),
        ("StaticText", "computer"),
        ("StaticText", "/arcade.test"),
    ];
    assert_exposed(browser, &lobby).await;
    assert_eq!(
        browser.texts(".figure").await.as_array().unwrap().len(),
        2,
        "one Enter, one computer"
    );

    activate(browser, "leave").await;
    activate(browser, "DUEL A FRIEND").await;
    let title = browser.title_with("waiting - room").await;
    let mut friend = server.player(2);
    soon(friend.enter(Entry::Join(title[title.len() - 5..].parse().unwrap()))).await.unwrap();
    beside(&mut friend, browser.title_with("playing")).await;
    friend.close().await;
    let result = [
        ("heading", "YOU WIN"),
        ("StaticText", "Your opponent has left"),
        ("StaticText", "1 win"),
        ("button", "EXIT"),
    ];
    assert_exposed(browser, &result).await;
    hears(browser, "YOU WIN").await;
    assert_eq!(browser.complaints(), json!([]));
}
