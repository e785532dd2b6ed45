//! A checked map, with what flight needs from it worked out once.

use std::sync::Arc;

use super::check::{self, MapError};
use super::orbits::Orbits;
use super::route::Route;
use super::{ArenaLayout, BodyKind, Map, Mesh, Orbit, RulesVersion, Surface, spin};
use crate::craft::{Build, Craft};
use crate::limits::ReadLimits;
use crate::mode::{FightRule, Mode};
use crate::terrain::{Ground, TooCostly};
use crate::time::EarthTime;
use crate::vector::{Vec2, bounding, greater, vec2};

/// A map that is safe to fly: no flight through it can panic or hold a NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    map: Map,
    rules_version: RulesVersion,
    limits: ReadLimits,
    mode: Mode,
    masses: Arc<[Mass]>,
    orbits: Arc<Orbits>,
    /// The terrain. It is slow to make, so courses that differ only in their rules or ship share it.
    ground: Option<Arc<Ground>>,
    meshes: Arc<[Arc<Mesh>]>,
    route: Option<Arc<Route>>,
    build: Build,
    /// The radius of the standard ship, even if this is a craft's course.
    standard_radius: f64,
}

/// What a map must be fit for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapUse {
    /// Flying about, which needs no Earth.
    Flying,
    /// A contest, which needs an Earth or an arena.
    Racing,
}

/// Anything that pulls on a ship or stops it: a body, or Earth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    /// Whether the mass is a body or Earth.
    pub landmark: Landmark,
    /// Where the mass rests, or the centre of its orbit.
    pub centre: Vec2,
    /// The circle that it follows, if it moves.
    pub orbit: Option<Orbit>,
    /// How heavy it is, with G = 1.
    pub mass: f64,
    /// The radius of its surface or its horizon, whichever is further out, in px.
    pub radius: f64,
    /// How hard it turns: a/M, from −1 to 1. Positive is from +x towards +y. Only a black hole has any.
    pub spin: f64,
    /// Its mass as a length, M/c², in px.
    pub gravitational_radius: f64,
    /// The radius of its zone of influence, in px.
    pub zone: f64,
    /// The distance within which it refuels a ship, in px. Zero unless it is a star.
    pub refuels_within: f64,
    /// Whether ships bounce off it.
    pub bounces: bool,
}

/// What a [`Mass`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// Something to crash into.
    Body(BodyKind),
    /// The goal.
    Earth,
}

impl MapError {
    /// Whether the map was refused only for the memory that it needs.
    pub fn is_over_a_limit(&self) -> bool {
        *self == TooCostly.into()
    }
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

fn orbits_of(masses: &[Mass]) -> Arc<Orbits> {
    Arc::new(Orbits::new(masses.iter().map(|mass| (mass.centre, mass.orbit))))
}

impl Course {
    /// Checks that `map` can be flown, within the usual limits.
    pub fn new(map: Map) -> Result<Self, MapError> {
        Self::checked(map, MapUse::Flying, ReadLimits::Usual)
    }

    /// Checks that `map` can be raced, within the usual limits.
    pub fn for_racing(map: Map) -> Result<Self, MapError> {
        Self::checked(map, MapUse::Racing, ReadLimits::Usual)
    }

