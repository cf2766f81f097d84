//! A duel in a checkpoint.

use std::time::Duration;

use super::rating::RatingState;
use super::tournament::TournamentMatch;
use super::{Duel, HOST_AWAY_TIMEOUT, RESULT_TIMEOUT, SeatState, State};
use crate::checkpoint::v1;
use crate::context::Context;
use crate::room::core::RoomCore;
use crate::room::member::Presence;

/// How long the players have to come back. It costs them no pause.
const RETURN_TIMEOUT: Duration = Duration::from_secs(60);

impl Duel {
    pub(in crate::room) fn image(&self) -> v1::Duel {
        let RatingState { agrees, ladder, stored, changes, .. } = self.rating;
        v1::Duel {
            seeker: self.seeker.as_deref().map(|&seeker| seeker.into()),
            terms: v1::RatingState { agrees, ladder, stored, changes },
            is_asking: self.rating.answer_deadline.is_some(),
            fixture: self.tournament.as_ref().map(|it| (&it.due).into()),
            ending: self.tournament.as_ref().and_then(|it| it.closing_message.clone()),
            is_waiting: self.is_waiting(),
            result: if let State::Over(result) = &self.state { Some(result.clone()) } else { None },
            pauses_left: self.seats.map(|seat| seat.pauses_left),
            was_listed: self.was_listed,
            awaits_host: self.awaits_host,
        }
    }

    pub(in crate::room) fn restore(image: v1::Duel, core: &mut RoomCore, cx: &mut Context) -> Self {
        let now = cx.now;
        // Its match may have been played since, and whoever plays now must not take that one's token.
        if image.is_waiting {
            core.next_random_match(core.setup().clone(), cx);
        }
        let tournament = |due: v1::TournamentMatch| {
            Box::new(TournamentMatch {
                closing_message: image.ending,
                ..TournamentMatch::new(due.into(), now)
            })
        };
        let v1::RatingState { agrees, ladder, stored, changes } = image.terms;
        let answer_deadline = image.is_asking.then_some(now + RETURN_TIMEOUT);
        let mut duel = Self {
            seeker: image.seeker.map(|seeker| Box::new(seeker.into())),
            was_listed: image.was_listed || ladder.is_some(),
            awaits_host: image.awaits_host,
            rating: RatingState { agrees, answer_deadline, ladder, stored, changes },
            tournament: image.fixture.map(tournament),
            state: match image.result {
                Some(result) => State::Over(result),
                None if image.is_waiting => State::Waiting,
                None => State::Paused,
            },
            seats: image.pauses_left.map(|pauses_left| SeatState {
                pauses_left,
                is_missing: true,
                ..SeatState::NEW
            }),
        };
        let back_by = now + if duel.awaits_friends() { HOST_AWAY_TIMEOUT } else { RETURN_TIMEOUT };
        let is_over = matches!(duel.state, State::Over(_));
        for (member, seat) in core.members.iter_mut().zip(&mut duel.seats) {
            match &mut member.presence {
                Presence::Away { until } => {
                    (*until, seat.until) = (back_by, (!is_over).then_some(back_by))
                }
                Presence::TimedOut { until } => *until = now + RESULT_TIMEOUT,
                Presence::Connected { .. } | Presence::Left => {}
            }
        }
        duel.reserve_seats(core);
        duel
    }
}
