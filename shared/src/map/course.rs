//! A checked map, with what flight needs from it worked out once.

use super::check::{self, MapError};
use super::{BodyKind, Map, Orbit};
use crate::time::EarthTime;
use crate::vector::{Vec2, greater};

/// A map that is safe to fly: no flight through it can panic or hold a NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    map: Map,
    masses: Vec<Mass>,
}

/// Anything that pulls on a ship or stops it: a body, or Earth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    /// What it is.
    pub landmark: Landmark,
    /// Where it rests, or the centre of its orbit.
    pub centre: Vec2,
    /// Its rail, if it moves.
    pub orbit: Option<Orbit>,
    /// With G = 1.
    pub mass: f64,
    /// Its surface or its horizon, whichever is further out, in px.
    pub radius: f64,
    /// The radius of its zone of influence, in px.
    pub zone: f64,
    /// The distance within which it refuels a ship, in px. Zero unless it is a star.
    pub refuels_within: f64,
}

/// What a [`Mass`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// Something to crash into.
    Body(BodyKind),
    /// The goal.
    Earth,
}

impl Mass {
    /// Where its centre is at `time`.
    pub fn position(&self, time: EarthTime) -> Vec2 {
        self.orbit.map_or(self.centre, |orbit| self.centre + orbit.offset(time))
    }

    /// The radius of the disc round `centre` that it never leaves.
    pub fn sweep(&self) -> f64 {
        self.radius + self.orbit.map_or(0.0, |orbit| orbit.radius)
    }
}

impl Course {
    /// Checks that `map` can be flown. It need not have an Earth.
    pub fn new(map: Map) -> Result<Self, MapError> {
        check::values(&map)?;
        let physics = map.physics;
        let mass = |landmark, centre, orbit, mass, radius: f64| Mass {
            landmark,
            centre,
            orbit,
            mass,
            radius: greater(radius, physics.schwarzschild_radius(mass)),
            zone: physics.zone_radius(mass),
            refuels_within: match landmark {
                Landmark::Body(BodyKind::Star) => radius * map.ship.star_reach,
                _ => 0.0,
            },
        };
        let bodies = map.bodies.iter().map(|body| {
            let radius = body.radius.unwrap_or(0.0);
            mass(Landmark::Body(body.kind), body.position, body.orbit, body.mass, radius)
        });
        let earth = map.earth.map(|e| mass(Landmark::Earth, e.position, None, e.mass, e.radius));
        let course = Self { masses: bodies.chain(earth).collect(), map };
        check::start(&course)?;
        Ok(course)
    }

    /// Checks that `map` can be raced: as [`Course::new`], and it must have an Earth.
    pub fn for_racing(map: Map) -> Result<Self, MapError> {
        let course = Self::new(map)?;
        check::goal(&course.map)?;
        Ok(course)
    }

    /// The map as it was given.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The map's bodies in order, and then Earth.
    pub fn masses(&self) -> &[Mass] {
        &self.masses
    }

    /// How far `position` is from Earth's surface. Zero if there is no Earth.
    pub fn distance_left(&self, position: Vec2) -> f64 {
        let gap = self.map.earth.map(|earth| (earth.position - position).length() - earth.radius);
        greater(gap.unwrap_or(0.0), 0.0)
    }

    /// The unit vector from `position` towards Earth. Zero if there is no Earth.
    pub fn homeward(&self, position: Vec2) -> Vec2 {
        self.map.earth.map_or(Vec2::ZERO, |earth| (earth.position - position).unit())
    }

    /// The unit vector from the start towards Earth.
    pub fn axis(&self) -> Vec2 {
        self.homeward(self.map.start.position)
    }
}
