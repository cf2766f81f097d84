//! Matches go on through whatever happens to a node or to the database.

use std::time::{Duration, Instant};

use arcade_protocol::{Entry, Refusal};
use tokio::time::sleep;

use super::*;
use crate::support::crowd::{Crowd, check_results, gather};
use crate::support::delay::delaying_proxy;

const FLAGS: &str = "--max-match-seconds 8 --http-requests-per-minute 100000";

/// Has a table of players on each node during `trouble`, and checks that each result is stored once.
async fn play_through(
    database: &str,
    mut nodes: [Node; 3],
    trouble: impl AsyncFnOnce(&mut [Node; 3], &Crowd),
) {
    let (crowd, clients) =
        (Crowd::default(), gather(&nodes.each_ref().map(Node::address), 3).await);
    crowd.play_through(clients, trouble(&mut nodes, &crowd)).await;
    for node in &mut nodes {
        node.served.until_metric("unstored_results", 0).await;
        assert!(node.served.process.end_by("TERM").success());
    }
    check_results(database, &crowd).await;
    println!("at most {} s of play were lost", crowd.most_seconds_lost.get());
}

/// Waits until some players have lost their line, and all have their seats back.
async fn until_back(crowd: &Crowd, returns: usize) {
    let began = Instant::now();
    eventually(async || crowd.returns.get() > returns && crowd.away.borrow().is_empty()).await;
    println!("all were back after {:.1?}", began.elapsed());
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_rolling_upgrade_loses_no_tick() {
    let database = new_database().await;
    play_through(&database, three_nodes(&database, FLAGS).await, async |nodes, crowd| {
        for node in nodes {
            let returns = crowd.returns.get();
            assert!(node.served.process.end_by("TERM").success());
            until_back(crowd, returns).await;
            node.start_again();
            sleep(Duration::from_secs(2)).await;
        }
        assert_eq!(crowd.most_seconds_lost.get(), 0.0);
    })
    .await;
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn the_matches_of_a_killed_node_and_of_a_frozen_one_go_on_elsewhere() {
    let database = new_database().await;
    play_through(
        &database,
        three_nodes(&database, FLAGS).await,
        async |[killed, frozen, _], crowd| {
            killed.served.process.end_by("KILL");
            until_back(crowd, 0).await;
            killed.start_again();

            let returns = crowd.returns.get();
            frozen.served.process.signal("STOP");
            until_back(crowd, returns).await;
            // By now its matches have had results, which it would store again as forfeits.
            sleep(Duration::from_secs(8)).await;
            frozen.served.process.signal("CONT");
            frozen.served.until_metric("rooms", 0).await;
            eventually(async || count(&database, "nodes").await == 3).await;
            frozen.served.wire(99).await.enter(Entry::Host(dual())).await;
        },
    )
    .await;
}

async fn cluster(action: &str) {
    let mut command = Command::new("pg_ctlcluster");
    command.arg(std::env::var("PGVERSION").unwrap()).arg("regress").args(action.split(' '));
    tokio::task::spawn_blocking(move || succeeds(&mut command)).await.unwrap();
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn matches_go_on_and_results_wait_while_the_database_is_down() {
    let database = new_database().await;
    play_through(&database, three_nodes(&database, FLAGS).await, async |nodes, crowd| {
        let mut wire = nodes[0].served.wire(99).await;
        let seated = wire.enter(Entry::Start(single())).await;
        wire.play_on(&seated, 3, &[]).await;
        wire.save().await.unwrap();
        let seated = wire.enter(Entry::Start(single())).await;
        wire.play_on(&seated, 3, &[]).await;

        cluster("stop --mode immediate").await;
        let refused = wire.save().await;
        // Longer than a lease, and than a match.
        sleep(Duration::from_secs(10)).await;
        let waiting = nodes[1].served.metric("unstored_results").await;
        cluster("start").await;

        assert!(
            matches!(refused, Err(Refusal::Storage(_))) && waiting > Some(0.0),
            "{refused:?} {waiting:?}"
        );
        eventually(async || wire.save().await.is_ok()).await;
        assert_eq!(nodes[2].served.wire(99).await.shelf().await.saves.len(), 2);
        sleep(Duration::from_secs(10)).await;
        assert_eq!((crowd.returns.get(), count(&database, "nodes WHERE id <= 3").await), (0, 3));
    })
    .await;
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_database_100_ms_away_holds_no_match_up() {
    let (database, port) = (new_database().await, std::env::var("PGPORT").unwrap());
    let far = delaying_proxy(format!("127.0.0.1:{port}"), Duration::from_millis(50));
    let nodes = three_nodes(&database.replace("///", &format!("//{far}/")), FLAGS).await;
    play_through(&database, nodes, async |[node, ..], crowd| {
        sleep(Duration::from_secs(10)).await;
        assert_eq!(crowd.returns.get(), 0);
        node.served.process.end_by("KILL");
        until_back(crowd, 0).await;
        node.start_again();
    })
    .await;
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn rooms_go_to_their_own_region_and_one_that_cannot_be_read_is_not_deleted_at_once() {
    let database = new_database().await;
    let [far, mut leaving, near] =
        ["us", "eu", "eu"].map(|it| Node::start(&database, &format!("--region {it}")));
    far.until_other_nodes(2).await;
    let mut hosts = Vec::new();
    for key in 1..=5 {
        let mut wire = leaving.served.wire(key).await;
        wire.enter(Entry::Host(dual())).await;
        hosts.push(wire);
    }
    assert!(leaving.served.process.end_by("TERM").success());
    near.served.until_metric("rooms", 5).await;

    let newer = "INSERT INTO checkpoints VALUES ('AAAAA', NULL, TRUE, 0, 0, '{}')";
    PgConnection::connect(&database).await.unwrap().execute(newer).await.unwrap();
    eventually(async || count(&database, "checkpoints WHERE strikes > 2").await == 1).await;
}
