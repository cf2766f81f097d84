//! A scene that is told page by page, letter by letter.

use std::time::Duration;

use super::Hints;
use crate::draw::{Canvas, DIM, INK, Rect, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::Ui;

const LETTERS_PER_SECOND: f32 = 45.0;
/// The part of the screen that a page's picture has.
const PICTURE: Rect = Rect { h: 232, ..SCREEN };
const WORDS: Rect = Rect::new(32, 246, 576, 84);

#[derive(Clone, Copy)]
pub(crate) struct StoryPage {
    /// Draws the picture into an area, some seconds after the page began.
    pub(crate) picture: fn(&mut Canvas, Rect, f32),
    /// At most four lines of 48 characters, broken by hand.
    pub(crate) words: &'static str,
}

pub(crate) struct Story {
    pages: &'static [StoryPage],
    page: usize,
    began: Option<Duration>,
    is_hurried: bool,
}

impl Story {
    pub(crate) fn new(pages: &'static [StoryPage]) -> Self {
        Self { pages, page: 0, began: None, is_hurried: false }
    }

    /// Shows the whole screen. Space completes a page or turns it, and Esc skips the rest. True
    /// once the story is over.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> bool {
        let Some(page) = self.pages.get(self.page) else { return true };
        let age = ui.since(*self.began.get_or_insert(ui.now));
        let letters =
            if self.is_hurried { usize::MAX } else { (age * LETTERS_PER_SECOND) as usize };
        let is_told = letters >= page.words.chars().count();
        ui.output.is_animating |= ui.has_focus || !is_told;
        ui.canvas.fill(SCREEN, INK);
        ui.canvas.within(PICTURE, |canvas| (page.picture)(canvas, PICTURE, age));
        let told: String = page.words.chars().take(letters).collect();
        ui.canvas.paragraph(WORDS, &told, Style::medium(TEXT));

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Space, "go on")
            || ui.confirmed()
            || ui.click_in(Rect { h: WORDS.bottom(), ..SCREEN }).is_some()
        {
            self.is_hurried = !is_told;
            if is_told {
                (self.page, self.began) = (self.page + 1, None);
            }
        }
        if hints.offer(ui, Position::Escape, "skip") {
            self.page = self.pages.len();
        }
        let number = (self.page + 1).min(self.pages.len());
        hints.aside(ui, &format!("{number} / {}", self.pages.len()), Style::small(DIM));
        self.page >= self.pages.len()
    }
}
