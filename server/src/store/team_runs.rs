//! Storing teams' runs, and keeping each team's best ones in `team_bests`.
//!
//! A team's run is a match, whose seats name the team. So what a ban, a renaming, a pairing or an
//! erasure does to seats holds for the tables too.

use std::collections::BTreeMap;

use arcade_protocol::{MatchId, Nickname, codec};
use arcade_rooms::TeamRun;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::sql::{Query, built, for_rows, row};
use super::{Result, extras, not_found};

/// Enters the runs whose `{column}` is among the rows, where they are their team's best of a period
/// and have no banned member.
const ENTER: &str = "
    INSERT INTO team_bests (board, days, first_day, team_id, demerit, match_id)
    SELECT board, days, first_day, team_id, -merit, match_id FROM (
        SELECT board, days, first_day, team_id, merit, match_id, row_number() OVER (
            PARTITION BY team_id, board, days, first_day ORDER BY merit DESC, match_id) AS place
        FROM (SELECT board, team_id, merit, match_id, days, CASE days WHEN 0 THEN 0
                     ELSE finished / 86400 - (finished / 86400 + 3) % days END AS first_day
              FROM team_runs r JOIN matches m ON m.id = match_id,
                   (SELECT 0 AS days UNION SELECT 1 UNION SELECT 7) periods
              WHERE {column} IN ({}) AND NOT EXISTS (
                  SELECT 1 FROM match_players s JOIN nicknames n ON n.id = s.nickname_id
                  WHERE s.match_id = r.match_id AND banned)) dated) placed
    WHERE place = 1
    ON CONFLICT (team_id, board, days, first_day)
    DO UPDATE SET demerit = excluded.demerit, match_id = excluded.match_id
    WHERE (excluded.demerit, excluded.match_id) < (team_bests.demerit, team_bests.match_id)";

/// What tells one team from another: each seat's nickname, or else its guest's name, in any order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TeamKey([u8; 32]);

impl TeamKey {
    pub(super) fn of<'a>(seats: impl Iterator<Item = (Option<i64>, Option<&'a str>)>) -> Self {
        let folded = |name: &str| name.parse().ok().map(|it: Nickname| it.likenesses()[0].clone());
        let mut members: Vec<_> = seats.map(|(id, guest)| (id, guest.and_then(folded))).collect();
        members.sort();
        Self(blake3::derive_key("Arcade team 1", codec::encode_json(&members).as_bytes()))
    }
}

/// Stores the results of matches, by their ids, once their seats are stored. A ranked one comes with
/// its team.
pub(super) async fn add_all(
    db: &mut AnyConnection,
    runs: &[(i64, &TeamRun, Option<TeamKey>)],
) -> Result<()> {
    // The update locks each team's row. In this order, two nodes never wait for each other.
    let mut keys: Vec<TeamKey> = runs.iter().flat_map(|&(.., team)| team).collect();
    keys.sort();
    keys.dedup();
    let upsert = "INSERT INTO teams (members) VALUES {}
                  ON CONFLICT (members) DO UPDATE SET members = excluded.members RETURNING members, id";
    let mut ids = BTreeMap::<TeamKey, i64>::new();
    for row in for_rows(db, upsert, keys.iter().map(|key| row![&key.0[..]]).collect()).await? {
        ids.insert(TeamKey(row.try_get(0)?), row.try_get(1)?);
    }
    let rows = runs.iter().map(|&(id, TeamRun { board, record }, team)| {
        let (board, team) = (team.and(board.as_deref()), team.map(|key| ids[&key]));
        row![id, board, team, record.merit, i64::from(record.score), record.time_ms, extras(record)]
    });
    let insert =
        "INSERT INTO team_runs (match_id, board, team_id, merit, score, time_ms, extras) VALUES {}";
    for_rows(db, insert, rows.collect()).await?;
    let ranked = runs.iter().filter(|(.., team)| team.is_some()).map(|&(id, ..)| row![id]);
    for_rows(db, &ENTER.replace("{column}", "r.match_id"), ranked.collect()).await?;
    Ok(())
}

/// Works out these teams' best runs of each period again.
pub(super) async fn rebuild_bests(db: &mut AnyConnection, teams: &[i64]) -> Result<()> {
    let rows = || teams.iter().map(|&team| row![team]).collect();
    for_rows(db, "DELETE FROM team_bests WHERE team_id IN ({})", rows()).await?;
    for_rows(db, &ENTER.replace("{column}", "r.team_id"), rows()).await?;
    Ok(())
}

/// A statement for [`ids`]: the teams with a seat in `match_players` for which `condition` holds.
pub(super) fn teams_with(condition: &str) -> Query {
    built(&[
        "SELECT DISTINCT team_id FROM team_runs WHERE team_id IS NOT NULL
         AND match_id IN (SELECT match_id FROM match_players WHERE ",
        condition,
        ")",
    ])
}

pub(super) async fn ids(db: &mut AnyConnection, teams: Query) -> Result<Vec<i64>> {
    Ok(teams.try_map(|row: AnyRow| row.try_get(0)).fetch_all(db).await?)
}

/// Follows the erasure of a member of each of `teams`. They keep their rows, which no later run can
/// join. Their keys go, since one could confirm a guess at the name.
pub(super) async fn disband(db: &mut AnyConnection, teams: &[i64]) -> Result<()> {
    let rows = teams.iter().map(|&team| row![team]).collect();
    for_rows(db, "UPDATE teams SET members = NULL WHERE id IN ({})", rows).await?;
    rebuild_bests(db, teams).await
}

/// Takes a match out of the tables, and tells whether it was a ranked run. Its team's next best run
/// takes its place.
pub(super) async fn unrank(db: &mut AnyConnection, id: i64) -> Result<bool> {
    // An update, so that another node's run of the same team waits until this is done.
    let query = sqlx::query_scalar(
        "UPDATE teams SET members = members
         WHERE id = (SELECT team_id FROM team_runs WHERE match_id = $1) RETURNING id",
    );
    let Some(team): Option<i64> = query.bind(id).fetch_optional(&mut *db).await? else {
        return Ok(false);
    };
    let query =
        sqlx::query("UPDATE team_runs SET board = NULL, team_id = NULL WHERE match_id = $1");
    query.bind(id).execute(&mut *db).await?;
    rebuild_bests(db, &[team]).await?;
    // With no run left, an erasure could not find the team.
    let query = sqlx::query(
        "DELETE FROM teams WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM team_runs WHERE team_id = $1)",
    );
    query.bind(team).execute(db).await?;
    Ok(true)
}

/// Makes a ranked run an unranked match for good, and deletes its replay.
pub(super) async fn remove(db: &mut AnyConnection, MatchId(id): MatchId) -> Result<()> {
    if !unrank(db, id).await? {
        return Err(not_found(format!("There is no score m{id}. `arcade scores` shows the ids.")));
    }
    for statement in [
        "UPDATE team_runs SET is_removed = TRUE WHERE match_id = $1",
        "UPDATE matches SET is_kept = FALSE WHERE id = $1",
        "DELETE FROM match_replays WHERE match_id = $1",
    ] {
        sqlx::query(statement).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}
