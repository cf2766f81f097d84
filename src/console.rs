//! Where the program prints. On Windows it starts with no console, so that a double click opens none.

use std::io::{self, Write};

/// Joins the terminal that started the program, if one did.
pub(crate) fn attach() {
    // Attaching could take the output away from a file or a pipe that it was sent to.
    #[cfg(windows)]
    if is_missing(&io::stdout()) || io::IsTerminal::is_terminal(&io::stdout()) {
        winsafe::AttachConsole(winsafe::PidParent::Parent).ok();
    }
}

/// Tells of the error that ends the program: in a dialogue, if nobody would see it printed.
pub(crate) fn complain(error: &str) {
    #[cfg(windows)]
    if is_missing(&io::stderr()) && is_missing(&io::stdout()) {
        use winsafe::prelude::Handle;
        winsafe::HWND::NULL.MessageBox(error, "Arcade", winsafe::co::MB::ICONERROR).ok();
    }
    // The terminal may have closed.
    writeln!(io::stderr(), "arcade: {error}").ok();
}

#[cfg(windows)]
fn is_missing(stream: &impl std::os::windows::io::AsRawHandle) -> bool {
    stream.as_raw_handle().is_null()
}
