//! A room with a client on each of two seats. Either can hold the match up for a while.

mod image;
mod tournament;

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Command, MatchResult, Occasion, Player, Response, Stage, Tick};

pub(super) use self::image::DuelImage;
use super::Reply;
use super::clock::Clock;
use super::fixture::Fixture;
use super::member::{Member, PAUSES_PER_ROUND, Presence};
use super::series::Series;
use super::wager::Terms;
use crate::client::Relabel;
use crate::context::Context;
use crate::seeker::Seeker;
use crate::{Account, Client, Output};

/// How long a pause lasts, and how long a dropped player has to come back.
const PAUSE: Duration = Duration::from_secs(30);
/// How long a hosted room that has not started waits for a player, such as a host who has gone to
/// send the invite.
const ERRAND: Duration = Duration::from_secs(10 * 60);
/// How much longer a player who did not come back can still come for the result.
const RESULT_KEPT: Duration = Duration::from_secs(5 * 60);

enum State {
    /// A seat is free, or a player holds the start up.
    Waiting,
    Playing(Clock),
    /// A player holds the match up.
    Paused,
    Over(Box<MatchResult>),
}

/// One seat's say over the clock, in one round.
#[derive(Clone, Copy)]
struct Holds {
    pauses_left: u8,
    /// When its pause runs out.
    until: Option<Duration>,
    /// The tick at which a rejoin ended its pause, and when that would have run out. Until play has
    /// gone on, it can be taken up again: a page that is still hidden asks to.
    cut_short: Option<(Tick, Duration)>,
    wants_restart: bool,
    /// Whether its player has yet to return to a room that was brought back.
    is_missing: bool,
}

impl Holds {
    const NEW: Self = Self {
        pauses_left: PAUSES_PER_ROUND,
        until: None,
        cut_short: None,
        wants_restart: false,
        is_missing: false,
    };

    /// Holds the match up, if it does not already and a pause is left.
    fn spend_pause(&mut self, now: Duration) {
        if self.until.is_none() && self.pauses_left > 0 {
            (self.pauses_left, self.until) = (self.pauses_left - 1, Some(now + PAUSE));
        }
    }

    fn release(&mut self) {
        (self.until, self.wants_restart) = (None, false);
    }
}

pub(super) struct Duel {
    /// The player who opened it, if quick match fills it.
    pub(super) seeker: Option<Box<Seeker>>,
    pub(super) terms: Terms,
    /// While the room is a tournament's.
    pub(super) fixture: Option<Box<Fixture>>,
    state: State,
    /// By seat.
    holds: [Holds; 2],
    /// Whether any of its rounds has been in the list of live matches, with the room's code.
    pub(super) was_listed: bool,
}

impl Duel {
    pub(super) fn new(seeker: Option<Seeker>) -> Self {
        let (terms, seeker) = (Terms::new(seeker.is_some()), seeker.map(Box::new));
        Self {
            seeker,
            terms,
            fixture: None,
            state: State::Waiting,
            holds: [Holds::NEW; 2],
            was_listed: false,
        }
    }

    /// Changes what it holds of its players beside their members, and tells whether there was any.
    pub(super) fn relabel(&mut self, series: &Series, relabel: Relabel) -> bool {
        let mut has_changed = false;
        for account in self.fixture.iter_mut().flat_map(|fixture| &mut fixture.due.players) {
            if let Some(new) = relabel(account) {
                (*account, has_changed) = (new.into(), true);
            }
        }
        if series.members.iter().filter_map(|it| relabel(&it.account)).any(|it| it.is_erased) {
            self.seeker.iter_mut().for_each(|seeker| seeker.key = None);
            let ending = self.fixture.iter_mut().flat_map(|fixture| &mut fixture.ending);
            ending.for_each(|why| *why = "The match is over.".into());
        }
        has_changed
    }

    pub(super) fn name_replay(series: &mut Series) {
        series.recording.set_names(series.members.iter().map(|it| it.account.label()).collect());
    }

