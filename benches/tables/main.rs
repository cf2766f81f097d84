//! How long the API takes as runs and matches pile up. `docs/contributors/performance.md` explains
//! the figures.

// The load benchmark uses more of it than this does.
#[allow(dead_code)]
#[path = "../load/serving.rs"]
mod serving;
#[path = "../../tests/it/support/postgres.rs"]
mod test_database;

mod matches;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use arcade_games::Dice;
use arcade_protocol::{Nickname, Timestamp};
use arcade_server::{DatabaseUrl, Store};
use clap::Parser;
use serde_json::{Map, Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection};

use self::serving::{Serving, http_client};
use self::test_database::new_database;

const BOARD: &str = "snake";
const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// 1970 began on a Thursday.
const DAYS_FROM_MONDAY_TO_EPOCH: i64 = 3;
const ROWS_PER_INSERT: usize = 50_000;
const REQUESTS: usize = 101;

/// Fills databases with runs, asks `arcade serve` for tables, and prints the times as one line of
/// JSON.
#[derive(Parser)]
struct Args {
    /// The sizes of the databases
    #[arg(long, value_delimiter = ',', default_values_t = [100_000, 1_000_000])]
    #[arg(value_parser = clap::value_parser!(u32).range(3000..=10_000_000))]
    runs: Vec<u32>,
    /// The matches of one more database, which is asked while duels are stored in it
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(3000..=2_000_000))]
    matches: u32,
    /// Copy each database to PostgreSQL, and ask a node. It needs `pg_virtualenv -t`
    #[arg(long)]
    postgres: bool,
    /// Cargo passes this to a benchmark, and not to a test.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Who played the runs, and when. All are for one board.
struct Spread {
    name: &'static str,
    runs_per_nickname: u32,
    /// The runs lie evenly over this many days, the last of which is today.
    days: u32,
}

const SPREADS: [Spread; 2] = [
    Spread { name: "realistic", runs_per_nickname: 20, days: 100 },
    Spread { name: "worst", runs_per_nickname: 1, days: 1 },
];

/// Each period's name, and its `days` and `first_day` in the database.
fn periods(today: i64) -> [(&'static str, i64, i64); 3] {
    let monday = today - (today + DAYS_FROM_MONDAY_TO_EPOCH) % 7;
    [("all", 0, 0), ("week", 7, monday), ("day", 1, today)]
}

async fn insert(db: &mut SqliteConnection, sql: &'static str, rows: Vec<Value>) -> Result<()> {
    sqlx::query(sql).bind(Value::from(rows).to_string()).execute(db).await?;
    Ok(())
}

/// Writes what that many games would have left behind, but for their replays.
async fn fill(db: &mut SqliteConnection, spread: &Spread, runs: u32, today: i64) -> Result<()> {
    db.execute("PRAGMA cache_size = -500000; PRAGMA synchronous = OFF; BEGIN").await?;
    let (nicknames, mut dice) = (runs / spread.runs_per_nickname, Dice::new(1));
    for ids in Vec::from_iter(1..=nicknames).chunks(ROWS_PER_INSERT) {
        let keys = "INSERT INTO players (id, key) SELECT value, unhex(format('%064x', value)) FROM json_each(?)";
        insert(db, keys, ids.iter().map(|&id| id.into()).collect()).await?;
        let row = |id| {
            let name: Nickname = format!("P{id}").parse()?;
            let [by_case, by_looks] = name.likenesses();
            Ok(json!([id, name.as_str(), by_case, by_looks]))
        };
        let names = "INSERT INTO nicknames (id, player_id, name, by_case, by_looks)
                     SELECT value ->> 0, value ->> 0, value ->> 1, value ->> 2, value ->> 3
                     FROM json_each(?)";
        insert(db, names, ids.iter().map(row).collect::<Result<_>>()?).await?;
    }
    for ids in Vec::from_iter(1..=runs).chunks(ROWS_PER_INSERT) {
        let row = |&id: &u32| {
            let player = if nicknames == runs { id } else { 1 + dice.roll(nicknames) };
            // Most scores are low, so thousands tie.
            let score = dice.roll(20) * dice.roll(10);
            let days_ago = i64::from(runs - id) * i64::from(spread.days) / i64::from(runs);
            json!([id, player, score, (today - days_ago) * SECONDS_PER_DAY, BOARD])
        };
        let sql = "INSERT INTO runs (id, token, player_id, nickname_id, awaits_name, board, merit,
                                     score, time_ms, extras, finished)
                   SELECT value ->> 0, unhex(format('%032x', value ->> 0)), value ->> 1, value ->> 1,
                          FALSE, value ->> 4, value ->> 2, value ->> 2, 60000, '{}', value ->> 3
                   FROM json_each(?)";
        insert(db, sql, ids.iter().map(row).collect()).await?;
    }
    for (_, days, first_day) in periods(today) {
        let bests = sqlx::query(
            "INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
             SELECT board, ?1, ?2, nickname_id, -max(merit), id FROM runs WHERE finished >= ?3
             GROUP BY nickname_id",
        );
        bests
            .bind(days)
            .bind(first_day)
            .bind(first_day * SECONDS_PER_DAY)
            .execute(&mut *db)
            .await?;
    }
    db.execute("COMMIT").await?;
    Ok(())
}

