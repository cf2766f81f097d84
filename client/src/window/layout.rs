//! Asking the desktop what the keyboard's layout puts on each key, which winit tells only for keys
//! that are pressed.

use crate::keys::Position;

/// The layout of the X server, which on Wayland is Xwayland's and the same.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn current() -> Option<Vec<(Position, char)>> {
    use winit::keyboard::PhysicalKey;
    use winit::platform::scancode::PhysicalKeyExtScancode;
    use x11rb::protocol::xproto::ConnectionExt;

    /// An X key code is the kernel's scan code plus this.
    const FIRST_CODE: u8 = 8;
    /// The main block of the keyboard.
    const CODES: u8 = 58;

    let (connection, _) = x11rb::connect(None).ok()?;
    let mapping = connection.get_keyboard_mapping(FIRST_CODE, CODES).ok()?.reply().ok()?;
    let keys = mapping.keysyms.chunks(usize::from(mapping.keysyms_per_keycode).max(1));
    let symbols = (0..).zip(keys).filter_map(|(scancode, keysyms)| {
        let PhysicalKey::Code(code) = PhysicalKey::from_scancode(scancode) else { return None };
        // The keysyms of Latin-1 are its code points. Any other script counts as the US layout.
        let symbol = u8::try_from(keysyms[0]).map_or(char::REPLACEMENT_CHARACTER, char::from);
        Some((Position::of_code(code)?, symbol))
    });
    Some(symbols.collect())
}

/// Elsewhere the layout is learned key by key.
#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(super) fn current() -> Option<Vec<(Position, char)>> {
    None
}
