//! Entering a run that was finished last time, and never got its nickname.

use arcade_games::{Column, Contest};
use arcade_protocol::{BoardId, UnnamedRun};

use crate::draw::{Style, TEXT};
use crate::ui::play::{RunTargets, Scorecard};
use crate::ui::widgets::{Hints, Menu, button, page};
use crate::ui::{Screen, Ui, Verdict};

pub(super) struct UnnamedRunPage {
    /// The title of the run's ranking.
    ranking: String,
    card: Scorecard,
}

impl UnnamedRunPage {
    pub(super) fn new(ui: &mut Ui, run: &UnnamedRun) -> Self {
        let board = BoardId::find(&run.board);
        let columns = board.map_or(&[Column::Score][..], |board| board.layout.columns);
        let game = board.and_then(|board| board.layout.title.split(':').next());
        let verdict = Verdict::of(&game.unwrap_or("A RUN").to_uppercase(), &run.record, columns);
        let server = ui.home_server();
        let targets =
            board.map(|board| RunTargets::new(ui, &server, Contest(board.layout.id), Some(board)));
        let record = Some(run.record.clone());
        let card = Scorecard::new(ui, &server, verdict, targets, record, Some(run.run));
        Self { ranking: board.map(BoardId::title).unwrap_or_default(), card }
    }
}

impl Screen for UnnamedRunPage {
    fn update(&mut self, ui: &mut Ui) {
        self.card.update(ui);
    }

    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().gold;
        let area = page(ui, "", accent);
        ui.canvas.text(area.middle(), 24, &self.ranking, Style::small(TEXT).centred());
        ui.output.title =
            if self.card.is_naming() { "scores - enter name" } else { "scores" }.into();
        let Some(area) = self.card.show(ui, false, accent, Menu::ROW) else { return };
        if button(ui, area, "CARRY ON", accent) {
            ui.pop();
        }
        self.card.celebrate(ui);
        Hints::bar(ui).back(ui);
    }
}
