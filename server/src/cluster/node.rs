//! Being one of several nodes: the heartbeat, and what it tells of the others.
//!
//! A node that the others have given up for dead starts afresh, since its rooms are now theirs. It still
//! stores the results that its players were shown, and the games that the others know nothing of.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_protocol::{LiveMatch, Nodes, Password, RoomCode, ServerMessage, codec};
use arcade_rooms::{Peer, TournamentMatchId, Vacancy};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::committer::Committer;
use crate::runtime::Runtime;
use crate::store::{Adopted, Joined, LEASE, Membership, NodeRecord, SLOTS, StoreError, within};
use crate::{Config, lock};

/// A longer gap between two heartbeats may be an outage of the database, which silences the others too.
const LONGEST_GAP: Duration = Duration::from_secs(3);
/// How long the rooms of a node that has gone are left to the others in its region.
const HEAD_START: Duration = Duration::from_secs(2);
/// After this long a node that stops leaves it to its lease to run out.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(1);
/// A node takes this many rooms at a time, so that the others get their share.
const ADOPTED_AT_ONCE: usize = 256;

/// What a node shows the others. Nodes of two releases run together, so its names never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Notice {
    pub(super) live: Vec<LiveMatch>,
    vacancies: Vec<Vacancy>,
    #[serde(rename = "fixtures")]
    pub(super) tournament_rooms: Vec<(TournamentMatchId, RoomCode)>,
    has_audience: bool,
}

/// The nodes as the last heartbeat showed them.
#[derive(Default)]
struct Roster {
    nodes: Vec<NodeRecord>,
    /// Those of the others that are awake.
    notices: Vec<Notice>,
    /// The first and the last heartbeat of this node's since its last long gap.
    unbroken: Option<(Duration, Duration)>,
    /// Until then this node takes no rooms over.
    defers_until: Duration,
}

impl Roster {
    fn unbroken_since(&self, now: Duration) -> Duration {
        self.unbroken.filter(|&(_, last)| now - last <= LONGEST_GAP).map_or(now, |(first, _)| first)
    }

    fn addresses(&self) -> Vec<String> {
        self.nodes.iter().filter(|node| node.is_awake).map(|node| node.address.clone()).collect()
    }

