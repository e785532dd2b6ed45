//! The masses that the solver moves, which are particles and ships, and how they go in and come out.

use bincode::{Decode, Encode};

use super::effort::SpareWork;
use super::solver::{Link, Solver};
use crate::flight::{Fall, Ship, Sky, Status, is_open};
use crate::map::{Course, Walls};
use crate::random::Digest;
use crate::vector::{Vec2, greater};

/// No clock is taken to run slower than this, so that a deflection can be divided by its rate.
const SLOWEST_CLOCK: f64 = 1e-9;
/// A deflection of less than this many px a tick is only rounding.
const ROUNDING: f64 = 1e-9;

/// A point mass. It falls as a coasting ship does, and pulls on nothing.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Particle {
    /// In px.
    pub position: Vec2,
    /// Proper velocity.
    pub velocity: Vec2,
    /// More than zero, in the units of a ship's.
    pub mass: f64,
}

/// A ship that has just flown a tick by itself.
#[derive(Debug)]
pub struct MovedShip<'a> {
    /// The ship as the tick began.
    pub before: &'a Ship,
    /// The ship as the tick ends.
    pub ship: &'a mut Ship,
    /// The course, as this ship flies it.
    pub course: &'a Course,
}

impl Particle {
    /// Takes it through the tick that `sky` shows, and says whether it is still there. Terrain, planets,
    /// stars and walls stop it. It is lost to a black hole, or through walls that lose ships.
    pub fn step(&mut self, course: &Course, sky: &Sky) -> bool {
        self.step_with(None, course, sky)
    }

    /// The same on a `tether`, which moves `ship` too. A ship that wasn't flying all through the tick
    /// tows nothing.
    pub fn step_towed(&mut self, tether: Link, ship: MovedShip<'_>, sky: &Sky) -> bool {
        let course = ship.course;
        self.step_with(ship.flew_throughout().then_some((tether, ship)), course, sky)
    }

    fn step_with(
        &mut self,
        tow: Option<(Link, MovedShip<'_>)>,
        course: &Course,
        sky: &Sky,
    ) -> bool {
        let Some(fall) = Fall::from([self.position, self.velocity], course, sky) else {
            return false;
        };
        let mut solver = Solver::default();
        solver.begin_group();
        let node = self.enter(&fall, &mut solver);
        let tow = tow.map(|(tether, ship)| {
            let ship_node = ship.enter(&mut solver);
            solver.join([node, ship_node], tether);
            (ship, ship_node)
        });
        solver.expect_push(node, solver.hardest_blow());
        solver.meet_scenery(node..node + 1, &[], course, sky);
        solver.solve(&mut SpareWork::endless());
        if let Some((mut ship, node)) = tow {
            ship.leave(&solver, node);
        }
        self.leave(&fall, &solver, node, course)
    }

    /// Adds every bit that changes to `digest`.
    pub fn digest(&self, digest: Digest) -> Digest {
        digest.floats(&[self.position.x, self.position.y, self.velocity.x, self.velocity.y])
    }

    /// Momentum is mass times proper velocity, so a slow clock makes a particle harder to move.
    pub(super) fn enter(&self, fall: &Fall, solver: &mut Solver) -> usize {
        let gain = (fall.velocity - self.velocity) * fall.aged;
        let give = greater(fall.aged, SLOWEST_CLOCK) / self.mass;
        solver.add(self.position, fall.position, gain, give)
    }

    /// Takes its state from its node, and says whether it is still in the map.
    pub(super) fn leave(
        &mut self,
        fall: &Fall,
        solver: &Solver,
        node: usize,
        course: &Course,
    ) -> bool {
        let (position, reach) = (solver.nodes()[node].position, solver.reach(node));
        let has_outrun_contacts = (position - self.position).length_squared() > reach * reach;
        if has_outrun_contacts && !is_open(course, self.position, position) {
            self.velocity = Vec2::ZERO;
        } else {
            self.position = position;
            self.velocity =
                fall.velocity + solver.deflection(node) / greater(fall.aged, SLOWEST_CLOCK);
        }
        let bounds = course.map().bounds;
        bounds.is_none_or(|bounds| bounds.walls == Walls::Bounce || bounds.contains(self.position))
    }
}

impl MovedShip<'_> {
    pub(super) fn flew_throughout(&self) -> bool {
        self.before.status == Status::Flying && self.ship.status == Status::Flying
    }

    fn aged(&self) -> f64 {
        greater(self.ship.clock.0 - self.before.clock.0, SLOWEST_CLOCK)
    }

    pub(super) fn enter(&self, solver: &mut Solver) -> usize {
        let give = self.aged() / self.ship.mass(self.course);
        solver.add(self.before.position, self.ship.position, Vec2::ZERO, give)
    }

    /// Takes its state from its node if anything has pushed that, and says whether anything has.
    pub(super) fn leave(&mut self, solver: &Solver, node: usize) -> bool {
        let (deflection, position) = (solver.deflection(node), solver.nodes()[node].position);
        let is_pushed = deflection.length() > ROUNDING;
        if is_pushed {
            self.ship.velocity += deflection / self.aged();
            if is_open(self.course, self.ship.position, position) {
                self.ship.position = position;
            }
        }
        is_pushed
    }
}
