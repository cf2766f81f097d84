//! Who may come in: the password of a private server, the bans in force, and the word list.

mod blocklist;
mod password;
pub(crate) mod proxy;
mod words;

use std::sync::{Arc, Mutex, MutexGuard};

use arcade_protocol::Password;
use arcade_rooms::{Limit, Peer, Rate};

use self::blocklist::Blocklist;
pub(crate) use self::blocklist::{Ban, ERASED};
pub(crate) use self::password::{AuthError, PasswordGate};
pub use self::proxy::{AddressRange, AddressRangeError};
pub use self::words::{BlockedWords, WordsError};
use crate::runtime::Runtime;
use crate::store::{Reader, StoreError};
use crate::{Config, lock};

pub(crate) struct Access {
    /// Of a private server.
    pub(crate) gate: Option<PasswordGate>,
    blocklist: Mutex<Blocklist>,
    runtime: Arc<Runtime>,
}

impl Access {
    pub(crate) fn new(config: &Config, salt: [u8; 32], runtime: Arc<Runtime>) -> Self {
        let guesses = Rate::per_minute(config.limits.password_guesses_per_minute);
        let gate = config.password.as_ref().map(|it| PasswordGate::new(it, salt, guesses));
        Self { gate, blocklist: Mutex::default(), runtime }
    }

    /// It must not be taken while the hub is locked.
    pub(crate) fn blocklist(&self) -> MutexGuard<'_, Blocklist> {
        lock(&self.blocklist)
    }

    /// Checks the password of a private server, and counts a wrong one.
    pub(crate) fn check_password(&self, peer: Peer, typed: Option<&str>) -> Result<(), AuthError> {
        let Some(gate) = &self.gate else { return Ok(()) };
        gate.check(peer, typed, self.runtime.clock.now()).inspect_err(|&error| match error {
            AuthError::TooManyGuesses => _ = self.runtime.log.reached(peer, Limit::Passwords),
            AuthError::Wrong => self.runtime.log.reject(peer, "password", error.reason()),
            AuthError::Missing => {}
        })
    }

    /// The password's hash, which a client that was let in shows to other nodes in its place.
    pub(crate) fn pass(&self) -> Option<Password> {
        self.gate.as_ref()?.pass.to_hex().parse().ok()
    }

    /// Reads the bans, renamings and erasures, and acts on any new one.
    pub(crate) async fn reload(&self, reader: Reader) -> Result<(), StoreError> {
        let (bans, erasures) = (reader.bans().await?, reader.erasures().await?);
        let mut blocklist = self.blocklist();
        if (&blocklist.bans, &blocklist.erasures) != (&bans, &erasures) {
            *blocklist = Blocklist::new(bans, erasures);
            self.runtime.with_hub(|hub| blocklist.enforce(hub));
        }
        Ok(())
    }
}
