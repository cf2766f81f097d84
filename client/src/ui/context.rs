//! What a screen is, and all that it can use.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;

use arcade_games::{Dice, Game};
use arcade_protocol::{Identity, ServerAddress, Tick, Tournament};

use super::bookmark::Bookmark;
use super::cabinet::{Cabinet, Cabinets};
use super::controls::Keymap;
use super::effect::{Effect, Listening, Port};
use super::event::{Device, Event};
use super::pad::Pad;
use super::query::Query;
use super::question::OpenQuestion;
use super::requests::TypedRequest;
use super::route::Route;
use super::scene::Scene;
use super::server::{Server, server_name};
use super::tournaments::OwnTournaments;
use crate::draw::{Canvas, Color, Hues, Role};
use crate::logbook::Logbook;
use crate::session::{Credentials, Session};
use crate::settings::Settings;
use crate::sound::{Command, Sound, Tune};
use crate::ui::sounds;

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
    fn game(&self) -> Option<(Tick, Game)> {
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
    Go(Route),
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
    pub(crate) can_be_fullscreen: bool,
    pub(crate) device: Device,
    pub(crate) keymap: Keymap,
    /// The home server; `None` is this computer.
    pub(crate) home: Option<ServerAddress>,
    /// This computer's server.
    local: ServerAddress,
    /// Each that a screen has used.
    pub(super) servers: Vec<Rc<Server>>,
    /// Without one the player is a guest, who can neither save nor be ranked.
    pub(crate) identity: Option<Identity>,
    settings: Settings,
    /// [`Self::log`] adds to it.
    pub(crate) logbook: Logbook,
    pub(crate) cabinets: Cabinets,
    /// Seeds for computer players and decoration.
    pub(crate) dice: Dice,
    /// For the app to take.
    pub(super) toasts: Vec<Toast>,
    pub(crate) output: Output,
    pub(super) question: Option<OpenQuestion>,
    pub(super) tournaments: OwnTournaments,
    /// This computer's port for friends, while anything holds it.
    listening: Weak<RefCell<Option<Result<Listening, String>>>>,
    pub(super) navigations: VecDeque<Navigation>,
    /// For the shell to take.
    pub(crate) effects: Vec<Effect>,
}

/// What the shown screen wants of the window. It says so anew each time that it is shown.
#[derive(Default)]
pub(crate) struct Output {
    /// The window's title, after "Arcade - ".
    pub(crate) title: String,
    pub(crate) tune: Option<Tune>,

    /// The game's controls, while it is being steered.
    pub(crate) pad: Option<&'static Pad>,
    /// The column at which the hints of the bar end.
    pub(crate) hints_end: i32,
    /// The columns on the left that a dialog keeps clear of.
    pub(crate) taken_columns: i32,
    /// Whether the screen takes every key for itself, the mute key too.
    pub(crate) takes_keys: bool,
    /// Whether the player is in a room, where a phone should not go to sleep.
    pub(crate) keeps_awake: bool,
    /// Whether the picture moves, so that it needs every frame.
    pub(crate) is_animating: bool,
}

