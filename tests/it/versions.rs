//! What a client and a server of different releases rely on.

use arcade_games::{Setup, party};
use arcade_protocol::{
    Call, CallId, ClientMessage, Command, Entry, Hello, Refusal, Request, Response, RunId,
    ServerMessage, codec,
};

use crate::support::*;

fn party() -> Setup {
    Setup::Party(party::Setup::default())
}

#[tokio::test]
async fn the_welcome_names_the_protocol_and_all_the_rules() {
    let (_, welcome) = Wire::guest(&TestServer::start().await.address()).await;
    assert_eq!((welcome.protocol, welcome.rules.len()), (2, arcade_games::RULES.len()));
}

#[tokio::test]
async fn a_client_without_its_rules_is_kept_out_of_a_match_that_it_could_not_read() {
    let server = TestServer::start().await;
    let hello = r#"{"protocol": 2, "encoding": "bincode", "rules": {"snake": 1}}"#;
    let (mut host, (mut old, _)) = (server.player(1), Wire::open(&server.address(), hello).await);
    soon(host.enter(Entry::Host(party()))).await.unwrap();
    let code = host.session.play().unwrap().code();
    for entry in [Entry::Join(code), Entry::Watch(code), Entry::Host(party())] {
        old.post(Call::Enter(entry)).await;
        let refusal = old.refusal().await;
        assert_eq!(refusal, Refusal::Rules { game: "party".into(), version: 1 });
        assert!(refusal.to_string().contains("browser"), "{refusal}");
    }
}

#[tokio::test]
async fn each_call_gets_one_reply_with_its_id() {
    let server = TestServer::start().await;
    let (mut wire, _) = Wire::open(&server.address(), &codec::encode_json(&Hello::new(None))).await;
    for (id, call) in [
        (7, Call::Request(Request::Replay(RunId(1)))),
        (8, Call::Enter(Entry::Start(single()))),
        (9, Call::Command(Command::Save)),
        (10, Call::Command(Command::Leave)),
    ] {
        wire.send(ClientMessage::Call { id: CallId(id), call }).await;
    }
    let mut replies = std::collections::BTreeMap::new();
    while replies.len() < 4 {
        if let ServerMessage::Reply { id, response } = wire.next().await {
            assert_eq!(replies.insert(id.0, response), None);
        }
    }
    assert!(matches!(replies[&7], Response::Refused(Refusal::NotFound(_))));
    assert!(matches!(replies[&8], Response::Entered(_)));
    assert!(matches!(replies[&9], Response::Refused(Refusal::Invalid(_))));
    assert_eq!(replies[&10], Response::Done);
    assert_eq!(wire.sync().await, []);
}
