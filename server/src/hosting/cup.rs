//! Points, and a cup as it is saved between races.

use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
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
    /// The seed of the next race, which is flown again if it was interrupted.
    pub(crate) seed: u64,
    /// The rules in force.
    #[serde(with = "StoredRules")]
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
    /// A hash of their token, which recognises them when they return but can't be used to take their seat.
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

/// The rules as `cup.toml` has them, so that the wire's types can change without changing the file.
/// The compiler stops here when [`Rules`] gains a field: add it with `#[serde(default)]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules", deny_unknown_fields)]
struct StoredRules {
    #[serde(with = "StoredVenue")]
    venue: Venue,
    #[serde(with = "StoredOptions")]
    options: Options,
    bots: u16,
    bot_pilot: PilotKind,
    nightmare: bool,
    cup: u16,
    #[serde(default)]
    contact: bool,
    #[serde(default)]
    weapons: bool,
    #[serde(default, with = "StoredShipRule")]
    ships: ShipRule,
    #[serde(default, with = "StoredModel")]
    model: Model,
}

/// Its values are spelt as on the command line, and so are fixed already.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Options", deny_unknown_fields)]
struct StoredOptions {
    length: Length,
    difficulty: Difficulty,
    preset: Preset,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Venue", rename_all = "snake_case")]
enum StoredVenue {
    Generated,
    Tutorial,
    Moon,
    Canyon,
    Pinball,
    File,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ShipRule", rename_all = "snake_case")]
enum StoredShipRule {
    Same,
    Looks,
    Own,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Model", rename_all = "snake_case")]
enum StoredModel {
    Standard,
    Needle,
    Manta,
    Whale,
    File,
}
