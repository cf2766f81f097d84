//! Fuzzes a server's messages and the games in them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arcade_fuzz::checks::server_message(bytes);
});
