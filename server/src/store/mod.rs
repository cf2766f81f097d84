//! The store: all of the server's SQL, behind methods named for what they mean.

mod achievements;
mod backup;
mod moderation;
mod open;
mod players;
mod runs;
mod saves;
mod tables;

use std::fs::File;
use std::sync::Arc;

use arcade_games::Record;
use arcade_protocol::Refusal;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, Sqlite, SqlitePool, Transaction};

pub use self::backup::AdminError;
pub use self::open::OpenError;

/// A server's database. Clones share it.
#[derive(Clone, Debug)]
pub struct Store {
    /// One connection, since SQLite takes one writer at a time.
    writer: SqlitePool,
    readers: SqlitePool,
    /// Locked, shared, for as long as the database is open.
    _in_use: Option<Arc<File>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The database works, and says no.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", cause(.0))]
    Database(#[from] sqlx::Error),
}

type Result<T> = std::result::Result<T, StoreError>;

impl Store {
    /// Takes the write lock at once. Upgrading to it later fails, with no wait, when another
    /// process has written in between.
    async fn begin(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }

    /// Whether the database can be read.
    pub(crate) async fn check(&self) -> Result<()> {
        sqlx::query("SELECT max(id) FROM runs").execute(&self.readers).await?;
        Ok(())
    }

    /// Stops waiting for the disk at each commit, so that a shutdown can store thousands of games.
    /// The database stays sound, and closing it waits for the disk once.
    pub(crate) async fn hurry(&self) {
        if let Err(error) = sqlx::query("PRAGMA synchronous = NORMAL").execute(&self.writer).await {
            tracing::warn!(error = cause(&error), "the shutdown waits for each commit");
        }
    }

    /// Waits for work in progress, and closes the database.
    pub async fn close(&self) {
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
