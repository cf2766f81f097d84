//! Fuzzes nicknames, addresses and invites.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arcade_fuzz::checks::typed_text(bytes);
});
