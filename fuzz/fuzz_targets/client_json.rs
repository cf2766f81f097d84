//! Fuzzes a client's JSON messages and the handshake.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arcade_fuzz::checks::client_json(bytes);
});
