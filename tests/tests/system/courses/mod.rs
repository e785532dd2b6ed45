//! What the generator promises of every course, and that the pilots can fly them.

mod campaign;
mod voyages;

use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;

use latehome_formats::courses::generated;
use latehome_formats::map::{BuiltIn, load};
use latehome_shared::contest::local::simulate;
use latehome_shared::flight::{Hazard, Input, Ship, Sky, Status};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{BodyKind, Course, Landmark, MapUse, Mass};
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::random::Random;
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;
use latehome_tests::maps::flight;
use rayon::prelude::*;

/// Checks 10,000 default courses, and 100 of every other kind of corridor.
fn survey(check: impl Fn(&Arc<Course>) -> bool + Sync) {
    let mut cases = Vec::from_iter((0..10_000).map(|seed| (seed, Options::default())));
    for (length, difficulty) in
        Length::ALL.into_iter().flat_map(|length| Difficulty::ALL.map(|d| (length, d)))
    {
        cases.extend([Preset::Standard, Preset::Classic].into_iter().flat_map(|preset| {
            (0..100).map(move |seed| (seed, Options { length, difficulty, preset }))
        }));
    }
    assert_eq!(
        cases.into_par_iter().find_first(|&(seed, options)| !check(&generated(seed, options))),
        None
    );
}

fn bodies(course: &Course) -> impl Iterator<Item = &Mass> {
    course.masses().iter().filter(|mass| mass.landmark != Landmark::Earth)
}

#[test]
fn no_bodies_or_zones_ever_overlap() {
    let rail = |mass: &Mass| mass.orbit.map_or(0.0, |orbit| orbit.radius);
    let nearest = |a: &Mass, b: &Mass| match (a.orbit, b.orbit) {
        (Some(p), Some(q))
            if (a.centre, p.period) == (b.centre, q.period)
                && ((p.phase - q.phase).abs() - PI).abs() < 1e-9 =>
        {
            p.radius + q.radius
        }
        _ => (a.centre - b.centre).length() - rail(a) - rail(b),
    };
    survey(|course| {
        let masses = course.masses();
        let apart =
            |a: &Mass, b: &Mass| nearest(a, b) > a.radius.max(a.zone) + b.radius.max(b.zone);
        masses.iter().enumerate().all(|(index, a)| masses[..index].iter().all(|b| apart(a, b)))
    });
}

#[test]
fn a_ship_is_safe_for_three_seconds_from_the_start() {
    survey(|course| {
        flight(course, Input::COAST).take(150).all(|ship| ship.status == Status::Flying)
    });
}

/// The corridor is closed if and only if a chain of obstacles joins the top wall to the bottom one.
#[test]
fn a_corridor_three_ships_wide_stays_clear_of_everywhere_that_a_body_can_be() {
    survey(|course| {
        let (width, bounds) = (6.0 * course.map().ship.radius, course.map().bounds.unwrap());
        let (mut chain, mut rest): (Vec<&Mass>, Vec<_>) =
            bodies(course).partition(|body| body.centre.y - body.sweep() - bounds.min.y < width);
        while let Some(link) = chain.pop() {
            if bounds.max.y - link.centre.y - link.sweep() < width {
                return false;
            }
            chain.extend(rest.extract_if(.., |body| {
                (body.centre - link.centre).length() - body.sweep() - link.sweep() < width
            }));
        }
        true
    });
}

