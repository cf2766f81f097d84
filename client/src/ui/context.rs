//! What a screen is, and all that it can use.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use arcade_games::{Dice, Game};
use arcade_protocol::{Identity, ServerAddress, Tick};
use serde::Serialize;

use super::auto_join::TournamentAutoJoin;
use super::password::PasswordPrompt;
use super::widgets::{Awards, Toasts};
use super::{
    Action, Bookmark, Cabinet, Cabinets, Device, Effect, Event, GLOBAL_CONTROLS, Keymap, Listening,
    Pad, Port, Press, sounds,
};
use crate::draw::{Canvas, Color, Hues, Rect};
use crate::keys::Position;
use crate::logbook::Logbook;
use crate::session::Roster;
use crate::settings::Settings;
use crate::sound::{Command, Sound, Tune};

pub(crate) const THIS_COMPUTER: &str = "this computer";

/// The same announcement within this time is the one that has just been shown.
const REPEAT_SECONDS: f32 = 5.0;
const TOAST_SECONDS: f32 = 1.5;
/// A player does not expect an announcement, and may be too busy to read it at once.
const ANNOUNCEMENT_SECONDS: f32 = 8.0;

/// One page of the interface.
pub(crate) trait Screen {
    /// Draws the screen, and reacts to [`Ui::event`]. Only the top screen is shown.
    fn show(&mut self, ui: &mut Ui);

    /// Keeps up with the network, once a frame. Covered screens are updated too.
    fn update(&mut self, _ui: &mut Ui) {}

    /// The screen has come to the top.
    fn appear(&mut self, _ui: &mut Ui) {}

    /// The game that runs on the screen, and its tick.
    fn game(&self) -> Option<(Tick, &Game)> {
        None
    }

    /// The way back to this screen's match, after a page has been loaded again.
    fn bookmark(&self) -> Option<Bookmark> {
        None
    }

    /// Whether the player's match of a tournament closes it. Any other screen is only covered.
    fn closes_for_tournament(&self) -> bool {
        false
    }

    /// The window is closing, or a tournament's match closes the screen.
    fn close(&mut self, _ui: &mut Ui) {}
}

pub(super) enum Navigation {
    Push(Box<dyn Screen>),
    Pop,
    /// Removes the screen under the top one.
    DropBelow,
    /// See [`Screen::closes_for_tournament`].
    CloseForTournament,
}

pub(crate) struct Ui {
    pub(crate) canvas: Canvas,
    /// The event to react to. Whoever uses it takes it.
    pub(crate) event: Option<Event>,
    pub(crate) now: Duration,
    pub(crate) has_focus: bool,
    /// See [`Event::Hidden`].
    pub(crate) is_hidden: bool,
    /// A page's home is the server that it came from, and it can reach only that arcade.
    pub(crate) is_in_browser: bool,
    pub(crate) device: Device,
    pub(crate) keymap: Keymap,
    /// The home server; `None` is this computer.
    pub(crate) home: Option<ServerAddress>,
    /// A home server and its arcade's nodes, which stand in for it while it is down.
    pub(super) roster: Option<(ServerAddress, Roster)>,
    /// This computer's server.
    pub(super) local: ServerAddress,
    pub(super) identity: Option<Identity>,
    settings: Settings,
    /// [`Self::log`] adds to it.
    pub(crate) logbook: Logbook,
    pub(crate) cabinets: Cabinets,
    /// Seeds for computer players and decoration.
    pub(crate) dice: Dice,
    pub(crate) toasts: Toasts,
    pub(super) awards: Awards,
    pub(crate) output: Output,
    /// The first of these covers all screens.
    pub(super) prompts: Vec<PasswordPrompt>,
    pub(super) auto_join: TournamentAutoJoin,
    /// This computer's port for friends, while anything holds it.
    listening: Weak<RefCell<Option<Result<Listening, String>>>>,
    /// The last announcement, which may come on several connections.
    announced: Option<(String, Duration)>,
    pub(super) navigations: Vec<Navigation>,
    /// For the shell to take.
    pub(crate) effects: Vec<Effect>,
}

