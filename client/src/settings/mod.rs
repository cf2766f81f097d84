//! The player's settings, as `settings.toml` holds them.

#[cfg(not(target_family = "wasm"))]
mod file;

use std::collections::{BTreeMap, BTreeSet};

use arcade_protocol::ServerAddress;
use serde::{Deserialize, Serialize};

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::file::SettingsFile;
use crate::keys::Chord;

/// What the player has chosen. A missing entry has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// The last nickname entered.
    pub(crate) nickname: Option<String>,
    /// The home server; none means this computer.
    pub(crate) server: Option<Address>,
    pub(crate) music_volume: Volume,
    pub(crate) effects_volume: Volume,
    pub(crate) muted: bool,
    pub(crate) fullscreen: bool,
    /// The picture grows only by whole numbers, and so may not fill the window.
    pub(crate) integer_scaling: bool,
    /// No flashes and no shaking.
    pub(crate) reduce_flashing: bool,
    pub(crate) colour_blind: bool,
    /// The games whose opening story has been told.
    pub(crate) stories_told: BTreeSet<String>,
    /// The keys that differ from the defaults, by the action's id.
    pub(crate) keys: BTreeMap<String, Chord>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            nickname: None,
            server: None,
            music_volume: Volume(6),
            effects_volume: Volume(8),
            muted: false,
            fullscreen: false,
            integer_scaling: false,
            reduce_flashing: false,
            colour_blind: false,
            stories_told: BTreeSet::new(),
            keys: BTreeMap::new(),
        }
    }
}

/// From 0 to [`Volume::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Volume(pub(crate) u8);

impl Volume {
    pub(crate) const MAX: u8 = 10;
}

impl TryFrom<i64> for Volume {
    type Error = String;

    fn try_from(level: i64) -> Result<Self, String> {
        let fitting = u8::try_from(level).ok().filter(|&level| level <= Self::MAX);
        fitting
            .map(Self)
            .ok_or_else(|| format!("a volume runs from 0 to {}, not {level}", Self::MAX))
    }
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
