//! Lag compensation between teammates.
//!
//! Each client says 30 times a second how far it has shown the game, and a step waits for that. So a
//! key that a lost packet has held up still applies on its own tick. Nobody's screen stops meanwhile,
//! since all of them predict.
//!
//! That leaves the hits which a player's screen did not show, because it lacked a friend's keys. The
//! room plays the game again as that screen did, and forgives them. A client can claim to have known
//! less than it did, but only by as long as the room keeps states for.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::team::Presence;
use arcade_games::{Input, Key, SeatId};
use arcade_protocol::{Inputs, Schedule, Shown, Tick};

use super::Room;
use super::core::RoomCore;
use super::lag_compensation::Baseline;
use super::member::Member;
use crate::ConnectionId;
use crate::context::Context;

/// A player who is further behind is not waited for, until they have caught up. It covers a lost
/// packet that TCP sends again after its time-out.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// The room keeps a state of each of the last so many quarters of a second.
const KEPT_STATES: usize = 4;

/// Recent states of a co-op game, the oldest first.
pub(super) type History = VecDeque<Baseline>;

impl Room {
    pub(crate) fn take_shown(&mut self, id: ConnectionId, shown: Shown, cx: &mut Context) {
        let Shown { epoch, tick, .. } = shown;
        let Some(index) = self.core.member_on(id).filter(|_| self.core.spec().is_coop) else {
            return;
        };
        let queue = &self.core.members[index].inputs;
        let is_news = queue.shown.back().is_none_or(|last| last.tick < tick);
        self.take_inputs(id, Inputs { epoch, through: tick, events: Vec::new() }, cx);
        let (played, queue) = (self.core.tick(), &mut self.core.members[index].inputs);
        while queue.shown.pop_front_if(|it| it.tick < played).is_some() {}
        // The queue has checked the epoch, and that the tick is within the horizon.
        if is_news && epoch == self.core.epoch && queue.through >= tick {
            queue.shown.push_back(shown);
        }
    }
}

impl RoomCore {
    /// Whether the next step must wait for somebody's keys. It takes `wait` from their budgets.
    pub(super) fn waits_for_team(
        &mut self,
        schedule: Schedule,
        wait: Duration,
        now: Duration,
    ) -> bool {
        let (tick, Some(team)) = (self.tick() + 1, self.recording.game().team()) else {
            return false;
        };
        let plays = |&seat: &SeatId| team.member(seat).presence == Presence::Playing;
        let is_awaited = |it: &&mut Member| {
            let is_behind = it.inputs.through < tick
                && now < schedule.due(it.inputs.through + 1) + LONGEST_WAIT;
            is_behind && it.recipient().is_some_and(|to| to.has_rules) && it.seats.iter().any(plays)
        };
        self.members
            .iter_mut()
            .filter(is_awaited)
            .filter_map(|it| it.grace.spend(wait, now).then_some(()))
            .count()
            > 0
    }

    /// The room's inputs that forgive the hits of the last step which their players did not see.
    pub(super) fn forgive_unseen_hits(&mut self) -> Vec<Input> {
        let (tick, game) = (self.tick(), self.recording.game());
        if self.history.back().is_none_or(|last| tick.since(last.0) >= self.rate() / 4) {
            self.history.drain(..(self.history.len() + 1).saturating_sub(KEPT_STATES));
            self.history.push_back(Baseline(tick, game.clone()));
        }
        let Some(team) = game.team() else { return Vec::new() };
        let is_unseen = |&seat: &SeatId| {
            let strikes = self
                .member_at(seat)
                .and_then(|it| self.strikes_shown(&self.members[it], seat, tick));
            strikes.is_some_and(|shown| shown < team.member(seat).strikes)
        };
        let struck = SeatId::all().filter(|&seat| team.member(seat).damage > 0);
        struck.filter(is_unseen).map(|seat| Input::press(seat, Key::Wait)).collect()
    }

    /// How often `seat` had been struck on the screen of `member`, when that showed `tick`.
    fn strikes_shown(&self, member: &Member, seat: SeatId, tick: Tick) -> Option<u16> {
        let known = member.inputs.shown.iter().find(|it| it.tick >= tick)?.confirmed;
        let baseline = self.history.iter().rfind(|it| it.0 <= known).or(self.history.front())?;
        Some(baseline.foreseen(&self.recording, &member.seats, known).team()?.member(seat).strikes)
    }
}
