//! What the co-op games share.

mod boards;

pub use self::boards::{TeamBoards, team_board, team_boards};
