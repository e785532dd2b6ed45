//! Hashes of stored things. For whatever format 1 could express, they never change.

use super::Replay;
use super::stored::{all_bytes, format_1_bytes, layout};
use crate::fleet::Fleet;
use crate::random::Digest;

impl Fleet {
    /// Tells one course, flown in these ships, from any other. A best run's file is named by it.
    pub fn key(&self) -> u64 {
        Digest::default()
            .bytes(&all_bytes::<layout::Map>(self.course().map()))
            .bytes(&all_bytes::<layout::Lineup>(self.lineup()))
            .finish()
    }
}

impl Replay {
    /// A hash of its inputs, checksums and results, for comparing flights between machines.
    pub fn flight_hash(&self) -> u64 {
        Digest::default()
            .bytes(&format_1_bytes::<Vec<layout::InputLog>>(&self.inputs))
            .bytes(&format_1_bytes::<Vec<u64>>(&self.checksums))
            .bytes(&format_1_bytes::<Vec<layout::Standing>>(&self.results))
            .finish()
    }
}
