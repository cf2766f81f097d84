//! Telling a room's clients of its steps.
//!
//! Sending costs far more than stepping, and a player has already predicted any step that holds only
//! their own punctual keys. So such steps are batched with the next one that the player could not
//! predict. Spectators and JSON clients get each step at once.

use std::time::Duration;

use arcade_games::{Input, SeatId};
use arcade_protocol::limits::STEPS_PER_DELTA;
use arcade_protocol::{Checksum, Delta, Echo, ServerMessage, ServerTime, Tick};
use smallvec::SmallVec;

use super::core::RoomCore;
use super::member::{Member, Presence};
use crate::ConnectionId;
use crate::context::Context;

/// How often a client can check its state.
const CHECKSUM_SECONDS: u32 = 5;
/// The longest batch. Each step reveals luck, so a longer one would leave a client too little to
/// predict through a stall with.
const MAX_BATCH_MS: u32 = 700;

/// What one player has yet to be sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Unsent {
    steps: u8,
    checksum: bool,
}

type Recipients = SmallVec<[ConnectionId; SeatId::MAX]>;

impl Member {
    fn has_predicted(&self, inputs: &[Input], tick: Tick) -> bool {
        let is_own = |input: &Input| self.seats.contains(&input.seat) && !input.key.is_room_key();
        inputs.is_empty() || (inputs.iter().all(is_own) && !self.grace.is_mispredicting(tick))
    }
}

impl RoomCore {
    /// Tells of the step that has just been played. `rate` is the ticks in a second of real time.
    pub(super) fn broadcast_step(
        &mut self,
        inputs: &[Input],
        is_news: bool,
        rate: u32,
        cx: &mut Context,
    ) {
        self.recording.reveal(self.horizon());
        let (tick, most) =
            (self.tick(), STEPS_PER_DELTA.min((self.rate() * MAX_BATCH_MS / 1000) as usize));
        let is_checked = tick.0.is_multiple_of(CHECKSUM_SECONDS * rate);
        let players = self.members.iter().filter_map(Member::recipient);
        let others = players.filter(|to| !to.has_rules).chain(self.spectators.iter().copied());
        cx.send(others.clone().filter(|to| to.has_rules).map(|to| to.id), || self.delta(1));
        self.send_snapshot(others.filter(|to| is_checked || !to.has_rules).map(|to| to.id), cx);
        for member in &mut self.members {
            if let Presence::Connected { to, unsent, .. } = &mut member.presence
                && to.has_rules
            {
                *unsent =
                    Unsent { steps: unsent.steps + 1, checksum: unsent.checksum || is_checked };
            }
        }
        self.send_unsent(cx, |member, steps| {
            is_news || !(1..most).contains(&steps.into()) || !member.has_predicted(inputs, tick)
        });
    }

    /// Sends the steps that wait. It comes before any other news of the room.
    pub(super) fn flush(&mut self, cx: &mut Context) {
        self.send_unsent(cx, |_, steps| steps > 0);
    }

    pub(super) fn send_snapshot(
        &self,
        to: impl IntoIterator<Item = ConnectionId>,
        cx: &mut Context,
    ) {
        let (tick, game) = (self.tick(), self.recording.game());
        cx.send(to, || ServerMessage::Snapshot { tick, game: Box::new(game.clone()) });
    }

    /// Sends what waits to each player who `is_due` with so many steps, and answers their probe.
    fn send_unsent(&mut self, cx: &mut Context, is_due: impl Fn(&Member, u8) -> bool) {
        // Players who get the same steps share one encoding of them.
        let mut groups = SmallVec::<[(Unsent, Recipients); 2]>::new();
        for member in &mut self.members {
            let Presence::Connected { to, unsent, .. } = member.presence else { continue };
            if !is_due(member, unsent.steps) {
                continue;
            }
            if let Some((probe, arrived)) = member.take_probe() {
                let echo = echo(probe, arrived, cx.now);
                cx.send([to.id], || ServerMessage::Echo(echo));
            }
            member.forget_unsent();
            match groups.iter_mut().find(|(other, _)| *other == unsent) {
                Some((_, recipients)) => recipients.push(to.id),
                None => groups.extend((unsent.steps > 0).then(|| (unsent, [to.id][..].into()))),
            }
        }
        for (Unsent { steps, checksum }, to) in groups {
            cx.send(to.iter().copied(), || self.delta(steps));
            let sum = || ServerMessage::Checksum(Checksum::of(self.tick(), self.recording.game()));
            cx.send(to.into_iter().filter(|_| checksum), sum);
        }
    }

    /// The last so many `steps`.
    fn delta(&self, steps: u8) -> ServerMessage {
        let before = Tick(self.tick().0 - u32::from(steps));
        let inputs = self.recording.replay().inputs_after(before).iter();
        ServerMessage::Delta(Delta {
            luck: self.recording.last_revealed(steps.into()).collect(),
            inputs: inputs.map(|it| (it.tick.since(before + 1) as u8, it.input)).collect(),
        })
    }
}

/// The answer at `now` to a probe.
pub(crate) fn echo(probe: u8, arrived: Duration, now: Duration) -> Echo {
    let held_ms = now.saturating_sub(arrived).as_millis().try_into().unwrap_or(u8::MAX);
    Echo { probe, arrived: ServerTime::at(arrived), held_ms }
}
