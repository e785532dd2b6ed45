//! A map as it is written, sent and stored: the bodies, and every constant of the rules.
//!
//! A [`Map`] may hold anything. A [`Course`] is one that has been checked.

mod arena;
mod check;
mod course;
mod options;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused_imports))]
mod orbits;
mod route;
mod rules;
mod spin;
mod structure;
mod team;

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

pub use arena::{ArenaLayout, FlagRules};
pub use check::{MapError, MapKey};
pub use course::{Course, Landmark, MapUse, Mass};
pub use options::{ContactRules, Gun, Surface, Surfaces, WeaponRules};
pub use orbits::Orbit;
pub use rules::{Physics, RaceRules, RespawnRules, RulesVersion};
pub use structure::{Edge, Look, MOST_PARTICLES, MOST_STRUCTURES, Mesh, Structure};
pub use team::Team;

use crate::craft::ShipRules;
use crate::terrain::Terrain;
use crate::vector::Vec2;

/// The version of the map format that this build reads and writes.
pub const FORMAT: u32 = 1;

/// Seeds stay below this, so that JSON readers keep them exact.
pub const SEED_LIMIT: u64 = 1 << 53;

/// One map. The fields are the map file's keys. In a file, its terrain and its structures may still
/// be the names of drawings.
#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map<T = Terrain, S = Structure> {
    /// The version of the format, which is always [`FORMAT`].
    pub format: u32,
    /// The name that players see.
    pub name: String,
    /// The seed that generated the map, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Where the way from the start to Earth bends. With none it is a straight line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub route: Vec<Vec2>,
    /// Gravity's constants.
    #[serde(default)]
    pub physics: Physics,
    /// The ship that everyone flies.
    #[serde(default)]
    pub ship: ShipRules,
    /// When the race ends.
    #[serde(default)]
    pub race: RaceRules,
    /// What follows a crash.
    #[serde(default)]
    pub respawn: RespawnRules,
    /// Where every ship begins.
    pub start: Start,
    /// The goal. A map without one can be traced but not raced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earth: Option<Earth>,
    /// Bases and spawns. A map needs them for deathmatch and capture the flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arena: Option<ArenaLayout>,
    /// The edges. Without them space is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// Planets, stars and black holes.
    #[serde(default, rename = "body")]
    pub bodies: Vec<Body>,
    /// What hitting things does.
    #[serde(default)]
    pub surfaces: Surfaces,
    /// Whether ships collide, and how.
    #[serde(default)]
    pub contact: ContactRules,
    /// Whether ships are armed, and with what.
    #[serde(default)]
    pub weapons: WeaponRules,
    /// Drawn shapes.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub terrain: Vec<T>,
    /// Things that bend and break.
    #[serde(default = "Vec::new", rename = "structure", skip_serializing_if = "Vec::is_empty")]
    pub structures: Vec<S>,
}

impl<T, S> Map<T, S> {
    /// The same map with other terrain and structures.
    pub fn with_shapes(self, terrain: Vec<Terrain>, structures: Vec<Structure>) -> Map {
        Map {
            format: self.format,
            name: self.name,
            seed: self.seed,
            route: self.route,
            physics: self.physics,
            ship: self.ship,
            race: self.race,
            respawn: self.respawn,
            start: self.start,
            earth: self.earth,
            arena: self.arena,
            bounds: self.bounds,
            bodies: self.bodies,
            surfaces: self.surfaces,
            contact: self.contact,
            weapons: self.weapons,
            terrain,
            structures,
        }
    }
}

impl Map {
    /// Open, empty space under the default rules.
    pub fn empty(name: impl Into<String>, start: Start) -> Self {
        Self {
            format: FORMAT,
            name: name.into(),
            seed: None,
            route: Vec::new(),
            physics: Physics::default(),
            ship: ShipRules::default(),
            race: RaceRules::default(),
            respawn: RespawnRules::default(),
            start,
            earth: None,
            arena: None,
            bounds: None,
            bodies: Vec::new(),
            surfaces: Surfaces::default(),
            contact: ContactRules::default(),
            weapons: WeaponRules::default(),
            terrain: Vec::new(),
            structures: Vec::new(),
        }
    }
}

/// The state that every ship starts from.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// Where ships start, in px.
    pub position: Vec2,
    /// Proper velocity, in px a ship tick.
    #[serde(default)]
    pub velocity: Vec2,
}

/// The goal. A ship is home when it touches Earth.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Earth {
    /// Earth's centre, in px.
    pub position: Vec2,
    /// Earth's radius, in px.
    pub radius: f64,
    /// Earth's mass, with G = 1.
    #[serde(default)]
    pub mass: f64,
}

/// The rectangle that holds a ship's centre.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
    /// What reaching an edge does.
    #[serde(default)]
    pub walls: Walls,
    /// The share of the speed into a wall that a bounce gives back.
    #[serde(default = "Bounds::default_restitution")]
    pub restitution: f64,
    /// The speed lost along a wall, for each unit of speed into it.
    #[serde(default = "Bounds::default_friction")]
    pub friction: f64,
}

impl Bounds {
    /// Bounds with the default bounce.
    pub fn new(min: Vec2, max: Vec2, walls: Walls) -> Self {
        let (restitution, friction) = (Self::default_restitution(), Self::default_friction());
        Self { min, max, walls, restitution, friction }
    }

    /// Whether `point` is inside, or on an edge.
    pub fn contains(&self, point: Vec2) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    fn default_restitution() -> f64 {
        0.5
    }

    fn default_friction() -> f64 {
        0.5
    }
}

/// What the edge of the map does to a ship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Walls {
    /// The ship bounces, and loses speed.
    #[default]
    Bounce,
    /// The ship is lost in space, which counts as a crash.
    Lost,
}

/// A planet, star or black hole.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// Whether the body is a planet, a star or a black hole.
    pub kind: BodyKind,
    /// Where the body rests, or the centre of its orbit.
    pub position: Vec2,
    /// The body's mass, with G = 1.
    pub mass: f64,
    /// The body's radius, in px. A black hole has none: its mass sets its horizon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    /// The circle that the body follows, if it moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orbit: Option<Orbit>,
    /// How hard a black hole turns: a/M, from −1 to 1. Positive is from +x towards +y.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub spin: f64,
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

/// The kinds of [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// A planet pulls, and is in the way.
    Planet,
    /// A star is like a planet, and also refuels ships that pass close.
    Star,
    /// A black hole captures ships at its horizon.
    BlackHole,
}
