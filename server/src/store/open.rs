//! Opening and migrating the SQLite database in a data folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::MigrateError;
use sqlx::{AnyPool, ConnectOptions, Connection, Executor};

use super::backup::reading;
use super::{Folder, Process, Spool, Store, cause};

pub(super) const DATABASE_FILE: &str = "arcade.db";
/// Every process that has the database open holds a shared lock on this file.
pub(super) const IN_USE_FILE: &str = "arcade.db.in-use";
/// Held alone while migrating, which sqlx does not guard for SQLite.
const MIGRATING_FILE: &str = "arcade.db.migrating";
pub(super) const READERS: usize = 2;
/// How long a statement waits for another process's lock before the player is told.
const READING: &str = "PRAGMA busy_timeout = 2000";
/// What is erased must not linger in free space, where `FAST` would skip the pages that are freed
/// whole. Checkpoints would fill any cache with pages that the system keeps anyway.
const WRITING: &str = "PRAGMA busy_timeout = 2000; PRAGMA synchronous = FULL;
                       PRAGMA secure_delete = ON; PRAGMA cache_size = 64";
#[cfg(unix)]
const PRIVATE: u32 = 0o600;
const SQLITE_CORRUPT: i32 = 11;
const SQLITE_NOTADB: i32 = 26;

/// Why a database cannot be opened. In every case the file is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The data folder cannot be made or written.
    #[error("The data folder {} cannot be written: {}. Choose another with --data-dir.", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    /// A later release has migrated the database.
    #[error("The database {} is from a newer release of Arcade. Update Arcade, or choose another folder with --data-dir.", .0.display())]
    Newer(PathBuf),
    /// The file is no database, or a broken one.
    #[error("The database {} is damaged ({}), and was left as it is. Restore a backup, or move the file away.", .0.display(), .1)]
    Damaged(PathBuf, String),
    /// Anything else.
    #[error("The database {} cannot be opened: {}.", .0.display(), .1)]
    Other(PathBuf, String),
}

impl OpenError {
    fn of(path: &Path, error: MigrateError) -> Self {
        let path = path.to_owned();
        match error {
            MigrateError::VersionMissing(_) => Self::Newer(path),
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
                let code = error.as_database_error().and_then(|e| e.code()?.parse::<i32>().ok());
                // The low byte of an extended result code is the primary one.
                match code.map(|code| code & 0xFF) {
                    Some(SQLITE_CORRUPT | SQLITE_NOTADB) => Self::Damaged(path, cause(&error)),
                    _ => Self::Other(path, cause(&error)),
                }
            }
            other => Self::Other(path, other.to_string()),
        }
    }
}

impl Store {
    /// Opens the database in `folder`, making or migrating it as needed. Other processes may have
    /// it open too.
    pub async fn open(folder: &Path) -> Result<Self, OpenError> {
        let owned = folder.to_owned();
        let (entered, _migrating) = (super::spool::blocking(move || enter(&owned)).await)
            .map_err(|error| OpenError::Folder(folder.to_owned(), error))?;
        let path = folder.join(DATABASE_FILE);
        check_for_damage(&path).await?;
        let open = async {
            let writer = migrated(&url(&path, "rwc")).await?;
            let readers = opened_readers(&url(&path, "ro")).await?;
            Ok(Self::new(writer, readers, entered).await?)
        };
        open.await.map_err(|error| OpenError::of(&path, error))
    }

    /// An empty database that lasts as long as the store.
    pub async fn in_memory() -> Result<Self, OpenError> {
        let open = async {
            let writer = migrated("sqlite::memory:").await?;
            Ok(Self::new(writer.clone(), writer, Folder::default()).await?)
        };
        open.await.map_err(|error| OpenError::of("in memory".as_ref(), error))
    }
}

