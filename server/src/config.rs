//! What an operator can set.

use std::time::Duration;

use arcade_protocol::ServerAddress;

/// A server's settings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The address that players reach the server by. It goes into invites, and a sign-in that was
    /// made out to another name is refused.
    pub public_url: Option<ServerAddress>,
    /// Whether the server runs demonstrations, such as Snake's auto play.
    pub demos: bool,
    /// How much it takes on.
    pub limits: Limits,
}

/// The bounds past which a server refuses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Open rooms.
    pub rooms: usize,
    /// Spectators of one room.
    pub spectators: usize,
    /// The playing time after which a match ends and is scored.
    pub match_length: Duration,
    /// The time that a new connection has to say hello.
    pub handshake: Duration,
    /// The silence after which a connection is closed.
    pub idle: Duration,
    /// Bytes that may wait for a client that does not read.
    pub outgoing_bytes: usize,
    /// Bytes of recent replays, kept beside those of each table's top 100.
    pub recent_replay_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 5000,
            spectators: 200,
            match_length: Duration::from_secs(4 * 60 * 60),
            handshake: Duration::from_secs(10),
            idle: Duration::from_secs(30),
            outgoing_bytes: 256 * 1024,
            recent_replay_bytes: 256 * 1024 * 1024,
        }
    }
}
