//! Finding the node that a call must go to.

use std::time::Duration;

use arcade_protocol::{PlayerKey, Refusal, RoomCode, Token};
use arcade_rooms::Peer;
use tokio::time::{Instant, sleep};

use super::Cluster;
use super::node::slot_of;
use crate::committer::Committer;
use crate::store::RoomLocation;

/// How long a call waits for a room that is between two nodes. A takeover is quicker.
const MOVE_TIMEOUT: Duration = Duration::from_secs(20);
const POLL_PERIOD: Duration = Duration::from_millis(250);

/// What a call needs to be near.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    /// With the token of a seat in it, or else as a guess.
    Room(RoomCode, Option<Token>),
    /// The player's solo room, since only its node knows how their game stands.
    SoloRoom(PlayerKey),
}

#[derive(PartialEq, Eq)]
pub(crate) enum Route {
    /// This node has it, or none has.
    Here,
    /// The node with this address has it.
    Elsewhere(String),
    /// The player has solo rooms here and on another node, so neither knows all of their games.
    Split,
}

impl Cluster {
    /// Which node has what is `sought`.
    pub(crate) async fn route(&self, peer: Peer, sought: Sought) -> Result<Route, Refusal> {
        let (began, Committer { runtime, store, .. }) = (Instant::now(), &*self.committer);
        let has_solo_room = |player| runtime.with_hub(|hub| hub.has_solo_room(player));
        while self.node.is_some() && !self.answers_for(peer, sought) {
            let reader = store.reader(peer).await;
            let found = match sought {
                Sought::Room(code, token) => {
                    reader.locate(code, slot_of(&store.salt, code), token).await?
                }
                Sought::SoloRoom(player) => reader.locate_solo_room(player).await?,
            };
            drop(reader);
            match found {
                RoomLocation::Nowhere => break,
                _ if matches!(sought, Sought::SoloRoom(player) if has_solo_room(player)) => {
                    return Ok(Route::Split);
                }
                RoomLocation::At(node) => return Ok(Route::Elsewhere(node)),
                RoomLocation::Moving if began.elapsed() < MOVE_TIMEOUT => sleep(POLL_PERIOD).await,
                RoomLocation::Moving => {
                    return Err(Refusal::Storage("the room's server does not answer".into()));
                }
            }
        }
        Ok(Route::Here)
    }

    /// Whether the hub has it, or would refuse the call anyway.
    fn answers_for(&self, peer: Peer, sought: Sought) -> bool {
        let Sought::Room(code, token) = sought else { return false };
        let is_guess = token.is_none() && self.tournament_rooms().iter().all(|it| it.1 != code);
        self.committer
            .runtime
            .with_hub(|hub| hub.has_room(code) || (is_guess && !hub.may_guess(peer)))
    }
}
