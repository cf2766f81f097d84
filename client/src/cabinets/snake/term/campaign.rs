//! TERM's menu: every level with its medals, and the score attack.

use arcade_games::term::Level;
use arcade_games::{Contest, Setup, Simulation, term};

use crate::cabinets::snake::school::decor;
use crate::draw::{Canvas, DIM, EDGE, INK, Rect, Style, TEXT};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::Ranking;
use crate::ui::widgets::{Hints, Item, Menu, draw_medal, medal_of, medal_progress, page, panel};
use crate::ui::{Screen, Ui};

const LIST_WIDTH: i32 = 300;
const ROW: i32 = 22;
/// The side of a cell in a level's sketch.
const SKETCH_CELL: i32 = 6;

#[derive(Default)]
pub(in crate::cabinets::snake) struct Campaign {
    menu: Menu,
    /// How many levels had a medal when it was last shown.
    passed: Option<usize>,
}

fn levels() -> Vec<(term::Setup, &'static Level)> {
    term::Setup::campaign().chain([term::Setup::Attack]).zip(Level::all()).collect()
}

fn label(setup: term::Setup, level: &Level) -> String {
    match setup {
        term::Setup::Level(number) => format!("{number:>2} {}", level.title.to_uppercase()),
        term::Setup::Attack => format!(" ★ {}", level.title.to_uppercase()),
    }
}

fn about(ui: &Ui, level: &Level) -> String {
    let best =
        ui.logbook.bests.get(level.id).map(|best| format!("Your best here is {}. ", best.score));
    let task = match level.door() {
        Some(_) => {
            format!("{}: {} A+ in {} seconds.", decor(level.room).title, level.quota, level.seconds)
        }
        None => format!("It counts for the ranking on {}.", ui.home_name()),
    };
    let medals = medal_progress(ui, Contest(level.id));
    format!("{task}\n{}\n{}{medals}", level.lesson, best.unwrap_or_default())
}

/// Draws a level's plan over `words`.
fn draw_sketch(canvas: &mut Canvas, area: Rect, level: &Level, words: &str) {
    let (plan, hues) = (level.plan(), canvas.hues);
    panel(canvas, area, EDGE);
    let [width, height] = [plan.width, plan.height].map(|cells| SKETCH_CELL * i32::from(cells));
    let sketch = Rect { h: 132, ..area }.centred(width, height);
    canvas.fill(sketch.inset(-1), DIM);
    canvas.fill(sketch, INK);
    for cell in plan.cells() {
        let (color, inset) = match () {
            () if plan.is_furniture(cell) => (DIM, 0),
            () if plan.is_vent(cell) => (hues.cyan, 0),
            () if level.door() == Some(cell) => (hues.green, 0),
            () if level.is_patrolled(cell) => (hues.gold, 2),
            () => continue,
        };
        canvas.fill(sketch.square(cell, SKETCH_CELL).inset(inset), color);
    }
    canvas.paragraph(area.inset(12).below(124), words, Style::small(TEXT).decoration());
}

impl Screen for Campaign {
    /// After a level is passed, the first that is not is selected.
    fn appear(&mut self, ui: &mut Ui) {
        let has_medal = |level: &&Level| medal_of(ui, Contest(level.id)).is_some();
        let passed = Level::all().filter(has_medal).count();
        if self.passed.replace(passed) != Some(passed) {
            self.menu.select(&Level::all().take_while(has_medal).count().min(levels().len() - 1));
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let (green, levels) = (ui.hues().green, levels());
        let area = page(ui, "TERM", green);
        (ui.output.title, ui.output.tune) = ("Snake - term".into(), Some(crate::ui::sounds::MENU));

        let won: Vec<_> = levels.iter().map(|it| medal_of(ui, Contest(it.1.id))).collect();
        let items: Vec<_> = levels
            .iter()
            .enumerate()
            .map(|(index, it)| Item::custom(index).about(about(ui, it.1)))
            .collect();
        let count: usize = won.iter().flatten().map(|&medal| medal as usize + 1).sum();
        let count = format!("{count}/{} medals", 3 * levels.len());
        ui.canvas.text(area.right(), 19, &count, Style::medium(TEXT).right());
        let chosen = self.menu.list(
            ui,
            (Rect { w: LIST_WIDTH, ..area }, ROW),
            &items,
            |ui, index, place, is_selected| {
                let ((setup, level), won, row) =
                    (levels[index], won[index], Rect { h: ROW - 2, ..place });
                if let Some(medal) = won {
                    ui.canvas
                        .content
                        .describe((row.right(), row.y), &format!("{} medal", medal.name()));
                }
                if is_selected {
                    ui.canvas.pill(row, green);
                    ui.canvas.pill(Rect { x: row.right() - 58, w: 56, ..row.inset(2) }, INK);
                }
                let style = Style::medium(if is_selected { INK } else { TEXT });
                ui.canvas.text(row.x + 6, row.y + 3, &label(setup, level), style);
                for (x, target) in (row.right() - 47..).step_by(17).zip(Contest(level.id).targets())
                {
                    let is_won = Some(target.medal) <= won;
                    draw_medal(&mut ui.canvas, (x, row.y + 10), target.medal, is_won);
                }
            },
        );
        let (setup, level) = levels[self.menu.index()];
        draw_sketch(&mut ui.canvas, area.indented(LIST_WIDTH + 16), level, self.menu.about(&items));
        if chosen.is_some() {
            ui.push(MatchScreen::new(Launch::solo(Setup::Term(setup))));
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        if hints.letter(ui, 'r', "ranking") {
            ui.push(Ranking::of(term::Game::BOARDS));
        }
        hints.back(ui);
    }
}
