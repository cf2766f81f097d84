//! The achievements of every game: those earned anywhere, and how far the others have come.

use arcade_games::{Achievement, achievements};
use arcade_protocol::Request;

use crate::draw::{Color, DIM, EDGE, Rect, Style, TEXT};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, draw_badge, page, panel, tabs, wrapped};
use crate::ui::{Screen, Ui};

const ROW: i32 = 38;
const GAUGE_WIDTH: i32 = 90;

#[derive(Default)]
pub(super) struct Achievements {
    /// Of the home server and of this computer. Their answers go into the logbook.
    queries: [Query; 2],
    tab: usize,
}

/// An achievement's id starts with the name of its rules.
fn of_rules(name: &str) -> impl Iterator<Item = &'static Achievement> {
    achievements().filter(move |it| it.id.starts_with(name))
}

fn count(ui: &Ui, rules: &str) -> String {
    let earned = of_rules(rules).filter(|it| ui.logbook.earned.contains_key(it.id));
    format!("{}/{}", earned.count(), of_rules(rules).count())
}

fn draw_row(ui: &mut Ui, row: Rect, achievement: &Achievement, accent: Color) {
    let needed = achievement.needed;
    let earned = ui.logbook.earned.get(achievement.id).copied();
    let count = ui.logbook.counts.get(achievement.id).map_or(0, |&count| count.min(needed));
    panel(&mut ui.canvas, row, earned.map_or(EDGE, |_| accent));
    draw_badge(ui, (row.x + 21, row.y + row.h / 2), achievement.id, 2, earned.is_some());
    let (gold, canvas, right) = (ui.hues().gold, &mut ui.canvas, row.right() - 10);
    let title = Style::medium(earned.map_or(DIM, |_| TEXT));
    canvas.text(row.x + 44, row.y + 3, achievement.title, title);
    canvas.text(row.x + 44, row.y + 23, achievement.goal, Style::small(DIM));
    let state = match earned {
        Some(at) => format!("✓ {}", at.map_or("earned".into(), |at| at.date())),
        None => format!("{count} of {needed}"),
    };
    canvas
        .content
        .describe((0, 0), &format!("{} ({state})\n{}", achievement.title, achievement.goal));
    canvas.text(right, row.y + 9, &state, Style::small(earned.map_or(DIM, |_| gold)).right());
    let gauge = Rect::new(right - GAUGE_WIDTH, row.y + 22, GAUGE_WIDTH, 4);
    let filled = earned.map_or(GAUGE_WIDTH * count as i32 / needed as i32, |_| GAUGE_WIDTH);
    canvas.fill(gauge, EDGE);
    canvas.fill(Rect { w: filled, ..gauge }, earned.map_or(accent, |_| gold));
}

impl Screen for Achievements {
    fn appear(&mut self, ui: &mut Ui) {
        self.queries[0] = Query::new(ui, &[Request::Shelf]);
        if ui.home.is_some() && !ui.is_in_browser {
            self.queries[1] = Query::at(ui, None, &[Request::Shelf]);
        }
    }

    fn update(&mut self, ui: &mut Ui) {
        self.queries.iter_mut().for_each(|query| _ = query.answer(ui));
        self.queries[0].error.take().into_iter().for_each(|error| ui.warn(error));
    }

    fn show(&mut self, ui: &mut Ui) {
        let modes = ui.cabinets.all.iter().flat_map(|cabinet| cabinet.rules).copied();
        let modes: Vec<&str> = modes.filter(|rules| of_rules(rules).next().is_some()).collect();
        let rules = modes[self.tab];
        let accent = ui.cabinets.named(rules).map_or(DIM, |cabinet| ui.accent(cabinet));
        let area = page(ui, "ACHIEVEMENTS", ui.hues().gold);
        ui.canvas.text(area.right(), 19, &count(ui, ""), Style::medium(TEXT).right());
        let label = |rules: &&str| format!("{} {}", ui.cabinets.title_of(rules), count(ui, rules));
        let labels: Vec<String> = modes.iter().map(label).collect();
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        self.tab = tabs(ui, (area.x, area.y), &labels, self.tab, accent).unwrap_or(self.tab);
        for (index, goal) in (0..).zip(of_rules(rules)) {
            draw_row(ui, Rect { h: ROW - 3, ..area.below(21 + ROW * index) }, goal, accent);
        }
        let mut hints = Hints::bar(ui);
        let step = ui.horizontal().unwrap_or(0) + i32::from(hints.button(ui, "←→", "game"));
        self.tab = wrapped(self.tab, step, modes.len());
        hints.back(ui);
    }
}
