//! The processes that share a data folder. Each has a number for as long as it holds that number's
//! lock, which the system takes back however the process ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::open::lock_file;

/// This process. The default is one that is alone, on a database in memory.
#[derive(Debug, Default)]
pub(super) struct Process {
    /// From 1 in a folder.
    pub(super) number: i64,
    lock: Option<(PathBuf, File)>,
}

impl Process {
    /// Takes the lowest number that is free in `folder`.
    pub(super) fn enter(folder: &Path) -> io::Result<Self> {
        let mut number = 1;
        loop {
            let file = file_of(folder, number)?;
            match file.try_lock() {
                Ok(()) => return Ok(Self { number, lock: Some((folder.to_owned(), file)) }),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    /// Whether `number` is that of another process, and it still runs.
    pub(super) fn is_other(&self, number: Option<i64>) -> bool {
        let other = self.lock.as_ref().zip(number.filter(|&number| number != self.number));
        let file = other.and_then(|((folder, _), number)| file_of(folder, number).ok());
        file.is_some_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

fn file_of(folder: &Path, number: i64) -> io::Result<File> {
    lock_file(folder, &format!("arcade.db.process-{number}"))
}
