//! A list of players, matches or runs, to choose one from.

use super::Cursor;
use crate::draw::{Color, DIM, EDGE, INK, Rect, Style, TEXT};
use crate::ui::Ui;

/// A name, with a few words before it and after it.
pub(crate) struct ListRow {
    pub(crate) lead: String,
    pub(crate) name: String,
    pub(crate) detail: String,
    pub(crate) color: Color,
}

impl ListRow {
    pub(crate) const HEIGHT: i32 = 23;

    pub(crate) fn new(lead: impl ToString, name: String, detail: String) -> Self {
        Self { lead: lead.to_string(), name, detail, color: TEXT }
    }
}

/// Shows `rows` from the top of `area`, and gives the index of the one that is chosen.
pub(crate) fn show_list(
    ui: &mut Ui,
    cursor: &mut Cursor,
    area: Rect,
    rows: &[ListRow],
    accent: Color,
) -> Option<usize> {
    let label = |row: &ListRow| format!("{} {}\n{}", row.lead, row.name, row.detail).trim().into();
    let is_chosen =
        cursor.choose(ui, Rect { h: ListRow::HEIGHT, ..area }, rows.iter().map(label).collect());
    let (canvas, small) = (&mut ui.canvas, Style::small(DIM.lighter()));
    let leads = rows.iter().map(|row| canvas.text_width(&row.lead, small)).max().unwrap_or(0);
    for (index, row) in rows.iter().enumerate() {
        let frame = Rect { h: ListRow::HEIGHT - 1, ..area.below(ListRow::HEIGHT * index as i32) };
        let (stripe, is_selected) = (EDGE.mix(INK, 0.65), index == cursor.index);
        canvas.pill(frame, if is_selected { accent } else { stripe });
        canvas.fill(frame.inset(1), stripe.mix(accent, if is_selected { 0.2 } else { 0.0 }));
        canvas.text(frame.x + 8 + leads, frame.y + 8, &row.lead, small.right());
        let taken = canvas.text(frame.right() - 6, frame.y + 8, &row.detail, small.right());
        let name = Style::name(row.color).at_most(frame.w - leads - taken - 32);
        canvas.text(frame.x + leads + 16, frame.y + 4, &row.name, name);
    }
    Some(cursor.index).filter(|&index| is_chosen && index < rows.len())
}
