//! The snakes of a party or a term, which leap, go through vents and carry power-ups.

use arcade_games::SeatId;
use arcade_games::party::{Plan, Snake};

use super::SPRITES;
use super::board::Board;
use super::effects::{Effects, draw_crash};
use super::impostor::{Impostor, facing};
use super::school::vent_color;
use super::trail::Trail;
use crate::draw::{Canvas, DIM, INK, Look, Rect, TEXT};
use crate::ui::{Scene, seat_color};

/// A power-up blinks for this many steps before it runs out.
const BLINK_STEPS: u8 = 12;
/// A vent shows where it leads to a player who is within so many cells of it.
const VENT_SIGHT: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct PartySnake<'a> {
    pub(super) seat: SeatId,
    pub(super) snake: &'a Snake,
    /// The same a tick ago.
    pub(super) before: &'a Snake,
    pub(super) has_crashed: bool,
}

/// Draws [`PartySnake`]s on a board.
pub(super) struct SnakeLayer<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) board: Board,
    pub(super) plan: &'static Plan,
}

impl SnakeLayer<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, snakes: Vec<PartySnake>, effects: &Effects) {
        let mut snakes: Vec<_> =
            snakes.into_iter().map(|it| (it.snake, self.impostor(it, effects))).collect();
        // Whoever leaps is on top.
        snakes.sort_by_key(|(snake, _)| (snake.is_alive(), snake.boost > 0 || snake.ghost > 0));
        snakes.iter().for_each(|(snake, it)| self.draw_under(canvas, snake, it));
        snakes.iter().for_each(|(_, it)| it.draw_body(canvas, self.scene));
        snakes.iter().for_each(|(snake, it)| self.draw_head(canvas, snake, it));
    }

    /// Whether a power-up with `steps` left is drawn in this step. It blinks as it runs out.
    fn shows(&self, steps: u8) -> bool {
        steps > BLINK_STEPS || (steps > 0 && (self.scene.is_calm || steps % 4 < 2))
    }

    fn impostor(&self, snake: PartySnake, effects: &Effects) -> Impostor {
        let PartySnake { seat, snake, before, has_crashed } = snake;
        let Self { scene, board, .. } = *self;
        let trail = Trail::new(board, Some(self.plan), &before.body, &snake.body, scene.progress);
        let color = match seat_color(seat, &scene.hues) {
            color if has_crashed => color.mix(DIM.darker(), 0.55),
            color if snake.is_frozen() => color.mix(TEXT, 0.25),
            color => color,
        };
        let is_leaping = !has_crashed && (snake.boost > 0 || before.boost > 0);
        Impostor {
            seat,
            board,
            trail,
            color,
            facing: facing(scene, seat, snake.heading, &snake.turns),
            has_crashed,
            bulges: effects.bulges(scene, seat, &snake.body),
            lift: if is_leaping { 6 } else { 0 },
            head_opacity: if self.shows(snake.ghost) { 0.55 } else { 1.0 },
        }
    }

    /// A torch's light, a boost's wake, and where the vent ahead leads.
    fn draw_under(&self, canvas: &mut Canvas, snake: &Snake, it: &Impostor) {
        let (hues, plan, head) = (canvas.hues, self.plan, it.head().into());
        if self.shows(snake.torch) && !it.has_crashed {
            canvas.disc(head, 34.0, hues.gold, 0.14);
            canvas.disc(head, 22.0, hues.gold, 0.14);
        }
        for back in (0..6).filter(|_| it.lift > 0) {
            let at = it.trail.at((it.trail.head + back as f32 * 0.7).min(it.trail.tail));
            canvas.disc(at.into(), 13.0 - back as f32, TEXT, 0.3);
        }
        let ahead = std::iter::successors(Some(snake.head()), |cell| {
            cell.step(it.facing, plan.width, plan.height)
        });
        let vent = ahead
            .take(VENT_SIGHT)
            .find(|&cell| !plan.is_floor(cell))
            .filter(|&cell| plan.is_vent(cell));
        if let Some(vent) = vent.filter(|_| self.scene.is_own(it.seat) && !it.has_crashed) {
            let (exit, color) =
                (self.board.point(plan.opposite(vent)), vent_color(plan, vent, &hues));
            canvas.line(self.board.point(vent), exit, 1.0, color, 0.35);
            canvas.ring(exit, 16.0, 2.0, color, 0.9);
        }
    }

    fn draw_head(&self, canvas: &mut Canvas, snake: &Snake, it: &Impostor) {
        let ((x, y), look) = (it.head(), Look::tinted(canvas.hues.red));
        if it.has_crashed {
            draw_crash(canvas, self.board, snake.head(), snake.heading);
            return it.draw_head(canvas, self.scene);
        }
        it.draw_head(canvas, self.scene);
        if snake.is_frozen() {
            let (ice, color) = (Rect::around((x, y - 2), 24, 24), canvas.hues.cyan.lighter());
            canvas.wash(ice, color, 0.45);
            canvas.outline(ice, color);
        }
        let badge = [
            (snake.bell > 0 && !snake.is_frozen(), "bell"),
            (self.shows(snake.ghost), "ghost"),
            (self.shows(snake.torch), "torch"),
        ];
        if let Some(&(_, sprite)) = badge.iter().find(|badge| badge.0) {
            canvas.sprite(x + 14, y - 14, SPRITES.get(sprite), look);
        }
        if self.scene.is_own(it.seat) {
            canvas.sprite(x, y - 21, SPRITES.get("pointer"), look);
            // The boosts in hand stand over the pointer, where the player's eyes are.
            for grade in 0..i32::from(snake.grades) {
                let pip = Rect::new(x + 5 * grade - 5 * i32::from(snake.grades) / 2, y - 30, 5, 5);
                canvas.fill(pip, INK);
                canvas.fill(pip.inset(1), canvas.hues.gold);
            }
        }
    }
}
