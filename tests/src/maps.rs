//! Small maps, and flights through them.

use std::sync::Arc;

use latehome_formats::map::BuiltIn;
use latehome_server::hosting::Settings;
use latehome_shared::contest::{Spec, Venue};
use latehome_shared::flight::{Input, Ship, Sky};
use latehome_shared::map::{Body, BodyKind, Bounds, Course, Earth, Map, Start};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};

/// Empty space, with no trickle of fuel.
pub fn space(position: Vec2, velocity: Vec2) -> Map {
    let mut map = Map::empty("Test", Start { position, velocity });
    map.ship.trickle = 0.0;
    map
}

/// Empty space, in which a ship starts at proper speed 5 and must go `distance` px to touch Earth.
/// With c = 12, it coasts at 60/13 px a tick.
pub fn dash(distance: f64) -> Map {
    let earth = Earth { position: vec2(distance + 5012.5, 0.0), radius: 5000.0, mass: 0.0 };
    Map { earth: Some(earth), ..space(Vec2::ZERO, vec2(5.0, 0.0)) }
}

/// Empty space, with the bases 800 px apart. Sun starts between them, and Moon far away.
pub fn empty_arena() -> Map {
    let mut map = BuiltIn::called("citadel").unwrap().course().map().clone();
    (map.name, map.terrain, map.bodies, map.structures) =
        ("Field".to_owned(), vec![], vec![], vec![]);
    map.bounds = map.bounds.map(|it| Bounds { min: Vec2::ZERO, max: vec2(3000.0, 2000.0), ..it });
    let arena = map.arena.as_mut().unwrap();
    arena.bases = vec![vec2(600.0, 400.0), vec2(1400.0, 400.0)];
    arena.spawns = vec![vec2(950.0, 400.0), vec2(2800.0, 1800.0)];
    map
}

/// A resting body. A black hole ignores `radius`.
pub fn body(kind: BodyKind, position: Vec2, mass: f64, radius: f64) -> Body {
    Body {
        kind,
        position,
        mass,
        radius: Some(radius).filter(|_| kind != BodyKind::BlackHole),
        orbit: None,
        spin: 0.0,
    }
}

/// `map`, which must be sound.
pub fn course(map: Map) -> Arc<Course> {
    Arc::new(Course::new(map).unwrap())
}

/// A server that races `map` as soon as `pilots` are ready.
pub fn racing(map: Map, pilots: u16) -> Settings {
    let rules = Spec { venue: Venue::File, ..Spec::default() }.into();
    let defaults = Settings { rules, playlist: [Some(course(map))].into(), ..Settings::new(0) };
    Settings { quorum: Some(pilots), max_players: defaults.max_players.max(pilots), ..defaults }
}

/// A ship at ticks 0, 1, 2 and so on for ever, holding `input`.
pub fn flight(course: &Arc<Course>, input: Input) -> impl Iterator<Item = Ship> + use<> {
    let (course, mut ship, mut sky) =
        (course.clone(), Ship::at_start(course), Sky::at(course, Tick(0)));
    std::iter::repeat_with(move || {
        let before = ship;
        ship.step(input, &course, &sky);
        sky.advance(&course);
        before
    })
}
