//! What the generator promises of every voyage, and how a route leads ships round its bends.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use latehome_formats::courses::generated;
use latehome_formats::{TomlFile, map, to_toml};
use latehome_shared::contest::local::simulate;
use latehome_shared::flight::{Hazard, Input, Ship, Sky, Status};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::map::{BodyKind, Course, Earth, Map, MapUse, Surface};
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::replay::Replay;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, flight, space};
use rayon::prelude::*;

use super::bodies;

fn voyage(seed: u64, length: Length) -> Arc<Course> {
    generated(seed, Options { length, preset: Preset::Voyage, ..Options::default() })
}

/// Checks `seeds` voyages of every length and difficulty.
fn check_all(seeds: u64, check: impl Fn(&Arc<Course>) -> bool + Sync) {
    let kinds = Length::ALL.into_iter().flat_map(|length| {
        Difficulty::ALL.map(|difficulty| Options { length, difficulty, preset: Preset::Voyage })
    });
    let cases =
        Vec::from_iter(kinds.flat_map(|options| (0..seeds).map(move |seed| (seed, options))));
    let fails = |&(seed, options): &(u64, Options)| !check(&generated(seed, options));
    assert_eq!(cases.into_par_iter().find_first(fails), None);
}

/// Points along the route, 100 px apart, from the start to just short of Earth.
fn along(course: &Course) -> impl Iterator<Item = Vec2> {
    let steps = (course.distance_left(Vec2::ZERO) / 100.0) as u32;
    (1..=steps).rev().filter_map(|step| course.route_point(100.0 * f64::from(step)))
}

#[test]
fn every_voyage_has_stars_and_a_giant_whose_ergosphere_a_ship_can_enter() {
    check_all(200, |course| {
        let map = course.map();
        let stars = map.bodies.iter().filter(|body| body.kind == BodyKind::Star);
        stars.count() >= 4
            && bodies(course).any(|hole| hole.ergosphere() > hole.radius + map.ship.radius)
    });
}

#[test]
fn three_ships_fit_between_any_two_bodies_and_between_a_body_and_a_bank() {
    check_all(200, |course| {
        let (width, banks) = (6.0 * course.map().ship.radius, course.ground().unwrap().outline());
        let masses = course.masses();
        // The stars of a binary share a centre.
        let apart = masses.iter().enumerate().all(|(index, a)| {
            let mut others = masses[..index].iter().filter(|b| b.centre != a.centre);
            others.all(|b| (a.centre - b.centre).length() > a.sweep() + b.sweep() + width)
        });
        apart && bodies(course).all(|body| banks.clearance(body.centre, 1e3) > body.sweep() + width)
    });
}

#[test]
fn the_banks_leave_the_route_open_and_no_way_out() {
    check_all(40, |course| {
        let (banks, earth) = (course.ground().unwrap().outline(), course.map().earth.unwrap());
        along(course).all(|point| {
            let mut ways_out = (0..7).map(|way| point + Vec2::from_angle(f64::from(way)) * 5e4);
            banks.clearance(point, 1e3) > 500.0
                && ways_out.all(|far| {
                    banks.entry(point, far).is_some()
                        || earth.position.distance_to_segment(point, far) < earth.radius
                })
        })
    });
}

#[test]
fn a_ship_is_safe_for_three_seconds_from_the_start() {
    check_all(100, |course| flight(course, Input::COAST).take(150).all(|ship| ship.crashes == 0));
}

#[test]
fn a_ship_wrecked_on_any_body_comes_back_behind_it_and_is_safe_for_six_seconds() {
    check_all(6, |course| {
        bodies(course).all(|body| {
            let during = Tick(700);
            let position = body.position(during.at(1.0)) + vec2(0.0, body.radius + 12.5);
            let status = Status::Wrecked { during, by: Hazard::Space };
            let mut ship = Ship { position, status, ..Ship::at_start(course) };
            let mut sky = Sky::at(course, during + course.map().respawn.delay);
            ship.step(Input::COAST, course, &sky);
            let is_behind = course.distance_left(ship.position) > course.distance_left(position);
            for _ in 0..300 {
                sky.advance(course);
                ship.step(Input::COAST, course, &sky);
            }
            is_behind && ship.crashes == 0
        })
    });
}

