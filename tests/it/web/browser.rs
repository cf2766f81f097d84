//! The page in a real browser. It leaves screenshots in `target/tmp`.

use arcade_protocol::{Entry, Timestamp};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{MARKUP, busy_server, duel, enter, list_everybody, live_match, url};
use crate::support::chromium::Chromium;
use crate::support::*;

const RIVAL: &str = "<i>MMMMMMMMMMMMM";
const WIDE: &str = "한국어로쓴아주긴이름열여섯글자다";
const SCREENS: [(&str, u32, u32); 4] =
    [("small-phone", 320, 568), ("phone", 390, 844), ("tablet", 768, 1024), ("desktop", 1280, 800)];
/// Lists what sticks out of its panel or the window, or has text cut off at its side.
const MISFITS: &str =
    "[...document.querySelectorAll('body :not(.unseen, path)')].filter(element => {
    const box = element.getBoundingClientRect();
    const frame = (element.closest('.panel') ?? document.documentElement).getBoundingClientRect();
    const isCut = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
    return box.width > 0 && (box.left < frame.left || box.right > frame.right || isCut);
}).map(element => element.outerHTML.slice(0, 80))";

/// Checks that the page fits each screen, and passes axe-core on a phone and a laptop.
pub(super) async fn fits(browser: &mut Chromium, page: &str) {
    for (screen, width, height) in SCREENS {
        browser.resize(width, height).await;
        browser.screenshot(&format!("page-{page}-{screen}")).await;
        assert_eq!(browser.evaluate(MISFITS).await, json!([]), "{page} on a {screen}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth").await, width);
        if matches!(screen, "phone" | "desktop") {
            browser.assert_accessible().await;
        }
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_page_fits_every_screen_keeps_markup_as_text_and_loads_only_its_own_files() {
    let server = TestServer::start().await;
    let snake = [WIDE, MARKUP, "Ada", "WWWWWWWWWWWWWWWW", "مريم", "Юля"];
    let (mut runs, daily) = (vec![], format!("snake-term-{}", Timestamp::now().date()));
    for (board, nicknames) in [
        ("snake", &snake[..]),
        ("trek", &snake[..5]),
        ("nightmare-nursery-easy", &snake[..3]),
        ("nightmare-nursery-hard", &snake[5..]),
        ("snake-term", &snake[..2]),
        (&daily, &snake[..3]),
    ] {
        runs.extend((0..).zip(nicknames).map(|(i, name)| (board, *name, 120 - 17 * i, 0)));
    }
    enter(&server, &runs).await;
    for _ in 0..2 {
        duel(&server, [WIDE, RIVAL], true).await;
    }
    list_everybody(&server).await;
    let mut browser = Chromium::start().await;
    let (mut first, mut second) = (server.wire(2).await, server.wire(3).await);
    let (_wide, _markup) = (live_match(&server, WIDE).await, live_match(&server, MARKUP).await);
    first.enter(Entry::Quick(dual())).await;
    second.enter(Entry::Quick(dual())).await;

    for (page, path) in [("home", "/"), ("board", "/?board=trek&around=ada")] {
        browser.open(&url(&server, path)).await;
        fits(&mut browser, page).await;
        assert_eq!(browser.texts("#trek bdi").await, json!(snake[..5]));
        assert_eq!(browser.texts("img, bdi *").await, json!([]));
        let live = browser.texts("#live bdi").await;
        assert!([WIDE, MARKUP].iter().all(|name| live.as_array().unwrap().contains(&json!(name))));
    }

    browser.click("#trek td a").await;
    assert_eq!(browser.texts("h1, #rivals bdi").await, json!([WIDE, RIVAL]));
    fits(&mut browser, "player").await;

    let night = browser.evaluate("getComputedStyle(document.body).backgroundColor").await;
    assert_eq!(night, "rgb(11, 10, 26)");
    let requests = browser.events("Network.requestWillBeSent", "/request/url");
    let is_own = |link: &&serde_json::Value| link.as_str().unwrap().starts_with(&url(&server, "/"));
    assert!(requests.len() > 2 && requests.iter().all(is_own), "{requests:?}");
    assert_eq!(browser.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_visitor_changes_the_period_pages_through_a_table_and_finds_a_nickname() {
    let server = busy_server().await;
    let mut browser = Chromium::start().await;
    browser.open(&url(&server, "/")).await;
    assert_eq!(browser.texts("#snake bdi").await, json!(["Old", "Ada", "가 나", MARKUP, "e"]));
    browser.click("[aria-label=Period] a:nth-child(2)").await;
    assert_eq!(browser.texts("#scores [aria-current=page]").await, json!(["This week"]));
    browser.click("#snake [rel=next]").await;
    assert_eq!(browser.texts("td bdi").await, json!(["Ada", "가 나", MARKUP, "e", "f", "g"]));

    browser.evaluate("document.querySelector('[name=around]').value = 'ADA'").await;
    browser.click("#scores form button").await;
    assert_eq!(browser.texts("tr[aria-current] bdi").await, json!(["Ada"]));

    browser.open(&url(&server, "/?board=snake&limit=3&offset=3")).await;
    browser.click("[rel=next]").await;
    assert_eq!(browser.texts("td.rank, [rel=next]").await, json!(["7"]));
    browser.click("[rel=prev]").await;
    browser.click("[rel=prev]").await;
    assert_eq!(browser.texts("td.rank, [rel=prev]").await, json!(["1", "2", "3"]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_script_of_another_origin_reads_the_api() {
    let server = busy_server().await;
    let elsewhere = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}/", elsewhere.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = elsewhere.accept().await {
            tokio::spawn(async move {
                stream.read_u8().await?;
                stream
                    .write_all(
                        b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\nconnection: close\r\n\r\nhi",
                    )
                    .await?;
                tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
            });
        }
    });
    let mut browser = Chromium::start().await;
    browser.open(&origin).await;
    // A header of the script's own makes the browser ask first.
    let script = format!(
        "fetch({}, {{ headers: {{ 'x-widget': '1' }} }}).then(answer => answer.json())",
        json!(url(&server, "/api/v1/boards/snake"))
    );
    assert_eq!(browser.evaluate(&script).await["rows"][0]["nickname"], "Old");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_page_refreshes_itself_and_opens_a_replay_a_live_match_and_the_arcade() {
    let mut server = TestServer::start().await;
    let mut browser = Chromium::start().await;
    browser.open(&url(&server, "/")).await;
    enter(&server, &[("snake", MARKUP, 7, 0)]).await;
    let (live, _) = live_match(&server, "Ada").await;
    browser.until("document.querySelector('#live li')?.checkVisibility()").await;
    browser.until("document.querySelector('td') && document.querySelector('#periods nav')").await;
    assert_eq!(browser.texts("bdi").await, json!(["Ada", MARKUP]));

    for (link, title) in
        [("td.replay a", "Snake replay"), ("#live a", "Snake - "), (".play", "welcome")]
    {
        browser.click(link).await;
        assert!(!browser.title_with(title).await.contains("error"));
        browser.open(&url(&server, "/")).await;
    }
    live.close().await;
    browser.until("!document.getElementById('live').checkVisibility()").await;
    server.restart().await;
    browser.until("!document.getElementById('stale').hidden").await;
}
