//! Reading stored matches. An unlisted one is for its players and the operator alone.

use arcade_games::SeatId;
use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{MatchId, Page, PastMatch, PastPlayer, PlayerKey, TeamResult, Timestamp};
use arcade_rooms::Peer;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::sql::{built, flag, unsigned, variant};
use super::{Reader, Result, Store, StoreError, key_of, not_found, players, record};

/// The columns that [`past_player`] reads, from `match_players` and `n` in `nicknames`.
pub(super) const PLAYER_COLUMNS: &str = "seat, place, bot, rating, change,
    coalesce(n.name, guest_name) AS name, n.id IS NOT NULL AS is_owned, coalesce(banned, FALSE) AS banned";

/// Which matches.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    Public,
    /// The public ones of a nickname, as typed.
    Nickname(&'a str),
    /// All that a player was in.
    Key(PlayerKey),
    /// For the operator.
    All,
}

impl Reader {
    /// A page of matches, newest first.
    pub(crate) async fn history(
        &self,
        selection: Selection<'_>,
        before: Option<MatchId>,
        offset: u32,
        limit: u32,
    ) -> Result<Page<PastMatch>> {
        let (ids, nickname, key) = match selection {
            Selection::Public => ("SELECT id FROM matches WHERE is_public AND id", None, None),
            Selection::All => ("SELECT id FROM matches WHERE id", None, None),
            Selection::Nickname(typed) => (
                "SELECT DISTINCT match_id FROM match_players
                 WHERE is_public AND nickname_id = $4 AND match_id",
                Some(players::find(&mut *self.pool.acquire().await?, typed).await?.id),
                None,
            ),
            Selection::Key(key) => (
                "SELECT DISTINCT match_id FROM match_players
                 WHERE player_id = (SELECT id FROM players WHERE key = $5) AND match_id",
                None,
                Some(key),
            ),
        };
        let query = built(&[
            "SELECT m.id, game, finished, m.time_ms AS played_ms, cause, m.is_public,
                    board, merit, score, t.time_ms, extras,
                    EXISTS (SELECT 1 FROM match_replays WHERE match_id = m.id) AS has_replay, ",
            PLAYER_COLUMNS,
            " FROM matches m JOIN match_players p ON p.match_id = m.id
             LEFT JOIN team_runs t ON t.match_id = m.id
             LEFT JOIN nicknames n ON n.id = p.nickname_id WHERE m.id IN (",
            ids,
            " < $1 ORDER BY 1 DESC LIMIT $2 OFFSET $3) ORDER BY m.id DESC, place, seat",
        ]);
        let limit = limit.clamp(1, TABLE_ROWS);
        let rows = (query.bind(before.map_or(i64::MAX, |id| id.0)).bind(i64::from(limit) + 1))
            .bind(i64::from(offset))
            .bind(nickname)
            .bind(key_of(key))
            .fetch_all(&self.pool)
            .await?;
        let id = |row: &AnyRow| row.try_get::<i64, _>("id").ok();
        let matches = rows.chunk_by(|a, b| id(a) == id(b)).map(past_match);
        Ok(Page::of(matches.collect::<sqlx::Result<_>>()?, limit))
    }

    /// One match of `selection`. One that is not in it gets the same answer as one that never was.
    pub(crate) async fn past_match(
        &self,
        selection: Selection<'_>,
        id: MatchId,
    ) -> Result<PastMatch> {
        let page = self.history(selection, Some(MatchId(id.0.saturating_add(1))), 0, 1).await?;
        let found = page.items.into_iter().find(|found| found.id == id);
        found.ok_or_else(|| not_found(format!("This server shows no match {}.", id.0)))
    }
}

/// From a row for each of its players.
fn past_match(rows: &[AnyRow]) -> sqlx::Result<PastMatch> {
    let (row, mut players, mut has_banned) = (&rows[0], Vec::new(), false);
    for row in rows {
        has_banned |= flag(row, "banned")?;
        players.push(past_player(row)?);
    }
    let team = match row.try_get::<Option<i64>, _>("merit")? {
        Some(_) => Some(TeamResult { board: row.try_get("board")?, record: record(row)? }),
        None => None,
    };
    Ok(PastMatch {
        id: MatchId(row.try_get("id")?),
        game: row.try_get("game")?,
        finished: Timestamp(row.try_get("finished")?),
        time_ms: unsigned(row, "played_ms")?,
        cause: variant(row, "a match", "cause")?,
        is_public: flag(row, "is_public")?,
        // A replay holds its players' names.
        has_replay: flag(row, "has_replay")? && !has_banned,
        players,
        team,
    })
}

pub(super) fn past_player(row: &AnyRow) -> sqlx::Result<PastPlayer> {
    let malformed = || sqlx::Error::Decode("a match's seat is unknown".into());
    let is_banned = flag(row, "banned")?;
    Ok(PastPlayer {
        seat: SeatId::new(unsigned(row, "seat")?).ok_or_else(malformed)?,
        place: unsigned(row, "place")?,
        name: row.try_get::<Option<String>, _>("name")?.filter(|_| !is_banned),
        is_owned: flag(row, "is_owned")? && !is_banned,
        bot: flag(row, "bot")?,
        rating: Option::zip(row.try_get("rating")?, row.try_get("change")?),
    })
}

impl Store {
    /// The replay of a match that is public, or that `viewer` played in, and that has no banned name.
    pub(crate) async fn match_replay(
        &self,
        peer: Peer,
        id: MatchId,
        viewer: Option<PlayerKey>,
    ) -> Result<Vec<u8>> {
        let _turn = self.replay_turns.acquire(peer).await;
        let query = sqlx::query_scalar(
            "SELECT file FROM match_replays JOIN matches m ON m.id = match_id
             WHERE m.id = $1
               AND (m.is_public OR EXISTS (SELECT 1 FROM match_players JOIN players p ON p.id = player_id
                                           WHERE match_id = $1 AND p.key = $2))
               AND NOT EXISTS (SELECT 1 FROM match_players JOIN nicknames n ON n.id = nickname_id
                               WHERE match_id = $1 AND banned)",
        );
        let reader = self.reader(peer).await;
        let file = query.bind(id.0).bind(key_of(viewer)).fetch_optional(&reader.pool).await?;
        file.ok_or_else(|| no_replay(id))
    }
}

impl Reader {
    /// The replay of a match, even of an unlisted one.
    pub(crate) async fn any_match_replay(&self, id: MatchId) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar("SELECT file FROM match_replays WHERE match_id = $1");
        query.bind(id.0).fetch_optional(&self.pool).await?.ok_or_else(|| no_replay(id))
    }
}

fn no_replay(id: MatchId) -> StoreError {
    not_found(format!("This server has no replay of match {}.", id.0))
}
