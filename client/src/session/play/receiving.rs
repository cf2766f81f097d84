//! What a client does with its room's messages.

use std::time::Duration;

use arcade_protocol::{Command, Phase, Refusal, Round, ServerMessage, Status};

use super::{Play, Role, keep_cue};
use crate::session::clock::Clock;
use crate::session::pacer::Pacer;
use crate::session::prediction::Prediction;

impl Play {
    pub(in crate::session) fn receive(
        &mut self,
        message: ServerMessage,
        clock: &Clock,
        now: Duration,
    ) {
        match self.role {
            Role::Spectator => {
                self.is_reconnecting = false;
                self.playout.push(message, now);
            }
            _ if self.closed.is_some() => {}
            _ => self.apply(message, clock, now),
        }
    }

    pub(super) fn apply(&mut self, message: ServerMessage, clock: &Clock, now: Duration) {
        match message {
            ServerMessage::Step { keys, luck, .. } => {
                let cue = &mut keep_cue(&mut self.cues);
                self.prediction.confirm(&keys, luck, &self.seating.seats, cue);
            }
            ServerMessage::Snapshot { tick, game } => self.prediction.overrule(tick, *game),
            ServerMessage::Round(round) => self.take_round(*round),
            ServerMessage::Status(status) => self.take_status(*status, clock, now),
            _ => {}
        }
    }

    fn take_round(&mut self, round: Round) {
        if round.setup != self.setup {
            return self.close(Refusal::RoomClosed("The room now holds another game.".into()));
        }
        let is_same = round.number == self.round;
        match self.role {
            Role::Solo if is_same => self.prediction.rebase(round.game, round.tick, round.luck),
            _ if is_same => self.prediction.replace(round.game, round.tick, round.luck),
            _ => {
                self.prediction = Prediction::new(round.game, round.tick, round.luck);
                // The old round's result must not show over the new one.
                (self.status.phase, self.pace) = (Phase::Paused, 1);
                self.wants_replay = false;
                self.awaited.take_if(|command| *command == Command::Restart);
            }
        }
        (self.round, self.reported) = (round.number, round.tick);
        (self.pacer, self.has_status) = (None, false);
        self.unsent = self.prediction.pending().len();
        if self.role == Role::Duellist {
            // The server has ended the player's pause, unless it was still on its way there.
            self.set_paused(false);
        }
    }

    fn take_status(&mut self, status: Status, clock: &Clock, now: Duration) {
        let is_new_epoch = !self.has_status || status.epoch != self.status.epoch;
        // A spectator's status comes out of a buffer, and may be older than the dropped line.
        let is_back = self.role != Role::Spectator && std::mem::take(&mut self.is_reconnecting);
        (self.status, self.status_came, self.has_status) = (status, now, true);
        match (self.role, self.status.phase.clone()) {
            (_, Phase::Over(_)) => self.restart_clock(None),
            (Role::Solo, _) => {}
            _ if !is_new_epoch => {}
            (role, Phase::Playing { from, at, countdown_ms }) => {
                let on_arrival = now.as_secs_f64() + f64::from(countdown_ms) / 1000.0;
                let at = clock.send_by(at, now).filter(|_| role == Role::Duellist);
                self.restart_clock(Some(Pacer::new(from, at.unwrap_or(on_arrival), self.rate())));
                self.release_keys();
            }
            _ => self.restart_clock(None),
        }
        if is_back && self.wants_replay {
            self.send_command(Command::Replay);
        }
        if is_back && self.role == Role::Solo {
            self.catch_server_up();
        }
    }

    /// Goes back to the confirmed game, since the server has dropped the keys that it had not applied.
    fn restart_clock(&mut self, pacer: Option<Pacer>) {
        self.prediction.rewind();
        (self.pacer, self.unsent, self.reported) = (pacer, 0, self.prediction.shown());
    }
}
