//! What gravity does to a ship and to its clock.
//!
//! ```text
//! du/dτ = −Σ M d / r³ − 3 M₀ L₀² d₀ / (c² r₀⁵)
//! dt/dτ = √(1 − 2U/c² − 2 M₀ L₀² / (c⁴ r₀³) + u²/c²) / (1 − 2U/c²)        U = Σ M / r
//! ```
//!
//! Body 0 is the one whose zone holds the ship. For one resting body whose zone has no edge, this
//! is the Schwarzschild geodesic. If body 0 spins, [Kerr's](super::kerr) takes its place.

use std::ops::Range;

use super::kerr::Geodesic;
use super::sky::{Sky, Source};
use crate::map::{Course, Mass};
use crate::vector::{Vec2, greater};

/// The field that one ship flies through in one tick.
pub(super) struct Field<'a> {
    pub(super) course: &'a Course,
    pub(super) sky: &'a Sky,
    near: Range<usize>,
    /// The other masses barely change their pull in a tick, so they are summed once, at its middle.
    far: Newtonian,
}

/// The field as a ship feels it at one instant.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    /// du/dτ.
    pub(super) acceleration: Vec2,
    /// dτ/dt: ship ticks to a tick of Earth's clock.
    pub(super) clock_rate: f64,
    /// The ship's energy over its rest energy, times `clock_rate`. Without spin that is 1 − 2U/c².
    slowed_energy: f64,
    /// How fast light falls, as a share of c: 1 in empty space, and 0 at a horizon.
    pub(super) light_speed: f64,
    /// Roughly the square of the angle through which the pull turns in a ship tick.
    pub(super) steepness: f64,
    /// Whether a spinning hole has the ship for good.
    pub(super) is_trapped: bool,
}

impl Pull {
    /// The ship's energy, over its rest energy.
    pub(super) fn energy(&self) -> f64 {
        self.slowed_energy / self.clock_rate
    }
}

/// Sums over masses.
#[derive(Clone, Copy, Default)]
struct Newtonian {
    acceleration: Vec2,
    /// Σ M / r.
    potential: f64,
    /// Σ M / r³.
    tide: f64,
}

impl Newtonian {
    /// Adds `mass`, which is `offset` behind the ship and counts as `distance_squared` away.
    fn plus(self, mass: f64, offset: Vec2, distance_squared: f64) -> Self {
        let per_r = 1.0 / distance_squared.sqrt();
        let potential = mass * per_r;
        let tide = potential * per_r * per_r;
        Self {
            acceleration: self.acceleration - offset * tide,
            potential: self.potential + potential,
            tide: self.tide + tide,
        }
    }
}

/// Body 0, seen from a ship in its zone.
struct Well<'a> {
    body: &'a Mass,
    /// How much its terms count: 1, fading to 0 at the zone's edge.
    weight: f64,
    /// From the body to the ship.
    offset: Vec2,
    distance: f64,
}

impl<'a> Field<'a> {
    /// The field for a ship that starts the tick with this position and proper velocity.
    pub(super) fn around(position: Vec2, velocity: Vec2, course: &'a Course, sky: &'a Sky) -> Self {
        let c = course.map().physics.c;
        let midway = position + velocity * (0.5 * c / (c * c + velocity.length_squared()).sqrt());
        let add = |sum: Newtonian, source: &Source| {
            let offset = midway - source.position(0.5);
            sum.plus(source.mass, offset, offset.length_squared())
        };
        let near = sky.near(position);
        let far = sky.sources[..near.start].iter().chain(&sky.sources[near.end..]);
        let mut far = far.fold(Newtonian::default(), add);
        // Terrain pulls but slows no clock, since a long wall's potential would all but stop time.
        if let Some(ground) = course.ground() {
            far.acceleration += ground.pull(midway);
        }
        Self { course, sky, near, far }
    }

    /// The masses that may do more to the ship than pull, with their indices.
    pub(super) fn near(&self) -> impl Iterator<Item = (usize, &'a Mass)> {
        self.near.clone().zip(&self.course.masses()[self.near.clone()])
    }

