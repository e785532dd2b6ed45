//! Ships that are stepped together get the bits that they would get alone.

use latehome_shared::codec::encode;
use latehome_shared::flight::{Hazard, Input, InstructionSet, Ship, Sky, Status};
use latehome_shared::map::{BodyKind, Course};
use latehome_shared::random::Random;
use latehome_shared::time::Tick;

use crate::wild;

/// How many maps are flown: fewer where the test is unoptimised or emulated.
const MAPS: u64 = if cfg!(any(debug_assertions, target_arch = "aarch64")) { 150 } else { 600 };
const TICKS: u32 = 30;

/// Flies up to 40 ships on the wild map of `seed`, checks every tick, and gives them as they end.
fn fly_both_ways(seed: u64) -> Vec<Ship> {
    let random = &mut Random::new(seed);
    let course = wild::course(random);
    let mut ships = Vec::from_iter((0..random.below(41)).map(|_| wild::ship(random, &course)));
    let mut sky = Sky::at(&course, Tick(0));
    for _ in 0..TICKS {
        let is_idle = random.chance(0.2);
        let inputs = ships.iter().map(|_| if is_idle { Input::COAST } else { wild::input(random) });
        let inputs = Vec::from_iter(inputs);
        ships = step_both_ways(&ships, &inputs, &course, &sky, seed);
        sky.advance(&course);
    }
    ships
}

fn step_both_ways(
    before: &[Ship],
    inputs: &[Input],
    course: &Course,
    sky: &Sky,
    seed: u64,
) -> Vec<Ship> {
    let mut alone = before.to_vec();
    for (ship, &input) in alone.iter_mut().zip(inputs) {
        ship.step(input, course, sky);
        let size = ship.position.length() + ship.velocity.length() + ship.fuel + ship.clock.0;
        assert!(size.is_finite(), "seed {seed}, tick {}: {ship:?}", sky.tick());
    }
    for (name, set) in InstructionSet::all() {
        let mut together = before.to_vec();
        set.step(together.iter_mut().zip(inputs.iter().copied()), course, sky);
        for (together, alone) in together.iter().zip(&alone) {
            // The ships are compared as bytes, since 0 == −0.
            assert!(
                encode(together) == encode(alone),
                "seed {seed}, tick {}:\n{name} gives {together:?}\nalone it is {alone:?}",
                sky.tick()
            );
        }
    }
    alone
}

#[test]
fn every_instruction_set_gives_the_bits_of_a_lone_ship_on_wild_maps() {
    let ends = Vec::from_iter((0..MAPS).flat_map(fly_both_ways).map(|ship| ship.status));

    let is_common =
        |is_it: &dyn Fn(&Status) -> bool| ends.iter().filter(|end| is_it(end)).count() >= 10;
    assert!(
        is_common(&|end| *end == Status::Flying)
            && is_common(&|end| matches!(end, Status::Home(_)))
    );
    let bodies = [BodyKind::Planet, BodyKind::Star, BodyKind::BlackHole].map(Hazard::Body);
    for hazard in bodies.into_iter().chain([Hazard::Terrain, Hazard::Space]) {
        let is_its_wreck =
            |end: &Status| matches!(*end, Status::Wrecked { by, .. } if by == hazard);
        assert!(is_common(&is_its_wreck), "the maps are too tame to test {hazard:?}");
    }
}
