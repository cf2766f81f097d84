//! Being one of several nodes: the heartbeat, and what it tells of the others.
//!
//! A node that the others have given up for dead starts afresh, since its rooms are now theirs. It still
//! stores the results that its players were shown, and the games that the others know nothing of.

use std::sync::atomic::Ordering;
use std::time::Duration;

use arcade_protocol::{LiveMatch, Nodes, RoomCode, ServerMessage, codec};
use arcade_rooms::{FixtureId, Hub, Peer, Vacancy, most_watched};
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::lock;
use crate::store::{Joined, LEASE, Membership, NodeRecord, SLOTS, StoreError, within};

/// A longer gap between two heartbeats may have been the database's, and so the others' too.
const LONGEST_GAP: Duration = Duration::from_secs(3);
/// Work that takes longer has lost its connection.
const LONGEST_WORK: Duration = Duration::from_secs(60);
/// How long the rooms of a node that has gone are left to the others in its region.
const HEAD_START: Duration = Duration::from_secs(2);

/// What a node shows the others. Nodes of two releases run together, so its names never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Notice {
    live: Vec<LiveMatch>,
    vacancies: Vec<Vacancy>,
    fixtures: Vec<(FixtureId, RoomCode)>,
    has_audience: bool,
}

/// The nodes as the last heartbeat showed them.
#[derive(Default)]
pub(super) struct Roster {
    nodes: Vec<NodeRecord>,
    /// Those of the others that are awake.
    notices: Vec<Notice>,
    /// The first and the last heartbeat of this node's unbroken run.
    run: Option<(Duration, Duration)>,
    /// Until then this node takes no rooms over.
    pub(super) defers_until: Duration,
}

impl Roster {
    fn unbroken_since(&self, now: Duration) -> Duration {
        self.run.filter(|&(_, last)| now - last <= LONGEST_GAP).map_or(now, |(first, _)| first)
    }

    fn addresses(&self) -> Vec<String> {
        self.nodes.iter().filter(|node| node.is_awake).map(|node| node.address.clone()).collect()
    }

    /// Whether one of its nodes is not among `nodes`, and has left a neighbour who is nearer than `own`.
    fn has_left_a_neighbour(&self, nodes: &[NodeRecord], own: &str) -> bool {
        let mut gone = self.nodes.iter().filter(|old| nodes.iter().all(|it| it.id != old.id));
        gone.any(|old| {
            old.region != own && nodes.iter().any(|it| it.is_awake && it.region == old.region)
        })
    }
}

/// Only the nodes know the `salt`, so a player's own code says nothing of the others' on that node.
pub(super) fn slot_of(salt: &[u8; 32], code: RoomCode) -> i32 {
    i32::from(blake3::keyed_hash(salt, code.to_string().as_bytes()).as_bytes()[0]) % SLOTS
}

impl Engine {
    pub(crate) fn node(&self) -> Option<&Membership> {
        self.store.process().node()
    }

    fn region(&self) -> &str {
        self.config.region.as_deref().unwrap_or_default()
    }

    /// Becomes a new node, with no rooms and no clients.
    pub(crate) async fn join(&self, node: &Membership) -> Result<(), StoreError> {
        // While the turn to write is held, nothing of the old rooms is stored under the new id.
        let (writer, _timer) = self.writer(Peer::SERVER).await?;
        self.commit_spooled(&writer).await?;
        let address = lock(&self.address).as_ref().map(ToString::to_string).unwrap_or_default();
        let Joined { slot, taken } = writer.join(node, &address, self.region()).await?;
        self.restoring.forget();
        self.with_state(|state| {
            let (mut hub, salt) =
                (Hub::new(self.config.for_hub(), state.hub.draw_secret()), self.store.salt);
            hub.share_codes(move |code| slot_of(&salt, code) == slot && !taken.contains(&code));
            hub.inherit_unstored(&mut state.hub);
            state.hub = hub;
            state.dispatcher.close_all();
        });
        tracing::info!(id = node.id(), address, region = self.region(), "joined the nodes");
        Ok(())
    }