    pub(super) fn is_public(&self) -> bool {
        self.seeker.is_some()
    }

    /// Whether anybody may see this round, live and afterwards.
    pub(super) fn is_listed(&self) -> bool {
        self.is_public() || self.terms.ladder.is_some() || self.fixture.is_some()
    }

    pub(super) fn occasion(&self, series: &Series) -> Occasion {
        match &self.fixture {
            Some(fixture) => Occasion::Tournament(fixture.billing()),
            None => Occasion::Duel(self.terms.wager(series)),
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.state, State::Waiting)
    }

    fn awaits_friends(&self) -> bool {
        self.is_waiting() && !self.is_public() && self.fixture.is_none()
    }

    pub(super) fn has_free_seat(&self, series: &Series) -> bool {
        let taken = series.members.iter().filter(|member| !member.has_left());
        self.is_waiting() && taken.count() < self.holds.len() && self.fixture.is_none()
    }

    fn is_under_way(&self) -> bool {
        matches!(self.state, State::Playing(_) | State::Paused)
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        if let State::Playing(clock) = self.state { Some(clock) } else { None }
    }

    pub(super) fn stage(&self, now: Duration) -> Stage {
        match &self.state {
            State::Waiting => Stage::Waiting,
            State::Playing(clock) => clock.stage(now),
            State::Paused => Stage::Paused,
            State::Over(result) => Stage::Over(*result.clone()),
        }
    }

    pub(super) fn players(&self, series: &Series, now: Duration) -> Vec<Player> {
        let player = |(member, holds): (&Member, &Holds)| Player {
            pauses: holds.pauses_left,
            hold_ms: holds.until.map(|until| until.saturating_sub(now).as_millis() as u32),
            wants_restart: holds.wants_restart,
            ..member.player()
        };
        series.members.iter().zip(&self.holds).map(player).collect()
    }

    /// Gives `client` the first free seat, if there is one.
    pub(super) fn seat(&mut self, series: &mut Series, client: &Client, cx: &mut Context) {
        let members = &mut series.members;
        let index = members.iter().position(Member::has_left).unwrap_or(members.len());
        let Some(seat) = SeatId::new(index).filter(|_| self.is_waiting()) else { return };
        let mut member = Member::new(client, vec![seat], cx.entropy.token(), cx.now);
        let others = members.iter().filter(|other| !other.has_left());
        member.yield_name(others.filter_map(|other| other.account.name.as_deref()), cx);
        members.splice(index..members.len().min(index + 1), [member]);
        self.holds[index].is_missing = false;
        if !self.is_public() {
            self.terms.greet(series, index, client.speaks_v2, cx.now);
        }
        self.follow_holds(series, cx.now);
    }

    /// Starts the round that `series` holds.
    fn begin(&mut self, series: &mut Series, now: Duration) {
        for (member, holds) in series.members.iter_mut().zip(&mut self.holds) {
            *holds = Holds::NEW;
            member.hear(now);
        }
        self.terms.begin(series);
        self.was_listed |= self.is_listed();
        self.state = State::Playing(Clock::start(series, now));
    }

    /// Stops the clock while a player holds the match up, and starts it when none does.
    fn follow_holds(&mut self, series: &mut Series, now: Duration) {
        series.mark_changed();
        self.reserve_seats(series);
        let is_whole = series.members.iter().filter(|member| !member.has_left()).count() == 2;
        let is_held = self.holds.iter().any(|holds| holds.until.is_some());
        let is_decided = self.fixture.as_ref().is_some_and(|fixture| fixture.ending.is_some());
        match (&self.state, is_held || self.terms.asks_until.is_some()) {
            (State::Playing(_), true) => {
                self.state = State::Paused;
                series.next_epoch();
            }
            (State::Waiting, false) if is_whole && !is_decided => self.begin(series, now),
            (State::Paused, false) => self.state = State::Playing(Clock::start(series, now)),
            _ => {}
        }
    }

