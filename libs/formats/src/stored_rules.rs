//! A host's rules, as a saved cup and the game's settings keep them.

use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Mode;
use serde::{Deserialize, Serialize};

/// Whether a field can be left out of a file, for `#[serde(skip_serializing_if)]`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The rules as a file has them, for `#[serde(with)]`, so that the wire's types can change without changing any file.
/// The compiler stops here when [`Rules`] gains a field: add it with `#[serde(default)]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules", deny_unknown_fields)]
pub struct StoredRules {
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
    #[serde(default, with = "StoredMode", skip_serializing_if = "is_default")]
    mode: Mode,
    #[serde(default, skip_serializing_if = "is_default")]
    vote: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    mix: bool,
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
    Maelstrom,
    Citadel,
    Hourglass,
    Scrapyard,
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

#[derive(Serialize, Deserialize)]
#[serde(remote = "Mode", rename_all = "snake_case")]
enum StoredMode {
    Race,
    TimeAttack { seconds: u16 },
    Deathmatch { seconds: u16, teams: bool },
    Flag { seconds: u16 },
}
