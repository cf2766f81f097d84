//! Copying a data folder's database into PostgreSQL, in one transaction.

use std::path::Path;

use arcade_rooms::Peer;
use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Connection, Row};

use super::sql::{Cell, Flag, Query, ROWS, built, for_rows};
use super::{AdminError, DatabaseUrl, POSTGRES, Result, Store, StoreError, invalid, open};

/// Each after those that it refers to. An operator's orders last only seconds, and stay behind.
pub(super) const TABLES: [&str; 30] = [
    "salt",
    "players",
    "erasures",
    "first_dialled",
    "pairing_codes",
    "nicknames",
    "runs",
    "bests",
    "stretches",
    "replays",
    "saves",
    "achievements",
    "matches",
    "match_players",
    "match_replays",
    "teams",
    "team_runs",
    "team_bests",
    "rivalries",
    "ratings",
    "bands",
    "results",
    "admin_actions",
    "dailies",
    "daily_tries",
    "bans",
    "tournaments",
    "entrants",
    "checkpoints",
    "checkpoint_pieces",
];
/// A statement takes no more rows once it has so many bytes.
const BYTES: usize = 4 * 1024 * 1024;

/// What a column holds, by PostgreSQL's type for it.
#[derive(Clone, Copy)]
enum Kind {
    Flag,
    Integer,
    Real,
    Text,
    Bytes,
}

struct Table {
    name: &'static str,
    /// With commas between.
    columns: String,
    kinds: Vec<Kind>,
}

/// A checksum of a table's rows that does not depend on their order.
#[derive(Default, PartialEq, Eq)]
struct Digest {
    rows: u64,
    sum: u128,
}

impl Digest {
    /// Gives the size of `row`.
    fn add(&mut self, row: &[Cell]) -> usize {
        let (bytes, mut hash) = (arcade_protocol::codec::encode_value(&row), [0; 16]);
        blake3::Hasher::new().update(&bytes).finalize_xof().fill(&mut hash);
        (self.rows, self.sum) = (self.rows + 1, self.sum.wrapping_add(u128::from_le_bytes(hash)));
        bytes.len()
    }
}

impl Table {
    /// Without `held_by`, since no process of the folder is a node.
    async fn describe(db: &mut AnyConnection, name: &'static str) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT attname::text, atttypid::regtype::text FROM pg_attribute
             WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
               AND attname <> 'held_by' ORDER BY attnum",
        );
        let columns: Vec<(String, String)> = query.bind(name).fetch_all(db).await?;
        let (columns, types): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let kinds = types.iter().map(|name| match name.as_str() {
            "boolean" => Kind::Flag,
            "double precision" => Kind::Real,
            "text" => Kind::Text,
            "bytea" => Kind::Bytes,
            _ => Kind::Integer,
        });
        Ok(Self { name, columns: columns.join(", "), kinds: kinds.collect() })
    }

    fn select(&self) -> Query {
        built(&["SELECT ", &self.columns, " FROM ", self.name])
    }

    fn cells(&self, row: &AnyRow) -> sqlx::Result<Vec<Cell>> {
        let cell = |(index, kind): (usize, &Kind)| match kind {
            Kind::Flag => {
                row.try_get(index).map(|it: Option<Flag>| Cell::Flag(it.map(|flag| flag.0)))
            }
            Kind::Integer => row.try_get(index).map(Cell::Integer),
            Kind::Real => row.try_get(index).map(Cell::Real),
            Kind::Text => row.try_get(index).map(Cell::Text),
            Kind::Bytes => row.try_get(index).map(Cell::Bytes),
        };
        self.kinds.iter().enumerate().map(cell).collect()
    }

    async fn insert(&self, db: &mut AnyConnection, rows: Vec<Vec<Cell>>) -> Result<()> {
        let statement = format!("INSERT INTO {} ({}) VALUES {{}}", self.name, self.columns);
        Ok(for_rows(db, &statement, rows).await.map(drop)?)
    }

    /// Copies the rows, reads them back, and tells whether they are the same. Each counts twice
    /// for `advance`.
    async fn copy(
        &self,
        from: &mut AnyConnection,
        to: &mut AnyConnection,
        advance: &mut dyn FnMut(),
    ) -> Result<bool> {
        let (mut sent, mut stored) = (Digest::default(), Digest::default());
        let (mut rows, mut batch, mut bytes) = (self.select().fetch(from), Vec::new(), 0);
        while let Some(row) = rows.try_next().await? {
            bytes += sent.add(batch.push_mut(self.cells(&row)?));
            if batch.len() == ROWS || bytes >= BYTES {
                self.insert(to, std::mem::take(&mut batch)).await?;
                bytes = 0;
            }
            advance();
        }
        self.insert(to, batch).await?;
        let mut rows = self.select().fetch(to);
        while let Some(row) = rows.try_next().await? {
            stored.add(&self.cells(&row)?);
            advance();
        }
        Ok(sent == stored)
    }

    /// Lets new ids go on from the highest that SQLite has ever given.
    async fn continue_ids(&self, from: &mut AnyConnection, to: &mut AnyConnection) -> Result<()> {
        if !self.columns.starts_with("id,") {
            return Ok(());
        }
        let highest = built(&[
            "SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = $1), max(id), 0) FROM ",
            self.name,
        ]);
        let highest: i64 = highest.bind(self.name).fetch_one(from).await?.try_get(0)?;
        let query = sqlx::query("SELECT setval(pg_get_serial_sequence($1, 'id'), $2 + 1, FALSE)");
        Ok(query.bind(self.name).bind(highest).execute(to).await.map(drop)?)
    }
}

