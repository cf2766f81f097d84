//! Work that the hub needs from the database, and what comes back.

use arcade_games::Record;
use arcade_protocol::{
    Nickname, Placing, PlayerKey, Recording, Refusal, Replay, RoomCode, RunId, SaveId, Secret,
    ServerMessage, TableQuery, Token,
};

use crate::output::ConnectionId;
use crate::peer::Peer;

/// A piece of database work.
#[derive(Debug)]
pub struct Errand(pub(crate) Task);

#[derive(Debug)]
pub(crate) enum Task {
    Read(ConnectionId, Read),
    Write(ConnectionId, PlayerKey, Write),
    Save(RoomCode, Unfinished),
    Deposit(Deposit),
}

/// Work that may overtake other work.
#[derive(Debug)]
pub(crate) enum Read {
    SignIn(Option<PlayerKey>, Option<Nickname>),
    Table(Option<PlayerKey>, TableQuery),
    Replay(RunId),
    /// The second part of a load: plays the save again, which takes a while if it is long.
    Simulate(PlayerKey, SaveId, Secret),
}

/// A player's work, which must see all that was asked before it.
#[derive(Debug)]
pub(crate) enum Write {
    Shelf,
    /// The first part of a load.
    Load(SaveId),
    /// The last part of a load, and the only one that changes anything.
    Continue(SaveId, Box<Recording>),
    Discard(SaveId),
    /// `may_claim` allows a nickname that is not the player's yet, and `peer` then answers for it.
    Name {
        run: Token,
        nickname: Nickname,
        may_claim: bool,
        peer: Option<Peer>,
    },
    SkipName(Token),
}

/// Something that nobody waits for, and that is tried until it is stored.
#[derive(Debug)]
pub(crate) enum Deposit {
    Run(Run),
    CutOff(Unfinished),
    /// The connection is told if the achievement is new.
    Achievement(ConnectionId, PlayerKey, &'static str),
}

/// A finished, ranked run.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) token: Token,
    pub(crate) player: PlayerKey,
    pub(crate) board: &'static str,
    pub(crate) record: Record,
    pub(crate) replay: Replay,
}

/// A solo game in progress.
#[derive(Debug)]
pub(crate) struct Unfinished {
    pub(crate) player: PlayerKey,
    pub(crate) ranked: bool,
    pub(crate) recording: Recording,
}

/// The result of an [`Errand`].
#[derive(Debug)]
pub struct Report(pub(crate) Finding);

#[derive(Debug)]
pub(crate) enum Finding {
    /// The answer to a request, to pass on.
    Answer(ConnectionId, ServerMessage),
    /// A message that nobody asked for.
    News(ConnectionId, ServerMessage),
    /// `is_new` if the store does not know the key.
    SignedIn {
        id: ConnectionId,
        key: Option<PlayerKey>,
        name: Option<String>,
        is_new: bool,
    },
    Named(ConnectionId, Option<Peer>, Naming),
    /// The next part of the connection's request.
    Next(ConnectionId, Box<Task>),
    Loaded(ConnectionId, Box<Unfinished>),
    Saved(RoomCode, Result<(), Refusal>),
}

impl Finding {
    /// The connection whose request this settles.
    pub(crate) fn asker(&self) -> Option<ConnectionId> {
        match *self {
            Self::Answer(id, _)
            | Self::SignedIn { id, .. }
            | Self::Named(id, ..)
            | Self::Loaded(id, _) => Some(id),
            Self::News(..) | Self::Next(..) | Self::Saved(..) => None,
        }
    }
}

/// What came of entering a run under a nickname.
#[derive(Debug)]
pub(crate) enum Naming {
    Placed {
        placing: Placing,
        claimed: bool,
    },
    /// The nickname would have had to be claimed, which was not allowed.
    Unclaimed,
}

impl From<Task> for Errand {
    fn from(task: Task) -> Self {
        Self(task)
    }
}

impl From<Deposit> for Errand {
    fn from(deposit: Deposit) -> Self {
        Self(Task::Deposit(deposit))
    }
}
