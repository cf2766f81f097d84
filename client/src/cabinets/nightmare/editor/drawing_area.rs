//! The editor's picture, and how a hand or the keys draw on it.

use arcade_games::nightmare::{Breed, Item, Kind, Object, Strength, Tile};
use arcade_games::{Cell, Direction};

use super::draft::{Draft, FLOOR};
use crate::cabinets::nightmare::camera::{Grid, Point, point};
use crate::cabinets::nightmare::figures::Spot;
use crate::cabinets::nightmare::sounds;
use crate::cabinets::nightmare::status::{BAR, TIP};
use crate::cabinets::nightmare::view::FIELD;
use crate::draw::{Canvas, DIM, EDGE, INK, NIGHT, Rect, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Event, TouchTarget, Ui};

const VIEW: Rect = Rect { h: FIELD.h - TIP.h, ..FIELD };
const SWATCH: i32 = 29;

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
        let strength = ["Weak", "Strong", "Deadly"]
            [Strength::ALL.iter().take_while(|it| **it != strength).count()];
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
        Self {
            brush: 0,
            cursor: Cell::new(2, 2),
            focus: (0.0, 0.0),
            stroke: None,
            is_pen_down: false,
        }
    }

    fn grid(&self, draft: &Draft) -> Grid {
        Grid::around(draft.maze().size(), self.focus, VIEW, false)
    }

    /// A key's release can be missed while something covers the easel.
    pub(super) fn lift(&mut self) {
        (self.stroke, self.is_pen_down) = (None, false);
    }

    pub(super) fn next_brush(&mut self, step: i32) {
        self.brush = (self.brush as i32 + step).rem_euclid(brushes().len() as i32) as usize;
    }

    /// Draws on `draft` as the player asks.
    pub(super) fn react(&mut self, ui: &mut Ui, draft: &mut Draft) {
        let target =
            TouchTarget::Setting { label: "BRUSH".into(), value: name(brushes()[self.brush]) };
        ui.target(target).into_iter().for_each(|step| self.next_brush(step));
        let picked = (0..brushes().len()).find(|&index| ui.click_in(swatch(index)).is_some());
        self.brush = picked.unwrap_or(self.brush);
        let (brush, grid) = (brushes()[self.brush], self.grid(draft));
        let (width, height) = draft.maze().size();
        self.cursor = Cell::new(self.cursor.x.min(width - 1), self.cursor.y.min(height - 1));
        let cell_at = |x: i32, y: i32| grid.cell_at(x, y).filter(|_| VIEW.contains(x, y));
        let mut paint = |from: Option<Cell>, to: Cell, object: Option<Object>, begins: bool| {
            if begins {
                draft.begin_stroke();
            }
            object.is_some_and(|it| {
                draft.paint_line(from.unwrap_or(to), to, it) | draft.paint(to, it)
            })
        };
        let has_painted = match ui.event.clone() {
            Some(Event::Pointer(x, y)) => {
                return self.cursor = cell_at(x, y).unwrap_or(self.cursor);
            }
            Some(Event::Wheel(turn)) => return self.next_brush(turn),
            Some(Event::Release(Position::Space) | Event::Focus(false)) => return self.lift(),
            Some(Event::Grab(x, y)) => {
                self.stroke = VIEW.contains(x, y).then_some((x, y));
                paint(None, self.cursor, None, true);
                cell_at(x, y).is_some_and(|cell| paint(None, cell, brush, false))
            }
            Some(Event::Drag(x, y)) => {
                match self.stroke.as_mut().map(|last| std::mem::replace(last, (x, y))) {
                    Some(last) if brush.is_none() => {
                        return self.pan(grid, (last.0 - x, last.1 - y));
                    }
                    Some(last) => cell_at(x, y)
                        .is_some_and(|it| paint(cell_at(last.0, last.1), it, brush, false)),
                    None => false,
                }
            }
            _ if ui.pressed(Position::Space) => {
                self.is_pen_down = true;
                paint(None, self.cursor, brush, true)
            }
            _ if ui.tapped(Position::Backspace) || ui.tapped(Position::Delete) => {
                paint(None, self.cursor, Some(FLOOR), true)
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
                self.is_pen_down && paint(None, next, brush, false)
            }
        };
        if has_painted {
            ui.sound(sounds::STEP);
        }
    }

    fn pan(&mut self, grid: Grid, (right, down): (i32, i32)) {
        let (middle, side) = (VIEW.centred(0, 0), grid.side() as f32);
        let along = |pixels: i32| pixels as f32 / side - 0.5;
        self.focus = (along(middle.x - grid.area.x + right), along(middle.y - grid.area.y + down));
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, draft: &mut Draft) {
        let (grid, hues, check) = (self.grid(draft), canvas.hues, draft.check().clone());
        let spot = |cell: Cell| Spot { centre: grid.centre(point(cell)), scale: grid.scale };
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
                None => ['←', '→', '↑', '↓']
                    .into_iter()
                    .zip([(-5, 0), (5, 0), (0, -4), (0, 4)])
                    .for_each(|(c, (x, y))| {
                        canvas.glyph(spot.shifted(x, y).centre, c, 1, TEXT, 0);
                    }),
            }
        }
        canvas.fill(TIP, NIGHT);
        let used = canvas.text(8, TIP.y + 4, &name(brushes()[self.brush]), Style::small(hues.gold));
        let (words, color) = match check {
            Ok(lost) if lost.is_empty() => {
                (crate::cabinets::nightmare::share::summary(draft.maze()), DIM)
            }
            Ok(lost) => (format!("Walled off, and ringed in red: {} $.", lost.len()), hues.orange),
            Err(why) => (why, hues.red.lighter()),
        };
        canvas.text(
            TIP.right() - 8,
            TIP.y + 4,
            &words,
            Style::small(color).right().at_most(TIP.w - used - 28),
        );
        canvas.paragraphs.push(words);
    }
}
