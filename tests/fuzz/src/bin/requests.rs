//! Uploads, bots' answers and notes, orders, and a proxy's headers.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::hostile::request(bytes);
});
