//! A line of text to type into.

use unicode_segmentation::UnicodeSegmentation;

use super::item::{Item, ItemId};
use super::menu::Menu;
use crate::draw::{Canvas, Color, DIM, INK, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Event, Ui, sounds};

/// Room for a chat's message around the link of the largest maze.
const MAX_BYTES: usize = 8000;
const PADDING: i32 = 6;
const LABEL_HEIGHT: i32 = 22;
const BOX_HEIGHT: i32 = 26;
const GAP: i32 = 8;

#[derive(Default)]
pub(crate) struct Field {
    text: String,
    /// A byte offset between two characters.
    caret: usize,
    /// Whether typing replaces the whole text.
    is_selected: bool,
    composing: String,
    /// Whether stars stand in for the text.
    is_secret: bool,
    /// Why the text was refused. An edit clears it.
    pub(crate) error: Option<String>,
    /// Among the buttons under it.
    menu: Menu,
}

/// The words around a field.
#[derive(Default)]
pub(crate) struct Prompt<'a> {
    pub(crate) label: &'a str,
    /// What shows while it is empty.
    pub(crate) example: &'a str,
    /// A refusal takes its place.
    pub(crate) tip: &'a str,
}

impl Field {
    /// With its label, one button and a tip of two lines.
    pub(crate) const HEIGHT: i32 = LABEL_HEIGHT + BOX_HEIGHT + Menu::ROW + 2 * GAP + 24;

    /// A field that offers `text`, selected.
    pub(crate) fn offering(text: &str) -> Self {
        let mut field = Self::default();
        field.insert(text);
        Self { is_selected: !field.text.is_empty(), ..field }
    }

    pub(crate) fn secret() -> Self {
        Self { is_secret: true, ..Self::default() }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Shows the field from the top of `area`, over a button with `label`. True if that is chosen.
    pub(crate) fn submit(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        prompt: Prompt,
        label: &str,
        accent: Color,
    ) -> bool {
        self.show(ui, area, prompt, &[Item::new((), label)], accent).is_some()
    }

    /// The same with several buttons.
    pub(crate) fn show<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        prompt: Prompt,
        items: &[Item<T>],
        accent: Color,
    ) -> Option<T> {
        let (frame, before) =
            (Rect { h: BOX_HEIGHT, ..area.below(LABEL_HEIGHT) }, self.text.clone());
        ui.event.take_if(|input| self.edit(input));
        if self.text != before {
            (self.error, self.menu) = Default::default();
            ui.sound(sounds::TYPE);
        }
        ui.output.takes_keys = true;
        ui.canvas.block(
            Role::Field { area: frame, text: self.text.clone(), example: prompt.example.into() },
            |canvas| {
                canvas.text(area.middle(), area.y, prompt.label, Style::medium(TEXT).centred());
                canvas.decoration(|canvas| self.draw(canvas, frame, prompt.example, accent));
            },
        );
        let buttons = area.below(LABEL_HEIGHT + BOX_HEIGHT + GAP);
        let (note, color, role) = match &self.error {
            Some(why) => (why.as_str(), ui.hues().red.lighter(), Role::Status),
            None => (prompt.tip, DIM.lighter(), Role::Text),
        };
        let under = buttons.below(Menu::height(items) + GAP);
        ui.canvas
            .block(role, |canvas| canvas.paragraph(under, note, Style::small(color).centred()));
        let width = Menu::width(&mut ui.canvas, items);
        self.menu.choose(ui, buttons.centred(width, buttons.h), items, accent)
    }

    pub(crate) fn refuse(&mut self, ui: &mut Ui, why: impl ToString) {
        self.error = Some(why.to_string());
        ui.sound(sounds::REFUSE);
    }

