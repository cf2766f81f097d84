//! How the match screen goes on, once a part of it is done.

use arcade_protocol::RoomCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Transition {
    Leave,
    /// Leaves auto play, and tells its score.
    Report(i32),
    /// Starts over from the launch, in a new room.
    Again,
    /// Starts over with the launch's alternative.
    Alternative,
    /// Goes on to the set-up that follows a win, such as the next level.
    Next,
    /// Goes back into the queue, where a bot will do too.
    TakeBots,
    /// Goes on to race the player's own best.
    RaceBest,
    Join(RoomCode),
    Watch(RoomCode),
    /// Plays on this computer in place of the home server.
    MoveHere,
}
