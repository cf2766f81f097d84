//! The page at `/`, as text.

use arcade_protocol::Entry;

use super::{MARKUP, ask, busy_server, duel, get, live_match};
use crate::support::*;

const ESCAPED_MARKUP: &str = "&#60;img src=x&#62;&#38;&#34;&#39;&#60;b";

#[tokio::test]
async fn the_page_has_the_rankings_with_entries_and_only_the_public_matches() {
    let server = busy_server().await;
    let (_player, public) = live_match(&server, MARKUP).await;
    let (mut host, mut friend) = (server.wire(2).await, server.wire(3).await);
    let private = host.enter(Entry::Host(dual())).await.code;
    friend.enter(Entry::Join(private)).await;

    let answer = get(&server, "/").await;
    let page = answer.text();
    assert!(answer.header("content-security-policy").starts_with("default-src 'none';"));
    let ids = arcade_games::boards().map(|board| board.id);
    let shown: Vec<_> = ids.filter(|id| page.contains(&format!("id=\"{id}\""))).collect();
    assert_eq!(shown, ["snake", "trek"]);
    assert!(page.contains(&format!("href=\"{public}?watch\"")));
    assert!(!page.contains(&private.to_string()));
    assert!(page.contains("href=\"play?replay=2\"") && page.contains("<bdi>Old</bdi>"));
    assert_eq!(page.matches(&format!("<bdi>{ESCAPED_MARKUP}</bdi>")).count(), 2);
    assert!(!page.contains("<img"));

    let week = get(&server, "/?period=week&utm_source=friend").await;
    assert!(week.text().contains("<bdi>Ada</bdi>") && !week.text().contains("<bdi>Old</bdi>"));
}

#[tokio::test]
async fn each_opponent_in_a_live_or_a_past_match_leads_to_their_page() {
    let server = TestServer::start().await;
    duel(&server, ["Ada", "B&o"], true).await;
    let mut seats = Vec::new();
    for (key, nickname) in [(3, "Cy"), (4, "Di")] {
        let mut wire = Wire::named(&server.address(), key, Some(nickname)).await;
        wire.enter(Entry::Quick(dual())).await;
        seats.push(wire);
    }
    let _solo = live_match(&server, "Unclaimed").await;
    let past = ["Ada", "B%26o"];
    for (path, meant) in [("/", &["Cy", "Di", past[0], past[1]][..]), ("/player?name=Ada", &past)] {
        let page = get(&server, path).await;
        let rows = page.text().split("class=\"players\"").skip(1);
        let rows = rows.map(|rest| rest.split_once("</p>").unwrap().0);
        let links = rows.flat_map(|row| row.split("href=\"player?name=").skip(1));
        let names: Vec<_> = links.map(|rest| rest.split_once('"').unwrap().0).collect();
        assert_eq!(names, meant);
        for name in names {
            assert_eq!(get(&server, &format!("/player?name={name}")).await.status(), 200);
        }
    }
}

#[tokio::test]
async fn a_wrong_link_gets_the_page_with_the_reason_as_text() {
    let server = TestServer::start().await;
    for (query, status, reason) in [
        ("period=%3Cimg%3E", 400, "is no period"),
        ("board=%22%3E%3Cimg%3E", 404, "There is no board"),
        ("board=snake&around=%22%3E%3Cimg%3E", 404, "is not in this ranking"),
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
