//! A shower of confetti.

use arcade_games::Dice;

use crate::draw::{Rect, SCREEN};
use crate::ui::Ui;

const PIECES: usize = 140;
const SECONDS: f32 = 4.5;

/// Draws the shower as it is `age` seconds after it began.
pub(crate) fn confetti(ui: &mut Ui, age: f32) {
    if age > SECONDS {
        return;
    }
    ui.output.is_animating = true;
    let (hues, is_calm) = (ui.hues(), ui.settings().reduce_flashing);
    let colors = [hues.gold, hues.pink, hues.cyan, hues.green, hues.violet];
    let mut dice = Dice::new(5);
    for color in colors.into_iter().cycle().take(if is_calm { PIECES / 4 } else { PIECES }) {
        let [column, delay, speed, phase] = [(); 4].map(|()| dice.roll(1000) as f32 / 1000.0);
        let fallen = age - delay * 1.5;
        let sway = (fallen * 5.0 + phase * 6.0).sin();
        let x = column * SCREEN.w as f32 + sway * 8.0;
        let y = fallen * (130.0 + speed * 110.0) - 6.0;
        let width = if is_calm { 3 } else { 1 + (sway.abs() * 4.0) as i32 };
        ui.canvas.fill(Rect::new(x as i32, y as i32, width, 3), color);
    }
}
