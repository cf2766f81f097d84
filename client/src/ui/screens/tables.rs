//! The leaderboards: by board, period and page, with a way into each row's run.

use arcade_games::Board;
use arcade_protocol::{BoardId, Day, Period, Request, Response, Table, TableQuery};

use super::RunPage;
use crate::draw::{Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::widgets::{Cursor, Hints, TableRows, notice, page, tabs, wrapped};
use crate::ui::{Screen, TouchTarget, Ui, sounds};

#[derive(Default)]
pub(crate) struct Tables {
    boards: Vec<BoardId>,
    board: usize,
    page: TableQuery,
    /// The server's, once it has said.
    today: Option<Day>,
    /// How many days or weeks before the current one.
    back: i32,
    query: Query,
    table: Option<Table>,
    cursor: Cursor,
}

impl Tables {
    /// The boards whose ids start with `prefix`.
    pub(crate) fn of(prefix: &str) -> Self {
        let boards = arcade_games::boards().filter(|board| board.id.starts_with(prefix));
        Self::among(boards.map(|layout| BoardId { layout, daily: None }).collect())
    }

    pub(super) fn among(boards: Vec<BoardId>) -> Self {
        Self { boards, ..Self::default() }
    }

    /// The board with this id, and no other.
    pub(crate) fn only(id: &str) -> Self {
        let mut tables = Self::of(id);
        tables.boards.retain(|board| board.layout.id == id);
        tables
    }

    /// Starts on `board`.
    pub(crate) fn at(self, board: &Board) -> Self {
        let index = self.boards.iter().position(|known| known.layout.id == board.id);
        Self { board: index.unwrap_or(0), ..self }
    }

    fn ask(&mut self, ui: &mut Ui, offset: u32, around: Option<String>) {
        let board = self.boards[self.board].to_string();
        self.page = TableQuery { board, offset, around, ..self.page.clone() };
        (self.table, self.cursor) = (None, Cursor::default());
        let table = match self.past() {
            Some(day) => Request::PastTable(self.page.clone(), day),
            None => Request::Table(self.page.clone()),
        };
        self.query = match self.today.is_none() && self.page.period != Period::All {
            true => Query::new(ui, &[table, Request::Daily(None)]),
            false => Query::new(ui, &[table]),
        };
    }

    /// The first day of the period that shows, unless that is the current one.
    fn past(&self) -> Option<Day> {
        let today = self.today.filter(|_| self.back > 0)?;
        Some(match self.page.period {
            Period::Week => today.monday().plus(-7 * self.back),
            _ => today.plus(-self.back),
        })
    }

    fn show_calendar(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let daily = self.boards[self.board].daily;
        let span = match (daily, self.past(), self.page.period) {
            (Some(day), ..) => format!("Daily of {day}"),
            (_, Some(day), Period::Week) => format!("Week of {day}"),
            (_, day, _) => day.map(|day| day.to_string()).unwrap_or_default(),
        };
        ui.canvas.text(area.right(), area.y + 4, &span, Style::small(TEXT).right());
        if daily.is_some() {
            return;
        }
        let open = Period::ALL.iter().position(|&period| period == self.page.period).unwrap_or(0);
        let titles = Period::ALL.map(Period::title);
        let clicked = tabs(ui, (area.right() - 177, 20), &titles, open, ui.hues().gold);
        let next = hints.offer(ui, Position::Tab, "period").then_some((open + 1) % titles.len());
        if let Some(index) = clicked.or(next) {
            (self.page.period, self.back) = (Period::ALL[index], 0);
        } else if open > 0
            && self.today.is_some()
            && hints.offer(ui, Position::Backspace, "earlier")
        {
            self.back += 1;
        } else {
            return;
        }
        self.ask(ui, 0, None);
    }

    fn show_choosers(&mut self, ui: &mut Ui, area: Rect) {
        let count = self.boards.len();
        let title = self.boards[self.board].layout.title;
        let text = if count > 1 { format!("◀ {title} ▶") } else { title.to_owned() };
        let place =
            Rect { w: ui.canvas.text(area.x, area.y, &text, Style::medium(TEXT)), h: 16, ..area };
        let clicked = ui.click_in(place.inset(-8)).map(|x| if x < place.x + 24 { -1 } else { 1 });
        let target = TouchTarget::Setting { label: title.into(), value: String::new() };
        let clicked = clicked.or(ui.target(target));
        if let Some(step) = clicked.or_else(|| ui.horizontal()).filter(|_| count > 1) {
            self.board = wrapped(self.board, step, count);
            ui.sound(sounds::MENU_MOVE);
            self.ask(ui, 0, None);
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, area: Rect) {
        let Some(table) = &self.table else { return notice(ui, area, &self.query, "") };
        let row_height = if self.boards[self.board].layout.top > 5 { 23 } else { 32 };
        let nickname = ui.settings().nickname.clone();
        let mut rows =
            TableRows { table, nickname, area, row_height, has_dates: true, selected: None };
        let is_chosen = self.cursor.choose(ui, rows.row(0), rows.labels().collect());
        rows.selected = Some((self.cursor.index, ui.hues().gold));
        rows.draw(&mut ui.canvas);
        if table.rows.is_empty() {
            let is_dated = self.back > 0 || self.boards[self.board].daily.is_some();
            let words = if is_dated { "No runs." } else { "No runs yet. The first place is free!" };
            let first = rows.row(0);
            ui.canvas.paragraph(first.below(first.h / 2 - 4), words, Style::small(TEXT).centred());
        }
        if let Some(row) = table.rows.get(self.cursor.index).filter(|_| is_chosen) {
            ui.open(|ui| RunPage::new(ui, row.run));
        }
    }

    fn show_hints(&mut self, ui: &mut Ui, area: Rect) {
        let (mut hints, top) = (Hints::bar(ui), u32::from(self.boards[self.board].layout.top));
        let first_row = self.table.as_ref().and_then(|table| table.rows.first());
        let first = first_row.map(|row| row.rank.saturating_sub(1));
        if first.is_some() {
            hints.tell(ui, "Enter", "open");
        }
        self.show_calendar(ui, area, &mut hints);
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
        while let Some(answer) = self.query.answer(ui) {
            match answer {
                Response::Daily(daily) => self.today = Some(daily.day),
                Response::Table(table) => {
                    let own = table.rows.iter().position(|row| row.is_own);
                    self.cursor.index = own.filter(|_| self.page.around.is_some()).unwrap_or(0);
                    self.table = Some(table);
                }
                _ => {}
            }
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "RANKING", ui.hues().gold);
        ui.output.title = format!("ranking - {}", self.boards[self.board]);
        self.show_choosers(ui, area);
        self.show_rows(ui, area.below(28));
        self.show_hints(ui, area);
    }
}
