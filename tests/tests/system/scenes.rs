//! What is said and shown about a race: gaps, the director's choice, flybys, lessons and scenery.

use latehome::scene::replay_cursor::ReplayCursor;
use latehome::scene::scenery::{HeightMap, Particles};
use latehome::scene::{
    Checkpoints, Coach, FlybyWatch, Lesson, Player, Pose, PracticeContest, Scene, SpectatorCamera,
    Splits,
};
use latehome_formats::campaign::Clock;
use latehome_formats::courses::generated;
use latehome_formats::map::BuiltIn;
use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Direction, Input, Ship, ShipId};
use latehome_shared::generator::{Length, Options};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::pilot::{PilotKind, StepBudget};
use latehome_shared::time::{EarthTime, Millis, Tick};
use latehome_shared::vector::vec2;
use latehome_tests::maps::{course, dash};

fn staged(course: &std::sync::Arc<Course>, ships: usize, own: Option<ShipId>) -> Scene {
    let players = Livery::all().take(ships).map(|livery| Player {
        name: String::new(),
        livery,
        ghost: false,
    });
    Scene::staged(Fleet::standard(course.clone(), ships), players, own)
}

#[test]
fn a_gap_is_how_long_ago_the_leader_was_here_and_the_camera_takes_the_closest_fight() {
    let course = course(dash(9000.0));
    let (mut scene, mut splits) = (staged(&course, 3, None), Splits::default());
    for tick in 0..1000 {
        // All at 5 px a tick, having left 0, 100 and 110 ticks late.
        scene.pose(
            tick.into(),
            [0, 100, 110].map(|late| {
                let ship = Ship {
                    position: vec2(5.0 * f64::from((tick - late).max(0)), 0.0),
                    ..Ship::at_start(&course)
                };
                Pose { before: ship, after: ship, input: Input::COAST }
            }),
        );
        splits.update(&scene);
    }
    assert!((splits.gap(&scene, ShipId(0), ShipId(1)) - 2.0).abs() < 0.03);
    let mut director = SpectatorCamera::default();
    assert_eq!(director.subject(&scene, &scene.order()), Some(ShipId(2)));
    director.choose_next(&scene.order(), 1);
    assert_eq!(director.subject(&scene, &scene.order()), Some(ShipId(0)));
}

#[test]
fn ships_that_a_crash_has_brought_together_have_next_to_no_gap() {
    let course = course(dash(9000.0));
    let (mut scene, mut splits) = (staged(&course, 2, None), Splits::default());
    for tick in 0..=500 {
        // The leader lies wrecked at 2,000 px and is put back to 1,700, as the other comes up to it.
        let leader = if tick < 500 { (5.0 * f64::from(tick)).min(2000.0) } else { 1700.0 };
        let poses = [leader, 3.3 * f64::from(tick)].map(|x| {
            let ship = Ship { position: vec2(x, 0.0), ..Ship::at_start(&course) };
            Pose { before: ship, after: ship, input: Input::COAST }
        });
        scene.pose(tick.into(), poses);
        splits.update(&scene);
    }
    // They are 50 px apart, although the leader first came by 3.4 s ago.
    assert!((0.1..0.5).contains(&splits.gap(&scene, ShipId(0), ShipId(1))));
}

#[test]
fn the_aces_best_flyby_is_reported_as_a_gain() {
    let course = generated(7, Options { length: Length::Short, ..Options::default() });
    let mut reel =
        ReplayCursor::new(&simulate(&course, &[("ace".to_owned(), PilotKind::Ace)])).unwrap();
    let (mut scene, mut watch, mut best) =
        (staged(&course, 1, None), FlybyWatch::default(), 0.0f64);
    for tick in (0..reel.end().0).map(Tick) {
        reel.seek(tick);
        scene.pose(tick.at(0.0).0, reel.poses(tick));
        watch.update(&scene, &course, &scene.figures()[0]);
        best = best.max(watch.latest.map_or(0.0, |flyby| flyby.gain));
    }
    assert!((0.1..0.7).contains(&best), "{best}");
}

