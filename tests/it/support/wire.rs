//! A bare connection that sends exactly what a test says.

use arcade_games::{Game, Key, KeyEvent, Seat};
use arcade_protocol::{
    Call, CallId, ClientMessage, Command, Ending, Entry, Greeting, Hello, Identity, Keys,
    MatchSnapshot, Phase, Refusal, Request, Response, RoomCode, RunRank, ServerAddress,
    ServerMessage, Shelf, Stamped, Status, Tick, Token, Welcome, codec,
};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::{identity, single, soon};

pub(crate) struct Wire {
    pub(crate) socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
}

/// All that a client is told as it enters a room.
pub(crate) struct Seated {
    pub(crate) code: RoomCode,
    pub(crate) token: Option<Token>,
    pub(crate) round: MatchSnapshot,
    pub(crate) status: Status,
}

impl Wire {
    /// Connects, as a proxy would for `forwarded_for`. A refusal gives its status and body.
    pub(crate) async fn dial(
        server: &ServerAddress,
        forwarded_for: Option<&str>,
    ) -> Result<Self, (u16, String)> {
        let mut request = server.socket_url(server.ports()[0]).into_client_request().unwrap();
        if let Some(client) = forwarded_for {
            request.headers_mut().insert("x-forwarded-for", client.parse().unwrap());
        }
        match soon(tokio_tungstenite::connect_async_with_config(request, None, true)).await {
            Ok((socket, _)) => Ok(Self { socket }),
            Err(Error::Http(answer)) => {
                let body = String::from_utf8_lossy(answer.body().as_deref().unwrap_or_default());
                Err((answer.status().as_u16(), body.into_owned()))
            }
            Err(error) => panic!("{error}"),
        }
    }

    /// Connects, says `hello`, and gives the server's greeting.
    pub(crate) async fn open(server: &ServerAddress, hello: &str) -> (Self, Greeting) {
        Self::dial(server, None).await.unwrap().say(hello).await
    }

    pub(crate) async fn say(mut self, hello: &str) -> (Self, Greeting) {
        self.socket.send(Message::text(hello)).await.unwrap();
        let greeting = soon(self.socket.next()).await.unwrap().unwrap();
        (self, codec::decode_json(greeting.to_text().unwrap()).unwrap())
    }

    pub(crate) async fn guest(server: &ServerAddress) -> (Self, Welcome) {
        Self::dial(server, None).await.unwrap().greet().await
    }

    async fn greet(self) -> (Self, Welcome) {
        match self.say(&codec::encode_json(&Hello::default())).await {
            (wire, Greeting::Welcome(welcome)) => (wire, welcome),
            (_, refused) => panic!("{refused:?}"),
        }
    }

    pub(crate) async fn signed_in(server: &ServerAddress, key: u8) -> Self {
        Self::named(server, key, None).await
    }

    pub(crate) async fn named(server: &ServerAddress, key: u8, nickname: Option<&str>) -> Self {
        Self::dial(server, None).await.unwrap().sign_in(server, key, nickname).await
    }

    /// Signed in through a proxy, for a client at the address `client`.
    pub(crate) async fn forwarded(server: &ServerAddress, client: &str, key: u8) -> Self {
        Self::dial(server, Some(client)).await.unwrap().sign_in(server, key, None).await
    }

    async fn sign_in(self, server: &ServerAddress, key: u8, nickname: Option<&str>) -> Self {
        let (mut wire, welcome) = self.greet().await;
        let proof = identity(key).prove(&welcome.challenge, &server.authority(server.ports()[0]));
        wire.send(ClientMessage::SignIn {
            proof: Some(proof),
            nickname: nickname.map(Into::into),
            bot: false,
        })
        .await;
        assert_eq!(wire.next().await, ServerMessage::SignedIn);
        wire
    }

    /// Signed in with protocol 2, for [`Self::call`].
    pub(crate) async fn caller(server: &ServerAddress, key: u8) -> Self {
        Self::named_caller(server, key, None).await
    }

    pub(crate) async fn named_caller(
        server: &ServerAddress,
        key: u8,
        nickname: Option<&str>,
    ) -> Self {
        Self::caller_as(server, identity(key), nickname).await
    }

    pub(crate) async fn caller_as(
        server: &ServerAddress,
        identity: Identity,
        nickname: Option<&str>,
    ) -> Self {
        let hello = codec::encode_json(&Hello::of(2));
        let (mut wire, Greeting::Welcome(welcome)) = Self::open(server, &hello).await else {
            panic!("protocol 2 is refused")
        };
        let proof = identity.prove(&welcome.challenge, &server.authority(server.ports()[0]));
        let answer = wire.call(Call::SignIn {
            proof: Some(proof),
            nickname: nickname.map(Into::into),
            bot: false,
        });
        assert_eq!(answer.await, Response::SignedIn);
        wire
    }

    pub(crate) async fn call(&mut self, call: Call) -> Response {
        self.send(ClientMessage::Call { id: CallId(0), call }).await;
        loop {
            if let ServerMessage::Reply { response, .. } = self.next().await {
                return response;
            }
        }
    }

    pub(crate) async fn send(&mut self, message: ClientMessage) {
        self.socket.send(Message::binary(codec::encode(&message))).await.unwrap();
    }

