//! Rebinding keys, game by game.

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::{Chord, Position};
use crate::ui::widgets::{Hints, Item, Menu, keycap, page, tab_bar, tabs};
use crate::ui::{Cabinet, Control, Screen, Ui};

const ROW: i32 = 15;

#[derive(Default)]
pub(super) struct KeysPage {
    cabinet: usize,
    menu: Menu,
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
}

fn draw_row(
    ui: &mut Ui,
    row: Rect,
    (cabinet, control): (&Cabinet, &Control),
    is_selected: bool,
    is_listening: bool,
) {
    let (hues, label) = (ui.hues(), ui.keymap.label(control));
    let conflict = ui.keymap.conflict(control, cabinet.all_controls());
    let is_chosen = ui.settings().keys.contains_key(control.id);
    let (canvas, y) = (&mut ui.canvas, row.y + 3);
    if is_selected {
        canvas.pill(row, hues.violet);
        canvas.fill(row.inset(1), EDGE.darker());
        canvas.text(row.x + 6, y, "▶", Style::small(hues.violet).decoration());
    }
    canvas.text(row.x + 20, y, control.label, Style::small(TEXT));
    if is_selected && is_listening {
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

impl Screen for KeysPage {
    fn show(&mut self, ui: &mut Ui) {
        let (violet, cabinet) = (ui.hues().violet, ui.cabinets.all[self.cabinet]);
        let controls: Vec<&Control> = cabinet.all_controls().collect();
        let (area, mut hints) = (page(ui, "KEYS", violet), Hints::bar(ui));
        if self.is_listening {
            self.listen(ui, controls[self.menu.index()]);
            self.is_listening &= !hints.offer(ui, Position::Escape, "cancel");
            ui.event = None;
        }
        let titles: Vec<&str> = ui.cabinets.all.iter().map(|cabinet| cabinet.title).collect();
        let tab = if self.is_listening {
            tabs(ui, &titles, self.cabinet, violet)
        } else {
            tab_bar(ui, &mut hints, &titles, self.cabinet, violet)
        };
        let items: Vec<_> = controls.iter().map(|control| Item::custom(control.id)).collect();
        let is_listening = self.is_listening;
        let chosen = self.menu.list(ui, (area, ROW), &items, |ui, index, row, is_selected| {
            draw_row(
                ui,
                Rect { h: ROW - 1, ..row },
                (cabinet, controls[index]),
                is_selected,
                is_listening,
            );
        });
        (self.is_listening, self.cabinet) =
            (is_listening || chosen.is_some(), tab.unwrap_or(self.cabinet));
        if is_listening {
            return;
        }
        hints.tell(ui, "Enter", "rebind");
        if hints.offer(ui, Position::Backspace, "default") {
            let id = controls[self.menu.index()].id;
            ui.change_settings(move |settings| _ = settings.keys.remove(id));
        }
        hints.back(ui);
    }
}
