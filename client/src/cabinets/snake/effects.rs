//! The brief effects of every mode: sparks, rising words, bulges and the shake of a crash.

use std::collections::VecDeque;

use arcade_games::{Cell, Direction, SeatId};

use super::SPRITES;
use super::board::Board;
use crate::cabinets::common::shake_offset;
use crate::draw::{Canvas, Color, Look, Sparks, Style, TEXT};
use crate::ui::{Scene, seat_color};

const SHAKE_SECONDS: f32 = 0.35;
const SHAKE_PIXELS: f32 = 5.0;
const POP_SECONDS: f32 = 0.7;
const BULGE_SECONDS: f32 = 2.0;
/// The most pops and bulges at once. Auto play at 64x would make hundreds.
const MAX_KEPT: usize = 8;
/// A wreck bursts at so many places along its body.
const WRECK_BURSTS: usize = 5;

/// A ring that spreads from a cell, and a word that rises from it.
struct Pop {
    cell: Cell,
    word: String,
    color: Color,
    born: f32,
}

#[derive(Default)]
pub(super) struct Effects {
    sparks: Sparks,
    pops: VecDeque<Pop>,
    /// Who swallowed an A+, where and when.
    meals: VecDeque<(SeatId, Cell, f32)>,
    shaken: Option<f32>,
}

fn keep<T>(list: &mut VecDeque<T>, new: T) {
    list.push_front(new);
    list.truncate(MAX_KEPT);
}

impl Effects {
    pub(super) fn pop(
        &mut self,
        scene: &Scene,
        board: Board,
        cell: Cell,
        word: &str,
        color: Color,
    ) {
        if self.pops.get(MAX_KEPT - 1).is_some_and(|pop| scene.clock - pop.born < POP_SECONDS) {
            return;
        }
        self.sparks.burst(board.point(cell), color, 20.0, scene.clock);
        keep(&mut self.pops, Pop { cell, word: word.into(), color, born: scene.clock });
    }

    pub(super) fn swallow(&mut self, scene: &Scene, seat: SeatId, cell: Cell) {
        keep(&mut self.meals, (seat, cell, scene.clock));
    }

    pub(super) fn wreck(
        &mut self,
        scene: &Scene,
        board: Board,
        seat: SeatId,
        body: &VecDeque<Cell>,
    ) {
        for (index, &cell) in body.iter().step_by(body.len().div_ceil(WRECK_BURSTS)).enumerate() {
            let reach = if index == 0 { 56.0 } else { 18.0 };
            self.sparks.burst(board.point(cell), seat_color(seat, &scene.hues), reach, scene.clock);
        }
    }

    pub(super) fn shake(&mut self, scene: &Scene) {
        self.shaken = Some(scene.clock);
    }

    /// How far the board is shaken out of place.
    pub(super) fn offset(&self, scene: &Scene) -> (i32, i32) {
        let force = scene.fading(self.shaken.filter(|_| !scene.is_calm), SHAKE_SECONDS);
        shake_offset(SHAKE_PIXELS, force, scene.clock)
    }

    /// The cells of `body` on which its snake has lately swallowed an A+.
    pub(super) fn bulges(&self, scene: &Scene, seat: SeatId, body: &VecDeque<Cell>) -> Vec<Cell> {
        let shows = |&&(eater, cell, at): &&(SeatId, Cell, f32)| {
            let mut middle = body.iter().take(body.len() - 1).skip(1);
            eater == seat && scene.clock - at < BULGE_SECONDS && middle.any(|&own| own == cell)
        };
        self.meals.iter().filter(shows).map(|meal| meal.1).collect()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, scene: &Scene, board: Board) {
        self.sparks.draw(canvas, scene.clock, |at| at);
        for pop in &self.pops {
            let ((x, y), age) = (board.centre(pop.cell), (scene.clock - pop.born) / POP_SECONDS);
            if (0.0..1.0).contains(&age) {
                let radius = 8.0 + 40.0 * age;
                canvas.ring(board.point(pop.cell), radius, 2.0, pop.color, 0.8 - 2.0 * age);
                let style = Style::small(pop.color).centred().shadowed().decoration();
                canvas.text(x, y - 22 - (age * 12.0) as i32, &pop.word, style);
            }
        }
    }
}

/// Draws the star where a head on `cell` hit what lay ahead of it.
pub(super) fn draw_crash(canvas: &mut Canvas, board: Board, cell: Cell, heading: Direction) {
    let ((x, y), (right, down)) = (board.impact(cell, heading), board.offset(heading));
    canvas.sprite(x + 3 * right, y + 3 * down, SPRITES.get("crash"), Look::tinted(TEXT));
}

/// Draws something to pick up, in a halo of `glow`.
pub(super) fn draw_pickup(
    canvas: &mut Canvas,
    scene: &Scene,
    board: Board,
    cell: Cell,
    sprite: &str,
    glow: Color,
) {
    if !board.has_sprites() {
        return canvas.fill(board.square(cell), TEXT);
    }
    let ((x, y), pulse) = (board.centre(cell), (scene.clock * 4.0 + f32::from(cell.x)).sin());
    canvas.disc(board.point(cell), 12.0 + pulse, glow, 0.2);
    canvas.sprite(x, y + pulse.round() as i32, SPRITES.get(sprite), Look::tinted(canvas.hues.red));
}
