//! Arcade's database migrations. A released one is never edited: a change is a new file.

/// The migrations for SQLite.
pub static SQLITE: sqlx::migrate::Migrator = sqlx::migrate!("./sqlite");

/// The migrations for PostgreSQL. Nodes of the release before go on running, so each must only add.
#[doc(hidden)]
pub static POSTGRES: sqlx::migrate::Migrator = sqlx::migrate!("./postgres");
