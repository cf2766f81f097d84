//! GNU Unifont in a browser, which fetches a page of 256 characters when one of them is needed.

use std::collections::HashMap;

use data_encoding::HEXUPPER;

use super::font::{self, Glyph};

/// The arcade's own glyphs stand in until a page arrives, so many rows lower to line up.
const STAND_IN_ROWS: usize = 6;

#[derive(Default)]
pub(crate) struct Unifont {
    /// A page is empty until it has come.
    pages: HashMap<u32, Vec<Glyph>>,
    /// The pages for the shell to fetch.
    pub(crate) wanted: Vec<u32>,
}

impl Unifont {
    pub(super) fn glyph(&mut self, c: char) -> Glyph {
        let (number, index) = (u32::from(c) >> 8, c as usize & 0xFF);
        let page = self.pages.entry(number).or_insert_with(|| {
            self.wanted.push(number);
            Vec::new()
        });
        page.get(index).copied().unwrap_or_else(|| {
            let mut rows = font::own(c).unwrap_or_default().rows;
            rows.rotate_right(STAND_IN_ROWS);
            Glyph { rows, width: 8 }
        })
    }

    /// Takes a page, which has a line of hexadecimal digits for each glyph.
    pub(crate) fn add(&mut self, number: u32, page: &str) {
        let bitmaps = page.lines().map(|line| HEXUPPER.decode(line.as_bytes()).unwrap_or_default());
        self.pages.insert(number, bitmaps.map(|bitmap| Glyph::of_unifont(&bitmap)).collect());
    }
}
