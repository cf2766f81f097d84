//! Short news that slides in over the hint bar, where it hides nothing of a game.

use std::collections::VecDeque;
use std::time::Duration;

use super::chrome::panel;
use crate::draw::{Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{Toast, Ui};

const MAX_WAITING: usize = 6;
const SLIDE_SECONDS: f32 = 0.15;
const SECONDS_PER_CHARACTER: f32 = 0.04;
const MAX_WIDTH: i32 = 600;
const PADDING: i32 = 5;

#[derive(Default)]
pub(crate) struct Toasts {
    waiting: VecDeque<Toast>,
    first_shown: Option<Duration>,
}

impl Toasts {
    /// Takes the screens' new toasts, and draws the oldest.
    pub(crate) fn draw(&mut self, ui: &mut Ui) {
        for toast in ui.toasts.drain(..) {
            if self.waiting.len() < MAX_WAITING && !self.waiting.contains(&toast) {
                self.waiting.push_back(toast);
            }
        }
        let Some(Toast { text, color, seconds }) = self.waiting.front() else { return };
        let began = *self.first_shown.get_or_insert(ui.now);
        let (age, canvas) = (ui.since(began), &mut ui.canvas);
        let life = seconds + SECONDS_PER_CHARACTER * text.chars().count() as f32;
        let style = Style::small(TEXT).centred();
        let width = canvas.text_width(text, style).min(MAX_WIDTH);
        let height = canvas.paragraph_height(width, text, style);
        let outer = SCREEN.centred(width + 2 * PADDING, height + 2 * PADDING - 5);
        let out = (age.min(life - age) / SLIDE_SECONDS).clamp(0.0, 1.0);
        let outer = Rect { y: SCREEN.h - (outer.h as f32 * out) as i32, ..outer };
        panel(canvas, outer, *color);
        canvas.block(Role::Toast, |canvas| {
            canvas.paragraph(Rect { h: height, ..outer.inset(PADDING) }, text, style)
        });
        ui.output.is_animating = true;
        if age >= life {
            self.waiting.pop_front();
            self.first_shown = None;
        }
    }
}
