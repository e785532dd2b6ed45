//! The one solver, for everything from jelly to girders, and for tethers.
//!
//! Each mass has already flown the tick freely. The solver goes through that tick again in substeps.
//! In each, every constraint gives just the impulse that it needs, in passes, until all are content.
//! It works in px to a tick of Earth's clock, and keeps nothing from one tick to the next.

use std::ops::Range;

use super::contact::{Contact, PreparedContact};
use super::effort::SpareWork;
use crate::vector::{Vec2, greater, lesser};

const SUBSTEPS: u32 = 8;
/// The length of a substep, in ticks.
pub(super) const SUBSTEP: f64 = 1.0 / SUBSTEPS as f64;
/// A link is content once a pass changes its length by less than this share.
const RIGID_TOLERANCE: f64 = 0.001;
const SOFT_TOLERANCE: f64 = 0.002;
/// The most by which a link shortens in a substep, as a share of its length. Any more could whip its
/// ends round a ship.
const MOST_SHORTENING: f64 = 0.05;
/// A group gets as many passes in a substep as make this many solves of a constraint, within the bounds.
const MOST_SOLVES: usize = 24_000;
const FEWEST_PASSES: usize = 4;
const MOST_PASSES: usize = 200;
/// A group that is giving way gets only this many passes, since exact lengths are wasted on it.
const YIELDING_PASSES: usize = 2;
/// How far, in px, any mass may stray in a tick from where its speed would take it.
const STRAYING: f64 = 0.75;

/// A length constraint between two masses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// In px.
    pub length: f64,
    /// The most impulse that it gives in a tick. It is rigid if this is infinite.
    pub strength: f64,
    /// Whether it only pulls, as a rope does.
    pub can_slacken: bool,
}

/// A point mass, part of the way through the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) position: Vec2,
    /// In px a tick.
    pub(super) motion: Vec2,
    /// The change of `motion` for each unit of impulse. It is zero if nothing can push it.
    pub(super) give: f64,
}

/// How a node flies if nothing pushes it.
#[derive(Clone, Copy, Debug)]
struct FreeFlight {
    /// What gravity adds to its motion in each substep.
    kick: Vec2,
    last_motion: Vec2,
    /// How far it may go in the tick, pushes included, in px.
    reach: f64,
    /// The [`Group::bit`] of its group, or 0 if nothing can push it.
    group: u64,
}

/// One structure, or one ship. Only those that aren't content get another pass.
#[derive(Clone, Debug)]
struct Group {
    rods: Range<usize>,
    /// How many more passes its rods may have in this substep.
    passes_left: usize,
    /// It stands for the group in a set of groups. Where two share one, each only gets passes that it
    /// didn't need.
    bit: u64,
}

/// A link between two nodes, with its figures for this substep.
#[derive(Clone, Copy, Debug)]
struct Rod {
    ends: [u32; 2],
    length: f64,
    /// The bounds of `impulse`: a substep's share of its strength.
    most_pull: f64,
    most_push: f64,
    /// The impulse that changes by 1 px a tick how fast it lengthens.
    inertia: f64,
    /// An impulse that is too small to call for another pass.
    negligible: f64,
    /// The unit vector from its first end to its second.
    way: Vec2,
    /// How fast it should lengthen.
    target: f64,
    /// The pull that it has given so far.
    impulse: f64,
}

/// Some masses that may act on each other in one tick.
#[derive(Debug, Default)]
pub(super) struct Solver {
    nodes: Vec<Node>,
    flights: Vec<FreeFlight>,
    rods: Vec<Rod>,
    groups: Vec<Group>,
    pub(super) contacts: Vec<Contact>,
    touches: Vec<PreparedContact>,
    /// For each touch, the set of groups that it pushes.
    touched: Vec<u64>,
}

impl Solver {
    /// Empties it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.flights.clear();
        self.rods.clear();
        self.groups.clear();
        self.contacts.clear();
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Begins the next structure or ship. Masses and links belong to the latest.
    pub(super) fn begin_group(&mut self) {
        let rods = self.rods.len()..self.rods.len();
        self.groups.push(Group { rods, passes_left: 0, bit: 1 << (self.groups.len() % 64) });
    }

    /// How far a node may go in the tick, in px. Contacts are sought within that.
    pub(super) fn reach(&self, node: usize) -> f64 {
        self.flights[node].reach
    }

    /// Allows for a node being pushed by up to `speed` px a tick.
    pub(super) fn expect_push(&mut self, node: usize, speed: f64) {
        if self.nodes[node].give > 0.0 {
            let reach = self.nodes[node].motion.length() + speed + STRAYING;
            self.flights[node].reach = greater(self.flights[node].reach, reach);
        }
    }

    /// The speed that a blow may give: twice that of the fastest node.
    pub(super) fn hardest_blow(&self) -> f64 {
        2.0 * self.nodes.iter().map(|node| node.motion.length_squared()).fold(0.0, greater).sqrt()
    }

    /// Adds a mass that would fly from `from` to `to`, while its motion changed evenly by `gain`.
    pub(super) fn add(&mut self, from: Vec2, to: Vec2, gain: Vec2, give: f64) -> usize {
        let (chord, kick) = (to - from, gain * SUBSTEP);
        self.nodes.push(Node { position: from, motion: chord - (gain + kick) * 0.5, give });
        self.flights.push(FreeFlight {
            kick,
            last_motion: chord + (gain - kick) * 0.5,
            reach: chord.length() + STRAYING,
            group: self.groups.last().filter(|_| give > 0.0).map_or(0, |group| group.bit),
        });
        self.nodes.len() - 1
    }

    /// Adds a point that goes from `from` to `to` whatever pushes it.
    pub(super) fn add_unyielding(&mut self, from: Vec2, to: Vec2) -> usize {
        self.add(from, to, Vec2::ZERO, 0.0)
    }

