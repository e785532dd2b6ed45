//! Whole races that between them use every part of the generator, the pilots and the physics.

use std::sync::Arc;

use latehome_shared::codec;
use latehome_shared::flight::{Direction, Input};
use latehome_shared::generator::{Difficulty, Length, Options, Preset, generate};
use latehome_shared::map::{Course, Map};
use latehome_shared::pilot::{PilotKind, simulate};
use latehome_shared::race::{Entrant, Race};
use latehome_shared::random::{Digest, Random};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::vector::vec2;

/// How many races there are. `checksums.txt` has a line for each.
pub(crate) const RACES: u32 = 6;

/// A hash of race number `index`'s inputs, checksums and results.
pub(crate) fn checksum(index: u32) -> u64 {
    let short = Options { length: Length::Short, ..Options::default() };
    let replay = match index {
        0 => flown(generate(1, Options::default()), &[PilotKind::Forward, PilotKind::Rookie]),
        1 => flown(nearer_earth(generate(2, short)), &[PilotKind::Careful, PilotKind::Ace]),
        2 => flown(
            generate(3, Options { preset: Preset::Classic, ..short }),
            &[PilotKind::Forward, PilotKind::Rookie],
        ),
        3 => flailed(generate(4, Options { difficulty: Difficulty::Hard, ..short }), 16),
        4 => {
            flailed(generate((1 << 53) - 1, Options { difficulty: Difficulty::Easy, ..short }), 16)
        }
        _ => {
            let kept = Replay::from_bytes(include_bytes!("../fixtures/format-1.lhr")).unwrap();
            kept.verify().unwrap();
            kept
        }
    };
    Digest::default()
        .bytes(&codec::encode(&(replay.inputs, replay.checksums, replay.results)))
        .finish()
}

/// The searching pilots are slow under an emulator.
fn nearer_earth(mut map: Map) -> Map {
    map.bodies.retain(|body| body.position.x < 3000.0);
    map.earth.as_mut().unwrap().position.x = 4200.0;
    map
}

fn flown(map: Map, kinds: &[PilotKind]) -> Replay {
    let field: Vec<_> = kinds.iter().map(|&kind| (kind.name().to_owned(), kind)).collect();
    simulate(&Arc::new(Course::for_racing(map).unwrap()), &field)
}

/// Ships that press keys at random, and so boost, bounce, crash and respawn.
pub(crate) fn flailed(map: Map, ships: usize) -> Replay {
    let entrants: Vec<_> =
        (0..ships).map(|n| Entrant { name: n.to_string(), filler: false }).collect();
    let mut recording =
        Recording::new(Race::new(Arc::new(Course::for_racing(map).unwrap()), entrants));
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
