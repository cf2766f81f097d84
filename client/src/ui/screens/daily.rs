//! The daily challenge: its three courses, its tables, and a result to share.

use std::time::Duration;

use arcade_games::{Contest, Setup};
use arcade_protocol::{
    BoardId, Daily, DailyAttempt, DailyCourse, Day, Request, Response, UnnamedRun, printable,
};

use super::unnamed_run::UnnamedRunPage;
use super::{Share, Tables};
use crate::draw::{Color, DIM, EDGE, Rect, Style, TEXT};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, Item, Menu, draw_medal, notice, page, panel};
use crate::ui::{Screen, Ui};

const MENU_WIDTH: i32 = 220;
const CARD_HEIGHT: i32 = 88;

/// One of a day's courses, with what this build knows of it.
struct Course<'a> {
    state: &'a DailyCourse,
    board: BoardId,
    setup: Setup,
}

fn courses(daily: &Daily) -> impl Iterator<Item = Course<'_>> {
    daily.courses.iter().take(3).filter_map(|state| {
        let board = BoardId::find(&state.board)?;
        Some(Course { state, board, setup: board.course()? })
    })
}

impl Course<'_> {
    fn title(&self) -> String {
        self.setup.rules().0.to_uppercase()
    }

    fn accent(&self, ui: &Ui) -> Color {
        ui.accent(ui.cabinets.of(&self.setup))
    }

    /// The player's own result, in a few words.
    fn result(&self) -> String {
        match &self.state.own {
            DailyAttempt::Open => "not played".into(),
            DailyAttempt::Spent => "not finished".into(),
            DailyAttempt::Finished { record, rank: None } => {
                format!("{} points, no rank", record.score)
            }
            DailyAttempt::Finished { record, rank: Some(rank) } => {
                format!("{} points, rank {rank} of {}", record.score, self.state.players)
            }
        }
    }

    fn draw(&self, ui: &mut Ui, area: Rect, is_selected: bool, is_today: bool) {
        let (accent, title, canvas) = (self.accent(ui), self.title(), &mut ui.canvas);
        panel(canvas, area, if is_selected { accent } else { EDGE });
        let inner = area.inset(10);
        canvas.text(inner.x, inner.y, &title, Style::heading(accent, 2));
        let (own, color) = match self.state.own {
            DailyAttempt::Open if is_today => ("Your try is open!".into(), canvas.hues.gold),
            _ => (format!("You: {}", self.result()), TEXT),
        };
        canvas.text(inner.x, inner.y + 26, &own, Style::small(color));
        if let DailyAttempt::Finished { record, .. } = &self.state.own
            && let Some(medal) = Contest(self.board.layout.id).medal(record)
        {
            draw_medal(canvas, (inner.right() - 10, inner.y + 8), medal, true);
        }
        let y = inner.y + 50;
        let Some(leader) = &self.state.leader else {
            let words = if is_today { "Nobody has a score yet." } else { "Nobody played." };
            canvas.text(inner.x, y + 4, words, Style::small(DIM));
            return canvas.content.describe((0, 0), &format!("{title}\n{own}"));
        };
        let (name, score) = (printable(&leader.nickname), leader.record.score.to_string());
        canvas.text(inner.x, y + 4, "First", Style::small(DIM));
        let taken = canvas.text(inner.right(), y, &score, Style::medium(TEXT).right());
        canvas.text(inner.x + 38, y, &name, Style::name(TEXT).at_most(inner.w - taken - 46));
        canvas.content.describe((0, 0), &format!("{title}\n{own}\nFirst: {name}, {score}"));
    }
}

/// A day's challenge, and when the server told of it.
pub(super) struct DailyStatus {
    pub(super) daily: Daily,
    pub(super) received_at: Duration,
}

impl DailyStatus {
    /// Whether its day has ended since.
    pub(super) fn is_stale(&self, ui: &Ui) -> bool {
        self.daily.seconds_left > 0 && ui.since(self.received_at) > self.daily.seconds_left as f32
    }

    fn time_left(&self, ui: &Ui) -> String {
        format!("{} left", self.daily.time_left(ui.since(self.received_at) as u32))
    }

