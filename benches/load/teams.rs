//! Co-op runs at their busiest, as checkpoints that the server restores when it starts.

use std::path::Path;

use anyhow::Result;
use arcade_games::{SeatId, Setup};
use arcade_protocol::{Entry, RoomCode, Secret, Token};
use arcade_server::Store;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use crate::busiest;

/// Stores so many `rooms` of eight, and gives their codes in the order in which they are restored.
/// Each has a run of its own, since a run can have only one result.
pub(crate) async fn store(folder: &Path, setup: &Setup, rooms: u32) -> Result<Vec<RoomCode>> {
    Store::open(folder).await?.close().await;
    let mut database =
        SqliteConnectOptions::new().filename(folder.join("arcade.db")).connect().await?;
    let (mut entropy, mut codes, mut ticks) = (Secret::of_seed(0), Vec::new(), 0);
    let mut batch = database.begin().await?;
    while codes.len() < rooms as usize {
        let code = RoomCode::draw(&mut entropy);
        if codes.iter().any(|(_, other)| *other == code) {
            continue;
        }
        let (_, run) = busiest::of_game(setup, codes.len() as u64)?;
        let head = sqlx::query(
            "INSERT INTO checkpoints (code, is_awaited, strikes, stored, image)
             VALUES ($1, TRUE, 0, 0, $2)",
        );
        head.bind(code.to_string()).bind(image(setup).to_string()).execute(&mut *batch).await?;
        let pieces: Vec<_> = (0..=run.full_pieces()).map(|number| run.piece(number)).collect();
        for (number, piece) in (0..).zip(&pieces) {
            let row = sqlx::query(
                "INSERT INTO checkpoint_pieces (code, number, piece) VALUES ($1, $2, $3)",
            );
            row.bind(code.to_string()).bind::<i32>(number).bind(piece).execute(&mut *batch).await?;
        }
        ticks += run.ticks().0;
        codes.push((pieces.iter().map(Vec::len).sum::<usize>(), code));
    }
    batch.commit().await?;
    let rate = u32::from(setup.spec()?.ticks_per_second);
    eprintln!("the runs are busiest after {} s on average", ticks / rate / rooms);
    codes.sort_by_key(|(bytes, _)| *bytes);
    Ok(codes.into_iter().map(|(_, code)| code).collect())
}

/// The way back to `seat` of the room with `code`.
pub(crate) fn entry(code: RoomCode, seat: SeatId) -> Entry {
    Entry::Rejoin { code, token: token(seat) }
}

fn token(seat: SeatId) -> Token {
    Token([seat.index() as u8; 16])
}

/// A room in the middle of a run, in the format of `rooms/src/checkpoint/v1.rs`.
fn image(setup: &Setup) -> Value {
    let (peer, guest) = ("127.0.0.1", json!({ "bot": false }));
    let member = |seat| json!({ "account": guest, "peer": peer, "seats": [seat], "token": token(seat), "part": "plays" });
    let seat = json!({
        "occupant": "member", "is_bot": false, "is_ready": true, "known": "occupant", "played_by": guest,
    });
    let party = json!({
        "is_public": false, "is_playing": true, "setup": setup, "seats": vec![seat; SeatId::MAX],
        "removed": [], "has_opener": true,
    });
    json!({
        "opener": peer, "is_exact": true, "round": 1, "next_round": 2, "wins": vec![0; SeatId::MAX],
        "members": SeatId::all().map(member).collect::<Vec<_>>(), "mode": { "party": party },
    })
}
