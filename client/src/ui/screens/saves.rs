//! LOAD: the player's saved games.

use arcade_games::Column;
use arcade_protocol::{Request, Response, SaveInfo};

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::Query;
use crate::ui::widgets::{Cursor, Hints, notice, page, panel};
use crate::ui::{Cabinet, Screen, Ui};

const ROW: i32 = 46;
const SHOWN: usize = 5;

pub(crate) struct Saves {
    cabinet: &'static Cabinet,
    query: Query,
    saves: Vec<SaveInfo>,
    cursor: Cursor,
    /// The row that Delete was pressed on once.
    pending_delete: Option<usize>,
    /// Whether a lone save loads at once, which it must not after the player has deleted another.
    loads_only_save: bool,
}

impl Saves {
    pub(crate) fn new(cabinet: &'static Cabinet) -> Self {
        let (query, saves, cursor) = Default::default();
        Self { cabinet, query, saves, cursor, pending_delete: None, loads_only_save: true }
    }

    fn draw_row(&self, ui: &mut Ui, row: Rect, index: usize) {
        let (hues, accent, save) = (ui.hues(), ui.accent(self.cabinet), &self.saves[index]);
        let (canvas, is_selected) = (&mut ui.canvas, index == self.cursor.index);
        panel(canvas, row, if is_selected { accent } else { EDGE });
        if is_selected {
            canvas.text(row.x + 8, row.y + 13, "▶", Style::medium(accent));
        }
        let score = format!("SCORE {}", save.record.score);
        canvas.text(row.x + 28, row.y + 7, &score, Style::medium(TEXT));
        let when =
            format!("{} played · saved {}", Column::Time.cell(&save.record), save.stored.minute());
        canvas.text(row.x + 28, row.y + 26, &when, Style::small(DIM));
        let (ranking, color) = match save.ranked {
            _ if self.pending_delete == Some(index) => ("Del again deletes it", hues.red),
            true => ("★ counts for the table", hues.gold),
            false => ("practice", DIM),
        };
        canvas.text(row.right() - 12, row.y + 16, ranking, Style::small(color).right());
    }
}

impl Screen for Saves {
    fn appear(&mut self, ui: &mut Ui) {
        self.query = Query::new(ui, &[Request::Shelf]);
    }

    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Shelf(shelf)) = self.query.answer(ui) {
            let of_game = shelf.saves.into_iter().filter(|save| save.game == self.cabinet.name);
            self.saves = of_game.take(SHOWN).collect();
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "LOAD", ui.accent(self.cabinet));
        let first = Rect { h: ROW, ..area.centred(500, area.h - 24) };
        let labels = (1..).zip(&self.saves).map(|(number, save)| {
            format!("{number}. Score {}\nsaved {}", save.record.score, save.stored.minute())
        });
        let is_chosen = self.cursor.choose(ui, first, labels.collect());
        self.pending_delete.take_if(|pending_delete| *pending_delete != self.cursor.index);
        for index in 0..self.saves.len() {
            self.draw_row(ui, Rect { y: first.y + ROW * index as i32, h: ROW - 6, ..first }, index);
        }
        let mut hints = Hints::bar(ui);
        if let Some(save) = self.saves.get(self.cursor.index).map(|save| save.id) {
            hints = hints.choosing(ui);
            if is_chosen || (self.loads_only_save && self.saves.len() == 1) {
                ui.replace(MatchScreen::new(Launch::load(save)));
            } else if hints.offer(ui, Position::Delete, "delete")
                && self.pending_delete.replace(self.cursor.index).is_some()
            {
                self.query = Query::new(ui, &[Request::Discard(save)]);
                (self.saves, self.pending_delete, self.loads_only_save) = (Vec::new(), None, false);
            }
        } else {
            let empty = "There is no saved game. In single play, open the menu and choose SAVE.";
            notice(ui, area, &self.query, empty);
        }
        hints.back(ui);
    }
}
