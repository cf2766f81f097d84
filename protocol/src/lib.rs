//! Arcade's messages, their encodings and the replay file.
//!
//! The binary encoding numbers enum variants and lays fields out in order. So within a protocol
//! version nothing here is reordered or removed, and a new variant goes at the end.

#![allow(missing_docs)]

pub mod codec;
mod day;
mod explain;
mod handshake;
mod identity;
pub mod limits;
mod links;
mod messages;
mod nickname;
mod password;
mod replay;
mod seal;
mod secret;
mod text;
mod time;
#[doc(hidden)]
pub mod v1;

pub use day::{BoardId, Day};
pub use handshake::{Challenge, Encoding, Greeting, Hello, PROTOCOL_VERSION, VERSION, Welcome};
pub use identity::{Identity, KeyFileError, PlayerKey, Proof};
pub use links::*;
pub use messages::*;
pub use nickname::{Nickname, NicknameError};
pub use password::{Answer, Knock, Password};
pub use replay::{Playback, Recording, Replay, ReplayError};
pub use seal::{Cipher, KeyExchange, KeyShare, Seal};
pub use secret::{Secret, Token};
pub use text::{one_line, printable};
pub use time::{Schedule, ServerTime, Tick, Timestamp};
#[doc(inline)]
pub use v1::{End, Ending, Keys, Phase, Stamped, Status};
