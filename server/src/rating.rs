//! How a duel moves two ratings: Glicko-2, with a rating period for each duel, and two bounds that
//! make it useless to win against an accomplice.

use arcade_protocol::{Day, Ladder, Rating, Timestamp};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

const CONFIG: Glicko2Config = Glicko2Config::new();
const START: Glicko2Rating = Glicko2Rating::new();
/// What an idle day adds to the square of a deviation. A year takes one from 60 to 110.
const IDLE_VARIANCE: f64 = (110.0 * 110.0 - 60.0 * 60.0) / 365.0;
/// Unbounded, it can be pumped up by losing and winning in streaks.
const MAX_VOLATILITY: f64 = 0.1;
/// The most that one opponent moves an established rating, either way and all in all.
const ALLOWANCE: f64 = 150.0;
/// A provisional rating must be free to find its level. It has this allowance, and a provisional
/// opponent can lift it this far above theirs, or above the start.
pub(crate) const LEEWAY: f64 = 200.0;
/// The highest that it can be lifted so. Otherwise new keys could raise each other without end.
const PROVISIONAL_CEILING: f64 = 1950.0;
/// Sure wins teach Glicko nothing, so a club's champion would stay provisional. So a duel with an
/// established player leaves at most this share of a provisional deviation.
const SETTLING: f64 = 0.96;

/// How far one opponent has moved a player's rating, out of the most that one may.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Allowance {
    /// The share of the allowance that is used, from -1 to 1.
    pub(crate) used: f64,
    /// Whether they are among the player's [`Skill::opponents`].
    pub(crate) is_counted: bool,
}

/// A nickname's rating on one ladder, as it is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Skill {
    pub(crate) rating: f64,
    pub(crate) deviation: f64,
    pub(crate) volatility: f64,
    pub(crate) games: i64,
    /// The established players whom it has met.
    pub(crate) opponents: i64,
    pub(crate) played: i64,
}

impl Skill {
    pub(crate) fn new(now: Timestamp) -> Self {
        let Glicko2Rating { rating, deviation, volatility } = START;
        Self { rating, deviation, volatility, games: 0, opponents: 0, played: now.0 }
    }

    /// That of somebody who is known only by the `rating` that they were shown with.
    pub(crate) fn shown_as(rating: Rating, now: Timestamp) -> Self {
        Self { rating: rating.points.into(), deviation: rating.deviation.into(), ..Self::new(now) }
    }

    pub(crate) fn rounded(self) -> Rating {
        Rating { points: self.rating.round() as i16, deviation: self.deviation.round() as u16 }
    }

    /// Until when the ladder lists it, or 0. It is a midnight, so that the store can count many as one.
    pub(crate) fn listed_until(self) -> i64 {
        let is_proven =
            !self.rounded().is_provisional() && self.opponents >= Ladder::OPPONENTS.into();
        let next_midnight = Day::of(Timestamp(self.played)).plus(1).start().0;
        if is_proven { next_midnight + Ladder::ACTIVE_DAYS * Day::SECONDS } else { 0 }
    }

    pub(crate) fn at(self, now: Timestamp) -> Glicko2Rating {
        let idle_days = (now.0 - self.played).max(0) as f64 / Day::SECONDS as f64;
        let deviation = (self.deviation.powi(2) + IDLE_VARIANCE * idle_days).sqrt();
        Glicko2Rating {
            rating: self.rating,
            deviation: deviation.min(START.deviation),
            volatility: self.volatility.min(MAX_VOLATILITY),
        }
    }

    /// The skill and the allowance after a duel with `opponent`.
    pub(crate) fn after(
        self,
        opponent: Self,
        outcome: Outcomes,
        Allowance { used, is_counted }: Allowance,
        now: Timestamp,
    ) -> (Self, Allowance) {
        let own = self.at(now);
        let mut rated = glicko2_rating_period(&own, &[(opponent.at(now), outcome)], &CONFIG);
        let (is_new, is_proven) =
            (self.rounded().is_provisional(), !opponent.rounded().is_provisional());
        // Anybody can make fresh keys, so past this a win over one shows nothing.
        let ceiling = match is_new {
            true => (opponent.rating.max(START.rating) + LEEWAY).min(PROVISIONAL_CEILING),
            false => START.rating,
        };
        if !is_proven && rated.rating > own.rating.max(ceiling) {
            rated = Glicko2Rating { rating: own.rating.max(ceiling), ..own };
        }
        if is_new && is_proven {
            rated.deviation = rated.deviation.min(own.deviation * SETTLING);
        }
        let allowance = if is_new { LEEWAY } else { ALLOWANCE };
        let now_used = (used + (rated.rating - own.rating) / allowance).clamp(-1.0, 1.0);
        let skill = Self {
            rating: own.rating + (now_used - used) * allowance,
            deviation: rated.deviation,
            volatility: rated.volatility,
            games: self.games + 1,
            opponents: self.opponents + i64::from(is_proven && !is_counted),
            played: now.0,
        };
        (skill, Allowance { used: now_used, is_counted: is_counted || is_proven })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp(0);

    #[test]
    fn the_library_gives_the_worked_example_of_glickmans_paper() {
        let player = |rating, deviation| Glicko2Rating { rating, deviation, volatility: 0.06 };
        let results = [
            (player(1400.0, 30.0), Outcomes::WIN),
            (player(1550.0, 100.0), Outcomes::LOSS),
            (player(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = glicko2_rating_period(&player(1500.0, 200.0), &results, &CONFIG);
        // The paper rounds each of its steps.
        assert!((after.rating - 1464.06).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn new_friends_get_plain_glicko() {
        let (mut skills, mut dealings) = ([Skill::new(NOW); 2], [Allowance::default(); 2]);
        assert_eq!(skills[0].rounded(), Rating::START);
        let mut plain = (START, START);
        let (win, loss) = ([Outcomes::WIN, Outcomes::LOSS], [Outcomes::LOSS, Outcomes::WIN]);
        for outcomes in [win, loss, win, win, loss] {
            let [a, b] = [0, 1]
                .map(|own| skills[own].after(skills[1 - own], outcomes[own], dealings[own], NOW));
            (skills, dealings) = ([a.0, b.0], [a.1, b.1]);
            plain = skillratings::glicko2::glicko2(&plain.0, &plain.1, &outcomes[0], &CONFIG);
            assert_eq!(
                skills.map(|it| it.rating.round()),
                [plain.0.rating.round(), plain.1.rating.round()]
            );
        }
    }

    #[test]
    fn an_established_rating_gets_nothing_from_a_fresh_key_and_150_from_one_opponent() {
        let settled = Skill { deviation: 60.0, ..Skill::new(NOW) };
        let after_wins = |opponent| {
            let win = |(skill, dealings): (Skill, _), _| {
                skill.after(opponent, Outcomes::WIN, dealings, NOW)
            };
            (0..1000).fold((settled, Allowance::default()), win).0.rounded().points
        };
        assert_eq!([Skill::new(NOW), settled].map(after_wins), [1500, 1650]);
    }

    #[test]
    fn an_idle_year_makes_a_rating_uncertain() {
        let settled = Skill { deviation: 60.0, ..Skill::new(NOW) };
        assert_eq!(settled.at(Day(365).start()).deviation.round(), 110.0);
    }
}
