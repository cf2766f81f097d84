//! Something to read before going on.

use super::chrome::{dialog, page, status, text_dialog};
use super::hints::Hints;
use super::menu::{Menu, button};
use crate::draw::{Style, TEXT};
use crate::keys::Position;
use crate::ui::{Screen, Ui};

const WIDTH: i32 = 440;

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
        let accent = if self.kind == Kind::Error { ui.hues().red } else { ui.hues().gold };
        page(ui, "", accent);
        let kind = if self.kind == Kind::Error { "error" } else { "message" };
        ui.output.title = format!("{kind} - {}", self.words.replace('\n', " "));
        let area = if self.kind == Kind::News {
            let area = dialog(ui, self.heading, accent, WIDTH, 32 + Menu::ROW);
            status(ui, area, &self.words, Style::medium(TEXT).centred());
            area.below(32)
        } else {
            text_dialog(ui, self.heading, &self.words, accent, (WIDTH, Menu::ROW))
        };
        let chosen = button(ui, area, "CARRY ON", accent);
        if Hints::bar(ui).shortcut(ui, Position::Enter, "carry on")
            || chosen
            || ui.pressed(Position::Escape)
        {
            ui.pop();
        }
    }
}
