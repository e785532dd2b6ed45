//! The set pieces. Each keeps within its own span of the course and leaves a way through, so any
//! order of them gives a course with no overlap and an open corridor.
//!
//! Holes are light and fast. A light hole does little to a ship that keeps its distance, and a fast
//! one gives a great deal to a ship that dares to go close: that gap is what decides a race.

use std::f64::consts::PI;

use super::Difficulty::{self, Easy, Hard, Normal};
use super::{HALF_HEIGHT, orbit};
use crate::map::{Body, BodyKind, Orbit};
use crate::random::Random;
use crate::sort;
use crate::vector::{Vec2, vec2};

/// How fast each kind of body goes round its orbit, in px a tick.
const HOLE_SPEED: f64 = 6.5;
const STAR_SPEED: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// A black hole that swings across the middle. Pass close behind it, and it throws you on.
    Sling,
    /// A lone, heavy hole with a risky inside line, and a planet on each safe way round.
    Giant,
    /// Two stars that circle each other: the richest fuel stop, for those who time it.
    Binary,
    /// One star, well off the straight line.
    Depot,
    /// Planets to weave through.
    Slalom,
    /// A slanting fence of planets from wall to wall.
    Belt,
    /// A long, dry stretch.
    Desert,
}

impl Piece {
    /// How much of the course the piece takes, in px.
    pub(super) fn span(self) -> f64 {
        match self {
            Self::Sling => 1100.0,
            Self::Giant => 1400.0,
            Self::Binary => 900.0,
            Self::Depot => 700.0,
            Self::Slalom => 1500.0,
            Self::Belt => 500.0,
            Self::Desert => 2000.0,
        }
    }
}

/// The course as it is being laid out.
pub(super) struct Layout {
    random: Random,
    difficulty: Difficulty,
    /// The middle of the piece being added.
    x: f64,
    /// 1 or −1: which way up that piece is.
    side: f64,
    bodies: Vec<Body>,
}

impl Layout {
    /// An empty layout, whose first piece begins at `x`.
    pub(super) fn new(mut random: Random, difficulty: Difficulty, x: f64) -> Self {
        Self { side: random.sign(), random, difficulty, x, bodies: Vec::new() }
    }

    /// The bodies from left to right, the order in which gravity is quickest to work out.
    pub(super) fn into_bodies(mut self) -> Vec<Body> {
        sort::by_number(&mut self.bodies, |it| it.position.x);
        self.bodies
    }

    /// Lays out `piece` next, with `gap` px of space shared between its ends.
    pub(super) fn add(&mut self, piece: Piece, gap: f64) {
        let half = (piece.span() + gap) / 2.0;
        self.x += half;
        match piece {
            Piece::Sling => self.sling(),
            Piece::Giant => self.giant(),
            Piece::Binary => self.binary(),
            Piece::Depot => self.depot(),
            Piece::Slalom => self.slalom(),
            Piece::Belt => self.belt(),
            Piece::Desert => self.desert(),
        }
        self.x += half;
    }

    /// Slings change sides, so that one throws a ship across the course towards the next.
    fn sling(&mut self) {
        self.side = -self.side;
        let at = vec2(0.0, self.random.between(0.0, 200.0));
        self.hole(at, (480.0, 780.0), (120.0, 200.0));
        self.planet(Hard, vec2(400.0, -380.0), 60.0);
    }

    fn giant(&mut self) {
        self.hole(Vec2::ZERO, (1050.0, 1300.0), (120.0, 160.0));
        self.planet(Normal, vec2(-550.0, 420.0), 60.0);
        self.planet(Normal, vec2(550.0, -420.0), 60.0);
    }

    fn binary(&mut self) {
        let orbit = orbit(&mut self.random, (150.0, 200.0), STAR_SPEED);
        let at = vec2(0.0, self.random.between(-120.0, 120.0));
        self.star(at, Some(orbit));
        self.star(at, Some(Orbit { phase: orbit.phase + PI, ..orbit }));
    }

    fn depot(&mut self) {
        let at = vec2(0.0, self.random.between(-350.0, -150.0));
        self.star(at, None);
        self.planet(Normal, vec2(0.0, 200.0), 100.0);
    }

    fn slalom(&mut self) {
        for gate in -2..=2 {
            let (side, from) = if gate % 2 == 0 { (1.0, Easy) } else { (-1.0, Normal) };
            let at = vec2(300.0 * f64::from(gate), side * self.random.between(30.0, 400.0));
            self.planet(from, at, 40.0);
            self.planet(Hard, vec2(at.x, at.y - side * 450.0), 40.0);
        }
    }

    fn belt(&mut self) {
        let count = match self.difficulty {
            Easy => 3,
            Normal => 5,
            Hard => 6,
        };
        for post in 0..count {
            let y = HALF_HEIGHT * (f64::from(2 * post + 1) / f64::from(count) - 1.0);
            self.planet(Easy, vec2(y / 4.0, y), 30.0);
        }
    }

    fn desert(&mut self) {
        self.planet(Easy, vec2(-550.0, 0.0), 300.0);
        self.planet(Normal, vec2(550.0, 0.0), 300.0);
    }

    fn hole(&mut self, at: Vec2, (lightest, heaviest): (f64, f64), radii: (f64, f64)) {
        let weight = match self.difficulty {
            Easy => 0.7,
            Normal => 1.0,
            Hard => 1.3,
        };
        let mass = self.random.between(lightest, heaviest) * weight;
        let orbit = orbit(&mut self.random, radii, HOLE_SPEED);
        self.place(BodyKind::BlackHole, at, (mass, None), Some(orbit));
    }

    fn star(&mut self, at: Vec2, orbit: Option<Orbit>) {
        let size = self.random.between(0.0, 1.0);
        self.place(BodyKind::Star, at, (350.0 + 300.0 * size, Some(26.0 + 14.0 * size)), orbit);
    }

    /// A planet within `scatter` of `near`, on courses of difficulty `from` and above.
    fn planet(&mut self, from: Difficulty, near: Vec2, scatter: f64) {
        if self.difficulty >= from {
            let [x, y] = [(); 2].map(|()| self.random.between(-scatter, scatter));
            let size = self.random.between(0.0, 1.0);
            let build = (30.0 + 90.0 * size, Some(18.0 + 16.0 * size));
            self.place(BodyKind::Planet, near + vec2(x, y), build, None);
        }
    }

    /// Adds a body, with whole numbers, which keep the map file easy to read and to edit.
    fn place(
        &mut self,
        kind: BodyKind,
        at: Vec2,
        (mass, radius): (f64, Option<f64>),
        orbit: Option<Orbit>,
    ) {
        // Adding zero turns −0 into 0.
        let position = vec2(libm::round(self.x + at.x), libm::round(at.y * self.side) + 0.0);
        let (mass, radius) = (libm::round(mass), radius.map(libm::round));
        self.bodies.push(Body { kind, position, mass, radius, orbit, spin: 0.0 });
    }
}
