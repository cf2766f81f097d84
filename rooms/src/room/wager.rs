//! Whether a duel is rated, and what that has done to its players.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Ladder, Rating, RatingAgreement, Token};
use serde::{Deserialize, Serialize};

use super::series::{Changed, Series};

/// How long a guest has to accept a rated duel. After that it starts unrated.
const ANSWER: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    /// By seat. In a quick match nobody has a say.
    agrees: [bool; 2],
    /// When the question to the guest runs out.
    #[serde(skip)]
    pub(super) asks_until: Option<Duration>,
    /// Where this round is rated. It is fixed as the round begins, so no player can back out.
    pub(super) ladder: Option<Ladder>,
    /// This round's token, once it has ended.
    pub(super) stored: Option<Token>,
    changes: Option<[i16; 2]>,
}

/// Where the two would be rated: they need a rating and a key each, and must be of a kind.
fn ladder_of(series: &Series) -> Option<Ladder> {
    let [a, b] = &series.members[..] else { return None };
    let (a, b) = (&a.account, &b.account);
    (a.rating.and(b.rating).is_some() && a.key() != b.key() && a.bot == b.bot)
        .then_some(Ladder::of(a.bot))
}

impl Terms {
    pub(super) fn new(is_quick: bool) -> Self {
        Self { agrees: [is_quick; 2], asks_until: None, ladder: None, stored: None, changes: None }
    }

    /// A guest has taken a seat in a hosted room. They are asked, if they can answer.
    pub(super) fn greet(&mut self, series: &Series, index: usize, can_answer: bool, now: Duration) {
        self.agrees[index] = false;
        let is_offered = self.agrees.contains(&true) && ladder_of(series).is_some();
        self.asks_until = (is_offered && can_answer).then_some(now + ANSWER);
    }

    pub(super) fn answer(&mut self, series: &mut Series, index: usize, agrees: bool) {
        self.agrees[index] = agrees;
        self.asks_until.take_if(|_| !agrees || self.agrees == [true; 2]);
        series.changed = series.changed.max(Changed::Wager);
    }

    pub(super) fn begin(&mut self, series: &Series) {
        self.ladder = ladder_of(series).filter(|_| self.agrees == [true; 2]);
        (self.stored, self.changes) = (None, None);
    }

    /// Takes the new ratings. A rematch may have begun since their match.
    pub(super) fn settle(
        &mut self,
        series: &mut Series,
        token: Token,
        ratings: [(Rating, i16); 2],
    ) {
        for (member, (rating, _)) in series.members.iter_mut().zip(ratings) {
            Arc::make_mut(&mut member.account).rating = Some(rating);
        }
        if self.stored == Some(token) {
            self.changes = Some(ratings.map(|(_, change)| change));
        }
        series.changed = series.changed.max(Changed::Wager);
    }

    pub(super) fn wager(&self, series: &Series) -> RatingAgreement {
        RatingAgreement {
            is_rated: self.ladder.is_some(),
            is_possible: ladder_of(series).is_some(),
            is_asking: self.asks_until.is_some(),
            agrees: self.agrees,
            ratings: [0, 1].map(|index| series.members.get(index)?.account.rating),
            changes: self.changes,
        }
    }
}
