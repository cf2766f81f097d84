//! Teams' runs and their tables.

use std::time::Instant;

use arcade_protocol::{Day, MatchId, Period, Row};
use arcade_rooms::TeamRun;

use super::*;
use crate::admin::Target;
use crate::store::{Actor, Selection, salvage, team_runs};

on_both!(
    a_table_has_the_best_run_of_each_team_in_each_period,
    an_unranked_run_is_only_a_match,
    a_ban_hides_a_row_and_a_renaming_keeps_it,
    an_erased_member_leaves_the_row_to_the_others,
    a_removed_score_gives_way_to_the_next_best_and_stays_removed,
    the_earlier_result_of_a_restored_run_stands,
    rows_and_top_replays_outlive_pruning,
    a_paired_key_finds_its_teams,
    two_servers_give_one_team_one_row,
    a_long_table_is_read_quickly,
);

const BOARD: &str = "trek-fleet-2";
const ADA: (u8, &str) = (1, "Ada");
const BO: (u8, &str) = (2, "Bo");
const CY: (u8, &str) = (3, "Cy");
/// She owns no nickname.
const GUEST: (u8, &str) = (4, "Di");

pub(super) fn team_run(token: u8, players: [(u8, &str); 2], merit: i32) -> Match {
    let Change::Match(mut played) = duel(token, players) else { unreachable!() };
    played.entrants.iter_mut().for_each(|entrant| entrant.place = 1);
    let team = Some(TeamRun { board: Some(BOARD.into()), record: record(merit) });
    Match { game: "fleet".into(), is_duel: false, ladder: None, team, ..played }
}

impl Store {
    async fn play_at(&self, at: Timestamp, played: Match) -> Receipt {
        let write = Arc::new(Write::new(None, Change::Match(played)));
        self.write().await.commit(&[(at, write)], u64::MAX).await.unwrap()[0]
    }

    async fn play(&self, token: u8, players: [(u8, &str); 2], merit: i32) {
        assert_eq!(self.play_at(NOW, team_run(token, players, merit)).await, Receipt::Added);
    }

    async fn rows(&self, query: TableQuery, day: Option<Day>, viewer: u8) -> Result<Vec<Row>> {
        let query = TableQuery { board: BOARD.into(), ..query };
        Ok(self.read().await.table(&query, day, Some(key(viewer)), NOW).await?.rows)
    }

    /// The all-time table, in a line.
    async fn teams(&self) -> String {
        lines(&self.rows(TableQuery::default(), None, 0).await.unwrap())
    }

    async fn number(&self, query: &'static str) -> i64 {
        sqlx::query_scalar(query).fetch_one(&self.readers).await.unwrap()
    }
}

fn lines(rows: &[Row]) -> String {
    let line = |row: &Row| format!("{}. {} {}", row.rank, row.nickname, row.record.score);
    rows.iter().map(line).collect::<Vec<_>>().join("; ")
}

fn around(nickname: &str) -> TableQuery {
    TableQuery { around: Some(nickname.into()), limit: Some(1), ..TableQuery::default() }
}

/// Matches 1 to 3 are a run each of three teams.
async fn club(db: &Database) -> Store {
    let store = db.open().await;
    for (player, nickname) in [ADA, BO, CY] {
        store.claim(player, nickname).await.unwrap();
    }
    store.play(1, [ADA, BO], 30).await;
    store.play(2, [BO, CY], 20).await;
    store.play(3, [CY, GUEST], 10).await;
    assert_eq!(store.teams().await, CLUB);
    store
}

const CLUB: &str = "1. Ada, Bo 30; 2. Bo, Cy 20; 3. Cy, Di 10";

