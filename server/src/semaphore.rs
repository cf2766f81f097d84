//! A semaphore whose waiters are served round robin by address. Everything that clients share, and
//! that one of them could keep busy, is behind one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use arcade_rooms::{FairQueue, Peer};
use tokio::sync::oneshot;

use crate::lock;

#[derive(Clone, Debug)]
pub(crate) struct FairSemaphore(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    free: usize,
    per_address: usize,
    held: HashMap<Peer, usize>,
    waiting: FairQueue<oneshot::Sender<Permit>>,
}

/// Dropping it lets the next waiter in.
#[derive(Debug)]
pub(crate) struct Permit {
    semaphore: FairSemaphore,
    peer: Peer,
}

impl FairSemaphore {
    /// With `permits` in all, of which one address holds at most `per_address`.
    pub(crate) fn new(permits: usize, per_address: usize) -> Self {
        let (held, waiting) = Default::default();
        Self(Arc::new(Mutex::new(State { free: permits, per_address, held, waiting })))
    }

    /// Waits for `peer`'s turn. A wait that is dropped uses no turn up.
    pub(crate) async fn acquire(&self, peer: Peer) -> Permit {
        let (sender, receiver) = oneshot::channel();
        lock(&self.0).waiting.push(peer, sender);
        self.grant();
        receiver.await.expect("a waiter that is still there is always sent its permit")
    }

    /// A permit, if `peer` need not wait for one.
    pub(crate) fn try_acquire(&self, peer: Peer) -> Option<Permit> {
        let state = &mut *lock(&self.0);
        let held = state.held.get(&peer).copied().unwrap_or(0);
        (state.free > 0 && held < state.per_address).then(|| {
            state.take(peer);
            Permit { semaphore: self.clone(), peer }
        })
    }

    /// Runs `work` on another thread, in `peer`'s turn. The turn lasts as long as the work does.
    pub(crate) async fn run_blocking<T: Send + 'static>(
        &self,
        peer: Peer,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, String> {
        let permit = self.acquire(peer).await;
        let done = tokio::task::spawn_blocking(move || (work(), drop(permit)).0).await;
        done.map_err(|error| error.to_string())
    }

    fn grant(&self) {
        // Outside the lock, since a permit that finds its waiter gone is dropped.
        let next = lock(&self.0).next_waiter();
        if let Some((peer, waiter)) = next {
            waiter.send(Permit { semaphore: self.clone(), peer }).ok();
        }
    }
}

impl State {
    fn take(&mut self, peer: Peer) {
        self.free -= 1;
        *self.held.entry(peer).or_default() += 1;
    }

    fn next_waiter(&mut self) -> Option<(Peer, oneshot::Sender<Permit>)> {
        while self.free > 0 {
            let has_room = |peer| self.held.get(&peer).is_none_or(|&held| held < self.per_address);
            let (peer, waiter) = self.waiting.pop_where(has_room)?;
            if !waiter.is_closed() {
                self.take(peer);
                return Some((peer, waiter));
            }
        }
        None
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = lock(&self.semaphore.0);
        state.free += 1;
        if let Some(held @ 2..) = state.held.remove(&self.peer) {
            state.held.insert(self.peer, held - 1);
        }
        drop(state);
        self.semaphore.grant();
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use futures_util::FutureExt;

    use super::*;

    fn peer(last: u8) -> Peer {
        IpAddr::from([192, 0, 2, last]).into()
    }

    #[test]
    fn a_newcomer_waits_for_one_turn_of_a_long_queue_and_for_none_of_a_dropped_one() {
        let semaphore = FairSemaphore::new(1, 1);
        let wait = |last| {
            let mut wait = Box::pin(semaphore.acquire(peer(last)));
            assert!((&mut wait).now_or_never().is_none());
            wait
        };
        let first = semaphore.acquire(peer(1)).now_or_never().unwrap();
        let mut flood: Vec<_> = (0..100).map(|_| wait(1)).collect();
        drop((0..100_000).map(|_| wait(2)).collect::<Vec<_>>());
        let mut newcomer = wait(3);

        drop(first);
        drop(flood.remove(0).now_or_never().unwrap());
        assert!((&mut newcomer).now_or_never().is_some());
    }

    #[test]
    fn one_address_cannot_hold_every_permit() {
        let semaphore = FairSemaphore::new(3, 2);
        let permits = [1, 1, 1, 2, 3].map(|last| semaphore.acquire(peer(last)).now_or_never());
        assert_eq!(permits.each_ref().map(Option::is_some), [true, true, false, true, false]);
    }
}
