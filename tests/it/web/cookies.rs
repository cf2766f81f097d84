//! The cookies for the password and for the key, and whose pages may use them.

use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::{Answer, ask, send};
use crate::support::*;

type Headers<'a> = &'a [(&'static str, &'a str)];

const OWN: &str = "https://arcade.example.org";
const FOREIGN: [&str; 4] = [
    "https://blog.example.org",
    "https://arcade.example.org:8443",
    "http://arcade.example.org",
    "null",
];
/// All that the documented nginx has always said of the browser's request.
const PROXIED: [(&str, &str); 2] =
    [("host", "arcade.example.org"), ("x-forwarded-for", "192.0.2.1")];
const COPY: &str = "arcade-key-1 0123\n{\"nickname\":\"Zoë\"}";

async fn private(public_url: Option<&str>) -> TestServer {
    TestServer::with(|config| {
        config.password = "sesame".parse().ok();
        config.public_url = public_url.map(|url| url.parse().unwrap());
    })
    .await
}

async fn post(server: &TestServer, path: &str, headers: Headers<'_>, body: &str) -> Answer {
    let form = [("content-type", "application/x-www-form-urlencoded")];
    send(server, "POST", path, &[&form, headers].concat(), Some(body)).await
}

fn set_cookies(answer: &Answer) -> Vec<&str> {
    answer.0.headers().get_all("set-cookie").iter().map(|it| it.to_str().unwrap()).collect()
}

/// Each as the browser sends it back.
fn jar(answer: &Answer) -> Vec<&str> {
    set_cookies(answer).into_iter().map(|cookie| cookie.split(';').next().unwrap()).collect()
}

/// The answer to a hello with no password.
async fn greeting(server: &TestServer, headers: Headers<'_>) -> String {
    let mut request = format!("ws://{}/ws", server.address()).into_client_request().unwrap();
    for &(name, text) in headers {
        request.headers_mut().insert(name, text.parse().unwrap());
    }
    let (mut socket, _) = soon(tokio_tungstenite::connect_async(request)).await.unwrap();
    socket.send(Message::text(r#"{"protocol": 2, "encoding": "json"}"#)).await.unwrap();
    soon(socket.next()).await.unwrap().unwrap().to_text().unwrap().into()
}

async fn key_path(server: &TestServer) -> String {
    let page = ask(server, "GET", "/play", &[("authorization", "Bearer sesame")]).await;
    let id = page.text().split("data-arcade=\"").nth(1).unwrap().split('"').next().unwrap();
    format!("/play/key/{id}")
}

#[tokio::test]
async fn the_passwords_cookie_is_secure_wherever_the_browser_came_over_tls() {
    let (named, unnamed) = (private(Some(OWN)).await, private(None).await);
    for (server, headers, is_secure) in [
        (&named, &PROXIED[..], true),
        (&named, &[("host", "192.168.1.20:7878")], false),
        (&unnamed, &[PROXIED[0], ("origin", OWN)], true),
        (&unnamed, &[PROXIED[0], ("origin", "http://arcade.example.org")], false),
    ] {
        let answer = post(server, "/", headers, "password=sesame").await;
        assert_eq!(set_cookies(&answer)[0].ends_with("; Secure"), is_secure, "{headers:?}");
    }
}

#[tokio::test]
async fn only_the_arcades_own_pages_get_in_with_the_passwords_cookie() {
    let server = private(Some(OWN)).await;
    let entered = post(&server, "/", &PROXIED, "password=sesame").await;
    let from = |origin| [PROXIED[0], PROXIED[1], ("cookie", jar(&entered)[0]), ("origin", origin)];
    assert!(greeting(&server, &from(OWN)).await.contains("welcome"));
    for origin in FOREIGN {
        let told = greeting(&server, &from(origin)).await;
        assert!(told.contains("not at the server's own address"), "{origin}: {told}");
        assert_eq!(post(&server, "/", &from(origin), "password=sesame").await.status(), 403);
    }
    let public = TestServer::start().await;
    assert!(greeting(&public, &from(FOREIGN[0])).await.contains("welcome"));
}

#[tokio::test]
async fn with_no_public_address_a_page_must_be_on_the_host_that_was_asked() {
    let server = private(None).await;
    let entered = post(&server, "/", &[], "password=sesame").await;
    for (headers, origin, is_own) in [
        (&[("host", "den:7878")][..], "http://den:7878", true),
        (&[("host", "den:7878")], "http://den:8080", false),
        (&[("host", "den")], "http://den:8080", false),
        (&PROXIED, "https://arcade.example.org:8443", true),
        (&PROXIED, FOREIGN[0], false),
    ] {
        let headers = [headers, &[("cookie", jar(&entered)[0]), ("origin", origin)]].concat();
        assert_eq!(greeting(&server, &headers).await.contains("welcome"), is_own, "{headers:?}");
    }
}

#[tokio::test]
async fn a_key_comes_back_only_to_the_arcades_own_pages_and_cannot_be_planted() {
    let server = private(Some(OWN)).await;
    let path = key_path(&server).await;
    let ask = async |action: &str, origin: &str, cookies: &[&str], body: &str| {
        let cookies = cookies.join("; ");
        let headers = [PROXIED[0], PROXIED[1], ("origin", origin), ("cookie", &cookies)];
        post(&server, &format!("{path}/{action}"), &headers, body).await
    };
    let (kept, other) = (ask("keep", OWN, &[], COPY).await, ask("keep", OWN, &[], "other").await);
    let (own, planted) = (jar(&kept), jar(&other)[0]);
    let attributes = set_cookies(&kept)[0].split_once(';').unwrap().1;
    assert_eq!(attributes, " Max-Age=34560000; HttpOnly; SameSite=Lax; Secure");
    assert!(own[1].starts_with("__Host-"));

    let recalled = ask("recall", OWN, &[planted, own[0], own[1]], "").await;
    assert_eq!((recalled.text(), recalled.header("cache-control")), (COPY, "no-store"));
    assert_eq!(ask("recall", OWN, &[planted], "").await.text(), "");
    for (origin, action) in FOREIGN.into_iter().flat_map(|it| [(it, "keep"), (it, "recall")]) {
        let answer = ask(action, origin, &own, "other").await;
        assert_eq!((answer.status(), answer.header("access-control-allow-origin")), (403, ""));
    }
    assert_eq!(ask("keep", OWN, &[], &"x".repeat(2000)).await.status(), 413);

    // So an arcade on another port is never sent this one's cookie.
    let neighbour = private(None).await;
    assert_ne!(key_path(&neighbour).await, path);
    assert_eq!(post(&neighbour, &format!("{path}/keep"), &[], COPY).await.status(), 404);
}
