//! The list of public matches that anybody may watch.

use std::cmp::Reverse;
use std::time::Duration;

use arcade_protocol::LiveMatch;

use crate::directory::Directory;

/// The most live matches in a list.
const LISTED_MATCHES: usize = 50;
/// The list is reused this long for each open room, so making it takes a fixed share of the time
/// however often it is asked for.
const LIST_AGE_PER_ROOM: Duration = Duration::from_micros(200);

/// Those of `matches` that make the list, in its order.
pub fn most_watched(matches: impl Iterator<Item = LiveMatch>) -> Vec<LiveMatch> {
    let mut matches: Vec<_> = matches.collect();
    matches.sort_by_key(|live| (Reverse((live.spectators, live.seconds)), live.code));
    matches.truncate(LISTED_MATCHES);
    matches
}

#[derive(Default)]
pub(crate) struct LiveList {
    matches: Vec<LiveMatch>,
    expires: Duration,
}

impl LiveList {
    pub(crate) fn get(&mut self, rooms: &Directory, now: Duration) -> Vec<LiveMatch> {
        if now >= self.expires {
            self.matches = most_watched(rooms.iter().filter_map(|room| room.live_entry(now)));
            self.expires = now + LIST_AGE_PER_ROOM * rooms.len() as u32;
        }
        self.matches.clone()
    }
}
