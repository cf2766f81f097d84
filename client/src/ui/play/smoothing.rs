//! Hides the jumps that corrections make: a body is drawn where it was, and glides to where it is.

use arcade_games::team::{Body, Position};

use crate::draw::Point;

/// The time in which an offset shrinks to a third. Little of it is left after 200 ms.
const FADE_SECONDS: f32 = 0.07;
/// In pixels. A longer jump is to another wave or floor, and a shorter offset does not show.
const LONGEST: f32 = 96.0;
const SHORTEST: f32 = 0.3;

#[derive(Default)]
pub(super) struct Smoothing {
    pub(super) offsets: Vec<(Body, Point)>,
}

impl Smoothing {
    /// Fades the offsets by `seconds`, and takes in the `jumps` since.
    pub(super) fn follow(&mut self, jumps: Vec<(Body, Position)>, seconds: f32) {
        let left = (-seconds / FADE_SECONDS).exp();
        self.offsets.iter_mut().for_each(|(_, offset)| *offset = *offset * left);
        for (body, (x, y)) in jumps {
            let back = Point::new(x as f32, y as f32) * (-1.0 / 256.0);
            match self.offsets.iter_mut().find(|it| it.0 == body) {
                Some((_, offset)) => *offset = *offset + back,
                None => self.offsets.push((body, back)),
            }
        }
        self.offsets.retain(|(_, it)| (SHORTEST..LONGEST).contains(&it.x.hypot(it.y)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_is_undone_at_once_and_made_up_within_a_third_of_a_second() {
        let mut smoothing = Smoothing::default();
        smoothing
            .follow(vec![(Body::Enemy(1), (20 * 256, 0)), (Body::Enemy(2), (0, 300 * 256))], 0.0);
        assert_eq!(smoothing.offsets, [(Body::Enemy(1), Point::new(-20.0, 0.0))]);
        for _ in 0..20 {
            let before = smoothing.offsets.first().map_or(0.0, |it| it.1.x);
            smoothing.follow(Vec::new(), 1.0 / 60.0);
            assert!(smoothing.offsets.first().map_or(0.0, |it| it.1.x) - before < 5.0);
        }
        assert!(smoothing.offsets.is_empty());
    }
}
