//! Storing finished duels, parties and teams' runs, and deleting old ones.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use arcade_games::Board;
use arcade_games::team::team_boards;
use arcade_protocol::{Nickname, Rating, Timestamp};
use arcade_rooms::{Entrant, Match, Receipt, TeamRun};
use sqlx::{AnyConnection, FromRow, Row};

use super::duels::{self, Duel, RatingChange};
use super::players::{self, NicknameRow, PlayerIds};
use super::runs::KEPT_REPLAYS;
use super::sql::{built, for_rows, row};
use super::team_runs::{self, TeamKey};
use super::{Result, SAME_RESULT_SECONDS, StoreError, Writer, results, token};

/// The most matches or replays that go in one piece of work.
const PRUNED: i64 = 128;

/// An entrant, with the ids of their rows.
struct Seat<'a> {
    entrant: &'a Entrant,
    player: Option<i64>,
    nickname: Option<i64>,
    guest_name: Option<&'a str>,
    /// The placeholder nickname of a ban on that name, which hides it.
    placeholder: Option<i64>,
}

/// A match that the store did not have.
struct NewMatch<'a> {
    id: i64,
    /// Its place in the batch.
    index: usize,
    at: Timestamp,
    played: &'a Match,
    seats: Vec<Seat<'a>>,
    ratings: Option<[RatingChange; 2]>,
}

/// Stores and rates those of `all` that are not here already, with a receipt for each.
pub(super) async fn add_all(
    db: &mut AnyConnection,
    all: &[(Timestamp, &Match)],
    player_ids: &PlayerIds,
) -> Result<Vec<Receipt>> {
    let all: Vec<_> = all.iter().enumerate().map(|(index, &(at, it))| (index, at, it)).collect();
    let mut new = insert_matches(db, &all, player_ids).await?;
    for &known @ (index, at, played) in &all {
        if new.iter().all(|it| it.index != index) && delete_later(db, played, at).await? {
            new.extend(insert_matches(db, &[known], player_ids).await?);
        }
    }
    identify(db, &mut new).await?;
    let (duels, slots): (Vec<_>, Vec<_>) =
        new.iter_mut().filter_map(|it| Some((it.as_duel()?, &mut it.ratings))).unzip();
    slots.into_iter().zip(duels::count(db, &duels).await?).for_each(|(slot, rated)| *slot = rated);
    add_seats(db, &new).await?;
    team_runs::add_all(db, &new.iter().filter_map(NewMatch::as_team_run).collect::<Vec<_>>())
        .await?;
    add_replays(db, &new).await?;
    publish(db, &new).await?;
    let mut receipts = vec![Receipt::Nothing; all.len()];
    let rated = |both: [RatingChange; 2]| Receipt::Rated(both.map(|it| (it.to, it.points)));
    new.iter().for_each(|it| receipts[it.index] = it.ratings.map_or(Receipt::Added, rated));
    Ok(receipts)
}

fn is_ranked_team_run(played: &Match) -> bool {
    played.is_public && played.team.as_ref().is_some_and(|team| team.board.is_some())
}

async fn insert_matches<'a>(
    db: &mut AnyConnection,
    all: &[(usize, Timestamp, &'a Match)],
    player_ids: &PlayerIds,
) -> Result<Vec<NewMatch<'a>>> {
    let rows = all.iter().map(|(_, at, it)| {
        let cause = serde_json::json!(it.cause);
        row![
            &it.token.0[..],
            it.game.as_str(),
            it.is_public,
            cause.as_str(),
            it.time_ms,
            at.0,
            is_ranked_team_run(it)
        ]
    });
    let insert = "INSERT INTO matches (token, game, is_public, cause, time_ms, finished, is_kept)
                  VALUES {} ON CONFLICT DO NOTHING RETURNING id, token";
    let mut ids = HashMap::new();
    for row in for_rows(db, insert, rows.collect()).await? {
        ids.insert(token(&row)?.0, row.try_get("id")?);
    }
    let seat = |entrant: &'a Entrant| {
        let player = entrant.owner.as_ref().map(|owner| player_ids[&owner.key]);
        Seat { entrant, player, nickname: None, guest_name: None, placeholder: None }
    };
    let new = all.iter().filter_map(|&(index, at, played)| {
        let (id, seats) =
            (ids.remove(&played.token.0)?, played.entrants.iter().map(seat).collect());
        Some(NewMatch { id, index, at, played, seats, ratings: None })
    });
    Ok(new.collect())
}

