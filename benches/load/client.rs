//! A bare connection.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, bail, ensure};
use arcade_protocol::{
    Call, CallId, ClientMessage, Encoding, Greeting, Hello, Identity, Proof, Response, Secret,
    ServerMessage, codec,
};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// The library clears this much before each read.
const READ_BUFFER_BYTES: usize = 512;

/// The message of a call whose reply need not be told from others.
pub(crate) fn unnumbered(call: Call) -> ClientMessage {
    ClientMessage::Call { id: CallId(0), call }
}

pub(crate) struct Client {
    pub(crate) socket: WebSocketStream<TcpStream>,
    encoding: Encoding,
    /// What signs this connection in.
    pub(crate) proof: Proof,
}

impl Client {
    /// Connects from the loopback address `from`, and shakes hands.
    pub(crate) async fn open(
        server: SocketAddr,
        from: IpAddr,
        hello: Hello,
        identity: &Identity,
    ) -> Result<Self> {
        let tcp = TcpSocket::new_v4()?;
        tcp.bind((from, 0).into())?;
        let stream = tcp.connect(server).await.context("cannot connect")?;
        stream.set_nodelay(true)?;
        let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES));
        let url = format!("ws://{server}/ws");
        let mut socket = tokio_tungstenite::client_async_with_config(url, stream, config).await?.0;
        socket.send(Message::text(codec::encode_json(&hello))).await?;
        let greeting = socket.next().await.context("no greeting")??;
        let Greeting::Welcome(welcome) = codec::decode_json(greeting.to_text()?)? else {
            bail!("not welcome: {greeting}");
        };
        Ok(Self {
            socket,
            encoding: hello.encoding,
            proof: identity.prove(&welcome.challenge, &server.to_string()),
        })
    }

    /// A new player, signed in as the real client does it.
    pub(crate) async fn signed_in(server: SocketAddr, nickname: String) -> Result<Self> {
        let identity = Identity::new(Secret::random());
        Self::open(server, server.ip(), Hello::new(None), &identity)
            .await?
            .sign_in(Some(nickname))
            .await
    }

    pub(crate) async fn sign_in(mut self, nickname: Option<String>) -> Result<Self> {
        let proof = Some(self.proof.clone());
        self.post(Call::SignIn { proof, nickname, bot: false }).await?;
        let (answer, _) = self.next().await?;
        let is_signed_in =
            matches!(answer, ServerMessage::Reply { response: Response::SignedIn, .. });
        ensure!(is_signed_in, "not signed in: {answer:?}");
        Ok(self)
    }

    /// Makes a call, and does not wait for its reply.
    pub(crate) async fn post(&mut self, call: Call) -> Result<()> {
        self.send(&unnumbered(call)).await
    }

    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        let frame = match self.encoding {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(codec::encode_json(message)),
        };
        Ok(self.socket.send(frame).await?)
    }

    /// The next binary message, and the bytes of its payload.
    pub(crate) async fn next(&mut self) -> Result<(ServerMessage, usize)> {
        loop {
            match self.socket.next().await.context("a player was disconnected")?? {
                Message::Binary(bytes) => match codec::decode_server(&bytes)? {
                    ServerMessage::Nodes(_) => {}
                    message => return Ok((message, bytes.len())),
                },
                Message::Ping(_) => {}
                other => bail!("a player was sent {other:?}"),
            }
        }
    }
}