    /// Gives a heartbeat, and acts on the others'.
    pub(crate) async fn beat(&self, node: &Membership) -> Result<(), StoreError> {
        let notice = self.with_hub(|hub| Notice {
            live: hub.live_matches(),
            vacancies: hub.vacancies(),
            fixtures: hub.fixture_rooms(),
            has_audience: self.has_audience.load(Ordering::Relaxed),
        });
        let mut nodes = within(LONGEST_GAP * 2, node.beat(&codec::encode_json(&notice))).await?;
        if nodes.iter().all(|it| it.id != node.id()) {
            let rooms = self.with_hub(|hub| hub.room_count());
            tracing::warn!(rooms, "dropping the rooms that the other nodes have taken over");
            return self.join(node).await;
        }
        for silent in
            nodes.clone().iter().filter(|it| it.has_expired && self.has_been_heard_for(LEASE))
        {
            if within(LONGEST_GAP, node.expel(silent.id)).await? {
                tracing::warn!(id = silent.id, address = silent.address, "a node has gone silent");
                nodes.retain(|it| it.id != silent.id);
            }
        }
        self.take_roster(node.id(), nodes);
        self.has_beaten.notify_one();
        Ok(())
    }

    fn has_been_heard_for(&self, time: Duration) -> bool {
        let now = self.clock.now();
        now - lock(&self.roster).unbroken_since(now) >= time
    }

    /// Limits the time of work on a node's database.
    pub(crate) async fn bounded<T>(
        &self,
        work: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        within(if self.node().is_some() { LONGEST_WORK } else { Duration::MAX }, work).await
    }

    fn take_roster(&self, own: i64, nodes: Vec<NodeRecord>) {
        let (mut notices, now) = (Vec::new(), self.clock.now());
        for other in nodes.iter().filter(|it| it.id != own && it.is_awake) {
            let notice: Notice = codec::decode_json(&other.notice).unwrap_or_default();
            self.has_audience.fetch_or(notice.has_audience, Ordering::Relaxed);
            self.with_hub(|hub| hub.fill(&other.address, other.id < own, &notice.vacancies));
            notices.push(notice);
        }
        let mut roster = lock(&self.roster);
        let since = roster.unbroken_since(now);
        let defers = roster.has_left_a_neighbour(&nodes, self.region());
        let defers_until = if defers { now + HEAD_START } else { roster.defers_until };
        let before = roster.addresses();
        *roster = Roster { nodes, notices, run: Some((since, now)), defers_until };
        let has_changed = roster.addresses() != before;
        drop(roster);
        if let Some(nodes) = self.nodes().filter(|_| has_changed) {
            self.with_hub(|hub| hub.tell_all(ServerMessage::Nodes(nodes)));
        }
    }

    /// What a node tells its clients.
    pub(crate) fn nodes(&self) -> Option<Nodes> {
        let pass = || self.door.as_ref()?.pass();
        self.node().map(|_| Nodes { addresses: lock(&self.roster).addresses(), pass: pass() })
    }

    /// The public matches of all nodes, most watched first.
    pub(crate) fn live_matches(&self) -> Vec<LiveMatch> {
        let (own, roster) = (self.with_hub(Hub::live_matches), lock(&self.roster));
        let others = roster.notices.iter().flat_map(|notice| &notice.live);
        // A match that has just come over is still in its old node's notice.
        let others = others.filter(|other| own.iter().all(|it| it.code != other.code));
        most_watched(own.iter().chain(others).cloned())
    }

    /// The rooms of tournaments, on whichever node directs them.
    pub(super) fn fixture_rooms(&self) -> Vec<(FixtureId, RoomCode)> {
        let mut rooms = self.with_hub(|hub| hub.fixture_rooms());
        rooms.extend(lock(&self.roster).notices.iter().flat_map(|notice| &notice.fixtures));
        rooms
    }
}
