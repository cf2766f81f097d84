//! The editor's picture, and how a hand or the keys draw on it.

use arcade_games::nightmare::{Breed, Item, Kind, Object, Tile};
use arcade_games::{Cell, Direction};

use super::draft::{Draft, FLOOR};
use crate::cabinets::nightmare::camera::{Grid, point};
use crate::cabinets::nightmare::figures::{Spot, strength_name};
use crate::cabinets::nightmare::status::{BAR, TIP};
use crate::cabinets::nightmare::view::FIELD_ABOVE_TIP;
use crate::cabinets::nightmare::{share, sounds};
use crate::draw::{
    ActionId, Canvas, DIM, EDGE, INK, NIGHT, Point, Rect, Role, SCREEN, Style, TEXT,
};
use crate::keys::Position;
use crate::ui::widgets::wrapped;
use crate::ui::{Event, Ui};

const VIEW: Rect = FIELD_ABOVE_TIP;
const SWATCH: i32 = 29;
/// The id of the setting that a page has for the brush.
const BRUSH: &str = "brush";

/// What a stroke puts down. `None` moves the view.
type Brush = Option<Object>;

pub(super) struct DrawingArea {
    /// A position in [`brushes`].
    brush: usize,
    cursor: Cell,
    /// What the view of a large maze is centred on.
    focus: Point,
    /// The last pixel of a stroke that began in the view.
    stroke: Option<(i32, i32)>,
    is_pen_down: bool,
}

fn brushes() -> Vec<Brush> {
    Object::all().filter(|&it| it != Object::DeadEnemy).map(Some).chain([None]).collect()
}

fn name(brush: Brush) -> String {
    let enemy = |Breed { kind, strength }| {
        let habit = match kind {
            Kind::Clockwise => "turns right",
            Kind::Counterclockwise => "turns left",
            Kind::Random => "wanders",
            Kind::Ranged => "shoots",
        };
        let strength = strength_name(strength);
        format!("{strength}, {habit}")
    };
    String::from(match brush {
        None => "Move the view",
        Some(Object::Enemy(breed)) => return enemy(breed),
        Some(Object::Player) => "Player",
        Some(Object::Tile(Tile::FixedWall)) => "Wall",
        Some(Object::Tile(Tile::MovableWall)) => "Movable wall",
        Some(Object::Tile(Tile::Goal)) => "Goal",
        Some(Object::Tile(Tile::Item(Item::Score))) => "Score",
        Some(Object::Tile(Tile::Item(Item::Health))) => "Health",
        Some(Object::Tile(Tile::Item(Item::Bullet))) => "Bullet",
        Some(Object::Tile(Tile::Item(Item::Shield))) => "Shield",
        Some(Object::Tile(Tile::Empty) | Object::DeadEnemy) => "Floor: rubs out",
    })
}

fn swatch(index: usize) -> Rect {
    Rect::new(1 + SWATCH * index as i32, 0, SWATCH, BAR.h - 1)
}

impl DrawingArea {
    pub(super) fn new() -> Self {
        let cursor = Cell::new(2, 2);
        Self { brush: 0, cursor, focus: Point::default(), stroke: None, is_pen_down: false }
    }

    fn grid(&self, draft: &Draft) -> Grid {
        Grid::around(draft.maze().size(), self.focus, VIEW, false)
    }

    /// A key's release can be missed while something covers the drawing area.
    pub(super) fn lift(&mut self) {
        (self.stroke, self.is_pen_down) = (None, false);
    }

    pub(super) fn next_brush(&mut self, step: i32) {
        self.brush = wrapped(self.brush, step, brushes().len());
    }

