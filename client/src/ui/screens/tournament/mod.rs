//! Tournaments: their list, and each one's page.

mod list;
mod menu;
mod page;
mod tree;

pub(crate) use self::list::Tournaments;
pub(crate) use self::page::TournamentPage;
