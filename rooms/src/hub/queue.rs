//! The queue for quick duels.
//!
//! A player whom nobody suits waits in a room. One whose only suitable opponents are distant in
//! rating, or have just played them, waits here with their entry unanswered, since a released client
//! cannot change rooms.

use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{CallId, PlayerKey, Refusal, RoomCode};

use super::Hub;
use crate::seeker::{RecentOpponents, Seeker};
use crate::{ConnectionId, Ledger, Usage};

const WAVE_PERIOD: Duration = Duration::from_secs(1);
/// How long after a player's last quick match their opponents are remembered.
const HISTORY_KEPT: Duration = Duration::from_secs(60 * 60);

/// It stays short: those in it have different keys, and near ratings pair off at once.
#[derive(Default)]
pub(super) struct Queue {
    held: Vec<Ticket>,
    last_wave: Duration,
    histories: Ledger<PlayerKey, History>,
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

pub(super) struct Ticket {
    pub(super) id: ConnectionId,
    pub(super) call: CallId,
    pub(super) setup: Setup,
    pub(super) seeker: Seeker,
}

/// Where an opponent waits.
enum Place {
    Room(RoomCode),
    Held(usize),
}

impl Queue {
    pub(super) fn next_wave(&self) -> Option<Duration> {
        (!self.held.is_empty()).then_some(self.last_wave + WAVE_PERIOD)
    }

    fn note_meeting(&mut self, one: Seeker, other: Seeker, now: Duration) {
        for (player, opponent) in [(one.key, other.short_key()), (other.key, one.short_key())] {
            let Some(player) = player else { continue };
            let history = self.histories.usage(player, now);
            if history.opponents[0] != opponent {
                history.opponents = [opponent, history.opponents[0]];
            }
            history.until = now + HISTORY_KEPT;
        }
    }
}

impl Hub {
    /// Seats the player with the nearest opponent, or lets them wait.
    pub(super) fn seek(&mut self, mut ticket: Ticket) {
        if let Some(key) = ticket.seeker.key {
            ticket.seeker.recent = self.queue.histories.usage(key, self.cx.now).opponents;
        }
        let (&Ticket { id, call, ref setup, seeker }, now) = (&ticket, self.cx.now);
        let rooms = self.rooms.open_to_strangers(setup);
        let rooms = rooms.filter_map(|(code, room)| Some((Place::Room(code), room.seeker()?)));
        let held = self.queue.held.iter().enumerate().filter(|(_, other)| other.setup == *setup);
        let held = held.map(|(index, other)| (Place::Held(index), other.seeker));
        let suitable: Vec<_> = rooms.chain(held).filter(|(_, other)| seeker.suits(other)).collect();
        let near = suitable.iter().filter(|(_, other)| seeker.is_near(other, now));
        let holds_key = || self.queue.held.iter().any(|other| other.seeker.key == seeker.key);
        match near.min_by_key(|(_, other)| (seeker.gap(other), other.since)) {
            Some(&(Place::Room(code), other)) => {
                if self.admit(id, call, |it| it.join(code)) {
                    self.queue.note_meeting(seeker, other, now);
                }
            }
            Some(&(Place::Held(index), _)) => {
                let other = self.queue.held.remove(index);
                self.admit(other.id, other.call, |it| it.wait(other.setup, other.seeker));
                self.seek(ticket);
            }
            None if !suitable.is_empty() && !holds_key() => self.queue.held.push(ticket),
            None => _ = self.admit(id, call, |it| it.wait(ticket.setup, seeker)),
        }
    }

    /// Lets all who are held look again, with the gap that they have waited for.
    pub(super) fn run_wave(&mut self) {
        self.queue.last_wave = self.cx.now;
        std::mem::take(&mut self.queue.held).into_iter().for_each(|ticket| self.seek(ticket));
    }

    pub(super) fn leave_queue(&mut self, id: ConnectionId) {
        let Some(index) = self.queue.held.iter().position(|ticket| ticket.id == id) else { return };
        let why = Refusal::Invalid("You have left the queue.".into());
        let call = self.queue.held.remove(index).call;
        self.reply(id, call, Err(why).into());
    }
}
