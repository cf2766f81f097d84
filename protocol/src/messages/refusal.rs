//! The reasons for which a server says no.

use serde::{Deserialize, Serialize};

use crate::{RoomCode, printable};

/// Why a server did not do what was asked. It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// There is no such room.
    #[error("There is no room {0} on this server. Check the code, or ask for a new invite.")]
    UnknownRoom(RoomCode),
    /// Every seat is taken.
    #[error("Room {0} is full: all its seats are taken.")]
    RoomFull(RoomCode),
    /// The client's room is gone, or the client is no longer in it. The text says why.
    #[error("{}", printable(.0))]
    RoomClosed(String),
    /// The client cannot simulate the room's rules.
    #[error(
        "This match uses version {version} of the {} rules, which your Arcade does not have. Update Arcade, or open the invite in a browser.",
        printable(game)
    )]
    Rules {
        /// The game's name.
        game: String,
        /// The rules version.
        version: u16,
    },
    /// The sign-in failed. The text says why.
    #[error("{}", printable(.0))]
    SignIn(String),
    /// The nickname is malformed or taken. The text says why.
    #[error("{}", printable(.0))]
    Nickname(String),
    /// The board, save, run or replay does not exist. The text says which.
    #[error("{}", printable(.0))]
    NotFound(String),
    /// The database failed; nothing was changed, and trying again may work.
    #[error("The server could not use its database: {}. Nothing is lost; try again.", printable(.0))]
    Storage(String),
    /// One of the server's limits is reached. The text says which.
    #[error("{}", printable(.0))]
    Limit(String),
    /// The message makes no sense here or now. The text says why.
    #[error("{}", printable(.0))]
    Invalid(String),
    /// The server is stopping.
    #[error("The server is shutting down. A solo game in progress is kept, to continue later.")]
    ShuttingDown,
    /// The player has taken the seat on another client. Only one that said `one_seat` is told this.
    #[error("You have opened this room in another tab or on another device.")]
    SeatMoved,
}
