//! A client, as the hub and its rooms know it.

use std::sync::Arc;

use arcade_games::Setup;
use arcade_protocol::v2::Rating;
use arcade_protocol::{PlayerKey, Refusal};
use serde::{Deserialize, Serialize};

use crate::{Owner, Peer, Visitor};

/// The number of a connection. It is never reused, and a later one has a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// One connection, and who is on it.
#[derive(Clone, Debug)]
pub struct Client {
    /// The connection.
    pub id: ConnectionId,
    /// The address whose limits it counts against.
    pub peer: Peer,
    /// Whether it speaks protocol 2, and so knows of ratings and of lockstep.
    pub speaks_v2: bool,
    /// Whether it simulates the game. If not, it gets a snapshot for each step and sends no probes.
    pub has_rules: bool,
    /// The rules whose rooms it cannot enter.
    pub missing_rules: Box<[(&'static str, u16)]>,
    /// Who has signed in.
    pub account: Arc<Account>,
}

/// What a sign-in established. The default is a nameless guest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    /// The player's key.
    pub owner: Option<Owner>,
    /// The name to show to other players.
    pub name: Option<String>,
    /// Whether a program presses the keys.
    pub bot: bool,
    /// Whether the store did not know the key.
    #[serde(skip)]
    pub is_new: bool,
    /// The name's rating, where a key owns the name. It is read on the way into a duel.
    pub rating: Option<Rating>,
}

impl Client {
    pub(crate) fn check_rules(&self, setup: &Setup) -> Result<(), Refusal> {
        let (game, version) = setup.rules();
        if self.missing_rules.contains(&(game, version)) {
            return Err(Refusal::Rules { game: game.to_owned(), version });
        }
        Ok(())
    }
}

impl Account {
    /// The player's key.
    pub fn key(&self) -> Option<PlayerKey> {
        self.owner.as_ref().map(|owner| owner.key)
    }

    pub(crate) fn seen_from(&self, peer: Peer) -> Visitor<'_> {
        Visitor { key: self.key(), name: self.name.as_deref(), peer }
    }

    /// The key of a person. Nothing is stored for a bot.
    pub fn person(&self) -> Option<&Owner> {
        self.owner.as_ref().filter(|_| !self.bot)
    }
}
