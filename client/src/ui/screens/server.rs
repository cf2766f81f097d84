//! Choosing the home server.

use arcade_protocol::{LiveMatch, ServerAddress};

use crate::draw::{DIM, Rect, Style};
use crate::settings::Address;
use crate::ui::widgets::{Field, Hints, Item, Menu, Prompt, page};
use crate::ui::{Query, Screen, Ui, requests};

const ABOUT: &str = "Your home server keeps your scores, saves and achievements. A shared one also \
    finds you quick matches, and carries your duels to friends on the internet. Anyone can run one \
    with \"arcade serve\".";

pub(crate) struct ServerChoice {
    menu: Menu,
    field: Field,
    is_typing: bool,
    /// The address that is being tried.
    trial: Option<(ServerAddress, Query<Vec<LiveMatch>>)>,
}

impl ServerChoice {
    pub(crate) fn new(ui: &Ui) -> Self {
        let field = Field::offering(&ui.home.as_ref().map(ToString::to_string).unwrap_or_default());
        let mut menu = Menu::default();
        menu.select(&ui.home.is_some());
        Self { menu, field, is_typing: false, trial: None }
    }

    fn set_home(ui: &mut Ui, home: Option<ServerAddress>) {
        let stored = home.clone().map(Address);
        ui.change_settings(move |settings| settings.server.clone_from(&stored));
        ui.home = home;
        ui.tell(format!("Your home server is {}.", ui.home_name()));
        ui.pop();
    }

    fn show_choices(&mut self, ui: &mut Ui, area: Rect) {
        let tick = |is_home: bool| if is_home { " ✓" } else { "" };
        let items = [
            Item::new(false, format!("THIS COMPUTER{}", tick(ui.home.is_none()))),
            Item::new(true, format!("A SHARED SERVER{}", tick(ui.home.is_some()))),
        ];
        match self.menu.choose(ui, area.centred(260, area.h), &items, ui.hues().cyan) {
            Some(true) => self.is_typing = true,
            Some(false) => Self::set_home(ui, None),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }

    fn show_field(&mut self, ui: &mut Ui, area: Rect) {
        self.trial.take_if(|(address, _)| self.field.text().parse().as_ref() != Ok(address));
        if let Some((address, query)) = self.trial.take_if(|(_, query)| !query.is_open()) {
            match query.failure() {
                Some(why) => self.field.refuse(ui, why),
                None => Self::set_home(ui, Some(address)),
            }
        }
        let tip = if self.trial.is_some() {
            "Calling…"
        } else {
            "A name or a number, with or without a port or wss://"
        };
        let prompt = Prompt { label: "The server's address", example: "arcade.example.org", tip };
        if self.field.submit(ui, area, prompt, "CONNECT", ui.hues().cyan) {
            match self.field.text().parse::<ServerAddress>() {
                Ok(address) => {
                    let query = ui.server(Some(address.clone())).ask(requests::live_matches());
                    (self.trial, self.field.error) = (Some((address, query)), None);
                }
                Err(error) => self.field.refuse(ui, error),
            }
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

impl Screen for ServerChoice {
    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "SERVER", ui.hues().cyan).centred(480, 230);
        ui.canvas.paragraph(area, ABOUT, Style::small(DIM).centred());
        if self.is_typing {
            self.show_field(ui, area.below(66))
        } else {
            self.show_choices(ui, area.below(80))
        }
    }
}
