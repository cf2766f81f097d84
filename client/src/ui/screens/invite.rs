//! Typing or pasting an invite, to join or to watch. A challenge's or a tournament's link is
//! taken too.

use arcade_protocol::{Destination, Entry, Invite, PlayLink, ServerAddress};

use super::{RunPage, TournamentPage};
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Field, Hints, draw_crowd, page_over_demo, panel};
use crate::ui::{Demo, Effect, Screen, Ui};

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
        self.field = Field::offering(&invite.to_string());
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
                Ok(Some(Box::new(MatchScreen::new(Launch::visit(entry, server).over_prompt()))))
            }
        }
    }
}

fn open_link(ui: &mut Ui, link: PlayLink) -> Option<Box<dyn Screen>> {
    if is_out_of_reach(ui, &link.server) {
        ui.effects.push(Effect::Visit(link.url()));
        return None;
    }
    let elsewhere = Some(link.server).filter(|server| !is_home(ui, server));
    Some(linked(ui, elsewhere, link.to))
}

/// The screen that a link leads to, on `server` or else on the home server.
pub(crate) fn linked(
    ui: &mut Ui,
    server: Option<ServerAddress>,
    to: Destination,
) -> Box<dyn Screen> {
    match to {
        Destination::Race(run) => Box::new(RunPage::challenge(ui, server, run)),
        Destination::Tournament(id) => {
            Box::new(TournamentPage::new(ui, server.or(ui.home.clone()), id))
        }
    }
}

fn is_home(ui: &Ui, server: &ServerAddress) -> bool {
    ui.home.as_ref().is_some_and(|home| home.site_url() == server.site_url())
}

/// A page can reach only the server that it came from.
fn is_out_of_reach(ui: &Ui, server: &ServerAddress) -> bool {
    ui.is_in_browser && !is_home(ui, server)
}

impl Screen for InvitePrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().cyan;
        let heading = if self.is_for_watching { "WATCH A ROOM" } else { "JOIN A DUEL OR PARTY" };
        self.demo.draw(ui, ui.cabinets.for_friends());
        let area = Rect { y: 150, ..page_over_demo(ui, heading, accent).centred(480, 124) };
        panel(&mut ui.canvas, area.inset(-16), EDGE);
        draw_crowd(ui, area.middle(), area.y - 16);
        let prompt = "Type or paste the invite";
        ui.canvas.text(area.middle(), area.y, prompt, Style::medium(TEXT).centred());
        self.field.show(ui, area.below(28), "192.168.1.20/K7M3X", accent);
        let tip = match &ui.home {
            Some(home) => format!("On {home} the room code alone will do."),
            None => "The host sees it on their screen. Case and spaces do not matter.".into(),
        };
        self.field.draw_note(ui, Rect { h: 60, ..area.below(68) }, &tip, DIM);

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "go")
            && let Some(screen) = self.submit(ui)
        {
            ui.push_boxed(screen);
        }
        hints.tell(ui, crate::ui::PASTE_KEYS, "paste");
        hints.back(ui);
    }
}
