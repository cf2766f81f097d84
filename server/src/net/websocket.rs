//! One WebSocket: its handshake, then frames in and out until either end stops.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use arcade_protocol::{ClientMessage, Encoding, Greeting, Refusal, ServerMessage, Welcome, codec};
use arcade_rooms::{ConnectionId, Limit, Meter, Peer, Rate};
use futures_util::future::OptionFuture;
use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use tokio::io::Join;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};

use super::greeting;
use super::sender::{ControlWriter, Sender};
use crate::connection::{Connection, Handshake, new_challenge};
use crate::engine::Engine;
use crate::runtime::{Frame, Sink};
use crate::web::Cookie;

/// How long a closing connection gets to deliver its last messages, and to finish its writes.
const CLOSING: Duration = Duration::from_secs(1);
/// A close frame's reason has room for no more.
const REASON_BYTES: usize = 123;
/// A quiet client is pinged after each such part of the idle limit.
const IDLE_PARTS: u32 = 3;
/// The seconds' worth of messages that may arrive at once, as after a stall of the network.
const MESSAGE_BURST_SECONDS: u32 = 4;
/// A message counts once more for each this many bytes.
const BYTES_PER_MESSAGE: usize = 512;
/// Inputs, probes and a co-op game's reports up to this rate, which no person's exceed, do not wait
/// for a turn.
const PROMPT_MESSAGES_PER_SECOND: u32 = 60;
const PROMPT_BURST: u32 = 8;

/// The library's default is 128 KiB for each connection, and most messages are a few bytes.
const READ_BUFFER_BYTES: usize = 128;

/// The library reads frames, and answers pings. Messages are written by the [`Sender`].
type Frames = WebSocketStream<Join<OwnedReadHalf, ControlWriter>>;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// A connection that has just become a WebSocket.
pub(super) struct Upgraded {
    pub(super) tcp: TcpStream,
    /// What has been read from it already.
    pub(super) read: Vec<u8>,
    pub(super) local: SocketAddr,
    pub(super) peer: Peer,
    pub(super) invite_address: Option<String>,
    pub(super) cookie: Cookie,
}

/// Why a connection ends.
enum Stop {
    /// The client went away, or the engine is done with it.
    Finished,
    /// Its hello has had this answer.
    Rejected(Greeting),
    /// The client is past a limit.
    Limit(Limit),
    /// The client's frame cannot be read.
    Broken(Error),
    /// The client's message cannot be understood, and it is told why.
    Malformed(String),
}

impl Stop {
    /// Counts the stop, and gives what the client is told.
    fn close_frame(self, engine: &Engine, peer: Peer) -> CloseFrame {
        let (code, mut reason) = match self {
            Self::Rejected(Greeting::Refused(why) | Greeting::Locked(why)) => {
                (CloseCode::Policy, why)
            }
            Self::Finished | Self::Rejected(_) => (CloseCode::Normal, String::new()),
            Self::Limit(limit) => {
                (CloseCode::Policy, engine.log.reached(peer, limit).reason().into())
            }
            Self::Broken(error) => {
                let has_only_dropped = matches!(
                    error,
                    Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)
                );
                if !has_only_dropped {
                    engine.log.reject(peer, "unreadable", "a frame that cannot be read");
                }
                let bytes = engine.config.limits.message_bytes;
                match error {
                    Error::Capacity(_) => {
                        (CloseCode::Size, format!("a message over {bytes} bytes"))
                    }
                    Error::Utf8(_) => (CloseCode::Invalid, "text that is not UTF-8".into()),
                    _ => (CloseCode::Protocol, format!("unreadable: {error}")),
                }
            }
            Self::Malformed(why) => {
                engine.log.reject(peer, "unreadable", &why);
                (CloseCode::Policy, why)
            }
        };
        reason.truncate(reason.floor_char_boundary(REASON_BYTES));
        CloseFrame { code, reason: reason.into() }
    }
}

/// What the loops of one connection share.
struct Socket {
    engine: Arc<Engine>,
    sender: Arc<Sender>,
    peer: Peer,
}

/// A connection that has shaken hands.
struct Open {
    socket: Socket,
    frames: Frames,
    connection: Connection,
}

/// Runs a connection until it has closed.
pub(super) async fn run(engine: Arc<Engine>, upgraded: Box<Upgraded>) {
    // What happens once is boxed, so that its state is not carried for the connection's whole life.
    let Some(mut open) = Box::pin(open(engine, upgraded)).await else { return };
    let Open { socket, frames, connection } = &mut *open;
    let Err(stop) = tokio::select! {
        biased;
        stop = socket.read(frames, connection) => stop,
        stop = socket.write() => stop,
        stop = socket.serve(connection) => stop,
    };
    Box::pin(timeout(CLOSING, socket.close(frames, Some(connection), stop))).await.ok();
}

