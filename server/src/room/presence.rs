//! Coming to a room, dropping out, coming back and leaving.

use std::time::Duration;

use arcade_games::{Seat, Setup};
use arcade_protocol::{End, PlayerKey, Refusal, Token};

use super::member::{Member, PAUSE};
use super::{Context, Kind, Line, Room, Stage, Visitor};
use crate::errand::Deposit;
use crate::output::{ConnectionId, Outbox};

/// How long a solo room waits for a dropped line before the game is stored as cut off.
const SOLO_WAIT: Duration = Duration::from_secs(120);

impl Room {
    pub(crate) fn has_free_seat(&self) -> bool {
        self.stage == Stage::Waiting
    }

    /// Whether somebody waits here, right now, for a quick match of `setup`.
    pub(crate) fn offers_quick(&self, setup: &Setup) -> bool {
        self.kind == Kind::Quick
            && self.has_free_seat()
            && self.setup() == setup
            && self.members.iter().all(|member| member.line.is_some())
    }

    /// Whether this is a solo game of `player` whose line is down.
    pub(crate) fn awaits(&self, player: PlayerKey) -> bool {
        self.owner() == Some(player) && self.members[0].line.is_none()
    }

    pub(crate) fn spectators(&self) -> usize {
        self.spectators.len()
    }

    pub(super) fn member_on(&self, id: ConnectionId) -> Option<usize> {
        self.members.iter().position(|member| member.line.is_some_and(|line| line.id == id))
    }

    /// Gives the free seat to `visitor`, and starts when the room is full.
    pub(crate) fn seat(&mut self, visitor: Visitor, line: Line, cx: &mut Context) {
        self.members.push(Member::new(visitor, line, cx.entropy.token(), cx.now));
        if !self.is_duel() || self.members.len() == Seat::ALL.len() {
            self.begin(cx);
        }
        self.welcome(line, cx.out);
        self.tell_status(cx);
    }

    pub(crate) fn admit_spectator(&mut self, line: Line, cx: &mut Context) {
        self.spectators.push(line);
        self.welcome(line, cx.out);
        self.tell_status_to(line, cx);
    }

    pub(crate) fn is_kept_for(&self, token: Token) -> bool {
        self.members.iter().any(|member| member.token == token && !member.has_left())
    }

    /// Moves the seat with `token` to `line`. Its old line, if still up, no longer counts.
    pub(crate) fn rejoin(&mut self, token: Token, line: Line, cx: &mut Context) {
        let tick = self.tick();
        let Some(member) = self.members.iter_mut().find(|member| member.token == token) else {
            return;
        };
        if let Some(old) = member.line.replace(line) {
            let why = "Your seat was taken back on another connection.";
            cx.out.refuse(old.id, Refusal::RoomClosed(why.into()));
        }
        (member.returns_by, member.hold_until, member.last_heard) = (None, None, cx.now);
        // A seat's token must not carry a ranked game over to the encoding for bots.
        member.visitor.bot |= !line.has_rules;
        member.forget_keys(tick);
        self.settle_holds(cx.now);
        self.welcome(line, cx.out);
        self.tell_status(cx);
    }

    /// The connection is gone, but its player may come back.
    pub(crate) fn drop_line(&mut self, id: ConnectionId, cx: &mut Context) {
        self.spectators.retain(|line| line.id != id);
        let Some(index) = self.member_on(id) else { return };
        let (is_duel, is_under_way) = (self.is_duel(), self.is_under_way());
        let member = &mut self.members[index];
        (member.line, member.wants_restart) = (None, false);
        member.returns_by = Some(cx.now + if is_duel { PAUSE } else { SOLO_WAIT });
        if is_duel && is_under_way {
            member.spend_pause(cx.now);
        }
        self.settle_holds(cx.now);
        self.tell_status(cx);
    }

    /// The connection's player or spectator leaves for good. With `keep`, a solo game is stored.
    pub(crate) fn leave(&mut self, id: ConnectionId, keep: bool, cx: &mut Context) {
        self.spectators.retain(|line| line.id != id);
        if let Some(index) = self.member_on(id) {
            self.give_up_seat(index, keep, cx);
        }
    }

    pub(super) fn give_up_seat(&mut self, index: usize, keep: bool, cx: &mut Context) {
        self.catch_up(cx);
        if keep {
            self.keep_for_later(cx.out);
        }
        let member = &mut self.members[index];
        (member.line, member.returns_by, member.wants_restart) = (None, None, false);
        if self.is_duel() && self.is_under_way() {
            self.recording.end(End::Forfeit(Seat::ALL[index]));
            self.finish(cx);
        }
        self.tell_status(cx);
        if self.members.iter().all(Member::has_left) {
            self.close(&Refusal::RoomClosed("The players have left.".into()), cx.out);
        }
    }

    /// Stores a solo game in progress, to be continued once.
    pub(crate) fn keep_for_later(&self, out: &mut Outbox) {
        let terms = self.terms();
        let is_worth_it = terms.seats.len() == 1 && !terms.demo && self.tick().0 > 0;
        if self.is_under_way()
            && is_worth_it
            && let Some(game) = self.unfinished()
        {
            out.errand(Deposit::CutOff(game));
        }
    }

    /// Ends the room, and tells whoever is still in it why.
    pub(crate) fn close(&mut self, why: &Refusal, out: &mut Outbox) {
        self.lines().for_each(|line| out.refuse(line.id, why.clone()));
        self.stage = Stage::Closed;
    }
}
