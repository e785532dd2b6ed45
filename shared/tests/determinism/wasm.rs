//! The determinism test's races, as a WebAssembly module. `scripts/check-targets` runs it.
#![allow(unsafe_code, reason = "an export needs a fixed name")]

mod races;

/// How many races there are.
#[unsafe(no_mangle)]
pub extern "C" fn race_count() -> u32 {
    races::RACES
}

/// The checksum of race number `index`.
#[unsafe(no_mangle)]
pub extern "C" fn race_checksum(index: u32) -> u64 {
    races::checksum(index)
}
