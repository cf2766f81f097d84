//! Arcade's database migrations. A released one is never edited: a change is a new file, and a new
//! line here.
//!
//! `sqlx::migrate!` would find the files itself, but it makes a first build compile sqlx, both
//! drivers and SQLite a second time.

use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// The migrations for SQLite.
pub fn sqlite() -> Migrator {
    migrator(&[
        ("schema", include_str!("../sqlite/0001_schema.sql")),
        ("game tokens", include_str!("../sqlite/0002_game_tokens.sql")),
        ("paired keys", include_str!("../sqlite/0003_paired_keys.sql")),
        ("matches and dailies", include_str!("../sqlite/0004_matches_and_dailies.sql")),
        ("clubs", include_str!("../sqlite/0005_clubs.sql")),
        ("checkpoints", include_str!("../sqlite/0006_checkpoints.sql")),
        ("nodes", include_str!("../sqlite/0007_nodes.sql")),
        ("erasures", include_str!("../sqlite/0008_erasures.sql")),
        ("no first release", include_str!("../sqlite/0009_no_first_release.sql")),
        ("teams", include_str!("../sqlite/0010_teams.sql")),
    ])
}

/// The migrations for PostgreSQL. Nodes of the release before go on running, so each must only add.
pub fn postgres() -> Migrator {
    migrator(&[
        ("schema", include_str!("../postgres/0001_schema.sql")),
        ("erasures", include_str!("../postgres/0002_erasures.sql")),
        ("teams", include_str!("../postgres/0003_teams.sql")),
    ])
}

fn migrator(files: &[(&'static str, &'static str)]) -> Migrator {
    let migrations = (1..).zip(files).map(|(version, &(description, sql))| {
        Migration::new(
            version,
            description.into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    });
    Migrator::with_migrations(migrations.collect())
}
