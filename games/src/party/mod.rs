//! Party: two to eight snakes on one board, placed by how long they last.

mod rules;
#[cfg(test)]
mod tests;

pub use self::rules::{Game, HEIGHT, Setup, WIDTH};
