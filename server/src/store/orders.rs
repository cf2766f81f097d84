//! How an operator reaches the servers that run on a database: through two of its tables. So it takes
//! no port, and whoever may use the database may give orders.

use arcade_protocol::{Timestamp, codec};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use super::sql::from_row;
use super::transaction::Transaction;
use super::{Reader, Result, Writer};

/// An order that is this old was left by a command that died.
const STALE_SECONDS: i64 = 60;

/// What a running server is asked. Each server gives one answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// Nothing, but a server answers only when it has acted on all that was stored before.
    CatchUp,
    /// How players reach it.
    Address,
    Status,
    Who,
    Rooms,
    Announce(String),
    /// Puts out whoever has one of the keys, the name or the address. The answer is their number.
    Kick {
        keys: Vec<arcade_protocol::PlayerKey>,
        name: Option<String>,
        address: Option<String>,
        why: String,
    },
    /// Puts out whoever shows a name that no key owns, and takes it out of the rooms.
    Forget(String),
}

/// Something that an operator or an organiser has done.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) done: i64,
    pub(crate) actor: String,
    pub(crate) words: String,
}

from_row!(Action { column: done, actor, words });

/// The highest id in `admin_actions`, in `orders` and in `results`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Latest {
    pub(crate) action: i64,
    pub(crate) order: i64,
    pub(crate) result: i64,
}

/// Who acts, and when.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a>(pub(crate) &'a str, pub(crate) Timestamp);

impl Actor<'_> {
    pub(super) async fn log(self, db: &mut AnyConnection, words: &str) -> Result<()> {
        let query =
            sqlx::query("INSERT INTO admin_actions (done, actor, words) VALUES ($1, $2, $3)");
        query.bind(self.1.0).bind(self.0).bind(words).execute(db).await?;
        Ok(())
    }

    /// Records the action that `tx` carries out, commits both, and gives `words` back to be shown.
    pub(super) async fn commit(self, mut tx: Transaction, words: String) -> Result<String> {
        self.log(&mut tx, &words).await?;
        tx.commit().await?;
        Ok(words)
    }
}

impl Writer {
    /// Records an action that changes nothing else in the database.
    pub(crate) async fn note(&self, actor: Actor<'_>, words: &str) -> Result<()> {
        actor.log(&mut *self.pool.acquire().await?, words).await
    }

    pub(crate) async fn give_order(&self, order: &Order, now: Timestamp) -> Result<i64> {
        let query =
            sqlx::query_scalar("INSERT INTO orders (given, json) VALUES ($1, $2) RETURNING id");
        Ok(query.bind(now.0).bind(codec::encode_json(order)).fetch_one(&self.pool).await?)
    }

    /// Deletes an order and its answers, so that no server carries it out later.
    pub(crate) async fn withdraw_order(&self, id: i64, now: Timestamp) -> Result<()> {
        let query = sqlx::query("DELETE FROM orders WHERE id = $1 OR given < $2");
        query.bind(id).bind(now.0 - STALE_SECONDS).execute(&self.pool).await?;
        Ok(())
    }

    pub(crate) async fn answer_order(&self, id: i64, words: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO answers (order_id, words) SELECT id, $2 FROM orders WHERE id = $1",
        );
        query.bind(id).bind(words).execute(&self.pool).await?;
        Ok(())
    }
}

impl Reader {
    pub(crate) async fn latest(&self) -> Result<Latest> {
        let query = sqlx::query_as(
            "SELECT (SELECT coalesce(max(id), 0) FROM admin_actions),
                    (SELECT coalesce(max(id), 0) FROM orders),
                    (SELECT coalesce(max(id), 0) FROM results)",
        );
        let (action, order, result) = query.fetch_one(&self.pool).await?;
        Ok(Latest { action, order, result })
    }

    /// The last `limit` of the actions from after `after` up to `last`, oldest first.
    pub(crate) async fn actions(&self, after: i64, last: i64, limit: u32) -> Result<Vec<Action>> {
        let query = sqlx::query_as(
            "SELECT done, actor, words FROM admin_actions
             WHERE id > $1 AND id <= $2 ORDER BY id DESC LIMIT $3",
        );
        let mut actions =
            query.bind(after).bind(last).bind(i64::from(limit)).fetch_all(&self.pool).await?;
        actions.reverse();
        Ok(actions)
    }

    /// The same for orders. One that this release does not know is left out.
    pub(crate) async fn orders(&self, after: i64, last: i64) -> Result<Vec<(i64, Order)>> {
        let query =
            sqlx::query_as("SELECT id, json FROM orders WHERE id > $1 AND id <= $2 ORDER BY id");
        let rows: Vec<(i64, String)> = query.bind(after).bind(last).fetch_all(&self.pool).await?;
        let read = |(id, json): (i64, String)| Some((id, codec::decode_json(&json).ok()?));
        Ok(rows.into_iter().filter_map(read).collect())
    }

    pub(crate) async fn answers(&self, order: i64) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT words FROM answers WHERE order_id = $1");
        Ok(query.bind(order).fetch_all(&self.pool).await?)
    }
}
