//! What duels add to rivalries and to ratings.
//!
//! Rows are read by an upsert, which locks them until the transaction ends. All nodes lock
//! them in the order of their keys.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use arcade_protocol::{Ladder, Rating, Timestamp};
use skillratings::Outcomes;
use sqlx::{AnyConnection, FromRow, Row};

use super::Result;
use super::sql::{Cell, flag, for_rows, row};
use crate::rating::{Allowance, LEEWAY, Skill};

const ADD_RATINGS: &str = "INSERT INTO ratings
    (nickname_id, bot, rating, deviation, volatility, games, opponents, played, listed_until) VALUES {}
    ON CONFLICT (nickname_id, bot) DO UPDATE SET";

/// By nickname and opponent, of their public duels.
type Allowances = BTreeMap<(i64, i64), Allowance>;
/// By nickname, and whether it is the bots' ladder.
type Skills = BTreeMap<(i64, bool), Skill>;

/// What a duel has done to one side's rating.
#[derive(Clone, Copy)]
pub(super) struct RatingChange {
    pub(super) to: Rating,
    pub(super) points: i16,
    /// How much it has lowered the deviation. It is stored, so that the duel can be taken back.
    pub(super) narrowed: f64,
}

pub(super) struct Duel {
    /// They differ. A guest has none, nor has a player who was erased or could not have the name.
    pub(super) nicknames: [Option<i64>; 2],
    /// The ratings that they sat down with.
    pub(super) shown: [Rating; 2],
    /// Greater is a win of the first.
    pub(super) lead: Ordering,
    pub(super) is_public: bool,
    /// Where it is rated, if it is.
    pub(super) ladder: Option<Ladder>,
    pub(super) at: Timestamp,
}

impl Duel {
    /// Each side's nickname, opponent and lead, if both have a nickname.
    fn rivals(&self) -> impl Iterator<Item = (i64, i64, Ordering)> {
        let [a, b] = self.nicknames;
        a.zip(b).into_iter().flat_map(|(a, b)| [(a, b, self.lead), (b, a, self.lead.reverse())])
    }

    /// Each side's key in [`Skills`], if it is rated.
    fn rated(&self) -> [Option<(i64, bool)>; 2] {
        self.nicknames.map(|nickname| Some((nickname?, self.ladder? == Ladder::Bots)))
    }

    /// A side with no nickname counts as it was shown, and does not move.
    fn rate(&self, skills: &mut Skills, allowances: &mut Allowances) -> Option<[RatingChange; 2]> {
        let keys = self.ladder.map(|_| self.rated())?;
        let before = [0, 1].map(|side| {
            keys[side].map_or(Skill::shown_as(self.shown[side], self.at), |key| skills[&key])
        });
        Some([(0, self.lead), (1, self.lead.reverse())].map(|(side, lead)| {
            let outcome = match lead {
                Ordering::Greater => Outcomes::WIN,
                Ordering::Equal => Outcomes::DRAW,
                Ordering::Less => Outcomes::LOSS,
            };
            let (own, mut after) = (before[side], before[side]);
            if let Some(key) = keys[side] {
                let pair = self.nicknames[1 - side].map(|opponent| (key.0, opponent));
                let mut alone = Allowance::default();
                let allowance = pair.map_or(&mut alone, |pair| allowances.entry(pair).or_default());
                (after, *allowance) = own.after(before[1 - side], outcome, *allowance, self.at);
                skills.insert(key, after);
            }
            RatingChange {
                to: after.rounded(),
                points: after.rounded().points.saturating_sub(own.rounded().points),
                narrowed: own.at(self.at).deviation - after.deviation,
            }
        }))
    }
}

/// Counts `duels` in their order, and gives the changes of those that are rated.
pub(super) async fn count(
    db: &mut AnyConnection,
    duels: &[Duel],
) -> Result<Vec<Option<[RatingChange; 2]>>> {
    let mut allowances = add_to_rivalries(db, duels).await?;
    let mut skills = lock_skills(db, duels).await?;
    let changes = duels.iter().map(|duel| duel.rate(&mut skills, &mut allowances)).collect();

    let rated = duels.iter().filter(|it| it.ladder.is_some()).flat_map(Duel::rivals);
    let rated: BTreeSet<_> = rated.map(|(nickname, opponent, _)| (nickname, opponent)).collect();
    let allowance = rated
        .iter()
        .map(|key| row![key.0, key.1, allowances[key].used, allowances[key].is_counted]);
    let update = "UPDATE rivalries SET used = column3, is_counted = column4 FROM (VALUES {}) dealt
                  WHERE nickname_id = column1 AND is_public = TRUE AND opponent_id = column2";
    for_rows(db, update, allowance.collect()).await?;
    let update = format!(
        "{ADD_RATINGS} rating = excluded.rating, deviation = excluded.deviation,
             volatility = excluded.volatility, games = excluded.games, opponents = excluded.opponents,
             played = excluded.played, listed_until = excluded.listed_until"
    );
    for_rows(db, &update, as_rows(&skills)).await?;
    Ok(changes)
}

