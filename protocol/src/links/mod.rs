//! Addresses, invites and links, as people type and paste them.

mod address;
mod invite;
mod paste;
mod play_link;

pub use self::address::{AddressError, DEFAULT_PORT, ServerAddress};
pub use self::invite::{CodeError, Invite, InviteError, RoomCode};
pub(crate) use self::invite::{draw_code, read_code};
pub(crate) use self::paste::unwrapped;
pub use self::play_link::{Destination, PlayLink};
