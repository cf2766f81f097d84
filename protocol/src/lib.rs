//! Arcade's messages, their encodings and the replay file.
//!
//! The binary encoding numbers enum variants and lays fields out in order. So within a protocol
//! version nothing here is reordered or removed, and a new variant goes at the end.

mod address;
mod client_message;
pub mod codec;
mod explain;
mod handshake;
mod identity;
mod invite;
pub mod limits;
mod nickname;
mod paste;
mod recording;
mod refusal;
mod replay;
mod room;
mod secret;
mod server_message;
mod table;
mod text;
mod time;
#[doc(hidden)]
pub mod v1;
#[doc(hidden)]
pub mod v2;

pub use address::{AddressError, DEFAULT_PORT, ServerAddress};
pub use client_message::{ClientMessage, Command, Entry, Request};
pub use handshake::{Challenge, Encoding, Greeting, Hello, PROTOCOL_VERSION, Welcome};
pub use identity::{Identity, KeyFileError, PlayerKey, Proof};
pub use invite::{CodeError, Invite, InviteError, RoomCode};
pub use nickname::{Nickname, NicknameError};
pub use recording::Recording;
pub use refusal::Refusal;
#[doc(hidden)]
pub use replay::Playback;
pub use replay::{Replay, ReplayError};
pub use room::{LiveMatch, Player, Round};
pub use secret::{Secret, Token};
pub use server_message::{
    Earned, Echo, Placing, SaveId, SaveInfo, ServerMessage, Shelf, UnnamedRun,
};
pub use table::{Period, Row, RunId, Table, TableQuery};
#[doc(hidden)]
pub use text::one_line;
pub use text::printable;
pub use time::{Schedule, ServerTime, Tick, Timestamp};
#[doc(inline)]
pub use v1::{End, Ending, Keys, Phase, Stamped, Status};
