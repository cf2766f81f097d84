//! One WebSocket: its handshake, then frames in and out until either end stops.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{
    Challenge, Encoding, Greeting, Hello, PROTOCOL_VERSION, Secret, ServerAddress, Welcome, codec,
};
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::SinkExt;
use tokio::time::{Instant, interval_at, timeout};

use super::Server;
use super::driver::Event;
use super::outgoing::{self, Frames};
use crate::output::ConnectionId;

/// How long a closing socket gets to deliver its last words.
const CLOSING: Duration = Duration::from_secs(1);
/// A close frame's reason has room for no more.
const REASON_BYTES: usize = 123;
/// The idle limit is checked in this many parts, and a quiet client is pinged after each.
const IDLE_PARTS: u32 = 3;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Why a connection ends.
enum Stop {
    /// The client went away, or the hub is done with it.
    Finished,
    /// The client broke a rule, and is told which.
    Fault(u16, String),
}

impl Stop {
    fn policy(why: impl ToString) -> Self {
        Self::Fault(close_code::POLICY, why.to_string())
    }

    fn unreadable(error: axum::Error) -> Self {
        let why = format!("unreadable or over {CLIENT_MESSAGE_BYTES} bytes: {error}");
        Self::Fault(close_code::PROTOCOL, why)
    }
}

pub(super) async fn run(mut socket: WebSocket, server: Server, invite: Option<ServerAddress>) {
    let id = ConnectionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    // The handshake's state is boxed, so that it is not carried for the connection's whole life.
    let (stop, _frames) = match Box::pin(greet(&mut socket, &server, id, invite)).await {
        Ok((encoding, mut frames)) => {
            let stop = relay(&mut socket, &server, id, encoding, &mut frames).await;
            server.events.send(Event::Disconnect(id)).await.ok();
            (stop, Some(frames))
        }
        Err(stop) => (stop, None),
    };
    let (code, mut reason) = match stop {
        Stop::Finished => (close_code::NORMAL, String::new()),
        Stop::Fault(code, reason) => {
            tracing::debug!(connection = id.0, reason, "closed a connection");
            (code, reason)
        }
    };
    reason.truncate(reason.floor_char_boundary(REASON_BYTES));
    let close = async {
        socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await.ok();
        // Closing with unread input would reset the connection, and lose what was just sent.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    Box::pin(timeout(CLOSING, close)).await.ok();
}

async fn greet(
    socket: &mut WebSocket,
    server: &Server,
    id: ConnectionId,
    invite: Option<ServerAddress>,
) -> Result<(Encoding, Frames), Stop> {
    let limits = &server.config.limits;
    let first = timeout(limits.handshake, socket.recv()).await;
    let hello = match first.map_err(|_| Stop::policy("no hello in time"))?.ok_or(Stop::Finished)? {
        Ok(Message::Text(text)) => read_hello(&text),
        Ok(_) => Err("The first message must be a hello in JSON text.".to_owned()),
        Err(error) => return Err(Stop::unreadable(error)),
    };
    let challenge = Challenge(Secret::random().0);
    let greeting = match &hello {
        Ok(_) => Greeting::Welcome(Welcome::new(challenge, invite.map(|a| a.to_string()))),
        Err(why) => Greeting::Refused(why.clone()),
    };
    socket.send(Message::text(codec::encode_json(&greeting))).await.map_err(|_| Stop::Finished)?;
    let hello = hello.map_err(Stop::policy)?;
    let encoding = hello.encoding;
    let (outgoing, frames) = outgoing::queue(encoding, limits.outgoing_bytes);
    let connect = Event::Connect(id, Box::new((hello, challenge, outgoing)));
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
    loop {
        let frame = tokio::select! {
            frame = frames.next() => match frame {
                Some(frame) => frame,
                None => return Stop::Finished,
            },
            incoming = socket.recv() => {
                quiet_parts = 0;
                let message = match (incoming, encoding) {
                    (None | Some(Ok(Message::Close(_))), _) => return Stop::Finished,
                    (Some(Err(error)), _) => return Stop::unreadable(error),
                    (Some(Ok(Message::Ping(_) | Message::Pong(_))), _) => continue,
                    (Some(Ok(Message::Binary(b))), Encoding::Bincode) => codec::decode_client(&b),
                    (Some(Ok(Message::Text(t))), Encoding::Json) => codec::decode_client_json(&t),
                    _ => return Stop::policy("a frame of the other encoding"),
                };
                match message {
                    Ok(message) => server.events.send(Event::Message(id, message)).await.ok(),
                    Err(error) => return Stop::policy(error),
                };
                continue;
            }
            _ = idle_check.tick() => {
                quiet_parts += 1;
                match quiet_parts {
                    1 => continue,
                    2..=IDLE_PARTS => Message::Ping(Default::default()),
                    _ => return Stop::policy("silent for too long"),
                }
            }
        };
        // Messages that are queued together leave in one write.
        let write = async {
            socket.feed(frame).await?;
            if frames.is_empty() { socket.flush().await } else { Ok(()) }
        };
        if !matches!(timeout(idle, write).await, Ok(Ok(()))) {
            return Stop::Finished;
        }
    }
}
