//! Three real nodes on one PostgreSQL database. These run one at a time under Debian's
//! `pg_virtualenv -t`, whose cluster is thrown away, and one of them restarts it.

mod browser;
mod connecting;
mod failures;
mod results;
mod sharing;

use std::process::Command;

use arcade_protocol::ServerAddress;
use sqlx::{Connection, Executor, PgConnection};
use tempfile::TempDir;

use crate::support::postgres::new_database;
use crate::support::*;

struct Node {
    served: Served,
    folder: TempDir,
    flags: String,
}

fn free_port() -> String {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

impl Node {
    fn start(database: &str, flags: &str) -> Self {
        let host = free_port();
        Self::at(database, &host, &host, flags)
    }

    fn at(database: &str, listen: &str, public: &str, flags: &str) -> Self {
        let flags =
            format!("--database-url {database} --listen {listen} --public-url {public} {flags}");
        let folder = tempfile::tempdir().unwrap();
        Self { served: Served::in_folder(folder.path(), &flags), folder, flags }
    }

    fn start_again(&mut self) {
        self.served = Served::in_folder(self.folder.path(), &self.flags);
    }

    fn address(&self) -> ServerAddress {
        self.served.address.clone()
    }

    fn arcade(&self, args: &str) -> Command {
        arcade(self.folder.path(), &args.split(' ').collect::<Vec<_>>())
    }

    async fn get(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&http_get(&self.served.host, path).await.1).unwrap()
    }

    /// Waits until it knows of so many other nodes.
    async fn until_other_nodes(&self, count: usize) {
        eventually(async || {
            let stream = tokio::net::TcpStream::connect(&self.served.host).await.unwrap();
            // The one password of these tests.
            let (_, page) = http_get_on(stream, "/play", "authorization: Bearer sesame\r\n").await;
            let listed = page.lines().find(|line| line.contains("data-nodes")).unwrap();
            listed.matches("http://").count() == count
        })
        .await;
    }
}

async fn three_nodes(database: &str, flags: &str) -> [Node; 3] {
    let nodes = [(); 3].map(|()| Node::start(database, flags));
    for node in &nodes {
        node.until_other_nodes(2).await;
    }
    nodes
}

fn admin(database: &str, args: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arcade(folder.path(), &["admin"]);
    succeeds(command.args(args.split(' ')).env("ARCADE_DATABASE_URL", database))
}

async fn count(database: &str, rows: &str) -> i64 {
    let query = sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {rows}")));
    query.fetch_one(&mut PgConnection::connect(database).await.unwrap()).await.unwrap()
}

#[test]
fn a_node_that_cannot_start_says_why_and_never_shows_the_password() {
    let (folder, nobody) = (tempfile::tempdir().unwrap(), free_port());
    let url = format!("postgres://ann:s3cret@{nobody}/club");
    for (args, url, why) in [
        ("serve", url.as_str(), "needs --public-url"),
        ("serve --public-url a.test", &url, &format!("{nobody}/club cannot be opened")),
        ("serve --public-url a.test", "postgres://ann:s3cret/x@a.test/club", "%2F"),
        ("admin status", &url, "cannot be opened"),
        ("admin backup x.db", &url, "pg_dump"),
    ] {
        let mut command = arcade(folder.path(), &["--log", "trace"]);
        let complaint = fails(command.args(args.split(' ')).args(["--database-url", url]));
        assert!(complaint.contains(why) && !complaint.contains("s3cret"), "{complaint}");
    }
    let help =
        succeeds(arcade(folder.path(), &["serve", "--help"]).env("ARCADE_DATABASE_URL", &url));
    assert!(!help.contains("s3cret"));
}
