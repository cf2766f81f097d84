//! Messages to bytes and back. This is the only module that knows bincode.

use std::io::Read;

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::explain::explain;
use crate::limits::{CLIENT_MESSAGE_BYTES, KEYS_PER_MESSAGE, SERVER_MESSAGE_BYTES};
use crate::{ClientMessage, Encoding, MatchSnapshot, Response, ServerMessage, printable};

/// bincode's limit counts bytes as they are once decoded, when a one-byte number may fill eight.
const WIDENING: usize = 8;
/// serde quotes the offending input, which may be long.
const MAX_ERROR_CHARACTERS: usize = 500;

/// Why bytes are not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct DecodeError(String);

impl DecodeError {
    /// An error that gives `cause`, shortened and safe to print.
    pub fn new(cause: impl ToString) -> Self {
        Self(printable(&cause.to_string().chars().take(MAX_ERROR_CHARACTERS).collect::<String>()))
    }
}

/// A message from a client or from a server.
pub trait Message: Serialize + DeserializeOwned {
    /// The first byte of each variant, in their order. Those that are missing were protocol 1's,
    /// and stay reserved.
    const NUMBERS: &[u8];
}

/// Most messages fit, and are then written with one allocation.
const USUAL_BYTES: usize = 64;

/// A message in the binary encoding.
pub fn encode<M: Message>(message: &M) -> Vec<u8> {
    let mut bytes = encode_value(message);
    // bincode has written the variant's position.
    bytes[0] = M::NUMBERS[usize::from(bytes[0])];
    bytes
}

/// A part of a message in the binary encoding.
pub fn encode_value(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    bincode::serde::encode_into_std_write(value, &mut bytes, config::standard())
        .expect("messages hold only what bincode can write");
    bytes
}

/// A message in the JSON encoding, or one of the handshake.
pub fn encode_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages hold only what JSON can write")
}

/// Reads a client's binary message.
pub fn decode_client(bytes: &[u8]) -> Result<ClientMessage, DecodeError> {
    let config = config::standard().with_limit::<{ CLIENT_MESSAGE_BYTES * WIDENING }>();
    bounded(decode(bytes, config)?)
}

/// Reads a client's JSON message.
pub fn decode_client_json(text: &str) -> Result<ClientMessage, DecodeError> {
    bounded(decode_explained(text)?)
}

/// Reads a client's message in either encoding.
pub fn decode_client_in(encoding: Encoding, bytes: &[u8]) -> Result<ClientMessage, DecodeError> {
    match encoding {
        Encoding::Bincode => decode_client(bytes),
        Encoding::Json => decode_client_json(&String::from_utf8_lossy(bytes)),
    }
}

/// Reads JSON that somebody may have written by hand, so an error says what was expected, and where.
pub fn decode_explained<T: DeserializeOwned>(text: &str) -> Result<T, DecodeError> {
    serde_json::from_str(text).map_err(|error| DecodeError::new(explain::<T>(text, &error)))
}

/// Reads a server's binary message. A game in it is safe to step and to draw.
pub fn decode_server(bytes: &[u8]) -> Result<ServerMessage, DecodeError> {
    let config = config::standard().with_limit::<{ SERVER_MESSAGE_BYTES * 2 }>();
    let message = decode(bytes, config)?;
    let is_sound = |snapshot: &MatchSnapshot| {
        snapshot.game.is_sound() && snapshot.game.rules() == snapshot.setup.rules()
    };
    let sound = match &message {
        ServerMessage::Snapshot { game, .. } => game.is_sound(),
        ServerMessage::NewMatch { snapshot, .. } => is_sound(snapshot),
        ServerMessage::Reply { response: Response::Entered(entered), .. } => {
            is_sound(&entered.snapshot)
        }
        _ => true,
    };
    if sound { Ok(message) } else { Err(DecodeError::new("a game state that cannot occur")) }
}

/// Reads a message of the handshake.
pub fn decode_json<T: DeserializeOwned>(text: &str) -> Result<T, DecodeError> {
    serde_json::from_str(text).map_err(DecodeError::new)
}

fn decode<M: Message>(bytes: &[u8], config: impl Config) -> Result<M, DecodeError> {
    let (number, mut fields) =
        bytes.split_first().ok_or_else(|| DecodeError::new("it is empty"))?;
    let position = M::NUMBERS.iter().position(|known| known == number);
    let position =
        [position.ok_or_else(|| DecodeError::new(format!("unknown kind {number}")))? as u8];
    let message = bincode::serde::decode_from_std_read(&mut position.chain(&mut fields), config)
        .map_err(DecodeError::new)?;
    match fields.len() {
        0 => Ok(message),
        spare => Err(DecodeError::new(format!("{spare} bytes follow its end"))),
    }
}

fn bounded(message: ClientMessage) -> Result<ClientMessage, DecodeError> {
    match &message {
        ClientMessage::Inputs(inputs) if inputs.events.len() > KEYS_PER_MESSAGE => {
            Err(DecodeError::new(format!("more than {KEYS_PER_MESSAGE} key events")))
        }
        _ => Ok(message),
    }
}
