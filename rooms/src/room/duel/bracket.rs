//! A duel's room while it holds a match of a tournament.

use std::time::Duration;

use arcade_games::SeatId;

use super::tournament::TournamentMatch;
use super::{Duel, State};
use crate::DueMatch;
use crate::context::Context;
use crate::room::core::RoomCore;
use crate::room::member::{Member, Presence};

impl Duel {
    pub(in crate::room) fn for_tournament(
        core: &mut RoomCore,
        due: DueMatch,
        cx: &mut Context,
    ) -> Self {
        let expect = |(seat, account)| Member::expected(account, vec![seat], cx.entropy.token());
        core.members = SeatId::all().zip(due.players.clone()).map(expect).collect();
        core.wins = due.wins.map(u32::from).into();
        let mut duel =
            Self { tournament: Some(TournamentMatch::new(due, cx.now).into()), ..Self::new(None) };
        duel.reserve_seats(core);
        duel
    }

    pub(in crate::room) fn sync_with_bracket(
        &mut self,
        core: &mut RoomCore,
        due: &DueMatch,
        cx: &mut Context,
    ) {
        self.allow_for_outage(core, cx.now);
        self.tournament.iter_mut().for_each(|tournament| tournament.report_again(core, due, cx));
        self.reserve_seats(core);
        let is_under_way = self.is_under_way();
        let Some(tournament) = self.tournament.as_mut().filter(|it| !it.is_decided()) else {
            return;
        };
        tournament.last_synced = cx.now;
        tournament.follow(core, due, is_under_way);
        if !is_under_way && !tournament.can_both_come() {
            tournament.give_up(core, cx);
        }
    }

    pub(super) fn allow_for_outage(&mut self, core: &mut RoomCore, now: Duration) {
        if self.tournament.as_mut().is_some_and(|tournament| tournament.allow_for_outage(now)) {
            self.reserve_seats(core);
        }
    }

    /// Between a tournament's duels, keeps the seat of whoever is not here until the deadline.
    pub(super) fn reserve_seats(&mut self, core: &mut RoomCore) {
        let open = self.tournament.as_ref().filter(|it| !it.is_decided() && !self.is_under_way());
        let Some(until) = open.map(|tournament| tournament.deadline) else { return };
        let is_waiting = self.is_waiting();
        for (member, seat) in core.members.iter_mut().zip(&mut self.seats) {
            if member.connection().is_none() {
                (member.presence, seat.until) =
                    (Presence::Away { until }, is_waiting.then_some(until));
            }
        }
    }

    /// When a tournament's next duel is set up.
    pub(super) fn next_duel(&self) -> Option<Duration> {
        let tournament = self.tournament.as_ref().filter(|it| !it.is_decided())?;
        matches!(self.state, State::Over(_)).then_some(tournament.break_until)
    }
}
