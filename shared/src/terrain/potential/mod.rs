//! One terrain's potential, Σ m / (r + softening), on a grid that is fine only near its outline.
//!
//! The grid is a quadtree of patches, each with half the spacing of its parent. A patch is its parent's
//! quarter, subdivided, plus the part of the potential that is too sharp for the parent. Far from the
//! outline there is no such part, and the tree stops. Between nodes the potential is a cubic B-spline,
//! which subdivides exactly, so there is no seam between patches of different spacings.

mod kernel;
mod sample;

use std::array::from_fn;

use super::Terrain;
use super::budget::{Budget, TooCostly};
use super::masses::{Masses, Square, TILE};
use crate::vector::{Vec2, greater};
use kernel::{Band, REACH};

/// A patch has a tile's nodes, and those round it that the spline needs.
const PATCH: usize = TILE as usize + 3;
/// The error wanted at the very edge of the terrain, as a share of the pull there.
const EDGE_ERROR: f64 = 0.007;
/// A map's terrain gets no more cells than these: inside it, along its outline, and down its triangles.
const MOST_CELLS_INSIDE: f64 = 48e6;
const MOST_CELLS_ALONG: f64 = 600e3;
const MOST_CELLS_DOWN: f64 = 8e6;
/// The memory that a patch takes, with its places in the lists.
const PATCH_BYTES: usize = size_of::<Square<PATCH>>() + 64;
/// From this many times its radius, and wholly from twice that, terrain pulls as one point.
const FAR: f64 = 32.0;
/// Masses that differ by less than this share are even, but for rounding.
const EVEN: f32 = 1e-5;

#[derive(Debug, PartialEq)]
pub(super) struct Potential {
    density: f64,
    softening: f64,
    area: f64,
    /// Its centre of mass, which is the corner that the four roots share.
    centre: Vec2,
    radius: f64,
    /// The finest spacing, in px, and how many doublings of that the roots have.
    cell: f64,
    top: u32,
    /// For each patch, the indices of its quarters' patches, or 0. Number 0 has the roots.
    tree: Vec<[u32; 4]>,
    patches: Vec<Patch>,
}

/// The potential at unit density. Its nodes are kept apart from their level, which would swamp them.
#[derive(Clone, Debug, PartialEq)]
struct Patch {
    level: f64,
    /// Boxed, so that they can reuse the memory of the grids that are freed as patches are made.
    nodes: Box<Square<PATCH>>,
}

/// A patch whose quarters may need patches of their own.
struct Parent {
    patch: usize,
    /// The tile of its first quarter, on the next finer grid.
    corner: [i64; 2],
}

impl Potential {
    /// The potential of `terrain`, unless it weighs nothing. It has `outline` px of edges, and gets `share`
    /// of the map's cells.
    pub(super) fn new(
        terrain: &Terrain,
        outline: f64,
        share: f64,
        budget: &mut Budget,
    ) -> Result<Option<Self>, TooCostly> {
        let Terrain { density, softening, .. } = *terrain;
        let (mut area, mut moment, mut heights) = (0.0, Vec2::ZERO, 0.0);
        for triangle in terrain.triangles.iter() {
            let ([a, b, c], own) = (triangle.corners(), triangle.signed_area().abs());
            (area, moment) = (area + own, moment + (a + b + c) * (own / 3.0));
            heights += ((a.y - b.y).abs() + (b.y - c.y).abs() + (c.y - a.y).abs()) / 2.0;
        }
        if area * density <= 0.0 || outline <= 0.0 {
            return Ok(None);
        }
        let centre = moment / area;
        let corners = terrain.triangles.iter().flat_map(|triangle| triangle.corners());
        let radius = corners.map(|corner| (corner - centre).length()).fold(0.0, greater);
        let affordable = [
            (area / (MOST_CELLS_INSIDE * share)).sqrt(),
            outline / (MOST_CELLS_ALONG * share),
            heights / (MOST_CELLS_DOWN * share),
        ];
        let cell = affordable.into_iter().fold(fine_enough(area, outline, softening), greater);
        // The widest Gaussians must dwarf both the reach of the grid and the softening.
        let mut top = 0;
        while cell * ((1u64 << top) as f64) < 8.0 * (FAR * radius + softening) {
            top += 1;
        }

        let mut masses = Masses::default();
        for triangle in terrain.triangles.iter() {
            masses.fill(triangle.corners().map(|corner| (corner - centre) / cell), budget)?;
        }
        let mut grids = vec![masses];
        for finer in 0..top as usize {
            grids.push(grids[finer].coarser(budget)?);
        }
        let flat = Patch { level: 0.0, nodes: Box::new([[0.0; PATCH]; PATCH]) };
        let mut potential = Self {
            density,
            softening,
            area,
            centre,
            radius,
            cell,
            top,
            tree: vec![[0; 4]],
            patches: vec![flat],
        };
        let mut parents = vec![Parent { patch: 0, corner: [-1, -1] }];
        for (level, masses) in (0..top + 1).zip(grids).rev() {
            parents =
                potential.refine(&parents, &masses, &Band::new(cell, level, softening), budget)?;
            masses.release(budget);
        }
        Ok(Some(potential))
    }