    /// False if `input` is not for a field.
    fn edit(&mut self, input: &Event) -> bool {
        let before = self.text[..self.caret].graphemes(true).next_back().map_or(0, str::len);
        let after = self.text[self.caret..].graphemes(true).next().map_or(0, str::len);
        let (start, end) = (self.caret - before, self.caret + after);
        match input {
            Event::Text(text) => self.insert(text),
            Event::Edited(text) => {
                self.remove(0..self.text.len());
                self.insert(text);
            }
            Event::Composing(text) => {
                self.composing.clone_from(text);
                return true;
            }
            Event::Press(press) => match (&press.text, press.key()) {
                (Some(text), _) => self.insert(text),
                (_, Some(Position::Backspace | Position::Delete)) if self.is_selected => {
                    self.insert("")
                }
                (_, Some(Position::Backspace)) => self.remove(start..self.caret),
                (_, Some(Position::Delete)) => self.remove(self.caret..end),
                (_, Some(Position::ArrowLeft)) => self.caret = start,
                (_, Some(Position::ArrowRight)) => self.caret = end,
                (_, Some(Position::Home)) => self.caret = 0,
                (_, Some(Position::End)) => self.caret = self.text.len(),
                _ => return false,
            },
            _ => return false,
        }
        self.is_selected = false;
        true
    }

    fn remove(&mut self, range: std::ops::Range<usize>) {
        self.caret = range.start;
        self.text.replace_range(range, "");
    }

    fn insert(&mut self, typed: &str) {
        if self.is_selected {
            self.remove(0..self.text.len());
        }
        self.composing.clear();
        let typed = typed.trim_matches(['\r', '\n']).chars();
        for c in typed.map(|c| if c.is_whitespace() { ' ' } else { c }).filter(|c| !c.is_control())
        {
            if self.text.len() < MAX_BYTES {
                self.text.insert(self.caret, c);
                self.caret += c.len_utf8();
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, example: &str, accent: Color) {
        canvas.pill(area, accent);
        canvas.fill(area.inset(1), INK);
        let style =
            Style::name(if self.is_selected && self.composing.is_empty() { INK } else { TEXT });
        let (head, tail) = match self.is_selected && !self.composing.is_empty() {
            true => ("", ""),
            false => self.text.split_at(self.caret),
        };
        let shown = |text: &str| {
            if self.is_secret { "*".repeat(text.chars().count()) } else { text.into() }
        };
        let (head, tail) = (shown(head), shown(tail));
        let settled = canvas.text_width(&head, style);
        let caret = settled + canvas.text_width(&self.composing, style);
        let x = area.x + PADDING - (caret - (area.w - 2 * PADDING)).max(0);
        canvas.within(area.inset(2), |canvas| {
            let y = area.y + 6;
            if self.text.is_empty() && self.composing.is_empty() {
                canvas.text(x + 4, y, example, Style::name(DIM.darker()));
            }
            let mark = if self.is_selected { (x - 1, settled + 2) } else { (x + caret, 2) };
            canvas.fill(Rect::new(mark.0, area.y + 4, mark.1, 18), accent);
            canvas.fill(Rect::new(x + settled, area.bottom() - 4, caret - settled, 1), TEXT);
            canvas.text(x, y, &format!("{head}{}{tail}", self.composing), style);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::Press;

    fn key(position: Position) -> Event {
        Event::Press(Press { position: Some(position), ..Press::default() })
    }

    fn edited(offered: &str, inputs: &[Event]) -> String {
        let mut field = Field::offering(offered);
        assert!(inputs.iter().all(|input| field.edit(input)));
        field.text
    }

    #[test]
    fn typing_replaces_the_offered_text_unless_the_caret_moves_first() {
        assert_eq!(edited("Old", &[Event::Text("가".into()), Event::Text("나".into())]), "가나");
        assert_eq!(edited("Old", &[key(Position::ArrowLeft), Event::Text("e".into())]), "Oled");
        assert_eq!(edited("Old", &[key(Position::Backspace), key(Position::Backspace)]), "");
    }

    #[test]
    fn backspace_takes_a_whole_character() {
        assert_eq!(edited("a👩‍🚀", &[key(Position::End), key(Position::Backspace)]), "a");
    }

    #[test]
    fn a_paste_becomes_one_bounded_line() {
        assert_eq!(edited("", &[Event::Text("a\tb\x1b\nc\r\n".into())]), "a b c");
        assert_eq!(edited("", &[Event::Text("x".repeat(1 << 20))]).len(), MAX_BYTES);
    }
}