    /// Checks that `map` is fit for `purpose`, within `limits`.
    pub fn checked(map: Map, purpose: MapUse, limits: ReadLimits) -> Result<Self, MapError> {
        check::values(&map)?;
        let physics = map.physics;
        let mass = |landmark, centre, orbit, mass, radius: f64, spin| Mass {
            landmark,
            centre,
            orbit,
            mass,
            radius: greater(
                radius,
                physics.schwarzschild_radius(mass) * (spin::horizon(spin) / 2.0),
            ),
            spin,
            gravitational_radius: physics.schwarzschild_radius(mass) / 2.0,
            zone: physics.zone_radius(mass),
            refuels_within: match landmark {
                Landmark::Body(BodyKind::Star) => radius * map.ship.star_reach,
                _ => 0.0,
            },
            bounces: map.surfaces.bodies == Surface::Bounce
                && matches!(landmark, Landmark::Body(BodyKind::Planet | BodyKind::Star)),
        };
        let bodies = map.bodies.iter().map(|body| {
            let radius = body.radius.unwrap_or(0.0);
            mass(Landmark::Body(body.kind), body.position, body.orbit, body.mass, radius, body.spin)
        });
        let earth =
            map.earth.map(|e| mass(Landmark::Earth, e.position, None, e.mass, e.radius, 0.0));
        let meshes = map.structures.iter().enumerate();
        let meshes = meshes.map(|(index, structure)| Mesh::new(index, structure).map(Arc::new));
        let meshes = meshes.collect::<Result<_, _>>()?;
        let ground =
            (!map.terrain.is_empty()).then(|| Ground::new(&map.terrain, limits)).transpose()?;
        let masses: Arc<[_]> = bodies.chain(earth).collect();
        let course = Self {
            rules_version: RulesVersion::LATEST,
            limits,
            mode: Mode::Race,
            orbits: orbits_of(&masses),
            masses,
            ground: ground.map(Arc::new),
            meshes,
            route: Route::of(&map).map(Arc::new),
            build: Build::standard(&map.ship),
            standard_radius: map.ship.radius,
            map,
        };
        check::start(&course)?;
        if purpose == MapUse::Racing {
            check::goal(&course.map)?;
        }
        Ok(course)
    }

    /// The limits that it was checked within, which hold for its fleets and its replays too.
    pub fn limits(&self) -> ReadLimits {
        self.limits
    }

    /// The same course under the rules of `version`, as a replay names them.
    #[must_use]
    pub fn under(self, version: RulesVersion) -> Self {
        Self { rules_version: version, ..self }
    }

    /// The version of the rules by which it is flown.
    pub fn rules_version(&self) -> RulesVersion {
        self.rules_version
    }

    /// The same course for `mode`, or for [the nearest that suits it](Mode::suited). Whatever the map
    /// says, wrecks return to a match, and attempts meet no structures, since they must not affect
    /// each other.
    #[must_use]
    pub fn for_mode(mut self, mode: Mode) -> Self {
        let (mode, map) = (mode.suited(self.map.arena.is_some()), &mut self.map);
        match mode.rulebook().fighting {
            FightRule::Optional => {}
            FightRule::Never => (map.contact.enabled, map.weapons.enabled) = (false, false),
            FightRule::Always => (map.contact.enabled, map.weapons.enabled) = (true, true),
        }
        map.respawn.enabled |= mode.is_match();
        if mode.has_attempts() {
            (map.structures, self.meshes) = Default::default();
        }
        Self { mode, ..self }
    }

    /// The course's bases and spawns, if it is flown for a match.
    pub fn arena(&self) -> Option<&ArenaLayout> {
        self.map.arena.as_ref().filter(|_| self.mode.is_match())
    }

    /// The mode that the course is flown for.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The same course as `craft` flies it. Its map's `ship` is then the craft's, so whatever can fly or
    /// draw the standard ship can do the same for this.
    #[must_use]
    pub fn for_craft(&self, craft: &Craft) -> Self {
        let mut course = self.clone();
        (course.map.ship, course.build) = craft.fit(&self.map.ship);
        course
    }

    /// The same course with contact and weapons turned on as asked. What its map turns on stays on.
    #[must_use]
    pub fn with_options(&self, contact: bool, weapons: bool) -> Self {
        let mut course = self.clone();
        course.map.contact.enabled |= contact;
        course.map.weapons.enabled |= weapons;
        course
    }

    /// The same course without its black holes.
    #[must_use]
    pub fn without_holes(&self) -> Self {
        self.without_holes_but(&[])
    }