/// Deletes the result that the store has of `played`, if that came after `at`. It is then of the
/// same match, brought back and played on, and the first result stands, unless the operator has
/// removed the score.
async fn delete_later(db: &mut AnyConnection, played: &Match, at: Timestamp) -> Result<bool> {
    let query = sqlx::query_as(
        "UPDATE matches SET finished = finished WHERE token = $1 AND finished > $2
           AND NOT EXISTS (SELECT 1 FROM team_runs WHERE match_id = matches.id AND is_removed)
         RETURNING id, time_ms",
    );
    let later = query.bind(&played.token.0[..]).bind(at.0 + SAME_RESULT_SECONDS);
    let Some((id, time_ms)): Option<(i64, i64)> = later.fetch_optional(&mut *db).await? else {
        return Ok(false);
    };
    if played.is_duel && time_ms > 0 {
        duels::uncount(db, id).await?;
    }
    team_runs::unrank(db, id).await?;
    for statement in [
        "UPDATE nicknames SET public_matches = public_matches - 1 WHERE id IN (
             SELECT nickname_id FROM match_players WHERE match_id = $1 AND is_public AND guest_name IS NULL)",
        "DELETE FROM team_runs WHERE match_id = $1",
        "DELETE FROM match_replays WHERE match_id = $1",
        "DELETE FROM match_players WHERE match_id = $1",
        "DELETE FROM matches WHERE id = $1",
    ] {
        sqlx::query(statement).bind(id).execute(&mut *db).await?;
    }
    Ok(true)
}

/// Finds the nickname under which each entrant sat down, whether it has since been banned, renamed or
/// released. Any other name is a guest's.
async fn identify(db: &mut AnyConnection, new: &mut [NewMatch<'_>]) -> Result<()> {
    let (mut asked, mut seats) = (Vec::<(Nickname, Option<i64>)>::new(), Vec::new());
    for NewMatch { played, seats: of_match, .. } in new {
        for seat in of_match {
            if let Some(Ok(name)) = seat.entrant.name.as_deref().map(str::parse) {
                asked.push((name, seat.entrant.nickname_id));
                seats.push((seat, played.ladder.is_some()));
            }
        }
    }
    let found = players::all_alike(db, &asked).await?;
    for (((seat, is_rated), (name, id)), found) in seats.into_iter().zip(&asked).zip(found) {
        let is_alike = |it: &&NicknameRow| Nickname::are_alike(&it.name, name.as_str());
        let is_own = |it: &&NicknameRow| seat.player.is_some() && it.player_id == seat.player;
        // The id may date from before a restore, so it counts only if its row is not somebody else's.
        let mut by_id = found.iter().filter(|it| Some(it.id) == *id && !it.is_placeholder);
        let own = by_id.find(|it| is_own(it) || is_alike(it) || it.player_id.is_none());
        seat.nickname = own.or(found.iter().find(is_own)).map(|it| it.id);
        // The database failed as they sat down, so the name has yet to be claimed.
        if let (None, Some(player), true) = (seat.nickname, seat.player, is_rated) {
            seat.nickname = match players::claim(db, player, name, &|_| Ok(())).await {
                Err(StoreError::Refused(_)) => None,
                claimed => Some(claimed?),
            };
        }
        let banned = found.iter().filter(is_alike).find(|it| it.banned);
        if seat.nickname.is_none() && banned.is_none_or(|it| it.is_placeholder) {
            (seat.guest_name, seat.placeholder) =
                (seat.entrant.name.as_deref(), banned.map(|it| it.id));
        }
    }
    Ok(())
}

impl NewMatch<'_> {
    fn as_team_run(&self) -> Option<(i64, &TeamRun, Option<TeamKey>)> {
        let seats = self.seats.iter().map(|seat| (seat.nickname, seat.guest_name));
        let run = self.played.team.as_ref()?;
        Some((self.id, run, is_ranked_team_run(self.played).then(|| TeamKey::of(seats))))
    }

    /// If it had a nickname on either side, not the same on both, and was not left before it began.
    fn as_duel(&self) -> Option<Duel> {
        let [a, b] = &self.seats[..] else { return None };
        let (nicknames, played) = ([a.nickname, b.nickname], self.played);
        (played.is_duel && played.time_ms > 0 && a.nickname != b.nickname).then(|| Duel {
            nicknames,
            shown: [a, b].map(|it| it.entrant.rating.unwrap_or(Rating::START)),
            lead: b.entrant.place.cmp(&a.entrant.place),
            is_public: played.is_public,
            ladder: played.ladder,
            at: self.at,
        })
    }
}

