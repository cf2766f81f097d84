//! What rooms have to store.
//!
//! These types are also format 1 of the spool files, in which a server keeps what it cannot commit.
//! So their JSON never changes, and nothing else in a room is made of them.

mod queue;

use arcade_games::{Record, SeatId};
use arcade_protocol::{Cause, Day, Ladder, MatchScore, PlayerKey, Rating, RoomCode, Token};
use serde::{Deserialize, Serialize};

pub(crate) use self::queue::{BATCH_BYTES, Waiter, WriteQueue};
pub use self::queue::{Batch, WriteMark};
use crate::TournamentMatchId;

/// The player whom something is stored for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    /// Their key.
    pub key: PlayerKey,
    /// The name of this server that they signed.
    pub dialled: String,
    /// The number of the store's last erasure when they signed in. A later one of their key voids
    /// whatever is still to be stored for them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub last_erasure: i64,
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

/// A change to the store. Committing it twice is the same as committing it once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    /// Whose it is. A match is nobody's alone.
    pub owner: Option<Owner>,
    /// What changes.
    pub change: Change,
    /// Whether it is a result that no player is known to have been shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unseen: bool,
}

/// A solo game has one token from its start to its run, through any saves. Each change that names a
/// token replaces the older copies of that game, in the same transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// A ranked game has ended.
    Run(Run),
    /// A game is kept, to be continued.
    Game(StoredGame),
    /// A continued game has ended, or was thrown away, and leaves nothing.
    Discard {
        /// The game.
        token: Token,
    },
    /// The player has earned an achievement.
    Achievement {
        /// Its id.
        id: String,
    },
    /// An online duel or party has ended.
    Match(Match),
    /// The score of a tournament's match has changed.
    #[serde(rename = "fixture")]
    TournamentScore {
        /// The match.
        id: TournamentMatchId,
        /// How it stands.
        score: MatchScore,
    },
    /// The new state of an open room.
    Checkpoint(Checkpoint),
    /// A room has closed, so its checkpoint is deleted.
    Closed {
        /// The room.
        code: RoomCode,
    },
}

/// All that is needed to bring a room back. It replaces the room's last one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The room.
    pub code: RoomCode,
    /// `None` if the store has it as it stands, and only the replay has grown.
    pub head: Option<Head>,
    /// The number of the first of `pieces`. The store has those before it.
    pub first_piece: u32,
    /// The rest of its replay. The last piece is not full.
    pub pieces: Vec<Piece>,
    /// The token of its result, if the match was restored, and so may have one already.
    #[serde(skip)]
    pub restored: Option<Token>,
}

/// The part of a [`Checkpoint`] that is not its replay.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Head {
    /// The [`StoredRoom`](crate::StoredRoom), as JSON.
    pub image: String,
    /// Whether its players will come back to a server that starts in place of this one.
    pub is_awaited: bool,
    /// Whether this server has stopped playing it.
    pub is_last: bool,
    /// How often it has been restored without its match getting any further.
    #[serde(rename = "strikes")]
    pub restore_attempts: u32,
    /// The player of a solo room.
    #[serde(default, rename = "soloist")]
    pub solo_player: Option<PlayerKey>,
    /// Whether it is a match of a tournament.
    #[serde(default, rename = "is_fixture")]
    pub is_tournament: bool,
}

/// See [`Replay::piece`](arcade_protocol::Replay::piece).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece(#[serde(with = "base64")] pub Vec<u8>);

/// What came of a committed [`Write`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receipt {
    /// The store had it already, or it adds nothing.
    Nothing,
    /// It is new.
    Added,
    /// It is a new match that has given each seat this rating, and moved it by so much.
    Rated([(Rating, i16); 2]),
    /// The match in this room's checkpoint had ended elsewhere, and has a result under this token.
    Superseded(RoomCode, Token),
    /// The database will not take it. The server keeps it in another way.
    Rejected,
}

