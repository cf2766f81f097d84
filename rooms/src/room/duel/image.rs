//! A duel in a checkpoint.

use std::time::Duration;

use arcade_protocol::MatchResult;
use serde::{Deserialize, Serialize};

use super::{Duel, ERRAND, Holds, RESULT_KEPT, State};
use crate::context::Context;
use crate::room::fixture::{DueFixture, Fixture};
use crate::room::member::Presence;
use crate::room::series::Series;
use crate::room::wager::Terms;
use crate::seeker::Seeker;

/// How long the players have to come back. It costs them no pause.
const RETURN: Duration = Duration::from_secs(60);

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::room) struct DuelImage {
    seeker: Option<Seeker>,
    terms: Terms,
    is_asking: bool,
    pub(in crate::room) fixture: Option<DueFixture>,
    /// Why a tournament's room ends.
    ending: Option<String>,
    is_waiting: bool,
    result: Option<Box<MatchResult>>,
    pauses_left: [u8; 2],
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    was_listed: bool,
}

impl Duel {
    pub(in crate::room) fn image(&self) -> DuelImage {
        DuelImage {
            seeker: self.seeker.as_deref().copied(),
            terms: self.terms.clone(),
            is_asking: self.terms.asks_until.is_some(),
            fixture: self.fixture.as_ref().map(|fixture| fixture.due.clone()),
            ending: self.fixture.as_ref().and_then(|fixture| fixture.ending.clone()),
            is_waiting: self.is_waiting(),
            result: if let State::Over(result) = &self.state { Some(result.clone()) } else { None },
            pauses_left: self.holds.map(|holds| holds.pauses_left),
            was_listed: self.was_listed,
        }
    }

    pub(in crate::room) fn restore(
        image: DuelImage,
        series: &mut Series,
        cx: &mut Context,
    ) -> Self {
        let now = cx.now;
        // Its round may have been played since, and whoever plays now must not take that one's token.
        if image.is_waiting {
            series.next_round(series.setup().clone(), cx.entropy.draw());
        }
        let fixture = |due| Box::new(Fixture { ending: image.ending, ..Fixture::new(due, now) });
        let mut duel = Self {
            seeker: image.seeker.map(Box::new),
            was_listed: image.was_listed || image.terms.ladder.is_some(),
            terms: image.terms,
            fixture: image.fixture.map(fixture),
            state: match image.result {
                Some(result) => State::Over(result),
                None if image.is_waiting => State::Waiting,
                None => State::Paused,
            },
            holds: image.pauses_left.map(|pauses_left| Holds {
                pauses_left,
                is_missing: true,
                ..Holds::NEW
            }),
        };
        duel.terms.asks_until = image.is_asking.then_some(now + RETURN);
        let back_by = now + if duel.awaits_friends() { ERRAND } else { RETURN };
        let is_over = matches!(duel.state, State::Over(_));
        for (member, holds) in series.members.iter_mut().zip(&mut duel.holds) {
            match &mut member.presence {
                Presence::Away { until } => {
                    (*until, holds.until) = (back_by, (!is_over).then_some(back_by))
                }
                Presence::TimedOut { until } => *until = now + RESULT_KEPT,
                Presence::Connected { .. } | Presence::Left => {}
            }
        }
        duel.reserve_seats(series);
        duel
    }
}
