//! Waiting for an opponent: the invite, or the search for a quick match.

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Entry, Invite};

use super::invite::{InviteCode, draw_link, reach};
use super::{Launch, Transition, signs};
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::remote::Remote;
use crate::ui::widgets::{Hints, Item, Menu, lively_page, panel};
use crate::ui::{Demo, Effect, Lineup, Ui, seat_color, sounds};

/// How long a quick match searches before it offers the computer.
const OFFER_AFTER_SECONDS: f32 = 3.0;
const QR_SIDE: i32 = 148;

#[derive(Default)]
pub(super) struct WaitingRoom {
    began: Option<Duration>,
    demo: Option<Demo>,
    menu: Menu,
    code: InviteCode,
    /// Whether every seat was taken when the room was last shown.
    was_full: bool,
}

impl WaitingRoom {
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
        let demo = self.demo.get_or_insert_with(|| Demo::new(cabinet));
        let area =
            lively_page(ui, demo, if is_host { "INVITE A FRIEND" } else { "WAITING ROOM" }, accent);
        let players = play.state().players.iter().filter(|player| !player.left);
        let is_full = players.count() == play.spec().seats;
        let is_awaited = is_full && ui.is_hidden;
        if !std::mem::replace(&mut self.was_full, is_full) && is_awaited {
            ui.sound(sounds::DOORBELL);
        }
        let state = signs::waiting_state(play, is_awaited);
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, invite.code);
        ui.output.tune = Some(sounds::MENU);

        let status = match (play.is_reconnecting(), is_host) {
            (true, _) => "Reconnecting",
            (false, _) if is_full => "Waiting for a friend to come back",
            (false, true) => "Waiting for your friend",
            (false, false) if play.seat_ids().is_empty() => "Waiting for the match to begin",
            (false, false) => "Looking for an opponent",
        };
        let stage = if is_host { area.below(184) } else { area };
        let stage = Rect { h: if is_host { 76 } else { 130 }, ..stage };
        cabinet.lineup.iter().for_each(|lineup| draw_duellists(ui, stage, play, lineup));
        let y = stage.bottom() + if is_host { 8 } else { 18 };
        let width = ui.canvas.text(area.middle(), y, status, Style::medium(TEXT).centred());
        ui.canvas.text(
            area.middle() + width / 2,
            y,
            &".".repeat(waited as usize % 4),
            Style::medium(accent),
        );

        let mut transition = None;
        if is_host {
            self.code.draw(
                ui,
                Rect::new(area.right() - QR_SIDE, area.y, QR_SIDE, QR_SIDE),
                &invite,
            );
            draw_invite(ui, Rect { w: area.w - QR_SIDE - 16, h: 184, ..area }, &invite, note);
        } else if launch.alternative.is_some() && waited > OFFER_AFTER_SECONDS {
            let offer = area.below(210).centred(300, 60);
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

/// The two duellists face each other, with a shadow in the place of one who has not come.
fn draw_duellists(ui: &mut Ui, area: Rect, play: &Play, lineup: &Lineup) {
    let (hues, canvas) = (ui.hues(), &mut ui.canvas);
    let scale = (area.h - 20) / 26;
    canvas.text(
        area.middle(),
        area.y + area.h / 2 - 8,
        "VS",
        Style::heading(hues.gold, 3).centred(),
    );
    for (seat, side) in [(SeatId::FIRST, -1), (SeatId::SECOND, 1)] {
        let player = play.state().players.get(seat.index()).filter(|player| !player.left);
        let feet = (area.middle() + side * 130, area.bottom() - 20);
        let opacity = if player.is_some() { 1.0 } else { 0.25 };
        let spot = Rect { x: feet.0 - 10 * scale, w: 20 * scale, ..area };
        canvas.faintly(spot, opacity, |canvas| (lineup.portrait)(canvas, feet, seat, scale));
        let name = player.map_or("?".into(), |player| player.label());
        canvas.text(
            feet.0,
            feet.1 + 4,
            &name,
            Style::name(seat_color(seat, &hues)).centred().at_most(220),
        );
    }
}

fn draw_invite(ui: &mut Ui, area: Rect, invite: &Invite, note: Option<&str>) {
    let (hues, reach, canvas) = (ui.hues(), reach(ui, invite), &mut ui.canvas);
    canvas.text(area.middle(), area.y, "ROOM CODE", Style::small(DIM).centred());
    for (index, letter) in (-2..).zip(invite.code.to_string().chars()) {
        let tile = Rect::new(area.middle() + index * 48 - 21, area.y + 12, 42, 49);
        panel(canvas, tile, EDGE);
        let style = Style::heading(hues.gold, 5).centred();
        canvas.text(tile.middle() - 1, tile.y + 6, &letter.to_string(), style);
    }
    let how = "Send your friend this link, or let them scan it. It opens in a browser, on a \
               laptop or a phone. The desktop program takes it under DUAL PLAY, JOIN.";
    canvas.paragraph(area.below(104), how, Style::small(DIM.lighter()).centred());
    let (words, color) = note.map_or((reach, TEXT), |note| (note, hues.orange));
    canvas.paragraph(area.below(144), words, Style::small(color).centred());
    draw_link(ui, Rect { y: area.y + 68, h: 30, ..area }, invite);
}
