//! Finding what may collide in a tick. The nodes must all be where they begin it.

use std::ops::Range;

use super::contact::{Contact, Pair, THICKNESS};
use super::effort::Effort;
use super::solver::Solver;
use crate::flight::Sky;
use crate::map::{BodyKind, Bounds, Course, Landmark, Walls};
use crate::sort;
use crate::terrain::OutlineEdge;
use crate::vector::{Vec2, bounding, greater, vec2};

/// The most edges of terrain that one particle, or one edge, is tried against.
const MOST_TERRAIN_EDGES: usize = 256;
const FEW_EDGES: usize = 24;
/// The most tries and contacts among structures, for each point and line that they have. Only
/// structures that are piled on one spot come near either.
const MOST_TRIES: usize = 256;
const MOST_CONTACTS: usize = 32;
/// When the tick has no [`Effort`] to spare, each point and line still gets this many tries, and this
/// many of them share a contact.
const DUE_TRIES: usize = 8;
const PARTS_TO_A_DUE_CONTACT: usize = 8;

/// A box, with its sides along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Extent {
    pub(super) fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        let (min, max) = bounding(points);
        Self { min, max }
    }

    pub(super) fn grown(self, by: f64) -> Self {
        Self { min: self.min - vec2(by, by), max: self.max + vec2(by, by) }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        // One branch is easier for the processor to predict than four.
        (self.min.x <= other.max.x)
            & (self.max.x >= other.min.x)
            & (self.min.y <= other.max.y)
            & (self.max.y >= other.min.y)
    }
}

/// An edge that faces open space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) ends: [usize; 2],
    /// Positive if its structure is to the right of it on the screen, and negative if to the left. It is
    /// zero for a bare strand.
    pub(super) turns: i32,
}

/// The outside of one structure, with the box that each part of it may reach in the tick.
pub(super) struct Rim {
    /// The particles on the outside, from left to right.
    points: Vec<(usize, Extent)>,
    lines: Vec<(Line, Extent)>,
    extent: Extent,
}

impl Solver {
    fn position(&self, node: usize) -> Vec2 {
        self.nodes()[node].position
    }

    fn line_reach(&self, [first, second]: [usize; 2]) -> f64 {
        greater(self.reach(first), self.reach(second))
    }

    /// The box that the line between two nodes may reach.
    fn swept(&self, line: [usize; 2]) -> Extent {
        Extent::of(line.map(|end| self.position(end)))
            .grown(self.line_reach(line) + THICKNESS / 2.0)
    }

    /// Adds a contact for `pair` if it may meet in this tick, and says whether it may.
    pub(super) fn meet(&mut self, pair: Pair) -> bool {
        let [from, to] = pair.line.map(|end| self.position(end));
        let reach = self.reach(pair.point) + self.line_reach(pair.line);
        let (point, range) = (self.position(pair.point), pair.radius + reach);
        let may_meet = Extent::of([from, to]).grown(range).meets(Extent { min: point, max: point })
            && point.distance_to_segment(from, to) <= range;
        if may_meet {
            self.contacts.push(Contact::new(pair, reach));
        }
        may_meet
    }

    /// The rim of a structure with these `particles` and `lines`.
    pub(super) fn rim(&self, particles: Range<usize>, lines: &[Line]) -> Rim {
        let mut is_outside = vec![false; particles.len()];
        lines
            .iter()
            .flat_map(|line| line.ends)
            .for_each(|end| is_outside[end - particles.start] = true);
        let outside = particles.zip(is_outside).filter(|&(_, is_outside)| is_outside);
        let mut points = Vec::from_iter(outside.map(|(node, _)| (node, self.swept([node; 2]))));
        sort::by_number(&mut points, |(_, it)| it.min.x);
        Rim {
            extent: Extent::of(points.iter().flat_map(|(_, it)| [it.min, it.max])),
            lines: lines.iter().map(|&line| (line, self.swept(line.ends))).collect(),
            points,
        }
    }

