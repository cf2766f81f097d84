//! A PostgreSQL database to throw away. The load benchmark shares this file.

use arcade_protocol::Secret;
use sqlx::{Connection, Executor, PgConnection};

/// Makes an empty database in the cluster of `pg_virtualenv -t`, and gives its URL.
pub(crate) async fn new_database() -> String {
    std::env::var("PG_CLUSTER_CONF_ROOT").expect("this runs under `pg_virtualenv -t`");
    let name = format!("test_{}", u128::from_le_bytes(Secret::random().token().0));
    let mut db = PgConnection::connect("postgres://").await.expect("the cluster runs");
    let create = sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"));
    db.execute(create).await.expect("the database is made");
    format!("postgres:///{name}")
}
