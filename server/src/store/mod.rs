//! The store: all of the server's SQL, behind methods named for what they mean.
//!
//! The same statements run on SQLite and on PostgreSQL, where other nodes write at the same time. So
//! what happens once is a unique key or a conditional update.

mod accounts;
mod achievements;
mod backup;
mod bans;
mod careers;
mod checkpoints;
mod copy;
mod dailies;
mod duels;
mod erasures;
mod history;
mod matches;
mod moderation;
mod nodes;
mod open;
mod orders;
mod pairing;
mod players;
mod postgres;
mod process;
mod ratings;
mod results;
mod runs;
mod salvage;
mod saves;
mod spool;
mod sql;
mod tables;
mod team_runs;
mod team_tables;
#[cfg(test)]
mod tests;
mod tournaments;
mod transaction;
mod writes;

use std::fs::File;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_games::Record;
use arcade_protocol::{PlayerKey, Refusal, Token};
use arcade_rooms::Peer;
use prometheus::HistogramTimer;
use sqlx::any::AnyRow;
use sqlx::{Any, AnyPool, Row, Transaction};
use tokio::time::timeout;

pub use self::backup::AdminError;
pub(crate) use self::checkpoints::Adopted;
pub(crate) use self::dailies::{attempt_is_open, day_or_today};
pub(crate) use self::erasures::Erasures;
pub(crate) use self::history::Selection;
pub(crate) use self::nodes::{Joined, LEASE, Membership, NodeRecord, RoomLocation, SLOTS};
pub use self::open::OpenError;
pub(crate) use self::orders::{Actor, Latest, Order};
pub(crate) use self::players::KeyRecord;
pub use self::postgres::DatabaseUrl;
use self::process::{Held, Process};
pub(crate) use self::results::Outcome;
pub(crate) use self::saves::gone;
use self::spool::Spool;
use self::sql::unsigned;
pub(crate) use self::tournaments::OPEN_TOURNAMENTS;
pub use self::transaction::Fault;
use crate::semaphore::{FairSemaphore, Permit};

/// A write gets a new timestamp each time its commit is tried, so the times of one result can differ
/// by this much.
pub(crate) const SAME_RESULT_SECONDS: i64 = 1;

/// All that the two databases do differently outside their schemas.
pub(crate) struct Backend {
    readers: usize,
    /// How long a write waits for its turn. It outlasts one writer's wait for another process's lock.
    write_wait: Duration,
    /// Work that takes longer has lost its connection.
    work_timeout: Duration,
    pub(crate) checkpoints_per_batch: usize,
    /// How long a shutdown tries the database before it turns to a spool file.
    pub(crate) shutdown_timeout: Duration,
    /// Whether it tries again meanwhile after an error.
    pub(crate) retries_at_shutdown: bool,
    begin_snapshot: &'static str,
    begin: &'static str,
    begin_exclusive: &'static str,
    /// Whether an error's code blames what was written.
    is_rejection: fn(&str) -> bool,
}

const SQLITE: Backend = Backend {
    readers: open::READERS,
    write_wait: Duration::from_secs(3),
    work_timeout: Duration::MAX,
    // Making this many takes about a millisecond, for which no room steps.
    checkpoints_per_batch: 128,
    shutdown_timeout: Duration::from_secs(5),
    retries_at_shutdown: false,
    begin_snapshot: "BEGIN",
    // The lock is taken at once. Upgrading to it later fails, with no wait, when another process
    // has written in between.
    begin: "BEGIN IMMEDIATE",
    begin_exclusive: "BEGIN IMMEDIATE",
    // ERROR, TOOBIG, CONSTRAINT and MISMATCH, in the low byte.
    is_rejection: |code| code.parse().is_ok_and(|it: i32| [1, 18, 19, 20].contains(&(it & 0xFF))),
};

const POSTGRES: Backend = Backend {
    readers: postgres::READERS,
    write_wait: Duration::from_secs(12),
    work_timeout: Duration::from_secs(60),
    // A node may be so far from its database that it commits only every few seconds.
    checkpoints_per_batch: 1000,
    // That much at least is left of its lease.
    shutdown_timeout: Duration::from_secs(7),
    // The other nodes take its rooms over, and cannot read its spool file.
    retries_at_shutdown: true,
    begin_snapshot: "BEGIN ISOLATION LEVEL REPEATABLE READ",
    begin: "BEGIN ISOLATION LEVEL READ COMMITTED; DO 'BEGIN PERFORM pg_advisory_xact_lock_shared(7878, 1); END'",
    begin_exclusive: "BEGIN ISOLATION LEVEL READ COMMITTED; DO 'BEGIN PERFORM pg_advisory_xact_lock(7878, 1); END'",
    // Bad data, a constraint, a limit of the program, and a trigger's exception.
    is_rejection: |code| ["22", "23", "54", "P0"].iter().any(|class| code.starts_with(class)),
};

impl Backend {
    /// Whether `error` is about what was written, so that the same write would meet it again.
    fn rejects(&self, error: &StoreError) -> bool {
        use sqlx::Error::{ColumnDecode, Database, Decode, Encode};
        match error {
            StoreError::Database(Database(error)) => {
                error.code().is_some_and(|code| (self.is_rejection)(&code))
            }
            StoreError::Database(Decode(_) | ColumnDecode { .. } | Encode(_))
            | StoreError::Refused(_) => true,
            _ => false,
        }
    }
}

