//! Typing or pasting an invite, to join or to watch.

use arcade_protocol::{Entry, Invite, ServerAddress};

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, Match};
use crate::ui::sounds;
use crate::ui::widgets::{Field, Hints, draw_crowd, lively_page, panel};
use crate::ui::{Demo, Effect, Screen, Ui};

pub(crate) struct InvitePrompt {
    is_for_watching: bool,
    demo: Option<Demo>,
    field: Field,
    error: Option<String>,
}

impl InvitePrompt {
    pub(crate) fn join() -> Self {
        Self { is_for_watching: false, demo: None, field: Field::default(), error: None }
    }

    pub(crate) fn watch() -> Self {
        Self { is_for_watching: true, ..Self::join() }
    }

    /// Opens the prompt as if `invite` had been entered, so that a failure leads back to it.
    pub(crate) fn open_with(mut self, ui: &mut Ui, invite: &Invite) {
        self.field = Field::offering(&invite.to_string());
        let screen = self.submit(ui);
        ui.push(self);
        screen.into_iter().for_each(|screen| ui.push(screen));
    }

    fn submit(&mut self, ui: &mut Ui) -> Option<Match> {
        self.error = Some(match self.field.text().parse::<Invite>() {
            Ok(Invite { server: None, .. }) if ui.home.is_none() => {
                "A code alone needs a shared server. Enter the whole invite, with its address."
                    .into()
            }
            Ok(invite) if ui.is_in_browser && is_elsewhere(ui, &invite) => {
                let query = if self.is_for_watching { "?watch" } else { "" };
                ui.effects.push(Effect::Visit(invite.link() + query));
                return None;
            }
            Ok(Invite { server, code }) => {
                let entry =
                    if self.is_for_watching { Entry::Watch(code) } else { Entry::Join(code) };
                return Some(Match::new(Launch::visit(entry, server).over_prompt()));
            }
            Err(error) => error.to_string(),
        });
        ui.sound(sounds::REFUSE);
        None
    }
}

/// Whether `invite` names another server than the home one.
fn is_elsewhere(ui: &Ui, invite: &Invite) -> bool {
    let home = ui.home.as_ref().map(ServerAddress::site_url);
    invite.server.as_ref().is_some_and(|server| Some(server.site_url()) != home)
}

impl Screen for InvitePrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().cyan;
        let heading = if self.is_for_watching { "WATCH A ROOM" } else { "JOIN A DUEL OR PARTY" };
        let demo = self.demo.get_or_insert_with(|| Demo::of_company(ui.cabinets));
        let area = Rect { y: 150, ..lively_page(ui, demo, heading, accent).centred(480, 124) };
        panel(&mut ui.canvas, area.inset(-16), EDGE);
        draw_crowd(ui, area.middle(), area.y - 16);
        ui.canvas.text(
            area.middle(),
            area.y,
            "Type or paste the invite",
            Style::medium(TEXT).centred(),
        );
        if self.field.show(ui, area.below(28), "192.168.1.20/K7M3X", accent) {
            self.error = None;
        }
        let tip = match &ui.home {
            Some(home) => format!("On {home} the room code alone will do."),
            None => "The host sees it on their screen. Case and spaces do not matter.".into(),
        };
        let (note, color) =
            self.error.as_ref().map_or((&tip, DIM), |error| (error, ui.hues().red.lighter()));
        ui.canvas.paragraph(Rect { h: 60, ..area.below(68) }, note, Style::small(color).centred());

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "go")
            && let Some(screen) = self.submit(ui)
        {
            ui.push(screen);
        }
        hints.tell(ui, if cfg!(target_os = "macos") { "Cmd+V" } else { "Ctrl+V" }, "paste");
        hints.back(ui);
    }
}
