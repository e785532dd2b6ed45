//! Spinning holes, against textbook formulae. The parent module flies the reference flights.

use std::f64::consts::TAU;

use latehome_shared::flight::ShipId;
use latehome_shared::flight::{Hazard, Input, Ship, Shot, Sky, Status, Weapon};
use latehome_shared::map::BodyKind::{BlackHole, Star};
use latehome_shared::map::{Body, Course, Map, Orbit};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, dash, flight, space};
use proptest::prelude::*;

const C: f64 = 12.0;
/// The mass of the holes here, and the same as a length in px.
const MASS: f64 = 7200.0;
const M: f64 = MASS / (C * C);

fn hole(spin: f64) -> Body {
    Body { spin, ..body(BlackHole, Vec2::ZERO, MASS, 0.0) }
}

/// One resting hole at the origin, with the usual zone.
fn zoned(spin: f64, position: Vec2, velocity: Vec2) -> Map {
    Map { bodies: vec![hole(spin)], ..space(position, velocity) }
}

/// The same with a zone that has no edge.
fn kerr(spin: f64, position: Vec2, velocity: Vec2) -> Map {
    let mut map = zoned(spin, position, velocity);
    map.physics.influence = f64::INFINITY;
    map
}

fn coast(map: Map) -> impl Iterator<Item = Ship> {
    flight(&course(map), Input::COAST).take_while(|ship| ship.status == Status::Flying)
}

/// Bardeen, Press and Teukolsky's innermost stable orbit, in px, for going round towards +y.
fn innermost_stable_orbit(spin: f64) -> f64 {
    let z1 = 1.0 + (1.0 - spin * spin).cbrt() * ((1.0 + spin).cbrt() + (1.0 - spin).cbrt());
    let z2 = (3.0 * spin * spin + z1 * z1).sqrt();
    M * (3.0 + z2 - spin.signum() * ((3.0 - z1) * (3.0 + z1 + 2.0 * z2)).sqrt())
}

/// Whether a ship stays on the circular orbit of radius `r` after a nudge inwards.
fn is_stable(spin: f64, r: f64) -> bool {
    let x = r / M;
    let around = C * x.powf(0.25) / (x.powf(1.5) - 3.0 * x.sqrt() + 2.0 * spin).sqrt();
    let ships = coast(kerr(spin, vec2(r, 0.0), vec2(-1e-4, around))).take(60_000);
    ships.take_while(|ship| (ship.position.length() / r - 1.0).abs() < 0.01).count() == 60_000
}

#[test]
fn the_innermost_stable_orbits_are_bardeen_press_and_teukolskys_both_ways_round() {
    for spin in [0.3, -0.3, 0.7, -0.7, 0.9, -0.9, 0.98, -0.98] {
        let r = innermost_stable_orbit(spin);
        assert!(is_stable(spin, 1.005 * r), "spin {spin}: unstable just outside {r}");
        assert!(!is_stable(spin, 0.995 * r), "spin {spin}: stable just inside {r}");
    }
}

