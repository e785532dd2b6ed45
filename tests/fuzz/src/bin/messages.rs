//! Conversations in a lobby and in a tournament, with some packets tampered with.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::conversation::tampered(bytes);
});
