//! Waiting for an opponent: the invite, or the search for a quick match.

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Command, Entry, Invite, printable};

use super::invite::{draw_link, reach};
use super::{Launch, Transition, occasion, player_count, signs};
use crate::draw::{Color, DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::remote::Remote;
use crate::ui::widgets::{Hints, Item, Menu, Qr, dialog, page_over_demo, panel};
use crate::ui::{Demo, Effect, Multiplayer, Ui, seat_color, sounds};

/// How long a quick match searches before it offers the computer.
const OFFER_AFTER_SECONDS: f32 = 3.0;
const QR_SIDE: i32 = 148;

#[derive(Default)]
pub(super) struct WaitingRoom {
    began: Option<Duration>,
    demo: Demo,
    menu: Menu,
    qr: Qr,
    /// Whether every seat was taken when the room was last shown.
    was_full: bool,
}

impl WaitingRoom {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        launch: &Launch,
        note: Option<&str>,
    ) -> Option<Transition> {
        let (play, invite) = remote.session.play().zip(remote.session.invite())?;
        let cabinet = ui.cabinets.of(play.setup());
        let accent = ui.accent(cabinet);
        let waited = ui.since(*self.began.get_or_insert(ui.now));
        let is_host = matches!(launch.entry, Entry::Host(_));
        self.demo.draw(ui, cabinet);
        let heading = match occasion::tournament_match(play) {
            Some(info) => &printable(&info.round).to_uppercase(),
            None if is_host => "INVITE A FRIEND",
            None => "WAITING ROOM",
        };
        let area = page_over_demo(ui, heading, accent);
        let is_full = player_count(play) == play.spec().seats;
        let needs_attention = is_full && ui.is_hidden;
        if !std::mem::replace(&mut self.was_full, is_full) && needs_attention {
            ui.sound(sounds::DOORBELL);
        }
        let state = signs::waiting_state(play, needs_attention);
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, invite.code);
        ui.output.tune = Some(sounds::MENU);

        let is_asking = occasion::rating_agreement(play).is_some_and(|it| it.is_asking);
        let status = match launch.entry {
            _ if play.is_reconnecting() => "Reconnecting",
            _ if is_asking => "Asking about a rated duel",
            _ if occasion::tournament_match(play).is_some() => "Waiting for the other player",
            _ if is_full => "Waiting for a friend to come back",
            Entry::Host(_) => "Waiting for your friend",
            _ if play.seat_ids().is_empty() => "Waiting for the match to begin",
            Entry::QuickOrBot(_) => "Looking for a person or a bot",
            _ => "Looking for an opponent",
        };
        let duellists =
            if is_host { Rect { h: 76, ..area.below(184) } } else { Rect { h: 130, ..area } };
        if let Some(multiplayer) = cabinet.multiplayer {
            draw_duellists(ui, duellists, play, multiplayer);
        }
        let y = duellists.bottom() + if is_host { 8 } else { 18 };
        let width = ui.canvas.text(area.middle(), y, status, Style::medium(TEXT).centred());
        let dots = ".".repeat(waited as usize % 4);
        ui.canvas.text(area.middle() + width / 2, y, &dots, Style::medium(accent));

        let deadline = SeatId::all().find_map(|seat| play.hold_of(seat, ui.now));
        if let Some((score, left)) = occasion::tournament_score(play).zip(deadline) {
            let left = signs::whole_seconds(left);
            let words = format!("{score}\nWhoever is not here in {left} s forfeits the match.");
            ui.canvas.paragraph(area.below(190), &words, Style::small(TEXT).centred());
        }

        let (mut transition, votes) = (None, occasion::rated_votes(play));
        if is_asking && votes == Some([false, true]) {
            ui.output.title = format!("{} - rated? - room {}", cabinet.title, invite.code);
            return self.ask_guest(ui, remote, accent);
        }
        if is_host {
            let corner = Rect::new(area.right() - QR_SIDE, area.y, QR_SIDE, QR_SIDE);
            self.qr.draw(&mut ui.canvas, corner, invite.link());
            draw_invite(ui, Rect { w: area.w - QR_SIDE - 16, h: 184, ..area }, &invite, note);
        } else if launch.alternative.is_some() && waited > OFFER_AFTER_SECONDS {
            let offer = area.below(210).centred(300, 60);
            let words = "Nobody else is here yet.";
            ui.canvas.text(offer.middle(), offer.y - 22, words, Style::small(DIM).centred());
            let mut items = vec![
                Item::new(None, "KEEP WAITING"),
                Item::new(Some(Transition::Alternative), "PLAY THE COMPUTER"),
            ];
            if matches!(launch.entry, Entry::Quick(_)) {
                items.push(Item::new(Some(Transition::TakeBots), "ACCEPT A BOT TOO"));
            }
            transition = self.menu.choose(ui, offer, &items, accent).flatten();
        }
        let mut hints = Hints::bar(ui);
        if is_host && hints.offer(ui, Position::Enter, "copy the link") {
            ui.effects.push(Effect::Copy(invite.link()));
        }
        if let Some([is_rated, _]) = votes.filter(|_| is_host) {
            let can_be =
                play.real_time_seat().and_then(|seat| occasion::rating(play, seat)).is_some();
            let label = if is_rated { "rated and public: on" } else { "rated: off" };
            match hints.offer(ui, Position::Tab, label) {
                true if can_be => remote.session.play_mut()?.command(Command::Rate(!is_rated)),
                true => {
                    ui.warn("A rating needs a nickname of your own. Choose one under SETTINGS.")
                }
                false => {}
            }
        }
        let cancels = hints.offer(ui, Position::Escape, "cancel");
        hints.server(ui, &remote.server);
        transition.or(cancels.then_some(Transition::Leave))
    }

    fn ask_guest(&mut self, ui: &mut Ui, remote: &mut Remote, accent: Color) -> Option<Transition> {
        let items = [Item::new(true, "PLAY RATED"), Item::new(false, "PLAY UNRATED")];
        let area = dialog(ui, "A RATED DUEL?", accent, 320, 36 + Menu::height(&items));
        let words = "The host would like this duel to count for your ratings. It is then public.";
        ui.canvas.paragraph(area, words, Style::small(TEXT).centred());
        if let Some(agrees) = self.menu.choose(ui, area.below(36), &items, accent) {
            remote.session.play_mut()?.command(Command::Rate(agrees));
        }
        let leaves = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "leave");
        leaves.then_some(Transition::Leave)
    }
}

