//! Copying the database to a file, and putting such a copy back.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{self, Path, PathBuf};

use arcade_protocol::Timestamp;
use arcade_rooms::Peer;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tempfile::TempPath;

use super::open::{self, DATABASE_FILE, IN_USE_FILE};
use super::{OpenError, Store, StoreError, cause, salvage, spool};

/// What SQLite keeps beside a database, as endings of its name.
const COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// How the name of an unfinished copy starts.
const PARTIAL: &str = ".arcade-partial-";

/// Why an operator's command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    /// The data folder has no database.
    #[error("There is no database in {}. Name the server's folder with --data-dir.", .0.display())]
    NoDatabase(PathBuf),
    /// The backup would overwrite a file.
    #[error("{} exists, and a backup never overwrites. Choose another name.", .0.display())]
    Exists(PathBuf),
    /// A server or a window has the database open.
    #[error("The database in {} is in use. Stop the server, and try again.", .0.display())]
    InUse(PathBuf),
    /// The file to restore is not a sound database of this release or an earlier one.
    #[error("{} cannot be restored: {}. Nothing was changed.", .0.display(), .1)]
    BadBackup(PathBuf, String),
    /// A file cannot be written.
    #[error("Cannot write {}: {}.", .0.display(), .1)]
    Write(PathBuf, String),
    /// No server runs on the database, and the command needs one.
    #[error(
        "No server is running on this database. Name the server's folder with --data-dir, or its --database-url."
    )]
    NoServer,
    /// A server runs on the database, and has not answered.
    #[error("The server has not answered. It may be stopped, or its disk full.")]
    NoAnswer,
    /// The command makes no sense here or now, or names something that is not there. The text says why.
    #[error("{0}")]
    Refused(String),
    /// The database cannot be opened.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The database failed, and is unchanged.
    #[error("The database failed: {0}. Nothing was changed.")]
    Database(String),
    /// The database gave no answer, and may have been changed.
    #[error("The database failed: {0}. `arcade admin log` shows whether it was done.")]
    Unconfirmed(String),
}

impl AdminError {
    /// The database in `folder` cannot be locked exclusively.
    pub(super) fn of_lock(folder: &Path, error: TryLockError) -> Self {
        match error {
            TryLockError::WouldBlock => Self::InUse(folder.to_owned()),
            TryLockError::Error(error) => unwritable(folder)(error),
        }
    }
}

impl From<StoreError> for AdminError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Refused(why) => Self::Refused(why.to_string()),
            StoreError::Database(sqlx::Error::Io(_)) => Self::Unconfirmed(error.to_string()),
            StoreError::Database(_) | StoreError::Busy | StoreError::LeaseLost => {
                Self::Database(error.to_string())
            }
        }
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> AdminError {
    move |error| AdminError::Write(path.to_owned(), error.to_string())
}

fn database_in(folder: &Path) -> Result<PathBuf, AdminError> {
    let path = folder.join(DATABASE_FILE);
    // If this check fails, opening the file will fail too, with a better message.
    match path.try_exists() {
        Ok(false) => Err(AdminError::NoDatabase(folder.to_owned())),
        _ => Ok(path),
    }
}

impl Store {
    /// Like [`Self::open`], but it never makes a database.
    pub async fn open_existing(folder: &Path) -> Result<Self, AdminError> {
        database_in(folder)?;
        Ok(Self::open(folder).await?)
    }

    /// Copies the database in `folder`, as it is at one moment, to the new file `to`. A server may
    /// be running, and of an older release: nothing in the folder is changed.
    pub async fn back_up(folder: &Path, to: &Path) -> Result<(), AdminError> {
        let database = database_in(folder)?;
        if to.symlink_metadata().is_ok() {
            return Err(AdminError::Exists(to.to_owned()));
        }
        let _in_use = open::share(folder).map_err(unwritable(folder))?;
        open::check_for_damage(&database).await?;
        let copy = match spool::files_in(folder, false).map_err(unwritable(folder))?[..] {
            [] => copy_beside(&database, to).await?,
            ref spooled => copy_with(spooled, &database, to).await?,
        };
        copy.persist_noclobber(to).map_err(|e| unwritable(to)(e.error))
    }

    /// Makes `backup` the database in `folder`, and tells where the one that it replaces is kept.
    pub async fn restore(folder: &Path, backup: &Path) -> Result<Option<PathBuf>, AdminError> {
        let bad = |why: String| AdminError::BadBackup(backup.to_owned(), why);
        check_backup(backup).await.map_err(bad)?;
        let in_use = open::lock_file(folder, IN_USE_FILE).map_err(unwritable(folder))?;
        in_use.try_lock().map_err(|error| AdminError::of_lock(folder, error))?;
        let database = folder.join(DATABASE_FILE);
        let copy = copy_beside(backup, &database).await?;
        // The database may be damaged or gone, and the backup from before there were checkpoints.
        let results = salvage::results(&copy, &database).await.unwrap_or_default();
        if !results.is_empty() {
            spool::add(folder, None, results).map_err(unwritable(folder))?;
        }
        let kept = set_aside(&database).map_err(unwritable(folder))?;
        copy.persist(&database).map_err(|error| unwritable(&database)(error.error))?;
        Ok(kept)
    }
}

