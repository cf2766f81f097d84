//! A party's lobby: who is in, the invite, and the choices for the next match.

mod cards;
mod menu;

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Invite, LobbyCall, Nickname, Stage};

use self::menu::{Choice, OwnSeat};
use super::invite::{draw_link, reach};
use super::{MUST_RECONNECT, Transition, own_player, player_count, signs};
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::remote::Remote;
use crate::ui::widgets::{Field, Hints, Item, Menu, Qr, dialog, page, panel, wrapped};
use crate::ui::{Effect, Multiplayer, Ui, sounds};

const CARDS: Rect = Rect::new(16, 50, 364, 170);
const QR: Rect = Rect::new(16, 227, 111, 111);
const LINK: Rect = Rect::new(135, 227, 245, 28);
const MENU: Rect = Rect::new(388, 50, 236, 290);
const ABOUT_HEIGHT: i32 = 20;
/// It shows where the menu leaves room.
const BRIEF_RULES: Rect = MENU.below(156);
/// After a podium, keys do nothing for this long: they were meant for the podium.
const SETTLE_SECONDS: f32 = 0.5;

/// What the player has decided.
enum LobbyAction {
    Call(LobbyCall),
    Leave,
}

/// A question that lies over the lobby.
enum Prompt {
    Name(Field),
    /// With the seats on offer as it opened, so that none slips under the selection.
    Remove(Menu, Vec<SeatId>),
    Leave(Menu),
}

#[derive(Default)]
pub(super) struct Lobby {
    menu: Menu,
    /// Items come and go, so the selection is kept by id and not by row.
    selected: Choice,
    /// Which of this client's seats the name and the look are for.
    player: usize,
    prompt: Option<Prompt>,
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

impl Lobby {
    /// Follows the room, during a match too.
    pub(super) fn update(&mut self, ui: &mut Ui, play: &Play) {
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
            (self.shown_since, self.prompt, self.selected) = Default::default();
        }
        self.needs_attention = ui.is_hidden && (self.needs_attention || has_come);
        let own_name = own_player(play).and_then(|player| player.name.as_ref());
        if let Some(name) = self.asked_name.take_if(|name| own_name == Some(name)) {
            ui.set_nickname(Some(name));
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        note: Option<&str>,
    ) -> Option<Transition> {
        let invite = remote.session.invite()?;
        let play = remote.session.play_mut()?;
        let cabinet = ui.cabinets.of(play.setup());
        let (lobby, multiplayer) = play.state().lobby.as_ref().zip(cabinet.multiplayer)?;
        let age = ui.since(*self.shown_since.get_or_insert(ui.now));
        ui.event.take_if(|_| age < SETTLE_SECONDS && play.result().is_some());
        // A prompt takes every event.
        let event = ui.event.take_if(|_| self.prompt.is_some());
        page(ui, "PARTY", ui.accent(cabinet));
        let state = signs::waiting_state(play, self.needs_attention);
        ui.output.title = format!("{} - {state} - room {}", cabinet.title, invite.code);
        (ui.output.tune, ui.output.is_animating) = (Some(sounds::MENU), ui.has_focus);
        draw_heading(ui, play, lobby, multiplayer, &invite);
        self.qr.draw(&mut ui.canvas, QR, invite.link());
        draw_link(ui, LINK, &invite);
        let (words, color) =
            note.map_or((reach(ui, &invite), DIM), |note| (note, ui.hues().orange));
        let under_link = Rect { y: LINK.bottom() + 6, h: 80, ..LINK };
        ui.canvas.paragraph(under_link, words, Style::small(color));
        let clicked = cards::show(ui, CARDS, play, lobby, multiplayer);

        let seat = play.seat_ids().get(self.player).copied().or(play.real_time_seat());
        let own_seat = seat.map(|seat| OwnSeat { play, lobby, multiplayer, seat });
        let mut action =
            own_seat.as_ref().and_then(|it| self.show_menu(ui, it, clicked)).map(LobbyAction::Call);
        let menu_height = own_seat.as_ref().map_or(0, |it| Menu::height(&it.items(ui.device)));
        if MENU.y + menu_height + ABOUT_HEIGHT <= BRIEF_RULES.y {
            panel(&mut ui.canvas, BRIEF_RULES, EDGE);
            (multiplayer.brief_rules)(&mut ui.canvas, BRIEF_RULES.inset(8));
        }
        let mut hints = Hints::bar(ui);
        if let Some(own_seat) = own_seat.filter(|_| self.prompt.is_some()) {
            ui.event = event;
            ui.output.targets.clear();
            action = self.show_prompt(ui, &own_seat, hints);
        } else {
            hints = if seat.is_some() { hints.choosing(ui) } else { hints };
            if hints.offer(ui, Position::Tab, "copy the link") {
                ui.effects.push(Effect::Copy(invite.link()));
            }
            if hints.offer(ui, Position::Escape, "leave") {
                let has_company = seat.is_some() && self.visitors > Some(play.seat_ids().len());
                self.prompt = has_company.then(|| Prompt::Leave(Menu::default()));
                action = (!has_company).then_some(LobbyAction::Leave);
            }
            hints.server(ui, &remote.server);
        }
        match action? {
            LobbyAction::Leave => return Some(Transition::Leave),
            LobbyAction::Call(_) if play.is_reconnecting() => ui.warn(MUST_RECONNECT),
            LobbyAction::Call(call) => play.call_lobby(call),
        }
        None
    }

