//! Things to choose from, with keys, a mouse, a finger or a screen reader.

use super::item::{Item, ItemData, ItemId};
use crate::draw::{ActionId, Canvas, Color, DIM, EDGE, Rect, Role, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Event, Ui, sounds};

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

type DrawItem<'a> = &'a mut dyn FnMut(&mut Ui, usize, Rect, bool);

fn data_of<T>(items: &[Item<T>]) -> Vec<&ItemData> {
    items.iter().map(|item| &item.data).collect()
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
        let widths =
            items.iter().map(|item| canvas.text_width(&item.data.label, Style::medium(TEXT)));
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
        items.get(self.index).map_or("", |item| &item.data.about)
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
        self.show_rows(ui, area, &data_of(items), accent)
            .map(|(index, step)| (items[index].id.clone(), step))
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
        mut draw: impl FnMut(&mut Ui, usize, Rect, bool),
    ) -> Option<T> {
        self.scroll(ui, (area, height), &data_of(items), &mut draw)
            .map(|index| items[index].id.clone())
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
        self.run(ui, &data_of(items), &place, &mut draw)
            .map(|(index, step)| (items[index].id.clone(), step))
    }

    fn show_rows(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        items: &[&ItemData],
        accent: Color,
    ) -> Option<(usize, i32)> {
        let place = |index: usize| Rect { h: Self::ROW, ..area.below(Self::ROW * index as i32) };
        self.run(ui, items, &place, &mut |ui, index, row, is_selected| {
            items[index].draw(&mut ui.canvas, row, is_selected.then_some(accent));
        })
    }

    fn scroll(
        &mut self,
        ui: &mut Ui,
        (area, height): (Rect, i32),
        items: &[&ItemData],
        draw: DrawItem,
    ) -> Option<usize> {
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
        self.run(ui, items, &place, draw).map(|(index, _)| index)
    }

    fn run(
        &mut self,
        ui: &mut Ui,
        items: &[&ItemData],
        place: &dyn Fn(usize) -> Rect,
        draw: DrawItem,
    ) -> Option<(usize, i32)> {
        self.find_selected(items);
        let (step, mut pick) = (self.steer(ui, items, place), None);
        for (index, item) in items.iter().enumerate() {
            let (id, is_selected, area) = (item.id, index == self.index, place(index));
            let role = match item.is_setting() {
                true => Role::Setting { id, is_selected },
                false => Role::Button { id, is_selected },
            };
            ui.block(role, |ui| {
                draw(ui, index, area, is_selected);
                ui.canvas.content.describe((0, area.bottom() + Self::ROW), &item.about);
            });
            if ui.is_agreed(id, is_selected && step.is_some(), item.question.as_ref()) {
                pick = Some((index, step.unwrap_or(1)));
            }
        }
        pick
    }

    fn find_selected(&mut self, items: &[&ItemData]) {
        let found = items.iter().position(|item| Some(item.id) == self.selected);
        (self.index, self.selected) = (found.unwrap_or(0), found.and(self.selected));
    }

    /// Moves the selection. Gives a step if the selected item is chosen.
    fn steer(
        &mut self,
        ui: &mut Ui,
        items: &[&ItemData],
        place: &dyn Fn(usize) -> Rect,
    ) -> Option<i32> {
        let item = items.get(self.index).filter(|_| ui.event.is_some())?;
        let back = ui.press().is_some_and(|press| press.shift);
        let tab = ui.tapped(Position::Tab).then_some(if back { -1 } else { 1 });
        let at = |x: i32, y: i32| (0..items.len()).find(|&index| place(index).contains(x, y));
        let with = |id: ActionId| items.iter().position(|item| item.id == id);
        let (index, step) = match ui.event.clone() {
            _ if let Some(step) = tab.or_else(|| ui.vertical()) => {
                (wrapped(self.index, step, items.len()), None)
            }
            Some(Event::Pointer(x, y)) => (at(x, y)?, None),
            Some(Event::Select(id)) => (with(id)?, None),
            Some(Event::Tap(id, _)) => (with(id)?, ui.tap_on(id)),
            Some(Event::Click(x, y)) => {
                let index = at(x, y)?;
                let arrow = items[index].back_arrow(&mut ui.canvas, place(index));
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
        (self.index, self.selected) = (index, Some(items[index].id));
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
