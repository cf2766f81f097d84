//! Lines and paragraphs of text.
//!
//! Unifont's glyphs share the baseline of their line, and every script keeps within the same rows:
//! from 3 above a small line's position to 9 below it, and from 2 above a name's to 14 below it.

use unicode_bidi::ParagraphBidiInfo;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use super::content::Span;
use super::font::{self, Glyph, OWN_WIDTH, SQUEEZED_ASCENT, UNIFONT_ASCENT};
use super::{Canvas, Color, INK, Rect};

/// The height of a capital in the pixel font.
const CAP_HEIGHT: i32 = 7;
const LINE_HEIGHT: i32 = 12;
const FIRST_NON_LATIN: char = '\u{370}';
const UNIFONT_HEIGHT: i32 = 16;
/// Where a name's baseline lies below its position, which centres it on a medium line.
const NAME_BASELINE: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Align {
    Left,
    Centre,
    Right,
}

/// How text is drawn. Its position is the top of its capitals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    color: Color,
    scale: i32,
    bold: bool,
    shadow: Option<Color>,
    align: Align,
    all_unifont: bool,
    is_decoration: bool,
    max_width: i32,
}

impl Style {
    /// Capitals of 7 pixels, 6 apart.
    pub(crate) const fn small(color: Color) -> Self {
        let (align, max_width) = (Align::Left, i32::MAX);
        Self {
            color,
            scale: 1,
            bold: false,
            shadow: None,
            align,
            all_unifont: false,
            is_decoration: false,
            max_width,
        }
    }

    /// Capitals of 14 pixels, 12 apart.
    pub(crate) const fn medium(color: Color) -> Self {
        Self { scale: 2, ..Self::small(color) }
    }

    /// Heavy capitals of 7 × `scale` pixels, with a shadow.
    pub(crate) fn heading(color: Color, scale: i32) -> Self {
        Self { scale, bold: true, shadow: Some(color.darker().darker()), ..Self::small(color) }
    }

    /// For what a player typed: all in Unifont, so that every script looks alike. It lines up
    /// with [`Self::medium`].
    pub(crate) const fn name(color: Color) -> Self {
        Self { all_unifont: true, ..Self::medium(color) }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub(crate) const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    pub(crate) const fn shadowed(self) -> Self {
        Self { shadow: Some(INK), ..self }
    }

    pub(crate) const fn unshadowed(self) -> Self {
        Self { shadow: None, ..self }
    }

    /// For text that says nothing new, and so is left out of the content.
    pub(crate) const fn decoration(self) -> Self {
        Self { is_decoration: true, ..self }
    }

    /// Longer text is cut, and ends in an ellipsis.
    pub(crate) const fn at_most(self, max_width: i32) -> Self {
        Self { max_width, ..self }
    }
}

/// A glyph, placed relative to the start of its line.
struct Placed {
    glyph: Glyph,
    x: i32,
    y: i32,
    scale: i32,
    /// How much thicker its strokes are.
    weight: i32,
    end: i32,
}

impl Canvas {
    /// As a call, copying its result stalls the processor, and text takes ten times as long to lay out.
    #[inline(always)]
    fn place(&mut self, c: char, x: i32, style: Style) -> Placed {
        if let Some(glyph) = font::own(c).filter(|_| !style.all_unifont) {
            let weight = if style.bold { (style.scale / 2).max(1) } else { 0 };
            let end = x + (OWN_WIDTH + 1) * style.scale + weight;
            return Placed { glyph, x, y: 0, scale: style.scale, weight, end };
        }
        let (glyph, half) = (self.unifont.glyph(c), (style.scale / 2).max(1));
        // An accented letter stands inside a word of the pixel font, so it always takes its size.
        let (glyph, scale, ascent) =
            if style.scale == 1 || (c < FIRST_NON_LATIN && !style.all_unifont) {
                (glyph.squeezed(c.width() == Some(2)), style.scale, SQUEEZED_ASCENT * style.scale)
            } else {
                (glyph, half, UNIFONT_ASCENT * half)
            };
        let y = if style.all_unifont { NAME_BASELINE } else { CAP_HEIGHT * style.scale } - ascent;
        // The glyphs of other scripts are too fine to thicken.
        let weight = i32::from(style.all_unifont && c < FIRST_NON_LATIN);
        Placed { glyph, x, y, scale, weight, end: x + glyph.width * scale + weight }
    }

