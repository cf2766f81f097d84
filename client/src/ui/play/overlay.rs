//! What a player opens over a match: the menu, help, and the question before quitting.

use arcade_protocol::{Command, Occasion, Tick};

use super::seats::{MUST_RECONNECT, hosts_party, own_player};
use super::transition::Transition;
use super::{help, occasion, signs};
use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::session::Play;
use crate::ui::widgets::{Hints, Item, Menu, QuestionDialog, dialog, status};
use crate::ui::{Action, GLOBAL_CONTROLS, Question, Route, Ui};

const WIDTH: i32 = 270;
const NOTE_HEIGHT: i32 = 34;
/// A game that is younger than this, and has no points, is given up without a question.
const TRIVIAL_MS: u32 = 30_000;

pub(super) enum Overlay {
    Menu(Menu),
    Help { over_menu: bool },
    Quit(QuestionDialog),
}

#[derive(Clone, Copy, Hash)]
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

    /// `loaded_at` is the tick at which a stored game was continued.
    pub(super) fn show(self, ui: &mut Ui, play: &mut Play, loaded_at: Option<Tick>) -> Next {
        match self {
            Self::Menu(menu) => show_menu(ui, play, menu, loaded_at),
            Self::Help { over_menu } => {
                help::draw(ui, play);
                let mut hints = Hints::bar(ui);
                let closes =
                    hints.offer(ui, Position::Escape, "close") || ui.confirmed() || asks_help(ui);
                hints.warning(ui, &situation(ui, play).1);
                (if closes { over_menu.then(Self::menu) } else { Some(self) }, None)
            }
            Self::Quit(mut dialog) => {
                let question = Question::new(
                    "QUIT?",
                    cost_of_exit(play, loaded_at).0,
                    ["KEEP PLAYING", "QUIT"],
                );
                match dialog.show(ui, &question) {
                    Some(false) => (None, None),
                    quits => (Some(Self::Quit(dialog)), quits.map(|_| Transition::Leave)),
                }
            }
        }
    }
}

fn asks_help(ui: &mut Ui) -> bool {
    ui.take_if(ui.global_action() == Some(Action::Help)) || ui.pressed(Position::F1)
}

/// The hint for help. True if the player wants it.
pub(super) fn offer_help(ui: &mut Ui, hints: &mut Hints) -> bool {
    let key = ui.keymap.label(&GLOBAL_CONTROLS[0]);
    hints.button(ui, Position::F1, &key, "help") || ui.pressed(Position::F1)
}

fn is_daily_try(play: &Play) -> bool {
    matches!(play.state().occasion, Occasion::Daily(_)) && play.state().ranked
}

/// Whether a game at this keyboard has come far enough to be missed.
fn has_progress(play: &Play) -> bool {
    let record = play.shown().1.record();
    !play.spec().demo && (record.score != 0 || record.time_ms >= TRIVIAL_MS)
}

/// Whether the game is a save's first continuation, which alone is ranked, and has moved on.
fn spends_save(play: &Play, loaded_at: Option<Tick>) -> bool {
    loaded_at.is_some_and(|tick| tick != play.shown().0) && play.spec().saves && play.state().ranked
}

/// What RESTART does, and whether that is worth a question. `None` if the player may not restart.
fn cost_of_restart(play: &Play, loaded_at: Option<Tick>) -> Option<(&'static str, bool)> {
    Some(match play.real_time_seat() {
        _ if play.seat_ids().is_empty() || occasion::tournament_match(play).is_some() => {
            return None;
        }
        _ if play.spec().has_lobby() => {
            return hosts_party(play)
                .then_some(("Wipes the match and its points, for everybody.", true));
        }
        _ if is_daily_try(play) => ("Ends today's only try as it stands.", true),
        Some(_) => ("Ends this duel, if your opponent agrees.", true),
        None if spends_save(play, loaded_at) => ("A new game. This one is ranked no more.", true),
        None => ("Gives this game up, and starts a new one.", has_progress(play)),
    })
}

