//! Fetching a run's replay from the home server, to watch it.

use arcade_protocol::v2::Response;
use arcade_protocol::{Replay, Request, RunId};

use super::ReplayViewer;
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, notice, page};
use crate::ui::{Screen, Ui};

pub(crate) struct ReplayDownload {
    run: RunId,
    /// Whose run it is, if that is known.
    player: Option<String>,
    query: Query,
}

impl ReplayDownload {
    pub(crate) fn new(run: RunId, player: Option<String>) -> Self {
        Self { run, player, query: Query::default() }
    }
}

impl Screen for ReplayDownload {
    fn appear(&mut self, ui: &mut Ui) {
        self.query.ask(ui, Request::Replay(self.run));
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some(Response::Replay(file)) = self.query.answer(ui) {
            match Replay::from_bytes(&file) {
                Ok(replay) => {
                    return ui.replace(ReplayViewer::new(ui.cabinets, replay, self.player.take()));
                }
                Err(why) => self.query.error = Some(format!("The replay cannot be played: {why}.")),
            }
        }
        let area = page(ui, "REPLAY", ui.hues().gold);
        if let Some(error) = &self.query.error {
            ui.output.title = format!("replay - error - {error}");
        }
        notice(ui, area, &self.query, "");
        Hints::bar(ui).back(ui);
    }
}
