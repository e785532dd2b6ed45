//! One tick of every structure. Those that might touch make an island, with the ships among them.
//! Each island is solved by itself, so a quiet one takes one pass however hard another is hit.

use std::ops::Range;

use super::contact::{Contact, THICKNESS};
use super::solver::{Link, Solver};
use super::surroundings::{Extent, Line, Point};
use super::{Flown, LiveStructure};
use crate::flight::{Fall, Sky};
use crate::map::Course;
use crate::vector::{Vec2, lesser};

/// A structure at rest may be knocked this many px in a tick.
const KNOCK: f64 = 12.0;

/// Steps `structures`, and gives the indices of the `ships` that they have pushed.
pub(super) fn step(
    mut structures: Vec<&mut LiveStructure>,
    ships: &mut [Flown<'_>],
    course: &Course,
    sky: &Sky,
) -> Vec<usize> {
    let mut island = Island::default();
    let mut pushed = Vec::new();
    for members in gather(&structures, ships, course).chunk_by(|a, b| a.0 == b.0) {
        let members = Vec::from_iter(members.iter().map(|&(_, member)| member));
        let (own, visitors) =
            members.split_at(members.partition_point(|&it| it < structures.len()));
        let visitors = Vec::from_iter(visitors.iter().map(|member| member - structures.len()));

        island.clear();
        own.iter().for_each(|&index| island.add(structures[index], course, sky));
        let first_ship = island.solver.nodes().len();
        for &ship in &visitors {
            ships[ship].enter(&mut island.solver);
        }
        let reach = island.solver.reach();
        let mut is_near_a_ship = vec![false; own.len()];
        for (node, &ship) in (first_ship..).zip(&visitors) {
            for (owner, &index) in own.iter().enumerate() {
                let radius = ships[ship].course.map().ship.radius;
                is_near_a_ship[owner] |=
                    island.meet_ship(node, radius, owner, structures[index], reach);
            }
        }
        island.meet_the_rest(reach, course, sky);
        island.solver.solve();

        let pushed_before = pushed.len();
        let visitors = (first_ship..).zip(visitors);
        pushed.extend(
            visitors.filter_map(|(node, it)| ships[it].leave(&island.solver, node).then_some(it)),
        );
        for (owner, &index) in own.iter().enumerate() {
            structures[index].is_jolted = is_near_a_ship[owner] && pushed.len() > pushed_before;
            island.settle(owner, structures[index], reach, course);
        }
    }
    pushed
}

/// Each structure, and each ship that is near one, with its island's first member. Ships are numbered
/// after the structures. The list is in order of island, and then of member.
fn gather(
    structures: &[&mut LiveStructure],
    ships: &[Flown<'_>],
    course: &Course,
) -> Vec<(usize, usize)> {
    let c = course.map().physics.c;
    let of_structures =
        structures.iter().map(|it| it.extent.grown(THICKNESS + lesser(KNOCK + 2.0 * it.speed, c)));
    let of_ships = ships.iter().map(|it| match it.flew_throughout() {
        true => {
            Extent::of([it.before.position, it.ship.position]).grown(it.course.map().ship.radius)
        }
        false => Extent::of([]),
    });
    let mut extents = Vec::from_iter(of_structures.chain(of_ships).enumerate());
    extents.sort_by(|(_, a), (_, b)| a.min.x.total_cmp(&b.min.x));

    // Each member points towards an earlier one of its island, and the first at itself.
    let mut earlier = Vec::from_iter(0..extents.len());
    let first = |earlier: &mut [usize], mut member: usize| {
        while earlier[member] != member {
            earlier[member] = earlier[earlier[member]];
            member = earlier[member];
        }
        member
    };
    for (rank, &(one, extent)) in extents.iter().enumerate() {
        let level = extents[rank + 1..].iter().take_while(|(_, it)| it.min.x <= extent.max.x);
        for &(other, _) in level.filter(|(_, it)| it.meets(extent)) {
            if one.min(other) < structures.len() {
                let [one, other] = [one, other].map(|member| first(&mut earlier, member));
                earlier[one.max(other)] = one.min(other);
            }
        }
    }
    let members = (0..extents.len()).map(|member| (first(&mut earlier, member), member));
    let mut members = Vec::from_iter(members.filter(|&(island, _)| island < structures.len()));
    members.sort_unstable();
    members
}

/// A solver, and where each structure is in it. Its memory serves one island after another.
#[derive(Default)]
struct Island {
    solver: Solver,
    /// For each particle's node, how it would fall, unless it is pinned or lost.
    falls: Vec<Option<Fall>>,
    lines: Vec<Line>,
    places: Vec<Place>,
}

/// One structure's share of an [`Island`].
struct Place {
    nodes: Range<usize>,
    lines: Range<usize>,
}

impl Island {
    fn clear(&mut self) {
        self.solver.clear();
        self.falls.clear();
        self.lines.clear();
        self.places.clear();
    }

    fn add(&mut self, structure: &LiveStructure, course: &Course, sky: &Sky) {
        let (first, first_line, mesh) = (self.falls.len(), self.lines.len(), structure.mesh());
        for (point, particle) in structure.particles.iter().enumerate() {
            let is_free = !mesh.is_pinned(point) && !structure.is_lost[point];
            let fall = is_free.then(|| particle.fall(course, sky)).flatten();
            match &fall {
                Some(fall) => particle.enter(fall, &mut self.solver),
                None => self.solver.add_unyielding(particle.position, particle.position),
            };
            self.falls.push(fall);
        }
        // A particle that a hole takes in this tick mustn't hold the others as a pin would.
        let is_there = |end: &usize| self.falls[first + end].is_some() || mesh.is_pinned(*end);
        let strength = mesh.structure().strength;
        for edge in structure.edges().filter(|edge| edge.ends.iter().all(is_there)) {
            let link = Link { length: edge.length, strength, can_slacken: false };
            self.solver.join(edge.ends.map(|end| first + end), link);
        }
        let owner = self.places.len();
        let rim = structure.rim.iter();
        self.lines.extend(rim.map(|rim| Line { ends: rim.ends.map(|end| first + end), owner }));
        self.places
            .push(Place { nodes: first..self.falls.len(), lines: first_line..self.lines.len() });
    }

    /// Adds a ship's contacts with one structure, and says whether there are any. A ship that has
    /// started or respawned inside it is let out.
    fn meet_ship(
        &mut self,
        node: usize,
        radius: f64,
        owner: usize,
        structure: &LiveStructure,
        reach: f64,
    ) -> bool {
        let (position, before) = (self.solver.nodes()[node].position, self.solver.contacts.len());
        if Extent::of([position]).grown(radius + reach).meets(structure.extent)
            && !structure.holds(position)
        {
            for line in &self.lines[self.places[owner].lines.clone()] {
                let contact = Contact { point: node, line: line.ends, radius, is_rough: false };
                self.solver.meet(contact, reach);
            }
        }
        self.solver.contacts.len() > before
    }

    /// The scenery comes last, so that it has the last word.
    fn meet_the_rest(&mut self, reach: f64, course: &Course, sky: &Sky) {
        if self.places.len() > 1 {
            let mut owners = vec![None; self.falls.len()];
            for line in &self.lines {
                line.ends.iter().for_each(|&end| owners[end] = Some(line.owner));
            }
            let points = owners.into_iter().enumerate();
            let points = points.filter_map(|(node, owner)| Some(Point { node, owner: owner? }));
            self.solver.meet_each_other(&mut Vec::from_iter(points), &self.lines, reach);
        }
        for Place { nodes, lines } in &self.places {
            self.solver.meet_scenery(
                (nodes.clone(), &self.lines[lines.clone()]),
                reach,
                course,
                sky,
            );
        }
    }

    /// Gives a structure the outcome of the tick.
    fn settle(&self, owner: usize, structure: &mut LiveStructure, reach: f64, course: &Course) {
        for (point, node) in self.places[owner].nodes.clone().enumerate() {
            let is_pinned = structure.mesh().is_pinned(point);
            let particle = &mut structure.particles[point];
            structure.before[point] = particle.position;
            let is_there = match &self.falls[node] {
                Some(fall) => particle.leave(fall, (&self.solver, node), reach, course),
                None => is_pinned,
            };
            if !is_there {
                (structure.is_lost[point], particle.velocity) = (true, Vec2::ZERO);
            }
        }
        structure.tear();
        structure.measure();
    }
}
