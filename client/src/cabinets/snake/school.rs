//! The school at night: each room's floor, furniture and moonlight, and the walls around it.

use arcade_games::party::{Arena, Plan};
use arcade_games::{Cell, Dice, Direction};

use super::SPRITES;
use super::board::Board;
use crate::draw::{Canvas, Color, Hues, INK, Look, Point, Rect, SCREEN, TEXT};

const MOON: Color = Color::hex(0x9db8ff);
const WALL: Color = Color::hex(0x1b2238);
const SKIRTING: Color = Color::hex(0x8c93b8);
const SLATE: Color = Color::hex(0x0d1a17);
const CHALK_TRAY: Color = Color::hex(0x6b4a2e);
/// The planks across one cell, and the cells along one plank.
const PLANKS: i32 = 4;
const PLANK_CELLS: i32 = 5;
/// The blackboard above the board, on which the status stands.
pub(super) const STATUS: Rect = Rect { h: 24, ..SCREEN };

/// What a room looks like, and what it is called.
pub(super) struct Decor {
    pub(super) title: &'static str,
    /// Its furniture, as the words on a crash name it.
    pub(super) obstacle: &'static str,
    floor: Color,
    has_planks: bool,
    furniture: Color,
    /// The sprite on top of the furniture.
    clutter: &'static str,
}

pub(super) fn decor(arena: Arena) -> Decor {
    let (title, obstacle, floor, has_planks, furniture, clutter) = match arena {
        Arena::Gym => ("Gym", "a vaulting box", 0x3a2822, true, 0x5c74b8, "on-mat"),
        Arena::Classroom => ("Class", "a desk", 0x1f3030, false, 0x9a6c40, "on-desk"),
        Arena::Library => ("Library", "a bookshelf", 0x2d1c33, true, 0x7d5238, "on-shelf"),
        Arena::Cafeteria => ("Canteen", "a table", 0x192c42, false, 0xa8624e, "on-table"),
        Arena::Lab => ("Lab", "a bench", 0x232738, false, 0x56728a, "on-bench"),
        Arena::Lockers => ("Lockers", "the lockers", 0x2c2a26, false, 0x4f8478, "on-lockers"),
    };
    let (floor, furniture) = (Color::hex(floor), Color::hex(furniture));
    Decor { title, obstacle, floor, has_planks, furniture, clutter }
}

/// The two vents of a pair share a colour.
pub(super) fn vent_color(plan: &Plan, vent: Cell, hues: &Hues) -> Color {
    let first = vent.min(plan.opposite(vent));
    let before = plan.cells().filter(|&cell| plan.is_vent(cell) && cell < first).count();
    [hues.green, hues.pink, hues.cyan, hues.orange][before % 4]
}

/// All that stands still, painted once and then copied into each frame.
#[derive(Default)]
pub(super) struct Scenery {
    painted: Option<(Arena, Board, Hues)>,
    pixels: Vec<[u8; 4]>,
}

impl Scenery {
    /// Fills the screen. Without a `plan` the room is empty.
    pub(super) fn draw(
        &mut self,
        canvas: &mut Canvas,
        board: Board,
        arena: Arena,
        plan: Option<&Plan>,
        shake: (i32, i32),
    ) {
        if self.painted.replace((arena, board, canvas.hues)) != self.painted {
            paint(canvas, board, arena, plan);
            self.pixels = canvas.rgba().as_chunks().0.to_vec();
        }
        if shake != (0, 0) {
            canvas.fill(SCREEN, INK);
        }
        for (y, row) in (shake.1..).zip(self.pixels.chunks(SCREEN.w as usize)) {
            canvas.paste(shake.0, y, row);
        }
    }
}

pub(super) fn draw_blackboard(canvas: &mut Canvas) {
    canvas.fill(STATUS, SLATE);
    canvas.fill(Rect { y: STATUS.bottom() - 1, h: 1, ..STATUS }, CHALK_TRAY);
}

fn paint(canvas: &mut Canvas, board: Board, arena: Arena, plan: Option<&Plan>) {
    let (decor, area) = (decor(arena), board.area);
    paint_lockers(canvas);
    canvas.wash(area.inset(-7), INK, 0.6);
    canvas.fill(area.inset(-3), SKIRTING.darker());
    canvas.within(area, |canvas| {
        paint_floor(canvas, board, &decor);
        if arena == Arena::Gym {
            paint_court(canvas, area);
        }
        paint_moonlight(canvas, area);
        // The corners lie in shadow.
        for depth in 0..20 {
            for edge in area.inset(depth).edges() {
                canvas.wash(edge, INK, 0.4 - 0.02 * depth as f32);
            }
        }
    });
    // Where the board fills the screen, its deadly edge must still show.
    canvas.outline(if area.w < SCREEN.w { area.inset(-1) } else { area }, SKIRTING);
    if let Some(plan) = plan {
        paint_furniture(canvas, board, plan, &decor);
    }
}

