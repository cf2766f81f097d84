//! The passwords of private servers. Each is filed under the one socket that it was entered for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arcade_protocol::v2::Password;
use arcade_protocol::{ServerAddress, codec};

use crate::profile::{ProfileError, read_text};

const FILE: &str = "passwords.json";

/// By the socket's URL, which has the scheme, the host, the port and the folder.
type Passwords = BTreeMap<String, Password>;

/// Clones share their passwords.
#[derive(Clone, Default)]
pub struct Keyring(Arc<Mutex<Passwords>>);

impl Keyring {
    /// Those that are stored in a data folder.
    pub fn open(folder: &Path) -> Result<Self, ProfileError> {
        Ok(Self(Mutex::new(read(folder)?).into()))
    }

    /// Takes `password` for `server`, on each port that its address may mean. It is not stored.
    pub fn lend(&self, server: &ServerAddress, password: &Password) {
        server
            .ports()
            .into_iter()
            .for_each(|port| self.set(server.socket_url(port), password.clone()));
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

fn read(folder: &Path) -> Result<Passwords, ProfileError> {
    let path = folder.join(FILE);
    let text = if path.exists() { read_text(&path) } else { Ok("{}".into()) };
    let passwords =
        text.and_then(|text| codec::decode_explained(&text).map_err(|it| it.to_string()));
    passwords.map_err(|cause| ProfileError::Read(path, cause))
}

/// Adds to the stored ones, which may hold another window's.
#[cfg(feature = "window")]
pub(crate) fn store(folder: &Path, socket: String, password: Password) -> Result<(), ProfileError> {
    let (mut passwords, path) = (read(folder)?, folder.join(FILE));
    passwords.insert(socket, password);
    crate::profile::replace(&path, codec::encode_json(&passwords).as_bytes())
        .map_err(|it| ProfileError::Write(path, it))
}
