//! Ratings, and the ladders that list them.

use std::cmp::Ordering;

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::v2::{Ladder, Page, Rating, Standing};
use arcade_protocol::{Nickname, Timestamp};
use skillratings::Outcomes;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};

use super::players::{self, Owned};
use super::sql::{Unsigned, flag};
use super::{Reader, Result};
use crate::skill::{Dealings, Skill};

/// Each side's new rating, and the points by which it has moved.
pub(super) type Changes = [(Rating, i16); 2];

/// A duel as one of its players sees it.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) nickname: i64,
    pub(super) opponent: i64,
    /// Greater is a win.
    pub(super) lead: Ordering,
}

/// Rates a duel that its rivalries have counted.
pub(super) async fn rate(
    db: &mut AnyConnection,
    ladder: Ladder,
    sides: [Side; 2],
    at: Timestamp,
) -> Result<Changes> {
    let mut before = [Skill::new(at); 2];
    // All writers take the two rows in one order.
    for index in if sides[0].nickname < sides[1].nickname { [0, 1] } else { [1, 0] } {
        before[index] = take(db, sides[index].nickname, ladder, at).await?;
    }
    let mut changes = [(Rating::START, 0); 2];
    for (index, side) in sides.into_iter().enumerate() {
        let after = move_rating(db, ladder, side, [before[index], before[1 - index]], at).await?;
        changes[index] = (after, after.points.saturating_sub(before[index].rounded().points));
    }
    Ok(changes)
}

/// Reads a skill by writing it, so that another writer waits until this one is done.
async fn take(
    db: &mut AnyConnection,
    nickname: i64,
    ladder: Ladder,
    at: Timestamp,
) -> Result<Skill> {
    let Skill { rating, deviation, volatility, .. } = Skill::new(at);
    let query = sqlx::query_as(
        "INSERT INTO ratings
             (nickname_id, bot, rating, deviation, volatility, games, opponents, played, listed_until)
         VALUES ($1, $2, $3, $4, $5, 0, 0, $6, 0)
         ON CONFLICT (nickname_id, bot) DO UPDATE SET games = ratings.games
         RETURNING CAST(rating AS DOUBLE PRECISION) AS rating,
                   CAST(deviation AS DOUBLE PRECISION) AS deviation, volatility, games, opponents, played",
    );
    let query = query.bind(nickname).bind(ladder == Ladder::Bots);
    Ok(query.bind(rating).bind(deviation).bind(volatility).bind(at.0).fetch_one(db).await?)
}

async fn move_rating(
    db: &mut AnyConnection,
    ladder: Ladder,
    side: Side,
    [own, other]: [Skill; 2],
    at: Timestamp,
) -> Result<Rating> {
    let dealings = sqlx::query_as(
        "SELECT used, is_counted FROM rivalries
         WHERE nickname_id = $1 AND is_public = TRUE AND opponent_id = $2",
    );
    let dealings =
        dealings.bind(side.nickname).bind(side.opponent).fetch_optional(&mut *db).await?;
    let outcome = match side.lead {
        Ordering::Greater => Outcomes::WIN,
        Ordering::Equal => Outcomes::DRAW,
        Ordering::Less => Outcomes::LOSS,
    };
    let (skill, Dealings { used, is_counted }) =
        own.after(other, outcome, dealings.unwrap_or_default(), at);
    let rivalry = sqlx::query(
        "UPDATE rivalries SET used = $3, is_counted = $4
         WHERE nickname_id = $1 AND is_public = TRUE AND opponent_id = $2",
    );
    rivalry
        .bind(side.nickname)
        .bind(side.opponent)
        .bind(used)
        .bind(is_counted)
        .execute(&mut *db)
        .await?;
    sqlx::query(
        "UPDATE ratings SET rating = $3, deviation = $4, volatility = $5, games = $6, opponents = $7,
                            played = $8, listed_until = $9
         WHERE nickname_id = $1 AND bot = $2",
    )
    .bind(side.nickname)
    .bind(ladder == Ladder::Bots)
    .bind(skill.rating)
    .bind(skill.deviation)
    .bind(skill.volatility)
    .bind(skill.games)
    .bind(skill.opponents)
    .bind(skill.played)
    .bind(skill.listed_until())
    .execute(db)
    .await?;
    Ok(skill.rounded())
}

fn standing(nickname: String, ladder: Ladder, skill: Skill, rank: Option<u32>) -> Standing {
    Standing { nickname, ladder, rating: skill.rounded(), games: skill.games as u32, rank }
}

impl Reader {
    /// What a nickname that has an owner brings to a duel.
    pub(crate) async fn rating(&self, nickname: &Nickname, ladder: Ladder) -> Result<Rating> {
        let id = players::find(&self.pool, nickname.as_str()).await?.id;
        let query = sqlx::query_as("SELECT * FROM ratings WHERE nickname_id = $1 AND bot = $2");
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
             start AS (SELECT * FROM above WHERE players <= $4 ORDER BY band LIMIT 1)
             SELECT r.*, n.name FROM (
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
    pub(super) async fn standing(&self, of: &Owned, now: Timestamp) -> Result<Option<Standing>> {
        let query =
            sqlx::query("SELECT * FROM ratings WHERE nickname_id = $1 ORDER BY bot LIMIT 1");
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