pub(super) fn url(database: &Path, mode: &str) -> String {
    let name = percent_encode(database.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    format!("sqlite:{name}?mode={mode}")
}

/// Also gives the lock under which to migrate.
fn enter(folder: &Path) -> io::Result<(Folder, File)> {
    let (_in_use, migrating) = (Some(share(folder)?), lock_file(folder, MIGRATING_FILE)?);
    migrating.lock()?;
    keep_private(folder)?;
    let (spool, process) = (Spool::open(folder, false)?, Process::enter(folder)?);
    Ok((Folder { spool, process, _in_use, ..Folder::default() }, migrating))
}

/// Marks the database as in use for as long as the file is open.
pub(super) fn share(folder: &Path) -> io::Result<File> {
    let in_use = lock_file(folder, IN_USE_FILE)?;
    in_use.lock_shared()?;
    Ok(in_use)
}

/// Turns that shared lock into an exclusive one.
pub(super) fn lock_exclusively(in_use: &File) -> Result<(), TryLockError> {
    in_use.unlock().map_err(TryLockError::Error)?;
    in_use.try_lock()
}

pub(super) fn lock_file(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    private().read(true).create(true).truncate(false).open(folder.join(name))
}

pub(super) fn ignoring<T>(kind: io::ErrorKind, result: io::Result<T>) -> io::Result<()> {
    result.map(drop).or_else(|error| if error.kind() == kind { Ok(()) } else { Err(error) })
}

/// Options to write a file that, if they make it, only its owner can read.
fn private() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, PRIVATE);
    options.write(true);
    options
}

/// Makes the database, whose mode SQLite gives to its side files, and makes those of version 0.1.0
/// private. None that exists is opened: closing it again would drop this process's locks on it.
fn keep_private(folder: &Path) -> io::Result<()> {
    let created = private().create_new(true).open(folder.join(DATABASE_FILE));
    ignoring(io::ErrorKind::AlreadyExists, created)?;
    #[cfg(unix)]
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        use std::os::unix::fs::PermissionsExt;
        let is_ours =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DATABASE_FILE));
        let file = path.metadata().ok().filter(|it| is_ours && it.is_file());
        if let Some(mode) = file.map(|it| it.permissions().mode())
            && mode & 0o077 != 0
            && let Err(error) =
                fs::set_permissions(&path, fs::Permissions::from_mode(mode & PRIVATE))
        {
            tracing::warn!(%error, file = %path.display(), "others can read this file");
        }
    }
    Ok(())
}

/// Looks for damage before anything is written. Any other failure, such as there being no file
/// yet, is left to the connection that does the work.
pub(super) async fn check_for_damage(path: &Path) -> Result<(), OpenError> {
    match first_fault(path).await.map_err(|error| OpenError::of(path, error.into())) {
        Ok(Some(fault)) => Err(OpenError::Damaged(path.to_owned(), fault)),
        Err(damaged @ OpenError::Damaged(..)) => Err(damaged),
        _ => Ok(()),
    }
}

/// Reads the whole database, without changing it.
pub(super) async fn first_fault(path: &Path) -> sqlx::Result<Option<String>> {
    let mut db = reading(path).connect().await?;
    let verdict = sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&mut db).await;
    let verdict: String = db.close().await.and(verdict)?;
    // SQLite may put a heading line before the first fault.
    Ok(verdict.lines().last().filter(|&line| line != "ok").map(arcade_protocol::printable))
}

/// Readers that have their files open already.
async fn opened_readers(url: &str) -> sqlx::Result<AnyPool> {
    let readers = pool(READERS, READING).connect_lazy(url)?;
    let mut opened = Vec::new();
    for _ in 0..READERS {
        let mut reader = readers.acquire().await?;
        sqlx::query("SELECT max(id) FROM runs").execute(&mut *reader).await?;
        opened.push(reader);
    }
    Ok(readers)
}

/// Connections stay open: a database in memory would go with its last one, and a server that has
/// run out of file descriptors could not open another.
fn pool(connections: usize, pragmas: &'static str) -> AnyPoolOptions {
    sqlx::any::install_default_drivers();
    (AnyPoolOptions::new().max_connections(connections as u32))
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        .after_connect(move |db, _| Box::pin(async move { db.execute(pragmas).await.map(drop) }))
}

async fn migrated(url: &str) -> Result<AnyPool, MigrateError> {
    let writer = pool(1, WRITING).connect(url).await?;
    let migrate = async {
        // Not among the pragmas, since a pool hides why they fail. It stays with the file.
        writer.execute("PRAGMA journal_mode = WAL").await?;
        arcade_migrations::sqlite().run(&writer).await
    };
    if let Err(error) = migrate.await {
        writer.close().await;
        return Err(error);
    }
    Ok(writer)
}
