//! Restoring the rooms that an earlier server or another node left. It goes on while the server
//! serves, shortest match first.

use arcade_protocol::{Recording, Replay, RoomCode};
use arcade_rooms::{Hub, Peer, StoredRoom};

use crate::engine::Engine;
use crate::store::{Adopted, StoreError};

/// A match that has got no further in this many starts may be what crashes them, and is given up.
/// It is so many because a kill from outside counts too.
const MAX_ATTEMPTS: u32 = 20;

/// Restores the rooms that are this server's to take, and tells whether there were any. After a
/// failure it can be called again.
pub(crate) async fn restore_rooms(engine: &Engine) -> Result<bool, StoreError> {
    let (pending, mut rooms) = (&engine.runtime.pending, Vec::new());
    let adopt = engine.cluster.adopt_rooms(engine.clock.wall());
    for adopted in engine.store.with_timeout(adopt).await? {
        match StoredRoom::parse(&adopted.image) {
            Ok(image) => rooms.push((adopted, image)),
            Err(error) => {
                give_up(engine, adopted.code, adopted.restore_attempts, &error.to_string()).await
            }
        }
    }
    rooms.sort_by_key(|(adopted, _)| adopted.pieces.iter().map(Vec::len).sum::<usize>());
    pending.expect(rooms.iter().map(|(adopted, image)| (adopted.code, image.players())));
    let count = rooms.len();
    for (adopted, image) in rooms {
        let (code, attempts) = (adopted.code, adopted.restore_attempts);
        if let Err(why) = restore_room(engine, adopted, image).await {
            give_up(engine, code, attempts, &why).await;
        }
        pending.remove(code);
    }
    if count > 0 {
        let blocklist = engine.access.blocklist();
        engine.with_hub(|hub| blocklist.enforce(hub));
        tracing::info!(rooms = count, "brought rooms back");
    }
    Ok(count > 0)
}

async fn restore_room(engine: &Engine, adopted: Adopted, image: StoredRoom) -> Result<(), String> {
    let Adopted { code, restore_attempts, pieces, .. } = adopted;
    if restore_attempts > MAX_ATTEMPTS {
        return Err(format!("it has got no further in {MAX_ATTEMPTS} starts"));
    }
    let read = move || Replay::from_pieces(&pieces);
    let (playback, replay) = engine.workers.simulate(Peer::SERVER, read).await?;
    let recording = Recording::restore(playback, replay, engine.with_hub(Hub::draw_secret));
    let (recording, wall) = (recording.map_err(|error| error.to_string())?, engine.clock.wall());
    // A node may have lost the room again meanwhile.
    let is_done = !engine.runtime.pending.contains(code)
        || engine.with_hub(|hub| hub.restore(code, image, recording, restore_attempts, wall));
    is_done.then_some(()).ok_or_else(|| "its players do not fit its match".into())
}

/// During an upgrade another node may be able to read what this one cannot.
async fn give_up(engine: &Engine, code: RoomCode, attempts: u32, why: &str) {
    if attempts <= MAX_ATTEMPTS && engine.cluster.pass_on(code).await {
        return tracing::warn!(%code, why, "a room is left to the other nodes");
    }
    tracing::error!(%code, why, "a room cannot be brought back");
    engine.with_hub(|hub| hub.delete_checkpoint(code));
}
