//! A player's place in a room, and whether they are in it.

use std::sync::Arc;
use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Player, ServerMessage, Token};
use smallvec::SmallVec;

use super::broadcast::Unsent;
use super::input_queue::InputQueue;
use super::lag_compensation::LagBudget;
use crate::context::Context;
use crate::{Account, Client, ConnectionId, Peer};

pub(super) const PAUSES_PER_MATCH: u8 = 3;
/// A player probes every second. After this much silence the connection counts as dropped, since
/// TCP itself would take minutes to say so.
pub(super) const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);

/// A connection that a room sends to: a player's or a spectator's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipient {
    pub(super) id: ConnectionId,
    /// See [`Client::has_rules`].
    pub(super) has_rules: bool,
    /// See [`Client::one_seat`].
    pub(super) one_seat: bool,
}

impl From<&Client> for Recipient {
    fn from(client: &Client) -> Self {
        Self { id: client.id, has_rules: client.has_rules, one_seat: client.one_seat }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Presence {
    Connected {
        to: Recipient,
        last_heard: Duration,
        /// A probe whose answer waits for the next steps that are sent, and when it came.
        probe: Option<(u8, Duration)>,
        unsent: Unsent,
    },
    /// The connection has dropped, and the seat is kept until then.
    Away {
        until: Duration,
    },
    /// The seat was given up in their absence. Until then they can come back for the result.
    TimedOut {
        until: Duration,
    },
    Left,
}

impl Presence {
    pub(super) fn connected(client: &Client, now: Duration) -> Self {
        Self::Connected {
            to: client.into(),
            last_heard: now,
            probe: None,
            unsent: Unsent::default(),
        }
    }
}

pub(super) struct Member {
    pub(super) account: Arc<Account>,
    pub(super) peer: Peer,
    pub(super) seats: SmallVec<[SeatId; SeatId::MAX]>,
    /// The secret with which the player takes the seats back after a dropped connection.
    pub(super) token: Token,
    pub(super) presence: Presence,
    /// The connection on which the seats were first taken.
    pub(super) seated_on: ConnectionId,
    pub(super) inputs: InputQueue,
    pub(super) grace: LagBudget,
    /// The achievements earned in this room, so that each goes to the store once.
    pub(super) earned: Vec<&'static str>,
}

impl Member {
    pub(super) fn new(client: &Client, seats: Vec<SeatId>, token: Token, now: Duration) -> Self {
        Self {
            peer: client.peer,
            presence: Presence::connected(client, now),
            seated_on: client.id,
            ..Self::expected(client.account.clone(), seats, token)
        }
    }

    /// One who has yet to come, and whose key will give them the seat.
    pub(super) fn expected(account: Arc<Account>, seats: Vec<SeatId>, token: Token) -> Self {
        Self {
            account,
            peer: Peer::SERVER,
            seats: seats[..].into(),
            token,
            presence: Presence::Left,
            seated_on: ConnectionId(0),
            inputs: InputQueue::default(),
            grace: LagBudget::default(),
            earned: Vec::new(),
        }
    }

    /// Gives up the name if one of those `shown` would pass for it, and tells the player.
    pub(super) fn drop_name_if_taken<'a>(
        &mut self,
        mut shown: impl Iterator<Item = &'a str>,
        cx: &mut Context,
    ) {
        let is_shown = |name: &&String| shown.any(|other| (cx.config.are_alike)(name, other));
        let Some(name) = self.account.name.as_ref().filter(is_shown) else { return };
        let why =
            format!("Somebody in this room already goes by \"{name}\", so you are a guest here.");
        cx.send(self.connection(), || ServerMessage::Warning(why));
        Arc::make_mut(&mut self.account).set_name(None, None);
    }

    pub(super) fn recipient(&self) -> Option<Recipient> {
        match self.presence {
            Presence::Connected { to, .. } => Some(to),
            _ => None,
        }
    }

    pub(super) fn connection(&self) -> Option<ConnectionId> {
        self.recipient().map(|to| to.id)
    }

    /// Whether the player has given the seats up, or has lost them by staying away.
    pub(super) fn is_out(&self) -> bool {
        matches!(self.presence, Presence::TimedOut { .. } | Presence::Left)
    }

    pub(super) fn has_left(&self) -> bool {
        matches!(self.presence, Presence::Left)
    }

    /// While the player is absent and expected: until when.
    pub(super) fn expected_until(&self) -> Option<Duration> {
        match self.presence {
            Presence::Away { until } | Presence::TimedOut { until } => Some(until),
            Presence::Connected { .. } | Presence::Left => None,
        }
    }

    pub(super) fn is_overdue(&self, now: Duration) -> bool {
        self.expected_until().is_some_and(|until| until <= now)
    }

    pub(super) fn mark_heard(&mut self, now: Duration) {
        if let Presence::Connected { last_heard, .. } = &mut self.presence {
            *last_heard = now;
        }
    }

    /// When the connection counts as dropped, unless more is heard. A JSON client need not probe.
    pub(super) fn silent_at(&self) -> Option<Duration> {
        let Presence::Connected { to, last_heard, .. } = self.presence else { return None };
        to.has_rules.then_some(last_heard + SILENCE_TIMEOUT)
    }

    /// Takes the probe that waits for a step.
    pub(super) fn take_probe(&mut self) -> Option<(u8, Duration)> {
        match &mut self.presence {
            Presence::Connected { probe, .. } => probe.take(),
            _ => None,
        }
    }

    pub(super) fn forget_unsent(&mut self) {
        if let Presence::Connected { unsent, .. } = &mut self.presence {
            *unsent = Unsent::default();
        }
    }

    /// The player as others see them, with no pause spent.
    pub(super) fn player(&self) -> Player {
        Player {
            name: self.account.name.clone(),
            bot: self.account.bot,
            connected: self.recipient().is_some(),
            left: self.is_out(),
            pauses: PAUSES_PER_MATCH,
            hold_ms: None,
            wants_restart: false,
        }
    }
}
