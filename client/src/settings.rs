//! The player's settings, as `settings.toml` holds them.

use arcade_protocol::ServerAddress;
use serde::{Deserialize, Serialize};

/// What the player has chosen. A missing entry has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// The last nickname entered.
    pub(crate) nickname: Option<String>,
    /// The home server; none means this computer.
    pub(crate) server: Option<Address>,
    /// Entries of a later release, which must outlive a save by this one.
    #[serde(flatten)]
    unknown: toml::Table,
}

/// A server's address as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Address(pub(crate) ServerAddress);

impl TryFrom<String> for Address {
    type Error = arcade_protocol::AddressError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.0.to_string()
    }
}