    fn streak(&self) -> String {
        match self.daily.streak {
            0 => "No streak yet".into(),
            1 => "★ Streak: 1 day".into(),
            days => format!("★ Streak: {days} days"),
        }
    }

    /// The same in brief, for the arcade's menu.
    pub(super) fn draw_brief(&self, ui: &mut Ui, area: Rect, border: Color) {
        let (gold, left, inner) = (ui.hues().gold, self.time_left(ui), area.inset(10));
        panel(&mut ui.canvas, area, border);
        ui.canvas.text(inner.x, inner.y, "DAILY", Style::heading(gold, 2));
        ui.canvas.text(inner.right(), inner.y + 5, &left, Style::small(TEXT).right());
        for (index, course) in (0..).zip(courses(&self.daily)) {
            let (y, accent) = (inner.y + 24 + 14 * index, course.accent(ui));
            let (result, color) = match course.state.own {
                DailyAttempt::Open => ("open".into(), gold),
                _ => (course.result(), TEXT),
            };
            ui.canvas.text(inner.x, y, &course.title(), Style::small(accent));
            ui.canvas.text(inner.right(), y, &result, Style::small(color).right());
        }
        let color = if self.daily.streak > 0 { gold } else { DIM };
        ui.canvas.text(inner.x, inner.bottom() - 7, &self.streak(), Style::small(color));
    }

    /// The same in a sentence.
    pub(super) fn summary(&self, ui: &Ui) -> String {
        let open =
            self.daily.courses.iter().filter(|course| course.own == DailyAttempt::Open).count();
        format!("Open tries: {open}, with {}. {}.", self.time_left(ui), self.streak())
    }

