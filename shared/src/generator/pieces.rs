//! The set pieces. Each keeps within its own span of the course and leaves a way through, so any
//! running order gives a course with no overlap and an open corridor.

use std::f64::consts::{PI, TAU};

use super::Difficulty;
use crate::map::{Body, BodyKind, Orbit};
use crate::random::Random;
use crate::vector::{Vec2, vec2};

pub(super) fn knob(name: &str, default: f64) -> f64 { std::env::var(name).map_or(default, |v| v.parse().unwrap()) }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// A black hole on a fast rail, to one side.
    Sling,
    /// A lone, heavy hole in the middle, with a planet guarding each outside line.
    Giant,
    /// Two stars circling each other: the richest fuel stop, for those who time it.
    Binary,
    /// One star, off the straight line.
    Depot,
    /// Planets to weave through.
    Slalom,
    /// A fence of planets from wall to wall.
    Belt,
    /// A long way with no fuel.
    Desert,
}

impl Piece {
    /// How much of the course it takes, in px.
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

/// Pieces that fill most of `room`.
pub(super) fn running_order(random: &mut Random, mut room: f64) -> Vec<Piece> {
    use Piece::*;
    let mut order = Vec::new();
    let (mut wells, mut others) = (Vec::new(), Vec::new());
    loop {
        let (deck, full): (_, &[Piece]) = if order.len() % 2 == 0 {
            (&mut wells, &[Sling, Sling, Sling, Giant])
        } else {
            (&mut others, &[Binary, Depot, Slalom, Belt, Belt, Desert])
        };
        if deck.is_empty() {
            deck.extend(full);
            random.shuffle(deck);
        }
        let Some(piece) = deck.pop().filter(|piece: &Piece| piece.span() <= room) else { return order };
        room -= piece.span();
        order.push(piece);
    }
}

/// The course as it is being laid out.
pub(super) struct Stage {
    random: Random,
    difficulty: Difficulty,
    /// The middle of the piece being set.
    x: f64,
    /// 1 or −1: which way up that piece is.
    side: f64,
    bodies: Vec<Body>,
}

impl Stage {
    pub(super) fn new(mut random: Random, difficulty: Difficulty, x: f64) -> Self {
        Self { side: random.sign(), random, difficulty, x, bodies: Vec::new() }
    }

    pub(super) fn into_bodies(self) -> Vec<Body> {
        self.bodies
    }

    /// Lays out `piece` next, with `gap` px of space shared between its ends.
    pub(super) fn set(&mut self, piece: Piece, gap: f64) {
        let half = (piece.span() + gap) / 2.0;
        self.x += half;
        match piece {
            Piece::Sling => {
                self.side = -self.side;
                let mass = self.random.between(1000.0, 1600.0) * knob("HM", 1.0);
                let y = self.random.between(0.0, knob("SY", 200.0));
                let orbit = self.rail(120.0, 200.0);
                self.place(BodyKind::BlackHole, vec2(0.0, y), mass, None, Some(orbit));
            }
            Piece::Giant => {
                let mass = self.random.between(1900.0, 2300.0) * knob("GM", 1.0);
                let orbit = self.rail(120.0, 160.0);
                self.place(BodyKind::BlackHole, vec2(0.0, 0.0), mass, None, Some(orbit));
                self.planet(vec2(-550.0, 420.0), 60.0);
                self.planet(vec2(550.0, -420.0), 60.0);
            }
            Piece::Binary => {
                let orbit = self.rail(150.0, 200.0);
                let at = vec2(0.0, self.random.between(-120.0, 120.0));
                self.star(at, Some(orbit));
                self.star(at, Some(Orbit { phase: orbit.phase + PI, ..orbit }));
            }
            Piece::Depot => {
                let y = self.random.between(150.0, 350.0);
                self.star(vec2(0.0, -y), None);
                self.planet(vec2(0.0, 200.0), 100.0);
            }
            Piece::Slalom => {
                for (x, y) in [(-600.0, 1.0), (-300.0, -1.0), (0.0, 1.0), (300.0, -1.0), (600.0, 1.0)] {
                    let out = self.random.between(60.0, 420.0);
                    self.planet(vec2(x, y * out), 40.0);
                }
            }
            Piece::Belt => {
                let n = knob("BELT", 5.0);
                for i in 0..n as i32 {
                    let y = -600.0 + (f64::from(i) + 0.5) * 1200.0 / n;
                    self.planet(vec2(y * 0.25, y), 30.0);
                }
            }
            Piece::Desert => {
                self.planet(vec2(-500.0, 0.0), 300.0);
                self.planet(vec2(500.0, 0.0), 300.0);
            }
        }
        let _ = self.difficulty;
        self.x += half;
    }

    fn rail(&mut self, least: f64, most: f64) -> Orbit {
        let radius = libm::round(self.random.between(least, most));
        let period = libm::round(TAU * radius / knob("V", 4.0)) * self.random.sign();
        Orbit { radius, period, phase: self.random.between(0.0, TAU) }
    }

    fn planet(&mut self, near: Vec2, scatter: f64) {
        let offset = vec2(self.random.between(-1.0, 1.0), self.random.between(-1.0, 1.0)) * scatter;
        let size = self.random.between(0.0, 1.0);
        self.place(BodyKind::Planet, near + offset, (40.0 + 120.0 * size) * knob("PM", 1.0), Some((18.0 + 16.0 * size) * knob("PR", 1.0)), None);
    }

    fn star(&mut self, at: Vec2, orbit: Option<Orbit>) {
        let size = self.random.between(0.0, 1.0);
        self.place(BodyKind::Star, at, 350.0 + 300.0 * size, Some(26.0 + 14.0 * size), orbit);
    }

    /// Whole numbers keep the map file easy to read and edit.
    fn place(&mut self, kind: BodyKind, at: Vec2, mass: f64, radius: Option<f64>, orbit: Option<Orbit>) {
        let position = vec2(libm::round(self.x + at.x), libm::round(at.y * self.side));
        let (mass, radius) = (libm::round(mass), radius.map(libm::round));
        self.bodies.push(Body { kind, position, mass, radius, orbit });
    }
}
