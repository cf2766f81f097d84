//! DAILY: the day's three courses, their rankings, and a result to share.

use arcade_games::Contest;
use arcade_protocol::{Daily, DailyAttempt, Day, Shelf, UnnamedRun, printable};

use super::daily_status::{Course, DailyStatus, courses, streak};
use super::scores::Ranking;
use super::share::Share;
use super::unnamed_run::UnnamedRunPage;
use crate::draw::{DIM, EDGE, PANEL, Rect, Style, TEXT};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Hints, Item, Menu, answer_or_notice, draw_about, draw_medal, page};
use crate::ui::{Query, Question, Screen, Ui, requests};

const MENU_WIDTH: i32 = 220;
const CARD_HEIGHT: i32 = 90;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Choice {
    Course(usize),
    Rankings,
    Share,
    Day,
}

#[derive(Default)]
pub(crate) struct DailyPage {
    /// `None` is today.
    day: Option<Day>,
    status: DailyStatus,
    /// For the tries that have no nickname yet.
    shelf: Query<Shelf>,
    menu: Menu,
}

fn draw_card(ui: &mut Ui, area: Rect, course: &Course, is_selected: bool, is_today: bool) {
    let (game, mode) = (ui.cabinets.of(&course.setup).title, ui.cabinets.mode_of(&course.setup));
    let (accent, canvas, inner) = (course.accent(ui), &mut ui.canvas, area.inset(9));
    if is_selected {
        canvas.pill(area.inset(-2), accent);
    }
    canvas.pill(area, if is_selected { accent } else { EDGE });
    canvas.fill(area.inset(1), PANEL.mix(accent, if is_selected { 0.15 } else { 0.0 }));
    let taken = canvas.text(inner.x, inner.y, mode.title, Style::heading(accent, 2));
    canvas.text(inner.x + taken + 8, inner.y + 7, game, Style::small(accent.lighter()));
    canvas.paragraph(Rect { h: 24, ..inner.below(20) }, mode.about, Style::small(DIM.lighter()));
    let (own, color) = match course.state.own {
        DailyAttempt::Open if is_today => ("You have one try today.".into(), canvas.hues.gold),
        _ => (format!("You: {}", course.result()), TEXT),
    };
    canvas.text(inner.x, inner.y + 48, &own, Style::small(color));
    if let DailyAttempt::Finished { record, .. } = &course.state.own
        && let Some(medal) = Contest(course.board.layout.id).medal(record)
    {
        draw_medal(canvas, (inner.right() - 10, inner.y + 8), medal, true);
        canvas.content.describe((inner.right(), inner.y), &format!("{} medal", medal.name()));
    }
    let leader = match &course.state.leader {
        Some(leader) => {
            format!("First: {}, with {}", printable(&leader.nickname), leader.record.score)
        }
        None if is_today => "Nobody has a score yet.".into(),
        None => "Nobody played.".into(),
    };
    canvas.text(inner.x, inner.y + 64, &leader, Style::small(DIM.lighter()).at_most(inner.w));
}

fn share(ui: &mut Ui, daily: &Daily) -> Share {
    let played = courses(daily).filter(|course| course.state.own != DailyAttempt::Open);
    let mut message = format!("Arcade daily {}\n", daily.day);
    message.extend(played.map(|course| format!("{}: {}\n", course.title(), course.result())));
    message.extend((daily.streak > 0 && daily.seconds_left > 0).then(|| streak(daily) + "\n"));
    let about = "These lines give nothing of the courses away. The link opens the daily challenge.";
    Share::new(ui.home_server(), "SHARE YOUR DAILY", about, message, "?daily".into())
}

impl DailyPage {
    fn unnamed_run(&self, course: &Course) -> Option<&UnnamedRun> {
        self.shelf.answer()?.unnamed.iter().find(|run| run.board == course.state.board)
    }

