//! Finding opponents for quick matches, and matches to watch.

mod live_list;
mod queue;
mod seeker;
pub(crate) mod vacancy;

pub(crate) use self::live_list::LiveList;
pub use self::live_list::most_watched;
pub(crate) use self::queue::{Pairing, Queue, Ticket};
pub(crate) use self::seeker::Seeker;
pub use self::vacancy::Vacancy;
