//! The real client dials a host that stands between it and a server with no public address.

use arcade_client::Headless;
use arcade_protocol::{
    Call, CallId, Challenge, ClientMessage, Greeting, Hello, KeyExchange, KeyShare, Refusal,
    Request, Response, Seal, Secret, ServerMessage, Welcome, codec,
};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::{save_a_game, sign_in};
use crate::support::*;

struct Host {
    listener: TcpListener,
    address: String,
}

/// The host's line to its guest.
struct Guest(WebSocketStream<TcpStream>);

impl Host {
    async fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { address: listener.local_addr().unwrap().to_string(), listener }
    }

    fn player(&self) -> Headless {
        Headless::new(self.address.parse().unwrap(), credentials(1))
    }

    async fn welcome(&self, challenge: Challenge) -> Guest {
        let stream = soon(self.listener.accept()).await.unwrap().0;
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        soon(socket.next()).await.unwrap().unwrap();
        let welcome = Greeting::Welcome(Welcome::new(challenge, None));
        socket.send(Message::text(codec::encode_json(&welcome))).await.unwrap();
        Guest(socket)
    }

    /// Plays a server with `challenge`, seal and all, and gives the sign-in that a player makes.
    async fn collect(&self, challenge: Challenge) -> Call {
        let (mut player, exchange) = (self.player(), KeyExchange::new(Secret([7; 32])));
        let serving = async {
            let (mut guest, mut seal) = (self.welcome(challenge).await, None::<Seal>);
            loop {
                let frame = soon(guest.0.next()).await.unwrap().unwrap();
                let mut message = codec::decode_client(&frame.into_data()).unwrap();
                if let (ClientMessage::Sealed(bytes), Some(seal)) = (&message, &mut seal) {
                    message = codec::decode_client(&seal.incoming.decrypt(bytes).unwrap()).unwrap();
                }
                match message {
                    ClientMessage::Call { id, call: Call::Seal(share) } => {
                        seal = Some(exchange.finish_as_server(challenge, share));
                        let reply =
                            ServerMessage::Reply { id, response: Response::Seal(exchange.share) };
                        guest.0.send(Message::binary(codec::encode(&reply))).await.unwrap();
                    }
                    ClientMessage::Call { call, .. } => return call,
                    _ => {}
                }
            }
        };
        tokio::select! {
            call = serving => call,
            answer = player.ask(Request::Shelf) => panic!("{answer:?}"),
        }
    }

    /// Carries a player's `request` to `server` and back. Gives the answer, the host's line to the
    /// server, and the frames that went up and down.
    async fn carry(
        &self,
        server: &TestServer,
        request: Request,
    ) -> (Response, Wire, [Vec<Message>; 2]) {
        let ((mut wire, challenge), mut player) = (greeted(server).await, self.player());
        let (mut up, mut down) = (Vec::new(), Vec::new());
        let carrying = async {
            let mut guest = self.welcome(challenge).await;
            loop {
                tokio::select! {
                    Some(Ok(frame)) = guest.0.next() => {
                        up.push(frame.clone());
                        wire.socket.send(frame).await.unwrap();
                    }
                    Some(Ok(frame)) = wire.socket.next() => {
                        down.push(frame.clone());
                        guest.0.send(frame).await.unwrap();
                    }
                }
            }
        };
        let answer = tokio::select! {
            answer = soon(player.ask(request)) => answer.unwrap(),
            () = carrying => unreachable!(),
        };
        (answer, wire, [up, down])
    }
}

async fn greeted(server: &TestServer) -> (Wire, Challenge) {
    match Wire::open(&server.address(), &codec::encode_json(&Hello::new(None))).await {
        (wire, Greeting::Welcome(welcome)) => (wire, welcome.challenge),
        (_, refused) => panic!("{refused:?}"),
    }
}

async fn seal(wire: &mut Wire, welcome: Challenge) -> Seal {
    let exchange = KeyExchange::new(Secret([8; 32]));
    match wire.call(Call::Seal(exchange.share)).await {
        Response::Seal(share) => exchange.finish_as_client(welcome, share),
        other => panic!("no seal: {other:?}"),
    }
}

