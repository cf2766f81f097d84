//! The real transport: a WebSocket on a tokio task.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::limits::SERVER_MESSAGE_BYTES;
use arcade_protocol::v2::VERSION;
use arcade_protocol::{ClientMessage, Greeting, Hello, ServerAddress, Welcome, codec, printable};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::session::{LineCommand, LineError, LineEvent, Transport};

const DIAL_TIMEOUT: Duration = Duration::from_secs(6);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a closing socket gets to deliver its last messages.
const CLOSING: Duration = Duration::from_secs(1);
/// Messages that may wait for the session before the socket stops reading.
const INCOMING_QUEUE: usize = 4096;
const READ_BUFFER_BYTES: usize = 4096;
/// The most of a refusal's body that is shown.
const BODY_CHARACTERS: usize = 200;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Makes sockets that run on one tokio runtime.
#[derive(Clone)]
pub struct Network {
    runtime: Handle,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Each running worker holds a receiver.
    workers: watch::Sender<()>,
}

/// A [`Transport`] over a real connection. Dropping it sends what is queued, and then closes.
pub struct Socket {
    network: Network,
    channels: Option<(mpsc::UnboundedSender<ClientMessage>, mpsc::Receiver<LineEvent>)>,
}

impl Network {
    /// `wake` is called, on any thread, whenever a socket has a new event.
    pub fn new(runtime: Handle, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { runtime, wake: Arc::new(wake), workers: watch::Sender::new(()) }
    }

    /// A socket that has not dialled yet.
    pub fn socket(&self) -> Socket {
        Socket { network: self.clone(), channels: None }
    }

    /// Waits, briefly, until dropped sockets have delivered their last messages.
    pub async fn drain(&self) {
        timeout(CLOSING, self.workers.closed()).await.ok();
    }
}

impl Transport for Socket {
    fn run(&mut self, command: LineCommand) {
        match command {
            LineCommand::Dial(address) => {
                let (sender, outgoing) = mpsc::unbounded_channel();
                let (events, receiver) = mpsc::channel(INCOMING_QUEUE);
                self.channels = Some((sender, receiver));
                let worker = Worker { outgoing, events, wake: self.network.wake.clone() };
                let running = self.network.workers.subscribe();
                self.network.runtime.spawn(async move {
                    worker.run(address).await;
                    drop(running);
                });
            }
            LineCommand::Send(message) => {
                if let Some((sender, _)) = &self.channels {
                    // If the worker has ended, its last event says so.
                    sender.send(message).ok();
                }
            }
            LineCommand::HangUp => self.channels = None,
        }
    }

    fn poll(&mut self) -> Option<LineEvent> {
        self.channels.as_mut()?.1.try_recv().ok()
    }
}