async fn a_table_has_the_best_run_of_each_team_in_each_period(db: Database) {
    let store = club(&db).await;
    let rank = async |player| {
        let RunRank { nickname, rank, is_best } =
            store.read().await.team_rank(key(player), BOARD).await.unwrap();
        format!("{rank}. {nickname} {is_best}")
    };
    assert_eq!(store.play_at(NOW, team_run(1, [ADA, BO], 30)).await, Receipt::Nothing);
    store.play(4, [BO, ADA], 15).await;
    store.play(5, [(5, "DI"), CY], 20).await;
    assert_eq!([rank(1).await, rank(3).await], ["3. Bo, Ada false", "3. DI, Cy true"]);
    assert!(store.read().await.team_rank(key(1), "trek-fleet-3").await.is_err());
    let (yesterday, old) = (Day::of(NOW).plus(-1), Day::of(NOW).plus(-9));
    store.play_at(yesterday.start(), team_run(6, [CY, BO], 40)).await;
    store.play_at(old.start(), team_run(7, [ADA, BO], 50)).await;

    for (period, day, expected) in [
        (Period::All, None, "1. Ada, Bo 50; 2. Cy, Bo 40; 3. DI, Cy 20"),
        (Period::Week, None, "1. Cy, Bo 40; 2. Ada, Bo 30; 3. DI, Cy 20"),
        (Period::Day, None, "1. Ada, Bo 30; 2. Bo, Cy 20; 3. DI, Cy 20"),
        (Period::Day, Some(yesterday), "1. Cy, Bo 40"),
        (Period::Week, Some(old), "1. Ada, Bo 50"),
    ] {
        let rows = store.rows(TableQuery { period, ..TableQuery::default() }, day, 0).await;
        assert_eq!(lines(&rows.unwrap()), expected);
    }
    let page = TableQuery { offset: 1, limit: Some(1), ..TableQuery::top(BOARD) };
    let page = store.read().await.table(&page, None, Some(key(3)), NOW).await.unwrap();
    assert_eq!((page.more, page.rows[0].is_own), (true, true));
    assert_eq!(page.rows[0].match_id(), Some(MatchId(page.rows[0].run.0)));
    assert_eq!(store.rows(around("cy"), None, 3).await.unwrap(), page.rows);
    assert_eq!(lines(&store.rows(around("DI"), None, 0).await.unwrap()), "3. DI, Cy 20");
    assert!(store.rows(around("Nobody"), None, 0).await.is_err());
    assert_eq!(store.read().await.team_boards_in_use().await.unwrap(), [BOARD]);
}

async fn an_unranked_run_is_only_a_match(db: Database) {
    let store = club(&db).await;
    let team = Some(TeamRun { board: None, record: record(99) });
    store.play_at(NOW, Match { team, ..team_run(4, [ADA, CY], 0) }).await;
    store.play_at(NOW, Match { is_public: false, ..team_run(5, [ADA, CY], 98) }).await;
    assert_eq!(store.teams().await, CLUB);
    let matches = store.read().await.history(Selection::All, None, 0, 3).await.unwrap().items;
    let words: Vec<_> = matches.iter().map(|it| it.kind() + ": " + &it.headline()).collect();
    assert_eq!(
        words,
        [
            "unlisted fleet · score 98 · wave -: Ada, Cy",
            "unranked fleet · score 99 · wave -: Ada, Cy",
            "fleet · score 10 · wave -: Cy, Di"
        ]
    );
}

async fn a_ban_hides_a_row_and_a_renaming_keeps_it(db: Database) {
    let store = club(&db).await;
    let (operator, [bo, di]) = (store.operator(), ["Bo", "Di"].map(|it| Target::Player(name(it))));
    operator.ban(&bo, None, None).await.unwrap();
    store.play(4, [ADA, BO], 35).await;
    assert_eq!(store.teams().await, "1. Cy, Di 10");
    assert!(store.read().await.team_rank(key(1), BOARD).await.is_err());
    operator.ban(&di, None, None).await.unwrap();
    store.play(5, [CY, GUEST], 15).await;
    assert_eq!(store.teams().await, "");
    operator.unban(&bo).await.unwrap();
    operator.unban(&di).await.unwrap();
    assert_eq!(store.teams().await, "1. Ada, Bo 35; 2. Bo, Cy 20; 3. Cy, Di 15");

    operator.rename(&name("Bo"), &name("Rob")).await.unwrap();
    store.play(6, [(2, "Rob"), CY], 25).await;
    assert_eq!(store.teams().await, "1. Ada, Rob 35; 2. Rob, Cy 25; 3. Cy, Di 15");
}

