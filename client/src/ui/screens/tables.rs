//! The leaderboards: by board, period and page, with a way into each row's replay.

use arcade_games::Board;
use arcade_protocol::v2::Response;
use arcade_protocol::{Period, Request, Table, TableQuery, printable};

use super::ReplayDownload;
use crate::draw::{Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::sounds;
use crate::ui::widgets::{Cursor, Hints, TableRows, notice, page, tabs};
use crate::ui::{Screen, Target, Ui};

pub(crate) struct Tables {
    boards: Vec<&'static Board>,
    board: usize,
    page: TableQuery,
    query: Query,
    table: Option<Table>,
    cursor: Cursor,
}

impl Tables {
    /// The boards whose ids start with `prefix`.
    pub(crate) fn of(prefix: &str) -> Self {
        Self {
            boards: arcade_games::boards().filter(|board| board.id.starts_with(prefix)).collect(),
            board: 0,
            page: TableQuery::default(),
            query: Query::default(),
            table: None,
            cursor: Cursor::default(),
        }
    }

    /// The board with this id, and no other.
    pub(crate) fn only(id: &str) -> Self {
        let mut tables = Self::of(id);
        tables.boards.retain(|board| board.id == id);
        tables
    }

    /// Starts on `board`.
    pub(crate) fn at(self, board: &Board) -> Self {
        Self {
            board: self.boards.iter().position(|known| known.id == board.id).unwrap_or(0),
            ..self
        }
    }

    fn ask(&mut self, ui: &mut Ui, offset: u32, around: Option<String>) {
        let board = self.boards[self.board].id.to_owned();
        self.page = TableQuery { board, offset, around, ..self.page.clone() };
        (self.table, self.cursor) = (None, Cursor::default());
        self.query.ask(ui, Request::Table(self.page.clone()));
    }

    fn show_choosers(&mut self, ui: &mut Ui, area: Rect) {
        let (gold, count) = (ui.hues().gold, self.boards.len());
        let title = self.boards[self.board].title;
        let text = if count > 1 { format!("◀ {title} ▶") } else { title.to_owned() };
        let place =
            Rect { w: ui.canvas.text(area.x, area.y, &text, Style::medium(TEXT)), h: 16, ..area };
        let clicked = ui.click_in(place.inset(-8)).map(|x| if x < place.x + 24 { -1 } else { 1 });
        let target = Target::Setting { label: title.into(), value: String::new() };
        let clicked = clicked.or(ui.target(target));
        if let Some(step) = clicked.or_else(|| ui.horizontal()).filter(|_| count > 1) {
            self.board = (self.board as i32 + step).rem_euclid(count as i32) as usize;
            ui.sound(sounds::MENU_MOVE);
            self.ask(ui, 0, None);
        }
        let open = Period::ALL.iter().position(|&period| period == self.page.period).unwrap_or(0);
        if let Some(index) =
            tabs(ui, (area.right() - 177, 20), &Period::ALL.map(Period::title), open, gold)
        {
            self.page.period = Period::ALL[index];
            self.ask(ui, 0, None);
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, area: Rect) {
        let Some(table) = &self.table else { return notice(ui, area, &self.query, "") };
        let row_height = if self.boards[self.board].top > 5 { 23 } else { 32 };
        let nickname = ui.settings().nickname.clone();
        let mut rows =
            TableRows { table, nickname, area, row_height, has_dates: true, selected: None };
        let is_chosen = self.cursor.steer(ui, rows.row(0), table.rows.len())
            | self.cursor.offer(ui, rows.labels());
        rows.selected = Some((self.cursor.index, ui.hues().gold));
        rows.draw(&mut ui.canvas);
        if table.rows.is_empty() {
            let (first, words) = (rows.row(0), "No runs yet. The first place is free!");
            ui.canvas.paragraph(first.below(first.h / 2 - 4), words, Style::small(TEXT).centred());
        }
        match table.rows.get(self.cursor.index).filter(|_| is_chosen) {
            Some(row) if row.has_replay => {
                ui.push(ReplayDownload::new(row.run, Some(printable(&row.nickname))));
            }
            Some(_) => ui.warn("The server no longer keeps this run's replay."),
            None => {}
        }
    }

    fn show_hints(&mut self, ui: &mut Ui) {
        let (mut hints, top) = (Hints::bar(ui), u32::from(self.boards[self.board].top));
        let first = self
            .table
            .as_ref()
            .and_then(|table| table.rows.first())
            .map(|row| row.rank.saturating_sub(1));
        if first.is_some() {
            hints.tell(ui, "Enter", "replay");
        }
        if hints.offer(ui, Position::Tab, "period") {
            let later =
                Period::ALL.into_iter().skip_while(|&period| period != self.page.period).nth(1);
            self.page.period = later.unwrap_or_default();
            self.ask(ui, 0, None);
        }
        if let Some(first) = first {
            let has_more = self.table.as_ref().is_some_and(|table| table.more);
            if first > 0 && hints.offer(ui, Position::PageUp, "up") {
                self.ask(ui, first.saturating_sub(top), None);
            } else if has_more && hints.offer(ui, Position::PageDown, "more") {
                self.ask(ui, first.saturating_add(top), None);
            }
        }
        if self.page.around.is_some() {
            if hints.offer(ui, Position::Home, "top") {
                self.ask(ui, 0, None);
            }
        } else if let Some(nickname) = ui.settings().nickname.clone()
            && hints.offer(ui, Position::Home, "find me")
        {
            self.ask(ui, 0, Some(nickname));
        }
        hints.back(ui);
    }
}

impl Screen for Tables {
    fn appear(&mut self, ui: &mut Ui) {
        if self.table.is_none() {
            self.ask(ui, 0, None);
        }
    }

    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Table(table)) = self.query.answer(ui) {
            let own = table.rows.iter().position(|row| row.is_own);
            self.cursor.index = own.filter(|_| self.page.around.is_some()).unwrap_or(0);
            self.table = Some(table);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "RANKING", ui.hues().gold);
        ui.output.title = format!("ranking - {}", self.boards[self.board].id);
        self.show_choosers(ui, area);
        self.show_rows(ui, area.below(28));
        self.show_hints(ui);
    }
}
