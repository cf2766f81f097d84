//! A party's lobby: who is in, the invite, and the choices for the next match.

use std::time::Duration;

use arcade_protocol::{Lobby, LobbyCall, Nickname, Stage};

use super::cards;
use super::menu::{Choice, OwnSeat};
use crate::draw::{ActionId, Color, DIM, EDGE, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::play::invite::RoomInvite;
use crate::ui::play::result_view::ResultView;
use crate::ui::play::seats::{MUST_RECONNECT, hosts_party, leave_party, own_player, player_count};
use crate::ui::play::signs;
use crate::ui::play::transition::Transition;
use crate::ui::widgets::{
    Field, Hints, Item, Menu, Prompt, Qr, dialog, page, panel, status, wrapped,
};
use crate::ui::{Multiplayer, Route, Ui, sounds};

const NEWS: Rect = Rect::new(170, 15, 330, 12);
const CARDS: Rect = Rect::new(16, 50, 364, 170);
const QR: Rect = Rect::new(16, 227, 111, 111);
const LINK: Rect = Rect::new(135, 227, 245, 112);
const MENU: Rect = Rect::new(388, 50, 236, 290);
const ABOUT_HEIGHT: i32 = 32;
/// It shows where the menu leaves room. A co-op game's are a line shorter.
const BRIEF_RULES: Rect = MENU.below(156);
/// After a podium, keys do nothing for this long: they were meant for the podium.
const SETTLE_SECONDS: f32 = 0.5;

/// What lies over the lobby.
enum Dialog {
    Name(Field),
    Remove(Menu),
}

#[derive(Default)]
pub(in crate::ui::play) struct LobbyView {
    menu: Menu,
    /// Whether the first item was the way into the match, when it was last shown.
    could_go: bool,
    /// Which of this client's seats the name and the look are for.
    player: usize,
    dialog: Option<Dialog>,
    qr: Qr,
    /// The name that was asked for the first seat. Once the server agrees, it is the nickname.
    asked_name: Option<String>,
    /// How many seats people and bots held at the last update, without the computer players.
    visitors: Option<usize>,
    /// Whether somebody has come while the page was out of sight.
    needs_attention: bool,
    was_playing: bool,
    /// When the lobby first showed after the last match.
    shown_since: Option<Duration>,
}

impl LobbyView {
    /// Follows the room, during a match too.
    pub(in crate::ui::play) fn update(&mut self, ui: &mut Ui, play: &Play) {
        let (state, Some(lobby)) = (play.state(), &play.state().lobby) else { return };
        let visitors = player_count(play).saturating_sub(lobby.computers.len());
        let has_come = self.visitors.replace(visitors).is_some_and(|before| visitors > before);
        if has_come {
            ui.sound(sounds::DOORBELL);
        }
        let is_playing = matches!(state.stage, Stage::Playing { .. });
        if std::mem::replace(&mut self.was_playing, is_playing) && state.stage == Stage::Waiting {
            ui.tell("The host has called the match off.");
        }
        if is_playing {
            (self.shown_since, self.dialog, self.menu) = Default::default();
        }
        self.needs_attention = ui.is_hidden && (self.needs_attention || has_come);
        let own_name = own_player(play).and_then(|player| player.name.as_ref());
        if let Some(name) = self.asked_name.take_if(|name| own_name == Some(name)) {
            ui.set_nickname(Some(name));
        }
    }

    /// `result` is that of the last match, if the player has seen it.
    pub(in crate::ui::play) fn show(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        invite: &RoomInvite,
        result: Option<&mut ResultView>,
    ) -> Option<Transition> {
        let cabinet = ui.cabinets.of(play.setup());
        let (lobby, multiplayer) = play.state().lobby.as_ref().zip(cabinet.multiplayer)?;
        let age = ui.since(*self.shown_since.get_or_insert(ui.now));
        ui.event.take_if(|_| age < SETTLE_SECONDS && play.result().is_some());
        // A dialog takes every event.
        let event = ui.event.take_if(|_| self.dialog.is_some());
        page(ui, ui.cabinets.mode_of(play.setup()).title, ui.accent(cabinet));
        let state = signs::waiting_state(play, self.needs_attention);
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, play.code());
        (ui.output.tune, ui.output.is_animating) = (Some(sounds::MENU), ui.has_focus);
        draw_heading(ui, play, lobby, multiplayer);
        let clicked = cards::show(ui, CARDS, play, lobby, multiplayer);
        // A page lists things as they are drawn, and a host needs the invite first.
        if hosts_party(play) {
            invite.draw(ui, &mut self.qr, QR, LINK);
        }
        let seat = play.seat_ids().get(self.player).copied().or(play.real_time_seat());
        let own = seat.map(|seat| OwnSeat { play, lobby, multiplayer, seat });
        let items = own
            .as_ref()
            .map_or_else(|| vec![RoomInvite::item(ui, Choice::Invite)], |it| it.items(ui));
        let pick = self.show_menu(ui, &items, ui.accent(cabinet));
        if !hosts_party(play) {
            invite.draw(ui, &mut self.qr, QR, LINK);
        }
        // The next step follows the news, however many players there are to list.
        let first = ActionId::of(&items[0].id);
        ui.canvas
            .content
            .bring_forward(2, |it| matches!(it.role, Role::Button { id, .. } if id == first));
        let rules = BRIEF_RULES.below(if play.spec().is_coop { 16 } else { 0 });
        if MENU.y + Menu::height(&items) + ABOUT_HEIGHT <= rules.y {
            panel(&mut ui.canvas, rules, EDGE);
            (multiplayer.brief_rules)(&mut ui.canvas, rules.inset(8));
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        if let Some(result) = result
            && hints.letter(ui, 'r', "last result")
        {
            result.reopen();
        }
        if play.spec().is_coop && hints.letter(ui, 't', "team ranking") {
            let present = play.state().players.iter().filter(|it| it.connected && !it.left).count();
            ui.go(Route::TeamRanking(play.setup().rules().0, present));
        }
        if hints.offer_asking(ui, Position::Escape, "leave", leave_party(play).as_ref()) {
            return Some(Transition::Leave);
        }
        hints.server(ui, &invite.server);
        if let Some((Choice::Invite, _)) = pick {
            invite.send(ui);
        }

        let own = own?;
        let call = match (pick, clicked) {
            (Some(pick), _) => self.follow(&own, pick),
            (_, Some(to)) => own.is_open(to).then_some(LobbyCall::Move { from: own.seat, to }),
            _ => {
                ui.event = event.or(ui.event.take());
                self.show_dialog(ui, &own)
            }
        }?;
        if play.is_reconnecting() {
            ui.warn(MUST_RECONNECT)
        } else {
            play.call_lobby(call)
        }
        None
    }

    fn show_menu(
        &mut self,
        ui: &mut Ui,
        items: &[Item<Choice>],
        accent: Color,
    ) -> Option<(Choice, i32)> {
        let can_go = items[0].id == Choice::Go;
        // A host who has sent the invite wants START next.
        if !std::mem::replace(&mut self.could_go, can_go) && can_go && self.menu.index() == 0 {
            self.menu.select(&Choice::Go);
        }
        let pick = self.menu.show(ui, MENU, items, accent);
        let under_menu = MENU.below(Menu::height(items)).inset(4);
        ui.canvas.paragraph(under_menu, self.menu.about(items), Style::small(DIM).decoration());
        pick
    }

    fn follow(&mut self, own: &OwnSeat, (choice, step): (Choice, i32)) -> Option<LobbyCall> {
        let players = own.play.seat_ids().len();
        match choice {
            Choice::Go if hosts_party(own.play) => return Some(LobbyCall::Start),
            Choice::Go => return Some(LobbyCall::Ready(!own.is_ready())),
            Choice::Look => {
                return own.next_open(step).map(|to| LobbyCall::Move { from: own.seat, to });
            }
            Choice::Option(index) => {
                let option = (own.multiplayer.options)(&own.lobby.setup).into_iter().nth(index)?;
                let [before, after] = option.neighbours;
                return Some(LobbyCall::Configure(if step < 0 { before } else { after }));
            }
            Choice::AddComputer => return Some(LobbyCall::AddComputer),
            Choice::AddPlayer => {
                self.player = players;
                return Some(LobbyCall::AddPlayer);
            }
            Choice::Player => self.player = wrapped(self.player, step, players),
            Choice::Name => self.dialog = Some(Dialog::Name(Field::offering(&own.name(own.seat)))),
            Choice::Remove => self.dialog = Some(Dialog::Remove(Menu::default())),
            Choice::Invite => {}
        }
        None
    }

    fn show_dialog(&mut self, ui: &mut Ui, own: &OwnSeat) -> Option<LobbyCall> {
        let accent = ui.hues().violet;
        // `Some(None)` closes the dialog, and does nothing else.
        let answer = match self.dialog.as_mut()? {
            Dialog::Name(field) => {
                let area = dialog(ui, "NICKNAME", accent, 320, Field::HEIGHT);
                let keeps = field.submit(
                    ui,
                    area,
                    Prompt { label: "Your nickname", ..Prompt::default() },
                    "KEEP",
                    accent,
                );
                let typed = keeps.then(|| field.text().parse::<Nickname>());
                typed.and_then(|it| it.map_err(|why| field.refuse(ui, why)).ok()).map(|name| {
                    let (seat, nickname) = (own.seat, name.to_string());
                    self.asked_name =
                        (own.play.real_time_seat() == Some(seat)).then(|| nickname.clone());
                    Some(LobbyCall::Name { seat, nickname })
                })
            }
            Dialog::Remove(menu) => {
                let items = own.removals();
                let area = dialog(ui, "FREE WHICH SEAT?", accent, 340, Menu::height(&items));
                menu.choose(ui, area, &items, accent)
                    .map(|it| it.map(|(seat, _)| LobbyCall::Remove(seat)))
            }
        };
        let closes = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "back");
        let call = answer.or(closes.then_some(None))?;
        self.dialog = None;
        call
    }
}

