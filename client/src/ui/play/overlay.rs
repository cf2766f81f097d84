//! What a player opens over a match: the menu, help, and the question before quitting.

use arcade_protocol::Command;

use super::{Wish, help, signs};
use crate::cabinets::Cabinet;
use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::screens::SettingsPage;
use crate::ui::widgets::{Hints, Item, Menu, dialog};
use crate::ui::{Does, GLOBAL_CONTROLS, Ui};

const WIDTH: i32 = 250;
const NOTE_HEIGHT: i32 = 34;

pub(super) enum Overlay {
    Menu { menu: Menu, is_saving: bool },
    Help { over_menu: bool },
    Quit(Menu),
}

#[derive(Clone, Copy)]
enum Choice {
    Resume,
    Restart,
    Save,
    Exit,
}

/// What lies over the match next, and what is asked of the screen.
type Next = (Option<Overlay>, Option<Wish>);

impl Overlay {
    pub(super) fn menu() -> Self {
        Self::Menu { menu: Menu::default(), is_saving: false }
    }

    pub(super) fn quit() -> Self {
        Self::Quit(Menu::default())
    }

    /// The save has failed, and the player may try again.
    pub(super) fn stop_saving(&mut self) {
        if let Self::Menu { is_saving, .. } = self {
            *is_saving = false;
        }
    }

    pub(super) fn show(self, ui: &mut Ui, play: &mut Play, cabinet: &Cabinet) -> Next {
        match self {
            Self::Menu { menu, is_saving } => show_menu(ui, play, cabinet, menu, is_saving),
            Self::Help { over_menu } => {
                help::draw(ui, play, cabinet);
                let closes = Hints::bar(ui).offer(ui, Position::Escape, "close")
                    || ui.confirmed()
                    || asks_help(ui);
                (if closes { over_menu.then(Self::menu) } else { Some(self) }, None)
            }
            Self::Quit(mut menu) => {
                let accent = (cabinet.accent)(&ui.hues());
                let items = [Item::new(false, "KEEP PLAYING"), Item::new(true, "QUIT")];
                let area = dialog(ui, "QUIT?", accent, WIDTH, Menu::height(&items));
                let chosen = menu.choose(ui, area, &items, accent);
                let cancels =
                    Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "keep playing");
                match chosen.or(cancels.then_some(false)) {
                    Some(false) => (None, None),
                    quits => (Some(Self::Quit(menu)), quits.map(|_| Wish::Leave)),
                }
            }
        }
    }
}

fn asks_help(ui: &mut Ui) -> bool {
    let press = ui.press().filter(|press| !press.repeat);
    let asks =
        press.and_then(|press| ui.keymap.action(GLOBAL_CONTROLS.iter(), press)) == Some(Does::Help);
    ui.input.take_if(|_| asks).is_some() || ui.pressed(Position::F1)
}

fn items(play: &Play) -> Vec<Item<Choice>> {
    let (is_player, is_duel) = (!play.seats().is_empty(), play.duel_seat().is_some());
    let mut items = vec![Item::new(Choice::Resume, "RESUME")];
    let restart = if is_duel { "It needs both players." } else { "A new game, from the start." };
    items.extend(is_player.then(|| Item::new(Choice::Restart, "RESTART").about(restart)));
    if is_player && play.terms().saves {
        items.push(Item::new(Choice::Save, "SAVE").about("Keeps the game, and leaves."));
    }
    let exit = match (is_player, is_duel) {
        (true, true) => "Leaving forfeits the duel.",
        (true, false) => "Leaves without saving.",
        (false, _) => "",
    };
    items.push(Item::new(Choice::Exit, "EXIT").about(exit));
    items
}

/// The dialog's heading, and the state of a duel or a line.
fn situation(ui: &Ui, play: &Play, is_saving: bool) -> (&'static str, String) {
    let own =
        play.duel_seat().and_then(|seat| Some((seat, play.status().players.get(seat.index())?)));
    match own {
        _ if play.is_reconnecting() => ("PAUSED", "Reconnecting…".into()),
        _ if is_saving => ("PAUSED", "Saving…".into()),
        _ if play.seats().is_empty() => ("WATCHING", String::new()),
        Some((_, player)) if player.wants_restart => {
            ("PAUSED", "Waiting for your opponent to agree…".into())
        }
        Some((seat, player)) => match play.hold(seat, ui.now).map(signs::whole_seconds) {
            Some(left) => ("PAUSED", format!("{left} s left · pauses to spare: {}", player.pauses)),
            None if player.pauses == 0 => ("NO PAUSE LEFT", "The duel goes on!".into()),
            None => ("PAUSED", String::new()),
        },
        None => ("PAUSED", String::new()),
    }
}

fn show_menu(
    ui: &mut Ui,
    play: &mut Play,
    cabinet: &Cabinet,
    mut menu: Menu,
    mut is_saving: bool,
) -> Next {
    let (accent, items) = ((cabinet.accent)(&ui.hues()), items(play));
    let (heading, situation) = situation(ui, play, is_saving);
    let area = dialog(ui, heading, accent, WIDTH, Menu::height(&items) + NOTE_HEIGHT - 6);
    let chosen = menu.choose(ui, area, &items, accent);
    let note = Rect { h: NOTE_HEIGHT, ..area.below(Menu::height(&items) + 6) };
    let about = menu.selected(&items).map_or("", |item| &item.about);
    ui.canvas.text(note.middle(), note.y, about, Style::small(DIM).centred());
    ui.canvas.text(note.middle(), note.y + 14, &situation, Style::small(accent).centred());

    let mut hints = Hints::bar(ui).choosing(ui);
    let resumes = hints.offer(ui, Position::Escape, "resume");
    if hints.tell(ui, &ui.keymap.label(&GLOBAL_CONTROLS[0]), "help") || asks_help(ui) {
        return (Some(Overlay::Help { over_menu: true }), None);
    }
    // A duel could go on unseen behind the settings.
    if play.duel_seat().is_none() && hints.offer(ui, Position::Tab, "settings") {
        ui.push(SettingsPage::default());
    }
    match chosen.or(resumes.then_some(Choice::Resume)) {
        Some(Choice::Exit) => return (Some(Overlay::Menu { menu, is_saving }), Some(Wish::Leave)),
        _ if is_saving => {}
        Some(Choice::Resume) => return (None, None),
        Some(_) if play.is_reconnecting() && play.duel_seat().is_some() => {
            ui.warn("That must wait until the line is back.")
        }
        Some(Choice::Restart) => {
            if play.terms().demo {
                ui.tell(format!("Auto play's final score: {}", play.shown().1.record().score));
            }
            play.command(Command::Restart);
        }
        Some(Choice::Save) => {
            is_saving = true;
            play.command(Command::Save);
        }
        None => {}
    }
    (Some(Overlay::Menu { menu, is_saving }), None)
}
