//! Each client is answered in its own version of the protocol.

use arcade_games::{Setup, party};
use arcade_protocol::{
    Call, CallId, ClientMessage, Command, Entry, Greeting, Hello, Refusal, Request, Response,
    RunId, ServerMessage, codec,
};

use crate::support::*;

fn party() -> Setup {
    Setup::Party(party::Setup::default())
}

#[tokio::test]
async fn the_welcome_names_the_clients_version_and_only_the_rules_that_it_can_carry() {
    let server = TestServer::start().await;
    for (protocol, has_party) in [(1, false), (2, true)] {
        let hello = codec::encode_json(&Hello::of(protocol));
        let (_, Greeting::Welcome(welcome)) = Wire::open(&server.address(), &hello).await else {
            panic!("protocol {protocol} is refused")
        };
        assert_eq!((welcome.protocol, welcome.rules.contains_key("party")), (protocol, has_party));
    }
}

#[tokio::test]
async fn a_client_of_protocol_1_is_kept_out_of_a_match_that_it_could_not_read() {
    let server = TestServer::start().await;
    let (mut host, mut old) = (server.player(1), server.wire(2).await);
    soon(host.enter(Entry::Host(party()))).await.unwrap();
    let code = host.session.play().unwrap().code();
    for entry in [Entry::Join(code), Entry::Watch(code), Entry::Host(party())] {
        old.send(ClientMessage::Enter(entry)).await;
        let words = old.refusal().await.to_string();
        assert!(words.contains("link in a browser") && words.contains("newer program"), "{words}");
    }
}

#[tokio::test]
async fn each_call_gets_one_reply_with_its_id() {
    let server = TestServer::start().await;
    let (mut wire, _) = Wire::open(&server.address(), &codec::encode_json(&Hello::of(2))).await;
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
