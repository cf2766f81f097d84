//! Connecting to the PostgreSQL database that nodes share, and migrating it.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::MigrateError;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AnyConnection, AnyPool, ConnectOptions, Connection, Executor};
use tracing::subscriber::NoSubscriber;
use url::Url;

use super::{Backend, Folder, OpenError, Process, Spool, Store, cause};

pub(super) const READERS: usize = 8;
/// For each pool. A connection is given back only after one more round trip, which on a line that has
/// died takes minutes.
const SPARE_CONNECTIONS: usize = 2;
/// How long a connection may take to open, or to show that it is still alive.
const PATIENCE: Duration = Duration::from_secs(3);
/// One that has been idle for this long is tried before it is used.
const FRESH: Duration = Duration::from_millis(1500);
/// A node that freezes in a transaction loses its locks before the others take its rooms.
const SETTINGS: &str =
    "SET idle_in_transaction_session_timeout = '4s'; SET lock_timeout = '10s'; SET jit = off";
/// sqlx would log any other with its value, which may be a misspelt password.
const PARAMETERS: &str = "sslmode sslrootcert sslcert sslkey host hostaddr port dbname user password \
                          application_name options";

/// The URL of a PostgreSQL database. It shows as its host, port and name, and never with its password.
#[derive(Clone)]
pub struct DatabaseUrl {
    url: Url,
    shown: String,
}

impl DatabaseUrl {
    /// No error repeats any of `text`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let malformed = |why: &str| {
            format!(
                "The database's URL {why}. It looks like postgres://USER:PASSWORD@HOST/DATABASE, with any \
                 of / ? # @ % in the password written as %2F %3F %23 %40 %25."
            )
        };
        let url = Url::parse(text.trim()).map_err(|_| malformed("cannot be read"))?;
        let is_known = |name: &str| PARAMETERS.split_whitespace().any(|known| known == name);
        if !matches!(url.scheme(), "postgres" | "postgresql") || url.cannot_be_a_base() {
            return Err(malformed("is not PostgreSQL's"));
        } else if url[url::Position::BeforePath..].contains(['@', '#']) {
            return Err(malformed("has an @ or a # after its host"));
        } else if !url.query_pairs().all(|(name, _)| is_known(&name)) {
            return Err(format!(
                "The database's URL may have only these parameters: {PARAMETERS}."
            ));
        }
        let read = || PgConnectOptions::from_url(&url);
        let options = tracing::subscriber::with_default(NoSubscriber::new(), read)
            .map_err(|_| malformed("has a value that cannot be read"))?;
        let name = options.get_database().unwrap_or(options.get_username());
        let shown = format!("{}:{}/{name}", options.get_host(), options.get_port());
        Ok(Self { url, shown: arcade_protocol::printable(&shown) })
    }

    fn options(&self) -> sqlx::Result<AnyConnectOptions> {
        sqlx::any::install_default_drivers();
        AnyConnectOptions::from_url(&self.url)
    }

    /// A connection with no limits on its time, to a database that is migrated.
    pub(super) async fn migrated(&self) -> Result<AnyConnection, OpenError> {
        let connect = async { self.options()?.connect().await };
        let db = tokio::time::timeout(PATIENCE * 3, connect).await;
        let mut db = db.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map_err(|e| self.failed(&e))?;
        let encoding = sqlx::query_scalar("SELECT current_setting('server_encoding')");
        let encoding: String = encoding.fetch_one(&mut db).await.map_err(|e| self.failed(&e))?;
        if encoding != "UTF8" {
            return Err(self.unusable(format!("its encoding is {encoding}, and must be UTF8")));
        }
        db.execute("SET client_min_messages = warning").await.map_err(|e| self.failed(&e))?;
        // sqlx holds a lock meanwhile, so nodes that start together take turns.
        arcade_migrations::POSTGRES.run(&mut db).await.map_err(|error| match error {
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
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .before_acquire(|db, state| {
            Box::pin(async move { Ok(state.idle_for < FRESH || db.ping().await.is_ok()) })
        })
        .after_connect(|db, _| Box::pin(async { db.execute(SETTINGS).await.map(drop) }));
        Ok(pool.connect_lazy_with(self.options()?))
    }

    fn unusable(&self, why: String) -> OpenError {
        OpenError::Other(self.shown.clone().into(), why)
    }

    fn failed(&self, error: &sqlx::Error) -> OpenError {
        self.unusable(cause(error))
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl Store {
    /// Connects to the database that nodes share, and migrates it as needed. A node names a `folder`,
    /// for what the database does not take at a shutdown.
    #[doc(hidden)]
    pub async fn connect(url: &DatabaseUrl, folder: Option<&Path>) -> Result<Self, OpenError> {
        let spool = |folder: &Path| {
            let opened = std::fs::create_dir_all(folder).and_then(|()| Spool::open(folder, true));
            opened.map_err(|error| OpenError::Folder(folder.to_owned(), error))
        };
        let spool = folder.map(spool).transpose()?.unwrap_or_default();
        url.migrated().await?.close().await.ok();
        let open = async {
            let folder = Folder { spool, process: Process::of_node(url.pool(1)?), _in_use: None };
            let (writer, readers) = (url.pool(1)?, url.pool(READERS)?);
            Self::new(Backend::Postgres, writer, readers, folder).await
        };
        open.await.map_err(|error| url.failed(&error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_url_nor_its_fault_shows_the_password() {
        let shown = |text| DatabaseUrl::parse(text).map(|url| url.to_string());
        for good in [
            " postgres://ann:s3cret@db.example:6/club\n",
            "postgresql://ann:s3%2Fcret@db.example:6/club?sslmode=verify-full",
            "postgres://db.example:6/club?user=ann&password=s3cret",
        ] {
            assert_eq!(shown(good), Ok("db.example:6/club".into()));
        }
        for bad in [
            "ann:s3cret@db.example/club",
            "mysql://ann:s3cret@db.example/club",
            "postgres://ann:12/s3cret@db.example/club",
            "postgres://ann:12?s3cret@db.example/club",
            "postgres://ann:12#s3cret@db.example/club",
            "postgres://ann:s3cret/club",
            "postgres://db.example/club?passwd=s3cret",
            "postgres://db.example/club?sslmode=s3cret",
        ] {
            assert!(!shown(bad).unwrap_err().contains("s3cret"), "{bad}");
        }
    }
}
