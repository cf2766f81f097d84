//! Runs the screens on a desktop: it carries out their effects on sockets and files.
//!
//! The window adds the picture, the speaker and the clipboard. Tests run it with none of them.

mod file_worker;
mod storage;

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{ServerAddress, Timestamp};

use self::file_worker::FileWorker;
use crate::cabinets::{self, CABINETS};
use crate::keyring::{self, Keyring};
use crate::profile::{self, Profile};
use crate::session::Transport;
use crate::ui::{App, Effect, Event, Listening, Opening, Transports, Ui};

/// The server inside this program.
pub trait LocalServer {
    /// Its address on loopback.
    fn address(&self) -> ServerAddress;

    /// Lets friends reach it, or says why they cannot.
    fn listen(&mut self) -> Result<(Listening, Listener), String>;
}

/// Dropping it stops the listening.
pub type Listener = Box<dyn Any>;

/// What the interface starts with.
pub struct Start {
    /// The player's key and settings.
    pub profile: Profile,
    /// The home server; `None` is this computer.
    pub home: Option<ServerAddress>,
    /// The server inside this program.
    pub local: Box<dyn LocalServer>,
    /// The first screen.
    pub opening: Opening,
    /// What went wrong on the way here, to show before the first screen.
    pub errors: Vec<String>,
    /// Warnings, such as of settings that were ignored, to show after that.
    pub notes: Vec<String>,
}

/// The screens, and all that they have asked to have open.
pub struct Driver {
    /// The screens.
    pub app: App,
    local: Box<dyn LocalServer>,
    new_transport: Box<dyn Fn() -> Box<dyn Transport>>,
    transports: Transports,
    /// Each with the answer that it shares with its screen. It closes once the screen drops that.
    listeners: Vec<(Rc<dyn Any>, Listener)>,
    files: FileWorker,
    keyring: Keyring,
    /// The effects that only a window can carry out.
    pub(crate) for_window: Vec<Effect>,
}

impl Driver {
    /// Screens whose sessions run on what `new_transport` makes. `seed` decides their computer
    /// players.
    pub fn new(
        start: Start,
        new_transport: impl Fn() -> Box<dyn Transport> + 'static,
        seed: u64,
    ) -> Self {
        let Start { profile: Profile { folder, identity, settings, keyring }, home, local, .. } =
            start;
        let mut ui = Ui::new(CABINETS, identity, settings, local.address(), home, seed);
        let (mut notes, mut errors) = (start.notes, start.errors);
        let logbook = storage::read_logbook(&folder);
        ui.logbook = logbook.map_err(|error| errors.push(error.to_string())).unwrap_or_default();
        notes.extend(Profile::unknown_settings(&folder, &cabinets::actions()));
        Self {
            app: App::new(ui, start.opening, errors, notes),
            local,
            new_transport: Box::new(new_transport),
            transports: Transports::default(),
            listeners: Vec::new(),
            files: FileWorker::start(folder),
            keyring,
            for_window: Vec::new(),
        }
    }

    /// Lets the top screen react to `event`.
    pub fn event(&mut self, event: Event, now: Duration) {
        self.app.event(event, now);
        self.carry_out_effects();
    }

    /// Moves on to `now`, and draws unless the window is hidden.
    pub fn frame(&mut self, now: Duration, is_visible: bool) {
        self.for_window.clear();
        self.transports.deliver();
        self.files.errors().for_each(|error| self.app.ui.warn(error.to_string()));
        self.files.deliver();
        self.app.frame(now, is_visible);
        self.carry_out_effects();
        self.app.ui.output.is_animating |= self.files.is_awaited();
    }

    /// Leaves every screen as the window closes. A solo game is kept, to be continued.
    pub fn close(&mut self) {
        self.app.close();
        self.carry_out_effects();
    }

    /// The text that the screens have put on the clipboard since the last frame.
    pub fn copied(&self) -> Option<&str> {
        self.for_window
            .iter()
            .find_map(|it| if let Effect::Copy(text) = it { Some(&**text) } else { None })
    }

    /// Waits until every file that the screens have asked for is written.
    pub fn wait_for_files(&mut self) {
        self.files.wait();
    }

    fn carry_out_effects(&mut self) {
        for effect in std::mem::take(&mut self.app.ui.effects) {
            match effect {
                Effect::StoreSettings(change) => {
                    self.files.run(move |folder| profile::change_settings(folder, change));
                }
                Effect::StoreReplay(name, file) => {
                    let name = format!("{}-{name}", Timestamp::now().date());
                    self.files.run(move |folder| profile::store_replay(folder, &name, &file));
                }
                Effect::StorePassword(socket, password) => {
                    self.keyring.set(socket.clone(), password.clone());
                    self.files.run(move |folder| keyring::store(folder, socket, password));
                }
                Effect::Log(entries) => self.files.run(move |data| storage::log(data, &entries)),
                Effect::List(folder, answer) => {
                    self.files.ask(answer, move |data| storage::list(data, folder));
                }
                Effect::Store(folder, files, answer) => self.files.ask(answer, move |data| {
                    files.into_iter().try_for_each(|(name, text)| {
                        let path = data.join(folder.name).join(name);
                        storage::store(&path, text.as_deref()).map_err(|error| error.to_string())
                    })
                }),
                Effect::Connect(mailbox) => {
                    self.transports.connect(mailbox, (self.new_transport)())
                }
                Effect::Listen(answer) => {
                    // The port may still be held for a screen that has just gone.
                    self.close_unused();
                    let listening = self.local.listen().map(|(listening, listener)| {
                        self.listeners.push((answer.clone(), listener));
                        listening
                    });
                    answer.replace(Some(listening));
                }
                Effect::Sound(_) | Effect::Copy(_) | Effect::Visit(_) => {
                    self.for_window.push(effect)
                }
            }
        }
        self.close_unused();
    }

    /// Sends what the sessions have to say, and closes what no screen holds any more.
    fn close_unused(&mut self) {
        self.transports.send();
        self.listeners.retain(|(answer, _)| Rc::strong_count(answer) > 1);
    }
}
