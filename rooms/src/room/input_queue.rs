//! One client's inputs, while they wait for their ticks.

use std::collections::VecDeque;

use arcade_games::{Input, SeatId};
use arcade_protocol::limits::KEYS_PER_TICK;
use arcade_protocol::{Inputs, Refusal, Shown, Tick, TimedInput};

#[derive(Default)]
pub(super) struct InputQueue {
    /// In the order sent.
    events: VecDeque<TimedInput>,
    /// The tick through which the client has called its inputs complete.
    pub(super) through: Tick,
    /// In a co-op game: what its screen showed at the ticks that are yet to be played.
    pub(super) shown: VecDeque<Shown>,
    /// Whether the client has been sent a step in this epoch, so that lockstep waits for it.
    pub(super) has_seen_step: bool,
}

impl InputQueue {
    /// Takes the inputs of a client with `seats`, in a match at `tick` whose luck is known for
    /// `horizon` ticks more.
    pub(super) fn push(
        &mut self,
        inputs: Inputs,
        seats: &[SeatId],
        tick: Tick,
        horizon: u32,
    ) -> Result<(), Refusal> {
        // A client stamps the tick after the last that it could show.
        let (furthest, most) = (tick + horizon + 1, KEYS_PER_TICK * (horizon as usize + 1));
        let Inputs { through, events, .. } = inputs;
        let fault = if events.iter().any(|event| !seats.contains(&event.input.seat)) {
            "are for a seat that is not yours"
        } else if events.iter().any(|event| event.input.key.is_room_key()) {
            "name a key that only the server presses"
        } else if through > furthest || events.iter().any(|event| event.tick > furthest) {
            "are stamped too far ahead"
        } else if self.events.len() + events.len() > most {
            "come faster than the game can take them"
        } else {
            self.events.extend(events);
            self.through = self.through.max(through);
            return Ok(());
        };
        Err(Refusal::Invalid(format!("The key events {fault}.")))
    }

    /// Whether lockstep may go on from `tick`.
    pub(super) fn has_answered(&self, tick: Tick) -> bool {
        !self.has_seen_step || self.through > tick
    }

    /// The inputs that are due at `tick`, late ones included.
    pub(super) fn due(&self, tick: Tick) -> impl Iterator<Item = Input> {
        let due = self.events.iter().take(KEYS_PER_TICK).take_while(move |it| it.tick <= tick);
        due.map(|event| event.input)
    }

    /// Takes them out.
    pub(super) fn take_due(&mut self, tick: Tick) -> impl Iterator<Item = Input> {
        self.events.drain(..self.due(tick).count()).map(|event| event.input)
    }

    /// Whether one of them was meant for an earlier tick.
    pub(super) fn has_late(&self, tick: Tick) -> bool {
        self.events.front().is_some_and(|event| event.tick < tick)
    }

    /// Whether another press has come behind the input at `index`.
    pub(super) fn has_press_after(&self, index: usize) -> bool {
        self.events.iter().skip(index + 1).any(|event| event.input.down)
    }

    /// Makes an input harmless. It stays, since a client counts the inputs that steps confirm.
    pub(super) fn make_release(&mut self, index: usize) {
        self.events[index].input.down = false;
    }
}
