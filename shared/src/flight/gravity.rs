//! What gravity does to a ship and to its clock.
//!
//! ```text
//! du/dτ = −Σ M d / r³ − 3 M₀ L₀² d₀ / (c² r₀⁵)
//! dt/dτ = √(1 − 2U/c² − 2 M₀ L₀² / (c⁴ r₀³) + u²/c²) / (1 − 2U/c²)        U = Σ M / r
//! ```
//!
//! Body 0 is the one whose zone holds the ship. For one resting body whose zone has no edge, this
//! is the Schwarzschild geodesic. If body 0 spins, [Kerr's](super::kerr) takes its place.

use super::kerr::{Geodesic, Hole};
use super::surroundings::{Neighbour, Neighbours, Newtonian, Places};
use crate::map::{Course, Mass};
use crate::real::{Mask, Real};
use crate::vector::Vector;

/// The field that a ship flies through in one tick.
pub(super) struct Field<'a, R: Real = f64> {
    /// The course of the first lane, whose rules hold in all.
    pub(super) course: &'a Course,
    /// The masses that may do more than pull.
    pub(super) near: &'a [Neighbour<R>],
    far: Newtonian<R>,
    /// 1/c².
    per_c2: f64,
}

/// The field as a ship feels it at one instant.
#[derive(Clone, Copy)]
pub(super) struct Pull<R: Real = f64> {
    /// du/dτ.
    pub(super) acceleration: Vector<R>,
    /// dτ/dt: ship ticks to a tick of Earth's clock.
    pub(super) clock_rate: R,
    /// The ship's energy over its rest energy, times `clock_rate`. Without spin that is 1 − 2U/c².
    slowed_energy: R,
    /// How fast light falls, as a share of c: 1 in empty space, and 0 at a horizon.
    pub(super) light_speed: R,
    /// Roughly the square of the angle through which the pull turns in a ship tick.
    pub(super) steepness: R,
    /// Whether a spinning hole has the ship for good.
    pub(super) is_trapped: R::Mask,
}

impl<R: Real> Pull<R> {
    /// The ship's energy, over its rest energy.
    pub(super) fn energy(&self) -> R {
        self.slowed_energy / self.clock_rate
    }

    #[inline(always)]
    fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            acceleration: Vector::select(mask, yes.acceleration, no.acceleration),
            clock_rate: R::select(mask, yes.clock_rate, no.clock_rate),
            slowed_energy: R::select(mask, yes.slowed_energy, no.slowed_energy),
            light_speed: R::select(mask, yes.light_speed, no.light_speed),
            steepness: R::select(mask, yes.steepness, no.steepness),
            is_trapped: (mask & yes.is_trapped) | (!mask & no.is_trapped),
        }
    }
}

/// Body 0, seen from a ship in its zone.
#[derive(Clone, Copy)]
struct Well<R: Real> {
    /// The lanes whose ship is in a zone. In other lanes the remaining fields mean nothing.
    holds: R::Mask,
    mass: R,
    zone: R,
    hole: Hole<R>,
    /// From the body to the ship.
    offset: Vector<R>,
    distance: R,
    /// 1 / `distance`.
    per_r: R,
}

impl<R: Real> Well<R> {
    /// Whichever body has the greater M / r, or this one if they are level.
    #[inline(always)]
    fn deeper(self, other: Self) -> Self {
        let is_deeper = (other.mass * self.distance).is_above(self.mass * other.distance);
        let wins = other.holds & (is_deeper | !self.holds);
        Self {
            holds: self.holds | other.holds,
            mass: R::select(wins, other.mass, self.mass),
            zone: R::select(wins, other.zone, self.zone),
            hole: Hole::select(wins, other.hole, self.hole),
            offset: Vector::select(wins, other.offset, self.offset),
            distance: R::select(wins, other.distance, self.distance),
            per_r: R::select(wins, other.per_r, self.per_r),
        }
    }

    /// How much its terms count: 1, easing to 0 over the outer `fade` of its zone.
    #[inline(always)]
    fn weight(&self, fade: f64) -> R {
        let inside = (self.distance / self.zone).complement().at_least(0.0);
        let (is_fading, whole) = (self.holds & inside.is_below(fade), inside.like(1.0));
        if !is_fading.any() {
            return whole;
        }
        let x = inside / fade;
        R::select(is_fading, x * x * (x.like(3.0) - x * 2.0), whole)
    }
}

impl Field<'_> {
    /// Each near mass, with all that its course says of it.
    pub(super) fn masses(&self) -> impl Iterator<Item = (&Neighbour, &Mass)> {
        self.near.iter().map(|body| (body, &self.course.masses()[body.index as usize]))
    }
}

impl<'a, R: Real> Field<'a, R> {
    /// The field for a ship that starts the tick with this position and proper velocity. It keeps its
    /// near masses in `near`, which is empty.
    #[inline(always)]
    pub(super) fn around(
        position: Vector<R>,
        velocity: Vector<R>,
        places: Places<'a>,
        near: &'a mut Neighbours<R>,
    ) -> Self {
        position.x.out_of_line(
            #[inline(always)]
            || {
                let course = places.of(0).course;
                let c = course.map().physics.c;
                let half_tick =
                    position.x.like(0.5 * c) / (velocity.length_squared() + c * c).sqrt();
                let midway = position + velocity * half_tick;
                let mut far = places.survey(position, midway, near);
                // Terrain pulls but slows no clock, since a long wall's potential would all but stop time.
                if let Some(ground) = course.ground() {
                    far.acceleration += ground.pull(midway);
                }
                Self { course, near, far, per_c2: 1.0 / (c * c) }
            },
        )
    }

