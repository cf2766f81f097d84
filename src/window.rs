//! The commands that open the window.

use anyhow::{Result, bail};

use crate::args::{Command, Options};

pub(crate) fn run(_options: &Options, _command: Option<Command>) -> Result<()> {
    bail!("The window is not built yet.")
}
