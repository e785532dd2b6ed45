//! Whole races that between them use every part of the generator, the pilots and the physics.

use std::sync::Arc;

use latehome_shared::contest::local::{simulate, simulate_in};
use latehome_shared::craft::{Craft, Design};
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Direction, Input};
use latehome_shared::generator::{Difficulty, Length, Options, Preset, generate, generate_arena};
use latehome_shared::map::{
    Body, BodyKind, Course, Map, RulesVersion, Structure, Surface, Surfaces,
};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::random::{Digest, Random};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::terrain::Terrain;
use latehome_shared::vector::{Vec2, vec2};

/// How many races there are. `checksums.txt` has a line for each.
pub(crate) const RACES: u32 = 17;

/// A hash of race number `index`'s inputs, checksums and results.
pub(crate) fn checksum(index: u32) -> u64 {
    let short = Options { length: Length::Short, ..Options::default() };
    let voyage = Options { preset: Preset::Voyage, ..short };
    let hard = Options { difficulty: Difficulty::Hard, ..short };
    let replay = match index {
        0 => flown(generate(1, Options::default()), &[PilotKind::Forward, PilotKind::Rookie]),
        1 => flown(nearer_earth(generate(2, short)), &[PilotKind::Careful, PilotKind::Ace]),
        2 => flown(
            generate(3, Options { preset: Preset::Classic, ..short }),
            &[PilotKind::Forward, PilotKind::Rookie],
        ),
        3 => flailed(generate(4, hard), RulesVersion::V1, 16),
        4 => flailed(
            generate((1 << 53) - 1, Options { difficulty: Difficulty::Easy, ..short }),
            RulesVersion::V1,
            16,
        ),
        5 => brawl(Surface::Crash),
        6 => brawl(Surface::Bounce),
        7 => kept(include_bytes!("../fixtures/format-1.lhr")),
        8 => kept(include_bytes!("../fixtures/format-1-workshop.lhr")),
        9 => flailed(with_spin(generate(9, short)), RulesVersion::V1, 16),
        10 => flown(generate(20, voyage), &[PilotKind::Forward, PilotKind::Rookie]),
        11 => return every_kind_of_voyage(),
        12 => fought(0, Mode::Deathmatch { seconds: 25, teams: false }),
        13 => fought(1, Mode::Flag { seconds: 40 }),
        15 => among_structures(),
        16 => crashing_often(RulesVersion::V2),
        _ => return keys((0..18).map(|seed| generate_arena(seed, Length::ALL[seed as usize / 6]))),
    };
    replay.flight_hash()
}

/// A hash of the maps of enough voyages to have every shape, at every length and difficulty.
fn every_kind_of_voyage() -> u64 {
    keys((0..90u8).map(|seed| {
        let (length, difficulty) = (usize::from(seed % 3), usize::from(seed / 3 % 3));
        let (length, difficulty) = (Length::ALL[length], Difficulty::ALL[difficulty]);
        generate(seed.into(), Options { length, difficulty, preset: Preset::Voyage })
    }))
}

fn keys(maps: impl Iterator<Item = Map>) -> u64 {
    let key = |map| Fleet::standard(Arc::new(Course::for_racing(map).unwrap()), 1).key();
    maps.map(key).fold(Digest::default(), Digest::word).finish()
}

/// A match between pilots of every skill.
fn fought(seed: u64, mode: Mode) -> Replay {
    let course = Course::for_racing(generate_arena(seed, Length::Short)).unwrap().for_mode(mode);
    simulate(&Arc::new(course), &PilotKind::ALL.map(|kind| (kind.name().to_owned(), kind)))
}

fn kept(bytes: &[u8]) -> Replay {
    Replay::from_bytes(bytes)
        .ok()
        .filter(|replay| replay.verify().is_ok())
        .expect("it must verify for ever")
}

/// The searching pilots are slow under an emulator.
fn nearer_earth(mut map: Map) -> Map {
    map.bodies.retain(|body| body.position.x < 3000.0);
    map.earth.as_mut().unwrap().position.x = 4200.0;
    map
}

/// Makes the holes heavy enough to have an ergosphere that a ship can enter, and spins them.
fn with_spin(mut map: Map) -> Map {
    let holes = map.bodies.iter_mut().filter(|body| body.kind == BodyKind::BlackHole);
    for (hole, spin) in holes.zip([0.97, -1.0, 0.4].into_iter().cycle()) {
        (hole.mass, hole.spin) = (4000.0, spin);
    }
    map
}

