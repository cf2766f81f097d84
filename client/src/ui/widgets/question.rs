//! The dialog that asks a [`Question`].

use std::time::Duration;

use super::chrome::text_dialog;
use super::hints::Hints;
use super::item::Item;
use super::menu::Menu;
use crate::draw::{NIGHT, SCREEN};
use crate::keys::Position;
use crate::ui::{Event, Question, Ui};

const WIDTH: i32 = 380;
/// A click or a tap this soon after it has opened is the second half of the one that opened it.
const DOUBLE_CLICK_SECONDS: f32 = 0.45;

#[derive(Clone, Hash)]
struct Answer(bool);

#[derive(Default)]
pub(crate) struct QuestionDialog {
    menu: Menu,
    opened: Option<Duration>,
}

impl QuestionDialog {
    /// Gives whether the answer is yes, once there is one.
    pub(crate) fn show(&mut self, ui: &mut Ui, question: &Question) -> Option<bool> {
        let opened = *self.opened.get_or_insert(ui.now);
        let is_new = ui.since(opened) < DOUBLE_CLICK_SECONDS;
        ui.event.take_if(|event| is_new && matches!(event, Event::Click(..) | Event::Tap(..)));
        let [no, yes] = question.answers;
        let items = [Item::new(Answer(false), no), Item::new(Answer(true), yes)];
        let (accent, words) = (ui.hues().orange, &question.words);
        // It may lie over another dialog.
        ui.canvas.wash(SCREEN, NIGHT, 0.92);
        let area = text_dialog(ui, &question.heading, words, accent, (WIDTH, Menu::height(&items)));
        let chosen = self.menu.choose(ui, area.centred(270, area.h), &items, accent);
        let cancels =
            Hints::bar(ui).choosing(ui).shortcut(ui, Position::Escape, &no.to_lowercase());
        chosen.map(|Answer(is_yes)| is_yes).or(cancels.then_some(false))
    }
}
