//! Things to choose from, with keys, a mouse, a finger or a screen reader.

use std::hash::Hash;

use crate::draw::{ActionId, Canvas, Color, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Event, Question, Ui, sounds};

/// Where the rows go that a list has scrolled away. They are still part of the content.
pub(crate) const OFF_SCREEN: Rect = Rect::new(0, -1000, SCREEN.w, 100);

/// The index that is `step` places on from `index`, wrapping round among `count`.
pub(crate) fn wrapped(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}

/// The one of `all` that is `step` places on from `current`. One that is not listed counts as the first.
pub(crate) fn cycled<T: Copy + PartialEq>(all: &[T], current: T, step: i32) -> T {
    let index = all.iter().position(|&it| it == current).unwrap_or(0);
    all[wrapped(index, step, all.len())]
}

/// What a screen calls one of its choices. No two of a menu are equal.
pub(crate) trait ItemId: Clone + Hash + 'static {}

impl<T: Clone + Hash + 'static> ItemId for T {}

/// What stands at the right of an item.
enum Value {
    Adjustable(String),
    Name(String),
}

/// One choice of a [`Menu`].
pub(crate) struct Item<T> {
    pub(crate) id: T,
    label: String,
    value: Option<Value>,
    /// What it does. The picture has room only for the selected item's, and a page shows each.
    about: String,
    question: Option<Question>,
}

impl<T> Item<T> {
    pub(crate) fn new(id: T, label: impl Into<String>) -> Self {
        Self { id, label: label.into(), value: None, about: String::new(), question: None }
    }

    /// An item that its screen draws.
    pub(crate) fn custom(id: T) -> Self {
        Self::new(id, "")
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

    /// Has the player asked before it counts as chosen.
    pub(crate) fn asks(self, question: impl Into<Option<Question>>) -> Self {
        Self { question: question.into(), ..self }
    }

    fn is_setting(&self) -> bool {
        matches!(self.value, Some(Value::Adjustable(_)))
    }

    /// Draws it as a line of a menu, with a highlight if it is selected.
    pub(crate) fn draw(&self, canvas: &mut Canvas, place: Rect, highlight: Option<Color>) {
        let (row, y) = (Rect { h: Menu::ROW - 2, ..place }, place.y + 3);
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
                if highlight.is_some() {
                    let left = back_arrow(canvas, row, text);
                    canvas.text(left, y, "◀", value.decoration());
                    canvas.text(row.right() - ARROW_WIDTH, y, "▶", value.decoration());
                }
            }
            Some(Value::Name(name)) => {
                let room = row.w - canvas.text_width(&self.label, label) - 20 - ARROW_WIDTH;
                let style = Style::name(highlight.map_or(DIM, |_| INK)).at_most(room);
                canvas.text(row.right() - ARROW_WIDTH, y, name, style.right());
            }
            None => {}
        }
    }
}

const ARROW_WIDTH: i32 = 15;

/// The column of the arrow before a setting's `value`.
fn back_arrow(canvas: &mut Canvas, row: Rect, value: &str) -> i32 {
    row.right() - ARROW_WIDTH - canvas.text_width(value, Style::medium(TEXT)) - 12
}

/// The selection among a screen's items.
#[derive(Default)]
pub(crate) struct Menu {
    /// Items come and go, so the selection is kept by id. With none it is on the first.
    selected: Option<ActionId>,
    index: usize,
    /// The first row that shows, in a list that scrolls.
    top: usize,
}

impl Menu {
    pub(crate) const ROW: i32 = 22;

    pub(crate) fn height<T>(items: &[Item<T>]) -> i32 {
        Self::ROW * items.len() as i32
    }

    /// The width that the longest label needs.
    pub(crate) fn width<T>(canvas: &mut Canvas, items: &[Item<T>]) -> i32 {
        let widths = items.iter().map(|item| canvas.text_width(&item.label, Style::medium(TEXT)));
        widths.max().unwrap_or(0) + 40
    }

    pub(crate) fn select(&mut self, id: &impl ItemId) {
        self.selected = Some(ActionId::of(id));
    }