async fn call_sealed(wire: &mut Wire, seal: &mut Seal, call: Call) -> Response {
    let message = codec::encode(&ClientMessage::Call { id: CallId(0), call });
    wire.send(ClientMessage::Sealed(seal.outgoing.encrypt(&message))).await;
    let ServerMessage::Sealed(bytes) = wire.next().await else { panic!("it is not sealed") };
    match codec::decode_server(&seal.incoming.decrypt(&bytes).unwrap()).unwrap() {
        ServerMessage::Reply { response, .. } => response,
        other => panic!("no reply: {other:?}"),
    }
}

#[tokio::test]
async fn a_player_is_known_under_a_new_address() {
    let server = TestServer::start().await;
    save_a_game(sign_in(&server, 1, "old.example:7878").await).await;
    let (answer, ..) = Host::new().await.carry(&server, Request::Shelf).await;
    assert!(matches!(&answer, Response::Shelf(shelf) if shelf.saves.len() == 1), "{answer:?}");
}

#[tokio::test]
async fn a_hosts_guest_signs_nothing_that_counts_on_the_server() {
    // The key is new here, or known under the very address that the host has on its network.
    for is_known in [false, true] {
        let (server, host) = (TestServer::start().await, Host::new().await);
        if is_known {
            save_a_game(sign_in(&server, 1, &host.address).await).await;
        }
        let (mut wire, challenge) = greeted(&server).await;
        let mut answers = vec![wire.call(host.collect(challenge).await).await];
        let mut seal = seal(&mut wire, challenge).await;
        for offered in [challenge, seal.challenge] {
            answers.push(call_sealed(&mut wire, &mut seal, host.collect(offered).await).await);
        }
        let is_refused = |it: &Response| matches!(it, Response::Refused(Refusal::SignIn(_)));
        assert!(answers.iter().all(is_refused), "{answers:?}");
    }
}

#[tokio::test]
async fn a_host_that_carries_a_line_can_neither_read_it_nor_add_to_it() {
    let (server, host) = (TestServer::start().await, Host::new().await);
    let (answer, mut wire, [_, down]) = host.carry(&server, Request::PairingCode).await;
    let Response::PairingCode(code) = answer else { panic!("{answer:?}") };
    let (code, seen) = (codec::encode_value(&code), down.into_iter().flat_map(Message::into_data));
    assert!(!seen.collect::<Vec<_>>().windows(code.len()).any(|part| part == code));
    let call = Call::Request(Request::PairingCode);
    wire.send(ClientMessage::Call { id: CallId(9), call }).await;
    assert!(wire.closed().await.contains("it is not sealed"));

    let (_, mut wire, [mut up, _]) = host.carry(&server, Request::PairingCode).await;
    wire.socket.send(up.pop().unwrap()).await.unwrap();
    assert!(wire.closed().await.contains("its seal is broken"));
}

#[tokio::test]
async fn a_seal_that_is_misused_is_refused_with_the_cause() {
    let server = TestServer::start().await;
    let (mut wire, _) = greeted(&server).await;
    wire.send(ClientMessage::Sealed(vec![1])).await;
    assert!(wire.closed().await.contains("the connection is not"));

    let (mut wire, challenge) = greeted(&server).await;
    let mut seal = seal(&mut wire, challenge).await;
    let again = call_sealed(&mut wire, &mut seal, Call::Seal(KeyShare([0; 32]))).await;
    assert!(matches!(again, Response::Refused(why) if why.to_string().contains("sealed already")));
    wire.send(ClientMessage::Sealed(Vec::new())).await;
    assert!(wire.closed().await.contains("its seal is broken"));
}

#[tokio::test]
async fn a_server_asks_for_no_seal_only_under_a_name_that_is_nobody_elses() {
    for (url, asks) in [("192.168.1.20", true), ("den.local", true), ("arcade.example", false)] {
        let server = TestServer::with(|config| config.public_url = url.parse().ok()).await;
        assert_eq!(greeted(&server).await.1.is_marked(), asks, "{url}");
    }
}