    fn show_menu(
        &mut self,
        ui: &mut Ui,
        own: &OwnSeat,
        clicked: Option<SeatId>,
    ) -> Option<LobbyCall> {
        let (items, accent) = (own.items(ui.device), ui.accent(ui.cabinets.of(own.play.setup())));
        self.menu.cursor.index =
            items.iter().position(|item| item.id == self.selected).unwrap_or(0);
        let pick = self.menu.show(ui, MENU, &items, accent);
        let item = self.menu.selected(&items)?;
        self.selected = item.id;
        let under_menu = MENU.below(Menu::height(&items) + 4).inset(4);
        ui.canvas.paragraph(under_menu, &item.about, Style::small(DIM));
        let move_to = |to: SeatId| LobbyCall::Move { from: own.seat, to };
        let Some((choice, step)) = pick else {
            return clicked.filter(|&seat| own.is_open(seat)).map(move_to);
        };
        let players = own.play.seat_ids().len();
        match choice {
            Choice::Go if own.is_host() => return Some(LobbyCall::Start),
            Choice::Go => return Some(LobbyCall::Ready(!own.is_ready())),
            Choice::Look => return own.next_open(step).map(move_to),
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
            Choice::Name => self.prompt = Some(Prompt::Name(Field::offering(&own.name(own.seat)))),
            Choice::Remove => self.prompt = Some(Prompt::Remove(Menu::default(), own.removable())),
        }
        None
    }

    fn show_prompt(&mut self, ui: &mut Ui, own: &OwnSeat, mut hints: Hints) -> Option<LobbyAction> {
        let accent = ui.hues().violet;
        // `Some(None)` closes the prompt, and does nothing else.
        let answer = match self.prompt.as_mut()? {
            Prompt::Name(field) => {
                let area = dialog(ui, "YOUR NAME", accent, 300, Field::HEIGHT);
                field.show(ui, area, "", accent);
                let keeps = hints.offer(ui, Position::Enter, "keep");
                let typed = keeps.then(|| field.text().parse::<Nickname>());
                let name = typed.and_then(|it| it.map_err(|why| ui.warn(why.to_string())).ok());
                name.map(|name| {
                    let (seat, nickname) = (own.seat, name.to_string());
                    self.asked_name =
                        (own.play.real_time_seat() == Some(seat)).then(|| nickname.clone());
                    Some(LobbyAction::Call(LobbyCall::Name { seat, nickname }))
                })
            }
            Prompt::Remove(menu, seats) => {
                let item = |&seat: &SeatId| {
                    Item::new(Some(seat), own.multiplayer.looks[seat.index()]).name(own.name(seat))
                };
                let items: Vec<_> =
                    [Item::new(None, "NOBODY")].into_iter().chain(seats.iter().map(item)).collect();
                let area = dialog(ui, "REMOVE WHOM?", accent, 340, Menu::height(&items) + 16);
                let warning = "Somebody from another computer cannot come back.";
                let style = Style::small(DIM).centred();
                ui.canvas.text(area.middle(), area.bottom() - 8, warning, style);
                hints = hints.choosing(ui);
                menu.choose(ui, area, &items, accent)
                    .map(|seat| seat.map(LobbyCall::Remove).map(LobbyAction::Call))
            }
            Prompt::Leave(menu) => {
                let items = [Item::new(false, "STAY"), Item::new(true, "LEAVE")];
                let area = dialog(ui, "LEAVE THE PARTY?", accent, 320, Menu::height(&items));
                hints = hints.choosing(ui);
                menu.choose(ui, area, &items, accent)
                    .map(|leaves| leaves.then_some(LobbyAction::Leave))
            }
        };
        let action = answer.or(hints.offer(ui, Position::Escape, "back").then_some(None))?;
        self.prompt = None;
        action
    }
}

/// Beside the heading: what the room waits for, the next match, and the room's code.
fn draw_heading(
    ui: &mut Ui,
    play: &Play,
    lobby: &arcade_protocol::Lobby,
    multiplayer: &Multiplayer,
    invite: &Invite,
) {
    let players = player_count(play);
    let is_host = lobby.host.is_some_and(|host| play.seat_ids().contains(&host));
    let news = match (play.starts_in(ui.now).map(signs::whole_seconds), lobby.host) {
        _ if play.is_reconnecting() => "Reconnecting…".into(),
        (Some(seconds), _) => {
            format!("Starts in {seconds} s. Computer players fill the free seats.")
        }
        (None, None) => "It starts soon after somebody is ready.".into(),
        (None, Some(_)) if !is_host => "The host starts the match.".into(),
        (None, Some(_)) if players < 2 => "Send your friends the link, or add a computer.".into(),
        (None, Some(_)) => "Start when your friends are in.".into(),
    };
    let players = if lobby.host.is_some() { players } else { play.spec().seats };
    let (gold, canvas) = (ui.hues().gold, &mut ui.canvas);
    canvas.text(140, 15, &news, Style::small(TEXT));
    canvas.text(140, 28, &(multiplayer.summary)(&lobby.setup, players), Style::small(DIM));
    let width = canvas.text(616, 14, &invite.code.to_string(), Style::heading(gold, 3).right());
    canvas.text(610 - width, 28, "ROOM", Style::small(DIM).right());
}
