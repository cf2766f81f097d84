//! A running server's side of the operator's commands: it follows their bans, their actions and their
//! orders, as the database shows them.

use std::sync::Mutex;
use std::time::Duration;

use arcade_protocol::{Nickname, ServerMessage};
use arcade_rooms::{Peer, Visitor};
use ipnet::IpNet;

use super::reports;
use crate::access::ERASED;
use crate::engine::Engine;
use crate::store::{Latest, Order, StoreError};
use crate::{lock, tournaments};

/// How long players who come later still see an announcement.
const ANNOUNCED_FOR: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub(crate) struct Follower {
    seen: tokio::sync::Mutex<Option<Latest>>,
    /// The last one, and until when it shows.
    announcement: Mutex<Option<(String, Duration)>>,
}

fn goes_by(shown: Option<&str>, name: &str) -> bool {
    shown.is_some_and(|shown| Nickname::are_alike(shown, name))
}

impl Follower {
    /// Acts on what the database has gained since the last call.
    pub(crate) async fn poll(&self, engine: &Engine) -> Result<(), StoreError> {
        let (store, committer) = (&engine.store, &engine.committer);
        let reader = || store.reader(Peer::SERVER);
        let mut seen = self.seen.lock().await;
        let latest = reader().await.latest().await?;
        let seen = match &mut *seen {
            Some(seen) => seen,
            None => {
                engine.access.reload(reader().await).await?;
                if let Err(error) = store.process().serve() {
                    tracing::warn!(%error, "`arcade admin` cannot see this server");
                }
                // A dedicated server comes before any window that shares its folder.
                if engine.config.owner.is_none() {
                    store.process().runs_tournaments();
                }
                seen.insert(latest)
            }
        };
        if std::mem::replace(&mut seen.result, latest.result) != latest.result {
            committer.new_results.send_replace(());
        }
        if latest.action > seen.action {
            engine.access.reload(reader().await).await?;
            for done in reader().await.actions(seen.action, latest.action, u32::MAX).await? {
                tracing::info!(by = done.actor, action = done.words, "admin action");
            }
            seen.action = latest.action;
        }
        tournaments::sync_rooms(engine).await?;
        if latest.order > seen.order {
            let orders = reader().await.orders(seen.order, latest.order).await?;
            for (id, order) in orders {
                seen.order = id;
                let answer = self.carry_out(order, engine).await?;
                committer.writer(Peer::SERVER).await?.answer_order(id, &answer).await?;
            }
        }
        let now = engine.clock.wall();
        if engine.access.blocklist().bans.iter().any(|ban| ban.has_expired(now)) {
            committer.writer(Peer::SERVER).await?.lift_expired_bans(now).await?;
            engine.access.reload(reader().await).await?;
        }
        Ok(())
    }

    async fn carry_out(&self, order: Order, engine: &Engine) -> Result<String, StoreError> {
        let commit = async { engine.committer.commit(Peer::SERVER).await.map(|()| String::new()) };
        Ok(match order {
            // An erased name must be gone from the checkpoints too.
            Order::CatchUp => commit.await?,
            Order::Address if !engine.store.process().runs_tournaments() => String::new(),
            Order::Address => {
                engine.cluster.address().as_ref().map(ToString::to_string).unwrap_or_default()
            }
            Order::Status => reports::status(engine),
            Order::Who => engine.with_hub(|hub| reports::who(hub)),
            Order::Rooms => reports::rooms(engine.with_hub(|hub| hub.room_summaries())),
            Order::Announce(text) => {
                *lock(&self.announcement) =
                    Some((text.clone(), engine.clock.now() + ANNOUNCED_FOR));
                engine.with_hub(|hub| hub.tell_all(ServerMessage::Announcement(text))).to_string()
            }
            Order::Kick { keys, name, address, why } => {
                let range: Option<IpNet> = address.and_then(|address| address.parse().ok());
                let is_meant = |it: Visitor| {
                    it.owner.is_some_and(|owner| keys.contains(&owner.key))
                        || range.is_some_and(|range| range.contains(&it.peer.ip()))
                        || name.as_ref().is_some_and(|name| goes_by(it.name, name))
                };
                let count =
                    engine.with_hub(|hub| hub.expel(&|it| is_meant(it).then(|| why.clone())));
                for key in keys {
                    engine.committer.flush(Peer::SERVER, key).await?;
                }
                count.to_string()
            }
            Order::Forget(name) => {
                engine.with_hub(|hub| {
                    hub.expel(&|visitor| goes_by(visitor.name, &name).then(|| ERASED.into()));
                    hub.forget(&|account| goes_by(account.name.as_deref(), &name));
                });
                commit.await?
            }
        })
    }

    /// The operator's announcement of the last minutes.
    pub(crate) fn announcement(&self, now: Duration) -> Option<String> {
        let announcement = lock(&self.announcement).clone();
        announcement.filter(|(_, until)| now < *until).map(|(text, _)| text)
    }
}
