//! Tests over real sockets, real SQLite and the real program. They form one binary, since linking
//! takes longer than running them.

#![allow(clippy::unwrap_used)]

mod admin;
mod bad_input;
mod bots;
mod browser;
mod commands;
mod console;
mod courses;
mod decoders;
mod duels;
mod durability;
#[cfg(feature = "window")]
mod engines;
mod faults;
mod json;
mod limits;
mod moderation;
#[cfg(target_os = "linux")]
mod networks;
#[cfg(unix)]
mod nodes;
mod pairing;
mod parties;
mod private;
mod proxy;
mod real_time;
mod release;
mod release_2;
mod replays;
#[cfg(unix)]
mod restarts;
mod saves;
mod scores;
mod sign_in;
mod support;
mod teams;
mod versions;
mod web;
mod websocket;
#[cfg(feature = "window")]
mod window;
mod wire_format;
