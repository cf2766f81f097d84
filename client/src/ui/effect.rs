//! What the screens ask their shell to do. They do no I/O themselves.

use arcade_protocol::{Password, ServerAddress};

use super::mailbox::{Mailbox, Shared};
use crate::logbook::Logbook;
use crate::settings::Settings;
use crate::sound;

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

/// An address on which friends can reach this computer's server.
#[derive(Clone)]
pub struct Listening {
    /// The address for an invite.
    pub address: ServerAddress,
    /// What the host should know, such as that the usual port was taken.
    pub note: Option<String>,
}
