//! Where holding a thrust would lead, roughly.
//!
//! A look ahead by [`Ship::step`] would take hundreds of ticks among all of a course's masses, for each
//! thrust, in every tick. This one takes [`STEPS`] leapfrog steps among the nearest few, with
//! Schwarzschild's pull for them all, and flies through terrain and bodies that bounce. Its berths cover its errors.

use std::f64::consts::TAU;

use crate::flight::{Ship, is_open};
use crate::map::{Bounds, Course, Landmark, Mass, Surface, Walls};
use crate::sort;
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser, vec2};

const STEPS: u32 = 24;
/// A look ahead lasts as long as an empty tank needs to move the ship this many px aside, so a nimble
/// ship is left alone for longer.
const SWERVE: f64 = 240.0;
/// The shortest and the longest look ahead, in ticks.
const SHORTEST_LOOK: f64 = 24.0;
const LONGEST_LOOK: f64 = 250.0;
/// Speed towards Earth at the end of a look counts as this many more looks of progress.
const MOMENTUM: f64 = 1.7;

/// The room that is kept from anything deadly, in px, at the start of a look and at its end.
const NEAR_BERTH: f64 = 15.0;
const FAR_BERTH: f64 = 30.0;
/// The further room that is kept from a mass, in its gravitational radii. A ship that goes round with
/// a hole's spin can pass closer.
const BERTH_WITH_SPIN: f64 = 1.0;
const BERTH_OTHERWISE: f64 = 2.5;
/// The risk of a wreck at the very end of a look. Each step sooner adds 1.
const WRECK: f64 = 5.0;

/// A mass counts if it comes within this many px, and this many radii of its zone, of where the ship
/// might go. Only the nearest [`MOST_MASSES`] do.
const RANGE: f64 = 300.0;
const RANGE_IN_ZONES: f64 = 1.5;
const MOST_MASSES: usize = 12;

/// What comes of holding one thrust.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospect {
    /// Zero if the ship keeps its berth from everything. Each step inside a berth adds up to 1.
    pub(super) risk: f64,
    /// How fast it makes way towards Earth, in px a tick.
    pub(super) pace: f64,
}

/// What lies ahead of one ship in one tick.
pub(super) struct Outlook<'a> {
    ship: &'a Ship,
    course: &'a Course,
    /// The length of a step, in ticks.
    step: f64,
    masses: Vec<NearMass<'a>>,
}

#[derive(Clone, Copy)]
struct NearMass<'a> {
    mass: &'a Mass,
    /// From the centre of its orbit to the mass, and the unit vector by which that turns in a step.
    arm: Vec2,
    turn: Vec2,
    /// From the mass to the ship, a step ago.
    last_offset: Vec2,
}

impl<'a> Outlook<'a> {
    pub(super) fn from(ship: &'a Ship, course: &'a Course, tick: Tick) -> Self {
        let look =
            (2.0 * SWERVE / weakest_thrust(course)).sqrt().clamp(SHORTEST_LOOK, LONGEST_LOOK);
        let step = look / f64::from(STEPS);
        let half_way = ship.velocity.capped(course.map().physics.c) * (look / 2.0);
        let (middle, reach) = (ship.position + half_way, half_way.length() + RANGE);
        let gap = |mass: &Mass| {
            (mass.centre - middle).length() - mass.sweep() - RANGE_IN_ZONES * mass.zone
        };
        let mut near = Vec::from_iter(course.masses().iter().filter(|mass| gap(mass) < reach));
        if near.len() > MOST_MASSES {
            sort::by_number(&mut near, |mass| {
                (mass.centre - ship.position).length() - mass.sweep()
            });
        }
        let masses = near.into_iter().take(MOST_MASSES).map(|mass| {
            let position = mass.position(tick.at(0.0));
            let turn = Vec2::from_angle(mass.orbit.map_or(0.0, |orbit| TAU * step / orbit.period));
            NearMass {
                mass,
                arm: position - mass.centre,
                turn,
                last_offset: ship.position - position,
            }
        });
        Self { ship, course, step, masses: masses.collect() }
    }

    /// The speed that an empty tank can add in a look, in px a tick.
    pub(super) fn speed_to_gain(&self) -> f64 {
        weakest_thrust(self.course) * self.step * f64::from(STEPS)
    }

