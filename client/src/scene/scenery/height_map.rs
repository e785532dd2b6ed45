//! Gravity as a landscape: the depth of the well on a grid round the camera.
//!
//! The well of a unit mass is worked out once, as a stamp. Each frame the stamp is laid down at every
//! body's position, scaled by its mass, and the slope is taken by central differences. After that a
//! lookup costs the same however many bodies there are.

use latehome_shared::map::Course;
use latehome_shared::terrain::Ground;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::{Vec2, vec2};

/// An offset on the course in px, or a velocity, at the precision that scenery needs.
pub type GridPoint = [f32; 2];

/// The grid reaches this many cells to each side of its centre, and the stamp this many.
const HALF: [usize; 2] = [96, 56];
const STAMP_HALF: [usize; 2] = [288, 200];
const WIDTH: usize = 2 * HALF[0];
const HEIGHT: usize = 2 * HALF[1];
const STAMP_WIDTH: usize = 2 * STAMP_HALF[0] + 1;

/// The well's depth, U, and its slope, near one place and at one time.
#[derive(Debug)]
pub struct HeightMap {
    stamp: Vec<f32>,
    /// Where the first node is on the course. It is always a whole number of cells.
    origin: Vec2,
    depth: Vec<f32>,
    slope: Vec<GridPoint>,
}

impl HeightMap {
    /// The px between nodes.
    pub const CELL: f32 = 16.0;
    /// The grid's size in px.
    pub const SIZE: GridPoint = [Self::CELL * (WIDTH - 1) as f32, Self::CELL * (HEIGHT - 1) as f32];

    /// Where the grid's top left corner is on the course. Lookups are offsets from here.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The depth at each node, a row at a time.
    pub fn rows(&self) -> &[[f32; WIDTH]] {
        self.depth.as_chunks().0
    }

    /// Redraws the grid round `centre`. Bodies over 3,000 px to the side of it, or 2,300 px above or
    /// below, are left out.
    pub fn update(&mut self, course: &Course, time: EarthTime, centre: Vec2) {
        let cell = f64::from(Self::CELL);
        self.origin = vec2(
            (centre.x / cell).round() - HALF[0] as f64,
            (centre.y / cell).round() - HALF[1] as f64,
        ) * cell;
        self.depth.fill(0.0);
        for body in course.masses().iter().filter(|body| body.mass > 0.0) {
            // Where the grid's first node falls on a stamp that is centred on the body.
            let corner = (self.origin - body.position(time)) / cell
                + vec2(STAMP_HALF[0] as f64, STAMP_HALF[1] as f64);
            let fits = |at: f64, axis: usize| {
                (0.0..(2 * (STAMP_HALF[axis] - HALF[axis])) as f64).contains(&at)
            };
            if fits(corner.x, 0) && fits(corner.y, 1) {
                self.add_stamp(corner, body.mass as f32);
            }
        }
        if let Some(ground) = course.ground() {
            self.add_terrain(ground);
        }
        for node in WIDTH + 1..WIDTH * (HEIGHT - 1) - 1 {
            let across = |step: usize| {
                (self.depth[node + step] - self.depth[node - step]) / (2.0 * Self::CELL)
            };
            self.slope[node] = [across(1), across(WIDTH)];
        }
    }

    /// Adds terrain's well, which is gentle enough to be looked up at only every few nodes.
    fn add_terrain(&mut self, ground: &Ground) {
        const STRIDE: usize = 4;
        const ACROSS: usize = WIDTH / STRIDE + 1;
        let place = |sample: usize| {
            vec2((sample % ACROSS) as f64, (sample / ACROSS) as f64)
                * (STRIDE as f64 * f64::from(Self::CELL))
        };
        let samples = Vec::from_iter(
            (0..ACROSS * (HEIGHT / STRIDE + 1))
                .map(|sample| ground.depth(self.origin + place(sample)) as f32),
        );
        for (node, depth) in self.depth.iter_mut().enumerate() {
            let (x, y) = (node % WIDTH, node / WIDTH);
            let [a, b, c, d] =
                weights((x % STRIDE) as f32 / STRIDE as f32, (y % STRIDE) as f32 / STRIDE as f32);
            let corners = &samples[y / STRIDE * ACROSS + x / STRIDE..];
            *depth +=
                a * corners[0] + b * corners[1] + c * corners[ACROSS] + d * corners[ACROSS + 1];
        }
    }

