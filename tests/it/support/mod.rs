//! What the tests share: servers on loopback, players, and the program itself.

mod axe;
pub(crate) mod chromium;
#[cfg(unix)]
pub(crate) mod crowd;
#[cfg(any(unix, feature = "window"))]
pub(crate) mod delay;
#[cfg(feature = "window")]
pub(crate) mod desktop;
mod http;
#[cfg(unix)]
pub(crate) mod postgres;
mod process;
mod served;
pub(crate) mod team_runs;
pub(crate) mod visitor;
#[cfg(feature = "window")]
pub(crate) mod webdriver;
mod wire;

use std::path::Path;
use std::time::{Duration, Instant};

use arcade_client::{Credentials, Failure, Headless, Play};
use arcade_games::{Setup, snake};
use arcade_protocol::{
    Identity, Refusal, Request, Response, Secret, ServerAddress, Shelf, Table, TableQuery,
};
use arcade_server::{Config, Listener, Server, Store};
use tempfile::TempDir;

pub(crate) use self::http::*;
pub(crate) use self::process::*;
pub(crate) use self::served::{Served, eventually};
pub(crate) use self::wire::*;

/// Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

pub(crate) async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.expect("the wait should have ended")
}

/// Blocks until `find` gives a value. Its error says what there is in place of one.
#[track_caller]
fn within<T>(limit: Duration, mut find: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match find() {
            Ok(found) => return found,
            Err(instead) => assert!(start.elapsed() < limit, "{instead}"),
        }
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A server inside the test, with a data folder of its own.
pub(crate) struct TestServer {
    pub(crate) folder: TempDir,
    config: Config,
    server: Server,
    listener: Listener,
}

impl TestServer {
    pub(crate) async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub(crate) async fn with(configure: impl FnOnce(&mut Config)) -> Self {
        let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        configure(&mut config);
        let (server, listener) = listen(folder.path(), &config).await;
        Self { folder, config, server, listener }
    }

    /// Shuts the server down cleanly, and starts another on the same folder and a new port.
    pub(crate) async fn restart(&mut self) {
        self.server.shut_down().await;
        (self.server, self.listener) = listen(self.folder.path(), &self.config).await;
    }

    pub(crate) fn address(&self) -> ServerAddress {
        self.listener.address().into()
    }

    /// The real client, with key number `key`.
    pub(crate) fn player(&self, key: u8) -> Headless {
        Headless::new(self.address(), credentials(key))
    }

    /// A bare connection, signed in with key number `key`.
    pub(crate) async fn wire(&self, key: u8) -> Wire {
        Wire::signed_in(&self.address(), key).await
    }

    pub(crate) async fn table(&self, query: TableQuery) -> Table {
        match soon(self.player(0).ask(Request::Table(query))).await {
            Ok(Response::Table(table)) => table,
            other => panic!("no table: {other:?}"),
        }
    }

    pub(crate) async fn shelf(&self, key: u8) -> Shelf {
        match soon(self.player(key).ask(Request::Shelf)).await {
            Ok(Response::Shelf(shelf)) => shelf,
            other => panic!("no shelf: {other:?}"),
        }
    }

    /// A connection of the test's own to the server's database.
    pub(crate) async fn database(&self) -> sqlx::SqliteConnection {
        database(self.folder.path()).await
    }
}

async fn listen(folder: &Path, config: &Config) -> (Server, Listener) {
    let server = Server::start(config.clone(), Store::open(folder).await.unwrap());
    let listener = server.listen(([127, 0, 0, 1], 0).into()).await.unwrap();
    (server, listener)
}

pub(crate) async fn database(folder: &Path) -> sqlx::SqliteConnection {
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(folder.join("arcade.db"));
    sqlx::ConnectOptions::connect(&options).await.unwrap()
}

pub(crate) fn identity(key: u8) -> Identity {
    Identity::new(Secret([key; 32]))
}

pub(crate) fn credentials(key: u8) -> Credentials {
    Credentials { identity: Some(identity(key)), ..Credentials::default() }
}

pub(crate) fn single() -> Setup {
    Setup::Snake(snake::Setup::standard(snake::Mode::Single))
}

pub(crate) fn dual() -> Setup {
    Setup::Snake(snake::Setup::standard(snake::Mode::Dual))
}

/// Runs `client` until `check` finds something in its room.
pub(crate) async fn in_play<T>(
    client: &mut Headless,
    mut check: impl FnMut(&mut Play) -> Option<T>,
) -> T {
    soon(client.until(|session, _| check(session.play_mut()?))).await.unwrap()
}

/// Keeps `client` running in its room until `work` is done.
pub(crate) async fn beside<T>(client: &mut Headless, work: impl Future<Output = T>) -> T {
    tokio::select! {
        done = work => done,
        failure = client.until(|_, _| None::<()>) => panic!("{failure:?}"),
    }
}

pub(crate) fn refusal<T: std::fmt::Debug>(result: Result<T, Failure>) -> Refusal {
    match result {
        Err(Failure::Refused(refusal)) => refusal,
        other => panic!("no refusal: {other:?}"),
    }
}
