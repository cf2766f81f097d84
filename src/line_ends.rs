//! Variables and arguments that come from a file with Windows' line ends.
//!
//! A Unix shell leaves a carriage return on each, and the byte order mark on the first name.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

fn cleaned(text: &OsStr) -> OsString {
    let mut bytes = text.as_bytes();
    while let Some(rest) = bytes.strip_suffix(b"\r").or(bytes.strip_prefix("\u{feff}".as_bytes())) {
        bytes = rest;
    }
    OsStr::from_bytes(bytes).into()
}

/// If there are any, starts the program afresh in this process without them. Libraries read
/// variables too, and safe code cannot change those of a running program.
pub(crate) fn remove() -> Result<()> {
    let variables = env::vars_os().flat_map(<[OsString; 2]>::from);
    if variables.chain(env::args_os()).all(|text| cleaned(&text) == text) {
        return Ok(());
    }
    let error = env::current_exe().map_or_else(
        |error| error,
        |program| {
            (Command::new(program).args(env::args_os().skip(1).map(|arg| cleaned(&arg))))
                .env_clear()
                .envs(env::vars_os().map(|(name, value)| (cleaned(&name), cleaned(&value))))
                .exec()
        },
    );
    Err(error).context("A variable or an argument ends in a carriage return that cannot be removed")
}
