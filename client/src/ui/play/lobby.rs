//! Waiting for an opponent: the invite, or the search for a quick match.

use std::time::Duration;

use arcade_protocol::{Entry, Invite};

use super::{Launch, Transition};
use crate::draw::{DIM, EDGE, INK, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Remote;
use crate::ui::sounds;
use crate::ui::widgets::{Hints, Item, Menu, Qr, page, panel};
use crate::ui::{Effect, Ui};

/// How long a quick match searches before it offers the computer.
const OFFER_AFTER_SECONDS: f32 = 3.0;
const QR_SIDE: i32 = 148;

#[derive(Default)]
pub(super) struct Lobby {
    began: Option<Duration>,
    menu: Menu,
    qr: Option<Qr>,
    /// Whether every seat was taken when the lobby was last shown.
    was_full: bool,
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
        let players = play.state().players.iter().filter(|player| !player.left);
        let is_full = players.count() == play.spec().seats;
        let is_awaited = is_full && ui.is_hidden;
        if !std::mem::replace(&mut self.was_full, is_full) && is_awaited {
            ui.sound(sounds::GO);
        }
        let state = match play.is_reconnecting() {
            true => "reconnecting",
            false if is_awaited => "waiting for you",
            false => "waiting",
        };
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, invite.code);
        ui.output.tune = Some(sounds::MENU);

        let status = match (play.is_reconnecting(), is_host) {
            (true, _) => "Reconnecting",
            (false, _) if is_full => "Waiting for a friend to come back",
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
            let link = invite.link();
            self.qr.take_if(|qr| qr.text != link);
            draw_invite(ui, area, &invite, self.qr.get_or_insert_with(|| Qr::new(link)), note);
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
        if is_host && hints.offer(ui, Position::Enter, "copy the link") {
            ui.effects.push(Effect::Copy(invite.link()));
        }
        let cancels = hints.offer(ui, Position::Escape, "cancel");
        hints.aside(ui, &format!("server: {}", remote.server), Style::small(DIM));
        transition.or(cancels.then_some(Transition::Leave))
    }
}

fn draw_invite(ui: &mut Ui, area: Rect, invite: &Invite, qr: &Qr, note: Option<&str>) {
    let (hues, reach, canvas) = (ui.hues(), reach(ui, invite), &mut ui.canvas);
    qr.draw(canvas, Rect::new(area.right() - QR_SIDE, area.y, QR_SIDE, QR_SIDE));
    let left = Rect { w: area.w - QR_SIDE - 16, h: QR_SIDE, ..area };
    canvas.text(left.middle(), area.y + 8, "ROOM CODE", Style::small(DIM).centred());
    for (index, letter) in (-2..).zip(invite.code.to_string().chars()) {
        let tile = Rect::new(left.middle() + index * 54 - 24, area.y + 22, 48, 60);
        panel(canvas, tile, EDGE);
        canvas.text(
            tile.middle() - 1,
            tile.y + 8,
            &letter.to_string(),
            Style::heading(hues.gold, 6).centred(),
        );
    }
    let how = "Send your friend this link, or let them scan it. It opens in a browser, on a \
               laptop or a phone. The desktop program takes it under DUAL PLAY, JOIN.";
    canvas.paragraph(left.below(96).inset(8), how, Style::small(DIM).centred());
    let (text, frame) = (&qr.text, Rect::new(area.x, left.bottom() + 8, area.w, 36));
    canvas.pill(frame, hues.cyan);
    canvas.fill(frame.inset(1), INK);
    if canvas.text_width(text, Style::medium(TEXT)) < frame.w {
        canvas.text(frame.middle(), frame.y + 11, text, Style::medium(TEXT).centred());
    } else {
        canvas.paragraph(frame.inset(6), text, Style::small(TEXT).centred());
    }
    let words = Rect::new(area.x + 40, frame.bottom() + 8, area.w - 80, 64);
    let used = canvas.paragraph(words, reach, Style::small(TEXT).centred());
    canvas.paragraph(
        words.below(used + 8),
        note.unwrap_or_default(),
        Style::small(hues.orange).centred(),
    );
}

/// Who can use the link.
fn reach(ui: &Ui, invite: &Invite) -> &'static str {
    match invite.server.as_ref().filter(|server| server.is_private()) {
        None => "This link works from anywhere.",
        Some(server) => match (server.is_loopback(), ui.is_in_browser) {
            (true, true) => "This link works on this computer only.",
            (false, true) => "This link works on your own network.",
            (true, false) => {
                "This link works on this computer only. A friend elsewhere needs a shared server \
                 (SERVER in the arcade's menu), or a network and a forwarded port."
            }
            (false, false) => {
                "This link works on your own network. A friend on the internet needs a shared \
                 server (SERVER in the arcade's menu), or this port forwarded on your router."
            }
        },
    }
}
