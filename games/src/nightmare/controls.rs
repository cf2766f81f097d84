//! Turns key events into the steps and shots that the player means.

use serde::{Deserialize, Serialize};

use crate::{Direction, Input, Key};

/// How long a key is down before it counts as held, and no longer as a tap: 200 ms.
const HOLD_TICKS: u8 = 6;
const MAX_QUEUED_STEPS: usize = 3;

/// The keys that are down, and the presses that wait for their turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The directions whose keys are down, newest last.
    pub held: Vec<Direction>,
    /// Ticks since a direction was pressed, up to 255.
    pub since_press: u8,
    /// A step for each press that has not had one yet, oldest first.
    pub steps: Vec<Direction>,
    /// Whether the fire key is down. It must come up between two shots.
    pub fire_held: bool,
    /// A shot that waits for the gun, aimed as the player faced when they fired.
    pub shot: Option<Direction>,
}

impl Controls {
    /// Takes in one event. A press of a key that is down, or a release of one that is up, does
    /// nothing.
    pub(crate) fn read(&mut self, event: Input, facing: &mut Direction) {
        if event.key == Key::Fire {
            if event.down && !self.fire_held {
                self.shot = Some(*facing);
            }
            self.fire_held = event.down;
        }
        let Some(way) = Direction::of_key(event.key) else { return };
        if !event.down {
            self.held.retain(|&held| held != way);
        } else if !self.held.contains(&way) {
            self.held.push(way);
            self.since_press = 0;
            *facing = way;
            if self.steps.len() < MAX_QUEUED_STEPS {
                self.steps.push(way);
            }
        }
    }

    /// Takes the oldest press that has not had its step.
    pub(crate) fn take_step(&mut self) -> Option<Direction> {
        (!self.steps.is_empty()).then(|| self.steps.remove(0))
    }

    /// The way that a held key keeps the player walking.
    pub(crate) fn walking(&self) -> Option<Direction> {
        self.held.last().copied().filter(|_| self.since_press >= HOLD_TICKS)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_first = |(index, way)| !self.held[..index].contains(way);
        self.steps.len() <= MAX_QUEUED_STEPS && self.held.iter().enumerate().all(is_first)
    }
}
