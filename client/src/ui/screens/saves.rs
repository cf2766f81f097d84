//! LOAD: the player's saved games.

use arcade_games::{Column, Setup};
use arcade_protocol::{SaveInfo, Shelf};

use crate::draw::{Canvas, Color, DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Hints, Item, Menu, answer_or_notice, notice, page, panel};
use crate::ui::{Device, Query, Question, Screen, Ui, requests};

const ROW: i32 = 46;

pub(crate) struct Saves {
    /// What the saves are of.
    setup: Setup,
    shelf: Query<Shelf>,
    menu: Menu,
    /// Whether a lone save loads at once, which it must not after the player has deleted another.
    loads_only_save: bool,
}

impl Saves {
    pub(crate) fn new(ui: &mut Ui, setup: Setup) -> Self {
        Self {
            setup,
            shelf: ui.ask(requests::shelf()),
            menu: Menu::default(),
            loads_only_save: true,
        }
    }

    fn show_saves(&mut self, ui: &mut Ui, area: Rect, accent: Color, hints: &mut Hints) {
        let Some(shelf) = answer_or_notice(ui, area, &mut self.shelf) else { return };
        let saves: Vec<_> =
            shelf.saves.iter().filter(|save| save.game == self.setup.rules().0).collect();
        let items: Vec<_> = saves.iter().map(|save| Item::custom(save.id)).collect();
        let chosen = self.menu.list(
            ui,
            (area.centred(500, area.h - 24), ROW),
            &items,
            |ui, index, row, is_selected| {
                draw_row(
                    &mut ui.canvas,
                    Rect { h: ROW - 6, ..row },
                    saves[index],
                    is_selected.then_some(accent),
                );
            },
        );
        let Some(&selected) = saves.get(self.menu.index()) else {
            let words = "There is no saved game. In single play, open the menu and choose SAVE.";
            if notice(ui, area, words, Some("NEW GAME")) {
                ui.replace(MatchScreen::new(Launch::solo(self.setup.clone())));
            }
            return;
        };
        // A finger that selects a row loads it, so there the one to delete is the oldest.
        let (doomed, label) = match (ui.device, saves.last()) {
            (Device::Touch, Some(&oldest)) => (oldest, "delete the oldest"),
            _ => (selected, "delete"),
        };
        let words = format!(
            "The game with a score of {}, saved {}, is then gone for good.",
            doomed.record.score,
            doomed.stored.minute()
        );
        let question = Question::new("DELETE THE SAVE?", words, ["KEEP IT", "DELETE"]);

        if chosen.is_some() || (self.loads_only_save && saves.len() == 1) {
            ui.replace(MatchScreen::new(Launch::load(selected.id)));
        } else if hints.offer_asking(ui, Position::Delete, label, Some(&question)) {
            (self.shelf, self.loads_only_save) = (ui.ask(requests::discard(doomed.id)), false);
        }
    }
}

fn draw_row(canvas: &mut Canvas, row: Rect, save: &SaveInfo, highlight: Option<Color>) {
    panel(canvas, row, highlight.unwrap_or(EDGE));
    if let Some(accent) = highlight {
        canvas.text(row.x + 8, row.y + 13, "▶", Style::medium(accent).decoration());
    }
    canvas.text(
        row.x + 28,
        row.y + 7,
        &format!("SCORE {}", save.record.score),
        Style::medium(TEXT),
    );
    let when =
        format!("{} played · saved {}", Column::Time.cell(&save.record), save.stored.minute());
    canvas.text(row.x + 28, row.y + 26, &when, Style::small(DIM));
    let (ranking, color) =
        if save.ranked { ("★ ranked", canvas.hues.gold) } else { ("practice", DIM) };
    canvas.text(row.right() - 12, row.y + 14, ranking, Style::small(color).right());
}

impl Screen for Saves {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.accent(ui.cabinets.of(&self.setup));
        let (area, mut hints) = (page(ui, "LOAD", accent), Hints::bar(ui).choosing(ui));
        self.show_saves(ui, area, accent, &mut hints);
        hints.back(ui);
    }
}
