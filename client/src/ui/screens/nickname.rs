//! Choosing a nickname: from the settings, or on a first visit in a browser.

use std::rc::Rc;

use arcade_protocol::{Nickname, Refusal};

use crate::session::Failure;
use crate::ui::widgets::{Field, Hints, Prompt, page};
use crate::ui::{Query, Screen, Server, Ui, requests};

const ABOUT: &str =
    "It names you in matches, and is offered for the rankings. Leave it empty to play as a guest.";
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
    /// Where the nickname must be free.
    server: Rc<Server>,
    is_welcome: bool,
    about: &'static str,
    field: Field,
    /// The nickname that the server is being asked about.
    check: Option<(String, Query<()>)>,
    /// What is wrong with the nickname that it opened on.
    cause: Query<()>,
}

impl NicknamePrompt {
    pub(crate) fn new(server: Rc<Server>, ui: &Ui) -> Self {
        let field = Field::offering(ui.settings().nickname.as_deref().unwrap_or_default());
        Self {
            server,
            is_welcome: false,
            about: ABOUT,
            field,
            check: None,
            cause: Query::default(),
        }
    }

    /// For a tournament, which takes no guest. The present nickname has met with `refusal`.
    pub(super) fn needed(server: Rc<Server>, ui: &Ui, refusal: Option<String>) -> Self {
        let mut prompt = Self { about: NEEDED, ..Self::new(server, ui) };
        prompt.field.error = refusal;
        let check = |name| prompt.server.ask(requests::check_nickname(name));
        Self { cause: ui.settings().nickname.clone().map(check).unwrap_or_default(), ..prompt }
    }

    /// Offers a made-up nickname.
    pub(crate) fn welcome(ui: &mut Ui) -> Self {
        let [adjective, noun] =
            [ADJECTIVES, NOUNS].map(|words| words[ui.dice.roll(words.len() as u32) as usize]);
        let field = Field::offering(&format!("{adjective}{noun}{}", 100 + ui.dice.roll(900)));
        Self { is_welcome: true, about: WELCOME, field, ..Self::new(ui.home_server(), ui) }
    }

    fn submit(&mut self, ui: &mut Ui) {
        let typed = Some(self.field.text()).filter(|text| !text.trim().is_empty());
        match typed.map(str::parse::<Nickname>) {
            Some(Ok(name)) => {
                self.check = Some((
                    name.to_string(),
                    self.server.ask(requests::check_nickname(name.to_string())),
                ))
            }
            Some(Err(error)) => self.field.refuse(ui, error),
            None => keep(ui, None),
        }
    }
}

fn keep(ui: &mut Ui, nickname: Option<String>) {
    ui.set_nickname(nickname);
    ui.pop();
}

impl Screen for NicknamePrompt {
    fn show(&mut self, ui: &mut Ui) {
        if let Some(Err(Failure::Refused(why @ Refusal::Nickname(_)))) = self.cause.take() {
            self.field.error = Some(why.to_string());
        }
        if let Some((nickname, query)) = self.check.take_if(|(_, query)| !query.is_open()) {
            match query.failure() {
                Some(Failure::Refused(why @ Refusal::Nickname(_))) => self.field.refuse(ui, why),
                // A server that cannot be asked is no reason to hold the player up.
                _ => keep(ui, Some(nickname)),
            }
        }
        let (heading, label) =
            if self.is_welcome { ("WELCOME", "PLAY") } else { ("NICKNAME", "KEEP") };
        let (accent, tip) = (
            ui.hues().violet,
            if self.check.is_some() { "Asking the server…" } else { self.about },
        );
        let area = page(ui, heading, accent).centred(400, 170);
        if self.field.submit(
            ui,
            area,
            Prompt { label: "Your nickname", example: "Guest", tip },
            label,
            accent,
        ) {
            self.submit(ui);
        }
        let mut hints = Hints::bar(ui);
        hints.tell(ui, "Enter", &label.to_lowercase());
        if self.is_welcome { hints.server(ui, &self.server.name()) } else { hints.back(ui) }
    }
}
