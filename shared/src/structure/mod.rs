//! Things that bend and break: triangles with a particle at each corner and a length constraint on
//! each edge. `docs/structures.md` gives the model.
//!
//! A [`Structure`] is what a map holds, a [`Mesh`] is one that has been checked and weighed, and a
//! [`LiveStructure`] is one as it stands in a race. A race steps them all through [`Structures`], and a
//! client keeps a [`Forecast`] of them.

mod builders;
mod contact;
mod effort;
mod forecast;
mod islands;
mod live;
mod mesh;
mod news;
mod particle;
mod shots;
mod solver;
mod surroundings;

use std::sync::Arc;

use bincode::{Decode, Encode};
use serde::Serialize;

pub use forecast::Forecast;
pub use live::LiveStructure;
pub(crate) use mesh::check_totals;
pub use mesh::{Edge, Mesh};
pub use news::{NewsCursor, StructureNews};
pub use particle::{Flown, Particle};
pub use shots::Blocked;
pub use solver::Link;

use crate::flight::Sky;
use crate::map::Course;
use crate::random::Digest;
use crate::vector::Vec2;

/// The most particles in all of a map's structures.
pub const MOST_PARTICLES: usize = 30_000;
/// The most `[[structure]]` tables in a map.
pub const MOST_STRUCTURES: usize = 1000;

/// One structure, as it travels and is stored. It names no file.
#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
pub struct Structure {
    /// Where each particle starts, in px.
    pub points: Arc<[Vec2]>,
    /// Each has the indices of three points.
    pub triangles: Arc<[[u32; 3]]>,
    /// Mass to a square px.
    pub density: f64,
    /// The most impulse that an edge gives in a tick. It is rigid if this is infinite.
    #[serde(skip_serializing_if = "is_infinite")]
    pub strength: f64,
    /// An edge snaps at this many times its length. If this is infinite, not even shots cut it.
    #[serde(skip_serializing_if = "is_infinite")]
    pub breaks_at: f64,
    /// The indices of the points that never move.
    pub pins: Vec<u32>,
    /// The proper velocity with which the others start.
    pub velocity: Vec2,
    /// Red, green and blue. It has no bearing on flight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
}

/// The kinds of structure that are drawn differently. They are all stepped alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Rigid.
    Girder,
    /// Brittle: it snaps before it has stretched by half.
    Barricade,
    /// Soft, and pinned.
    Net,
    /// Soft, and free.
    Jelly,
}

const BRITTLE: f64 = 1.5;

fn is_infinite(number: &f64) -> bool {
    number.is_infinite()
}

impl Structure {
    /// With what a map file means by leaving the other keys out: rigid, free and at rest.
    pub fn new(points: impl Into<Arc<[Vec2]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self {
            points: points.into(),
            triangles: triangles.into(),
            density: 0.02,
            strength: f64::INFINITY,
            breaks_at: f64::INFINITY,
            pins: Vec::new(),
            velocity: Vec2::ZERO,
            colour: None,
        }
    }

    /// What it should look like, so that a pilot can tell what it will do.
    pub fn look(&self) -> Look {
        match self {
            _ if self.breaks_at < BRITTLE => Look::Barricade,
            _ if self.strength.is_infinite() => Look::Girder,
            _ if self.pins.is_empty() => Look::Jelly,
            _ => Look::Net,
        }
    }

    /// Its `colour`, or else that of its look.
    pub fn shown_colour(&self) -> [u8; 3] {
        self.colour.unwrap_or(match self.look() {
            Look::Girder => [170, 185, 210],
            Look::Barricade => [240, 160, 70],
            Look::Net => [90, 235, 200],
            Look::Jelly => [225, 140, 235],
        })
    }
}

/// All of a race's structures, in the map's order. A clone shares each until that one is stepped.
#[derive(Clone, Debug, Default)]
pub struct Structures {
    all: Vec<Arc<LiveStructure>>,
    island: islands::Island,
}

impl Structures {
    /// As they are at tick 0.
    pub fn at_start(course: &Course) -> Self {
        Self::of(course.meshes().iter().cloned().map(LiveStructure::at_start).map(Arc::new))
    }

    fn of(all: impl Iterator<Item = Arc<LiveStructure>>) -> Self {
        Self { all: all.collect(), ..Self::default() }
    }

    /// Whether the course has none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Each of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &LiveStructure> + Clone {
        self.all.iter().map(|structure| &**structure)
    }

    /// Takes them through the tick that `sky` shows, and that `ships` have just flown. It gives the
    /// indices of the ships that they have pushed.
    pub fn step(&mut self, ships: &mut [Flown<'_>], course: &Course, sky: &Sky) -> Vec<usize> {
        if self.is_empty() {
            return Vec::new();
        }
        let all = Vec::from_iter(self.all.iter_mut().map(Arc::make_mut));
        islands::step(all, ships, course, sky, &mut self.island)
    }

    /// Adds every bit that changes to `digest`, and nothing if there are none.
    pub(crate) fn digest(&self, digest: Digest) -> Digest {
        self.iter().fold(digest, |digest, structure| structure.digest(digest))
    }
}
