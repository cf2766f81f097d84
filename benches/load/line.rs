//! A player's connection, signed in as the real client does it.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail, ensure};
use arcade_protocol::{ClientMessage, Greeting, Hello, Identity, Secret, ServerMessage, codec};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// The library clears this much before each read.
const READ_BUFFER_BYTES: usize = 512;

pub(crate) struct Line(WebSocketStream<TcpStream>);

impl Line {
    pub(crate) async fn signed_in(server: SocketAddr, nickname: String) -> Result<Self> {
        let stream = TcpStream::connect(server).await.context("cannot connect")?;
        stream.set_nodelay(true)?;
        let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES));
        let url = format!("ws://{server}/ws");
        let mut socket = tokio_tungstenite::client_async_with_config(url, stream, config).await?.0;
        socket.send(Message::text(codec::encode_json(&Hello::default()))).await?;
        let greeting = socket.next().await.context("no greeting")??;
        let Greeting::Welcome(welcome) = codec::decode_json(greeting.to_text()?)? else {
            bail!("not welcome: {greeting}");
        };
        let proof = Identity::new(Secret::random()).prove(&welcome.challenge, &server.to_string());
        let (mut line, nickname) = (Self(socket), Some(nickname));
        line.send(&ClientMessage::SignIn { proof: Some(proof), nickname, bot: false }).await?;
        let (answer, _) = line.next().await?;
        ensure!(answer == ServerMessage::SignedIn, "not signed in: {answer:?}");
        Ok(line)
    }

    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        Ok(self.0.send(Message::binary(codec::encode(message))).await?)
    }

    /// The next message, and the bytes of its payload.
    pub(crate) async fn next(&mut self) -> Result<(ServerMessage, usize)> {
        loop {
            match self.0.next().await.context("a player was disconnected")?? {
                Message::Binary(bytes) => return Ok((codec::decode_server(&bytes)?, bytes.len())),
                Message::Ping(_) => {}
                other => bail!("a player was sent {other:?}"),
            }
        }
    }
}
