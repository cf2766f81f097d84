//! How players and spectators come into a room, drop out, come back and go.

use std::sync::Arc;

use arcade_protocol::{Refusal, Token};

use super::checkpoint::AFTER_ARRIVAL;
use super::input_queue::InputQueue;
use super::member::{Member, Presence, Recipient};
use super::retired::SeatLoss;
use super::{Duel, Mode, Room};
use crate::client::Relabel;
use crate::context::Context;
use crate::{Client, ConnectionId, Visitor};

impl Room {
    pub(crate) fn has_seat_token(&self, token: Token) -> bool {
        self.core.members.iter().any(|member| member.token == token && !member.has_left())
    }

    /// Why `token` no longer gives a seat back, if it once did.
    pub(crate) fn refuse_retired(&self, token: Token) -> Option<Refusal> {
        self.core.retired.refusal(token)
    }

    /// The token of the seat that `client`'s player has here, if it is to move to `client`. Where a
    /// family shares the key, a seat under another nickname is somebody else's: it is taken only if
    /// it waits, and none is free.
    pub(crate) fn seat_kept_for(&self, client: &Client) -> Option<Token> {
        // A tournament leads all of a player's devices here, and they choose by coming again.
        let entrant = |index: usize| self.due_match().map(|due| &due.players[index]);
        let is_own = |&(index, member): &(usize, &Member)| {
            let names = member.account.name.as_ref().zip(client.account.name.as_ref());
            let (is_relative, waits) =
                (names.is_some_and(|(a, b)| a != b), member.expected_until().is_some());
            let can_move = match is_relative {
                true => waits && !self.has_free_seat(),
                false => waits || (client.one_seat && member.connection().is_some()),
            };
            (can_move && member.account.is_same_player(&client.account))
                || entrant(index)
                    .is_some_and(|it| it.is_same_player(&client.account) && !member.has_left())
        };
        let own = self.core.members.iter().enumerate().filter(is_own).map(|(_, member)| member);
        let kept = own
            .min_by_key(|it| (it.account.name != client.account.name, it.connection().is_some()));
        kept.map(|member| member.token)
    }

