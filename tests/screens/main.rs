//! The real screens against the real hub and store, in virtual time, with no window.
//!
//! The pictures in `images/` are what the screens must look like. To renew them, and the README's:
//! `ARCADE_RENEW=1 cargo test --test screens`

#![allow(clippy::unwrap_used)]

mod clubs;
mod connection;
mod content;
mod coop;
mod courses;
mod daily;
mod editor;
mod front_door;
mod ghosts;
mod menus;
mod monkey;
mod offers;
mod online;
mod other_games;
mod party;
mod phones;
mod picture;
mod players;
mod questions;
mod returning;
mod slips;
mod snake;
mod stage;
#[path = "../it/support/team_runs.rs"]
mod team_runs;
mod teams;
