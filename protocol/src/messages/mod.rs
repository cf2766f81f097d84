//! The messages that follow the handshake: `client` and `server` list them, and each other file
//! has the contents of one topic.

mod about;
mod call;
mod career;
mod client;
mod daily;
mod delta;
mod lobby;
mod nodes;
mod pairing;
mod rating;
mod refusal;
mod room;
mod server;
mod shelf;
mod table;
mod team;
mod tournament;

pub use self::about::*;
pub use self::call::*;
pub use self::career::*;
pub use self::client::*;
pub use self::daily::*;
pub use self::delta::*;
pub use self::lobby::*;
pub use self::nodes::*;
pub use self::pairing::*;
pub use self::rating::*;
pub use self::refusal::*;
pub use self::room::*;
pub use self::server::*;
pub use self::shelf::*;
pub use self::table::*;
pub use self::team::*;
pub use self::tournament::*;