async fn an_erased_member_leaves_the_row_to_the_others(db: Database) {
    let store = club(&db).await;
    let actor = Actor("the operator", NOW);
    store.play(4, [ADA, BO], 5).await;
    store.operator().ban(&Target::Nickname(name("Ada")), None, None).await.unwrap();
    store.write().await.erase(actor, &name("Ada")).await.unwrap();
    store.write().await.erase_guest(actor, &name("di")).await.unwrap();
    let rows = store.rows(TableQuery::default(), None, 0).await.unwrap();
    assert_eq!(lines(&rows), "1. Guest, Bo 30; 2. Bo, Cy 20; 3. Cy, Guest 10");
    assert_eq!(rows.iter().map(|row| row.has_replay).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!(store.number("SELECT count(members) FROM teams").await, 1);

    // Somebody else of the same name is not that member, and a run that was on its way names nobody.
    store.play(5, [CY, GUEST], 9).await;
    store.play(6, [ADA, CY], 8).await;
    assert!(store.teams().await.ends_with("3. Cy, Guest 10; 4. Cy, Di 9; 5. Guest, Cy 8"));
}

async fn a_removed_score_gives_way_to_the_next_best_and_stays_removed(db: Database) {
    let store = club(&db).await;
    store.play(4, [ADA, BO], 5).await;
    store.score(1, "Ada", "snake", 7).await.unwrap();
    for id in [1, 3] {
        store.operator().remove_team_score(MatchId(id)).await.unwrap();
        assert!(store.operator().remove_team_score(MatchId(id)).await.is_err());
        assert!(store.match_replay(Peer::SERVER, MatchId(id), None).await.is_err());
    }
    let earlier = store.play_at(Timestamp(NOW.0 - 60), team_run(1, [ADA, BO], 30)).await;
    assert_eq!(earlier, Receipt::Nothing);
    assert_eq!(store.teams().await, "1. Bo, Cy 20; 2. Ada, Bo 5");
    assert_eq!(store.top("snake").await, [("Ada".into(), 7)]);
    assert_eq!(store.number("SELECT count(*) FROM teams").await, 2);
}

async fn the_earlier_result_of_a_restored_run_stands(db: Database) {
    let store = club(&db).await;
    store.play(4, [ADA, BO], 25).await;
    store.play_at(Timestamp(NOW.0 - 60), team_run(1, [ADA, BO], 3)).await;
    store.play_at(Timestamp(NOW.0 - 60), team_run(2, [BO, CY], 2)).await;
    store.play_at(Timestamp(NOW.0 + 60), team_run(3, [CY, GUEST], 99)).await;
    assert_eq!(store.teams().await, "1. Ada, Bo 25; 2. Cy, Di 10; 3. Bo, Cy 2");
}

async fn rows_and_top_replays_outlive_pruning(db: Database) {
    let store = club(&db).await;
    store.play(4, [ADA, BO], 5).await;
    store.play_at(NOW, Match { is_public: false, ..team_run(5, [ADA, CY], 9) }).await;
    for token in 6..9 {
        store.put(None, duel(token, [ADA, BO])).await.unwrap();
    }
    assert!(store.write().await.prune_matches(1, 1).await.unwrap());
    assert!(!store.write().await.prune_matches(1, 1).await.unwrap());
    let matches = store.read().await.history(Selection::All, None, 0, 9).await.unwrap().items;
    let kept: Vec<_> = matches.iter().map(|it| (it.id.0, it.has_replay)).collect();
    assert_eq!(kept, [(8, true), (4, false), (3, true), (2, true), (1, true)]);
    assert_eq!(store.teams().await, CLUB);
}

async fn a_paired_key_finds_its_teams(db: Database) {
    let store = club(&db).await;
    let code = "K7M3X-9ADEF".parse().unwrap();
    store.write().await.offer_pairing(&owner(9), None, code, NOW).await.unwrap();
    store.write().await.pair(&owner(1), code, NOW).await.unwrap();
    store.play(4, [(9, "Ada"), BO], 31).await;
    let rows = store.rows(TableQuery::default(), None, 9).await.unwrap();
    assert_eq!(rows.iter().map(|row| row.is_own).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(store.read().await.team_rank(key(1), BOARD).await.unwrap().rank, 1);
}

async fn two_servers_give_one_team_one_row(db: Database) {
    let (a, b) = (club(&db).await, db.open().await);
    for round in 0..10 {
        let merit = 40 + i32::from(round);
        tokio::join!(
            a.play(10 + round, [ADA, CY], merit),
            b.play(30 + round, [CY, ADA], merit - 1)
        );
    }
    assert_eq!(a.teams().await, "1. Ada, Cy 49; 2. Ada, Bo 30; 3. Bo, Cy 20; 4. Cy, Di 10");
}

/// `ARCADE_TEAMS` sets the table's length, and `--nocapture` shows the times.
async fn a_long_table_is_read_quickly(db: Database) {
    let teams: i64 = std::env::var("ARCADE_TEAMS").map_or(1500, |count| count.parse().unwrap());
    let store = club(&db).await;
    let mut tx = store.writer.begin().await.unwrap();
    for statement in [
        "WITH RECURSIVE n (i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < {last})
         INSERT INTO teams (id) SELECT i FROM n",
        "INSERT INTO matches SELECT id, CAST('' || id AS {bytes}), 'fleet', TRUE, 'rules', 9, {now}, TRUE
         FROM teams WHERE id > 3",
        "INSERT INTO match_players (match_id, seat, is_public, guest_name, bot, place)
         SELECT id, seat, TRUE, 'Guest ' || id, FALSE, 1
         FROM teams, (SELECT 0 AS seat UNION SELECT 1) seats WHERE id > 3",
        "INSERT INTO team_runs SELECT id, 'trek-fleet-2', id, FALSE, 100 + id, 100 + id, 9, '{}'
         FROM teams WHERE id > 3",
    ] {
        let bytes = if matches!(db, Database::Folder(_)) { "BLOB" } else { "BYTEA" };
        let statement = statement.replace("{last}", &teams.to_string()).replace("{bytes}", bytes);
        let statement = statement.replace("{now}", &NOW.0.to_string());
        tx.execute(sqlx::AssertSqlSafe(statement)).await.unwrap();
    }
    team_runs::rebuild_bests(&mut tx, &(1..=teams).collect::<Vec<_>>()).await.unwrap();
    tx.commit().await.unwrap();
    if matches!(db, Database::Shared(_)) {
        store.writer.execute("VACUUM ANALYZE").await.unwrap();
    }
    for (what, query, rank) in [("top", TableQuery::default(), 1), ("end", around("Di"), teams)] {
        let mut times = Vec::new();
        for _ in 0..21 {
            let began = Instant::now();
            let rows = store.rows(query.clone(), None, 0).await.unwrap();
            times.push(began.elapsed());
            assert_eq!(i64::from(rows[0].rank), rank);
        }
        times.sort();
        println!("the {what} of {teams} teams: {:?}", times[10]);
    }
}

#[tokio::test]
async fn a_restore_can_take_a_teams_result_over() {
    let folder = Database::sqlite();
    let store = club(&folder).await;
    let mut db = store.readers.acquire().await.unwrap();
    let found = salvage::played(&mut db, Token([1; 16]), false).await.unwrap();
    let Change::Match(played) = found.unwrap().1.change else { panic!() };
    assert_eq!(played.team, team_run(1, [ADA, BO], 30).team);
}