#[test]
fn names_are_seldom_shared_and_cover_seven_shapes() {
    let names =
        BTreeSet::from_iter((0..100).map(|seed| voyage(seed, Length::Short).map().name.clone()));
    let shapes = BTreeSet::from_iter(names.iter().map(|name| name.rsplit(' ').next()));
    assert!(names.len() > 90 && shapes.len() == 7, "{names:?}");
    assert_eq!(voyage(3, Length::Short).map().name, voyage(3, Length::Long).map().name);
}

#[test]
fn a_voyage_is_the_same_after_a_map_file_and_after_a_replay() {
    let course = voyage(20, Length::Short);
    let file = TomlFile::from_bytes(Path::new("voyage.toml"), to_toml(course.map()).as_bytes());
    assert!(map::parse(&file.unwrap(), MapUse::Racing).unwrap().map() == course.map());

    let flown = simulate(&course, &[("rookie".to_owned(), PilotKind::Rookie)]);
    assert!(matches!(flown.results[0].outcome, Outcome::Finished { .. }));
    let replay = Replay::from_bytes(&flown.to_bytes()).unwrap();
    assert!(replay.map == *course.map() && replay.verify().is_ok());
}

/// Right for 2,000 px, down for 2,000, and then left to an Earth whose surface is 1,500 px on.
fn hairpin() -> Map {
    let earth = Some(Earth { position: vec2(0.0, 2000.0), radius: 500.0, mass: 0.0 });
    let route = vec![vec2(2000.0, 0.0), vec2(2000.0, 2000.0)];
    Map { earth, route, ..space(Vec2::ZERO, Vec2::ZERO) }
}

#[test]
fn distance_and_the_way_home_follow_the_route() {
    let course = course(hairpin());
    let places = [
        (vec2(-100.0, 0.0), 5600.0, vec2(1.0, 0.0)),
        (vec2(500.0, 0.0), 5000.0, vec2(1.0, 0.0)),
        (vec2(2000.0, 1000.0), 2500.0, vec2(0.0, 1.0)),
        (vec2(2000.0, 2000.0), 1500.0, vec2(-1.0, 0.0)),
        (vec2(400.0, 2300.0), 0.0, vec2(-0.8, -0.6)),
    ];
    for (position, left, way) in places {
        assert!((course.distance_left(position) - left).abs() < 1e-6, "{position:?}");
        assert!((course.homeward(position) - way).length() < 1e-6, "{position:?}");
    }
}

#[test]
fn the_distance_left_falls_without_a_jump_however_wide_or_tight_a_bend_is_taken() {
    let course = course(hairpin());
    for radius in [500.0, 1000.0, 1500.0] {
        let left = (-900..=900).map(|step| {
            let way = Vec2::from_angle(f64::from(step) / 1000.0);
            course.distance_left(vec2(1000.0, 1000.0) + way * radius)
        });
        let left = Vec::from_iter(left);
        assert!(left.windows(2).all(|pair| (0.1..5.0).contains(&(pair[0] - pair[1]))), "{radius}");
    }
}

#[test]
fn a_route_that_leads_nowhere_is_refused_with_the_cause() {
    let refusal = |map: Map| Course::new(map).unwrap_err().to_string();
    let with = |route: &[Vec2]| refusal(Map { route: route.to_vec(), ..hairpin() });
    assert_eq!(refusal(Map { earth: None, ..hairpin() }), "`route` needs an [earth] to lead to");
    assert!(with(&[vec2(9.0, 0.0), vec2(9.0, 0.0)]).ends_with("point 2 is where it already was"));
    assert!(with(&[vec2(0.0, 1900.0)]).ends_with("point 1 is inside it"));
}

#[test]
fn a_bounce_gives_back_its_share_of_the_speed() {
    let mut map = space(Vec2::ZERO, vec2(5.0, 0.0));
    map.bodies.push(body(BodyKind::Planet, vec2(200.0, 0.0), 0.0, 50.0));
    (map.surfaces.bodies, map.surfaces.restitution) = (Surface::Bounce, 0.4);
    let ship = flight(&course(map), Input::COAST).nth(100).unwrap();
    assert!((ship.velocity - vec2(-2.0, 0.0)).length() < 1e-9, "{ship:?}");
}
