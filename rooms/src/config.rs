//! The settings of a hub.

use std::time::Duration;

use crate::Rate;

/// What becomes of the open rooms when a server stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Persistence {
    /// A shutdown stores the solo games as cut off, and a crash loses them.
    #[default]
    Off,
    /// The same, but the next start finds them after a crash.
    CrashRecovery,
    /// The rooms go on at the next start, and their players are expected back.
    Full,
}

/// What a hub allows.
#[derive(Clone, Debug)]
pub struct HubConfig {
    /// Whether it runs demonstrations.
    pub demos: bool,
    /// Whether bots may play in lockstep.
    pub lockstep: bool,
    /// Whether a fatal step waits for a player's late keys.
    pub grace: bool,
    /// Whether it is one of several nodes, so that a client's room may be on another.
    pub is_node: bool,
    /// Whether rooms outlast the hub.
    pub persistence: Persistence,
    /// Open rooms.
    pub rooms: usize,
    /// Open rooms that one address opened.
    pub rooms_per_address: usize,
    /// Spectators of one room.
    pub spectators: usize,
    /// The playing time after which a match ends and is scored.
    pub match_length: Duration,
    /// Rooms that one address opens.
    pub new_rooms: Rate,
    /// Wrong room codes from one address.
    pub guesses: Rate,
    /// Nicknames that one address claims.
    pub new_nicknames: Rate,
    /// Keys from one address that play for the first time, in an hour.
    pub new_players: usize,
    /// Ranked runs that one key finishes.
    pub runs_per_key: Rate,
    /// Ranked runs that one address finishes.
    pub runs_per_address: Rate,
    /// Whether two names would pass for each other. It is passed in, so that the browser client
    /// needs none of its Unicode tables.
    pub are_alike: fn(&str, &str) -> bool,
}

#[cfg(test)]
impl HubConfig {
    pub(crate) fn generous() -> Self {
        let (count, rate) = (1_000_000, Rate::per_minute(1_000_000));
        Self {
            demos: true,
            lockstep: true,
            grace: true,
            is_node: false,
            persistence: Persistence::Off,
            rooms: count,
            rooms_per_address: count,
            spectators: count,
            match_length: Duration::MAX,
            new_rooms: rate,
            guesses: rate,
            new_nicknames: rate,
            new_players: count,
            runs_per_key: rate,
            runs_per_address: rate,
            are_alike: arcade_protocol::Nickname::are_alike,
        }
    }
}
