//! Terrain's pull, and flying into it.

use latehome::session::Profile;
use latehome_formats::map::BuiltIn;
use latehome_shared::contest::local::simulate;
use latehome_shared::flight::{Hazard, Input, Ship, Sky, Status};
use latehome_shared::map::{BodyKind, Course, Map, Surface};
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::random::Random;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, flight, racing, space};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;
use latehome_tests::workshop::{among, block, pull_errors};

const WALL: &str = r#"<rect x="100" y="-5000" width="1" height="10000"/>"#;

fn aimed(velocity: Vec2, shapes: &str, surface: Surface) -> Map {
    among(space(Vec2::ZERO, velocity), shapes, 0.0, surface)
}

fn is_inside(course: &Course, point: Vec2) -> bool {
    course.map().terrain[0].triangles.iter().any(|triangle| triangle.contains(point))
}

#[test]
fn the_pull_is_within_one_per_cent_of_the_direct_sum_from_the_very_edge_to_far_away() {
    for (shapes, softening) in [
        (r#"<rect x="100" width="300" height="120"/>"#, 10.0),
        (r#"<rect x="100" width="300" height="120"/>"#, 100.0),
        (r#"<rect x="100" width="2000" height="7"/>"#, 10.0),
        (r#"<rect x="100" width="12" height="12"/>"#, 10.0),
        (
            r#"<path fill-rule="evenodd" d="M100 0h200v200h-200z M140 40h120v120h-120z M900 900h50v30h-50z"/>"#,
            5.0,
        ),
    ] {
        let mut map = among(space(Vec2::ZERO, Vec2::ZERO), shapes, 0.02, Surface::Crash);
        map.terrain[0].softening = softening;
        let (near, far) = pull_errors(&course(map), 150);
        assert!(near < 0.01 && far < 0.01, "{shapes} at {softening}: {near}, {far}");
    }
}

#[test]
fn the_pull_has_no_step_in_it_on_the_way_out() {
    let course = course(among(
        space(Vec2::ZERO, Vec2::ZERO),
        r#"<rect x="-160" y="-30" width="60" height="60"/>"#,
        0.02,
        Surface::Crash,
    ));
    let (ground, way) = (course.ground().unwrap(), vec2(0.8, 0.6));
    // The pull goes as 1 / r², so a step of 0.05% changes it by 0.1%.
    let pulls = Vec::from_iter(
        (0..30_000)
            .map(|step| ground.pull(vec2(-130.0, 0.0) + way * (60.0 * 1.0005f64.powi(step)))),
    );
    assert!(pulls.windows(2).all(|pair| (pair[1] - pair[0]).length() < 0.0012 * pair[0].length()));
}

#[test]
fn terrain_adds_to_the_bodies_pull_and_slows_no_clock() {
    let rock = |map| {
        among(map, r#"<rect x="200" y="-50" width="100" height="100"/>"#, 0.5, Surface::Crash)
    };
    let mut planet = space(Vec2::ZERO, Vec2::ZERO);
    planet.bodies.push(body(BodyKind::Planet, vec2(0.0, 900.0), 50.0, 20.0));
    let [rock, planet, both] = [rock(space(Vec2::ZERO, Vec2::ZERO)), planet.clone(), rock(planet)]
        .map(|map| flight(&course(map), Input::COAST).nth(1).unwrap());
    assert!(rock.velocity.x > 0.05 && (rock.clock.0 - 1.0).abs() < 1e-4);
    assert!(
        (both.velocity - rock.velocity - planet.velocity).length() < 1e-3 * rock.velocity.length()
    );
}

#[test]
fn nothing_tunnels_through_a_wall_one_px_thick() {
    for (speed, craft) in [(1.0, None), (1e4, None), (1e4, Some(block(1, 1)))] {
        let fly = |surface| {
            let standard = Course::new(aimed(vec2(speed, 0.0), WALL, surface)).unwrap();
            Vec::from_iter(
                flight(
                    &craft
                        .as_ref()
                        .map_or(standard.clone(), |craft| standard.for_craft(craft))
                        .into(),
                    Input::COAST,
                )
                .take(100),
            )
        };
        let wreck =
            fly(Surface::Crash).into_iter().find(|ship| ship.status != Status::Flying).unwrap();
        assert!(matches!(wreck.status, Status::Wrecked { by: Hazard::Terrain, .. }));
        assert!(
            (wreck.position.x - if craft.is_some() { 99.5 } else { 87.5 }).abs() < 0.02,
            "{wreck:?}"
        );
        assert_eq!(fly(Surface::Bounce)[99].velocity, vec2(-speed, 0.0));
    }
}

#[test]
fn a_bounce_off_a_slope_or_a_planet_keeps_the_speed() {
    let slope = aimed(vec2(5.0, 0.0), r#"<path d="M0-200L400 200V-200z"/>"#, Surface::Bounce);
    let after = flight(&course(slope), Input::COAST).nth(100).unwrap();
    assert!((after.velocity - vec2(0.0, 5.0)).length() < 1e-9, "{after:?}");

    let mut map = space(Vec2::ZERO, vec2(5.0, 0.0));
    (map.surfaces.bodies, map.bodies) =
        (Surface::Bounce, vec![body(BodyKind::Planet, vec2(200.0, 20.0), 100.0, 40.0)]);
    let course = course(map);
    let energy = |ship: Ship| ship.energy(&course, &Sky::at(&course, Tick(0)));
    let after = flight(&course, Input::COAST).nth(100).unwrap();
    assert!(
        after.crashes == 0
            && after.velocity.x < 0.0
            && (energy(after) - energy(Ship::at_start(&course))).abs() < 1e-4,
        "{after:?}"
    );
}

#[test]
fn a_ship_pressed_against_a_floor_of_many_triangles_slides_along_it_freely() {
    let mut floor = aimed(vec2(2.0, 0.0), WALL, Surface::Bounce);
    let tile = |x: f64| {
        [
            [vec2(x, 13.0), vec2(x + 7.0, 13.0), vec2(x, 40.0)].into(),
            [vec2(x + 7.0, 13.0), vec2(x + 7.0, 40.0), vec2(x, 40.0)].into(),
        ]
    };
    floor.terrain[0].triangles =
        (-9..400).flat_map(|column| tile(7.0 * f64::from(column))).collect();
    let input = Input::thrusting(vec2(0.6, 0.8));
    let (sliding, free) = (
        flight(&course(floor), input).nth(90).unwrap(),
        flight(&course(space(Vec2::ZERO, vec2(2.0, 0.0))), input).nth(90).unwrap(),
    );
    assert!(
        sliding.position.y <= 0.5 && (sliding.velocity.x / free.velocity.x - 1.0).abs() < 0.005,
        "{sliding:?}, {free:?}"
    );
}

#[test]
fn flailing_ships_of_any_shape_never_get_inside_terrain_or_respawn_there() {
    let mut random = Random::new(3);
    for (map, craft) in [BuiltIn::called("pinball").unwrap(), BuiltIn::called("canyon").unwrap()]
        .into_iter()
        .flat_map(|map| [(1, 1), (24, 20), (90, 6)].map(|(long, wide)| (map, block(long, wide))))
    {
        let course = map.course().for_craft(&craft);
        for _ in 0..8 {
            let (mut ship, mut sky, mut input) =
                (Ship::at_start(&course), Sky::at(&course, Tick(0)), Input::COAST);
            for tick in 0..3000 {
                if random.chance(0.02) {
                    (input, ship.fuel) = (
                        Input::thrusting(vec2(
                            random.between(-0.5, 1.0),
                            random.between(-1.0, 1.0),
                        )),
                        course.map().ship.tank,
                    );
                }
                ship.step(input, &course, &sky);
                sky.advance(&course);
                assert!(
                    tick % 10 != 0 || !is_inside(&course, ship.position),
                    "{}: {ship:?}",
                    map.name
                );
            }
        }
    }
}

#[test]
fn the_ace_finishes_both_built_in_terrain_courses() {
    for map in [BuiltIn::called("canyon").unwrap(), BuiltIn::called("pinball").unwrap()] {
        let replay = simulate(&map.course(), &[("ace".to_owned(), PilotKind::Ace)]);
        assert!(
            matches!(replay.results[0].outcome, Outcome::Finished { .. })
                && replay.verify().is_ok(),
            "{:?}",
            replay.results
        );
    }
}

#[test]
fn a_player_who_joins_gets_the_terrain_and_predicts_every_bounce_exactly() {
    let mut network =
        Network::new(racing(BuiltIn::called("pinball").unwrap().course().map().clone(), 1), 1);
    network.join(Profile { always_ready: true, ..Profile::person("Ann") }, Weather::CLEAN);
    network.wait(2.0);
    network.machines[0].session.steer(Input::thrusting(vec2(0.5, 1.0)));
    network.wait(12.0);
    let flight = network.machines[0].session.flight().unwrap();
    let cockpit = flight.own_ship().unwrap();
    assert!(**flight.course() == *BuiltIn::called("pinball").unwrap().course());
    assert!(cockpit.corrections() == Vec2::ZERO && cockpit.prediction().ship().crashes == 0);
}
