//! A lobby, where the players of a party gather before each match.

use arcade_games::{SeatId, Setup};
use serde::{Deserialize, Serialize};

/// The most seats that one client holds.
pub const SEATS_PER_CLIENT: usize = 3;

/// What a room with a lobby adds to its state. It is sent during a match too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    /// What the next match will be.
    pub setup: Setup,
    /// The host's first seat. A public room has no host.
    pub host: Option<SeatId>,
    /// The seats that will play the next match, or that play this one.
    pub ready: Vec<SeatId>,
    /// The seats that the server plays.
    pub computers: Vec<SeatId>,
    /// When a public room starts by itself.
    pub starts_in_ms: Option<u32>,
}

/// Something that a player does in a lobby. The answer is the seats that the client then holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LobbyCall {
    /// Says whether the client's players are ready. During a match it lets them in.
    Ready(bool),
    /// Names one of the client's seats.
    Name {
        /// The seat.
        seat: SeatId,
        /// The nickname, as typed.
        nickname: String,
    },
    /// Takes another seat, and with it another look. A computer player on it swaps.
    Move {
        /// One of the client's seats.
        from: SeatId,
        /// A seat that no other client holds.
        to: SeatId,
    },
    /// Takes one more seat, for another player at the same keyboard.
    AddPlayer,
    /// Gives up a further seat of one's own. The host can remove anybody else too. It is also how
    /// the host of a duel frees the guest's seat.
    Remove(SeatId),
    /// The host seats a computer player.
    AddComputer,
    /// The host changes the next match.
    Configure(Setup),
    /// The host starts the match, with those who are ready.
    Start,
    /// The host starts it with everybody, ready or not.
    StartAll,
}
