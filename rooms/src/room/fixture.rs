//! What makes a duel a match of a tournament: reserved seats, a count of wins, and a deadline.

use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Decision, MatchResult, MatchScore, TournamentId, TournamentMatchInfo};
use serde::{Deserialize, Serialize};

use super::series::Series;
use crate::context::Context;
use crate::write_queue::Waiter;
use crate::{Account, Change, Peer, Write};

/// How long a duel's result shows, before the next duel or the end of the room.
const BREAK: Duration = Duration::from_secs(6);
/// The draws that are played again. Any more go to the better seed, so that a match ends.
const DRAWS: u8 = 3;
/// The bracket is read several times a second. After this long without, the database is down.
const OUTAGE: Duration = Duration::from_secs(5);

/// One try at one match of a tournament. An organiser's ruling makes a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixtureId {
    /// The tournament.
    pub tournament: TournamentId,
    /// The match.
    pub number: u8,
    /// Counts the rulings that have touched it.
    pub attempt: u32,
}

/// A match that is due, as the store has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DueFixture {
    /// Which one.
    pub id: FixtureId,
    /// What its clients are told.
    pub billing: TournamentMatchInfo,
    /// Whom the seats are for.
    pub players: [Arc<Account>; 2],
    /// The seat of the better seed.
    pub favourite: u8,
    /// The duels won so far.
    pub wins: [u8; 2],
    /// The duels drawn so far.
    pub draws: u8,
    /// How long a seat waits for its player.
    pub wait: Duration,
}

pub(super) struct Fixture {
    pub(super) due: DueFixture,
    /// When a player who is not here forfeits the match.
    pub(super) deadline: Duration,
    /// When the last result has shown for long enough.
    pub(super) break_until: Duration,
    /// Why the room ends, once the match is decided.
    pub(super) ending: Option<String>,
    /// When the bracket was last read.
    pub(super) followed: Duration,
    /// Whether this process has told the store of a score.
    pub(super) has_reported: bool,
}

impl Fixture {
    pub(super) fn new(due: DueFixture, now: Duration) -> Self {
        Self {
            deadline: now + due.wait,
            due,
            break_until: now,
            ending: None,
            followed: now,
            has_reported: false,
        }
    }

    /// While the bracket cannot be read, nobody can find their match, so the wait starts anew. Tells
    /// whether it has.
    pub(super) fn allow_for_outage(&mut self, now: Duration) -> bool {
        let is_out = now > self.followed + OUTAGE;
        if is_out {
            self.deadline = self.deadline.max(now + self.due.wait);
        }
        is_out
    }

    /// Takes who the players are now, and any duels that the store knows of and this room does not. A
    /// duel that `is_under_way` stays with those who sat down to it.
    pub(super) fn follow(&mut self, series: &mut Series, due: &DueFixture, is_under_way: bool) {
        self.due.players.clone_from(&due.players);
        if is_under_way {
            return;
        }
        for (index, now) in due.players.iter().enumerate().filter(|(_, it)| it.owner.is_some()) {
            let seated = &mut series.members[index].account;
            if (seated.key(), &seated.name) != (now.key(), &now.name) {
                *seated = Arc::new(Account { bot: seated.bot, ..Account::clone(now) });
                series.mark_changed();
            }
        }
        if due.wins.iter().zip(&series.wins).any(|(&stored, &own)| u32::from(stored) > own) {
            series.wins = due.wins.map(u32::from).into();
            series.mark_changed();
        }
    }

    /// False once a player has been banned or erased, or has lost their nickname.
    pub(super) fn can_both_come(&self) -> bool {
        self.due.players.iter().all(|account| account.owner.is_some())
    }

    pub(super) fn billing(&self) -> TournamentMatchInfo {
        TournamentMatchInfo { is_decided: self.ending.is_some(), ..self.due.billing.clone() }
    }

    /// Counts a duel that has just ended.
    pub(super) fn count(&mut self, series: &mut Series, result: &MatchResult, cx: &mut Context) {
        if result.placings.winner().is_none() {
            self.due.draws = self.due.draws.saturating_add(1);
            series.wins[usize::from(self.due.favourite)] += u32::from(self.due.draws > DRAWS);
        }
        self.break_until = cx.now + BREAK;
        self.deadline = self.break_until + self.due.wait;
        let report = self.report(series, self.winner(series));
        series.store_result(Peer::SERVER, report, Waiter::Nobody, cx);
    }

    fn winner(&self, series: &Series) -> Option<(u8, Decision)> {
        let most = u32::from(self.due.billing.best_of);
        let winner = (0..2).find(|&side| 2 * series.wins[usize::from(side)] > most);
        winner.map(|side| (side, Decision::Played))
    }

    /// A room that comes back from a spool file can be ahead of a database that was restored.
    pub(super) fn report_again(&mut self, series: &mut Series, due: &DueFixture, cx: &mut Context) {
        let is_ahead = due.wins.iter().zip(&series.wins).any(|(&stored, &own)| own > stored.into());
        if !self.has_reported && (is_ahead || self.ending.is_some()) {
            let report = self.report(series, self.winner(series));
            cx.write(Peer::SERVER, Write::new(None, report), Waiter::Nobody);
        }
    }

    /// A player has not come, or cannot. The match goes to whoever can come, then to whoever has, then
    /// to the leader, and then to the better seed.
    pub(super) fn give_up(&mut self, series: &mut Series, cx: &mut Context) {
        let claim = |side: usize| {
            let (can_come, has_come) = (
                self.due.players[side].owner.is_some(),
                series.members[side].connection().is_some(),
            );
            (can_come, has_come, series.wins[side], side == usize::from(self.due.favourite))
        };
        let winner = u8::from(claim(1) > claim(0));
        let report = self.report(series, Some((winner, Decision::NoShow)));
        // It is never final: on a node that has been cut off, nobody could have come.
        cx.write(
            Peer::SERVER,
            Write { is_unseen: true, ..Write::new(None, report) },
            Waiter::Nobody,
        );
    }

    fn report(&mut self, series: &mut Series, winner: Option<(u8, Decision)>) -> Change {
        let name = |side: u8| series.members[usize::from(side)].player().label();
        self.ending = winner.map(|(side, decision)| match decision {
            Decision::NoShow => {
                format!("{} did not come, so {} goes on.", name(1 - side), name(side))
            }
            _ => format!("{} has won the match.", name(side)),
        });
        self.has_reported = true;
        let wins = [0, 1].map(|side| series.wins[side] as u8);
        let score = MatchScore { wins, draws: self.due.draws, winner };
        series.mark_changed();
        Change::Fixture { id: self.due.id, score }
    }
}
