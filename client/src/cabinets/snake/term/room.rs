//! What moves in a level: the door, the teachers, the prizes, the snake and the dark.

use std::f32::consts::TAU;

use arcade_games::term::{Game, Teacher};
use arcade_games::{Direction, Game as AnyGame, SeatId};

use super::{has_crashed, look};
use crate::cabinets::snake::SPRITES;
use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::effects::{Effects, draw_pickup};
use crate::cabinets::snake::party_snakes::{PartySnake, SnakeLayer};
use crate::draw::{Canvas, DIM, INK, Look, Point, Rect, TEXT};
use crate::ui::{GHOST_OPACITY, Scene};

/// How far the snake sees in a dark room, in pixels, and how dark it is beyond each reach.
const GLOOM: [(f32, f32); 3] = [(62.0, 0.45), (78.0, 0.55), (94.0, 0.8)];
const TIMER_DOTS: u32 = 20;
/// The ghost is drawn as this seat, whose impostor is white.
const GHOST_SEAT: SeatId = SeatId::new(7).unwrap();

#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) board: Board,
    pub(super) before: &'a Game,
    pub(super) game: &'a Game,
}

impl Room<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, effects: &Effects) {
        let (Self { scene, board, before, game }, level) = (*self, self.game.level());
        for cell in level.plan().cells().filter(|&cell| level.is_patrolled(cell)) {
            canvas.wash(board.square(cell).centred(2, 2), scene.hues.gold, 0.4);
        }
        self.draw_ghost(canvas);
        let has_crashed = has_crashed(game) && scene.ended.is_some();
        let snake = PartySnake {
            seat: SeatId::FIRST,
            snake: &game.snake,
            before: &before.snake,
            has_crashed,
        };
        SnakeLayer { scene, board, plan: level.plan() }.draw(canvas, vec![snake], effects);
        game.staff.iter().for_each(|teacher| self.draw_teacher(canvas, teacher));
        if level.is_dark && game.snake.torch == 0 && game.steps > 0 && game.end.is_none() {
            self.draw_dark(canvas);
        }
        // These show in the dark, and over a body that lies on them.
        game.staff.iter().filter(|_| game.freeze == 0).for_each(|it| self.draw_beam(canvas, it));
        self.draw_door(canvas);
        self.draw_loot(canvas, if scene.progress < 0.5 { before } else { game });
        effects.draw(canvas, scene, board);
    }

    fn draw_ghost(&self, canvas: &mut Canvas) {
        let Self { scene, board, .. } = *self;
        let Some([AnyGame::Term(before), AnyGame::Term(game)]) = scene.ghost else { return };
        let (before, snake) = (&before.snake, &game.snake);
        let ghost = PartySnake { seat: GHOST_SEAT, snake, before, has_crashed: false };
        let layer = SnakeLayer { scene, board, plan: game.level().plan() };
        canvas.with_opacity(board.area.inset(-12), GHOST_OPACITY, |canvas| {
            layer.draw(canvas, vec![ghost], &Effects::default());
        });
    }

    fn draw_door(&self, canvas: &mut Canvas) {
        let Some(door) = self.game.level().door() else { return };
        let ((x, y), green) = (self.board.centre(door), canvas.hues.green);
        let is_open = self.game.open_door().is_some();
        if is_open {
            let age = if self.scene.is_calm { 0.3 } else { (self.scene.clock * 1.2).fract() };
            canvas.ring(self.board.point(door), 12.0 + 22.0 * age, 3.0, green, 1.0 - age);
        }
        let (tint, opacity) = if is_open { (green, 1.0) } else { (DIM.darker(), 0.6) };
        canvas.sprite(x, y, SPRITES.get("door"), Look { opacity, ..Look::tinted(tint) });
    }

    fn draw_loot(&self, canvas: &mut Canvas, game: &Game) {
        let Self { scene, board, .. } = *self;
        if let Some((x, y)) = game.next_grade().map(|cell| board.centre(cell)) {
            canvas.sprite(x, y, SPRITES.get("grade"), Look { opacity: 0.16, ..Look::tinted(TEXT) });
        }
        game.grade
            .iter()
            .for_each(|&it| draw_pickup(canvas, scene, board, it, "grade", scene.hues.gold));
        if let Some(extra) = game.extra {
            let (sprite, color) = look(extra.prize, &scene.hues);
            draw_pickup(canvas, scene, board, extra.cell, sprite, color);
            for dot in 0..(extra.percent_left() * TIMER_DOTS).div_ceil(100).min(TIMER_DOTS) {
                let way = Point::towards(TAU * dot as f32 / TIMER_DOTS as f32);
                canvas.disc(board.point(extra.cell) + way * 14.0, 1.5, color, 1.0);
            }
        }
    }

    fn draw_beam(&self, canvas: &mut Canvas, teacher: &Teacher) {
        for (cell, opacity) in teacher.beam(self.game.level()).zip([0.6, 0.42]) {
            canvas.wash(self.board.square(cell).inset(1), canvas.hues.gold.lighter(), opacity);
        }
    }

    /// The rules move a teacher once in [`Teacher::PACE`] steps, and it slides during that one step.
    fn draw_teacher(&self, canvas: &mut Canvas, teacher: &Teacher) {
        let has_just_moved =
            self.game.steps.is_multiple_of(Teacher::PACE) && self.game.end.is_none();
        let (from, to) = (self.board.point(teacher.from), self.board.point(teacher.cell));
        let (x, y) = from.lerp(to, if has_just_moved { self.scene.progress } else { 1.0 }).pixel();
        let look = Look { mirrored: teacher.heading == Direction::Left, ..Look::tinted(TEXT) };
        canvas.sprite(x, y - 2, SPRITES.get("teacher"), look);
        if self.game.freeze > 10 || self.game.freeze % 4 > 1 {
            canvas.wash(Rect::around((x, y - 2), 20, 21), canvas.hues.cyan.lighter(), 0.5);
        }
    }

    fn draw_dark(&self, canvas: &mut Canvas) {
        let (area, [from, to]) =
            (self.board.area, [self.before, self.game].map(|it| self.board.point(it.snake.head())));
        let is_far = self.before.snake.head().distance(self.game.snake.head()) > 2;
        let (x, y) = from.lerp(to, if is_far { 1.0 } else { self.scene.progress }).pixel();
        for row in area.y..area.bottom() {
            let half = |reach: f32| {
                (reach * reach - ((row - y) * (row - y)) as f32).max(0.0).sqrt() as i32
            };
            let (mut inner, mut kept) = (half(GLOOM[0].0), 1.0);
            let outers = GLOOM.iter().skip(1).map(|it| half(it.0)).chain([area.w]);
            for (outer, (_, opacity)) in outers.zip(GLOOM) {
                kept *= 1.0 - opacity;
                canvas.within(area, |canvas| {
                    for left in [x - outer, x + inner] {
                        canvas.wash(Rect::new(left, row, outer - inner, 1), INK, 1.0 - kept);
                    }
                });
                inner = outer;
            }
        }
    }
}
