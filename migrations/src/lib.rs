//! Arcade's database migrations. A released one is never edited: a change is a new file.

/// The migrations for SQLite.
pub static SQLITE: sqlx::migrate::Migrator = sqlx::migrate!("./sqlite");
