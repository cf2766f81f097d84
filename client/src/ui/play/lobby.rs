//! Waiting for an opponent: the invite, or the search for a quick match.

use std::time::Duration;

use arcade_protocol::{Entry, Invite};

use super::{Launch, Transition};
use crate::draw::{DIM, EDGE, INK, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Remote;
use crate::ui::sounds;
use crate::ui::widgets::{Hints, Item, Menu, page, panel};
use crate::ui::{Effect, Ui};

/// How long a quick match searches before it offers the computer.
const OFFER_AFTER_SECONDS: f32 = 3.0;

#[derive(Default)]
pub(super) struct Lobby {
    began: Option<Duration>,
    menu: Menu,
}

impl Lobby {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        remote: &Remote,
        launch: &Launch,
        note: Option<&str>,
    ) -> Option<Transition> {
        let (play, invite) = remote.session.play().zip(remote.session.invite())?;
        let cabinet = ui.cabinets.of(play.setup());
        let (accent, waited) =
            ((cabinet.accent)(&ui.hues()), ui.since(*self.began.get_or_insert(ui.now)));
        let is_host = matches!(launch.entry, Entry::Host(_));
        let area = page(ui, if is_host { "INVITE A FRIEND" } else { "WAITING ROOM" }, accent);
        let state = if play.is_reconnecting() { "reconnecting" } else { "waiting" };
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, invite.code);
        ui.output.tune = Some(sounds::MENU);

        let status = match (play.is_reconnecting(), is_host) {
            (true, _) => "Reconnecting",
            (false, true) if play.spec().seats > 2 => "Waiting for your friends",
            (false, true) => "Waiting for your friend",
            (false, false) if play.seat_ids().is_empty() => "Waiting for the match to begin",
            (false, false) => "Looking for an opponent",
        };
        let y = if is_host { area.bottom() - 18 } else { area.y + 70 };
        let width = ui.canvas.text(area.middle(), y, status, Style::medium(TEXT).centred());
        ui.canvas.text(
            area.middle() + width / 2,
            y,
            &".".repeat(waited as usize % 4),
            Style::medium(accent),
        );

        let mut transition = None;
        if is_host {
            draw_invite(ui, area, &invite, note);
        } else if launch.alternative.is_some() && waited > OFFER_AFTER_SECONDS {
            let offer = area.below(130).centred(300, 130);
            ui.canvas.text(
                offer.middle(),
                offer.y - 22,
                "Nobody else is here yet.",
                Style::small(DIM).centred(),
            );
            let items = [
                Item::new(None, "KEEP WAITING"),
                Item::new(Some(Transition::Alternative), "PLAY THE COMPUTER"),
            ];
            transition = self.menu.choose(ui, offer, &items, accent).flatten();
        }
        let mut hints = Hints::bar(ui);
        if is_host && hints.offer(ui, Position::Enter, "copy the invite") {
            ui.effects.push(Effect::Copy(invite.to_string()));
        }
        let cancels = hints.offer(ui, Position::Escape, "cancel");
        hints.aside(ui, &format!("server: {}", remote.server), Style::small(DIM));
        transition.or(cancels.then_some(Transition::Leave))
    }
}

fn draw_invite(ui: &mut Ui, area: Rect, invite: &Invite, note: Option<&str>) {
    let (hues, canvas) = (ui.hues(), &mut ui.canvas);
    canvas.text(area.middle(), area.y + 2, "ROOM CODE", Style::small(DIM).centred());
    for (index, letter) in (-2..).zip(invite.code.to_string().chars()) {
        let tile = Rect::new(area.middle() + index * 54 - 24, area.y + 16, 48, 60);
        panel(canvas, tile, EDGE);
        canvas.text(
            tile.middle() - 1,
            tile.y + 8,
            &letter.to_string(),
            Style::heading(hues.gold, 6).centred(),
        );
    }
    let how = "Your friend chooses DUAL PLAY, then JOIN, and types or pastes this invite:";
    canvas.text(area.middle(), area.y + 92, how, Style::small(DIM).centred());
    let (text, frame) = (invite.to_string(), Rect::new(area.x, area.y + 106, area.w, 36));
    canvas.pill(frame, hues.cyan);
    canvas.fill(frame.inset(1), INK);
    if canvas.text_width(&text, Style::medium(TEXT)) < frame.w {
        canvas.text(frame.middle(), frame.y + 11, &text, Style::medium(TEXT).centred());
    } else {
        canvas.paragraph(frame.inset(6), &text, Style::small(TEXT).centred());
    }
    let reach = invite.server.as_ref().map_or("", |server| match server.is_private() {
        _ if server.is_loopback() => {
            "This invite works on this computer only. A friend elsewhere needs a shared server \
             (SERVER in the arcade's menu), or a network and a forwarded port."
        }
        true => {
            "This invite works on your own network. A friend on the internet needs a shared server \
             (SERVER in the arcade's menu), or this port forwarded on your router."
        }
        false => "This invite works from anywhere.",
    });
    let words = Rect::new(area.x + 56, frame.bottom() + 14, area.w - 112, 96);
    let used = canvas.paragraph(words, reach, Style::small(TEXT).centred());
    canvas.paragraph(
        words.below(used + 8),
        note.unwrap_or_default(),
        Style::small(hues.orange).centred(),
    );
}
