//! A room with a client on each of two seats. Either can hold the match up for a while.

mod bracket;
mod checkpoint;
mod rating;
mod seating;
mod tournament;

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Command, MatchResult, Occasion, Player, Response, Stage, Tick};

use self::rating::RatingState;
use self::tournament::TournamentMatch;
use super::Reply;
use super::clock::Clock;
use super::core::RoomCore;
use super::member::{Member, PAUSES_PER_MATCH, Presence};
use super::retired::SeatLoss;
use crate::client::Relabel;
use crate::context::Context;
use crate::matchmaking::Seeker;
use crate::{Account, Output};

/// How long a pause lasts, and how long a dropped player has to come back.
const PAUSE_LENGTH: Duration = Duration::from_secs(30);
/// How long a hosted room that has not started waits for a player, such as a host who has gone to
/// send the invite.
const HOST_AWAY_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// How much longer a player who did not come back can still come for the result.
const RESULT_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// The index of the host among the members of a hosted room, and that of their guest.
const HOST: usize = 0;
const GUEST: usize = 1;

enum State {
    /// A seat is free, or a player holds the start up.
    Waiting,
    Playing(Clock),
    /// A player holds the match up.
    Paused,
    Over(Box<MatchResult>),
}

/// One seat's pauses and wishes, in one match.
#[derive(Clone, Copy)]
struct SeatState {
    pauses_left: u8,
    /// When its pause runs out.
    until: Option<Duration>,
    /// The tick at which a rejoin ended its pause, and when that pause would have run out. Until the
    /// next step it can be continued at no cost, as a page that is still hidden asks to.
    interrupted: Option<(Tick, Duration)>,
    wants_restart: bool,
    /// Whether its player has yet to return to a room that was restored.
    is_missing: bool,
}

impl SeatState {
    const NEW: Self = Self {
        pauses_left: PAUSES_PER_MATCH,
        until: None,
        interrupted: None,
        wants_restart: false,
        is_missing: false,
    };

    /// Pauses the match, if this seat does not already and a pause is left.
    fn spend_pause(&mut self, now: Duration) {
        if self.until.is_none() && self.pauses_left > 0 {
            (self.pauses_left, self.until) = (self.pauses_left - 1, Some(now + PAUSE_LENGTH));
        }
    }

    fn release(&mut self) {
        (self.until, self.wants_restart) = (None, false);
    }
}

pub(super) struct Duel {
    /// The player who opened it, if quick match fills it.
    pub(super) seeker: Option<Box<Seeker>>,
    pub(super) rating: RatingState,
    /// While the room is a tournament's.
    pub(super) tournament: Option<Box<TournamentMatch>>,
    state: State,
    /// By seat.
    seats: [SeatState; 2],
    /// Whether any of its matches has been in the list of live matches, with the room's code.
    pub(super) was_listed: bool,
    /// Whether the host has yet to agree to play a new guest.
    awaits_host: bool,
}

impl Duel {
    pub(super) fn new(seeker: Option<Seeker>) -> Self {
        let (rating, seeker) = (RatingState::new(seeker.is_some()), seeker.map(Box::new));
        Self {
            seeker,
            rating,
            tournament: None,
            state: State::Waiting,
            seats: [SeatState::NEW; 2],
            was_listed: false,
            awaits_host: false,
        }
    }

    /// Relabels what it holds of its players outside the room's members, and tells whether there was any.
    pub(super) fn relabel(&mut self, core: &RoomCore, relabel: Relabel) -> bool {
        let mut has_changed = false;
        for account in self.tournament.iter_mut().flat_map(|it| &mut it.due.players) {
            if let Some(new) = relabel(account) {
                (*account, has_changed) = (new.into(), true);
            }
        }
        if core.members.iter().filter_map(|it| relabel(&it.account)).any(|it| it.is_erased) {
            self.seeker.iter_mut().for_each(|seeker| seeker.key = None);
            let closing_message = self.tournament.iter_mut().flat_map(|it| &mut it.closing_message);
            closing_message.for_each(|why| *why = "The match is over.".into());
        }
        has_changed
    }

    pub(super) fn name_replay(core: &mut RoomCore) {
        core.recording.set_names(core.members.iter().map(|it| it.account.label()).collect());
    }

    pub(super) fn is_public(&self) -> bool {
        self.seeker.is_some()
    }

    /// Whether anybody may see this match, live and afterwards.
    pub(super) fn is_listed(&self) -> bool {
        self.is_public() || self.rating.ladder.is_some() || self.tournament.is_some()
    }

    pub(super) fn occasion(&self, core: &RoomCore) -> Occasion {
        match &self.tournament {
            Some(tournament) => Occasion::Tournament(tournament.info()),
            None => Occasion::Duel(self.rating.agreement(core)),
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.state, State::Waiting)
    }

    /// Whether the player on the first seat is its host.
    fn is_hosted(&self) -> bool {
        !self.is_public() && self.tournament.is_none()
    }

