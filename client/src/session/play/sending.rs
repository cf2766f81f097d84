//! The keys and commands that a client sends to its room.

use arcade_games::{Key, KeyEvent};
use arcade_protocol::limits::{KEYS_PER_MESSAGE, KEYS_PER_TICK, MAX_PACE};
use arcade_protocol::{ClientMessage, Command, Keys, Stamped, Tick};

use super::{Play, Role};
use crate::session::pacer::Pacer;

impl Play {
    /// Takes a key event for the first tick that has not been shown. It is dropped while the game
    /// stands still.
    pub fn key(&mut self, event: KeyEvent) {
        // A release always passes, or its key would stick.
        let is_wanted = match event.down {
            true => self.prediction.upcoming().count() < KEYS_PER_TICK,
            false => self.terms.held_keys,
        };
        if is_wanted && self.pacer.is_some() && self.seats().contains(&event.seat) {
            self.prediction.press(event);
            self.unsent += 1;
        }
    }

    /// Pauses or resumes. A duel stops only once the server says so.
    pub fn set_paused(&mut self, paused: bool) {
        if paused == self.wants_pause || self.role == Role::Spectator {
            return;
        }
        self.wants_pause = paused;
        if paused && self.role == Role::Solo {
            self.stand_still();
        }
        // A save that succeeds closes the room.
        if !self.is_saving() {
            self.send_command(if paused { Command::Pause } else { Command::Resume });
        }
    }

    /// The multiple of real time at which a demonstration runs.
    pub fn pace(&self) -> u8 {
        self.pace
    }

    /// Sends a command, after the keys that came before it. It outlasts a dropped line, but for a
    /// duellist's pause or wish to restart, which the server ends when a line drops.
    pub fn command(&mut self, command: Command) {
        match command {
            Command::Pause | Command::Resume => return self.set_paused(command == Command::Pause),
            Command::Restart | Command::Save if self.role == Role::Solo => {
                if self.is_saving() || self.awaited == Some(command) {
                    return;
                }
                self.stand_still();
                self.awaited = Some(command);
                // A new round starts unpaused.
                self.wants_pause &= command == Command::Save;
            }
            Command::Replay => self.wants_replay = self.ending().is_some(),
            Command::Pace(pace) if self.terms.demo && (1..=MAX_PACE).contains(&pace) => {
                self.pace = pace;
                let (from, at) = (self.prediction.shown(), self.last_advance.as_secs_f64());
                self.pacer = self.pacer.map(|_| Pacer::new(from, at, self.rate()));
            }
            _ => {}
        }
        self.send_command(command);
    }

    pub(in crate::session) fn send_command(&mut self, command: Command) {
        if !self.is_reconnecting && self.closed.is_none() {
            self.send_keys();
            self.messages.push(ClientMessage::Command(command));
        }
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.awaited == Some(Command::Save)
    }

    /// The save has failed, so the game goes on.
    pub(in crate::session) fn refuse_save(&mut self) {
        self.awaited = None;
        self.catch_server_up();
    }

    /// Sends again all that a solo player has done since the last step that the server played.
    pub(super) fn catch_server_up(&mut self) {
        // A paused room takes no keys, so the resume goes first.
        self.messages.push(ClientMessage::Command(Command::Resume));
        self.send_keys();
        let pace = self.terms.demo.then_some(Command::Pace(self.pace));
        let pause = (self.wants_pause && !self.is_saving()).then_some(Command::Pause);
        [pace, self.awaited, pause].into_iter().flatten().for_each(|c| self.send_command(c));
    }

    pub(super) fn rate(&self) -> u32 {
        u32::from(self.terms.ticks_per_second) * u32::from(self.pace)
    }

    /// Stops the clock. Keys that no shown tick has taken are dropped.
    pub(super) fn stand_still(&mut self) {
        self.pacer = None;
        let before = self.prediction.pending().len();
        self.prediction.drop_unshown();
        self.unsent = self.unsent.saturating_sub(before - self.prediction.pending().len());
    }

    /// Lets go of every key, since releases are lost while the game stands still.
    pub(super) fn release_keys(&mut self) {
        for seat in self.seating.seats.clone() {
            Key::ALL.iter().for_each(|&key| self.key(KeyEvent::release(seat, key)));
        }
    }

    /// Sends the unsent events. A solo client sends those of shown ticks only, and says that these
    /// ticks are complete.
    pub(super) fn send_keys(&mut self) {
        let (pending, shown) = (self.prediction.pending(), self.prediction.shown());
        let is_ready = |key: &Stamped| self.role == Role::Duellist || key.tick <= shown;
        let unsent = pending.range(pending.len().saturating_sub(self.unsent)..).copied();
        let mut events: Vec<Stamped> = unsent.take_while(is_ready).collect();
        let has_news = !events.is_empty() || (self.role == Role::Solo && shown > self.reported);
        if !has_news || self.is_reconnecting || self.closed.is_some() {
            return;
        }
        self.unsent -= events.len();
        let epoch = self.status.epoch;
        while events.len() > KEYS_PER_MESSAGE {
            let events = events.drain(..KEYS_PER_MESSAGE).collect();
            self.messages.push(ClientMessage::Keys(Keys { epoch, through: Tick(0), events }));
        }
        self.reported = shown;
        let through = if self.role == Role::Solo { shown } else { Tick(0) };
        self.messages.push(ClientMessage::Keys(Keys { epoch, through, events }));
    }

    pub(in crate::session) fn take_messages(&mut self) -> Vec<ClientMessage> {
        if self.role == Role::Duellist {
            self.send_keys();
        }
        std::mem::take(&mut self.messages)
    }
}
