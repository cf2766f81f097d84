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

/// Shows `lines` from the top of `area`, and gives the index of the one that is chosen.
pub(crate) fn show_list(
    ui: &mut Ui,
    cursor: &mut Cursor,
    area: Rect,
    lines: &[ListRow],
    accent: Color,
) -> Option<usize> {
    let label =
        |line: &ListRow| format!("{} {}\n{}", line.lead, line.name, line.detail).trim().into();
    let is_chosen = cursor.steer(ui, Rect { h: ListRow::HEIGHT, ..area }, lines.len())
        | cursor.offer(ui, lines.iter().map(label));
    let (canvas, small) = (&mut ui.canvas, Style::small(DIM.lighter()));
    let leads = lines.iter().map(|line| canvas.text_width(&line.lead, small)).max().unwrap_or(0);
    for (index, line) in lines.iter().enumerate() {
        let row = Rect { h: ListRow::HEIGHT - 1, ..area.below(ListRow::HEIGHT * index as i32) };
        let (stripe, is_selected) = (EDGE.mix(INK, 0.65), index == cursor.index);
        canvas.pill(row, if is_selected { accent } else { stripe });
        canvas.fill(row.inset(1), stripe.mix(accent, if is_selected { 0.2 } else { 0.0 }));
        canvas.text(row.x + 8 + leads, row.y + 8, &line.lead, small.right());
        let taken = canvas.text(row.right() - 6, row.y + 8, &line.detail, small.right());
        let name = Style::name(line.color).at_most(row.w - leads - taken - 32);
        canvas.text(row.x + leads + 16, row.y + 4, &line.name, name);
    }
    Some(cursor.index).filter(|&index| is_chosen && index < lines.len())
}
