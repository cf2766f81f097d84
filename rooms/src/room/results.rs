//! What makes a result final: that a player has seen it. A match that was brought back gives way to it.

use arcade_protocol::Token;

use super::series::match_token;
use super::{Mode, Room};
use crate::ConnectionId;
use crate::context::Context;

impl Room {
    /// Something has come from `id`. If a result has just gone out to it, it has arrived.
    pub(crate) fn confirm_result(&mut self, id: ConnectionId, cx: &mut Context) {
        let series = &mut self.series;
        if series.confirm_by.is_some_and(|by| cx.now <= by) && series.member_on(id).is_some() {
            series.confirm_by = None;
            cx.writes.mark_seen(series.code);
        }
    }

    /// The token of the result to come, if the match was brought back.
    pub(super) fn restored_token(&self) -> Option<Token> {
        let is_open = self.series.is_restored && !self.has_ended() && !self.is_waiting();
        is_open.then(|| match &self.mode {
            Mode::Solo(solo) => solo.token(),
            Mode::Duel(_) | Mode::Party(_) => match_token(self.series.recording.replay()),
        })
    }

    /// The store has a result under `token`. If that is this match's, the room ends.
    pub(crate) fn give_way(&mut self, token: Token, cx: &mut Context) {
        if self.restored_token() == Some(token) {
            self.close("This match had ended before the server lost it. That result stands.", cx);
        }
    }
}
