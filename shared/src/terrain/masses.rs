//! Terrain rasterised to point masses, on a square grid of which only the tiles that have any are kept.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::budget::{Budget, TooCostly};
use crate::sort;
use crate::vector::{Vec2, greater, lesser};

/// Nodes along a tile's side.
pub(super) const TILE: i64 = 16;
const SIDE: usize = TILE as usize;
/// Strips into which each row of cells is cut, for rasterising.
const STRIPS: f64 = 2.0;

/// The memory that a tile takes, with its place in the map of tiles.
const TILE_BYTES: usize = size_of::<Square<SIDE>>() + 64;

/// Rows of numbers.
pub(super) type Square<const N: usize> = [[f32; N]; N];

/// Each node's mass, in cells of the finest grid. A node is at the middle of its cell.
#[derive(Default)]
pub(super) struct Masses(BTreeMap<[i64; 2], Box<Square<SIDE>>>);

impl Masses {
    /// Adds a triangle whose corners are measured in cells. The mass added is exactly its area.
    pub(super) fn fill(
        &mut self,
        mut corners: [Vec2; 3],
        budget: &mut Budget,
    ) -> Result<(), TooCostly> {
        sort::by_number(&mut corners, |it| it.y);
        let [top, middle, bottom] = corners;
        let x_at = |from: Vec2, to: Vec2, y: f64| {
            from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)
        };
        for (from, to) in [(top, middle), (middle, bottom)] {
            let mut y = from.y;
            while y < to.y {
                let end = lesser((libm::floor(y * STRIPS) + 1.0) / STRIPS, to.y);
                let (a, b) = (x_at(from, to, (y + end) / 2.0), x_at(top, bottom, (y + end) / 2.0));
                let span = (lesser(a, b) + 0.5, greater(a, b) + 0.5);
                self.fill_strip(libm::floor(y + 0.5) as i64, span, end - y, budget)?;
                y = end;
            }
        }
        Ok(())
    }

    /// Here cell N runs from N to N + 1.
    fn fill_strip(
        &mut self,
        row: i64,
        (left, right): (f64, f64),
        height: f64,
        budget: &mut Budget,
    ) -> Result<(), TooCostly> {
        let (first, last) = (libm::floor(left) as i64, libm::floor(right) as i64);
        for tile in first.div_euclid(TILE)..=last.div_euclid(TILE) {
            let entry = self.0.entry([tile, row.div_euclid(TILE)]);
            if let Entry::Vacant(_) = entry {
                budget.spend(TILE_BYTES)?;
            }
            let cells = &mut entry.or_default()[row.rem_euclid(TILE) as usize];
            for cell in first.max(tile * TILE)..=last.min(tile * TILE + TILE - 1) {
                let width = lesser(right, cell as f64 + 1.0) - greater(left, cell as f64);
                cells[(cell - tile * TILE) as usize] += (width * height) as f32;
            }
        }
        Ok(())
    }

    /// The square of nodes whose first is at `corner`.
    pub(super) fn gather<const N: usize>(&self, corner: [i64; 2]) -> Square<N> {
        let mut square = [[0.0; N]; N];
        let tiles = |axis: usize| {
            corner[axis].div_euclid(TILE)..=(corner[axis] + N as i64 - 1).div_euclid(TILE)
        };
        for tile in tiles(0).flat_map(|x| tiles(1).map(move |y| [x, y])) {
            let Some(rows) = self.0.get(&tile) else { continue };
            // Along each axis: where the overlap begins in the square and in the tile, and its length.
            let [[left, skip, width], [top, above, height]] = [0, 1].map(|axis| {
                let start = tile[axis] * TILE - corner[axis];
                let length = (start + TILE).min(N as i64) - start.max(0);
                [start.max(0), (-start).max(0), length].map(|nodes| nodes as usize)
            });
            for (row, cells) in square[top..top + height].iter_mut().zip(&rows[above..]) {
                row[left..left + width].copy_from_slice(&cells[skip..skip + width]);
            }
        }
        square
    }

    /// The same masses on a grid of twice the spacing, with their total and their centre unchanged.
    pub(super) fn coarser(&self, budget: &mut Budget) -> Result<Self, TooCostly> {
        let parents =
            |tile: i64| [-1, TILE / 2].map(|node| (tile * TILE / 2 + node).div_euclid(TILE));
        let tiles = BTreeSet::from_iter(self.0.keys().flat_map(|&[x, y]| {
            parents(x).into_iter().flat_map(move |x| parents(y).map(|y| [x, y]))
        }));
        let share = |node: &dyn Fn(usize) -> f32| {
            (node(0) + node(4) + 4.0 * (node(1) + node(3)) + 6.0 * node(2)) / 8.0
        };
        let mut coarse = Self::default();
        for tile in tiles {
            let fine = self.gather::<{ 2 * SIDE + 3 }>(tile.map(|tile| 2 * TILE * tile - 2));
            let narrow = fine
                .map(|row| std::array::from_fn::<_, SIDE, _>(|x| share(&|step| row[2 * x + step])));
            let rows: Square<SIDE> = std::array::from_fn(|y| {
                std::array::from_fn(|x| share(&|step| narrow[2 * y + step][x]))
            });
            if rows.as_flattened().iter().any(|&mass| mass > 0.0) {
                budget.spend(TILE_BYTES)?;
                coarse.0.insert(tile, Box::new(rows));
            }
        }
        Ok(coarse)
    }

    /// Frees the grid.
    pub(super) fn release(self, budget: &mut Budget) {
        budget.give_back(self.0.len() * TILE_BYTES);
    }
}
