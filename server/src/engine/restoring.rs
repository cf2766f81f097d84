//! Bringing back the rooms that an earlier server left. It goes on beside the serving, shortest match
//! first, and only a client that wants one of those rooms waits for it.

use std::collections::HashMap;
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

/// The players of a room that is not back yet. Dropping the sender wakes whoever waits for it.
type Awaited = (Vec<PlayerKey>, watch::Sender<()>);

pub(super) struct Restoring {
    /// Whether the store has said which rooms there are.
    is_known: watch::Sender<bool>,
    rooms: Mutex<HashMap<RoomCode, Awaited>>,
}

impl Restoring {
    pub(super) fn new(keeping: Keeping) -> Self {
        Self { is_known: watch::Sender::new(keeping == Keeping::Nothing), rooms: Mutex::default() }
    }

    async fn known(&self) {
        self.is_known.subscribe().wait_for(|&is_known| is_known).await.ok();
    }
}

impl Engine {
    /// Brings the rooms back, unless that has been done. After a failure it can be called again.
    pub(crate) async fn restore_rooms(self: &Arc<Self>) -> Result<(), StoreError> {
        if *self.restoring.is_known.borrow() {
            return Ok(());
        }
        let mut rooms = Vec::new();
        for kept in self.adopt_rooms().await? {
            match RoomImage::parse(&kept.image) {
                Ok(image) => rooms.push((kept, image)),
                Err(error) => self.give_up(kept.code, &error.to_string()),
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
            let code = kept.code;
            if let Err(why) = self.restore_room(kept, image).await {
                self.give_up(code, &why);
            }
            lock(&self.restoring.rooms).remove(&code);
        }
        if count > 0 {
            lock(&self.restoring.rooms).shrink_to_fit();
            let blocklist = lock(&self.blocklist);
            self.with_hub(|hub| hub.expel(&|visitor| blocklist.against(visitor)));
            tracing::info!(rooms = count, "brought back the rooms of the last run");
        }
        Ok(())
    }

    async fn adopt_rooms(&self) -> Result<Vec<Adopted>, StoreError> {
        // Looking first spares the write lock, which another program may hold.
        if !self.store.has_spooled()
            && !self.store.reader(Peer::SERVER).await.has_checkpoints().await?
        {
            return Ok(Vec::new());
        }
        let (writer, _timer) = self.writer(Peer::SERVER).await?;
        writer.commit_spooled(self.config.limits.recent_replay_bytes).await?;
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
        let is_back =
            self.with_hub(|hub| hub.restore(code, image, recording, strikes, self.clock.wall()));
        is_back.then_some(()).ok_or_else(|| "its players do not fit its match".into())
    }

    fn give_up(&self, code: RoomCode, why: &str) {
        tracing::error!(%code, why, "a room cannot be brought back");
        self.with_hub(|hub| hub.give_up(code));
    }

    /// Whether every room is back.
    pub(crate) fn is_restored(&self) -> bool {
        *self.restoring.is_known.borrow() && lock(&self.restoring.rooms).is_empty()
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
