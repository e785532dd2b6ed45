//! The sides of terrain's triangles that face open space. Ships meet only these, so there are no inner
//! edges for them to snag on.

use std::ops::Range;

use super::{Terrain, point};
use crate::polygon::{Polygon, Touch};
use crate::real::{Mask, Real};
use crate::sort;
use crate::vector::{Vec2, Vector, bounding, lesser, vec2};

/// The most edges in a leaf of the tree.
const LEAF: usize = 4;

/// The memory that an edge takes, with its share of the tree.
pub(super) const BYTES_AN_EDGE: usize = size_of::<OutlineEdge>() + size_of::<TreeBox>();

/// One stretch of the outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutlineEdge {
    /// Where the edge begins. Going along it, the terrain is on the right.
    pub from: Vec2,
    /// Where the edge ends.
    pub to: Vec2,
    /// The unit vector out into open space.
    pub normal: Vec2,
    /// Which of the map's terrains it bounds.
    pub terrain: usize,
}

/// The edges, in a tree of boxes.
#[derive(Debug, PartialEq)]
pub struct Outline {
    edges: Vec<OutlineEdge>,
    /// Each box is followed by those within it.
    boxes: Vec<TreeBox>,
}

#[derive(Debug, PartialEq)]
struct TreeBox {
    min: Vec2,
    max: Vec2,
    /// The edges in the box. Only a leaf has any.
    edges: Range<usize>,
    /// The index of the next box that isn't within it.
    next: usize,
}

/// A walk through the tree, to the leaves that meet the box of some lane.
struct TreeWalk<R> {
    min: Vector<R>,
    max: Vector<R>,
    /// The index of the next box to try.
    next: usize,
}

impl<R: Real> TreeWalk<R> {
    /// A search for what is within `margin` of the box whose corners are `a` and `b`.
    #[inline(always)]
    fn new(a: Vector<R>, b: Vector<R>, margin: f64) -> Self {
        Self {
            min: Vector { x: a.x.at_most(b.x) - margin, y: a.y.at_most(b.y) - margin },
            max: Vector { x: a.x.at_least(b.x) + margin, y: a.y.at_least(b.y) + margin },
            next: 0,
        }
    }

    #[inline(always)]
    fn next_leaf<'a>(&mut self, outline: &'a Outline) -> Option<&'a [OutlineEdge]> {
        loop {
            let (node, Self { min, max, .. }) = (outline.boxes.get(self.next)?, &*self);
            let meets = max.x.is_at_least(node.min.x)
                & max.y.is_at_least(node.min.y)
                & min.x.is_at_most(node.max.x)
                & min.y.is_at_most(node.max.y);
            self.next = if meets.any() { self.next + 1 } else { node.next };
            if meets.any() && !node.edges.is_empty() {
                return Some(&outline.edges[node.edges.clone()]);
            }
        }
    }
}

impl OutlineEdge {
    /// Whether it faces a hull of this `reach`, and is close enough to touch it between `from` and `to`.
    #[inline(always)]
    fn is_within_reach<R: Real>(&self, from: Vector<R>, to: Vector<R>, reach: f64) -> R::Mask {
        let (start, normal) = (from.like(self.from), from.like(self.normal));
        let (before, after) = ((from - start).dot(normal), (to - start).dot(normal));
        let is_low = before.is_above(0.0) & before.at_most(after).is_at_most(reach);
        if !is_low.any() {
            return is_low;
        }
        let distance = from.distance_to_segment(start, from.like(self.to));
        is_low & distance.is_at_most((to - from).length() + reach)
    }
}

/// A side that two triangles share is gone along once each way, and the two cancel.
pub(super) fn edges(terrain: &Terrain, index: usize) -> Vec<OutlineEdge> {
    let mut sides = Vec::with_capacity(3 * terrain.triangles.len());
    for triangle in terrain.triangles.iter().filter(|triangle| triangle.signed_area() != 0.0) {
        let ([a, b, c], turn) = (triangle.0, if triangle.signed_area() > 0.0 { 1 } else { -1 });
        sides.extend(
            [(a, b), (b, c), (c, a)]
                .map(|(from, to)| if from < to { (from, to, turn) } else { (to, from, -turn) }),
        );
    }
    sides.sort_unstable();
    let lone = sides.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter_map(|same| {
        let (from, to) = match same.iter().map(|side| side.2).sum::<i32>() {
            0 => return None,
            1.. => (point(same[0].0), point(same[0].1)),
            _ => (point(same[0].1), point(same[0].0)),
        };
        Some(OutlineEdge { from, to, normal: (from - to).perpendicular().unit(), terrain: index })
    });
    lone.collect()
}