/// Shakes hands, or closes the connection.
async fn open(engine: Arc<Engine>, upgraded: Box<Upgraded>) -> Option<Box<Open>> {
    let Upgraded { tcp, read, local, peer, invite_address, cookie } = *upgraded;
    let limits = &engine.config.limits;
    let (reader, writer) = tcp.into_split();
    let sender = Sender::new(writer, limits.outgoing_bytes);
    let config = (WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES))
        .max_message_size(Some(limits.message_bytes))
        .max_frame_size(Some(limits.message_bytes));
    let io = tokio::io::join(reader, ControlWriter(sender.clone()));
    let mut frames = Frames::from_partially_read(io, read, Role::Server, Some(config)).await;
    let socket = Socket { engine, sender, peer };
    match socket.greet(&mut frames, local, invite_address, cookie).await {
        Ok(connection) => Some(Box::new(Open { socket, frames, connection })),
        Err(stop) => {
            timeout(CLOSING, socket.close(&mut frames, None, stop)).await.ok();
            None
        }
    }
}

impl Socket {
    async fn greet(
        &self,
        frames: &mut Frames,
        local: SocketAddr,
        invite_address: Option<String>,
        cookie: Cookie,
    ) -> Result<Connection, Stop> {
        let first = timeout(self.engine.config.limits.handshake, self.first_message(frames)).await;
        let first = first.map_err(|_| Stop::Limit(Limit::Handshake))??;
        let text = if let Message::Text(text) = &first { Some(text.as_str()) } else { None };
        let challenge = new_challenge(&self.engine.config);
        let hello = greeting::admit(&self.engine, self.peer, cookie, text).map_err(|answer| {
            self.say(&answer);
            Stop::Rejected(answer)
        })?;
        self.say(&Greeting::Welcome(Welcome::new(challenge, invite_address)));
        let id = ConnectionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let handshake = Handshake { id, peer: self.peer, local, challenge };
        Connection::open(self.engine.clone(), handshake, &hello, self.sender.clone())
            .ok_or(Stop::Finished)
    }

    /// Sends a JSON text that is not the engine's.
    fn say(&self, message: &impl Serialize) {
        let (payload, encoding) = (codec::encode_json(message).into(), Encoding::Json);
        self.sender.push(&Frame { payload, encoding, is_replaceable: false });
        self.sender.flush();
    }

    /// Control frames may come at any time, and the library answers them.
    async fn first_message(&self, frames: &mut Frames) -> Result<Message, Stop> {
        loop {
            let frame = frames.next().await.ok_or(Stop::Finished)?.map_err(Stop::Broken)?;
            self.engine.runtime.turn(self.peer).await;
            match frame {
                Message::Ping(_) | Message::Pong(_) => {}
                Message::Close(_) => return Err(Stop::Finished),
                message => return Ok(message),
            }
        }
    }

    /// Passes the client's messages on, and notices its silence.
    async fn read(&self, frames: &mut Frames, connection: &Connection) -> Result<Infallible, Stop> {
        let (engine, limits) = (&self.engine, &self.engine.config.limits);
        let (mut last_heard, mut idle_check) =
            (engine.clock.now(), pin!(sleep(limits.idle / IDLE_PARTS)));
        let (mut allowed, mut prompt) = (Meter::default(), Meter::default());
        loop {
            let frame = tokio::select! {
                biased;
                frame = frames.next() => frame.ok_or(Stop::Finished)?.map_err(Stop::Broken)?,
                () = &mut idle_check => {
                    let wait = Box::pin(self.check_idle(frames, &mut last_heard)).await?;
                    idle_check.as_mut().reset(Instant::now() + wait);
                    continue;
                }
            };
            last_heard = engine.clock.now();
            let allowed_rate = Rate::per_second(limits.messages_per_second, MESSAGE_BURST_SECONDS);
            let prompt_rate = Rate::with_burst(PROMPT_MESSAGES_PER_SECOND, PROMPT_BURST);
            let cost = 1 + (frame.len() / BYTES_PER_MESSAGE) as u32;
            if allowed.left(allowed_rate, last_heard) == 0 {
                if !connection.is_in_lockstep() {
                    return Err(Stop::Limit(Limit::MessageRate));
                }
                allowed = Meter::default();
            }
            // A large message goes into debt, so that no size is too large for the rate.
            allowed.spend(cost, allowed_rate, last_heard);
            if cost > 1 || !prompt.take(prompt_rate, last_heard) {
                Box::pin(engine.runtime.turn(self.peer)).await;
            }
            let message = match (&frame, connection.encoding) {
                (Message::Close(_), _) => return Err(Stop::Finished),
                (Message::Ping(_) | Message::Pong(_), _) => continue,
                (Message::Binary(_), Encoding::Bincode) | (Message::Text(_), Encoding::Json) => {
                    connection.decode(&frame.into_data()).map_err(|error| {
                        // A close frame has no room for all of it.
                        if connection.encoding == Encoding::Json {
                            self.say(&ServerMessage::Refused(Refusal::Invalid(error.to_string())));
                        }
                        Stop::Malformed(error.to_string())
                    })?
                }
                _ => return Err(Stop::Malformed("a frame of the other encoding".into())),
            };
            if matches!(message, ClientMessage::Call { .. }) {
                Box::pin(async {
                    self.ready_for_call().await;
                    connection.receive(message);
                })
                .await;
            } else {
                connection.receive(message);
            }
        }
    }

