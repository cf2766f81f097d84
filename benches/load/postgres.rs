//! The work that a node causes in PostgreSQL.

use anyhow::Result;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use super::rounded;
use super::usage::Usage;

/// The cluster's counts so far.
pub(crate) struct Work {
    transactions: i64,
    rows_written: i64,
    log_bytes: i64,
    matches: i64,
    /// Of the processes that run now, in seconds.
    cpu: f64,
}

impl Work {
    pub(crate) async fn read(url: &str) -> Result<Self> {
        let mut db = PgConnection::connect(url).await?;
        let counts = sqlx::query_as(
            "SELECT xact_commit AS transactions, tup_inserted + tup_updated + tup_deleted AS rows_written,
                    (pg_current_wal_lsn() - '0/0')::bigint AS log_bytes, (SELECT count(*) FROM matches) AS matches
             FROM pg_stat_database WHERE datname = current_database()",
        );
        let (transactions, rows_written, log_bytes, matches) = counts.fetch_one(&mut db).await?;
        let mut work = Self { transactions, rows_written, log_bytes, matches, cpu: 0.0 };
        let processes = sqlx::query_scalar::<_, i32>("SELECT pid FROM pg_stat_activity");
        for pid in processes.fetch_all(&mut db).await? {
            // One may have ended since.
            work.cpu += Usage::of(pid.unsigned_abs()).map_or(0.0, |usage| usage.cpu());
        }
        Ok(work)
    }

    pub(crate) fn per_second(&self, earlier: &Self, seconds: f64) -> Value {
        let rate = |count: fn(&Self) -> i64| (count(self) - count(earlier)) as f64 / seconds;
        json!({
            "cores": rounded((self.cpu - earlier.cpu) / seconds, 3),
            "transactions_per_second": rounded(rate(|it| it.transactions), 0),
            "rows_written_per_second": rounded(rate(|it| it.rows_written), 0),
            "log_kb_per_second": rounded(rate(|it| it.log_bytes) / 1024.0, 0),
            "matches_per_second": rounded(rate(|it| it.matches), 1),
        })
    }
}
