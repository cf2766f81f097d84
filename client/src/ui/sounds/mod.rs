//! The sounds that the menus and every game share.

crate::sound::soundtrack! {
    tunes: [MENU = "menu.txt"],
    effects: [
        MENU_MOVE, MENU_CHOOSE, MENU_BACK, REFUSE, TYPE, COUNT, GO, WIN, LOSE, DRAW, NEW_BEST,
        ACHIEVEMENT, CRASH, CLICK, COIN, DOORBELL,
    ],
}