/// What the shown screen wants of the window. It says so anew each time that it is shown.
#[derive(Default)]
pub(crate) struct Output {
    /// The window's title, after "Arcade - ".
    pub(crate) title: String,
    pub(crate) tune: Option<Tune>,
    /// Where the text field is and what it holds, if the screen has one.
    pub(crate) text_field: Option<(Rect, String)>,
    /// For a touch screen, the hints and the menu's items.
    pub(crate) targets: Vec<TouchTarget>,
    /// The game's controls, while it is being steered.
    pub(crate) pad: Option<&'static Pad>,
    /// The column at which the hints of the bar end.
    pub(crate) hints_end: i32,
    /// The columns on the left that a dialog keeps clear of.
    pub(crate) taken_columns: i32,
    /// Whether the screen takes every key for itself, the mute key too.
    pub(crate) takes_keys: bool,
    /// Whether the picture moves, so that it needs every frame.
    pub(crate) is_animating: bool,
}

/// Something to tap, which a shell can show larger than the picture does.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum TouchTarget {
    Hint { label: String },
    Item { label: String },
    Setting { label: String, value: String },
}

impl Ui {
    pub(crate) fn new(
        cabinets: Cabinets,
        identity: Option<Identity>,
        settings: Settings,
        local: ServerAddress,
        home: Option<ServerAddress>,
        seed: u64,
    ) -> Self {
        let mut ui = Self {
            canvas: Canvas::new(),
            event: None,
            now: Duration::ZERO,
            has_focus: true,
            is_hidden: false,
            is_in_browser: false,
            device: Device::Keyboard,
            keymap: Keymap::default(),
            home,
            roster: None,
            local,
            identity,
            settings,
            cabinets,
            dice: Dice::new(seed),
            logbook: Logbook::default(),
            toasts: Toasts::default(),
            awards: Awards::default(),
            output: Output::default(),
            prompts: Vec::new(),
            auto_join: TournamentAutoJoin::default(),
            listening: Weak::new(),
            announced: None,
            navigations: Vec::new(),
            effects: Vec::new(),
        };
        ui.apply_settings();
        ui
    }

    pub(crate) fn hues(&self) -> Hues {
        self.canvas.hues
    }

    pub(crate) fn accent(&self, cabinet: &Cabinet) -> Color {
        (cabinet.accent)(&self.hues())
    }

    /// The time in seconds, for decoration. It wraps before an `f32` gets coarse.
    pub(crate) fn clock(&self) -> f32 {
        (self.now.as_millis() % 3_600_000) as f32 / 1000.0
    }

    /// The seconds since `then`.
    pub(crate) fn since(&self, then: Duration) -> f32 {
        self.now.saturating_sub(then).as_secs_f32()
    }

    pub(crate) fn seed(&mut self) -> u64 {
        self.dice.roll(u32::MAX).into()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, and stores them. If they cannot be stored they last until the program ends.
    pub(crate) fn change_settings(&mut self, change: impl Fn(&mut Settings) + Send + 'static) {
        change(&mut self.settings);
        self.apply_settings();
        self.effects.push(Effect::StoreSettings(Box::new(change)));
    }

    pub(crate) fn set_nickname(&mut self, nickname: Option<String>) {
        self.change_settings(move |settings| settings.nickname.clone_from(&nickname));
    }

    /// Adds `entries` to the logbook, and stores it if that changes anything.
    pub(crate) fn log(&mut self, entries: Logbook) {
        let before = self.logbook.clone();
        self.logbook.merge(&entries);
        if self.logbook != before {
            self.effects.push(Effect::Log(entries));
        }
    }

    fn apply_settings(&mut self) {
        let settings = &self.settings;
        self.canvas.hues = if settings.colour_blind { Hues::COLOUR_BLIND } else { Hues::STANDARD };
        self.keymap.rebound.clone_from(&settings.keys);
    }

    pub(crate) fn home_name(&self) -> String {
        self.home.as_ref().map_or(THIS_COMPUTER.into(), ToString::to_string)
    }

    pub(crate) fn sound(&mut self, sound: Sound) {
        let is_same = |effect: &Effect| matches!(effect, Effect::Sound(Command::Effect(same)) if *same == sound);
        if !self.effects.iter().any(is_same) {
            self.effects.push(Effect::Sound(Command::Effect(sound)));
        }
    }

    pub(crate) fn tell(&mut self, news: impl Into<String>) {
        self.toasts.add(news.into(), self.hues().cyan, TOAST_SECONDS);
    }

    pub(crate) fn warn(&mut self, error: impl Into<String>) {
        self.toasts.add(error.into(), self.hues().red, TOAST_SECONDS);
        self.sound(sounds::REFUSE);
    }

    pub(crate) fn announce(&mut self, text: &str) {
        let last = self.announced.replace((text.into(), self.now));
        if last.is_none_or(|(last, then)| last != text || self.since(then) > REPEAT_SECONDS) {
            let words = format!("Announcement: {text}");
            self.toasts.add(words, self.hues().gold, ANNOUNCEMENT_SECONDS);
            self.sound(sounds::DOORBELL);
        }
    }

    /// Lets friends reach this computer's server, for as long as anything holds the `Port`.
    pub(crate) fn listen(&mut self) -> Port {
        self.listening.upgrade().unwrap_or_else(|| {
            let port = Port::default();
            self.listening = Rc::downgrade(&port);
            self.effects.push(Effect::Listen(port.clone()));
            port
        })
    }

    pub(crate) fn push(&mut self, screen: impl Screen + 'static) {
        self.push_boxed(Box::new(screen));
    }

    /// Pushes a screen whose constructor needs the `Ui`.
    pub(crate) fn open<S: Screen + 'static>(&mut self, make: impl FnOnce(&mut Self) -> S) {
        let screen = make(self);
        self.push(screen);
    }

