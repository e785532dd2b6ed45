//! The rules as they are stored, so that the live types can change without changing any file.
//!
//! A name here never changes. The compiler stops here when [`Rules`] or [`Spec`] gains a field: add it
//! with `#[serde(default)]`. Generator options and pilots are stored by their names on the command
//! line, which are fixed already.

use latehome_shared::contest::{Model, Rules, ShipRule, Spec, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::map::BuiltIn;

/// Whether a field can be left out of a file, for `#[serde(skip_serializing_if)]`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A host's rules, as a saved cup and the game's settings keep them. It is for `#[serde(with)]`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRules {
    venue: String,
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
    #[serde(default, skip_serializing_if = "is_default")]
    knockout: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    lessons: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    no_assist: bool,
}

impl StoredRules {
    /// Writes `rules`.
    pub fn serialize<S: Serializer>(rules: &Rules, serializer: S) -> Result<S::Ok, S::Error> {
        let Rules { spec, bots, bot_pilot, cup, vote, mix, knockout, lessons, assist } = *rules;
        let Spec { venue, options, mode, contact, weapons, nightmare, ships, model } = spec;
        let unnamed = if venue == Venue::File { "file" } else { "generated" };
        let venue = BuiltIn::at(venue).map_or(unnamed, |map| map.name).to_owned();
        #[rustfmt::skip]
        let stored = Self {
            venue, options, bots, bot_pilot, nightmare, cup, contact, weapons, ships, model, mode, vote, mix,
            knockout, lessons, no_assist: !assist,
        };
        stored.serialize(serializer)
    }

    /// Reads the rules.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        let stored: Self = Deserialize::deserialize(deserializer)?;
        let Self { options, mode, contact, weapons, nightmare, ships, model, .. } = stored;
        let Self { bots, bot_pilot, cup, vote, mix, knockout, lessons, no_assist, .. } = stored;
        let venue = match stored.venue.as_str() {
            "generated" => Venue::Generated,
            "file" => Venue::File,
            name => BuiltIn::called(name)
                .map(BuiltIn::venue)
                .ok_or_else(|| de::Error::custom(format!("no built-in map is called {name:?}")))?,
        };
        let spec = Spec { venue, options, mode, contact, weapons, nightmare, ships, model };
        Ok(Rules { spec, bots, bot_pilot, cup, vote, mix, knockout, lessons, assist: !no_assist })
    }
}

/// A tournament's `[course]`, as its database keeps it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredCourse {
    length: Length,
    difficulty: Difficulty,
    preset: Preset,
    contact: bool,
    weapons: bool,
    #[serde(with = "StoredMode")]
    mode: Mode,
}

impl From<Spec> for StoredCourse {
    fn from(spec: Spec) -> Self {
        let Spec { options, mode, contact, weapons, venue: _, nightmare: _, ships: _, model: _ } =
            spec;
        let Options { length, difficulty, preset } = options;
        Self { length, difficulty, preset, contact, weapons, mode }
    }
}

impl From<StoredCourse> for Spec {
    fn from(stored: StoredCourse) -> Self {
        let StoredCourse { length, difficulty, preset, contact, weapons, mode } = stored;
        let options = Options { length, difficulty, preset };
        Self { options, mode, contact, weapons, ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Options", deny_unknown_fields)]
struct StoredOptions {
    length: Length,
    difficulty: Difficulty,
    preset: Preset,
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
    TeamRace,
}
