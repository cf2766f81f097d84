//! A sign-in counts only on the server that its player dialled.

mod relays;

use arcade_protocol::{Call, Entry, Refusal, Request, Response};

use crate::support::*;

/// Signs in with a proof that was made out to `dialled`.
async fn sign_in(server: &TestServer, key: u8, dialled: &str) -> Wire {
    let (mut wire, welcome) = Wire::guest(&server.address()).await;
    let proof = Some(identity(key).prove(&welcome.challenge, dialled));
    wire.post(Call::SignIn { proof, nickname: None, bot: false }).await;
    assert_eq!(wire.reply().await, Response::SignedIn);
    wire
}

async fn save_a_game(mut wire: Wire) {
    wire.enter(Entry::Start(single())).await;
    wire.save().await.unwrap();
}

#[tokio::test]
async fn a_proof_that_another_host_passes_on_opens_nothing_of_the_players() {
    let server = TestServer::start().await;
    save_a_game(server.wire(1).await).await;
    save_a_game(sign_in(&server, 2, "arcade.example:7878").await).await;
    for (key, dialled) in [(1, "relay.example:7878"), (1, "127.0.0.1:1"), (2, "192.0.2.7:7878")] {
        let mut relay = sign_in(&server, key, dialled).await;
        relay.post(Call::Request(Request::Shelf)).await;
        let told = relay.refusal().await;
        assert!(matches!(&told, Refusal::SignIn(why) if why.contains("--public-url")), "{told}");
        assert!(!relay.enter(Entry::Start(single())).await.state.ranked);
        // A friend whose host has a new address can still duel.
        relay.enter(Entry::Host(dual())).await;
    }
}

#[tokio::test]
async fn a_key_works_under_its_first_name_and_under_the_servers_own_address() {
    let server = TestServer::start().await;
    save_a_game(sign_in(&server, 1, "arcade.example:7878").await).await;
    let localhost = format!("localhost:{}", server.address().ports()[0]);
    for dialled in ["arcade.example:7878", &server.address().to_string(), &localhost] {
        assert_eq!(sign_in(&server, 1, dialled).await.shelf().await.saves.len(), 1, "{dialled}");
    }
}
