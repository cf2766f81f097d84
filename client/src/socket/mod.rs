//! The real transport: a WebSocket on a tokio task.

mod dial;

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{ClientMessage, codec, printable};
use futures_util::future::select_ok;
use futures_util::{SinkExt, StreamExt};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};

use self::dial::{Stream, cause};
use crate::keyring::Keyring;
use crate::session::{ConnectionError, DialTarget, Transport, TransportCommand, TransportEvent};

const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a closing socket gets to deliver its last messages.
const CLOSING: Duration = Duration::from_secs(1);
/// Messages that may wait for the session before the socket stops reading.
const INCOMING_QUEUE: usize = 4096;

/// Makes sockets that run on one tokio runtime.
#[derive(Clone)]
pub(crate) struct Network {
    runtime: Handle,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Each running worker holds a receiver.
    workers: watch::Sender<()>,
    keyring: Keyring,
}

/// A [`Transport`] over a real connection. Dropping it sends what is queued, and then closes.
pub(crate) struct Socket {
    network: Network,
    channels: Option<(mpsc::UnboundedSender<ClientMessage>, mpsc::Receiver<TransportEvent>)>,
}

impl Network {
    /// `wake` is called, on any thread, whenever a socket has a new event.
    pub(crate) fn new(
        runtime: Handle,
        keyring: Keyring,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self { runtime, wake: Arc::new(wake), workers: watch::Sender::new(()), keyring }
    }

    /// A socket that has not dialled yet.
    pub(crate) fn socket(&self) -> Socket {
        Socket { network: self.clone(), channels: None }
    }

    /// Waits, briefly, until dropped sockets have delivered their last messages.
    pub(crate) async fn drain(&self) {
        timeout(CLOSING, self.workers.closed()).await.ok();
    }
}

impl Socket {
    fn dial(&mut self, target: DialTarget) {
        let (sender, outgoing) = mpsc::unbounded_channel();
        let (events, receiver) = mpsc::channel(INCOMING_QUEUE);
        self.channels = Some((sender, receiver));
        let Network { runtime, wake, workers, keyring } = &self.network;
        let worker = Worker { outgoing, events, wake: wake.clone(), _running: workers.subscribe() };
        runtime.spawn(worker.run(target, keyring.clone()));
    }
}

impl Transport for Socket {
    fn run(&mut self, command: TransportCommand) {
        match command {
            TransportCommand::Dial(target) => self.dial(target),
            TransportCommand::Send(message) => {
                if let Some((sender, _)) = &self.channels {
                    // If the worker has ended, its last event says so.
                    sender.send(message).ok();
                }
            }
            TransportCommand::HangUp => self.channels = None,
        }
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        self.channels.as_mut()?.1.try_recv().ok()
    }
}

/// The task that runs one connection.
struct Worker {
    outgoing: mpsc::UnboundedReceiver<ClientMessage>,
    events: mpsc::Sender<TransportEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
    _running: watch::Receiver<()>,
}

impl Worker {
    async fn run(mut self, DialTarget { nodes, pass }: DialTarget, keyring: Keyring) {
        let dials = nodes.iter().map(|node| Box::pin(dial::open(node, &keyring, pass.as_ref())));
        let opened = tokio::select! {
            opened = select_ok(dials) => opened.map(|(first, _)| first),
            () = self.events.closed() => return,
        };
        let ended = match opened {
            Ok((stream, welcome, dialled)) => {
                self.tell(TransportEvent::Opened { welcome, dialled }).await;
                self.relay(stream).await.map_err(ConnectionError::Lost)
            }
            Err(error) => Err(error),
        };
        if let Err(error) = ended {
            self.tell(TransportEvent::Closed(error)).await;
        }
    }

    async fn tell(&self, event: TransportEvent) {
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
                frame = stream.next() => match frame.ok_or("it was closed")? {
                    Ok(Message::Binary(bytes)) => {
                        let message = codec::decode_server(&bytes);
                        let message = message.map_err(|error| format!("it sent a {error}"))?;
                        self.tell(TransportEvent::Message(message)).await;
                    }
                    Ok(Message::Close(frame)) => return Err(closed(&mut stream, frame).await),
                    Ok(_) => {}
                    Err(error) => return Err(broken(&mut stream, &error).await),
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

/// Answers the server's close frame, and gives its reason as the end of a sentence.
async fn closed(stream: &mut Stream, frame: Option<CloseFrame>) -> String {
    // The library has queued the answer.
    timeout(CLOSING, stream.flush()).await.ok();
    match frame.filter(|frame| !frame.reason.is_empty()) {
        Some(frame) => format!("it was closed ({})", printable(&frame.reason)),
        None => "it was closed".into(),
    }
}

/// Tells the server what could not be read, if it still listens, and gives the cause.
async fn broken(stream: &mut Stream, error: &Error) -> String {
    let code = match error {
        Error::Capacity(_) => CloseCode::Size,
        Error::Utf8(_) => CloseCode::Invalid,
        _ => CloseCode::Protocol,
    };
    timeout(CLOSING, stream.close(Some(CloseFrame { code, reason: "".into() }))).await.ok();
    cause(error)
}
