//! Finding what may collide in a tick. The nodes must all be where they begin it.

use std::ops::Range;

use super::contact::{Contact, THICKNESS};
use super::solver::Solver;
use crate::flight::Sky;
use crate::map::{BodyKind, Bounds, Course, Landmark, Walls};
use crate::terrain::Outline;
use crate::vector::{Vec2, bounding, greater, vec2};

/// The most edges of terrain that one particle, or one edge, is tried against.
const MOST_TERRAIN_EDGES: usize = 256;
/// The most tries and contacts among structures and ships, for each point and line that they have.
/// Only structures that are heaped on one spot come near either.
const MOST_TRIES: usize = 256;
const MOST_CONTACTS: usize = 32;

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
        self.min.x <= other.max.x
            && self.max.x >= other.min.x
            && self.min.y <= other.max.y
            && self.max.y >= other.min.y
    }
}

/// A particle or a ship, which the lines of other structures stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) node: usize,
    /// The index of its structure.
    pub(super) owner: usize,
}

/// An edge that faces open space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) ends: [usize; 2],
    /// The index of its structure.
    pub(super) owner: usize,
}

impl Solver {
    /// The gap, in px, across which two things may still meet in this tick. A blow can send a particle
    /// off at twice the speed of what struck it.
    pub(super) fn reach(&self) -> f64 {
        let speeds = self.nodes().iter().map(|node| node.motion.length_squared());
        2.0 * speeds.fold(0.0, greater).sqrt() + 2.0 * THICKNESS
    }

    fn position(&self, node: usize) -> Vec2 {
        self.nodes()[node].position
    }

    /// Adds `contact`, if its gap is within `reach`.
    pub(super) fn meet(&mut self, contact: Contact, reach: f64) {
        let [from, to] = contact.line.map(|end| self.position(end));
        let (point, radius) = (self.position(contact.point), contact.radius + reach);
        if Extent::of([from, to]).grown(radius).meets(Extent { min: point, max: point })
            && point.distance_to_segment(from, to) <= radius
        {
            self.contacts.push(contact);
        }
    }

    /// Adds the contacts of `points` with the `lines` of structures other than their own.
    pub(super) fn meet_each_other(&mut self, points: &mut [Point], lines: &[Line], reach: f64) {
        let Extent { min, max } = Extent::of(points.iter().map(|point| self.position(point.node)));
        let axis = if max.x - min.x > max.y - min.y { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
        let place = |point: &Point| self.position(point.node).dot(axis);
        points.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let places = Vec::from_iter(points.iter().map(place));

        let size = points.len() + lines.len();
        let (mut tries, most_contacts) = (0, self.contacts.len() + MOST_CONTACTS * size);
        for line in lines {
            let span = Extent::of(line.ends.map(|end| self.position(end))).grown(THICKNESS + reach);
            let [first, last] = [span.min, span.max]
                .map(|corner| places.partition_point(|&place| place < corner.dot(axis)));
            for point in points[first..last].iter().filter(|point| point.owner != line.owner) {
                self.meet(rough(point.node, line.ends, THICKNESS), reach);
            }
            tries += last - first;
            if tries > MOST_TRIES * size || self.contacts.len() > most_contacts {
                break;
            }
        }
    }

    /// Adds the contacts of some `particles`, and the `lines` between them, with the course.
    pub(super) fn meet_scenery(
        &mut self,
        (particles, lines): (Range<usize>, &[Line]),
        reach: f64,
        course: &Course,
        sky: &Sky,
    ) {
        let positions = particles.clone().map(|node| self.position(node));
        let extent = Extent::of(positions).grown(THICKNESS + reach);
        for (index, mass) in course.masses().iter().enumerate() {
            let [from, to] = [0.0, 1.0].map(|share| sky.position(index, share));
            if mass.landmark != Landmark::Body(BodyKind::BlackHole)
                && Extent::of([from, to]).grown(mass.radius).meets(extent)
            {
                let (centre, reach) = (self.add_unyielding(from, to), reach + (to - from).length());
                let lone = particles.clone().map(|node| [node; 2]);
                for ends in lone.chain(lines.iter().map(|line| line.ends)) {
                    self.meet(rough(centre, ends, mass.radius + THICKNESS), reach);
                }
            }
        }
        if let Some(bounds) = course.map().bounds.filter(|bounds| bounds.walls == Walls::Bounce)
            && !(bounds.contains(extent.min) && bounds.contains(extent.max))
        {
            self.meet_walls(particles.clone(), &bounds, reach);
        }
        if let Some(outline) = course.ground().map(|ground| ground.outline())
            && outline.near(extent.min, extent.max, 0.0).next().is_some()
        {
            self.meet_terrain(particles, lines, outline, reach);
        }
    }

    /// As with a ship, it is a particle's centre that stays in bounds.
    fn meet_walls(&mut self, particles: Range<usize>, bounds: &Bounds, reach: f64) {
        let Extent { min, max } = Extent { min: bounds.min, max: bounds.max }.grown(THICKNESS);
        let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
            .map(|corner| self.add_unyielding(corner, corner));
        for node in particles {
            for side in 0..4 {
                self.meet(rough(node, [corners[side], corners[(side + 1) % 4]], THICKNESS), reach);
            }
        }
    }

    /// Terrain stops particles from outside only, so a structure can be anchored within it. Its
    /// corners stop edges.
    fn meet_terrain(
        &mut self,
        particles: Range<usize>,
        lines: &[Line],
        outline: &Outline,
        reach: f64,
    ) {
        let range = THICKNESS + reach;
        for node in particles {
            let position = self.position(node);
            for edge in outline.near(position, position, range).take(MOST_TERRAIN_EDGES) {
                if (position - edge.from).dot(edge.normal) > 0.0
                    && position.distance_to_segment(edge.from, edge.to) <= range
                {
                    let ends = [edge.from, edge.to].map(|end| self.add_unyielding(end, end));
                    self.contacts.push(rough(node, ends, THICKNESS));
                }
            }
        }
        for line in lines {
            let [from, to] = line.ends.map(|end| self.position(end));
            for edge in outline.near(from, to, range).take(MOST_TERRAIN_EDGES) {
                if edge.from.distance_to_segment(from, to) <= range {
                    let corner = self.add_unyielding(edge.from, edge.from);
                    self.contacts.push(rough(corner, line.ends, THICKNESS));
                }
            }
        }
    }
}

fn rough(point: usize, line: [usize; 2], radius: f64) -> Contact {
    Contact { point, line, radius, is_rough: true }
}