#[test]
fn the_tutorial_teaches_each_thing_in_turn_and_its_run_verifies() {
    let course = BuiltIn::TUTORIAL.course();
    let (mut solo, mut coach) = (
        PracticeContest::alone(Fleet::standard(course.clone(), 1), "Al", Clock::Earth),
        Coach::default(),
    );
    let (mut scene, mut taught) = (staged(&course, 1, Some(ShipId(0))), Vec::new());
    while !solo.race().is_over() {
        solo.advance(0.8, &mut StepBudget::for_a_frame());
        solo.show(&mut scene, None);
        let lesson = coach.advise(&scene, &course, false, None);
        taught.extend(lesson.filter(|lesson| taught.last() != Some(lesson)));
        solo.steer(match lesson {
            Some(Lesson::Coast) => Input::COAST,
            Some(Lesson::Boost) => Input::COAST.with_boost(Some(Direction::Right)),
            _ => Input::thrusting(vec2(1.0, 0.0)),
        });
    }
    assert_eq!(
        taught,
        [Lesson::Thrust, Lesson::Coast, Lesson::Boost, Lesson::Refuel, Lesson::Flyby]
    );
    let done = Lesson::IN_ORDER.map(|lesson| coach.has_seen(lesson));
    assert_eq!((&done[..3], done[4]), (&[true; 3][..], false), "it was told of no flyby");
    solo.replay().verify().unwrap();
}

#[test]
fn the_tutorial_notices_that_someone_who_only_holds_a_key_neither_coasted_nor_boosted() {
    let course = BuiltIn::TUTORIAL.course();
    let mut solo = PracticeContest::alone(Fleet::standard(course.clone(), 1), "Al", Clock::Earth);
    let (mut scene, mut coach) = (staged(&course, 1, Some(ShipId(0))), Coach::default());
    while !solo.race().is_over() {
        solo.steer(Input::thrusting(vec2(1.0, 0.0)));
        solo.advance(0.8, &mut StepBudget::for_a_frame());
        solo.show(&mut scene, None);
        coach.advise(&scene, &course, false, None);
    }
    let done = [Lesson::Thrust, Lesson::Coast, Lesson::Boost].map(|each| coach.has_seen(each));
    assert_eq!(done, [true, false, false]);
}

#[test]
fn splits_fall_at_each_quarter_on_either_clock_and_a_stored_run_gives_the_same() {
    // A proper speed of 9 px a tick is 0.6 c, or 7.2 px a tick on Earth's clock.
    let mut map = dash(3600.0);
    map.start.velocity = vec2(9.0, 0.0);
    let course = course(map);
    let quarter = course.distance_left(course.map().start.position) / 4.0;
    for (clock, speed) in [(Clock::Earth, 7.2), (Clock::Ship, 9.0)] {
        let mut solo = PracticeContest::alone(Fleet::standard(course.clone(), 1), "Al", clock);
        solo.advance(2000.0, &mut StepBudget::for_a_frame());
        let expected = [1.0, 2.0, 3.0].map(|count| Millis::from_ticks(count * quarter / speed));
        assert_eq!(solo.checkpoints().times(), expected);
        assert_eq!(Checkpoints::of(&solo.replay(), clock).times(), expected);
    }
}

#[test]
fn comets_have_tails_of_50_to_90_and_stay_put_on_the_course_as_the_camera_moves() {
    let (course, mut heights, mut particles) =
        (generated(1, Options::default()), HeightMap::default(), Particles::new(10));
    let mut heads = Vec::new();
    for camera in [0.0, 0.0, 333.0] {
        heights.update(&course, EarthTime(0.0), vec2(camera, 0.0));
        particles.step(&heights, 0.0);
        heads.push(heights.origin().x + f64::from(particles.comets[0].head.offset[0]));
    }
    assert!((heads[2] - heads[0]).abs() < 0.01, "{heads:?}");
    assert!(particles.comets.iter().all(|comet| (50..=90).contains(&comet.tail.len())));
}
