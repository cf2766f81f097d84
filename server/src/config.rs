//! What an operator can set.

use arcade_protocol::{Nickname, Password, PlayerKey, ServerAddress};
use arcade_rooms::{HubConfig, Persistence, Rate};

use crate::{AddressRange, BlockedWords, Limits};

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
