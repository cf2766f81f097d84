//! The screens that belong to no one game.

mod achievements;
mod download;
mod invite;
mod keys;
mod late_name;
mod live;
mod message;
mod nickname;
mod pairing;
mod prologue;
mod replay;
mod saves;
mod server;
mod settings;
mod tables;
mod title;

pub(crate) use self::download::ReplayDownload;
pub(crate) use self::invite::InvitePrompt;
pub(crate) use self::message::Message;
pub(crate) use self::nickname::NicknamePrompt;
pub(crate) use self::prologue::Prologue;
pub(crate) use self::replay::ReplayViewer;
pub(crate) use self::saves::Saves;
pub(crate) use self::server::ServerChoice;
pub(crate) use self::settings::SettingsPage;
pub(crate) use self::tables::Tables;
pub(crate) use self::title::Title;
