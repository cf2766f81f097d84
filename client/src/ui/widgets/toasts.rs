//! Short news that slides in over the hint bar, where it hides nothing of a game.

use std::collections::VecDeque;
use std::time::Duration;

use super::panel;
use crate::draw::{Canvas, Color, Rect, SCREEN, Style, TEXT};

const MAX_WAITING: usize = 6;
const SLIDE_SECONDS: f32 = 0.15;
const SECONDS_PER_CHARACTER: f32 = 0.04;
const MAX_WIDTH: i32 = 600;
const PADDING: i32 = 5;

#[derive(Default)]
pub(crate) struct Toasts {
    /// Each with the seconds that it shows for, beside those that its length earns.
    waiting: VecDeque<(String, Color, f32)>,
    first_shown: Option<Duration>,
}

impl Toasts {
    pub(crate) fn add(&mut self, text: String, color: Color, seconds: f32) {
        if self.waiting.len() < MAX_WAITING && self.waiting.iter().all(|other| other.0 != text) {
            self.waiting.push_back((text, color, seconds));
        }
    }

    /// Draws the oldest toast. True while there is one.
    pub(in crate::ui) fn draw(&mut self, canvas: &mut Canvas, now: Duration) -> bool {
        let Some((text, color, seconds)) = self.waiting.front() else { return false };
        let age = now.saturating_sub(*self.first_shown.get_or_insert(now)).as_secs_f32();
        let life = seconds + SECONDS_PER_CHARACTER * text.chars().count() as f32;
        let style = Style::small(TEXT).centred();
        let width = canvas.text_width(text, style).min(MAX_WIDTH);
        let height = canvas.paragraph_height(width, text, style);
        let outer = SCREEN.centred(width + 2 * PADDING, height + 2 * PADDING - 5);
        let out = (age.min(life - age) / SLIDE_SECONDS).clamp(0.0, 1.0);
        let outer = Rect { y: SCREEN.h - (outer.h as f32 * out) as i32, ..outer };
        panel(canvas, outer, *color);
        canvas.paragraph(Rect { h: height, ..outer.inset(PADDING) }, text, style);
        if age >= life {
            self.waiting.pop_front();
            self.first_shown = None;
        }
        true
    }
}