/// Why a server could not start from `backup`.
async fn check_backup(backup: &Path) -> Result<(), String> {
    File::open(backup).map_err(|error| error.to_string())?;
    let damaged = |why: String| format!("it is damaged, or no database ({why})");
    if let Some(why) = open::first_fault(backup).await.map_err(|e| damaged(cause(&e)))? {
        return Err(damaged(why));
    }
    let mut db = reading(backup).connect().await.map_err(|error| cause(&error))?;
    let query = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations");
    let applied: Vec<(i64, Vec<u8>)> = query.fetch_all(&mut db).await.unwrap_or_default();
    db.close().await.ok();
    let migrator = arcade_migrations::sqlite();
    let known = |version| migrator.iter().find(|known| known.version == version);
    let is_ours = |(version, sum): &(i64, Vec<u8>)| {
        known(*version).is_none_or(|migration| *migration.checksum == **sum)
    };
    if applied.is_empty() || !applied.iter().all(is_ours) {
        return Err("it is no database of Arcade's".into());
    }
    if applied.iter().any(|&(version, _)| known(version).is_none()) {
        return Err("it is from a newer release of Arcade".into());
    }
    Ok(())
}

pub(super) fn reading(database: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(database).read_only(true)
}

/// A copy of `database` on the disk, which one rename turns into `target`.
async fn copy_beside(database: &Path, target: &Path) -> Result<TempPath, AdminError> {
    let failed = |why: String| AdminError::Write(target.to_owned(), why);
    let absolute = path::absolute(target).map_err(unwritable(target))?;
    let copy = (tempfile::Builder::new().prefix(PARTIAL))
        .tempfile_in(absolute.parent().unwrap_or(&absolute))
        .map_err(|error| failed(error.kind().to_string()))?;
    let name =
        copy.path().to_str().ok_or_else(|| failed("its folder's name is not UTF-8".into()))?;
    let vacuum = async {
        let mut db = reading(database).connect().await?;
        let copied = sqlx::query("VACUUM INTO ?").bind(name).execute(&mut db).await;
        db.close().await.and(copied)
    };
    vacuum.await.map_err(|error| failed(cause(&error)))?;
    copy.as_file().sync_all().map_err(unwritable(target))?;
    Ok(copy.into_temp_path())
}

/// The same with the `spooled` files stored in it, for which it is migrated to this release.
async fn copy_with(
    spooled: &[PathBuf],
    database: &Path,
    target: &Path,
) -> Result<TempPath, AdminError> {
    let absolute = path::absolute(target).map_err(unwritable(target))?;
    let scratch = (tempfile::Builder::new().prefix(PARTIAL))
        .tempdir_in(absolute.parent().unwrap_or(&absolute))
        .map_err(unwritable(target))?;
    // First, so that a file which a server stores meanwhile is in the copy of the database.
    for file in spooled {
        let copy = scratch.path().join(file.file_name().unwrap_or_default());
        open::ignoring(io::ErrorKind::NotFound, fs::copy(file, copy))
            .map_err(unwritable(target))?;
    }
    let draft = scratch.path().join(DATABASE_FILE);
    let copy = copy_beside(database, &draft).await?;
    copy.persist(&draft).map_err(|e| unwritable(target)(e.error))?;
    let store = Store::open(scratch.path()).await?;
    let stored = async { store.writer(Peer::SERVER).await?.commit_spooled(u64::MAX).await }.await;
    store.close().await;
    stored?;
    copy_beside(&draft, target).await
}

/// Renames a database, with the log that may hold its last commits, to a name that is free.
fn set_aside(database: &Path) -> io::Result<Option<PathBuf>> {
    let with = |path: &Path, ending: &str| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    let (existed, mut number) = (database.try_exists()?, 0);
    let kept = loop {
        number += 1;
        let name = with(database, &format!(".replaced-{}-{number}", Timestamp::now().date()));
        if !name.try_exists()? {
            break name;
        }
    };
    for ending in [""].into_iter().chain(COMPANIONS) {
        let renamed = fs::rename(with(database, ending), with(&kept, ending));
        open::ignoring(io::ErrorKind::NotFound, renamed)?;
    }
    Ok(existed.then_some(kept))
}