    /// The pull on a ship with this position and proper velocity, `share` of the way through the tick.
    pub(super) fn pull(&self, position: Vec2, velocity: Vec2, share: f64) -> Pull {
        let physics = &self.course.map().physics;
        let per_c2 = 1.0 / (physics.c * physics.c);
        let newtonian = self.newtonian(position, share);
        let Newtonian { mut acceleration, potential, tide } = newtonian;
        let shallowness = greater(1.0 - 2.0 * potential * per_c2, physics.floor);
        let motion = velocity.length_squared() * per_c2;
        let mut energy_squared = shallowness + motion;
        let mut steepness = tide;

        if let Some(well) = self.well(position, share) {
            if well.body.spin != 0.0 {
                return self.pull_with_spin(newtonian, well, velocity);
            }
            let Well { body, weight, offset, distance } = well;
            let (mass, per_r) = (body.mass * weight, 1.0 / distance);
            let angular_momentum = offset.cross(velocity);
            let sweep = angular_momentum * per_r * per_r;
            // M L² / (c² r⁵), with L / r² taken together as the angle swept in a ship tick.
            let bend = mass * sweep * sweep * per_r * per_c2;
            acceleration += offset * (-3.0 * bend);
            energy_squared -= 2.0 * bend * distance * distance * per_c2;
            // Never true round one body. Inside the floor it is what keeps a ship slower than light.
            energy_squared = greater(energy_squared, shallowness * (1.0 + motion));
            steepness += 3.0 * bend;
        }
        Pull {
            acceleration,
            clock_rate: shallowness / energy_squared.sqrt(),
            slowed_energy: shallowness,
            light_speed: shallowness,
            steepness,
            is_trapped: false,
        }
    }

    /// The pull in the zone of a spinning hole. It fades from the hole's geodesic to what the ship would
    /// feel just outside the zone.
    #[cold]
    fn pull_with_spin(&self, all: Newtonian, well: Well<'_>, velocity: Vec2) -> Pull {
        let Well { body, weight, offset, distance } = well;
        let physics = &self.course.map().physics;
        let per_c2 = 1.0 / (physics.c * physics.c);
        let motion = velocity.length_squared() * per_c2;
        let shallowness = |potential| greater(1.0 - 2.0 * potential * per_c2, physics.floor);
        let outside = shallowness(all.potential);
        let outside_energy = (outside + motion).sqrt();

        // The other bodies slow clocks and light by the share that they would on their own, so they
        // move neither the horizon nor the ergosphere.
        let lone = Geodesic::at(body, offset, velocity, physics);
        let others = shallowness(greater(all.potential - body.mass / distance, 0.0));
        let inside_rate = lone.clock_rate * others * ((1.0 + motion) / (others + motion)).sqrt();
        let inside_energy = greater(lone.energy * lone.energy + others - 1.0, 0.0).sqrt();

        let faded = |outside: f64, inside: f64| outside * (1.0 - weight) + inside * weight;
        let clock_rate = faded(outside / outside_energy, inside_rate);
        let sweep = offset.cross(velocity) / (distance * distance);
        Pull {
            acceleration: all.acceleration + lone.beyond_newton * weight,
            clock_rate,
            slowed_energy: faded(outside_energy, inside_energy) * clock_rate,
            light_speed: faded(outside, lone.light_speed * others),
            steepness: all.tide + 3.0 * body.mass * weight * sweep * sweep * per_c2 / distance,
            is_trapped: lone.is_trapped,
        }
    }

    fn newtonian(&self, position: Vec2, share: f64) -> Newtonian {
        self.near().fold(self.far, |sum, (index, body)| {
            let offset = position - self.sky.position(index, share);
            let core = self.core(body);
            sum.plus(body.mass, offset, greater(offset.length_squared(), core * core))
        })
    }

    /// The pull grows no further inside this distance. No ship survives there, but a trial point
    /// of the integrator can fall anywhere.
    fn core(&self, body: &Mass) -> f64 {
        (body.radius + self.course.map().ship.radius) / 2.0
    }

    /// Of the zones that hold `position`, the one with the greatest M / r.
    fn well(&self, position: Vec2, share: f64) -> Option<Well<'a>> {
        let map = self.course.map();
        let mut deepest: Option<(&Mass, Vec2, f64)> = None;
        for (index, body) in self.near() {
            let offset = position - self.sky.position(index, share);
            if offset.length_squared() < body.zone * body.zone {
                let distance = greater(offset.length(), self.core(body));
                if deepest.is_none_or(|(best, _, r)| body.mass * r > best.mass * distance) {
                    deepest = Some((body, offset, distance));
                }
            }
        }
        deepest.map(|(body, offset, distance)| Well {
            body,
            weight: fade(distance / body.zone, map.physics.fade),
            offset,
            distance,
        })
    }
}

/// 1 within a zone, easing to 0 over the outer `width` of it. `reach` is 1 at the edge.
fn fade(reach: f64, width: f64) -> f64 {
    let inside = greater(1.0 - reach, 0.0);
    if inside >= width {
        return 1.0;
    }
    let x = inside / width;
    x * x * (3.0 - 2.0 * x)
}
