//! Star Trek's sounds.

pub(super) use crate::ui::sounds::{CLICK, MENU_MOVE};

crate::sound::soundtrack! {
    tunes: [THEME = "theme.txt", BATTLE = "battle.txt", SORTIE = "sortie.txt"],
    effects: [LASER, BLAST, EXPLOSION, RAM, UNCLOAK, RESCUE, LEVEL_UP, POWER_LOW, POWER_OUT, REROUTE, RECHARGE, GLANCE, TORPEDO, CHARGE, LANCE, MAYDAY, POD_LOST, BOSS],
}
