//! A room with a lobby. People come and go at any time, and nobody's absence stops the others.
//!
//! Its members stand in the order in which they came, and one who leaves is taken off the list.

mod checkpoint;
mod seat;
mod seating;
mod team;

use std::sync::Arc;
use std::time::Duration;

use arcade_games::{SeatId, Setup};
use arcade_protocol::limits::RESTORED_PARTY_COUNTDOWN_SECONDS;
use arcade_protocol::{
    Lobby, LobbyCall, MatchResult, Player, PlayerKey, Refusal, Response, SEATS_PER_CLIENT,
    ServerMessage, Stage, Token,
};

use self::seat::{Occupant, Seat};
use self::seating::Seating;
use super::clock::Clock;
use super::core::RoomCore;
use super::member::{Member, Presence};
use super::retired::SeatLoss;
use super::{Reply, invalid};
use crate::client::Relabel;
use crate::context::Context;
use crate::{Client, Output};

/// How long a dropped player's seat is kept.
const SEAT_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// The same in the lobby of a public party, where strangers want it.
const PUBLIC_SEAT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a dropped host stays the host: enough for a reload, or to send the link from a phone.
const HOST_TIMEOUT: Duration = Duration::from_secs(45);
/// How long a public party waits for more people, once somebody is ready.
const PUBLIC_WAIT: Duration = Duration::from_secs(10);
/// The countdown of a match that was restored, once one of its players is back, and once all are.
const FIRST_BACK_COUNTDOWN: Duration = Duration::from_secs(RESTORED_PARTY_COUNTDOWN_SECONDS);
const ALL_BACK_COUNTDOWN: Duration = Duration::from_secs(3);
/// The removed players that a room keeps out. It forgets the earliest.
const MAX_REMOVED_KEYS: usize = 64;

enum State {
    /// With the result of the last match.
    Lobby(Option<Box<MatchResult>>),
    Playing(Clock),
}

pub(super) struct Party {
    /// Whether quick match fills it. It then has no host, and starts by itself.
    pub(super) is_public: bool,
    state: State,
    /// What the next match will be.
    setup: Setup,
    seats: Seating,
    starts_at: Option<Duration>,
    removed: Vec<PlayerKey>,
    /// A host who is away, and until when they stay the host.
    absent_host: Option<(Token, Duration)>,
    /// Whether the member who opened the room is still in it, and so is the first.
    has_opener: bool,
    /// Whether a computer player or a bot has been in this match, or in the last one.
    has_had_bot: bool,
}

impl Party {
    pub(super) fn new(core: &RoomCore, is_public: bool) -> Self {
        let (seats, starts_at, removed, absent_host) = Default::default();
        let (state, setup) = (State::Lobby(None), core.setup().clone());
        Self {
            is_public,
            state,
            setup,
            seats,
            starts_at,
            removed,
            absent_host,
            has_opener: true,
            has_had_bot: false,
        }
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        if let State::Playing(clock) = self.state { Some(clock) } else { None }
    }

    pub(super) fn has_free_seat(&self) -> bool {
        self.seats.all(|seat| seat.is_empty() || seat.is_computer()).next().is_some()
    }

    pub(super) fn name_on(&self, seat: SeatId) -> Option<&str> {
        self.seats[seat].name.as_deref()
    }

    pub(super) fn has_removed(&self, key: PlayerKey) -> bool {
        self.removed.contains(&key)
    }

    /// Whoever opened the room, or else the person who has been in it longest. Those who have been
    /// away for a while are passed over.
    fn host(&self, core: &RoomCore) -> Option<usize> {
        let kept = self.absent_host.map(|(token, _)| token);
        let is_present =
            |(_, it): &(usize, &Member)| it.connection().is_some() || Some(it.token) == kept;
        let present = core.members.iter().enumerate().filter(is_present);
        let is_other_bot = |&(index, member): &(usize, &Member)| {
            member.account.bot && !(index == 0 && self.has_opener)
        };
        present.min_by_key(is_other_bot).map(|(index, _)| index).filter(|_| !self.is_public)
    }

    pub(super) fn stage(&self, now: Duration) -> Stage {
        match &self.state {
            State::Lobby(None) => Stage::Waiting,
            State::Lobby(Some(result)) => Stage::Over(*result.clone()),
            State::Playing(clock) => clock.stage(now),
        }
    }

    pub(super) fn players(&self, core: &RoomCore) -> Vec<Player> {
        self.seats.players(core)
    }

