//! A message in the encoding of a connection.

use arcade_protocol::{Encoding, ServerMessage, codec};
use tokio_tungstenite::tungstenite::Bytes;

/// One encoded message.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) payload: Bytes,
    pub(crate) encoding: Encoding,
    /// Whether the next such frame makes this one needless: a snapshot for a JSON client.
    pub(crate) is_replaceable: bool,
}

impl Frame {
    pub(crate) fn new(message: &ServerMessage, encoding: Encoding) -> Self {
        let bytes = match encoding {
            Encoding::Bincode => codec::encode(message),
            Encoding::Json => codec::encode_json(message).into_bytes(),
        };
        // Boxed, so that it takes no more memory than the limit on waiting bytes counts.
        let payload = bytes.into_boxed_slice().into();
        let is_snapshot = matches!(message, ServerMessage::Snapshot { .. });
        Self { payload, encoding, is_replaceable: is_snapshot && encoding == Encoding::Json }
    }
}
