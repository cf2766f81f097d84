//! What an operator can set.

use std::time::Duration;

use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{Nickname, Password, PlayerKey, ServerAddress};
use arcade_rooms::{HubConfig, Persistence, Rate};

use crate::{AddressRange, BlockedWords};

/// A server's settings.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The address that players reach the server by. It goes into invites, and a sign-in that was
    /// made out to another name is refused.
    pub public_url: Option<ServerAddress>,
    /// Where the front page sends a visitor for the desktop program.
    pub download_url: Option<String>,
    /// What the server is called, in the client and on its pages.
    pub name: Option<String>,
    /// The message of the day, which shows beside the name.
    pub motd: Option<String>,
    /// What a private server asks of everybody.
    pub password: Option<Password>,
    /// What no nickname may contain.
    pub blocked_words: BlockedWords,
    /// A player who may organise tournaments without being named: the owner of the computer.
    pub owner: Option<PlayerKey>,
    /// Where in the world a node is.
    pub region: Option<String>,
    /// Whether bots may play each other in lockstep, as fast as they answer.
    pub lockstep: bool,
    /// Whether its rooms outlast it.
    pub persistence: Persistence,
    /// Whether no step waits for late keys, so that a benchmark can show what that gains.
    pub no_grace: bool,
    /// Whether the server runs demonstrations, such as Snake's auto play.
    pub demos: bool,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<AddressRange>,
    /// How much it takes on.
    pub limits: Limits,
}

impl Config {
    pub(crate) fn for_hub(&self, is_node: bool) -> HubConfig {
        let limits = &self.limits;
        HubConfig {
            is_node,
            demos: self.demos,
            lockstep: self.lockstep,
            persistence: self.persistence,
            grace: !self.no_grace,
            rooms: limits.rooms,
            rooms_per_address: limits.rooms_per_address,
            spectators: limits.spectators,
            match_length: limits.match_length,
            new_rooms: Rate::per_minute(limits.new_rooms_per_minute),
            guesses: Rate::per_minute(limits.guesses_per_minute),
            new_nicknames: Rate::per_hour(limits.new_nicknames_per_hour),
            new_players: limits.new_players_per_hour as usize,
            runs_per_key: Rate::per_minute(limits.runs_per_minute_per_key),
            runs_per_address: Rate::per_minute(limits.runs_per_minute_per_address),
            are_alike: Nickname::are_alike,
        }
    }
}

/// The bounds past which a server refuses. An address is an IPv4 address or an IPv6 /64.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Open connections, HTTP and WebSocket.
    pub connections: usize,
    /// Open connections from one address.
    pub connections_per_address: usize,
    /// HTTP requests from one address. Opening a WebSocket is one.
    pub http_requests_per_minute: u32,
    /// The largest message from a client.
    pub message_bytes: usize,
    /// Messages on one connection. A large one counts as several.
    pub messages_per_second: u32,
    /// Sign-ins, entries, commands and requests on one connection.
    pub requests_per_second: u32,
    /// One connection's requests that wait for the database.
    pub pending_requests: u32,
    /// Open rooms.
    pub rooms: usize,
    /// Open rooms that one address opened.
    pub rooms_per_address: usize,
    /// Rooms that one address opens.
    pub new_rooms_per_minute: u32,
    /// Wrong room codes from one address.
    pub guesses_per_minute: u32,
    /// Different wrong passwords from one address.
    pub password_guesses_per_minute: u32,
    /// The nicknames of one player, banned ones aside.
    pub nicknames_per_key: u32,
    /// Keys that play for the first time, from one address.
    pub new_players_per_hour: u32,
    /// Nicknames that one address claims.
    pub new_nicknames_per_hour: u32,
    /// Ranked runs that one key finishes.
    pub runs_per_minute_per_key: u32,
    /// Ranked runs that one address finishes.
    pub runs_per_minute_per_address: u32,
    /// Spectators of one room.
    pub spectators: usize,
    /// The playing time after which a match ends and is scored.
    pub match_length: Duration,
    /// The time that a connection has for each HTTP request's head, and then to say hello.
    pub handshake: Duration,
    /// The silence after which a connection is closed.
    pub idle: Duration,
    /// Bytes that may wait for a client that does not read.
    pub outgoing_bytes: usize,
    /// Bytes of recent replays, kept beside those of each table's top 100. Matches have as many.
    pub recent_replay_bytes: u64,
    /// The duels and parties that are kept. Older ones go, and their ratings and counts stay.
    pub kept_matches: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 10_000,
            connections_per_address: 2500,
            http_requests_per_minute: 12_000,
            message_bytes: CLIENT_MESSAGE_BYTES,
            messages_per_second: 500,
            requests_per_second: 20,
            pending_requests: 32,
            rooms: 5000,
            rooms_per_address: 500,
            new_rooms_per_minute: 1200,
            guesses_per_minute: 60,
            password_guesses_per_minute: 20,
            nicknames_per_key: 1000,
            new_players_per_hour: 500,
            new_nicknames_per_hour: 500,
            runs_per_minute_per_key: 60,
            runs_per_minute_per_address: 1200,
            spectators: 500,
            match_length: Duration::from_secs(4 * 60 * 60),
            handshake: Duration::from_secs(10),
            idle: Duration::from_secs(30),
            outgoing_bytes: 256 * 1024,
            recent_replay_bytes: 256 * 1024 * 1024,
            kept_matches: 2_000_000,
        }
    }
}
