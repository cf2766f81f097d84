//! Typing or pasting an invite, to join or to watch. A challenge's or a tournament's link is
//! taken too.

use std::rc::Rc;

use arcade_protocol::{Destination, Entry, Invite, PlayLink, ServerAddress};

use super::scores::RunPage;
use super::tournament::TournamentPage;
use crate::draw::{EDGE, Rect};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{
    Demo, Field, Hints, PASTE_KEYS, Prompt, draw_crowd, page_over_demo, panel,
};
use crate::ui::{Effect, Screen, Server, Ui};

pub(crate) struct InvitePrompt {
    is_for_watching: bool,
    demo: Demo,
    field: Field,
}

impl InvitePrompt {
    pub(crate) fn join() -> Self {
        Self { is_for_watching: false, demo: Demo::default(), field: Field::default() }
    }

    pub(crate) fn watch() -> Self {
        Self { is_for_watching: true, ..Self::join() }
    }

    /// Opens the prompt as if `invite` had been entered, so that a failure leads back to it.
    pub(crate) fn open_with(mut self, ui: &mut Ui, invite: &Invite) {
        self.field = Field::holding(&invite.to_string());
        let screen = self.submit(ui);
        ui.push(self);
        screen.into_iter().for_each(|screen| ui.push_boxed(screen));
    }

    fn submit(&mut self, ui: &mut Ui) -> Option<Box<dyn Screen>> {
        let entered = match PlayLink::find(self.field.text()) {
            Some(link) => link.map(|link| open_link(ui, link)),
            None => self.open_invite(ui),
        };
        entered.unwrap_or_else(|why| {
            self.field.refuse(ui, why);
            None
        })
    }

    fn open_invite(&self, ui: &mut Ui) -> Result<Option<Box<dyn Screen>>, String> {
        match self.field.text().parse::<Invite>().map_err(|error| error.to_string())? {
            Invite { server: None, .. } if ui.home.is_none() => {
                Err("A code alone needs a shared server. Enter the whole invite, with its address."
                    .into())
            }
            invite if invite.server.as_ref().is_some_and(|server| is_out_of_reach(ui, server)) => {
                let query = if self.is_for_watching { "?watch" } else { "" };
                ui.effects.push(Effect::Visit(invite.link() + query));
                Ok(None)
            }
            Invite { server, code } => {
                let entry =
                    if self.is_for_watching { Entry::Watch(code) } else { Entry::Join(code) };
                Ok(Some(Box::new(MatchScreen::new(
                    Launch::visit(entry, server.or(ui.home.clone())).over_prompt(),
                ))))
            }
        }
    }
}

fn open_link(ui: &mut Ui, link: PlayLink) -> Option<Box<dyn Screen>> {
    if is_out_of_reach(ui, &link.server) {
        ui.effects.push(Effect::Visit(link.url()));
        return None;
    }
    Some(linked(ui.server(Some(link.server)), link.to))
}

/// The screen that a link leads to on `server`.
pub(crate) fn linked(server: Rc<Server>, to: Destination) -> Box<dyn Screen> {
    match to {
        Destination::Race(run) => Box::new(RunPage::challenge(server, run)),
        Destination::Tournament(id) => Box::new(TournamentPage::new(server, id)),
    }
}

/// A page can reach only the server that it came from.
fn is_out_of_reach(ui: &Ui, server: &ServerAddress) -> bool {
    ui.is_in_browser && ui.home.as_ref().is_none_or(|home| home.site_url() != server.site_url())
}

impl Screen for InvitePrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().cyan;
        let heading = if self.is_for_watching { "WATCH" } else { "JOIN" };
        self.demo.draw(ui, ui.cabinets.party().1);
        let area = Rect { y: 140, ..page_over_demo(ui, heading, accent).centred(480, 140) };
        ui.output.title =
            if self.is_for_watching { "watch a room" } else { "join a duel or party" }.into();
        panel(&mut ui.canvas, area.inset(-16), EDGE);
        draw_crowd(ui, area.middle(), area.y - 16);
        let tip = "The host sees it on their screen. Case and spaces do not matter.";
        let prompt = match ui.home {
            Some(_) => Prompt { label: "The room code, or the invite", example: "K7M3X", tip },
            None => {
                Prompt { label: "Type or paste the invite", example: "192.168.1.20/K7M3X", tip }
            }
        };
        if self.field.submit(ui, area, prompt, heading, accent)
            && let Some(screen) = self.submit(ui)
        {
            ui.push_boxed(screen);
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        hints.tell(ui, PASTE_KEYS, "paste");
        hints.back(ui);
    }
}