    /// Whether a node has gone from another region than `own`, where one of `nodes` can take its rooms.
    fn has_lost_a_distant_node(&self, nodes: &[NodeRecord], own: &str) -> bool {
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

pub(crate) struct Node {
    membership: Arc<Membership>,
    committer: Arc<Committer>,
    runtime: Arc<Runtime>,
    region: String,
    max_rooms: usize,
    pass: Option<Password>,
    has_audience: Arc<AtomicBool>,
    /// It is never locked while the hub is.
    roster: Mutex<Roster>,
    /// Notified after each heartbeat, which may have shown that a node is gone.
    pub(crate) heartbeat_done: Notify,
    /// The codes of the rooms that it is about to take over, or may have taken if the answer was lost.
    adopting: Mutex<Vec<String>>,
    /// The id under which it, as the node that runs tournaments, has found no room left to take over.
    adopted_all_as: AtomicI64,
}

impl Node {
    /// `None` unless the store is one that nodes share.
    pub(super) fn new(
        config: &Config,
        committer: Arc<Committer>,
        pass: Option<Password>,
        has_audience: Arc<AtomicBool>,
    ) -> Option<Self> {
        Some(Self {
            membership: committer.store.process().node()?.clone(),
            runtime: committer.runtime.clone(),
            committer,
            region: config.region.clone().unwrap_or_default(),
            max_rooms: config.limits.rooms,
            pass,
            has_audience,
            roster: Mutex::default(),
            heartbeat_done: Notify::new(),
            adopting: Mutex::default(),
            adopted_all_as: AtomicI64::new(0),
        })
    }

    fn now(&self) -> Duration {
        self.runtime.clock.now()
    }

    pub(super) async fn enter(&self, address: &str) -> Result<(), StoreError> {
        if self.membership.id() == 0 {
            self.join(address).await?;
            self.heartbeat(address).await?;
        }
        Ok(())
    }

    pub(super) async fn leave(&self) {
        within(LEAVE_TIMEOUT, self.membership.leave()).await.ok();
    }

    /// Becomes a new node, with no rooms and no clients.
    async fn join(&self, address: &str) -> Result<(), StoreError> {
        // While the turn to write is held, nothing of the old rooms is stored under the new id.
        let writer = self.committer.writer(Peer::SERVER).await?;
        self.committer.commit_spooled(&writer).await?;
        let Joined { slot, taken } = writer.join(&self.membership, address, &self.region).await?;
        let salt = self.committer.store.salt;
        self.runtime.reset(move |code| slot_of(&salt, code) == slot && !taken.contains(&code));
        tracing::info!(
            id = self.membership.id(),
            address,
            region = self.region,
            "joined the nodes"
        );
        Ok(())
    }

    /// Gives a heartbeat, and acts on the others'.
    pub(crate) async fn heartbeat(&self, address: &str) -> Result<(), StoreError> {
        let notice = codec::encode_json(&self.runtime.with_hub(|hub| Notice {
            live: hub.live_matches(),
            vacancies: hub.vacancies(),
            tournament_rooms: hub.tournament_rooms(),
            has_audience: self.has_audience.load(Ordering::Relaxed),
        }));
        let mut nodes = within(LONGEST_GAP * 2, self.membership.heartbeat(&notice)).await?;
        if nodes.iter().all(|it| it.id != self.membership.id()) {
            let rooms = self.runtime.with_hub(|hub| hub.room_count());
            tracing::warn!(rooms, "dropping the rooms that the other nodes have taken over");
            return self.join(address).await;
        }
        for silent in nodes.clone().iter().filter(|it| it.has_expired && self.may_expel()) {
            if within(LONGEST_GAP, self.membership.expel(silent.id)).await? {
                tracing::warn!(id = silent.id, address = silent.address, "a node has gone silent");
                nodes.retain(|it| it.id != silent.id);
            }
        }
        self.update_roster(nodes);
        self.heartbeat_done.notify_one();
        Ok(())
    }

    /// Only a node that has itself been heard for a whole lease may, so an outage expels nobody.
    fn may_expel(&self) -> bool {
        let now = self.now();
        now - lock(&self.roster).unbroken_since(now) >= LEASE
    }

    fn update_roster(&self, nodes: Vec<NodeRecord>) {
        let (mut notices, own, now) = (Vec::new(), self.membership.id(), self.now());
        for other in nodes.iter().filter(|it| it.id != own && it.is_awake) {
            let notice: Notice = codec::decode_json(&other.notice).unwrap_or_default();
            self.has_audience.fetch_or(notice.has_audience, Ordering::Relaxed);
            self.runtime.with_hub(|hub| {
                hub.fill_vacancies(&other.address, other.id < own, &notice.vacancies)
            });
            notices.push(notice);
        }
        let mut roster = lock(&self.roster);
        let since = roster.unbroken_since(now);
        let defers = roster.has_lost_a_distant_node(&nodes, &self.region);
        let defers_until = if defers { now + HEAD_START } else { roster.defers_until };
        let before = roster.addresses();
        *roster = Roster { nodes, notices, unbroken: Some((since, now)), defers_until };
        drop(roster);
        let nodes = self.nodes();
        if nodes.addresses != before {
            self.runtime.with_hub(|hub| hub.tell_all(ServerMessage::Nodes(nodes)));
        }
    }

    pub(super) fn nodes(&self) -> Nodes {
        Nodes { addresses: lock(&self.roster).addresses(), pass: self.pass.clone() }
    }

    /// One `list` of each other node's notice, joined.
    pub(super) fn gather<T: Clone>(&self, list: impl Fn(&Notice) -> &Vec<T>) -> Vec<T> {
        lock(&self.roster).notices.iter().flat_map(list).cloned().collect()
    }

    /// Takes over some of the rooms that no node holds.
    pub(super) async fn adopt_orphans(&self) -> Result<Vec<Adopted>, StoreError> {
        let (store, id) = (&self.committer.store, self.membership.id());
        let mut codes = lock(&self.adopting).clone();
        let runs_tournaments = store.process().runs_tournaments();
        let space = self.max_rooms.saturating_sub(self.runtime.with_hub(|hub| hub.room_count()));
        if codes.is_empty() && space > 0 && lock(&self.roster).defers_until <= self.now() {
            let reader = store.reader(Peer::SERVER).await;
            codes = reader.orphans(runs_tournaments, space.min(ADOPTED_AT_ONCE)).await?;
            if runs_tournaments && codes.is_empty() {
                self.adopted_all_as.store(id, Ordering::Relaxed);
            }
            lock(&self.adopting).clone_from(&codes);
        }
        if codes.is_empty() {
            return Ok(Vec::new());
        }
        let adopted = self.committer.writer(Peer::SERVER).await?.adopt_orphans(&codes).await?;
        lock(&self.adopting).clear();
        Ok(adopted)
    }

    pub(super) fn has_adopted_all(&self) -> bool {
        self.adopted_all_as.load(Ordering::Relaxed) == self.membership.id()
    }
}
