//! The parts that screens are made of, which give them one look.

mod award;
mod cards;
mod chrome;
mod confetti;
mod demo;
mod field;
mod game_menu;
mod hints;
mod item;
mod list;
mod medals;
mod menu;
mod message;
mod notice;
mod qr;
mod question;
mod rows;
mod story;
mod tabs;
mod toasts;

pub(crate) use self::award::{Awards, draw_badge};
pub(crate) use self::cards::{Card, Cursor, draw_cards, draw_picks};
pub(crate) use self::chrome::{
    dialog, draw_crowd, figure, page, page_over_demo, panel, status, text_dialog,
};
pub(crate) use self::confetti::confetti;
pub(crate) use self::demo::Demo;
pub(crate) use self::field::{Field, Prompt};
pub(crate) use self::game_menu::{GameMenu, draw_about, shade_for_menu};
pub(crate) use self::hints::{Hints, PASTE_KEYS, keycap};
pub(crate) use self::item::{Item, ItemId};
pub(crate) use self::list::{ListRow, show_list};
pub(crate) use self::medals::{draw_medal, draw_target, medal_of, medal_progress};
pub(crate) use self::menu::{Menu, OFF_SCREEN, button, cycled, wrapped};
pub(crate) use self::message::Message;
pub(crate) use self::notice::{answer_or_notice, notice};
pub(crate) use self::qr::Qr;
pub(crate) use self::question::QuestionDialog;
pub(crate) use self::rows::TableRows;
pub(crate) use self::story::Story;
pub(crate) use self::tabs::{tab_bar, tabs};
pub(crate) use self::toasts::Toasts;
