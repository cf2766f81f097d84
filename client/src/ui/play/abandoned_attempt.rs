//! Entering a daily's try in its ranking, when RESTART or EXIT has ended it with no result screen.

use std::rc::Rc;

use arcade_protocol::{BoardId, Occasion, RunRank, Shelf};

use crate::session::Play;
use crate::ui::{Query, Server, Ui, requests};

/// The table that the match in `play` counts for, while it is a daily's attempt with no result yet.
pub(super) fn open_attempt(play: &Play) -> Option<BoardId> {
    let Occasion::Daily(day) = play.state().occasion else { return None };
    let is_open = play.state().ranked && play.result().is_none() && !play.seat_ids().is_empty();
    Some(BoardId { layout: play.spec().board.filter(|_| is_open)?, daily: Some(day) })
}

/// Finds the try's run on the player's shelf, and gives it their nickname.
pub(super) struct AbandonedAttempt {
    server: Rc<Server>,
    board: String,
    nickname: String,
    shelf: Query<Shelf>,
    rank: Query<RunRank>,
}

impl AbandonedAttempt {
    /// `None` for a player with no nickname.
    pub(super) fn new(ui: &Ui, server: &Rc<Server>, board: BoardId) -> Option<Self> {
        let (nickname, board) = (ui.settings().nickname.clone()?, board.to_string());
        let (shelf, rank) = (server.ask(requests::shelf()), Query::default());
        Some(Self { server: server.clone(), board, nickname, shelf, rank })
    }

    /// True once there is nothing more to wait for.
    pub(super) fn update(&mut self, ui: &mut Ui) -> bool {
        let shelf = self.shelf.take();
        if let Some(Ok(shelf)) = &shelf
            && let Some(unnamed) = shelf.unnamed.iter().find(|it| it.board == self.board)
        {
            self.rank = self.server.ask(requests::name_run(unnamed.run, self.nickname.clone()));
        }
        match (shelf, self.rank.take()) {
            (Some(Err(why)), _) | (_, Some(Err(why))) => {
                ui.warn(format!("Your try waits under DAILY. {why}"))
            }
            (_, Some(Ok(placed))) => {
                ui.tell(format!("Your try at the daily: rank {}.", placed.rank))
            }
            _ => {}
        }
        !self.shelf.is_open() && !self.rank.is_open()
    }
}
