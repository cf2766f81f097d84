//! The processes that share a database. On a data folder each holds a role for as long as it holds
//! that role's lock, which the system takes back however the process ends. A node has a lease instead.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use super::Membership;
use super::open::lock_file;

/// The names of the locks. Those that several can hold end in a number.
const PROCESS: &str = "arcade.db.process-";
const SERVER: &str = "arcade.db.server-";
const KEEPER: &str = "arcade.db.keeper-";
const DIRECTOR: &str = "arcade.db.director";

/// This process. The default is one that is alone, on a database in memory.
#[derive(Debug, Default)]
pub(crate) struct Process {
    /// From 1 in a folder.
    number: i64,
    node: Option<Arc<Membership>>,
    lock: Option<(PathBuf, File)>,
    server: OnceLock<File>,
    keeper: OnceLock<(i64, File)>,
    director: OnceLock<File>,
}

impl Process {
    pub(super) fn enter(folder: &Path) -> io::Result<Self> {
        let (number, file) = take_lowest(folder, PROCESS)?;
        Ok(Self { number, lock: Some((folder.to_owned(), file)), ..Self::default() })
    }

    pub(super) fn of_node(pool: sqlx::AnyPool) -> Self {
        Self { node: Some(Membership::new(pool).into()), ..Self::default() }
    }

    pub(crate) fn node(&self) -> Option<&Arc<Membership>> {
        self.node.as_ref()
    }

    /// What it holds cut-off games under.
    pub(super) fn number(&self) -> i64 {
        self.node().map_or(self.number, |node| node.id())
    }

    fn folder(&self) -> Option<&Path> {
        self.lock.as_ref().map(|(folder, _)| folder.as_path())
    }

    /// Whether `number` is that of another process, and it still runs.
    pub(super) fn is_other(&self, number: Option<i64>) -> bool {
        let Some(number) = number.filter(|&number| number != self.number()) else { return false };
        // The database forgets a node's number as the node goes.
        self.node.is_some()
            || self.folder().is_some_and(|it| is_held(it, &format!("{PROCESS}{number}")))
    }

    /// Says that this process takes an operator's orders from now on.
    pub(crate) fn serve(&self) -> io::Result<()> {
        if let Some(folder) = self.folder() {
            self.server.set(take_lowest(folder, SERVER)?.1).ok();
        }
        Ok(())
    }

    /// Gives this process a number under which to hold rooms. Tools take none, so that they cannot
    /// pass for a server that has crashed.
    pub(crate) fn hold_rooms(&self) -> io::Result<()> {
        if let Some(folder) = self.folder() {
            self.keeper.set(take_lowest(folder, KEEPER)?).ok();
        }
        Ok(())
    }

    /// That number.
    pub(super) fn keeper(&self) -> i64 {
        self.keeper.get().map_or(self.node().map_or(0, |node| node.id()), |(number, _)| *number)
    }

    /// Whether another process has that `number`, and still runs.
    pub(super) fn is_other_keeper(&self, number: i64) -> bool {
        let folder = self.folder().filter(|_| number != self.keeper());
        folder.is_some_and(|folder| is_held(folder, &format!("{KEEPER}{number}")))
    }

    /// How many processes [serve](Self::serve).
    pub(super) fn servers(&self) -> io::Result<usize> {
        let Some(folder) = self.folder() else { return Ok(0) };
        let names =
            fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        Ok(names.filter(|name| name.starts_with(SERVER) && is_held(folder, name)).count())
    }

    /// Whether this is the one process that holds the rooms of tournaments. On a data folder, it is if it
    /// asks first.
    pub(crate) fn directs(&self) -> bool {
        if let Some(node) = self.node() {
            return node.directs.load(Ordering::Relaxed);
        }
        let Some(folder) = self.folder().filter(|_| self.director.get().is_none()) else {
            return true;
        };
        let file = lock_file(folder, DIRECTOR).ok().filter(|file| file.try_lock().is_ok());
        file.is_some_and(|file| self.director.set(file).is_ok())
    }

    /// Whether its players can reach those rooms.
    pub(crate) fn offers_tournaments(&self) -> bool {
        self.node.is_some() || self.directs()
    }

    /// Gives up the roles of a server.
    pub(super) fn retire(&self) {
        self.server.get().into_iter().chain(self.director.get()).for_each(|file| _ = file.unlock());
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