/// Short news, which shows for `seconds` and for as long again as it takes to read.
#[derive(PartialEq)]
pub(crate) struct Toast {
    pub(super) text: String,
    pub(super) color: Color,
    pub(super) seconds: f32,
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
            local,
            servers: Vec::new(),
            can_be_fullscreen: true,
            identity,
            settings,
            cabinets,
            dice: Dice::new(seed),
            logbook: Logbook::default(),
            toasts: Vec::new(),
            output: Output::default(),
            question: None,
            tournaments: OwnTournaments::default(),
            listening: Weak::new(),
            navigations: VecDeque::new(),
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
        server_name(self.home.as_ref())
    }

    /// The session with the server at `address`. `None` is this computer.
    pub(crate) fn server(&mut self, address: Option<ServerAddress>) -> Rc<Server> {
        let site = |address: &Option<ServerAddress>| address.as_ref().map(ServerAddress::site_url);
        if let Some(known) = self.servers.iter().find(|it| site(&it.address) == site(&address)) {
            return known.clone();
        }
        let (identity, nickname) = (self.identity.clone(), self.settings.nickname.clone());
        let dialled = address.as_ref().unwrap_or(&self.local).clone();
        let session = Session::new(dialled, Credentials { identity, nickname, bot: false });
        let server = Rc::new(Server::new(address, session));
        self.effects.push(Effect::Connect(server.mailbox.clone()));
        self.servers.push(server.clone());
        server
    }

    pub(crate) fn home_server(&mut self) -> Rc<Server> {
        self.server(self.home.clone())
    }

    /// Asks the home server.
    pub(crate) fn ask<T: 'static>(&mut self, request: TypedRequest<T>) -> Query<T> {
        self.home_server().ask(request)
    }

    pub(super) fn flush_servers(&self) {
        self.servers.iter().for_each(|server| server.flush(self.now, &self.settings.nickname));
    }

    /// Has the player taken to their matches of `tournament`, if it is open and they are in it.
    pub(crate) fn follow_tournament(&mut self, server: &Rc<Server>, tournament: &Tournament) {
        if !tournament.progress.is_open() {
            return;
        }
        if server.address.is_none() && self.tournaments.port.is_none() {
            self.tournaments.port = Some(self.listen());
        }
        if tournament.own.is_some() {
            self.tournaments.follow(server, tournament.id);
        }
    }

    /// A scene that shows `game` as it stands, with nobody at the keyboard.
    pub(crate) fn scene<'a>(&self, previous: &'a Game, game: &'a Game, clock: f32) -> Scene<'a> {
        let plain = Scene::plain(previous, game, clock);
        Scene { is_calm: self.settings.reduce_flashing, hues: self.hues(), ..plain }
    }

    /// [`Canvas::block`] for drawing that needs more than the canvas.
    pub(crate) fn block<T>(&mut self, role: Role, draw: impl FnOnce(&mut Self) -> T) -> T {
        let has_opened = self.canvas.content.open(role);
        let result = draw(self);
        if has_opened {
            self.canvas.content.close();
        }
        result
    }

    pub(crate) fn sound(&mut self, sound: Sound) {
        let is_same = |effect: &Effect| matches!(effect, Effect::Sound(Command::Effect(same)) if *same == sound);
        if !self.effects.iter().any(is_same) {
            self.effects.push(Effect::Sound(Command::Effect(sound)));
        }
    }

    pub(crate) fn tell(&mut self, news: impl Into<String>) {
        self.toasts.push(Toast {
            text: news.into(),
            color: self.hues().cyan,
            seconds: TOAST_SECONDS,
        });
    }

    pub(crate) fn warn(&mut self, error: impl Into<String>) {
        self.toasts.push(Toast {
            text: error.into(),
            color: self.hues().red,
            seconds: TOAST_SECONDS,
        });
        self.sound(sounds::REFUSE);
    }

    pub(super) fn announce(&mut self, text: &str) {
        let text = format!("Announcement: {text}");
        self.toasts.push(Toast { text, color: self.hues().gold, seconds: ANNOUNCEMENT_SECONDS });
        self.sound(sounds::DOORBELL);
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
        self.navigations.push_back(Navigation::Push(screen));
    }

    pub(crate) fn go(&mut self, route: Route) {
        self.navigations.push_back(Navigation::Go(route));
    }

    /// Closes the top screen. Closing the last one ends the program.
    pub(crate) fn pop(&mut self) {
        self.navigations.push_back(Navigation::Pop);
    }

    pub(crate) fn replace(&mut self, screen: impl Screen + 'static) {
        self.pop();
        self.push(screen);
    }

    pub(crate) fn drop_screen_below(&mut self) {
        self.navigations.push_back(Navigation::DropBelow);
    }
}
