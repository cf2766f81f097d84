//! The limits that a client can run into: what each is called, and what the client is told.

mod fair_queue;
mod peer;
mod quotas;
mod rate;

use arcade_protocol::Refusal;

pub use self::fair_queue::FairQueue;
pub use self::peer::Peer;
pub(crate) use self::quotas::Quotas;
pub use self::rate::{Meter, Rate, Usage, UsageMap};

/// One of a server's limits.
#[allow(missing_docs, reason = "each has its sentence below")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Connections,
    AddressConnections,
    Descriptors,
    HttpRate,
    Handshake,
    Idle,
    MessageRate,
    OutgoingQueue,
    RequestRate,
    PendingRequests,
    Rooms,
    AddressRooms,
    NewRooms,
    Spectators,
    Downloads,
    Streams,
    Guesses,
    Passwords,
    Pairings,
    NewPlayers,
    NewNicknames,
    KeyNicknames,
    KeyRuns,
    AddressRuns,
    UnstoredResults,
}

impl Limit {
    /// Its label in the metrics.
    pub fn label(self) -> &'static str {
        self.words().0
    }

    /// A sentence for the player.
    pub fn reason(self) -> &'static str {
        self.words().1
    }

    /// The refusal of what is past it.
    pub fn refusal(self) -> Refusal {
        Refusal::Limit(self.reason().into())
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Connections => ("connections", "The server is full. Try again later."),
            Self::AddressConnections => {
                ("address_connections", "Too many connections are open from your address.")
            }
            Self::Descriptors => {
                ("descriptors", "The server can open no more connections. Try again later.")
            }
            Self::HttpRate => ("http_rate", "Too many requests from your address. Wait a moment."),
            Self::Handshake => ("handshake", "no hello in time"),
            Self::Idle => ("idle", "silent for too long"),
            Self::MessageRate => ("message_rate", "too many messages"),
            Self::OutgoingQueue => ("outgoing_queue", "too slow to read"),
            Self::RequestRate => ("request_rate", "Too many requests. Wait a moment."),
            Self::PendingRequests => {
                ("pending_requests", "Too many requests wait for the database. Try again.")
            }
            Self::Rooms => ("rooms", "The server has no free room. Try again later."),
            Self::AddressRooms => ("address_rooms", "Too many rooms are open from your address."),
            Self::NewRooms => ("new_rooms", "Too many new rooms from your address. Wait a minute."),
            Self::Spectators => ("spectators", "That room has no place for more spectators."),
            Self::Downloads => {
                ("downloads", "Too many long replays are being sent. Try again soon.")
            }
            Self::Streams => ("streams", "Too many event streams are open. Close one first."),
            Self::Guesses => {
                ("guesses", "Too many wrong room codes from your address. Wait a minute.")
            }
            Self::Passwords => {
                ("passwords", "Too many wrong passwords from your address. Wait a minute.")
            }
            Self::KeyNicknames => (
                "key_nicknames",
                "You have all the nicknames that this server allows. Use one of them.",
            ),
            Self::Pairings => {
                ("pairings", "Too many pairing codes from your address. Wait a minute.")
            }
            Self::NewPlayers => {
                ("new_players", "Too many new players from your address. Try again in an hour.")
            }
            Self::KeyRuns => ("key_runs", "Too many runs in the last minute. Wait a moment."),
            Self::AddressRuns => {
                ("address_runs", "Too many runs from your address. Wait a moment.")
            }
            Self::UnstoredResults => (
                "unstored_results",
                "The server's database is behind, so no new game can be kept. Try again later.",
            ),
            Self::NewNicknames => (
                "new_nicknames",
                "Too many new nicknames from your address. Use one of yours, or try again later.",
            ),
        }
    }
}
