//! Fetching a replay, to watch it or to race its ghost.

use arcade_games::{Contest, Record};
use arcade_protocol::{
    MatchId, NamedRun, Replay, Request, Response, RunId, ServerAddress, printable,
};

use super::ReplayViewer;
use crate::ui::play::{GhostRun, Launch, MatchScreen, StoredGhost};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, notice, page};
use crate::ui::{Screen, Ui};

pub(crate) struct ReplayDownload {
    query: Query,
    own: Option<StoredGhost>,
    purpose: Purpose,
}

enum Purpose {
    /// With its player, whom a run's replay does not name.
    Watch(Option<String>),
    Race(String, Record),
}

impl ReplayDownload {
    fn new(query: Query, purpose: Purpose) -> Self {
        Self { query, own: None, purpose }
    }

    /// `None` is this computer.
    pub(crate) fn of_run(
        ui: &mut Ui,
        server: Option<ServerAddress>,
        run: RunId,
        player: Option<String>,
    ) -> Self {
        Self::new(Query::at(ui, server, &[Request::Replay(run)]), Purpose::Watch(player))
    }

    pub(crate) fn of_match(ui: &mut Ui, id: MatchId) -> Self {
        Self::new(Query::new(ui, &[Request::MatchReplay(id)]), Purpose::Watch(None))
    }

    pub(super) fn to_race(ui: &mut Ui, server: Option<ServerAddress>, run: &NamedRun) -> Self {
        let purpose = Purpose::Race(printable(&run.nickname), run.record.clone());
        Self::new(Query::at(ui, server, &[Request::Replay(run.id)]), purpose)
    }

    /// To race the player's best on this device.
    pub(crate) fn of_own_best(ui: &mut Ui, contest: Contest) -> Self {
        let record = ui.logbook.bests.get(contest.0).cloned().unwrap_or_default();
        let purpose = Purpose::Race("Your best".into(), record);
        Self { query: Query::default(), own: Some(StoredGhost::read(ui, contest)), purpose }
    }

    fn file(&mut self, ui: &mut Ui) -> Option<Result<Vec<u8>, String>> {
        match self.query.answer(ui) {
            Some(Response::Replay(file)) => Some(Ok(file)),
            _ => self.own.as_ref()?.take(),
        }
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
        match self.file(ui).map(|file| self.open(ui, &file?)) {
            Some(Ok(())) => return,
            Some(Err(why)) => self.query.error = Some(why),
            None => {}
        }
        let area = page(ui, "REPLAY", ui.hues().gold);
        if let Some(error) = &self.query.error {
            ui.output.title = format!("replay - error - {error}");
        }
        notice(ui, area, &self.query, "");
        Hints::bar(ui).back(ui);
    }
}
