//! Finding the node that a call must go to.

use std::time::Duration;

use arcade_protocol::{PlayerKey, Refusal, RoomCode, Token};
use arcade_rooms::Peer;
use tokio::time::{Instant, sleep};

use super::Engine;
use super::nodes::slot_of;
use crate::store::Whereabouts;

/// How long a call waits for a room that is between two nodes. A takeover is quicker.
const PATIENCE: Duration = Duration::from_secs(20);
const POLL_PERIOD: Duration = Duration::from_millis(250);

/// What a call needs to be near.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    /// With the token of a seat in it, or else as a guess.
    Room(RoomCode, Option<Token>),
    /// The player's solo room, since only its node knows how their game stands.
    Soloist(PlayerKey),
}

impl Engine {
    /// The address of the other node that has what is `sought`, if one has.
    pub(crate) async fn route(
        &self,
        peer: Peer,
        sought: Sought,
    ) -> Result<Option<String>, Refusal> {
        let began = Instant::now();
        while self.node().is_some() && !self.answers_for(peer, sought) {
            let reader = self.store.reader(peer).await;
            let found = match sought {
                Sought::Room(code, token) => {
                    reader.locate(code, slot_of(&self.store.salt, code), token).await?
                }
                Sought::Soloist(player) => reader.locate_soloist(player).await?,
            };
            drop(reader);
            match found {
                Whereabouts::Nowhere => break,
                // Neither node knows how all of their games stand.
                _ if matches!(sought, Sought::Soloist(player) if self.with_hub(|hub| hub.has_solo_room(player))) =>
                {
                    return Err(Refusal::Invalid(
                        "You have games open in other windows. Finish or save one first.".into(),
                    ));
                }
                Whereabouts::At(node) => return Ok(Some(node)),
                Whereabouts::Moving if began.elapsed() < PATIENCE => sleep(POLL_PERIOD).await,
                Whereabouts::Moving => {
                    return Err(Refusal::Storage("the room's server does not answer".into()));
                }
            }
        }
        Ok(None)
    }

    /// Whether the hub has it, or would refuse the call anyway.
    fn answers_for(&self, peer: Peer, sought: Sought) -> bool {
        let Sought::Room(code, token) = sought else { return false };
        let is_guess = token.is_none() && self.fixture_rooms().iter().all(|it| it.1 != code);
        self.with_hub(|hub| hub.has_room(code) || (is_guess && !hub.may_guess(peer)))
    }
}
