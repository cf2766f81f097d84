//! `arcade admin`, beside a running server.

use std::fs;
use std::path::Path;

use arcade_protocol::{Call, Entry, Period, Refusal, Request, RunId, TableQuery};
use sqlx::{Connection, Executor};

use crate::scores::enter_runs;
use crate::support::*;

pub(crate) fn admin(folder: &Path, args: &[&str]) -> std::process::Command {
    arcade(folder, &[&["admin"], args].concat())
}

pub(crate) async fn rows(server: &TestServer, period: Period) -> String {
    let table = server.table(TableQuery { period, ..TableQuery::top("snake") }).await;
    assert!(table.rows.iter().all(|row| !row.is_own));
    let rows = table.rows.iter().map(|row| format!("{} {}", row.nickname, row.record.score));
    rows.collect::<Vec<_>>().join(", ")
}

#[tokio::test(flavor = "multi_thread")]
async fn removing_a_score_brings_the_next_best_of_each_period_up() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("Ann", 9), ("Ann", 7), ("Ann", 3), ("Bea", 5)]).await;
    let long_ago = "UPDATE runs SET finished = 0 WHERE id = 2";
    server.database().await.execute(long_ago).await.unwrap();
    let remove = |id| admin(server.folder.path(), &["remove-score", id]);

    assert_eq!(succeeds(&mut remove("1")), "removed score 1\n");

    assert_eq!(rows(&server, Period::All).await, "Ann 7, Bea 5");
    assert_eq!(rows(&server, Period::Week).await, "Bea 5, Ann 3");
    assert!(soon(server.player(1).ask(Request::Replay(RunId(1)))).await.is_err());
    assert!(fails(&mut remove("1")).contains("There is no score 1."));
    succeeds(&mut remove("4"));
    assert_eq!(rows(&server, Period::Day).await, "Ann 3");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ban_of_a_nickname_hides_it_everywhere_until_it_is_undone() {
    let server = TestServer::start().await;
    let (folder, (mut wire, welcome)) =
        (server.folder.path(), Wire::guest(&server.address()).await);
    enter_runs(&server, &[("Ann", 5), ("Bea", 5), ("Ann", 5)]).await;

    assert_eq!(succeeds(&mut admin(folder, &["ban", "--name-only", "ANN"])), "banned Ann\n");

    for period in Period::ALL {
        assert_eq!(rows(&server, period).await, "Bea 5");
    }
    assert!(soon(server.player(1).ask(Request::Replay(RunId(1)))).await.is_err());
    let proof = Some(identity(1).prove(&welcome.challenge, &server.address().to_string()));
    wire.post(Call::SignIn { proof, nickname: Some("Ann".into()), bot: false }).await;
    wire.next().await;
    assert_eq!(wire.enter(Entry::Host(dual())).await.state.players[0].name, None);
    let run = wire.finish_run().await;
    assert!(wire.name(run, "ann").await.unwrap_err().to_string().contains("banned"));

    succeeds(&mut admin(folder, &["unban", "Ann"]));

    for period in Period::ALL {
        assert_eq!(rows(&server, period).await, "Ann 5, Bea 5");
    }
    wire.name(run, "Ann").await.unwrap();
    assert!(fails(&mut admin(folder, &["unban", "Cy"])).contains("Nobody has used"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_released_nickname_goes_with_its_rows_to_whoever_enters_it_next() {
    let server = TestServer::start().await;
    let (mut old, mut new) = (server.wire(1).await, server.wire(2).await);
    enter_runs(&server, &[("Ann", 9)]).await;
    let (old_run, new_run) = tokio::join!(old.finish_run(), new.finish_run());
    assert!(matches!(new.name(new_run, "Ann").await, Err(Refusal::Nickname(_))));

    succeeds(&mut admin(server.folder.path(), &["release", "Ann"]));

    assert_eq!(rows(&server, Period::All).await, "Ann 9");
    assert!(!new.name(new_run, "Ann").await.unwrap().is_best);
    assert!(matches!(old.name(old_run, "Ann").await, Err(Refusal::Nickname(_))));
}

#[tokio::test]
async fn a_backup_of_a_running_server_is_restored_and_the_replaced_file_is_whole() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (folder, backup) = (folder.path(), elsewhere.path().join("it's a copy.db"));
    let backup = backup.to_str().unwrap().to_owned();
    assert!(fails(&mut admin(folder, &["backup", &backup])).contains("There is no database"));
    let server = Served::in_folder(folder, "");
    let (mut ann, mut bea) = (server.wire(1).await, server.wire(2).await);
    let (before, after) = tokio::join!(ann.finish_run(), bea.finish_run());
    ann.name(before, "Ann").await.unwrap();

    succeeds(&mut admin(folder, &["backup", &backup]));

    bea.name(after, "Bea").await.unwrap();
    assert!(fails(&mut admin(folder, &["backup", &backup])).contains("never overwrites"));
    assert!(fails(&mut admin(folder, &["restore", &backup])).contains("is in use"));
    // Killed, so that the last commits are in the log alone.
    drop(server);

    let told = succeeds(&mut admin(folder, &["restore", &backup]));

    let names = || {
        let scores = succeeds(&mut arcade(folder, &["scores", "snake"]));
        ["Ann", "Bea"].map(|name| scores.contains(name))
    };
    assert_eq!(names(), [true, false]);
    succeeds(&mut admin(folder, &["restore", told.trim().split("kept as ").nth(1).unwrap()]));
    assert_eq!(names(), [true, true]);
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn a_damaged_database_is_reported_and_kept_and_a_bad_backup_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("arcade.db"));
    let file = |name: &str| folder.join(name).to_str().unwrap().to_owned();
    succeeds(&mut arcade(folder, &["scores"]));
    succeeds(&mut admin(folder, &["backup", &file("good")]));
    let mut db = database(folder).await;
    db.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1").await.unwrap();
    db.close().await.unwrap();
    succeeds(&mut admin(folder, &["backup", &file("newer")]));
    // The last page is one that no start reads for its own sake.
    let mut damaged = fs::read(file("good")).unwrap();
    damaged.iter_mut().rev().take(4096).for_each(|byte| *byte = 0xAB);
    for (name, bytes) in [("arcade.db", &damaged[..]), ("cut", &damaged[..9000]), ("empty", &[])] {
        fs::write(file(name), bytes).unwrap();
    }

    assert!(fails(&mut arcade(folder, &["serve"])).contains("is damaged"));
    assert!(fails(&mut admin(folder, &["backup", &file("copy")])).contains("is damaged"));
    for (name, why) in [
        ("arcade.db", "damaged"),
        ("cut", "damaged"),
        ("empty", "no database of Arcade's"),
        ("newer", "newer release"),
        ("absent", "os error 2"),
    ] {
        let complaint = fails(&mut admin(folder, &["restore", &file(name)]));
        assert!(complaint.contains(why), "{complaint}");
    }
    assert_eq!(fs::read(&path).unwrap(), damaged);

    let told = succeeds(&mut admin(folder, &["restore", &file("good")]));
    assert_eq!(fs::read(told.trim().split("kept as ").nth(1).unwrap()).unwrap(), damaged);
    succeeds(&mut arcade(folder, &["scores"]));
}
