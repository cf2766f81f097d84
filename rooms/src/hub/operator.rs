//! What an operator sees of a hub, and does to its clients.

use arcade_protocol::{LiveMatch, Refusal, RoomCode, ServerMessage};

use super::Hub;
use crate::client::Relabel;
use crate::{Account, Client, ConnectionId, Output, Owner, Peer, Persistence};

/// Somebody who is connected or has a seat, as an operator can name them.
#[derive(Clone, Copy, Debug)]
pub struct Visitor<'a> {
    /// Who they have signed in as.
    pub owner: Option<&'a Owner>,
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
            let place = |code| Some((code, self.rooms.get(code)?.is_player(client.id)?));
            (&**client, code.and_then(place))
        })
    }

    /// The clients that hold a seat.
    pub fn player_count(&self) -> usize {
        self.rooms.iter().map(|room| room.connected_players()).sum()
    }

    /// Every room, unlisted ones too.
    pub fn room_summaries(&self) -> Vec<RoomSummary> {
        self.rooms.iter().map(|room| room.summary(self.cx.now)).collect()
    }

    /// Takes the seats and closes the connections of all for whom there is a reason, tells
    /// them of it, and gives their number. A duel is forfeited, and a solo game is kept.
    pub fn expel(&mut self, reason_for: &dyn Fn(Visitor) -> Option<String>) -> usize {
        let mut expelled: Vec<(Option<ConnectionId>, String)> = Vec::new();
        for code in self.rooms.codes() {
            let seated =
                self.rooms.update(code, &mut self.cx, |room, cx| room.expel(reason_for, cx));
            expelled.extend(seated.into_iter().flatten());
        }
        for (id, _) in &expelled {
            id.map(|id| self.clients.remove(&id));
        }
        expelled.extend(self.clients.values().filter_map(|(client, _)| {
            Some((Some(client.id), reason_for(client.account.seen_from(client.peer))?))
        }));
        for (id, why) in expelled.iter().filter_map(|(id, why)| Some(((*id)?, why))) {
            self.disconnect(id);
            self.cx.refuse([id], Refusal::RoomClosed(why.clone()));
            self.cx.outputs.push(Output::Close(id));
        }
        expelled.len()
    }

    /// Shows each name that has a `new` spelling in that, and tells its player. Matches go on.
    pub fn rename(&mut self, new: &dyn Fn(&str) -> Option<String>) {
        let renamed = |account: &Account| {
            Some(Account { name: Some(new(account.name.as_ref()?)?), ..account.clone() })
        };
        for (&id, (client, _)) in &mut self.clients {
            if let Some(account) = renamed(&client.account) {
                let name = account.name.as_deref().unwrap_or_default();
                let why = format!("The server's operator has changed your nickname to \"{name}\".");
                self.cx.send([id], || ServerMessage::Warning(why));
                client.account = account.into();
            }
        }
        self.relabel(&renamed);
    }

    /// Takes the names and keys of erased players out of every room, and out of its next checkpoint.
    /// They must have been expelled.
    pub fn forget(&mut self, is_erased: &dyn Fn(&Account) -> bool) {
        self.relabel(&|account| {
            let nobody = Account { bot: account.bot, is_erased: true, ..Account::default() };
            is_erased(account).then_some(nobody)
        });
    }

    fn relabel(&mut self, relabel: Relabel) {
        for code in self.rooms.codes() {
            if self.rooms.update(code, &mut self.cx, |room, _| room.relabel(relabel)) == Some(true)
                && self.cx.config.persistence != Persistence::Off
            {
                self.rooms.make_stale(code);
            }
        }
    }
}
