//! The whole interface as a function of inputs and time.

use std::any::Any;
use std::time::Duration;

use arcade_games::{Dice, Game, Setup};
use arcade_protocol::{Invite, Replay, ServerAddress, Tick};

use super::context::{Move, Screen, Ui, Wishes};
use super::controls::{Does, GLOBAL_CONTROLS};
use super::input::Input;
use super::play::{Launch, Match};
use super::screens::{InvitePrompt, Message, ReplayViewer, Title};
use crate::cabinets::{self, Cabinet};
use crate::draw::Canvas;
use crate::keys::Position;
use crate::profile::Profile;
use crate::session::Transport;
use crate::settings::Volume;
use crate::sound::{Effect, Speaker, Tune};

const FADE_SECONDS: f32 = 0.15;
/// A click this soon after the focus came back is the one that brought it, and chooses nothing.
const REFOCUS_SECONDS: f32 = 0.15;

/// The server inside this program.
pub trait ThisComputer {
    /// Its address on loopback.
    fn address(&self) -> ServerAddress;

    /// Lets friends reach it, or says why they cannot.
    fn open_door(&mut self) -> Result<Door, String>;
}

/// An address on which friends can reach this computer's server.
pub struct Door {
    /// How this computer itself dials it.
    pub address: ServerAddress,
    /// What the host should know, such as that another port had to do.
    pub note: Option<String>,
    /// Dropping it shuts the door.
    pub guard: Box<dyn Any>,
}

/// The first thing that the window shows.
#[non_exhaustive]
pub enum Opening {
    /// The arcade's menu.
    Menu,
    /// A match with every seat at this keyboard.
    Play(Setup),
    /// A duel that waits for a friend.
    Host(Setup),
    /// A friend's duel.
    Join(Invite),
    /// Somebody's match, as a spectator.
    Watch(Invite),
    /// A replay.
    Replay(Box<Replay>),
}

/// What the interface starts with.
pub struct Start {
    /// The player's key and settings.
    pub profile: Profile,
    /// The home server; `None` is this computer.
    pub home: Option<ServerAddress>,
    /// The server inside this program.
    pub computer: Box<dyn ThisComputer>,
    /// The first screen.
    pub opening: Opening,
    /// What went wrong on the way here, to tell before the first screen.
    pub troubles: Vec<String>,
}

/// The stack of screens.
pub struct App {
    screens: Vec<Box<dyn Screen>>,
    ui: Ui,
    /// The last picture of the screen before, and when it began to fade.
    fading: Option<(Vec<u8>, Duration)>,
    /// When the window last got the focus back.
    refocused: Option<Duration>,
    speaker: Option<Speaker>,
    heard: Option<(Option<Tune>, [Volume; 2])>,
}

impl App {
    /// An interface that makes its lines with `transport`. `seed` decides its computer players.
    pub fn new(
        start: Start,
        transport: impl Fn() -> Box<dyn Transport> + 'static,
        seed: u64,
    ) -> Self {
        let mut ui = Ui {
            canvas: Canvas::new(),
            input: None,
            now: Duration::ZERO,
            has_focus: true,
            keymap: Default::default(),
            home: start.home,
            profile: start.profile,
            computer: start.computer,
            transport: Box::new(transport),
            dice: Dice::new(seed),
            toasts: Default::default(),
            wishes: Wishes::default(),
            moves: Vec::new(),
            effects: Vec::new(),
            copied: None,
        };
        ui.apply_settings();
        ui.push(Title::default());
        open(&mut ui, start.opening);
        for trouble in start.troubles.into_iter().rev() {
            ui.push(Message::trouble(trouble));
        }
        let mut app = Self {
            screens: Vec::new(),
            ui,
            fading: None,
            refocused: None,
            speaker: None,
            heard: None,
        };
        app.navigate();
        app.fading = None;
        app
    }

    /// Lets the top screen react to `input`.
    pub fn input(&mut self, input: Input, now: Duration) {
        self.ui.now = now;
        match &input {
            Input::Focus(has_focus) => {
                self.refocused = (*has_focus && !self.ui.has_focus).then_some(now);
                self.ui.has_focus = *has_focus;
            }
            Input::Click(..) if self.is_coming_to_front() => return,
            Input::Press(press) => {
                if let Some((position, symbol)) = press.position.zip(press.symbol) {
                    self.learn_key(position, symbol);
                }
            }
            _ => {}
        }
        self.ui.input = Some(input);
        self.show(false);
        self.react_globally();
        self.ui.input = None;
    }

    /// Notes what the keyboard's layout puts on a key, so that help can name it.
    pub fn learn_key(&mut self, position: Position, symbol: char) {
        self.ui.keymap.learn(position, symbol);
    }

    /// Moves on to `now`, and draws unless the window is hidden.
    pub fn frame(&mut self, now: Duration, is_visible: bool) {
        self.ui.now = now;
        self.screens.iter_mut().for_each(|screen| screen.update(&mut self.ui));
        self.show(is_visible);
        let ui = &mut self.ui;
        self.fading.take_if(|(_, began)| ui.since(*began) >= FADE_SECONDS || !is_visible);
        if let Some((picture, began)) = &self.fading {
            ui.canvas.ghost(picture, 1.0 - ui.since(*began) / FADE_SECONDS);
        }
        ui.wishes.moves |= ui.toasts.draw(&mut ui.canvas, now) | self.fading.is_some();
        self.make_sound();
    }

