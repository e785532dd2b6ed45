//! Masses, falling, and what edges and tethers do.

use std::f64::consts::TAU;

use latehome_shared::flight::{Ship, Sky};
use latehome_shared::structure::{Link, MovedShip};
use latehome_shared::time::Tick;

use super::*;

fn areas(corners: [[f64; 2]; 3]) -> Vec<f64> {
    let race = race(space([Structure { density: 1.0, ..triangle(corners) }]));
    particles(&race).map(|particle| particle.mass).collect()
}

#[test]
fn each_corner_has_the_mass_of_what_is_nearest_to_it() {
    let cases = [
        // A right angle has the rectangle out to the middle of the hypotenuse, which is half.
        ([[0.0, 0.0], [60.0, 0.0], [0.0, 45.0]], [675.0, 337.5, 337.5]),
        // The circumcentre is (6, 2.5). The corner on the base has triangles of 7.5 and 15 up to it.
        ([[0.0, 0.0], [12.0, 0.0], [6.0, 9.0]], [17.25, 17.25, 19.5]),
        // Sides of 5, 5 and 8. A sharp corner has a right triangle with legs of 2.5 and 2.5 × 3/4.
        ([[0.0, 0.0], [4.0, 3.0], [8.0, 0.0]], [2.34375, 7.3125, 2.34375]),
    ];
    for (corners, expected) in cases {
        areas(corners).into_iter().zip(expected).for_each(|(a, b)| assert_near(a, b, 1e-12));
    }
}

#[test]
fn the_masses_of_lopsided_triangles_match_a_count_of_small_squares() {
    for corners in
        [[[0.0, 0.0], [50.0, 5.0], [20.0, 45.0]], [[0.0, 9.0], [12.0, 30.0], [50.0, 0.0]]]
    {
        let ([a, b, c], mut counted) = (corners.map(|[x, y]| vec2(x, y)), [0.0; 3]);
        for square in 0..250_000 {
            let at = vec2(f64::from(square % 500) + 0.5, f64::from(square / 500) + 0.5) / 10.0;
            let sides =
                [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).cross(at - from) > 0.0);
            let gaps = [a, b, c].map(|corner| (corner - at).length());
            let nearest = (0..3).min_by(|&i, &j| gaps[i].total_cmp(&gaps[j])).unwrap();
            counted[nearest] += if sides == [sides[0]; 3] { 0.01 } else { 0.0 };
        }
        areas(corners).into_iter().zip(counted).for_each(|(a, b)| assert_near(a, b, 0.005));
    }
}

#[test]
fn particles_that_nothing_holds_fall_as_a_ship_does() {
    let velocity = vec2(0.0, 5.0);
    let dust = triangle([[150.0, 0.0], [400.0, 0.0], [400.0, 200.0]]);
    let dust = Structure { strength: 0.0, velocity, ..dust };
    let [with_dust, with_ship] = [true, false].map(|has_dust| {
        let mut map = space(has_dust.then(|| dust.clone()));
        map.bodies = vec![Body { spin: 0.8, ..hole(Vec2::ZERO, 2000.0) }];
        map.start = if has_dust { map.start } else { Start { position: dust.points[0], velocity } };
        ticks(map, 400).last().unwrap()
    });
    let (particle, ship) = (first(&with_dust).particles()[0], with_ship.ships()[0]);
    assert_eq!(ship.crashes, 0);
    assert!((particle.position - ship.position).length() < 1e-6, "{particle:?} {ship:?}");
}

#[test]
fn a_rigid_pendulum_keeps_the_period_of_a_compound_pendulum() {
    let (g, swing) = (0.05, 0.1);
    let hanging = triangle([[0.0, 0.0], [-30.0, 120.0], [30.0, 120.0]]);
    let tilted = hanging.mapped(|point| point.turned(Vec2::from_angle(swing)));
    let map = under_gravity(g, [Structure { pins: vec![0], ..tilted }]);
    // Two equal masses: I = 2 m (30² + 120²), and their weight acts 120 px from the pin.
    let length = (30.0 * 30.0 + 120.0 * 120.0) / 120.0;
    let period = TAU * (length / g).sqrt() * (1.0 + swing * swing / 16.0);

    let offsets =
        ticks(map, 2000).map(|race| particles(&race).map(|it| it.position.x).sum::<f64>());
    let offsets = Vec::from_iter(offsets);
    let crossings = offsets.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times =
        Vec::from_iter(crossings.map(|(it, tick)| f64::from(tick) + it[0] / (it[0] - it[1])));
    assert_near((times[5] - times[0]) / 5.0, period, 0.001);
    let last_swing = offsets[1600..].iter().copied().fold(0.0, greater);
    assert_near(last_swing, -offsets[0], 0.02);
}

