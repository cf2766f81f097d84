//! What makes a duel a match of a tournament: reserved seats, a count of wins, and a deadline.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Decision, MatchResult, MatchScore, TournamentMatchInfo};

use crate::context::Context;
use crate::room::core::RoomCore;
use crate::writes::Waiter;
use crate::{Account, Change, DueMatch, Peer, Write};

/// How long a duel's result shows, before the next duel or the end of the room.
const BREAK_LENGTH: Duration = Duration::from_secs(6);
/// The draws that are played again. Any more go to the better seed, so that a match ends.
const MAX_REPLAYED_DRAWS: u8 = 3;
/// The bracket is read several times a second. After this long without, the database is down.
const OUTAGE_AFTER: Duration = Duration::from_secs(5);

pub(in crate::room) struct TournamentMatch {
    pub(in crate::room) due: DueMatch,
    /// When a player who is not here forfeits the match.
    pub(super) deadline: Duration,
    /// When the last result has shown for long enough.
    pub(in crate::room) break_until: Duration,
    /// Why the room ends, once the match is decided.
    pub(in crate::room) closing_message: Option<String>,
    /// When the bracket was last read.
    pub(super) last_synced: Duration,
    /// Whether this process has told the store of a score.
    pub(super) has_reported: bool,
}

impl TournamentMatch {
    pub(super) fn new(due: DueMatch, now: Duration) -> Self {
        Self {
            deadline: now + due.no_show_timeout,
            due,
            break_until: now,
            closing_message: None,
            last_synced: now,
            has_reported: false,
        }
    }

    /// While the bracket cannot be read, nobody can find their match, so the wait starts anew. Tells
    /// whether it has.
    pub(super) fn allow_for_outage(&mut self, now: Duration) -> bool {
        let is_out = now > self.last_synced + OUTAGE_AFTER;
        if is_out {
            self.deadline = self.deadline.max(now + self.due.no_show_timeout);
        }
        is_out
    }

    /// Takes who the players are now, and any duels that the store knows of and this room does not. A
    /// duel that `is_under_way` stays with those who sat down to it.
    pub(super) fn follow(&mut self, core: &mut RoomCore, due: &DueMatch, is_under_way: bool) {
        self.due.players.clone_from(&due.players);
        if is_under_way {
            return;
        }
        for (index, now) in due.players.iter().enumerate().filter(|(_, it)| it.owner.is_some()) {
            let seated = &mut core.members[index].account;
            if (seated.key(), &seated.name) != (now.key(), &now.name) {
                *seated = Arc::new(Account { bot: seated.bot, ..Account::clone(now) });
                core.mark_changed();
            }
        }
        if due.wins.iter().zip(&core.wins).any(|(&stored, &own)| u32::from(stored) > own) {
            core.wins = due.wins.map(u32::from).into();
            core.mark_changed();
        }
    }

    /// False once a player has been banned or erased, or has lost their nickname.
    pub(super) fn can_both_come(&self) -> bool {
        self.due.players.iter().all(|account| account.owner.is_some())
    }

    pub(super) fn is_decided(&self) -> bool {
        self.closing_message.is_some()
    }

    pub(super) fn info(&self) -> TournamentMatchInfo {
        TournamentMatchInfo { is_decided: self.is_decided(), ..self.due.info.clone() }
    }

    /// Counts a duel that has just ended.
    pub(super) fn count(&mut self, core: &mut RoomCore, result: &MatchResult, cx: &mut Context) {
        if result.placings.winner().is_none() {
            self.due.draws = self.due.draws.saturating_add(1);
            core.wins[usize::from(self.due.higher_seed)] +=
                u32::from(self.due.draws > MAX_REPLAYED_DRAWS);
        }
        self.break_until = cx.now + BREAK_LENGTH;
        self.deadline = self.break_until + self.due.no_show_timeout;
        let report = self.report(core, self.winner(core));
        core.store_result(Peer::SERVER, report, cx);
    }

    fn winner(&self, core: &RoomCore) -> Option<(u8, Decision)> {
        let most = u32::from(self.due.info.best_of);
        let winner = (0..2).find(|&side| 2 * core.wins[usize::from(side)] > most);
        winner.map(|side| (side, Decision::Played))
    }

    /// A room that comes back from a spool file can be ahead of a database that was restored.
    pub(super) fn report_again(&mut self, core: &mut RoomCore, due: &DueMatch, cx: &mut Context) {
        let is_ahead = due.wins.iter().zip(&core.wins).any(|(&stored, &own)| own > stored.into());
        if !self.has_reported && (is_ahead || self.is_decided()) {
            let report = self.report(core, self.winner(core));
            cx.write(Peer::SERVER, Write::new(None, report), Waiter::Nobody);
        }
    }

    /// A player has not come, or cannot. The match goes to whoever can come, then to whoever has, then
    /// to the leader, and then to the better seed.
    pub(super) fn give_up(&mut self, core: &mut RoomCore, cx: &mut Context) {
        let claim = |side: usize| {
            let (can_come, has_come) =
                (self.due.players[side].owner.is_some(), core.members[side].connection().is_some());
            (can_come, has_come, core.wins[side], side == usize::from(self.due.higher_seed))
        };
        let winner = u8::from(claim(1) > claim(0));
        let report = self.report(core, Some((winner, Decision::NoShow)));
        // It is never final: on a node that has been cut off, nobody could have come.
        let write = Write { is_unseen: true, ..Write::new(None, report) };
        cx.write(Peer::SERVER, write, Waiter::Nobody);
    }

    fn report(&mut self, core: &mut RoomCore, winner: Option<(u8, Decision)>) -> Change {
        let name = |side: u8| core.members[usize::from(side)].player().label();
        self.closing_message = winner.map(|(side, decision)| match decision {
            Decision::NoShow => {
                format!("{} did not come, so {} goes on.", name(1 - side), name(side))
            }
            _ => format!("{} has won the match.", name(side)),
        });
        self.has_reported = true;
        let wins = [0, 1].map(|side| core.wins[side] as u8);
        let score = MatchScore { wins, draws: self.due.draws, winner };
        core.mark_changed();
        Change::TournamentScore { id: self.due.id, score }
    }
}
