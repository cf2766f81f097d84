//! The rooms that are being restored from checkpoints. Only a client that wants one waits for it.

use std::collections::HashMap;
use std::sync::Mutex;

use arcade_protocol::{PlayerKey, RoomCode};
use arcade_rooms::{HubConfig, Persistence};
use tokio::sync::watch;

use crate::lock;

/// The players of a room that is not open yet. Dropping the sender wakes whoever waits for it.
type Pending = (Vec<PlayerKey>, watch::Sender<()>);

pub(crate) struct PendingRooms {
    /// False until the data folder has said which rooms there are.
    is_known: watch::Sender<bool>,
    rooms: Mutex<HashMap<RoomCode, Pending>>,
}

impl PendingRooms {
    pub(super) fn new(config: &HubConfig) -> Self {
        let reads_folder = config.persistence != Persistence::Off && !config.is_node;
        Self { is_known: watch::Sender::new(!reads_folder), rooms: Mutex::default() }
    }

    /// From now on these rooms, with these players, are the pending ones.
    pub(crate) fn expect(&self, rooms: impl IntoIterator<Item = (RoomCode, Vec<PlayerKey>)>) {
        let rooms =
            rooms.into_iter().map(|(code, players)| (code, (players, watch::Sender::new(()))));
        *lock(&self.rooms) = rooms.collect();
        self.is_known.send_replace(true);
    }

    pub(crate) fn is_known(&self) -> bool {
        *self.is_known.borrow()
    }

    /// Whether every room has been restored.
    pub(crate) fn is_empty(&self) -> bool {
        self.is_known() && lock(&self.rooms).is_empty()
    }

    pub(crate) fn contains(&self, code: RoomCode) -> bool {
        lock(&self.rooms).contains_key(&code)
    }

    pub(crate) fn remove(&self, code: RoomCode) {
        lock(&self.rooms).remove(&code);
    }

    /// Waits for the rooms that `is_wanted` picks by their code and their players.
    pub(crate) async fn wait_for(&self, is_wanted: impl Fn(RoomCode, &[PlayerKey]) -> bool) {
        self.is_known.subscribe().wait_for(|&is_known| is_known).await.ok();
        let subscribe = |(&code, (players, opened)): (_, &Pending)| {
            is_wanted(code, players).then(|| opened.subscribe())
        };
        let wanted: Vec<_> = lock(&self.rooms).iter().filter_map(subscribe).collect();
        for mut opened in wanted {
            opened.changed().await.ok();
        }
    }
}
