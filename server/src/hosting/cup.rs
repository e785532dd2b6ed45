//! Points, and a cup as it is saved between races.

use latehome_net::wire::Rules;
use latehome_shared::race::Standing;
use serde::{Deserialize, Serialize};

/// A point for racing, and one for each pilot who didn't do better. Equal places score equally.
pub fn points(line: &Standing, field: usize) -> u32 {
    (field as u32 + 1).saturating_sub(line.place)
}

/// All that it takes to go on with a cup after a restart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCup {
    pub(super) format: u32,
    /// Races flown.
    pub flown: u16,
    /// The seed of the next race, which is the broken one if there was one.
    pub(crate) seed: u64,
    /// The rules in force.
    pub rules: Rules,
    #[serde(default, rename = "pilot")]
    pub(super) pilots: Vec<SavedPilot>,
    #[serde(default)]
    pub(super) bots: Vec<(String, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPilot {
    pub(super) name: String,
    /// A hash of their token, which knows them again but can't be used to take their seat.
    pub(super) key: String,
    pub(super) points: u32,
}

impl SavedCup {
    /// The version of the file that this build reads and writes.
    pub const FORMAT: u32 = 1;

    /// Whether there are races left in it.
    pub fn is_unfinished(&self) -> bool {
        self.flown < self.rules.cup
    }
}
