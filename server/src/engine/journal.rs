//! The log's lines on sign-ins, results and refusals. Players' text goes into fields, which the log escapes.

use arcade_protocol::PlayerKey;
use arcade_rooms::{Change, Ledger, Meter, Peer, Rate, Receipt, Write};

use super::Engine;
use crate::lock;

/// The lines that one address gets, so that it cannot fill a disk. The metrics count all refusals.
const REFUSALS_PER_MINUTE: u32 = 20;
const SIGN_INS_PER_MINUTE: u32 = 1200;

/// By address, and by that rate.
pub(super) type LogLines = Ledger<(Peer, u32), Meter>;

impl Engine {
    fn may_log(&self, peer: Peer, per_minute: u32) -> bool {
        let now = self.clock.now();
        lock(&self.log_lines).usage((peer, per_minute), now).take(Rate::per_minute(per_minute), now)
    }

    /// Logs a refusal that an operator would want to know of.
    pub(crate) fn log_refusal(&self, peer: Peer, why: &str) {
        if self.may_log(peer, REFUSALS_PER_MINUTE) {
            tracing::info!(address = %peer, why, "refused");
        }
    }

    /// Logs a sign-in, unless it has neither a key nor a name.
    pub(crate) fn log_sign_in(
        &self,
        peer: Peer,
        key: Option<PlayerKey>,
        nickname: Option<&str>,
        bot: bool,
    ) {
        if (key.is_some() || nickname.is_some()) && self.may_log(peer, SIGN_INS_PER_MINUTE) {
            let key = || key.map(|key| key.fingerprint());
            tracing::info!(nickname, key = key(), bot, address = %peer, "signed in");
        }
    }

    /// Logs and counts a write, if it has added something.
    pub(super) fn log_write(&self, write: &Write, receipt: Receipt) {
        match &write.change {
            _ if !matches!(receipt, Receipt::Added | Receipt::Rated(_)) => {}
            Change::Match(played) => {
                let places = played
                    .entrants
                    .iter()
                    .map(|it| (it.place, it.name.as_deref().unwrap_or_default()));
                tracing::info!(
                    game = played.game,
                    places = ?places.collect::<Vec<_>>(),
                    cause = ?played.cause,
                    public = played.is_public,
                    rated = receipt != Receipt::Added,
                    "match stored"
                );
                self.metrics.matches.with_label_values(&[&played.game]).inc();
                self.news.send_replace(());
            }
            Change::Run(run) => {
                let key = write.owner.as_ref().map(|owner| owner.key.fingerprint());
                tracing::info!(board = run.board, score = run.record.score, key, "run stored");
                self.metrics.runs.inc();
            }
            Change::Fixture { id, score } if let Some((side, how)) = score.winner => {
                let (tournament, number) = (id.tournament.0, id.number);
                tracing::info!(tournament, number, wins = ?score.wins, side, ?how, "tournament match decided");
            }
            _ => {}
        }
    }
}
