//! Putting out a bot that keeps a room in lockstep waiting.

use std::time::Duration;

use arcade_protocol::Refusal;

use super::member::Member;
use super::{Mode, Room};
use crate::context::Context;

/// How long a room in lockstep may stand still for a bot.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

impl Room {
    /// The connected members that a room in lockstep waits for: to answer a step, or to play again.
    fn awaited_bots(&self) -> Vec<usize> {
        let (core, members) = (&self.core, &self.core.members);
        let those = |is_awaited: &dyn Fn(usize, &Member) -> bool| -> Vec<usize> {
            let present = members.iter().enumerate().filter(|(_, it)| it.connection().is_some());
            present.filter(|&(index, it)| is_awaited(index, it)).map(|(index, _)| index).collect()
        };
        match &self.mode {
            _ if !core.is_lockstep() => Vec::new(),
            _ if self.clock().is_some() => those(&|_, it| !it.inputs.has_answered(core.tick())),
            _ if !core.has_ended() || self.connected_players() < 2 => Vec::new(),
            Mode::Solo(_) => Vec::new(),
            Mode::Duel(duel) => {
                let players = duel.players(core, core.last_activity);
                let is_asked = players.iter().any(|player| player.wants_restart);
                those(&|index, _| is_asked && !players[index].wants_restart)
            }
            Mode::Party(party) => {
                let lobby = party.lobby(core, core.last_activity);
                match those(&|_, it| !lobby.ready.contains(&it.seats[0])) {
                    guests if guests.is_empty() => those(&|_, it| lobby.host == Some(it.seats[0])),
                    guests => guests,
                }
            }
        }
    }

    pub(super) fn lockstep_deadline(&self) -> Option<Duration> {
        (!self.awaited_bots().is_empty()).then(|| self.core.last_activity + ANSWER_TIMEOUT)
    }

    /// A duel that is under way is forfeited, and a party plays on.
    pub(super) fn drop_silent_bots(&mut self, cx: &mut Context) {
        if self.lockstep_deadline().is_none_or(|deadline| deadline > cx.now) {
            return;
        }
        let why = format!("The room has waited {} s for your bot.", ANSWER_TIMEOUT.as_secs());
        for index in self.awaited_bots().into_iter().rev() {
            let refusal = Refusal::RoomClosed(why.clone());
            cx.refuse(self.core.members[index].connection(), refusal);
            self.unseat(index, false, cx);
        }
    }
}
