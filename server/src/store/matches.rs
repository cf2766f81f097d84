//! Storing a finished duel or party, and letting old ones go.

use std::cmp::Ordering;

use arcade_protocol::Timestamp;
use arcade_protocol::v2::{Cause, MatchId};
use arcade_rooms::{Entrant, Match, Receipt};
use sqlx::AnyConnection;

use super::ratings::{self, Side};
use super::sql::{built, tuples};
use super::{Result, StoreError, Writer, players, results};

/// The most matches or replays that go in one piece of work.
const PRUNED: i64 = 128;

/// Each cause, and its name in the database.
pub(super) const CAUSES: [(Cause, &str); 3] =
    [(Cause::Rules, "rules"), (Cause::TimeUp, "time_up"), (Cause::Forfeit, "forfeit")];

/// Who an entrant is to the store.
struct Known<'a> {
    player: Option<i64>,
    nickname: Option<i64>,
    guest_name: Option<&'a str>,
}

/// Stores a match and rates it, unless it is here already.
pub(super) async fn add(db: &mut AnyConnection, played: &Match, at: Timestamp) -> Result<Receipt> {
    let id: Option<i64> = sqlx::query_scalar(
        "INSERT INTO matches (token, game, is_public, cause, time_ms, finished)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id",
    )
    .bind(&played.token.0[..])
    .bind(&played.game)
    .bind(played.is_public)
    .bind(CAUSES.iter().find(|it| it.0 == played.cause).map(|it| it.1))
    .bind(i64::from(played.time_ms))
    .bind(at.0)
    .fetch_optional(&mut *db)
    .await?;
    let Some(id) = id else { return Ok(Receipt::Nothing) };
    let mut known = Vec::new();
    for entrant in &played.entrants {
        known.push(identify(db, entrant).await?);
    }
    let ratings = count_duel(db, played, &known, at).await?;
    let mut seats = built(&[
        "INSERT INTO match_players
             (match_id, seat, is_public, player_id, nickname_id, guest_name, bot, place, rating, change)
         VALUES ",
        &tuples(known.len(), 10),
    ]);
    for (index, (entrant, known)) in played.entrants.iter().zip(&known).enumerate() {
        let rating = ratings.and_then(|both| both.get(index).copied());
        seats = (seats.bind(id).bind(entrant.seat.index() as i16).bind(played.is_public))
            .bind(known.player)
            .bind(known.nickname)
            .bind(known.guest_name)
            .bind(entrant.bot)
            .bind(i16::from(entrant.place))
            .bind(rating.map(|(rating, _)| rating.points))
            .bind(rating.map(|(_, change)| change));
    }
    if !known.is_empty() {
        seats.execute(&mut *db).await?;
    }
    let replay = sqlx::query(
        "INSERT INTO match_replays (match_id, written, file)
         SELECT $1, coalesce(max(written), 0) + $2, $3 FROM match_replays",
    );
    replay.bind(id).bind(played.file.len() as i64).bind(&played.file).execute(&mut *db).await?;
    if played.is_public {
        let count = sqlx::query(
            "UPDATE nicknames SET public_matches = public_matches + 1
             WHERE id IN (SELECT nickname_id FROM match_players WHERE match_id = $1)",
        );
        count.bind(id).execute(&mut *db).await?;
        results::announce(db, Some(MatchId(id)), None).await?;
    }
    Ok(ratings.map_or(Receipt::Added, Receipt::Rated))
}

