//! Following the operator: their bans, their actions and their orders, as the database shows them.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Nickname, ServerMessage};
use arcade_rooms::{Peer, Visitor};
use ipnet::IpNet;

use super::{Engine, reports};
use crate::blocklist::{Blocklist, ERASED};
use crate::lock;
use crate::store::{Order, StoreError};

/// How long players who come later still see an announcement.
const ANNOUNCED_FOR: Duration = Duration::from_secs(10 * 60);

impl Engine {
    /// Acts on what the database has gained since the last call.
    pub(crate) async fn attend(self: &Arc<Self>) -> Result<(), StoreError> {
        let mut seen = self.followed.lock().await;
        let (action, order, result) = self.store.reader(Peer::SERVER).await.latest().await?;
        let (seen_action, seen_order, seen_result) = match &mut *seen {
            Some(seen) => seen,
            None => {
                self.read_bans().await?;
                if let Err(error) = self.store.process().serve() {
                    tracing::warn!(%error, "`arcade admin` cannot see this server");
                }
                // A dedicated server comes before any window that shares its folder.
                if self.config.owner.is_none() {
                    self.store.process().directs();
                }
                seen.insert((action, order, result))
            }
        };
        if std::mem::replace(seen_result, result) != result {
            self.news.send_replace(());
        }
        if action > *seen_action {
            self.read_bans().await?;
            for done in self
                .store
                .reader(Peer::SERVER)
                .await
                .actions(*seen_action, action, u32::MAX)
                .await?
            {
                tracing::info!(by = done.actor, action = done.words, "admin action");
            }
            *seen_action = action;
        }
        self.direct_tournaments().await?;
        if order > *seen_order {
            let orders = self.store.reader(Peer::SERVER).await.orders(*seen_order, order).await?;
            for (id, order) in orders {
                *seen_order = id;
                let answer = self.obey(order).await?;
                self.writer(Peer::SERVER).await?.0.answer_order(id, &answer).await?;
            }
        }
        let now = self.clock.wall();
        if lock(&self.blocklist).bans.iter().any(|ban| ban.until.is_some_and(|until| until <= now))
        {
            self.writer(Peer::SERVER).await?.0.lift_expired_bans(now).await?;
            self.read_bans().await?;
        }
        Ok(())
    }

    /// Acts on any new ban, renaming or erasure.
    async fn read_bans(&self) -> Result<(), StoreError> {
        let reader = self.store.reader(Peer::SERVER).await;
        let (bans, erasures) = (reader.bans().await?, reader.erasures().await?);
        let mut blocklist = lock(&self.blocklist);
        if (&blocklist.bans, &blocklist.erasures) != (&bans, &erasures) {
            *blocklist = Blocklist::new(bans, erasures);
            self.with_hub(|hub| blocklist.enforce(hub));
        }
        Ok(())
    }

    async fn obey(self: &Arc<Self>, order: Order) -> Result<String, StoreError> {
        Ok(match order {
            // An erased name must be gone from the checkpoints too.
            Order::CatchUp => self.commit(Peer::SERVER).await.map(|()| String::new())?,
            Order::Address if !self.store.process().directs() => String::new(),
            Order::Address => {
                lock(&self.address).as_ref().map(ToString::to_string).unwrap_or_default()
            }
            Order::Status => reports::status(self),
            Order::Who => self.with_hub(|hub| reports::who(hub)),
            Order::Rooms => reports::rooms(self.with_hub(|hub| hub.room_summaries())),
            Order::Announce(text) => {
                *lock(&self.announcement) = Some((text.clone(), self.clock.now() + ANNOUNCED_FOR));
                self.with_hub(|hub| hub.tell_all(ServerMessage::Announcement(text))).to_string()
            }
            Order::Kick { keys, name, address, why } => {
                let range: Option<IpNet> = address.and_then(|address| address.parse().ok());
                let is_meant = |it: Visitor| {
                    it.owner.is_some_and(|owner| keys.contains(&owner.key))
                        || range.is_some_and(|range| range.contains(&it.peer.ip()))
                        || it
                            .name
                            .zip(name.as_deref())
                            .is_some_and(|(a, b)| Nickname::are_alike(a, b))
                };
                let count = self.with_hub(|hub| hub.expel(&|it| is_meant(it).then(|| why.clone())));
                for key in keys {
                    self.flush(Peer::SERVER, key).await?;
                }
                count.to_string()
            }
            Order::Forget(name) => {
                let is_it =
                    |shown: Option<&str>| shown.is_some_and(|it| Nickname::are_alike(it, &name));
                self.with_hub(|hub| {
                    hub.expel(&|visitor| is_it(visitor.name).then(|| ERASED.into()));
                    hub.forget(&|account| is_it(account.name.as_deref()));
                });
                self.commit(Peer::SERVER).await.map(|()| String::new())?
            }
        })
    }

    /// The operator's announcement of the last minutes.
    pub(crate) fn announcement(&self) -> Option<String> {
        let announcement = lock(&self.announcement).clone();
        announcement.filter(|(_, until)| self.clock.now() < *until).map(|(text, _)| text)
    }
}
