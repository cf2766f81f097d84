//! Waiting for an opponent: the invite, or the search for a quick match.

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Command, Entry, LobbyCall, Player, RoomCode, printable};

use super::invite::RoomInvite;
use super::launch::Launch;
use super::seats::{free_seat, hosts_duel, player_count};
use super::transition::Transition;
use super::{occasion, signs};
use crate::draw::{Color, DIM, EDGE, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::widgets::{Demo, Hints, Item, Menu, Qr, page_over_demo, panel, status, text_dialog};
use crate::ui::{Multiplayer, Ui, seat_color, sounds};

/// How long a quick match searches before it offers the computer.
const OFFER_AFTER_SECONDS: f32 = 3.0;
const QR_SIDE: i32 = 148;
const MENU_WIDTH: i32 = 210;

#[derive(Clone, Copy, Hash)]
enum Choice {
    Start,
    Wait,
    Go(Transition),
    Invite,
    Rated,
    FreeSeat,
}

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
        play: &mut Play,
        launch: &Launch,
        invite: &RoomInvite,
    ) -> Option<Transition> {
        let cabinet = ui.cabinets.of(play.setup());
        let (accent, is_host) = (ui.accent(cabinet), hosts_duel(play, &launch.entry));
        let began = *self.began.get_or_insert(ui.now);
        self.demo.draw(ui, ui.cabinets.mode_of(play.setup()));
        let heading = match occasion::tournament_match(play) {
            Some(info) => &printable(&info.round).to_uppercase(),
            None if is_host => "DUEL A FRIEND",
            None => "WAITING ROOM",
        };
        let area = page_over_demo(ui, heading, accent);
        let is_full = player_count(play) == play.spec().seats;
        let needs_attention = is_full && ui.is_hidden;
        if !std::mem::replace(&mut self.was_full, is_full) && needs_attention {
            ui.sound(sounds::DOORBELL);
        }
        let state = signs::waiting_state(play, needs_attention);
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, play.code());
        ui.output.tune = Some(sounds::MENU);

        let is_asking = occasion::rating_agreement(play).is_some_and(|it| it.is_asking);
        let awaits_host = play.state().awaits_host();
        let news = match launch.entry {
            _ if play.is_reconnecting() => "Reconnecting…",
            _ if awaits_host && is_host => "A friend is here!",
            _ if awaits_host => "Waiting for the host…",
            _ if is_asking => "Asking about a rated duel…",
            _ if occasion::tournament_match(play).is_some() => "Waiting for the other player…",
            _ if is_full => "Waiting for a friend to return…",
            _ if is_host => "Waiting for your friend…",
            _ if play.seat_ids().is_empty() => "Waiting for the match to begin…",
            Entry::QuickOrBot(_) => "Looking for a person or a bot…",
            _ => "Looking for an opponent…",
        };
        let left = Rect { w: area.w - MENU_WIDTH - 12, ..area };
        let (duellists, gap) = if is_host {
            (Rect { h: 76, ..left.below(168) }, 18)
        } else {
            (Rect { h: 124, ..area }, 26)
        };
        status(ui, duellists.below(duellists.h + gap), news, Style::medium(TEXT).centred());
        if let Some(multiplayer) = cabinet.multiplayer {
            draw_duellists(ui, duellists, play, multiplayer);
        }
        let deadline = SeatId::all().find_map(|seat| play.hold_of(seat, ui.now));
        if let Some((score, left)) = occasion::tournament_score(play).zip(deadline) {
            let left = signs::whole_seconds(left);
            let words = format!("{score}\nWhoever is not here in {left} s forfeits the match.");
            ui.canvas.paragraph(area.below(190), &words, Style::small(TEXT).centred());
        }
        let votes = occasion::rated_votes(play);
        if is_asking && votes == Some([false, true]) {
            ui.output.title = format!("{} - rated? - room {}", cabinet.title, play.code());
            return self.ask_guest(ui, play, accent);
        }

        let is_rated = votes.is_some_and(|[own, _]| own);
        let (mut items, mut menu) = (Vec::new(), area.below(180).centred(300, 90));
        if is_host {
            menu = area.below(QR_SIDE + 10).indented(left.w + 12);
            draw_code(ui, left, play.code());
            invite.draw(
                ui,
                &mut self.qr,
                Rect { y: area.y, ..menu.centred(QR_SIDE, QR_SIDE) },
                Rect { h: 100, ..left.below(70) },
            );
            items.push(if awaits_host {
                Item::new(Choice::Start, "START")
            } else {
                RoomInvite::item(ui, Choice::Invite)
            });
            if occasion::rating(play, SeatId::FIRST).is_some() {
                let rated =
                    Item::new(Choice::Rated, "RATED").value(if is_rated { "ON" } else { "OFF" });
                items.push(rated.about("A rated duel is public, and your friend must agree."));
            }
            items.extend(
                free_seat(play)
                    .map(|question| Item::new(Choice::FreeSeat, "FREE THE SEAT").asks(question)),
            );
        } else if launch.alternative.is_some() && ui.since(began) > OFFER_AFTER_SECONDS {
            items.push(Item::new(Choice::Wait, "KEEP WAITING").about("Nobody else is here yet."));
            items.push(Item::new(Choice::Go(Transition::Alternative), "PLAY THE COMPUTER"));
            if matches!(launch.entry, Entry::Quick(_)) {
                items.push(Item::new(Choice::Go(Transition::TakeBots), "ACCEPT A BOT TOO"));
            }
        }
        let chosen = self.menu.choose(ui, menu, &items, accent);
        ui.canvas.paragraph(
            menu.below(Menu::height(&items) + 6),
            self.menu.about(&items),
            Style::small(DIM.lighter()).centred().decoration(),
        );
        let mut hints = if items.is_empty() { Hints::bar(ui) } else { Hints::bar(ui).choosing(ui) };
        let cancels = hints.offer(ui, Position::Escape, "cancel");
        hints.server(ui, &invite.server);
        match chosen {
            Some(Choice::Go(transition)) => return Some(transition),
            Some(Choice::Start) => play.command(Command::Restart),
            Some(Choice::Invite) => invite.send(ui),
            Some(Choice::Rated) => play.command(Command::Rate(!is_rated)),
            Some(Choice::FreeSeat) => play.call_lobby(LobbyCall::Remove(SeatId::SECOND)),
            Some(Choice::Wait) | None => {}
        }
        cancels.then_some(Transition::Leave)
    }

    fn ask_guest(&mut self, ui: &mut Ui, play: &mut Play, accent: Color) -> Option<Transition> {
        let items = [Item::new(true, "PLAY RATED"), Item::new(false, "PLAY UNRATED")];
        let words = "The host would like this duel to count for your ratings. It is then public.";
        let area = text_dialog(ui, "A RATED DUEL?", words, accent, (320, Menu::height(&items)));
        if let Some(agrees) = self.menu.choose(ui, area, &items, accent) {
            play.command(Command::Rate(agrees));
        }
        Hints::bar(ui)
            .choosing(ui)
            .offer(ui, Position::Escape, "leave")
            .then_some(Transition::Leave)
    }
}

