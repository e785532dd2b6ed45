//! Ships that are stepped together get the bits that they would get alone.

use latehome_shared::codec::encode;
use latehome_shared::flight::{Hazard, Input, Ship, Sky, Status};
use latehome_shared::lanes::InstructionSet;
use latehome_shared::map::{BodyKind, Course, Map};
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

/// Courses with the rules of a wild one, and bodies of their own. A few keep their own rules too.
fn kindred_courses(random: &mut Random) -> Vec<Course> {
    let rules = wild::course(random).map().clone();
    let courses = (0..random.below(20)).filter_map(|_| {
        let own = wild::course(random);
        if random.chance(0.1) {
            return Some(own);
        }
        let bodies = own.map().bodies.clone();
        Course::new(Map { bodies, terrain: Vec::new(), ..rules.clone() }).ok()
    });
    courses.collect()
}

#[test]
fn ships_on_courses_of_their_own_get_the_bits_that_they_would_alone() {
    for seed in 0..MAPS / 3 {
        let random = &mut Random::new(seed);
        let courses = kindred_courses(random);
        let mut alone = Vec::from_iter(courses.iter().map(|course| wild::ship(random, course)));
        for tick in 0..TICKS {
            let each = (tick..)
                .zip(&courses)
                .map(|(tick, course)| (wild::input(random), course, Sky::at(course, Tick(tick))));
            let (each, before) = (Vec::from_iter(each), alone.clone());
            for (ship, (input, course, sky)) in alone.iter_mut().zip(&each) {
                ship.step(*input, course, sky);
            }
            for (name, set) in InstructionSet::all() {
                let mut together = before.clone();
                let flights = together.iter_mut().zip(&each);
                set.step_apart(
                    flights.map(|(ship, (input, course, sky))| (ship, *input, *course, sky)),
                );
                assert!(encode(&together) == encode(&alone), "seed {seed}, tick {tick}, by {name}");
            }
        }
    }
}

#[test]
fn a_sky_has_each_mass_where_its_orbit_alone_would_put_it() {
    for seed in 0..MAPS {
        let random = &mut Random::new(seed);
        let course = wild::course(random);
        let mut sky = Sky::at(&course, Tick(random.below(3000) as u32));
        for _ in 0..TICKS {
            for (index, mass) in course.masses().iter().enumerate() {
                assert_eq!(
                    sky.position(index, 0.0),
                    mass.position(sky.tick().at(0.0)),
                    "seed {seed}"
                );
            }
            sky.advance(&course);
        }
    }
}
