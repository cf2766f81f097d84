//! Bringing back the rooms that an earlier server or another node left. It goes on beside the serving,
//! shortest match first, and only a client that wants one of those rooms waits for it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use arcade_protocol::{PlayerKey, Recording, Replay, RoomCode};
use arcade_rooms::{Hub, Keeping, Peer, RoomImage};
use tokio::sync::watch;

use super::Engine;
use crate::lock;
use crate::store::{Adopted, StoreError};

/// A match that has got no further in this many starts may be what ends them, and is given up. It
/// is so many because a kill from outside counts too.
const MAX_STRIKES: u32 = 20;
/// A node takes this many rooms at a time, so that the others get their share.
const ADOPTED: usize = 256;

/// The players of a room that is not back yet. Dropping the sender wakes whoever waits for it.
type Awaited = (Vec<PlayerKey>, watch::Sender<()>);

pub(super) struct Restoring {
    /// Whether the data folder has said which rooms there are.
    is_known: watch::Sender<bool>,
    rooms: Mutex<HashMap<RoomCode, Awaited>>,
    /// The rooms of other nodes that this one is about to take, or may have taken.
    wanted: Mutex<Vec<String>>,
    /// The id under which this node, as the director, has found no room left to take.
    found_all_as: AtomicI64,
}

impl Restoring {
    pub(super) fn new(reads_folder: bool) -> Self {
        let (rooms, wanted, found_all_as) = Default::default();
        Self { is_known: watch::Sender::new(!reads_folder), rooms, wanted, found_all_as }
    }

    /// Gives up the rooms that are on their way.
    pub(super) fn forget(&self) {
        lock(&self.rooms).clear();
    }

    async fn known(&self) {
        self.is_known.subscribe().wait_for(|&is_known| is_known).await.ok();
    }
}

impl Engine {
    /// Brings back the rooms that are this server's to take: once from a data folder, and from other
    /// nodes whenever there are some. Tells whether more may wait. After a failure it can be called again.
    pub(crate) async fn restore_rooms(self: &Arc<Self>) -> Result<bool, StoreError> {
        let adopted = match self.node() {
            Some(node) => self.bounded(self.adopt_orphans(node.id())).await?,
            None if *self.restoring.is_known.borrow() => return Ok(false),
            None => self.adopt_rooms().await?,
        };
        let mut rooms = Vec::new();
        for kept in adopted {
            match RoomImage::parse(&kept.image) {
                Ok(image) => rooms.push((kept, image)),
                Err(error) => self.give_up(kept.code, kept.strikes, &error.to_string()).await,
            }
        }
        rooms.sort_by_key(|(kept, _)| kept.pieces.iter().map(Vec::len).sum::<usize>());
        let awaited = rooms
            .iter()
            .map(|(kept, image)| (kept.code, (image.players(), watch::Sender::new(()))));
        *lock(&self.restoring.rooms) = awaited.collect();
        self.restoring.is_known.send_replace(true);
        let count = rooms.len();
        for (kept, image) in rooms {
            let (code, strikes) = (kept.code, kept.strikes);
            if let Err(why) = self.restore_room(kept, image).await {
                self.give_up(code, strikes, &why).await;
            }
            lock(&self.restoring.rooms).remove(&code);
        }
        if count > 0 {
            lock(&self.restoring.rooms).shrink_to_fit();
            let blocklist = lock(&self.blocklist);
            self.with_hub(|hub| blocklist.enforce(hub));
            tracing::info!(rooms = count, "brought rooms back");
        }
        Ok(self.node().is_some() && count == ADOPTED)
    }

