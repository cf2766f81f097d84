//! A duel's room while it holds a match of a tournament.

use std::time::Duration;

use arcade_games::SeatId;

use super::{Duel, State};
use crate::context::Context;
use crate::room::fixture::{DueFixture, Fixture};
use crate::room::member::{Member, Presence};
use crate::room::series::Series;

impl Duel {
    pub(in crate::room) fn of_fixture(
        series: &mut Series,
        due: DueFixture,
        cx: &mut Context,
    ) -> Self {
        let expect = |(seat, account)| Member::expected(account, vec![seat], cx.entropy.token());
        series.members = SeatId::all().zip(due.players.clone()).map(expect).collect();
        series.wins = due.wins.map(u32::from).into();
        let mut duel = Self { fixture: Some(Fixture::new(due, cx.now).into()), ..Self::new(None) };
        duel.reserve_seats(series);
        duel
    }

    pub(in crate::room) fn follow_bracket(
        &mut self,
        series: &mut Series,
        due: &DueFixture,
        cx: &mut Context,
    ) {
        self.allow_for_outage(series, cx.now);
        self.fixture.iter_mut().for_each(|fixture| fixture.report_again(series, due, cx));
        self.reserve_seats(series);
        let is_under_way = self.is_under_way();
        let Some(fixture) = self.fixture.as_mut().filter(|it| it.ending.is_none()) else { return };
        fixture.followed = cx.now;
        fixture.follow(series, due, is_under_way);
        if !is_under_way && !fixture.can_both_come() {
            fixture.give_up(series, cx);
        }
    }

    pub(super) fn allow_for_outage(&mut self, series: &mut Series, now: Duration) {
        if self.fixture.as_mut().is_some_and(|fixture| fixture.allow_for_outage(now)) {
            self.reserve_seats(series);
        }
    }

    /// Between a tournament's duels, keeps the seat of whoever is not here until the deadline.
    pub(super) fn reserve_seats(&mut self, series: &mut Series) {
        let open = self.fixture.as_ref().filter(|it| it.ending.is_none() && !self.is_under_way());
        let Some(until) = open.map(|fixture| fixture.deadline) else { return };
        let is_waiting = self.is_waiting();
        for (member, holds) in series.members.iter_mut().zip(&mut self.holds) {
            if member.connection().is_none() {
                (member.presence, holds.until) =
                    (Presence::Away { until }, is_waiting.then_some(until));
            }
        }
    }

    /// When a tournament's next duel is set up.
    pub(super) fn next_duel(&self) -> Option<Duration> {
        let fixture = self.fixture.as_ref().filter(|fixture| fixture.ending.is_none())?;
        matches!(self.state, State::Over(_)).then_some(fixture.break_until)
    }
}
