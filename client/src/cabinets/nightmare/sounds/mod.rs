//! NIGHTMARE's sounds.

pub(super) use crate::ui::sounds::{CLICK, COIN};

crate::sound::soundtrack! {
    tunes: [THEME = "theme.txt"],
    effects: [
        STEP, BUMP, PUSH, PICKUP, SHOT, HIT, KILL, CRUMBLE, HURT, SHIELD, AIM, ENEMY_SHOT,
    ],
}