/// Beside the heading: what the room waits for, the next match, and the room's code.
fn draw_heading(ui: &mut Ui, play: &Play, lobby: &Lobby, multiplayer: &Multiplayer) {
    let players = play.state().next_players();
    let is_ready = play.real_time_seat().is_none_or(|seat| lobby.ready.contains(&seat));
    let news = match (play.starts_in(ui.now).map(signs::whole_seconds), lobby.host) {
        _ if play.is_reconnecting() => "Reconnecting…".into(),
        (Some(seconds), _) => {
            format!("Starts in {seconds} s. Computer players fill the free seats.")
        }
        (None, None) => "It starts soon after somebody is ready.".into(),
        _ if !hosts_party(play) && is_ready => "Waiting for the host to start the match.".into(),
        _ if !hosts_party(play) => "Choose I AM READY. Then the host starts the match.".into(),
        _ if player_count(play) < 2 => "Send your friends the invite, or add a computer.".into(),
        _ if players < 2 => "You can start once a friend is ready.".into(),
        _ => "Start when your friends are in.".into(),
    };
    status(ui, NEWS, &news, Style::small(TEXT));
    let has_bot = play.state().players.iter().any(|player| player.bot && !player.left);
    let summary = (multiplayer.summary)(&lobby.setup, players.max(2));
    let summary = match (play.spec().is_coop, has_bot) {
        (false, _) => summary,
        (true, false) => format!("{summary} · ranked, under your names"),
        (true, true) => format!("{summary} · not ranked: a computer plays"),
    };
    let (gold, canvas) = (ui.hues().gold, &mut ui.canvas);
    canvas.block(Role::Text, |canvas| {
        canvas.text(NEWS.x, 28, &summary, Style::small(DIM));
        let width = canvas.text(
            616,
            14,
            &play.code().to_string(),
            Style::heading(gold, 3).right().decoration(),
        );
        canvas.text(610 - width, 28, "ROOM", Style::small(DIM).right().decoration());
        canvas.content.describe((0, 0), &format!("Room {}", play.code()));
    });
}
