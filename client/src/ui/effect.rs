//! What the screens ask their shell to do. They do no I/O themselves.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use arcade_protocol::{Password, ServerAddress};

use super::Ui;
use crate::logbook::Logbook;
use crate::session::{ConnectionError, DialTarget, Transport, TransportCommand, TransportEvent};
use crate::settings::Settings;
use crate::sound;

/// Memory that a screen shares with the shell. The shell serves it until the screen drops it.
pub(crate) type Shared<T> = Rc<RefCell<T>>;

/// Where friends can reach this computer's server or why they cannot, once the shell has said.
pub(crate) type Port = Shared<Option<Result<Listening, String>>>;

pub(crate) enum Effect {
    Sound(sound::Command),
    /// Puts text on the clipboard.
    Copy(String),
    /// In a browser: leaves the page for this URL.
    Visit(#[cfg_attr(not(target_family = "wasm"), expect(dead_code))] String),
    /// Makes a change to the stored settings, and keeps any that another window has made.
    StoreSettings(Box<dyn Fn(&mut Settings) + Send>),
    /// Stores a replay file under a name that ends in this one.
    StoreReplay(String, Vec<u8>),
    /// Merges these entries into the stored logbook.
    Log(Logbook),
    /// Reads the files of a folder.
    List(&'static Folder, Shared<Option<Vec<StoredFile>>>),
    /// Stores each text under its name, or with none removes that file. It stops at a failure, and says
    /// how it went.
    Store(&'static Folder, Vec<(String, Option<String>)>, Shared<Option<Result<(), String>>>),
    /// Keeps the password of the server that has this socket, and gives it there from now on.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    StorePassword(String, Password),
    /// Gives a session a socket.
    Connect(Shared<Mailbox>),
    /// Lets friends reach this computer's server, and says where, or why they cannot.
    Listen(Port),
}

/// Where a cabinet keeps the levels that the player has made.
pub(crate) struct Folder {
    pub(crate) name: &'static str,
    /// Of one file. A page stores only what the game wrote.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub(crate) max_bytes: usize,
}

impl Folder {
    pub(crate) const MAX_FILES: usize = 200;
}

/// A file of a [`Folder`].
pub(crate) struct StoredFile {
    pub(crate) name: String,
    /// Its text, or why that cannot be had.
    pub(crate) text: Result<String, String>,
}

/// A write to a [`Folder`] that the shell has been asked for.
#[derive(Default)]
pub(crate) struct Write(Shared<Option<Result<(), String>>>);

impl Write {
    /// Stores `text` under `name`, or with none removes that file.
    pub(crate) fn start(&self, ui: &mut Ui, to: &'static Folder, name: &str, text: Option<String>) {
        ui.effects.push(Effect::Store(to, vec![(name.into(), text)], self.0.clone()));
    }

    /// Warns of a failure. True once, when it has worked.
    pub(crate) fn poll(&self, ui: &mut Ui) -> bool {
        self.0.take().is_some_and(|result| result.map_err(|why| ui.warn(why)).is_ok())
    }
}

/// An address on which friends can reach this computer's server.
#[derive(Clone)]
pub struct Listening {
    /// How this computer itself dials it.
    pub address: ServerAddress,
    /// What the host should know, such as that the usual port was taken.
    pub note: Option<String>,
}

/// A session's transport, which the shell connects to a real one.
#[derive(Default)]
pub(crate) struct Mailbox {
    /// Whether the session is with this computer's own server.
    pub(crate) is_local: bool,
    outbox: Vec<TransportCommand>,
    events: VecDeque<TransportEvent>,
    dialled: Option<DialTarget>,
}

impl Mailbox {
    /// Takes a server's demand for its password, as its socket's URL and its reason. The session
    /// then goes on waiting for its connection, until [`Self::redial`] or [`Self::give_up`].
    pub(super) fn take_password_request(&mut self) -> Option<(String, String)> {
        let is_lock = |event: &mut TransportEvent| {
            matches!(event, TransportEvent::Closed(ConnectionError::Locked { .. }))
        };
        match self.events.pop_front_if(is_lock)? {
            TransportEvent::Closed(ConnectionError::Locked { socket, why }) => Some((socket, why)),
            _ => None,
        }
    }

    pub(super) fn redial(&mut self) {
        self.outbox.extend(self.dialled.clone().map(TransportCommand::Dial));
    }

    pub(super) fn give_up(&mut self, why: String) {
        self.events.push_back(TransportEvent::Closed(ConnectionError::Refused(why)));
    }
}

impl Transport for Mailbox {
    fn run(&mut self, command: TransportCommand) {
        if !matches!(command, TransportCommand::Send(_)) {
            self.events.clear();
        }
        if let TransportCommand::Dial(target) = &command {
            self.dialled = Some(target.clone());
        }
        self.outbox.push(command);
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        self.events.pop_front()
    }
}

/// A shell's transports, each with the mailbox that it serves.
#[derive(Default)]
pub(crate) struct Transports(Vec<(Shared<Mailbox>, Box<dyn Transport>)>);

impl Transports {
    pub(crate) fn connect(&mut self, mailbox: Shared<Mailbox>, transport: Box<dyn Transport>) {
        self.0.push((mailbox, transport));
    }

    /// Gives the sessions what has come for them.
    pub(crate) fn deliver(&mut self) {
        for (mailbox, transport) in &mut self.0 {
            mailbox.borrow_mut().events.extend(std::iter::from_fn(|| transport.poll()));
        }
    }

    /// Sends what the sessions have to say, and closes what no screen holds any more.
    pub(crate) fn send(&mut self) {
        self.0.retain_mut(|(mailbox, transport)| {
            mailbox.borrow_mut().outbox.drain(..).for_each(|command| transport.run(command));
            Rc::strong_count(mailbox) > 1
        });
    }
}
