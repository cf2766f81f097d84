//! What a restore takes over from the database that it replaces: the results of the games that the
//! backup has in play or saved. Their players have seen those end, so they must not be played again.

use std::path::Path;
use std::sync::Arc;

use arcade_games::SeatId;
use arcade_games::team::TeamBoards;
use arcade_protocol::{Ladder, Replay, Timestamp, Token};
use arcade_rooms::{
    Batch, Change, Entrant, Match, Owner, Run, StoredRoom, TeamRun, TournamentMatchId, Write,
};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Connection, Row};

use super::sql::{flag, player_key, unsigned, variant};
use super::{Result, checkpoints, open, record};
use crate::tournaments::knockout::MatchRecord;

type Dated = (Timestamp, Write);

/// The writes that give the unfinished games in `backup` the results that they have in `replaced`.
pub(super) async fn results(backup: &Path, replaced: &Path) -> Result<Batch> {
    sqlx::any::install_default_drivers();
    let mut db = AnyConnection::connect(&open::url(backup, "ro")).await?;
    let rooms = checkpoints::all(&mut db).await;
    let saves = sqlx::query("SELECT token FROM saves WHERE ranked").fetch_all(&mut db).await;
    db.close().await?;
    let (rooms, saves, mut found) = (rooms?, saves?, Vec::new());
    let mut db = AnyConnection::connect(&open::url(replaced, "ro")).await?;
    for save in &saves {
        found.extend(run(&mut db, super::token(save)?).await?);
    }
    for room in rooms {
        let (Ok(image), Ok(replay)) =
            (StoredRoom::parse(&room.image), Replay::from_pieces(&room.pieces))
        else {
            continue;
        };
        let token = image.token(&replay);
        found.extend(run(&mut db, token).await?);
        found.extend(played(&mut db, token, replay.spec().is_head_to_head).await?);
        if let Some(id) = image.tournament_match() {
            found.extend(score(&mut db, id).await?);
        }
    }
    db.close().await?;
    Ok(found.into_iter().map(|(at, write)| (at, Arc::new(write))).collect())
}

/// A player who is in the replaced database has not been erased, so no erasure may void their results.
fn owner(row: &AnyRow) -> sqlx::Result<Option<Owner>> {
    let dialled = row.try_get::<Option<String>, _>("dialled")?.unwrap_or_default();
    Ok(player_key(row, "key")?.map(|key| Owner { key, dialled, last_erasure: i64::MAX }))
}

fn file(row: &AnyRow) -> sqlx::Result<Vec<u8>> {
    Ok(row.try_get::<Option<_>, _>("file")?.unwrap_or_default())
}

async fn run(db: &mut AnyConnection, token: Token) -> Result<Option<Dated>> {
    let query = sqlx::query(
        "SELECT key, d.name AS dialled, board, merit, score, time_ms, extras, finished, file
         FROM runs r JOIN players p ON p.id = r.player_id LEFT JOIN first_dialled d ON d.player_id = p.id
         LEFT JOIN replays ON run_id = r.id WHERE token = $1",
    );
    let Some(row) = query.bind(&token.0[..]).fetch_optional(db).await? else { return Ok(None) };
    let run = Run { token, board: row.try_get("board")?, record: record(&row)?, file: file(&row)? };
    Ok(Some((Timestamp(row.try_get("finished")?), Write::new(owner(&row)?, Change::Run(run)))))
}

pub(super) async fn played(
    db: &mut AnyConnection,
    token: Token,
    is_duel: bool,
) -> Result<Option<Dated>> {
    let query = sqlx::query(
        "SELECT game, m.is_public, cause, time_ms, finished, file, seat, place, bot, change, key,
                d.name AS dialled, coalesce(guest_name, n.name) AS name, nickname_id
         FROM matches m JOIN match_players s ON s.match_id = m.id
         LEFT JOIN match_replays r ON r.match_id = m.id LEFT JOIN nicknames n ON n.id = nickname_id
         LEFT JOIN players p ON p.id = s.player_id LEFT JOIN first_dialled d ON d.player_id = p.id
         WHERE token = $1 ORDER BY seat",
    );
    let rows = query.bind(&token.0[..]).fetch_all(&mut *db).await?;
    let Some(first) = rows.first() else { return Ok(None) };
    let (mut entrants, mut is_rated) = (Vec::new(), false);
    for row in &rows {
        let Some(seat) = SeatId::new(unsigned(row, "seat")?) else { continue };
        entrants.push(Entrant {
            seat,
            place: unsigned(row, "place")?,
            owner: owner(row)?,
            name: row.try_get("name")?,
            nickname_id: row.try_get("nickname_id")?,
            rating: None,
            bot: flag(row, "bot")?,
        });
        is_rated |= row.try_get::<Option<i64>, _>("change")?.is_some();
    }
    let game: String = first.try_get("game")?;
    // A database from before the co-op games has no table for their results.
    let team = if TeamBoards::of(&game).is_some() { team_run(db, token).await? } else { None };
    let played = Match {
        token,
        game,
        is_public: flag(first, "is_public")?,
        is_duel,
        ladder: is_rated.then_some(Ladder::of(flag(first, "bot")?)),
        cause: variant(first, "a match", "cause")?,
        time_ms: unsigned(first, "time_ms")?,
        entrants,
        file: file(first)?,
        team,
    };
    Ok(Some((Timestamp(first.try_get("finished")?), Write::new(None, Change::Match(played)))))
}

async fn team_run(db: &mut AnyConnection, token: Token) -> Result<Option<TeamRun>> {
    let query = sqlx::query(
        "SELECT board, merit, score, r.time_ms, extras FROM team_runs r JOIN matches m ON m.id = match_id
         WHERE token = $1",
    );
    let Some(row) = query.bind(&token.0[..]).fetch_optional(db).await? else { return Ok(None) };
    Ok(Some(TeamRun { board: row.try_get("board")?, record: record(&row)? }))
}

async fn score(db: &mut AnyConnection, id: TournamentMatchId) -> Result<Option<Dated>> {
    let query = sqlx::query_scalar("SELECT results FROM tournaments WHERE id = $1");
    let results: Option<String> = query.bind(id.tournament.0).fetch_optional(db).await?;
    let results: Option<Vec<MatchRecord>> = results.and_then(|it| serde_json::from_str(&it).ok());
    let record = results.and_then(|all| all.get(usize::from(id.number).wrapping_sub(1)).copied());
    Ok(record.and_then(|it| {
        Some((it.reported?, Write::new(None, Change::TournamentScore { id, score: it.score })))
    }))
}