    fn share(&self, ui: &Ui) -> Share {
        let played = courses(&self.daily).filter(|course| course.state.own != DailyAttempt::Open);
        let mut message = format!("Arcade daily {}\n", self.daily.day);
        message.extend(played.map(|course| format!("{}: {}\n", course.title(), course.result())));
        message.extend(
            (self.daily.streak > 0 && self.daily.seconds_left > 0).then(|| self.streak() + "\n"),
        );
        let about =
            "These lines give nothing of the courses away. The link opens the daily challenge.";
        Share::new(ui, "SHARE YOUR DAILY", about, message, "?daily".into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Course(usize),
    Tables,
    Share,
    Day,
}

#[derive(Default)]
pub(crate) struct DailyPage {
    /// `None` is today.
    day: Option<Day>,
    query: Query,
    status: Option<DailyStatus>,
    /// The attempts that have no nickname yet.
    unnamed: Vec<UnnamedRun>,
    menu: Menu,
}

impl DailyPage {
    fn unnamed_run(&self, course: &Course) -> Option<&UnnamedRun> {
        self.unnamed.iter().find(|run| run.board == course.state.board)
    }

    fn items(&self, daily: &Daily) -> Vec<Item<Choice>> {
        let course = |(index, course): (usize, Course)| {
            Item::new(Choice::Course(index), course.title()).about(match course.state.own {
                _ if self.unnamed_run(&course).is_some() => {
                    "Your score is not in the table yet. Choose this to give it your nickname."
                }
                _ if daily.seconds_left == 0 => {
                    "That day's table, with its replays and its ghosts."
                }
                DailyAttempt::Open => {
                    "Everybody gets the same course. Your first try counts, and it starts at once."
                }
                DailyAttempt::Spent => {
                    "Goes on with your try, if it was cut off. After that it is practice."
                }
                DailyAttempt::Finished { .. } => "Practice on the same course. Your try stands.",
            })
        };
        let day = if daily.seconds_left > 0 { "TODAY".into() } else { daily.day.to_string() };
        let rest = [
            Item::new(Choice::Tables, "TABLES").about("Everybody's first tries."),
            Item::new(Choice::Share, "SHARE")
                .about("Your result as a few lines of text, with a link."),
            Item::new(Choice::Day, "DAY")
                .value(day)
                .about("Past days keep their tables. A day ends at midnight UTC."),
        ];
        // A newer server's courses may all be unknown here.
        let has_tables = courses(daily).next().is_some();
        let rest = rest.into_iter().filter(|item| has_tables || item.id != Choice::Tables);
        courses(daily).enumerate().map(course).chain(rest).collect()
    }

    fn follow(&mut self, ui: &mut Ui, pick: (Choice, i32)) {
        let Some(status @ DailyStatus { daily, .. }) = &self.status else { return };
        let tables = || Tables::among(courses(daily).map(|course| course.board).collect());
        match pick {
            (Choice::Course(index), _) => {
                let Some(course) = courses(daily).nth(index) else { return };
                match (self.unnamed_run(&course), daily.seconds_left) {
                    (Some(run), _) => ui.open(|ui| UnnamedRunPage::new(ui, run)),
                    (_, 0) => ui.push(tables().at(course.board.layout)),
                    _ if course.state.own == DailyAttempt::Open => {
                        ui.push(MatchScreen::new(Launch::daily(course.setup)))
                    }
                    _ => ui.push(MatchScreen::new(Launch::daily_again(course.setup, daily.day))),
                }
            }
            (Choice::Tables, _) => ui.push(tables()),
            (Choice::Share, _) => ui.push(status.share(ui)),
            // There is no tomorrow to go on to.
            (Choice::Day, step) => {
                self.day = Some(daily.day.plus(if daily.seconds_left > 0 { -1 } else { step }));
                self.appear(ui);
            }
        }
    }
}

impl Screen for DailyPage {
    fn appear(&mut self, ui: &mut Ui) {
        self.unnamed.clear();
        self.query = Query::new(ui, &[Request::Daily(self.day)]);
    }

    fn update(&mut self, ui: &mut Ui) {
        match self.query.answer(ui) {
            Some(Response::Daily(daily)) => {
                self.day.take_if(|_| daily.seconds_left > 0);
                let is_unranked =
                    |it: &DailyCourse| matches!(it.own, DailyAttempt::Finished { rank: None, .. });
                if daily.courses.iter().any(is_unranked) {
                    self.query = Query::new(ui, &[Request::Shelf]);
                }
                self.status = Some(DailyStatus { daily, received_at: ui.now });
            }
            Some(Response::Shelf(shelf)) => self.unnamed = shelf.unnamed,
            _ if self.query.error.is_some() => self.status = None,
            _ => {}
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        if self.status.take_if(|status| status.is_stale(ui)).is_some() {
            self.appear(ui);
        }
        let gold = ui.hues().gold;
        let area = page(ui, "DAILY", gold);
        let Some(status @ DailyStatus { daily, .. }) = &self.status else {
            notice(ui, area, &self.query, "");
            return Hints::bar(ui).back(ui);
        };
        let is_today = daily.seconds_left > 0;
        let when = if is_today { status.time_left(ui) } else { "over".into() };
        let facts = format!("{} · {when} · {}", daily.day, status.streak());
        ui.output.title = format!("daily - {}", daily.day);
        ui.canvas.paragraph(Rect::new(200, 25, 416, 12), &facts, Style::small(TEXT).right());
        let (items, list) = (self.items(daily), Rect { w: MENU_WIDTH, ..area });
        let pick = self.menu.show(ui, list, &items, gold);
        let under_menu = list.below(Menu::height(&items) + 8).inset(4);
        ui.canvas.paragraph(under_menu, self.menu.about(&items), Style::small(DIM));
        for (index, course) in courses(daily).enumerate() {
            let (x, y) = (list.right() + 16, area.y + (CARD_HEIGHT + 8) * index as i32);
            let card = Rect::new(x, y, area.right() - x, CARD_HEIGHT);
            course.draw(ui, card, index == self.menu.cursor.index, is_today);
        }
        pick.into_iter().for_each(|pick| self.follow(ui, pick));
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_with_no_known_course_offers_no_tables() {
        let daily = Daily { day: Day(20_000), seconds_left: 1, streak: 0, courses: Vec::new() };
        let items = DailyPage::default().items(&daily);
        assert!(items.iter().map(|item| item.id).eq([Choice::Share, Choice::Day]));
    }
}
