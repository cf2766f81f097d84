//! A client with no window, for tools and bots.

use std::sync::Arc;

use arcade_protocol::{Entry, Request, Response, ServerAddress};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::keyring::Keyring;
use crate::session::{Credentials, Failure, Session, SessionEvent};
use crate::socket::{Network, Socket};

/// A [`Session`] with a socket and a clock.
pub struct Headless {
    /// The session, to look at and act on between waits.
    pub session: Session,
    /// Why the client last went on without its key or its nickname.
    pub warning: Option<String>,
    socket: Socket,
    network: Network,
    arrived: Arc<Notify>,
    started: Instant,
}

impl Headless {
    /// A client of the server at `address`, on the current tokio runtime.
    pub fn new(address: ServerAddress, credentials: Credentials) -> Self {
        Self::with_keyring(address, credentials, Keyring::default())
    }

    /// The same for a server that may be private.
    pub fn with_keyring(
        address: ServerAddress,
        credentials: Credentials,
        keyring: Keyring,
    ) -> Self {
        let arrived = Arc::new(Notify::new());
        let wake = arrived.clone();
        let network = Network::new(Handle::current(), keyring, move || wake.notify_one());
        let (session, socket) = (Session::new(address, credentials), network.socket());
        Self { session, warning: None, socket, network, arrived, started: Instant::now() }
    }

    /// Runs the session until `check` gives a value. A refusal or a failure ends the wait, and
    /// `check` sees each answer once.
    pub async fn until<T>(
        &mut self,
        mut check: impl FnMut(&mut Session, Option<Response>) -> Option<T>,
    ) -> Result<T, Failure> {
        loop {
            let now = self.started.elapsed();
            self.session.pump(&mut self.socket, now);
            let answer = match self.session.next_event() {
                Some(SessionEvent::Failed(_, failure)) => return Err(failure),
                Some(SessionEvent::Response(response)) => Some(response),
                Some(SessionEvent::Replay(file)) => Some(Response::Replay(file)),
                Some(SessionEvent::Warning(why)) => {
                    self.warning = Some(why);
                    continue;
                }
                Some(SessionEvent::Achieved(_) | SessionEvent::Announcement(_)) => continue,
                None => None,
            };
            let may_be_more = answer.is_some();
            let found = check(&mut self.session, answer);
            self.session.flush(&mut self.socket);
            if let Some(found) = found {
                return Ok(found);
            }
            if !may_be_more {
                let wake = self.started + self.session.next_wake(now);
                timeout_at(wake, self.arrived.notified()).await.ok();
            }
        }
    }

    /// Sends `request`, and waits for its answer.
    pub async fn ask(&mut self, request: Request) -> Result<Response, Failure> {
        self.session.request(request);
        self.until(|_, answer| answer).await
    }

    /// Enters a room, and waits until it is in.
    pub async fn enter(&mut self, entry: Entry) -> Result<(), Failure> {
        self.session.enter(entry);
        self.until(|session, _| session.play().map(drop)).await
    }

    /// Leaves any room for good, and closes the connection.
    pub async fn close(mut self) {
        self.session.leave(false);
        self.session.flush(&mut self.socket);
        drop(self.socket);
        self.network.drain().await;
    }
}
