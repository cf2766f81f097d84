//! Runs, nicknames and tables.

use std::time::Duration;

use arcade_client::{Credentials, Headless};
use arcade_games::{Input, Key, Placings, SeatId};
use arcade_protocol::{
    Call, Cause, ClientMessage, Command, Entry, Inputs, Period, Refusal, Replay, Request, Response,
    RunRank, ServerMessage, Stage, Table, TableQuery, Tick, TimedInput, Token,
};
use futures_util::future::join_all;
use sqlx::Executor;

use crate::support::*;

/// Plays a run for each score at once, and enters them in order. The server alone decides a
/// score, so the stored runs are given theirs, and their order, through the database.
pub(crate) async fn enter_runs(server: &TestServer, runs: &[(&str, i32)]) -> Vec<RunRank> {
    let tokens: Vec<Token> =
        join_all(runs.iter().map(|_| async { server.wire(1).await.finish_run().await })).await;
    // The shelf is read after all that was asked before it is stored.
    server.shelf(1).await;
    let (mut database, mut wire) = (server.database().await, server.wire(1).await);
    let unnamed: Vec<Vec<u8>> =
        sqlx::query_scalar("SELECT token FROM runs WHERE awaits_name ORDER BY id")
            .fetch_all(&mut database)
            .await
            .unwrap();
    assert_eq!(unnamed.len(), tokens.len());
    let mut placings = vec![];
    for (token, &(nickname, score)) in unnamed.into_iter().zip(runs) {
        let update = sqlx::query("UPDATE runs SET score = ?1, merit = ?1 WHERE token = ?2");
        update.bind(score).bind(&token).execute(&mut database).await.unwrap();
        placings.push(wire.name(Token(token.try_into().unwrap()), nickname).await.unwrap());
    }
    placings
}

fn rows(table: &Table) -> Vec<(u32, &str, i32)> {
    table.rows.iter().map(|row| (row.rank, row.nickname.as_str(), row.record.score)).collect()
}

async fn top(server: &TestServer) -> Table {
    server.table(TableQuery::top("snake")).await
}

#[tokio::test]
async fn a_run_of_the_real_client_enters_the_table_and_its_replay_agrees() {
    let server = TestServer::start().await;
    let mut player = server.player(1);
    soon(player.enter(Entry::Start(single()))).await.unwrap();
    in_play(&mut player, |play| {
        play.is_running().then(|| play.input(Input::press(SeatId::FIRST, Key::Up)))
    })
    .await;
    let (ending, last) =
        in_play(&mut player, |play| Some((play.result()?.clone(), play.shown().1.clone()))).await;
    assert_eq!(
        (ending.placings, ending.cause, ending.record.time_ms),
        (Placings::solo(false), Cause::Rules, 1100)
    );

    let name = Request::Name { run: ending.run.unwrap(), nickname: " 가나다 ".into() };
    let placing = RunRank { nickname: "가나다".into(), rank: 1, is_best: true };
    assert_eq!(player.ask(name).await, Ok(Response::Placed(placing)));

    let table = top(&server).await;
    assert_eq!(rows(&table), [(1, "가나다", ending.record.score)]);
    let Ok(Response::Replay(file)) = player.ask(Request::Replay(table.rows[0].run)).await else {
        panic!()
    };
    assert_eq!(Replay::from_bytes(&file).unwrap().simulate(), Ok(last));
}

#[tokio::test]
async fn the_top_five_has_each_nicknames_best_and_survives_a_restart() {
    let mut server = TestServer::start().await;
    let runs =
        [("a", 3), ("b", 7), ("c", 7), ("A", 9), ("d", 0), ("e", 1), ("f", 2), ("b", 7), ("a", 4)];
    let placings = enter_runs(&server, &runs).await;
    let told: Vec<_> = placings.iter().map(|placing| (placing.rank, placing.is_best)).collect();
    let expected = [1, 1, 2, 1, 4, 4, 4].map(|rank| (rank, true));
    assert_eq!(told, [&expected[..], &[(3, false), (3, false)]].concat());

    server.restart().await;

    let table = top(&server).await;
    assert_eq!(rows(&table), [(1, "a", 9), (2, "b", 7), (3, "c", 7), (4, "f", 2), (5, "e", 1)]);
    assert!(table.more);
    let page = server.table(TableQuery { offset: 4, ..TableQuery::top("snake") }).await;
    assert_eq!((rows(&page), page.more), (vec![(5, "e", 1), (6, "d", 0)], false));
    let around =
        TableQuery { around: Some("C".into()), limit: Some(3), ..TableQuery::top("snake") };
    assert_eq!(rows(&server.table(around).await), [(2, "b", 7), (3, "c", 7), (4, "f", 2)]);
}

#[tokio::test]
async fn an_old_run_is_in_the_all_time_table_only() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let run = wire.finish_run().await;
    server.shelf(1).await;
    server
        .database()
        .await
        .execute("UPDATE runs SET finished = finished - 8 * 86400")
        .await
        .unwrap();
    wire.name(run, "old").await.unwrap();
    for (period, count) in [(Period::All, 1), (Period::Week, 0), (Period::Day, 0)] {
        assert_eq!(
            server.table(TableQuery { period, ..TableQuery::top("snake") }).await.rows.len(),
            count
        );
    }
}

