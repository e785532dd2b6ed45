//! Structures as a map holds them: triangles with a particle at each corner. [`crate::structure`]
//! moves them.

mod builders;
mod mesh;

use std::sync::Arc;

use bincode::{Decode, Encode};
use serde::Serialize;

pub(super) use mesh::check_totals;
pub use mesh::{Edge, Mesh};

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
