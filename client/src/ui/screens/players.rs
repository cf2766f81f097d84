//! The home server's people: the way to one's own page, the ladders, and the latest matches.

use arcade_protocol::{HistoryScope, Ladder, Page, Request, Response, Standing, printable};

use super::career::CareerPage;
use super::history::History;
use crate::draw::{Rect, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::widgets::{Cursor, Hints, ListRow, notice, page, show_list, tab_bar};
use crate::ui::{Screen, Ui};

const TABS: [&str; 3] = ["Ladder", "Latest matches", "Bots"];
const ROWS: u32 = 10;

#[derive(Default)]
pub(super) struct Players {
    tab: usize,
    offset: u32,
    query: Query,
    page: Option<Page<Standing>>,
    cursor: Cursor,
    /// While its tab is open.
    history: Option<History>,
}

impl Players {
    pub(super) fn new(ui: &mut Ui) -> Self {
        Self::open(ui, 0, 0)
    }

    fn open(ui: &mut Ui, tab: usize, offset: u32) -> Self {
        let mut players = Self { tab, offset, ..Self::default() };
        match [Some(Ladder::People), None, Some(Ladder::Bots)][tab] {
            Some(ladder) => {
                players.query = Query::new(ui, &[Request::Ladder { ladder, offset, limit: ROWS }])
            }
            None => players.history = Some(History::new(ui, HistoryScope::Everybody)),
        }
        players
    }

    fn show_ladder(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let (hues, own) = (ui.hues(), ui.settings().nickname.clone());
        let standings = self.page.as_ref().map_or(&[][..], |page| &page.items);
        let row = |it: &Standing| {
            let detail = format!("{} duels · rating {}", it.games, it.rating);
            let color = if own.as_ref() == Some(&it.nickname) { hues.gold } else { TEXT };
            ListRow { color, ..ListRow::new(it.rank.unwrap_or(0), printable(&it.nickname), detail) }
        };
        let first = ListRow {
            color: hues.green,
            ..ListRow::new("", "YOUR PAGE".into(), "rating, matches and bests".into())
        };
        let rows: Vec<ListRow> = [first].into_iter().chain(standings.iter().map(row)).collect();
        match show_list(ui, &mut self.cursor, area, &rows, hues.green) {
            Some(0) => ui.open(CareerPage::own),
            Some(index) => ui.open(|ui| CareerPage::new(ui, standings[index - 1].nickname.clone())),
            None => {}
        }
        if standings.is_empty() {
            let empty = format!("Nobody is listed yet. {} QUICK MATCH is rated.", Ladder::terms());
            notice(ui, area, &self.query, &empty);
        }
        hints.tell(ui, "Enter", "page");
        let has_more = self.page.as_ref().is_some_and(|page| page.more);
        if self.offset > 0 && hints.offer(ui, Position::PageUp, "up") {
            *self = Self::open(ui, self.tab, self.offset - ROWS);
        } else if has_more && hints.offer(ui, Position::PageDown, "more") {
            *self = Self::open(ui, self.tab, self.offset + ROWS);
        }
    }
}

impl Screen for Players {
    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Ladder(page)) = self.query.answer(ui) {
            self.page = Some(page);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        let (area, mut hints) = (page(ui, "PLAYERS", green), Hints::bar(ui));
        ui.output.title = format!("players - {}", TABS[self.tab].to_lowercase());
        match &mut self.history {
            Some(history) => history.show(ui, area, &mut hints),
            None => self.show_ladder(ui, area, &mut hints),
        }
        if let Some(tab) = tab_bar(ui, &mut hints, &TABS, self.tab, green) {
            *self = Self::open(ui, tab, 0);
        }
        hints.back(ui);
    }
}