/// A race under the first rules, by which the earliest checksums were stored.
fn flown(map: Map, kinds: &[PilotKind]) -> Replay {
    let field: Vec<_> = kinds.iter().map(|&kind| (kind.name().to_owned(), kind)).collect();
    simulate(&Arc::new(Course::for_racing(map).unwrap().under(RulesVersion::V1)), &field)
}

/// Armed rookies in crafts of several shapes, among rocks that pull.
fn brawl(surface: Surface) -> Replay {
    let mut map =
        nearer_earth(generate(6, Options { length: Length::Short, ..Options::default() }));
    let mut random = Random::new(8);
    let rock = |index: u8| {
        let centre = vec2(600.0 + 130.0 * f64::from(index), random.between(-500.0, 500.0));
        [0.0, 2.0, 4.0]
            .map(|angle| centre + Vec2::from_angle(angle + random.between(0.0, 1.5)) * 60.0)
            .into()
    };
    map.terrain = vec![Terrain {
        density: 0.03,
        softening: 10.0,
        colour: [9; 3],
        triangles: (0..20).map(rock).collect(),
    }];
    map.surfaces = Surfaces { terrain: surface, bodies: surface, ..Surfaces::default() };
    let crafts = [(1, 1), (30, 9), (40, 33)].map(|(width, height)| {
        let pixels = (0..width * height).map(|index| [255 * u8::from(index % 7 < 5); 4]).collect();
        Craft::new(Design { name: "Craft".to_owned(), density: 0.3, width, pixels }).unwrap()
    });
    let (course, ships) = (
        Course::for_racing(map).unwrap().with_options(true, true),
        Vec::from_iter(crafts.iter().map(Some).chain([None, None])),
    );
    let field = ["a", "b", "c", "d", "e"].map(|name| (name.to_owned(), PilotKind::Rookie));
    simulate_in(&Fleet::of(Arc::new(course), ships.into_iter(), false, 2), &field)
}

/// Armed rookies who meet a moon that is falling into a hole, a girder, a barricade and a net.
fn among_structures() -> Replay {
    let mut map =
        nearer_earth(generate(6, Options { length: Length::Short, ..Options::default() }));
    let at = |x: f64, y: f64| map.start.position + vec2(x, y);
    let Structure { points, triangles, .. } = Structure::net(at(260.0, -90.0), at(300.0, 90.0));
    let structures = vec![
        Structure::moon(at(140.0, 30.0), 72.0, vec2(0.5, 0.5)),
        Structure { pins: vec![0], ..Structure::new(points, triangles) },
        Structure::barricade(at(520.0, -200.0), at(500.0, 200.0)),
        Structure::net(at(760.0, -300.0), at(700.0, 300.0)),
    ];
    let (kind, position) = (BodyKind::BlackHole, at(330.0, 330.0));
    map.bodies.push(Body { kind, position, mass: 1200.0, radius: None, orbit: None, spin: 0.5 });
    (map.structures, map.weapons.enabled, map.weapons.truce, map.race.time_limit) =
        (structures, true, 0, 600);
    flown(map, &[PilotKind::Forward, PilotKind::Rookie, PilotKind::Rookie])
}

/// A race in which some ships are wrecked again and again in one place.
pub(crate) fn crashing_often(rules: RulesVersion) -> Replay {
    flailed(generate(7, Options { difficulty: Difficulty::Hard, ..Options::default() }), rules, 48)
}

/// Ships that press keys at random, and so boost, bounce, crash and respawn.
pub(crate) fn flailed(map: Map, rules: RulesVersion, ships: usize) -> Replay {
    let entrants: Vec<_> =
        (0..ships).map(|n| Entrant { name: n.to_string(), filler: false }).collect();
    let mut recording = Recording::new(Race::new(
        Arc::new(Course::for_racing(map).unwrap().under(rules)),
        entrants,
    ));
    let (mut random, mut inputs) = (Random::new(7), vec![Input::COAST; ships]);
    while !recording.race().is_over() {
        for input in &mut inputs {
            *input = input.held();
            if random.chance(0.05) {
                let boost = random.chance(0.3).then(|| Direction::ALL[random.below(4)]);
                let thrust = vec2(random.between(-0.6, 1.0), random.between(-1.0, 1.0));
                *input = Input::thrusting(thrust).with_boost(boost);
            }
        }
        recording.step(&inputs);
    }
    recording.finish()
}