    pub(super) fn lobby(&self, core: &RoomCore, now: Duration) -> Lobby {
        let hosts = self.host(core).map_or(&[][..], |index| &core.members[index].seats);
        // A host says that they are ready by starting.
        let is_ready = |seat: &SeatId| {
            self.seats[*seat].is_ready || (self.clock().is_none() && hosts.contains(seat))
        };
        Lobby {
            setup: self.setup.clone(),
            host: hosts.first().copied(),
            ready: SeatId::all().filter(is_ready).collect(),
            computers: self.seats.all(Seat::is_computer).collect(),
            starts_in_ms: self.starts_at.map(|at| at.saturating_sub(now).as_millis() as u32),
        }
    }

    /// Gives `client` a seat, if one is free. Only a person in a friend's lobby must say that they
    /// are ready.
    pub(super) fn seat(&mut self, core: &mut RoomCore, client: &Client, cx: &mut Context) {
        let former = client.account.name.as_ref().and_then(|name| self.seats.left_by(name, cx));
        let Some(seat) = former.or(self.seats.free(core)) else { return };
        let mut member = Member::new(client, Vec::new(), cx.entropy.token(), cx.now);
        member.drop_name_if_taken(self.seats.names(Some(seat)), cx);
        let (name, nickname_id) = (member.account.name.clone(), member.account.nickname_id);
        core.members.push(member);
        self.give(core, core.members.len() - 1, seat, name);
        self.seats[seat].is_ready = client.account.bot || self.is_public || self.clock().is_some();
        self.seats[seat].nickname_id = nickname_id;
        self.update_countdown(core, cx.now);
    }

    pub(super) fn reconnect(&mut self, core: &mut RoomCore, index: usize, now: Duration) {
        core.members[index].seats.iter().for_each(|&seat| self.seats[seat].is_missing = false);
        self.update_countdown(core, now);
    }

    pub(super) fn replace_token(&mut self, old: Token, new: Token) {
        self.absent_host.iter_mut().filter(|it| it.0 == old).for_each(|it| it.0 = new);
    }

    /// Tells whether any seat has changed.
    pub(super) fn relabel(&mut self, relabel: Relabel) -> bool {
        self.seats.iter_mut().fold(false, |has_changed, seat| seat.relabel(relabel) | has_changed)
    }

    pub(super) fn name_replay(&self, core: &mut RoomCore) {
        core.recording.set_names(SeatId::all().map(|it| self.seats[it].label(it)).collect());
    }

    /// Gives `seat` to the member at `index`. It is not ready yet.
    fn give(&mut self, core: &mut RoomCore, index: usize, seat: SeatId, name: Option<String>) {
        let is_bot = core.members[index].account.bot;
        let name = name.or_else(|| self.seats.bot_name().filter(|_| is_bot));
        self.seats[seat].fill(Occupant::Member, name, is_bot);
        core.wins[seat.index()] = 0;
        core.members[index].seats.push(seat);
    }

    fn set_ready(&mut self, member: &Member, is_ready: bool) {
        // Once in a match, the way out is to leave.
        if is_ready || self.clock().is_none() {
            member.seats.iter().for_each(|&seat| self.seats[seat].is_ready = is_ready);
        }
    }

    /// A public party counts down while somebody in its lobby is ready, and a match that was brought
    /// back does as its players return.
    fn update_countdown(&mut self, core: &mut RoomCore, now: Duration) {
        core.mark_changed();
        let present = core.members.iter().filter_map(Member::connection).count();
        if let (State::Playing(clock), 1..) = (&mut self.state, present) {
            let are_all_back = present == core.members.len();
            let countdown = if are_all_back { ALL_BACK_COUNTDOWN } else { FIRST_BACK_COUNTDOWN };
            clock.shorten_countdown(countdown, core, now);
        }
        let is_wanted = self.seats.present(core).any(|seat| self.seats[seat].is_ready);
        let counts = self.is_public && self.clock().is_none() && is_wanted && present > 0;
        self.starts_at = counts.then(|| self.starts_at.unwrap_or(now + PUBLIC_WAIT));
    }

