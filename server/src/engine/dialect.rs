//! The version seam. Inside the server every message is of the newest protocol, and here each
//! connection's own version is read and written.

use arcade_protocol::codec::{self, DecodeError};
use arcade_protocol::{ClientMessage, Encoding, Hello, ServerMessage, VERSION, v1};
use tokio_tungstenite::tungstenite::Bytes;

/// A protocol version and an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    version: u16,
    pub(crate) encoding: Encoding,
}

/// One encoded message.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) payload: Bytes,
    pub(crate) encoding: Encoding,
    /// Whether the next such frame makes this one needless: a snapshot for a JSON client.
    pub(crate) is_replaceable: bool,
}

impl Dialect {
    pub(crate) fn of(hello: &Hello) -> Self {
        Self { version: hello.protocol, encoding: hello.encoding }
    }

    pub(crate) fn follows_redirects(self) -> bool {
        self.version >= VERSION
    }

    /// Reads a client's message as one of the newest protocol.
    ///
    /// A client that numbers a call speaks protocol 2 from then on. That is today's session behind
    /// a transport of release 1, which says that release's hello.
    pub(crate) fn decode(&mut self, payload: &[u8]) -> Result<ClientMessage, DecodeError> {
        let message = match self.encoding {
            Encoding::Bincode => codec::decode_client(payload)?,
            Encoding::Json => codec::decode_client_json(&String::from_utf8_lossy(payload))?,
        };
        if matches!(message, ClientMessage::Call { .. }) {
            self.version = self.version.max(VERSION);
        }
        Ok(v1::upgrade(message))
    }

    /// Calls `each` with the frames that say `message`.
    pub(crate) fn encode(self, message: &ServerMessage, each: &mut dyn FnMut(Frame)) {
        let mut write = |message: &ServerMessage| each(self.frame(message));
        if self.version < VERSION { v1::downgrade(message, &mut write) } else { write(message) }
    }

    /// The frame of a message that is of this version.
    pub(crate) fn frame(self, message: &ServerMessage) -> Frame {
        let (encoding, is_snapshot) =
            (self.encoding, matches!(message, ServerMessage::Snapshot { .. }));
        let bytes = match encoding {
            Encoding::Bincode => codec::encode(message),
            Encoding::Json => codec::encode_json(message).into_bytes(),
        };
        // Boxed, so that it takes no more memory than the limit on waiting bytes counts.
        let payload = bytes.into_boxed_slice().into();
        Frame { payload, encoding, is_replaceable: is_snapshot && encoding == Encoding::Json }
    }
}
