//! The leaderboards of teams: one for each co-op game and each size of team.

use crate::{Board, Column};

macro_rules! boards {
    ($id:literal, $title:literal, $extra:literal) => {
        boards!($id, $title, $extra, 2 3 4 5 6 7 8)
    };
    ($id:literal, $title:literal, $extra:literal, $($size:literal)+) => {
        [$(Board {
            id: concat!($id, "-", $size),
            title: concat!($title, " of ", $size),
            top: 10,
            columns: &[Column::Score, Column::Extra($extra)],
        }),+]
    };
}

/// By the name of their rules, from teams of two up.
static BOARDS: [(&str, [Board; 7]); 2] = [
    ("fleet", boards!("trek-fleet", "Star Trek: FLEET", "wave")),
    ("company", boards!("nightmare-company", "NIGHTMARE: COMPANY", "floor")),
];

/// Every leaderboard of teams.
pub fn team_boards() -> impl Iterator<Item = &'static Board> {
    BOARDS.iter().flat_map(|(_, boards)| boards)
}

/// The leaderboard for teams of `size` under the rules of this name.
pub fn team_board(rules: &str, size: usize) -> Option<&'static Board> {
    BOARDS.iter().find(|(name, _)| *name == rules)?.1.get(size.checked_sub(2)?)
}
