//! What structures run into, and what runs into them.

use latehome_shared::flight::Weapon;
use latehome_shared::map::{Bounds, Walls};
use latehome_shared::random::Random;
use latehome_shared::terrain::Terrain;

use super::*;

/// A ship, a girder and two balls of jelly, all on their way to one spot.
fn pile_up(random: &mut Random) -> Map {
    let mut aimed =
        |from: Vec2| -from / 60.0 + vec2(random.between(-0.3, 0.3), random.between(-0.3, 0.3));
    let ball = |centre: Vec2, velocity, strength| Structure {
        strength,
        breaks_at: 2.0,
        ..Structure::moon(centre, 48.0, velocity)
    };
    let [left, right, above] = [vec2(-200.0, 0.0), vec2(180.0, 30.0), vec2(10.0, -300.0)];
    let beam = girder(vec2(0.0, -70.0), vec2(20.0, 70.0));
    let structures = [ball(left, aimed(left), 0.3), ball(right, aimed(right), 30.0), beam];
    Map { start: Start { position: above, velocity: aimed(above) }, ..newtonian(structures) }
}

#[test]
fn a_closed_system_keeps_its_momentum_and_never_gains_energy() {
    let mut random = Random::new(3);
    for relativistic in [false, true, false, true, false, false] {
        let mut map = pile_up(&mut random);
        map.physics.c = if relativistic { 12.0 } else { map.physics.c };
        let start = race(map.clone());
        let mut least = energy(&start);
        for race in ticks(map, 400) {
            assert!(
                (momentum(&race) - momentum(&start)).length() < 1e-3 * momentum(&start).length()
            );
            let gain = (energy(&race) - least) / energy(&start);
            assert!(relativistic || gain < 0.01, "it gains {gain} at tick {}", race.tick());
            least = if gain < 0.0 { energy(&race) } else { least };
        }
        assert!(least < 0.8 * energy(&start), "they should have collided");
    }
}

#[test]
fn a_spinning_girder_keeps_spinning() {
    let spun = Structure {
        pins: vec![0],
        velocity: vec2(0.0, 3.0),
        ..triangle([[0.0, 0.0], [60.0, -5.0], [60.0, 5.0]])
    };
    let energies = Vec::from_iter(ticks(newtonian([spun]), 2000).map(|race| energy(&race)));
    assert!(energies.iter().all(|&later| later <= energies[0] * 1.0001));
    assert_near(energies[1999], energies[10], 0.01);
}

#[test]
fn a_ship_at_the_speed_of_light_goes_through_nothing() {
    let (top, bottom) = (vec2(300.0, -240.0), vec2(300.0, 240.0));
    let sliver = Structure {
        pins: vec![0, 1, 2],
        ..triangle([[300.0, -300.0], [300.1, 0.0], [300.0, 300.0]])
    };
    let rigid = Structure { strength: f64::INFINITY, ..Structure::net(top, bottom) };
    let gossamer = Structure { density: 0.0002, ..rigid.clone() };
    let mut random = Random::new(5);
    for (case, wall) in [sliver, rigid, gossamer].into_iter().enumerate() {
        for _ in 0..8 {
            let position = vec2(random.between(0.0, 12.0), random.between(-50.0, 50.0));
            // 99.99% of c.
            let map = Map {
                start: Start { position, velocity: vec2(850.0, 0.0) },
                ..space([wall.clone()])
            };
            let end = ticks(map, 45).last().unwrap();
            // Gossamer is too light to be solved against such a blow, so it stretches instead.
            let front = particles(&end).map(|it| it.position.x).fold(0.0, greater);
            assert!(
                end.ships()[0].position.x < if case == 2 { front } else { 300.0 },
                "case {case}"
            );
        }
    }
}

fn thin_rock() -> Terrain {
    let triangles = [[vec2(300.0, -900.0), vec2(300.5, 0.0), vec2(300.0, 900.0)].into()].into();
    Terrain { density: 0.0, softening: 10.0, colour: [9; 3], triangles }
}

#[test]
fn a_structure_at_the_speed_of_light_goes_through_nothing() {
    let sliver = triangle([[300.0, -900.0], [300.1, 0.0], [300.0, 900.0]]);
    let walls = [
        Map { terrain: vec![thin_rock()], ..space([]) },
        Map { bodies: vec![planet(vec2(5300.0, 0.0), 0.0, 5000.0)], ..space([]) },
        Map {
            bounds: Some(Bounds::new(vec2(-1e5, -1e5), vec2(299.0, 1e5), Walls::Bounce)),
            ..space([])
        },
        space([Structure { pins: vec![0, 1, 2], ..sliver }]),
    ];
    for (case, wall) in walls.into_iter().enumerate() {
        for strength in [1.0, f64::INFINITY] {
            let dart = triangle([[0.0, -20.0], [47.0, 3.0], [0.0, 20.0]]);
            let mut map = wall.clone();
            map.structures.insert(0, Structure { velocity: vec2(850.0, 0.0), strength, ..dart });
            for race in ticks(map, 40) {
                let particles = first(&race).particles();
                assert!(
                    particles.iter().all(|it| it.position.x < 301.0),
                    "case {case}: {particles:?}"
                );
            }
        }
    }
}

