//! A player's page, gathered from all that is stored about a nickname.

use arcade_protocol::{Best, Career, Day, Ladder, PlayerKey, Rivalry, RunId, Timestamp};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::sql::{Unsigned, flag, for_rows, row};
use super::{Reader, Result, Selection, players, record};

const GRAPH_POINTS: i64 = 100;
const RECENT_MATCHES: u32 = 10;
const RIVALS: i64 = 5;

impl Reader {
    /// The page of the nickname that is `typed`, as `viewer` may see it.
    pub(crate) async fn career(
        &self,
        typed: &str,
        viewer: Option<PlayerKey>,
        now: Timestamp,
    ) -> Result<Career> {
        let owned = players::find(&mut *self.pool.acquire().await?, typed).await?;
        let own = viewer.filter(|_| viewer == owned.key);
        let standing = self.standing(&owned, now).await?;
        let ladder = standing.as_ref().map(|standing| standing.ladder).unwrap_or_default();
        let matches = own.map_or(Selection::Nickname(typed), Selection::Key);
        let (mut streak, mut achievements) = (0, Vec::new());
        if let Some(key) = owned.key {
            streak = self.streak(key, Day::of(now)).await?;
            achievements.extend(self.achievements(key).await?.into_iter().map(|earned| earned.id));
            achievements.sort();
        }
        Ok(Career {
            is_own: own.is_some(),
            standing,
            graph: self.graph(owned.id, ladder).await?,
            matches: owned.public_matches,
            recent: self.history(matches, None, 0, RECENT_MATCHES).await?.items,
            rivals: self.rivals(owned.id, own.is_some()).await?,
            bests: self.bests(owned.id).await?,
            streak,
            achievements,
            nickname: owned.name,
        })
    }

    async fn graph(&self, nickname: i64, ladder: Ladder) -> Result<Vec<(Timestamp, i16)>> {
        let query = sqlx::query_as(
            "SELECT finished, rating FROM match_players JOIN matches m ON m.id = match_id
             WHERE nickname_id = $1 AND bot = $2 AND rating IS NOT NULL
             ORDER BY match_id DESC LIMIT $3",
        );
        let query = query.bind(nickname).bind(ladder == Ladder::Bots).bind(GRAPH_POINTS);
        let points = query.fetch_all(&self.pool).await?.into_iter().rev();
        Ok(points.map(|(at, points)| (Timestamp(at), points)).collect())
    }

    async fn rivals(&self, nickname: i64, with_unlisted: bool) -> Result<Vec<Rivalry>> {
        let query = sqlx::query_as(
            "SELECT n.name, sum(wins), sum(losses), sum(games - wins - losses)
             FROM rivalries JOIN nicknames n ON n.id = opponent_id
             WHERE nickname_id = $1 AND is_public IN (TRUE, NOT $2) AND NOT banned AND opponent_id IN (
                 SELECT opponent_id FROM (SELECT opponent_id FROM rivalries
                                WHERE nickname_id = $1 AND is_public = TRUE
                                ORDER BY games DESC LIMIT $3) listed
                 UNION
                 SELECT opponent_id FROM (SELECT opponent_id FROM rivalries
                                WHERE nickname_id = $1 AND is_public = (NOT $2)
                                ORDER BY games DESC LIMIT $3) others)
             GROUP BY n.id ORDER BY sum(games) DESC, n.id LIMIT $3",
        );
        let rows =
            query.bind(nickname).bind(with_unlisted).bind(RIVALS).fetch_all(&self.pool).await?;
        let rivalry = |(nickname, Unsigned(wins), Unsigned(losses), Unsigned(draws))| Rivalry {
            nickname,
            wins,
            losses,
            draws,
        };
        Ok(rows.into_iter().map(rivalry).collect())
    }

    /// In the order of the boards.
    async fn bests(&self, nickname: i64) -> Result<Vec<Best>> {
        let boards = arcade_games::boards().map(|board| row![board.id, nickname]);
        let select = "SELECT r.id, r.board, merit, score, time_ms, extras,
                             EXISTS (SELECT 1 FROM replays WHERE run_id = r.id) AS has_replay
                      FROM (VALUES {}) asked CROSS JOIN bests b JOIN runs r ON r.id = b.run_id
                      WHERE (b.board, days, first_day, b.nickname_id) = (column1, 0, 0, column2)";
        let best = |row: &AnyRow| {
            Ok(Best {
                board: row.try_get("board")?,
                run: RunId(row.try_get("id")?),
                record: record(row)?,
                has_replay: flag(row, "has_replay")?,
            })
        };
        let rows = for_rows(&mut *self.pool.acquire().await?, select, boards.collect()).await?;
        let mut bests: Vec<Best> = rows.iter().map(best).collect::<sqlx::Result<_>>()?;
        bests.sort_by_key(|best| arcade_games::boards().position(|board| board.id == best.board));
        Ok(bests)
    }
}
