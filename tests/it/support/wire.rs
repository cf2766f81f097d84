//! A bare connection that sends exactly what a test says.

use arcade_games::{Game, Input, Key, SeatId};
use arcade_protocol::{
    Call, CallId, ClientMessage, Command, Entered, Entry, Greeting, Hello, Identity, Inputs,
    MatchResult, Refusal, Request, Response, RoomState, RunRank, ServerAddress, ServerMessage,
    Shelf, Stage, Tick, TimedInput, Token, Welcome, codec,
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

/// The message of a call whose reply need not be told from others.
pub(crate) fn unnumbered(call: Call) -> ClientMessage {
    ClientMessage::Call { id: CallId(0), call }
}

/// The message that presses keys for their ticks, and says that all are complete through `through`.
pub(crate) fn presses(epoch: u8, through: u32, seat: SeatId, keys: &[(u32, Key)]) -> ClientMessage {
    let timed = |&(tick, key)| TimedInput { tick: Tick(tick), input: Input::press(seat, key) };
    let events = keys.iter().map(timed).collect();
    ClientMessage::Inputs(Inputs { epoch, through: Tick(through), events })
}

/// The refusal that `message` is, or that it replies with.
pub(crate) fn refusal_in(message: &ServerMessage) -> Option<Refusal> {
    match message {
        ServerMessage::Refused(why)
        | ServerMessage::Reply { response: Response::Refused(why), .. } => Some(why.clone()),
        _ => None,
    }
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
        match self.say(&codec::encode_json(&Hello::new(None))).await {
            (wire, Greeting::Welcome(welcome)) => (wire, welcome),
            (_, refused) => panic!("{refused:?}"),
        }
    }

    pub(crate) async fn signed_in(server: &ServerAddress, key: u8) -> Self {
        Self::named(server, key, None).await
    }

    pub(crate) async fn named(server: &ServerAddress, key: u8, nickname: Option<&str>) -> Self {
        Self::signed_in_as(server, identity(key), nickname).await
    }

    pub(crate) async fn signed_in_as(
        server: &ServerAddress,
        identity: Identity,
        nickname: Option<&str>,
    ) -> Self {
        Self::dial(server, None).await.unwrap().sign_in(server, identity, nickname).await
    }

    /// Signed in through a proxy, for a client at the address `client`.
    pub(crate) async fn forwarded(server: &ServerAddress, client: &str, key: u8) -> Self {
        Self::dial(server, Some(client)).await.unwrap().sign_in(server, identity(key), None).await
    }

    async fn sign_in(
        self,
        server: &ServerAddress,
        identity: Identity,
        nickname: Option<&str>,
    ) -> Self {
        let (mut wire, welcome) = self.greet().await;
        let proof = Some(identity.prove(&welcome.challenge, &server.authority(server.ports()[0])));
        let sign_in = Call::SignIn { proof, nickname: nickname.map(Into::into), bot: false };
        assert_eq!(wire.call(sign_in).await, Response::SignedIn);
        wire
    }

    /// Makes a call, and gives its reply. Any other refusal meanwhile fails the test.
    pub(crate) async fn call(&mut self, call: Call) -> Response {
        const AWAITED: CallId = CallId(1);
        self.send(ClientMessage::Call { id: AWAITED, call }).await;
        self.until(|message| match message {
            ServerMessage::Reply { id: AWAITED, response } => Some(response.clone()),
            _ => None,
        })
        .await
    }

    /// Makes a call, and does not wait for its reply.
    pub(crate) async fn post(&mut self, call: Call) {
        self.send(unnumbered(call)).await;
    }

    pub(crate) async fn send(&mut self, message: ClientMessage) {
        self.socket.send(Message::binary(codec::encode(&message))).await.unwrap();
    }

    pub(crate) async fn command(&mut self, command: Command) {
        self.post(Call::Command(command)).await;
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
            assert!(refusal_in(&message).is_none(), "{message:?}");
        }
    }

    pub(crate) async fn refusal(&mut self) -> Refusal {
        self.until(refusal_in).await
    }

    /// The next reply, whichever call it is for.
    pub(crate) async fn reply(&mut self) -> Response {
        self.until(|message| match message {
            ServerMessage::Reply { response, .. } => Some(response.clone()),
            _ => None,
        })
        .await
    }

    pub(crate) async fn state(&mut self) -> RoomState {
        self.until(|message| match message {
            ServerMessage::State(state) | ServerMessage::NewMatch { state, .. } => {
                Some(*state.clone())
            }
            _ => None,
        })
        .await
    }

    pub(crate) async fn result(&mut self) -> MatchResult {
        loop {
            if let Stage::Over(result) = self.state().await.stage {
                return result;
            }
        }
    }

    /// The inputs of each tick of the next delta.
    pub(crate) async fn steps(&mut self) -> Vec<Vec<Input>> {
        self.until(|message| match message {
            ServerMessage::Delta(delta) => Some(delta.steps().map(|step| step.0).collect()),
            _ => None,
        })
        .await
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
        match self.call(Call::Command(Command::Save)).await {
            Response::Saved => Ok(()),
            Response::Refused(why) => Err(why),
            other => panic!("not saved: {other:?}"),
        }
    }

    pub(crate) async fn shelf(&mut self) -> Shelf {
        match self.call(Call::Request(Request::Shelf)).await {
            Response::Shelf(shelf) => shelf,
            other => panic!("no shelf: {other:?}"),
        }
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

    pub(crate) async fn enter(&mut self, entry: Entry) -> Entered {
        match self.call(Call::Enter(entry)).await {
            Response::Entered(entered) => *entered,
            other => panic!("not entered: {other:?}"),
        }
    }

    /// Presses `keys` for the first seat, and says that they are complete through `through`.
    pub(crate) async fn keys(&mut self, seated: &Entered, through: u32, keys: &[(u32, Key)]) {
        self.send(presses(seated.state.epoch, through, SeatId::FIRST, keys)).await;
    }

    /// Plays a solo game on for `ticks`, and gives the game as it then stands.
    pub(crate) async fn play_on(
        &mut self,
        seated: &Entered,
        ticks: u32,
        keys: &[(u32, Key)],
    ) -> Game {
        self.keys(seated, seated.snapshot.tick.0 + ticks, keys).await;
        let (mut game, mut steps) = (seated.snapshot.game.clone(), Vec::new());
        while steps.len() < ticks as usize {
            steps.extend(self.steps().await);
        }
        for (inputs, &luck) in steps.iter().zip(&seated.snapshot.luck) {
            game.advance(inputs, luck, &mut |_| {});
        }
        game
    }

    /// Steers the single snake of `seated` into the bottom edge.
    pub(crate) async fn crash(&mut self, seated: &Entered) -> MatchResult {
        let tick = seated.snapshot.tick.0;
        self.keys(seated, tick + 20, &[(tick + 1, Key::Down)]).await;
        self.result().await
    }

    /// Plays a short ranked run of Snake.
    pub(crate) async fn finish_run(&mut self) -> Token {
        let seated = self.enter(Entry::Start(single())).await;
        self.crash(&seated).await.run.expect("the run should be ranked")
    }

    pub(crate) async fn name(&mut self, run: Token, nickname: &str) -> Result<RunRank, Refusal> {
        match self.call(Call::Request(Request::Name { run, nickname: nickname.into() })).await {
            Response::Placed(rank) => Ok(rank),
            Response::Refused(why) => Err(why),
            other => panic!("not placed: {other:?}"),
        }
    }
}
