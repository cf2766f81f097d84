//! What a server says.

use arcade_games::Game;
use serde::{Deserialize, Serialize};

use crate::codec::Message;
use crate::{
    CallId, Checksum, Delta, Entry, MatchSnapshot, Nodes, Refusal, Response, RoomState, ServerTime,
    Tick,
};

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
    #[serde(rename = "new_round")]
    NewMatch {
        /// The match at its start.
        #[serde(rename = "round")]
        snapshot: Box<MatchSnapshot>,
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