#[tokio::test]
async fn a_refused_nickname_keeps_the_score_and_a_run_is_stored_once() {
    let server = TestServer::start().await;
    let (mut owner, mut other) = (server.wire(1).await, server.wire(2).await);
    let (first, second) = tokio::join!(owner.finish_run(), other.finish_run());
    owner.name(first, "Paco").await.unwrap();

    for (name, why) in
        [("Paco", "belongs to another"), ("РАСО", "too like \"Paco\""), ("\t", "at least one")]
    {
        let refusal = other.name(second, name).await.unwrap_err();
        assert!(matches!(&refusal, Refusal::Nickname(text) if text.contains(why)), "{refusal}");
    }
    assert!(matches!(owner.name(second, "Thief").await, Err(Refusal::NotFound(_))));
    let placing = other.name(second, "'); DROP TABLE r").await.unwrap();
    assert_eq!(other.name(second, "Second thoughts").await, Ok(placing));

    let count = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM runs");
    assert_eq!(count.fetch_one(&mut server.database().await).await.unwrap(), 2);
    assert_eq!(top(&server).await.rows.len(), 2);
}

#[tokio::test]
async fn a_score_is_acknowledged_only_after_its_commit() {
    let server = TestServer::start().await;
    let (mut wire, mut database) = (server.wire(1).await, server.database().await);
    database.execute("BEGIN IMMEDIATE").await.unwrap();
    let run = wire.finish_run().await;

    let refusal = wire.name(run, "Patient").await.unwrap_err();
    assert_eq!(refusal, Refusal::Storage("database is locked".into()));
    assert_eq!(rows(&top(&server).await), []);

    database.execute("ROLLBACK").await.unwrap();
    assert_eq!(wire.name(run, "Patient").await.unwrap().rank, 1);
}

#[tokio::test]
async fn a_run_waits_for_its_nickname_across_a_restart() {
    let mut server = TestServer::start().await;
    let run = server.wire(1).await.finish_run().await;
    server.restart().await;
    assert_eq!(server.shelf(2).await.unnamed, []);
    assert_eq!(server.shelf(1).await.unnamed[0].run, run);
    server.wire(1).await.name(run, "Late").await.unwrap();
    assert_eq!(server.shelf(1).await.unnamed, []);
}

#[tokio::test]
async fn bots_and_guests_are_never_ranked() {
    let server = TestServer::start().await;
    let ranked = async |credentials| {
        let mut client = Headless::new(server.address(), credentials);
        soon(client.enter(Entry::Start(single()))).await.unwrap();
        client.session.play().unwrap().state().ranked
    };
    assert!(ranked(credentials(1)).await);
    assert!(!ranked(Credentials { bot: true, ..credentials(1) }).await);
    assert!(!ranked(Credentials::default()).await);
}

#[tokio::test]
async fn old_replays_go_unless_they_are_in_a_table() {
    let server = TestServer::with(|config| config.limits.recent_replay_bytes = 1).await;
    let mut wire = server.wire(1).await;
    let named = wire.finish_run().await;
    wire.name(named, "Kept").await.unwrap();
    wire.finish_run().await;
    wire.finish_run().await;
    server.shelf(1).await;
    let kept = sqlx::query_scalar::<_, i64>("SELECT run_id FROM replays ORDER BY run_id");
    assert_eq!(kept.fetch_all(&mut server.database().await).await.unwrap(), [1, 3]);
}

#[tokio::test]
async fn an_achievement_is_decided_by_the_server_told_once_and_kept() {
    let mut server = TestServer::start().await;
    let (mut winner, mut loser) = (server.wire(1).await, server.wire(2).await);
    let code = loser.enter(Entry::Host(dual())).await.code;
    winner.enter(Entry::Join(code)).await;
    for _ in 0..2 {
        let mut seated = loser.state().await;
        while !matches!(seated.stage, Stage::Playing { .. }) {
            seated = loser.state().await;
        }
        let events =
            vec![TimedInput { tick: Tick(1), input: Input::press(SeatId::FIRST, Key::Up) }];
        loser
            .send(ClientMessage::Inputs(Inputs { epoch: seated.epoch, through: Tick(0), events }))
            .await;
        // A duellist who says nothing for three seconds counts as dropped.
        while tokio::time::timeout(Duration::from_millis(500), loser.result()).await.is_err() {
            loser.send(ClientMessage::Probe(0)).await;
            winner.send(ClientMessage::Probe(0)).await;
        }
        winner.command(Command::Restart).await;
        loser.command(Command::Restart).await;
    }
    winner.post(Call::Request(Request::Shelf)).await;
    let mut told = vec![];
    (winner.until(|message| {
        if let ServerMessage::Achieved(id) = message {
            told.push(id.clone());
        }
        matches!(message, ServerMessage::Reply { response: Response::Shelf(_), .. }).then_some(())
    }))
    .await;
    assert_eq!(told.iter().filter(|id| *id == "snake-duel").count(), 1);

    server.restart().await;
    assert!(server.shelf(1).await.achievements.iter().any(|earned| earned.id == "snake-duel"));
    assert_eq!(server.shelf(2).await.achievements, []);
}
