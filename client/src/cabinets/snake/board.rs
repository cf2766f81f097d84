//! Drawing the board: its floor, the grades and the snakes.

use arcade_games::snake::Snake;
use arcade_games::{Cell, Direction, SeatId};

use super::SPRITES;
use crate::draw::{Canvas, EDGE, INK, Look, NIGHT, PANEL, Point, Rect, TEXT};
use crate::ui::{Scene, seat_color};

/// The part of the screen that a board may fill.
const SPACE: Rect = Rect::new(0, 24, 640, 320);
/// The same behind a menu.
const BESIDE_MENU: Rect = Rect::new(312, 8, 320, 336);
/// The size of a cell that sprites are drawn for. A larger board gets plain squares.
const FULL_CELL: i32 = 16;
const GUESS_OPACITY: f32 = 0.5;

/// Where a board lies on the screen.
#[derive(Clone, Copy)]
pub(super) struct Board {
    pub(super) area: Rect,
    cell: i32,
}

impl Board {
    pub(super) fn new(width: u8, height: u8, scene: &Scene) -> Self {
        let space = if scene.is_backdrop { BESIDE_MENU } else { SPACE };
        let (width, height) = (i32::from(width), i32::from(height));
        let cell = (space.w / width).min(space.h / height).clamp(1, FULL_CELL);
        Self { area: space.centred(width * cell, height * cell), cell }
    }

    pub(super) fn shifted(self, dx: i32, dy: i32) -> Self {
        Self { area: Rect { x: self.area.x + dx, y: self.area.y + dy, ..self.area }, ..self }
    }

    fn square(self, cell: Cell) -> Rect {
        let (x, y) = (i32::from(cell.x) * self.cell, i32::from(cell.y) * self.cell);
        Rect::new(self.area.x + x, self.area.y + y, self.cell, self.cell)
    }

    pub(super) fn centre(self, cell: Cell) -> (i32, i32) {
        let square = self.square(cell);
        (square.middle(), square.y + self.cell / 2)
    }

    /// The point `progress` of the way from one cell to its neighbour.
    fn between(self, from: Cell, to: Cell, progress: f32) -> (i32, i32) {
        let (a, b) = (self.centre(if from.distance(to) == 1 { from } else { to }), self.centre(to));
        let (right, down) = (Point::new((b.0 - a.0) as f32, (b.1 - a.1) as f32) * progress).pixel();
        (a.0 + right, a.1 + down)
    }

    /// Tiles `area` in line with the board's cells.
    pub(super) fn draw_floor(self, canvas: &mut Canvas, area: Rect) {
        canvas.fill(area, NIGHT.mix(PANEL, 0.55));
        let span = |from: i32, to: i32, origin: i32| {
            (from - origin).div_euclid(self.cell)..=(to - origin) / self.cell
        };
        let light = PANEL.mix(EDGE, 0.08);
        canvas.within(area, |canvas| {
            for row in span(area.y, area.bottom(), self.area.y) {
                for column in
                    span(area.x, area.right(), self.area.x).filter(|column| (column ^ row) & 1 == 0)
                {
                    let (x, y) = (self.area.x + column * self.cell, self.area.y + row * self.cell);
                    canvas.fill(Rect::new(x, y, self.cell, self.cell), light);
                }
            }
        });
    }

    pub(super) fn draw_grade(self, canvas: &mut Canvas, cell: Cell, clock: f32) {
        let ((x, y), gold) = (self.centre(cell), canvas.hues.gold);
        if self.cell < FULL_CELL {
            return canvas.fill(self.square(cell), TEXT);
        }
        let pulse = (clock * 4.0 + f32::from(cell.x)).sin();
        canvas.wash(self.square(cell).inset(-2), gold, 0.14 + 0.06 * pulse);
        canvas.wash(self.square(cell).inset(-4), gold, 0.05);
        canvas.sprite(x, y + pulse.round() as i32, SPRITES.get("grade"), Look::tinted(gold));
    }

