//! One WebSocket: its handshake, then frames in and out until either end stops.

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use arcade_protocol::{
    Challenge, Encoding, Greeting, Hello, PROTOCOL_VERSION, Secret, Welcome, codec,
};
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::SinkExt;
use tokio::time::{Instant, interval_at, timeout};

use super::Server;
use super::driver::Event;
use super::outgoing::{self, Frames};
use crate::limit::Limit;
use crate::output::ConnectionId;
use crate::peer::Peer;
use crate::rate::{Meter, Rate};

/// How long a closing socket gets to deliver its last words.
const CLOSING: Duration = Duration::from_secs(1);
/// A close frame's reason has room for no more.
const REASON_BYTES: usize = 123;
/// The idle limit is checked in this many parts, and a quiet client is pinged after each.
const IDLE_PARTS: u32 = 3;
/// The seconds' worth of messages that may arrive at once, as after a stall of the line.
const MESSAGE_BURST_SECONDS: u32 = 4;
/// A message counts once more for each this many bytes.
const BYTES_PER_MESSAGE: usize = 512;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Why a connection ends.
enum Stop {
    /// The client went away, or the hub is done with it.
    Finished,
    /// The client is past a limit.
    Past(Limit),
    /// The client's frame cannot be read.
    Broken(axum::Error),
    /// The client's message cannot be understood, and it is told why.
    Malformed(String),
}

impl Stop {
    fn malformed(why: impl ToString) -> Self {
        Self::Malformed(why.to_string())
    }

    /// Counts the stop, and gives what the client is told.
    fn farewell(self, server: &Server) -> CloseFrame {
        let (code, mut reason) = match self {
            Self::Finished => (close_code::NORMAL, String::new()),
            Self::Past(limit) => {
                (close_code::POLICY, server.metrics.reached(limit).reason().into())
            }
            Self::Broken(error) => {
                let bytes = server.config.limits.message_bytes;
                let why = format!("unreadable or over {bytes} bytes: {error}");
                if is_the_messages_fault(error) {
                    server.metrics.unreadable();
                }
                (close_code::PROTOCOL, why)
            }
            Self::Malformed(why) => {
                server.metrics.unreadable();
                (close_code::POLICY, why)
            }
        };
        reason.truncate(reason.floor_char_boundary(REASON_BYTES));
        CloseFrame { code, reason: reason.into() }
    }
}

/// False for a line that only dropped.
fn is_the_messages_fault(error: axum::Error) -> bool {
    use tungstenite::error::{Error, ProtocolError};
    !matches!(
        error.into_inner().downcast_ref(),
        Some(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))
    )
}

/// The messages that a connection may still send. The clock is read only when they run out.
struct Allowance {
    left: u32,
    meter: Meter,
    opened: Instant,
}

impl Allowance {
    fn take(&mut self, frame: &Message, per_second: u32) -> bool {
        let cost = 1 + (outgoing::length(frame) / BYTES_PER_MESSAGE) as u32;
        if self.left < cost {
            let rate = Rate::per_second(per_second, MESSAGE_BURST_SECONDS);
            let now = self.opened.elapsed();
            let earned = self.meter.left(rate, now);
            if earned == 0 {
                return false;
            }
            // The message itself goes into debt, so that no size is too large for the rate.
            self.meter.spend(earned.max(cost), rate, now);
            self.left = earned;
        }
        self.left = self.left.saturating_sub(cost);
        true
    }
}

