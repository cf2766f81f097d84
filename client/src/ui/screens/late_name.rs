//! Entering a run that was finished last time, and never got its nickname.

use arcade_games::Column;
use arcade_protocol::UnnamedRun;

use crate::cabinets::Verdict;
use crate::ui::link::Link;
use crate::ui::play::Scorecard;
use crate::ui::widgets::{Hints, Item, Menu, page};
use crate::ui::{Screen, Ui};

pub(super) struct LateName {
    link: Link,
    card: Scorecard,
    menu: Menu,
}

impl LateName {
    pub(super) fn new(ui: &Ui, run: &UnnamedRun) -> Self {
        let board = arcade_games::boards().find(|board| board.id == run.board);
        let columns = board.map_or(&[Column::Score][..], |board| board.columns);
        let verdict = Verdict {
            headline: board
                .and_then(|board| board.title.split(':').next())
                .unwrap_or("A RUN")
                .to_uppercase(),
            figures: columns
                .iter()
                .map(|column| (column.heading(), column.cell(&run.record)))
                .collect(),
            story: None,
        };
        let mut link = Link::home(ui);
        let card = Scorecard::new(ui, &mut link, verdict, board, Some(run.run));
        Self { link, card, menu: Menu::default() }
    }
}

impl Screen for LateName {
    fn update(&mut self, ui: &mut Ui) {
        for news in self.link.pump(ui) {
            self.card.hear(ui, &mut self.link, news);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().gold;
        page(ui, "", accent);
        ui.wishes.title =
            if self.card.is_naming() { "scores - enter name" } else { "scores" }.into();
        let Some(area) = self.card.show(ui, &mut self.link, accent, Menu::ROW) else { return };
        if self
            .menu
            .choose(ui, area.centred(140, area.h), &[Item::new((), "CARRY ON")], accent)
            .is_some()
        {
            ui.pop();
        }
        self.card.celebrate(ui);
        Hints::bar(ui).back(ui);
    }
}