#[test]
fn rigid_edges_keep_their_length_under_load_and_under_blows() {
    let beam = girder(vec2(0.0, 0.0), vec2(480.0, 0.0));
    let cantilever = under_gravity(0.1, [Structure { pins: vec![0, 1], ..beam.clone() }]);
    let swinging = under_gravity(0.1, [Structure { pins: vec![0], ..beam.clone() }]);
    let [rammed, rammed_while_pinned] = [vec![], vec![0, 1, 40, 41]].map(|pins| Map {
        start: Start { position: vec2(200.0, -100.0), velocity: vec2(0.0, 10.0) },
        ..space([Structure { pins, ..beam.clone() }])
    });
    let mut dropped = space([beam]);
    dropped.bodies = vec![planet(vec2(200.0, 300.0), 2000.0, 60.0)];
    for (case, map) in
        [cantilever, swinging, rammed, rammed_while_pinned, dropped].into_iter().enumerate()
    {
        let worst = ticks(map, 500).map(|race| worst_strain(&race)).fold(0.0, greater);
        assert!(worst < 0.005, "case {case} has a strain of {worst}");
    }
}

#[test]
fn a_soft_edge_holds_up_to_its_strength_and_then_gives_just_that() {
    // The weight hangs from two edges that are all but upright.
    let (g, shape) = (0.05, triangle([[-1.0, 0.0], [1.0, 0.0], [0.0, 500.0]]));
    let weight = first(&race(space([shape.clone()]))).particles()[2].mass * g;
    let speed_after = |share: f64| {
        let hung = Structure { strength: share * weight / 2.0, pins: vec![0, 1], ..shape.clone() };
        first(&ticks(under_gravity(g, [hung]), 200).last().unwrap()).particles()[2].velocity.y
    };
    assert!(speed_after(1.01).abs() < 0.1 * g);
    assert_near(speed_after(0.98), 0.02 * g * 200.0, 0.1);
    assert_near(speed_after(0.5), 0.5 * g * 200.0, 0.005);
}

#[test]
fn a_soft_edge_comes_back_to_its_length_without_ringing() {
    let shape = triangle([[-1.0, 0.0], [1.0, 0.0], [0.0, 500.0]]);
    let plucked = Structure { strength: 0.2, pins: vec![0, 1], velocity: vec2(0.0, 3.0), ..shape };
    let mass = first(&race(space([plucked.clone()]))).particles()[2].mass;
    let stretch = |race: Race| first(&race).particles()[2].position.y - 500.0;
    let stretches = Vec::from_iter(ticks(newtonian([plucked]), 300).map(stretch));
    // The work done against a steady force of 2 × 0.2 is all the energy that it had.
    assert_near(stretches.iter().copied().fold(0.0, greater), mass * 4.5 / 0.4, 0.01);
    assert!(stretches.iter().all(|&stretch| stretch > -0.01) && stretches[299] < 0.01);
}

#[test]
fn an_edge_snaps_at_its_stated_stretch() {
    let shape = triangle([[-1.0, 0.0], [1.0, 0.0], [0.0, 100.0]]);
    let (strength, velocity) = (0.0, vec2(0.0, 1.0));
    let pulled = Structure { strength, breaks_at: 1.505, pins: vec![0, 1], velocity, ..shape };
    let snapped = ticks(newtonian([pulled]), 51).map(|race| first(&race).snapped().count());
    assert_eq!(Vec::from_iter(snapped)[49..], [0, 2]);
}

#[test]
fn a_tide_tears_a_moon_that_passes_close_and_spares_one_that_keeps_away() {
    let [close, far] = [220.0, 1500.0].map(|distance| {
        let speed = (1500.0_f64 / distance).sqrt();
        let mut map = space([Structure::moon(vec2(distance, 0.0), 72.0, vec2(0.0, speed))]);
        map.bodies = vec![hole(Vec2::ZERO, 1500.0)];
        first(&ticks(map, 600).last().unwrap()).snapped().count()
    });
    assert!(close > 10 && far == 0, "{close} and {far} edges snapped");
}

#[test]
fn a_tether_is_slack_until_it_is_taut_and_then_shares_the_ships_momentum() {
    let mut map = newtonian([]);
    map.start = Start { position: vec2(20.0, 0.0), velocity: vec2(3.0, 0.0) };
    let course = Course::new(map).unwrap();
    let (mut ship, mut sky) = (Ship::at_start(&course), Sky::at(&course, Tick(0)));
    let mut load = Particle { position: Vec2::ZERO, velocity: Vec2::ZERO, mass: 90.0 };
    let tether = Link { length: 80.0, strength: f64::INFINITY, can_slacken: true };
    for tick in 1..=40 {
        let before = ship;
        ship.step(Input::COAST, &course, &sky);
        assert!(load.step_towed(
            tether,
            MovedShip { before: &before, ship: &mut ship, course: &course },
            &sky
        ));
        sky.advance(&course);
        assert!(tick >= 20 || load.position == Vec2::ZERO);
    }
    assert_near((ship.position - load.position).length(), 80.0, 1e-6);
    // 180 × 3 = (180 + 90) × 2
    [ship.velocity.x, load.velocity.x].into_iter().for_each(|speed| assert_near(speed, 2.0, 1e-6));
}
