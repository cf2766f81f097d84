//! Fuzzes a client's binary messages.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arcade_fuzz::checks::client_binary(bytes);
});
