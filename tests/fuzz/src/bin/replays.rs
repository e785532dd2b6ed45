//! Replays.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::hostile::replay(bytes);
});
