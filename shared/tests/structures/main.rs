//! Structures, against values from theory.

mod collisions;
mod constraints;
mod piles;

use std::sync::Arc;

use latehome_shared::fleet::Entrant;
use latehome_shared::flight::Input;
use latehome_shared::map::{Body, BodyKind, Course, Map, Start, Structure};
use latehome_shared::race::Race;
use latehome_shared::structure::{LiveStructure, Particle};
use latehome_shared::vector::{Vec2, greater, vec2};

/// Empty space with `structures` in it, and a ship that is far from them.
fn space(structures: impl IntoIterator<Item = Structure>) -> Map {
    let start = Start { position: vec2(0.0, -50_000.0), velocity: Vec2::ZERO };
    Map { structures: Vec::from_iter(structures), ..Map::empty("Test", start) }
}

/// The same where light is so fast that Newton's laws hold.
fn newtonian(structures: impl IntoIterator<Item = Structure>) -> Map {
    let mut map = space(structures);
    map.physics.c = 1e6;
    map
}

/// The same with an even pull of `g` px a tick a tick, downwards, from a planet far below.
fn under_gravity(g: f64, structures: impl IntoIterator<Item = Structure>) -> Map {
    const FAR: f64 = 1e6;
    Map { bodies: vec![planet(vec2(0.0, FAR), g * FAR * FAR, 10.0)], ..newtonian(structures) }
}

fn planet(position: Vec2, mass: f64, radius: f64) -> Body {
    Body { kind: BodyKind::Planet, position, mass, radius: Some(radius), orbit: None, spin: 0.0 }
}

fn hole(position: Vec2, mass: f64) -> Body {
    Body { kind: BodyKind::BlackHole, radius: None, ..planet(position, mass, 0.0) }
}

fn triangle(corners: [[f64; 2]; 3]) -> Structure {
    Structure::new(corners.map(|[x, y]| vec2(x, y)), [[0, 1, 2]])
}

/// A rigid, free truss from `from` to `to`.
fn girder(from: Vec2, to: Vec2) -> Structure {
    let Structure { points, triangles, .. } = Structure::net(from, to);
    Structure::new(points, triangles)
}

fn race(map: Map) -> Race {
    let entrant = Entrant { name: "Al".to_owned(), filler: false };
    Race::new(Arc::new(Course::new(map).unwrap()), [entrant])
}

/// The race after each of its first `ticks`, with the ship coasting.
fn ticks(map: Map, ticks: usize) -> impl Iterator<Item = Race> {
    let mut race = race(map);
    (0..ticks).map(move |_| {
        race.step(&[Input::COAST]);
        race.clone()
    })
}

fn first(race: &Race) -> &LiveStructure {
    race.structures().iter().next().unwrap()
}

fn particles(race: &Race) -> impl Iterator<Item = &Particle> {
    race.structures().iter().flat_map(LiveStructure::particles)
}

/// The ship and every particle.
fn masses(race: &Race) -> impl Iterator<Item = Particle> {
    let ship = race.ships()[0];
    let mass = ship.mass(race.course());
    particles(race).copied().chain([Particle {
        position: ship.position,
        velocity: ship.velocity,
        mass,
    }])
}

fn momentum(race: &Race) -> Vec2 {
    masses(race).fold(Vec2::ZERO, |sum, it| sum + it.velocity * it.mass)
}

/// Newton's kinetic energy, and what stretched and squeezed edges could give back.
fn energy(race: &Race) -> f64 {
    let kinetic = masses(race).map(|it| it.mass * it.velocity.length_squared() / 2.0);
    let soft = race.structures().iter().filter(|it| it.mesh().structure().strength.is_finite());
    let stored = soft.flat_map(|it| {
        it.edges().map(|edge| it.mesh().structure().strength * it.strain(edge).abs() * edge.length)
    });
    kinetic.chain(stored).sum()
}

fn worst_strain(race: &Race) -> f64 {
    let strains =
        race.structures().iter().flat_map(|it| it.edges().map(|edge| it.strain(edge).abs()));
    strains.fold(0.0, greater)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= expected.abs() * share, "{found} is not {expected}");
}
