//! What each address and each key has used of the limits that outlast a connection.

use std::collections::HashMap;
use std::time::Duration;

use arcade_protocol::PlayerKey;

use crate::{HubConfig, Limit, Meter, Peer, Usage, UsageMap};

/// How long a key that the store does not know counts as one of its address's new players.
const NEW_FOR: Duration = Duration::from_secs(60 * 60);

pub(crate) struct Quotas {
    config: HubConfig,
    by_address: UsageMap<(Peer, Limit), Meter>,
    runs_by_key: UsageMap<[u8; 32], Meter>,
    new_players: UsageMap<Peer, NewPlayers>,
}

/// Keys, with the time until which each counts. A key is new until its first result is stored, which
/// may take many connections.
type NewPlayers = HashMap<[u8; 32], Duration>;

impl Usage for NewPlayers {
    fn is_unused(&self, now: Duration) -> bool {
        self.values().all(|&until| until <= now)
    }
}

impl Quotas {
    pub(crate) fn new(config: HubConfig) -> Self {
        let (by_address, runs_by_key, new_players) = Default::default();
        Self { config, by_address, runs_by_key, new_players }
    }

    /// What `peer` has used of `limit`.
    pub(crate) fn meter(&mut self, peer: Peer, limit: Limit, now: Duration) -> &mut Meter {
        self.by_address.usage((peer, limit), now)
    }

    pub(crate) fn may_guess(&mut self, peer: Peer, now: Duration) -> bool {
        self.by_address.usage((peer, Limit::Guesses), now).left(self.config.guesses, now) > 0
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
        let runs = self.by_address.usage((peer, Limit::AddressRuns), now);
        (runs.left(self.config.runs_per_address, now) > 0).then_some(()).ok_or(Limit::AddressRuns)
    }

    pub(crate) fn count_run(&mut self, peer: Peer, key: PlayerKey, now: Duration) {
        self.runs_by_key.usage(key.0, now).spend(1, self.config.runs_per_key, now);
        let rate = self.config.runs_per_address;
        self.meter(peer, Limit::AddressRuns, now).spend(1, rate, now);
    }

    pub(crate) fn admit_new_player(
        &mut self,
        peer: Peer,
        key: PlayerKey,
        now: Duration,
    ) -> Result<(), Limit> {
        let players = self.new_players.usage(peer, now);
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
