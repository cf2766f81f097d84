//! The work that clients take turns at, because it needs much of the processor or of memory.

use std::time::{Duration, Instant};

use arcade_protocol::{Playback, Replay, ReplayError};
use arcade_rooms::Peer;

use crate::semaphore::FairSemaphore;

/// Threads for each kind of computing. More would take the processor from the rooms.
const THREADS: usize = 2;
/// Saves that are in memory to be simulated.
const LOADS: usize = 256;
const LOADS_PER_ADDRESS: usize = 2;
/// Open streams of results.
const STREAMS: usize = 256;
const STREAMS_PER_ADDRESS: usize = 8;
/// A long game is simulated in turns of this length, so that short ones pass it, and so that the
/// work stops when its client goes.
const TURN: Duration = Duration::from_millis(5);
/// Reading the clock costs as much as a tick of Snake.
const TICKS_PER_CHECK: u32 = 16;

pub(crate) struct Workers {
    pub(crate) signatures: FairSemaphore,
    simulations: FairSemaphore,
    pub(crate) loads: FairSemaphore,
    pub(crate) streams: FairSemaphore,
}

impl Workers {
    pub(crate) fn new() -> Self {
        Self {
            signatures: FairSemaphore::new(THREADS, 1),
            simulations: FairSemaphore::new(THREADS, 1),
            loads: FairSemaphore::new(LOADS, LOADS_PER_ADDRESS),
            streams: FairSemaphore::new(STREAMS, STREAMS_PER_ADDRESS),
        }
    }

    /// Plays the replay that `read` gives to its last tick, in turns of `peer`'s. A panic is a failure
    /// like any other.
    pub(crate) async fn simulate(
        &self,
        peer: Peer,
        read: impl FnOnce() -> Result<Replay, ReplayError> + Send + 'static,
    ) -> Result<(Playback, Replay), String> {
        let open = move || read().map(|replay| (Playback::new(&replay), replay));
        let opened = self.simulations.run_blocking(peer, open).await?;
        let (mut playback, mut replay) = opened.map_err(|error| error.to_string())?;
        let mut has_more = true;
        while has_more {
            let turn = move || {
                let began = Instant::now();
                while began.elapsed() < TURN && has_more {
                    has_more = (0..TICKS_PER_CHECK).all(|_| playback.step(&replay));
                }
                (playback, replay, has_more)
            };
            (playback, replay, has_more) = self.simulations.run_blocking(peer, turn).await?;
        }
        Ok((playback, replay))
    }
}
