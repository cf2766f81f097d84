//! The name that a player shows to others. A key claims it on the way into a duel or a party.
//!
//! A name that cannot be had is left out, and its player is told: that is better than no game.

use std::sync::Arc;

use arcade_games::SeatId;
use arcade_protocol::{Ladder, LobbyCall, Nickname, PlayerKey, Rating, Refusal, Response};
use arcade_rooms::{Account, Limit, OwnedName, Owner};

use super::Connection;
use crate::store::{Reader, StoreError};

impl Connection {
    /// The nickname that is `typed`, unless the operator has forbidden it.
    pub(super) fn check_nickname(&self, typed: &str) -> Result<Nickname, Refusal> {
        let name = typed.parse::<Nickname>().map_err(|why| Refusal::Nickname(why.to_string()))?;
        let blocklist = self.engine.access.blocklist();
        let name = blocklist.renamed(name.as_str()).and_then(|it| it.parse().ok()).unwrap_or(name);
        let ban = blocklist.against_name(name.as_str());
        let is_blocked = self.engine.config.blocked_words.occur_in(name.as_str());
        let blocked = is_blocked.then(|| {
            format!("\"{name}\" has a word in it that this server does not allow. Try another.")
        });
        ban.or(blocked).map_or(Ok(name), |why| Err(Refusal::Nickname(why)))
    }

    /// Counts one more nickname for a player who has `owned` already.
    pub(super) fn admit_nickname(&self, owned: u32) -> Result<(), Refusal> {
        if owned >= self.engine.config.limits.nicknames_per_key {
            return Err(self.engine.metrics.reached(Limit::KeyNicknames).refusal());
        }
        self.engine.with_hub(|hub| hub.admit_nickname(self.peer()))
    }

    /// The name that `key` signs in under, if it is theirs or free.
    pub(super) async fn check_name(
        &self,
        reader: &Reader,
        key: Option<PlayerKey>,
        typed: &str,
    ) -> Option<String> {
        let check = async {
            let name = self.check_nickname(typed)?;
            reader.owns(key, &name).await?;
            Ok(name.to_string())
        };
        check.await.map_err(|why| self.warn_of_name(&why)).ok()
    }

    fn warn_of_name(&self, why: &Refusal) {
        self.warn(format!("You play as a guest. {why}"));
    }

    /// The player's name, and their account.
    pub(super) fn named_account(&self) -> Option<(Nickname, Arc<Account>)> {
        let account = self.engine.with_hub(|hub| hub.account(self.handshake.id))?;
        Some((account.name.as_ref()?.parse().ok()?, account))
    }

    /// Makes sure of the player's name, and reads its id and rating if they have a key. While the
    /// database fails they keep the name, and their duel's result claims it.
    pub(super) async fn claim_own_name(&self) {
        let Some((name, account)) = self.named_account() else { return };
        let read = async {
            let Some(id) = self.claim(account.owner.as_ref(), &name).await? else {
                return Ok(None);
            };
            let rating = self.reader().await.rating(id, Ladder::of(account.bot)).await?;
            Ok(Some(OwnedName { id: Some(id), rating }))
        };
        let (name, owned) = match read.await {
            Ok(owned) => (Some(name.to_string()), owned),
            Err(StoreError::Refused(why)) => {
                self.warn_of_name(&why);
                (None, None)
            }
            Err(_) => {
                let (id, rating) = (account.nickname_id, account.rating.unwrap_or(Rating::START));
                (Some(name.to_string()), account.owner.as_ref().map(|_| OwnedName { id, rating }))
            }
        };
        self.engine.with_hub(|hub| hub.set_name(self.handshake.id, name, owned));
    }

    /// Names a seat in a lobby.
    pub(super) async fn name_seat(&self, seat: SeatId, typed: &str) -> Result<Response, Refusal> {
        let name = self.check_nickname(typed)?;
        let id = self.claim(self.owner().ok().as_ref(), &name).await?;
        let call = LobbyCall::Name { seat, nickname: name.to_string() };
        self.engine.with_hub(|hub| hub.lobby(self.handshake.id, call, id))
    }

    /// Refuses a name that is somebody else's. A free one goes to `owner`. Gives its id if it is theirs.
    async fn claim(
        &self,
        owner: Option<&Owner>,
        name: &Nickname,
    ) -> Result<Option<i64>, StoreError> {
        let own = self.reader().await.owns(owner.map(|owner| owner.key), name).await?;
        let Some(owner) = owner.filter(|_| own.is_none()) else { return Ok(own) };
        self.engine.with_hub(|hub| hub.admit_player(self.handshake.id))?;
        let admit = |owned| self.admit_nickname(owned);
        self.writer().await?.claim(owner, name, &admit).await.map(Some)
    }
}
