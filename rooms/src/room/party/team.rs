//! What a party's match leaves behind, which for a co-op game is a team's run.

use arcade_games::team::team_board;
use arcade_protocol::MatchResult;

use super::{Party, State};
use crate::TeamRun;
use crate::context::Context;
use crate::room::core::RoomCore;

impl Party {
    /// Whether this match, or else the last one, counts for a table of teams.
    pub(in crate::room) fn is_ranked(&self, core: &RoomCore) -> bool {
        core.spec().is_coop && !self.has_had_bot && !matches!(self.state, State::Lobby(None))
    }

    /// After each step of a co-op game: notes a bot, and each second awards achievements.
    pub(super) fn follow_team(&mut self, core: &mut RoomCore, cx: &mut Context) {
        if self.is_ranked(core) && self.seats.has_bot_in_play(core) {
            self.has_had_bot = true;
            core.mark_changed();
        }
        if core.spec().is_coop && (core.tick().0.is_multiple_of(core.rate()) || core.has_ended()) {
            core.award_achievements(cx);
        }
    }

    /// A ranked run is public, as its row and its replay are.
    pub(super) fn store(&self, result: &MatchResult, core: &mut RoomCore, cx: &mut Context) {
        self.name_replay(core);
        let players = self.seats.entrants(&result.placings);
        let board =
            team_board(core.setup().rules().0, players.len()).filter(|_| self.is_ranked(core));
        let run = || TeamRun { board: board.map(|it| it.id.into()), record: result.record.clone() };
        let team = core.spec().is_coop.then(run);
        core.store_match(result, players, self.is_public || board.is_some(), None, team, cx);
    }
}
