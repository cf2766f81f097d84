//! A hub among several, each on a node of its own.
//!
//! A quick match first looks on its own node, whose players are near. A player who is left waiting is
//! then moved to strangers on another. Of two who could both move, the one on the newer node does.

use arcade_protocol::{Entry, RoomCode, ServerMessage, codec};
use serde::{Deserialize, Serialize};

use super::Hub;
use crate::Peer;
use crate::room::Room;
use crate::seeker::Seeker;

/// The most that a hub shows to the others.
const VACANCIES: usize = 50;

/// A public room with a free seat, as other nodes see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vacancy {
    /// Encoded, so that a node that lacks its rules can still read the rest.
    setup: Vec<u8>,
    seeker: Option<Seeker>,
    waited_seconds: u64,
    can_move: bool,
}

impl Vacancy {
    fn takes(&self, room: &Room) -> bool {
        let would_pair = |(theirs, own): (Seeker, Seeker)| {
            own.suits(&theirs) && own.is_near_after(&theirs, self.waited_seconds)
        };
        self.seeker.zip(room.seeker()).is_none_or(would_pair)
            && self.setup == codec::encode_value(room.setup())
    }
}

impl Hub {
    /// From now on it draws only the codes that are its own.
    pub fn share_codes(&mut self, is_own: impl Fn(RoomCode) -> bool + Send + 'static) {
        self.rooms.is_own_code = Some(Box::new(is_own));
    }

    /// Whether `peer` may still be told where a room is.
    pub fn may_guess(&mut self, peer: Peer) -> bool {
        self.cx.quotas.may_guess(peer, self.cx.now)
    }

    /// What it has for the players of other nodes.
    pub fn vacancies(&self) -> Vec<Vacancy> {
        let vacancy = |(_, room): (_, &Room)| Vacancy {
            setup: codec::encode_value(room.setup()),
            seeker: room.seeker(),
            waited_seconds: room
                .seeker()
                .map_or(0, |it| self.cx.now.saturating_sub(it.since).as_secs()),
            can_move: room.lone_mover().is_some(),
        };
        self.rooms.all_open_to_strangers().take(VACANCIES).map(vacancy).collect()
    }

    /// Sends players who wait alone to the `vacancies` of the `node` with that address.
    pub fn fill(&mut self, node: &str, is_older: bool, vacancies: &[Vacancy]) {
        for vacancy in vacancies.iter().filter(|it| is_older || !it.can_move) {
            let mover = |(_, room): (_, &Room)| {
                let id = room.lone_mover().filter(|_| vacancy.takes(room))?;
                let takes_bots = room.seeker().is_some_and(|it| it.asks_for_bots());
                Some((
                    id,
                    if takes_bots { Entry::QuickOrBot } else { Entry::Quick }(room.setup().clone()),
                ))
            };
            let Some((id, entry)) = self.rooms.all_open_to_strangers().find_map(mover) else {
                continue;
            };
            self.cx.send([id], || ServerMessage::Moved { node: node.into(), entry: entry.into() });
            self.leave(id, false);
        }
    }
}