    pub(super) fn call(
        &mut self,
        core: &mut RoomCore,
        index: usize,
        call: LobbyCall,
        nickname_id: Option<i64>,
        cx: &mut Context,
    ) -> Result<Response, Refusal> {
        let (member, is_playing) = (&core.members[index], self.clock().is_some());
        let (token, own, full) = (member.token, member.seats.clone(), Refusal::RoomFull(core.code));
        if matches!(call, LobbyCall::Start | LobbyCall::StartAll | LobbyCall::Ready(true)) {
            cx.admit_match(member.peer)?;
        }
        match call {
            LobbyCall::Move { .. }
            | LobbyCall::Configure(_)
            | LobbyCall::Start
            | LobbyCall::StartAll
                if is_playing =>
            {
                return invalid("That must wait until the match is over.");
            }
            LobbyCall::Name { seat, .. } | LobbyCall::Move { from: seat, .. }
                if !own.contains(&seat) =>
            {
                return invalid("That seat is not yours.");
            }
            LobbyCall::Ready(is_ready) => self.set_ready(member, is_ready),
            LobbyCall::Name { seat, nickname }
                if self.seats.names(Some(seat)).any(|it| (cx.config.are_alike)(it, &nickname))
                    || (is_playing && self.seats.left_by(&nickname, cx).is_some()) =>
            {
                return Err(Refusal::Nickname("Somebody in this party has that nickname.".into()));
            }
            LobbyCall::Name { seat, nickname } => {
                // A player whose program has crashed finds their seat again by this name.
                if seat == own[0] {
                    Arc::make_mut(&mut core.members[index].account).name = Some(nickname.clone());
                }
                (self.seats[seat].name, self.seats[seat].nickname_id) =
                    (Some(nickname), nickname_id);
            }
            LobbyCall::Move { to, .. }
                if core.member_at(to).is_some_and(|other| other != index) =>
            {
                return invalid("Somebody else has that seat.");
            }
            LobbyCall::Move { from, to } => self.seats.swap(core, from, to),
            LobbyCall::AddPlayer if own.len() >= SEATS_PER_CLIENT => {
                return invalid(&format!("At most {SEATS_PER_CLIENT} can share a keyboard."));
            }
            LobbyCall::AddPlayer => {
                let seat = self.seats.free(core).ok_or(full)?;
                self.give(core, index, seat, None);
                self.seats[seat].is_ready = self.seats[own[0]].is_ready;
            }
            LobbyCall::Remove(seat) if seat == own[0] => return invalid("Leave the room instead."),
            LobbyCall::Remove(seat) if own.contains(&seat) => {
                core.members[index].seats.retain(|other| *other != seat);
                self.seats[seat].vacate();
            }
            _ if self.host(core) != Some(index) => return only_the_host(),
            LobbyCall::Remove(seat) => self.remove(core, index, seat, cx),
            LobbyCall::AddComputer => {
                self.seats.add_computer(core, cx).then_some(()).ok_or(full)?
            }
            LobbyCall::Configure(setup) if setup.rules() != self.setup.rules() => {
                return invalid("A room keeps its game. Open a new one for another.");
            }
            LobbyCall::Configure(setup) => {
                setup.spec().map_err(|error| Refusal::Invalid(error.to_string()))?;
                self.setup = setup;
            }
            LobbyCall::Start | LobbyCall::StartAll => {
                let plays = |seat: &SeatId| {
                    call == LobbyCall::StartAll || self.seats[*seat].is_ready || own.contains(seat)
                };
                let seats: Vec<SeatId> = self.seats.present(core).filter(plays).collect();
                if seats.len() < 2 {
                    return invalid("A party needs two who are ready. Wait, or add a computer.");
                }
                SeatId::all().for_each(|seat| self.seats[seat].is_ready = seats.contains(&seat));
                self.begin(core, cx);
            }
        }
        self.update_countdown(core, cx.now);
        let member = core.members.iter().find(|member| member.token == token);
        Ok(Response::Seats(member.map(|member| member.seats.to_vec()).unwrap_or_default()))
    }

    /// Removes a computer player, or a member with all who share their keyboard.
    fn remove(&mut self, core: &mut RoomCore, host: usize, seat: SeatId, cx: &mut Context) {
        let Some(index) = core.member_at(seat) else { return self.seats[seat].vacate() };
        let (member, own_key) = (&core.members[index], core.members[host].account.key());
        cx.refuse(member.connection(), super::removed());
        // A family shares a key, and the host must not lock themselves out. Removing somebody who
        // is away only frees their seat.
        let key = member.connection().and(member.account.key());
        self.removed.extend(key.filter(|&key| Some(key) != own_key));
        self.removed.drain(..self.removed.len().saturating_sub(MAX_REMOVED_KEYS));
        let token = member.token;
        self.leave(core, index, cx.now);
        core.retired.add(token, SeatLoss::Freed);
    }

    /// A public party's seats are for those who play.
    fn remove_idle(&mut self, core: &mut RoomCore, cx: &mut Context) {
        for index in (0..core.members.len()).rev() {
            let member = &core.members[index];
            if self.is_public && !self.seats[member.seats[0]].is_ready {
                let why = "You were not ready for a long time, so your seat went to others.";
                cx.refuse(member.connection(), Refusal::RoomClosed(why.into()));
                self.leave(core, index, cx.now);
            }
        }
    }

    fn begin(&mut self, core: &mut RoomCore, cx: &mut Context) {
        core.next_random_match(self.setup.clone(), cx);
        self.seats.iter_mut().for_each(Seat::begin_match);
        self.has_had_bot = self.seats.has_bot_in_play(core);
        self.state = State::Playing(Clock::start(core, cx.now));
    }