    fn awaits_friends(&self) -> bool {
        self.is_waiting() && self.is_hosted()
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

    pub(super) fn players(&self, core: &RoomCore, now: Duration) -> Vec<Player> {
        let player = |(member, seat): (&Member, &SeatState)| Player {
            pauses: seat.pauses_left,
            hold_ms: seat.until.map(|until| until.saturating_sub(now).as_millis() as u32),
            wants_restart: seat.wants_restart
                || (self.awaits_host && member.seats[0] == SeatId::SECOND),
            ..member.player()
        };
        core.members.iter().zip(&self.seats).map(player).collect()
    }

    /// Starts the match that `core` holds.
    fn begin(&mut self, core: &mut RoomCore, now: Duration) {
        for (member, seat) in core.members.iter_mut().zip(&mut self.seats) {
            *seat = SeatState::NEW;
            member.mark_heard(now);
        }
        self.rating.begin(core);
        self.was_listed |= self.is_listed();
        self.state = State::Playing(Clock::start(core, now));
    }

    /// Stops the clock while a player holds the match up, and starts it when none does.
    fn update_clock(&mut self, core: &mut RoomCore, now: Duration) {
        core.mark_changed();
        self.reserve_seats(core);
        let is_full = core.members.iter().filter(|member| !member.has_left()).count() == 2;
        let is_held = self.seats.iter().any(|seat| seat.until.is_some());
        let is_decided = self.tournament.as_ref().is_some_and(|it| it.is_decided());
        match (&self.state, is_held || self.awaits_host || self.rating.answer_deadline.is_some()) {
            (State::Playing(_), true) => {
                self.state = State::Paused;
                core.next_epoch();
            }
            (State::Waiting, false) if is_full && !is_decided => self.begin(core, now),
            (State::Paused, false) => self.state = State::Playing(Clock::start(core, now)),
            _ => {}
        }
    }

    pub(super) fn command(
        &mut self,
        core: &mut RoomCore,
        index: usize,
        command: Command,
        cx: &mut Context,
    ) -> Reply {
        let (is_playing, awaits_friends) = (self.is_under_way(), self.awaits_friends());
        let deadline = self.tournament.as_ref().filter(|_| self.is_waiting()).map(|it| it.deadline);
        let lobby_pause_until = deadline.or(awaits_friends.then_some(cx.now + HOST_AWAY_TIMEOUT));
        let seat = &mut self.seats[index];
        match command {
            Command::Restart | Command::Rate(_) if self.tournament.is_some() => {
                return super::invalid(
                    "A tournament's duels follow by themselves, and are unrated.",
                );
            }
            Command::Rate(_) if core.is_lockstep() => {
                return super::invalid("A duel in lockstep is not rated.");
            }
            Command::Pause if lobby_pause_until.is_some() => {
                seat.until = lobby_pause_until;
                self.update_clock(core, cx.now);
            }
            Command::Pause if is_playing && seat.until.is_none() => {
                let rest = seat.interrupted.take().filter(|&(tick, _)| tick == core.tick());
                seat.until = rest.map(|(_, until)| until).filter(|&until| until > cx.now);
                seat.spend_pause(cx.now);
                self.update_clock(core, cx.now);
            }
            // Going on withdraws a wish to restart.
            Command::Resume if is_playing || lobby_pause_until.is_some() => {
                seat.release();
                self.update_clock(core, cx.now);
            }
            Command::Restart if self.awaits_host && index == HOST => {
                self.awaits_host = false;
                self.update_clock(core, cx.now);
            }
            Command::Restart if !matches!(self.state, State::Waiting) => {
                seat.wants_restart = true;
                self.restart_if_agreed(core, cx);
            }
            Command::Rate(_) if self.seeker.is_some() => {
                return super::invalid("A quick match is rated whenever it can be.");
            }
            Command::Rate(agrees) => {
                self.rating.answer(core, index, agrees);
                if awaits_friends {
                    self.update_clock(core, cx.now);
                }
            }
            _ => {}
        }
        Ok(Some(Response::Done))
    }

    fn restart_if_agreed(&mut self, core: &mut RoomCore, cx: &mut Context) {
        core.mark_changed();
        let is_full = !core.members.iter().any(Member::is_out);
        if is_full && self.seats.iter().all(|seat| seat.wants_restart) {
            core.next_random_match(core.setup().clone(), cx);
            self.begin(core, cx.now);
        }
    }

    pub(super) fn disconnect(&mut self, core: &mut RoomCore, index: usize, now: Duration) {
        let until = now + if self.awaits_friends() { HOST_AWAY_TIMEOUT } else { PAUSE_LENGTH };
        core.members[index].presence = Presence::Away { until };
        self.seats[index].wants_restart = false;
        if self.is_waiting() {
            self.seats[index].until = Some(until);
        } else if self.is_under_way() {
            self.seats[index].spend_pause(now);
        }
        self.update_clock(core, now);
    }

    pub(super) fn reconnect(&mut self, core: &mut RoomCore, index: usize, now: Duration) {
        let seat = &mut self.seats[index];
        seat.interrupted = seat.until.take().map(|until| (core.tick(), until));
        seat.is_missing = false;
        self.update_clock(core, now);
    }

    /// A player stops playing, and forfeits a match that is under way.
    pub(super) fn leave(&mut self, core: &mut RoomCore, index: usize, cx: &mut Context) {
        core.members[index].presence = Presence::Left;
        core.retired.add(core.members[index].token, SeatLoss::GivenUp);
        self.seats[index].release();
        (self.rating.answer_deadline, self.awaits_host) = (None, false);
        if self.is_under_way() && self.seats.iter().any(|seat| seat.is_missing) {
            return self.abandon(core, cx);
        } else if self.is_under_way() {
            core.recording.forfeit(core.members[index].seats[0]);
            self.finish_if_ended(core, cx);
        }
        self.update_clock(core, cx.now);
    }

    /// Ends a room that was restored, with no result. It was the server that went away, and
    /// whoever has not returned may have seen the match end.
    fn abandon(&mut self, core: &mut RoomCore, cx: &mut Context) {
        let why = "The server was interrupted, and your opponent is gone. Nobody loses by that.";
        core.dismiss(why, cx);
        self.tournament = None;
    }

    /// An absent player's time is up.
    fn time_out(&mut self, core: &mut RoomCore, index: usize, cx: &mut Context) {
        let is_waiting = self.is_waiting();
        if let Some(tournament) =
            self.tournament.as_mut().filter(|it| is_waiting && !it.is_decided())
        {
            tournament.give_up(core, cx);
        }
        let has_missed_result = !is_waiting && !core.members[index].is_out();
        self.leave(core, index, cx);
        if has_missed_result && core.members[index].has_left() {
            core.members[index].presence = Presence::TimedOut { until: cx.now + RESULT_TIMEOUT };
        }
    }

    fn finish_if_ended(&mut self, core: &mut RoomCore, cx: &mut Context) {
        if let Some(result) = core.conclude() {
            // Whoever leaves in the countdown has not played.
            self.rating.ladder.take_if(|_| core.tick().0 == 0);
            Self::name_replay(core);
            let players = core.members.iter().map(|member| Account::clone(&member.account));
            let players = SeatId::all().zip(players).collect();
            self.rating.stored =
                core.store_match(&result, players, self.is_listed(), self.rating.ladder, None, cx);
            self.tournament.iter_mut().for_each(|tournament| tournament.count(core, &result, cx));
            self.state = State::Over(Box::new(result));
            self.seats.iter_mut().for_each(SeatState::release);
            self.reserve_seats(core);
        }
    }

    /// When `member` counts as dropped, wherever others would be kept waiting by them.
    fn silent_at(&self, member: &Member) -> Option<Duration> {
        let matters = self.is_under_way() || (self.is_waiting() && !self.awaits_friends());
        member.silent_at().filter(|_| matters)
    }

    pub(super) fn next_wake(&self, core: &RoomCore) -> Option<Duration> {
        let silences = core.members.iter().filter_map(|member| self.silent_at(member));
        let pauses = self.seats.iter().filter_map(|seat| seat.until);
        let absences = core.members.iter().filter_map(Member::expected_until);
        let step = self.clock().map(|clock| clock.next_step(core));
        let others = [step, self.rating.answer_deadline, self.next_duel()].into_iter().flatten();
        silences.chain(pauses).chain(absences).chain(others).min()
    }

    /// Ends absences and pauses, drops silent players, and plays the steps that are due.
    pub(super) fn advance(&mut self, core: &mut RoomCore, cx: &mut Context) {
        let now = cx.now;
        let is_missing = self.seats.map(|seat| seat.is_missing);
        if (is_missing == [true; 2] || (self.is_under_way() && is_missing.contains(&true)))
            && core.members.iter().any(|member| member.is_overdue(now))
        {
            return self.abandon(core, cx);
        }
        self.allow_for_outage(core, now);
        if self.next_duel().is_some_and(|at| at <= now) {
            core.next_random_match(core.setup().clone(), cx);
            self.state = State::Waiting;
            core.members.iter_mut().for_each(|member| member.mark_heard(now));
            self.update_clock(core, now);
        }
        for index in 0..core.members.len() {
            if core.members[index].is_overdue(now) {
                self.time_out(core, index, cx);
            }
        }
        for index in 0..core.members.len() {
            if self.seats[index].until.take_if(|until| *until <= now).is_some() {
                // The connection dropped during this pause, and is still down.
                if self.is_under_way() && core.members[index].connection().is_none() {
                    self.seats[index].spend_pause(now);
                }
                self.update_clock(core, now);
            }
            if self.silent_at(&core.members[index]).is_some_and(|at| at <= now) {
                cx.outputs.extend(core.members[index].connection().map(Output::Close));
                self.disconnect(core, index, now);
            }
        }
        if self.rating.answer_deadline.take_if(|until| *until <= now).is_some() {
            self.update_clock(core, now);
        }
        while let State::Playing(clock) = &mut self.state
            && clock.next_step(core) <= now
        {
            clock.step(core, Vec::new(), cx);
            core.award_achievements(cx);
            self.finish_if_ended(core, cx);
        }
    }
}