    /// Pings a quiet client or gives it up, and tells when to look again.
    async fn check_idle(
        &self,
        frames: &mut Frames,
        last_heard: &mut Duration,
    ) -> Result<Duration, Stop> {
        let (idle, now) = (self.engine.config.limits.idle, self.engine.clock.now());
        if self.sender.is_behind() {
            // A ping would wait behind the rest, and the writing has a time limit of its own.
            *last_heard = now;
        }
        let quiet = now.saturating_sub(*last_heard);
        let wait = next_idle_check(quiet, idle).ok_or(Stop::Limit(Limit::Idle))?;
        if quiet >= idle / IDLE_PARTS {
            frames.send(Message::Ping(Default::default())).await.map_err(Stop::Broken)?;
        }
        Ok(wait)
    }

    /// A call waits until its answer has room, and then for its address's turn.
    async fn ready_for_call(&self) {
        self.sender.has_room().await;
        self.engine.runtime.turn(self.peer).await;
    }

    /// Writes what the engine could not write at once.
    async fn write(&self) -> Result<Infallible, Stop> {
        while self.sender.has_work().await {
            Box::pin(async {
                let writable =
                    timeout(self.engine.config.limits.idle, self.sender.writable()).await;
                self.engine.runtime.turn(self.peer).await;
                let written = writable.map_err(|_| Stop::Limit(Limit::OutgoingQueue))?;
                written.and_then(|()| self.sender.write_some()).map_err(|_| Stop::Finished)
            })
            .await?;
        }
        Err(Stop::Finished)
    }

    /// Serves the calls that need the store.
    async fn serve(&self, connection: &Connection) -> Result<Infallible, Stop> {
        loop {
            connection.queued().await;
            Box::pin(async {
                self.ready_for_call().await;
                connection.serve_next().await;
            })
            .await;
        }
    }

    /// Sends a close frame after all that waits, and reads until the client has closed too:
    /// closing with unread input would reset the connection, and lose what was just sent.
    async fn close(&self, frames: &mut Frames, connection: Option<&Connection>, stop: Stop) {
        // After a fault the library must not read on: it would take in a frame that it has refused.
        let is_readable = !matches!(stop, Stop::Broken(_));
        let frame = stop.close_frame(&self.engine, self.peer);
        tracing::debug!(reason = frame.reason.as_str(), "closed a connection");
        let say_goodbye = async {
            frames.close(Some(frame)).await.ok();
            while self.sender.is_behind() {
                self.sender.writable().await?;
                self.sender.write_some()?;
            }
            if !is_readable {
                return tokio::io::copy(frames.get_mut(), &mut tokio::io::sink()).await.map(drop);
            }
            while let Some(Ok(_)) = frames.next().await {
                self.engine.runtime.turn(self.peer).await;
            }
            Ok(())
        };
        // The engine lets go first, so that no message follows the close frame.
        let (_, _) = tokio::join!(biased; OptionFuture::from(connection.map(Connection::close)), say_goodbye);
    }
}

/// How soon to look again at a client that has been `quiet`, or `None` if its time is up.
fn next_idle_check(quiet: Duration, limit: Duration) -> Option<Duration> {
    (quiet < limit).then(|| (limit / IDLE_PARTS).min(limit - quiet))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_ends_at_the_limit_wherever_it_began_between_two_checks() {
        let limit = Duration::from_secs(30);
        for mut quiet in [0, 1, 5000, 9999].map(Duration::from_millis) {
            while let Some(wait) = next_idle_check(quiet, limit) {
                quiet += wait;
            }
            assert_eq!(quiet, limit);
        }
    }
}
