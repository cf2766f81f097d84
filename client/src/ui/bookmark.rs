//! The way back into a match.

use arcade_protocol::{Entry, RoomCode, TournamentId};
use serde::{Deserialize, Serialize};

/// What a page keeps of a match on its home server, to come back to it after a reload.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// How the player came in.
    pub(crate) entry: Entry,
    #[serde(rename = "rejoin_entry")]
    pub(crate) rejoin: Entry,
    /// Whose bracket lies under the match.
    pub(crate) tournament: Option<TournamentId>,
}

impl Bookmark {
    /// The room, if a link to it would be of use to a friend, and whether it is only watched.
    pub fn shared_room(&self) -> Option<(RoomCode, bool)> {
        match (&self.entry, &self.rejoin) {
            (Entry::Host(_) | Entry::Join(_), &Entry::Rejoin { code, .. }) => Some((code, false)),
            (_, &Entry::Watch(code)) => Some((code, true)),
            _ => None,
        }
    }
}
