//! The leaderboards of teams: one for each co-op game and each size of team.

use crate::{Board, Column};

/// A co-op game's leaderboards.
#[derive(Debug)]
pub struct TeamBoards {
    /// The name of its rules.
    pub rules: &'static str,
    /// The game's name for people.
    pub title: &'static str,
    /// From teams of two up. They all have the same columns.
    pub boards: [Board; 7],
}

macro_rules! boards {
    ($rules:literal, $id:literal, $title:literal, $extra:literal) => {
        boards!($rules, $id, $title, $extra, 2 3 4 5 6 7 8)
    };
    ($rules:literal, $id:literal, $title:literal, $extra:literal, $($size:literal)+) => {
        TeamBoards {
            rules: $rules,
            title: $title,
            boards: [$(Board {
                id: concat!($id, "-", $size),
                title: concat!($title, " of ", $size),
                top: 10,
                columns: &[Column::Score, Column::Extra($extra)],
            }),+],
        }
    };
}

impl TeamBoards {
    /// Those of every co-op game.
    pub const ALL: &[Self] = &[
        boards!("fleet", "trek-fleet", "Star Trek: FLEET", "wave"),
        boards!("company", "nightmare-company", "NIGHTMARE: COMPANY", "floor"),
    ];

    /// Those of the rules of this name, if they are a co-op game's.
    pub fn of(rules: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|game| game.rules == rules)
    }
}

/// Every leaderboard of teams.
pub fn team_boards() -> impl Iterator<Item = &'static Board> {
    TeamBoards::ALL.iter().flat_map(|game| &game.boards)
}

/// The leaderboard for teams of `size` under the rules of this name.
pub fn team_board(rules: &str, size: usize) -> Option<&'static Board> {
    TeamBoards::of(rules)?.boards.get(size.checked_sub(2)?)
}