fn paint_lockers(canvas: &mut Canvas) {
    canvas.fill(SCREEN, WALL.darker());
    for (x, y) in
        (0..SCREEN.w).step_by(16).flat_map(|x| (-16..SCREEN.h).step_by(40).map(move |y| (x, y)))
    {
        canvas.fill(Rect::new(x + 1, y + 1, 14, 38), WALL);
        (0..3).for_each(|slit| canvas.fill(Rect::new(x + 4, y + 5 + 3 * slit, 8, 1), INK));
        canvas.fill(Rect::new(x + 11, y + 20, 2, 5), WALL.mix(TEXT, 0.2));
    }
}

/// Every pattern follows the cells, so that a player can line up with an A+ from afar.
fn paint_floor(canvas: &mut Canvas, board: Board, decor: &Decor) {
    let (Board { area, cell, .. }, mut dice) = (board, Dice::new(7));
    let seam = decor.floor.mix(INK, 0.35);
    for (column, row) in
        (0..area.h / cell).flat_map(|row| (0..area.w / cell).map(move |x| (x, row)))
    {
        let tile = Rect::new(area.x + column * cell, area.y + row * cell, cell, cell);
        let wear = dice.roll(20) as f32 / 1000.0 + 0.03 * ((column + row) % 2) as f32;
        canvas.fill(tile, decor.floor.mix(TEXT, if decor.has_planks { wear / 3.0 } else { wear }));
        match (board.has_sprites(), decor.has_planks) {
            (false, _) => {}
            (true, true) => {
                for index in 0..PLANKS {
                    let plank = Rect { h: cell / PLANKS, ..tile.below(index * cell / PLANKS) };
                    // Each plank is several cells long, and has a shade of its own.
                    let length = column + Dice::new(plank.y as u64).roll(PLANK_CELLS as u32) as i32;
                    let shade =
                        Dice::new((length / PLANK_CELLS * SCREEN.h + plank.y) as u64).roll(8);
                    canvas.wash(plank, CHALK_TRAY, shade as f32 / 50.0);
                    let opacity = if plank.y == tile.y { 0.8 } else { 0.3 };
                    canvas.wash(Rect { h: 1, ..plank }, seam, opacity);
                    if length % PLANK_CELLS == 0 {
                        canvas.wash(Rect { w: 1, ..plank }, seam, 0.7);
                    }
                }
            }
            (true, false) => {
                canvas.fill(Rect { h: 1, ..tile }, seam);
                canvas.fill(Rect { w: 1, ..tile }, seam);
            }
        }
    }
}

fn paint_court(canvas: &mut Canvas, area: Rect) {
    let (court, middle) = (area.inset(area.h / 10), (area.y + area.h / 2) as f32);
    canvas.with_opacity(area, 0.13, |canvas| {
        canvas.outline(court, TEXT);
        canvas.outline(court.inset(1), TEXT);
        canvas.fill(court.centred(2, court.h), TEXT);
        canvas.within(court, |canvas| {
            for (x, share) in [(court.middle(), 0.18), (court.x, 0.42), (court.right(), 0.42)] {
                canvas.ring(Point::new(x as f32, middle), court.h as f32 * share, 2.0, TEXT, 1.0);
            }
        });
    });
}

/// Tall windows throw their panes across the floor.
fn paint_moonlight(canvas: &mut Canvas, area: Rect) {
    const PANE: (i32, i32) = (30, 44);
    const BAR: i32 = 5;
    for window in (area.x + 24..area.right()).step_by(168) {
        for y in (0..3 * (PANE.1 + BAR)).filter(|y| y % (PANE.1 + BAR) >= BAR) {
            for x in [window, window + PANE.0 + BAR] {
                let ray = Rect::new(x + y / 2, area.y + 10 + y, PANE.0, 1);
                canvas.wash(ray, MOON, 0.16 - y as f32 * 0.0007);
            }
        }
    }
}

fn paint_furniture(canvas: &mut Canvas, board: Board, plan: &Plan, decor: &Decor) {
    let pieces = || plan.cells().filter(|&cell| plan.is_furniture(cell));
    pieces().for_each(|cell| canvas.wash(board.square(cell).moved(3, 4), INK, 0.5));
    pieces().for_each(|cell| canvas.fill(board.square(cell).inset(-1), INK));
    for cell in pieces() {
        let ((x, y), square) = (board.centre(cell), board.square(cell));
        let is_end =
            |way| !cell.step(way, plan.width, plan.height).is_some_and(|it| plan.is_furniture(it));
        canvas.fill(square, decor.furniture);
        if is_end(Direction::Up) {
            canvas.fill(Rect { h: 1, ..square }, decor.furniture.lighter());
        }
        if is_end(Direction::Down) {
            canvas.fill(square.below(square.h - 3), decor.furniture.darker());
        }
        let mirrored = (cell.x + cell.y) % 2 == 0;
        let look = Look { mirrored, opacity: 0.8, ..Look::tinted(decor.furniture) };
        canvas.sprite(x, y - 1, SPRITES.get(decor.clutter), look);
    }
    for cell in plan.cells().filter(|&cell| plan.is_vent(cell)) {
        let ((x, y), color) = (board.centre(cell), vent_color(plan, cell, &canvas.hues));
        canvas.disc(board.point(cell), 13.0, color, 0.22);
        canvas.sprite(x, y, SPRITES.get("vent"), Look::tinted(color));
    }
}
