//! A queue in which addresses take turns, so that none waits behind another's backlog.

use std::collections::{HashMap, VecDeque};

use crate::Peer;

/// Round robin between addresses, and first in, first out within one.
#[derive(Debug)]
pub struct FairQueue<T> {
    /// The addresses that have an item, next first.
    order: VecDeque<Peer>,
    items: HashMap<Peer, VecDeque<T>>,
}

impl<T> Default for FairQueue<T> {
    fn default() -> Self {
        Self { order: VecDeque::new(), items: HashMap::new() }
    }
}

impl<T> FairQueue<T> {
    /// Adds an item behind the others of its address.
    pub fn push(&mut self, peer: Peer, item: T) {
        let items = self.items.entry(peer).or_default();
        if items.is_empty() {
            self.order.push_back(peer);
        }
        items.push_back(item);
    }

    /// Takes the oldest item of the next address.
    pub fn pop(&mut self) -> Option<T> {
        self.pop_where(|_| true).map(|(_, item)| item)
    }

    /// Takes the oldest item of the next address that `is_eligible`.
    pub fn pop_where(&mut self, is_eligible: impl Fn(Peer) -> bool) -> Option<(Peer, T)> {
        let peer = self.order.remove(self.order.iter().position(|&peer| is_eligible(peer))?)?;
        let items = self.items.get_mut(&peer)?;
        let item = items.pop_front()?;
        if items.is_empty() {
            self.items.remove(&peer);
        } else {
            self.order.push_back(peer);
        }
        Some((peer, item))
    }

    /// Keeps only the items of `peer` for which `keep` holds.
    pub fn retain(&mut self, peer: Peer, keep: impl FnMut(&T) -> bool) {
        let Some(items) = self.items.get_mut(&peer) else { return };
        items.retain(keep);
        if items.is_empty() {
            self.items.remove(&peer);
            self.order.retain(|&other| other != peer);
        }
    }

    /// Takes out every item that `is_wanted`.
    pub(crate) fn extract(&mut self, is_wanted: impl Fn(&T) -> bool) -> Vec<T> {
        let mut taken = Vec::new();
        self.items.retain(|_, items| {
            let wanted: VecDeque<T>;
            (wanted, *items) = items.drain(..).partition(&is_wanted);
            taken.extend(wanted);
            !items.is_empty()
        });
        self.order.retain(|peer| self.items.contains_key(peer));
        taken
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub(crate) fn count(&self, peer: Peer) -> usize {
        self.items.get(&peer).map_or(0, VecDeque::len)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.order.iter().flat_map(|peer| &self.items[peer])
    }

    /// In no order.
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.values_mut().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_take_turns_and_each_keeps_its_own_order() {
        let peer = |last| Peer::from(std::net::IpAddr::from([192, 0, 2, last]));
        let mut queue = FairQueue::default();
        for (last, item) in [(1, 'a'), (1, 'b'), (1, 'c'), (2, 'x'), (3, '!'), (4, '?'), (2, 'y')] {
            queue.push(peer(last), item);
        }
        assert_eq!(queue.pop_where(|next| next == peer(3)), Some((peer(3), '!')));
        queue.retain(peer(4), |_| false);
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<String>(), "axbyc");
        assert!(queue.is_empty() && queue.items.is_empty());
    }
}