    /// The picture: rows of red, green, blue and alpha bytes.
    pub fn rgba(&self) -> &[u8] {
        self.ui.canvas.rgba()
    }

    /// The window's title, which says where the player is.
    pub fn title(&self) -> String {
        format!("Arcade - {}", self.ui.wishes.title)
    }

    /// The game that runs on the screen, and its tick: what a player would read off the picture.
    pub fn game(&self) -> Option<(Tick, &Game)> {
        self.screens.last()?.game()
    }

    /// Whether the player has left the last screen.
    pub fn has_quit(&self) -> bool {
        self.screens.is_empty()
    }

    /// Leaves every screen as the window closes. A solo game is kept, to be continued.
    pub fn close(&mut self) {
        self.screens.drain(..).rev().for_each(|mut screen| screen.close());
    }

    pub(crate) fn ui(&mut self) -> &mut Ui {
        &mut self.ui
    }

    pub(crate) fn connect_speaker(&mut self, speaker: Speaker) {
        self.speaker = Some(speaker);
    }

    /// Desktops differ in whether the click or the focus comes first.
    fn is_coming_to_front(&self) -> bool {
        let is_fresh = |then| self.ui.since(then) < REFOCUS_SECONDS;
        !self.ui.has_focus || self.refocused.is_some_and(is_fresh)
    }

    fn show(&mut self, draws: bool) {
        let title = std::mem::take(&mut self.ui.wishes.title);
        self.ui.wishes = Wishes { title, tune: self.ui.wishes.tune, ..Wishes::default() };
        self.ui.canvas.switch(draws);
        if let Some(screen) = self.screens.last_mut() {
            screen.show(&mut self.ui);
        }
        self.navigate();
    }

    fn react_globally(&mut self) {
        let ui = &mut self.ui;
        if ui.pressed(Position::F11) {
            let fullscreen = !ui.settings().fullscreen;
            ui.change_settings(|settings| settings.fullscreen = fullscreen);
        }
        let press = ui.press().filter(|press| !press.repeat && !ui.wishes.takes_keys);
        if press.and_then(|press| ui.keymap.action(GLOBAL_CONTROLS.iter(), press))
            == Some(Does::Mute)
        {
            let muted = !ui.settings().muted;
            ui.change_settings(|settings| settings.muted = muted);
            ui.tell(if muted { "Sound off" } else { "Sound on" });
        }
    }

    fn navigate(&mut self) {
        if self.ui.moves.is_empty() {
            return;
        }
        for step in std::mem::take(&mut self.ui.moves) {
            match step {
                Move::Push(screen) => self.screens.push(screen),
                Move::Pop => drop(self.screens.pop()),
                Move::DropBelow => {
                    drop(self.screens.len().checked_sub(2).map(|i| self.screens.remove(i)))
                }
            }
        }
        self.fading = Some((self.rgba().to_vec(), self.ui.now));
        if let Some(screen) = self.screens.last_mut() {
            screen.appear(&mut self.ui);
        }
    }

    fn make_sound(&mut self) {
        let effects: Vec<Effect> = std::mem::take(&mut self.ui.effects);
        let Some(speaker) = &self.speaker else { return };
        let settings = self.ui.settings();
        let volumes = [settings.music_volume, settings.effects_volume];
        let volumes = if settings.muted { [Volume(0); 2] } else { volumes };
        // A window in the background keeps quiet, unless a match goes on in it.
        let is_attended = self.ui.has_focus || self.ui.wishes.moves;
        let wanted = (self.ui.wishes.tune.filter(|_| is_attended && volumes[0].0 > 0), volumes);
        if self.heard.replace(wanted) != Some(wanted) {
            let [music, effects] =
                volumes.map(|volume| f32::from(volume.0) / f32::from(Volume::MAX));
            speaker.volumes(music, effects);
            speaker.music(wanted.0);
        }
        effects.into_iter().for_each(|effect| speaker.effect(effect));
    }
}

/// Stacks up the screens by which a player would have come to `opening`.
fn open(ui: &mut Ui, opening: Opening) {
    let enter_cabinet = |ui: &mut Ui, setup: &Setup| {
        let cabinet: &Cabinet = cabinets::of(setup);
        ui.push_boxed((cabinet.menu)());
    };
    match opening {
        Opening::Menu => {}
        Opening::Play(setup) => {
            enter_cabinet(ui, &setup);
            ui.push(Match::new(Launch::solo(setup)));
        }
        Opening::Host(setup) => {
            enter_cabinet(ui, &setup);
            ui.push(Match::new(Launch::host(setup)));
        }
        Opening::Join(invite) => InvitePrompt::join().open_with(ui, &invite),
        Opening::Watch(invite) => InvitePrompt::watch().open_with(ui, &invite),
        Opening::Replay(replay) => ui.push(ReplayViewer::new(*replay, None)),
    }
}
