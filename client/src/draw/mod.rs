//! Drawing into a plain 640x360 RGBA buffer: shapes, sprites and text.

mod canvas;
mod font;
mod palette;
mod shapes;
mod sparks;
mod sprite;
mod text;
#[cfg_attr(target_family = "wasm", path = "fetched_unifont.rs")]
mod unifont;

pub(crate) use self::canvas::{Canvas, Rect, SCREEN, Stamp, opaque};
pub use self::canvas::{HEIGHT, WIDTH};
pub(crate) use self::palette::{Color, DIM, EDGE, Hues, INK, NIGHT, PANEL, TEXT};
pub(crate) use self::shapes::Point;
pub(crate) use self::sparks::Sparks;
pub(crate) use self::sprite::{Look, Sheet};
pub(crate) use self::text::Style;
