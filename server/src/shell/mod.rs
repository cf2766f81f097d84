//! The shell: the tasks that own the sockets, the timer and the database.

mod accept;
mod connection;
mod driver;
mod gate;
mod http;
mod lan;
mod scrape;
mod socket;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{LiveMatch, Secret};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use self::driver::Event;
use self::gate::Gate;
use crate::config::Config;
use crate::hub::Hub;
use crate::metrics::Metrics;
use crate::store::Store;

/// Events that may wait for the hub before connections stop reading.
const EVENT_QUEUE: usize = 4096;
/// The longest that a shutdown waits for the database and the connections.
const SHUTDOWN_DEADLINE: Duration = Duration::from_secs(8);
/// Connections that may wait to be accepted, as when every player comes back at once.
const ACCEPT_QUEUE: u32 = 4096;

/// A running server. Clones are handles to the same one.
#[derive(Clone)]
pub struct Server {
    config: Arc<Config>,
    store: Store,
    events: mpsc::Sender<Event>,
    gate: Arc<Gate>,
    metrics: Arc<Metrics>,
}

/// An address on which a server takes connections. Dropping it stops that, and leaves the
/// connections that are open.
#[derive(Debug)]
pub struct Listener {
    address: SocketAddr,
    accepting: JoinHandle<()>,
}

/// Why an address cannot be listened on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListenError {
    /// Another program has the port.
    #[error("Port {} is taken, perhaps by another Arcade. Choose another with --listen.", .0.port())]
    Taken(SocketAddr),
    /// Anything else.
    #[error("Cannot listen on {0}: {1}. Choose another address with --listen.")]
    Other(SocketAddr, io::Error),
}

impl Server {
    /// Starts a server on the current tokio runtime. It listens nowhere yet.
    pub fn start(config: Config, store: Store) -> Self {
        let (events, inbox) = mpsc::channel(EVENT_QUEUE);
        let hub = Hub::new(config.clone(), Secret::random());
        let metrics = hub.metrics().clone();
        tokio::spawn(driver::drive(hub, store.clone(), config.limits.recent_replay_bytes, inbox));
        let gate = Gate::new(&config.limits, metrics.clone());
        Self { config: Arc::new(config), store, events, gate, metrics }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// The public matches, or `None` once the hub has stopped.
    pub(crate) async fn live_matches(&self) -> Option<Vec<LiveMatch>> {
        let (reply, answer) = oneshot::channel();
        self.events.send(Event::LiveMatches(reply)).await.ok()?;
        answer.await.ok()
    }

    /// Takes connections on `address`, whose port may be 0 for any free one.
    pub async fn listen(&self, address: SocketAddr) -> Result<Listener, ListenError> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => ListenError::Taken(address),
            _ => ListenError::Other(address, error),
        };
        let socket = bind(address).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;
        let accepting = tokio::spawn(http::serve(socket, address, self.clone()));
        Ok(Listener { address, accepting })
    }

    /// Serves Prometheus metrics at `/metrics` on `address`. Steps are counted from now on.
    pub async fn listen_for_metrics(&self, address: SocketAddr) -> io::Result<Listener> {
        let socket = bind(address)?;
        let address = socket.local_addr()?;
        self.metrics.watch();
        Ok(Listener {
            address,
            accepting: tokio::spawn(scrape::serve(socket, self.metrics.clone())),
        })
    }

    /// Tells the players, stores the games in progress, and closes the database. It returns in
    /// under ten seconds, whatever the connections do.
    pub async fn shut_down(&self) {
        let (done, is_done) = oneshot::channel();
        let stop = async {
            if self.events.send(Event::ShutDown(done)).await.is_ok() {
                is_done.await.ok();
            }
        };
        if tokio::time::timeout(SHUTDOWN_DEADLINE, stop).await.is_err() {
            tracing::error!("the database did not finish in time for the shutdown");
        }
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // It lets a restarted server have its port at once. On Windows it would share a taken one.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(ACCEPT_QUEUE)
}

impl Listener {
    /// The address, with the port that was given.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}
