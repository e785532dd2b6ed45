//! The bodies along a voyage: a hole at each bend, and on each leg a way to gain speed and a way to
//! refuel. Each keeps to its own stretch, so none overlap.

use std::f64::consts::PI;
use std::ops::Range;

use crate::generator::Difficulty::{self, Easy, Hard, Normal};
use crate::generator::{orbit, rounded};
use crate::map::{Body, BodyKind, Orbit};
use crate::random::Random;
use crate::vector::{Vec2, vec2};

/// How fast each kind of body follows its orbit, in px a tick.
const SLING_SPEED: f64 = 6.0;
const STAR_SPEED: f64 = 3.0;
/// How far inside its bend a giant sits, in px. The natural line then goes round it, with the spin.
const GIANT_INSET: f64 = 340.0;
/// With more bends than this, a voyage has two giants.
const BENDS_FOR_ONE_GIANT: usize = 3;

/// A place to refuel.
#[derive(Clone, Copy)]
enum FuelStop {
    /// One star, off to the side.
    Lighthouse,
    /// Two stars that circle each other.
    Binary,
    /// A star on one side, behind a planet, and an open way on the other.
    Harbour,
}

/// A point on the line, with the directions by which a piece is laid out round it.
#[derive(Clone, Copy)]
struct Site {
    centre: Vec2,
    ahead: Vec2,
    /// The direction square to `ahead`, to one side or the other.
    across: Vec2,
}

impl Site {
    fn at(self, ahead: f64, across: f64) -> Vec2 {
        self.centre + self.ahead * ahead + self.across * across
    }
}

struct Builder<'a> {
    random: &'a mut Random,
    difficulty: Difficulty,
    /// The fuel stops still to be dealt, before they are shuffled again.
    fuel_stops: Vec<FuelStop>,
    bodies: Vec<Body>,
}

/// The bodies along `line`, in the order that ships meet them, which is the quickest to fly.
pub(super) fn along(line: &[Vec2], difficulty: Difficulty, random: &mut Random) -> Vec<Body> {
    let giants = giants(line);
    let mut builder = Builder { random, difficulty, fuel_stops: Vec::new(), bodies: Vec::new() };
    for (leg, ends) in line.windows(2).enumerate() {
        let (from, to, next) = (ends[0], ends[1], line.get(leg + 2));
        let ahead = (to - from).unit();
        let across = ahead.perpendicular() * builder.random.sign();
        // The leg's two pieces stand back from a giant at either end.
        let shares = match (giants.contains(&leg), giants.contains(&(leg + 1))) {
            (true, _) => [0.42, 0.69],
            (_, true) => [0.33, 0.6],
            _ => [0.36, 0.64],
        };
        let [first, second] =
            shares.map(|share| Site { centre: from.lerp(to, share), ahead, across });
        // The tank is full at the start, and fuel is no use at the finish.
        if next.is_none() || (leg > 0 && builder.random.chance(0.5)) {
            builder.fuel_stop(first);
            builder.sling(second);
        } else {
            builder.sling(first);
            builder.fuel_stop(second);
        }
        if let Some(&next) = next {
            let onwards = (next - to).unit();
            let (through, inside) = ((ahead + onwards).unit(), (onwards - ahead).unit());
            let bend = Site { centre: to, ahead: through, across: inside };
            if giants.contains(&(leg + 1)) {
                builder.giant(bend);
            } else {
                builder.sling(bend);
            }
        }
    }
    builder.bodies
}

/// Which points of `line` get a giant: its sharpest bend, or the sharpest on each side of the middle.
fn giants(line: &[Vec2]) -> Vec<usize> {
    let straightness = |bend: usize| {
        (line[bend] - line[bend - 1]).unit().dot((line[bend + 1] - line[bend]).unit())
    };
    let sharpest =
        |bends: Range<usize>| bends.min_by(|&a, &b| straightness(a).total_cmp(&straightness(b)));
    let (finish, middle) = (line.len() - 1, line.len() / 2);
    if finish - 1 <= BENDS_FOR_ONE_GIANT {
        return Vec::from_iter(sharpest(1..finish));
    }
    [1..middle, middle + 1..finish].into_iter().filter_map(sharpest).collect()
}

