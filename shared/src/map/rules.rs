//! The constants of the rules. Their defaults are part of the map format: a map file that leaves a
//! key out must always mean the same, so retuning belongs in the generator.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::time::TICKS_PER_SECOND;

/// A version of everything that decides a flight but that no map stores: the code of the physics,
/// its constants (the terrain grid, `Craft::fit`, the respawn lanes) and what `libm` computes.
///
/// A change to any of those needs a new version. Keep the old behaviour for the old ones, by
/// matching on [`Course::rules_version`](super::Course::rules_version).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RulesVersion {
    /// A pilot who leaves a match is ranked like any other, and the match runs on without them.
    /// Piled structures get all the work that they ask for.
    V1 = 1,
    /// A pilot who leaves a match comes last, and the match ends when only one side remains.
    /// The work of a tick's structures is bounded. A ship that keeps crashing isn't put back on a path
    /// to the same place.
    V2 = 2,
}

impl RulesVersion {
    /// The version under which new races are flown.
    pub const LATEST: Self = Self::V2;

    /// The version that a replay calls `number`.
    pub(crate) fn numbered(number: u32) -> Option<Self> {
        match number {
            1 => Some(Self::V1),
            2 => Some(Self::V2),
            _ => None,
        }
    }
}

/// Gravity's constants. G is 1.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Physics {
    /// The speed of light, in px a tick.
    pub c: f64,
    /// The radius of a body's zone of influence, in Schwarzschild radii. May be infinite.
    pub influence: f64,
    /// The outer share of a zone over which its terms fade out.
    pub fade: f64,
    /// The least that 1 − 2U/c² may be, where summed potentials would stop time.
    pub floor: f64,
    /// Behind a moving body, a ship is captured where light gains on the body by less than this
    /// share of c.
    pub wake: f64,
}

impl Physics {
    /// The radius of the horizon that `mass` would have as a black hole.
    pub fn schwarzschild_radius(&self, mass: f64) -> f64 {
        2.0 * mass / (self.c * self.c)
    }

    /// The radius of the zone in which `mass` bends paths as relativity has it.
    pub fn zone_radius(&self, mass: f64) -> f64 {
        let horizon = self.schwarzschild_radius(mass);
        if horizon > 0.0 { horizon * self.influence } else { 0.0 }
    }
}

impl Default for Physics {
    fn default() -> Self {
        Self { c: 12.0, influence: 10.0, fade: 0.2, floor: 1e-4, wake: 0.05 }
    }
}

/// When a race ends for those still flying.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RaceRules {
    /// Ticks until the end, if nobody arrives.
    pub time_limit: u32,
    /// The time left after the first arrival, as a share of the time that it took.
    pub cutoff: f64,
}

impl Default for RaceRules {
    fn default() -> Self {
        Self { time_limit: 180 * TICKS_PER_SECOND, cutoff: 1.0 }
    }
}

/// What follows a crash, or being lost in space.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RespawnRules {
    /// If not, a crash ends the ship's race.
    pub enabled: bool,
    /// Ticks spent as a wreck.
    pub delay: u32,
    /// How far back along the course the ship returns, in px.
    pub setback: f64,
    /// How far its lane keeps from anywhere that a body can be, in px.
    pub clearance: f64,
    /// The share of its speed that it keeps, leaving out what the fall into the body added.
    pub speed_kept: f64,
    /// The least speed that it returns with, so that an empty tank can't strand it.
    pub least_speed: f64,
}

impl Default for RespawnRules {
    fn default() -> Self {
        Self {
            enabled: true,
            delay: 2 * TICKS_PER_SECOND,
            setback: 300.0,
            clearance: 120.0,
            speed_kept: 0.5,
            least_speed: 2.0,
        }
    }
}
