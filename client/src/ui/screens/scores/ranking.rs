//! A game's ranking: by period and page, with a way into each row's run.

use arcade_games::team::TeamBoards;
use arcade_games::{Board, Contest};
use arcade_protocol::{BoardId, Daily, Day, Period, Table, TableQuery};

use super::run::RunPage;
use crate::draw::{ActionId, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::download::ReplayDownload;
use crate::ui::widgets::{
    Hints, Item, Menu, TableRows, answer_or_notice, draw_target, notice, page, tabs, wrapped,
};
use crate::ui::{Device, Query, Screen, Ui, requests, sounds};

#[derive(Default)]
pub(crate) struct Ranking {
    boards: Vec<BoardId>,
    board: usize,
    page: TableQuery,
    /// For the server's day.
    today: Query<Daily>,
    /// How many days or weeks before the current one.
    back: i32,
    table: Query<Table>,
    menu: Menu,
    /// Whether the selection is yet to go to the player's own row.
    seeks_own: bool,
}

impl Ranking {
    /// The all-time ones of `boards`, with the first on show.
    pub(crate) fn of(boards: impl IntoIterator<Item = &'static Board>) -> Self {
        Self::among(boards.into_iter().map(|layout| BoardId { layout, daily: None }).collect())
    }

    /// Those of a co-op game, by the name of its rules, with the size nearest to `size` on show.
    pub(crate) fn of_teams(rules: &str, size: usize) -> Self {
        let boards = &TeamBoards::of(rules).unwrap_or(&TeamBoards::ALL[0]).boards;
        Self { board: size.saturating_sub(2).min(boards.len() - 1), ..Self::of(boards) }
    }

    pub(crate) fn among(boards: Vec<BoardId>) -> Self {
        Self { boards, ..Self::default() }
    }

    /// Starts on the board with this id.
    pub(crate) fn at(self, id: &str) -> Self {
        Self {
            board: self.boards.iter().position(|known| known.layout.id == id).unwrap_or(0),
            ..self
        }
    }

    fn ask(&mut self, ui: &mut Ui, offset: u32, around: Option<String>) {
        let board = self.boards[self.board].to_string();
        (self.seeks_own, self.menu) = (around.is_some(), Menu::default());
        self.page = TableQuery { board, offset, around, ..self.page.clone() };
        self.table = ui.ask(match self.past() {
            Some(day) => requests::past_table(self.page.clone(), day),
            None => requests::table(self.page.clone()),
        });
        if self.today.answer().is_none() && self.page.period != Period::All {
            self.today = ui.ask(requests::daily(None));
        }
    }

    /// The first day of the period that shows, unless that is the current one.
    fn past(&self) -> Option<Day> {
        let today = self.today.answer().filter(|_| self.back > 0)?.day;
        Some(match self.page.period {
            Period::Week => today.monday().plus(-7 * self.back),
            _ => today.plus(-self.back),
        })
    }

    fn show_boards(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let (count, id) = (self.boards.len(), ActionId::of(&"board"));
        let (title, style) = (self.boards[self.board].layout.title, Style::medium(TEXT));
        if count == 1 {
            ui.canvas.text(area.x, area.y, title, style);
            return;
        }
        let role = Role::Setting { id, is_selected: false };
        let width =
            ui.canvas.block(role, |canvas| canvas.text(area.x + 24, area.y, title, style)) + 48;
        ui.canvas.text(area.x, area.y, "◀", style.decoration());
        ui.canvas.text(area.x + width, area.y, "▶", style.right().decoration());
        let clicked = ui
            .click_in(Rect { w: width, h: 16, ..area }.inset(-8))
            .map(|x| if x < area.x + 24 { -1 } else { 1 });
        let what = if self.boards[self.board].layout.is_for_teams() { "size" } else { "game" };
        let hinted = hints.tell(ui, "←→", what).then_some(1);
        if let Some(step) = clicked.or(hinted).or_else(|| ui.tap_on(id)).or_else(|| ui.horizontal())
        {
            self.board = wrapped(self.board, step, count);
            ui.sound(sounds::MENU_MOVE);
            self.ask(ui, 0, None);
        }
    }

    fn show_calendar(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let daily = self.boards[self.board].daily;
        if daily.is_none() {
            let open =
                Period::ALL.iter().position(|&period| period == self.page.period).unwrap_or(0);
            // A finger has the tabs.
            let next = (ui.device != Device::Touch && hints.letter(ui, 'p', "period"))
                .then(|| wrapped(open, 1, Period::ALL.len()));
            if let Some(index) =
                tabs(ui, &Period::ALL.map(Period::title), open, ui.hues().gold).or(next)
            {
                (self.page.period, self.back) = (Period::ALL[index], 0);
                self.ask(ui, 0, None);
            } else if open > 0 && self.today.answer().is_some() && hints.letter(ui, 'e', "earlier")
            {
                self.back += 1;
                self.ask(ui, 0, None);
            }
        }
        let span = match (daily, self.past(), self.page.period) {
            (Some(day), ..) => format!("Daily of {day}"),
            (_, Some(day), Period::Week) => format!("Week of {day}"),
            (_, day, _) => day.map(|day| day.to_string()).unwrap_or_default(),
        };
        ui.canvas.text(area.right(), area.y + 4, &span, Style::small(TEXT).right());
    }

    fn show_rows(&mut self, ui: &mut Ui, area: Rect) {
        let Some(table) = answer_or_notice(ui, area, &mut self.table) else { return };
        let (board, gold) = (self.boards[self.board], ui.hues().gold);
        if std::mem::take(&mut self.seeks_own)
            && let Some(own) = table.rows.iter().find(|row| row.is_own)
        {
            self.menu.select(&own.run);
        }
        let row_height = if board.layout.top > 5 { 23 } else { 32 };
        let rows = TableRows {
            table,
            nickname: ui.settings().nickname.clone(),
            area,
            row_height,
            has_dates: true,
        };
        let items: Vec<_> = table.rows.iter().map(|row| Item::custom(row.run)).collect();
        let chosen = self.menu.show_at(
            ui,
            &items,
            |index| rows.row(index),
            |ui, index, _, is_selected| {
                rows.draw_row(&mut ui.canvas, index, is_selected.then_some(gold));
            },
        );
        if let Some(row) = chosen.and_then(|(run, _)| table.rows.iter().find(|it| it.run == run)) {
            match row.match_id() {
                None => ui.open(|ui| RunPage::new(ui.home_server(), row.run)),
                Some(_) if !row.has_replay => {
                    ui.tell("The server no longer keeps this run's replay.")
                }
                Some(id) => ui.open(|ui| ReplayDownload::of_match(&ui.home_server(), id)),
            }
        }
        if !items.is_empty() {
            return rows.draw_frame(&mut ui.canvas);
        }
        let setup =
            ui.cabinets.setup_for(board.layout).filter(|_| self.back == 0 && board.daily.is_none());
        let words = if setup.is_some() {
            "Nobody has a score yet. The first rank is free!"
        } else {
            "Nobody has a score."
        };
        let is_chosen = notice(ui, Rect { h: 130, ..area }, words, setup.as_ref().map(|_| "PLAY"));
        for (index, target) in (0..).zip(Contest(board.layout.id).targets().iter().rev()) {
            draw_target(
                &mut ui.canvas,
                Rect { h: 22, ..area.below(120 + 24 * index) },
                target,
                false,
            );
        }
        if let Some(setup) = setup.filter(|_| is_chosen) {
            ui.push(MatchScreen::new(Launch::solo(setup)));
        }
    }

    fn show_paging(&mut self, ui: &mut Ui, hints: &mut Hints) {
        let top = u32::from(self.boards[self.board].layout.top);
        let table = self.table.answer();
        let first =
            table.and_then(|it| it.rows.first()).map_or(0, |row| row.rank.saturating_sub(1));
        let has_more = table.is_some_and(|table| table.more);
        if first > 0 && hints.offer(ui, Position::PageUp, "higher") {
            self.ask(ui, first.saturating_sub(top), None);
        } else if has_more && hints.offer(ui, Position::PageDown, "lower") {
            self.ask(ui, first.saturating_add(top), None);
        } else if self.page.around.is_some() {
            if hints.offer(ui, Position::Home, "top") {
                self.ask(ui, 0, None);
            }
        } else if let Some(nickname) =
            ui.settings().nickname.clone().filter(|_| first > 0 || has_more)
            && hints.offer(ui, Position::Home, "find me")
        {
            self.ask(ui, 0, Some(nickname));
        }
    }
}

impl Screen for Ranking {
    fn appear(&mut self, ui: &mut Ui) {
        if self.table.answer().is_none_or(|table| table.rows.is_empty()) {
            self.ask(ui, 0, None);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let (area, mut hints) = (page(ui, "RANKING", ui.hues().gold), Hints::bar(ui));
        hints.tell(ui, "↑↓", "move");
        self.show_boards(ui, area, &mut hints);
        self.show_calendar(ui, area, &mut hints);
        ui.output.title = format!("ranking - {}", self.boards[self.board]);
        self.show_rows(ui, area.below(28));
        self.show_paging(ui, &mut hints);
        hints.back(ui);
    }
}
