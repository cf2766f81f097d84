//! The processes that share a database. On a data folder each holds a role for as long as it holds
//! that role's lock, which the system takes back however the process ends. A node has a lease instead.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use super::open::lock_file;
use super::{Backend, Membership, POSTGRES, SQLITE};

/// The names of the lock files. Those that several processes can hold end in a number.
const SERVER: &str = "arcade.db.server-";
const TOURNAMENTS: &str = "arcade.db.director";

/// What a process holds by writing its id into a `held_by` column. On a data folder it has an id for
/// each, which is the number of a lock file. A node uses its node id for both.
#[derive(Clone, Copy)]
pub(super) enum Held {
    /// The cut-off games in `saves`.
    Games,
    /// The rooms in `checkpoints`.
    Rooms,
}

impl Held {
    fn lock_name(self) -> &'static str {
        match self {
            Self::Games => "arcade.db.process-",
            Self::Rooms => "arcade.db.keeper-",
        }
    }
}

/// This process. The default is one that is alone, on a database in memory.
#[derive(Debug, Default)]
pub(crate) struct Process {
    node: Option<Arc<Membership>>,
    folder: Option<PathBuf>,
    /// Indexed by [`Held`].
    holder_locks: [OnceLock<(i64, File)>; 2],
    server_lock: OnceLock<File>,
    tournament_lock: OnceLock<File>,
}

impl Process {
    pub(super) fn enter(folder: &Path) -> io::Result<Self> {
        let process = Self { folder: Some(folder.to_owned()), ..Self::default() };
        process.take_holder_id(Held::Games)?;
        Ok(process)
    }

    pub(super) fn of_node(pool: sqlx::AnyPool) -> Self {
        Self { node: Some(Membership::new(pool).into()), ..Self::default() }
    }

    pub(crate) fn node(&self) -> Option<&Arc<Membership>> {
        self.node.as_ref()
    }

    pub(crate) fn backend(&self) -> &'static Backend {
        if self.node.is_some() { &POSTGRES } else { &SQLITE }
    }

    fn take_holder_id(&self, held: Held) -> io::Result<()> {
        if let Some(folder) = &self.folder {
            self.holder_locks[held as usize].set(take_lowest(folder, held.lock_name())?).ok();
        }
        Ok(())
    }

    /// What it writes into `held_by`, or 0 if it has taken no id.
    pub(super) fn holder_id(&self, held: Held) -> i64 {
        match &self.node {
            Some(node) => node.id(),
            None => self.holder_locks[held as usize].get().map_or(0, |(id, _)| *id),
        }
    }

    /// Whether `held_by` names another process, which still runs.
    pub(super) fn is_other(&self, held: Held, held_by: Option<i64>) -> bool {
        let Some(id) = held_by.filter(|&id| id != self.holder_id(held)) else { return false };
        let name = format!("{}{id}", held.lock_name());
        // PostgreSQL clears a node's id from `held_by` as the node goes.
        self.node.is_some() || self.folder.as_ref().is_some_and(|folder| is_held(folder, &name))
    }

    /// Says that this process takes an operator's orders from now on.
    pub(crate) fn serve(&self) -> io::Result<()> {
        if let Some(folder) = &self.folder {
            self.server_lock.set(take_lowest(folder, SERVER)?.1).ok();
        }
        Ok(())
    }

    /// Gives this process an id under which to hold rooms. Tools take none, so that they cannot
    /// pass for a server that has crashed.
    pub(crate) fn hold_rooms(&self) -> io::Result<()> {
        self.take_holder_id(Held::Rooms)
    }

    /// How many processes [serve](Self::serve).
    pub(super) fn servers(&self) -> io::Result<usize> {
        let Some(folder) = &self.folder else { return Ok(0) };
        let names =
            fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        Ok(names.filter(|name| name.starts_with(SERVER) && is_held(folder, name)).count())
    }

    /// Whether this is the one process that holds the rooms of tournaments. On a data folder, it is if it
    /// asks first.
    pub(crate) fn runs_tournaments(&self) -> bool {
        if let Some(node) = self.node() {
            return node.is_oldest.load(Ordering::Relaxed);
        }
        let Some(folder) = self.folder.as_ref().filter(|_| self.tournament_lock.get().is_none())
        else {
            return true;
        };
        let file = lock_file(folder, TOURNAMENTS).ok().filter(|file| file.try_lock().is_ok());
        file.is_some_and(|file| self.tournament_lock.set(file).is_ok())
    }

    /// Whether its players can reach those rooms.
    pub(crate) fn offers_tournaments(&self) -> bool {
        self.node.is_some() || self.runs_tournaments()
    }

    /// Gives up the roles of a server.
    pub(super) fn retire(&self) {
        for file in self.server_lock.get().into_iter().chain(self.tournament_lock.get()) {
            file.unlock().ok();
        }
    }
}

fn take_lowest(folder: &Path, role: &str) -> io::Result<(i64, File)> {
    let mut number = 1;
    loop {
        let file = lock_file(folder, &format!("{role}{number}"))?;
        match file.try_lock() {
            Ok(()) => return Ok((number, file)),
            Err(TryLockError::WouldBlock) => number += 1,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

fn is_held(folder: &Path, name: &str) -> bool {
    let file = lock_file(folder, name);
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
