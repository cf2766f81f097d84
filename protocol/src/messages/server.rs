//! What a server says.

use arcade_games::{Game, KeyEvent, Luck, Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{
    CallId, Checksum, Delta, Entry, LiveMatch, MatchSnapshot, Nodes, Refusal, Response, RoomCode,
    RoomState, ServerTime, Status, Table, Tick, Timestamp, Token,
};

/// What a warning about a nickname starts with, before the cause.
pub const AS_A_GUEST: &str = "You play as a guest. ";

/// A message from a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The next tick was played: the smallest delta, since the client has the rules.
    Step {
        /// The key events that it applied.
        keys: Vec<KeyEvent>,
        /// The luck of the tick that has just come within the horizon.
        luck: Luck,
        /// The answer to a probe, sent with a step to save a packet.
        echo: Option<Echo>,
    },
    /// The whole state at the tick just played. It overrides the client's own.
    Snapshot {
        /// The tick.
        tick: Tick,
        /// The state.
        game: Box<Game>,
    },
    /// The answer to a probe.
    Echo(Echo),
    /// The sign-in was accepted.
    SignedIn,
    /// The client is in a room. A [`Self::Round`] and a [`Self::Status`] follow.
    Seated {
        /// The room.
        code: RoomCode,
        /// The seats whose keys this client presses. A spectator has none.
        seats: Vec<Seat>,
        /// What takes the seats back after a dropped line.
        token: Option<Token>,
    },
    /// The match as it stands: sent on entering, and for each new round.
    Round(Box<MatchSnapshot>),
    /// The room's phase and players, whenever they change.
    Status(Box<Status>),
    /// What was asked cannot be done.
    Refused(Refusal),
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
    /// The run and its nickname are committed.
    Placed(RunRank),
    /// The player has earned the achievement with this id, and it is committed.
    Achieved(String),
    /// Protocol 2's form of [`Self::Step`].
    #[doc(hidden)]
    Delta(Delta),
    /// Protocol 2's form of [`Self::Status`].
    #[doc(hidden)]
    State(Box<RoomState>),
    /// Protocol 2: a restart or a rematch has begun.
    #[doc(hidden)]
    NewRound {
        /// The match at its start.
        round: Box<MatchSnapshot>,
        /// The room with it.
        state: Box<RoomState>,
    },
    /// Protocol 2's form of every answer, and of a refusal that has a question.
    #[doc(hidden)]
    Reply {
        /// That of the call.
        id: CallId,
        /// What came of it.
        #[serde(rename = "body")]
        response: Response,
    },
    /// Protocol 2: why the player goes on without their key or their nickname.
    #[doc(hidden)]
    Warning(String),
    /// Protocol 2: the operator's words to everybody.
    #[doc(hidden)]
    Announcement(String),
    /// Protocol 2: what a player gets in place of a [`Self::Snapshot`].
    #[doc(hidden)]
    Checksum(Checksum),
    /// Protocol 2: the servers of this arcade, if it runs on nodes.
    #[doc(hidden)]
    Nodes(Nodes),
    /// Protocol 2: the room in which the client waited for strangers is closed, since some wait on
    /// another node.
    #[doc(hidden)]
    Moved {
        /// Its public address.
        node: String,
        /// The quick match to ask for there.
        entry: Box<Entry>,
    },
    /// Protocol 2: another message, encrypted.
    #[doc(hidden)]
    Sealed(Vec<u8>),
}

/// When a probe arrived. From it the client learns how early it must send its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Echo {
    /// The probe's number.
    pub probe: u8,
    /// When it reached the server.
    pub arrived: ServerTime,
    /// How long the answer then waited for a step to be sent with. 255 is that long or longer.
    pub held_ms: u8,
}

/// Where a named run stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRank {
    /// The nickname as the table spells it.
    pub nickname: String,
    /// The place that this run would take among the other nicknames' bests.
    pub rank: u32,
    /// Whether it is the nickname's best, and so its row.
    pub is_best: bool,
}

/// The number of a saved or cut-off game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveId(pub i64);

/// What a server keeps for one player. Each list has its newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shelf {
    /// Games that the player saved.
    pub saves: Vec<SaveInfo>,
    /// Games that were cut off. Each can be continued once.
    pub cut_off: Vec<SaveInfo>,
    /// Finished runs that wait for a nickname.
    pub unnamed: Vec<UnnamedRun>,
    /// The achievements earned.
    pub achievements: Vec<Earned>,
}

/// An achievement that a player has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earned {
    /// Its id.
    pub id: String,
    /// When it was earned.
    pub at: Timestamp,
}

/// A saved or cut-off game, without its secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveInfo {
    /// What loads it.
    pub id: SaveId,
    /// The game's name.
    pub game: String,
    /// When it was stored.
    pub stored: Timestamp,
    /// How far it had come.
    pub record: Record,
    /// Whether its next continuation counts for a table.
    pub ranked: bool,
}

/// A stored run that has no nickname yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnnamedRun {
    /// What names it.
    pub run: Token,
    /// The table that it counts for.
    pub board: String,
    /// What it achieved.
    pub record: Record,
}
