//! What moves on a party's board: the dark, the pickups and the snakes.

use arcade_games::party::{Game, Item, Snake};
use arcade_games::{Dice, SeatId};

use crate::cabinets::snake::SPRITES;
use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::effects::{Effects, draw_pickup};
use crate::cabinets::snake::impostor::{Impostor, facing};
use crate::cabinets::snake::school::vent_color;
use crate::cabinets::snake::trail::Trail;
use crate::draw::{Canvas, Color, DIM, Hues, INK, Look, Point, Rect, TEXT};
use crate::ui::{Scene, seat_color};

/// What each does, for help.
pub(in crate::cabinets::snake) const POWER_UPS: [(Item, &str); 3] = [
    (Item::Ghost, "A ghost passes through snakes."),
    (Item::Bell, "A bell freezes everybody else."),
    (Item::Torch, "A torch is safe in the dark."),
];
/// Cells glow red for so many steps before they go dark.
const DARK_WARNING: u16 = 10;
/// A power-up blinks for its last steps.
const FADING: u8 = 12;
/// A vent shows where it leads to a player who is within so many cells of it.
const VENT_SIGHT: usize = 7;
const EYES_IN_THE_DARK: u32 = 40;

pub(in crate::cabinets::snake) fn sprite(item: Item) -> &'static str {
    match item {
        Item::Grade => "grade",
        Item::Ghost => "ghost",
        Item::Bell => "bell",
        Item::Torch => "torch",
    }
}

pub(super) fn shout(item: Item) -> &'static str {
    match item {
        Item::Grade => "+BOOST",
        Item::Ghost => "GHOST!",
        Item::Bell => "FREEZE!",
        Item::Torch => "TORCH!",
    }
}

pub(super) fn glow(item: Item, hues: &Hues) -> Color {
    match item {
        Item::Grade => hues.gold,
        Item::Ghost => hues.violet,
        Item::Bell => hues.cyan,
        Item::Torch => hues.orange,
    }
}

pub(super) struct Arena<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) board: Board,
    pub(super) before: &'a Game,
    pub(super) game: &'a Game,
    pub(super) confirmed: &'a Game,
}

impl Arena<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, effects: &Effects) {
        let Self { scene, board, .. } = *self;
        self.draw_dark(canvas);
        // A pickup stays until its taker is on top of it.
        for pickup in if scene.progress < 0.5 { &self.before.pickups } else { &self.game.pickups } {
            let color = glow(pickup.item, &scene.hues);
            draw_pickup(canvas, scene, board, pickup.cell, sprite(pickup.item), color);
            if pickup.item != Item::Grade {
                canvas.ring(board.point(pickup.cell), 11.5, 2.0, color, 0.9);
            }
        }
        let mut snakes: Vec<_> =
            self.game.snakes().map(|(seat, it)| (it, self.impostor(seat, it, effects))).collect();
        // Whoever leaps is on top.
        snakes.sort_by_key(|(snake, _)| (snake.is_alive(), snake.boost > 0 || snake.ghost > 0));
        snakes.iter().for_each(|(snake, it)| self.draw_under(canvas, snake, it));
        snakes.iter().for_each(|(_, it)| it.draw_body(canvas, scene));
        snakes.iter().for_each(|(snake, it)| self.draw_head(canvas, snake, it));
        effects.draw(canvas, scene, board);
    }

    /// Whether something that lasts `steps` more is to be seen just now.
    fn shows(&self, steps: u8) -> bool {
        steps > FADING || (steps > 0 && (self.scene.is_calm || steps % 4 < 2))
    }

    fn impostor(&self, seat: SeatId, snake: &Snake, effects: &Effects) -> Impostor<'static> {
        let Self { scene, board, .. } = *self;
        let before = self.before.snake(seat).unwrap_or(snake);
        let trail = Trail::new(
            board,
            Some(self.game.map.plan()),
            &before.body,
            &snake.body,
            scene.progress,
        );
        let has_crashed = self.confirmed.snake(seat).is_some_and(|it| !it.is_alive());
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
        let (hues, plan, (x, y)) = (canvas.hues, self.game.map.plan(), it.head());
        let head = Point::new(x as f32, y as f32);
        if self.shows(snake.torch) && !it.has_crashed {
            canvas.disc(head, 34.0, hues.gold, 0.14);
            canvas.disc(head, 22.0, hues.gold, 0.14);
        }
        for back in (0..6).filter(|_| it.lift > 0) {
            let (x, y) = it.trail.at((it.trail.head + back as f32 * 0.7).min(it.trail.tail));
            canvas.disc(Point::new(x as f32, y as f32), 13.0 - back as f32, TEXT, 0.3);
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
            let ((x, y), (right, down)) =
                (self.board.impact(snake.head(), snake.heading), self.board.offset(snake.heading));
            canvas.sprite(x + 3 * right, y + 3 * down, SPRITES.get("crash"), look);
            return it.draw_head(canvas, self.scene);
        }
        it.draw_head(canvas, self.scene);
        if snake.is_frozen() {
            let (ice, color) =
                (Rect::new(x, y - 2, 0, 0).centred(24, 24), canvas.hues.cyan.lighter());
            canvas.wash(ice, color, 0.45);
            canvas.outline(ice, color);
        }
        let badge = [
            (snake.bell > 0 && !snake.is_frozen(), Item::Bell),
            (self.shows(snake.ghost), Item::Ghost),
            (self.shows(snake.torch), Item::Torch),
        ];
        if let Some(&(_, item)) = badge.iter().find(|badge| badge.0) {
            canvas.sprite(x + 14, y - 14, SPRITES.get(sprite(item)), look);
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

    /// The part of the board that is still lit in `ahead` steps.
    fn lit(&self, ahead: u16) -> Rect {
        let (Board { area, cell, .. }, (columns, rows)) = (self.board, self.game.dark(ahead));
        area.centred(area.w - 2 * cell * i32::from(columns), area.h - 2 * cell * i32::from(rows))
    }

    fn draw_dark(&self, canvas: &mut Canvas) {
        let (area, lit, red) = (self.board.area, self.lit(0), canvas.hues.red);
        let pulse = if self.scene.is_calm { 0.0 } else { (self.scene.clock * 9.0).sin() * 0.07 };
        frame(lit, self.lit(DARK_WARNING))
            .into_iter()
            .for_each(|part| canvas.wash(part, red, 0.2 + pulse));
        if lit == area {
            return;
        }
        frame(area, lit).into_iter().for_each(|part| canvas.wash(part, INK, 0.86));
        canvas.outline(lit.inset(-1), red);
        let mut dice = Dice::new(self.game.round.into());
        for _ in 0..EYES_IN_THE_DARK {
            let [x, y, phase] =
                [area.w - 8, area.h - 4, 40].map(|most| dice.roll(most as u32) as i32);
            let (x, y) = (area.x + x, area.y + y);
            if !lit.inset(-12).contains(x, y)
                && (self.scene.clock + phase as f32 / 10.0) % 4.0 < 2.5
            {
                [x, x + 5].into_iter().for_each(|x| canvas.wash(Rect::new(x, y, 2, 2), red, 0.55));
            }
        }
    }
}

/// The four sides of `outer` that lie around `inner`.
fn frame(outer: Rect, inner: Rect) -> [Rect; 4] {
    [
        Rect { h: inner.y - outer.y, ..outer },
        outer.below(inner.bottom() - outer.y),
        Rect { x: outer.x, w: inner.x - outer.x, ..inner },
        Rect { x: inner.right(), w: outer.right() - inner.right(), ..inner },
    ]
}
