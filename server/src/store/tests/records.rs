//! What is stored comes back the same from both databases.

use arcade_protocol::{
    DailyAttempt, Day, MatchId, MatchScore, PairingCode, Period, RunId, TournamentAction,
    TournamentPlan, TournamentStage,
};

use super::*;
use crate::admin::Target;
use crate::store::{Order, Selection, players};

on_both!(
    a_streak_beside_a_try_from_a_clock_that_was_ahead,
    a_load_that_is_undone_twice,
    tables_hold_each_nicknames_best,
    ranks_and_pages_of_a_long_table_stay_true_as_rows_come_move_and_go,
    a_ladder_counts_those_who_are_listed,
    a_batch_of_duels_is_rated_as_if_each_came_alone,
    old_matches_and_replays_go,
    a_shelf_follows_its_player_to_a_paired_one,
    a_daily_is_tried_once,
    an_operator_bans_renames_and_erases,
    a_tournament_is_played,
    an_order_is_answered,
);

/// Ada and Bo have a score each, and have duelled.
pub(super) async fn club(db: &Database) -> Store {
    let store = db.open().await;
    store.score(1, "Ada", "snake", 5).await.unwrap();
    store.score(2, "Bø 봄", "snake", 7).await.unwrap();
    store.put(None, duel(1, [(1, "Ada"), (2, "Bø 봄")])).await.unwrap();
    store
}

async fn tables_hold_each_nicknames_best(db: Database) {
    let store = club(&db).await;
    let placed = |it: RunRank| (it.rank, it.is_best);
    assert_eq!(placed(store.score(1, "ADA", "snake", 9).await.unwrap()), (1, true));
    assert_eq!(placed(store.score(1, "Ada", "snake", 6).await.unwrap()), (2, false));
    for period in Period::ALL {
        let query = TableQuery { period, around: Some("ada".into()), ..TableQuery::top("snake") };
        let rows = store.read().await.table(&query, None, Some(key(1)), NOW).await.unwrap().rows;
        let rows: Vec<_> =
            rows.into_iter().map(|it| (it.rank, it.record, it.is_own, it.has_replay)).collect();
        assert_eq!(rows, [(1, record(9), true, true), (2, record(7), false, true)]);
    }
    crate::admin::Operator { store: &store, now: arcade_protocol::Timestamp::now() }
        .remove_score(RunId(3))
        .await
        .unwrap();
    assert_eq!(store.top("snake").await, [("Bø 봄".into(), 7), ("Ada".into(), 6)]);
    assert_eq!(store.replay(Peer::SERVER, RunId(4), NOW).await.unwrap(), [0; 100]);
    let feed = store.read().await.results_after(0, NOW).await.unwrap();
    let feed: Vec<_> = feed.iter().map(|(id, outcome)| (*id, outcome.is_some())).collect();
    assert_eq!(feed, [(1, true), (2, true), (3, true), (4, false), (5, true)]);
}

/// Runs `statement` with the table `n` of the numbers from 1 to `last`.
async fn fill(store: &Store, last: u32, statement: &str) {
    let numbers = format!(
        "WITH RECURSIVE n (id) AS (VALUES (1) UNION ALL SELECT id + 1 FROM n WHERE id < {last})"
    );
    store.writer.execute(sqlx::AssertSqlSafe(format!("{numbers} {statement}"))).await.unwrap();
}

/// Adds the nicknames from `n1` on, with those ids.
async fn add_nicknames(store: &Store, count: u32) {
    let mut tx = store.writer.begin().await.unwrap();
    for id in 1..=count {
        players::add_nickname(&mut tx, None, &name(&format!("n{id}"))).await.unwrap().unwrap();
    }
    tx.commit().await.unwrap();
}

