//! Fetching a replay, to watch it or to race its ghost.

use std::rc::Rc;

use arcade_games::{Contest, Record};
use arcade_protocol::{MatchId, NamedRun, Replay, RunId, printable};

use super::replay::ReplayViewer;
use crate::session::Failure;
use crate::ui::play::{GhostRun, Launch, MatchScreen, StoredGhost};
use crate::ui::widgets::{Hints, answer_or_notice, notice, page};
use crate::ui::{Query, Screen, Server, Ui, requests};

pub(crate) struct ReplayDownload {
    query: Query<Vec<u8>>,
    own: Option<StoredGhost>,
    /// Why the file is of no use.
    error: Option<String>,
    purpose: Purpose,
}

enum Purpose {
    /// With its player, whom a run's replay does not name.
    Watch(Option<String>),
    Race(String, Record),
}

impl ReplayDownload {
    fn new(query: Query<Vec<u8>>, purpose: Purpose) -> Self {
        Self { query, own: None, error: None, purpose }
    }

    pub(crate) fn of_run(server: &Rc<Server>, run: RunId, player: Option<String>) -> Self {
        Self::new(server.ask(requests::replay(run)), Purpose::Watch(player))
    }

    pub(crate) fn of_match(server: &Rc<Server>, id: MatchId) -> Self {
        Self::new(server.ask(requests::match_replay(id)), Purpose::Watch(None))
    }

    pub(super) fn to_race(server: &Rc<Server>, run: &NamedRun) -> Self {
        let purpose = Purpose::Race(printable(&run.nickname), run.record.clone());
        Self::new(server.ask(requests::replay(run.id)), purpose)
    }

    /// To race the player's best on this device.
    pub(crate) fn of_own_best(ui: &mut Ui, contest: Contest) -> Self {
        let record = ui.logbook.bests.get(contest.0).cloned().unwrap_or_default();
        let purpose = Purpose::Race("Your best".into(), record);
        Self { own: Some(StoredGhost::read(ui, contest)), ..Self::new(Query::default(), purpose) }
    }

    fn open(&self, ui: &mut Ui, file: &[u8]) -> Result<(), String> {
        let replay = Replay::from_bytes(file)
            .map_err(|why| format!("The replay cannot be played: {why}."))?;
        match &self.purpose {
            Purpose::Watch(player) => {
                ui.replace(ReplayViewer::new(ui.cabinets, replay, player.clone()))
            }
            Purpose::Race(name, record) => {
                let ghost = GhostRun { name: name.clone(), record: record.clone(), replay };
                ui.replace(MatchScreen::new(Launch::race(ghost)));
            }
        }
        Ok(())
    }
}

impl Screen for ReplayDownload {
    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "REPLAY", ui.hues().gold);
        let file = match &self.error {
            Some(why) => {
                notice(ui, area, why, None);
                None
            }
            None => answer_or_notice(ui, area, &mut self.query).cloned().map(Ok),
        };
        if let Some(file) = file.or_else(|| self.own.as_ref()?.take()) {
            self.error = file.and_then(|file| self.open(ui, &file)).err();
        }
        if let Some(error) = self.error.clone().or(self.query.failure().map(Failure::to_string)) {
            ui.output.title = format!("replay - error - {error}");
        }
        Hints::bar(ui).back(ui);
    }
}
