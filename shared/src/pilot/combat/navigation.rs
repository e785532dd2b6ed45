//! The way round an arena's rocks, holes and nets, by Dijkstra's search on a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::helm::danger_radius;
use crate::map::Course;
use crate::vector::{Vec2, greater, vec2};

/// The side of a cell, in px, unless the arena would then be more than [`MOST_CELLS`] across.
const CELL: f64 = 50.0;
const MOST_CELLS: f64 = 128.0;
/// What it costs to cross a cell: in the open, beside a rock or a hole, and with one in it. The last is
/// finite, so that there is a way to a flag that lies against a rock.
const OPEN: u32 = 1;
const CLOSE: u32 = 3;
const BLOCKED: u32 = 200;
/// A search still serves until its goal has moved this many cells.
const DRIFT: f64 = 3.0;
/// How many cells ahead along the way a pilot looks for one to fly straight at.
const LOOK_AHEAD: usize = 7;

pub(super) struct Navigator {
    origin: Vec2,
    cell: f64,
    columns: usize,
    costs: Vec<u32>,
    /// The goal of the last search, and what it costs to get there from each cell.
    searched: Option<(Vec2, Vec<u32>)>,
}

impl Navigator {
    pub(super) fn new(course: &Course) -> Self {
        let (origin, end) = course.extent(0.0);
        let size = end - origin;
        let cell = greater(CELL, greater(size.x, size.y) / MOST_CELLS);
        let [columns, rows] = [size.x, size.y].map(|px| (libm::ceil(px / cell) as usize).max(1));
        let mut grid = Self { origin, cell, columns, costs: Vec::new(), searched: None };
        grid.costs =
            (0..columns * rows).map(|index| cost(grid.centre(index), cell, course)).collect();
        // A structure that is pinned stays about where the map has it.
        for structure in course.map().structures.iter().filter(|it| !it.pins.is_empty()) {
            structure.points.iter().for_each(|&point| grid.block(point));
        }
        grid
    }

    /// Blocks the four cells that are nearest to `point`.
    fn block(&mut self, point: Vec2) {
        for corner in [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5)] {
            let index = self.index(point + corner * self.cell);
            self.costs[index] = BLOCKED;
        }
    }

    /// The point to fly straight at from `from`, on the way to `goal`. It is `goal` if nothing is between.
    /// If the grid has to be searched, `count` is told how many cells it has.
    pub(super) fn waypoint(&mut self, from: Vec2, goal: Vec2, count: impl FnOnce(u32)) -> Vec2 {
        if self.is_clear(from, goal) {
            return goal;
        }
        let still_good =
            self.searched.take().filter(|(old, _)| (*old - goal).length() < DRIFT * self.cell);
        let (searched_for, left) = still_good.unwrap_or_else(|| {
            count(self.costs.len() as u32);
            (goal, self.search(goal))
        });
        let downhill = |&index: &usize| {
            let next = self.neighbours(index).map(|(next, _)| next).min_by_key(|&next| left[next]);
            next.filter(|&next| left[next] < left[index])
        };
        let way = std::iter::successors(downhill(&self.index(from)), downhill).take(LOOK_AHEAD);
        let way = Vec::from_iter(way.map(|index| self.centre(index)));
        self.searched = Some((searched_for, left));
        *way.iter().rfind(|&&point| self.is_clear(from, point)).or(way.first()).unwrap_or(&goal)
    }

    /// Whether no cell is blocked between two points, other than those at the ends.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let steps = (2.0 * (to - from).length() / self.cell).clamp(0.0, 4.0 * MOST_CELLS) as u32;
        let cells =
            (1..steps).map(|step| self.index(from.lerp(to, f64::from(step) / f64::from(steps))));
        let ends = [from, to].map(|end| self.index(end));
        cells.filter(|cell| !ends.contains(cell)).all(|cell| self.costs[cell] < BLOCKED)
    }

    fn search(&self, goal: Vec2) -> Vec<u32> {
        let mut left = vec![u32::MAX; self.costs.len()];
        let mut frontier = BinaryHeap::from([Reverse((0, self.index(goal)))]);
        left[self.index(goal)] = 0;
        while let Some(Reverse((so_far, index))) = frontier.pop() {
            for (next, length) in self.neighbours(index) {
                let cost = so_far + length * self.costs[next];
                if cost < left[next] {
                    left[next] = cost;
                    frontier.push(Reverse((cost, next)));
                }
            }
        }
        left
    }

    /// The cells round one, each with its distance in fifths of a cell.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = (usize, u32)> {
        let (columns, rows) = (self.columns, self.costs.len() / self.columns);
        let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
        steps.into_iter().filter_map(move |(across, down)| {
            let column = (index % columns).checked_add_signed(across).filter(|&it| it < columns)?;
            let row = (index / columns).checked_add_signed(down).filter(|&it| it < rows)?;
            Some((row * columns + column, if across == 0 || down == 0 { 5 } else { 7 }))
        })
    }

    /// The cell that has `point` in it, or is nearest to it.
    fn index(&self, point: Vec2) -> usize {
        let Vec2 { x, y } = (point - self.origin) / self.cell;
        let rows = self.costs.len() / self.columns;
        (y as usize).min(rows - 1) * self.columns + (x as usize).min(self.columns - 1)
    }

    fn centre(&self, index: usize) -> Vec2 {
        let (column, row) = (index % self.columns, index / self.columns);
        self.origin + vec2(column as f64 + 0.5, row as f64 + 0.5) * self.cell
    }
}

/// Only a rock's outline is blocked, but that is enough to keep any way out of its inside. A deadly body
/// blocks the whole of its orbit.
fn cost(centre: Vec2, cell: f64, course: &Course) -> u32 {
    let to_rock = course.ground().map(|ground| ground.outline().clearance(centre, 2.0 * cell));
    let in_the_way = course.masses().iter().filter(|mass| !mass.bounces || mass.orbit.is_none());
    let to_bodies = in_the_way.map(|mass| {
        let off_its_path =
            (centre - mass.centre).length() - mass.orbit.map_or(0.0, |orbit| orbit.radius);
        off_its_path.abs() - danger_radius(mass, course)
    });
    match to_rock.into_iter().chain(to_bodies).min_by(f64::total_cmp).map(|gap| gap / cell) {
        Some(..0.72) => BLOCKED,
        Some(..1.6) => CLOSE,
        _ => OPEN,
    }
}
