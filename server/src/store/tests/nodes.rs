//! What only PostgreSQL has: nodes, and the copy of a data folder.

use super::*;
use crate::store::{RoomLocation, StoreError, copy, results};

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_silent_nodes_rooms_go_to_one_other_and_it_stores_nothing_more() {
    let db = Database::postgres().await;
    let (silent, b, c) = (db.open().await, db.open().await, db.open().await);
    let [code, fixture] = ["AAAAA", "CCCCC"].map(|code| code.parse().unwrap());
    silent.put(None, checkpoint(code, false)).await.unwrap();
    silent.put(None, checkpoint(fixture, true)).await.unwrap();
    let locate =
        async |token: u8| b.read().await.locate(code, 0, Some(Token([token; 16]))).await.unwrap();
    let there = || RoomLocation::At("node.test".into());
    assert_eq!((locate(7).await, locate(8).await), (there(), RoomLocation::Nowhere));
    assert_eq!(b.read().await.locate_solo_room(key(1)).await.unwrap(), there());
    let other = b.process().node().unwrap();
    assert!(!other.expel(1).await.unwrap());

    b.writer.execute("UPDATE nodes SET seen = now() - interval '9 s' WHERE id = 1").await.unwrap();
    assert_eq!(locate(7).await, RoomLocation::Moving);
    assert!(other.expel(1).await.unwrap());

    for change in [checkpoint(code, false), Change::Closed { code }, game(1, true)] {
        assert!(matches!(silent.put(Some(1), change).await, Err(StoreError::LeaseLost)));
    }
    assert_eq!(b.read().await.orphans(true, 9).await.unwrap().len(), 2);
    let orphans = b.read().await.orphans(false, 9).await.unwrap();
    let adopt = async |store: &Store| store.write().await.adopt_orphans(&orphans).await.unwrap();
    let (first, second) = tokio::join!(adopt(&b), adopt(&c));
    let winner = if first.is_empty() { &c } else { &b };
    let adopted: Vec<_> = first.into_iter().chain(second).map(|it| (it.code, it.pieces)).collect();
    assert_eq!(adopted, [(code, vec![vec![1], vec![2]])]);
    assert_eq!(adopt(winner).await.len(), 1, "one that missed the answer can ask again");
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_result_that_is_committed_late_is_not_passed_by_the_feed() {
    let db = Database::postgres().await;
    let (slow, quick) = (db.open().await, db.open().await);
    let mut tx = slow.write().await.begin().await.unwrap();
    results::announce(&mut tx, &[], Some(arcade_protocol::RunId(99))).await.unwrap();
    quick.score(1, "Ada", "snake", 1).await.unwrap();
    let last = quick.read().await.latest().await.unwrap().result;
    tx.commit().await.unwrap();
    assert_eq!(quick.read().await.results_after(last, NOW).await.unwrap().len(), 1);
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_copy_has_every_column_and_goes_on_from_the_same_ids() {
    let (from, to) = (Database::sqlite(), Database::postgres().await);
    let (Database::Folder(folder), Database::Shared(url)) = (&from, &to) else { unreachable!() };
    let copy = async || {
        Store::copy_to(folder.path(), url, &mut |_, _| {}).await.map_err(|e| e.to_string())
    };
    let source = records::club(&from).await;
    source.score(1, "Ada", "snake", 99).await.unwrap();
    crate::admin::Operator { store: &source, now: arcade_protocol::Timestamp::now() }
        .remove_score(arcade_protocol::RunId(3))
        .await
        .unwrap();
    let team_run = teams::team_run(2, [(1, "Ada"), (2, "Bø 봄")], 8);
    source.put(None, Change::Match(team_run)).await.unwrap();
    source.put(None, checkpoint("AAAAA".parse().unwrap(), false)).await.unwrap();
    source.writer.execute("UPDATE players SET paired_with = 2 WHERE id = 1").await.unwrap();
    let columns =
        "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_xinfo(t.name) c
                   WHERE t.type = 'table' AND t.name NOT LIKE '%sql%' ORDER BY 1";
    let columns: Vec<String> =
        sqlx::query_scalar(columns).fetch_all(&source.readers).await.unwrap();
    let (career, salt) = (source.read().await.career("Ada", None, NOW).await.unwrap(), source.salt);
    assert!(copy().await.unwrap_err().contains("in use"));
    source.close().await;
    drop(source);

    copy().await.unwrap();

    assert!(copy().await.unwrap_err().contains("not empty"));
    let store = to.open().await;
    let copied =
        "SELECT (table_name || '.' || column_name) COLLATE \"C\" FROM information_schema.columns
                  WHERE table_name = ANY (string_to_array($1, ' ')) ORDER BY 1";
    let copied =
        sqlx::query_scalar::<_, String>(copied).bind(copy::TABLES.join(" ") + " orders answers");
    assert_eq!(copied.fetch_all(&store.readers).await.unwrap(), columns);
    assert_eq!(
        (store.read().await.career("Ada", None, NOW).await.unwrap(), store.salt),
        (career, salt)
    );
    assert_eq!(store.read().await.orphans(false, 9).await.unwrap(), ["AAAAA"]);
    assert_eq!(store.score(3, "Cy", "snake", 6).await.unwrap().rank, 2);
    assert_eq!(
        store.read().await.run(arcade_protocol::RunId(4), NOW).await.unwrap().nickname,
        "Cy"
    );
    assert_eq!(store.read().await.latest().await.unwrap().result, 6);
    let team_run = teams::team_run(3, [(1, "Ada"), (3, "Cy")], 9);
    store.put(None, Change::Match(team_run)).await.unwrap();
    assert_eq!(store.top("trek-fleet-2").await, [("Ada, Cy".into(), 9), ("Ada, Bø 봄".into(), 8)]);
}
