//! Calls, and the one response that each gets.

use arcade_games::SeatId;
use serde::{Deserialize, Serialize};

use crate::{
    About, Bracket, Career, Command, Daily, Entry, KeyShare, LiveMatch, LobbyCall, MatchSnapshot,
    NamedRun, Page, PairingCode, PastMatch, PastPlayer, Proof, Refusal, Request, RoomCode,
    RoomState, RunRank, Shelf, Standing, Table, TeamResult, Token, Tournament,
};

/// A client's number for one of its calls. The server only repeats it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallId(pub u32);

/// Something that a client asks of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Says who the player is. A client that never does is a nameless guest.
    SignIn {
        /// The proof of a key. Without one the player can neither save nor be ranked.
        #[serde(default)]
        proof: Option<Proof>,
        /// The name to duel under, used unless another key owns it.
        #[serde(default)]
        nickname: Option<String>,
        /// Whether a program presses the keys.
        #[serde(default)]
        bot: bool,
    },
    /// Enters a room, leaving the current one.
    Enter(Entry),
    /// Acts on the current room.
    Command(Command),
    /// Asks for something that is no part of a match.
    Request(Request),
    /// Acts on the current room's lobby.
    Lobby(LobbyCall),
    /// Seals the connection, before a sign-in.
    Seal(KeyShare),
}

/// What came of a [`Call`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// It cannot be done, and nothing has changed.
    Refused(Refusal),
    /// The command was carried out.
    Done,
    /// The sign-in was accepted.
    SignedIn,
    /// The client is in a room.
    Entered(Box<Entered>),
    /// The save is committed, and the room is closed.
    Saved,
    /// A page of a leaderboard.
    Table(Table),
    /// What the server keeps for this player.
    Shelf(Shelf),
    /// The public matches that are being played.
    Matches(Vec<LiveMatch>),
    /// The bytes of a replay file.
    Replay(Vec<u8>),
    /// The run and its nickname are committed, or so is the team's run.
    Placed(RunRank),
    /// The code to enter on another device.
    PairingCode(PairingCode),
    /// The key is now that of the code's player.
    Paired {
        /// The nickname that they went by when the code was made, or else their first.
        nickname: Option<String>,
    },
    /// A call to a lobby was carried out, and the client now holds these seats.
    Seats(Vec<SeatId>),
    /// A day's challenge.
    Daily(Daily),
    /// A page of a ladder.
    Ladder(Page<Standing>),
    /// A player's page.
    Career(Box<Career>),
    /// A page of stored matches.
    History(Page<PastMatch>),
    /// One run.
    Run(NamedRun),
    /// What the server says of itself.
    About(Box<About>),
    /// The newest tournaments, the open ones first.
    Tournaments(Vec<Tournament>),
    /// A tournament as it stands now.
    Bracket(Box<Bracket>),
    /// Nothing was done. The call must be made again on another node of this arcade.
    Elsewhere {
        /// Its public address.
        node: String,
        /// The room, if the call named one.
        code: Option<RoomCode>,
    },
    /// All that the server says after this is sealed.
    Seal(KeyShare),
    /// [`Self::Table`], and the members of each row. See [`Self::pack_teams`].
    TeamTable(Table, Vec<Vec<PastPlayer>>),
    /// [`Self::History`], and the team's result of each match.
    TeamHistory(Page<PastMatch>, Vec<Option<TeamResult>>),
    /// [`Self::Career`], and the team's result of each recent match.
    TeamCareer(Box<Career>, Vec<Option<TeamResult>>),
}

impl From<Result<Self, Refusal>> for Response {
    fn from(result: Result<Self, Refusal>) -> Self {
        result.unwrap_or_else(Self::Refused)
    }
}

/// All that a client is told as it enters a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entered {
    /// The room.
    pub code: RoomCode,
    /// The seats whose keys this client presses. A spectator has none.
    pub seats: Vec<SeatId>,
    /// What takes the seats back after a dropped connection.
    pub token: Option<Token>,
    /// The match as it stands.
    #[serde(rename = "round")]
    pub snapshot: MatchSnapshot,
    /// The room as it stands.
    pub state: RoomState,
}