#[test]
fn an_edge_comes_to_rest_on_a_peak_that_passes_between_its_ends() {
    let peak = [vec2(0.0, 100.0), vec2(-20.0, 400.0), vec2(20.0, 400.0)].into();
    let mut map = under_gravity(0.05, [triangle([[-200.0, 0.0], [200.0, 0.0], [0.0, -5.0]])]);
    map.terrain = vec![Terrain { triangles: [peak].into(), ..thin_rock() }];
    let end = ticks(map, 150).last().unwrap();
    assert_near(first(&end).particles()[0].position.y, 98.5, 0.01);
}

#[test]
fn a_net_catches_a_ship_and_throws_it_back() {
    let mut map = space([Structure::net(vec2(300.0, -200.0), vec2(300.0, 200.0))]);
    map.start = Start { position: Vec2::ZERO, velocity: vec2(7.0, 0.0) };
    let ships = Vec::from_iter(ticks(map, 250).map(|race| race.ships()[0]));
    let deepest = ships.iter().map(|ship| ship.position.x).fold(0.0, greater);
    let thrown = ships[249].velocity.x;
    assert!(deepest > 340.0 && (-7.0..-3.5).contains(&thrown), "{deepest} px, and then {thrown}");
}

#[test]
fn a_ship_that_starts_inside_a_structure_is_let_out() {
    let cage = triangle([[-200.0, -200.0], [200.0, -200.0], [0.0, 200.0]]);
    let mut map = space([Structure { pins: vec![0, 1, 2], ..cage }]);
    map.start = Start { position: Vec2::ZERO, velocity: vec2(3.0, 0.0) };
    assert!(ticks(map, 100).last().unwrap().ships()[0].position.x > 280.0);
}

/// After a ship has faced `wall` and fired `weapon` for 300 ticks, how many edges have snapped, and
/// whether any shot got past.
fn shoot_at(wall: Structure, weapon: Weapon) -> (usize, bool) {
    let mut map = space([wall]);
    (map.weapons.enabled, map.weapons.truce, map.start.position) = (true, 0, vec2(0.0, 5.0));
    let (mut race, mut got_past) = (race(map), false);
    for _ in 0..300 {
        race.step(&[Input::COAST.with_aim(Some(vec2(1.0, 0.0))).with_trigger(Some(weapon))]);
        got_past |= race.barrage().shots.iter().any(|shot| shot.position.x > 260.0);
    }
    (first(&race).snapped().count(), got_past)
}

#[test]
fn shots_cut_through_a_barricade_but_not_through_a_net() {
    let (top, bottom) = (vec2(150.0, -120.0), vec2(150.0, 120.0));
    for weapon in [Weapon::Beam, Weapon::Driver] {
        let (snapped, got_past) = shoot_at(Structure::barricade(top, bottom), weapon);
        assert!(snapped >= 3 && got_past, "{weapon:?} cuts {snapped}");
        assert_eq!(shoot_at(Structure::net(top, bottom), weapon), (0, false));
    }
}

#[test]
fn a_hole_takes_a_structure_that_falls_into_it() {
    let mut map = space([girder(vec2(200.0, 0.0), vec2(300.0, 0.0))]);
    map.bodies = vec![hole(Vec2::ZERO, 1500.0)];
    let end = ticks(map, 400).last().unwrap();
    assert!((0..10).all(|point| first(&end).is_lost(point)) && first(&end).edges().count() == 0);
}

#[test]
fn no_map_within_the_limits_makes_a_number_that_is_not_one() {
    let mut random = Random::new(11);
    for _ in 0..60 {
        let mut any = |choices: &[f64]| choices[random.below(choices.len())];
        let mut structure = || Structure {
            density: any(&[1e-9, 0.02, 1e9]),
            strength: any(&[0.0, 1e-300, 5.0, 1e300, f64::INFINITY]),
            breaks_at: any(&[1.0001, 1e300, f64::INFINITY]),
            velocity: vec2(any(&[0.0, 5.0, 1e12]), 0.0),
            ..Structure::net(vec2(-30.0, 0.0), vec2(30.0, 0.0)).mapped({
                let scale = any(&[0.001, 1.0, 1e4]);
                move |point| point * scale
            })
        };
        let mut map = space([structure(), structure()]);
        map.physics.c = any(&[1e-3, 12.0, 1e9]);
        map.bodies = vec![planet(vec2(0.0, 40.0), any(&[0.0, 1e3, 1e12]), any(&[1e-6, 30.0]))];
        map.start = Start { position: vec2(0.0, -30.0), velocity: vec2(0.0, any(&[1.0, 1e12])) };
        if Course::new(map.clone()).is_ok() {
            let end = ticks(map.clone(), 60).last().unwrap();
            let is_finite =
                |it: Particle| (it.position.length() + it.velocity.length()).is_finite();
            assert!(masses(&end).all(is_finite), "{map:?}");
        }
    }
}
