//! Choosing a nickname, from the settings.

use arcade_protocol::Nickname;

use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::widgets::{Field, Hints, page};
use crate::ui::{Screen, Ui, sounds};

const ABOUT: &str = "It names you in duels, and is offered for the tables. On a shared server it \
    must not be somebody else's. Leave it empty to duel as a guest.";

pub(super) struct NicknamePrompt {
    field: Field,
    error: Option<String>,
}

impl NicknamePrompt {
    pub(super) fn new(ui: &Ui) -> Self {
        let field = Field::offering(ui.settings().nickname.as_deref().unwrap_or_default());
        Self { field, error: None }
    }

    fn submit(&mut self, ui: &mut Ui) {
        let typed = Some(self.field.text()).filter(|text| !text.trim().is_empty());
        match typed.map(str::parse::<Nickname>).transpose() {
            Ok(nickname) => {
                let nickname = nickname.as_ref().map(Nickname::to_string);
                ui.change_settings(move |settings| settings.nickname.clone_from(&nickname));
                ui.pop();
            }
            Err(error) => {
                self.error = Some(error.to_string());
                ui.sound(sounds::REFUSE);
            }
        }
    }
}

impl Screen for NicknamePrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().violet;
        let area = page(ui, "NICKNAME", accent).centred(400, 170);
        ui.canvas.text(area.middle(), area.y, "Your nickname", Style::medium(TEXT).centred());
        if self.field.show(ui, area.below(28), "Guest", accent) {
            self.error = None;
        }
        let (note, color) =
            self.error.as_deref().map_or((ABOUT, DIM), |error| (error, ui.hues().red.lighter()));
        ui.canvas.paragraph(Rect { h: 80, ..area.below(68) }, note, Style::small(color).centred());
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "keep") {
            self.submit(ui);
        }
        hints.back(ui);
    }
}
