//! SCORES: the rankings, players' pages, past matches and achievements.

mod achievements;
mod career;
mod history;
mod overview;
mod player;
mod ranking;
mod ratings;
mod run;

pub(super) use self::overview::Scores;
pub(crate) use self::player::PlayerPage;
pub(crate) use self::ranking::Ranking;
pub(super) use self::run::RunPage;