/// Runs a connection, and keeps `_places` until it has closed.
pub(super) async fn run(
    mut socket: WebSocket,
    server: Server,
    peer: Peer,
    invite: Option<String>,
    _places: impl Send,
) {
    let id = ConnectionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    // The handshake's state is boxed, so that it is not carried for the connection's whole life.
    let (stop, _frames) = match Box::pin(greet(&mut socket, &server, id, peer, invite)).await {
        Ok((encoding, mut frames)) => {
            let stop = relay(&mut socket, &server, id, encoding, &mut frames).await;
            server.events.send(Event::Disconnect(id)).await.ok();
            (stop, Some(frames))
        }
        Err(stop) => (stop, None),
    };
    let close = async {
        let farewell = stop.farewell(&server);
        tracing::debug!(
            connection = id.0,
            reason = farewell.reason.as_str(),
            "closed a connection"
        );
        socket.send(Message::Close(Some(farewell))).await.ok();
        // Closing with unread input would reset the connection, and lose what was just sent.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    Box::pin(timeout(CLOSING, close)).await.ok();
}

async fn greet(
    socket: &mut WebSocket,
    server: &Server,
    id: ConnectionId,
    peer: Peer,
    invite: Option<String>,
) -> Result<(Encoding, Frames), Stop> {
    let limits = &server.config.limits;
    let first = timeout(limits.handshake, socket.recv()).await;
    let hello = match first.map_err(|_| Stop::Past(Limit::Handshake))?.ok_or(Stop::Finished)? {
        Ok(Message::Text(text)) => read_hello(&text),
        Ok(_) => Err("The first message must be a hello in JSON text.".to_owned()),
        Err(error) => return Err(Stop::Broken(error)),
    };
    let challenge = Challenge(Secret::random().0);
    let greeting = match &hello {
        Ok(_) => Greeting::Welcome(Welcome::new(challenge, invite)),
        Err(why) => Greeting::Refused(why.clone()),
    };
    socket.send(Message::text(codec::encode_json(&greeting))).await.map_err(|_| Stop::Finished)?;
    let hello = hello.map_err(Stop::Malformed)?;
    let encoding = hello.encoding;
    let (outgoing, frames) = outgoing::queue(encoding, limits.outgoing_bytes);
    let connect = Event::Connect(id, Box::new((peer, hello, challenge, outgoing)));
    server.events.send(connect).await.map_err(|_| Stop::Finished)?;
    Ok((encoding, frames))
}

fn read_hello(text: &str) -> Result<Hello, String> {
    /// Read first and alone, since a newer hello may hold values that this server does not know.
    #[derive(serde::Deserialize)]
    struct Version {
        protocol: u64,
    }
    let malformed = |error: codec::DecodeError| format!("The hello is a {error}.");
    match codec::decode_json::<Version>(text).map_err(malformed)?.protocol {
        0 => Err("There is no protocol 0.".to_owned()),
        version if version > PROTOCOL_VERSION.into() => Err(format!(
            "Your Arcade is newer than this server: it speaks protocol {version}, and the server \
             only {PROTOCOL_VERSION}. Ask the server's host to update it."
        )),
        _ => codec::decode_json(text).map_err(malformed),
    }
}

async fn relay(
    socket: &mut WebSocket,
    server: &Server,
    id: ConnectionId,
    encoding: Encoding,
    frames: &mut Frames,
) -> Stop {
    let idle = server.config.limits.idle;
    let mut idle_check = interval_at(Instant::now() + idle / IDLE_PARTS, idle / IDLE_PARTS);
    let mut quiet_parts = 0;
    let mut allowance = Allowance { left: 0, meter: Meter::default(), opened: Instant::now() };
    loop {
        let frame = tokio::select! {
            frame = frames.next() => match frame {
                Some(frame) => frame,
                None => return Stop::Finished,
            },
            incoming = socket.recv() => {
                quiet_parts = 0;
                if let Some(Ok(frame)) = &incoming
                    && !allowance.take(frame, server.config.limits.messages_per_second)
                {
                    return Stop::Past(Limit::MessageRate);
                }
                let message = match (incoming, encoding) {
                    (None | Some(Ok(Message::Close(_))), _) => return Stop::Finished,
                    (Some(Err(error)), _) => return Stop::Broken(error),
                    (Some(Ok(Message::Ping(_) | Message::Pong(_))), _) => continue,
                    (Some(Ok(Message::Binary(b))), Encoding::Bincode) => codec::decode_client(&b),
                    (Some(Ok(Message::Text(t))), Encoding::Json) => codec::decode_client_json(&t),
                    _ => return Stop::malformed("a frame of the other encoding"),
                };
                match message {
                    Ok(message) => server.events.send(Event::Message(id, message)).await.ok(),
                    Err(error) => return Stop::malformed(error),
                };
                continue;
            }
            _ = idle_check.tick() => {
                quiet_parts += 1;
                match quiet_parts {
                    1 => continue,
                    2..=IDLE_PARTS => Message::Ping(Default::default()),
                    _ => return Stop::Past(Limit::Idle),
                }
            }
        };
        // Messages that are queued together leave in one write.
        let is_last = frames.is_empty();
        let mut write = pin!(async {
            socket.feed(frame).await?;
            if is_last { socket.flush().await } else { Ok(()) }
        });
        // The idle check times a write too, which spares each a timer of its own.
        let mut stuck_parts = 0;
        loop {
            tokio::select! {
                biased;
                written = &mut write => match written {
                    Ok(()) => break,
                    Err(_) => return Stop::Finished,
                },
                _ = idle_check.tick() => stuck_parts += 1,
            }
            if frames.is_abandoned() {
                return Stop::Finished;
            } else if stuck_parts > IDLE_PARTS {
                return Stop::Past(Limit::OutgoingQueue);
            }
        }
    }
}
