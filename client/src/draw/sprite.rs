//! Sprites, read from text that a person can edit.
//!
//! A sheet is a list of sprites, each a line `= name` and then its rows. In a row `.` is clear;
//! `k n d g w` are the greys from ink to white; `r o y e c b v p` are the hues (`e` is green);
//! and `1 2 3` are the sprite's tint, plain, darker and lighter.

use super::{Canvas, Color, DIM, EDGE, Hues, INK, PANEL, Rect, Stamp, TEXT};

pub(crate) struct Sheet(Vec<(&'static str, Sprite)>);

pub(crate) struct Sprite(Vec<&'static [u8]>);

/// How a sprite is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub(crate) tint: Color,
    pub(crate) mirrored: bool,
    pub(crate) opacity: f32,
    pub(crate) scale: i32,
}

impl Look {
    pub(crate) const fn tinted(tint: Color) -> Self {
        Self { tint, mirrored: false, opacity: 1.0, scale: 1 }
    }

    /// The colour of a pixel of a sheet.
    pub(crate) fn color(&self, pixel: u8, hues: &Hues) -> Option<Color> {
        Some(match pixel {
            b'k' => INK,
            b'n' => PANEL,
            b'd' => EDGE,
            b'g' => DIM,
            b'w' => TEXT,
            b'r' => hues.red,
            b'o' => hues.orange,
            b'y' => hues.gold,
            b'e' => hues.green,
            b'c' => hues.cyan,
            b'b' => hues.blue,
            b'v' => hues.violet,
            b'p' => hues.pink,
            b'1' => self.tint,
            b'2' => self.tint.darker(),
            b'3' => self.tint.lighter(),
            _ => return None,
        })
    }
}

impl Sheet {
    pub(crate) fn parse(text: &'static str) -> Self {
        let sprite = |block: &'static str| {
            let mut lines = block.lines();
            let name = lines.next().unwrap_or_default().trim();
            (name, Sprite(lines.take_while(|row| !row.is_empty()).map(str::as_bytes).collect()))
        };
        Self(text.split("\n= ").skip(1).map(sprite).collect())
    }

    /// # Panics
    /// If the sheet has no such sprite. Names are written in the code, so any test shows it.
    pub(crate) fn get(&self, name: &str) -> &Sprite {
        let found = self.0.iter().find(|(known, _)| *known == name);
        &found.unwrap_or_else(|| panic!("the sheet has no sprite {name}")).1
    }
}

impl Sprite {
    pub(crate) fn size(&self) -> (i32, i32) {
        (self.0.first().map_or(0, |row| row.len()) as i32, self.0.len() as i32)
    }

    /// The sheet's letter at a position, or `.` outside the sprite.
    pub(crate) fn pixel(&self, x: i32, y: i32) -> u8 {
        self.0.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(b'.')
    }

    /// The sprite in its colours, which is quicker for drawing a crowd.
    pub(crate) fn stamp(&self, look: Look, hues: &Hues) -> Stamp {
        let ((width, height), scale) = (self.size(), look.scale);
        Stamp::new(width * scale, height * scale, look.opacity, |x, y| {
            let column = if look.mirrored { width - 1 - x / scale } else { x / scale };
            look.color(self.pixel(column, y / scale), hues)
        })
    }
}

impl Canvas {
    /// Draws `sprite` with its middle at `x`, `y`.
    pub(crate) fn sprite(&mut self, x: i32, y: i32, sprite: &Sprite, look: Look) {
        let ((width, height), scale) = (sprite.size(), look.scale);
        let area = Rect::around((x, y), width * scale, height * scale);
        if !self.shows(area) {
            return;
        }
        for (top, row) in (area.y..).step_by(scale as usize).zip(&sprite.0) {
            let mut column = 0;
            for run in row.chunk_by(u8::eq) {
                let length = run.len() as i32 * scale;
                let left =
                    if look.mirrored { area.right() - column - length } else { area.x + column };
                if let Some(color) = look.color(run[0], &self.hues) {
                    (top..top + scale)
                        .for_each(|y| self.span(left, y, length, color, look.opacity));
                }
                column += length;
            }
        }
    }
}
