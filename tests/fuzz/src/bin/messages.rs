//! Messages and datagrams, to a server and a client in a race.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    latehome_tests::hostile::messages(bytes);
});
