//! A party's lobby.

mod cards;
mod menu;
mod view;

pub(super) use self::view::LobbyView;
