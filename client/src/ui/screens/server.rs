//! Choosing the home server.

use arcade_protocol::{Request, ServerAddress};

use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::settings::Address;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::Remote;
use crate::ui::widgets::{Cursor, Field, Hints, Item, Menu, page};
use crate::ui::{Screen, Ui};

const ABOUT: &str = "Your home server keeps your scores, saves and achievements. A shared one also \
    finds you quick matches, and carries your duels to friends on the internet. Anyone can run one \
    with \"arcade serve\".";

pub(crate) struct ServerChoice {
    menu: Menu,
    field: Field,
    is_typing: bool,
    /// The address that is being tried.
    trial: Option<(ServerAddress, Remote)>,
    /// That address, once it has answered.
    found: Option<ServerAddress>,
    /// What the player wanted a shared server for.
    then: Option<Launch>,
}

impl ServerChoice {
    pub(crate) fn new(ui: &Ui) -> Self {
        let field = Field::offering(&ui.home.as_ref().map(ToString::to_string).unwrap_or_default());
        let menu = Menu { cursor: Cursor { index: ui.home.is_some().into() } };
        Self { menu, field, is_typing: false, trial: None, found: None, then: None }
    }

    /// Asks for a shared server, and goes on to `launch` once there is one.
    pub(crate) fn needed_for(ui: &Ui, launch: Launch) -> Self {
        Self { is_typing: true, then: Some(launch), ..Self::new(ui) }
    }

    fn set_home(&mut self, ui: &mut Ui, home: Option<ServerAddress>) {
        let stored = home.clone().map(Address);
        ui.change_settings(move |settings| settings.server.clone_from(&stored));
        ui.home = home;
        ui.tell(format!("Your home server is {}.", ui.home_name()));
        ui.pop();
        if let Some(launch) = self.then.take() {
            ui.push(MatchScreen::new(launch));
        }
    }

    fn show_choices(&mut self, ui: &mut Ui, area: Rect) {
        let tick = |is_home: bool| if is_home { " ✓" } else { "" };
        let items = [
            Item::new(false, format!("THIS COMPUTER{}", tick(ui.home.is_none()))),
            Item::new(true, format!("A SHARED SERVER{}", tick(ui.home.is_some()))),
        ];
        match self.menu.choose(ui, area.centred(260, area.h), &items, ui.hues().cyan) {
            Some(true) => self.is_typing = true,
            Some(false) => self.set_home(ui, None),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }

    fn show_field(&mut self, ui: &mut Ui, area: Rect) {
        let prompt = if self.then.is_some() {
            "A quick match needs a shared server"
        } else {
            "The server's address"
        };
        ui.canvas.text(area.middle(), area.y, prompt, Style::medium(TEXT).centred());
        if self.field.show(ui, area.below(26), "arcade.example.org", ui.hues().cyan) {
            (self.trial, self.found) = (None, None);
        }
        let tip = match self.trial {
            Some(_) => "Calling…",
            None => "A name or a number, with or without a port or wss://",
        };
        self.field.draw_note(ui, area.below(64), tip, DIM);
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "connect") {
            match self.field.text().parse::<ServerAddress>() {
                Ok(address) => {
                    let mut remote = Remote::new(ui, Some(address.clone()));
                    remote.session.request(Request::Matches);
                    self.trial = Some((address, remote));
                    (self.found, self.field.error) = (None, None);
                }
                Err(error) => self.field.refuse(ui, error),
            }
        }
        hints.back(ui);
    }
}

impl Screen for ServerChoice {
    fn update(&mut self, ui: &mut Ui) {
        let Some((address, mut remote)) = self.trial.take() else { return };
        match remote.pump(ui).pop() {
            Some(Ok(_)) => self.found = Some(address),
            Some(Err(error)) => self.field.refuse(ui, error.why),
            None => self.trial = Some((address, remote)),
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "SERVER", ui.hues().cyan).centred(480, 230);
        ui.canvas.paragraph(area, ABOUT, Style::small(DIM).centred());
        if self.is_typing {
            self.show_field(ui, area.below(74));
        } else {
            self.show_choices(ui, area.below(80));
        }
        if let Some(address) = self.found.take() {
            self.set_home(ui, Some(address));
        }
    }
}