/// The task that runs one connection.
struct Worker {
    outgoing: mpsc::UnboundedReceiver<ClientMessage>,
    events: mpsc::Sender<LineEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Worker {
    async fn run(mut self, address: ServerAddress) {
        let opened = tokio::select! {
            opened = open(&address) => opened,
            () = self.events.closed() => return,
        };
        let ended = match opened {
            Ok((stream, welcome, dialled)) => {
                self.tell(LineEvent::Opened { welcome, dialled }).await;
                self.relay(stream).await.map_err(LineError::Lost)
            }
            Err(error) => Err(error),
        };
        if let Err(error) = ended {
            self.tell(LineEvent::Closed(error)).await;
        }
    }

    async fn tell(&self, event: LineEvent) {
        self.events.send(event).await.ok();
        (self.wake)();
    }

    async fn relay(&mut self, mut stream: Stream) -> Result<(), String> {
        loop {
            tokio::select! {
                message = self.outgoing.recv() => {
                    let Some(message) = message else { break };
                    let send = stream.send(Message::binary(codec::encode(&message)));
                    let sent = timeout(WRITE_TIMEOUT, send).await;
                    sent.map_err(|_| "it stopped reading")?.map_err(|error| cause(&error))?;
                }
                frame = stream.next() => match frame.transpose().map_err(|error| cause(&error))? {
                    Some(Message::Binary(bytes)) => {
                        let message = codec::decode_server(&bytes);
                        let message = message.map_err(|error| format!("it sent a {error}"))?;
                        self.tell(LineEvent::Message(message)).await;
                    }
                    Some(Message::Close(Some(frame))) if !frame.reason.is_empty() => {
                        return Err(format!("it was closed ({})", printable(&frame.reason)));
                    }
                    Some(Message::Close(_)) | None => return Err("it was closed".into()),
                    Some(_) => {}
                },
            }
        }
        // Once the server answers the close, it has read all that came before.
        let close = async {
            stream.close(None).await.ok();
            while let Some(Ok(_)) = stream.next().await {}
        };
        timeout(CLOSING, close).await.ok();
        Ok(())
    }
}

/// Tries each port that the address may mean.
async fn open(address: &ServerAddress) -> Result<(Stream, Welcome, String), LineError> {
    let mut last_cause = String::new();
    for port in address.ports() {
        match timeout(DIAL_TIMEOUT, shake_hands(address.socket_url(port))).await {
            Ok(Ok((stream, Greeting::Welcome(welcome)))) if welcome.protocol == VERSION => {
                return Ok((stream, welcome, address.authority(port)));
            }
            Ok(Ok((_, Greeting::Welcome(Welcome { protocol, .. })))) => {
                return Err(LineError::Refused(format!(
                    "The server speaks protocol {protocol}, and your Arcade {VERSION}. \
                     The older of the two needs an update."
                )));
            }
            Ok(Ok((_, Greeting::Refused(why)))) => return Err(LineError::Refused(printable(&why))),
            Ok(Err(cause)) => last_cause = cause,
            Err(_) => last_cause = "no answer came. Check the address, and any firewall".into(),
        }
    }
    Err(LineError::Unreachable { address: address.to_string(), cause: last_cause })
}

const NOT_ARCADE: &str = "what answers there is no Arcade server";

async fn shake_hands(url: String) -> Result<(Stream, Greeting), String> {
    let config = (WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES))
        .max_message_size(Some(SERVER_MESSAGE_BYTES))
        .max_frame_size(Some(SERVER_MESSAGE_BYTES));
    let greet = async {
        let (mut stream, _) = connect_async_with_config(url, Some(config), true).await?;
        stream.send(Message::text(codec::encode_json(&Hello::of(VERSION)))).await?;
        let answer = stream.next().await.transpose()?;
        Ok((stream, answer))
    };
    match greet.await {
        Ok((stream, Some(Message::Text(text)))) => {
            Ok((stream, codec::decode_json(&text).map_err(|_| NOT_ARCADE)?))
        }
        Ok(_) | Err(Error::Protocol(_) | Error::HttpFormat(_)) => Err(NOT_ARCADE.into()),
        Err(error) => Err(cause(&error)),
    }
}

/// What went wrong, as the end of a sentence.
fn cause(error: &Error) -> String {
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
            "no server is listening there. Check the address and the port".into()
        }
        Error::Io(error) => match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(why)) => {
                format!("its certificate is not trusted ({why})")
            }
            Some(_) => "it does not speak TLS. Try ws:// in place of wss://".into(),
            // The standard library has no error kind for a failed look-up.
            None if error.to_string().contains("failed to lookup address") => {
                "no computer of that name was found. Check the spelling".into()
            }
            None => error.to_string(),
        },
        Error::Http(response) if matches!(response.status().as_u16(), 429 | 503) => {
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            let body: String =
                body.trim().trim_end_matches('.').chars().take(BODY_CHARACTERS).collect();
            format!("it is busy ({})", printable(&body))
        }
        Error::Http(response) => format!("{NOT_ARCADE} (HTTP {})", response.status()),
        Error::Protocol(_) => "it broke off".into(),
        other => printable(&other.to_string()),
    }
}
