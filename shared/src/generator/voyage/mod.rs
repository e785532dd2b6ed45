//! Voyages: courses that bend round spinning holes, between banks. `docs/courses.md` describes them.
//!
//! A seed names the same voyage for ever, so every number in this folder is fixed.

mod banks;
mod shape;
mod sights;

use super::names::name_and_colour;
use super::{Length, Options, rounded};
use crate::map::{Earth, Map, Start, Surface};
use crate::random::Random;
use crate::terrain::Terrain;
use crate::time::TICKS_PER_SECOND;
use crate::vector::Vec2;
use shape::Shape;

/// From one bend to the next, in px, give or take a tenth.
const LEG_LENGTH: f64 = 2900.0;
/// The speed at the start, in px a tick. A respawn is never slower.
const START_SPEED: f64 = 4.0;
/// Earth closes the gap between the ends of the banks, so it can't be missed.
const EARTH_RADIUS: f64 = banks::HALF_WIDTH + 40.0;

/// The voyage that belongs to `seed`. Its name is the same at every length and difficulty.
pub(super) fn generate(seed: u64, options: Options) -> Map {
    let mut random = Random::new(seed);
    let shape = Shape::ALL[random.below(Shape::ALL.len())];
    let (name, colour) = name_and_colour(shape.word(), &[], &mut random);

    let legs = match options.length {
        Length::Short => 4,
        Length::Normal => 6,
        Length::Long => 8,
    };
    let mut line = shape.line(legs, LEG_LENGTH, &mut random);
    let bodies = sights::along(&line, options.difficulty, &mut random);
    // Earth stands back from the last leg's bodies.
    let beyond = (line[legs] - line[legs - 1]).unit() * (EARTH_RADIUS / 2.0);
    line[legs] = rounded(line[legs] + beyond);
    let triangles = banks::around(&line, &mut random).into();

    let start = Start { position: Vec2::ZERO, velocity: line[1].unit() * START_SPEED };
    let mut map = Map {
        seed: Some(seed),
        route: line[1..legs].to_vec(),
        earth: Some(Earth { position: line[legs], radius: EARTH_RADIUS, mass: 0.0 }),
        bodies,
        terrain: vec![Terrain { density: 0.0, softening: 10.0, colour, triangles }],
        ..Map::empty(name, start)
    };
    // Time enough to get there at half the starting speed, and a minute over.
    let crawl = legs as f64 * LEG_LENGTH / (START_SPEED / 2.0);
    map.race.time_limit = crawl as u32 + 60 * TICKS_PER_SECOND;
    set_rules(&mut map);
    map
}

fn set_rules(map: &mut Map) {
    // A bank forgives a missed bend, but takes most of the speed with which it is hit.
    (map.surfaces.terrain, map.surfaces.restitution) = (Surface::Bounce, 0.4);
    map.respawn.least_speed = START_SPEED;

    // A tank lasts longer and gives more than the standard one. Without any, the trickle still gives a
    // third of full thrust, so running low means cruising, and a pilot can always steer.
    map.ship.exhaust_speed = 9.0;
    map.ship.burn_rate = 0.33;
    (map.ship.trickle, map.ship.reserve) = (0.11, 15.0);
    map.ship.star_refuel = 1.2;

    // No gun fires until the first sling and star are behind, nor at a ship that has just come back.
    // By then the fuel that a kill takes is worth more than the kill.
    map.weapons.truce = 8 * TICKS_PER_SECOND as u16;
}
