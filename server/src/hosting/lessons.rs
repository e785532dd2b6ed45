//! The courses on which newcomers try flying and guns, for no points.

use std::sync::{Arc, LazyLock};

use latehome_formats::map::BuiltIn;
use latehome_net::wire::Lesson;
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::{BodyKind, Course, Map};
use latehome_shared::mode::Mode;
use latehome_shared::time::TICKS_PER_SECOND;

/// How much nearer Earth is than in the tutorial, in px.
const SHORTENED_BY: f64 = 3200.0;
/// How far the planet is moved aside, in px, so that a pilot who holds one key only passes near it.
const PLANET_ASIDE: f64 = 260.0;
const FLYING_SECONDS: u32 = 60;
const GUNS: Mode = Mode::Deathmatch { seconds: 40, teams: false };
const ARENA_SEED: u64 = 1;

static COURSES: LazyLock<[Arc<Course>; 2]> = LazyLock::new(|| {
    let arena = generate_arena(ARENA_SEED, Length::Short);
    [(Lesson::Flying, first_flight(), Mode::Race), (Lesson::Guns, arena, GUNS)].map(
        |(lesson, map, mode)| {
            let map = Map { name: lesson.title().to_owned(), seed: None, ..map };
            Arc::new(Course::for_racing(map).expect("a lesson's map is sound").for_mode(mode))
        },
    )
});

/// The course of `lesson`. The first call builds them all, which is too slow for the thread that ticks.
pub(super) fn course(lesson: Lesson) -> &'static Arc<Course> {
    &COURSES[lesson as usize]
}

/// The tutorial, ended before its black hole.
fn first_flight() -> Map {
    let mut map = BuiltIn::TUTORIAL.course().map().clone();
    map.bodies.retain(|body| body.kind != BodyKind::BlackHole);
    for planet in map.bodies.iter_mut().filter(|body| body.kind == BodyKind::Planet) {
        planet.position.y += PLANET_ASIDE;
    }
    if let (Some(earth), Some(bounds)) = (&mut map.earth, &mut map.bounds) {
        earth.position.x -= SHORTENED_BY;
        bounds.max.x -= SHORTENED_BY;
    }
    map.race.time_limit = FLYING_SECONDS * TICKS_PER_SECOND;
    map
}