async fn ranks_and_pages_of_a_long_table_stay_true_as_rows_come_move_and_go(db: Database) {
    let store = db.open().await;
    store
        .write()
        .await
        .offer_pairing(&owner(1), None, PairingCode::draw(&mut Secret::random()), NOW)
        .await
        .unwrap();
    add_nicknames(&store, 5000).await;
    // Merits are spread by a prime, and tie often.
    let run = "INSERT INTO runs
        (id, token, player_id, nickname_id, awaits_name, board, merit, score, time_ms, extras, finished)
        VALUES ($1, $2, 1, $1, FALSE, 'snake', $1 * 7919 % 13, 0, 0, '{}', 0)";
    let mut tx = store.writer.begin().await.unwrap();
    for id in 1..=5000_i64 {
        sqlx::query(run).bind(id).bind(id.to_le_bytes()).execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
    for change in [
        "INSERT INTO bests SELECT board, 0, 0, id, -merit, id FROM runs",
        "UPDATE bests SET demerit = -20 WHERE run_id % 2 = 1",
        "DELETE FROM bests WHERE demerit < -8",
        "INSERT INTO bests VALUES ('snake', 0, 0, 3, -30, 3)",
        "DELETE FROM bests",
    ] {
        store.writer.execute(change).await.unwrap();
        let order = sqlx::query_scalar("SELECT run_id FROM bests ORDER BY demerit, run_id");
        let order: Vec<i64> = order.fetch_all(&store.readers).await.unwrap();
        let lengths = sqlx::query_scalar("SELECT length FROM stretches ORDER BY demerit, run_id");
        let lengths: Vec<i32> = lengths.fetch_all(&store.readers).await.unwrap();
        assert!(lengths.iter().all(|length| (1..=2048).contains(length)), "{lengths:?}");
        assert_eq!(lengths.iter().sum::<i32>() as usize, order.len());
        let ends = lengths.iter().scan(0, |end, &length| {
            *end += length as u32;
            Some(*end)
        });
        for offset in ends.flat_map(|end| [end - 1, end, end + 1]).chain([0]) {
            let page = TableQuery { offset, limit: Some(3), ..TableQuery::top("snake") };
            let rows = store.read().await.table(&page, None, None, NOW).await.unwrap().rows;
            let expected = order.iter().skip(offset as usize).take(3).copied();
            assert!(rows.iter().map(|row| row.run.0).eq(expected), "{change}: {offset}");
            if let Some(first) = rows.first() {
                let around =
                    TableQuery { around: Some(first.nickname.clone()), limit: Some(1), ..page };
                let rows = store.read().await.table(&around, None, None, NOW).await.unwrap().rows;
                assert_eq!(rows[0].rank, offset + 1, "{change}");
            }
        }
    }
}

async fn a_ladder_counts_those_who_are_listed(db: Database) {
    let store = db.open().await;
    add_nicknames(&store, 300).await;
    let ratings = "INSERT INTO ratings SELECT id, FALSE, 2000 - id * 1.5, 60, 0.06, 30, 9, 1800480000, 1900000000, FALSE FROM n";
    fill(&store, 300, ratings).await;
    store.operator().ban(&Target::Nickname(name("n7")), None, None).await.unwrap();
    store.writer.execute("UPDATE ratings SET rating = 3000 WHERE nickname_id = 300").await.unwrap();
    store.writer.execute("DELETE FROM ratings WHERE nickname_id < 3").await.unwrap();
    let page = store.read().await.ladder(Ladder::People, 100, 2, NOW).await.unwrap();
    let listed: Vec<_> = page.items.iter().map(|it| (it.nickname.as_str(), it.rank)).collect();
    assert_eq!(listed, [("n103", Some(101)), ("n104", Some(102))]);
    let career = store.read().await.career("n104", None, NOW).await.unwrap();
    assert_eq!(career.standing.as_ref(), page.items.last());
    assert_eq!(store.read().await.rating(300, Ladder::People).await.unwrap().points, 3000);
}

async fn a_batch_of_duels_is_rated_as_if_each_came_alone(db: Database) {
    let (players, mut dice) =
        ([(1, "Ada"), (2, "Bo"), (3, "Cy"), (4, "Guest")], arcade_games::Dice::new(1));
    // Some come twice.
    let duels = [(); 200].map(|()| {
        let (token, first, other) =
            (dice.roll(200) as u8, dice.roll(4) as usize, 1 + dice.roll(3) as usize);
        (
            NOW,
            Arc::new(Write::new(None, duel(token, [players[first], players[(first + other) % 4]]))),
        )
    });
    let mut outcomes = Vec::new();
    for (store, size) in [(db.open().await, 70), (Store::in_memory().await.unwrap(), 1)] {
        let (mut receipts, mut careers) = (Vec::new(), Vec::new());
        for (player, nickname) in &players[..3] {
            store.claim(*player, nickname).await.unwrap();
        }
        for batch in duels.chunks(size) {
            receipts.extend(store.write().await.commit(batch, u64::MAX).await.unwrap());
        }
        for (_, nickname) in &players[..3] {
            let career = store.read().await.career(nickname, None, NOW).await.unwrap();
            careers.push((career.standing, career.graph, career.matches, career.rivals));
        }
        let written =
            sqlx::query_scalar::<_, i64>("SELECT written FROM match_replays ORDER BY match_id");
        outcomes.push((receipts, careers, written.fetch_all(&store.readers).await.unwrap()));
    }
    assert_eq!(outcomes[0], outcomes[1]);
}

async fn old_matches_and_replays_go(db: Database) {
    let store = club(&db).await;
    for token in 2..=4 {
        store.put(None, duel(token, [(1, "Ada"), (3, "Guest")])).await.unwrap();
        store.put(Some(3), run(Token([token; 16]), "snake", 1)).await.unwrap();
    }
    fill(&store, 10_010, "INSERT INTO results (run_id) SELECT id FROM n").await;
    let writer = store.write().await;
    assert!(
        writer.prune_matches(3, 150).await.unwrap() && writer.prune_replays(150).await.unwrap()
    );
    assert!(
        !writer.prune_matches(3, 150).await.unwrap() && !writer.prune_replays(150).await.unwrap()
    );
    writer.prune_results().await.unwrap();

    assert_eq!(store.read().await.results_after(0, NOW).await.unwrap()[0].0, 17);
    for selection in
        [Selection::Public, Selection::All, Selection::Nickname("ada"), Selection::Key(key(3))]
    {
        let page = store.read().await.history(selection, None, 0, 9).await.unwrap();
        let kept: Vec<_> = page.items.iter().map(|it| (it.id.0, it.has_replay)).collect();
        assert_eq!(kept, [(4, true), (3, true), (2, false)]);
    }
    assert_eq!(store.match_replay(Peer::SERVER, MatchId(4), None).await.unwrap(), [2; 100]);
    assert!(
        crate::admin::Operator { store: &store, now: arcade_protocol::Timestamp::now() }
            .match_replay(MatchId(2))
            .await
            .is_err()
    );
    let kept = sqlx::query_scalar::<_, i64>("SELECT run_id FROM replays ORDER BY 1");
    assert_eq!(kept.fetch_all(&store.readers).await.unwrap(), [1, 2, 4, 5]);
}

async fn a_shelf_follows_its_player_to_a_paired_one(db: Database) {
    let store = club(&db).await;
    let changes = (1..=7).map(|token| game(token, token == 7));
    let runs = [8, 9].map(|token| run(Token([token; 16]), "snake", 1));
    for change in changes.chain(runs).chain([Change::Achievement { id: "snake-10".into() }]) {
        assert_eq!(store.put(Some(3), change).await.unwrap(), Receipt::Added);
    }
    let (writer, code) = (store.write().await, PairingCode::draw(&mut Secret::random()));
    writer.skip_name(key(3), Token([8; 16])).await.unwrap();
    writer.offer_pairing(&owner(1), None, code, NOW).await.unwrap();
    assert_eq!(writer.pair(&owner(3), code, NOW).await.unwrap().as_deref(), Some("Ada"));

    let reader = store.read().await;
    assert_eq!(reader.key_record(key(3)).await.unwrap().unwrap().paired_with, Some(key(1)));
    let shelf = reader.shelf(key(1), |_| true).await.unwrap();
    let counts =
        [shelf.saves.len(), shelf.cut_off.len(), shelf.unnamed.len(), shelf.achievements.len()];
    assert_eq!(counts, [5, 1, 1, 1]);
    assert_eq!(reader.saved_file(key(1), shelf.saves[0].id).await.unwrap(), (vec![6], None));
    writer.discard_game(key(1), shelf.saves[0].id).await.unwrap();
    assert!(reader.saved_file(key(1), shelf.saves[0].id).await.is_err());
    let career = reader.career("Ada", Some(key(1)), NOW).await.unwrap();
    assert_eq!((career.is_own, career.graph.len(), career.bests.len()), (true, 1, 1));
}

async fn a_daily_is_tried_once(db: Database) {
    let (store, layout) = (db.open().await, arcade_games::courses().next().unwrap().1);
    let board = BoardId { layout, daily: Some(Day::of(NOW)) };
    let begin = async || store.begin_attempt(board).await.unwrap().1;
    let own = async || {
        store.read().await.daily(None, Some(key(1)), NOW).await.unwrap().courses.remove(0).own
    };
    let token = begin().await.unwrap();
    store.write().await.return_attempt(board, token).await.unwrap();
    assert_eq!((own().await, begin().await.is_some()), (DailyAttempt::Open, true));
    assert!(
        store.write().await.cut_off_attempt(key(1), Day::of(NOW), "snake").await.unwrap().is_some()
    );
    assert_eq!(own().await, DailyAttempt::Spent);
    store.score(1, "Ada", &board.to_string(), 4).await.unwrap();
    assert_eq!(own().await, DailyAttempt::Finished { record: record(4), rank: Some(1) });
}

async fn an_operator_bans_renames_and_erases(db: Database) {
    let store = club(&db).await;
    let (operator, ada, later) = (store.operator(), name("Ada"), Timestamp(NOW.0 + 60));
    let range = Target::Address("192.0.2.0/24".parse().unwrap());
    let Change::Match(played) = duel(2, [(1, "Ada"), (3, "Guest")]) else { unreachable!() };
    store.put(None, Change::Match(Match { ladder: None, ..played })).await.unwrap();
    for target in [Target::Player(ada.clone()), Target::Nickname(name("Guest")), range.clone()] {
        operator.ban(&target, Some("it's late"), Some(later)).await.unwrap();
    }
    assert_eq!(
        (store.top("snake").await.len(), operator.bans().await.unwrap().lines().count()),
        (1, 3)
    );
    operator.unban(&range).await.unwrap();
    operator.unban(&Target::Player(name("Guest"))).await.unwrap();
    store.write().await.lift_expired_bans(later).await.unwrap();
    assert_eq!(
        (store.top("snake").await.len(), operator.bans().await.unwrap()),
        (2, "no bans".into())
    );

    operator.rename(&ada, &name("Ida")).await.unwrap();
    assert_eq!(operator.bans().await.unwrap(), "nickname Ada: renamed to Ida");
    operator.set_organiser(&name("Ida"), true).await.unwrap();
    assert!(store.read().await.is_organiser(key(1)).await.unwrap());
    assert_eq!(operator.organisers().await.unwrap(), "Ida");
    operator.pairing_code(&name("Ida")).await.unwrap();
    if let Some(node) = store.process().node() {
        // It would be expected to answer.
        node.leave().await.unwrap();
    }
    operator.drop_key(&name("Ida"), &key(1).fingerprint()).await.unwrap();
    assert!(operator.keys(&name("Ida")).await.unwrap().ends_with("(dropped)"));

    operator.erase(&name("Ida"), true).await.unwrap();
    assert_eq!(store.top("snake").await, [("Bø 봄".into(), 7)]);
    let log = operator.log(99).await.unwrap();
    assert!(
        log.ends_with("erased a player") && !log.contains("Ada") && !log.contains("Ida"),
        "{log}"
    );
    assert!(store.read().await.key_record(key(1)).await.unwrap().is_none());
}

async fn a_tournament_is_played(db: Database) {
    let store = club(&db).await;
    let plan = TournamentPlan { title: "Cup".into(), best_of: 1, wait_seconds: 60 };
    let id = store.operator().open_tournament(&plan).await.unwrap();
    for (player, nickname) in [(2, "Bø 봄"), (3, "Cy"), (1, "Ada")] {
        let entrant = (&owner(player), &name(nickname), Ladder::People);
        store.write().await.check_in(id, entrant, &|_| Ok(())).await.unwrap();
    }
    store.write().await.withdraw(id, key(3)).await.unwrap();
    store.operator().rule(id, &TournamentAction::Start).await.unwrap();
    let due =
        store.read().await.open_tournaments().await.unwrap()[0].due(0).into_iter().next().unwrap();
    assert_eq!(due.players[0].key(), Some(key(1)));
    let score = MatchScore { wins: [1, 0], ..MatchScore::default() };
    store.put(None, Change::TournamentScore { id: due.id, score }).await.unwrap();
    assert_eq!(store.operator().bracket(id).await.unwrap().fixtures[0].score, score);
    store.operator().rule(id, &TournamentAction::Cancel).await.unwrap();
    assert_eq!(
        store.operator().tournaments(9).await.unwrap()[0].progress,
        TournamentStage::Cancelled
    );
}

async fn an_order_is_answered(db: Database) {
    let store = db.open().await;
    let (reader, writer) = (store.read().await, store.write().await);
    let id = writer.give_order(&Order::Who, NOW).await.unwrap();
    assert_eq!(
        reader.latest().await.unwrap(),
        crate::store::Latest { action: 0, order: id, result: 0 }
    );
    assert!(matches!(reader.orders(0, id).await.unwrap()[..], [(_, Order::Who)]));
    writer.answer_order(id, "nobody").await.unwrap();
    assert_eq!(reader.answers(id).await.unwrap(), ["nobody"]);
    writer.withdraw_order(id, NOW).await.unwrap();
    writer.answer_order(id, "too late").await.unwrap();
    assert!(reader.answers(id).await.unwrap().is_empty());
}

async fn a_streak_beside_a_try_from_a_clock_that_was_ahead(db: Database) {
    let (store, layout) = (db.open().await, arcade_games::courses().next().unwrap().1);
    let mut streaks = Vec::new();
    for days_on in [365, -2, -1, 0, 1] {
        let daily = Some(Day::of(NOW).plus(days_on));
        let board = BoardId { layout, daily };
        store.begin_attempt(board).await.unwrap();
        streaks.push(store.read().await.daily(None, Some(key(1)), NOW).await.unwrap().streak);
    }
    assert_eq!(streaks, [0, 0, 2, 3, 3]);
}

async fn a_load_that_is_undone_twice(db: Database) {
    let store = db.open().await;
    let shelf = async || store.read().await.shelf(key(1), |_| true).await.unwrap();
    store.put(Some(1), game(7, false)).await.unwrap();
    let before = shelf().await;
    store
        .write()
        .await
        .continue_game(key(1), before.saves[0].id, Token([8; 16]), |_| true)
        .await
        .unwrap();
    for _ in 0..2 {
        store.put(Some(1), game(7, true)).await.unwrap();
        assert_eq!(shelf().await, before);
    }
}
