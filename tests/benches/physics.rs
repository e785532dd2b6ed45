//! What flight costs, on one core: the figures in `docs/figures.md`.
//!
//! `cargo bench -p latehome-tests --bench physics`

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use fearless_simd::{Level, dispatch};
use latehome_formats::courses::generated;
use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::generator::{Options, Preset};
use latehome_shared::lanes::InstructionSet;
use latehome_shared::map::{Body, Course};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::vector::vec2;
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::course;

const RUNS: usize = 7;

/// The best of a few runs, in seconds, since noise only ever adds.
fn timed(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    };
    (0..RUNS).map(once).fold(f64::INFINITY, f64::min)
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

fn rookies(count: usize) -> Vec<(String, PilotKind)> {
    (0..count).map(|number| (format!("rookie {number}"), PilotKind::Rookie)).collect()
}

/// What one tick of a race begins with.
struct Moment {
    ships: Vec<Ship>,
    inputs: Vec<Input>,
    sky: Sky,
}

/// Every tenth tick of `replay`.
fn moments(replay: &Replay) -> Vec<Moment> {
    let (mut playback, mut moments) = (replay.play().unwrap(), Vec::new());
    while !playback.race().is_over() {
        let (tick, ships) = (playback.race().tick(), playback.race().ships().to_vec());
        playback.step();
        if tick.0.is_multiple_of(10) {
            let sky = Sky::at(playback.race().course(), tick);
            moments.push(Moment { ships, inputs: playback.inputs().to_vec(), sky });
        }
    }
    moments
}

/// Nanoseconds for a flying ship's tick, if `step` takes the first `count` ships through each moment.
fn moment_cost(moments: &[Moment], count: usize, step: impl Fn(&mut [Ship], &Moment)) -> f64 {
    // Each run goes through them all, so that no moment's branches are learnt.
    let mut best = vec![f64::INFINITY; moments.len()];
    for _ in 0..RUNS {
        for (moment, best) in moments.iter().zip(&mut best) {
            let (mut ships, began) = (moment.ships[..count].to_vec(), Instant::now());
            step(black_box(&mut ships), moment);
            *best = best.min(began.elapsed().as_secs_f64());
        }
    }
    let ships = moments.iter().flat_map(|moment| &moment.ships[..count]);
    best.iter().sum::<f64>() * 1e9
        / ships.filter(|ship| ship.status == Status::Flying).count() as f64
}

/// Nanoseconds that `operation` takes for each number, in the widest registers and with nothing to wait for.
fn throughput(operation: impl Fn(f64) -> f64) -> f64 {
    let numbers = Vec::from_iter((0..2048).map(|number| 1.1 + f64::from(number)));
    let mut results = numbers.clone();
    let mut pass = || {
        dispatch!(Level::new(), _ => {
            for (result, &number) in results.iter_mut().zip(black_box(&numbers)) {
                *result = operation(number);
            }
        });
        black_box(&results);
    };
    timed(|| (0..100).for_each(|_| pass())) * 1e9 / (100 * 2048) as f64
}

/// Ships stepped together, beside the same ships stepped alone and beside the limit.
fn groups(course: &Arc<Course>, verdicts: &mut Verdicts) {
    // The least that a thrusting ship needs. `docs/physics.md` counts them.
    let masses = course.masses().len() as f64;
    let [root, division] = [throughput(f64::sqrt), throughput(f64::recip)];
    let limit = (masses + 6.0) * root + (masses + 19.0) * division;
    println!(
        "A square root takes {root:.2} ns and a division {division:.2} ns, so among {masses} masses a \
         ship's tick can't take under {limit:.0} ns"
    );

    let scattered = moments(&simulate(course, &rookies(256)));
    let as_the_first = |moment: &Moment| Moment {
        ships: vec![moment.ships[0]; 64],
        inputs: vec![moment.inputs[0]; 64],
        sky: moment.sky.clone(),
    };
    let abreast = Vec::from_iter(scattered.iter().map(as_the_first));
    for (moments, count, what) in [
        (&scattered, 16, "rookies"),
        (&scattered, 64, "rookies"),
        (&scattered, 256, "rookies"),
        (&abreast, 64, "ships in one place"),
    ] {
        let alone = moment_cost(moments, count, |ships, Moment { inputs, sky, .. }| {
            ships.iter_mut().zip(inputs).for_each(|(ship, &input)| ship.step(input, course, sky));
        });
        for (name, set) in InstructionSet::all() {
            let cost = moment_cost(moments, count, |ships, Moment { inputs, sky, .. }| {
                set.step(ships.iter_mut().zip(inputs.iter().copied()), course, sky);
            });
            println!(
                "{count} {what}: {alone:.0} ns a ship's tick alone and {cost:.0} ns by {name}, which is \
                 {:.1} times the limit",
                cost / limit
            );
            if count >= 64 {
                verdicts.at_least("times the speed of ships alone", alone / cost, 2.5);
            }
        }
    }
}

fn verifying(verdicts: &mut Verdicts) {
    let mut slowest = f64::INFINITY;
    for seed in 0..5 {
        let replay = simulate(&generated(seed, Options::default()), &rookies(16));
        let bytes = replay.to_bytes();
        let seconds = timed(|| Replay::from_bytes(&bytes).unwrap().verify().unwrap());
        slowest = slowest.min(f64::from(replay.end.0) / f64::from(TICKS_PER_SECOND) / seconds);
    }
    verdicts.at_least(
        "verify, times real time, slowest of five races of 16 rookies",
        slowest,
        8000.0,
    );
}

/// Seconds for a `pilot` to fly a race, over three seeds.
fn pilot_cost(pilot: PilotKind, options: Options) -> f64 {
    let field = [(pilot.name().to_owned(), pilot)];
    let courses = (0..3).map(|seed| generated(seed, options));
    courses.map(|course| timed(|| drop(simulate(&course, &field)))).sum::<f64>() / 3.0
}

fn main() -> ExitCode {
    let mut verdicts = Verdicts::default();
    let usual = generated(0, Options::default());
    groups(&usual, &mut verdicts);
    verifying(&mut verdicts);
    for (pilot, most) in [(PilotKind::Rookie, 0.2), (PilotKind::Ace, 0.5)] {
        let what = format!("seconds for the {pilot} to fly a race");
        verdicts.at_most(&what, pilot_cost(pilot, Options::default()), most);
    }
    let voyage =
        pilot_cost(PilotKind::Ace, Options { preset: Preset::Voyage, ..Options::default() });
    println!("The ace takes {voyage:.2} s to fly a voyage");

    let [few, many] = [16, 256].map(|ships| step_cost(&usual, ships));
    verdicts.at_most("a race's cost a ship with 256, over that with 16", many / few, 1.1);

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
