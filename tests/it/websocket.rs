//! What RFC 6455 and HTTP ask of both ends.

use arcade_client::{Credentials, Headless};
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{Challenge, Greeting, Hello, Request, ServerAddress, Welcome, codec};
use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::*;

fn bad_text() -> Message {
    Message::Frame(Frame::message(vec![0xFF], OpCode::Data(Data::Text), true))
}

/// What a client says of the server that listens on `listener`.
async fn complaint(listener: &TcpListener) -> String {
    complaint_of(listener.local_addr().unwrap().into()).await
}

async fn complaint_of(address: ServerAddress) -> String {
    let mut client = Headless::new(address, Credentials::default());
    soon(client.ask(Request::Matches)).await.unwrap_err().to_string()
}

#[tokio::test]
async fn the_server_answers_a_ping_before_the_hello() {
    let server = TestServer::start().await;
    let mut socket = Wire::dial(&server.address(), None).await.unwrap().socket;
    let hello = Message::text(codec::encode_json(&Hello::new(None)));
    for message in [Message::Ping("a".into()), Message::Pong("b".into()), hello] {
        socket.send(message).await.unwrap();
    }
    assert_eq!(soon(socket.next()).await.unwrap().unwrap(), Message::Pong("a".into()));
    let greeting = soon(socket.next()).await.unwrap().unwrap();
    assert!(matches!(codec::decode_json(greeting.to_text().unwrap()), Ok(Greeting::Welcome(_))));
}

#[tokio::test]
async fn the_server_closes_with_the_code_of_the_fault_before_and_after_the_hello() {
    let server = TestServer::start().await;
    let stray = Message::Frame(Frame::message(vec![], OpCode::Data(Data::Continue), true));
    let large = Message::text(" ".repeat(CLIENT_MESSAGE_BYTES + 1));
    let goodbye = Message::Close(Some(CloseFrame { code: 1001.into(), reason: "".into() }));
    for (message, code) in [(large, 1009), (bad_text(), 1007), (stray, 1002), (goodbye, 1001)] {
        let fresh = Wire::dial(&server.address(), None).await.unwrap();
        for mut wire in [fresh, Wire::guest(&server.address()).await.0] {
            wire.socket.send(message.clone()).await.unwrap();
            let answer = soon(wire.socket.next()).await.unwrap().unwrap();
            assert!(
                matches!(&answer, Message::Close(Some(f)) if f.code == code.into()),
                "{answer:?}"
            );
        }
    }
}

#[tokio::test]
async fn the_client_takes_an_early_ping_and_answers_a_close_or_a_fault_with_a_close() {
    let goodbye = Message::Close(Some(CloseFrame { code: 1001.into(), reason: "bed".into() }));
    for (message, code) in [(goodbye, 1001), (bad_text(), 1007)] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let serve = async {
            let tcp = listener.accept().await.unwrap().0;
            let mut socket = tokio_tungstenite::accept_async(tcp).await.unwrap();
            let welcome = Greeting::Welcome(Welcome::new(Challenge([0; 32]), None));
            let welcome = Message::text(codec::encode_json(&welcome));
            for message in [Message::Ping("a".into()), welcome, message] {
                socket.send(message).await.unwrap();
            }
            loop {
                if let Message::Close(frame) = socket.next().await.unwrap().unwrap() {
                    return u16::from(frame.unwrap().code);
                }
            }
        };
        let client = async {
            complaint(&listener).await;
            std::future::pending().await
        };
        assert_eq!(
            soon(async {
                tokio::select! { code = serve => code, code = client => code }
            })
            .await,
            code
        );
    }
}

#[tokio::test]
async fn an_invite_in_place_of_a_server_is_explained() {
    let server = TestServer::start().await;
    let complaint = complaint_of(format!("{}/K7M3X", server.address()).parse().unwrap()).await;
    assert!(complaint.contains("If that is an invite"), "{complaint}");
}

#[tokio::test]
async fn an_http_answer_in_place_of_a_websocket_is_explained() {
    for (head, told) in [
        ("404 Not Found", "is no Arcade server (HTTP 404"),
        ("401 Unauthorized", "a proxy there wants a password"),
        ("403 Forbidden", "does not let you in"),
        ("502 Bad Gateway", "the server behind it does not"),
        ("308 Moved\r\nlocation: https://a.example/ws", "redirects to https://a.example/ws"),
    ] {
        let web = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let answer = async {
            let (mut stream, _) = web.accept().await.unwrap();
            let answer = format!("HTTP/1.1 {head}\r\ncontent-length: 0\r\n\r\n");
            stream.write_all(answer.as_bytes()).await.unwrap();
            stream
        };
        let (complaint, _stream) = tokio::join!(complaint(&web), answer);
        assert!(complaint.contains(told), "{complaint}");
    }
}