    pub(super) fn command(
        &mut self,
        series: &mut Series,
        index: usize,
        command: Command,
        cx: &mut Context,
    ) -> Reply {
        let (is_playing, awaits_friends) = (self.is_under_way(), self.awaits_friends());
        let deadline = self.fixture.as_ref().filter(|_| self.is_waiting()).map(|it| it.deadline);
        let errand = deadline.or(awaits_friends.then_some(cx.now + ERRAND));
        let holds = &mut self.holds[index];
        match command {
            Command::Restart | Command::Rate(_) if self.fixture.is_some() => {
                return super::invalid(
                    "A tournament's duels follow by themselves, and are unrated.",
                );
            }
            Command::Rate(_) if series.is_lockstep() => {
                return super::invalid("A duel in lockstep is not rated.");
            }
            Command::Pause if errand.is_some() => {
                holds.until = errand;
                self.follow_holds(series, cx.now);
            }
            Command::Pause if is_playing && holds.until.is_none() => {
                let rest = holds.cut_short.take().filter(|&(tick, _)| tick == series.tick());
                holds.until = rest.map(|(_, until)| until).filter(|&until| until > cx.now);
                holds.spend_pause(cx.now);
                self.follow_holds(series, cx.now);
            }
            // Going on withdraws a wish to restart.
            Command::Resume if is_playing || errand.is_some() => {
                holds.release();
                self.follow_holds(series, cx.now);
            }
            Command::Restart if !matches!(self.state, State::Waiting) => {
                holds.wants_restart = true;
                self.restart_if_agreed(series, cx);
            }
            Command::Rate(_) if self.seeker.is_some() => {
                return super::invalid("A quick match is rated whenever it can be.");
            }
            Command::Rate(agrees) => {
                self.terms.answer(series, index, agrees);
                if awaits_friends {
                    self.follow_holds(series, cx.now);
                }
            }
            Command::Pace(_) => return super::cannot_change_pace(),
            Command::Save => return super::cannot_save(),
            _ => {}
        }
        Ok(Some(Response::Done))
    }

    fn restart_if_agreed(&mut self, series: &mut Series, cx: &mut Context) {
        series.mark_changed();
        let is_whole = !series.members.iter().any(Member::is_out);
        if is_whole && self.holds.iter().all(|holds| holds.wants_restart) {
            let secret = series.draw_secret(cx);
            series.next_round(series.setup().clone(), secret);
            self.begin(series, cx.now);
        }
    }

    pub(super) fn disconnect(&mut self, series: &mut Series, index: usize, now: Duration) {
        let until = now + if self.awaits_friends() { ERRAND } else { PAUSE };
        series.members[index].presence = Presence::Away { until };
        self.holds[index].wants_restart = false;
        if self.is_waiting() {
            self.holds[index].until = Some(until);
        } else if self.is_under_way() {
            self.holds[index].spend_pause(now);
        }
        self.follow_holds(series, now);
    }

    pub(super) fn reconnect(&mut self, series: &mut Series, index: usize, now: Duration) {
        let holds = &mut self.holds[index];
        holds.cut_short = holds.until.take().map(|until| (series.tick(), until));
        holds.is_missing = false;
        self.follow_holds(series, now);
    }

    /// A player stops playing, and forfeits a match that is under way.
    pub(super) fn leave(&mut self, series: &mut Series, index: usize, cx: &mut Context) {
        series.members[index].presence = Presence::Left;
        self.holds[index].release();
        self.terms.asks_until = None;
        if self.is_under_way() && self.holds.iter().any(|holds| holds.is_missing) {
            return self.abandon(series, cx);
        } else if self.is_under_way() {
            series.recording.forfeit(series.members[index].seats[0]);
            self.finish_if_ended(series, cx);
        }
        self.follow_holds(series, cx.now);
    }

    /// Ends a room that was brought back, with no result. It was the server that went away, and
    /// whoever has not returned may have seen the match end.
    fn abandon(&mut self, series: &mut Series, cx: &mut Context) {
        let why = "The server was interrupted, and your opponent is gone. Nobody loses by that.";
        series.dismiss(why, cx);
        self.fixture = None;
    }