    pub(crate) fn seat(&mut self, client: &Client, cx: &mut Context) {
        self.core.request_checkpoint(AFTER_ARRIVAL);
        match &mut self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(duel) => duel.seat(&mut self.core, client, cx),
            Mode::Party(party) => party.seat(&mut self.core, client, cx),
        }
    }

    pub(crate) fn watch(&mut self, client: &Client) {
        self.core.spectators.push(Recipient::from(client));
    }

    /// Whether the seats with `token` have come back on a connection that was dialled after `id`. Then
    /// `id` is a connection that its player gave up on, and its call was held up on the way.
    pub(crate) fn is_on_newer_connection(&self, token: Token, id: ConnectionId) -> bool {
        let member = self.core.members.iter().find(|member| member.token == token);
        member.is_some_and(|it| it.seated_on < id && it.connection() > Some(id))
    }

    /// Moves the seats with `token` to `client` under a new token, so that the client which had
    /// them cannot take them back by reconnecting.
    pub(crate) fn take_over(&mut self, token: Token, client: &Client, cx: &mut Context) {
        let core = &mut self.core;
        let Some(member) = core.members.iter_mut().find(|it| it.token == token) else { return };
        let new = cx.entropy.token();
        let knows_why = matches!(member.presence, Presence::Connected { to, .. } if to.one_seat);
        cx.refuse(
            member.connection(),
            if knows_why { Refusal::SeatMoved } else { SeatLoss::Moved.refusal() },
        );
        (member.token, member.presence) = (new, Presence::Left);
        core.retired.add(token, SeatLoss::Moved);
        core.request_checkpoint(AFTER_ARRIVAL);
        if let Mode::Party(party) = &mut self.mode {
            party.replace_token(token, new);
        }
        self.rejoin(new, client, cx);
    }

    /// Moves the seats with `token` to `client`. Their old connection no longer counts.
    pub(crate) fn rejoin(&mut self, token: Token, client: &Client, cx: &mut Context) {
        let core = &mut self.core;
        let Some(index) = core.members.iter().position(|m| m.token == token) else { return };
        let member = &mut core.members[index];
        let why = "Your seat was taken back on another connection.";
        cx.refuse(member.connection(), Refusal::RoomClosed(why.into()));
        (member.presence, member.inputs) =
            (Presence::connected(client, cx.now), InputQueue::default());
        // A seat's token must not carry a ranked game over to the encoding for bots.
        Arc::make_mut(&mut member.account).bot |= !client.has_rules;
        core.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.reconnect(),
            Mode::Duel(duel) => duel.reconnect(core, index, cx.now),
            Mode::Party(party) => party.reconnect(core, index, cx.now),
        }
        if core.has_ended() {
            cx.writes.mark_seen(core.code);
        }
    }

    /// The connection is gone, but its player may come back.
    pub(crate) fn disconnect(&mut self, id: ConnectionId, cx: &mut Context) {
        let core = &mut self.core;
        core.spectators.retain(|to| to.id != id);
        let Some(index) = core.member_on(id) else { return };
        core.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.disconnect(core, cx.now),
            Mode::Duel(duel) => duel.disconnect(core, index, cx.now),
            Mode::Party(party) => party.disconnect(core, index, cx.now),
        }
    }

    /// The connection's player or spectator leaves for good. With `keep`, a solo game is stored.
    pub(crate) fn leave(&mut self, id: ConnectionId, keep: bool, cx: &mut Context) {
        self.core.spectators.retain(|to| to.id != id);
        if let Some(index) = self.core.member_on(id) {
            self.unseat(index, keep, cx);
        }
    }

    pub(super) fn unseat(&mut self, index: usize, keep: bool, cx: &mut Context) {
        let core = &mut self.core;
        core.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.leave(core, keep, cx),
            Mode::Duel(duel) => duel.leave(core, index, cx),
            Mode::Party(party) => party.leave(core, index, cx.now),
        }
    }

    /// Unseats those for whom there is a reason, absent ones too, and gives their connections.
    pub(crate) fn expel(
        &mut self,
        reason_for: &dyn Fn(Visitor) -> Option<String>,
        cx: &mut Context,
    ) -> Vec<(Option<ConnectionId>, String)> {
        let mut expelled = Vec::new();
        for index in (0..self.core.members.len()).rev() {
            let member = &self.core.members[index];
            let visitor = member.account.seen_from(member.peer);
            let further = member.seats.iter().filter_map(|&seat| match &self.mode {
                Mode::Party(party) => Some(Visitor { name: party.name_on(seat), ..visitor }),
                _ => None,
            });
            let why = [visitor].into_iter().chain(further).find_map(reason_for);
            if let Some(why) = why.filter(|_| !member.has_left()) {
                expelled.push((member.connection(), why));
                // A tournament goes on keeping the seat, but for the player's key alone.
                self.core.members[index].token = cx.entropy.token();
                self.unseat(index, true, cx);
            }
        }
        expelled
    }

    /// Changes how its players are shown, those who have left too. Tells whether any was changed.
    pub(crate) fn relabel(&mut self, relabel: Relabel) -> bool {
        let mut has_changed = match &mut self.mode {
            Mode::Solo(_) => false,
            Mode::Duel(duel) => duel.relabel(&self.core, relabel),
            Mode::Party(party) => party.relabel(relabel),
        };
        for member in &mut self.core.members {
            if let Some(account) = relabel(&member.account) {
                (member.account, has_changed) = (account.into(), true);
            }
        }
        if has_changed {
            self.core.mark_changed();
            self.name_replay();
        }
        has_changed
    }

    /// Gives the replay of a duel or a party its players' names.
    pub(super) fn name_replay(&mut self) {
        match &self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(_) => Duel::name_replay(&mut self.core),
            Mode::Party(party) => party.name_replay(&mut self.core),
        }
    }
}