/// Takes the stored duel `id` out of its players' rivalry, and out of their ratings.
pub(super) async fn uncount(db: &mut AnyConnection, id: i64) -> Result<()> {
    let query = sqlx::query(
        "UPDATE rivalries SET games = games - 1, used = used - coalesce(own.change, 0) / $2,
             wins = wins - CASE WHEN own.place < other.place THEN 1 ELSE 0 END,
             losses = losses - CASE WHEN own.place > other.place THEN 1 ELSE 0 END
         FROM match_players own JOIN match_players other ON other.match_id = own.match_id
         WHERE own.match_id = $1 AND rivalries.nickname_id = own.nickname_id
           AND opponent_id = other.nickname_id AND rivalries.is_public = own.is_public",
    );
    query.bind(id).bind(LEEWAY).execute(&mut *db).await?;
    let query = sqlx::query(
        "UPDATE ratings SET rating = ratings.rating - change, deviation = deviation + narrowed, games = games - 1
         FROM match_players own WHERE match_id = $1 AND change IS NOT NULL
           AND ratings.nickname_id = own.nickname_id AND ratings.bot = own.bot",
    );
    query.bind(id).execute(db).await?;
    Ok(())
}

async fn add_to_rivalries(db: &mut AnyConnection, duels: &[Duel]) -> Result<Allowances> {
    let mut tallies = BTreeMap::<_, [i64; 3]>::new();
    for duel in duels {
        for (nickname, opponent, lead) in duel.rivals() {
            let [games, wins, losses] =
                tallies.entry((nickname, duel.is_public, opponent)).or_default();
            *games += 1;
            *wins += i64::from(lead.is_gt());
            *losses += i64::from(lead.is_lt());
        }
    }
    let rows =
        tallies.into_iter().map(|((nickname, is_public, opponent), [games, wins, losses])| {
            row![nickname, is_public, opponent, games, wins, losses]
        });
    // SQLite returns a whole number as an integer, whatever its column.
    let upsert = "INSERT INTO rivalries (nickname_id, is_public, opponent_id, games, wins, losses) VALUES {}
        ON CONFLICT (nickname_id, is_public, opponent_id) DO UPDATE SET
            games = rivalries.games + excluded.games, wins = rivalries.wins + excluded.wins,
            losses = rivalries.losses + excluded.losses
        RETURNING nickname_id, opponent_id, is_public, CAST(used AS DOUBLE PRECISION) AS used, is_counted";
    let mut allowances = Allowances::new();
    for row in for_rows(db, upsert, rows.collect()).await? {
        if flag(&row, "is_public")? {
            allowances.insert((row.try_get(0)?, row.try_get(1)?), Allowance::from_row(&row)?);
        }
    }
    Ok(allowances)
}

async fn lock_skills(db: &mut AnyConnection, duels: &[Duel]) -> Result<Skills> {
    let mut skills = Skills::new();
    for duel in duels {
        for key in duel.rated().into_iter().flatten() {
            skills.entry(key).or_insert(Skill::new(duel.at));
        }
    }
    let take = format!(
        "{ADD_RATINGS} games = ratings.games
         RETURNING nickname_id, bot, CAST(rating AS DOUBLE PRECISION) AS rating,
                   CAST(deviation AS DOUBLE PRECISION) AS deviation, volatility, games, opponents, played"
    );
    for row in for_rows(db, &take, as_rows(&skills)).await? {
        skills.insert((row.try_get(0)?, flag(&row, "bot")?), Skill::from_row(&row)?);
    }
    Ok(skills)
}

fn as_rows(skills: &Skills) -> Vec<Vec<Cell>> {
    let as_row = |(&(nickname, bot), &skill): (_, &Skill)| {
        let Skill { rating, deviation, volatility, games, opponents, played } = skill;
        row![
            nickname,
            bot,
            rating,
            deviation,
            volatility,
            games,
            opponents,
            played,
            skill.listed_until()
        ]
    };
    skills.iter().map(as_row).collect()
}
