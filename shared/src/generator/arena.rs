//! Arenas: heavy rocks, black holes, nets and barricades in a walled field. Half a turn about the centre leaves one as it
//! was, which makes it fair to both sides and keeps the way that its holes spin.
//!
//! A seed names the same arena for ever, so every number here is fixed.

use std::f64::consts::{PI, TAU};

use super::names::name_and_colour;
use super::{Length, rounded};
use crate::map::{
    ArenaLayout, Body, BodyKind, Bounds, FlagRules, Gun, Map, Orbit, Start, Structure, Surface,
    Walls,
};
use crate::random::Random;
use crate::terrain::{Terrain, Triangle};
use crate::time::TICKS_PER_SECOND;
use crate::vector::{Vec2, vec2};

/// From the centre to a corner, in px, at the normal length.
const HALF_SIZE: Vec2 = vec2(1500.0, 900.0);
/// From a base to the wall behind it, and the room that it has to itself, in px.
const BASE_INSET: f64 = 270.0;
const BASE_ROOM: f64 = 130.0;
/// The least gap between a rock and anything else, in px.
const PASSAGE: f64 = 150.0;
/// The room that a hole has to itself, in px. A ship's engine can't hold it up in most of that.
const HOLE_ROOM: f64 = 260.0;
/// Spawns to a side, the least gap between one and anything else, and between one and a hole, in px.
const SPAWNS: usize = 4;
const SPAWN_GAP: f64 = 90.0;
const SPAWN_TO_HOLE: f64 = 620.0;
/// The density of rock, at which a rock's pull at its surface is about two thirds of a ship's thrust.
const DENSITY: f64 = 0.022;
const SOFTENING: f64 = 30.0;
const ROCK_CORNERS: u32 = 22;
/// From a base to the barricade that covers it, and half the length of that and of a net, in px.
const COVER_GAP: f64 = 230.0;
const BARRICADE_REACH: f64 = 85.0;
const NET_REACH: f64 = 120.0;
/// An arena never has these colours, since such rock would hide one team's ships.
const TEAM_COLOURS: [&str; 4] = ["Amber", "Cobalt", "Copper", "Frozen"];
/// How many random places are tried for each kind of thing.
const TRIES: usize = 400;

/// What an arena is built round, and named after. Seeds take them in turn.
#[derive(Clone, Copy)]
enum Heart {
    /// One spinning hole.
    Well,
    /// Two holes that circle each other.
    Mill,
    /// A great rock, with a hole on each flank.
    Keep,
}

/// Half of an arena, as it is laid out. The other half is the same, turned.
struct Half {
    random: Random,
    size: Vec2,
    /// The centre and radius of each disc that is spoken for.
    taken: Vec<(Vec2, f64)>,
    triangles: Vec<[Vec2; 3]>,
}

/// The arena that belongs to `seed`. A longer `length` gives a larger one, with more rocks.
pub fn generate_arena(seed: u64, length: Length) -> Map {
    let mut random = Random::new(seed);
    let (heart, word) =
        [(Heart::Well, "Well"), (Heart::Mill, "Mill"), (Heart::Keep, "Keep")][(seed % 3) as usize];
    let (name, colour) = name_and_colour(word, &TEAM_COLOURS, &mut random);
    let (scale, rocks) = match length {
        Length::Short => (0.85, 3),
        Length::Normal => (1.0, 4),
        Length::Long => (1.4, 8),
    };
    let size = HALF_SIZE * scale;
    let base = rounded(vec2(BASE_INSET - size.x, random.between(-0.5, 0.5) * size.y));
    let mut half = Half { random, size, taken: vec![(base, BASE_ROOM)], triangles: Vec::new() };
    let bodies = half.add_heart(heart);
    let barricade = half.barricade(base);
    half.add_rocks(rocks);
    let structures = [barricade].into_iter().chain(half.net());
    let spawns = half.spawns(base, &bodies);

    let turned = half.triangles.iter().map(|corners| corners.map(|corner| -corner));
    let triangles = half.triangles.iter().copied().chain(turned).map(Triangle::from).collect();
    let mut map = Map {
        seed: Some(seed),
        arena: Some(ArenaLayout {
            bases: vec![base, -base],
            spawns: spawns.iter().flat_map(|&spawn| [spawn, -spawn]).collect(),
            flag: FlagRules::default(),
        }),
        bounds: Some(Bounds::new(-size, size, Walls::Bounce)),
        bodies,
        structures: structures.flat_map(|each| [each.mapped(|point| -point), each]).collect(),
        terrain: vec![Terrain { density: DENSITY, softening: SOFTENING, colour, triangles }],
        ..Map::empty(name, Start { position: base, velocity: Vec2::ZERO })
    };
    set_rules(&mut map);
    map
}

impl Half {
    /// Lays out the `heart`, and gives the holes of both halves.
    fn add_heart(&mut self, heart: Heart) -> Vec<Body> {
        let spin = 0.9 * self.random.sign();
        let (kind, radius) = (BodyKind::BlackHole, None);
        let hole = |position, mass, orbit, spin| Body { kind, position, mass, radius, orbit, spin };
        match heart {
            Heart::Well => {
                self.taken.push((Vec2::ZERO, HOLE_ROOM));
                vec![hole(Vec2::ZERO, 4200.0, None, spin)]
            }
            Heart::Mill => {
                let (radius, period) = (170.0, 700.0 * self.random.sign());
                self.taken.push((Vec2::ZERO, radius + HOLE_ROOM / 2.0));
                let orbit = |phase| Some(Orbit { radius, period, phase });
                [0.0, PI].map(|phase| hole(Vec2::ZERO, 1600.0, orbit(phase), 0.0)).into()
            }
            Heart::Keep => {
                let flank = rounded(vec2(self.random.between(-250.0, 250.0), 0.7 * self.size.y));
                self.taken.extend([(Vec2::ZERO, 240.0), (flank, 0.6 * HOLE_ROOM)]);
                // Its outline has only waves that repeat in half a turn, so half of it is enough.
                let outline = self.outline(Vec2::ZERO, 210.0, [2.0, 4.0, 6.0]);
                self.triangles.extend(outline.take(ROCK_CORNERS as usize / 2));
                [flank, -flank].map(|position| hole(position, 2200.0, None, spin)).into()
            }
        }
    }