    /// The glyphs of `text` from left to right, and their width.
    fn lay_out(&mut self, text: &str, style: Style) -> (Vec<Placed>, i32) {
        let visual = match text.is_ascii() {
            true => text.into(),
            false => ParagraphBidiInfo::new(text, None).reorder_line(0..text.len()),
        };
        let (mut line, mut width) = (Vec::<Placed>::with_capacity(text.len()), 0);
        for c in visual.chars().filter(|&c| !c.is_control() && !is_joiner(c)) {
            // An accent goes on top of the letter before it.
            let under = line.last().filter(|_| c.width() == Some(0)).map(|last| last.x);
            let placed = self.place(c, under.unwrap_or(width), style);
            width = if under.is_some() { width } else { placed.end };
            line.push(placed);
        }
        if width > style.max_width {
            let room = style.max_width - self.place('…', 0, style).end;
            line.truncate(line.iter().take_while(|placed| placed.end <= room).count());
            let ellipsis = self.place('…', line.last().map_or(0, |last| last.end), style);
            width = ellipsis.end;
            line.push(ellipsis);
        }
        (line, width)
    }

    pub(crate) fn text_width(&mut self, text: &str, style: Style) -> i32 {
        self.lay_out(text, style).1
    }

    fn record(&mut self, at: (i32, i32), text: &str, style: Style) {
        if !style.is_decoration {
            let color = style.color.is_legible().then_some(style.color.0);
            let (is_large, is_right) = (style.scale > 1, style.align == Align::Right);
            self.content.record(text, Span { text: String::new(), color, is_large, is_right, at });
        }
    }

    /// Draws one line, and gives its width.
    pub(crate) fn text(&mut self, x: i32, y: i32, text: &str, style: Style) -> i32 {
        self.record((x, y), text, style);
        let (line, width) = self.lay_out(text, style);
        let x = match style.align {
            Align::Left => x,
            Align::Centre => x - (width - style.scale) / 2,
            Align::Right => x - width,
        };
        let drop = (style.scale * 2 / 3).max(1);
        let layers = style.shadow.map(|color| (drop, color)).into_iter().chain([(0, style.color)]);
        for (offset, color) in layers {
            line.iter().for_each(|placed| self.print(x + offset, y + offset, placed, color));
        }
        width
    }

    /// Draws one character of the pixel font around `centre`, turned clockwise by `quarters`. It
    /// allocates nothing, so a frame can afford a screenful.
    pub(crate) fn glyph(
        &mut self,
        centre: (i32, i32),
        c: char,
        scale: i32,
        color: Color,
        quarters: u8,
    ) {
        let Some(glyph) = font::own(c) else { return };
        let (left, mut top) = (-OWN_WIDTH * scale / 2, -CAP_HEIGHT * scale / 2);
        for rows in glyph.rows.chunk_by(|a, b| a == b) {
            let height = rows.len() as i32 * scale;
            for (start, length) in runs(rows[0]) {
                let upright = Rect::new(left + start * scale, top, length * scale, height);
                let Rect { x, y, w, h } =
                    (0..quarters).fold(upright, |r, _| Rect::new(-r.bottom(), r.x, r.h, r.w));
                self.fill(Rect::new(centre.0 + x, centre.1 + y, w, h), color);
            }
            top += height;
        }
    }

    fn print(&mut self, x: i32, y: i32, placed: &Placed, color: Color) {
        let (x, y, scale) = (x + placed.x, y + placed.y, placed.scale);
        if !self.shows(Rect::new(x, y, placed.end - placed.x, UNIFONT_HEIGHT * scale)) {
            return;
        }
        for (row, bits) in (0..).zip(placed.glyph.rows) {
            for (start, length) in runs(bits) {
                let (left, width) = (x + start * scale, length * scale + placed.weight);
                self.fill(Rect::new(left, y + row * scale, width, scale), color);
            }
        }
    }

    /// Breaks `text` into lines of at most `width`: between words, or inside one that is too long.
    fn wrap(&mut self, text: &str, width: i32, style: Style) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.split('\n') {
            let (mut line, mut used) = (String::new(), 0);
            for word in paragraph.split_inclusive(' ') {
                let is_too_long = self.text_width(word.trim_end(), style) > width;
                let pieces = if is_too_long { word.graphemes(true).collect() } else { vec![word] };
                for piece in pieces {
                    if used > 0 && used + self.text_width(piece.trim_end(), style) > width {
                        lines.push(std::mem::take(&mut line).trim_end().to_owned());
                        used = 0;
                    }
                    used += self.text_width(piece, style);
                    line.push_str(piece);
                }
            }
            lines.push(line);
        }
        lines
    }

    /// The height that [`Self::paragraph`] needs for `text`.
    pub(crate) fn paragraph_height(&mut self, width: i32, text: &str, style: Style) -> i32 {
        self.wrap(text, width, style).len() as i32 * line_height(style)
    }

    /// Draws `text` wrapped into `area`, as far as it fits, and gives the height used.
    pub(crate) fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> i32 {
        let x = match style.align {
            Align::Left => area.x,
            Align::Centre => area.middle(),
            Align::Right => area.right(),
        };
        self.record((x, area.y), text, style);
        let step = line_height(style);
        let mut y = area.y;
        for line in self.wrap(text, area.w, style).iter().take((area.h / step).max(1) as usize) {
            self.text(x, y, line, style.decoration());
            y += step;
        }
        y - area.y
    }
}

