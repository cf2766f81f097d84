//! The rows of a leaderboard.

use arcade_games::{Column, Contest};
use arcade_protocol::{Row, Table, printable};

use super::draw_target;
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Rect, Style, TEXT};

const HEADINGS_HEIGHT: i32 = 12;
const RANK_WIDTH: i32 = 50;
/// Sixteen wide characters.
const NAME_WIDTH: i32 = 256;
const DATE_WIDTH: i32 = 72;

/// How a table is laid out in an area.
pub(crate) struct TableRows<'a> {
    pub(crate) table: &'a Table,
    pub(crate) area: Rect,
    pub(crate) row_height: i32,
    pub(crate) has_dates: bool,
    /// The nickname in use, among the several that the player may own.
    pub(crate) nickname: Option<String>,
    pub(crate) selected: Option<(usize, Color)>,
}

impl TableRows<'_> {
    pub(crate) fn row(&self, index: usize) -> Rect {
        Rect { h: self.row_height, ..self.area.below(Self::height(index, self.row_height)) }
    }

    pub(crate) fn height(rows: usize, row_height: i32) -> i32 {
        HEADINGS_HEIGHT + row_height * rows as i32
    }

    /// Each row as a line of text.
    pub(crate) fn labels(&self) -> impl Iterator<Item = String> {
        self.table.rows.iter().map(|row| {
            let cells: Vec<_> =
                self.columns().map(|(column, _)| column.cell(&row.record)).collect();
            format!("{}. {}\n{}", row.rank, printable(&row.nickname), cells.join(" · "))
        })
    }

    /// The columns of figures, each with its right edge.
    fn columns(&self) -> impl Iterator<Item = (Column, i32)> {
        let columns = self.table.layout().map_or(&[Column::Score][..], |board| board.columns);
        let left = self.area.x + RANK_WIDTH + NAME_WIDTH + 8;
        let right = self.area.right() - 6 - if self.has_dates { DATE_WIDTH } else { 0 };
        let weight = |column: &Column| if *column == Column::Time { 5 } else { 3 };
        let total: i32 = columns.iter().map(weight).sum();
        columns.iter().scan(0, move |before, column| {
            *before += weight(column);
            Some((*column, left + (right - left) * *before / total))
        })
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (area, heading) = (self.area, Style::small(DIM));
        canvas.text(area.x + RANK_WIDTH, area.y, "NICKNAME", heading);
        for (column, right) in self.columns() {
            canvas.text(right, area.y, &column.heading().to_uppercase(), heading.right());
        }
        if self.has_dates {
            canvas.text(area.right() - 6, area.y, "DATE", heading.right());
        }
        for (index, row) in self.table.rows.iter().enumerate() {
            if self.row(index).bottom() <= area.bottom() {
                self.draw_row(canvas, index, row);
            }
        }
        // Empty rows fill the table up to its size, and the last of them show what to aim for.
        let Some(board) = self.table.layout() else { return };
        let (mut targets, free) =
            (Contest(board.id).targets(), self.table.rows.len()..board.top.into());
        if free.len() < targets.len() {
            targets.clear();
        }
        for (from_last, index) in free.rev().enumerate() {
            let row = Rect { h: self.row_height - 1, ..self.row(index) };
            let is_own = |own: &&Row| own.is_own && self.nickname.as_ref() == Some(&own.nickname);
            let own = self.table.rows.iter().find(is_own).map(|own| own.record.merit);
            match targets.get(from_last) {
                Some(target) => draw_target(canvas, row, target, own >= Some(target.merit)),
                None => canvas.pill(row, EDGE.mix(INK, 0.8)),
            }
        }
    }

    fn draw_row(&self, canvas: &mut Canvas, index: usize, row: &Row) {
        let (hues, place) = (canvas.hues, Rect { h: self.row_height - 1, ..self.row(index) });
        let highlight =
            self.selected.filter(|(selected, _)| *selected == index).map(|(_, color)| color);
        let is_current =
            row.is_own && self.nickname.as_ref().is_none_or(|own| *own == row.nickname);
        let stripe = if is_current { hues.gold.mix(INK, 0.78) } else { EDGE.mix(INK, 0.65) };
        canvas.pill(place, highlight.unwrap_or(stripe));
        canvas.fill(place.inset(1), stripe.mix(highlight.unwrap_or(stripe), 0.2));
        let y = place.y + (place.h - 14) / 2;
        let color = if is_current { hues.gold } else { TEXT };
        let medal =
            [hues.gold, TEXT, hues.orange].get((row.rank as usize).wrapping_sub(1)).copied();
        let rank_right = place.x + RANK_WIDTH - 8;
        let (rank, name) = (row.rank.to_string(), printable(&row.nickname));
        if row.rank < 100 {
            canvas.text(rank_right, y, &rank, Style::medium(medal.unwrap_or(DIM)).right());
        } else {
            canvas.text(rank_right + 4, y + 4, &rank, Style::small(DIM).right());
        }
        if row.is_own && row.rank < 100_000 {
            canvas.text(place.x + 5, y + 4, "★", Style::small(hues.gold));
        }
        canvas.text(place.x + RANK_WIDTH, y, &name, Style::name(color).at_most(NAME_WIDTH));
        for (column, right) in self.columns() {
            canvas.text(right, y, &column.cell(&row.record), Style::name(color).right());
        }
        if self.has_dates {
            canvas.text(place.right() - 6, y + 4, &row.finished.date(), Style::small(DIM).right());
        }
    }
}
