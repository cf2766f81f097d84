//! The browser client's page and files, as HTTP.

use arcade_protocol::Entry;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{ask, get};
use crate::support::*;

/// The folder of the build's files, as the page names it.
async fn files(server: &TestServer) -> String {
    let page = get(server, "/play").await;
    let (before, _) = page.text().split_once("/main.js").unwrap();
    format!("/{}", before.rsplit('"').next().unwrap())
}

#[tokio::test]
async fn every_code_gets_the_same_page_and_counts_as_no_guess() {
    let server = TestServer::with(|config| config.limits.guesses_per_minute = 1).await;
    let mut host = server.wire(1).await;
    let code = host.enter(Entry::Host(dual())).await.code;
    let open = get(&server, &format!("/{code}")).await;
    assert!(open.status() == 200 && !open.text().contains(&code.to_string()));
    for path in ["/K7M3X", "/k7m3x?watch", "/K7M3X.", "/AAAAA?fbclid=1"] {
        let other = get(&server, path).await;
        assert_eq!((other.status(), other.text()), (200, open.text()), "{path}");
    }
    server.wire(2).await.enter(Entry::Join(code)).await;

    for path in ["/K7M30", "/favicon.ico", "/example.org/K7M3X", "//K7M3X", "/client/0/main.js"] {
        let answer = get(&server, path).await;
        assert!(answer.status() == 404 && answer.json()["error"].is_string(), "{path}");
    }
}

#[tokio::test]
async fn a_link_with_a_folder_too_many_still_leads_to_the_game() {
    let server = TestServer::start().await;
    for (path, meant) in [("/play/", "/play"), ("/K7M3X/", "/K7M3X"), ("/play/K7M3X", "/K7M3X")] {
        let (answer, meant) = (get(&server, path).await, get(&server, meant).await);
        assert_eq!(answer.text(), meant.text(), "{path}");
    }
    let pasted = super::url(&server, "/play").parse().unwrap();
    Wire::signed_in(&pasted, 1).await;
}

#[tokio::test]
async fn a_mazes_link_whose_mark_was_escaped_leads_to_the_maze() {
    let server = TestServer::start().await;
    let mut stream = tokio::net::TcpStream::connect(server.address().to_string()).await.unwrap();
    let request =
        "GET /play%23maze%3DeN-q%E2%80%8B_z HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n";
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = String::new();
    soon(stream.read_to_string(&mut answer)).await.unwrap();
    assert!(answer.contains("\r\nlocation: play#maze=eN-q_z\r\n"), "{answer}");
}

#[tokio::test]
async fn both_pages_show_a_preview_under_the_public_url() {
    let public = "https://example.net/games".parse().ok();
    let server = TestServer::with(|config| config.public_url = public).await;
    let image = format!("{}/preview.png", files(&server).await);
    for path in ["/", "/play", "/K7M3X"] {
        let tag = format!("property=\"og:image\" content=\"https://example.net/games{image}\"");
        assert!(get(&server, path).await.text().contains(&tag), "{path}");
    }
    assert!(get(&server, &image).await.0.body().starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn the_font_comes_a_page_at_a_time() {
    let server = TestServer::start().await;
    let font = format!("{}/font", files(&server).await);
    for page in ["0", "216", "4351"] {
        assert_eq!(get(&server, &format!("{font}/{page}")).await.text().lines().count(), 256);
    }
    for page in ["4352", "-1", "99999999999", "%FF"] {
        assert_eq!(get(&server, &format!("{font}/{page}")).await.status(), 400, "{page}");
    }
    assert_eq!(ask(&server, "POST", &format!("{font}/0"), &[]).await.status(), 405);
}
