//! What each address and each key has used of the limits that outlast a connection.

use std::collections::HashMap;
use std::time::Duration;

use arcade_protocol::PlayerKey;

use crate::{HubConfig, Limit, Meter, Peer, Rate, Usage, UsageMap};

/// How long a key that the store does not know counts as one of its address's new players.
const NEW_FOR: Duration = Duration::from_secs(60 * 60);
/// Pairing codes that one address asks for or tries.
const PAIRINGS_PER_MINUTE: u32 = 20;

pub(crate) struct Quotas {
    config: HubConfig,
    by_address: UsageMap<Peer, AddressUsage>,
    runs_by_key: UsageMap<[u8; 32], Meter>,
}

#[derive(Default)]
struct AddressUsage {
    guesses: Meter,
    new_rooms: Meter,
    new_nicknames: Meter,
    pairings: Meter,
    runs: Meter,
    /// With the time until which each counts. A key is new until its first result is stored, which
    /// may take many connections.
    new_players: HashMap<[u8; 32], Duration>,
}

impl Usage for AddressUsage {
    fn is_unused(&self, now: Duration) -> bool {
        let meters = [self.guesses, self.new_rooms, self.new_nicknames, self.pairings, self.runs];
        meters.iter().all(|meter| meter.is_unused(now))
            && self.new_players.values().all(|&until| until <= now)
    }
}

impl Quotas {
    pub(crate) fn new(config: HubConfig) -> Self {
        Self { config, by_address: UsageMap::default(), runs_by_key: UsageMap::default() }
    }

    pub(crate) fn may_guess(&mut self, peer: Peer, now: Duration) -> bool {
        self.by_address.usage(peer, now).guesses.left(self.config.guesses, now) > 0
    }

    pub(crate) fn count_wrong_guess(&mut self, peer: Peer, now: Duration) {
        self.by_address.usage(peer, now).guesses.spend(1, self.config.guesses, now);
    }

    pub(crate) fn take_new_nickname(&mut self, peer: Peer, now: Duration) -> bool {
        self.by_address.usage(peer, now).new_nicknames.take(self.config.new_nicknames, now)
    }

    pub(crate) fn take_pairing(&mut self, peer: Peer, now: Duration) -> bool {
        let rate = Rate::per_minute(PAIRINGS_PER_MINUTE);
        self.by_address.usage(peer, now).pairings.take(rate, now)
    }

    pub(crate) fn check_runs(
        &mut self,
        peer: Peer,
        key: PlayerKey,
        now: Duration,
    ) -> Result<(), Limit> {
        if self.runs_by_key.usage(key.0, now).left(self.config.runs_per_key, now) == 0 {
            return Err(Limit::KeyRuns);
        }
        let left = self.by_address.usage(peer, now).runs.left(self.config.runs_per_address, now);
        (left > 0).then_some(()).ok_or(Limit::AddressRuns)
    }

    pub(crate) fn count_run(&mut self, peer: Peer, key: PlayerKey, now: Duration) {
        self.runs_by_key.usage(key.0, now).spend(1, self.config.runs_per_key, now);
        self.by_address.usage(peer, now).runs.spend(1, self.config.runs_per_address, now);
    }

    pub(crate) fn open_room(&mut self, peer: Peer, now: Duration) -> Result<(), Limit> {
        let is_allowed =
            self.by_address.usage(peer, now).new_rooms.take(self.config.new_rooms, now);
        is_allowed.then_some(()).ok_or(Limit::NewRooms)
    }

    pub(crate) fn admit_new_player(
        &mut self,
        peer: Peer,
        key: PlayerKey,
        now: Duration,
    ) -> Result<(), Limit> {
        let players = &mut self.by_address.usage(peer, now).new_players;
        if players.len() >= self.config.new_players {
            players.retain(|_, until| *until > now);
        }
        if players.len() >= self.config.new_players && !players.contains_key(&key.0) {
            return Err(Limit::NewPlayers);
        }
        players.entry(key.0).or_insert(now + NEW_FOR);
        Ok(())
    }
}
