//! The store: all of the server's SQL, behind methods named for what they mean.

mod accounts;
mod achievements;
mod backup;
mod bans;
mod careers;
mod checkpoints;
mod dailies;
mod history;
mod matches;
mod moderation;
mod open;
mod orders;
mod pairing;
mod players;
mod process;
mod ratings;
mod results;
mod runs;
mod saves;
mod spool;
mod tables;
mod tournaments;
mod writes;

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use arcade_games::Record;
use arcade_protocol::{PlayerKey, Refusal, Token};
use arcade_rooms::Peer;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, Sqlite, SqlitePool, Transaction};

pub use self::backup::AdminError;
pub(crate) use self::checkpoints::Adopted;
pub(crate) use self::history::Selection;
pub use self::open::OpenError;
pub(crate) use self::orders::{Actor, Order};
pub(crate) use self::players::KeyRecord;
use self::process::Process;
pub(crate) use self::results::Outcome;
pub(crate) use self::saves::gone;
use self::spool::Spool;
pub(crate) use self::tournaments::OPEN_TOURNAMENTS;
use crate::semaphore::{FairSemaphore, Permit};

const READERS: u32 = 2;
/// How long a write waits for its turn. It outlasts one writer's wait for another process's lock.
const WRITE_WAIT: Duration = Duration::from_secs(3);

/// A server's database. Clones share it.
#[derive(Clone, Debug)]
pub struct Store {
    /// One connection, since SQLite takes one writer at a time.
    writer: SqlitePool,
    readers: SqlitePool,
    writer_turns: FairSemaphore,
    reader_turns: FairSemaphore,
    replay_turns: FairSemaphore,
    /// Random bytes that stay with the database.
    pub(crate) salt: [u8; 32],
    folder: Arc<Folder>,
}

/// What a store has in its data folder, beside the database.
#[derive(Debug, Default)]
struct Folder {
    spool: Spool,
    process: Process,
    /// Locked, shared, for as long as the database is open.
    _in_use: Option<File>,
}

/// One address's turn to read.
pub(crate) struct Reader {
    pool: SqlitePool,
    folder: Arc<Folder>,
    _turn: Permit,
}

/// One address's turn to write. Other processes may write at the same time.
pub(crate) struct Writer {
    pool: SqlitePool,
    folder: Arc<Folder>,
    _turn: Permit,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The database works, and says no.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", cause(.0))]
    Database(#[from] sqlx::Error),
    /// The turn to write did not come.
    #[error("database is locked")]
    Busy,
}

impl StoreError {
    pub(crate) fn to_refusal(&self) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal.clone(),
            Self::Database(_) | Self::Busy => Refusal::Storage(self.to_string()),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        if !matches!(error, StoreError::Refused(_)) {
            tracing::error!(%error, "the database failed");
        }
        error.to_refusal()
    }
}

type Result<T> = std::result::Result<T, StoreError>;

impl Writer {
    /// Takes the write lock at once. Upgrading to it later fails, with no wait, when another
    /// process has written in between.
    async fn begin(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.pool.begin_with("BEGIN IMMEDIATE").await?)
    }
}

impl Reader {
    /// Whether the database can be read.
    pub(crate) async fn check(&self) -> Result<()> {
        sqlx::query("SELECT max(id) FROM runs").execute(&self.pool).await?;
        Ok(())
    }
}

impl Store {
    async fn new(writer: SqlitePool, readers: SqlitePool, folder: Folder) -> sqlx::Result<Self> {
        let salt: Vec<u8> =
            sqlx::query_scalar("SELECT bytes FROM salt").fetch_one(&readers).await?;
        Ok(Self {
            salt: blake3::hash(&salt).into(),
            writer,
            readers,
            writer_turns: FairSemaphore::new(1, 1),
            reader_turns: FairSemaphore::new(READERS as usize, 1),
            replay_turns: FairSemaphore::new(1, 1),
            folder: Arc::new(folder),
        })
    }

    /// This process, among those that share the database.
    pub(crate) fn process(&self) -> &Process {
        &self.folder.process
    }

    pub(crate) async fn reader(&self, peer: Peer) -> Reader {
        let _turn = self.reader_turns.acquire(peer).await;
        Reader { pool: self.readers.clone(), folder: self.folder.clone(), _turn }
    }

    pub(crate) async fn writer(&self, peer: Peer) -> Result<Writer> {
        let turn = tokio::time::timeout(WRITE_WAIT, self.writer_turns.acquire(peer)).await;
        let _turn = turn.map_err(|_| StoreError::Busy)?;
        Ok(Writer { pool: self.writer.clone(), folder: self.folder.clone(), _turn })
    }

    /// Waits for work in progress, and closes the database.
    pub async fn close(&self) {
        self.process().retire();
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// SQLite's own words, without the driver's wrapping.
fn cause(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |inner| inner.message().to_owned())
}

fn not_found(what: impl Into<String>) -> StoreError {
    Refusal::NotFound(what.into()).into()
}

/// Reads the columns that [`runs`] and [`saves`] share.
fn record(row: &SqliteRow) -> sqlx::Result<Record> {
    Ok(Record {
        merit: row.try_get("merit")?,
        score: row.try_get("score")?,
        time_ms: row.try_get("time_ms")?,
        extras: serde_json::from_str(row.try_get("extras")?).map_err(sqlx::Error::decode)?,
    })
}

fn extras(record: &Record) -> String {
    arcade_protocol::codec::encode_json(&record.extras)
}

/// A viewer's key as a parameter. A stranger's is NULL, which equals nothing.
fn key_of(viewer: Option<PlayerKey>) -> Option<Vec<u8>> {
    viewer.map(|key| key.0.to_vec())
}

fn token(row: &SqliteRow) -> sqlx::Result<Token> {
    Ok(Token(row.try_get::<&[u8], _>("token")?.try_into().map_err(sqlx::Error::decode)?))
}
