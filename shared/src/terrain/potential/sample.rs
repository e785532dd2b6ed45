//! Reading the grid between its nodes.

use super::{FAR, Patch, Potential, TILE};
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector};

/// The part of the grid that bears on a point.
struct Stencil<R> {
    /// Four rows of four, to be added to `level`.
    nodes: [[R; 4]; 4],
    level: R,
    /// The distance between nodes, in px.
    spacing: R,
    /// How far across the middle cell the point is.
    within: Vector<R>,
}

impl Potential {
    /// The gradient: central differences of the potential, each about the point midway between two nodes.
    #[inline(always)]
    pub(in crate::terrain) fn pull<R: Real>(&self, position: Vector<R>) -> Vector<R> {
        let offset = position - position.like(self.centre);
        let (distance, far) = (offset.length(), FAR * self.radius);
        let mut pull = self.stencil(offset).slope();
        let is_far = distance.is_above(far);
        if is_far.any() {
            let softened = distance + self.softening;
            let as_a_point = offset.unit() * (distance.like(-self.area) / (softened * softened));
            pull = Vector::select(is_far, pull.lerp(as_a_point, distance / far - 1.0), pull);
            pull = Vector::select(distance.is_below(2.0 * far), pull, as_a_point);
        }
        pull * distance.like(self.density)
    }

    /// Within terrain it lacks what is even all round, which has no slope.
    pub(in crate::terrain) fn depth(&self, position: Vec2) -> f64 {
        let offset = position - self.centre;
        if offset.length() >= FAR * self.radius {
            return self.density * self.area / (offset.length() + self.softening);
        }
        let Stencil { nodes, level, within, .. } = self.stencil(offset);
        let (across, down) = (cubic(within.x), cubic(within.y));
        let row = |y: usize| (0..4).map(|x| nodes[y][x] * across[x]).sum::<f64>();
        self.density * (level + (0..4).map(|y| row(y) * down[y]).sum::<f64>())
    }

    /// The nodes of the finest patch at `offset` from the centre. Beyond the grid they mean nothing.
    #[inline(always)]
    fn stencil<R: Real>(&self, offset: Vector<R>) -> Stencil<R> {
        let (cells, zero) = (offset / offset.x.like(self.cell), offset.x.like(0.0));
        let finest = Vector { x: cells.x.floor(), y: cells.y.floor() };
        let (mut nodes, mut level, mut scale, mut corner) = ([[zero; 4]; 4], zero, zero, finest);
        for lane in 0..zero.lanes().len() {
            let node = <[f64; 2]>::from(finest.lane(lane)).map(|cells| cells as i64);
            let (patch, doublings) = self.patch_at(node);
            let [x, y] = node.map(|node| node >> doublings);
            let [left, top] = [x, y].map(|node| node.rem_euclid(TILE) as usize);
            for (row, source) in nodes.iter_mut().zip(&patch.nodes[top..top + 4]) {
                for (node, &value) in row.iter_mut().zip(&source[left..left + 4]) {
                    node.lanes_mut()[lane] = value.into();
                }
            }
            level.lanes_mut()[lane] = patch.level;
            scale.lanes_mut()[lane] = (1i64 << doublings) as f64;
            (corner.x.lanes_mut()[lane], corner.y.lanes_mut()[lane]) = (x as f64, y as f64);
        }
        Stencil { nodes, level, spacing: scale * self.cell, within: cells / scale - corner }
    }

    /// The finest patch over `node` of the finest grid, and how many doublings of that grid's spacing it has.
    #[inline]
    fn patch_at(&self, node: [i64; 2]) -> (&Patch, u32) {
        let (mut index, mut level) = (0, self.top + 1);
        // Counted from the corner of the roots, each bit of a tile's number picks a quarter.
        let [x, y] = node.map(|node| node.div_euclid(TILE) + (1 << self.top));
        while let Some(finer) = level.checked_sub(1)
            && let child @ 1.. =
                self.tree[index][((x >> finer & 1) + 2 * (y >> finer & 1)) as usize]
        {
            (index, level) = (child as usize, finer);
        }
        (&self.patches[index], level)
    }
}

impl<R: Real> Stencil<R> {
    #[inline(always)]
    fn slope(&self) -> Vector<R> {
        let Self { nodes, spacing, within, .. } = self;
        let (level_x, level_y) = (cubic(within.x), cubic(within.y));
        let (sloped_x, sloped_y) = (quadratic(within.x), quadratic(within.y));
        let mut slope = within.like(Vec2::ZERO);
        for along in 0..3 {
            for across in 0..4 {
                slope += Vector {
                    x: (nodes[across][along + 1] - nodes[across][along])
                        * sloped_x[along]
                        * level_y[across],
                    y: (nodes[along + 1][across] - nodes[along][across])
                        * sloped_y[along]
                        * level_x[across],
                };
            }
        }
        slope / *spacing
    }
}

/// A cubic B-spline's weights for four nodes, `t` of the way between the middle two.
#[inline(always)]
fn cubic<R: Real>(t: R) -> [R; 4] {
    let rest = t.complement();
    [
        rest * rest * rest / 6.0,
        (t * t * (t * 3.0 - 6.0) + 4.0) / 6.0,
        (rest * rest * (rest * 3.0 - 6.0) + 4.0) / 6.0,
        t * t * t / 6.0,
    ]
}

/// The weights of the three differences between those nodes, in the same spline's slope.
#[inline(always)]
fn quadratic<R: Real>(t: R) -> [R; 3] {
    let rest = t.complement();
    [rest * rest * 0.5, t * rest + 0.5, t * t * 0.5]
}
