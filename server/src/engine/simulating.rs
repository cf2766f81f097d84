//! Playing a stored match again, off the rooms' thread.

use std::time::{Duration, Instant};

use arcade_protocol::{Playback, Replay, ReplayError};
use arcade_rooms::Peer;

use super::Engine;

/// A long game is simulated in turns of this length, so that short ones pass it, and so that the
/// work stops when its client goes.
const TURN: Duration = Duration::from_millis(5);
/// Reading the clock costs as much as a tick of Snake.
const TICKS_PER_CHECK: u32 = 16;

impl Engine {
    /// Plays the replay that `read` gives to its last tick, in turns of `peer`'s. A panic is a failure
    /// like any other.
    pub(crate) async fn simulate(
        &self,
        peer: Peer,
        read: impl FnOnce() -> Result<Replay, ReplayError> + Send + 'static,
    ) -> Result<(Playback, Replay), String> {
        let open = move || read().map(|replay| (Playback::new(&replay), replay));
        let opened =
            self.simulations.run_blocking(peer, open).await.map_err(|error| error.to_string())?;
        let ((mut playback, mut replay), mut has_more) =
            (opened.map_err(|error| error.to_string())?, true);
        while has_more {
            let turn = move || {
                let began = Instant::now();
                while began.elapsed() < TURN && has_more {
                    has_more = (0..TICKS_PER_CHECK).all(|_| playback.step(&replay));
                }
                (playback, replay, has_more)
            };
            (playback, replay, has_more) = self
                .simulations
                .run_blocking(peer, turn)
                .await
                .map_err(|error| error.to_string())?;
        }
        Ok((playback, replay))
    }
}