async fn count(db: &mut AnyConnection, table: &str) -> Result<u64> {
    let row = built(&["SELECT count(*) AS rows FROM ", table]).fetch_one(db).await?;
    Ok(super::sql::unsigned(&row, "rows")?)
}

async fn copy(
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<u64> {
    let mut to = to.begin_with(POSTGRES.begin_exclusive).await?;
    let (mut total, mut done) = (0, 0);
    // A node that started meanwhile would keep the salt that is about to be replaced.
    sqlx::query("LOCK TABLE salt, nodes").execute(&mut *to).await?;
    sqlx::query("DELETE FROM salt").execute(&mut *to).await?;
    for table in TABLES.into_iter().chain(["nodes"]) {
        if count(&mut to, table).await? > 0 {
            let why = format!("That database is not empty: it has {table}. Nothing was copied.");
            return Err(invalid(why));
        }
    }
    for table in TABLES {
        total += count(from, table).await?;
    }
    for name in TABLES {
        let table = Table::describe(&mut to, name).await?;
        // The counts that the triggers keep are copied too. A key may be paired with a later one.
        built(&["ALTER TABLE ", name, " DISABLE TRIGGER USER"]).execute(&mut *to).await?;
        sqlx::query("SET CONSTRAINTS ALL DEFERRED").execute(&mut *to).await?;
        let mut advance = || {
            done += 1;
            if done % ROWS as u64 == 0 {
                progress(done / 2, total);
            }
        };
        if !table.copy(from, &mut to, &mut advance).await? {
            return Err(invalid(format!(
                "The copy of {name} differs from it. Nothing was copied."
            )));
        }
        sqlx::query("SET CONSTRAINTS ALL IMMEDIATE").execute(&mut *to).await?;
        built(&["ALTER TABLE ", name, " ENABLE TRIGGER USER"]).execute(&mut *to).await?;
        table.continue_ids(from, &mut to).await?;
    }
    to.commit().await?;
    Ok(total)
}

impl Store {
    /// Copies all that is in `folder` into the empty database at `url`, and tells how many rows that
    /// was. `progress` gets those that are done, and those in all. No server may run on either.
    pub async fn copy_to(
        folder: &Path,
        url: &DatabaseUrl,
        progress: &mut dyn FnMut(u64, u64),
    ) -> std::result::Result<u64, AdminError> {
        let source = Self::open_existing(folder).await?;
        let copied = async {
            // What a server stored from now on would be left behind.
            let alone = source.folder._in_use.as_ref().map(open::lock_exclusively).transpose();
            alone.map_err(|error| AdminError::of_lock(folder, error))?;
            source.writer(Peer::SERVER).await?.commit_spooled(u64::MAX).await?;
            let mut to = url.migrated().await?;
            let mut from = source.readers.begin().await.map_err(StoreError::from)?;
            let rows = copy(&mut from, &mut to, progress).await?;
            // Ranks are slow until this is done, which PostgreSQL would otherwise do in its own time.
            built(&["VACUUM ANALYZE ", &TABLES.join(", ")]).execute(&mut to).await.ok();
            Ok(rows)
        };
        let copied = copied.await;
        source.close().await;
        copied
    }
}
