//! Writes that are rejected or come late, and a schema that a newer release has added to.

use arcade_protocol::{Day, TournamentAction, TournamentPlan};

use super::*;
use crate::store::{Order, Selection, copy};

on_both!(
    a_write_that_is_always_rejected_holds_no_other_up,
    the_first_result_of_a_match_and_of_a_run_stands_whichever_comes_first,
    a_column_that_a_newer_node_adds_disturbs_nothing,
);

fn write(at: i64, player: Option<u8>, change: Change) -> (Timestamp, Arc<Write>) {
    (Timestamp(NOW.0 + at), Arc::new(Write::new(player.map(owner), change)))
}

async fn a_write_that_is_always_rejected_holds_no_other_up(db: Database) {
    let store = db.open().await;
    let trap = match store.process().node() {
        None => {
            "CREATE TRIGGER trap BEFORE INSERT ON runs WHEN new.merit = 3 BEGIN SELECT RAISE(ABORT, 'no'); END"
        }
        Some(_) => "ALTER TABLE runs ADD CHECK (merit <> 3)",
    };
    store.writer.execute(trap).await.unwrap();
    let runs =
        [1, 2, 3, 4, 5].map(|it| write(0, Some(1), run(Token([it; 16]), "snake", it.into())));

    let receipts = store.write().await.commit(&runs, u64::MAX).await.unwrap();

    use Receipt::{Added, Rejected};
    assert_eq!(receipts, [Added, Added, Rejected, Added, Added]);
}

async fn the_first_result_of_a_match_and_of_a_run_stands_whichever_comes_first(db: Database) {
    let (store, players, token) = (db.open().await, [(1, "Ada"), (2, "Bo")], Token([1; 16]));
    let first = [write(0, None, duel(1, players)), write(0, Some(1), run(token, "snake", 5))];
    let second = [
        write(20, None, duel(1, [players[1], players[0]])),
        write(20, Some(1), run(token, "snake", 9)),
    ];
    let commit = async |writes| store.write().await.commit(writes, u64::MAX).await.unwrap();
    commit(&second).await;
    store.write().await.name_run(key(1), token, &name("Ada"), &|_| Ok(())).await.unwrap();

    assert!(matches!(commit(&first).await[..], [Receipt::Rated(_), Receipt::Added]));

    assert_eq!([commit(&second).await, commit(&first).await], [[Receipt::Nothing; 2]; 2]);
    let career = store.read().await.career("Ada", None, NOW).await.unwrap();
    let (standing, rival) = (career.standing.unwrap(), &career.rivals[0]);
    assert_eq!((standing.games, career.matches, rival.wins, rival.losses), (1, 1, 1, 0));
    assert!(standing.rating.points > 1600);
    assert_eq!(store.top("snake").await, [("Ada".into(), 5)]);

    let Change::Checkpoint(mut kept) = checkpoint("AAAAA".parse().unwrap(), false) else {
        unreachable!()
    };
    kept.restored = Some(token);
    let superseded = Receipt::Superseded(kept.code, token);
    let late = [write(30, Some(1), game(1, true)), write(30, None, Change::Checkpoint(kept))];
    assert_eq!(commit(&late).await, [Receipt::Nothing, Receipt::Nothing, superseded]);
}

/// PostgreSQL refuses a prepared statement whose columns have changed, and SQLite an insert with too
/// few.
async fn a_column_that_a_newer_node_adds_disturbs_nothing(db: Database) {
    let (store, layout) = (records::club(&db).await, arcade_games::courses().next().unwrap().1);
    for round in 0..2 {
        // More often than there are connections, so that each has prepared every statement.
        for turn in 0..12 {
            let (number, operator) = (round * 12 + turn, store.operator());
            let code = "AAAAA".parse().unwrap();
            store.put(None, duel(10 + number, [(1, "Ada"), (2, "Bø 봄")])).await.unwrap();
            store.put(None, checkpoint(code, false)).await.unwrap();
            store.put(Some(1), game(number, false)).await.unwrap();
            store.score(1, "Ada", "snake", number.into()).await.unwrap();
            store.begin_attempt(BoardId { layout, daily: Some(Day(number.into())) }).await.unwrap();
            let id = operator.open_tournament(&TournamentPlan::default()).await.unwrap();
            let entrant = (&owner(1), &name("Ada"), Ladder::People);
            store.write().await.check_in(id, entrant, &|_| Ok(())).await.unwrap();
            operator.rule(id, &TournamentAction::Cancel).await.unwrap();
            assert_eq!(operator.tournaments(99).await.unwrap().len(), usize::from(number) + 1);
            operator.bracket(id).await.unwrap();
            operator.log(1).await.unwrap();
            let (reader, writer) = (store.read().await, store.write().await);
            let order = writer.give_order(&Order::Who, NOW).await.unwrap();
            writer.answer_order(order, "nobody").await.unwrap();
            let rooms =
                crate::store::checkpoints::all(&mut store.readers.acquire().await.unwrap()).await;
            assert_eq!(rooms.unwrap().len(), 1);
            reader.career("Ada", Some(key(1)), NOW).await.unwrap();
            reader.rating(1, Ladder::People).await.unwrap();
            reader.ladder(Ladder::People, 0, 9, NOW).await.unwrap();
            reader.history(Selection::All, None, 0, 9).await.unwrap();
            reader
                .table(&TableQuery { offset: 1, ..TableQuery::top("snake") }, None, None, NOW)
                .await
                .unwrap();
        }
        // SQLite's released triggers fill these two, and it has no nodes.
        let is_free = |table: &&str| {
            store.process().node().is_some() || !["stretches", "bands"].contains(table)
        };
        for table in copy::TABLES.into_iter().chain(["orders", "answers"]).filter(is_free) {
            let add = format!("ALTER TABLE {table} ADD COLUMN added_{round} INTEGER");
            store.writer.execute(sqlx::AssertSqlSafe(add)).await.unwrap();
        }
    }
}
