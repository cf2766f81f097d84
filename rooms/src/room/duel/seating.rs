//! Who may take a seat in a duel. In a hosted room the guest's seat can change hands.

use arcade_games::SeatId;
use arcade_protocol::{Refusal, Response};

use super::{Duel, GUEST, HOST, SeatState, State};
use crate::Client;
use crate::context::Context;
use crate::room::core::RoomCore;
use crate::room::invalid;
use crate::room::member::{Member, Presence};
use crate::room::retired::SeatLoss;

impl Duel {
    pub(in crate::room) fn has_free_seat(&self, core: &RoomCore) -> bool {
        let taken = core.members.iter().filter(|member| !member.is_out());
        match self.state {
            State::Waiting => taken.count() < self.seats.len() && self.tournament.is_none(),
            State::Over(_) => self.is_hosted() && taken.map(|it| it.seats[0]).eq([SeatId::FIRST]),
            State::Playing(_) | State::Paused => false,
        }
    }

    /// Whether its two players will play no further match here.
    pub(in crate::room) fn cannot_go_on(&self, core: &RoomCore) -> bool {
        core.members.iter().any(Member::is_out)
            || self.tournament.as_ref().is_some_and(|it| it.is_decided())
    }

    /// Gives `client` the first free seat, if there is one.
    pub(in crate::room) fn seat(&mut self, core: &mut RoomCore, client: &Client, cx: &mut Context) {
        let index = core.members.iter().position(Member::is_out).unwrap_or(core.members.len());
        let Some(seat) = SeatId::new(index).filter(|_| self.has_free_seat(core)) else { return };
        // The host may be looking at the result, and strangers may have read the code in the list.
        let must_ask = !self.is_waiting() || (self.is_hosted() && self.was_listed);
        self.awaits_host = must_ask && index == GUEST && !core.members[HOST].account.bot;
        self.wait_again(core, cx);
        let members = &mut core.members;
        let mut member = Member::new(client, vec![seat], cx.entropy.token(), cx.now);
        let others = members.iter().filter(|other| !other.is_out());
        member.drop_name_if_taken(others.filter_map(|other| other.account.name.as_deref()), cx);
        let former = members.splice(index..members.len().min(index + 1), [member]).next();
        if former.is_some_and(|former| !former.account.is_same_player(&client.account)) {
            core.wins.fill(0);
        }
        self.seats[index].is_missing = false;
        if !self.is_public() {
            self.rating.ask_guest(core, index, cx.now);
        }
        self.update_clock(core, cx.now);
    }

    /// The member at `index` frees `seat`, and the room waits for a friend as a new one does.
    pub(in crate::room) fn free_seat(
        &mut self,
        core: &mut RoomCore,
        index: usize,
        seat: SeatId,
        cx: &mut Context,
    ) -> Result<Response, Refusal> {
        if !self.is_hosted() || index != HOST {
            return invalid("Only a duel's host can do that.");
        } else if seat != SeatId::SECOND {
            return invalid("You can free only your guest's seat.");
        } else if self.is_under_way() {
            return invalid("That must wait until the match is over.");
        }
        if let Some(guest) = core.members.get(GUEST) {
            let token = guest.token;
            cx.refuse(guest.connection(), SeatLoss::Freed.refusal());
            self.leave(core, GUEST, cx);
            core.retired.add(token, SeatLoss::Freed);
            core.members.truncate(GUEST);
            core.wins.fill(0);
            self.wait_again(core, cx);
        }
        Ok(Response::Seats(vec![SeatId::FIRST]))
    }

    /// Puts a result away, and sets up a match that has yet to start.
    fn wait_again(&mut self, core: &mut RoomCore, cx: &mut Context) {
        if self.is_waiting() {
            return;
        }
        core.next_random_match(core.setup().clone(), cx);
        (self.state, self.seats) = (State::Waiting, [SeatState::NEW; 2]);
        self.rating.reset();
        // A room that waits keeps its host's seat for longer, and does not start without them.
        if let Presence::Away { .. } = core.members[HOST].presence {
            self.disconnect(core, HOST, cx.now);
        }
    }
}