    pub(super) fn draw_snake(
        self,
        canvas: &mut Canvas,
        scene: &Scene,
        seat: SeatId,
        before: &Snake,
        snake: &Snake,
    ) {
        let color = seat_color(seat, &scene.hues);
        let last = before.body.len() - 1;
        let place = |index: usize| {
            self.between(before.body[index.min(last)], snake.body[index], scene.progress)
        };
        let guessed = if scene.is_opponent(seat) { scene.guessed_ticks as usize } else { 0 };

        // The trail runs through the cells' centres, so that it keeps its corners as it slides.
        let corners = snake.body.iter().skip(1).map(|&cell| self.centre(cell));
        let points = [place(0)].into_iter().chain(corners).chain([place(snake.body.len() - 1)]);
        let trail = straightened(points, guessed);
        for (half, shade) in
            [(self.cell * 7 / 16, color.mix(INK, 0.2)), (self.cell * 6 / 16, color.mix(INK, 0.55))]
        {
            for (index, link) in trail.windows(2).enumerate().rev() {
                let (a, b) = (link[0], link[1]);
                let bar =
                    Rect::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs());
                let shade = if index < guessed { shade.mix(PANEL, GUESS_OPACITY) } else { shade };
                canvas.pill(bar.inset(-half.max(1)), shade);
            }
        }
        if self.cell < FULL_CELL {
            return canvas.fill(self.square(snake.head()), color.lighter());
        }
        let suit = if seat.index().is_multiple_of(2) { "first" } else { "second" };
        let look = |index: usize| Look {
            opacity: if index < guessed { GUESS_OPACITY } else { 1.0 },
            ..Look::tinted(color)
        };
        let is_walking = before.head() != snake.head() && scene.progress < 1.0;
        let hop = |index: usize| {
            i32::from(is_walking && ((scene.clock * 8.0) as usize + index).is_multiple_of(2))
        };
        let follower = SPRITES.get(&format!("{suit}-small"));
        let [faint, solid] = [0, guessed].map(|index| follower.stamp(look(index), &canvas.hues));
        for index in (1..snake.body.len()).rev() {
            let (x, y) = place(index);
            canvas.stamp(x, y - hop(index), if index < guessed { &faint } else { &solid });
        }
        let facing = facing(scene, seat, snake);
        let side = match facing {
            Direction::Up => "back",
            Direction::Down => "front",
            Direction::Left | Direction::Right => "side",
        };
        let (x, y) = place(0);
        let head =
            Look { mirrored: facing == Direction::Left, tint: color.mix(TEXT, 0.12), ..look(0) };
        canvas.sprite(x, y - hop(0), SPRITES.get(&format!("{suit}-{side}")), head);
    }

    /// Where a crashed snake hit: the edge of its head's cell.
    pub(super) fn impact(self, snake: &Snake) -> (i32, i32) {
        let ((x, y), (dx, dy)) = (self.centre(snake.head()), snake.heading.offset());
        (x + i32::from(dx) * self.cell / 2, y + i32::from(dy) * self.cell / 2)
    }
}

/// A path with one link for each straight stretch, but for its first `kept` links.
fn straightened(points: impl Iterator<Item = (i32, i32)>, kept: usize) -> Vec<(i32, i32)> {
    let mut path: Vec<(i32, i32)> = Vec::new();
    for (x, y) in points {
        if let Some([.., a, b]) = path.get(kept..)
            && ((a.0, b.0) == (x, x) || (a.1, b.1) == (y, y))
        {
            path.pop();
        }
        path.push((x, y));
    }
    path
}

/// A head looks where it will go next, so a key shows at once and not a step later.
fn facing(scene: &Scene, seat: SeatId, snake: &Snake) -> Direction {
    let pressed = scene
        .upcoming
        .iter()
        .filter(|event| event.seat == seat)
        .filter_map(|event| Direction::of_key(event.key));
    let mut turns = snake.turns.iter().copied().chain(pressed);
    let turn = turns.find(|&turn| turn != snake.heading && turn != snake.heading.opposite());
    turn.filter(|_| !snake.crashed).unwrap_or(snake.heading)
}