    fn add_stamp(&mut self, corner: Vec2, mass: f32) {
        let [a, b, c, d] =
            weights(corner.x.fract() as f32, corner.y.fract() as f32).map(|weight| weight * mass);
        for (y, row) in self.depth.chunks_exact_mut(WIDTH).enumerate() {
            let start = (corner.y as usize + y) * STAMP_WIDTH + corner.x as usize;
            let [upper, lower] =
                [start, start + STAMP_WIDTH].map(|start| &self.stamp[start..=start + WIDTH]);
            for x in 0..WIDTH {
                row[x] += a * upper[x] + b * upper[x + 1] + c * lower[x] + d * lower[x + 1];
            }
        }
    }

    /// The pull at `offset` from the origin, in px a tick a tick, unless that is off the grid.
    #[inline]
    pub fn pull(&self, offset: GridPoint) -> Option<GridPoint> {
        let [x, y] = offset.map(|px| px * (1.0 / Self::CELL));
        // The outermost nodes have no slope.
        if !(1.0..(WIDTH - 2) as f32).contains(&x) || !(1.0..(HEIGHT - 2) as f32).contains(&y) {
            return None;
        }
        let (column, row) = (x as u16, y as u16);
        let corners = &self.slope[usize::from(row) * WIDTH + usize::from(column)..][..WIDTH + 2];
        let [a, b, c, d] = weights(x - f32::from(column), y - f32::from(row));
        Some([0, 1].map(|axis| {
            a * corners[0][axis]
                + b * corners[1][axis]
                + c * corners[WIDTH][axis]
                + d * corners[WIDTH + 1][axis]
        }))
    }
}

impl Default for HeightMap {
    /// A map that is flat until it is updated.
    fn default() -> Self {
        let stamp = (0..STAMP_WIDTH * (2 * STAMP_HALF[1] + 1)).map(|node| {
            let [x, y] = [(node % STAMP_WIDTH, 0), (node / STAMP_WIDTH, 1)]
                .map(|(at, axis)| at as f32 - STAMP_HALF[axis] as f32);
            1.0 / (Self::CELL * (x * x + y * y).sqrt().max(1.0))
        });
        Self {
            stamp: stamp.collect(),
            origin: Vec2::ZERO,
            depth: vec![0.0; WIDTH * HEIGHT],
            slope: vec![[0.0; 2]; WIDTH * HEIGHT],
        }
    }
}

/// The weights of a cell's four corners, for a point this far across and down it.
#[inline]
fn weights(x: f32, y: f32) -> [f32; 4] {
    [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y]
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;

    use super::*;

    #[test]
    fn the_slope_follows_a_moving_body_as_newton_says() {
        let mut map = BuiltIn::TUTORIAL.course().map().clone();
        map.bodies.retain(|body| body.orbit.is_some());
        let (course, mut heights) = (Course::new(map).unwrap(), HeightMap::default());
        for time in [0.0, 37.3, 111.0].map(EarthTime) {
            let hole = course.masses()[0].position(time);
            heights.update(&course, time, course.masses()[0].centre);
            let at = hole + vec2(120.0, -160.0) - heights.origin();
            let [x, y] = heights.pull([at.x as f32, at.y as f32]).unwrap();
            let newton = vec2(-0.6, 0.8) * (700.0 / (200.0 * 200.0));
            assert!((vec2(x.into(), y.into()) - newton).length() < 0.02 * newton.length());
        }
        assert_eq!(heights.pull([-5.0, 100.0]), None);
    }
}