    /// Draws on `draft` as the player asks.
    pub(super) fn react(&mut self, ui: &mut Ui, draft: &mut Draft) {
        ui.tap_on(ActionId::of(&BRUSH)).into_iter().for_each(|step| self.next_brush(step));
        let picked = (0..brushes().len()).find(|&index| ui.click_in(swatch(index)).is_some());
        self.brush = picked.unwrap_or(self.brush);
        let (brush, grid) = (brushes()[self.brush], self.grid(draft));
        let (width, height) = draft.maze().size();
        self.cursor = Cell::new(self.cursor.x.min(width - 1), self.cursor.y.min(height - 1));
        let cell_at = |x: i32, y: i32| grid.cell_at(x, y).filter(|_| VIEW.contains(x, y));
        let paint = |draft: &mut Draft, cell: Cell| brush.is_some_and(|it| draft.paint(cell, it));
        let has_painted = match ui.event.clone() {
            Some(Event::Pointer(x, y)) => {
                return self.cursor = cell_at(x, y).unwrap_or(self.cursor);
            }
            Some(Event::Wheel(turn)) => return self.next_brush(turn),
            Some(Event::Release(Position::Space) | Event::Focus(false)) => return self.lift(),
            Some(Event::Grab(x, y)) => {
                self.stroke = VIEW.contains(x, y).then_some((x, y));
                draft.begin_stroke();
                cell_at(x, y).is_some_and(|cell| paint(draft, cell))
            }
            Some(Event::Drag(x, y)) => {
                let Some(last) = self.stroke else { return };
                self.stroke = Some((x, y));
                let Some(object) = brush else { return self.pan(grid, (last.0 - x, last.1 - y)) };
                let Some(to) = cell_at(x, y) else { return };
                let from = cell_at(last.0, last.1).unwrap_or(to);
                draft.paint_line(from, to, object) | draft.paint(to, object)
            }
            _ if ui.pressed(Position::Space) => {
                self.is_pen_down = true;
                draft.begin_stroke();
                paint(draft, self.cursor)
            }
            _ if ui.tapped(Position::Backspace) || ui.tapped(Position::Delete) => {
                draft.begin_stroke();
                draft.paint(self.cursor, FLOOR)
            }
            _ => {
                let arrows = [
                    Position::ArrowUp,
                    Position::ArrowRight,
                    Position::ArrowDown,
                    Position::ArrowLeft,
                ];
                let way = Direction::ALL.into_iter().zip(arrows).find(|it| ui.tapped(it.1));
                let Some(next) = way.and_then(|it| self.cursor.step(it.0, width, height)) else {
                    return;
                };
                (self.cursor, self.focus) = (next, point(next));
                self.is_pen_down && paint(draft, next)
            }
        };
        if has_painted {
            ui.sound(sounds::STEP);
        }
    }

    fn pan(&mut self, grid: Grid, (right, down): (i32, i32)) {
        let (middle, side) = (VIEW.centred(0, 0), grid.side() as f32);
        let along = |pixels: i32| pixels as f32 / side - 0.5;
        self.focus =
            Point::new(along(middle.x - grid.area.x + right), along(middle.y - grid.area.y + down));
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, draft: &mut Draft) {
        let (grid, hues, check) = (self.grid(draft), canvas.hues, draft.check().clone());
        let spot = |cell: Cell| grid.spot(point(cell));
        canvas.fill(SCREEN, INK);
        canvas.within(VIEW, |canvas| {
            grid.visible().for_each(|cell| spot(cell).object(canvas, draft.maze().object(cell)));
            canvas.outline(grid.area.inset(-1), EDGE);
            check.iter().flatten().for_each(|&cell| canvas.outline(spot(cell).rect(), hues.red));
            (0..2).for_each(|inset| {
                canvas.outline(spot(self.cursor).rect().inset(-inset), hues.gold)
            });
        });
        canvas.fill(BAR, NIGHT);
        for (index, brush) in brushes().into_iter().enumerate() {
            let area = swatch(index);
            if index == self.brush {
                canvas.pill(area, hues.gold);
                canvas.fill(area.inset(2), INK);
            }
            let spot = Spot { centre: (area.middle(), area.h / 2), scale: 2 };
            match brush {
                Some(FLOOR) => canvas.outline(spot.rect(), DIM),
                Some(object) => spot.object(canvas, object),
                None => {
                    for (c, x, y) in [('←', -5, 0), ('→', 5, 0), ('↑', 0, -4), ('↓', 0, 4)]
                    {
                        canvas.glyph(spot.shifted(x, y).centre, c, 1, TEXT, 0);
                    }
                }
            }
        }
        canvas.fill(TIP, NIGHT);
        let used = canvas.block(
            Role::Setting { id: ActionId::of(&BRUSH), is_selected: false },
            |canvas| {
                canvas.content.describe((0, TIP.y), "Brush:");
                canvas.text(8, TIP.y + 4, &name(brushes()[self.brush]), Style::small(hues.gold))
            },
        );
        let (words, color) = match check {
            Ok(lost) if lost.is_empty() => (share::summary(draft.maze()), DIM),
            Ok(lost) => (format!("Walled off, and ringed in red: {} $.", lost.len()), hues.orange),
            Err(why) => (why, hues.red.lighter()),
        };
        let style = Style::small(color).right().at_most(TIP.w - used - 28);
        canvas.text(TIP.right() - 8, TIP.y + 4, &words, style);
    }
}
