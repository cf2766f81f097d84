//! A solo room in a checkpoint.

use std::time::Duration;

use arcade_protocol::Timestamp;

use super::{Checkpointed, Solo, State};
use crate::DailyWindow;
use crate::checkpoint::v1;
use crate::context::Context;
use crate::room::core::RoomCore;
use crate::room::{CourseSource, GameOrigin};

impl Solo {
    pub(in crate::room) fn image(&mut self) -> v1::Solo {
        if self.checkpointed == Checkpointed::No {
            self.checkpointed = Checkpointed::Tried;
        }
        let GameOrigin { token, is_practice, ref stored_for, course } = self.origin;
        v1::Solo {
            token,
            is_practice,
            stored_for: stored_for.clone(),
            is_race: matches!(course, CourseSource::Race),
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
    pub(in crate::room) fn copy_if_not_checkpointed(&mut self, core: &RoomCore, cx: &mut Context) {
        let is_in_play = matches!(self.state, State::Playing | State::Paused);
        if self.checkpointed != Checkpointed::Yes && is_in_play && self.is_worth_keeping(core) {
            self.store_game(core, true, cx);
            self.origin.stored_for = super::owner(core).cloned();
        }
    }

    pub(in crate::room) fn restore(
        image: v1::Solo,
        core: &mut RoomCore,
        wall: Timestamp,
        now: Duration,
    ) -> Self {
        let v1::Solo { token, is_practice, stored_for, is_race, daily, result } = image;
        let course = match daily {
            Some(day) => CourseSource::daily(DailyWindow::at(day, wall), now),
            None if is_race => CourseSource::Race,
            None => CourseSource::Random,
        };
        let mut solo =
            Self::start(core, GameOrigin { token, is_practice, stored_for, course }, now);
        solo.state = result.map_or(State::Playing, State::Over);
        solo.checkpointed = Checkpointed::Yes;
        solo.disconnect(core, now);
        solo
    }
}
