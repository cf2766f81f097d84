//! What makes a result final: that a player has seen it. A match that was restored gives way to it.

use arcade_protocol::Token;

use super::core::match_token;
use super::{Mode, Room};
use crate::ConnectionId;
use crate::context::Context;

impl Room {
    /// Something has come from `id`. If a result has just gone out to it, it has arrived.
    pub(crate) fn confirm_result(&mut self, id: ConnectionId, cx: &mut Context) {
        let core = &mut self.core;
        if core.confirm_by.is_some_and(|by| cx.now <= by) && core.member_on(id).is_some() {
            core.confirm_by = None;
            cx.writes.mark_seen(core.code);
        }
    }

    /// The token of the result to come, if the match was restored.
    pub(super) fn restored_token(&self) -> Option<Token> {
        let is_open = self.core.is_restored && !self.has_ended() && !self.is_waiting();
        is_open.then(|| match &self.mode {
            Mode::Solo(solo) => solo.token(),
            Mode::Duel(_) | Mode::Party(_) => match_token(self.core.recording.replay()),
        })
    }

    /// The store has a result under `token`. If that is this match's, the room ends.
    pub(crate) fn close_if_superseded(&mut self, token: Token, cx: &mut Context) {
        if self.restored_token() == Some(token) {
            self.close("This match had ended before the server lost it. That result stands.", cx);
        }
    }
}