    /// Adds the contacts of each rim's points with the others' lines. A line stops points only from
    /// outside, so structures that overlap can come apart.
    pub(super) fn meet_each_other(&mut self, rims: &[Rim], effort: &mut Effort) {
        let size: usize = rims.iter().map(|rim| rim.points.len() + rim.lines.len()).sum();
        let (due_tries, due_contacts) = (DUE_TRIES * size, size / PARTS_TO_A_DUE_CONTACT);
        let most_tries = effort.tries.share(due_tries).min(MOST_TRIES * size);
        let most_contacts = effort.contacts.share(due_contacts).min(MOST_CONTACTS * size);
        let (mut tries, earlier_contacts) = (0, self.contacts.len());
        let pairs = rims.iter().flat_map(|one| rims.iter().map(move |other| (one, other)));
        let mut near = Vec::new();
        'search: for (one, other) in
            pairs.filter(|&(a, b)| a.extent.meets(b.extent) && !std::ptr::eq(a, b))
        {
            near.clear();
            near.extend(one.points.iter().filter(|(_, it)| it.meets(other.extent)).copied());
            let all = Extent::of(near.iter().flat_map(|(_, it)| [it.min, it.max]));
            let widest = near.iter().map(|(_, it)| it.max.x - it.min.x).fold(0.0, greater);
            tries += one.points.len() + other.lines.len();
            for &(line, extent) in other.lines.iter().filter(|(_, it)| it.meets(all)) {
                let [from, to] = line.ends.map(|end| self.position(end));
                let first = near.partition_point(|(_, it)| it.min.x < extent.min.x - widest);
                for &(node, point) in
                    near[first..].iter().take_while(|(_, it)| it.min.x <= extent.max.x)
                {
                    tries += 1;
                    if point.meets(extent)
                        && (to - from).cross(self.position(node) - from) * f64::from(line.turns)
                            <= 0.0
                    {
                        self.meet(rough(node, line.ends, THICKNESS));
                    }
                }
                if tries > most_tries || self.contacts.len() - earlier_contacts > most_contacts {
                    break 'search;
                }
            }
        }
        effort.tries.spend(tries, due_tries);
        effort.contacts.spend(self.contacts.len() - earlier_contacts, due_contacts);
    }

    /// Adds the contacts of some `particles`, and the `lines` between them, with the course.
    pub(super) fn meet_scenery(
        &mut self,
        particles: Range<usize>,
        lines: &[Line],
        course: &Course,
        sky: &Sky,
    ) {
        let reach = particles.clone().map(|node| self.reach(node)).fold(0.0, greater);
        let extent =
            Extent::of(particles.clone().map(|node| self.position(node))).grown(THICKNESS + reach);
        for (index, mass) in course.masses().iter().enumerate() {
            let [from, to] = [0.0, 1.0].map(|share| sky.position(index, share));
            if mass.landmark != Landmark::Body(BodyKind::BlackHole)
                && Extent::of([from, to]).grown(mass.radius).meets(extent)
            {
                let (centre, lone) =
                    (self.add_unyielding(from, to), particles.clone().map(|node| [node; 2]));
                for ends in lone.chain(lines.iter().map(|line| line.ends)) {
                    self.meet(rough(centre, ends, mass.radius + THICKNESS));
                }
            }
        }
        if let Some(bounds) = course.map().bounds.filter(|bounds| bounds.walls == Walls::Bounce)
            && !(bounds.contains(extent.min) && bounds.contains(extent.max))
        {
            self.meet_walls(particles.clone(), &bounds);
        }
        let Some(outline) = course.ground().map(|ground| ground.outline()) else { return };
        // A short list is quicker to go through than the outline's tree.
        let few = Vec::from_iter(outline.near(extent.min, extent.max, 0.0).take(FEW_EDGES + 1));
        let few = (few.len() <= FEW_EDGES)
            .then(|| Vec::from_iter(few.into_iter().map(|it| (it, Extent::of([it.from, it.to])))));
        for ends in particles.map(|node| [node; 2]).chain(lines.iter().map(|line| line.ends)) {
            let swept = self.swept(ends).grown(THICKNESS);
            match &few {
                Some(few) => few
                    .iter()
                    .filter(|(_, it)| it.meets(swept))
                    .for_each(|(edge, _)| self.meet_terrain(ends, edge)),
                None => outline
                    .near(swept.min, swept.max, 0.0)
                    .take(MOST_TERRAIN_EDGES)
                    .for_each(|edge| self.meet_terrain(ends, edge)),
            }
        }
    }

    /// As with a ship, it is a particle's centre that stays in bounds.
    fn meet_walls(&mut self, particles: Range<usize>, bounds: &Bounds) {
        let Extent { min, max } = Extent { min: bounds.min, max: bounds.max }.grown(THICKNESS);
        let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
            .map(|corner| self.add_unyielding(corner, corner));
        for node in particles {
            for side in 0..4 {
                self.meet(rough(node, [corners[side], corners[(side + 1) % 4]], THICKNESS));
            }
        }
    }

    /// An `edge` of terrain stops a particle, whose `ends` are the same, from outside only. So a structure
    /// can be anchored in rock. Its first corner stops a line.
    fn meet_terrain(&mut self, ends: [usize; 2], edge: &OutlineEdge) {
        let ([from, to], range) =
            (ends.map(|end| self.position(end)), THICKNESS + self.line_reach(ends));
        if ends[0] != ends[1] {
            if edge.from.distance_to_segment(from, to) <= range {
                let corner = self.add_unyielding(edge.from, edge.from);
                self.meet(rough(corner, ends, THICKNESS));
            }
        } else if (from - edge.from).dot(edge.normal) > 0.0
            && from.distance_to_segment(edge.from, edge.to) <= range
        {
            let line = [edge.from, edge.to].map(|end| self.add_unyielding(end, end));
            self.meet(rough(ends[0], line, THICKNESS));
        }
    }
}

fn rough(point: usize, line: [usize; 2], radius: f64) -> Pair {
    Pair { point, line, radius, is_ship: false }
}
