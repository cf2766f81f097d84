//! Telling the player why a window cannot open.

use winit::error::EventLoopError;

/// Why there is no window, as a sentence for the player.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WindowError(String);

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
    WindowError(format!(
        "The system library {library} is missing. Install the package {debian} (Debian, Ubuntu) or {fedora} (Fedora)."
    ))
}

fn no_display(cause: &str) -> WindowError {
    WindowError(format!(
        "There is no display to open a window on ({cause}). To run a server with no window, use `arcade serve`."
    ))
}

/// The desktop refused the window, or the means to draw in it.
pub(super) fn failed(cause: &str) -> WindowError {
    WindowError(format!("The window cannot be shown: {cause}."))
}

/// Finds the errors that winit would report obscurely, or with a panic.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn check() -> Result<(), WindowError> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        return Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    if xkbcommon_dl::xkbcommon_option().is_none() {
        return Err(missing(LIBRARIES[0]));
    }
    if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(missing(LIBRARIES[1]));
    }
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
        EventLoopError::Os(_) => {
            no_display(text.split_once(": ").map_or(&text, |(_, cause)| cause))
        }
        _ => failed(&text),
    }
}
