//! What the co-op games share: the team, the course of a stage, and the leaderboards.
//!
//! A client guesses that the others press nothing, and learns better a round trip later. So all that
//! a friend can change about a player's own motion is announced at least half a second ahead, and a
//! hit lands one tick after it strikes, which lets the room forgive one that the player never saw.

mod boards;
mod phase;
mod roster;
#[cfg(test)]
pub(crate) mod tests;
mod trial;

pub use self::boards::{TeamBoards, team_board, team_boards};
pub use self::phase::{Phase, Pick, Picks};
pub use self::roster::{Deeds, Member, Presence, Team};
pub use self::trial::{Manner, play_run};
use crate::SeatId;

/// Something that moves, and that a wrong guess can put in the wrong place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// The ship or the dreamer of this seat.
    Player(SeatId),
    /// The enemy with this id.
    Enemy(u16),
    /// The stalker at this position in its list.
    Stalker(usize),
}

/// A place on the screen, in 256ths of a pixel from a corner of the field.
pub type Position = (i32, i32);