    /// An absent player's time is up.
    fn time_out(&mut self, series: &mut Series, index: usize, cx: &mut Context) {
        let is_waiting = self.is_waiting();
        if let Some(fixture) = self.fixture.as_mut().filter(|it| is_waiting && it.ending.is_none())
        {
            fixture.give_up(series, cx);
        }
        let has_missed_result = !is_waiting && !series.members[index].is_out();
        self.leave(series, index, cx);
        if has_missed_result && series.members[index].has_left() {
            series.members[index].presence = Presence::TimedOut { until: cx.now + RESULT_KEPT };
        }
    }

    fn finish_if_ended(&mut self, series: &mut Series, cx: &mut Context) {
        if let Some(result) = series.conclude() {
            // Whoever leaves in the countdown has not played.
            self.terms.ladder.take_if(|_| series.tick().0 == 0);
            Self::name_replay(series);
            let players = series.members.iter().map(|member| Account::clone(&member.account));
            let players = SeatId::all().zip(players).collect();
            self.terms.stored =
                series.store_match(&result, players, self.is_listed(), self.terms.ladder, cx);
            self.fixture.iter_mut().for_each(|fixture| fixture.count(series, &result, cx));
            self.state = State::Over(Box::new(result));
            self.holds.iter_mut().for_each(Holds::release);
            self.reserve_seats(series);
        }
    }

    /// When `member` counts as dropped, wherever others would be kept waiting by them.
    fn silent_at(&self, member: &Member) -> Option<Duration> {
        let matters = self.is_under_way() || (self.is_waiting() && !self.awaits_friends());
        member.silent_at().filter(|_| matters)
    }

    pub(super) fn next_wake(&self, series: &Series) -> Option<Duration> {
        let silences = series.members.iter().filter_map(|member| self.silent_at(member));
        let pauses = self.holds.iter().filter_map(|holds| holds.until);
        let absences = series.members.iter().filter_map(Member::expected_until);
        let step = self.clock().map(|clock| clock.next_step(series));
        let others = [step, self.terms.asks_until, self.next_duel()].into_iter().flatten();
        silences.chain(pauses).chain(absences).chain(others).min()
    }

    /// Ends absences and pauses, drops silent players, and plays the steps that are due.
    pub(super) fn advance(&mut self, series: &mut Series, cx: &mut Context) {
        let now = cx.now;
        let is_missing = self.holds.map(|holds| holds.is_missing);
        if (is_missing == [true; 2] || (self.is_under_way() && is_missing.contains(&true)))
            && series.members.iter().any(|member| member.is_overdue(now))
        {
            return self.abandon(series, cx);
        }
        self.allow_for_outage(series, now);
        if self.next_duel().is_some_and(|at| at <= now) {
            series.next_round(series.setup().clone(), cx.entropy.draw());
            self.state = State::Waiting;
            series.members.iter_mut().for_each(|member| member.hear(now));
            self.follow_holds(series, now);
        }
        for index in 0..series.members.len() {
            if series.members[index].is_overdue(now) {
                self.time_out(series, index, cx);
            }
        }
        for index in 0..series.members.len() {
            if self.holds[index].until.take_if(|until| *until <= now).is_some() {
                // The line dropped during this pause, and is still down.
                if self.is_under_way() && series.members[index].connection().is_none() {
                    self.holds[index].spend_pause(now);
                }
                self.follow_holds(series, now);
            }
            if self.silent_at(&series.members[index]).is_some_and(|at| at <= now) {
                cx.outputs.extend(series.members[index].connection().map(Output::Close));
                self.disconnect(series, index, now);
            }
        }
        if self.terms.asks_until.take_if(|until| *until <= now).is_some() {
            self.follow_holds(series, now);
        }
        while let State::Playing(clock) = &mut self.state
            && clock.next_step(series) <= now
        {
            clock.step(series, Vec::new(), cx);
            series.award_achievements(cx);
            self.finish_if_ended(series, cx);
        }
    }
}
