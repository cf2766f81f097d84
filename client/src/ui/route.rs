//! The screens that others lead to without importing them, since their links run in circles.

use std::rc::Rc;

use arcade_games::Contest;
use arcade_protocol::{Replay, RoomCode, TournamentId};

use super::cabinet::Mode;
use super::server::Server;

pub(crate) enum Route {
    /// PLAY TOGETHER.
    Together,
    /// A mode's own menu.
    Mode(&'static Mode),
    /// The settings, over a paused game.
    Settings,
    /// The page of this nickname.
    Player(String),
    /// The rankings of the co-op rules of this name, from that for teams of this size.
    TeamRanking(&'static str, usize),
    Replay(Box<Replay>),
    /// A race against the player's best on this device.
    RaceBest(Contest),
    /// The player's match over its bracket, in place of any other. A solo game is kept, to be continued.
    TournamentMatch(Rc<Server>, TournamentId, RoomCode),
}
