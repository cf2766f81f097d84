//! What each address has used of the limits that outlast a connection.

use std::collections::HashMap;
use std::time::Duration;

use arcade_protocol::PlayerKey;

use crate::config::Limits;
use crate::limit::Limit;
use crate::peer::Peer;
use crate::rate::{Account, Ledger, Meter, Rate};

/// How long a key that the store does not know counts as one of its address's new players.
const NEW_FOR: Duration = Duration::from_secs(60 * 60);

/// A client with no address, as in a simulation, has no quota.
pub(super) struct Quotas {
    ledger: Ledger<Usage>,
    guesses: Rate,
    new_rooms: Rate,
    new_nicknames: Rate,
    new_players: usize,
}

#[derive(Default)]
struct Usage {
    guesses: Meter,
    new_rooms: Meter,
    new_nicknames: Meter,
    /// With the time until which each counts. A key is new until its first result is stored, which
    /// may take many connections.
    new_players: HashMap<[u8; 32], Duration>,
}

impl Account for Usage {
    fn is_settled(&self, now: Duration) -> bool {
        [self.guesses, self.new_rooms, self.new_nicknames].iter().all(|meter| meter.is_rested(now))
            && self.new_players.values().all(|&until| until <= now)
    }
}

impl Quotas {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            ledger: Ledger::default(),
            guesses: Rate::per_minute(limits.guesses_per_minute),
            new_rooms: Rate::per_minute(limits.new_rooms_per_minute),
            new_nicknames: Rate::per_hour(limits.new_nicknames_per_hour),
            new_players: limits.new_players_per_hour as usize,
        }
    }

    pub(super) fn may_guess(&mut self, peer: Option<Peer>, now: Duration) -> bool {
        peer.is_none_or(|peer| self.ledger.account(peer, now).guesses.left(self.guesses, now) > 0)
    }

    pub(super) fn guessed_wrong(&mut self, peer: Option<Peer>, now: Duration) {
        if let Some(peer) = peer {
            self.ledger.account(peer, now).guesses.spend(1, self.guesses, now);
        }
    }

    pub(super) fn may_claim_nickname(&mut self, peer: Option<Peer>, now: Duration) -> bool {
        let rate = self.new_nicknames;
        peer.is_none_or(|peer| self.ledger.account(peer, now).new_nicknames.left(rate, now) > 0)
    }

    pub(super) fn claimed_nickname(&mut self, peer: Option<Peer>, now: Duration) {
        if let Some(peer) = peer {
            self.ledger.account(peer, now).new_nicknames.spend(1, self.new_nicknames, now);
        }
    }

    pub(super) fn open_room(&mut self, peer: Peer, now: Duration) -> Result<(), Limit> {
        let is_allowed = self.ledger.account(peer, now).new_rooms.take(self.new_rooms, now);
        is_allowed.then_some(()).ok_or(Limit::NewRooms)
    }

    pub(super) fn admit_new_player(
        &mut self,
        peer: Peer,
        key: PlayerKey,
        now: Duration,
    ) -> Result<(), Limit> {
        let players = &mut self.ledger.account(peer, now).new_players;
        players.retain(|_, until| *until > now);
        if players.len() >= self.new_players && !players.contains_key(&key.0) {
            return Err(Limit::NewPlayers);
        }
        players.entry(key.0).or_insert(now + NEW_FOR);
        Ok(())
    }
}
