//! A cup, as it is saved between races and as it ends.

use std::collections::BTreeMap;

use latehome_formats::{StoredRules, is_default};
use latehome_shared::contest::Rules;
use latehome_shared::livery::Livery;
use serde::{Deserialize, Serialize};

use super::bans::Visitor;

/// All that it takes to go on with a cup after a restart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCup {
    pub(super) format: u32,
    /// How many of the cup's races have been flown.
    pub flown: u16,
    /// The seed of the next race, which is flown again if it was interrupted.
    pub(crate) seed: u64,
    /// How many entries of the playlist have been raced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) turn: u32,
    /// Whether the cup's server had a password.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The rules in force.
    #[serde(with = "StoredRules")]
    pub rules: Rules,
    #[serde(default, rename = "pilot")]
    pub(super) pilots: Vec<SavedPilot>,
    /// The points of filler bots, which a cup may have been stored with. They count for nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) bots: Vec<(String, u32)>,
    #[serde(default, rename = "form", skip_serializing_if = "is_default")]
    pub(super) stats: BTreeMap<String, CupStats>,
}

/// What one pilot has done in a cup, from which its awards follow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CupStats {
    pub(super) races: u32,
    pub(super) finishes: u32,
    pub(super) wins: u32,
    pub(super) crashes: u32,
    /// Their place in their first race.
    pub(super) first_place: u32,
    /// How far their own clock has fallen behind Earth's, over all their finishes.
    pub(super) millis_not_aged: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) kills: u32,
}

/// One line of a decided cup. Its fields are published as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CupStanding {
    /// The place, counting from 1. Equal points share a place, except in a knockout.
    pub place: u32,
    /// The pilot's name.
    pub name: String,
    /// Their points from the whole cup.
    pub points: u32,
    /// Whether the pilot is a bot that only filled a seat. Only a cup in a club's history can have one.
    #[serde(skip)]
    pub filler: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPilot {
    pub(super) name: String,
    /// Their `SeatId`, by which they are known when they return.
    pub(super) key: String,
    pub(super) points: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) livery: Option<Livery>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) out: Option<Exit>,
}

/// How a pilot went out of a knockout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Exit {
    /// The race after which they went, counting from 1.
    pub(super) after: u16,
    /// Their place among all who were left to fly it.
    pub(super) place: u32,
}

impl SavedCup {
    /// The version of its stored text that this build reads and writes.
    pub const FORMAT: u32 = 1;

    /// Whether there are races left in it.
    pub fn is_unfinished(&self) -> bool {
        let left = self.pilots.iter().filter(|pilot| pilot.out.is_none()).count();
        self.rules.has_cup() && !self.rules.ends_cup(self.flown, left)
    }

    /// Which race is next, such as "race 2 of 5".
    pub fn next_race(&self) -> String {
        let of = if self.rules.is_knockout() {
            "a knockout".to_owned()
        } else {
            self.rules.cup.to_string()
        };
        format!("race {} of {of}", self.flown.saturating_add(1))
    }

    /// The people who have points in it.
    pub(crate) fn people(&self) -> impl Iterator<Item = Visitor> {
        self.pilots.iter().map(|pilot| Visitor {
            name: pilot.name.clone(),
            seat: pilot.key.clone(),
            address: None,
        })
    }

    /// Takes out the pilot with exactly this name.
    pub(crate) fn forget(&mut self, name: &str) {
        self.pilots.retain(|pilot| pilot.name != name);
        self.stats.remove(name);
    }
}
