//! Engines, collisions, walls and respawns, and what must hold on any map.

use std::f64::consts::{FRAC_PI_2, TAU};

use latehome_shared::flight::{Direction, Hazard, Input, Ship, Status};
use latehome_shared::map::BodyKind::{BlackHole, Planet, Star};
use latehome_shared::map::{Body, Bounds, Course, Map, Orbit, Walls};
use latehome_shared::time::{EarthTime, Tick};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, dash, flight, space};
use proptest::prelude::*;

/// The first state in which a coasting ship is no longer flying, if there is one in 2,000 ticks.
fn fate(map: Map) -> Option<Ship> {
    flight(&course(map), Input::COAST).take(2000).find(|ship| ship.status != Status::Flying)
}

fn walled(walls: Walls, velocity: Vec2) -> Map {
    let bounds = Bounds::new(vec2(-1e4, -100.0), vec2(1e4, 100.0), walls);
    Map { bounds: Some(bounds), ..space(Vec2::ZERO, velocity) }
}

#[test]
fn arrival_is_timed_within_the_tick_on_both_clocks() {
    let ship = fate(dash(1000.0)).unwrap();
    let Status::Home(EarthTime(at)) = ship.status else { panic!("{ship:?}") };
    assert!(
        (at - 1000.0 * 13.0 / 60.0).abs() < 1e-6 && (ship.clock.0 - 200.0).abs() < 1e-6,
        "{ship:?}"
    );
}

#[test]
fn a_boost_is_paid_for_by_the_rocket_equation_and_must_cool_down() {
    let boosting = Input::COAST.with_boost(Some(Direction::Up));
    let ships: Vec<_> =
        flight(&course(space(Vec2::ZERO, Vec2::ZERO)), boosting).take(1000).collect();
    assert!((ships[1].fuel + 120.0 - 180.0 * (-0.4f64 / 6.0).exp()).abs() < 1e-9);
    assert_eq!(
        [1, 50, 51].map(|tick| ships[tick].velocity),
        [vec2(0.0, -0.4), vec2(0.0, -0.4), vec2(0.0, -0.8)]
    );
    // The tank holds 6 ln 1.5 = 2.43, which is six boosts and not seven.
    assert!((ships[999].velocity.y + 2.4).abs() < 1e-9);
}

#[test]
fn fuel_trickles_up_to_the_reserve_and_a_star_fills_the_tank() {
    let fuel_after_a_rest = |bodies| {
        let mut map = Map { bodies, ..space(Vec2::ZERO, Vec2::ZERO) };
        map.ship.trickle = 0.04;
        let course = course(map);
        let (mut ship, sky) = (
            Ship { fuel: 0.0, ..Ship::at_start(&course) },
            latehome_shared::flight::Sky::at(&course, Tick(0)),
        );
        [10, 1000].map(|ticks| {
            (0..ticks).for_each(|_| ship.step(Input::COAST, &course, &sky));
            (ship.fuel * 1000.0).round() / 1000.0
        })
    };
    let star_at = |x| vec![body(Star, vec2(x, 0.0), 0.0, 30.0)];
    assert_eq!(fuel_after_a_rest(star_at(121.0)), [0.4, 10.0]);
    assert_eq!(fuel_after_a_rest(star_at(119.0))[1], 60.0);
}

#[test]
fn a_black_hole_captures_at_its_horizon_plus_the_ships_radius() {
    let ship = fate(Map {
        bodies: vec![body(BlackHole, vec2(300.0, 0.0), 1440.0, 0.0)],
        ..space(Vec2::ZERO, Vec2::ZERO)
    })
    .unwrap();
    assert!(matches!(ship.status, Status::Wrecked { by: Hazard::Body(BlackHole), .. }));
    assert!((ship.position.x - (300.0 - 20.0 - 12.5)).abs() < 1e-6, "{ship:?}");
}

#[test]
fn a_ship_cannot_ride_for_ever_in_a_moving_holes_wake() {
    let orbit = Orbit { radius: 2000.0, period: TAU * 2000.0 / 6.0, phase: 0.0 };
    let hole = Body { orbit: Some(orbit), ..body(BlackHole, vec2(-2000.0, 0.0), 1600.0, 0.0) };
    let ship =
        fate(Map { bodies: vec![hole], ..space(vec2(0.0, -70.0), vec2(0.0, 10.0)) }).unwrap();
    assert!(
        matches!(ship.status, Status::Wrecked { during, .. } if during < Tick(200)),
        "{ship:?}"
    );
}

#[test]
fn a_wall_bounces_a_ship_and_costs_it_speed() {
    let ships: Vec<_> =
        flight(&course(walled(Walls::Bounce, vec2(4.0, 2.0))), Input::COAST).take(100).collect();
    assert!(ships.iter().all(|ship| ship.position.y <= 100.0));
    assert_eq!(ships[99].velocity, vec2(3.0, -1.0));
}

#[test]
fn a_ship_that_leaves_an_open_map_is_lost_in_space() {
    assert!(matches!(
        fate(walled(Walls::Lost, vec2(4.0, -2.0))).unwrap().status,
        Status::Wrecked { by: Hazard::Space, .. }
    ));
}

