//! The feed of public results, which a reader can take up again where it left off.

use arcade_protocol::{MatchId, NamedRun, PastMatch, RunId, Timestamp};
use sqlx::AnyConnection;

use super::sql::{for_rows, row};
use super::{Reader, Result, Selection, StoreError, Writer};

/// How far back a reader can take the feed up.
const KEPT_RESULTS: i64 = 10_000;
/// The most that one turn at the database reads.
const RESULTS_PER_TURN: i64 = 16;

pub(crate) enum Outcome {
    Match(PastMatch),
    Run(NamedRun),
}

/// Adds matches, or a run, that have just become public.
pub(super) async fn announce(
    db: &mut AnyConnection,
    matches: &[i64],
    run: Option<RunId>,
) -> Result<()> {
    let matches = matches.iter().map(|&id| row![id, None::<i64>]);
    let rows = matches.chain(run.map(|id| row![None::<i64>, id.0])).collect();
    for_rows(db, "INSERT INTO results (match_id, run_id) VALUES {}", rows).await?;
    Ok(())
}

impl Writer {
    /// One piece of housekeeping: shortens the feed.
    pub(crate) async fn prune_results(&self) -> Result<()> {
        // Looking first spares the write lock when there is nothing to do.
        let query =
            sqlx::query_as("SELECT (SELECT min(id) FROM results), (SELECT max(id) FROM results)");
        if let (Some::<i64>(oldest), Some::<i64>(newest)) = query.fetch_one(&self.pool).await?
            && oldest <= newest - KEPT_RESULTS
        {
            let delete = sqlx::query("DELETE FROM results WHERE id <= $1");
            delete.bind(newest - KEPT_RESULTS).execute(&self.pool).await?;
        }
        Ok(())
    }
}

impl Reader {
    /// The next few results after number `last`, with their numbers. One that has since been removed
    /// or banned is `None`.
    pub(crate) async fn results_after(
        &self,
        last: i64,
        now: Timestamp,
    ) -> Result<Vec<(i64, Option<Outcome>)>> {
        let query = sqlx::query_as(
            "SELECT id, match_id, run_id FROM results WHERE id > $1 ORDER BY id LIMIT $2",
        );
        let mut results = Vec::new();
        for row in query.bind(last).bind(RESULTS_PER_TURN).fetch_all(&self.pool).await? {
            let (id, outcome) = match row {
                (id, Some(played), _) => (
                    id,
                    self.past_match(Selection::Public, MatchId(played)).await.map(Outcome::Match),
                ),
                (id, None, Some(run)) => (id, self.run(RunId(run), now).await.map(Outcome::Run)),
                (_, None, None) => continue,
            };
            results.push(match outcome {
                Err(StoreError::Refused(_)) => (id, None),
                outcome => (id, Some(outcome?)),
            });
        }
        Ok(results)
    }
}
