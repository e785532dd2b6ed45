//! One tick of every structure. Those that might touch make an island, with the ships among them.
//! Each island is solved by itself, so the cost of a particle doesn't grow with how many there are.

use std::ops::Range;

use super::contact::{Pair, THICKNESS};
use super::effort::Effort;
use super::solver::{Link, Node, Solver};
use super::surroundings::{Extent, Line};
use super::{LiveStructure, MovedShip};
use crate::flight::{Fall, Sky};
use crate::map::Course;
use crate::sort;
use crate::vector::{Vec2, lesser};

/// A structure at rest may be knocked this many px in a tick.
const KNOCK: f64 = 12.0;
/// About how many edges pull on one particle.
const EDGES_AT_A_PARTICLE: f64 = 6.0;

/// Steps `structures`, and gives the indices of the `ships` that they have pushed. `island` only
/// lends its memory.
pub(super) fn step(
    mut structures: Vec<&mut LiveStructure>,
    ships: &mut [MovedShip<'_>],
    course: &Course,
    sky: &Sky,
    island: &mut Island,
) -> Vec<usize> {
    let (mut pushed, mut effort) = (Vec::new(), Effort::under(course.rules_version()));
    for members in gather(&structures, ships, course).chunk_by(|a, b| a.0 == b.0) {
        let members = Vec::from_iter(members.iter().map(|&(_, member)| member));
        let (own, visitors) =
            members.split_at(members.partition_point(|&it| it < structures.len()));
        let visitors = visitors.iter().map(|member| member - structures.len());

        island.clear();
        own.iter().for_each(|&index| island.add(structures[index], course, sky));
        let visitors = Vec::from_iter(visitors.map(|ship| {
            island.solver.begin_group();
            (ship, ships[ship].enter(&mut island.solver))
        }));
        island.expect_blows();
        let mut encounters = Vec::new();
        for (place, &index) in own.iter().enumerate() {
            for &(ship, node) in &visitors {
                let radius = ships[ship].course.map().ship.radius;
                if island.meet_ship(node, radius, place, structures[index]) {
                    encounters.push((ship, index));
                }
            }
        }
        island.meet_the_rest(course, sky, &mut effort);
        island.solver.solve(&mut effort.solves);

        let first_pushed = pushed.len();
        for (ship, node) in visitors {
            if ships[ship].leave(&island.solver, node) {
                pushed.push(ship);
            }
        }
        for (ship, index) in encounters {
            if pushed[first_pushed..].binary_search(&ship).is_ok() {
                structures[index].disturbed = Some(sky.tick());
            }
        }
        for (place, &index) in own.iter().enumerate() {
            island.settle(place, structures[index], course);
            structures[index].tear(sky.tick());
        }
    }
    pushed
}

/// Each structure, and each ship that is near one, with its island's first member. Ships are numbered
/// after the structures. The list is in order of island, and then of member.
fn gather(
    structures: &[&mut LiveStructure],
    ships: &[MovedShip<'_>],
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
    sort::by_number(&mut extents, |(_, it)| it.min.x);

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

/// A solver, and where each structure is in it. Its memory serves one island after another, and
/// one tick after another, since getting it afresh costs a tenth of the time.
#[derive(Debug, Default)]
pub(super) struct Island {
    solver: Solver,
    /// For each particle's node, how it would fall, unless it is pinned or lost.
    falls: Vec<Option<Fall>>,
    lines: Vec<Line>,
    places: Vec<Share>,
}

impl Clone for Island {
    /// An island holds nothing that the next tick reads, so a copy starts empty.
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// One structure's share of an [`Island`].
#[derive(Debug)]
struct Share {
    nodes: Range<usize>,
    lines: Range<usize>,
    strength: f64,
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
        let is_free = |point: usize| !mesh.is_pinned(point) && !structure.is_lost[point];
        let free = structure.particles.iter().enumerate().filter(|&(point, _)| is_free(point));
        let starts =
            Vec::from_iter(free.map(|(_, particle)| [particle.position, particle.velocity]));
        let mut falls = Fall::from_each(&starts, course, sky).into_iter();
        self.solver.begin_group();
        for (point, particle) in structure.particles.iter().enumerate() {
            let fall = if is_free(point) { falls.next().flatten() } else { None };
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
        let rim = structure.rim.iter();
        self.lines.extend(
            rim.map(|rim| Line { ends: rim.ends.map(|end| first + end), turns: rim.turns }),
        );
        let (nodes, lines) = (first..self.falls.len(), first_line..self.lines.len());
        self.places.push(Share { nodes, lines, strength });
    }

    /// Allows for a blow anywhere reaching each particle, as far as its edges are strong enough to pass it on.
    fn expect_blows(&mut self) {
        let hardest = self.solver.hardest_blow();
        for Share { nodes, strength, .. } in &self.places {
            for node in nodes.clone() {
                let passed_on = EDGES_AT_A_PARTICLE * strength * self.solver.nodes()[node].give;
                self.solver.expect_push(node, lesser(passed_on, hardest));
            }
        }
    }

    /// Adds a ship's contacts with one structure, and says whether there are any. A ship that has
    /// started or respawned inside it is let out.
    fn meet_ship(
        &mut self,
        node: usize,
        radius: f64,
        place: usize,
        structure: &LiveStructure,
    ) -> bool {
        let Node { position, motion, .. } = self.solver.nodes()[node];
        let range = radius + self.solver.reach(node) + KNOCK + structure.speed;
        if !Extent::of([position]).grown(range).meets(structure.extent) || structure.holds(position)
        {
            return false;
        }
        self.solver.expect_push(node, motion.length() + THICKNESS);
        let mut has_met = false;
        for line in &self.lines[self.places[place].lines.clone()] {
            if self.solver.meet(Pair { point: node, line: line.ends, radius, is_ship: true }) {
                for end in line.ends {
                    self.solver.expect_push(end, 2.0 * motion.length());
                }
                has_met = true;
            }
        }
        has_met
    }

    /// The scenery comes last, so that it has the last word.
    fn meet_the_rest(&mut self, course: &Course, sky: &Sky, effort: &mut Effort) {
        let Self { solver, lines, places, .. } = self;
        if places.len() > 1 {
            let rims =
                places.iter().map(|it| solver.rim(it.nodes.clone(), &lines[it.lines.clone()]));
            solver.meet_each_other(&Vec::from_iter(rims), effort);
        }
        for place in places {
            solver.meet_scenery(place.nodes.clone(), &lines[place.lines.clone()], course, sky);
        }
    }

    /// Gives a structure the outcome of the tick.
    fn settle(&self, place: usize, structure: &mut LiveStructure, course: &Course) {
        for (point, node) in self.places[place].nodes.clone().enumerate() {
            let is_pinned = structure.mesh().is_pinned(point);
            let particle = &mut structure.particles[point];
            structure.before[point] = particle.position;
            let is_there = match &self.falls[node] {
                Some(fall) => particle.leave(fall, &self.solver, node, course),
                None => is_pinned,
            };
            if !is_there {
                (structure.is_lost[point], particle.velocity) = (true, Vec2::ZERO);
            }
        }
        structure.measure();
    }
}