    /// Ends the match with no result.
    fn cancel(&mut self, core: &mut RoomCore, cx: &mut Context) {
        core.next_random_match(self.setup.clone(), cx);
        self.finish(core, None, cx.now);
    }

    /// Brings everybody back to the lobby, where they must say again that they are ready.
    fn finish(&mut self, core: &mut RoomCore, result: Option<MatchResult>, now: Duration) {
        self.state = State::Lobby(result.map(Box::new));
        core.next_epoch();
        for seat in self.seats.iter_mut() {
            seat.is_ready = seat.is_computer();
            if self.is_public && seat.is_computer() {
                seat.vacate();
            }
        }
        for member in &mut core.members {
            if let Presence::Away { until } = &mut member.presence {
                *until = (*until).min(now + self.seat_timeout());
            }
        }
    }

    fn seat_timeout(&self) -> Duration {
        if self.is_public && self.clock().is_none() { PUBLIC_SEAT_TIMEOUT } else { SEAT_TIMEOUT }
    }

    /// The host cancels the match, if one is being played.
    pub(super) fn restart(&mut self, core: &mut RoomCore, index: usize, cx: &mut Context) -> Reply {
        if self.host(core) != Some(index) {
            return only_the_host();
        }
        if self.clock().is_some() {
            self.cancel(core, cx);
        }
        Ok(Some(Response::Done))
    }

    /// In a match the player's snakes run on unsteered, and keep their points.
    pub(super) fn disconnect(&mut self, core: &mut RoomCore, index: usize, now: Duration) {
        if self.host(core) == Some(index) {
            self.absent_host = Some((core.members[index].token, now + HOST_TIMEOUT));
        }
        core.members[index].presence = Presence::Away { until: now + self.seat_timeout() };
        self.set_ready(&core.members[index], false);
        self.update_countdown(core, now);
    }

    pub(super) fn leave(&mut self, core: &mut RoomCore, index: usize, now: Duration) {
        let Member { seats, token, .. } = core.members.remove(index);
        seats.into_iter().for_each(|seat| self.seats[seat].vacate());
        core.retired.add(token, SeatLoss::GivenUp);
        self.has_opener &= index > 0;
        self.update_countdown(core, now);
    }

    pub(super) fn next_wake(&self, core: &RoomCore) -> Option<Duration> {
        let members = core.members.iter().flat_map(|m| m.silent_at().or(m.expected_until()));
        let step = self.clock().map(|clock| clock.next_step(core));
        members.chain(self.starts_at).chain(self.absent_host.map(|it| it.1)).chain(step).min()
    }

    /// Ends absences, drops silent players, starts a public party and plays the steps that are due.
    pub(super) fn advance(&mut self, core: &mut RoomCore, cx: &mut Context) {
        let now = cx.now;
        for index in (0..core.members.len()).rev() {
            if core.members[index].is_overdue(now) {
                self.leave(core, index, now);
            } else if core.members[index].silent_at().is_some_and(|at| at <= now) {
                cx.outputs.extend(core.members[index].connection().map(Output::Close));
                self.disconnect(core, index, now);
            }
        }
        if self.absent_host.take_if(|(_, until)| *until <= now).is_some() {
            core.mark_changed();
        }
        if self.starts_at.is_some_and(|at| at <= now) {
            // A restored lobby keeps its players ready while they come back.
            for member in core.members.iter().filter(|member| member.connection().is_none()) {
                self.set_ready(member, false);
            }
            if self.seats.all(|seat| seat.is_ready || seat.is_empty()).count() < 2 {
                self.remove_idle(core, cx);
            }
            self.starts_at = None;
            while self.seats.add_computer(core, cx) {}
            self.begin(core, cx);
        }
        while let State::Playing(clock) = &mut self.state
            && clock.next_step(core) <= now
            && !core.members.is_empty()
        {
            if clock.waits_for_team(core, cx) {
                break;
            }
            let inputs = self.seats.take_inputs(core);
            clock.step(core, inputs, cx);
            self.follow_team(core, cx);
            // In a co-op game nobody wins by the others' absence.
            if core.has_ended() && !core.spec().is_coop && !self.seats.is_result_valid() {
                let why = "The others did not return after the server was interrupted, so that match has no result.";
                cx.send(core.recipients().map(|to| to.id), || ServerMessage::Warning(why.into()));
                self.cancel(core, cx);
            } else if let Some(result) = core.conclude() {
                self.store(&result, core, cx);
                self.remove_idle(core, cx);
                self.finish(core, Some(result), now);
            }
        }
    }
}

fn only_the_host<T>() -> Result<T, Refusal> {
    invalid("Only a party's host can do that.")
}