    /// Adds one level to the tree: the quarters of `parents` near which `masses` are uneven.
    fn refine(
        &mut self,
        parents: &[Parent],
        masses: &Masses,
        band: &Band,
        budget: &mut Budget,
    ) -> Result<Vec<Parent>, TooCostly> {
        let mut added = Vec::new();
        for parent in parents {
            for (quarter, [right, down]) in [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().enumerate()
            {
                let tile = [parent.corner[0] + right as i64, parent.corner[1] + down as i64];
                let nearby = masses.gather::<{ PATCH + 2 * REACH }>(
                    tile.map(|tile| tile * TILE - 1 - REACH as i64),
                );
                let (first, mut rest) = (nearby[0][0], nearby.as_flattened().iter());
                if rest.all(|mass| (mass - first).abs() <= EVEN * first) {
                    continue;
                }
                budget.spend(PATCH_BYTES)?;
                let mut patch = self.patches[parent.patch].quarter(right, down);
                band.add(&nearby, &mut patch.nodes);
                added.push(Parent { patch: self.patches.len(), corner: tile.map(|tile| 2 * tile) });
                self.tree[parent.patch][quarter] = self.patches.len() as u32;
                self.patches.push(patch);
                self.tree.push([0; 4]);
            }
        }
        Ok(added)
    }
}

impl Patch {
    /// The same spline over one quarter, at half the spacing.
    fn quarter(&self, right: usize, down: usize) -> Self {
        const HALF: usize = TILE as usize / 2;
        let finer = |node: usize, coarse: &dyn Fn(usize) -> f32| match (node % 2, node / 2) {
            (0, first) => (coarse(first) + coarse(first + 1)) / 2.0,
            (_, first) => (coarse(first) + 6.0 * coarse(first + 1) + coarse(first + 2)) / 8.0,
        };
        let middle = self.nodes[HALF * down + HALF / 2][HALF * right + HALF / 2];
        let wide: [[f32; PATCH]; HALF + 3] = from_fn(|y| {
            from_fn(|x| finer(x, &|x| self.nodes[HALF * down + y][HALF * right + x] - middle))
        });
        Self {
            level: self.level + f64::from(middle),
            nodes: Box::new(from_fn(|y| from_fn(|x| finer(y, &|y| wide[y][x])))),
        }
    }
}

/// The spacing that gives [`EDGE_ERROR`]. At unit density that error is about 0.66 (spacing / softening)²,
/// and the pull at the edge is about that of a disc as thick as the terrain is on average.
fn fine_enough(area: f64, outline: f64, softening: f64) -> f64 {
    let thickness = 2.6 * area / outline;
    let pull = 1.8 * (libm::log1p(thickness / softening) - thickness / (thickness + softening));
    // Only a small drawing can afford a grid finer than a px.
    greater(
        softening * greater(EDGE_ERROR * pull / 0.66, 0.0).sqrt(),
        (outline / 8000.0).clamp(0.125, 1.0),
    )
}
