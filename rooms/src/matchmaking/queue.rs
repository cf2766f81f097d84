//! The queue for quick duels.
//!
//! A player whom nobody suits waits in a room. One whose only suitable opponents are distant in
//! rating, or have just played them, waits here with their entry unanswered, since a client
//! cannot be moved from one room to another.

use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{CallId, PlayerKey, RoomCode, codec};

use super::seeker::{RecentOpponents, Seeker};
use crate::directory::Directory;
use crate::{ConnectionId, Usage, UsageMap};

const RETRY_PERIOD: Duration = Duration::from_secs(1);
/// How long after a player's last quick match their opponents are remembered.
const HISTORY_KEPT: Duration = Duration::from_secs(60 * 60);

/// It stays short: those in it have different keys, and near ratings pair off at once.
#[derive(Default)]
pub(crate) struct Queue {
    held: Vec<Ticket>,
    last_retry: Duration,
    histories: UsageMap<PlayerKey, History>,
}

#[derive(Default)]
struct History {
    opponents: RecentOpponents,
    until: Duration,
}

impl Usage for History {
    fn is_unused(&self, now: Duration) -> bool {
        self.until <= now
    }
}

/// A call for a quick duel that has not been answered yet.
pub(crate) struct Ticket {
    pub(crate) id: ConnectionId,
    pub(crate) call: CallId,
    pub(crate) setup: Setup,
    pub(crate) seeker: Seeker,
}

/// What to do with a ticket.
pub(crate) enum Pairing {
    /// Seat it in this room, with this opponent.
    Join(RoomCode, Seeker),
    /// Open a room for this opponent, who was held, and pair it again.
    Meet(Ticket),
    /// Hold it: there are opponents, but none is near enough yet.
    Hold,
    OpenRoom,
}

/// Where an opponent waits.
enum Place {
    Room(RoomCode),
    Held(usize),
}

impl Queue {
    pub(crate) fn next_retry(&self) -> Option<Duration> {
        (!self.held.is_empty()).then_some(self.last_retry + RETRY_PERIOD)
    }

    pub(crate) fn note_meeting(&mut self, one: Seeker, other: Seeker, now: Duration) {
        for (player, opponent) in [(one.key, other.short_key()), (other.key, one.short_key())] {
            let Some(player) = player else { continue };
            let history = self.histories.usage(player, now);
            if history.opponents[0] != opponent {
                history.opponents = [opponent, history.opponents[0]];
            }
            history.until = now + HISTORY_KEPT;
        }
    }

    /// Decides where the player of `ticket` goes. The nearest suitable opponent comes first.
    pub(crate) fn pair(
        &mut self,
        ticket: &mut Ticket,
        rooms: &Directory,
        now: Duration,
    ) -> Pairing {
        if let Some(key) = ticket.seeker.key {
            ticket.seeker.recent = self.histories.usage(key, now).opponents;
        }
        let Ticket { setup, seeker, .. } = &*ticket;
        let rooms = rooms.open_to_strangers(codec::encode_value(setup));
        let rooms = rooms.filter_map(|room| Some((Place::Room(room.code()), room.seeker()?)));
        let held = self.held.iter().enumerate().filter(|(_, other)| other.setup == *setup);
        let held = held.map(|(index, other)| (Place::Held(index), other.seeker));
        let suitable: Vec<_> = rooms.chain(held).filter(|(_, other)| seeker.suits(other)).collect();
        let near = suitable.iter().filter(|(_, other)| seeker.is_near(other, now));
        let holds_key = || self.held.iter().any(|other| other.seeker.key == seeker.key);
        match near.min_by_key(|(_, other)| (seeker.gap(other), other.since)) {
            Some(&(Place::Room(code), other)) => Pairing::Join(code, other),
            Some(&(Place::Held(index), _)) => Pairing::Meet(self.held.remove(index)),
            None if !suitable.is_empty() && !holds_key() => Pairing::Hold,
            None => Pairing::OpenRoom,
        }
    }

    pub(crate) fn hold(&mut self, ticket: Ticket) {
        self.held.push(ticket);
    }

    /// Takes out all who are held, if it is time for them to look again with a wider gap.
    pub(crate) fn take_due(&mut self, now: Duration) -> Vec<Ticket> {
        if self.next_retry().is_none_or(|at| at > now) {
            return Vec::new();
        }
        self.last_retry = now;
        std::mem::take(&mut self.held)
    }

    pub(crate) fn remove(&mut self, id: ConnectionId) -> Option<Ticket> {
        let index = self.held.iter().position(|ticket| ticket.id == id)?;
        Some(self.held.remove(index))
    }
}
