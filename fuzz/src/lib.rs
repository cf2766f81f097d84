//! The checks and the samples, which `cargo test` shares with the fuzz targets.

#[path = "../../tests/it/decoders/checks.rs"]
pub mod checks;
#[path = "../../tests/it/decoders/samples.rs"]
pub mod samples;
