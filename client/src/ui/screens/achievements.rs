//! The achievements of every game, earned or not.

use arcade_games::{Achievement, achievements};
use arcade_protocol::v2::Response;
use arcade_protocol::{Earned, Request};

use crate::draw::{Color, DIM, EDGE, Rect, Style, TEXT};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, notice, page, panel, tabs};
use crate::ui::{Screen, Ui};

const ROW: i32 = 38;

#[derive(Default)]
pub(super) struct Achievements {
    query: Query,
    earned: Option<Vec<Earned>>,
    cabinet: usize,
}

fn of_game(name: &str) -> impl Iterator<Item = &'static Achievement> {
    achievements().filter(move |achievement| achievement.id.starts_with(name))
}

fn draw_row(
    ui: &mut Ui,
    row: Rect,
    achievement: &Achievement,
    earned: Option<&Earned>,
    accent: Color,
) {
    let (gold, canvas) = (ui.hues().gold, &mut ui.canvas);
    panel(canvas, row, earned.map_or(EDGE, |_| accent));
    let (badge, color) = earned.map_or(("?", EDGE), |_| ("★", gold));
    canvas.text(row.x + 20, row.y + 6, badge, Style::heading(color, 3).centred());
    canvas.text(
        row.x + 42,
        row.y + 3,
        achievement.title,
        Style::medium(earned.map_or(DIM, |_| TEXT)),
    );
    canvas.text(row.x + 42, row.y + 23, achievement.goal, Style::small(DIM));
    let when = earned.map_or("not yet".into(), |earned| format!("✓ {}", earned.at.date()));
    canvas.paragraphs.push(format!("{} ({when})\n{}", achievement.title, achievement.goal));
    canvas.text(
        row.right() - 10,
        row.y + 13,
        &when,
        Style::small(earned.map_or(DIM, |_| gold)).right(),
    );
}

impl Screen for Achievements {
    fn appear(&mut self, ui: &mut Ui) {
        self.query.ask(ui, Request::Shelf);
    }

    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Shelf(shelf)) = self.query.answer(ui) {
            self.earned = Some(shelf.achievements);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let cabinet = ui.cabinets.all[self.cabinet];
        let accent = (cabinet.accent)(&ui.hues());
        let area = page(ui, "ACHIEVEMENTS", ui.hues().gold);
        let mut step = ui.horizontal().unwrap_or(0);
        if let Some(earned) = &self.earned {
            let find =
                |achievement: &Achievement| earned.iter().find(|own| own.id == achievement.id);
            let count = |name: &str| {
                format!("{}/{}", of_game(name).filter_map(find).count(), of_game(name).count())
            };
            ui.canvas.text(area.right(), 19, &count(""), Style::medium(TEXT).right());
            let labels: Vec<String> =
                ui.cabinets.all.iter().map(|c| format!("{} {}", c.title, count(c.name))).collect();
            let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
            self.cabinet =
                tabs(ui, (area.x, area.y), &labels, self.cabinet, accent).unwrap_or(self.cabinet);
            for (index, achievement) in (0..).zip(of_game(cabinet.name)) {
                draw_row(
                    ui,
                    Rect { h: ROW - 3, ..area.below(21 + ROW * index) },
                    achievement,
                    find(achievement),
                    accent,
                );
            }
        } else {
            notice(ui, area, &self.query, "");
        }
        let mut hints = Hints::bar(ui);
        step += i32::from(hints.button(ui, "←→", "game"));
        self.cabinet =
            (self.cabinet as i32 + step).rem_euclid(ui.cabinets.all.len() as i32) as usize;
        hints.back(ui);
    }
}
