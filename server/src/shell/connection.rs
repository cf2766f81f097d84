//! One WebSocket: its handshake, then frames in and out until either end stops.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use arcade_protocol::{
    Challenge, Encoding, Greeting, Hello, PROTOCOL_VERSION, Secret, Welcome, codec,
};
use tokio::time::{Instant, interval_at, timeout};
use tungstenite::Message;
use tungstenite::error::{Error, ProtocolError};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;

use super::Server;
use super::driver::Event;
use super::socket::Socket;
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
    Broken(Error),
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
            Self::Finished => (CloseCode::Normal, String::new()),
            Self::Past(limit) => (CloseCode::Policy, server.metrics.reached(limit).reason().into()),
            Self::Broken(error) => {
                let bytes = server.config.limits.message_bytes;
                let why = format!("unreadable or over {bytes} bytes: {error}");
                if is_the_messages_fault(&error) {
                    server.metrics.unreadable();
                }
                (CloseCode::Protocol, why)
            }
            Self::Malformed(why) => {
                server.metrics.unreadable();
                (CloseCode::Policy, why)
            }
        };
        reason.truncate(reason.floor_char_boundary(REASON_BYTES));
        CloseFrame { code, reason: reason.into() }
    }
}

/// False for a line that only dropped.
fn is_the_messages_fault(error: &Error) -> bool {
    !matches!(error, Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))
}

/// The messages that a connection may still send. The clock is read only when they run out.
struct Allowance {
    left: u32,
    meter: Meter,
    opened: Instant,
}

impl Allowance {
    fn take(&mut self, frame: &Message, per_second: u32) -> bool {
        let cost = 1 + (frame.len() / BYTES_PER_MESSAGE) as u32;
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

/// For how many parts of the idle limit a client has said nothing, or has taken nothing.
#[derive(Default)]
struct Patience {
    quiet_parts: u32,
    stuck_parts: u32,
    /// The socket's progress at the last check, if it was behind then.
    progress: Option<u64>,
}

impl Patience {
    /// Counts one more part. It times writes too, which spares each a timer of its own.
    fn check(&mut self, socket: &Socket) -> Result<(), Stop> {
        let before = std::mem::replace(&mut self.progress, socket.progress_if_behind());
        if self.progress.is_none() {
            self.quiet_parts += 1;
            match self.quiet_parts {
                1 => {}
                2..=IDLE_PARTS => socket.queue(Message::Ping(Default::default())),
                _ => return Err(Stop::Past(Limit::Idle)),
            }
            return Ok(());
        }
        self.stuck_parts = if self.progress == before { self.stuck_parts + 1 } else { 1 };
        if socket.is_abandoned() {
            Err(Stop::Finished)
        } else if self.stuck_parts > IDLE_PARTS {
            Err(Stop::Past(Limit::OutgoingQueue))
        } else {
            Ok(())
        }
    }
}

/// Runs a connection, and keeps `_places` until it has closed.
pub(super) async fn run(
    mut socket: Socket,
    server: Server,
    peer: Peer,
    invite: Option<String>,
    _places: impl Send,
) {
    let id = ConnectionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    // The handshake's state is boxed, so that it is not carried for the connection's whole life.
    let stop = match Box::pin(greet(&mut socket, &server, id, peer, invite)).await {
        Ok(encoding) => {
            let stop = relay(&socket, &server, id, encoding).await;
            server.events.send(Event::Disconnect(id)).await.ok();
            stop
        }
        Err(stop) => stop,
    };
    let farewell = stop.farewell(&server);
    tracing::debug!(connection = id.0, reason = farewell.reason.as_str(), "closed a connection");
    Box::pin(timeout(CLOSING, socket.close(Message::Close(Some(farewell))))).await.ok();
}

async fn greet(
    socket: &mut Socket,
    server: &Server,
    id: ConnectionId,
    peer: Peer,
    invite: Option<String>,
) -> Result<Encoding, Stop> {
    let limits = &server.config.limits;
    let first = timeout(limits.handshake, socket.next()).await;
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
    socket.queue(Message::text(codec::encode_json(&greeting)));
    let hello = hello.map_err(Stop::Malformed)?;
    let encoding = hello.encoding;
    let outgoing = socket.outgoing(encoding, limits.outgoing_bytes);
    let connect = Event::Connect(id, Box::new((peer, hello, challenge, outgoing)));
    server.events.send(connect).await.map_err(|_| Stop::Finished)?;
    Ok(encoding)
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

/// Passes the client's messages to the hub.
async fn relay(socket: &Socket, server: &Server, id: ConnectionId, encoding: Encoding) -> Stop {
    let idle = server.config.limits.idle;
    let mut idle_check = interval_at(Instant::now() + idle / IDLE_PARTS, idle / IDLE_PARTS);
    let mut patience = Patience::default();
    let mut allowance = Allowance { left: 0, meter: Meter::default(), opened: Instant::now() };
    loop {
        let frame = tokio::select! {
            incoming = socket.next() => match incoming {
                Some(Ok(frame)) => frame,
                Some(Err(error)) => return Stop::Broken(error),
                None => return Stop::Finished,
            },
            _ = idle_check.tick() => match patience.check(socket) {
                Ok(()) => continue,
                Err(stop) => return stop,
            },
        };
        patience.quiet_parts = 0;
        if !allowance.take(&frame, server.config.limits.messages_per_second) {
            return Stop::Past(Limit::MessageRate);
        }
        let message = match (frame, encoding) {
            (Message::Close(_), _) => return Stop::Finished,
            (Message::Ping(_) | Message::Pong(_), _) => continue,
            (Message::Binary(bytes), Encoding::Bincode) => codec::decode_client(&bytes),
            (Message::Text(text), Encoding::Json) => codec::decode_client_json(&text),
            _ => return Stop::malformed("a frame of the other encoding"),
        };
        match message {
            Ok(message) => server.events.send(Event::Message(id, message)).await.ok(),
            Err(error) => return Stop::malformed(error),
        };
    }
}
