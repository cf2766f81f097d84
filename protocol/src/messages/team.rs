//! Teams' results, and how they travel.
//!
//! A released struct cannot gain a field on the wire. So [`Row::members`](crate::Row::members) and
//! [`PastMatch::team`] are skipped there, and follow their page in a response of its own.

use std::mem::take;

use arcade_games::Record;
use serde::{Deserialize, Serialize};

use crate::{PastMatch, Response};

/// What the players of a co-op game achieved together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamResult {
    /// The id of the table that it counts for. `None` if it is unranked.
    pub board: Option<String>,
    /// Its figures.
    pub record: Record,
}

impl Response {
    /// The form for a client that has said [`Hello::teams`](crate::Hello::teams). A response that
    /// holds no team stays as it is.
    pub fn pack_teams(self) -> Self {
        let has_team = |matches: &[PastMatch]| matches.iter().any(|it| it.team.is_some());
        let results = |all: &mut [PastMatch]| all.iter_mut().map(|it| it.team.take()).collect();
        match self {
            Self::Table(mut table) if table.rows.iter().any(|row| row.match_id().is_some()) => {
                let members = table.rows.iter_mut().map(|row| take(&mut row.members)).collect();
                Self::TeamTable(table, members)
            }
            Self::History(mut page) if has_team(&page.items) => {
                let results = results(&mut page.items);
                Self::TeamHistory(page, results)
            }
            Self::Career(mut career) if has_team(&career.recent) => {
                let results = results(&mut career.recent);
                Self::TeamCareer(career, results)
            }
            other => other,
        }
    }

    /// Undoes [`Self::pack_teams`].
    pub fn unpack_teams(self) -> Self {
        let fill = |matches: &mut [PastMatch], results: Vec<_>| {
            matches.iter_mut().zip(results).for_each(|(played, team)| played.team = team);
        };
        match self {
            Self::TeamTable(mut table, members) => {
                table.rows.iter_mut().zip(members).for_each(|(row, them)| row.members = them);
                Self::Table(table)
            }
            Self::TeamHistory(mut page, results) => {
                fill(&mut page.items, results);
                Self::History(page)
            }
            Self::TeamCareer(mut career, results) => {
                fill(&mut career.recent, results);
                Self::Career(career)
            }
            other => other,
        }
    }
}
