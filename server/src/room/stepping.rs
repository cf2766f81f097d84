//! Taking keys, and stepping the match when its ticks are due.

use std::time::Duration;

use arcade_games::Seat;
use arcade_protocol::limits::{HORIZON_SECONDS, KEYS_PER_TICK};
use arcade_protocol::{End, Keys, Refusal, Tick};

use super::member::Member;
use super::{Context, Kind, Room, Stage};
use crate::errand::Deposit;
use crate::output::ConnectionId;

/// A duellist probes every second. After this much silence the line counts as dropped, since TCP
/// itself would take minutes to say so.
const DUEL_SILENCE: Duration = Duration::from_secs(3);

impl Room {
    /// The ticks for which luck is revealed ahead.
    pub(super) fn horizon(&self) -> u32 {
        HORIZON_SECONDS * u32::from(self.terms().ticks_per_second)
    }

    /// The seats whose keys member `index` presses.
    pub(super) fn seats_of(&self, index: usize) -> &'static [Seat] {
        let seats = self.terms().seats;
        if self.is_duel() { &seats[index..=index] } else { seats }
    }

    pub(crate) fn take_keys(&mut self, id: ConnectionId, keys: Keys, cx: &mut Context) {
        let Some(index) = self.member_on(id) else { return };
        self.members[index].last_heard = cx.now;
        if self.stage != Stage::Playing || keys.epoch != self.epoch {
            return;
        }
        // A client stamps the tick after the last that it could show.
        let furthest = self.tick() + self.horizon() + 1;
        let most_waiting = KEYS_PER_TICK * (self.horizon() as usize + 1);
        let seats = self.seats_of(index);
        let member = &mut self.members[index];
        let fault = if keys.events.iter().any(|key| !seats.contains(&key.event.seat)) {
            "are for a seat that is not yours"
        } else if keys.through > furthest || keys.events.iter().any(|key| key.tick > furthest) {
            "are stamped too far ahead"
        } else if member.keys.len() + keys.events.len() > most_waiting {
            "come faster than the game can take them"
        } else {
            member.keys.extend(keys.events);
            member.through = member.through.max(keys.through);
            return self.advance(cx);
        };
        cx.out.refuse(id, Refusal::Invalid(format!("The key events {fault}.")));
    }

    /// Keeps a duellist's probe to answer with the next step. False if it needs an answer now.
    pub(crate) fn carry_probe(&mut self, id: ConnectionId, probe: u8, now: Duration) -> bool {
        let steps_soon = self.is_duel() && self.stage == Stage::Playing && now >= self.schedule.at;
        let Some(index) = self.member_on(id) else { return false };
        let member = &mut self.members[index];
        member.last_heard = now;
        let carries =
            steps_soon && member.probe.is_none() && member.line.is_some_and(|l| l.has_rules);
        if carries {
            member.probe = Some((probe, now));
        }
        carries
    }

    /// When [`Self::advance`] next has something to do.
    pub(crate) fn next_wake(&self) -> Option<Duration> {
        let deadlines =
            self.members.iter().flat_map(|m| [m.hold_until, m.returns_by, self.silent_at(m)]);
        deadlines.chain([self.next_step()]).flatten().min()
    }

    /// When `member`'s line counts as dropped, wherever an opponent would be kept waiting by it.
    fn silent_at(&self, member: &Member) -> Option<Duration> {
        let matters = match self.kind {
            Kind::Solo => false,
            Kind::Hosted => self.is_under_way(),
            Kind::Quick => self.is_under_way() || self.has_free_seat(),
        };
        (matters && member.line?.has_rules).then_some(member.last_heard + DUEL_SILENCE)
    }

    fn next_step(&self) -> Option<Duration> {
        let may_step = if self.is_duel() {
            self.stage == Stage::Playing
        } else {
            self.is_under_way() && self.tick() < self.members[0].through
        };
        may_step.then(|| self.schedule.due(self.tick() + 1))
    }

    /// Does all that is due by now.
    pub(crate) fn advance(&mut self, cx: &mut Context) {
        self.enforce_deadlines(cx);
        while self.next_step().is_some_and(|due| due <= cx.now) {
            self.step(cx);
        }
    }

    /// Plays the ticks that a solo player has been shown and that are not due yet, as with a clock
    /// that runs fast. It precedes whatever ends a round, so that none of them is lost.
    pub(super) fn catch_up(&mut self, cx: &mut Context) {
        while !self.is_duel() && self.next_step().is_some() {
            self.step(cx);
        }
    }

    fn enforce_deadlines(&mut self, cx: &mut Context) {
        let now = cx.now;
        for index in 0..self.members.len() {
            let is_silent = self.silent_at(&self.members[index]).is_some_and(|at| at <= now);
            let member = &mut self.members[index];
            if member.returns_by.is_some_and(|deadline| deadline <= now) {
                self.give_up_seat(index, true, cx);
            } else if member.hold_until.take_if(|until| *until <= now).is_some() {
                self.settle_holds(now);
                self.tell_status(cx);
            } else if let Some(line) = member.line.filter(|_| is_silent) {
                cx.out.close(line.id);
                self.drop_line(line.id, cx);
            }
        }
    }

    fn step(&mut self, cx: &mut Context) {
        let tick = self.tick() + 1;
        let mut keys = Vec::new();
        self.members.iter_mut().for_each(|member| member.take_keys(tick, &mut keys));
        self.recording.step(&keys);
        if self.is_out_of_time(tick, cx.match_length) {
            self.recording.end(End::TimeUp);
        }
        self.tell_step(&keys, cx);
        self.award_achievements(cx);
        if self.recording.replay().end().is_some() {
            self.finish(cx);
            self.tell_status(cx);
        }
    }

    /// Ranked runs and duels over the network earn achievements.
    fn award_achievements(&mut self, cx: &mut Context) {
        if !self.is_duel() && !self.is_ranked() {
            return;
        }
        for (member, seat) in self.members.iter_mut().zip(Seat::ALL) {
            let key = member.visitor.key.filter(|_| !member.visitor.bot);
            let Some((key, line)) = key.zip(member.line) else { continue };
            self.recording.game().earned(seat, &mut |achievement| {
                if !member.earned.contains(&achievement.id) {
                    member.earned.push(achievement.id);
                    cx.out.errand(Deposit::Achievement(line.id, key, achievement.id));
                }
            });
        }
    }

    fn is_out_of_time(&self, tick: Tick, match_length: Duration) -> bool {
        let terms = self.terms();
        !terms.demo
            && u64::from(tick.0 / u32::from(terms.ticks_per_second)) >= match_length.as_secs()
    }
}