    /// The same course with only the black holes whose indices in [`Course::masses`] are `kept`.
    #[must_use]
    pub fn without_holes_but(&self, kept: &[usize]) -> Self {
        let hole = Landmark::Body(BodyKind::BlackHole);
        let staying = (0..self.masses.len())
            .filter(|index| self.masses[*index].landmark != hole || kept.contains(index));
        let mut course = self.clone();
        course.map.bodies =
            staying.clone().filter_map(|index| self.map.bodies.get(index).copied()).collect();
        course.masses = staying.map(|index| self.masses[index]).collect();
        course.orbits = orbits_of(&course.masses);
        course
    }

    /// Its terrain, if it has any.
    pub fn ground(&self) -> Option<&Ground> {
        self.ground.as_deref()
    }

    /// Its structures, in the map's order.
    pub fn meshes(&self) -> &[Arc<Mesh>] {
        &self.meshes
    }

    /// The hull and the other properties of the ship that flies the course.
    pub fn build(&self) -> &Build {
        &self.build
    }

    pub(crate) fn standard_radius(&self) -> f64 {
        self.standard_radius
    }

    /// Whether ships can do anything to each other.
    pub fn is_fight(&self) -> bool {
        self.map.contact.enabled || self.map.weapons.enabled
    }

    /// The corners of its bounds, or of a box that has everything in it with `margin` to spare.
    pub fn extent(&self, margin: f64) -> (Vec2, Vec2) {
        let discs = self.masses.iter().map(|mass| (mass.centre, mass.sweep() + margin));
        let corners =
            self.ground.iter().flat_map(|ground| <[Vec2; 2]>::from(ground.outline().extent()));
        let points = corners.filter(|corner| corner.x.is_finite()).chain([self.map.start.position]);
        let points = points.chain(self.map.structures.iter().flat_map(|it| it.points.to_vec()));
        let discs = discs.chain(points.map(|point| (point, margin)));
        let everything = bounding(
            discs.flat_map(|(at, reach)| [at - vec2(reach, reach), at + vec2(reach, reach)]),
        );
        self.map.bounds.map_or(everything, |bounds| (bounds.min, bounds.max))
    }

    /// The course's map, with the changes that its mode, options and craft have made.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The map's bodies in order, and then Earth.
    pub fn masses(&self) -> &[Mass] {
        &self.masses
    }

    pub(crate) fn orbits(&self) -> &Orbits {
        &self.orbits
    }

    /// Whether a ship in open space could tell the two courses apart only by their masses, of which
    /// both have some.
    #[inline]
    pub(crate) fn has_rules_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.map, &other.map);
        (a.physics == b.physics && a.ship == b.ship && a.bounds == b.bounds)
            && [self, other].iter().all(|it| it.ground.is_none() && !it.masses.is_empty())
    }

    /// Whether the way home bends.
    pub fn has_route(&self) -> bool {
        self.route.is_some()
    }

    /// The point of its route that is `left` px from Earth's surface, if it has a route.
    pub fn route_point(&self, left: f64) -> Option<Vec2> {
        self.route.as_ref().map(|route| route.point(left))
    }

    /// How far `position` is from Earth's surface, along the route if there is one. Zero if there is
    /// no Earth.
    pub fn distance_left(&self, position: Vec2) -> f64 {
        if let Some(route) = &self.route {
            return greater(route.distance_left(position), 0.0);
        }
        let gap = self.map.earth.map(|earth| (earth.position - position).length() - earth.radius);
        greater(gap.unwrap_or(0.0), 0.0)
    }

    /// The unit vector from `position` towards Earth, or along the route if there is one. Zero if there
    /// is no Earth.
    pub fn homeward(&self, position: Vec2) -> Vec2 {
        if let Some(route) = &self.route {
            return route.homeward(position);
        }
        self.map.earth.map_or(Vec2::ZERO, |earth| (earth.position - position).unit())
    }

    /// The way home from the start, as a unit vector.
    pub fn axis(&self) -> Vec2 {
        self.homeward(self.map.start.position)
    }
}
