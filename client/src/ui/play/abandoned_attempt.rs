//! Entering a daily's attempt in its table, when RESTART or EXIT has ended it with no result screen.

use arcade_protocol::{BoardId, Occasion, Request, Response};

use crate::draw::{DIM, Style};
use crate::session::{Play, Purpose};
use crate::ui::remote::{CallError, Remote};
use crate::ui::widgets::{Hints, page};
use crate::ui::{Screen, Ui};

/// The table that the match in `play` counts for, while it is a daily's attempt with no result yet.
pub(super) fn open_attempt(play: &Play) -> Option<BoardId> {
    let Occasion::Daily(day) = play.state().occasion else { return None };
    let is_open = play.state().ranked && play.result().is_none() && !play.seat_ids().is_empty();
    Some(BoardId { layout: play.spec().board.filter(|_| is_open)?, daily: Some(day) })
}

/// Finds the attempt's run on the player's shelf, and gives it their nickname.
pub(super) struct AbandonedAttempt {
    remote: Remote,
    board: BoardId,
    pub(super) nickname: String,
    is_done: bool,
}

impl AbandonedAttempt {
    /// The server must have ended the attempt by the time that it hears from `remote`.
    pub(super) fn new(ui: &Ui, mut remote: Remote, board: BoardId, nickname: String) -> Self {
        remote.session.request(Request::Shelf);
        remote.start(ui);
        Self { remote, board, nickname, is_done: false }
    }

    /// True once there is nothing more to wait for.
    pub(super) fn advance(&mut self, ui: &mut Ui) -> bool {
        for reply in self.remote.pump(ui) {
            match reply {
                Ok(Response::Shelf(shelf)) => {
                    let board = self.board.to_string();
                    let Some(unnamed) = shelf.unnamed.iter().find(|it| it.board == board) else {
                        self.is_done = true;
                        continue;
                    };
                    let (run, nickname) = (unnamed.run, self.nickname.clone());
                    self.remote.session.request(Request::Name { run, nickname });
                }
                Ok(Response::Placed(run_rank)) => {
                    ui.tell(format!("Your try at the daily: rank {}.", run_rank.rank));
                    self.is_done = true;
                }
                Err(CallError {
                    purpose: Some(Purpose::Request(Request::Shelf | Request::Name { .. })),
                    why,
                }) => {
                    ui.warn(format!("Your try waits under DAILY. {why}"));
                    self.is_done = true;
                }
                // Replies to the match's own requests can still come.
                _ => {}
            }
        }
        self.remote.flush();
        self.is_done
    }
}

/// After EXIT it stands in for the match, so that the screen below finds the attempt entered.
impl Screen for AbandonedAttempt {
    fn update(&mut self, ui: &mut Ui) {
        self.advance(ui);
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "", ui.hues().gold).centred(560, 60);
        ui.output.title = "daily - entering your try".into();
        ui.canvas.paragraph(area, "Entering your try…", Style::medium(DIM).centred());
        if self.is_done { ui.pop() } else { Hints::bar(ui).back(ui) }
    }
}
