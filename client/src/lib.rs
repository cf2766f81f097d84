//! Arcade's client: the session, the screens and the window.
