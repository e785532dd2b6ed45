//! Map files, their drawings, and ships' pictures.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::hostile::map_file(bytes);
    latehome_tests::hostile::drawing(bytes);
    latehome_tests::hostile::picture(bytes);
});