impl Outline {
    pub(super) fn new(edges: Vec<OutlineEdge>) -> Self {
        let mut outline = Self { edges, boxes: Vec::new() };
        outline.divide(0..outline.edges.len());
        outline
    }

    fn divide(&mut self, range: Range<usize>) {
        let (index, edges) = (self.boxes.len(), &mut self.edges[range.clone()]);
        let (min, max) = bounding(edges.iter().flat_map(|edge| [edge.from, edge.to]));
        let is_leaf = edges.len() <= LEAF;
        let own = if is_leaf { range.clone() } else { 0..0 };
        self.boxes.push(TreeBox { min, max, edges: own, next: 0 });
        if !is_leaf {
            // The sort is stable, so the tree is the same whichever library does it.
            let axis = if max.x - min.x > max.y - min.y { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
            sort::by_number(edges, |it| (it.from + it.to).dot(axis));
            let middle = range.start.midpoint(range.end);
            self.divide(range.start..middle);
            self.divide(middle..range.end);
        }
        self.boxes[index].next = self.boxes.len();
    }

    /// The corners of the box round it all.
    pub fn extent(&self) -> (Vec2, Vec2) {
        (self.boxes[0].min, self.boxes[0].max)
    }

    /// Every edge that comes within `margin` of the box whose corners are `a` and `b`, and a few more.
    pub fn near(&self, a: Vec2, b: Vec2, margin: f64) -> impl Iterator<Item = &OutlineEdge> {
        let mut search = TreeWalk::new(a, b, margin);
        std::iter::from_fn(move || search.next_leaf(self)).flatten()
    }

    /// How far along the line from `from` to `to` a point first goes into terrain, if it does.
    pub fn entry(&self, from: Vec2, to: Vec2) -> Option<f64> {
        let entries = self.near(from, to, 0.0).filter_map(|edge| {
            let (before, after) =
                ((from - edge.from).dot(edge.normal), (to - edge.from).dot(edge.normal));
            let is_across =
                (to - from).cross(edge.from - from) * (to - from).cross(edge.to - from) <= 0.0;
            (before >= 0.0 && after < 0.0 && is_across).then(|| before / (before - after))
        });
        entries.min_by(f64::total_cmp)
    }

    /// How far `position` is from the outline, up to `limit`.
    pub fn clearance(&self, position: Vec2, limit: f64) -> f64 {
        let gaps = self
            .near(position, position, limit)
            .map(|edge| position.distance_to_segment(edge.from, edge.to));
        gaps.fold(limit, lesser)
    }

    /// The lanes in which [`Outline::sweep`] may find a touch.
    #[inline(always)]
    pub(crate) fn may_touch<R: Real>(&self, from: Vector<R>, to: Vector<R>, reach: f64) -> R::Mask {
        let (mut search, mut may_touch) = (TreeWalk::new(from, to, reach), from.x.in_no_lane());
        while let Some(edges) = search.next_leaf(self) {
            for edge in edges {
                may_touch = may_touch | edge.is_within_reach(from, to, reach);
            }
        }
        may_touch
    }

    /// The first touch of a hull that goes from `from` to `to`, or else its deepest overlap. It is no
    /// more than `reach` across from its centre, and `hull` is called only if terrain is near.
    pub fn sweep(
        &self,
        from: Vec2,
        to: Vec2,
        reach: f64,
        hull: impl Fn() -> Polygon,
    ) -> Option<Touch> {
        let mut known = None;
        let facing =
            self.near(from, to, reach).filter(|edge| edge.is_within_reach(from, to, reach));
        let touches = facing.filter_map(|edge| {
            let hull = known.get_or_insert_with(&hull);
            let line = Polygon::new(&[Vec2::ZERO, edge.to - edge.from]);
            let touch = hull.sweep(from - edge.from, to - from, &line)?;
            // The shortest way out of an overlap mustn't be on through the edge.
            if touch.depth > 0.0 && touch.normal.dot(edge.normal) < 0.0 {
                let depth = hull.extent(-edge.normal) - (from - edge.from).dot(edge.normal);
                return Some(Touch { normal: edge.normal, depth, ..touch });
            }
            Some(touch)
        });
        touches.min_by(|a, b| a.share.total_cmp(&b.share).then(b.depth.total_cmp(&a.depth)))
    }
}
