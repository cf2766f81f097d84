//! The duel ranking: players by their ratings.

use arcade_protocol::{Ladder, Page, Standing, printable};

use crate::draw::{Rect, TEXT};
use crate::keys::Position;
use crate::ui::widgets::{
    Hints, ListRow, Menu, answer_or_notice, notice, page, show_list, tab_bar,
};
use crate::ui::{Query, Route, Screen, Ui, requests};

const TABS: [&str; 2] = ["People", "Bots"];
const ROWS: u32 = 12;

pub(super) struct DuelRanking {
    tab: usize,
    offset: u32,
    query: Query<Page<Standing>>,
    menu: Menu,
}

impl DuelRanking {
    pub(super) fn new(ui: &mut Ui) -> Self {
        Self::at(ui, 0, 0)
    }

    fn at(ui: &mut Ui, tab: usize, offset: u32) -> Self {
        let query = ui.ask(requests::ladder(Ladder::of(tab == 1), offset, ROWS));
        Self { tab, offset, query, menu: Menu::default() }
    }

    fn show_page(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let Some(page) = answer_or_notice(ui, area, &mut self.query) else { return };
        let (hues, own) = (ui.hues(), &ui.settings().nickname);
        let row = |it: &Standing| ListRow {
            lead: it.rank.unwrap_or(0).to_string(),
            color: if own.as_ref() == Some(&it.nickname) { hues.gold } else { TEXT },
            ..ListRow::new(
                it.nickname.clone(),
                printable(&it.nickname),
                format!("{} duels · rating {}", it.games, it.rating),
            )
        };
        let rows: Vec<_> = page.items.iter().map(row).collect();
        if let Some(nickname) = show_list(ui, &mut self.menu, area, &rows, hues.green) {
            ui.go(Route::Player(nickname));
        }
        if rows.is_empty()
            && notice(
                ui,
                area,
                &format!("Nobody is listed yet. {}", Ladder::terms()),
                Some("PLAY TOGETHER"),
            )
        {
            ui.go(Route::Together);
        }
        if self.offset > 0 && hints.offer(ui, Position::PageUp, "higher") {
            *self = Self::at(ui, self.tab, self.offset - ROWS);
        } else if page.more && hints.offer(ui, Position::PageDown, "lower") {
            *self = Self::at(ui, self.tab, self.offset + ROWS);
        }
    }
}

impl Screen for DuelRanking {
    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        let (area, mut hints) = (page(ui, "DUEL RANKING", green), Hints::bar(ui).choosing(ui));
        if let Some(tab) = tab_bar(ui, &mut hints, &TABS, self.tab, green) {
            *self = Self::at(ui, tab, 0);
        }
        ui.output.title = format!("duel ranking - {}", TABS[self.tab].to_lowercase());
        self.show_page(ui, area, &mut hints);
        hints.back(ui);
    }
}
