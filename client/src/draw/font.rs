//! Glyphs: the arcade's own pixel font. GNU Unifont has every other script.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const ROWS: usize = 16;
const OWN_ROWS: usize = 9;
pub(super) const OWN_WIDTH: i32 = 5;
/// The rows of a Unifont glyph that lie above its baseline, and those of a squeezed one.
pub(super) const UNIFONT_ASCENT: i32 = 14;
pub(super) const SQUEEZED_ASCENT: i32 = 10;

/// Rows of pixels from the top, each with its leftmost pixel in the highest bit.
#[derive(Clone, Copy, Default)]
pub(super) struct Glyph {
    pub(super) rows: [u16; ROWS],
    pub(super) width: i32,
}

static OWN: LazyLock<FxHashMap<char, Glyph>> = LazyLock::new(|| {
    let blank = Glyph { width: OWN_WIDTH, ..Glyph::default() };
    let mut glyphs = FxHashMap::from_iter([(' ', blank)]);
    let mut lines = include_str!("font.txt").lines();
    while let Some(characters) = lines.find_map(|line| line.strip_prefix('=')) {
        for (y, row) in lines.by_ref().take(OWN_ROWS).enumerate() {
            for (c, pixels) in characters.chars().zip(row.split(' ')) {
                let bits =
                    pixels.bytes().fold(0, |bits, pixel| bits << 1 | u16::from(pixel == b'#'));
                glyphs.entry(c).or_insert(blank).rows[y] = bits << (16 - OWN_WIDTH);
            }
        }
    }
    glyphs
});

pub(super) fn own(c: char) -> Option<Glyph> {
    OWN.get(&c).copied()
}

impl Glyph {
    /// A glyph of Unifont, which has one byte for each row, or two.
    pub(super) fn of_unifont(bitmap: &[u8]) -> Self {
        let bytes_per_row = if bitmap.len() > ROWS { 2 } else { 1 };
        let mut glyph = Self { width: 8 * bytes_per_row as i32, ..Self::default() };
        for (row, bytes) in glyph.rows.iter_mut().zip(bitmap.chunks(bytes_per_row)) {
            *row = u16::from_be_bytes([bytes[0], bytes.get(1).copied().unwrap_or(0)]);
        }
        glyph
    }

    /// A glyph of Unifont in 12 rows, to stand among the pixel font's. Letters get its heights of
    /// 7 and 5, and keep a common baseline. An ideograph has none, and so may lose any rows.
    pub(super) fn squeezed(mut self, is_ideograph: bool) -> Self {
        // From the bottom up, since a merge moves the rows below it.
        let zones = match is_ideograph {
            true => [0..16, 0..15, 0..14, 0..13],
            false => [6..14, 6..13, 6..12, 0..4],
        };
        for zone in zones {
            let lower = (zone.start + 1..zone.end).min_by_key(|&row| self.damage_of_merge(row));
            let Some(lower) = lower else { continue };
            self.rows[lower - 1] |= self.rows[lower];
            self.rows.copy_within(lower + 1.., lower);
            self.rows[ROWS - 1] = 0;
        }
        self
    }

    /// How much is lost if row `lower` joins the one above it. Closing a gap between two strokes
    /// is worse than moving a stroke.
    fn damage_of_merge(&self, lower: usize) -> u32 {
        let row = |index: usize| self.rows.get(index).copied().unwrap_or(0);
        let [above, a, b, below] = [lower.wrapping_sub(2), lower - 1, lower, lower + 1].map(row);
        let closed = (above & !a & b) | (a & !b & below);
        8 * closed.count_ones() + (a ^ b).count_ones()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_ascii_character_has_a_glyph_of_its_own() {
        let glyphs: std::collections::HashSet<_> =
            (' '..='~').map(|c| own(c).unwrap().rows).collect();
        assert_eq!(glyphs.len(), 95);
    }
}
