//! LOAD: the player's saved games.

use arcade_games::{Column, Setup};
use arcade_protocol::{SaveInfo, Shelf};

use crate::draw::{Canvas, Color, DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Hints, Item, Menu, answer_or_notice, notice, page, panel, status};
use crate::ui::{Query, Question, Screen, Ui, requests};

const ROW: i32 = 46;

pub(crate) struct Saves {
    /// What the saves are of.
    setup: Setup,
    shelf: Query<Shelf>,
    menu: Menu,
    /// Whether a lone save loads at once, which it must not after the player has deleted another.
    loads_only_save: bool,
    /// Whether choosing a save deletes it.
    is_deleting: bool,
}

impl Saves {
    pub(crate) fn new(ui: &mut Ui, setup: Setup) -> Self {
        Self {
            setup,
            shelf: ui.ask(requests::shelf()),
            menu: Menu::default(),
            loads_only_save: true,
            is_deleting: false,
        }
    }

    fn show_saves(&mut self, ui: &mut Ui, area: Rect, accent: Color, hints: &mut Hints) {
        let Some(shelf) = answer_or_notice(ui, area, &mut self.shelf) else { return };
        let saves: Vec<_> =
            shelf.saves.iter().filter(|save| save.game == self.setup.rules().0).collect();
        let is_deleting = self.is_deleting;
        let item = |save: &&SaveInfo| {
            let words = format!(
                "The game with a score of {}, saved {}, is then gone for good.",
                save.record.score,
                save.stored.minute()
            );
            Item::custom(save.id).asks(
                is_deleting
                    .then(|| Question::new("DELETE THE SAVE?", words, ["KEEP IT", "DELETE"])),
            )
        };
        let items: Vec<_> = saves.iter().map(item).collect();
        if is_deleting {
            status(
                ui,
                area.below(area.h - 20),
                "Choose the save to delete.",
                Style::medium(ui.hues().red).centred(),
            );
        }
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
        if saves.is_empty() {
            let words = "There is no saved game. In single play, open the menu and choose SAVE.";
            if notice(ui, area, words, Some("NEW GAME")) {
                ui.replace(MatchScreen::new(Launch::solo(self.setup.clone())));
            }
            return;
        }
        let only = Some(saves[0].id).filter(|_| self.loads_only_save && saves.len() == 1);
        match chosen.or(only) {
            Some(save) if is_deleting => {
                (self.shelf, self.loads_only_save, self.is_deleting) =
                    (ui.ask(requests::discard(save)), false, false)
            }
            Some(save) => ui.replace(MatchScreen::new(Launch::load(save))),
            None => {
                self.is_deleting ^= hints.offer(
                    ui,
                    Position::Delete,
                    if is_deleting { "delete none" } else { "delete one" },
                )
            }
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
