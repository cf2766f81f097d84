//! Messages to bytes and back. This is the only module that knows bincode.

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::explain::explain;
use crate::limits::{CLIENT_MESSAGE_BYTES, KEYS_PER_MESSAGE, SERVER_MESSAGE_BYTES};
use crate::{ClientMessage, MatchSnapshot, Response, ServerMessage, printable};

/// bincode's limit counts bytes as they are once decoded, when a one-byte number may fill eight.
const WIDENING: usize = 8;
/// serde quotes the offending input, which may be long.
const MAX_ERROR_CHARACTERS: usize = 500;

/// Why bytes are not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct DecodeError(String);

impl DecodeError {
    #[doc(hidden)]
    pub fn new(cause: impl ToString) -> Self {
        Self(printable(&cause.to_string().chars().take(MAX_ERROR_CHARACTERS).collect::<String>()))
    }
}

/// Most messages fit, and are then written with one allocation.
const USUAL_BYTES: usize = 64;

/// A message in the binary encoding.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    bincode::serde::encode_into_std_write(message, &mut bytes, config::standard())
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

/// Reads JSON that somebody may have written by hand, so an error says what was expected, and where.
#[doc(hidden)]
pub fn decode_explained<T: DeserializeOwned>(text: &str) -> Result<T, DecodeError> {
    serde_json::from_str(text).map_err(|error| DecodeError::new(explain::<T>(text, &error)))
}

/// Reads a server's binary message. A game in it is safe to step and to draw.
pub fn decode_server(bytes: &[u8]) -> Result<ServerMessage, DecodeError> {
    let config = config::standard().with_limit::<{ SERVER_MESSAGE_BYTES * 2 }>();
    let message = decode(bytes, config)?;
    let is_sound =
        |round: &MatchSnapshot| round.game.is_sound() && round.game.rules() == round.setup.rules();
    let sound = match &message {
        ServerMessage::Snapshot { game, .. } => game.is_sound(),
        ServerMessage::Round(round) | ServerMessage::NewRound { round, .. } => is_sound(round),
        ServerMessage::Reply { response: Response::Entered(entered), .. } => {
            is_sound(&entered.round)
        }
        _ => true,
    };
    if sound { Ok(message) } else { Err(DecodeError::new("a game state that cannot occur")) }
}

/// Reads a message of the handshake.
pub fn decode_json<T: DeserializeOwned>(text: &str) -> Result<T, DecodeError> {
    serde_json::from_str(text).map_err(DecodeError::new)
}

fn decode<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<T, DecodeError> {
    let (message, used) =
        bincode::serde::decode_from_slice(bytes, config).map_err(DecodeError::new)?;
    match bytes.len() - used {
        0 => Ok(message),
        spare => Err(DecodeError::new(format!("{spare} bytes follow its end"))),
    }
}

fn bounded(message: ClientMessage) -> Result<ClientMessage, DecodeError> {
    let events = match &message {
        ClientMessage::Keys(keys) => keys.events.len(),
        ClientMessage::Inputs(inputs) => inputs.events.len(),
        _ => 0,
    };
    if events > KEYS_PER_MESSAGE {
        return Err(DecodeError::new(format!("more than {KEYS_PER_MESSAGE} key events")));
    }
    Ok(message)
}