    /// Joins two nodes.
    pub(super) fn join(&mut self, [first, second]: [usize; 2], link: Link) {
        let (give, most_pull) =
            (self.nodes[first].give + self.nodes[second].give, link.strength * SUBSTEP);
        if let Some(group) = self.groups.last_mut().filter(|_| give > 0.0) {
            let tolerance = if most_pull.is_finite() { SOFT_TOLERANCE } else { RIGID_TOLERANCE };
            let inertia = 1.0 / give;
            group.rods.end += 1;
            self.rods.push(Rod {
                ends: [first as u32, second as u32],
                length: link.length,
                most_pull,
                most_push: if link.can_slacken { 0.0 } else { most_pull },
                inertia,
                negligible: inertia * link.length * (tolerance / SUBSTEP),
                way: Vec2::ZERO,
                target: 0.0,
                impulse: 0.0,
            });
        }
    }

    /// Goes through the tick. Passes beyond the fewest are paid for out of `spare`.
    pub(super) fn solve(&mut self, spare: &mut SpareWork) {
        let (most_extra, mut extra) = (spare.share(0), 0);
        for _ in 0..SUBSTEPS {
            self.prepare();
            let affordable = MOST_SOLVES / (self.groups.len() + self.touches.len());
            let mut due = u64::MAX;
            for passes in 1..=affordable.clamp(FEWEST_PASSES, MOST_PASSES) {
                let solves;
                (due, solves) = self.pass(due);
                extra += if passes > FEWEST_PASSES { solves } else { 0 };
                if due == 0 || (passes >= FEWEST_PASSES && extra >= most_extra) {
                    break;
                }
            }
            self.nodes.iter_mut().for_each(|node| node.position += node.motion * SUBSTEP);
        }
        spare.spend(extra, 0);
    }

    fn prepare(&mut self) {
        let Self { nodes, flights, rods, groups, contacts, touches, touched } = self;
        nodes.iter_mut().zip(&*flights).for_each(|(node, flight)| node.motion += flight.kick);
        // Apart, no rod's square root has to wait for the processor to find out whether the last one brakes.
        rods.iter_mut().for_each(|rod| rod.prepare(nodes));
        rods.iter_mut().for_each(Rod::brake);
        touches.clear();
        touches.extend(contacts.iter_mut().filter_map(|contact| contact.prepare(nodes)));
        touched.clear();
        let add_group = |set, &node: &usize| set | flights[node].group;
        touched.extend(touches.iter().map(|it| it.nodes().iter().fold(0, add_group)));
        for group in groups {
            group.passes_left = (MOST_SOLVES / group.rods.len().max(1)).max(FEWEST_PASSES);
        }
    }

    /// Solves the set of groups that are `due`, and gives the set that need another pass and may have it,
    /// and about how many solves that took.
    /// Contacts have the last word, so if the passes run out, edges stretch and nothing goes through them.
    fn pass(&mut self, due: u64) -> (u64, usize) {
        let Self { nodes, rods, groups, touches, touched, .. } = self;
        let (mut restless, mut allowed, mut solves) = (0, 0, touches.len());
        for group in groups.iter_mut().filter(|group| group.passes_left > 0) {
            if group.bit & due != 0 {
                let (mut is_content, mut is_yielding) = (true, false);
                for rod in &mut rods[group.rods.clone()] {
                    is_content &= rod.solve(nodes);
                    is_yielding |= rod.impulse.abs() >= rod.most_pull;
                }
                solves += group.rods.len();
                let most = if is_yielding { YIELDING_PASSES } else { MOST_PASSES };
                group.passes_left = group.passes_left.min(most) - 1;
                restless |= if is_content { 0 } else { group.bit };
            }
            allowed |= if group.passes_left > 0 { group.bit } else { 0 };
        }
        for (touch, &pushed) in touches.iter_mut().zip(&*touched) {
            if pushed & (due | restless) != 0 && !touch.solve(nodes) {
                restless |= pushed;
            }
        }
        (restless & allowed, solves)
    }

    /// What the constraints have added to a node's motion, once the tick is solved.
    pub(super) fn deflection(&self, node: usize) -> Vec2 {
        self.nodes[node].motion - self.flights[node].last_motion
    }
}

impl Rod {
    fn prepare(&mut self, nodes: &[Node]) {
        let [first, second] = self.ends.map(|end| end as usize);
        let span = nodes[second].position - nodes[first].position;
        let length = span.length();
        let excess = length - self.length;
        (self.way, self.impulse) = (span * (1.0 / greater(length, 1e-9)), 0.0);
        self.target = -lesser(excess, MOST_SHORTENING * self.length) / SUBSTEP;
    }

    /// A soft edge goes back no faster than it could stop, so it doesn't overshoot and ring.
    fn brake(&mut self) {
        let braking = self.most_push * self.target.abs();
        if braking > 0.0 && self.target * self.target * self.inertia > braking {
            self.target = (braking / self.inertia).sqrt().copysign(self.target);
        }
    }

    /// Gives the impulse that it now needs, and says whether that was next to none.
    fn solve(&mut self, nodes: &mut [Node]) -> bool {
        let [first, second] = self.ends.map(|end| end as usize);
        let (a, b) = (nodes[first], nodes[second]);
        let lengthening = (b.motion - a.motion).dot(self.way);
        let needed = self.impulse + (lengthening - self.target) * self.inertia;
        let total = lesser(greater(needed, -self.most_push), self.most_pull);
        let more = total - std::mem::replace(&mut self.impulse, total);
        nodes[first].motion = a.motion + self.way * (more * a.give);
        nodes[second].motion = b.motion - self.way * (more * b.give);
        more.abs() <= self.negligible
    }
}
