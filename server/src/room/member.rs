//! A client's place in a room.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::KeyEvent;
use arcade_protocol::limits::KEYS_PER_TICK;
use arcade_protocol::{Player, PlayerKey, Stamped, Tick, Token};

use crate::output::ConnectionId;

const PAUSES_PER_ROUND: u8 = 3;
/// How long a pause lasts in a duel, and how long a dropped player has to come back.
pub(super) const PAUSE: Duration = Duration::from_secs(30);

/// A connection, as a room sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) id: ConnectionId,
    /// False for a JSON client, which gets a snapshot for each step and sends no probes.
    pub(crate) has_rules: bool,
}

/// Who is at the other end of a line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Visitor {
    pub(crate) key: Option<PlayerKey>,
    pub(crate) name: Option<String>,
    pub(crate) bot: bool,
}

pub(super) struct Member {
    pub(super) visitor: Visitor,
    pub(super) token: Token,
    pub(super) line: Option<Line>,
    pub(super) last_heard: Duration,
    /// With the line down: when the seat is given up. `None` after that.
    pub(super) returns_by: Option<Duration>,
    /// When this player's hold on a duel runs out.
    pub(super) hold_until: Option<Duration>,
    pub(super) pauses: u8,
    pub(super) wants_restart: bool,
    /// Key events that wait for their tick, in the order sent.
    pub(super) keys: VecDeque<Stamped>,
    /// In a solo room: the tick through which `keys` is complete.
    pub(super) through: Tick,
    /// A probe that waits for a step to ride with, and when it came.
    pub(super) probe: Option<(u8, Duration)>,
    /// The achievements earned in this room, so that each goes to the store once.
    pub(super) earned: Vec<&'static str>,
}

impl Member {
    pub(super) fn new(visitor: Visitor, line: Line, token: Token, now: Duration) -> Self {
        Self {
            visitor,
            token,
            line: Some(line),
            last_heard: now,
            returns_by: None,
            hold_until: None,
            pauses: PAUSES_PER_ROUND,
            wants_restart: false,
            keys: VecDeque::new(),
            through: Tick(0),
            probe: None,
            earned: Vec::new(),
        }
    }

    pub(super) fn has_left(&self) -> bool {
        self.line.is_none() && self.returns_by.is_none()
    }

    pub(super) fn begin_round(&mut self, now: Duration) {
        (self.pauses, self.hold_until, self.wants_restart) = (PAUSES_PER_ROUND, None, false);
        self.last_heard = now;
        // A host whose line is down as the friend arrives gets the usual time to come back.
        if self.line.is_none() {
            self.returns_by = Some(now + PAUSE);
            self.spend_pause(now);
        }
    }

    pub(super) fn forget_keys(&mut self, tick: Tick) {
        self.keys.clear();
        (self.through, self.probe) = (tick, None);
    }

    /// Holds the duel up, if a pause is left.
    pub(super) fn spend_pause(&mut self, now: Duration) {
        if self.pauses > 0 {
            self.pauses -= 1;
            self.hold_until = Some(now + PAUSE);
        }
    }

    /// Moves the events that are due at `tick`, late ones included, to `keys`.
    pub(super) fn take_keys(&mut self, tick: Tick, keys: &mut Vec<KeyEvent>) {
        let due = self.keys.iter().take(KEYS_PER_TICK).take_while(|key| key.tick <= tick).count();
        keys.extend(self.keys.drain(..due).map(|key| key.event));
    }

    pub(super) fn player(&self, now: Duration) -> Player {
        Player {
            name: self.visitor.name.clone(),
            bot: self.visitor.bot,
            connected: self.line.is_some(),
            left: self.has_left(),
            pauses: self.pauses,
            hold_ms: self.hold_until.map(|until| until.saturating_sub(now).as_millis() as u32),
            wants_restart: self.wants_restart,
        }
    }
}
