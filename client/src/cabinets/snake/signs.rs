//! What lies on the boards of every mode, for help and for the key at the start.

use arcade_games::party::Plan;

use super::SPRITES;
use super::board::Board;
use crate::cabinets::legend::{ABOVE_HINTS, BoardKey, Sign};
use crate::draw::{Canvas, Look};
use crate::ui::Scene;

macro_rules! sign {
    ($sprite:literal, $tint:ident, $brief:literal, $about:literal) => {
        Sign {
            figure: |canvas, (x, y)| {
                canvas.sprite(x, y, SPRITES.get($sprite), Look::tinted(canvas.hues.$tint))
            },
            brief: $brief,
            about: $about,
        }
    };
}

pub(super) const GRADE: Sign =
    sign!("grade", red, "steal to grow", "Steal an A+ to score 1 and to grow by 1.");
pub(super) const CRASH: Sign = sign!(
    "crash",
    red,
    "avoid edges and snakes",
    "The edge and any snake's body are deadly. The cell that a tail is leaving is safe."
);
pub(super) const BOOST: Sign =
    sign!("grade", red, "buys a boost", "An A+ pays for a leaping boost.");
pub(super) const VENT: Sign =
    sign!("vent", green, "teleport", "A vent leads to the other one of its colour.");
pub(super) const GHOST: Sign =
    sign!("ghost", red, "pass through", "A ghost passes through snakes.");
pub(super) const BELL: Sign = sign!("bell", red, "freeze others", "A bell freezes everybody else.");
pub(super) const TORCH: Sign = sign!("torch", red, "light", "A torch is safe in the dark.");
pub(super) const EXAM: Sign = sign!(
    "exam",
    red,
    "worth five A+",
    "An exam paper scores 50 times the combo. Like every prize, it is gone when its ring is."
);
pub(super) const TEACHER: Sign = sign!(
    "teacher",
    cyan,
    "keep away",
    "Keep your head off a teacher and out of their torch. Brushing past one, or a leap, raises \
     the combo: once for each A+."
);
pub(super) const DOOR: Sign = sign!(
    "door",
    green,
    "the way out",
    "The door opens when you have enough A+. Be out before the bell, with as much as you dare."
);

/// The key for a furnished room, clear of its furniture and its vents.
pub(super) fn room_key(
    canvas: &mut Canvas,
    scene: &Scene,
    seconds: f32,
    (board, plan): (Board, &Plan),
    signs: impl FnOnce() -> Vec<Sign>,
) -> BoardKey {
    let with_vent = || {
        let vent = plan.cells().any(|cell| plan.is_vent(cell)).then_some(VENT);
        signs().into_iter().chain(vent).collect()
    };
    let mut key = BoardKey::new(canvas, scene, seconds, ABOVE_HINTS, with_vent);
    key.avoid(plan.cells().filter(|&cell| !plan.is_floor(cell)).map(|cell| board.square(cell)));
    key
}
