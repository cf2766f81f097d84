//! The page at `/`, as text.

use arcade_protocol::Entry;

use super::{MARKUP, ask, busy_server, get, live_match};
use crate::support::*;

const ESCAPED_MARKUP: &str = "&#60;img src=x&#62;&#38;&#34;&#39;&#60;b";

#[tokio::test]
async fn the_page_has_every_table_and_only_the_public_matches() {
    let server = busy_server().await;
    let (_player, public) = live_match(&server, MARKUP).await;
    let (mut host, mut friend) = (server.wire(2).await, server.wire(3).await);
    let private = host.enter(Entry::Host(dual())).await.code;
    friend.enter(Entry::Join(private)).await;

    let answer = get(&server, "/").await;
    let page = answer.text();
    assert!(answer.header("content-security-policy").starts_with("default-src 'none';"));
    assert!(arcade_games::boards().all(|board| page.contains(&format!("id=\"{}\"", board.id))));
    assert!(page.contains(&format!("href=\"{public}?watch\"")));
    assert!(!page.contains(&private.to_string()));
    assert!(page.contains("href=\"play?replay=2\"") && page.contains("<bdi>Old</bdi>"));
    assert_eq!(page.matches(&format!("<bdi>{ESCAPED_MARKUP}</bdi>")).count(), 2);
    assert!(!page.contains("<img"));

    let week = get(&server, "/?period=week&utm_source=friend").await;
    assert!(week.text().contains("<bdi>Ada</bdi>") && !week.text().contains("<bdi>Old</bdi>"));
}

#[tokio::test]
async fn a_wrong_link_gets_the_page_with_the_reason_as_text() {
    let server = TestServer::start().await;
    for (query, status, reason) in [
        ("period=%3Cimg%3E", 400, "is no period"),
        ("board=%22%3E%3Cimg%3E", 404, "There is no board"),
        ("board=snake&around=%22%3E%3Cimg%3E", 404, "has no row"),
    ] {
        let answer = get(&server, &format!("/?{query}")).await;
        assert_eq!(answer.status(), status);
        assert!(answer.text().contains(reason) && !answer.text().contains("<img"), "{query}");
    }
}

#[tokio::test]
async fn the_address_to_join_is_the_public_one_or_else_a_valid_host() {
    let shown = async |server: &TestServer, headers: &[(&str, &str)]| {
        let answer = ask(server, "GET", "/", headers).await;
        let (_, rest) = answer.text().split_once("arcade --server ").unwrap();
        rest.split_once('<').unwrap().0.to_owned()
    };
    let server = TestServer::start().await;
    for (host, address) in [
        ("den.local:7878", "den.local"),
        ("example.org:9000", "example.org:9000"),
        ("example.org", "ws://example.org"),
        ("[fd00::2]:9", "&#34;[fd00::2]:9&#34;"),
        ("example.org;reboot", "ADDRESS"),
        ("me@example.org", "ADDRESS"),
        ("example.org/<b>", "ADDRESS"),
    ] {
        assert_eq!(shown(&server, &[("host", host)]).await, address);
    }
    let proxied = [("host", "example.org"), ("x-forwarded-proto", "https")];
    assert_eq!(shown(&server, &proxied).await, "wss://example.org");

    let public = "https://example.net/games".parse().ok();
    let server = TestServer::with(|config| config.public_url = public).await;
    assert_eq!(shown(&server, &proxied).await, "wss://example.net/games");
}

#[tokio::test]
async fn the_page_links_to_the_desktop_program_where_the_host_says() {
    let server = Served::with("--download-url HTTPS://example.org/get?a=\"b");
    let (_, page) = http_get(&server.host, "/").await;
    assert!(page.contains("href=\"HTTPS://example.org/get?a=&#34;b\">get the desktop program"));

    let folder = tempfile::tempdir().unwrap();
    let said = fails(&mut arcade(folder.path(), &["serve", "--download-url", "javascript://x"]));
    assert!(said.contains("a link starts with http:// or https://"), "{said}");
}
