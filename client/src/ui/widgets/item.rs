//! One choice of a menu.

use std::hash::Hash;

use crate::draw::{ActionId, Canvas, Color, DIM, INK, Rect, Style, TEXT};
use crate::ui::Question;

const ARROW_WIDTH: i32 = 15;

/// What a screen calls one of its choices. No two of a menu are equal.
pub(crate) trait ItemId: Clone + Hash + 'static {}

impl<T: Clone + Hash + 'static> ItemId for T {}

/// What stands at the right of an item.
enum Value {
    Adjustable(String),
    Name(String),
}

/// One choice of a [`Menu`](super::Menu).
pub(crate) struct Item<T> {
    pub(crate) id: T,
    pub(super) data: ItemData,
}

/// All of an item that does not depend on the type of its id, so that a menu is compiled once.
pub(super) struct ItemData {
    pub(super) id: ActionId,
    pub(super) label: String,
    value: Option<Value>,
    /// What it does. The picture has room only for the selected item's, and a page shows each.
    pub(super) about: String,
    pub(super) question: Option<Question>,
}

impl<T: ItemId> Item<T> {
    pub(crate) fn new(id: T, label: impl Into<String>) -> Self {
        let (value, about, question) = Default::default();
        Self {
            data: ItemData { id: ActionId::of(&id), label: label.into(), value, about, question },
            id,
        }
    }

    /// An item that its screen draws.
    pub(crate) fn custom(id: T) -> Self {
        Self::new(id, "")
    }

    /// Makes it a setting, which left and right change.
    pub(crate) fn value(mut self, value: impl Into<String>) -> Self {
        self.data.value = Some(Value::Adjustable(value.into()));
        self
    }

    /// Shows a player's name beside it.
    pub(crate) fn name(mut self, name: String) -> Self {
        self.data.value = Some(Value::Name(name));
        self
    }

    pub(crate) fn about(mut self, about: impl Into<String>) -> Self {
        self.data.about = about.into();
        self
    }

    /// Has the player asked before it counts as chosen.
    pub(crate) fn asks(mut self, question: impl Into<Option<Question>>) -> Self {
        self.data.question = question.into();
        self
    }

    /// Draws it as a line of a menu, with a highlight if it is selected.
    pub(crate) fn draw(&self, canvas: &mut Canvas, place: Rect, highlight: Option<Color>) {
        self.data.draw(canvas, place, highlight);
    }
}

impl ItemData {
    pub(super) fn is_setting(&self) -> bool {
        matches!(self.value, Some(Value::Adjustable(_)))
    }

    /// The column of the arrow before a setting's value.
    pub(super) fn back_arrow(&self, canvas: &mut Canvas, row: Rect) -> Option<i32> {
        let Some(Value::Adjustable(value)) = &self.value else { return None };
        Some(row.right() - ARROW_WIDTH - canvas.text_width(value, Style::medium(TEXT)) - 12)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, place: Rect, highlight: Option<Color>) {
        let (row, y) = (Rect { h: place.h - 2, ..place }, place.y + 3);
        let (label, value) = match highlight {
            Some(accent) => {
                canvas.pill(row, accent);
                canvas.text(row.x + 4, y, "▶", Style::medium(INK).decoration());
                (Style::medium(INK), Style::medium(INK))
            }
            None => (Style::medium(TEXT).shadowed(), Style::medium(DIM).shadowed()),
        };
        canvas.text(row.x + 20, y, &self.label, label.at_most(row.w - 20));
        match &self.value {
            Some(Value::Adjustable(text)) => {
                canvas.text(row.right() - ARROW_WIDTH, y, text, value.right());
                if let Some(left) = highlight.and_then(|_| self.back_arrow(canvas, row)) {
                    canvas.text(left, y, "◀", value.decoration());
                    canvas.text(row.right() - ARROW_WIDTH, y, "▶", value.decoration());
                }
            }
            Some(Value::Name(name)) => {
                let room = row.w - canvas.text_width(&self.label, label) - 20 - ARROW_WIDTH;
                let color = highlight.map_or(DIM, |_| INK);
                let fits = canvas.text_width(name, Style::name(color)) <= room;
                let (style, y) =
                    if fits { (Style::name(color), y) } else { (Style::small(color), y + 4) };
                canvas.text(row.right() - ARROW_WIDTH, y, name, style.at_most(room).right());
            }
            None => {}
        }
    }
}
