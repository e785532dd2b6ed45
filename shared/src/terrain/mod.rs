//! Drawn terrain: triangles that pull on ships and stand in their way. `docs/physics.md` gives the model.

mod budget;
mod masses;
mod outline;
mod potential;

use std::sync::Arc;

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::limits::ReadLimits;
use crate::real::Real;
use crate::vector::{Vec2, Vector, vec2};
use budget::Budget;
pub(crate) use budget::TooCostly;
pub use outline::{Outline, OutlineEdge};
use potential::Potential;

/// The most triangles of terrain in a map.
pub const MOST_TRIANGLES: usize = 100_000;
/// The most `[[terrain]]` tables in a map.
pub const MOST_TERRAINS: usize = 8;
/// How far from the origin a corner may be, in px.
pub const FURTHEST: f64 = 1e6;

/// One drawing, as it travels and is stored. It names no file.
#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
pub struct Terrain {
    /// Mass to a square px.
    pub density: f64,
    /// The potential of each px goes as 1 / (r + softening).
    pub softening: f64,
    /// Red, green and blue. It has no bearing on flight.
    pub colour: [u8; 3],
    /// Its triangles, which don't overlap.
    pub triangles: Arc<[Triangle]>,
}

/// Three corners, in [`Triangle::STEPS`] to a px. In a file they are px.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(from = "[Vec2; 3]", into = "[Vec2; 3]")]
pub struct Triangle(pub [[i32; 2]; 3]);

impl Triangle {
    /// Steps to a px.
    pub const STEPS: f64 = 16.0;

    /// Its corners, in px.
    pub fn corners(self) -> [Vec2; 3] {
        self.0.map(point)
    }

    /// Its area, which is positive if its corners run clockwise on the screen.
    fn signed_area(self) -> f64 {
        let [a, b, c] = self.corners();
        (b - a).cross(c - a) / 2.0
    }

    /// Whether `point` is inside it, or on a side.
    pub fn contains(self, point: Vec2) -> bool {
        let ([a, b, c], area) = (self.corners(), self.signed_area());
        let is_within = |(from, to): (Vec2, Vec2)| (to - from).cross(point - from) * area >= 0.0;
        area != 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_within)
    }
}

fn point([x, y]: [i32; 2]) -> Vec2 {
    vec2(x.into(), y.into()) / Triangle::STEPS
}

impl From<[Vec2; 3]> for Triangle {
    /// A NaN becomes a coordinate that is out of range, so that the map's check refuses it.
    fn from(corners: [Vec2; 3]) -> Self {
        let steps =
            |px: f64| if px.is_nan() { i32::MAX } else { libm::round(px * Self::STEPS) as i32 };
        Self(corners.map(|corner| [corner.x, corner.y].map(steps)))
    }
}

impl From<Triangle> for [Vec2; 3] {
    fn from(triangle: Triangle) -> Self {
        triangle.corners()
    }
}

/// All of a map's terrain, with what flight needs from it worked out once.
#[derive(Debug, PartialEq)]
pub struct Ground {
    potentials: Vec<Potential>,
    outline: Outline,
}

impl Ground {
    /// Works out the pull and the outline of `terrains`, which must have passed the map's check.
    pub(crate) fn new(terrains: &[Terrain], limits: ReadLimits) -> Result<Self, TooCostly> {
        let (mut budget, mut potentials, mut all_edges) =
            (Budget::under(limits), Vec::new(), Vec::new());
        for (index, terrain) in terrains.iter().enumerate() {
            let edges = outline::edges(terrain, index);
            budget.spend(edges.len() * outline::BYTES_AN_EDGE)?;
            let length = edges.iter().map(|edge| (edge.to - edge.from).length()).sum();
            all_edges.extend(edges);
            let share = 1.0 / terrains.len() as f64;
            potentials.extend(Potential::new(terrain, length, share, &mut budget)?);
        }
        Ok(Self { potentials, outline: Outline::new(all_edges) })
    }

    /// Its pull at `position`, in px a tick a tick.
    #[inline(always)]
    pub fn pull<R: Real>(&self, position: Vector<R>) -> Vector<R> {
        let mut sum = position.like(Vec2::ZERO);
        for potential in &self.potentials {
            sum += potential.pull(position);
        }
        sum
    }

    /// The potential at `position`, Σ m / (r + softening), near enough to draw.
    pub fn depth(&self, position: Vec2) -> f64 {
        self.potentials.iter().map(|each| each.depth(position)).sum()
    }

    /// Where the terrain meets open space.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }
}
