//! The servers that share the database: several nodes on PostgreSQL, or else this server alone.
//! The rest of the server asks here, and need not know which it is.

mod node;
mod routing;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use arcade_protocol::{LiveMatch, Nodes, Password, RoomCode, ServerAddress, Timestamp};
use arcade_rooms::{Hub, Peer, Persistence, TournamentMatchId, most_watched};

use self::node::Node;
pub(crate) use self::routing::{Route, Sought};
use crate::committer::Committer;
use crate::store::{Adopted, StoreError};
use crate::{Config, lock};

pub(crate) struct Cluster {
    committer: Arc<Committer>,
    persistence: Persistence,
    /// The best known address by which players reach this server.
    address: Mutex<Option<ServerAddress>>,
    /// Whether a client of any node has looked at a running tournament. Until then its rooms stay shut,
    /// so that nobody forfeits while nobody can connect.
    has_audience: Arc<AtomicBool>,
    pub(crate) node: Option<Node>,
}

impl Cluster {
    pub(crate) fn new(config: &Config, committer: Arc<Committer>, pass: Option<Password>) -> Self {
        let has_audience = Arc::<AtomicBool>::default();
        let node = Node::new(config, committer.clone(), pass, has_audience.clone());
        let (persistence, address) = (config.persistence, Mutex::new(config.public_url.clone()));
        Self { committer, persistence, address, has_audience, node }
    }

    pub(crate) fn address(&self) -> Option<ServerAddress> {
        lock(&self.address).clone()
    }

    /// The server now listens, and players reach it by `address`. A node joins the others.
    pub(crate) async fn enter(&self, address: ServerAddress) -> Result<(), StoreError> {
        *lock(&self.address) = Some(address.clone());
        let Some(node) = &self.node else { return Ok(()) };
        node.enter(&address.to_string()).await
    }

    /// Lets the other nodes take this one's rooms at once. It must have stored all that it had.
    pub(crate) async fn leave(&self) {
        if let Some(node) = &self.node {
            node.leave().await;
        }
    }

    /// What a node tells its clients of the others.
    pub(crate) fn nodes(&self) -> Option<Nodes> {
        self.node.as_ref().map(Node::nodes)
    }

    /// The public matches of all nodes, most watched first.
    pub(crate) fn live_matches(&self) -> Vec<LiveMatch> {
        let own = self.committer.runtime.with_hub(Hub::live_matches);
        let others = self.node.iter().flat_map(|node| node.gather(|notice| &notice.live));
        // A match that has just come over is still in its old node's notice.
        let others = others.filter(|other| own.iter().all(|it| it.code != other.code));
        most_watched(own.iter().cloned().chain(others))
    }

    /// The rooms of tournaments, on whichever node runs them.
    pub(crate) fn tournament_rooms(&self) -> Vec<(TournamentMatchId, RoomCode)> {
        let mut rooms = self.committer.runtime.with_hub(|hub| hub.tournament_rooms());
        rooms.extend(self.node.iter().flat_map(|node| node.gather(|it| &it.tournament_rooms)));
        rooms
    }

    pub(crate) fn note_audience(&self) {
        self.has_audience.store(true, Ordering::Relaxed);
    }

    /// Whether this server is to open the rooms of tournaments: somebody has looked at one, and none
    /// of their rooms is still to be restored.
    pub(crate) fn may_open_tournament_rooms(&self) -> bool {
        self.has_audience.load(Ordering::Relaxed)
            && self.node.as_ref().is_none_or(Node::has_adopted_all)
            && self.committer.runtime.pending.is_empty()
    }

    /// Takes the checkpoints that are this server's to restore: once from a data folder, and from
    /// nodes that have gone whenever there are some.
    pub(crate) async fn adopt_rooms(&self, now: Timestamp) -> Result<Vec<Adopted>, StoreError> {
        let Committer { runtime, store, .. } = &*self.committer;
        if let Some(node) = &self.node {
            return node.adopt_orphans().await;
        }
        // Looking first spares the write lock, which another program may hold.
        if runtime.pending.is_known()
            || !(store.has_spooled() || store.reader(Peer::SERVER).await.has_checkpoints().await?)
        {
            return Ok(Vec::new());
        }
        let writer = self.committer.writer(Peer::SERVER).await?;
        self.committer.commit_spooled(&writer).await?;
        writer.adopt_rooms(self.persistence == Persistence::Full, now).await
    }

    /// Leaves an adopted room to the other nodes, and tells whether that could be done.
    pub(crate) async fn pass_on(&self, code: RoomCode) -> bool {
        let release = async { self.committer.writer(Peer::SERVER).await?.release_room(code).await };
        self.node.is_some() && self.committer.store.with_timeout(release).await.is_ok()
    }
}
