//! The screen of a match of any game, from dialling to the result.

mod abandoned_attempt;
mod error_dialog;
mod footer;
mod ghost;
mod held_keys;
mod help;
mod invite;
mod launch;
mod lobby;
mod match_view;
mod occasion;
mod overlay;
mod photo;
mod result_view;
mod room_view;
mod scorecard;
mod screen;
mod seats;
mod signs;
mod smoothing;
mod standings;
mod targets;
mod team_result;
mod transition;
mod waiting;

pub(crate) use self::ghost::{GhostRun, StoredGhost};
pub(crate) use self::launch::Launch;
pub(crate) use self::photo::mark_crash;
pub(crate) use self::scorecard::Scorecard;
pub(crate) use self::screen::MatchScreen;
pub(crate) use self::targets::RunTargets;
