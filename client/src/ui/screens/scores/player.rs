//! A player's page: their career, their matches and their bests.

use arcade_protocol::{Best, BoardId, Career, HistoryScope, printable};

use super::career::draw_career;
use super::history::History;
use super::run::RunPage;
use crate::draw::{Rect, Role, Style};
use crate::ui::widgets::{
    Hints, ListRow, Menu, answer_or_notice, notice, page, show_list, tab_bar,
};
use crate::ui::{Query, Screen, Ui, requests};

const TABS: [&str; 3] = ["Overview", "Matches", "Bests"];

pub(crate) struct PlayerPage {
    nickname: String,
    tab: usize,
    career: Query<Box<Career>>,
    history: Option<History>,
    menu: Menu,
}

impl PlayerPage {
    pub(crate) fn new(ui: &mut Ui, nickname: String) -> Self {
        let career = ui.ask(requests::career(nickname.clone()));
        Self { nickname, tab: 0, career, history: None, menu: Menu::default() }
    }
}

fn show_bests(ui: &mut Ui, area: Rect, menu: &mut Menu, bests: &[Best]) {
    let row = |best: &Best| match BoardId::find(&best.board) {
        Some(board) => ListRow::new(best.run, board.title(), board.layout.describe(&best.record)),
        None => ListRow::new(best.run, printable(&best.board), ""),
    };
    let rows: Vec<_> = bests.iter().map(row).collect();
    if rows.is_empty() {
        notice(ui, area, "They are in no all-time ranking yet.", None);
    } else if let Some(run) = show_list(ui, menu, area, &rows, ui.hues().green) {
        ui.open(|ui| RunPage::new(ui.home_server(), run));
    }
}

impl Screen for PlayerPage {
    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        // A blank heading still gets its underline. The name is drawn there in the font for names.
        let (area, mut hints) = (page(ui, " ", green), Hints::bar(ui).choosing(ui));
        let name = printable(self.career.answer().map_or(&self.nickname, |it| &it.nickname));
        ui.canvas.block(Role::Heading, |canvas| {
            canvas.text(area.x, 19, &name, Style::name(green).at_most(380))
        });
        self.tab = tab_bar(ui, &mut hints, &TABS, self.tab, green).unwrap_or(self.tab);
        ui.output.title = format!("player - {name} - {}", TABS[self.tab].to_lowercase());
        match (self.tab, answer_or_notice(ui, area, &mut self.career)) {
            (_, None) => {}
            (0, Some(career)) => draw_career(ui, career),
            (1, Some(career)) => {
                let of = if career.is_own {
                    HistoryScope::Own
                } else {
                    HistoryScope::Nickname(career.nickname.clone())
                };
                self.history.get_or_insert_with(|| History::new(ui, of)).show(ui, area, &mut hints);
            }
            (_, Some(career)) => show_bests(ui, area, &mut self.menu, &career.bests),
        }
        hints.back(ui);
    }
}
