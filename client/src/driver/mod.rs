//! Runs the screens on a desktop: it carries out their effects on sockets and files.
//!
//! The window adds the picture, the speaker and the clipboard. Tests run it with none of them.

mod file_worker;
mod storage;

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{ServerAddress, Timestamp};

use self::file_worker::FileWorker;
use crate::cabinets::{CABINETS, GAME_SCREENS};
use crate::keyring::{self, Keyring};
use crate::logbook::Logbook;
use crate::profile::Profile;
use crate::session::Transport;
use crate::ui::{App, Effect, Event, Listening, Opening, Port, Shared, Transports, Ui};
use crate::{cabinets, profile};

/// The server inside this program.
pub trait LocalServer: Send + Sync {
    /// Its address on loopback.
    fn address(&self) -> ServerAddress;

    /// Lets friends reach it, or says why they cannot. It may block.
    fn listen(&self) -> Result<(Listening, Listener), String>;
}

/// Dropping it stops the listening.
pub type Listener = Box<dyn Any + Send>;

/// What the interface starts with.
pub struct Start {
    profile: Profile,
    logbook: Logbook,
    home: Option<ServerAddress>,
    local: Arc<dyn LocalServer>,
    opening: Opening,
    /// What went wrong on the way here, to show before the first screen.
    pub errors: Vec<String>,
    /// Warnings, such as of settings that were ignored, to show after that.
    pub notes: Vec<String>,
}

impl Start {
    /// Reads the rest of the player's files, so that the screens' thread need not. With no `home`,
    /// the home server is `local`.
    pub fn new(
        profile: Profile,
        home: Option<ServerAddress>,
        local: impl LocalServer + 'static,
        opening: Opening,
    ) -> Self {
        let mut errors = Vec::new();
        let logbook = storage::read_logbook(&profile.folder);
        let logbook = logbook.map_err(|error| errors.push(error.to_string())).unwrap_or_default();
        let notes =
            Vec::from_iter(Profile::unknown_settings(&profile.folder, &cabinets::actions()));
        Self { profile, logbook, home, local: Arc::new(local), opening, errors, notes }
    }

    pub(crate) fn keyring(&self) -> Keyring {
        self.profile.keyring.clone()
    }
}

/// A screen's port, and what has come of opening it.
struct OpenPort {
    port: Port,
    opened: Shared<Option<Result<(Listening, Listener), String>>>,
}

/// The screens, and all that they have asked to have open.
pub struct Driver {
    /// The screens.
    pub app: App,
    local: Arc<dyn LocalServer>,
    new_transport: Box<dyn Fn() -> Box<dyn Transport>>,
    transports: Transports,
    /// Each closes once no screen holds it.
    ports: Vec<OpenPort>,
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
        ui.logbook = start.logbook;
        Self {
            app: App::new(ui, GAME_SCREENS, start.opening, start.errors, start.notes),
            local,
            new_transport: Box::new(new_transport),
            transports: Transports::default(),
            ports: Vec::new(),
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
        for OpenPort { port, opened } in &self.ports {
            let opened = opened.borrow();
            port.replace(
                opened.as_ref().map(|it| it.as_ref().map(|it| it.0.clone()).map_err(String::clone)),
            );
        }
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
                Effect::Listen(port) => {
                    // The port may still be held for a screen that has just gone.
                    self.close_unused();
                    let (local, opened) = (self.local.clone(), Shared::default());
                    self.files.ask(Rc::clone(&opened), move |_| local.listen());
                    self.ports.push(OpenPort { port, opened });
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
        self.ports.retain(|it| Rc::strong_count(&it.port) > 1);
    }
}