/// The two duellists face each other, with a shadow in the place of one who has not come.
fn draw_duellists(ui: &mut Ui, area: Rect, play: &Play, multiplayer: &Multiplayer) {
    let (hues, canvas) = (ui.hues(), &mut ui.canvas);
    let scale = (area.h - 20) / 26;
    let style = Style::heading(hues.gold, 3).centred();
    canvas.text(area.middle(), area.y + area.h / 2 - 8, "VS", style);
    for (seat, side) in [(SeatId::FIRST, -1), (SeatId::SECOND, 1)] {
        let player = play.state().players.get(seat.index()).filter(|player| !player.left);
        let feet = (area.middle() + side * 130, area.bottom() - 20);
        let opacity = if player.is_some_and(|it| it.connected) { 1.0 } else { 0.25 };
        let spot = Rect { x: feet.0 - 10 * scale, w: 20 * scale, ..area };
        canvas.with_opacity(spot, opacity, |canvas| {
            (multiplayer.portrait)(canvas, feet, seat, scale)
        });
        let rating = occasion::rating(play, seat).map(|it| format!(" ({it})")).unwrap_or_default();
        let name = player.map_or("?".into(), |player| player.label() + &rating);
        let style = Style::name(seat_color(seat, &hues)).centred().at_most(220);
        canvas.text(feet.0, feet.1 + 4, &name, style);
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
