//! The servers that make up one arcade.

use serde::{Deserialize, Serialize};

use crate::Password;

/// What a node tells its clients, as they connect and whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nodes {
    /// The public address of each, this one too.
    pub addresses: Vec<String>,
    /// What stands for a private arcade's password on all of them.
    pub pass: Option<Password>,
}

impl Nodes {
    /// The most that share a database.
    pub const MAX: usize = 32;
}
