//! Seeded maps and ships, far wilder than anyone would draw, and crowded so that much happens at once.

use std::f64::consts::TAU;

use latehome_shared::flight::{Direction, Input, Rescue, Ship, Weapon};
use latehome_shared::map::{
    Body, BodyKind, Bounds, Course, Earth, Map, Orbit, Start, Surface, Surfaces, Walls,
};
use latehome_shared::random::Random;
use latehome_shared::terrain::Terrain;
use latehome_shared::vector::{Vec2, vec2};

/// Log-uniform from 10^`low` to 10^`high`.
fn size(random: &mut Random, low: f64, high: f64) -> f64 {
    libm::exp10(random.between(low, high))
}

/// Up to 10^`high` long, or now and then zero.
fn offset(random: &mut Random, low: f64, high: f64) -> Vec2 {
    let length = if random.chance(0.05) { 0.0 } else { size(random, low, high) };
    Vec2::from_angle(random.between(0.0, TAU)) * length
}

fn one_of<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

pub(crate) fn course(random: &mut Random) -> Course {
    loop {
        if let Ok(course) = Course::new(map(random)) {
            return course.with_options(false, random.chance(0.2));
        }
    }
}

fn map(random: &mut Random) -> Map {
    let start = Start { position: vec2(-4000.0, 0.0), velocity: Vec2::ZERO };
    let mut map = Map::empty("Wild", start);
    if random.chance(0.3) {
        map.physics.c = size(random, -1.0, 4.0);
        map.physics.floor = size(random, -9.0, 0.0);
        map.ship.radius = size(random, -3.0, 2.0);
        map.ship.dry_mass = size(random, -3.0, 4.0);
        map.ship.exhaust_speed = size(random, -3.0, 9.0);
        map.ship.burn_rate = size(random, -3.0, 9.0);
    }
    map.physics.influence = one_of(random, &[10.0, 10.0, 10.0, 0.0, 40.0, f64::INFINITY]);
    map.physics.fade = one_of(random, &[0.2, 0.2, 0.0, 1.0]);
    map.respawn.delay = 3;
    map.respawn.enabled = random.chance(0.1);
    map.bodies = (0..random.below(14)).map(|_| body(random, map.physics.c)).collect();
    map.earth = Some(Earth { position: offset(random, 2.0, 3.5), radius: 90.0, mass: 50.0 });
    let (corner, walls) = (vec2(4100.0, 700.0), one_of(random, &[Walls::Bounce, Walls::Lost]));
    map.bounds = random.chance(0.5).then(|| Bounds::new(-corner, corner, walls));
    let [terrain, bodies] = [(); 2].map(|()| one_of(random, &[Surface::Crash, Surface::Bounce]));
    map.surfaces = Surfaces { terrain, bodies, ..Surfaces::default() };
    map.terrain = (0..one_of(random, &[0, 0, 0, 0, 1, 2])).map(|_| rocks(random)).collect();
    map
}

fn body(random: &mut Random, c: f64) -> Body {
    let kind = one_of(random, &[BodyKind::Planet, BodyKind::Star, BodyKind::BlackHole]);
    let is_hole = kind == BodyKind::BlackHole;
    let (radius, pace) = (size(random, 0.0, 3.0), random.between(0.01, 0.999));
    let spin = random.between(-1.0, 1.0);
    Body {
        kind,
        position: offset(random, 2.0, 3.5),
        mass: if random.chance(0.1) { 0.0 } else { c * c * size(random, -2.0, 1.6) },
        radius: (!is_hole).then(|| size(random, -1.0, 2.0)),
        orbit: random.chance(0.4).then(|| Orbit {
            radius,
            period: 1.0 + TAU * radius / (pace * c),
            phase: 0.0,
        }),
        spin: if is_hole { one_of(random, &[0.0, 1.0, spin]) } else { 0.0 },
    }
}

/// The terrains are small, so that some ships are beyond their grid.
fn rocks(random: &mut Random) -> Terrain {
    let (middle, reach) = (offset(random, 1.0, 3.0), size(random, 1.0, 2.0));
    let rock = |index: u8| {
        let centre = middle + vec2(2.0 * reach * f64::from(index), 0.0);
        [0.0, 2.0, 4.0]
            .map(|angle| centre + Vec2::from_angle(angle + random.between(0.0, 1.5)) * reach)
            .into()
    };
    Terrain {
        density: 0.05,
        softening: 30.0,
        colour: [9; 3],
        triangles: (0..3).map(rock).collect(),
    }
}

/// Most ships start just beside a body or terrain, and the rest anywhere.
pub(crate) fn ship(random: &mut Random, course: &Course) -> Ship {
    let (map, mass) = (course.map(), one_of(random, course.masses()));
    let position = if random.chance(0.2) {
        offset(random, 2.0, 4.5)
    } else if !map.terrain.is_empty() && random.chance(0.4) {
        one_of(random, &map.terrain[0].triangles).corners()[0] + offset(random, 1.0, 2.0)
    } else {
        let way = offset(random, 0.0, 2.7);
        mass.position(Default::default()) + way + way.unit() * (mass.radius + map.ship.radius)
    };
    let fastest = if random.chance(0.1) { 13.0 } else { 0.5 };
    Ship {
        position,
        velocity: offset(random, -2.0, fastest) * map.physics.c,
        fuel: one_of(random, &[0.0, 0.01, 0.3, 1.0]) * map.ship.tank,
        ..Ship::at_start(course)
    }
}

pub(crate) fn input(random: &mut Random) -> Input {
    if random.chance(0.002) {
        return Input::asking(one_of(random, &[Rescue::Respawn, Rescue::GiveUp]));
    }
    Input::thrusting(if random.chance(0.5) { offset(random, -1.0, 0.5) } else { Vec2::ZERO })
        .with_boost(random.chance(0.05).then(|| one_of(random, &Direction::ALL)))
        .with_trigger(random.chance(0.2).then(|| one_of(random, &Weapon::ALL)))
}