    /// The position of the selected item, when the menu was last shown.
    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// What the selected item does. It is in the content already, so it is drawn as decoration.
    pub(crate) fn about<'a, T>(&self, items: &'a [Item<T>]) -> &'a str {
        items.get(self.index).map_or("", |item| &item.about)
    }

    /// Shows `items` from the top of `area`. Gives the one that the player picked, and which way to
    /// change it, as -1 or 1. Choosing counts as forwards.
    pub(crate) fn show<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        items: &[Item<T>],
        accent: Color,
    ) -> Option<(T, i32)> {
        let place = |index: usize| Rect { h: Self::ROW, ..area.below(Self::ROW * index as i32) };
        self.show_at(ui, items, place, |ui, index, row, is_selected| {
            items[index].draw(&mut ui.canvas, row, is_selected.then_some(accent));
        })
    }

    /// [`Self::show`] for a menu with no settings in it.
    pub(crate) fn choose<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        items: &[Item<T>],
        accent: Color,
    ) -> Option<T> {
        self.show(ui, area, items, accent).map(|(id, _)| id)
    }

    /// Shows `items` in rows of `height`, which scroll inside `area`. See [`Self::show_at`].
    pub(crate) fn list<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        (area, height): (Rect, i32),
        items: &[Item<T>],
        draw: impl FnMut(&mut Ui, usize, Rect, bool),
    ) -> Option<T> {
        let (count, shown) = (items.len(), (area.h / height).max(1) as usize);
        self.find_selected(items);
        self.top = self
            .top
            .clamp((self.index + 1).saturating_sub(shown), self.index)
            .min(count.saturating_sub(shown));
        if count > shown {
            let along = |rows: usize| height * (shown * rows) as i32 / count as i32;
            let track = Rect::new(area.right() + 4, area.y, 3, along(count));
            ui.canvas.fill(track, EDGE.darker());
            ui.canvas.fill(Rect { h: along(shown), ..track.below(along(self.top)) }, DIM);
        }
        let top = self.top;
        let place = |index: usize| match index.checked_sub(top).filter(|&row| row < shown) {
            Some(row) => Rect { h: height, ..area.below(height * row as i32) },
            None => Rect { y: OFF_SCREEN.y, h: height, ..area },
        };
        self.show_at(ui, items, place, draw).map(|(id, _)| id)
    }

    /// Shows each item at its `place`. `draw` gets its index, that place, and whether it is selected,
    /// and what it writes is the item's text.
    pub(crate) fn show_at<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        items: &[Item<T>],
        place: impl Fn(usize) -> Rect,
        mut draw: impl FnMut(&mut Ui, usize, Rect, bool),
    ) -> Option<(T, i32)> {
        self.find_selected(items);
        let (step, mut pick) = (self.steer(ui, items, &place), None);
        for (index, item) in items.iter().enumerate() {
            let (id, is_selected, area) =
                (ActionId::of(&item.id), index == self.index, place(index));
            let role = match item.is_setting() {
                true => Role::Setting { id, is_selected },
                false => Role::Button { id, is_selected },
            };
            ui.block(role, |ui| {
                draw(ui, index, area, is_selected);
                ui.canvas.content.describe((0, area.bottom() + Self::ROW), &item.about);
            });
            if ui.is_agreed(id, is_selected && step.is_some(), item.question.as_ref()) {
                pick = Some((item.id.clone(), step.unwrap_or(1)));
            }
        }
        pick
    }

    fn find_selected<T: ItemId>(&mut self, items: &[Item<T>]) {
        let found = items.iter().position(|item| Some(ActionId::of(&item.id)) == self.selected);
        (self.index, self.selected) = (found.unwrap_or(0), found.and(self.selected));
    }

    /// Moves the selection. Gives a step if the selected item is chosen.
    fn steer<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        items: &[Item<T>],
        place: impl Fn(usize) -> Rect,
    ) -> Option<i32> {
        let item = items.get(self.index).filter(|_| ui.event.is_some())?;
        let back = ui.press().is_some_and(|press| press.shift);
        let tab = ui.tapped(Position::Tab).then_some(if back { -1 } else { 1 });
        let at = |x: i32, y: i32| (0..items.len()).find(|&index| place(index).contains(x, y));
        let with = |id: ActionId| items.iter().position(|item| ActionId::of(&item.id) == id);
        let (index, step) = match ui.event.clone() {
            _ if let Some(step) = tab.or_else(|| ui.vertical()) => {
                (wrapped(self.index, step, items.len()), None)
            }
            Some(Event::Pointer(x, y)) => (at(x, y)?, None),
            Some(Event::Select(id)) => (with(id)?, None),
            Some(Event::Tap(id, _)) => (with(id)?, ui.tap_on(id)),
            Some(Event::Click(x, y)) => {
                let index = at(x, y)?;
                let arrow = match &items[index].value {
                    Some(Value::Adjustable(value)) => {
                        Some(back_arrow(&mut ui.canvas, place(index), value))
                    }
                    _ => None,
                };
                ui.event = None;
                (
                    index,
                    Some(if arrow.is_some_and(|it| (it - 4..it + 16).contains(&x)) {
                        -1
                    } else {
                        1
                    }),
                )
            }
            _ if ui.confirmed() => (self.index, Some(1)),
            _ if item.is_setting() => (self.index, Some(ui.horizontal()?)),
            _ => return None,
        };
        if step.is_some() || index != self.index {
            ui.sound(if step.is_some() { sounds::MENU_CHOOSE } else { sounds::MENU_MOVE });
        }
        self.index = index;
        self.select(&items[index].id);
        step
    }
}

/// A lone item in the middle of the top of `area`, which is always selected. True if it is chosen.
pub(crate) fn button(ui: &mut Ui, area: Rect, label: &str, accent: Color) -> bool {
    #[derive(Clone, Hash)]
    struct Only;
    let items = [Item::new(Only, label)];
    let area = area.centred(Menu::width(&mut ui.canvas, &items), area.h);
    Menu::default().choose(ui, area, &items, accent).is_some()
}