async fn add_seats(db: &mut AnyConnection, new: &[NewMatch<'_>]) -> Result<()> {
    let mut rows = Vec::new();
    for NewMatch { id, played, seats, ratings, .. } in new {
        for (index, &Seat { entrant, player, nickname, guest_name, placeholder }) in
            seats.iter().enumerate()
        {
            let moved = nickname.and(*ratings).and_then(|both| both.get(index).copied());
            let (rating, change) = moved.map(|it| (it.to.points, it.points)).unzip();
            let (seat, Entrant { bot, place, .. }) = (entrant.seat.index() as i64, entrant);
            rows.push(row![
                *id,
                seat,
                played.is_public,
                player,
                nickname.or(placeholder),
                guest_name,
                *bot,
                *place,
                rating,
                change,
                moved.map_or(0.0, |it| it.narrowed)
            ]);
        }
    }
    let insert = "INSERT INTO match_players
        (match_id, seat, is_public, player_id, nickname_id, guest_name, bot, place, rating, change, narrowed)
        VALUES {}";
    Ok(for_rows(db, insert, rows).await.map(drop)?)
}

async fn add_replays(db: &mut AnyConnection, new: &[NewMatch<'_>]) -> Result<()> {
    let rows = new.iter().filter(|it| !it.played.file.is_empty()).scan(0, |bytes, it| {
        *bytes += it.played.file.len() as i64;
        Some(row![it.id, *bytes, &it.played.file[..]])
    });
    let insert = "INSERT INTO match_replays (match_id, written, file)
                  SELECT column1, (SELECT coalesce(max(written), 0) FROM match_replays) + column2, column3
                  FROM (VALUES {}) added";
    Ok(for_rows(db, insert, rows.collect()).await.map(drop)?)
}

/// Counts the public ones for their nicknames, and adds them to the feed.
async fn publish(db: &mut AnyConnection, new: &[NewMatch<'_>]) -> Result<()> {
    let (mut counts, mut ids) = (BTreeMap::<i64, i64>::new(), Vec::new());
    for public in new.iter().filter(|it| it.played.is_public) {
        let nicknames: BTreeSet<i64> = public.seats.iter().flat_map(|seat| seat.nickname).collect();
        nicknames.into_iter().for_each(|nickname| *counts.entry(nickname).or_default() += 1);
        ids.push(public.id);
    }
    let update = "UPDATE nicknames SET public_matches = public_matches + column2
                  FROM (VALUES {}) counts WHERE id = column1";
    for_rows(db, update, counts.into_iter().map(|(id, count)| row![id, count]).collect()).await?;
    results::announce(db, &ids, None).await
}

/// Selects some of the replays that are neither among the newest `$1` bytes nor near the top of a
/// teams' table. The newest stays whatever its size.
fn old_replays() -> String {
    let is_not_kept = |board: &Board| {
        format!(
            " AND match_id NOT IN (SELECT match_id FROM team_bests WHERE board = '{}' AND days = 0
                                   AND first_day = 0 ORDER BY demerit, match_id LIMIT {KEPT_REPLAYS})",
            board.id
        )
    };
    format!(
        "SELECT match_id FROM match_replays WHERE written <= (SELECT max(written) FROM match_replays) - $1
         {} ORDER BY written LIMIT {PRUNED}",
        team_boards().map(is_not_kept).collect::<String>()
    )
}

fn recent(bytes: u64) -> i64 {
    i64::try_from(bytes.max(1)).unwrap_or(i64::MAX)
}

/// Deletes the [`old_replays`].
pub(super) async fn prune_replays(db: &mut AnyConnection, bytes: u64) -> Result<()> {
    let query = built(&["DELETE FROM match_replays WHERE match_id IN (", &old_replays(), ")"]);
    Ok(query.bind(recent(bytes)).execute(db).await.map(drop)?)
}

impl Writer {
    /// One piece of housekeeping: deletes some of the matches that are not among the newest `kept`,
    /// and of the replays, and tells whether there were any. Teams' ranked runs stay.
    pub(crate) async fn prune_matches(&self, kept: u32, replay_bytes: u64) -> Result<bool> {
        // Looking first spares the write lock when there is nothing to do.
        let query = built(&[
            "SELECT (SELECT min(id) FROM matches WHERE NOT is_kept), (SELECT max(id) FROM matches),
                    (SELECT count(*) FROM (",
            &old_replays(),
            ") replays)",
        ]);
        let found = query.bind(recent(replay_bytes)).fetch_one(&self.pool).await?;
        let (oldest, newest, replays): (Option<i64>, Option<i64>, i64) = FromRow::from_row(&found)?;
        let last = oldest.zip(newest).and_then(|(oldest, newest)| {
            Some((newest - i64::from(kept)).min(oldest + PRUNED - 1)).filter(|&last| last >= oldest)
        });
        if last.is_none() && replays == 0 {
            return Ok(false);
        }
        let mut tx = self.begin().await?;
        for rows in [
            "match_replays WHERE match_id",
            "match_players WHERE match_id",
            "team_runs WHERE match_id",
            "matches WHERE id",
        ] {
            let old = " IN (SELECT id FROM matches WHERE NOT is_kept AND id <= $1)";
            built(&["DELETE FROM ", rows, old]).bind(last.unwrap_or(0)).execute(&mut *tx).await?;
        }
        prune_replays(&mut tx, replay_bytes).await?;
        tx.commit().await?;
        Ok(true)
    }
}
