//! Arcade.
fn main() {}
