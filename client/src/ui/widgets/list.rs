//! A list of players, matches or runs, to choose one from.

use super::item::{Item, ItemId};
use super::menu::Menu;
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Rect, Style, TEXT};
use crate::ui::Ui;

const HEIGHT: i32 = 23;

/// A name, with a few words before it and after it.
pub(crate) struct ListRow<T> {
    pub(crate) id: T,
    pub(crate) lead: String,
    pub(crate) name: String,
    pub(crate) detail: String,
    pub(crate) color: Color,
}

impl<T> ListRow<T> {
    pub(crate) fn new(id: T, name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { id, lead: String::new(), name: name.into(), detail: detail.into(), color: TEXT }
    }
}

/// Draws the stripe of a list's row, and gives its frame.
pub(crate) fn stripe(canvas: &mut Canvas, row: Rect, highlight: Option<Color>) -> Rect {
    let (frame, plain) = (Rect { h: row.h - 1, ..row }, EDGE.mix(INK, 0.65));
    canvas.pill(frame, highlight.unwrap_or(plain));
    canvas.fill(frame.inset(1), plain.mix(highlight.unwrap_or(plain), 0.2));
    frame
}

/// Shows `rows` in `area`, and gives the one that is chosen.
pub(crate) fn show_list<T: ItemId>(
    ui: &mut Ui,
    menu: &mut Menu,
    area: Rect,
    rows: &[ListRow<T>],
    accent: Color,
) -> Option<T> {
    let items: Vec<_> = rows.iter().map(|row| Item::custom(row.id.clone())).collect();
    let small = Style::small(DIM.lighter());
    let leads = rows.iter().map(|row| ui.canvas.text_width(&row.lead, small)).max().unwrap_or(0);
    menu.list(ui, (area, HEIGHT), &items, |ui, index, place, is_selected| {
        let (canvas, row) = (&mut ui.canvas, &rows[index]);
        let frame = stripe(canvas, place, is_selected.then_some(accent));
        canvas.text(frame.x + 8 + leads, frame.y + 8, &row.lead, small.right());
        let taken = canvas.text(frame.right() - 6, frame.y + 8, &row.detail, small.right());
        let name = Style::name(row.color).at_most(frame.w - leads - taken - 32);
        canvas.text(frame.x + leads + 16, frame.y + 4, &row.name, name);
    })
}