    /// The pull on a ship with this position and proper velocity, `share` of the way through the tick.
    #[inline(always)]
    pub(super) fn pull(&self, position: Vector<R>, velocity: Vector<R>, share: R) -> Pull<R> {
        share.out_of_line(
            #[inline(always)]
            || {
                let (all, well) = self.sum_at(position, share);
                let Some(well) = well else { return self.pull_without_spin(all, None, velocity) };
                let spins = well.holds & well.hole.spins();
                if !spins.any() {
                    return self.pull_without_spin(all, Some(well), velocity);
                }
                let with_spin = self.pull_with_spin(all, well, velocity);
                if spins.all() {
                    return with_spin;
                }
                Pull::select(spins, with_spin, self.pull_without_spin(all, Some(well), velocity))
            },
        )
    }

    /// The sums over every mass, and of the zones that hold `position`, the one with the greatest M / r.
    #[inline(always)]
    fn sum_at(&self, position: Vector<R>, share: R) -> (Newtonian<R>, Option<Well<R>>) {
        let (mut sum, mut deepest) = (self.far, None::<Well<R>>);
        for body in self.near {
            let &Neighbour { is_near, mass, zone, hole, .. } = body;
            // The pull grows no further inside the core. No ship survives there, but a trial point of
            // the integrator can fall anywhere.
            let core = (body.radius + self.course.map().ship.radius) / 2.0;
            let offset = position - body.position(share);
            let distance = offset.length().at_least(core);
            let per_r = distance.recip();
            sum = Newtonian::select(is_near, sum.plus(mass, offset, per_r), sum);

            let holds = is_near & offset.length_squared().is_below(zone * zone);
            if holds.any() {
                let well = Well { holds, mass, zone, hole, offset, distance, per_r };
                deepest = Some(if let Some(best) = deepest { best.deeper(well) } else { well });
            }
        }
        (sum, deepest)
    }

    /// 1 − 2U/c², where U is `potential`.
    #[inline(always)]
    fn shallowness(&self, potential: R) -> R {
        (potential * 2.0 * self.per_c2).complement().at_least(self.course.map().physics.floor)
    }

    #[inline(always)]
    fn pull_without_spin(
        &self,
        all: Newtonian<R>,
        well: Option<Well<R>>,
        velocity: Vector<R>,
    ) -> Pull<R> {
        let Newtonian { mut acceleration, potential, tide: mut steepness } = all;
        let (per_c2, shallowness) = (self.per_c2, self.shallowness(potential));
        let motion = velocity.length_squared() * per_c2;
        let mut energy_squared = shallowness + motion;

        if let Some(well @ Well { holds, offset, distance, per_r, .. }) = well {
            let mass = well.mass * well.weight(self.course.map().physics.fade);
            let sweep = offset.cross(velocity) * per_r * per_r;
            // M L² / (c² r⁵), with L / r² taken together as the angle swept in a ship tick.
            let bend = mass * sweep * sweep * per_r * per_c2;
            let lowered = energy_squared - bend * 2.0 * distance * distance * per_c2;
            // Never reached round one body. Inside the floor it is what keeps a ship slower than light.
            let least = shallowness * (motion + 1.0);
            energy_squared = R::select(holds, lowered.at_least(least), energy_squared);
            acceleration =
                Vector::select(holds, acceleration + offset * (bend * -3.0), acceleration);
            steepness = R::select(holds, steepness + bend * 3.0, steepness);
        }
        Pull {
            acceleration,
            clock_rate: shallowness / energy_squared.sqrt(),
            slowed_energy: shallowness,
            light_speed: shallowness,
            steepness,
            is_trapped: shallowness.in_no_lane(),
        }
    }

    /// The pull in the zone of a spinning hole. It fades from the hole's geodesic to what the ship would
    /// feel just outside the zone.
    #[inline(always)]
    fn pull_with_spin(&self, all: Newtonian<R>, well: Well<R>, velocity: Vector<R>) -> Pull<R> {
        let Well { mass, hole, offset, distance, .. } = well;
        let (physics, per_c2) = (&self.course.map().physics, self.per_c2);
        let motion = velocity.length_squared() * per_c2;
        let outside = self.shallowness(all.potential);
        let outside_energy = (outside + motion).sqrt();

        // The other bodies slow clocks and light by the share that they would on their own, so they
        // move neither the horizon nor the ergosphere.
        let lone = Geodesic::at(hole, offset, velocity, physics);
        let others = self.shallowness((all.potential - mass / distance).at_least(0.0));
        let inside_rate = lone.clock_rate * others * ((motion + 1.0) / (others + motion)).sqrt();
        let inside_energy = (lone.energy * lone.energy + others - 1.0).at_least(0.0).sqrt();

        let weight = well.weight(physics.fade);
        let clock_rate = faded(outside / outside_energy, inside_rate, weight);
        let sweep = offset.cross(velocity) / (distance * distance);
        Pull {
            acceleration: all.acceleration + lone.beyond_newton * weight,
            clock_rate,
            slowed_energy: faded(outside_energy, inside_energy, weight) * clock_rate,
            light_speed: faded(outside, lone.light_speed * others, weight),
            steepness: all.tide + mass * 3.0 * weight * sweep * sweep * per_c2 / distance,
            is_trapped: lone.is_trapped,
        }
    }
}

#[inline(always)]
fn faded<R: Real>(outside: R, inside: R, weight: R) -> R {
    outside * weight.complement() + inside * weight
}