#[test]
fn a_wreck_returns_two_seconds_later_further_back_at_half_speed_with_its_own_fuel() {
    let map = Map { bodies: vec![body(Planet, vec2(1500.0, 0.0), 0.0, 30.0)], ..dash(9000.0) };
    let ships: Vec<_> = flight(&course(map), Input::thrusting(vec2(1.0, 0.0))).take(600).collect();
    let crash = ships.iter().position(|ship| ship.crashes == 1).unwrap();
    let (wreck, back) = (ships[crash], ships[crash + 100]);
    assert!(ships[crash + 99].status != Status::Flying && back.status == Status::Flying);
    assert_eq!((back.position.x, back.fuel), (wreck.position.x - 300.0, wreck.fuel));
    assert!((back.velocity - wreck.velocity / 2.0).length() < 1e-9);
    assert_eq!(ships[599].crashes, 1, "its new lane should miss the planet");
}

/// Log-uniform from 10^`low` to 10^`high`, or now and then zero.
fn size(low: f64, high: f64) -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 9 => (low..high).prop_map(|power| 10f64.powf(power))]
}

fn point(reach: f64) -> impl Strategy<Value = Vec2> {
    (size(-2.0, reach), 0.0..TAU).prop_map(|(length, angle)| Vec2::from_angle(angle) * length)
}

/// Maps far wilder than anyone would draw.
fn wild_map() -> impl Strategy<Value = Map> {
    let orbit = prop::option::of((size(0.0, 3.0), 0.01..0.999));
    let bodies = prop::collection::vec(
        (
            prop::sample::select(vec![Planet, Star, BlackHole]),
            point(4.0),
            size(-3.0, 7.0),
            size(-1.0, 2.0),
            orbit,
            prop_oneof![Just(0.0), Just(1.0), -1.0..1.0],
        ),
        0..6,
    );
    let ship =
        (size(-3.0, 2.0), size(-3.0, 4.0), size(-3.0, 9.0), size(-3.0, 9.0), size(-3.0, 6.0));
    (bodies, point(11.0), size(-1.0, 4.0), ship, any::<[bool; 2]>()).prop_map(
        |(bodies, velocity, c, ship, [endless, walls])| {
            let mut map = dash(1e5);
            (map.start.velocity, map.physics.c) = (velocity, c);
            (
                map.ship.radius,
                map.ship.dry_mass,
                map.ship.exhaust_speed,
                map.ship.burn_rate,
                map.ship.boost,
            ) = ship;
            map.physics.influence = if endless { f64::INFINITY } else { 10.0 };
            map.bounds =
                walls.then(|| Bounds::new(vec2(-50.0, -50.0), vec2(2e5, 50.0), Walls::Bounce));
            map.respawn.delay = 3;
            for (kind, position, mass, radius, orbit, spin) in bodies {
                let orbit = orbit.map(|(radius, pace)| Orbit {
                    radius,
                    period: 1.0 + TAU * radius / (pace * c),
                    phase: 0.0,
                });
                let spin = if kind == BlackHole { spin } else { 0.0 };
                map.bodies.push(Body { orbit, spin, ..body(kind, position, mass, radius) });
            }
            map
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn nothing_outruns_light_or_becomes_nan_on_any_map(map in wild_map(), thrust in point(1.0)) {
        let c = map.physics.c;
        let course = Course::new(map);
        prop_assume!(course.is_ok());
        let input = Input::thrusting(thrust).with_boost(Some(Direction::Down));
        let ships: Vec<_> = flight(&course.unwrap().into(), input).take(150).collect();
        for pair in ships.windows(2) {
            let Ship { position, velocity, fuel, clock, .. } = pair[1];
            prop_assert!([position.x, position.y, velocity.x, velocity.y, fuel, clock.0].iter().all(|x| x.is_finite()), "{pair:?}");
            prop_assert!(fuel >= 0.0 && clock.0 >= pair[0].clock.0 && clock.0 <= pair[0].clock.0 + 1.0 + 1e-9);
            if pair[0].status == Status::Flying {
                prop_assert!((position - pair[0].position).length() <= c * (1.0 + 1e-9), "{pair:?}");
            }
        }
    }

    #[test]
    fn no_ship_passes_through_a_body_at_any_speed_or_angle(
        angle in prop_oneof![0.0..TAU, (0..4).prop_map(|quarter| FRAC_PI_2 * f64::from(quarter))],
        speed in (0.0..7.0).prop_map(|power| 10f64.powf(power)), aim in -0.99..0.99, c in 5.0..5000.0,
    ) {
        // Rounded, so that a quarter turn is exactly vertical.
        let way = Vec2::from_angle(angle) * 1e9;
        let way = vec2(way.x.round(), way.y.round()).unit();
        let mut map = space(way * -900.0 + way.perpendicular() * aim, way * speed);
        (map.physics.c, map.ship.radius) = (c, 0.5);
        map.bodies.push(body(Planet, Vec2::ZERO, 0.0, 0.5));
        prop_assert!((fate(map).expect("it went through").position.length() - 1.0).abs() < 1e-4);
    }

    #[test]
    fn no_moving_body_sweeps_through_a_ship(angle in 0.2..6.0f64, pace in 1.0..11.9f64, reversed in any::<bool>()) {
        let period = TAU * 300.0 / pace * if reversed { -1.0 } else { 1.0 };
        let mut map = space(Vec2::from_angle(angle) * 300.0, Vec2::ZERO);
        map.ship.radius = 0.5;
        map.bodies.push(Body { orbit: Some(Orbit { radius: 300.0, period, phase: 0.0 }), ..body(Planet, Vec2::ZERO, 0.0, 0.5) });
        let due = (if reversed { TAU - angle } else { angle } * 300.0 - 1.0) / pace;
        let Some(Ship { status: Status::Wrecked { during, .. }, .. }) = fate(map) else { panic!("it went through") };
        prop_assert!((f64::from(during.0) + 0.5 - due).abs() < 0.51);
    }
}
