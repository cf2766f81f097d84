//! What an operator sees of a hub, and does to its clients.

use arcade_protocol::{LiveMatch, PlayerKey, Refusal, RoomCode};

use super::Hub;
use crate::{Client, ConnectionId, Output, Peer};

/// Somebody who is connected or has a seat, as an operator can name them.
#[derive(Clone, Copy, Debug)]
pub struct Visitor<'a> {
    /// Their key.
    pub key: Option<PlayerKey>,
    /// A name that they show.
    pub name: Option<&'a str>,
    /// Their address.
    pub peer: Peer,
}

/// A room in the operator's list.
#[derive(Clone, Debug)]
pub struct RoomSummary {
    /// Its game and its people.
    pub live: LiveMatch,
    /// What kind of room it is.
    pub kind: &'static str,
    /// What it is doing.
    pub stage: &'static str,
}

impl Hub {
    /// Every client, with the room that it is in and whether it plays there.
    pub fn visitors(&self) -> impl Iterator<Item = (&Client, Option<(RoomCode, bool)>)> {
        self.clients.values().map(|(client, code)| {
            let place = |code| Some((code, self.rooms.get(code)?.is_playing_on(client.id)?));
            (&**client, code.and_then(place))
        })
    }

    /// The clients that hold a seat.
    pub fn player_count(&self) -> usize {
        self.rooms.iter().map(|(_, room)| room.attendance()).sum()
    }

    /// Every room, unlisted ones too.
    pub fn room_summaries(&self) -> Vec<RoomSummary> {
        self.rooms.iter().map(|(_, room)| room.summary(self.cx.now)).collect()
    }

    /// Takes the seats and closes the connections of all against whom there is a `charge`, tells
    /// them of it, and gives their number. A duel is forfeited, and a solo game is kept.
    pub fn expel(&mut self, charge: &dyn Fn(Visitor) -> Option<String>) -> usize {
        let mut expelled: Vec<(Option<ConnectionId>, String)> = Vec::new();
        for code in self.rooms.iter().map(|(code, _)| code).collect::<Vec<_>>() {
            let seated = self.rooms.update(code, &mut self.cx, |room, cx| room.expel(charge, cx));
            expelled.extend(seated.into_iter().flatten());
        }
        for (id, _) in &expelled {
            id.map(|id| self.clients.remove(&id));
        }
        expelled.extend(self.clients.values().filter_map(|(client, _)| {
            Some((Some(client.id), charge(client.account.seen_from(client.peer))?))
        }));
        for (id, why) in expelled.iter().filter_map(|(id, why)| Some(((*id)?, why))) {
            self.disconnect(id);
            self.cx.refuse([id], Refusal::RoomClosed(why.clone()));
            self.cx.outputs.push(Output::Close(id));
        }
        expelled.len()
    }
}
