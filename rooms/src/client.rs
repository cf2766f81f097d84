//! A client, as the hub and its rooms know it.

use std::sync::Arc;

use arcade_games::Setup;
use arcade_protocol::{Player, PlayerKey, Rating, Refusal};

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
    /// Whether it simulates the game. If not, it gets a snapshot for each step and sends no probes.
    pub has_rules: bool,
    /// The rules whose rooms it cannot enter.
    pub missing_rules: Box<[(&'static str, u16)]>,
    /// See [`Hello::one_seat`](arcade_protocol::Hello::one_seat).
    pub one_seat: bool,
    /// Who has signed in.
    pub account: Arc<Account>,
}

/// What a sign-in established. The default is a nameless guest.
#[derive(Clone, Debug, Default)]
pub struct Account {
    /// The player's key.
    pub owner: Option<Owner>,
    /// The name to show to other players.
    pub name: Option<String>,
    /// Whether a program presses the keys.
    pub bot: bool,
    /// Whether the store did not know the key.
    pub is_new: bool,
    /// The name's rating, where a key owns the name. It is read on the way into a duel.
    pub rating: Option<Rating>,
    /// The store's id of the name, where the key owns it. It is read on the way into a room, and the
    /// result goes to it whatever has become of the name by then.
    pub nickname_id: Option<i64>,
    /// Whether this stands for a player who has been erased.
    pub is_erased: bool,
}

/// What the store knows of a name that its player owns.
#[derive(Clone, Copy, Debug)]
pub struct OwnedName {
    /// See [`Account::nickname_id`]. `None` if the store failed, so that the result must claim it.
    pub id: Option<i64>,
    /// Its rating.
    pub rating: Rating,
}

/// Gives an account as it is now to be shown, or `None` if it stays as it is.
pub(crate) type Relabel<'a> = &'a dyn Fn(&Account) -> Option<Account>;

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

    /// Whether both have one key, and are both people or both bots.
    pub(crate) fn is_same_player(&self, other: &Self) -> bool {
        self.key().is_some() && self.key() == other.key() && self.bot == other.bot
    }

    pub(crate) fn seen_from(&self, peer: Peer) -> Visitor<'_> {
        Visitor { owner: self.owner.as_ref(), name: self.name.as_deref(), peer }
    }

    pub(crate) fn set_name(&mut self, name: Option<String>, owned: Option<OwnedName>) {
        self.name = name;
        (self.nickname_id, self.rating) = (owned.and_then(|it| it.id), owned.map(|it| it.rating));
    }

    /// Its name as others see it.
    pub(crate) fn label(&self) -> String {
        Player { name: self.name.clone(), bot: self.bot, ..Player::default() }.label()
    }

    /// The key of a person. Nothing is stored for a bot.
    pub fn person(&self) -> Option<&Owner> {
        self.owner.as_ref().filter(|_| !self.bot)
    }
}
