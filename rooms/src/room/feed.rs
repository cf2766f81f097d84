//! Telling a room's clients of its steps.
//!
//! Sending costs far more than stepping, and a player has foreseen any step in which nothing new
//! happened. So for them such steps wait, and share a packet. Everybody else gets each at once.

use std::time::Duration;

use arcade_games::{Input, Luck};
use arcade_protocol::limits::STEPS_PER_DELTA;
use arcade_protocol::v2::{Checksum, Delta};
use arcade_protocol::{Echo, ServerMessage, ServerTime};

use super::member::{Member, Recipient};
use super::series::Series;
use crate::ConnectionId;
use crate::context::Context;

/// How often a client can check its state.
const CHECK_SECONDS: u32 = 5;
/// The least that a player gets. What waits is missing from the luck that carries them over a stall.
const DELTAS_PER_SECOND: u32 = 2;

/// What the players have yet to be sent.
#[derive(Default)]
pub(super) struct Unsent {
    luck: Vec<Luck>,
    checksum: bool,
}

impl Series {
    /// Tells of the step that has just been played. `rate` is the ticks in a second of real time.
    pub(super) fn tell_step(
        &mut self,
        inputs: &[Input],
        is_news: bool,
        rate: u32,
        cx: &mut Context,
    ) {
        let luck = self.recording.reveal(self.horizon());
        let is_checked = self.tick().0.is_multiple_of(CHECK_SECONDS * rate);
        let players = self.members.iter().filter_map(Member::recipient);
        let others = players.filter(|to| !to.takes_runs()).chain(self.spectators.iter().copied());
        let delta = || ServerMessage::Delta(Delta { luck: vec![luck], inputs: inputs.to_vec() });
        cx.send(others.clone().filter(|to| to.has_rules).map(|to| to.id), delta);
        self.send_snapshot(others.filter(|to| is_checked || !to.has_rules).map(|to| to.id), cx);
        self.answer_probes(|to| !to.takes_runs(), cx);

        self.unsent.luck.push(luck);
        self.unsent.checksum |= is_checked;
        let most = STEPS_PER_DELTA.min((rate / DELTAS_PER_SECOND) as usize);
        if is_news || !inputs.is_empty() || self.unsent.luck.len() >= most {
            self.send_run(inputs, None, cx);
        }
    }

    /// Sends the steps that wait, to all but `except`. It comes before any other news of the room.
    pub(super) fn flush(&mut self, except: Option<ConnectionId>, cx: &mut Context) {
        if !self.unsent.luck.is_empty() {
            self.send_run(&[], except, cx);
        }
    }

    pub(super) fn send_snapshot(
        &self,
        to: impl IntoIterator<Item = ConnectionId>,
        cx: &mut Context,
    ) {
        let (tick, game) = (self.tick(), self.recording.game());
        cx.send(to, || ServerMessage::Snapshot { tick, game: Box::new(game.clone()) });
    }

    fn send_run(&mut self, inputs: &[Input], except: Option<ConnectionId>, cx: &mut Context) {
        let Unsent { luck, checksum } = std::mem::take(&mut self.unsent);
        let players = self.members.iter().filter_map(Member::recipient);
        let to = players.filter(|to| to.takes_runs() && Some(to.id) != except).map(|to| to.id);
        cx.send(to.clone(), || ServerMessage::Delta(Delta { luck, inputs: inputs.to_vec() }));
        if checksum {
            cx.send(to, || {
                ServerMessage::Checksum(Checksum::of(self.tick(), self.recording.game()))
            });
        }
        self.answer_probes(Recipient::takes_runs, cx);
    }

    /// Answers the probes that have waited to share a packet with a step.
    fn answer_probes(&mut self, is_sent_to: fn(Recipient) -> bool, cx: &mut Context) {
        for member in self.members.iter_mut().filter(|it| it.recipient().is_some_and(is_sent_to)) {
            if let Some((probe, arrived)) = member.take_probe() {
                let echo = echo(probe, arrived, cx.now);
                cx.send(member.connection(), || ServerMessage::Echo(echo));
            }
        }
    }
}

/// The answer at `now` to a probe.
pub(crate) fn echo(probe: u8, arrived: Duration, now: Duration) -> Echo {
    let held_ms = now.saturating_sub(arrived).as_millis().try_into().unwrap_or(u8::MAX);
    Echo { probe, arrived: ServerTime::at(arrived), held_ms }
}
