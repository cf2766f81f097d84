//! Stored matches a page at a time, with a way into each one's replay.

use arcade_protocol::{HistoryQuery, HistoryScope, MatchId, Page, PastMatch, Request, Response};

use super::ReplayDownload;
use crate::draw::Rect;
use crate::keys::Position;
use crate::ui::Ui;
use crate::ui::remote::Query;
use crate::ui::widgets::{Cursor, Hints, ListRow, notice, show_list};

const ROWS: u32 = 11;

pub(super) struct History {
    of: HistoryScope,
    /// Where each page after the first began, up to the one that shows.
    page_starts: Vec<MatchId>,
    query: Query,
    page: Option<Page<PastMatch>>,
    cursor: Cursor,
}

impl History {
    pub(super) fn new(ui: &mut Ui, of: HistoryScope) -> Self {
        let (page_starts, query, page, cursor) = Default::default();
        let mut history = Self { of, page_starts, query, page, cursor };
        history.ask(ui);
        history
    }

    fn ask(&mut self, ui: &mut Ui) {
        let (of, before) = (self.of.clone(), self.page_starts.last().copied());
        (self.page, self.cursor) = Default::default();
        self.query = Query::new(ui, &[Request::History(HistoryQuery { of, before, limit: ROWS })]);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        if let Some(Response::History(page)) = self.query.answer(ui) {
            self.page = Some(page);
        }
        let Some(page) = self.page.as_ref().filter(|page| !page.items.is_empty()) else {
            let empty = match self.of {
                HistoryScope::Own => {
                    "Your online duels and parties will be kept here, with their replays."
                }
                _ => "No public match has been played yet.",
            };
            return notice(ui, area, &self.query, empty);
        };
        let row = |played: &PastMatch| {
            let detail = format!("{} · {}", played.kind(), played.finished.date());
            ListRow::new(format!("#{}", played.id.0), played.headline(), detail)
        };
        let rows: Vec<ListRow> = page.items.iter().map(row).collect();
        let chosen = show_list(ui, &mut self.cursor, area, &rows, ui.hues().green);
        match chosen.map(|index| &page.items[index]) {
            Some(it) if it.has_replay => ui.open(|ui| ReplayDownload::of_match(ui, it.id)),
            Some(_) => ui.warn("The server no longer keeps this match's replay."),
            None => {}
        }
        hints.tell(ui, "Enter", "replay");
        let last = page.items.last().map(|played| played.id).filter(|_| page.more);
        if !self.page_starts.is_empty() && hints.offer(ui, Position::PageUp, "newer") {
            self.page_starts.pop();
            self.ask(ui);
        } else if last.is_some() && hints.offer(ui, Position::PageDown, "older") {
            self.page_starts.extend(last);
            self.ask(ui);
        }
    }
}
