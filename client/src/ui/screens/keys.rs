//! Rebinding keys, game by game.

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::{Chord, Position};
use crate::ui::widgets::{Cursor, Hints, keycap, page, tabs, wrapped};
use crate::ui::{Control, Screen, Ui};

const ROW: i32 = 14;

#[derive(Default)]
pub(super) struct KeysPage {
    cabinet: usize,
    cursor: Cursor,
    is_listening: bool,
}

impl KeysPage {
    fn listen(&mut self, ui: &mut Ui, control: &Control) {
        ui.output.takes_keys = true;
        let Some(press) = ui.press().cloned() else { return };
        ui.event = None;
        match press.position.filter(|_| !press.repeat) {
            Some(Position::Escape) => self.is_listening = false,
            Some(position) if position.is_reserved() => {
                ui.warn(format!("{} has a job already.", position.us_label()))
            }
            Some(position) => {
                let (id, chord) = (control.id, Chord { position, shift: press.shift });
                ui.change_settings(move |settings| _ = settings.keys.insert(id.into(), chord));
                self.is_listening = false;
            }
            None => {}
        }
    }

    fn draw_row(&self, ui: &mut Ui, row: Rect, control: &Control, is_selected: bool) {
        let (hues, label) = (ui.hues(), ui.keymap.label(control));
        let conflict = ui.keymap.conflict(control, ui.cabinets.all[self.cabinet].all_controls());
        let is_chosen = ui.settings().keys.contains_key(control.id);
        let (canvas, y) = (&mut ui.canvas, row.y + 3);
        if is_selected {
            canvas.pill(row, hues.violet);
            canvas.fill(row.inset(1), EDGE.darker());
            canvas.text(row.x + 6, y, "▶", Style::small(hues.violet));
        }
        canvas.text(row.x + 20, y, control.label, Style::small(TEXT));
        if is_selected && self.is_listening {
            canvas.text(row.x + 220, y, "Press a key…", Style::small(hues.gold));
            return;
        }
        keycap(canvas, row.x + 220, y, &label);
        let (note, color) = match conflict {
            Some(other) => (format!("! same key as: {}", other.label), hues.red.lighter()),
            None if is_chosen => ("your choice".into(), DIM),
            None => return,
        };
        canvas.text(row.right() - 8, y, &note, Style::small(color).right());
    }
}

impl Screen for KeysPage {
    fn show(&mut self, ui: &mut Ui) {
        let (violet, controls) =
            (ui.hues().violet, ui.cabinets.all[self.cabinet].all_controls().collect::<Vec<_>>());
        let area = page(ui, "KEYS", violet);
        let first = Rect { h: ROW, ..area.below(20) };
        if self.is_listening {
            self.listen(ui, controls[self.cursor.index]);
        } else {
            self.is_listening = self.cursor.steer(ui, first, controls.len());
        }
        for (index, control) in controls.iter().enumerate() {
            let row = Rect { h: ROW - 1, ..first.below(ROW * index as i32) };
            self.draw_row(ui, row, control, index == self.cursor.index);
        }
        let titles: Vec<&str> = ui.cabinets.all.iter().map(|cabinet| cabinet.title).collect();
        let clicked = tabs(ui, (area.x, area.y), &titles, self.cabinet, violet);
        let mut hints = Hints::bar(ui);
        if self.is_listening {
            self.is_listening = !hints.offer(ui, Position::Escape, "cancel");
            return;
        }
        hints.tell(ui, "Enter", "rebind");
        let step = ui.horizontal().unwrap_or(0) + i32::from(hints.button(ui, "←→", "game"));
        if hints.offer(ui, Position::Backspace, "default") {
            let id = controls[self.cursor.index].id;
            ui.change_settings(move |settings| _ = settings.keys.remove(id));
        }
        self.cabinet = clicked.unwrap_or(wrapped(self.cabinet, step, titles.len()));
        hints.back(ui);
    }
}
