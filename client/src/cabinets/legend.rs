//! What the signs on a board mean: in full in help, and in brief in the key at a game's start.

use crate::draw::{Canvas, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{HINT_BAR_HEIGHT, Scene};

/// How much of a game's own time the key is shown for, and for how much of that it sinks away.
const KEY_SECONDS: f32 = 10.0;
const LEAVING_SECONDS: f32 = 0.5;
/// The room for a figure in the key, and in most legends.
pub(super) const FIGURE: (i32, i32) = (22, 20);
const KEY_GAP: i32 = 2;
/// The part of the screen at whose bottom the key lies, unless a HUD is there.
pub(super) const ABOVE_HINTS: Rect = Rect { h: SCREEN.h - HINT_BAR_HEIGHT, ..SCREEN };

/// Something that can be on a board.
#[derive(Clone, Copy)]
pub(super) struct Sign {
    /// Draws it around a point.
    pub(super) figure: fn(&mut Canvas, (i32, i32)),
    /// Two or three words, for the key.
    pub(super) brief: &'static str,
    /// What help says.
    pub(super) about: &'static str,
}

/// Draws a legend from the top of `area`, with room of `size` for each figure. It gives the area
/// that is left below.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, size: (i32, i32), signs: &[Sign]) -> Rect {
    signs.iter().fold(area, |area, sign| draw_entry(canvas, area, size, sign.figure, sign.about))
}

/// The same for one figure and its words.
pub(super) fn draw_entry(
    canvas: &mut Canvas,
    area: Rect,
    (width, height): (i32, i32),
    figure: impl FnOnce(&mut Canvas, (i32, i32)),
    words: &str,
) -> Rect {
    let (text, style) = (area.indented(width + 4), Style::small(TEXT));
    let text_height = canvas.paragraph_height(text.w, words, style);
    let row = height.max(text_height + 4);
    let centre = (area.x + width / 2, area.y + row / 2 - 4);
    canvas.block(Role::Text, |canvas| {
        canvas.decoration(|canvas| figure(canvas, centre));
        canvas.content.illustrate(Rect::around(centre, width, height));
        let top = centre.1 - text_height / 2 + 3;
        canvas.paragraph(Rect { y: top, h: text_height, ..text }, words, style);
    });
    area.below(row)
}

/// The key to a board, as it lies in one frame. A view draws it before all that moves, so that it
/// covers nothing, and records it last, so that the HUD keeps its place on the page.
#[derive(Default)]
pub(super) struct BoardKey {
    area: Rect,
    entries: Vec<(Sign, Rect)>,
}

impl BoardKey {
    /// The key at the bottom of `area`, `seconds` into a game. It is empty later on, and for
    /// anybody but a player. `signs` is asked only if it shows.
    pub(super) fn new(
        canvas: &mut Canvas,
        scene: &Scene,
        seconds: f32,
        area: Rect,
        signs: impl FnOnce() -> Vec<Sign>,
    ) -> Self {
        let is_played = scene.tags.iter().any(|tag| tag.keys.is_some());
        if seconds >= KEY_SECONDS || !is_played || scene.is_backdrop || scene.ended.is_some() {
            return Self::default();
        }
        let mut width =
            |sign: Sign| FIGURE.0 + canvas.text_width(sign.brief, Style::small(TEXT)) + 8;
        let sized: Vec<(Sign, i32)> = signs().into_iter().map(|it| (it, width(it))).collect();
        let length = |row: &[(Sign, i32)]| row.iter().map(|it| it.1 + KEY_GAP).sum::<i32>();
        let split = |count: usize| sized.chunks(sized.len().div_ceil(count));
        let fits = |&count: &usize| split(count).all(|row| length(row) <= area.w);
        let Some(rows) = (1..=sized.len()).find(fits).map(split) else { return Self::default() };

        let (step, risen) =
            (FIGURE.1 + KEY_GAP, ((KEY_SECONDS - seconds) / LEAVING_SECONDS).min(1.0));
        let mut y = area.bottom() - ((step * rows.len() as i32) as f32 * risen) as i32;
        let mut entries = Vec::new();
        for row in rows {
            let mut x = area.middle() - length(row) / 2;
            for &(sign, width) in row {
                entries.push((sign, Rect::new(x, y, width, FIGURE.1)));
                x += width + KEY_GAP;
            }
            y += step;
        }
        Self { area, entries }
    }

    /// Moves the entries of a key of one row aside, where they would lie on one of `obstacles`.
    pub(super) fn avoid(&mut self, obstacles: impl Iterator<Item = Rect>) {
        let Some(&(_, first)) = self.entries.first() else { return };
        let obstacles: Vec<Rect> =
            obstacles.filter(|it| it.bottom() > first.y && it.y < first.bottom()).collect();
        // From where they are if that leaves room for all, and else from the left edge.
        for mut x in [first.x, self.area.x + KEY_GAP] {
            for (_, place) in &mut self.entries {
                while let Some(hit) =
                    obstacles.iter().find(|it| it.x < x + place.w && it.right() > x)
                {
                    x = hit.right() + KEY_GAP;
                }
                place.x = x;
                x = place.right() + KEY_GAP;
            }
            if x <= self.area.right() {
                return;
            }
        }
    }

    /// How many rows of its area it takes.
    pub(super) fn height(&self) -> i32 {
        self.entries.first().map_or(0, |(_, place)| self.area.bottom() - place.y)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.within(self.area, |canvas| {
            for &(sign, place) in &self.entries {
                canvas.wash(place, INK, 0.75);
                canvas.outline(place, EDGE);
                canvas.within(place, |canvas| {
                    canvas.decoration(|canvas| (sign.figure)(canvas, centre_of_figure(place)))
                });
                let style = Style::small(TEXT).decoration();
                canvas.text(place.x + FIGURE.0 + 4, place.y + 6, sign.brief, style);
            }
        });
    }

    pub(super) fn record(&self, canvas: &mut Canvas) {
        for &(sign, place) in &self.entries {
            canvas.block(Role::Figure, |canvas| {
                let picture = Rect::around(centre_of_figure(place), FIGURE.0, FIGURE.1 - 2);
                canvas.content.illustrate(picture);
                canvas.content.describe((place.x, place.y), sign.brief);
            });
        }
    }
}

fn centre_of_figure(entry: Rect) -> (i32, i32) {
    (entry.x + 1 + FIGURE.0 / 2, entry.y + FIGURE.1 / 2)
}
