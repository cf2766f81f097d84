//! What a browser gets, and what a program gets, when a request fails.

use arcade_protocol::Entry;
use sqlx::Executor;
use tokio::net::TcpStream;

use super::{Answer, ask, get, send};
use crate::support::*;

const BROWSER: [(&str, &str); 1] = [("accept", "text/html,application/xml;q=0.9,*/*;q=0.8")];

/// Checks that `answer` is the error page, and that its links start with `root`.
#[track_caller]
fn assert_page(answer: &Answer, status: u16, words: &str, root: &str) {
    let page = answer.text();
    assert_eq!(answer.status(), status, "{page}");
    assert_eq!(answer.header("content-type"), "text/html; charset=utf-8");
    assert!(answer.header("content-security-policy").starts_with("default-src 'none';"));
    assert!(page.contains(words) && !page.contains("<img"), "{words}: {page}");
    for link in ["\"", "play\"", "join\"", "style.css"] {
        assert!(page.contains(&format!("=\"{root}{link}")), "{root}{link}: {page}");
    }
}

#[tokio::test]
async fn a_mistyped_invite_says_what_to_check_and_fills_in_the_form() {
    let server = TestServer::start().await;
    for (path, words, code, root) in [
        ("/K7M3", "this one has 4", "K7M3", "./"),
        ("/k7m3xx", "this one has 6", "k7m3xx", "./"),
        ("/K7M30", "No room code has &#34;0&#34;", "K7M30", "./"),
        ("/K7M3O).", "No room code has &#34;O&#34;", "K7M3O", "./"),
        ("/K7M3X%20", "may be K7M3X", "K7M3X", "./"),
        ("/k7m%203x", "may be K7M3X", "K7M3X", "./"),
        ("/K7M3X%E2%80%8B", "may be K7M3X", "K7M3X", "./"),
        ("/k7m3x%20see%20you", "may be K7M3X", "K7M3X", "./"),
        ("/K7M3X&watch", "may be K7M3X", "K7M3X", "./"),
        ("/example.org/K7M3X", "may be K7M3X", "K7M3X", "../"),
        ("/play/K7M3/", "this one has 4", "K7M3", "../../"),
        ("/a/b/index.html", "no page at /a/b/index.html", "", "../../"),
        ("/%22%3E%3Cimg%20src%3Dx%3E%FF.", "no page at", "", "./"),
    ] {
        let answer = ask(&server, "GET", path, &BROWSER).await;
        assert_page(&answer, 404, words, root);
        assert!(code.is_empty() || answer.text().contains(&format!("value=\"{code}\"")), "{path}");
    }
}

#[tokio::test]
async fn the_form_leads_to_a_code_and_neither_it_nor_the_page_tells_which_rooms_are_open() {
    let server = TestServer::with(|config| config.limits.guesses_per_minute = 1).await;
    let mut host = server.wire(1).await;
    let open = host.enter(Entry::Host(dual())).await.code;
    let mut pages = Vec::new();
    for code in [open.to_string(), "K7M3X".into(), "AAAAA".into()] {
        let lower = code.to_lowercase();
        for typed in [format!("+{lower}+"), format!("https://example.org/{lower}")] {
            let answer = send(&server, "GET", &format!("/join?code={typed}"), &[], Some("")).await;
            assert_eq!((answer.status(), answer.header("location")), (303, code.as_str()));
        }
        let page = ask(&server, "GET", &format!("/{code}%20"), &BROWSER).await;
        pages.push(page.text().replace(&code, ""));
    }
    assert!(pages.iter().all(|page| *page == pages[0]));
    server.wire(2).await.enter(Entry::Join(open)).await;

    for (query, words) in
        [("", "is missing"), ("?code=K7M", "this one has 3"), ("?code=%22%3E%3Cimg", "has 3")]
    {
        assert_page(&get(&server, &format!("/join{query}")).await, 400, words, "./");
    }
}

#[tokio::test]
async fn a_page_that_fails_keeps_its_status_and_offers_a_way_on() {
    let server = TestServer::start().await;
    for (method, path, status, words) in [
        ("GET", "/?limit=0", 400, "limit is a whole number"),
        ("GET", "/player", 400, "names no player"),
        ("GET", "/player?name=%3Cimg", 404, "Nobody has played as"),
        ("GET", "/tournament?id=x", 400, "id is a whole number"),
        ("GET", "/tournament?id=7", 404, "no tournament 7"),
        ("POST", "/play", 405, "Try again"),
    ] {
        assert_page(&ask(&server, method, path, &BROWSER).await, status, words, "./");
    }
    assert_eq!(ask(&server, "POST", "/", &BROWSER).await.header("allow"), "GET,HEAD");
    server.database().await.execute("ALTER TABLE matches RENAME TO gone").await.unwrap();
    assert_page(&ask(&server, "GET", "/", &BROWSER).await, 503, "Try again", "./");
}

#[tokio::test]
async fn a_browser_past_a_limit_gets_a_page_too() {
    let server = Served::with("--http-requests-per-minute 1");
    let visit = async |path: &str| {
        let stream = TcpStream::connect(&server.host).await.unwrap();
        http_get_on(stream, path, "accept: text/html\r\n").await
    };
    assert_eq!(visit("/").await.0, 200);
    let (status, page) = visit("/K7M3X").await;
    assert!(status == 429 && page.contains("<b>Too many requests"), "{page}");
    assert!(visit("/api/v1/status").await.1.starts_with("{\"error\""));
    assert!(http_get(&server.host, "/").await.1.starts_with("Too many requests"));

    let full = TestServer::with(|config| config.limits.connections = 1).await;
    let _only = full.wire(1).await;
    let answer = ask(&full, "GET", "/play/K7M3X", &BROWSER).await;
    assert_page(&answer, 503, "The server is full", "../");
    assert_eq!(answer.header("retry-after"), "5");
}

#[tokio::test]
async fn the_api_and_clients_that_do_not_ask_for_html_keep_their_json() {
    let server = TestServer::start().await;
    for (method, path, accept, status) in [
        ("GET", "/api", "text/html", 404),
        ("GET", "/api/v2/boards", "text/html", 404),
        ("GET", "/api/v1/players/nobody", "text/html", 404),
        ("POST", "/api/v1/status", "text/html", 405),
        ("GET", "/K7M3", "*/*", 404),
        ("GET", "/K7M3", "application/json, text/html;q=0", 404),
        ("POST", "/", "*/*", 405),
    ] {
        let answer = ask(&server, method, path, &[("accept", accept)]).await;
        assert!(answer.status() == status && answer.json()["error"].is_string(), "{path}");
    }
}
