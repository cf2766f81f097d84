//! Telling the player why a window cannot open.

use winit::error::EventLoopError;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no desktop to open it on.
    #[error(
        "There is no display to open a window on ({0}). To run a server with no window, use `arcade serve`."
    )]
    NoDisplay(String),
    /// The system lacks a library.
    #[error(
        "The system library {library} is missing. Install the package {debian} (Debian, Ubuntu) or {fedora} (Fedora)."
    )]
    MissingLibrary {
        /// The file's name.
        library: &'static str,
        /// Its package in Debian.
        debian: &'static str,
        /// Its package in Fedora.
        fedora: &'static str,
    },
    /// The desktop refused the window, or the means to draw in it.
    #[error("The window cannot be shown: {0}.")]
    Failed(String),
}

/// The libraries that winit loads as it needs them, each with its Debian and Fedora package.
const LIBRARIES: [[&str; 3]; 8] = [
    ["libxkbcommon.so", "libxkbcommon0", "libxkbcommon"],
    ["libxkbcommon-x11.so", "libxkbcommon-x11-0", "libxkbcommon-x11"],
    ["libX11.so", "libx11-6", "libX11"],
    ["libX11-xcb.so", "libx11-xcb1", "libX11-xcb"],
    ["libXcursor.so", "libxcursor1", "libXcursor"],
    ["libXi.so", "libxi6", "libXi"],
    ["libxcb.so", "libxcb1", "libxcb"],
    ["libwayland-client.so", "libwayland-client0", "libwayland-client"],
];

fn missing([library, debian, fedora]: [&'static str; 3]) -> WindowError {
    WindowError::MissingLibrary { library, debian, fedora }
}

/// Finds the errors that winit would report obscurely, or with a panic.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn check() -> Result<(), WindowError> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        return Err(WindowError::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
    }
    if xkbcommon_dl::xkbcommon_option().is_none() {
        return Err(missing(LIBRARIES[0]));
    }
    if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(missing(LIBRARIES[1]));
    }
    Ok(())
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(super) fn check() -> Result<(), WindowError> {
    Ok(())
}

pub(super) fn explain(error: EventLoopError) -> WindowError {
    // Only the debug form names a library that failed to load.
    let (text, details) = (error.to_string(), format!("{error:?}"));
    let details = details.replace("NoWaylandLib", "libwayland-client.so");
    if let Some(library) = LIBRARIES.into_iter().find(|[name, ..]| details.contains(name)) {
        return missing(library);
    }
    match error {
        // winit starts the text with a place in its own source.
        EventLoopError::Os(_) => WindowError::NoDisplay(
            text.split_once(": ").map_or(text.as_str(), |(_, cause)| cause).into(),
        ),
        _ => WindowError::Failed(text),
    }
}
