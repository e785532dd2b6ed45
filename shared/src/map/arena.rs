//! The part of a map that makes it an arena.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use super::Team;
use crate::time::TICKS_PER_SECOND;
use crate::vector::Vec2;

/// Where an arena's bases and spawns are, and what its flags are like.
#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArenaLayout {
    /// Where each team's flag stands, in the order of [`Team::ALL`]. There are two.
    pub bases: Vec<Vec2>,
    /// Where ships start and return. Each belongs to the side whose base is nearer.
    pub spawns: Vec<Vec2>,
    /// What the flags are like.
    #[serde(default)]
    pub flag: FlagRules,
}

/// The constants of capture the flag. Their defaults are part of the map format.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlagRules {
    /// A flag's mass, in the units of a ship's.
    pub mass: f64,
    /// The length of the line on which a flag is towed, in px.
    pub tether: f64,
    /// How near a ship must come to take a flag, or to send it home, in px.
    pub reach: f64,
    /// How near to a base a flag must come to be captured, in px.
    pub goal: f64,
    /// Ticks for which a flag may lie loose before it goes home.
    pub wait: u32,
}

impl Default for FlagRules {
    fn default() -> Self {
        Self { mass: 60.0, tether: 90.0, reach: 60.0, goal: 140.0, wait: 15 * TICKS_PER_SECOND }
    }
}

impl ArenaLayout {
    /// Where `team`'s flag stands.
    pub fn base(&self, team: Team) -> Vec2 {
        self.bases[team.index()]
    }

    /// The point halfway between the bases.
    pub fn centre(&self) -> Vec2 {
        self.bases[0].lerp(self.bases[1], 0.5)
    }

    /// The spawns that are no nearer to the other team's base than to `team`'s.
    pub fn spawns_of(&self, team: Team) -> impl Iterator<Item = Vec2> {
        let gap = move |spawn: Vec2, team| (spawn - self.base(team)).length_squared();
        let spawns = self.spawns.iter().copied();
        spawns.filter(move |&spawn| gap(spawn, team) <= gap(spawn, team.other()))
    }
}
