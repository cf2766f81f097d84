//! Logging and counting sign-ins, results and refusals.
//! Players' text goes into fields, which the log escapes.

use std::sync::{Arc, Mutex};

use arcade_protocol::PlayerKey;
use arcade_rooms::{Change, Limit, Meter, Peer, Rate, Receipt, UsageMap, Write};

use crate::engine::Clock;
use crate::lock;
use crate::metrics::Metrics;

/// The lines that one address gets, so that it cannot fill a disk. The metrics count all refusals.
const REFUSALS_PER_MINUTE: u32 = 20;
const SIGN_INS_PER_MINUTE: u32 = 1200;

pub(crate) struct ActivityLog {
    clock: Arc<dyn Clock>,
    metrics: Arc<Metrics>,
    /// The lines logged, by address and by which of those rates they count against.
    lines: Mutex<UsageMap<(Peer, u32), Meter>>,
}

impl ActivityLog {
    pub(crate) fn new(clock: Arc<dyn Clock>, metrics: Arc<Metrics>) -> Self {
        Self { clock, metrics, lines: Mutex::default() }
    }

    /// Counts and logs a refusal that no message carries.
    pub(crate) fn reject(&self, peer: Peer, kind: &str, why: &str) {
        self.metrics.count_refusal(kind);
        self.refusal(peer, why);
    }

    /// The same for a limit.
    pub(crate) fn reached(&self, peer: Peer, limit: Limit) -> Limit {
        self.reject(peer, limit.label(), limit.reason());
        limit
    }

    fn may_log(&self, peer: Peer, per_minute: u32) -> bool {
        let now = self.clock.now();
        lock(&self.lines).usage((peer, per_minute), now).take(Rate::per_minute(per_minute), now)
    }

    /// Logs a refusal that an operator would want to know of.
    pub(crate) fn refusal(&self, peer: Peer, why: &str) {
        if self.may_log(peer, REFUSALS_PER_MINUTE) {
            tracing::info!(address = %peer, why, "refused");
        }
    }

    /// Logs a sign-in, unless it has neither a key nor a name.
    pub(crate) fn sign_in(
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
    pub(crate) fn write(&self, write: &Write, receipt: Receipt) {
        match &write.change {
            _ if !matches!(receipt, Receipt::Added | Receipt::Rated(_)) => {}
            Change::Match(played) => {
                let entrants = played.entrants.iter();
                let places = entrants.map(|it| (it.place, it.name.as_deref().unwrap_or_default()));
                tracing::info!(
                    game = played.game,
                    places = ?places.collect::<Vec<_>>(),
                    cause = ?played.cause,
                    public = played.is_public,
                    rated = receipt != Receipt::Added,
                    "match stored"
                );
                self.metrics.matches.with_label_values(&[&played.game]).inc();
            }
            Change::Run(run) => {
                let key = write.owner.as_ref().map(|owner| owner.key.fingerprint());
                tracing::info!(board = run.board, score = run.record.score, key, "run stored");
                self.metrics.runs.inc();
            }
            Change::TournamentScore { id, score } if let Some((side, how)) = score.winner => {
                let (tournament, number) = (id.tournament.0, id.number);
                tracing::info!(tournament, number, wins = ?score.wins, side, ?how, "tournament match decided");
            }
            _ => {}
        }
    }
}