/// Energy and angular momentum, in units of c, by lowering the four-velocity with the metric.
fn constants(ship: &Ship, course: &Course, spin: f64) -> [f64; 2] {
    let (r, a) = (ship.position.length(), spin * M);
    let t_dot = 1.0 / ship.clock_rate(course, &Sky::at(course, Tick(0)));
    let phi_dot = ship.position.cross(ship.velocity) / (r * r * C);
    let (g_tt, g_tp) = (2.0 * M / r - 1.0, -2.0 * M * a / r);
    let g_pp = r * r + a * a + 2.0 * M * a * a / r;
    [-g_tt * t_dot - g_tp * phi_dot, g_tp * t_dot + g_pp * phi_dot]
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn energy_and_angular_momentum_hold_round_a_spinning_hole(
        spin in -1.0..=1.0f64, r in 130.0..900.0, speed in 0.5..20.0, angle in 0.0..TAU,
    ) {
        let course = course(kerr(spin, vec2(r, 0.0), Vec2::from_angle(angle) * speed));
        let [energy, momentum] = constants(&Ship::at_start(&course), &course, spin);
        for ship in coast(course.map().clone()).take(1000) {
            let [now_energy, now_momentum] = constants(&ship, &course, spin);
            prop_assert!((now_energy / energy - 1.0).abs() < 1e-4, "{now_energy} for {energy}");
            prop_assert!((now_momentum - momentum).abs() < 1e-3 * M, "{now_momentum} for {momentum}");
            prop_assert!((ship.energy(&course, &Sky::at(&course, Tick(0))) / now_energy - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn a_pass_through_a_spinning_holes_zone_gives_no_free_energy(
        spin in -1.0..=1.0f64, miss in 100.0..1100.0, speed in 5.0..25.0f64,
    ) {
        let start = vec2(-2500.0, miss);
        let gone = coast(zoned(spin, start, vec2(speed, 0.0))).take(4000).find(|ship| ship.position.length() > 3000.0);
        prop_assume!(gone.is_some());
        let gone = gone.unwrap();
        let before = speed * speed / 2.0 - MASS / start.length();
        let after = gone.velocity.length_squared() / 2.0 - MASS / gone.position.length();
        prop_assert!((after - before).abs() < 0.002 * speed * speed / 2.0, "{after} for {before}");
    }

    #[test]
    fn the_clock_has_no_step_at_the_zones_edge_where_it_fades_or_at_the_ergosphere(
        spin in 0.8..=1.0f64, speed in 1.0..40.0, angle in 0.3..2.8f64,
    ) {
        let rate = |r: f64| {
            let mut map = zoned(spin, vec2(r, 0.0), Vec2::from_angle(angle) * speed);
            map.bodies.push(body(Star, vec2(0.0, 2000.0), 900.0, 30.0));
            let course = course(map);
            Ship::at_start(&course).clock_rate(&course, &Sky::at(&course, Tick(0)))
        };
        for edge in [20.0 * M, 16.0 * M, 2.0 * M] {
            prop_assert!((rate(edge - 1e-8) / rate(edge + 1e-8) - 1.0).abs() < 1e-5, "at {edge}");
        }
    }

    #[test]
    fn a_ship_that_a_spinning_hole_takes_comes_back_and_gets_past_it(
        spin in prop_oneof![-1.0..-0.1, 0.1..1.0f64], miss in -150.0..150.0,
    ) {
        let hole = Body { position: vec2(1500.0, miss), ..hole(spin) };
        let ships = flight(&course(Map { bodies: vec![hole], ..dash(1e4) }), Input::COAST).take(2500);
        let last = ships.last().unwrap();
        prop_assert!(last.crashes == 1 && (last.position - hole.position).length() > 2000.0, "{last:?}");
    }
}

#[test]
fn the_faintest_spin_flies_as_no_spin_does() {
    let end = |spin| coast(zoned(spin, vec2(-1500.0, 600.0), vec2(9.0, 0.0))).nth(500).unwrap();
    assert!((end(1e-9).position - end(0.0).position).length() < 1.0);
    assert!((end(0.9).position - end(0.0).position).length() > 50.0);
}

#[test]
fn a_ship_can_pass_far_closer_with_the_spin_than_against_it() {
    let closest = |side: f64| {
        let passes = (20..140).filter_map(|step| {
            let map = zoned(0.95, vec2(-2000.0, side * 5.0 * f64::from(step)), vec2(20.0, 0.0));
            let distances = Vec::from_iter(coast(map).take(900).map(|ship| ship.position.length()));
            (distances.len() == 900).then(|| distances.into_iter().fold(f64::INFINITY, f64::min))
        });
        passes.fold(f64::INFINITY, f64::min)
    };
    let (with, against) = (closest(-1.0), closest(1.0));
    assert!(with < 2.0 * M && against > 2.0 * with, "{with} and {against}");
}

#[test]
fn the_radii_are_the_textbooks() {
    let mass = |spin| course(kerr(spin, vec2(900.0, 0.0), Vec2::ZERO)).masses()[0];
    let (still, fast, extreme) = (mass(0.0), mass(-0.6), mass(1.0));
    let pairs = [
        (still.radius, 2.0 * M),
        (fast.radius, 1.8 * M),
        (extreme.radius, M),
        (fast.ergosphere(), 2.0 * M),
    ];
    for (found, wanted) in pairs {
        assert!((found - wanted).abs() < 1e-9, "{found} for {wanted}");
    }
}

#[test]
fn a_moving_ergosphere_that_runs_a_ship_down_captures_it() {
    let orbit = Some(Orbit { radius: 3000.0, period: 3000.0, phase: 0.0 });
    let hole = Body { position: vec2(-3000.0, 0.0), orbit, ..hole(0.99) };
    let map = Map { bodies: vec![hole], ..space(vec2(-20.0, 400.0), Vec2::ZERO) };
    let end = flight(&course(map), Input::COAST).take(300).find(|ship| ship.crashes > 0).unwrap();
    assert!(matches!(end.status, Status::Wrecked { by: Hazard::Body(BlackHole), .. }));
}

#[test]
fn a_shot_gets_round_with_the_spin_and_is_swallowed_against_it() {
    let ticks_flown = |side: f64| {
        let mut map = zoned(0.95, vec2(2000.0, 0.0), Vec2::ZERO);
        map.weapons.driver.life = 500;
        let (course, position) = (course(map), vec2(-700.0, side * 260.0));
        let (owner, born, weapon) = (ShipId(0), Tick(0), Weapon::Driver);
        let mut shot = Shot { owner, born, weapon, position, velocity: vec2(25.0, 0.0) };
        (0..500).take_while(|&tick| shot.step(&course, &Sky::at(&course, Tick(tick)))).count()
    };
    assert_eq!(ticks_flown(-1.0), 500);
    assert!(ticks_flown(1.0) < 300);
}

#[test]
fn spin_is_refused_beyond_one_and_on_anything_but_a_hole() {
    let refusal = |body| {
        let map = Map { bodies: vec![body], ..space(vec2(900.0, 0.0), Vec2::ZERO) };
        Course::new(map).unwrap_err().to_string()
    };
    assert_eq!(refusal(hole(-1.5)), "`body.spin` must be at least -1.0, but is -1.5");
    assert_eq!(refusal(hole(f64::NAN)), "`body.spin` must be a number, not NaN");
    let star = Body { spin: 0.5, ..body(Star, Vec2::ZERO, 500.0, 30.0) };
    assert!(refusal(star).ends_with("only black holes spin"));
}
