//! NIGHTMARE's sounds.

pub(super) use crate::ui::sounds::{CLICK, COIN};

crate::sound::soundtrack! {
    tunes: [THEME = "theme.txt", DEPTHS = "depths.txt", HUNTED = "hunted.txt"],
    effects: [
        STEP, BUMP, PUSH, PICKUP, SHOT, HIT, KILL, CRUMBLE, HURT, SHIELD, AIM, ENEMY_SHOT,
        CREAK, KEY, UNLOCK, WAKING, TREAD, SHRIEK, STAIRS,
    ],
}
