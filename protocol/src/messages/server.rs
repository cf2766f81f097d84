//! What a server says.

use arcade_games::{Game, Record};
use serde::{Deserialize, Serialize};

use crate::codec::Message;
use crate::{
    CallId, Checksum, Delta, Entry, MatchSnapshot, Nodes, Refusal, Response, RoomState, ServerTime,
    Tick, Timestamp, Token,
};

/// What a warning about a nickname starts with, before the cause.
pub const AS_A_GUEST: &str = "You play as a guest. ";

/// A message from a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    /// The whole state at the tick just played. It overrides the client's own.
    Snapshot {
        /// The tick.
        tick: Tick,
        /// The state.
        game: Box<Game>,
    },
    /// The answer to a probe.
    Echo(Echo),
    /// Inputs were refused, the room is closed, or the server is shutting down.
    Refused(Refusal),
    /// The player has earned the achievement with this id, and it is committed.
    Achieved(String),
    /// The ticks that were played, for a client that has the rules.
    Delta(Delta),
    /// The room's stage and players, whenever they change.
    State(Box<RoomState>),
    /// A restart or a rematch has begun.
    NewRound {
        /// The match at its start.
        round: Box<MatchSnapshot>,
        /// The room with it.
        state: Box<RoomState>,
    },
    /// The answer to a call.
    Reply {
        /// That of the call.
        id: CallId,
        /// What came of it.
        #[serde(rename = "body")]
        response: Response,
    },
    /// Why the player goes on without their key or their nickname.
    Warning(String),
    /// The operator's words to everybody.
    Announcement(String),
    /// What a player gets in place of a [`Self::Snapshot`].
    Checksum(Checksum),
    /// The servers of this arcade, if it runs on nodes.
    Nodes(Nodes),
    /// The room in which the client waited for strangers is closed, since some wait on
    /// another node.
    Moved {
        /// Its public address.
        node: String,
        /// The quick match to ask for there.
        entry: Box<Entry>,
    },
    /// Another message, encrypted.
    Sealed(Vec<u8>),
}

impl Message for ServerMessage {
    const NUMBERS: &[u8] = &[1, 2, 7, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24];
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
