//! Pixel lettering and sprites, turned from text into SVG.
//!
//! A sheet in `art/` is blocks with an empty line between them. A block is a line of names, and
//! under it a picture for each name, side by side. A character is a pixel in its [`PALETTE`] colour.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use askama::Template;
use askama::filters::HtmlSafe;

/// `#` takes the colour of the text around it, and `.` is clear.
const PALETTE: [(char, &str); 9] = [
    ('#', "currentColor"),
    ('n', "#0b0a1a"),
    ('e', "#3a3570"),
    ('d', "#9590bd"),
    ('w', "#f2efe4"),
    ('y', "#ffd23f"),
    ('p', "#ff4f8b"),
    ('c', "#3fe0ff"),
    ('g', "#5be37d"),
];
/// The width of a space, and of a character that the font lacks.
const SPACE: &str = "...";

type Sheet = BTreeMap<&'static str, Vec<&'static str>>;

static FONT: LazyLock<Sheet> = LazyLock::new(|| sheet(include_str!("art/font.txt")));
static SPRITES: LazyLock<Sheet> = LazyLock::new(|| sheet(include_str!("art/sprites.txt")));

fn sheet(text: &'static str) -> Sheet {
    let block = |block: &'static str| {
        let mut lines = block.lines().map(str::split_whitespace);
        let (names, mut rows) = (lines.next().into_iter().flatten(), lines.collect::<Vec<_>>());
        names.map(move |name| (name, rows.iter_mut().filter_map(Iterator::next).collect()))
    };
    text.split("\n\n").flat_map(block).collect()
}

/// A picture, which displays as an `<svg>` element.
#[derive(Template)]
#[template(path = "picture.html")]
pub(super) struct Picture {
    /// What it says. A sprite says nothing.
    label: Option<String>,
    width: usize,
    height: usize,
    /// Each colour and the path that it fills.
    layers: Vec<(&'static str, String)>,
}

impl HtmlSafe for Picture {}

impl Picture {
    pub(super) fn lettering(text: &str) -> Self {
        let capitals = text.to_uppercase();
        let glyphs: Vec<_> = capitals.chars().map(|c| FONT.get(c.to_string().as_str())).collect();
        let row = |y: usize| {
            let parts = glyphs.iter().map(|glyph| glyph.map_or(SPACE, |rows| rows[y]));
            parts.collect::<Vec<_>>().join(".")
        };
        Self::new(Some(text.to_owned()), &(0..FONT["A"].len()).map(row).collect::<Vec<_>>())
    }

    /// The sprite with this name. A game that has none gets the cabinet.
    pub(super) fn sprite(name: &str) -> Self {
        Self::new(None, SPRITES.get(name).unwrap_or(&SPRITES["cabinet"]))
    }

    fn new(label: Option<String>, rows: &[impl AsRef<str>]) -> Self {
        let mut paths = BTreeMap::<char, String>::new();
        for (y, row) in rows.iter().enumerate() {
            let mut x = 0;
            for run in row.as_ref().as_bytes().chunk_by(u8::eq) {
                let length = run.len();
                *paths.entry(run[0].into()).or_default() +=
                    &format!("M{x} {y}h{length}v1h-{length}z");
                x += length;
            }
        }
        let layer = |&(pixel, colour)| Some((colour, paths.remove(&pixel)?));
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        Self {
            label,
            width,
            height: rows.len(),
            layers: PALETTE.iter().filter_map(layer).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_picture_is_a_rectangle_in_the_palette() {
        let is_pixel = |c| c == '.' || PALETTE.iter().any(|&(pixel, _)| pixel == c);
        for (name, rows) in FONT.iter().chain(SPRITES.iter()) {
            let is_right = |row: &&str| row.len() == rows[0].len() && row.chars().all(is_pixel);
            assert!(!rows.is_empty() && rows.iter().all(is_right), "{name}");
        }
        assert!(FONT.values().all(|rows| rows.len() == FONT["A"].len()));
    }

    #[test]
    fn the_font_has_every_character_of_every_title() {
        let titles: String = arcade_games::boards().map(|board| board.title).collect();
        for c in titles.to_uppercase().chars().filter(|&c| c != ' ') {
            assert!(FONT.contains_key(c.to_string().as_str()), "{c}");
        }
    }

    #[test]
    fn a_run_of_pixels_is_one_rectangle() {
        let picture = Picture::new(None, &[".##", "y.."]);
        let layers = [("currentColor", "M1 0h2v1h-2z".into()), ("#ffd23f", "M0 1h1v1h-1z".into())];
        assert_eq!((picture.width, picture.height, picture.layers), (3, 2, layers.into()));
    }
}