#[test]
fn a_ship_wrecked_on_any_body_respawns_clear_and_is_safe_for_two_seconds() {
    survey(|course| {
        let mut random = Random::new(course.map().seed.unwrap());
        !course.map().respawn.enabled
            || bodies(course).all(|body| {
                let during = Tick(random.below(3000) as u32);
                let position = body.position(during.at(1.0))
                    + vec2(random.between(-1.0, 1.0), random.between(-1.0, 1.0)).unit()
                        * (body.radius + 12.5);
                let status = Status::Wrecked { during, by: Hazard::Space };
                let mut ship = Ship {
                    position,
                    velocity: vec2(random.between(0.0, 14.0), 0.0),
                    status,
                    ..Ship::at_start(course)
                };
                let mut sky = Sky::at(course, during + 100);
                ship.step(Input::COAST, course, &sky);
                let clear = bodies(course)
                    .all(|other| (other.centre - ship.position).length() > other.sweep() + 100.0);
                let behind =
                    ship.position.x <= position.x - 300.0 && ship.position.x > position.x - 1000.0;
                // Flying them all would take a minute, so one in ten is flown.
                for _ in 0..if random.chance(0.1) { 100 } else { 0 } {
                    sky.advance(course);
                    ship.step(Input::COAST, course, &sky);
                }
                clear && behind && ship.status == Status::Flying && ship.crashes == 0
            })
    });
}

#[test]
fn courses_differ_in_the_order_of_what_is_in_them() {
    let order = |seed| {
        Vec::from_iter(
            generated(seed, Options::default()).map().bodies.iter().map(|body| body.kind as u8),
        )
    };
    assert!(BTreeSet::from_iter((0..100).map(order)).len() > 95);
}

#[test]
fn length_and_difficulty_do_what_they_say() {
    let with =
        |length, difficulty| generated(1, Options { length, difficulty, ..Options::default() });
    let distances =
        Length::ALL.map(|length| with(length, Difficulty::Normal).distance_left(vec2(0.0, 0.0)));
    assert_eq!(distances, [9000.0, 18_000.0, 36_000.0]);
    let crowds =
        Difficulty::ALL.map(|difficulty| with(Length::Normal, difficulty).map().bodies.len());
    assert!(crowds[0] < crowds[1] && crowds[1] < crowds[2], "{crowds:?}");
}

fn outcome(course: &Arc<Course>, kind: PilotKind) -> Outcome {
    simulate(course, &[(kind.name().to_owned(), kind)]).results[0].outcome
}

#[test]
fn the_ace_gets_home_on_the_built_in_maps_and_under_classic_rules() {
    let classic = generated(
        1,
        Options { preset: Preset::Classic, length: Length::Short, ..Options::default() },
    );
    let map = classic.map();
    assert!(
        map.bodies.iter().all(|body| body.orbit.is_none())
            && !map.respawn.enabled
            && map.ship.trickle == 0.0
    );
    let built_in = BuiltIn::named()
        .filter(|map| !map.is_arena)
        .map(|map| Arc::new(load(Path::new(map.name), MapUse::Racing, ReadLimits::Usual).unwrap()));
    for course in built_in.chain([classic]) {
        assert!(
            matches!(outcome(&course, PilotKind::Ace), Outcome::Finished { .. }),
            "{}",
            course.map().name
        );
    }
}

#[test]
fn careful_does_not_loiter_round_a_hole_that_it_may_not_go_near() {
    let outcome = outcome(&generated(7, Options::default()), PilotKind::Careful);
    assert!(
        matches!(outcome, Outcome::Finished { earth, .. } if earth.seconds() < 75.0),
        "{outcome:?}"
    );
}

#[test]
fn careful_keeps_its_distance_and_the_ace_does_not() {
    let course = generated(7, Options { length: Length::Short, ..Options::default() });
    let nearest_to_a_hole = |kind: PilotKind| {
        let replay = simulate(&course, &[(String::from("pilot"), kind)]);
        let (mut playback, mut nearest) = (replay.play().unwrap(), f64::INFINITY);
        while !playback.race().is_over() {
            playback.step();
            let holes =
                bodies(&course).filter(|mass| mass.landmark == Landmark::Body(BodyKind::BlackHole));
            let gaps = holes.map(|hole| {
                (hole.position(playback.race().tick().at(0.0))
                    - playback.race().ships()[0].position)
                    .length()
            });
            nearest = gaps.fold(nearest, f64::min);
        }
        nearest
    };
    assert!(nearest_to_a_hole(PilotKind::Careful) >= 150.0);
    assert!(nearest_to_a_hole(PilotKind::Ace) < 100.0);
}
