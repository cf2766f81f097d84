//! Arcade's messages, their encodings and the replay file.
//!
//! The binary encoding numbers enum variants and lays fields out in order. So within a protocol
//! version nothing here is reordered or removed, and a new variant goes at the end.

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

pub use day::{BoardId, Day};
pub use handshake::{Challenge, Encoding, Greeting, Hello, VERSION, Welcome};
pub use identity::{Identity, PlayerKey, Proof};
pub use links::*;
pub use messages::*;
pub use nickname::{Nickname, NicknameError};
pub use password::Password;
pub use replay::{Playback, Recording, Replay, ReplayError};
pub use seal::{Cipher, KeyExchange, KeyShare, Seal};
pub use secret::{Secret, Token};
pub use text::{one_line, printable};
pub use time::{Schedule, ServerTime, Tick, Timestamp};
