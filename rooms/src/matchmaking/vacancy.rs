//! Quick match across nodes.
//!
//! A quick match first looks on its own node, whose players are near. A player who is left waiting is
//! then moved to strangers on another. Of two who could both move, the one on the newer node does.

use std::time::Duration;

use arcade_protocol::{Entry, codec};
use serde::{Deserialize, Serialize};

use crate::ConnectionId;
use crate::checkpoint::v1;
use crate::directory::Directory;
use crate::matchmaking::Seeker;
use crate::room::Room;

/// The most that a hub shows to the others.
const VACANCIES: usize = 50;

/// A public room with a free seat, as other nodes see it. Nodes of two releases run together, so
/// its JSON never changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vacancy {
    /// Encoded, so that a node that lacks its rules can still read the rest.
    setup: Vec<u8>,
    seeker: Option<v1::Seeker>,
    waited_seconds: u64,
    /// Whether its player could be sent to another node instead.
    can_move: bool,
}

/// What `rooms` have for the players of other nodes.
pub(crate) fn list(rooms: &Directory, now: Duration) -> Vec<Vacancy> {
    let vacancy = |room: &Room| Vacancy {
        setup: codec::encode_value(room.setup()),
        seeker: room.seeker().map(Into::into),
        waited_seconds: room.seeker().map_or(0, |it| now.saturating_sub(it.since).as_secs()),
        can_move: room.movable_player().is_some(),
    };
    rooms.all_open_to_strangers().take(VACANCIES).map(vacancy).collect()
}

impl Vacancy {
    /// A player who waits alone in `rooms` and should move here, and the entry that they then ask for.
    pub(crate) fn find_player(
        &self,
        is_on_older_node: bool,
        rooms: &Directory,
    ) -> Option<(ConnectionId, Entry)> {
        if self.can_move && !is_on_older_node {
            return None;
        }
        let theirs = self.seeker.map(Seeker::from);
        rooms.open_to_strangers(self.setup.clone()).find_map(|room| {
            let would_pair = theirs.zip(room.seeker()).is_none_or(|(theirs, own)| {
                own.suits(&theirs) && own.is_near_after(&theirs, self.waited_seconds)
            });
            let takes_bots = room.seeker().is_some_and(|it| it.asks_for_bots());
            let entry = if takes_bots { Entry::QuickOrBot } else { Entry::Quick };
            Some((room.movable_player().filter(|_| would_pair)?, entry(room.setup().clone())))
        })
    }
}
