//! The engine against answers from elsewhere: an independent integration, and textbook formulae.

mod spin;

use std::f64::consts::{PI, TAU};

use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::map::BodyKind::{BlackHole, Planet, Star};
use latehome_shared::map::{Course, Map};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, flight, space};
use latehome_tests::process::Process;
use proptest::prelude::*;
use serde_json::Value;

use crate::scratch::{Scratch, kept};

const C: f64 = 12.0;

/// One resting hole at the origin, whose zone has no edge.
fn schwarzschild(mass: f64, position: Vec2, velocity: Vec2) -> Map {
    let mut map =
        Map { bodies: vec![body(BlackHole, Vec2::ZERO, mass, 0.0)], ..space(position, velocity) };
    map.physics.influence = f64::INFINITY;
    map
}

fn coast(map: Map) -> impl Iterator<Item = Ship> {
    flight(&course(map), Input::COAST).take_while(|ship| ship.status == Status::Flying)
}

#[test]
fn trace_lands_on_every_reference_flight() {
    assert_trace_lands_on("tests/fixtures/flights", 6);
}

#[test]
fn trace_lands_on_every_reference_flight_round_a_spinning_hole() {
    assert_trace_lands_on("tests/fixtures/flights/kerr", 4);
}

fn assert_trace_lands_on(folder: &str, flights: usize) {
    let folder = kept(folder);
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(expected.as_object().unwrap().len(), flights);
    for (name, wanted) in expected.as_object().unwrap() {
        let scratch = Scratch::new();
        let mut trace = scratch.server(&format!("trace --ticks {} --every 99999", wanted["ticks"]));
        let lines = Process::start(trace.arg(folder.join(format!("{name}.toml")))).finish().json();
        let error =
            |key: &str| (lines[1][key].as_f64().unwrap() - wanted[key].as_f64().unwrap()).abs();
        let (miss, clock) = (error("x").hypot(error("y")), error("ship_time"));
        println!("{name}: {miss:.1e} px, {clock:.1e} ship ticks");
        assert!(lines[1]["tick"] == wanted["ticks"] && miss < 0.001 && clock < 0.0001, "{name}");
    }
}

#[test]
fn mercurys_perihelion_advances_43_arcseconds_a_century() {
    // The Sun and Mercury in metres and seconds, and then with 10⁸ m to a px and an hour to a tick.
    let (gm, axis, eccentricity, light) = (1.327_124_4e20, 5.790_905e10, 0.205_630, 299_792_458.0);
    let (px, tick) = (1e8, 3600.0);
    let (mass, nearest): (f64, f64) =
        (gm * tick * tick / (px * px * px), axis * (1.0 - eccentricity) / px);
    let mut map = schwarzschild(
        mass,
        vec2(nearest, 0.0),
        vec2(0.0, (mass * (1.0 + eccentricity) / nearest).sqrt()),
    );
    map.physics.c = light * tick / px;

    // The Runge-Lenz vector points at the perihelion. Its wobble within an orbit doesn't build up.
    let ship = coast(map).nth(36_525 * 24).unwrap();
    let pointer = -ship.velocity.perpendicular() * ship.position.cross(ship.velocity)
        - ship.position.unit() * mass;
    let arcseconds = pointer.y.atan2(pointer.x) * 180.0 / PI * 3600.0;
    println!("Mercury: {arcseconds:.3} arcseconds");
    assert!((arcseconds / 42.98 - 1.0).abs() < 0.01, "{arcseconds}");
}

#[test]
fn an_emptied_tank_gives_what_the_rocket_equation_says() {
    for (start, throttle) in [(0.0, 1.0), (0.0, 0.37), (20.0, 1.0)] {
        let map = space(Vec2::ZERO, vec2(start, 0.0));
        let ship = flight(&course(map), Input::thrusting(vec2(throttle, 0.0))).nth(1000).unwrap();
        let error = (ship.velocity.x - start) / (6.0 * (180.0f64 / 120.0).ln()) - 1.0;
        println!("rocket equation: {error:.1e}");
        assert!(ship.fuel < 1e-9 && error.abs() < 1e-3, "{ship:?}");
    }
}

/// E / mc² from the metric, in polar form.
fn energy(ship: &Ship, mass: f64) -> f64 {
    let (r, radial) = (ship.position.length(), ship.velocity.dot(ship.position.unit()));
    let around = ship.position.cross(ship.velocity) / r;
    ((radial / C).powi(2) + (1.0 - 2.0 * mass / (r * C * C)) * (1.0 + (around / C).powi(2))).sqrt()
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn energy_and_angular_momentum_hold_round_one_body(
        mass in 100.0..2000.0, r in 80.0..600.0, speed in 0.5..12.0, angle in 0.0..TAU,
    ) {
        let ships: Vec<_> = coast(schwarzschild(mass, vec2(r, 0.0), Vec2::from_angle(angle) * speed)).take(1500).collect();
        let momentum = |ship: &Ship| ship.position.cross(ship.velocity);
        for ship in &ships {
            prop_assert!((energy(ship, mass) / energy(&ships[0], mass) - 1.0).abs() < 1e-5);
            prop_assert!((momentum(ship) - momentum(&ships[0])).abs() < 1e-5 * r * speed);
        }
    }

    #[test]
    fn the_clock_rate_has_no_step_at_a_zones_edge_or_where_it_starts_to_fade(
        mass in 300.0..3000.0, speed in 0.0..60.0, angle in 0.0..TAU,
    ) {
        let rate = |r: f64| {
            let map = space(vec2(r, 0.0), Vec2::from_angle(angle) * speed);
            let course = Course::new(Map { bodies: vec![body(BlackHole, Vec2::ZERO, mass, 0.0)], ..map }).unwrap();
            Ship::at_start(&course).clock_rate(&course, &Sky::at(&course, Tick(0)))
        };
        let zone = 20.0 * mass / (C * C);
        for edge in [zone, 0.8 * zone] {
            prop_assert!((rate(edge - 1e-4) / rate(edge + 1e-4) - 1.0).abs() < 1e-6);
        }
    }

    /// The energy here is that of motion alone, which is a stricter test than with the rest energy in it.
    #[test]
    fn a_coasting_pass_by_a_resting_body_keeps_its_energy(
        kind in prop::sample::select(vec![Planet, Star, BlackHole]),
        mass in 40.0..1600.0, miss in 30.0..500.0, speed in 2.0..20.0f64,
    ) {
        let map = Map { bodies: vec![body(kind, Vec2::ZERO, mass, 30.0)], ..space(vec2(-1500.0, miss), vec2(speed, 0.0)) };
        let gone = coast(map).take(5000).find(|ship| ship.position.length() > 1700.0);
        prop_assume!(gone.is_some());
        let gone = gone.unwrap();
        let before = speed * speed / 2.0 - mass / miss.hypot(1500.0);
        let after = gone.velocity.length_squared() / 2.0 - mass / gone.position.length();
        let change = (after - before).abs() / (speed * speed / 2.0);
        println!("pass: {change:.1e}");
        prop_assert!(change < 0.002, "{change}");
    }
}
