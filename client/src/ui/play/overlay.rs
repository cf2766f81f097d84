//! What a player opens over a match: the menu, help, and the question before quitting.

use arcade_protocol::{Command, Occasion, Tick};

use super::{MUST_RECONNECT, Transition, help, occasion, own_player, signs};
use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::screens::SettingsPage;
use crate::ui::widgets::{Hints, Item, Menu, dialog};
use crate::ui::{Action, Cabinet, GLOBAL_CONTROLS, Ui};

const WIDTH: i32 = 250;
const NOTE_HEIGHT: i32 = 34;

pub(super) enum Overlay {
    Menu(Menu),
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
type Next = (Option<Overlay>, Option<Transition>);

impl Overlay {
    pub(super) fn menu() -> Self {
        Self::Menu(Menu::default())
    }

    pub(super) fn quit() -> Self {
        Self::Quit(Menu::default())
    }

    pub(super) fn show(
        self,
        ui: &mut Ui,
        play: &mut Play,
        cabinet: &Cabinet,
        loaded_at: Option<Tick>,
    ) -> Next {
        match self {
            Self::Menu(menu) => show_menu(ui, play, cabinet, menu, loaded_at),
            Self::Help { over_menu } => {
                help::draw(ui, play, cabinet);
                let mut hints = Hints::bar(ui);
                let closes =
                    hints.offer(ui, Position::Escape, "close") || ui.confirmed() || asks_help(ui);
                hints.aside(ui, &situation(ui, play).1, Style::small(ui.hues().orange));
                (if closes { over_menu.then(Self::menu) } else { Some(self) }, None)
            }
            Self::Quit(mut menu) => {
                let accent = ui.accent(cabinet);
                let items = [Item::new(false, "KEEP PLAYING"), Item::new(true, "QUIT")];
                let area = dialog(ui, "QUIT?", accent, WIDTH, Menu::height(&items));
                let chosen = menu.choose(ui, area, &items, accent);
                let cancels =
                    Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "keep playing");
                match chosen.or(cancels.then_some(false)) {
                    Some(false) => (None, None),
                    quits => (Some(Self::Quit(menu)), quits.map(|_| Transition::Leave)),
                }
            }
        }
    }
}

fn asks_help(ui: &mut Ui) -> bool {
    let asks = ui.global_action() == Some(Action::Help);
    ui.event.take_if(|_| asks).is_some() || ui.pressed(Position::F1)
}

fn items(play: &Play, loaded_at: Option<Tick>) -> Vec<Item<Choice>> {
    let (is_player, is_duel) = (!play.seat_ids().is_empty(), play.real_time_seat().is_some());
    let mut items = vec![Item::new(Choice::Resume, "RESUME")];
    // Only a save's first continuation is ranked.
    let is_untouched = loaded_at == Some(play.shown().0);
    let wastes_save =
        loaded_at.is_some() && !is_untouched && play.spec().saves && play.state().ranked;
    let is_attempt = matches!(play.state().occasion, Occasion::Daily(_)) && play.state().ranked;
    let restart = match (is_duel, wastes_save) {
        _ if is_attempt => "Ends today's try as it stands.",
        _ if play.spec().has_lobby() => "Host only: ends the match for everybody.",
        (true, _) => "It needs both players.",
        (false, true) => "A new game. This one is ranked no more.",
        (false, false) => "A new game, from the start.",
    };
    let is_tournament = occasion::tournament_match(play).is_some();
    if is_player && !is_tournament {
        items.push(Item::new(Choice::Restart, "RESTART").about(restart));
    }
    if is_player && play.spec().saves {
        items.push(Item::new(Choice::Save, "SAVE").about("Keeps the game, and leaves."));
    }
    let is_rated = occasion::is_rated(play) && play.confirmed().0.0 > 0;
    let exit = match (is_player, is_duel) {
        (true, _) if play.spec().has_lobby() => "The others play on without you.",
        (true, _) if is_attempt => "Ends today's try as it stands.",
        (true, _) if is_tournament => "Forfeits this duel. The bracket leads back.",
        (true, _) if is_rated => "Leaving is a rated loss.",
        (true, true) => "Leaving forfeits the duel.",
        (true, false) if is_untouched => "Leaves the game as it was stored.",
        (true, false) if wastes_save => "Unsaved, this game is ranked no more.",
        (true, false) => "Leaves without saving.",
        (false, _) => "",
    };
    items.push(Item::new(Choice::Exit, "EXIT").about(exit));
    items
}

/// The dialog's heading, and the state of a duel or of the connection.
fn situation(ui: &Ui, play: &Play) -> (&'static str, String) {
    match play.real_time_seat().zip(own_player(play)) {
        _ if play.is_reconnecting() && play.is_saving() => {
            ("PAUSED", "Reconnecting, and then saving…".into())
        }
        _ if play.is_reconnecting() => ("PAUSED", "Reconnecting…".into()),
        _ if play.is_saving() => ("PAUSED", "Saving…".into()),
        _ if play.seat_ids().is_empty() => ("WATCHING", String::new()),
        _ if play.spec().has_lobby() => ("PLAYING", "A party has no pause: it goes on!".into()),
        Some((_, player)) if player.wants_restart => {
            ("PAUSED", "Waiting for your opponent to agree…".into())
        }
        Some((seat, player)) => match play.hold_of(seat, ui.now).map(signs::whole_seconds) {
            Some(left) => ("PAUSED", format!("{left} s left · pauses to spare: {}", player.pauses)),
            None if player.pauses == 0 => ("PLAYING", "No pause is left: the duel goes on!".into()),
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
    loaded_at: Option<Tick>,
) -> Next {
    let (accent, items) = (ui.accent(cabinet), items(play, loaded_at));
    let (heading, situation) = situation(ui, play);
    let area = dialog(ui, heading, accent, WIDTH, Menu::height(&items) + NOTE_HEIGHT - 6);
    let chosen = menu.choose(ui, area, &items, accent);
    let note = Rect { h: NOTE_HEIGHT, ..area.below(Menu::height(&items) + 6) };
    ui.canvas.text(note.middle(), note.y, menu.about(&items), Style::small(DIM).centred());
    ui.canvas.text(note.middle(), note.y + 14, &situation, Style::small(accent).centred());

    let mut hints = Hints::bar(ui).choosing(ui);
    let resumes = hints.offer(ui, Position::Escape, "resume");
    if hints.button(ui, &ui.keymap.label(&GLOBAL_CONTROLS[0]), "help") || asks_help(ui) {
        return (Some(Overlay::Help { over_menu: true }), None);
    }
    // A duel could go on unseen behind the settings.
    if play.real_time_seat().is_none() && hints.offer(ui, Position::Tab, "settings") {
        ui.push(SettingsPage::default());
    }
    match chosen.or(resumes.then_some(Choice::Resume)) {
        Some(Choice::Exit) => return (Some(Overlay::Menu(menu)), Some(Transition::Leave)),
        Some(_) if play.is_saving() => ui.warn("The game is being saved."),
        Some(Choice::Resume) => return (None, None),
        Some(_) if play.is_reconnecting() && play.real_time_seat().is_some() => {
            ui.warn(MUST_RECONNECT)
        }
        Some(Choice::Restart) => {
            if play.spec().demo {
                ui.tell(format!("Auto play's final score: {}", play.shown().1.record().score));
            }
            play.command(Command::Restart);
        }
        Some(Choice::Save) => play.command(Command::Save),
        None => {}
    }
    (Some(Overlay::Menu(menu)), None)
}
