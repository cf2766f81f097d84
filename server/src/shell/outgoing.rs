//! The bounded queue from the hub to one socket.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use arcade_protocol::{Encoding, ServerMessage, codec};
use axum::extract::ws::Message;
use tokio::sync::mpsc;

/// What a queued message costs beyond its bytes, so that many small ones count too.
const OVERHEAD_BYTES: usize = 64;

/// The hub's end.
pub(super) struct Outgoing {
    encoding: Encoding,
    /// `None` closes the socket.
    frames: mpsc::UnboundedSender<Option<Message>>,
    queued_bytes: Arc<AtomicUsize>,
    limit: usize,
}

/// The socket's end.
pub(super) struct Frames {
    frames: mpsc::UnboundedReceiver<Option<Message>>,
    queued_bytes: Arc<AtomicUsize>,
}

pub(super) fn queue(encoding: Encoding, limit: usize) -> (Outgoing, Frames) {
    let (sender, frames) = mpsc::unbounded_channel();
    let queued_bytes = Arc::new(AtomicUsize::new(0));
    let outgoing = Outgoing { encoding, frames: sender, queued_bytes: queued_bytes.clone(), limit };
    (outgoing, Frames { frames, queued_bytes })
}

pub(super) fn length(frame: &Message) -> usize {
    match frame {
        Message::Binary(bytes) => bytes.len(),
        Message::Text(text) => text.len(),
        _ => 0,
    }
}

fn cost(frame: &Message) -> usize {
    OVERHEAD_BYTES + length(frame)
}

impl Outgoing {
    /// Queues `message`. False if the queue was over its limit already; one large message alone,
    /// such as a replay, is fine.
    pub(super) fn push(&self, message: &ServerMessage) -> bool {
        let frame = match self.encoding {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(codec::encode_json(message)),
        };
        let before = self.queued_bytes.fetch_add(cost(&frame), Ordering::Relaxed);
        // If the socket's task has ended, the hub is about to hear of it.
        self.frames.send(Some(frame)).ok();
        before <= self.limit
    }

    pub(super) fn close(&self) {
        self.frames.send(None).ok();
    }

    /// Waits until the socket's task has ended.
    pub(super) async fn ended(&self) {
        self.frames.closed().await;
    }
}

impl Frames {
    /// The next frame, or `None` when the socket must close.
    pub(super) async fn next(&mut self) -> Option<Message> {
        let frame = self.frames.recv().await??;
        self.queued_bytes.fetch_sub(cost(&frame), Ordering::Relaxed);
        Some(frame)
    }

    /// Whether the hub has let go of the connection.
    pub(super) fn is_abandoned(&self) -> bool {
        self.frames.is_closed()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }
}
