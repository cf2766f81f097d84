//! A server with a password.

use std::fs::{self, File};

use arcade_protocol::Greeting;
use futures_util::StreamExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::support::*;

const PASSWORD: &str = "Sésame & 1=1";
const IN_A_FORM: &str = "password=S%C3%A9same+%26+1%3D1";

async fn get(server: &Served, path: &str, head: &str) -> (u16, String) {
    http_get_on(TcpStream::connect(&server.host).await.unwrap(), path, head).await
}

/// The whole answer to the form.
async fn post(server: &Served, path: &str, form: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(&server.host).await.unwrap(), String::new());
    let request = format!(
        "POST {path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\ncontent-length: {}\r\n\
         content-type: application/x-www-form-urlencoded\r\n\r\n{form}",
        form.len()
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    soon(stream.read_to_string(&mut answer)).await.unwrap();
    answer
}

fn private(folder: &std::path::Path, password: &str) -> Served {
    let mut command =
        arcade(folder, &["serve", "--log", "trace", "--password-guesses-per-minute", "5"]);
    let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
    Served::start(command.env("ARCADE_PASSWORD", password).stderr(log))
}

#[tokio::test(flavor = "multi_thread")]
async fn everything_but_the_health_check_needs_the_password_until_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = private(folder.path(), PASSWORD);
    let answer = post(&server, "/K7M3X?watch", IN_A_FORM).await;
    assert!(
        answer.starts_with("HTTP/1.1 303") && answer.contains("location: ./K7M3X?watch\r\n"),
        "{answer}"
    );
    let cookie = answer.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    let cookie = format!("cookie: a=b; {cookie}\r\n");
    let basic = format!(
        "authorization: Basic {}\r\n",
        data_encoding::BASE64.encode(format!("x:{PASSWORD}").as_bytes())
    );
    let ways_in = [cookie, basic, format!("authorization: bearer {PASSWORD}\r\n")];

    assert_eq!(get(&server, "/healthz", "").await.0, 200);
    let routes: serde_json::Value =
        serde_json::from_str(&get(&server, "/api/v1/openapi.json", &ways_in[0]).await.1).unwrap();
    let pages = ["/", "/play", "/K7M3X", "/player?name=a", "/tournament?id=1", "/nothing"];
    for path in routes["paths"].as_object().unwrap().keys().map(String::as_str).chain(pages) {
        let (status, body) = get(&server, &path.replace(['{', '}'], ""), "").await;
        assert!(status == 401 && body.contains("private"), "{path}: {body}");
    }
    server.process.end_by("TERM");
    server = private(folder.path(), PASSWORD);
    for head in &ways_in {
        assert_eq!(
            [get(&server, "/", head).await.0, get(&server, "/api/v1/status", head).await.0],
            [200; 2]
        );
    }

    server.process.end_by("TERM");
    server = private(folder.path(), "another");

    for head in &ways_in {
        assert_eq!(get(&server, "/api/v1/status", head).await.0, 401);
    }
    assert!(post(&server, "/", IN_A_FORM).await.contains("It may have been changed."));
    server.process.end_by("TERM");
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(log.contains("not this server's password") && !log.contains("same &"), "{log}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hello_needs_it_too_and_guesses_at_every_door_share_one_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = private(folder.path(), PASSWORD);
    let greet = async |fields: &str| {
        let hello = format!(r#"{{"protocol": 2, "encoding": "json"{fields}}}"#);
        match Wire::open(&server.address, &hello).await.1 {
            Greeting::Welcome(_) => "welcome".into(),
            Greeting::Refused(why) | Greeting::Locked(why) => why,
        }
    };
    let right = format!(r#", "password": "{PASSWORD}""#);
    assert!(greet("").await.contains("private"));
    assert!(greet(r#", "password": 987654321"#).await.contains("at password: expected a string"));
    assert_eq!(greet(&right).await, "welcome");

    for guess in 0..3 {
        greet(&format!(r#", "password": "a{guess}""#)).await;
        get(&server, "/api/v1/status", &format!("authorization: Bearer b{guess}\r\n")).await;
        post(&server, "/", &format!("password=c{guess}")).await;
    }

    assert!(server.refusals("passwords").await > 0);
    server.process.end_by("TERM");
    assert!(!fs::read_to_string(folder.path().join("log")).unwrap().contains("987654321"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tool_takes_it_from_the_environment_and_an_invite_cannot_draw_it_elsewhere() {
    let (folder, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let server = private(folder.path(), PASSWORD);
    let tool = |args: &[&str]| {
        let mut command = arcade(home.path(), args);
        command.env("ARCADE_SERVER", &server.host).env("ARCADE_PASSWORD", format!("{PASSWORD}\r"));
        command
    };
    assert!(succeeds(&mut tool(&["scores", "snake"])).contains("No runs yet"));
    assert!(Running::start(&mut tool(&["bot", "host"])).line("room ").len() == 5);
    assert!(
        fails(tool(&["scores"]).env_remove("ARCADE_PASSWORD"))
            .contains("put its password in ARCADE_PASSWORD")
    );
    assert!(!succeeds(&mut tool(&["serve", "--help"])).contains("same &"));
    assert!(fails(&mut tool(&["serve", "--password", " "])).contains("A password is one line"));

    let stranger = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let invite = format!("{}/K7M3X", stranger.local_addr().unwrap());
    let _bot = Running::start(tool(&["bot", "join", &invite]).stderr(std::process::Stdio::null()));
    let mut socket =
        tokio_tungstenite::accept_async(soon(stranger.accept()).await.unwrap().0).await.unwrap();
    let hello = soon(socket.next()).await.unwrap().unwrap().into_text().unwrap();
    assert!(hello.contains("protocol") && !hello.contains("password"), "{hello}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_header_may_have_it_in_latin_1() {
    let folder = tempfile::tempdir().unwrap();
    let server = private(folder.path(), "Grüße");
    for (credentials, status) in [
        (&b"Bearer Gr\xFC\xDFe"[..], "200"),
        (b"Basic Okdy/N9l", "200"),
        (b"Bearer Gr\xF6\xDFe", "401"),
    ] {
        let head =
            b"GET /api/v1/status HTTP/1.1\r\nhost: a\r\nconnection: close\r\nauthorization: ";
        let (mut stream, mut answer) =
            (TcpStream::connect(&server.host).await.unwrap(), String::new());
        stream.write_all(&[head, credentials, b"\r\n\r\n"].concat()).await.unwrap();
        soon(stream.read_to_string(&mut answer)).await.unwrap();
        assert_eq!(answer.split(' ').nth(1), Some(status), "{}", credentials.escape_ascii());
    }
}
