//! Arenas from seeds.

use latehome_shared::flight::Status;
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::Course;
use latehome_shared::mode::Mode;
use latehome_shared::time::EarthTime;

use crate::Bout;

#[test]
fn half_a_turn_leaves_an_arena_as_it_was() {
    for seed in 0..30 {
        let map = generate_arena(seed, Length::ALL[seed as usize % 3]);
        let layout = map.arena.clone().unwrap();
        for points in [&layout.bases, &layout.spawns] {
            assert!(points.iter().all(|&point| points.contains(&-point)), "seed {seed}");
        }
        let triangles = Vec::from_iter(map.terrain[0].triangles.iter().map(|it| it.corners()));
        assert!(triangles.iter().all(|corners| triangles.contains(&corners.map(|corner| -corner))));
        let points = Vec::from_iter(map.structures.iter().flat_map(|it| it.points.iter().copied()));
        assert!(!points.is_empty() && points.iter().all(|&point| points.contains(&-point)));
        let course = Course::for_racing(map).unwrap();
        let (holes, later) = (course.masses(), EarthTime(123.0));
        assert!(holes.iter().all(|a| holes.iter().any(|b| {
            (a.position(later) + b.position(later)).length() < 1e-9
                && (a.mass, a.spin) == (b.mass, b.spin)
        })));
    }
}

#[test]
fn thirty_two_ships_start_apart_and_can_drift_for_four_seconds_unharmed() {
    let names = Vec::from_iter((0..32).map(|number| number.to_string()));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    for seed in 0..24 {
        let mut bout =
            Bout::new(generate_arena(seed, Length::ALL[seed as usize % 3]), Mode::FLAG, &names);
        let starts = Vec::from_iter(bout.race().ships().iter().map(|ship| ship.position));
        for (index, &start) in starts.iter().enumerate() {
            assert!(
                starts[..index].iter().all(|&other| (other - start).length() > 25.0),
                "seed {seed}"
            );
        }
        bout.wait(200);
        assert!(
            bout.race().ships().iter().all(|ship| ship.status == Status::Flying),
            "seed {seed}"
        );
    }
}
