//! The rows of a ranking.

use arcade_games::{Board, Column, Contest, Record};
use arcade_protocol::{Row, Table, printable};

use super::list::stripe;
use super::medals::draw_target;
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Rect, Role, Style, TEXT};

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
}

impl TableRows<'_> {
    pub(crate) fn row(&self, index: usize) -> Rect {
        Rect { h: self.row_height, ..self.area.below(Self::height(index, self.row_height)) }
    }

    pub(crate) fn height(rows: usize, row_height: i32) -> i32 {
        HEADINGS_HEIGHT + row_height * rows as i32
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

    /// Draws the whole ranking, with no row to choose.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        for index in 0..self.table.rows.len() {
            if self.row(index).bottom() <= self.area.bottom() {
                canvas.block(Role::Text, |canvas| self.draw_row(canvas, index, None));
            }
        }
        self.draw_frame(canvas);
    }

    /// Draws the headings, and the rows that are free.
    pub(crate) fn draw_frame(&self, canvas: &mut Canvas) {
        // Each row names its own figures in the content.
        let (area, heading) = (self.area, Style::small(DIM).decoration());
        canvas.text(area.x + RANK_WIDTH, area.y, "NICKNAME", heading);
        for (column, right) in self.columns() {
            canvas.text(right, area.y, &column.heading().to_uppercase(), heading.right());
        }
        if self.has_dates {
            canvas.text(area.right() - 6, area.y, "DATE", heading.right());
        }

        // Empty rows fill the table up to its size, and the last of them show what to aim for.
        let Some(board) = self.table.layout() else { return };
        let (mut targets, free) =
            (Contest(board.id).targets(), self.table.rows.len()..board.top.into());
        if free.len() < targets.len() {
            targets.clear();
        }
        for (from_last, index) in free.rev().enumerate().rev() {
            let row = Rect { h: self.row_height - 1, ..self.row(index) };
            let is_own = |own: &&Row| own.is_own && self.nickname.as_ref() == Some(&own.nickname);
            let own = self.table.rows.iter().find(is_own).map(|own| own.record.merit);
            match targets.get(from_last) {
                Some(target) => draw_target(canvas, row, target, own >= Some(target.merit)),
                None => canvas.pill(row, EDGE.mix(INK, 0.8)),
            }
        }
    }

    pub(crate) fn draw_row(&self, canvas: &mut Canvas, index: usize, highlight: Option<Color>) {
        let (hues, row) = (canvas.hues, &self.table.rows[index]);
        let place = stripe(canvas, self.row(index), highlight);
        let is_current =
            row.is_own && self.nickname.as_ref().is_none_or(|own| *own == row.nickname);
        if is_current {
            canvas.wash(place.inset(1), hues.gold, 0.15);
        }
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
            canvas.text(place.x + 5, y + 4, "★", Style::small(hues.gold).decoration());
        }
        canvas.text(place.x + RANK_WIDTH, y, &name, Style::name(color).at_most(NAME_WIDTH));
        // In the content the figures have a line of their own.
        if let Some(board) = self.table.layout() {
            canvas.content.describe((0, place.bottom()), &describe_record(board, &row.record));
        }
        if row.is_own {
            canvas.content.describe((place.x + RANK_WIDTH + 1, y), "(you)");
        }
        for (column, right) in self.columns() {
            canvas.text(
                right,
                y,
                &column.cell(&row.record),
                Style::name(color).right().decoration(),
            );
        }
        if self.has_dates {
            canvas.text(place.right() - 6, y + 4, &row.finished.date(), Style::small(DIM).right());
        }
    }
}

/// A run's figures on `board`, as in "score 12 · time 1:05.0".
pub(crate) fn describe_record(board: &Board, record: &Record) -> String {
    let figures = board.columns.iter().map(|it| format!("{} {}", it.heading(), it.cell(record)));
    figures.collect::<Vec<_>>().join(" · ")
}