/// The start and the length of each stretch of pixels in a glyph's row.
fn runs(mut bits: u16) -> impl Iterator<Item = (i32, i32)> {
    std::iter::from_fn(move || {
        let start = bits.leading_zeros();
        let length = bits.checked_shl(start)?.leading_ones();
        bits &= u16::MAX.checked_shr(start + length).unwrap_or(0);
        Some((start as i32, length as i32))
    })
}

fn line_height(style: Style) -> i32 {
    match style.scale {
        1 => LINE_HEIGHT,
        scale => (LINE_HEIGHT - 2) * scale,
    }
}

/// Unifont draws these as boxes with their names in them.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{34F}' | '\u{200B}'..='\u{200F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::draw::{SCREEN, TEXT, opaque};

    #[test]
    fn lines_break_between_words_and_inside_long_ones() {
        let lines = Canvas::new().wrap("an old /very/long/path\nend", 6 * 8, Style::small(TEXT));
        assert_eq!(lines, ["an old /", "very/lon", "g/path", "end"]);
    }

    #[test]
    fn a_glyph_looks_like_text_and_can_be_turned() {
        for (c, quarters, looks_like) in [('#', 0, "#"), ('g', 0, "g"), ('>', 2, "<")] {
            let (mut glyph, mut text) = (Canvas::new(), Canvas::new());
            glyph.glyph((25, 27), c, 2, TEXT, quarters);
            text.text(20, 20, looks_like, Style::medium(TEXT));
            assert!(glyph.rgba() == text.rgba(), "{c}");
        }
    }

    /// The first row that `text` inks and the one below its last, from the line's position.
    fn inked_rows(text: &str, style: Style) -> (i32, i32) {
        let mut canvas = Canvas::new();
        canvas.text(0, 20, text, style);
        let rows = canvas.rgba().as_chunks().0.chunks(SCREEN.w as usize).take(60);
        let inked: Vec<i32> =
            (-20..).zip(rows).filter(|it| it.1.contains(&opaque(TEXT))).map(|it| it.0).collect();
        (inked[0], inked[inked.len() - 1] + 1)
    }

    #[test]
    fn letters_of_every_script_stand_on_the_latin_baseline() {
        for style in [Style::small(TEXT), Style::medium(TEXT), Style::name(TEXT)] {
            for text in ["ë", "É", "Юля", "Ωα", "กาน"] {
                assert_eq!(inked_rows(text, style).1, inked_rows("E", style).1, "{text} {style:?}");
            }
        }
    }

    #[test]
    fn squeezed_letters_are_as_high_as_those_of_the_pixel_font() {
        let style = Style::small(TEXT);
        assert_eq!(["Ю", "я"].map(|it| inked_rows(it, style)), [(0, 7), (2, 7)]);
        assert_eq!(["E", "a"].map(|it| inked_rows(it, style)), [(0, 7), (2, 7)]);
        assert_eq!(inked_rows("æ", Style::medium(TEXT)), inked_rows("a", Style::medium(TEXT)));
    }

    #[test]
    fn every_script_keeps_within_its_line_and_ideographs_are_centred_on_it() {
        for (style, top, bottom) in [
            (Style::small(TEXT), -3, 9),
            (Style::medium(TEXT), -6, 18),
            (Style::name(TEXT), -2, 14),
        ] {
            for text in ["지민", "李雷", "さくら", "Дмитрий", "مريم", "น้ำผึ้ง", "Ångström", "Nguyễn"]
            {
                let rows = inked_rows(text, style);
                assert!(top <= rows.0 && rows.1 <= bottom, "{text} has {rows:?} in {style:?}");
            }
            for text in ["지민", "李雷"] {
                let [own, latin] = [text, "E"].map(|it| inked_rows(it, style));
                assert!((own.0 + own.1 - latin.0 - latin.1).abs() <= 3, "{text} {own:?} {style:?}");
            }
        }
    }

    #[test]
    fn squeezing_keeps_the_letters_of_an_alphabet_apart() {
        let mut canvas = Canvas::new();
        for letters in ['А'..='я', 'À'..='ÿ', '가'..='갛', 'ก'..='ฮ'] {
            let shapes: HashSet<_> = letters
                .clone()
                .map(|c| canvas.place(c, 0, Style::small(TEXT)).glyph.rows)
                .collect();
            assert_eq!(shapes.len(), letters.clone().count(), "{letters:?}");
        }
    }

    #[test]
    fn sixteen_wide_characters_fit_a_name_and_more_are_cut() {
        let (mut canvas, style) = (Canvas::new(), Style::name(TEXT));
        assert_eq!(canvas.text_width(&"한".repeat(16), style.at_most(256)), 256);
        assert_eq!(canvas.text_width(&"한".repeat(17), style.at_most(256)), 15 * 16 + 8);
        assert_eq!(canvas.text_width("x\u{301}\u{200d}", style), canvas.text_width("x", style));
    }
}