    pub(crate) async fn command(&mut self, command: Command) {
        self.send(ClientMessage::Command(command)).await;
    }

    pub(crate) async fn next(&mut self) -> ServerMessage {
        loop {
            match soon(self.socket.next()).await {
                Some(Ok(Message::Binary(bytes))) => return codec::decode_server(&bytes).unwrap(),
                Some(Ok(Message::Ping(_))) => {}
                other => panic!("no message: {other:?}"),
            }
        }
    }

    /// Skips messages until `pick` takes one. A refusal that it does not take fails the test.
    pub(crate) async fn until<T>(
        &mut self,
        mut pick: impl FnMut(&ServerMessage) -> Option<T>,
    ) -> T {
        loop {
            let message = self.next().await;
            if let Some(picked) = pick(&message) {
                return picked;
            }
            assert!(!matches!(message, ServerMessage::Refused(_)), "{message:?}");
        }
    }

    pub(crate) async fn refusal(&mut self) -> Refusal {
        self.until(|m| if let ServerMessage::Refused(why) = m { Some(why.clone()) } else { None })
            .await
    }

    pub(crate) async fn status(&mut self) -> Status {
        self.until(
            |m| if let ServerMessage::Status(status) = m { Some(*status.clone()) } else { None },
        )
        .await
    }

    pub(crate) async fn ending(&mut self) -> Ending {
        loop {
            if let Phase::Over(ending) = self.status().await.phase {
                return ending;
            }
        }
    }

    /// Waits until the server has read all that was sent, and gives what it said meanwhile.
    pub(crate) async fn sync(&mut self) -> Vec<ServerMessage> {
        self.send(ClientMessage::Probe(0)).await;
        let mut said = Vec::new();
        loop {
            match self.next().await {
                ServerMessage::Echo(_) => return said,
                message => said.push(message),
            }
        }
    }

    pub(crate) async fn save(&mut self) -> Result<(), Refusal> {
        self.command(Command::Save).await;
        self.until(|message| match message {
            ServerMessage::Saved => Some(Ok(())),
            ServerMessage::Refused(refusal) => Some(Err(refusal.clone())),
            _ => None,
        })
        .await
    }

    pub(crate) async fn shelf(&mut self) -> Shelf {
        self.send(ClientMessage::Request(Request::Shelf)).await;
        self.until(|m| if let ServerMessage::Shelf(shelf) = m { Some(shelf.clone()) } else { None })
            .await
    }

    /// Reads until the server closes the connection, and gives its reason.
    pub(crate) async fn closed(&mut self) -> String {
        loop {
            match soon(self.socket.next()).await {
                Some(Ok(Message::Close(Some(frame)))) => return frame.reason.to_string(),
                Some(Ok(_)) => {}
                _ => return String::new(),
            }
        }
    }

    pub(crate) async fn enter(&mut self, entry: Entry) -> Seated {
        self.send(ClientMessage::Enter(entry)).await;
        let (code, token) = (self.until(|message| match message {
            ServerMessage::Seated { code, token, .. } => Some((*code, *token)),
            _ => None,
        }))
        .await;
        let ServerMessage::Round(round) = self.next().await else { panic!("no round") };
        Seated { code, token, round: *round, status: self.status().await }
    }

    /// Presses `keys` for the first seat, and says that they are complete through `through`.
    pub(crate) async fn keys(&mut self, seated: &Seated, through: u32, keys: &[(u32, Key)]) {
        let stamp =
            |&(tick, key)| Stamped { tick: Tick(tick), event: KeyEvent::press(Seat::First, key) };
        let (epoch, events) = (seated.status.epoch, keys.iter().map(stamp).collect());
        self.send(ClientMessage::Keys(Keys { epoch, through: Tick(through), events })).await;
    }

    /// Plays a solo game on for `ticks`, and gives the game as it then stands.
    pub(crate) async fn play_on(
        &mut self,
        seated: &Seated,
        ticks: u32,
        keys: &[(u32, Key)],
    ) -> Game {
        self.keys(seated, seated.round.tick.0 + ticks, keys).await;
        let mut game = seated.round.game.clone();
        for &luck in &seated.round.luck[..ticks as usize] {
            let keys = self.until(|m| {
                if let ServerMessage::Step { keys, .. } = m { Some(keys.clone()) } else { None }
            });
            game.step(&keys.await, luck, &mut |_| {});
        }
        game
    }

    /// Steers the single snake of `seated` into the bottom edge.
    pub(crate) async fn crash(&mut self, seated: &Seated) -> Ending {
        let tick = seated.round.tick.0;
        self.keys(seated, tick + 20, &[(tick + 1, Key::Down)]).await;
        self.ending().await
    }

    /// Plays a short ranked run of Snake.
    pub(crate) async fn finish_run(&mut self) -> Token {
        let seated = self.enter(Entry::Start(single())).await;
        self.crash(&seated).await.run.expect("the run should be ranked")
    }

    pub(crate) async fn name(&mut self, run: Token, nickname: &str) -> Result<RunRank, Refusal> {
        self.send(ClientMessage::Request(Request::Name { run, nickname: nickname.into() })).await;
        self.until(|message| match message {
            ServerMessage::Placed(placing) => Some(Ok(placing.clone())),
            ServerMessage::Refused(refusal) => Some(Err(refusal.clone())),
            _ => None,
        })
        .await
    }
}