    pub(crate) fn push_boxed(&mut self, screen: Box<dyn Screen>) {
        self.navigations.push(Navigation::Push(screen));
    }

    /// Closes the top screen. Closing the last one ends the program.
    pub(crate) fn pop(&mut self) {
        self.navigations.push(Navigation::Pop);
    }

    pub(crate) fn replace(&mut self, screen: impl Screen + 'static) {
        self.pop();
        self.push(screen);
    }

    pub(crate) fn drop_screen_below(&mut self) {
        self.navigations.push(Navigation::DropBelow);
    }

    pub(crate) fn press(&self) -> Option<&Press> {
        match &self.event {
            Some(Event::Press(press)) => Some(press),
            _ => None,
        }
    }

    /// What a fresh press means among the controls of every game. The press is not taken.
    pub(super) fn global_action(&self) -> Option<Action> {
        self.keymap.action(GLOBAL_CONTROLS.iter(), self.press().filter(|press| !press.repeat)?)
    }

    fn take_if(&mut self, wanted: bool) -> bool {
        self.event.take_if(|_| wanted).is_some()
    }

    /// Takes a fresh press of `key`.
    pub(crate) fn pressed(&mut self, key: Position) -> bool {
        self.take_if(self.press().is_some_and(|press| press.key() == Some(key) && !press.repeat))
    }

    /// Takes a press or a repeat of `key`.
    pub(crate) fn tapped(&mut self, key: Position) -> bool {
        self.take_if(self.press().is_some_and(|press| press.key() == Some(key)))
    }

    /// Takes a fresh press of Enter or Space.
    pub(crate) fn confirmed(&mut self) -> bool {
        self.pressed(Position::Enter) || self.pressed(Position::Space)
    }

    /// Takes a click inside `area`, and gives its column.
    pub(crate) fn click_in(&mut self, area: Rect) -> Option<i32> {
        let Some(Event::Click(x, y)) = self.event else { return None };
        self.take_if(area.contains(x, y)).then_some(x)
    }

    /// Offers `target` on a touch screen, and takes a tap on it, as -1 or 1.
    pub(crate) fn target(&mut self, target: TouchTarget) -> Option<i32> {
        let (TouchTarget::Hint { label }
        | TouchTarget::Item { label }
        | TouchTarget::Setting { label, .. }) = &target;
        let tap = self.event.take_if(|event| matches!(event, Event::Tap(on, _) if on == label));
        self.output.targets.push(target);
        if let Some(Event::Tap(_, step)) = tap { Some(step.signum()) } else { None }
    }

    /// Takes a turn of the wheel, or an arrow up or down, as -1 or 1.
    pub(crate) fn vertical(&mut self) -> Option<i32> {
        if let Some(Event::Wheel(turn)) = self.event {
            self.event = None;
            return Some(turn);
        }
        self.axis([Position::ArrowUp, Position::KeyW], [Position::ArrowDown, Position::KeyS])
    }

    /// Takes an arrow left or right, as -1 or 1.
    pub(crate) fn horizontal(&mut self) -> Option<i32> {
        self.axis([Position::ArrowLeft, Position::KeyA], [Position::ArrowRight, Position::KeyD])
    }

    fn axis(&mut self, less: [Position; 2], more: [Position; 2]) -> Option<i32> {
        [(less, -1), (more, 1)]
            .into_iter()
            .find_map(|(keys, step)| keys.into_iter().any(|key| self.tapped(key)).then_some(step))
    }
}
