//! The bans, renamings and erasures that are in force, in memory, so that a check waits for nothing.

use std::collections::HashMap;

use arcade_protocol::{Nickname, PlayerKey, Timestamp};
use arcade_rooms::{Hub, Peer, Visitor};
use ipnet::IpNet;

use crate::store::Erasures;

pub(crate) const ERASED: &str = "Your data on this server has been erased.";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ban {
    pub(crate) names: Vec<String>,
    /// None, if only a nickname is banned.
    pub(crate) keys: Vec<PlayerKey>,
    pub(crate) address: Option<IpNet>,
    /// What a renaming has made of the nickname.
    pub(crate) renamed_to: Option<String>,
    pub(crate) reason: Option<String>,
    pub(crate) until: Option<Timestamp>,
}

impl Ban {
    pub(crate) fn has_expired(&self, now: Timestamp) -> bool {
        self.until.is_some_and(|until| until <= now)
    }

    /// Its end and its reason, as the rest of a sentence.
    pub(crate) fn terms(&self) -> String {
        let until = self.until.map(|until| format!(" until {}", until.minute()));
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}"));
        until.unwrap_or_default() + &reason.unwrap_or_default()
    }

    fn message(&self, subject: &str) -> String {
        format!("{subject} banned on this server{}.", self.terms().trim_end_matches('.'))
    }
}

#[derive(Default)]
pub(crate) struct Blocklist {
    pub(crate) bans: Vec<Ban>,
    pub(crate) erasures: Erasures,
    /// These hold indexes into `bans`.
    by_key: HashMap<[u8; 32], usize>,
    by_likeness: HashMap<(usize, String), usize>,
}

fn likenesses(name: &str) -> impl Iterator<Item = (usize, String)> + use<> {
    name.parse::<Nickname>().into_iter().flat_map(|name| name.likenesses()).enumerate()
}

impl Blocklist {
    pub(crate) fn new(bans: Vec<Ban>, erasures: Erasures) -> Self {
        let mut list = Self::default();
        for (index, ban) in bans.iter().enumerate() {
            list.by_key.extend(ban.keys.iter().map(|key| (key.0, index)));
            let forms = ban.names.iter().flat_map(|name| likenesses(name));
            list.by_likeness.extend(forms.map(|form| (form, index)));
        }
        Self { bans, erasures, ..list }
    }

    pub(crate) fn against_address(&self, peer: Peer) -> Option<String> {
        let covers = |ban: &&Ban| ban.address.is_some_and(|range| range.contains(&peer.ip()));
        Some(self.bans.iter().find(covers)?.message("Your address is"))
    }

    pub(crate) fn against_key(&self, key: PlayerKey) -> Option<String> {
        Some(self.bans[*self.by_key.get(&key.0)?].message("You are"))
    }

    fn on_name(&self, name: &str) -> Option<&Ban> {
        if self.by_likeness.is_empty() {
            return None;
        }
        Some(&self.bans[*likenesses(name).find_map(|form| self.by_likeness.get(&form))?])
    }

    /// What `name` was renamed to. Its player's devices still have the old one.
    pub(crate) fn renamed(&self, name: &str) -> Option<String> {
        self.on_name(name)?.renamed_to.clone()
    }

    pub(crate) fn against_name(&self, name: &str) -> Option<String> {
        let ban = self.on_name(name)?;
        // Why a player is banned is their own business.
        let terms = if ban.keys.is_empty() { ban } else { &Ban::default() };
        Some(terms.message("That nickname is") + " Try another.")
    }

    /// What somebody is told, if any ban covers them.
    pub(crate) fn against(&self, Visitor { owner, name, peer }: Visitor) -> Option<String> {
        (owner.and_then(|owner| self.against_key(owner.key)))
            .or_else(|| owner.filter(|it| self.erasures.covers(it)).map(|_| ERASED.into()))
            .or_else(|| self.against_address(peer))
            .or_else(|| self.against_name(name?))
    }

    /// Applies all of it to the clients and rooms of `hub`.
    pub(crate) fn enforce(&self, hub: &mut Hub) {
        if self.bans.iter().any(|ban| ban.renamed_to.is_some()) {
            hub.rename(&|name| self.renamed(name));
        }
        hub.expel(&|visitor| self.against(visitor));
        if self.erasures.last() > 0 {
            hub.forget(&|it| it.owner.as_ref().is_some_and(|owner| self.erasures.covers(owner)));
        }
    }
}
