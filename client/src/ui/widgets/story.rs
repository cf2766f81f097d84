//! A scene that is told page by page, letter by letter.

use std::time::Duration;

use super::hints::Hints;
use crate::draw::{INK, Rect, Role, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Device, StoryPage, Ui};

const LETTERS_PER_SECOND: f32 = 45.0;
/// The part of the screen that a page's picture has.
const PICTURE: Rect = Rect { h: 232, ..SCREEN };
const WORDS: Rect = Rect::new(32, 246, 576, 84);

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
        ui.canvas.content.blocks.clear();
        ui.canvas.within(PICTURE, |canvas| {
            canvas.decoration(|canvas| (page.picture)(canvas, PICTURE, age))
        });
        let told: String = page.words.chars().take(letters).collect();
        ui.canvas.block(Role::Status, |canvas| {
            canvas.paragraph(WORDS, &told, Style::medium(TEXT).decoration());
            canvas.content.describe((0, 0), &page.words.replace('\n', " "));
        });

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Space, "go on")
            || ui.confirmed()
            || ui.click_in(Rect { h: WORDS.bottom(), ..SCREEN }).is_some()
        {
            // A page shows all the words at once, so under a finger it just turns.
            self.is_hurried = !is_told && ui.device != Device::Touch;
            if !self.is_hurried {
                (self.page, self.began) = (self.page + 1, None);
            }
        }
        if hints.offer(ui, Position::Escape, "skip") {
            self.page = self.pages.len();
        }
        let number = (self.page + 1).min(self.pages.len());
        hints.aside(ui, &format!("{number} / {}", self.pages.len()));
        self.page >= self.pages.len()
    }
}
