//! The bounds that both ends of a connection rely on.

/// The largest message that a client may send, in bytes. A set-up with a maze is the largest.
pub const CLIENT_MESSAGE_BYTES: usize = 32 * 1024;
/// The largest message that a server may send, in bytes. A replay is the largest.
pub const SERVER_MESSAGE_BYTES: usize = REPLAY_BYTES + 1024;
/// The largest replay file, in bytes.
pub const REPLAY_BYTES: usize = 4 * 1024 * 1024;
/// The most key events in a replay. A match that reaches it ends as if its time were up.
pub(crate) const REPLAY_EVENTS: usize = 500_000;
/// The most ticks in a replay: a day at 60 ticks a second.
pub(crate) const REPLAY_TICKS: u32 = 24 * 60 * 60 * 60;
/// The most key events that one tick applies. The rest wait for the next.
pub const KEYS_PER_TICK: usize = 16;
/// The most inputs of one tick: each seat's key events, and one of each of the room's two keys.
pub(crate) const INPUTS_PER_TICK: usize = arcade_games::SeatId::MAX * (KEYS_PER_TICK + 2);
/// The most key events in one message.
pub const KEYS_PER_MESSAGE: usize = 256;
/// The most ticks in one delta.
pub const STEPS_PER_DELTA: usize = 64;
/// How far ahead of the confirmed tick luck is revealed.
pub const HORIZON_SECONDS: u32 = 2;
const _: () = assert!(HORIZON_SECONDS <= arcade_games::DEALING_SECONDS as u32);
/// The highest multiple of real time at which a demonstration runs.
pub const MAX_PACE: u8 = 64;
/// The longest countdown that a player of a restored party sees. It starts when the first is back.
pub const RESTORED_PARTY_COUNTDOWN_SECONDS: u64 = 9;
/// The most rows in one page of a table.
pub const TABLE_ROWS: u32 = 100;
