//! Paints the story's pictures from the coloured ASCII art in `pictures.txt`.

use std::sync::LazyLock;

use crate::draw::{Canvas, Color, DIM, EDGE, Hues, INK, Rect, TEXT};

/// A picture's size in characters, and a character's in pixels.
const COLUMNS: i32 = 52;
const ROWS: i32 = 14;
const CHARACTER: (i32, i32) = (12, 16);
const FADE_IN_SECONDS: f32 = 0.5;
const BLINK_EVERY_SECONDS: f32 = 4.0;
const BLINK_SECONDS: f32 = 0.5;

static LAYERS: LazyLock<Vec<Layer>> =
    LazyLock::new(|| parse(include_str!("pictures.txt")).expect("a test paints every picture"));

/// For a layer's character in a column and a row, at an age in seconds: how far it has moved right
/// and down in pixels, and its brightness from 0 to 1.
type Motion = fn(&Layer, i32, i32, f32) -> (f32, f32, f32);

/// Art in one colour, which moves as one.
struct Layer {
    part: &'static str,
    column: i32,
    row: i32,
    color: fn(&Hues) -> Color,
    motion: Motion,
    art: Vec<&'static str>,
}

/// The layers of `text`, or the line that is wrong.
fn parse(text: &'static str) -> Result<Vec<Layer>, &'static str> {
    let mut layers: Vec<Layer> = Vec::new();
    for line in text.lines() {
        if let Some(heading) = line.strip_prefix(": ") {
            layers.push(Layer::from_heading(heading).ok_or(line)?);
        } else if let Some(layer) = layers.last_mut() {
            let (right, row) =
                (layer.column + line.len() as i32, layer.row + layer.art.len() as i32);
            if !line.is_empty() && (right > COLUMNS || row >= ROWS || !line.is_ascii()) {
                return Err(line);
            }
            layer.art.push(line);
        }
    }
    Ok(layers)
}

impl Layer {
    fn from_heading(heading: &'static str) -> Option<Self> {
        let words: Vec<_> = heading.split_whitespace().collect();
        let [part, column, row, color, motion] = words[..] else { return None };
        let color: fn(&Hues) -> Color = match color {
            "white" => |_| TEXT,
            "grey" => |_| DIM,
            "shadow" => |_| EDGE,
            "red" => |hues| hues.red,
            "orange" => |hues| hues.orange,
            "gold" => |hues| hues.gold,
            "green" => |hues| hues.green,
            "cyan" => |hues| hues.cyan,
            "blue" => |hues| hues.blue,
            "violet" => |hues| hues.violet,
            "pink" => |hues| hues.pink,
            _ => return None,
        };
        let motion: Motion = match motion {
            "still" => |_, _, _, _| (0.0, 0.0, 1.0),
            "twinkle" => |_, column, row, age| {
                (0.0, 0.0, 0.65 + 0.35 * (age * 2.0 + (column * 7 + row * 13) as f32).sin())
            },
            "glow" => |_, _, _, age| (0.0, 0.0, 0.8 + 0.2 * (age * 2.2).sin()),
            "float" => |_, _, _, age| (0.0, 3.0 * (age * 1.6).sin(), 1.0),
            "drift" => |_, _, row, age| (9.0 * (age * 0.6 + row as f32).sin(), 0.0, 1.0),
            "blink" => |layer, _, row, age| {
                let phase = (age + row as f32 * 1.7 + layer.column as f32) % BLINK_EVERY_SECONDS;
                (0.0, 0.0, (2.0 * phase / BLINK_SECONDS - 1.0).abs().min(1.0))
            },
            _ => return None,
        };
        let (column, row) = (column.parse().ok()?, row.parse().ok()?);
        Some(Self { part, column, row, color, motion, art: Vec::new() })
    }
}

/// Paints `parts` over one another in the middle of `area`, `age` seconds after they appeared.
pub(super) fn paint(canvas: &mut Canvas, area: Rect, age: f32, parts: &[&str]) {
    let (width, height) = CHARACTER;
    let frame = area.centred(COLUMNS * width, ROWS * height);
    let fade = (age / FADE_IN_SECONDS).min(1.0);
    for &part in parts {
        assert!(LAYERS.iter().any(|layer| layer.part == part), "no part is named {part}");
        for layer in LAYERS.iter().filter(|layer| layer.part == part) {
            let color = (layer.color)(&canvas.hues);
            for (row, line) in (layer.row..).zip(&layer.art) {
                for (column, c) in (layer.column..).zip(line.chars()).filter(|&(_, c)| c != ' ') {
                    let (dx, dy, light) = (layer.motion)(layer, column, row, age);
                    let x = frame.x + column * width + width / 2 + dx.round() as i32;
                    let y = frame.y + row * height + height / 2 + dy.round() as i32;
                    canvas.glyph((x, y), c, 2, INK.mix(color, light * fade), 0);
                }
            }
        }
    }
}
