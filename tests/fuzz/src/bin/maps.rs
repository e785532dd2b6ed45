//! Map files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::hostile::map_file(bytes);
});
