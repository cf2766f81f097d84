//! GNU Unifont, inside the program. It unpacks itself a page at a time, as it is needed.

use super::font::Glyph;

#[derive(Default)]
pub(crate) struct Unifont(Option<Box<unifont_bitmap::Unifont>>);

impl Unifont {
    pub(super) fn glyph(&mut self, c: char) -> Glyph {
        let font = self.0.get_or_insert_with(|| Box::new(unifont_bitmap::Unifont::open()));
        Glyph::of_unifont(font.load_bitmap(c.into()).get_bytes())
    }
}