    /// Adds up to `count` rocks. Later tries are smaller, to fit in what room is left.
    fn add_rocks(&mut self, count: usize) {
        let mut added = 0;
        for attempt in 0..TRIES {
            let largest = 190.0 - 100.0 * attempt as f64 / TRIES as f64;
            let radius = self.random.between(0.6, 1.0) * largest;
            let centre = self.somewhere(radius + PASSAGE / 2.0);
            if added < count
                && self.is_free(centre, radius + PASSAGE)
                && centre.length() > radius + PASSAGE
            {
                let outline = self.outline(centre, radius, [2.0, 3.0, 5.0]);
                self.triangles.extend(outline);
                self.taken.push((centre, radius));
                added += 1;
            }
        }
    }

    /// A fan of triangles round `centre`, out to a circle that has these numbers of `waves` in it.
    fn outline(
        &mut self,
        centre: Vec2,
        radius: f64,
        waves: [f64; 3],
    ) -> impl Iterator<Item = [Vec2; 3]> + use<> {
        let waves = waves.map(|count| {
            (count, self.random.between(0.1, 0.45) / count, self.random.between(0.0, TAU))
        });
        let corner = move |number: u32| {
            let angle = TAU * f64::from(number % ROCK_CORNERS) / f64::from(ROCK_CORNERS);
            let swell: f64 = waves
                .iter()
                .map(|(count, height, phase)| height * libm::sin(count * angle + phase))
                .sum();
            rounded(centre + Vec2::from_angle(angle) * (radius * (0.9 + swell)))
        };
        (0..ROCK_CORNERS).map(move |number| [centre, corner(number), corner(number + 1)])
    }

    /// A wall across the straight way into `base`.
    fn barricade(&mut self, base: Vec2) -> Structure {
        let middle = base - base.unit() * COVER_GAP;
        let along = base.unit().perpendicular() * BARRICADE_REACH;
        self.taken.push((middle, BARRICADE_REACH));
        Structure::barricade(rounded(middle - along), rounded(middle + along))
    }

    /// A net, if there is room for one.
    fn net(&mut self) -> Option<Structure> {
        let room = NET_REACH + PASSAGE / 2.0;
        let middle = (0..TRIES).find_map(|_| {
            Some(self.somewhere(room))
                .filter(|&middle| self.is_free(middle, room) && middle.length() > room)
        })?;
        let along = Vec2::from_angle(self.random.between(0.0, PI)) * NET_REACH;
        self.taken.push((middle, NET_REACH));
        Some(Structure::net(rounded(middle - along), rounded(middle + along)))
    }

    /// Spawns on the side of `base`, well apart and well away from `holes`.
    fn spawns(&mut self, base: Vec2, holes: &[Body]) -> Vec<Vec2> {
        let mut spawns = vec![rounded(base + base.unit() * BASE_ROOM)];
        for _ in 0..TRIES {
            let spawn = self.somewhere(SPAWN_GAP);
            let is_own_side = spawn.dot(base.unit()) > base.length() / 4.0;
            if spawns.len() < SPAWNS
                && is_own_side
                && self.is_free(spawn, SPAWN_GAP)
                && holes.iter().all(|hole| (spawn - hole.position).length() > SPAWN_TO_HOLE)
                && spawns.iter().all(|&other| (spawn - other).length() > 4.0 * SPAWN_GAP)
            {
                spawns.push(spawn);
            }
        }
        spawns
    }

    /// A point that is at least `margin` inside the walls.
    fn somewhere(&mut self, margin: f64) -> Vec2 {
        let Vec2 { x, y } = self.size - vec2(margin, margin);
        rounded(vec2(self.random.between(-x, x), self.random.between(-y, y)))
    }

    /// Whether a disc is clear of all that is taken, in both halves.
    fn is_free(&self, centre: Vec2, radius: f64) -> bool {
        let discs = self.taken.iter().flat_map(|&(at, size)| [(at, size), (-at, size)]);
        discs.into_iter().all(|(at, size)| (centre - at).length() > radius + size)
    }
}

fn set_rules(map: &mut Map) {
    // Only holes and enemies kill.
    (map.surfaces.terrain, map.surfaces.bodies) = (Surface::Bounce, Surface::Bounce);
    map.surfaces.restitution = 0.6;
    map.respawn.delay = 3 * TICKS_PER_SECOND;
    map.contact.turning = 0.02;

    // The engine is five times a racer's, and the trickle keeps up with it. Guns and boosts drain the tank.
    let ship = &mut map.ship;
    (ship.exhaust_speed, ship.burn_rate, ship.boost) = (11.0, 1.5, 1.5);
    (ship.trickle, ship.reserve) = (1.6, ship.tank);

    // A slug is slow enough to bend round a rock, and heavy enough to knock a ship into a hole.
    let weapons = &mut map.weapons;
    weapons.beam = Gun { fuel: 0.9, shove: 10.0, damage: 0.036, ..weapons.beam };
    weapons.driver = Gun {
        reload: 55,
        fuel: 18.0,
        speed: 10.0,
        recoil: 60.0,
        shove: 420.0,
        damage: 0.48,
        ..weapons.driver
    };
}
