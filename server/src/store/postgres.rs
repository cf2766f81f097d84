//! Connecting to the PostgreSQL database that nodes share, and migrating it.

mod options;

use std::io;
use std::path::Path;
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::MigrateError;
use sqlx::{AnyConnection, AnyPool, ConnectOptions, Connection, Executor};

pub use self::options::DatabaseUrl;
use super::{Folder, OpenError, Process, Spool, Store, cause};

pub(super) const READERS: usize = 8;
/// For each pool. A connection is given back only after one more round trip, which on a link that has
/// died takes minutes.
const SPARE_CONNECTIONS: usize = 2;
/// How long a connection may take to open, or to show that it is still alive.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);
/// One that has been idle for this long is tried before it is used.
const PING_AFTER: Duration = Duration::from_millis(1500);
/// A node that freezes in a transaction loses its locks before the others take its rooms.
const SETTINGS: &str =
    "SET idle_in_transaction_session_timeout = '4s'; SET lock_timeout = '10s'; SET jit = off";
const TLS_ADVICE: &str = "The database must show a certificate for its name. If an authority of your \
                          own has signed it, add sslrootcert=FILE to the URL. On a network that you \
                          trust, sslmode=disable goes without TLS";

impl DatabaseUrl {
    fn options(&self) -> sqlx::Result<AnyConnectOptions> {
        sqlx::any::install_default_drivers();
        AnyConnectOptions::from_url(&self.url)
    }

    /// A connection with no limits on its time, to a database that is migrated.
    pub(super) async fn migrated(&self) -> Result<AnyConnection, OpenError> {
        let connect = async { self.options()?.connect().await };
        let db = tokio::time::timeout(self.connect_timeout, connect).await;
        let mut db = db.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map_err(|e| self.failed(&e))?;
        let encoding = sqlx::query_scalar("SELECT current_setting('server_encoding')");
        let encoding: String = encoding.fetch_one(&mut db).await.map_err(|e| self.failed(&e))?;
        if encoding != "UTF8" {
            return Err(self.unusable(format!("its encoding is {encoding}, and must be UTF8")));
        }
        db.execute("SET client_min_messages = warning").await.map_err(|e| self.failed(&e))?;
        // sqlx holds a lock meanwhile, so nodes that start together take turns.
        arcade_migrations::postgres().run(&mut db).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => {
                self.unusable("it is from a newer release of Arcade. Update Arcade".into())
            }
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
                self.failed(&error)
            }
            other => self.unusable(other.to_string()),
        })?;
        Ok(db)
    }

    fn pool(&self, connections: usize) -> sqlx::Result<AnyPool> {
        let pool = (AnyPoolOptions::new()
            .max_connections((connections + SPARE_CONNECTIONS) as u32))
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(|db, state| {
            Box::pin(async move { Ok(state.idle_for < PING_AFTER || db.ping().await.is_ok()) })
        })
        .after_connect(|db, _| Box::pin(async { db.execute(SETTINGS).await.map(drop) }));
        Ok(pool.connect_lazy_with(self.options()?))
    }

    fn unusable(&self, why: String) -> OpenError {
        OpenError::Other(self.to_string().into(), why)
    }

    fn failed(&self, error: &sqlx::Error) -> OpenError {
        // rustls reports a certificate that it refuses as invalid data.
        let is_tls = matches!(error, sqlx::Error::Tls(_))
            || matches!(error, sqlx::Error::Io(it) if it.kind() == io::ErrorKind::InvalidData);
        self.unusable(if is_tls { format!("{}. {TLS_ADVICE}", cause(error)) } else { cause(error) })
    }
}

impl Store {
    /// Connects to the database that nodes share, and migrates it as needed. A node names a `folder`,
    /// for what the database does not take at a shutdown.
    pub async fn connect(url: &DatabaseUrl, folder: Option<&Path>) -> Result<Self, OpenError> {
        let spool = |folder: &Path| {
            let opened = std::fs::create_dir_all(folder).and_then(|()| Spool::open(folder, true));
            opened.map_err(|error| OpenError::Folder(folder.to_owned(), error))
        };
        let spool = folder.map(spool).transpose()?.unwrap_or_default();
        url.migrated().await?.close().await.ok();
        let open = async {
            let folder =
                Folder { spool, process: Process::of_node(url.pool(1)?), ..Folder::default() };
            let (writer, readers) = (url.pool(1)?, url.pool(READERS)?);
            Self::new(writer, readers, folder).await
        };
        open.await.map_err(|error| url.failed(&error))
    }
}
