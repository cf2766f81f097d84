//! The sockets, timers and tasks around the engine.

mod accept;
mod connection_limits;
mod event_source;
mod greeting;
mod http;
mod lan;
mod scrape;
mod sender;
mod tasks;
mod websocket;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use arcade_protocol::{Secret, ServerAddress};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use self::connection_limits::ConnectionLimits;
pub(crate) use self::http::Progress;
use self::tasks::SystemClock;
use crate::config::Config;
use crate::engine::Engine;
use crate::store::Store;

/// Connections that may wait to be accepted, as when every player comes back at once.
const ACCEPT_QUEUE: u32 = 4096;

/// A running server. Clones are handles to the same one.
#[derive(Clone)]
pub struct Server {
    pub(crate) engine: Arc<Engine>,
    limits: Arc<ConnectionLimits>,
    /// Each open WebSocket holds a receiver.
    connections: watch::Sender<()>,
    listens: Arc<Notify>,
    /// Takes the reply channel of a shutdown. Dropping the last one shuts down too.
    stop: mpsc::Sender<oneshot::Sender<()>>,
}

/// An address on which a server takes connections. Dropping it stops that, and leaves the
/// connections that are open.
#[derive(Debug)]
pub struct Listener {
    address: SocketAddr,
    public: ServerAddress,
    accepting: JoinHandle<()>,
}

/// Why an address cannot be listened on.
#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    /// Another program has the port.
    #[error("Port {} is taken, perhaps by another Arcade. Choose another with --listen.", .0.port())]
    Taken(SocketAddr),
    /// Anything else.
    #[error("Cannot listen on {0}: {1}. Choose another address with --listen.")]
    Other(SocketAddr, io::Error),
    /// The server cannot become a node of its database.
    #[error("Cannot join the other nodes: {0}.")]
    Join(String),
}

impl Server {
    /// Starts a server on the current tokio runtime. It listens nowhere yet.
    pub fn start(config: Config, store: Store) -> Self {
        let (started, connections) = (Instant::now(), watch::Sender::new(()));
        let clock = Arc::new(SystemClock(started));
        let engine = Arc::new(Engine::new(config, store, clock, Secret::random()));
        let ((stop, stopped), listens) = (mpsc::channel(1), Arc::new(Notify::new()));
        tokio::spawn(tasks::run(
            engine.clone(),
            started,
            connections.clone(),
            listens.clone(),
            stopped,
        ));
        let limits = ConnectionLimits::new(&engine.config.limits, engine.metrics.clone());
        Self { engine, limits, connections, listens, stop }
    }

    /// Takes connections on `address`, whose port may be 0 for any free one.
    pub async fn listen(&self, address: SocketAddr) -> Result<Listener, ListenError> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => ListenError::Taken(address),
            _ => ListenError::Other(address, error),
        };
        let socket = bind(address).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;
        let (lan, engine) = (lan::address(address).map(ServerAddress::from), &self.engine);
        let public = engine.config.public_url.clone().or(lan.clone()).unwrap_or(address.into());
        engine
            .cluster
            .enter(public.clone())
            .await
            .map_err(|error| ListenError::Join(error.to_string()))?;
        // The bans must be known before the first player comes. A failure is tried again.
        engine.follower.poll(engine).await.ok();
        self.listens.notify_one();
        Ok(Listener { address, public, accepting: self.accept(socket, lan) })
    }

    /// This is no `async fn`, whose code would be compiled again in each crate that calls it, and
    /// with it all the code of a connection.
    fn accept(&self, socket: TcpListener, lan: Option<ServerAddress>) -> JoinHandle<()> {
        tokio::spawn(http::serve(socket, lan, self.clone()))
    }

    /// Serves Prometheus metrics at `/metrics` on `address`. Steps are counted from now on.
    pub fn listen_for_metrics(&self, address: SocketAddr) -> io::Result<Listener> {
        let socket = bind(address)?;
        let address = socket.local_addr()?;
        self.engine.metrics.watch();
        Ok(Listener {
            address,
            public: address.into(),
            accepting: tokio::spawn(scrape::serve(socket, self.engine.clone())),
        })
    }

    /// Tells the players, stores the games in progress, and closes the database. It returns in
    /// under ten seconds, whatever the connections do.
    pub async fn shut_down(&self) {
        let (done, is_done) = oneshot::channel();
        if self.stop.send(done).await.is_ok() {
            is_done.await.ok();
        }
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if address.is_ipv6() && address.ip().is_unspecified() {
        // Systems differ in whether `[::]` takes IPv4 too, and a few cannot.
        socket2::SockRef::from(&socket).set_only_v6(false).ok();
    }
    // SO_REUSEADDR frees the port for a restart. On Windows it would share a port that is in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(ACCEPT_QUEUE)
}

impl Listener {
    /// The best address by which others reach it.
    pub fn public_address(&self) -> &ServerAddress {
        &self.public
    }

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
