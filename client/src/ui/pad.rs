//! How a game is played with fingers or a gamepad.

use arcade_games::Key;
use serde::Serialize;

/// How far a finger moves, in CSS pixels, before it steers.
const FINGER_SLACK: i32 = 14;
/// A swipe that is still near a diagonal after this distance takes the nearer way.
const SLANTED_SWIPE: i32 = 40;
/// How far a gamepad's stick leans, in percent, before it steers.
const STICK_SLACK: i32 = 45;

/// A game's controls for fingers and gamepads.
pub(crate) struct Pad {
    pub(crate) steering: Steering,
    /// Each with its label, the most used first.
    pub(crate) buttons: &'static [(&'static str, Key)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Steering {
    /// Each stroke of a moving finger is a turn.
    Swipe,
    /// A stick, whose middle is where the finger landed.
    FourWay,
    EightWay,
}

impl Steering {
    /// The keys that a gamepad's stick holds.
    pub(super) fn of_stick(self, lean: (i32, i32)) -> Vec<Key> {
        self.keys(lean, STICK_SLACK)
    }

    fn keys(self, (x, y): (i32, i32), slack: i32) -> Vec<Key> {
        let across = if x < 0 { Key::Left } else { Key::Right };
        let down = if y < 0 { Key::Up } else { Key::Down };
        let (long, short) = extents((x, y));
        match self {
            _ if long < slack => Vec::new(),
            // 5/12 is the tangent of half an eighth of a turn.
            Self::EightWay if 12 * short > 5 * long => vec![across, down],
            _ => vec![if x.abs() > y.abs() { across } else { down }],
        }
    }
}

fn extents((x, y): (i32, i32)) -> (i32, i32) {
    (x.abs().max(y.abs()), x.abs().min(y.abs()))
}

/// One finger's way over the screen.
pub(crate) struct Stroke {
    origin: (i32, i32),
    keys: Vec<Key>,
}

impl Stroke {
    pub(super) fn new(origin: (i32, i32)) -> Self {
        Self { origin, keys: Vec::new() }
    }

    /// Follows the finger, and gives the keys that it now holds.
    pub(super) fn move_to(&mut self, at: (i32, i32), steering: Steering) -> Vec<Key> {
        let offset = (at.0 - self.origin.0, at.1 - self.origin.1);
        let (keys, (long, short)) = (steering.keys(offset, FINGER_SLACK), extents(offset));
        if steering != Steering::Swipe {
            return keys;
        }
        // A thumb moves in arcs, and must not zigzag the player along a diagonal.
        let is_clear = !keys.is_empty() && 2 * long >= 3 * short;
        if is_clear || long >= SLANTED_SWIPE {
            self.origin = at;
            if is_clear || self.keys.is_empty() {
                self.keys = keys;
            }
        }
        self.keys.clone()
    }
}

#[cfg(test)]
mod tests {
    use Key::{Down, Left, Right, Up};

    use super::*;

    /// The keys that a finger holds, in turn, as it makes each move that many times.
    fn held(steering: Steering, moves: &[(i32, i32, usize)]) -> Vec<Vec<Key>> {
        let (mut stroke, mut at, mut held) = (Stroke::new((0, 0)), (0, 0), Vec::new());
        for (x, y) in moves.iter().flat_map(|&(x, y, times)| vec![(x, y); times]) {
            at = (at.0 + x, at.1 + y);
            held.push(stroke.move_to(at, steering));
        }
        held.retain(|keys| !keys.is_empty());
        held.dedup();
        held
    }

    #[test]
    fn one_swipe_turns_at_each_corner_without_lifting() {
        let u_turn = [(1, -5, 8), (-5, -1, 8), (0, 5, 8)];
        assert_eq!(held(Steering::Swipe, &u_turn), [[Up], [Left], [Down]]);
    }

    #[test]
    fn a_trembling_finger_does_not_steer_and_a_slanted_swipe_turns_once() {
        assert!(held(Steering::Swipe, &[(3, 2, 4), (-3, -2, 8)]).is_empty());
        assert_eq!(held(Steering::Swipe, &[(5, 4, 10), (4, 5, 10), (5, 4, 10)]), [[Right]]);
    }

    #[test]
    fn a_stick_goes_by_where_the_finger_landed() {
        let moves = [(20, 0, 2), (0, -20, 2), (-20, 0, 2)];
        assert_eq!(held(Steering::EightWay, &moves), [vec![Right], vec![Right, Up], vec![Up]]);
        assert_eq!(held(Steering::FourWay, &moves), [[Right], [Up]]);
    }
}
