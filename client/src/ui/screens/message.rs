//! Something to read before going on.

use crate::draw::{Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::widgets::{Hints, Menu, button, dialog, page};
use crate::ui::{Screen, Ui};

const WIDTH: i32 = 440;
const MAX_WORDS_HEIGHT: i32 = 220;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    News,
    Note,
    Error,
}

pub(crate) struct Message {
    heading: &'static str,
    words: String,
    kind: Kind,
}

impl Message {
    pub(crate) fn news(heading: &'static str, words: String) -> Self {
        Self { heading, words, kind: Kind::News }
    }

    pub(crate) fn note(words: String) -> Self {
        Self { kind: Kind::Note, ..Self::news("PLEASE NOTE", words) }
    }

    pub(crate) fn error(words: String) -> Self {
        Self { kind: Kind::Error, ..Self::news("SOMETHING IS WRONG", words) }
    }
}

impl Screen for Message {
    fn show(&mut self, ui: &mut Ui) {
        let (accent, style) = match self.kind {
            Kind::News => (ui.hues().gold, Style::medium(TEXT).centred()),
            Kind::Note => (ui.hues().gold, Style::small(TEXT).centred()),
            Kind::Error => (ui.hues().red, Style::small(TEXT).centred()),
        };
        page(ui, "", accent);
        let kind = if self.kind == Kind::Error { "error" } else { "message" };
        ui.output.title = format!("{kind} - {}", self.words.replace('\n', " "));
        let height = ui.canvas.paragraph_height(WIDTH, &self.words, style).min(MAX_WORDS_HEIGHT);
        let area = dialog(ui, self.heading, accent, WIDTH, height + 12 + Menu::ROW);
        ui.canvas.paragraph(Rect { h: height, ..area }, &self.words, style);
        let chosen =
            button(ui, area.below(height + 12).centred(140, Menu::ROW), "CARRY ON", accent);
        if Hints::bar(ui).offer(ui, Position::Enter, "carry on")
            || chosen
            || ui.pressed(Position::Escape)
        {
            ui.pop();
        }
    }
}
