//! The parts that screens are made of, which give them one look.

mod award;
mod cards;
mod chrome;
mod confetti;
mod field;
mod game_menu;
mod hints;
mod list;
mod medals;
mod menu;
mod qr;
mod rows;
mod story;
mod toasts;

pub(super) use self::award::{Awards, draw_award, draw_badge};
pub(crate) use self::cards::{Card, draw_cards};
pub(crate) use self::chrome::{
    dialog, draw_crowd, notice, page, page_over_demo, panel, tab_bar, tabs,
};
pub(crate) use self::confetti::confetti;
pub(crate) use self::field::Field;
pub(crate) use self::game_menu::GameMenu;
pub(super) use self::game_menu::{about, shade_for_menu};
pub(crate) use self::hints::{Hints, keycap};
pub(crate) use self::list::{ListRow, show_list};
pub(crate) use self::medals::{draw_medal, draw_target, medal_of, medal_progress};
pub(crate) use self::menu::{Cursor, Item, Menu, button, cycled, wrapped};
pub(crate) use self::qr::Qr;
pub(crate) use self::rows::TableRows;
pub(crate) use self::story::{Story, StoryPage};
pub(crate) use self::toasts::Toasts;
