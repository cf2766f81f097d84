//! The rows of a ranking.

use arcade_games::{Column, Contest};
use arcade_protocol::{PastPlayer, Row, Table, printable};

use super::list::stripe;
use super::medals::draw_target;
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Rect, Role, Style, TEXT};

const HEADINGS_HEIGHT: i32 = 12;
const RANK_WIDTH: i32 = 50;
/// Sixteen wide characters.
const NAME_WIDTH: i32 = 256;
const DATE_WIDTH: i32 = 72;
/// What a team's names leave for its figures.
const TEAM_FIGURES_WIDTH: i32 = 104;
/// The lines of a team's names, where they are small.
const TEAM_LINE_HEIGHT: i32 = 10;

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

    fn figures_right(&self) -> i32 {
        self.area.right() - 6 - if self.has_dates { DATE_WIDTH } else { 0 }
    }

    fn name_width(&self) -> i32 {
        match self.table.is_for_teams() {
            true => self.figures_right() - TEAM_FIGURES_WIDTH - self.area.x - RANK_WIDTH,
            false => NAME_WIDTH,
        }
    }

    /// The columns of figures, each with its right edge.
    fn columns(&self) -> impl Iterator<Item = (Column, i32)> {
        let columns = self.table.layout().map_or(&[Column::Score][..], |board| board.columns);
        let left = self.area.x + RANK_WIDTH + self.name_width() + 8;
        let right = self.figures_right();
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
        let who = if self.table.is_for_teams() { "TEAM" } else { "NICKNAME" };
        canvas.text(area.x + RANK_WIDTH, area.y, who, heading);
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
            row.is_own && self.nickname.as_ref().is_none_or(|own| row.names().any(|it| it == own));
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
        let names = Rect { x: place.x + RANK_WIDTH, w: self.name_width(), ..place };
        if row.members.is_empty() || canvas.text_width(&name, Style::name(color)) <= names.w {
            canvas.text(names.x, y, &name, Style::name(color).at_most(names.w));
        } else {
            canvas.content.describe((names.x, y), &name);
            draw_members(canvas, names, &row.members, color);
        }
        // In the content the figures have a line of their own.
        if let Some(board) = self.table.layout() {
            canvas.content.describe((0, place.bottom()), &board.describe(&row.record));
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

/// Draws a team's names small, in equal cells, so that a long name cannot push another out.
fn draw_members(canvas: &mut Canvas, area: Rect, members: &[PastPlayer], color: Color) {
    let lines = (area.h / TEAM_LINE_HEIGHT).clamp(1, 2);
    let columns = (members.len() as i32 + lines - 1) / lines;
    let (width, top) = (area.w / columns, area.y + (area.h - lines * TEAM_LINE_HEIGHT) / 2 + 2);
    for (index, member) in (0..).zip(members) {
        let (x, y) = (area.x + index % columns * width, top + index / columns * TEAM_LINE_HEIGHT);
        canvas.text(x, y, &member.label(), Style::small(color).at_most(width - 6).decoration());
    }
}