/// A finished duel, party or co-op game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Match {
    /// What lets it be stored only once. A match that is restored keeps it.
    pub token: Token,
    /// The name of its rules.
    pub game: String,
    /// False if only its players may see it.
    pub is_public: bool,
    /// Whether it counts in its two players' record against each other.
    pub is_duel: bool,
    /// Where it is rated, if it is.
    pub ladder: Option<Ladder>,
    /// What ended it.
    pub cause: Cause,
    /// The time played.
    pub time_ms: u32,
    /// Who played, by seat.
    pub entrants: Vec<Entrant>,
    /// Its replay file. It is empty if one of its players has been erased.
    #[serde(with = "base64")]
    pub file: Vec<u8>,
    /// What its players achieved together, if it is of a co-op game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamRun>,
}

/// The result of a co-op game's [`Match`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamRun {
    /// The table that it counts for, if it is ranked. Only a public match can be.
    pub board: Option<String>,
    /// What the team achieved.
    pub record: Record,
}

/// One seat of a [`Match`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// The seat.
    pub seat: SeatId,
    /// Its place, from 1.
    pub place: u8,
    /// The key that played it.
    pub owner: Option<Owner>,
    /// The name that it showed.
    pub name: Option<String>,
    /// See [`Account::nickname_id`](crate::Account::nickname_id).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nickname_id: Option<i64>,
    /// Its rating when the match began. Its opponent is rated against that if the nickname is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// Whether a program played it.
    pub bot: bool,
}

/// A finished, ranked game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The game.
    pub token: Token,
    /// The table that it counts for.
    pub board: String,
    /// What it achieved.
    pub record: Record,
    /// Its replay file.
    #[serde(with = "base64")]
    pub file: Vec<u8>,
}

/// A solo game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    /// The game.
    pub token: Token,
    /// False if the player saved it.
    pub cut_off: bool,
    /// Whether its next continuation counts for a table.
    pub ranked: bool,
    /// The name of its rules.
    pub rules: String,
    /// The day whose challenge it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub daily: Option<Day>,
    /// How far it has come.
    pub record: Record,
    /// Its unfinished replay file.
    #[serde(with = "base64")]
    pub file: Vec<u8>,
}

impl Write {
    /// A change for `owner`, or for nobody alone.
    pub fn new(owner: Option<Owner>, change: Change) -> Self {
        Self { owner, change, is_unseen: false }
    }

    /// Everybody for whom it stores something.
    pub fn owners(&self) -> impl Iterator<Item = &Owner> {
        let entrants =
            if let Change::Match(played) = &self.change { &played.entrants[..] } else { &[] };
        self.owner.iter().chain(entrants.iter().flat_map(|entrant| &entrant.owner))
    }

    pub(crate) fn concerns(&self, player: PlayerKey) -> bool {
        self.owners().any(|owner| owner.key == player)
    }

    /// Whether it only records the state of a room, and so is void once another process has that room.
    pub fn is_room_state(&self) -> bool {
        matches!(
            self.change,
            Change::Checkpoint(_) | Change::Closed { .. } | Change::Discard { .. }
        )
    }

    /// Whether it must be stored even if another process has taken its room over. A result that no
    /// player saw must not: they may have played on there, while their snakes here ran into a wall.
    pub fn is_final(&self) -> bool {
        !self.is_room_state() && !self.is_unseen
    }
}

impl Change {
    /// The solo game that it is about.
    pub fn token(&self) -> Option<Token> {
        match *self {
            Self::Run(Run { token, .. })
            | Self::Game(StoredGame { token, .. })
            | Self::Discard { token } => Some(token),
            _ => None,
        }
    }

    pub(crate) fn file_bytes(&self) -> usize {
        match self {
            Self::Run(Run { file, .. })
            | Self::Game(StoredGame { file, .. })
            | Self::Match(Match { file, .. }) => file.len(),
            Self::Checkpoint(kept) => kept.pieces.iter().map(|piece| piece.0.len()).sum(),
            _ => 0,
        }
    }
}

mod base64 {
    use data_encoding::BASE64;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64.encode(bytes))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64.decode(String::deserialize(from)?.as_bytes()).map_err(de::Error::custom)
    }
}
