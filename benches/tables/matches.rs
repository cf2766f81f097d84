//! The routes for players, ladders, matches and the daily, while real duels are being stored.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arcade_client::{Credentials, Headless};
use arcade_games::{Setup, snake};
use arcade_protocol::{Day, Entry, Identity, Secret, ServerAddress, Timestamp};
use arcade_server::Store;
use serde_json::{Map, Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor};
use tokio::task::{JoinSet, spawn_blocking};

use super::serving::http_client;
use super::{REQUESTS, SPREADS, timed};

/// Pairs of clients that duel, one rated match after another.
const PAIRS: u8 = 100;
/// Between two requests, so that they spread over many commits.
const REST: Duration = Duration::from_millis(5);

/// Follows a fill with as many runs, which has made a nickname for every twenty. P1 is in every tenth
/// match, every fourth is unlisted, and every nickname is on the ladder and has tried today's daily.
const FILL: &str = "
    PRAGMA cache_size = -500000; PRAGMA synchronous = OFF; BEGIN;
    INSERT INTO matches SELECT id, token, 'snake', id % 4 > 0, 'rules', 60000, finished, FALSE FROM runs;
    CREATE TEMP TABLE pairs AS
    SELECT id, id % 4 > 0 AS is_public, iif(id % 10 = 1, 1, nickname_id) AS a,
           1 + (nickname_id + id % 97) % (SELECT max(id) FROM nicknames) AS b FROM runs;
    INSERT INTO match_players
        (match_id, seat, is_public, player_id, nickname_id, guest_name, bot, place, rating, change)
    SELECT id, seat, is_public, iif(seat, b, a), iif(seat, b, a), NULL, FALSE, seat + 1,
           iif(is_public, 1400 + id % 200, NULL), iif(is_public, 8, NULL)
    FROM pairs, (SELECT 0 AS seat UNION SELECT 1) ORDER BY id;
    INSERT INTO rivalries (nickname_id, is_public, opponent_id, games, wins, losses)
    SELECT a, is_public, b, count(*), count(*), 0 FROM pairs WHERE a <> b GROUP BY 1, 2, 3;
    UPDATE nicknames SET public_matches =
        (SELECT count(*) FROM match_players WHERE is_public AND nickname_id = nicknames.id);
    INSERT INTO ratings
    SELECT id, FALSE, 1000 + id / 100.0, 60, 0.06, 30, 9, unixepoch(),
           (unixepoch() / 86400 + 2 + id % 30) * 86400, FALSE
    FROM nicknames;
    INSERT INTO bests
    SELECT 'snake-term-' || date(), 0, 0, nickname_id, demerit, run_id FROM bests WHERE days = 0;
    WITH RECURSIVE past (days) AS (VALUES (0) UNION ALL SELECT days + 1 FROM past WHERE days < 999)
    INSERT INTO daily_tries SELECT 1, unixepoch() / 86400 - days, 'snake-term', NULL FROM past;
    COMMIT;";

/// Quick matches that end a step after they begin. A match ends for both when either leaves.
async fn duel(server: ServerAddress, key: u8) -> Result<()> {
    let (identity, nickname) =
        (Some(Identity::new(Secret([key; 32]))), Some(format!("Duellist{key}")));
    let mut client = Headless::new(server, Credentials { identity, nickname, bot: false });
    // The pairs start apart, so that their results do not all come in one commit.
    tokio::time::sleep(Duration::from_millis(30) * u32::from(key / 2)).await;
    loop {
        client.enter(Entry::Quick(Setup::Snake(snake::Setup::standard(snake::Mode::Dual)))).await?;
        client.until(|session, _| (session.play()?.confirmed().0.0 > 0).then_some(())).await?;
        client.session.leave(false);
    }
}

fn time_routes(api: &str, matches: u32) -> Result<Value> {
    let (client, nicknames) = (http_client(), matches / SPREADS[0].runs_per_nickname);
    let newest = || {
        let list: Value = serde_json::from_str(&timed(&client, &format!("{api}matches"))?.0)?;
        list["matches"][0]["id"].as_u64().context("no match is listed")
    };
    while newest()? <= matches.into() {
        std::thread::sleep(20 * REST);
    }
    let (before, began, mut figures) = (newest()?, std::time::Instant::now(), Map::new());
    let (last_page, past) = (nicknames - 20, Day::of(Timestamp::now()).plus(-50));
    for route in [
        "players/P1".into(),
        "players/P{nickname}".into(),
        "ratings".into(),
        format!("ratings?offset={last_page}"),
        "matches".into(),
        "matches?before={match}".into(),
        "matches?offset=10000".into(),
        "matches?player=P1&limit=100".into(),
        "matches/{match}".into(),
        "runs/{match}".into(),
        "daily".into(),
        "live".into(),
        "status".into(),
        format!("boards/snake?date={past}&period=week"),
        "boards/snake?limit=100&format=csv".into(),
    ] {
        let mut times = Vec::new();
        for step in 0..REQUESTS as u32 {
            // From the oldest to the newest. An odd match is public.
            let spread = |count: u32| (count / REQUESTS as u32 * step + 1) | 1;
            let url = (format!("{api}{route}")
                .replace("{nickname}", &spread(nicknames).to_string()))
            .replace("{match}", &spread(matches).to_string());
            times.push(timed(&client, &url)?.1);
            std::thread::sleep(REST);
        }
        times.sort_by(f64::total_cmp);
        let [median, p99] = [50, 99].map(|percent| times[percent * (times.len() - 1) / 100]);
        figures
            .insert(route, json!({ "median_ms": median, "p99_ms": p99, "max_ms": times.last() }));
    }
    let stored = (newest()? - before) as f64 / began.elapsed().as_secs_f64();
    ensure!(stored > 0.0, "no duel was stored meanwhile");
    Ok(json!({ "stored_per_second": stored.round(), "routes": figures }))
}

pub(crate) async fn measure(folder: &Path, matches: u32, postgres: bool) -> Result<Value> {
    Store::open(folder).await?.close().await;
    let mut db = SqliteConnectOptions::new().filename(folder.join("arcade.db")).connect().await?;
    super::fill(&mut db, &SPREADS[0], matches, Day::of(Timestamp::now()).0.into()).await?;
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let before: i64 = sqlx::query_scalar(size).fetch_one(&mut db).await?;
    db.execute(FILL).await?;
    let after: i64 = sqlx::query_scalar(size).fetch_one(&mut db).await?;
    db.close().await?;

    let (serving, mut duellists) = (super::serve(folder, postgres).await?, JoinSet::new());
    for key in 0..2 * PAIRS {
        duellists.spawn_local(duel(serving.address.into(), key));
    }
    let api = format!("http://{}/api/v1/", serving.address);
    let mut figures = tokio::select! {
        figures = spawn_blocking(move || time_routes(&api, matches)) => figures??,
        Some(ended) = duellists.join_next() => return ended?.map(|()| Value::Null),
    };
    figures["bytes_per_match"] = ((after - before) / i64::from(matches)).into();
    Ok(figures)
}
