//! What flight costs, on one core: the figures in `docs/figures.md`.
//!
//! `cargo bench -p latehome-tests --bench physics`

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use latehome_formats::courses::generated;
use latehome_shared::flight::Input;
use latehome_shared::generator::Options;
use latehome_shared::map::{Body, Course};
use latehome_shared::pilot::{PilotKind, simulate};
use latehome_shared::race::{Entrant, Race};
use latehome_shared::replay::Replay;
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::vector::vec2;
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::course;

/// The best of a few runs, in seconds, since noise only ever adds.
fn timed(work: impl Fn()) -> f64 {
    let once = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    };
    (0..7).map(once).fold(f64::INFINITY, f64::min)
}

/// Nanoseconds for a ship's tick, over the first 30 s of a race in which all thrust forward.
fn step_cost(course: &Arc<Course>, ships: usize) -> f64 {
    const TICKS: usize = 1500;
    let entrants = vec![Entrant { name: String::new(), filler: false }; ships];
    let inputs = vec![Input::thrusting(vec2(1.0, 0.0)); ships];
    let seconds = timed(|| {
        let mut race = Race::new(course.clone(), entrants.clone());
        (0..TICKS).for_each(|_| race.step(&inputs));
        black_box(race.checksum());
    });
    seconds * 1e9 / (TICKS * ships) as f64
}

fn main() -> ExitCode {
    let mut verdicts = Verdicts::default();
    let field =
        Vec::from_iter((0..16).map(|number| (format!("rookie {number}"), PilotKind::Rookie)));
    let (mut slowest, mut largest) = (f64::INFINITY, 0);
    for seed in 0..5 {
        let replay = simulate(&generated(seed, Options::default()), &field);
        let bytes = replay.to_bytes();
        let seconds = timed(|| Replay::from_bytes(&bytes).unwrap().verify().unwrap());
        slowest = slowest.min(f64::from(replay.end.0) / f64::from(TICKS_PER_SECOND) / seconds);
        largest = largest.max(bytes.len());
    }
    verdicts.at_least(
        "verify, times real time, slowest of five races of 16 rookies",
        slowest,
        1000.0,
    );
    verdicts.at_most("the largest of their replays, kB", largest as f64 / 1000.0, 100.0);

    let usual = generated(0, Options::default());
    let [few, some, many] = [16, 64, 256].map(|ships| step_cost(&usual, ships));
    println!(
        "A ship's tick takes {few:.0} ns with 16 ships, {some:.0} ns with 64 and {many:.0} ns with 256"
    );
    verdicts.at_most("cost a ship with 256, over that with 16", many / few, 1.1);

    // Nine more copies, weightless and outside the walls, so that the flight is the same. They are
    // in among the rest by x, which is how the generator would list them.
    let mut crowded = usual.map().clone();
    let copies = |body: &Body| {
        let body = *body;
        (0..10).map(move |copy| match copy {
            0 => body,
            _ => Body {
                position: body.position + vec2(0.0, 2000.0 * f64::from(copy)),
                mass: 0.0,
                ..body
            },
        })
    };
    crowded.bodies = crowded.bodies.iter().flat_map(copies).collect();
    let bodies = crowded.bodies.len();
    let ratio = step_cost(&course(crowded), 16) / few;
    verdicts.at_most(
        &format!("cost with {bodies} bodies, over that with {}", bodies / 10),
        ratio,
        10.0,
    );
    verdicts.exit_code()
}
