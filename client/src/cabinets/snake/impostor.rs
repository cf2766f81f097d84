//! An impostor: a figure with a hat, and the body that it trails. Each seat has its own colour,
//! hat and markings, so that any one of the three tells it apart.

use arcade_games::{Cell, Direction, SeatId};

use super::SPRITES;
use super::board::Board;
use super::trail::Trail;
use crate::draw::{Canvas, Color, INK, Look, PANEL, Rect, TEXT};
use crate::ui::{Scene, seat_color};

/// Each seat's figure is named after its hat.
pub(super) const NAMES: [&str; SeatId::MAX] =
    ["Radio", "Horns", "Crown", "Sprout", "Wizard", "Cat", "Prof", "Bunny"];
/// From the figure's middle to its feet, and to the middle of its hat.
const FEET: i32 = 9;
const HAT: i32 = -10;
/// How much dimmer the predicted cells of an opponent are.
const GUESS_SHADE: f32 = 0.45;

/// How a figure's eyes are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Eyes {
    /// Open, and turned so far right and down.
    Looking(i32, i32),
    Shut,
    Crossed,
}

/// Draws the figure with its middle at `x`, `y`.
pub(super) fn draw_figure(
    canvas: &mut Canvas,
    (x, y): (i32, i32),
    seat: SeatId,
    look: Look,
    eyes: Eyes,
) {
    let scale = look.scale;
    canvas.sprite(x, y, SPRITES.get("figure"), look);
    canvas.sprite(x, y + HAT * scale, SPRITES.get(&format!("hat-{}", seat.index())), look);
    let mut paint = |left: i32, top: i32, w: i32, h: i32| {
        let area = Rect::new(x + left * scale, y + top * scale, w * scale, h * scale);
        canvas.wash(area, TEXT, look.opacity);
    };
    for left in [-3, 1] {
        match eyes {
            Eyes::Looking(right, down) => paint(left + 2 * right, -2 + down, 2, 3),
            Eyes::Shut => paint(left, -1, 2, 1),
            Eyes::Crossed => {
                let dots = [(0, 0), (2, 0), (1, 1), (0, 2), (2, 2)];
                dots.iter().for_each(|&(dx, dy)| paint(left + left.min(0) / 3 + dx, dy - 2, 1, 1));
            }
        }
    }
}

/// See [`Multiplayer::portrait`](crate::ui::Multiplayer::portrait).
pub(super) fn portrait(canvas: &mut Canvas, (x, y): (i32, i32), seat: SeatId, scale: i32) {
    let look = Look { scale, ..Look::tinted(seat_color(seat, &canvas.hues)) };
    draw_figure(canvas, (x, y - FEET * scale + scale / 2), seat, look, Eyes::Looking(0, 0));
}

/// A head looks where it will go next, so a key shows at once and not a step later.
pub(super) fn facing(
    scene: &Scene,
    seat: SeatId,
    heading: Direction,
    turns: &[Direction],
) -> Direction {
    let own = scene.upcoming.iter().filter(|input| input.seat == seat);
    let mut turns = turns.iter().copied().chain(own.filter_map(|it| Direction::of_key(it.key)));
    turns.find(|&turn| turn != heading && turn != heading.opposite()).unwrap_or(heading)
}

/// One snake, as it is to be drawn.
pub(super) struct Impostor {
    pub(super) seat: SeatId,
    pub(super) board: Board,
    pub(super) trail: Trail,
    pub(super) color: Color,
    pub(super) facing: Direction,
    pub(super) has_crashed: bool,
    /// The cells of its body where a swallowed A+ shows.
    pub(super) bulges: Vec<Cell>,
    /// How many pixels its head is off the floor.
    pub(super) lift: i32,
    pub(super) head_opacity: f32,
}

impl Impostor {
    /// Where its head is.
    pub(super) fn head(&self) -> (i32, i32) {
        let (x, y) = self.trail.at(self.trail.head);
        (x, y - self.lift)
    }

    pub(super) fn draw_body(&self, canvas: &mut Canvas, scene: &Scene) {
        let (trail, half) =
            (&self.trail, self.board.cell * 7 / 16 + i32::from(self.board.cell < 16));
        let place = |at: f32| at.clamp(trail.head, trail.tail);
        let (waist, tip) = (place(trail.tail - 1.2), place(trail.tail - 0.6));
        let is_guessed = scene.is_opponent(self.seat) && !self.has_crashed;
        let guessed_cells = if is_guessed { scene.guessed_ticks as f32 } else { 0.0 };
        let known = place(trail.head + guessed_cells).min(waist);
        // Each is a bar with no width, how far it swells, and how much it is shaded.
        let mut bars: Vec<(Rect, i32, f32)> = Vec::new();
        for (from, to, swell, shade) in [
            (tip, trail.tail, -2, 0.0),
            (waist, tip, -1, 0.0),
            (known, waist, 0, 0.0),
            (trail.head, known, 0, GUESS_SHADE),
        ] {
            let bar = |[a, b]: [(i32, i32); 2]| {
                Rect::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs())
            };
            let stretches = if from < to { trail.stretches(from, to) } else { Vec::new() };
            bars.extend(stretches.into_iter().map(|ends| (bar(ends), swell, shade)));
        }
        bars.extend(
            self.bulges.iter().map(|&cell| (Rect::around(self.board.centre(cell), 0, 0), 2, 0.0)),
        );
        if !self.board.has_sprites() {
            return bars.iter().for_each(|bar| canvas.fill(bar.0.inset(-half.max(1)), self.color));
        }
        let rim = self.color.mix(INK, 0.72);
        bars.iter().for_each(|&(bar, swell, _)| canvas.rounded(bar.inset(-half - swell), rim));
        for &(bar, swell, shade) in &bars {
            canvas.rounded(bar.inset(2 - half - swell).moved(0, -1), self.color.mix(PANEL, shade));
        }
        let look = Look { opacity: 0.6, ..Look::tinted(self.color) };
        let mark = SPRITES.get(&format!("mark-{}", self.seat.index())).stamp(look, &canvas.hues);
        for at in (1..).map(|cell| trail.head + cell as f32).take_while(|&at| at <= tip) {
            let (x, y) = trail.at(at);
            canvas.stamp(x, y - 1, &mark);
        }
    }

    pub(super) fn draw_head(&self, canvas: &mut Canvas, scene: &Scene) {
        let (x, y) = self.head();
        if !self.board.has_sprites() {
            return canvas.fill(Rect::around((x, y), self.board.cell, self.board.cell), TEXT);
        }
        let beat = scene.clock + self.seat.index() as f32 * 0.37;
        let (right, down) = self.board.offset(self.facing);
        let eyes = match self.has_crashed {
            true => Eyes::Crossed,
            false if beat % 3.0 > 2.88 => Eyes::Shut,
            false => Eyes::Looking(right, down),
        };
        let hop = i32::from(self.trail.head > 0.0 && ((beat * 8.0) as u32).is_multiple_of(2));
        if self.lift > 0 {
            canvas.wash(Rect::new(x - 6, y + self.lift + 3, 12, 5), INK, 0.5);
        }
        let look = Look { opacity: self.head_opacity, ..Look::tinted(self.color) };
        draw_figure(canvas, (x, y - 1 - hop), self.seat, look, eyes);
    }
}