/// A name was claimed on the way into the room. If it has since been banned, or has gone to somebody
/// else, it is left out.
async fn identify<'a>(db: &mut AnyConnection, entrant: &'a Entrant) -> Result<Known<'a>> {
    let mut known = Known { player: None, nickname: None, guest_name: None };
    if let Some(owner) = &entrant.owner {
        known.player = Some(players::enrol(db, owner).await?);
    }
    let Some(Ok(nickname)) = entrant.name.as_deref().map(str::parse) else { return Ok(known) };
    let owners = players::alike(db, &nickname).await?;
    let is_own = |owned: &players::Owned| known.player.is_some() && owned.player_id == known.player;
    match players::own_among(&owners, &nickname, is_own) {
        Ok(None) => known.guest_name = entrant.name.as_deref(),
        Ok(own) => known.nickname = own,
        Err(StoreError::Refused(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(known)
}

/// Adds a duel between two nicknames to their rivalry, unless it was left before it began, and gives
/// their ratings if it is rated.
async fn count_duel(
    db: &mut AnyConnection,
    played: &Match,
    known: &[Known<'_>],
    at: Timestamp,
) -> Result<Option<ratings::Changes>> {
    let counts = played.is_duel && played.time_ms > 0;
    let ([first, second], [a, b], true) = (&played.entrants[..], known, counts) else {
        return Ok(None);
    };
    let (Some(a_id), Some(b_id)) = (a.nickname, b.nickname) else { return Ok(None) };
    let lead = second.place.cmp(&first.place);
    let sides = [
        Side { nickname: a_id, opponent: b_id, lead },
        Side { nickname: b_id, opponent: a_id, lead: lead.reverse() },
    ];
    if a_id != b_id {
        // All writers take the two rows in one order.
        let Side { nickname, opponent, lead } = sides[usize::from(b_id < a_id)];
        let query = sqlx::query(
            "INSERT INTO rivalries (nickname_id, is_public, opponent_id, games, wins, losses)
             VALUES ($1, $2, $3, 1, $4, $5), ($3, $2, $1, 1, $5, $4)
             ON CONFLICT (nickname_id, is_public, opponent_id) DO UPDATE SET games = rivalries.games + 1,
                 wins = rivalries.wins + excluded.wins, losses = rivalries.losses + excluded.losses",
        );
        (query.bind(nickname).bind(played.is_public).bind(opponent))
            .bind(i64::from(lead == Ordering::Greater))
            .bind(i64::from(lead == Ordering::Less))
            .execute(&mut *db)
            .await?;
    }
    // Two keys can have been paired since the duel began.
    match played.ladder.filter(|_| a.player != b.player) {
        Some(ladder) => Ok(Some(ratings::rate(db, ladder, sides, at).await?)),
        None => Ok(None),
    }
}

/// Deletes some of the replays that are not among the newest `bytes`, and tells whether there were
/// any. The newest stays whatever its size.
pub(super) async fn prune_replays(db: &mut AnyConnection, bytes: u64) -> Result<bool> {
    let query = sqlx::query(
        "DELETE FROM match_replays WHERE written IN (
             SELECT written FROM match_replays
             WHERE written <= (SELECT max(written) FROM match_replays) - $1
             ORDER BY written LIMIT $2)",
    );
    let bytes = i64::try_from(bytes.max(1)).unwrap_or(i64::MAX);
    Ok(query.bind(bytes).bind(PRUNED).execute(db).await?.rows_affected() > 0)
}

impl Writer {
    /// One piece of housekeeping: deletes some of the matches that are not among the newest `kept`,
    /// and of the replays, and tells whether there were any.
    pub(crate) async fn prune_matches(&self, kept: u32, replay_bytes: u64) -> Result<bool> {
        // Looking first spares the write lock when there is nothing to do.
        let query = sqlx::query_as(
            "SELECT (SELECT min(id) FROM matches), (SELECT max(id) FROM matches),
                    (SELECT max(written) FROM match_replays) - (SELECT min(written) FROM match_replays)",
        );
        let (Some(oldest), Some(newest), written): (Option<i64>, Option<i64>, Option<i64>) =
            query.fetch_one(&self.pool).await?
        else {
            return Ok(false);
        };
        let last = (newest - i64::from(kept)).min(oldest + PRUNED - 1);
        if last < oldest && written.is_none_or(|bytes| bytes.unsigned_abs() < replay_bytes.max(1)) {
            return Ok(false);
        }
        let mut tx = self.begin().await?;
        for delete in [
            "DELETE FROM match_replays WHERE match_id <= $1",
            "DELETE FROM match_players WHERE match_id <= $1",
            "DELETE FROM matches WHERE id <= $1",
        ] {
            sqlx::query(delete).bind(last).execute(&mut *tx).await?;
        }
        prune_replays(&mut tx, replay_bytes).await?;
        tx.commit().await?;
        Ok(true)
    }
}
