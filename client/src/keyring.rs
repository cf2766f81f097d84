//! The passwords of private servers. Each is filed under the one socket that it was entered for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arcade_protocol::{Password, ServerAddress};

use crate::profile::{ProfileError, read_json};

const FILE: &str = "passwords.json";

/// By the socket's URL, which has the scheme, the host, the port and the folder.
type Passwords = BTreeMap<String, Password>;

/// Clones share their passwords.
#[derive(Clone, Default)]
pub struct Keyring(Arc<Mutex<Passwords>>);

impl Keyring {
    /// Those that are stored in a data folder.
    pub fn open(folder: &Path) -> Result<Self, ProfileError> {
        Ok(Self(Mutex::new(read_json(&folder.join(FILE))?).into()))
    }

    /// Takes `password` for `server`, on each port that its address may mean. It is not stored.
    pub fn lend(&self, server: &ServerAddress, password: &Password) {
        for port in server.ports() {
            self.set(server.socket_url(port), password.clone());
        }
    }

    pub(crate) fn set(&self, socket: String, password: Password) {
        self.passwords().insert(socket, password);
    }

    pub(crate) fn get(&self, socket: &str) -> Option<Password> {
        self.passwords().get(socket).cloned()
    }

    fn passwords(&self) -> MutexGuard<'_, Passwords> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Adds to the stored ones, which may hold another window's.
#[cfg(feature = "window")]
pub(crate) fn store(folder: &Path, socket: String, password: Password) -> Result<(), ProfileError> {
    let add = |passwords: &mut Passwords| _ = passwords.insert(socket, password);
    crate::profile::update_json(&folder.join(FILE), add)
}
