//! Aims and fires for a racing pilot, who only flies.

use std::sync::Arc;

use super::rivals::Rivals;
use super::{Pilot, StepBudget, Surroundings, aim};
use crate::flight::{Input, Ship, ShipId, Weapon, is_open};
use crate::map::Course;
use crate::sighting::Sighting;
use crate::structure::Structures;
use crate::time::Tick;
use crate::vector::Vec2;

/// How near a rival must be, in px, to be aimed at, and for the beam to be the better gun.
const RANGE: f64 = 420.0;
const BEAM_RANGE: f64 = 200.0;
/// The pilot fights for the first ticks of each cycle, and gets on with the race for the rest.
const FIGHT_TICKS: u32 = 120;
const CYCLE_TICKS: u32 = 400;
/// Thrust within this cosine of the way home is only for speed, and so can be spared for the guns.
const CRUISING: f64 = 0.9;
/// A ship that is slower than this many px a tick, and within its radius of touching an edge, is held up.
const HELD_UP: f64 = 1.5;

pub(super) struct Gunner {
    pilot: Box<dyn Pilot>,
    course: Arc<Course>,
    id: ShipId,
    rivals: Rivals,
    structures: Structures,
}

impl Gunner {
    pub(super) fn new(pilot: Box<dyn Pilot>, course: Arc<Course>, id: ShipId) -> Self {
        Self { pilot, course, id, rivals: Rivals::default(), structures: Structures::default() }
    }

    /// From the ship to the middle of an edge that is holding it up, and that shots can cut.
    fn obstruction(&self, ship: &Ship) -> Option<Vec2> {
        let range = 2.0 * self.course.map().ship.radius;
        let near = self.structures.iter().filter(|it| {
            ship.velocity.length() < HELD_UP
                && it.mesh().structure().breaks_at.is_finite()
                && it.distance_to(ship.position) < range
        });
        let offsets = near.flat_map(|it| {
            let ends = it.rim().map(|edge| edge.ends.map(|end| it.particles()[end].position));
            ends.map(|[from, to]| from.lerp(to, 0.5) - ship.position)
        });
        offsets.filter(|it| it.length() < range).min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The nearest rival, if it is in range and in plain sight.
    fn target(&self, tick: Tick, ship: &Ship) -> Option<Ship> {
        let offset = |rival: &Ship| rival.position - ship.position;
        let rivals = self.rivals.at(tick, &self.course).map(|(_, rival)| rival);
        let nearest =
            rivals.min_by(|a, b| offset(a).length_squared().total_cmp(&offset(b).length_squared()));
        nearest.filter(|rival| {
            offset(rival).length() < RANGE
                && is_open(&self.course, ship.position, ship.position + offset(rival))
        })
    }
}

impl Pilot for Gunner {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        let flying = self.pilot.steer(tick, ship);
        if let Some(way) = self.obstruction(ship).map(Vec2::unit) {
            let is_on_target = ship.nose().dot(way) > 0.0 && ship.nose().cross(way).abs() < 0.5;
            return flying.with_aim(Some(way)).with_trigger(is_on_target.then_some(Weapon::Beam));
        }
        // Ships take their turns at different times.
        let is_fighting = (tick.0 + u32::from(self.id.0) * 157) % CYCLE_TICKS < FIGHT_TICKS
            && ship.body.is_some_and(|body| body.truce == 0);
        let Some(target) = is_fighting.then(|| self.target(tick, ship)).flatten() else {
            return flying;
        };
        let offset = target.position - ship.position;
        let is_far = offset.length() > BEAM_RANGE;
        let weapon = if is_far && ship.can_fire(Weapon::Driver, &self.course) {
            Weapon::Driver
        } else {
            Weapon::Beam
        };
        let way = aim::lead(ship, weapon, &target, &self.course);
        let is_on_target = ship.nose().dot(way) > 0.0
            && ship.nose().cross(way).abs() * offset.length() < self.course.standard_radius();
        let is_saving = ship.fuel < self.course.map().ship.reserve
            && flying.thrust().dot(self.course.homeward(ship.position)) > CRUISING;
        (if is_saving { Input::COAST } else { flying })
            .with_aim(Some(way))
            .with_trigger(is_on_target.then_some(weapon))
    }

    fn think(&mut self, tick: Tick, ship: &Ship, budget: &mut StepBudget) -> bool {
        self.pilot.think(tick, ship, budget)
    }

    fn survey(&mut self, _: Tick, around: Surroundings<'_>) {
        self.structures = around.structures.cloned().unwrap_or_default();
    }

    fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        if sighting.id != self.id {
            self.rivals.note(tick, sighting);
        }
    }
}
