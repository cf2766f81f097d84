//! Drawing into a plain 640x360 RGBA buffer: shapes, sprites and text.

mod canvas;
mod content;
mod font;
mod geometry;
mod palette;
mod shapes;
mod sparks;
mod sprite;
mod text;
#[cfg_attr(target_family = "wasm", path = "fetched_unifont.rs")]
mod unifont;

pub(crate) use self::canvas::{Canvas, Stamp, opaque};
pub use self::content::ActionId;
#[cfg(any(test, target_family = "wasm"))]
pub(crate) use self::content::Block;
pub(crate) use self::content::Role;
pub use self::geometry::{HEIGHT, WIDTH};
pub(crate) use self::geometry::{Rect, SCREEN};
pub(crate) use self::palette::{Color, DIM, EDGE, Hues, INK, NIGHT, PANEL, TEXT};
pub(crate) use self::shapes::Point;
pub(crate) use self::sparks::Sparks;
pub(crate) use self::sprite::{Look, Sheet};
pub(crate) use self::text::Style;
