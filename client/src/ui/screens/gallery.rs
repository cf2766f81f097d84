//! PLAY ALONE: a card for each mode, with its game, its picture and what it is. Each game has a column.

use std::collections::HashMap;

use crate::draw::{DIM, EDGE, PANEL, Rect, Stamp, Style, TEXT};
use crate::ui::widgets::{Demo, Hints, Item, Menu, page, wrapped};
use crate::ui::{Cabinet, Mode, Route, Screen, Ui, sounds};

const GAP: i32 = 8;
const PICTURE: (i32, i32) = (188, 72);

#[derive(Default)]
pub(crate) struct Gallery {
    menu: Menu,
    /// By the name of the mode's rules. Only the selected one plays on.
    previews: HashMap<&'static str, (Demo, Stamp)>,
}

impl Gallery {
    /// Takes the picture of one mode, since a demo is slow to start. It draws over the screen.
    fn photograph(&mut self, ui: &mut Ui, modes: &[&'static Mode]) {
        let missing = modes.iter().find(|mode| !self.previews.contains_key(mode.rules));
        ui.output.is_animating |= missing.is_some() || ui.has_focus;
        let Some(mode) = missing.or(modes.get(self.menu.index())).filter(|_| ui.canvas.is_on())
        else {
            return;
        };
        let mut demo = self.previews.remove(mode.rules).map(|it| it.0).unwrap_or_default();
        demo.draw(ui, mode);
        let (middle, shrink) = mode.picture;
        let crop = Rect::around(middle, PICTURE.0 * shrink, PICTURE.1 * shrink);
        self.previews.insert(mode.rules, (demo, ui.canvas.thumbnail(crop, shrink)));
    }
}

impl Screen for Gallery {
    fn show(&mut self, ui: &mut Ui) {
        let solo = |cabinet: &&'static Cabinet| {
            cabinet.modes.iter().filter(|mode| !mode.is_party).collect()
        };
        let columns: Vec<Vec<&'static Mode>> = ui.cabinets.all.iter().map(solo).collect();
        let modes = columns.concat();
        self.photograph(ui, &modes);
        let area = page(ui, "PLAY ALONE", ui.hues().gold);
        ui.output.tune = Some(sounds::MENU);
        let cells: Vec<(usize, usize)> = columns
            .iter()
            .enumerate()
            .flat_map(|(x, it)| (0..it.len()).map(move |y| (x, y)))
            .collect();
        if let Some(step) = ui.horizontal() {
            let (x, y) = cells[self.menu.index()];
            let column = &columns[wrapped(x, step, columns.len())];
            self.menu.select(&column[y.min(column.len() - 1)].rules);
            ui.sound(sounds::MENU_MOVE);
        }
        let rows = columns.iter().map(Vec::len).max().unwrap_or(1) as i32;
        let (w, h) = ((area.w + GAP) / columns.len() as i32, (area.h + GAP) / rows);
        let place = |index: usize| {
            let (x, y) = cells[index];
            Rect::new(area.x + w * x as i32, area.y + h * y as i32, w - GAP, h - GAP)
        };
        let items: Vec<_> = modes.iter().map(|mode| Item::custom(mode.rules)).collect();
        let chosen = self.menu.show_at(ui, &items, place, |ui, index, card, is_selected| {
            let picture = self.previews.get(modes[index].rules).map(|it| &it.1);
            draw_card(ui, card, modes[index], picture, is_selected);
        });
        if chosen.is_some() {
            ui.go(Route::Mode(modes[self.menu.index()]));
        }
        let mut hints = Hints::bar(ui);
        hints.tell(ui, "←→", "game");
        hints.choosing(ui).back(ui);
    }
}

fn draw_card(ui: &mut Ui, card: Rect, mode: &Mode, picture: Option<&Stamp>, is_selected: bool) {
    let cabinet = ui.cabinets.of_rules(mode.rules);
    let (accent, canvas) = (ui.accent(cabinet), &mut ui.canvas);
    if is_selected {
        canvas.pill(card.inset(-2), accent);
    }
    canvas.pill(card, if is_selected { accent } else { EDGE });
    canvas.fill(card.inset(1), PANEL.mix(accent, if is_selected { 0.15 } else { 0.0 }));
    let frame = Rect { y: card.y + 2, ..card.centred(PICTURE.0, PICTURE.1) };
    if let Some(picture) = picture {
        canvas.stamp(frame.middle(), frame.y + frame.h / 2, picture);
    }
    canvas.content.illustrate(frame);
    let words = Rect { h: card.h - frame.h, ..card.inset(6).below(frame.h) };
    canvas.text(words.x, words.y + 1, mode.title, Style::heading(accent, 2));
    let game = if mode.rules == cabinet.name { "classic" } else { cabinet.title };
    canvas.text(words.right(), words.y + 8, game, Style::small(accent.lighter()).right());
    canvas.paragraph(
        words.below(23),
        mode.about,
        Style::small(if is_selected { TEXT } else { DIM.lighter() }),
    );
}
