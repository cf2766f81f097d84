//! Choosing a nickname: from the settings, or on a first visit in a browser.

use arcade_protocol::Nickname;

use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::widgets::{Field, Hints, Menu, button, page};
use crate::ui::{Screen, Ui};

const ABOUT: &str = "It names you in duels, and is offered for the tables. On a shared server it \
    must not be somebody else's. Leave it empty to duel as a guest.";

const NEEDED: &str = "It names you in the bracket, and must not be somebody else's.";
const WELCOME: &str = "Keep this one, or type your own. There is no sign-up.";
const ADJECTIVES: [&str; 16] = [
    "Brave", "Cosmic", "Dizzy", "Fuzzy", "Jolly", "Lucky", "Mighty", "Neon", "Nimble", "Plucky",
    "Quiet", "Rapid", "Sleepy", "Sneaky", "Sunny", "Turbo",
];
const NOUNS: [&str; 16] = [
    "Badger", "Cadet", "Cobra", "Comet", "Falcon", "Gecko", "Ghost", "Koala", "Mamba", "Moth",
    "Otter", "Pilot", "Pixel", "Python", "Rocket", "Walrus",
];

pub(crate) struct NicknamePrompt {
    is_welcome: bool,
    about: &'static str,
    field: Field,
}

impl NicknamePrompt {
    pub(super) fn new(ui: &Ui) -> Self {
        let field = Field::offering(ui.settings().nickname.as_deref().unwrap_or_default());
        Self { is_welcome: false, about: ABOUT, field }
    }

    /// For a tournament, which takes no guest.
    pub(super) fn needed(ui: &Ui, refusal: Option<String>) -> Self {
        let mut prompt = Self { about: NEEDED, ..Self::new(ui) };
        prompt.field.error = refusal;
        prompt
    }

    /// Offers a made-up nickname.
    pub(crate) fn welcome(ui: &mut Ui) -> Self {
        let [adjective, noun] =
            [ADJECTIVES, NOUNS].map(|words| words[ui.dice.roll(words.len() as u32) as usize]);
        let nickname = format!("{adjective}{noun}{}", 100 + ui.dice.roll(900));
        Self { is_welcome: true, about: WELCOME, field: Field::offering(&nickname) }
    }

    fn submit(&mut self, ui: &mut Ui) {
        let typed = Some(self.field.text()).filter(|text| !text.trim().is_empty());
        match typed.map(str::parse::<Nickname>).transpose() {
            Ok(nickname) => {
                ui.set_nickname(nickname.as_ref().map(Nickname::to_string));
                ui.pop();
            }
            Err(error) => self.field.refuse(ui, error),
        }
    }
}

impl Screen for NicknamePrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().violet;
        let heading = if self.is_welcome { "WELCOME" } else { "NICKNAME" };
        let area = page(ui, heading, accent).centred(400, 170);
        ui.canvas.text(area.middle(), area.y, "Your nickname", Style::medium(TEXT).centred());
        self.field.show(ui, area.below(28), "Guest", accent);
        self.field.draw_note(ui, Rect { h: 80, ..area.below(68) }, self.about, DIM);
        let mut hints = Hints::bar(ui);
        let is_kept = if self.is_welcome {
            hints.tell(ui, "Enter", "play");
            button(ui, area.below(110).centred(120, Menu::ROW), "PLAY", ui.hues().gold)
        } else {
            hints.offer(ui, Position::Enter, "keep")
        };
        if is_kept {
            self.submit(ui);
        }
        if self.is_welcome { hints.home(ui) } else { hints.back(ui) }
    }
}
