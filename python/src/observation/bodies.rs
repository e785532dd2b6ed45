//! The planets, stars and holes that a ship sees. This is most of an observation's cost, so what is the
//! same for every ship is worked out once, and the rest in `f32`.

use std::f64::consts::TAU;

use latehome_shared::flight::Ship;
use latehome_shared::map::{Course, Landmark, Mass};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, greater};

use super::{CLOSE, LIMIT, SIGHT, nearest, write};

const BODIES: usize = 6;
const A_BODY: usize = 10;
pub(super) const SIZE: usize = BODIES * A_BODY;

/// The unit of a mass.
const HEAVY: f64 = 1000.0;
/// Bodies are chosen by how near they are to where the ship will be in this many ticks.
const LEAD: f64 = 50.0;

/// A course's bodies at one tick.
pub(super) struct Bodies {
    /// The bodies from left to right, so that a ship need look at only a few.
    bodies: Vec<SeenBody>,
    /// Each body's x.
    columns: Vec<f32>,
    /// The greatest radius of any body.
    widest: f64,
    c: f64,
    ship_radius: f64,
}

struct SeenBody {
    position: Vec2,
    velocity: Vec2,
    radius: f64,
    /// The body's numbers in an observation, with zeros for those that depend on the ship.
    numbers: [f32; A_BODY],
}

impl Bodies {
    pub(super) fn at(course: &Course, tick: Tick) -> Self {
        let (c, ship_radius) = (course.map().physics.c, course.map().ship.radius);
        let masses = course.masses().iter().filter(|mass| mass.landmark != Landmark::Earth);
        let mut bodies = Vec::from_iter(masses.map(|mass| SeenBody::at(mass, tick, c)));
        bodies.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        let widest = bodies.iter().map(|body| body.radius).fold(0.0, greater);
        let columns = bodies.iter().map(|body| body.position.x as f32).collect();
        Self { bodies, columns, widest, c, ship_radius }
    }

    /// Writes the bodies that are nearest to `ship` into `out`, which holds zeros.
    pub(super) fn seen_by(&self, ship: &Ship, out: &mut [f32]) {
        let c = self.c;
        let pace = ship.velocity * (c / (c * c + ship.velocity.length_squared()).sqrt());
        let focus = ship.position + pace * LEAD;
        let reach = SIGHT + self.widest;
        // Counting, four at a time, is quicker than a search among so few.
        let before = |x: f64| self.columns.iter().map(|&it| u32::from(it < x as f32)).sum::<u32>();
        let abreast =
            &self.bodies[before(focus.x - reach) as usize..before(focus.x + reach) as usize];
        let gaps = abreast.iter().map(|it| f64::from(length(it.position - focus)) - it.radius);
        let in_sight = nearest::<BODIES>(gaps, SIGHT).map(|index| &abreast[index]);
        for (out, body) in out.chunks_exact_mut(A_BODY).zip(in_sight) {
            let (offset, closing) = (body.position - ship.position, pace - body.velocity);
            let gap = length(offset) - (body.radius + self.ship_radius) as f32;
            let (miss, close) = (closing.cross(offset) as f32, CLOSE as f32);
            let [x, y] = [offset.x, offset.y].map(|part| (part * (1.0 / SIGHT)) as f32);
            out.copy_from_slice(&body.numbers);
            out[0] = close / (close + gap.max(0.0));
            (out[1], out[2]) = (x.clamp(-LIMIT, LIMIT), y.clamp(-LIMIT, LIMIT));
            out[5] = miss / (miss.abs() + close * length(closing) + f32::MIN_POSITIVE);
        }
    }
}

impl SeenBody {
    fn at(mass: &Mass, tick: Tick, c: f64) -> Self {
        let position = mass.position(tick.at(0.0));
        let turning = mass.orbit.map_or(0.0, |orbit| TAU / orbit.period);
        let velocity = (position - mass.centre).perpendicular() * turning;
        let mut numbers = [0.0; A_BODY];
        write(&mut numbers[3..], [velocity.x / c, velocity.y / c]);
        write(
            &mut numbers[6..],
            [mass.radius / CLOSE, mass.mass / HEAVY, mass.refuels_within / CLOSE, mass.spin],
        );
        Self { position, velocity, radius: mass.radius, numbers }
    }
}

fn length(vector: Vec2) -> f32 {
    (vector.length_squared() as f32).sqrt()
}
