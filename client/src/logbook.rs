//! What the player has achieved, on whichever server. It is kept on their own device, and counts
//! for nothing on any other.

use std::collections::BTreeMap;

use arcade_games::Record;
use arcade_protocol::{Earned, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Logbook {
    /// By an achievement's id: when it was earned, if a server has said.
    pub(crate) earned: BTreeMap<String, Option<Timestamp>>,
    /// By an achievement's id: the highest count towards it.
    pub(crate) counts: BTreeMap<String, u32>,
    /// By a table's or a level's id: the best run.
    pub(crate) bests: BTreeMap<String, Record>,
}

impl Logbook {
    pub(crate) fn of_earned(earned: &[Earned]) -> Self {
        let earned = earned.iter().map(|it| (it.id.clone(), Some(it.at))).collect();
        Self { earned, ..Self::default() }
    }

    /// Keeps the better of each entry, so logbooks can be merged in any order.
    pub(crate) fn merge(&mut self, other: &Self) {
        for (id, &at) in &other.earned {
            let own = self.earned.entry(id.clone()).or_default();
            *own = own.iter().copied().chain(at).min_by_key(|at| at.0);
        }
        for (id, &count) in &other.counts {
            let own = self.counts.entry(id.clone()).or_default();
            *own = count.max(*own);
        }
        for (id, record) in &other.bests {
            if self.bests.get(id).is_none_or(|own| own.merit < record.merit) {
                self.bests.insert(id.clone(), record.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merge_keeps_the_first_date_the_highest_count_and_the_best_run_in_either_order() {
        let book = |at: Option<i64>, count, merit| Logbook {
            earned: [("a".into(), at.map(Timestamp))].into(),
            counts: [("a".into(), count)].into(),
            bests: [("a".into(), Record { merit, ..Record::default() })].into(),
        };
        let mut books = [book(None, 7, 1), book(Some(5), 2, 9), book(Some(3), 4, 2)];
        for _ in 0..books.len() {
            let mut merged = Logbook::default();
            books.iter().for_each(|book| merged.merge(book));
            assert_eq!(merged, book(Some(3), 7, 9));
            books.rotate_left(1);
        }
    }
}
