//! What a server says of itself.

use serde::{Deserialize, Serialize};

use crate::Tournament;

/// The answer to [`Request::About`](crate::Request::About).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    /// The name that its operator has given it.
    pub name: Option<String>,
    /// The message of the day.
    pub motd: Option<String>,
    /// The operator's announcement of the last minutes.
    pub announcement: Option<String>,
    /// Whether the asker may open and run tournaments.
    pub may_organise: bool,
    /// An open tournament that the asker is in, or else the newest open one.
    pub tournament: Option<Tournament>,
}
