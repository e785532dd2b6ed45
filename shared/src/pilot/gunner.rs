//! Aims and fires for a pilot who only flies.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Pilot;
use crate::flight::{Input, Ship, Status, Weapon, composed, is_open};
use crate::map::Course;
use crate::race::ShipId;
use crate::sighting::Sighting;
use crate::time::Tick;
use crate::vector::Vec2;

/// How near a rival must be, in px, to be aimed at, and for the beam to be the better gun.
const RANGE: f64 = 420.0;
const BEAM_RANGE: f64 = 200.0;
/// It fights for the first ticks of each cycle, and gets on with the race for the rest.
const FIGHT_TICKS: u32 = 120;
const CYCLE_TICKS: u32 = 400;
/// News of a rival is no use after this many ticks.
const STALE: u32 = 100;
/// Thrust within this cosine of the way home is only for speed, and so can be spared for the guns.
const CRUISING: f64 = 0.9;

pub(super) struct Gunner {
    pilot: Box<dyn Pilot>,
    course: Arc<Course>,
    id: ShipId,
    rivals: BTreeMap<ShipId, (Tick, Sighting)>,
}

impl Gunner {
    pub(super) fn new(pilot: Box<dyn Pilot>, course: Arc<Course>, id: ShipId) -> Self {
        Self { pilot, course, id, rivals: BTreeMap::new() }
    }

    /// A proper velocity in px a tick of Earth's clock, leaving out gravity's effect on clocks.
    fn pace(&self, proper: Vec2) -> Vec2 {
        let c = self.course.map().physics.c;
        proper / (1.0 + proper.length_squared() / (c * c)).sqrt()
    }

    /// How far off the nearest rival in plain sight is, and its pace.
    fn target(&self, tick: Tick, ship: &Ship) -> Option<(Vec2, Vec2)> {
        let rivals = self.rivals.values().filter(|(seen, _)| tick.since(*seen) < STALE).filter_map(
            |(seen, sighting)| {
                let rival = Some(sighting.ship(*seen, &self.course))
                    .filter(|rival| rival.status == Status::Flying)?;
                let pace = self.pace(rival.velocity);
                Some((rival.position + pace * f64::from(tick.since(*seen)) - ship.position, pace))
            },
        );
        let nearest = rivals.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        nearest.filter(|(offset, _)| {
            offset.length() < RANGE && is_open(&self.course, ship.position, ship.position + *offset)
        })
    }

    /// The way to point, so that a shot goes straight at the target as the target sees it.
    fn lead(&self, ship: &Ship, weapon: Weapon, (offset, pace): (Vec2, Vec2)) -> Vec2 {
        let map = self.course.map();
        (0..4).fold(offset.unit(), |way, _| {
            let shot = self.pace(composed(
                ship.velocity,
                way * map.weapons.gun(weapon).speed,
                map.physics.c,
            ));
            (way + (offset.unit() - (shot - pace).unit()) * 0.7).unit()
        })
    }
}

impl Pilot for Gunner {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        let flying = self.pilot.steer(tick, ship);
        // Ships take their turns at different times.
        let is_fighting = (tick.0 + u32::from(self.id.0) * 157) % CYCLE_TICKS < FIGHT_TICKS
            && ship.body.is_some_and(|body| body.truce == 0);
        let Some(target @ (offset, _)) = is_fighting.then(|| self.target(tick, ship)).flatten()
        else {
            return flying;
        };
        let is_far = offset.length() > BEAM_RANGE;
        let weapon = if is_far && ship.can_fire(Weapon::Driver, &self.course) {
            Weapon::Driver
        } else {
            Weapon::Beam
        };
        let way = self.lead(ship, weapon, target);
        let is_on_target = ship.nose().dot(way) > 0.0
            && ship.nose().cross(way).abs() * offset.length() < self.course.standard_radius();
        let is_saving = ship.fuel < self.course.map().ship.reserve
            && flying.thrust().dot(self.course.homeward(ship.position)) > CRUISING;
        (if is_saving { Input::COAST } else { flying })
            .with_aim(Some(way))
            .with_trigger(is_on_target.then_some(weapon))
    }

    fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        if sighting.id != self.id {
            self.rivals.insert(sighting.id, (tick, *sighting));
        }
    }
}
