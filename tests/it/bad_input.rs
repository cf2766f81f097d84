//! What a server does with connections that break the rules.

use std::time::Duration;

use arcade_client::{Credentials, Headless};
use arcade_games::{Setup, snake};
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{Call, ClientMessage, Entry, Greeting, Refusal, Request, Response, codec};
use futures_util::SinkExt;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[tokio::test]
async fn a_malformed_or_oversized_message_closes_that_one_connection() {
    let server = TestServer::start().await;
    let mut neighbour = server.wire(1).await;
    let seated = neighbour.enter(Entry::Start(single())).await;
    let with_tail = [codec::encode(&ClientMessage::Probe(1)), vec![0]].concat();
    let forged_length = vec![2, 0, 1, 253, 255, 255, 255, 255, 255, 255, 255, 127];
    for (frame, reason) in [
        (Message::binary(vec![99]), "malformed"),
        (Message::binary(vec![]), "malformed"),
        (Message::binary(with_tail), "1 bytes follow"),
        (Message::binary(forged_length), "malformed"),
        (Message::text("{}"), "other encoding"),
        (Message::binary(vec![0; CLIENT_MESSAGE_BYTES + 1]), "over 32768 bytes"),
    ] {
        let mut wire = server.wire(2).await;
        wire.socket.send(frame).await.unwrap();
        let told = wire.closed().await;
        assert!(told.contains(reason), "{told:?} lacks {reason:?}");
    }
    assert!(neighbour.crash(&seated).await.run.is_some());
}

#[tokio::test]
async fn an_older_newer_or_broken_hello_is_told_why() {
    let server = TestServer::start().await;
    for (hello, why) in [
        (r#"{"protocol": 3, "encoding": "telepathy"}"#, "Your Arcade is newer than this server"),
        (r#"{"protocol": 2, "encoding": "telepathy"}"#, "at encoding: unknown name `telepathy`"),
        (
            r#"{"protocol": 1, "encoding": "bincode"}"#,
            "too old for this server: it speaks protocol 1",
        ),
        ("hello", "malformed"),
    ] {
        let (_, greeting) = Wire::open(&server.address(), hello).await;
        assert!(matches!(&greeting, Greeting::Refused(text) if text.contains(why)), "{greeting:?}");
    }
}

#[tokio::test]
async fn a_client_without_the_rooms_rules_is_told_to_update() {
    let server = TestServer::start().await;
    let mut host = server.wire(1).await;
    let code = host.enter(Entry::Host(dual())).await.code;
    let hello = r#"{"protocol": 2, "encoding": "bincode", "rules": {"trek": 1}, "later": true}"#;
    let (mut old, _) = Wire::open(&server.address(), hello).await;
    old.post(Call::Enter(Entry::Join(code))).await;
    assert_eq!(old.refusal().await, Refusal::Rules { game: "snake".into(), version: 1 });
}

#[tokio::test]
async fn a_sign_in_must_answer_this_challenge_for_this_server() {
    let server = TestServer::with(|c| c.public_url = "wss://arcade.example".parse().ok()).await;
    let (_, elsewhere) = Wire::guest(&server.address()).await;
    let (mut wire, welcome) = Wire::guest(&server.address()).await;
    for (challenge, dialled, accepted) in [
        (elsewhere.challenge, "arcade.example:443", false),
        (welcome.challenge, "relay.example:443", false),
        (welcome.challenge, "arcade.example:443", true),
    ] {
        let proof = Some(identity(1).prove(&challenge, dialled));
        wire.post(Call::SignIn { proof, nickname: None, bot: false }).await;
        assert_eq!(wire.reply().await == Response::SignedIn, accepted, "{dialled}");
    }
}

#[tokio::test]
async fn a_set_up_that_cannot_be_played_is_refused() {
    let server = TestServer::start().await;
    let tiny = snake::Setup { width: 1, ..snake::Setup::standard(snake::Mode::Single) };
    let auto = snake::Setup::standard(snake::Mode::Auto);
    for (entry, why) in [
        (Entry::Start(Setup::Snake(tiny)), "too small"),
        (Entry::Start(Setup::Snake(auto)), "your own computer"),
        (Entry::Host(single()), "no second seat"),
    ] {
        assert!(refusal(soon(server.player(1).enter(entry)).await).to_string().contains(why));
    }
}

#[tokio::test]
async fn a_silent_connection_is_closed() {
    let server = TestServer::with(|config| config.limits.idle = Duration::from_millis(300)).await;
    let mut wire = server.wire(1).await;
    // Reading through the WebSocket would answer the server's pings.
    soon(tokio::io::copy(wire.socket.get_mut(), &mut tokio::io::sink())).await.unwrap();
    assert_eq!(wire.closed().await, "");
}

#[tokio::test]
async fn an_address_with_no_arcade_behind_it_is_explained() {
    let failure = async |address: std::net::SocketAddr| {
        let mut client = Headless::new(address.into(), Credentials::default());
        soon(client.ask(Request::Matches)).await.unwrap_err().to_string()
    };
    // Bound, so that nothing else can have the port, but not listening.
    let unused = tokio::net::TcpSocket::new_v4().unwrap();
    unused.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let told = failure(unused.local_addr().unwrap()).await;
    assert!(told.starts_with("Cannot reach 127.0.0.1:"), "{told}");
}
