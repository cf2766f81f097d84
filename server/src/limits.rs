//! The limits that an operator can set, each with its default and its flag.

use std::ops::RangeInclusive;
use std::time::Duration;

use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;

const ANY: RangeInclusive<u32> = 0..=u32::MAX;
const POSITIVE: RangeInclusive<u32> = 1..=u32::MAX;
/// A sign-in needs the least of these.
const MESSAGE_SIZES: RangeInclusive<u32> = 1024..=CLIENT_MESSAGE_BYTES as u32;

/// How the command line sets one of the [`Limits`].
pub struct LimitFlag {
    /// Without its dashes.
    pub name: &'static str,
    /// What it limits.
    pub help: &'static str,
    /// The value if it is not given.
    pub default: u32,
    /// The values that it takes.
    pub range: RangeInclusive<u32>,
    /// Applies a value.
    pub set: fn(&mut Limits, u32),
}

/// Converts a flag's number to the type of its field. A time is in seconds, and a `u64` in MiB.
macro_rules! from_flag {
    (Duration, $number:expr) => {
        Duration::from_secs(u64::from($number as u32))
    };
    (u64, $number:expr) => {
        ($number as u64) << 20
    };
    ($type:ident, $number:expr) => {
        $number as $type
    };
}

macro_rules! limits {
    ($(#[doc = $help:literal] $field:ident: $type:ident = $default:expr, $flag:literal, $range:expr;)*) => {
        /// The bounds past which a server refuses. An address is an IPv4 address or an IPv6 /64.
        #[derive(Clone, Debug)]
        pub struct Limits {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($field: from_flag!($type, $default),)* }
            }
        }

        impl Limits {
            /// The flag of each.
            pub const FLAGS: &[LimitFlag] = &[$(LimitFlag {
                name: $flag,
                help: $help.trim_ascii(),
                default: $default,
                range: $range,
                set: |limits, number| limits.$field = from_flag!($type, number),
            },)*];
        }
    };
}

limits! {
    /// Open connections, HTTP and WebSocket
    connections: usize = 10_000, "max-connections", POSITIVE;
    /// Open connections from one address
    connections_per_address: usize = 2500, "max-connections-per-address", POSITIVE;
    /// HTTP requests from one address; opening a WebSocket is one
    http_requests_per_minute: u32 = 12_000, "http-requests-per-minute", POSITIVE;
    /// The time for an HTTP request's head, and then for the hello
    handshake: Duration = 10, "handshake-seconds", POSITIVE;
    /// The silence after which a connection is closed
    idle: Duration = 30, "idle-seconds", POSITIVE;
    /// The largest message from a client
    message_bytes: usize = CLIENT_MESSAGE_BYTES as u32, "max-message-bytes", MESSAGE_SIZES;
    /// Messages on one connection
    messages_per_second: u32 = 500, "messages-per-second", POSITIVE;
    /// Sign-ins, entries, commands and requests on one connection
    requests_per_second: u32 = 20, "requests-per-second", POSITIVE;
    /// One connection's requests that wait for the database
    pending_requests: u32 = 32, "max-pending-requests", POSITIVE;
    /// What may wait for a client that does not read
    outgoing_bytes: usize = 256 * 1024, "max-outgoing-bytes", POSITIVE;
    /// Open rooms
    rooms: usize = 5000, "max-rooms", POSITIVE;
    /// Open rooms that one address opened
    rooms_per_address: usize = 500, "max-rooms-per-address", POSITIVE;
    /// Rooms that one address opens
    new_rooms_per_minute: u32 = 1200, "new-rooms-per-minute", POSITIVE;
    /// Spectators of one room
    spectators: usize = 500, "max-spectators", ANY;
    /// The playing time after which a match ends and is scored
    match_length: Duration = 4 * 60 * 60, "max-match-seconds", POSITIVE;
    /// Wrong room codes from one address
    guesses_per_minute: u32 = 60, "guesses-per-minute", POSITIVE;
    /// Different wrong passwords from one address
    password_guesses_per_minute: u32 = 20, "password-guesses-per-minute", POSITIVE;
    /// Nicknames of one player
    nicknames_per_key: u32 = 1000, "max-nicknames-per-key", POSITIVE;
    /// Keys that play for the first time, from one address
    new_players_per_hour: u32 = 500, "new-players-per-hour", POSITIVE;
    /// Nicknames that one address claims
    new_nicknames_per_hour: u32 = 500, "new-nicknames-per-hour", POSITIVE;
    /// Ranked runs that one key finishes
    runs_per_minute_per_key: u32 = 60, "runs-per-minute-per-key", POSITIVE;
    /// Ranked runs that one address finishes
    runs_per_minute_per_address: u32 = 1200, "runs-per-minute-per-address", POSITIVE;
    /// Recent replays that are kept, of runs and again of matches, beside each table's top 100
    recent_replay_bytes: u64 = 256, "recent-replay-mib", ANY;
    /// Duels and parties that are kept
    kept_matches: u32 = 2_000_000, "kept-matches", POSITIVE;
}
