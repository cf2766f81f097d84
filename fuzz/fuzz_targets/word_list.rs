//! Fuzzes an operator's list of words.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arcade_fuzz::checks::word_list(bytes);
});