    pub(super) fn holding(&self, thrust: Vec2) -> Prospect {
        let (map, mut masses) = (self.course.map(), self.masses.clone());
        let (rules, per_c2) = (&map.ship, 1.0 / (map.physics.c * map.physics.c));
        let Ship { mut position, mut velocity, mut fuel, .. } = *self.ship;
        let (mut risk, mut clock_rate, mut last_position) = (0.0, 1.0, position);
        let (way, flow) = (thrust.unit(), thrust.length() * rules.burn_rate);

        for step in 0..STEPS {
            let berth = NEAR_BERTH + (FAR_BERTH - NEAR_BERTH) * f64::from(step) / f64::from(STEPS);
            let mut room = self.room_from_terrain(last_position, position, berth);
            let mut pull = self.course.ground().map_or(Vec2::ZERO, |ground| ground.pull(position));
            let mut potential = 0.0;
            for near in &mut masses {
                let (mass, offset) = (near.mass, position - near.mass.centre - near.arm);
                let gap = Vec2::ZERO.distance_to_segment(near.last_offset, offset);
                let gap = gap - mass.radius - rules.radius;
                (near.arm, near.last_offset) = (near.arm.turned(near.turn), offset);
                let per_r = 1.0 / greater(offset.length(), 1.0);
                let sideways = offset.cross(velocity) * per_r;
                if mass.landmark == Landmark::Earth && gap < 0.0 {
                    return Prospect { risk, pace: map.physics.c };
                } else if mass.landmark != Landmark::Earth && !mass.bounces {
                    let is_with_spin = mass.spin * sideways > 0.0;
                    let radii = if is_with_spin { BERTH_WITH_SPIN } else { BERTH_OTHERWISE };
                    room = lesser(room, gap / (berth + radii * mass.gravitational_radius));
                }
                let is_in_zone = mass.zone * per_r > 1.0;
                let bend = if is_in_zone { 3.0 * sideways * sideways * per_c2 } else { 0.0 };
                pull += offset * (-mass.mass * (1.0 + bend) * per_r * per_r * per_r);
                potential += mass.mass * per_r;
            }
            if room < 0.0 {
                return Prospect { risk: risk + WRECK + f64::from(STEPS - step), pace: 0.0 };
            }
            risk += greater(1.0 - room, 0.0);

            let shallowness = greater(1.0 - 2.0 * potential * per_c2, map.physics.floor);
            clock_rate = shallowness / (shallowness + velocity.length_squared() * per_c2).sqrt();
            let aged = self.step * clock_rate;
            let burnt = lesser(flow * aged, fuel + rules.trickle * aged);
            let push = way * (burnt * rules.exhaust_speed / (rules.dry_mass + fuel));
            fuel = greater(fuel + rules.trickle * aged - burnt, 0.0);
            // Leapfrog keeps the velocity half a step ahead of the position.
            velocity += (pull * aged + push) * if step == 0 { 0.5 } else { 1.0 };
            (last_position, position) = (position, position + velocity * aged);
            if let Some(bounds) = map.bounds.filter(|bounds| bounds.walls == Walls::Bounce) {
                rebound(&mut position, &mut velocity, &bounds);
            }
        }
        let gone =
            self.course.distance_left(self.ship.position) - self.course.distance_left(position);
        let closing = velocity.dot(self.course.homeward(position)) * clock_rate;
        let mean_speed = gone / (self.step * f64::from(STEPS));
        Prospect { risk, pace: (mean_speed + MOMENTUM * closing) / (1.0 + MOMENTUM) }
    }

    /// How far a ship that has just flown `from` one place `to` another is from deadly terrain and the
    /// edge of a map that has no walls, as a share of `berth`. It is negative if the ship has hit one.
    fn room_from_terrain(&self, from: Vec2, to: Vec2, berth: f64) -> f64 {
        let (map, reach) = (self.course.map(), self.course.build().reach);
        let is_lost = map.bounds.is_some_and(|it| it.walls == Walls::Lost && !it.contains(to));
        match self.course.ground().filter(|_| map.surfaces.terrain == Surface::Crash) {
            _ if is_lost => -1.0,
            Some(_) if !is_open(self.course, from, to) => -1.0,
            Some(ground) => (ground.outline().clearance(to, reach + 2.0 * berth) - reach) / berth,
            None => 1.0,
        }
    }
}

/// Stops a ship that has crossed a wall of `bounds` there, and turns it back.
fn rebound(position: &mut Vec2, velocity: &mut Vec2, bounds: &Bounds) {
    let Bounds { min, max, restitution, .. } = *bounds;
    let inside = vec2(position.x.clamp(min.x, max.x), position.y.clamp(min.y, max.y));
    let outwards = (*position - inside).unit();
    *velocity += outwards * (-(1.0 + restitution) * greater(velocity.dot(outwards), 0.0));
    *position = inside;
}

/// What the engine gives on the trickle alone, in px a tick a tick. Without a trickle, a tenth of full
/// thrust stands in for that.
fn weakest_thrust(course: &Course) -> f64 {
    let rules = &course.map().ship;
    let flow = greater(lesser(rules.trickle, rules.burn_rate), rules.burn_rate / 10.0);
    greater(flow * rules.exhaust_speed / rules.dry_mass, f64::EPSILON)
}
