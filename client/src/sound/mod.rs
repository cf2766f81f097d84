//! Music and effects, synthesised from scores.

// The targets that maudio has bindings for, as in `Cargo.toml`.
#[cfg(feature = "window")]
#[cfg_attr(
    not(any(
        target_arch = "aarch64",
        all(target_arch = "x86_64", not(target_env = "musl")),
        all(target_arch = "x86", target_os = "linux", target_env = "gnu"),
    )),
    path = "no_device.rs"
)]
mod device;
mod filter;
mod library;
mod mixer;
mod pitch;
mod player;
mod score;
#[cfg(feature = "window")]
mod speaker;
#[cfg(test)]
mod tests;
mod voice;

pub(crate) use library::{Sound, Soundtrack, Tune, soundtrack};
pub(crate) use mixer::Command;
#[cfg(feature = "window")]
pub(crate) use speaker::Speaker;
#[cfg(target_family = "wasm")]
pub(crate) use {library::Library, mixer::Mixer};

/// Frames a second. The device resamples if it runs at another rate.
const RATE: f32 = 48_000.0;

/// A left and a right sample.
type Frame = [f32; 2];
