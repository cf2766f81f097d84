//! Reading ratings, and the ladders that list them.
//!
//! A `band` is a range of ratings. Triggers count the players of each in `bands`, so a rank is a sum.

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{Ladder, Page, Rating, Standing, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};

use super::players::NicknameRow;
use super::sql::{Unsigned, flag, from_row};
use super::{Reader, Result};
use crate::rating::{Allowance, Skill};

fn standing(nickname: String, ladder: Ladder, skill: Skill, rank: Option<u32>) -> Standing {
    Standing { nickname, ladder, rating: skill.rounded(), games: skill.games as u32, rank }
}

from_row!(Skill { column: rating, deviation, volatility, games, opponents, played });
from_row!(Allowance { column: used; flag: is_counted });

impl Reader {
    /// What the nickname with this `id` brings to a duel.
    pub(crate) async fn rating(&self, id: i64, ladder: Ladder) -> Result<Rating> {
        let query = sqlx::query_as(
            "SELECT rating, deviation, volatility, games, opponents, played FROM ratings
             WHERE nickname_id = $1 AND bot = $2",
        );
        let skill = query.bind(id).bind(ladder == Ladder::Bots).fetch_optional(&self.pool).await?;
        Ok(skill.map_or(Rating::START, Skill::rounded))
    }

    /// A page of those who are listed, the best first. The bands above it are counted, and not read.
    pub(crate) async fn ladder(
        &self,
        ladder: Ladder,
        offset: u32,
        limit: u32,
        now: Timestamp,
    ) -> Result<Page<Standing>> {
        let (limit, mut rank) = (limit.clamp(1, TABLE_ROWS), offset);
        let rows = sqlx::query(
            "WITH above AS (
                 SELECT band, sum(sum(players)) OVER (ORDER BY band DESC) - sum(players) AS players
                 FROM bands WHERE bot = $1 AND listed_until > $2 GROUP BY band),
             start AS (SELECT band, players FROM above WHERE players <= $4 ORDER BY band LIMIT 1)
             SELECT r.rating, deviation, volatility, games, opponents, played, n.name FROM (
                 SELECT nickname_id FROM ratings
                 WHERE bot = $1 AND banned = FALSE AND listed_until > 0 AND listed_until > $2
                   AND band <= (SELECT band FROM start)
                 ORDER BY band DESC, rating DESC, nickname_id
                 LIMIT $3 OFFSET $4 - coalesce((SELECT players FROM start), 0)) page
             CROSS JOIN ratings r CROSS JOIN nicknames n
             WHERE r.nickname_id = page.nickname_id AND r.bot = $1 AND n.id = r.nickname_id
             ORDER BY r.rating DESC, r.nickname_id",
        )
        .bind(ladder == Ladder::Bots)
        .bind(now.0)
        .bind(i64::from(limit) + 1)
        .bind(i64::from(offset))
        .try_map(|row: AnyRow| {
            rank = rank.saturating_add(1);
            Ok(standing(row.try_get("name")?, ladder, Skill::from_row(&row)?, Some(rank)))
        });
        Ok(Page::of(rows.fetch_all(&self.pool).await?, limit))
    }

    /// A nickname's standing among people, or else among bots.
    pub(super) async fn standing(
        &self,
        of: &NicknameRow,
        now: Timestamp,
    ) -> Result<Option<Standing>> {
        let query = sqlx::query(
            "SELECT bot, band, rating, deviation, volatility, games, opponents, played FROM ratings
             WHERE nickname_id = $1 ORDER BY bot LIMIT 1",
        );
        let Some(row) = query.bind(of.id).fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let (skill, is_bot, mut rank) = (Skill::from_row(&row)?, flag(&row, "bot")?, None);
        if skill.listed_until() > now.0 {
            let above = sqlx::query_scalar(
                "SELECT (SELECT coalesce(sum(players), 0) FROM bands
                         WHERE bot = $1 AND listed_until > $2 AND band > $3)
                      + (SELECT count(*) FROM ratings WHERE bot = $1 AND banned = FALSE
                         AND listed_until > 0 AND listed_until > $2 AND band = $3
                         AND rating >= $4 AND (rating > $4 OR nickname_id <= $5))",
            );
            let band: i32 = row.try_get("band")?;
            let above = above.bind(is_bot).bind(now.0).bind(band).bind(skill.rating).bind(of.id);
            rank = Some(above.fetch_one(&self.pool).await.map(|Unsigned(rank)| rank)?);
        }
        Ok(Some(standing(of.name.clone(), Ladder::of(is_bot), skill, rank)))
    }
}
