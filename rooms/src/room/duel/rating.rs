//! Whether a duel is rated, and what that has done to its players.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Ladder, Rating, RatingAgreement, Token};

use crate::Match;
use crate::room::core::RoomCore;

/// How long a guest has to accept a rated duel. After that it starts unrated.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Default)]
pub(in crate::room) struct RatingState {
    /// By seat. In a quick match nobody has a say.
    pub(super) agrees: [bool; 2],
    /// When the question to the guest runs out.
    pub(super) answer_deadline: Option<Duration>,
    /// Where this match is rated. It is fixed as the match begins, so no player can back out.
    pub(super) ladder: Option<Ladder>,
    /// This match's token, once it has ended.
    pub(super) stored: Option<Token>,
    /// What the result has done to each rating.
    pub(super) changes: Option<[i16; 2]>,
}

/// Where the two would be rated: they need a rating and a key each, and must both be people or both
/// be bots.
fn ladder_of(core: &RoomCore) -> Option<Ladder> {
    let [a, b] = &core.members[..] else { return None };
    let (a, b) = (&a.account, &b.account);
    (core.spec().is_rated
        && a.rating.and(b.rating).is_some()
        && a.key() != b.key()
        && a.bot == b.bot)
        .then_some(Ladder::of(a.bot))
}

impl RatingState {
    pub(super) fn new(is_quick: bool) -> Self {
        Self { agrees: [is_quick; 2], ..Self::default() }
    }

    /// A guest has taken a seat in a hosted room. They are asked if the host wants it rated.
    pub(super) fn ask_guest(&mut self, core: &RoomCore, index: usize, now: Duration) {
        self.agrees[index] = false;
        let is_offered = self.agrees.contains(&true) && ladder_of(core).is_some();
        self.answer_deadline = is_offered.then_some(now + ANSWER_TIMEOUT);
    }

    pub(super) fn answer(&mut self, core: &mut RoomCore, index: usize, agrees: bool) {
        self.agrees[index] = agrees;
        self.answer_deadline.take_if(|_| !agrees || self.agrees == [true; 2]);
        core.mark_changed();
    }

    /// Forgets the last match.
    pub(super) fn reset(&mut self) {
        *self = Self { agrees: self.agrees, ..Self::default() };
    }

    pub(super) fn begin(&mut self, core: &RoomCore) {
        self.ladder = ladder_of(core).filter(|_| self.agrees == [true; 2]);
        (self.stored, self.changes) = (None, None);
    }

    /// Takes the new ratings. Since their match a rematch may have begun, or a seat changed hands.
    pub(in crate::room) fn apply_ratings(
        &mut self,
        core: &mut RoomCore,
        played: &Match,
        ratings: [(Rating, i16); 2],
    ) {
        for ((member, entrant), (rating, _)) in
            core.members.iter_mut().zip(&played.entrants).zip(ratings)
        {
            let played_as = (entrant.owner.as_ref().map(|it| it.key), entrant.nickname_id);
            if (member.account.key(), member.account.nickname_id) == played_as {
                Arc::make_mut(&mut member.account).rating = Some(rating);
            }
        }
        if self.stored == Some(played.token) {
            self.changes = Some(ratings.map(|(_, change)| change));
        }
        core.mark_changed();
    }

    pub(super) fn agreement(&self, core: &RoomCore) -> RatingAgreement {
        RatingAgreement {
            is_rated: self.ladder.is_some(),
            is_possible: ladder_of(core).is_some(),
            is_asking: self.answer_deadline.is_some(),
            agrees: self.agrees,
            ratings: [0, 1].map(|index| core.members.get(index)?.account.rating),
            changes: self.changes,
        }
    }
}
