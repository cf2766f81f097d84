//! What every player does, solo or not: takes inputs, and sends them and commands to the room.

use arcade_games::{Agent, Input, Key, SeatId};
use arcade_protocol::limits::{KEYS_PER_MESSAGE, KEYS_PER_TICK};
use arcade_protocol::{Command, Inputs, LobbyCall, Tick, TimedInput};

use super::mirror::Mirror;

/// Something for the session to send.
pub(in crate::session) enum Outgoing {
    Inputs(Inputs),
    Command(Command),
    Lobby(LobbyCall),
}

#[derive(Default)]
pub(super) struct Controller {
    pub(super) agents: Vec<(SeatId, Box<dyn Agent>)>,
    pub(super) outgoing: Vec<Outgoing>,
}

impl Controller {
    /// Shows the next tick, with the inputs of the computer players.
    pub(super) fn show_next(&mut self, mirror: &mut Mirror) {
        let game = mirror.prediction.games().1;
        let agents = self.agents.iter_mut();
        let inputs: Vec<_> = agents.flat_map(|(seat, agent)| agent.inputs(game, *seat)).collect();
        inputs.into_iter().for_each(|input| take_input(mirror, input));
        mirror.show_next();
    }

    /// Sends `events`, and says that the ticks up to `through` are complete.
    pub(super) fn send_inputs(&mut self, epoch: u8, mut events: Vec<TimedInput>, through: Tick) {
        while events.len() > KEYS_PER_MESSAGE {
            let events = events.drain(..KEYS_PER_MESSAGE).collect();
            self.outgoing.push(Outgoing::Inputs(Inputs { epoch, through: Tick(0), events }));
        }
        self.outgoing.push(Outgoing::Inputs(Inputs { epoch, through, events }));
    }

    pub(super) fn send_command(&mut self, command: Command) {
        self.outgoing.push(Outgoing::Command(command));
    }
}

/// Queues `input` for the first tick that has not been shown.
pub(super) fn take_input(mirror: &mut Mirror, input: Input) {
    // A release always passes, or its key would stick.
    let is_wanted = match input.down {
        true => mirror.prediction.upcoming().count() < KEYS_PER_TICK,
        false => mirror.spec.held_keys,
    };
    if is_wanted && mirror.seats.contains(&input.seat) {
        mirror.prediction.press(input);
    }
}

/// Lets go of every key, since releases are lost while the game stands still.
pub(super) fn release_keys(mirror: &mut Mirror) {
    for seat in mirror.seats.clone() {
        Key::ALL.iter().for_each(|&key| take_input(mirror, Input::release(seat, key)));
    }
}