/// The two duellists face each other, with a shadow in the place of one who has not come.
fn draw_duellists(ui: &mut Ui, area: Rect, play: &Play, multiplayer: &Multiplayer) {
    let (hues, canvas) = (ui.hues(), &mut ui.canvas);
    let scale = (area.h - 20) / 26;
    let style = Style::heading(hues.gold, 3).centred().decoration();
    canvas.text(area.middle(), area.y + area.h / 2 - 8, "VS", style);
    for (seat, side) in [(SeatId::FIRST, -1), (SeatId::SECOND, 1)] {
        let player = play.state().players.get(seat.index()).filter(|player| !player.left);
        let feet = (area.middle() + side * area.w / 4, area.bottom() - 20);
        let opacity = if player.is_some_and(|it| it.connected) { 1.0 } else { 0.25 };
        let spot = Rect { x: feet.0 - 10 * scale, w: 20 * scale, ..area };
        canvas.with_opacity(spot, opacity, |canvas| {
            (multiplayer.portrait)(canvas, feet, seat, scale)
        });
        let rating = occasion::rating(play, seat)
            .filter(|_| occasion::rated_votes(play).is_some_and(|votes| votes.contains(&true)))
            .map(|it| format!("rating {it}"))
            .unwrap_or_default();
        let name = player.map_or("?".into(), Player::label);
        let style = Style::name(seat_color(seat, &hues)).centred().at_most(area.w / 2);
        let style = if player.is_some() { style } else { style.decoration() };
        canvas.block(Role::Figure, |canvas| {
            canvas.text(feet.0, feet.1 + 4, &name, style);
            canvas.text(feet.0, feet.1 + 22, &rating, Style::small(DIM.lighter()).centred());
        });
    }
}

/// The room's code, in tiles.
fn draw_code(ui: &mut Ui, area: Rect, code: RoomCode) {
    let style = Style::heading(ui.hues().gold, 5).centred().decoration();
    ui.canvas.block(Role::Figure, |canvas| {
        canvas.text(area.middle(), area.y, "ROOM CODE", Style::small(DIM).centred());
        canvas.content.describe((area.middle(), area.y + 12), &code.to_string());
        for (index, letter) in (-2..).zip(code.to_string().chars()) {
            let tile = Rect::new(area.middle() + index * 48 - 21, area.y + 12, 42, 49);
            panel(canvas, tile, EDGE);
            canvas.text(tile.middle() - 1, tile.y + 6, &letter.to_string(), style);
        }
    });
}