/// Nicknames from the top of a table to its very bottom, with the ranks that plain counting gives.
async fn probes(db: &mut SqliteConnection, days: i64) -> Result<Vec<(String, u32)>> {
    let query = sqlx::query_as(
        "SELECT name, rank FROM (
             SELECT nickname_id, row_number() OVER (ORDER BY demerit, run_id) AS rank
             FROM bests WHERE days = ?1)
         JOIN nicknames ON id = nickname_id, (SELECT count(*) AS rows FROM bests WHERE days = ?1)
         WHERE (rows - rank) % max(rows / ?2, 1) = 0",
    );
    Ok(query.bind(days).bind(REQUESTS as u32).fetch_all(db).await?)
}

/// An answer, and the milliseconds that it took.
fn timed(client: &ureq::Agent, url: &str) -> Result<(String, f64)> {
    let asked = Instant::now();
    let body =
        client.get(url).call().with_context(|| url.to_owned())?.body_mut().read_to_string()?;
    Ok((body, (asked.elapsed().as_secs_f64() * 1e6).round() / 1e3))
}

/// The same for the rows of a table.
fn get(client: &ureq::Agent, url: &str) -> Result<(Vec<Value>, f64)> {
    let (body, ms) = timed(client, url)?;
    let rows = serde_json::from_str::<Value>(&body)?["rows"].as_array().context("no rows")?.clone();
    Ok((rows, ms))
}

/// A server on the data in `folder`, or on a copy of it in `postgres`.
async fn serve(folder: &Path, postgres: bool) -> Result<Serving> {
    if !postgres {
        return Serving::start(folder, None);
    }
    let (url, began) = (new_database().await, Instant::now());
    let target = DatabaseUrl::parse(&url).map_err(anyhow::Error::msg)?;
    let rows = Store::copy_to(folder, &target, &mut |_, _| {}).await?;
    eprintln!("  copied {rows} rows in {:.1?}", began.elapsed());
    Serving::start(folder, Some(&url))
}

async fn measure(folder: &Path, spread: &Spread, runs: u32, postgres: bool) -> Result<Value> {
    Store::open(folder).await?.close().await;
    let mut db = SqliteConnectOptions::new().filename(folder.join("arcade.db")).connect().await?;
    let (today, began) = (Timestamp::now().0 / SECONDS_PER_DAY, Instant::now());
    fill(&mut db, spread, runs, today).await?;
    let mut tables = Vec::new();
    for (period, days, _) in periods(today) {
        tables.push((period, probes(&mut db, days).await?));
    }
    db.close().await?;
    let (filled, began) = (began.elapsed(), Instant::now());
    let (serving, client) = (serve(folder, postgres).await?, http_client());
    eprintln!("  filled in {filled:.1?}; the server started in {:.1?}", began.elapsed());

    let mut figures = Map::new();
    for (period, probes) in tables {
        let url = format!("http://{}/api/v1/boards/{BOARD}?period={period}", serving.address);
        let (mut top, mut around) = (Vec::new(), Vec::new());
        for _ in 0..REQUESTS {
            let (rows, ms) = get(&client, &format!("{url}&limit=10"))?;
            ensure!(rows.len() == 10, "the top ten has {} rows; has the day ended?", rows.len());
            top.push(ms);
        }
        for (name, rank) in &probes {
            let (rows, ms) = get(&client, &format!("{url}&limit=10&around={name}"))?;
            let is_there = rows.iter().any(|row| row["nickname"] == *name && row["rank"] == *rank);
            ensure!(is_there, "{name} should have rank {rank}: {rows:?}");
            around.push(ms);
        }
        top.sort_by(f64::total_cmp);
        around.sort_by(f64::total_cmp);
        let times = json!({
            "rows": probes.iter().map(|probe| probe.1).max(),
            "top_ten_ms": top[top.len() / 2],
            "around_ms": around[around.len() / 2],
            "around_max_ms": around.last(),
        });
        figures.insert(period.into(), times);
    }
    Ok(figures.into())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (sizes, matches, postgres) = match std::env::args().any(|arg| arg == "--bench") {
        true => {
            let Args { runs, matches, postgres, .. } = Args::parse();
            (runs, matches, postgres)
        }
        // As a test it only checks the ranks. Test runners have their own flags.
        false if std::env::args().any(|arg| arg == "--list") => return Ok(()),
        false => (vec![3000], 3000, false),
    };
    let mut figures = Map::new();
    for spread in &SPREADS {
        let mut by_size = Map::new();
        for &runs in &sizes {
            eprintln!("{runs} runs, {} spread", spread.name);
            let folder = tempfile::tempdir()?;
            by_size.insert(runs.to_string(), measure(folder.path(), spread, runs, postgres).await?);
        }
        figures.insert(spread.name.into(), by_size.into());
    }
    eprintln!("{matches} matches");
    let (folder, tasks) = (tempfile::tempdir()?, tokio::task::LocalSet::new());
    figures.insert(
        "matches".into(),
        tasks.run_until(matches::measure(folder.path(), matches, postgres)).await?,
    );
    println!("{}", Value::from(figures));
    Ok(())
}