    fn items(&self, daily: &Daily) -> Vec<Item<Choice>> {
        let course = |(index, course): (usize, Course)| {
            let item = Item::custom(Choice::Course(index));
            match course.state.own {
                _ if self.unnamed_run(&course).is_some() => item.about(
                    "Your score is not in the ranking yet. Choose this to give it your nickname.",
                ),
                _ if daily.seconds_left == 0 => {
                    item.about("That day's ranking, with its replays and its ghosts.")
                }
                DailyAttempt::Open => {
                    let words = format!(
                        "You have one try at today's {}. After that it is practice.",
                        course.title()
                    );
                    let question = Question::new("START YOUR TRY?", words, ["NOT YET", "START"]);
                    item.about("Everybody gets the same course. Only your first try counts.")
                        .asks(question)
                }
                DailyAttempt::Spent => item
                    .about("Goes on with your try, if it was cut off. After that it is practice."),
                DailyAttempt::Finished { .. } => {
                    item.about("Practice on the same course. Your try stands.")
                }
            }
        };
        let mut items: Vec<_> = courses(daily).enumerate().map(course).collect();
        // A newer server's courses may all be unknown here.
        if !items.is_empty() {
            items.push(Item::new(Choice::Rankings, "RANKINGS").about("Everybody's first tries."));
        }
        let day = if daily.seconds_left > 0 { "TODAY".into() } else { daily.day.to_string() };
        items.extend([
            Item::new(Choice::Share, "SHARE")
                .about("Your result as a few lines of text, with a link."),
            Item::new(Choice::Day, "DAY")
                .value(day)
                .about("Past days keep their rankings. A day ends at midnight UTC."),
        ]);
        items
    }

    fn follow(&mut self, ui: &mut Ui, pick: (Choice, i32)) {
        let Some(daily) = self.status.query.answer() else { return };
        let ranking = || Ranking::among(courses(daily).map(|course| course.board).collect());
        match pick {
            (Choice::Course(index), _) => {
                let Some(course) = courses(daily).nth(index) else { return };
                match (self.unnamed_run(&course), daily.seconds_left) {
                    (Some(run), _) => ui.open(|ui| UnnamedRunPage::new(ui, run)),
                    (_, 0) => ui.push(ranking().at(course.board.layout.id)),
                    _ if course.state.own == DailyAttempt::Open => {
                        ui.push(MatchScreen::new(Launch::daily(course.setup)))
                    }
                    _ => ui.push(MatchScreen::new(Launch::daily_again(course.setup, daily.day))),
                }
            }
            (Choice::Rankings, _) => ui.push(ranking()),
            (Choice::Share, _) => ui.open(|ui| share(ui, daily)),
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
        // The shelf comes first, so that it is there when the day is.
        self.shelf = ui.ask(requests::shelf());
        self.status = DailyStatus::ask(ui, self.day);
    }

    fn show(&mut self, ui: &mut Ui) {
        let gold = ui.hues().gold;
        let area = page(ui, "DAILY", gold);
        self.status.update(ui);
        answer_or_notice(ui, area, &mut self.status.query);
        let Some(daily) = self.status.query.answer() else { return Hints::bar(ui).back(ui) };
        let is_today = daily.seconds_left > 0;
        if self.day.take_if(|_| is_today).is_some() {
            self.appear(ui);
            return Hints::bar(ui).back(ui);
        }
        let when = if is_today { self.status.time_left(ui, daily) } else { "over".into() };
        let facts = format!("{} · {when} · {}", daily.day, streak(daily));
        ui.output.title = format!("daily - {}", daily.day);
        ui.canvas.text(area.right(), 25, &facts, Style::small(TEXT).right());
        let (items, courses) = (self.items(daily), Vec::from_iter(courses(daily)));
        let list = area.indented(area.w - MENU_WIDTH);
        let place = |index: usize| match index.checked_sub(courses.len()) {
            Some(row) => Rect { h: Menu::ROW, ..list.below(Menu::ROW * row as i32) },
            None => Rect::new(
                area.x,
                area.y + (CARD_HEIGHT + 7) * index as i32,
                list.x - area.x - 14,
                CARD_HEIGHT,
            ),
        };
        let pick =
            self.menu.show_at(ui, &items, place, |ui, index, area, is_selected| {
                match courses.get(index) {
                    Some(course) => draw_card(ui, area, course, is_selected, is_today),
                    None => items[index].draw(&mut ui.canvas, area, is_selected.then_some(gold)),
                }
            });
        draw_about(ui, list.below(3 * Menu::ROW + 8), self.menu.about(&items));
        pick.into_iter().for_each(|pick| self.follow(ui, pick));
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_with_no_known_course_offers_no_rankings() {
        let daily = Daily { day: Day(20_000), seconds_left: 1, streak: 0, courses: Vec::new() };
        let items = DailyPage::default().items(&daily);
        assert!(items.iter().map(|item| item.id).eq([Choice::Share, Choice::Day]));
    }
}
