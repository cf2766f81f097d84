//! A solo room in a checkpoint.

use std::time::Duration;

use arcade_protocol::{Day, MatchResult, Timestamp, Token};
use serde::{Deserialize, Serialize};

use super::{Checkpointed, Solo, State};
use crate::context::Context;
use crate::room::series::Series;
use crate::room::{Course, Lineage};
use crate::{DailyTerms, Owner};

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::room) struct SoloImage {
    pub(in crate::room) token: Token,
    is_practice: bool,
    stored_for: Option<Owner>,
    is_race: bool,
    daily: Option<Day>,
    result: Option<Box<MatchResult>>,
}

impl Solo {
    pub(in crate::room) fn image(&mut self) -> SoloImage {
        if self.checkpointed == Checkpointed::No {
            self.checkpointed = Checkpointed::Tried;
        }
        let Lineage { token, is_practice, ref stored_for, course } = self.lineage;
        SoloImage {
            token,
            is_practice,
            stored_for: stored_for.clone(),
            is_race: matches!(course, Course::Brought),
            daily: course.day(),
            result: if let State::Over(result) = &self.state { Some(result.clone()) } else { None },
        }
    }

    pub(in crate::room) fn checkpoint_committed(&mut self) {
        if self.checkpointed == Checkpointed::Tried {
            self.checkpointed = Checkpointed::Yes;
        }
    }

    /// Stores a cut-off copy of a game that no other node can take over, since it is in no checkpoint.
    pub(in crate::room) fn copy_if_unknown(&mut self, series: &Series, cx: &mut Context) {
        let is_in_play = matches!(self.state, State::Playing | State::Paused);
        if self.checkpointed != Checkpointed::Yes && is_in_play && self.is_worth_keeping(series) {
            self.store_game(series, true, cx);
            self.lineage.stored_for = super::owner(series).cloned();
        }
    }

    pub(in crate::room) fn restore(
        image: SoloImage,
        series: &mut Series,
        wall: Timestamp,
        now: Duration,
    ) -> Self {
        let SoloImage { token, is_practice, stored_for, is_race, daily, result } = image;
        let course = match daily {
            Some(day) => Course::daily(DailyTerms::at(day, wall), now),
            None if is_race => Course::Brought,
            None => Course::Fresh,
        };
        let mut solo = Self::start(series, Lineage { token, is_practice, stored_for, course }, now);
        solo.state = result.map_or(State::Playing, State::Over);
        solo.checkpointed = Checkpointed::Yes;
        solo.disconnect(series, now);
        solo
    }
}
