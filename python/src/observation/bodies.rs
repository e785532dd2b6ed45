//! The planets, stars and holes that a ship sees. This is most of an observation's cost, so what
//! never changes is worked out once, and the rest in `f32`.

use std::f64::consts::TAU;

use latehome_shared::flight::{Ship, Sky};
use latehome_shared::map::{Course, Landmark, Mass};
use latehome_shared::vector::{Vec2, greater};

use super::{CLOSE, SIGHT, nearest, write};

const BODIES: usize = 6;
const A_BODY: usize = 10;
pub(super) const SIZE: usize = BODIES * A_BODY;

/// The unit of a mass.
const HEAVY: f64 = 1000.0;
/// Bodies are chosen by how near they are to where the ship will be in this many ticks.
const LEAD: f64 = 50.0;

/// A course's bodies.
#[derive(Clone)]
pub(crate) struct Bodies {
    /// The bodies from left to right, so that a ship need look at only a few.
    bodies: Vec<SeenBody>,
    /// The x of each body's centre.
    columns: Vec<f32>,
    /// The furthest that any body reaches from its centre.
    widest: f64,
    c: f64,
    ship_radius: f64,
}

#[derive(Clone)]
struct SeenBody {
    /// Which of the course's masses the body is.
    index: usize,
    /// Where the body rests, or the centre of its orbit.
    centre: Vec2,
    /// How fast the body goes round, in radians a tick.
    turning: f64,
    radius: f64,
    /// The body's last numbers in an observation, which never change.
    traits: [f32; 4],
}

impl Bodies {
    pub(crate) fn of(course: &Course) -> Self {
        let (c, ship_radius) = (course.map().physics.c, course.map().ship.radius);
        let masses = course.masses().iter().enumerate();
        let masses = masses.filter(|(_, mass)| mass.landmark != Landmark::Earth);
        let widest = masses.clone().map(|(_, mass)| mass.sweep()).fold(0.0, greater);
        let mut bodies = Vec::from_iter(masses.map(|(index, mass)| SeenBody::new(index, mass)));
        bodies.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        let columns = bodies.iter().map(|body| body.centre.x as f32).collect();
        Self { bodies, columns, widest, c, ship_radius }
    }

    /// Writes the bodies that are nearest to `ship` into `out`, which holds zeros.
    pub(super) fn seen_by(&self, ship: &Ship, sky: &Sky, out: &mut [f32]) {
        let c = self.c;
        let pace = ship.velocity * (c / (c * c + ship.velocity.length_squared()).sqrt());
        let focus = ship.position + pace * LEAD;
        let reach = SIGHT + self.widest;
        // Counting, four at a time, is quicker than a search among so few.
        let before = |x: f64| self.columns.iter().map(|&it| u32::from(it < x as f32)).sum::<u32>();
        let abreast =
            &self.bodies[before(focus.x - reach) as usize..before(focus.x + reach) as usize];
        let position = |body: &SeenBody| sky.position(body.index, 0.0);
        let gaps = abreast.iter().map(|it| f64::from(length(position(it) - focus)) - it.radius);
        let in_sight = nearest::<BODIES>(gaps, SIGHT).map(|index| &abreast[index]);
        for (out, body) in out.chunks_exact_mut(A_BODY).zip(in_sight) {
            let velocity = (position(body) - body.centre).perpendicular() * body.turning;
            let (offset, closing) = (position(body) - ship.position, pace - velocity);
            let gap = length(offset) - (body.radius + self.ship_radius) as f32;
            let (miss, close) = (closing.cross(offset) as f32, CLOSE as f32);
            let (place, velocity) = (offset * (1.0 / SIGHT), velocity * (1.0 / c));
            out[0] = close / (close + gap.max(0.0));
            write(&mut out[1..], [place.x, place.y, velocity.x, velocity.y]);
            out[5] = miss / (miss.abs() + close * length(closing) + f32::MIN_POSITIVE);
            out[6..].copy_from_slice(&body.traits);
        }
    }
}

impl SeenBody {
    fn new(index: usize, mass: &Mass) -> Self {
        let mut traits = [0.0; 4];
        let Mass { centre, orbit, radius, mass, refuels_within, spin, .. } = *mass;
        write(&mut traits, [radius / CLOSE, mass / HEAVY, refuels_within / CLOSE, spin]);
        let turning = orbit.map_or(0.0, |orbit| TAU / orbit.period);
        Self { index, centre, turning, radius, traits }
    }
}

fn length(vector: Vec2) -> f32 {
    (vector.length_squared() as f32).sqrt()
}