impl Builder<'_> {
    /// A heavy hole that spins, at a bend whose inside is `across`.
    fn giant(&mut self, site: Site) {
        let mass = self.random.between(3200.0, 4000.0) * self.by_difficulty([0.9, 1.0, 1.2]);
        let with_the_bend = site.ahead.cross(site.across).signum();
        let spin = with_the_bend * libm::round(self.random.between(95.0, 99.0)) / 100.0;
        self.bodies
            .push(Body { spin, ..body(BodyKind::BlackHole, site.at(0.0, GIANT_INSET), mass) });
    }

    /// A light hole on a fast orbit. Pass close behind it, and it throws you on.
    fn sling(&mut self, site: Site) {
        let mass = self.random.between(300.0, 450.0) * self.by_difficulty([0.7, 1.0, 1.3]);
        let orbit = Some(orbit(self.random, (120.0, 200.0), SLING_SPEED));
        let position = site.at(0.0, self.random.between(0.0, 120.0));
        self.bodies.push(Body { orbit, ..body(BodyKind::BlackHole, position, mass) });
        self.planet(Hard, site.at(200.0, -400.0));
    }

    fn fuel_stop(&mut self, site: Site) {
        if self.fuel_stops.is_empty() {
            self.fuel_stops.extend([FuelStop::Lighthouse, FuelStop::Binary, FuelStop::Harbour]);
            self.random.shuffle(&mut self.fuel_stops);
        }
        // The leg's sling is on the other side.
        let aside = -self.random.between(120.0, 280.0);
        match self.fuel_stops.pop() {
            Some(FuelStop::Binary) => {
                let orbit = orbit(self.random, (170.0, 210.0), STAR_SPEED);
                for phase in [orbit.phase, orbit.phase + PI] {
                    self.star(site.at(0.0, aside / 2.0), Some(Orbit { phase, ..orbit }));
                }
            }
            Some(FuelStop::Harbour) => {
                self.planet(Easy, site.at(-260.0, aside + 130.0));
                self.star(site.at(0.0, aside), None);
                self.planet(Normal, site.at(200.0, 330.0));
            }
            Some(FuelStop::Lighthouse) | None => {
                self.star(site.at(0.0, aside), None);
                self.planet(Normal, site.at(0.0, 260.0));
            }
        }
    }

    fn star(&mut self, position: Vec2, orbit: Option<Orbit>) {
        let size = self.random.between(0.0, 1.0);
        let (mass, radius) = (250.0 + 200.0 * size, Some(libm::round(44.0 + 10.0 * size)));
        self.bodies.push(Body { radius, orbit, ..body(BodyKind::Star, position, mass) });
    }

    /// A planet close to `near`, on courses of difficulty `from` and above.
    fn planet(&mut self, from: Difficulty, near: Vec2) {
        // The numbers are drawn even for a planet that is left out, so that difficulty moves nothing else.
        let [x, y, size] = [(); 3].map(|()| self.random.between(0.0, 1.0));
        if self.difficulty >= from {
            let position = near + vec2(x - 0.5, y - 0.5) * 80.0;
            let (mass, radius) = (30.0 + 90.0 * size, Some(libm::round(18.0 + 16.0 * size)));
            self.bodies.push(Body { radius, ..body(BodyKind::Planet, position, mass) });
        }
    }

    fn by_difficulty(&self, [easy, normal, hard]: [f64; 3]) -> f64 {
        match self.difficulty {
            Easy => easy,
            Normal => normal,
            Hard => hard,
        }
    }
}

/// A resting body with no radius and no spin.
fn body(kind: BodyKind, position: Vec2, mass: f64) -> Body {
    let (position, mass) = (rounded(position), libm::round(mass));
    Body { kind, position, mass, radius: None, orbit: None, spin: 0.0 }
}