    async fn adopt_orphans(&self, id: i64) -> Result<Vec<Adopted>, StoreError> {
        let (mut wanted, directs) =
            (lock(&self.restoring.wanted).clone(), self.store.process().directs());
        let space = self.config.limits.rooms.saturating_sub(self.with_hub(|hub| hub.room_count()));
        if wanted.is_empty() && space > 0 && lock(&self.roster).defers_until <= self.clock.now() {
            wanted =
                self.store.reader(Peer::SERVER).await.orphans(directs, space.min(ADOPTED)).await?;
            if directs && wanted.is_empty() {
                self.restoring.found_all_as.store(id, Ordering::Relaxed);
            }
            lock(&self.restoring.wanted).clone_from(&wanted);
        }
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let adopted = self.writer(Peer::SERVER).await?.0.adopt_orphans(&wanted).await?;
        lock(&self.restoring.wanted).clear();
        Ok(adopted)
    }

    async fn adopt_rooms(&self) -> Result<Vec<Adopted>, StoreError> {
        // Looking first spares the write lock, which another program may hold.
        if !self.store.has_spooled()
            && !self.store.reader(Peer::SERVER).await.has_checkpoints().await?
        {
            return Ok(Vec::new());
        }
        let (writer, _timer) = self.writer(Peer::SERVER).await?;
        self.commit_spooled(&writer).await?;
        writer.adopt_rooms(self.config.keeping == Keeping::Always, self.clock.wall()).await
    }

    async fn restore_room(&self, kept: Adopted, image: RoomImage) -> Result<(), String> {
        let Adopted { code, strikes, pieces, .. } = kept;
        if strikes > MAX_STRIKES {
            return Err(format!("it has got no further in {MAX_STRIKES} starts"));
        }
        let read = move || Replay::from_pieces(&pieces);
        let (playback, replay) = self.simulate(Peer::SERVER, read).await?;
        let recording = Recording::restore(playback, replay, self.with_hub(Hub::draw_secret));
        let recording = recording.map_err(|error| error.to_string())?;
        // A node may have lost the room again meanwhile.
        let is_back = !lock(&self.restoring.rooms).contains_key(&code)
            || self.with_hub(|hub| hub.restore(code, image, recording, strikes, self.clock.wall()));
        is_back.then_some(()).ok_or_else(|| "its players do not fit its match".into())
    }

    /// During an upgrade another node may be able to read what this one cannot.
    async fn give_up(&self, code: RoomCode, strikes: u32, why: &str) {
        let release = async { self.writer(Peer::SERVER).await?.0.release_room(code).await };
        if self.node().is_some() && strikes <= MAX_STRIKES && self.bounded(release).await.is_ok() {
            return tracing::warn!(%code, why, "a room is left to the other nodes");
        }
        tracing::error!(%code, why, "a room cannot be brought back");
        self.with_hub(|hub| hub.give_up(code));
    }

    /// Whether every room is back.
    pub(crate) fn is_restored(&self) -> bool {
        *self.restoring.is_known.borrow() && lock(&self.restoring.rooms).is_empty()
    }

    /// Whether this server directs the tournaments, and no room of theirs is still to come back.
    pub(super) fn has_all_fixtures(&self) -> bool {
        let found_all_as = self.restoring.found_all_as.load(Ordering::Relaxed);
        self.node().is_none_or(|node| node.id() == found_all_as) && self.is_restored()
    }

    /// Waits until the room with `code` is back, if there is one to come.
    pub(crate) async fn restored(&self, code: RoomCode) {
        if !self.with_hub(|hub| hub.has_room(code)) {
            self.restoring.known().await;
        }
        let awaited = lock(&self.restoring.rooms).get(&code).map(|(_, it)| it.subscribe());
        if let Some(mut awaited) = awaited {
            awaited.changed().await.ok();
        }
    }

    /// Waits until the rooms of `player` are back, since the store's copy of their game is older.
    pub(crate) async fn restored_for(&self, player: PlayerKey) {
        self.restoring.known().await;
        let own =
            |(&code, (players, _)): (_, &(Vec<_>, _))| players.contains(&player).then_some(code);
        let codes: Vec<RoomCode> = lock(&self.restoring.rooms).iter().filter_map(own).collect();
        for code in codes {
            self.restored(code).await;
        }
    }
}