/// The same for EXIT.
fn cost_of_exit(play: &Play, loaded_at: Option<Tick>) -> (&'static str, bool) {
    match play.real_time_seat() {
        _ if play.seat_ids().is_empty() => ("", false),
        _ if play.spec().is_coop => ("The team plays on. If all leave, the run is lost.", true),
        _ if play.spec().has_lobby() => ("The others play on, and your points are lost.", true),
        _ if is_daily_try(play) => ("Ends today's only try as it stands.", true),
        _ if occasion::tournament_match(play).is_some() => {
            ("Forfeits this duel. The bracket leads back.", true)
        }
        _ if occasion::is_rated(play) && play.confirmed().0.0 > 0 => {
            ("Leaving is a rated loss.", true)
        }
        Some(_) => ("Leaving forfeits the duel.", true),
        None if loaded_at == Some(play.shown().0) => ("Leaves the game as it was stored.", false),
        None if spends_save(play, loaded_at) => ("Unsaved, this game is ranked no more.", true),
        None => ("Leaves without saving.", has_progress(play)),
    }
}

fn items(ui: &Ui, play: &Play, loaded_at: Option<Tick>) -> Vec<Item<Choice>> {
    let costly = |choice, label, heading, (cost, asks): (&str, bool)| {
        let question = asks.then(|| Question::new(heading, cost, ["CANCEL", label]));
        Item::new(choice, label).about(cost).asks(question)
    };
    let mut items = vec![Item::new(Choice::Resume, "RESUME")];
    items.extend(
        cost_of_restart(play, loaded_at)
            .map(|cost| costly(Choice::Restart, "RESTART", "RESTART?", cost)),
    );
    if !play.seat_ids().is_empty() && play.spec().saves && ui.identity.is_some() {
        items.push(Item::new(Choice::Save, "SAVE").about("Keeps the game, and leaves."));
    }
    items.push(costly(Choice::Exit, "EXIT", "EXIT?", cost_of_exit(play, loaded_at)));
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
        _ if play.spec().has_lobby() => {
            ("STILL PLAYING", "The game goes on: it has no pause!".into())
        }
        Some((_, player)) if player.wants_restart => {
            ("PAUSED", "Waiting for your opponent to agree…".into())
        }
        Some((seat, player)) => match play.hold_of(seat, ui.now).map(signs::whole_seconds) {
            Some(left) => ("PAUSED", format!("{left} s left · pauses to spare: {}", player.pauses)),
            None if player.pauses == 0 => {
                ("STILL PLAYING", "No pause is left: the duel goes on!".into())
            }
            None => ("PAUSED", String::new()),
        },
        None => ("PAUSED", String::new()),
    }
}

fn show_menu(ui: &mut Ui, play: &mut Play, mut menu: Menu, loaded_at: Option<Tick>) -> Next {
    let (accent, items) = (ui.accent(ui.cabinets.of(play.setup())), items(ui, play, loaded_at));
    let (heading, situation) = situation(ui, play);
    let area = dialog(ui, heading, accent, WIDTH, Menu::height(&items) + NOTE_HEIGHT - 6);
    let note =
        Rect { h: NOTE_HEIGHT, ..area.below(Menu::height(&items) + 6) }.inset(-12).moved(0, 12);
    status(ui, note.below(14), &situation, Style::small(accent).centred());
    let chosen = menu.choose(ui, area, &items, accent);
    ui.canvas.text(
        note.middle(),
        note.y,
        menu.about(&items),
        Style::small(DIM).centred().decoration(),
    );
    let mut hints = Hints::bar(ui).choosing(ui);
    let resumes = hints.shortcut(ui, Position::Escape, "resume");
    if offer_help(ui, &mut hints) || asks_help(ui) {
        return (Some(Overlay::Help { over_menu: true }), None);
    }
    // A duel could go on unseen behind the settings.
    if play.real_time_seat().is_none() && hints.letter(ui, 'o', "settings") {
        ui.go(Route::Settings);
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
