//! A solo room in a checkpoint.

use std::time::Duration;

use arcade_protocol::v2::{Day, MatchResult};
use arcade_protocol::{Timestamp, Token};
use serde::{Deserialize, Serialize};

use super::{Solo, State};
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
    pub(in crate::room) fn image(&self) -> SoloImage {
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
        solo.disconnect(series, now);
        solo
    }
}
