//! What the screens ask their shell to do. They do no I/O themselves.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use arcade_protocol::ServerAddress;

use crate::session::{LineCommand, LineEvent, Transport};
use crate::settings::{Settings, Volume};
use crate::sound::{Sound, Tune};

/// Memory that a screen shares with the shell. The shell serves it until the screen drops it.
pub(crate) type Shared<T> = Rc<RefCell<T>>;

pub(crate) enum Effect {
    Play(Sound),
    /// Changes the tune, and the volumes of music and of sounds.
    Music(Option<Tune>, [Volume; 2]),
    /// Puts text on the clipboard.
    Copy(String),
    /// Makes a change to the stored settings, and keeps any that another window has made.
    StoreSettings(Box<dyn Fn(&mut Settings) + Send>),
    /// Stores a replay file under a name that ends in this one.
    StoreReplay(String, Vec<u8>),
    /// Gives a session a socket.
    Connect(Shared<Mailbox>),
    /// Lets friends reach this computer's server, and says where, or why they cannot.
    Listen(Shared<Option<Result<Listening, String>>>),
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
    pub(crate) commands: Vec<LineCommand>,
    pub(crate) events: VecDeque<LineEvent>,
}

impl Transport for Mailbox {
    fn run(&mut self, command: LineCommand) {
        if !matches!(command, LineCommand::Send(_)) {
            self.events.clear();
        }
        self.commands.push(command);
    }

    fn poll(&mut self) -> Option<LineEvent> {
        self.events.pop_front()
    }
}