/// A server's database. Clones share it.
#[derive(Clone, Debug)]
pub struct Store {
    /// A process writes with one connection at a time.
    writer: AnyPool,
    readers: AnyPool,
    writer_turns: FairSemaphore,
    reader_turns: FairSemaphore,
    replay_turns: FairSemaphore,
    /// Random bytes that stay with the database.
    pub(crate) salt: [u8; 32],
    folder: Arc<Folder>,
}

/// What the clones of a store share, besides the database.
#[derive(Debug, Default)]
struct Folder {
    spool: Spool,
    process: Process,
    /// Locked, shared, for as long as the database is open.
    _in_use: Option<File>,
    fault: Mutex<Fault>,
}

/// One address's turn at the database, which lasts until this is dropped.
pub(crate) struct Turn<const WRITES: bool> {
    pool: AnyPool,
    folder: Arc<Folder>,
    _permit: Permit,
    /// Records the turn's length in the metrics.
    pub(crate) timer: Option<HistogramTimer>,
}

pub(crate) type Reader = Turn<false>;
/// Other processes may write at the same time.
pub(crate) type Writer = Turn<true>;

impl<const WRITES: bool> Turn<WRITES> {
    fn process(&self) -> &Process {
        &self.folder.process
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The request breaks a rule, or names something that is not stored.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", cause(.0))]
    Database(#[from] sqlx::Error),
    /// The turn to write did not come.
    #[error("database is locked")]
    Busy,
    /// This node missed its heartbeats, so it may store nothing more of its rooms.
    #[error("the other nodes have taken this one's rooms over")]
    LeaseLost,
}

/// Fails `work` after `limit`. A remote database that has vanished would otherwise be waited for
/// without end, by somebody who holds a turn.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(limit, work).await.unwrap_or(Err(sqlx::Error::PoolTimedOut.into()))
}

impl StoreError {
    pub(crate) fn to_refusal(&self) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal.clone(),
            Self::Database(_) | Self::Busy | Self::LeaseLost => Refusal::Storage(self.to_string()),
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

impl Reader {
    /// A transaction whose reads are all of the same moment.
    async fn snapshot(&self) -> Result<Transaction<'static, Any>> {
        Ok(self.pool.begin_with(self.process().backend().begin_snapshot).await?)
    }

    /// Whether the database can be read.
    pub(crate) async fn check(&self) -> Result<()> {
        sqlx::query("SELECT max(id) FROM runs").execute(&self.pool).await?;
        Ok(())
    }
}

impl Store {
    async fn new(writer: AnyPool, readers: AnyPool, folder: Folder) -> sqlx::Result<Self> {
        let salt: Vec<u8> =
            sqlx::query_scalar("SELECT bytes FROM salt").fetch_one(&readers).await?;
        Ok(Self {
            salt: blake3::hash(&salt).into(),
            writer,
            readers,
            writer_turns: FairSemaphore::new(1, 1),
            reader_turns: FairSemaphore::new(folder.process.backend().readers, 1),
            replay_turns: FairSemaphore::new(1, 1),
            folder: Arc::new(folder),
        })
    }

    /// This process, among those that share the database.
    pub(crate) fn process(&self) -> &Process {
        &self.folder.process
    }

    /// Gives `work` up if the database has vanished.
    pub(crate) async fn with_timeout<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        within(self.process().backend().work_timeout, work).await
    }

    pub(crate) async fn reader(&self, peer: Peer) -> Reader {
        let _permit = self.reader_turns.acquire(peer).await;
        Turn { pool: self.readers.clone(), folder: self.folder.clone(), _permit, timer: None }
    }

    pub(crate) async fn writer(&self, peer: Peer) -> Result<Writer> {
        let permit =
            timeout(self.process().backend().write_wait, self.writer_turns.acquire(peer)).await;
        let _permit = permit.map_err(|_| StoreError::Busy)?;
        Ok(Turn { pool: self.writer.clone(), folder: self.folder.clone(), _permit, timer: None })
    }

    /// Waits for work in progress, and closes the database.
    pub async fn close(&self) {
        self.process().retire();
        if let Some(node) = self.process().node() {
            node.pool.close().await;
        }
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// The database's own words, without the driver's wrapping.
fn cause(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(inner) => inner.message().to_owned(),
        sqlx::Error::PoolTimedOut => "it does not answer".into(),
        other => other.to_string(),
    }
}

fn invalid(why: impl Into<String>) -> StoreError {
    Refusal::Invalid(why.into()).into()
}

fn not_found(what: impl Into<String>) -> StoreError {
    Refusal::NotFound(what.into()).into()
}

/// Reads the columns that [`runs`], [`team_runs`] and [`saves`] share.
fn record(row: &AnyRow) -> sqlx::Result<Record> {
    Ok(Record {
        merit: row.try_get("merit")?,
        score: row.try_get("score")?,
        time_ms: unsigned(row, "time_ms")?,
        extras: serde_json::from_str(row.try_get("extras")?).map_err(sqlx::Error::decode)?,
    })
}

fn extras(record: &Record) -> String {
    arcade_protocol::codec::encode_json(&record.extras)
}

/// A key as a parameter. No key is NULL, which equals nothing.
fn key_of(viewer: Option<PlayerKey>) -> Option<Vec<u8>> {
    viewer.map(|key| key.0.to_vec())
}

fn token(row: &AnyRow) -> sqlx::Result<Token> {
    Ok(Token(row.try_get::<&[u8], _>("token")?.try_into().map_err(sqlx::Error::decode)?))
}
