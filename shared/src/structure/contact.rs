//! The one kind of collision: a point that keeps its distance from a line between two others.
//!
//! A ship or a planet is a point with a large radius, and terrain is lines that nothing can push. A
//! contact allows only the closing speed that would just use up its gap, so nothing is ever skipped.

use super::solver::{Node, SUBSTEP};
use crate::vector::{Vec2, greater, lesser};

/// How far a particle keeps from a surface, and a surface from an edge, in px.
pub(super) const THICKNESS: f64 = 1.5;
/// The most drag along a surface, for each unit of push from it. Ships slide freely.
const FRICTION: f64 = 0.4;
/// An overlap of more than this many px is undone, at [`PARTING`] px a tick at most.
const SLOP: f64 = 0.3;
const PARTING: f64 = 0.25;
/// A contact is content once a pass changes its gap by less than this many px.
const TOLERANCE: f64 = 0.1;

/// Three nodes that may come together in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pair: Pair,
    /// The most by which its gap may close in a substep, in px.
    closing: f64,
    /// For how many more substeps it is too far apart to matter.
    wait: u32,
}

/// A point and a line, as indices of nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub(super) point: usize,
    /// The ends of the line. For a disc they are the same.
    pub(super) line: [usize; 2],
    /// How far apart they stay, in px.
    pub(super) radius: f64,
    /// Whether the point is a ship.
    pub(super) is_ship: bool,
}

/// A contact, with its figures for one substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct PreparedContact {
    pair: Pair,
    /// How far along the line its nearest point is.
    share: f64,
    /// The unit vector from there to the point.
    normal: Vec2,
    /// The impulse that changes by 1 px a tick how fast they part.
    inertia: f64,
    /// The least speed at which they may part. It is negative while there is a gap.
    target: f64,
    /// The impulses given so far, along the normal and across it.
    push: f64,
    drag: f64,
}

impl Contact {
    /// The contact of a `pair` whose gap may close by `reach` px in the tick.
    pub(super) fn new(pair: Pair, reach: f64) -> Self {
        // An edge that a ship has stretched can spring back at any speed.
        let closing = if pair.is_ship { f64::INFINITY } else { reach * SUBSTEP + SLOP };
        Self { pair, closing, wait: 0 }
    }

    /// The contact's figures for this substep, or `None` if its pair can't touch in it.
    pub(super) fn prepare(&mut self, nodes: &[Node]) -> Option<PreparedContact> {
        if self.wait > 0 {
            self.wait -= 1;
            return None;
        }
        let (point, [first, second]) =
            (nodes[self.pair.point], self.pair.line.map(|end| nodes[end]));
        let (span, offset) = (second.position - first.position, point.position - first.position);
        let share = (offset.dot(span) / greater(span.length_squared(), 1e-18)).clamp(0.0, 1.0);
        let apart = offset - span * share;
        let distance = apart.length();
        let gap = distance - self.pair.radius;
        if gap > self.closing {
            self.wait = (gap / self.closing - 1.0) as u32;
            return None;
        }
        let give =
            point.give + first.give * (1.0 - share) * (1.0 - share) + second.give * share * share;
        let target = match gap > 0.0 {
            true => -gap / SUBSTEP,
            false => lesser(greater(-gap - SLOP, 0.0) / SUBSTEP, PARTING),
        };
        (distance > 1e-9 && give > 1e-60).then(|| PreparedContact {
            pair: self.pair,
            share,
            normal: apart / distance,
            inertia: 1.0 / give,
            target,
            push: 0.0,
            drag: 0.0,
        })
    }
}

impl PreparedContact {
    pub(super) fn nodes(&self) -> [usize; 3] {
        [self.pair.point, self.pair.line[0], self.pair.line[1]]
    }

    /// Gives the impulse that it now needs, and says whether that was next to none.
    pub(super) fn solve(&mut self, nodes: &mut [Node]) -> bool {
        let Pair { point, line: [first, second], is_ship, .. } = self.pair;
        let motion =
            nodes[point].motion - nodes[first].motion.lerp(nodes[second].motion, self.share);
        let push = greater(self.push + (self.target - motion.dot(self.normal)) * self.inertia, 0.0);
        if push == 0.0 && self.push == 0.0 {
            return true;
        }
        let (along, grip) =
            (self.normal.perpendicular(), if is_ship { 0.0 } else { FRICTION * push });
        let drag = lesser(greater(self.drag - motion.dot(along) * self.inertia, -grip), grip);
        let more = push - self.push;
        let impulse = self.normal * more + along * (drag - self.drag);
        (self.push, self.drag) = (push, drag);
        for (node, share) in [(point, 1.0), (first, self.share - 1.0), (second, -self.share)] {
            let node = &mut nodes[node];
            node.motion += impulse * (share * node.give);
        }
        more.abs() <= self.inertia * (TOLERANCE / SUBSTEP)
    }
}
