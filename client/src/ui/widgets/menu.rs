//! Lists to choose from, with the keyboard, the mouse or a finger.

use crate::draw::{Color, DIM, INK, Rect, Style, TEXT};
use crate::ui::{Event, TouchTarget, Ui, sounds};

/// The index that is `step` places on from `index`, wrapping round among `count`.
pub(crate) fn wrapped(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}

/// The one of `all` that is `step` places on from `current`. One that is not listed counts as the first.
pub(crate) fn cycled<T: Copy + PartialEq>(all: &[T], current: T, step: i32) -> T {
    let index = all.iter().position(|&it| it == current).unwrap_or(0);
    all[wrapped(index, step, all.len())]
}

/// The selected row of a list whose rows the caller draws.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) index: usize,
}

impl Cursor {
    /// Moves among `count` rows, of which `first` is the first. True if the selected one is chosen.
    pub(crate) fn steer(&mut self, ui: &mut Ui, first: Rect, count: usize) -> bool {
        if count == 0 {
            return false;
        }
        let before = self.index.min(count - 1);
        let list = Rect { h: first.h * count as i32, ..first };
        self.index = match (ui.vertical(), &ui.event) {
            (Some(step), _) => wrapped(before, step, count),
            (_, Some(Event::Pointer(x, y) | Event::Click(x, y))) if list.contains(*x, *y) => {
                ((y - list.y) / first.h) as usize
            }
            _ => before,
        };
        let chosen = ui.confirmed() || ui.click_in(list).is_some();
        if chosen || self.index != before {
            ui.sound(if chosen { sounds::MENU_CHOOSE } else { sounds::MENU_MOVE });
        }
        chosen
    }

    /// [`Self::steer`] among rows that a touch screen offers too, under `labels`, which differ.
    pub(crate) fn choose(&mut self, ui: &mut Ui, first: Rect, labels: Vec<String>) -> bool {
        let is_chosen = self.steer(ui, first, labels.len());
        let tapped =
            labels.into_iter().position(|label| ui.target(TouchTarget::Item { label }).is_some());
        self.index = tapped.unwrap_or(self.index);
        is_chosen || tapped.is_some()
    }
}

/// What stands at the right of an item.
enum Value {
    Adjustable(String),
    Name(String),
}

/// One line of a [`Menu`], which stands for `id`.
pub(crate) struct Item<T> {
    pub(crate) id: T,
    label: String,
    value: Option<Value>,
    /// What it does, for menus that explain their items.
    pub(crate) about: String,
}

impl<T> Item<T> {
    pub(crate) fn new(id: T, label: impl Into<String>) -> Self {
        Self { id, label: label.into(), value: None, about: String::new() }
    }

    /// Makes it a setting, which left and right change.
    pub(crate) fn value(self, value: impl Into<String>) -> Self {
        Self { value: Some(Value::Adjustable(value.into())), ..self }
    }

    /// Shows a player's name beside it.
    pub(crate) fn name(self, name: String) -> Self {
        Self { value: Some(Value::Name(name)), ..self }
    }

    pub(crate) fn about(self, about: impl Into<String>) -> Self {
        Self { about: about.into(), ..self }
    }

    fn target(&self) -> TouchTarget {
        let label = self.label.clone();
        match &self.value {
            Some(Value::Adjustable(value)) => TouchTarget::Setting { label, value: value.clone() },
            _ => TouchTarget::Item { label },
        }
    }
}

#[derive(Default)]
pub(crate) struct Menu {
    pub(crate) cursor: Cursor,
}

impl Menu {
    pub(crate) const ROW: i32 = 22;

    pub(crate) fn height<T>(items: &[Item<T>]) -> i32 {
        Self::ROW * items.len() as i32
    }

    pub(crate) fn selected<'a, T>(&self, items: &'a [Item<T>]) -> Option<&'a Item<T>> {
        items.get(self.cursor.index).or(items.last())
    }

    /// What the selected item does.
    pub(crate) fn about<'a, T>(&self, items: &'a [Item<T>]) -> &'a str {
        self.selected(items).map_or("", |item| &item.about)
    }

    /// Shows `items` from the top of `area`. Gives the one that the player picked, and which way to
    /// change it, as -1 or 1. Choosing counts as forwards.
    pub(crate) fn show<T: Clone>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        items: &[Item<T>],
        accent: Color,
    ) -> Option<(T, i32)> {
        let clicked_at = if let Some(Event::Click(x, _)) = ui.event { Some(x) } else { None };
        let chosen = self.cursor.steer(ui, Rect { h: Self::ROW, ..area }, items.len());
        let mut pick = None;
        for (index, item) in items.iter().enumerate() {
            let row = Rect::new(area.x, area.y + Self::ROW * index as i32, area.w, Self::ROW - 2);
            let is_selected = index == self.cursor.index;
            let value_x = draw_item(ui, row, item, is_selected.then_some(accent));
            let is_back_arrow =
                |x: i32| value_x.is_some_and(|left| (left - 4..left + 16).contains(&x));
            let activate = |is_back: bool| (item.id.clone(), if is_back { -1 } else { 1 });
            let is_adjustable = is_selected && value_x.is_some();
            if let Some(step) = ui.target(item.target()) {
                ui.sound(sounds::MENU_CHOOSE);
                self.cursor.index = index;
                pick = Some(activate(step < 0));
            } else if is_selected && chosen {
                pick = Some(activate(clicked_at.is_some_and(is_back_arrow)));
            } else if is_adjustable && let Some(step) = ui.horizontal() {
                ui.sound(sounds::MENU_MOVE);
                pick = Some((item.id.clone(), step));
            }
        }
        pick
    }

    /// [`Self::show`] for a menu with no settings in it.
    pub(crate) fn choose<T: Clone>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        items: &[Item<T>],
        accent: Color,
    ) -> Option<T> {
        self.show(ui, area, items, accent).map(|(id, _)| id)
    }
}

/// A lone item, which is always selected. True if it is chosen.
pub(crate) fn button(ui: &mut Ui, area: Rect, label: &str, accent: Color) -> bool {
    Menu::default().choose(ui, area, &[Item::new((), label)], accent).is_some()
}

/// Gives the column at which the item's value starts, if left and right change it.
fn draw_item<T>(ui: &mut Ui, row: Rect, item: &Item<T>, highlight: Option<Color>) -> Option<i32> {
    let (canvas, y) = (&mut ui.canvas, row.y + 3);
    let (label, value) = match highlight {
        Some(accent) => {
            canvas.pill(row, accent);
            canvas.text(row.x + 4, y, "▶", Style::medium(INK));
            (Style::medium(INK), Style::medium(INK))
        }
        None => (Style::medium(TEXT).shadowed(), Style::medium(DIM).shadowed()),
    };
    canvas.text(row.x + 20, y, &item.label, label.at_most(row.w - 20));
    let right = row.right() - 3;
    let text = match item.value.as_ref()? {
        Value::Adjustable(text) if highlight.is_some() => format!("◀{text}▶"),
        Value::Adjustable(text) => format!(" {text} "),
        Value::Name(name) => {
            let style = Style::name(highlight.map_or(DIM, |_| INK)).at_most(row.w * 2 / 3);
            canvas.text(right - 12, y, name, style.right());
            return None;
        }
    };
    Some(right - canvas.text(right, y, &text, value.right()))
}
