//! What moves on a party's board: the dark, the pickups and the snakes.

use arcade_games::Dice;
use arcade_games::party::{Game, Item};

use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::effects::{Effects, draw_pickup};
use crate::cabinets::snake::party_snakes::{PartySnake, SnakeLayer};
use crate::draw::{Canvas, Color, Hues, INK, Rect};
use crate::ui::Scene;

/// Cells glow red for so many steps before they go dark.
const DARK_WARNING: u16 = 10;
const EYES_IN_THE_DARK: u32 = 40;

/// An item's sprite, the word that rises when it is taken, and its colour.
pub(super) fn item_look(item: Item, hues: &Hues) -> (&'static str, &'static str, Color) {
    match item {
        Item::Grade => ("grade", "+BOOST", hues.gold),
        Item::Ghost => ("ghost", "GHOST!", hues.violet),
        Item::Bell => ("bell", "FREEZE!", hues.cyan),
        Item::Torch => ("torch", "TORCH!", hues.orange),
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
            let (sprite, _, color) = item_look(pickup.item, &scene.hues);
            draw_pickup(canvas, scene, board, pickup.cell, sprite, color);
            if pickup.item != Item::Grade {
                canvas.ring(board.point(pickup.cell), 11.5, 2.0, color, 0.9);
            }
        }
        let party_snake = |(seat, snake)| PartySnake {
            seat,
            snake,
            before: self.before.snake(seat).unwrap_or(snake),
            has_crashed: self.confirmed.snake(seat).is_some_and(|it| !it.is_alive()),
        };
        let layer = SnakeLayer { scene, board, plan: self.game.map.plan() };
        layer.draw(canvas, self.game.snakes().map(party_snake).collect(), effects);
        effects.draw(canvas, scene, board);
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
