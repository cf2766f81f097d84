//! How a screen takes the event that it is shown with.

use super::context::Ui;
use super::controls::{Action, GLOBAL_CONTROLS};
use super::event::{Event, Press};
use super::question::{OpenQuestion, Question};
use crate::draw::{ActionId, Rect};
use crate::keys::Position;

impl Ui {
    pub(crate) fn press(&self) -> Option<&Press> {
        match &self.event {
            Some(Event::Press(press)) => Some(press),
            _ => None,
        }
    }

    /// What a fresh press means among the controls of every game. The press is not taken.
    pub(crate) fn global_action(&self) -> Option<Action> {
        self.keymap.action(GLOBAL_CONTROLS.iter(), self.press().filter(|press| !press.repeat)?)
    }

    /// Takes the event if it is `wanted`.
    pub(crate) fn take_if(&mut self, wanted: bool) -> bool {
        self.event.take_if(|_| wanted).is_some()
    }

    /// Takes a fresh press of `key`.
    pub(crate) fn pressed(&mut self, key: Position) -> bool {
        self.take_if(self.press().is_some_and(|press| press.key() == Some(key) && !press.repeat))
    }

    /// Takes a press or a repeat of `key`.
    pub(crate) fn tapped(&mut self, key: Position) -> bool {
        self.take_if(self.press().is_some_and(|press| press.key() == Some(key)))
    }

    /// Takes a fresh press of Enter or Space.
    pub(crate) fn confirmed(&mut self) -> bool {
        self.pressed(Position::Enter) || self.pressed(Position::Space)
    }

    /// Takes a click inside `area`, and gives its column.
    pub(crate) fn click_in(&mut self, area: Rect) -> Option<i32> {
        let Some(Event::Click(x, y)) = self.event else { return None };
        self.take_if(area.contains(x, y)).then_some(x)
    }

    /// Takes a tap on the page's button for `action`, as -1 or 1.
    pub(crate) fn tap_on(&mut self, action: ActionId) -> Option<i32> {
        let Some(Event::Tap(id, step)) = self.event else { return None };
        self.take_if(id == action).then_some(if step < 0 { -1 } else { 1 })
    }

    /// Whether to carry `action` out. One with a question waits until the player has said yes.
    pub(crate) fn is_agreed(
        &mut self,
        action: ActionId,
        is_chosen: bool,
        question: Option<&Question>,
    ) -> bool {
        if self.take_if(self.event == Some(Event::Agreed(action))) {
            return true;
        }
        let Some(question) = question else { return is_chosen };
        if is_chosen || self.question.as_ref().is_some_and(|open| open.action == action) {
            self.question =
                Some(OpenQuestion { action, question: question.clone(), is_offered: true });
        }
        false
    }

    /// Takes a turn of the wheel, or an arrow up or down, as -1 or 1.
    pub(crate) fn vertical(&mut self) -> Option<i32> {
        if let Some(Event::Wheel(turn)) = self.event {
            self.event = None;
            return Some(turn);
        }
        self.axis([Position::ArrowUp, Position::KeyW], [Position::ArrowDown, Position::KeyS])
    }

    /// Takes an arrow left or right, as -1 or 1.
    pub(crate) fn horizontal(&mut self) -> Option<i32> {
        self.axis([Position::ArrowLeft, Position::KeyA], [Position::ArrowRight, Position::KeyD])
    }

    fn axis(&mut self, less: [Position; 2], more: [Position; 2]) -> Option<i32> {
        [(less, -1), (more, 1)]
            .into_iter()
            .find_map(|(keys, step)| keys.into_iter().any(|key| self.tapped(key)).then_some(step))
    }
}
