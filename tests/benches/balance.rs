//! How the built-in pilots fare, each alone, over many seeds: the table in `docs/courses.md`.
//!
//! `cargo bench -p latehome-tests --bench balance -- [FIRST_SEED [SEEDS]]`

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use latehome_shared::flight::{Hazard, Ship, Sky, Status};
use latehome_shared::generator::{Options, generate};
use latehome_shared::map::{Course, Map};
use latehome_shared::pilot::PilotKind::{self, Ace, Careful, Forward, Rookie};
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::time::{EarthTime, Millis, Tick};
use latehome_tests::figures::{Verdicts, quantile};
use rayon::prelude::*;

/// The two controls are flown on this many of the seeds.
const CONTROL_SEEDS: u64 = 30;

struct Run {
    /// Infinite if it didn't get home.
    seconds: f64,
    crashes: u32,
    cpu: f64,
}

/// With `scuttle`, the ship is wrecked on the spot at that tick: the cheapest crash there could be.
fn fly(map: Map, kind: PilotKind, scuttle: Option<Tick>) -> Run {
    let began = Instant::now();
    let course = Arc::new(Course::for_racing(map).unwrap());
    let (mut ship, mut sky) = (Ship::at_start(&course), Sky::at(&course, Tick(0)));
    let mut pilot = kind.pilot(&Fleet::standard(course.clone(), 1), kind.name(), ShipId(0));
    while !ship.is_done(&course) && sky.tick().0 < course.map().race.time_limit {
        if Some(sky.tick()) == scuttle && ship.status == Status::Flying {
            ship.status = Status::Wrecked { during: sky.tick(), by: Hazard::Space };
        }
        ship.step(pilot.steer(sky.tick(), &ship), &course, &sky);
        sky.advance(&course);
    }
    let seconds = match ship.status {
        Status::Home(at) => Millis::from_ticks(at.0).seconds(),
        _ => f64::INFINITY,
    };
    Run { seconds, crashes: ship.crashes, cpu: began.elapsed().as_secs_f64() }
}

fn over(seeds: &Range<u64>, run: impl Fn(u64, Map) -> Run + Sync) -> Vec<Run> {
    let seeds = Vec::from_iter(seeds.clone()).into_par_iter().with_max_len(1);
    seeds.map(|seed| run(seed, generate(seed, Options::default()))).collect()
}

fn median(runs: &[Run]) -> f64 {
    quantile(runs.iter().map(|run| run.seconds), 0.5)
}

fn mean(runs: &[Run], of: impl Fn(&Run) -> f64) -> f64 {
    runs.iter().map(of).sum::<f64>() / runs.len() as f64
}

fn home(runs: &[Run]) -> f64 {
    mean(runs, |run| f64::from(run.seconds.is_finite()))
}

fn held_still(mut map: Map) -> Map {
    for body in &mut map.bodies {
        if let Some(orbit) = body.orbit.take() {
            body.position += orbit.offset(EarthTime(0.0));
        }
    }
    map
}

fn main() -> std::process::ExitCode {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let first = numbers.next().unwrap_or(0);
    let seeds = first..first + numbers.next().unwrap_or(100);
    let controls = first..seeds.end.min(first + CONTROL_SEEDS);

    println!(
        "Seeds {seeds:?}\n\n| pilot | median | quartiles | slowest | home | crashes a race | CPU a race |"
    );
    println!("|---|---|---|---|---|---|---|");
    let [forward, rookie, careful, ace] = PilotKind::ALL.map(|kind| {
        let runs = over(&seeds, |_, map| fly(map, kind, None));
        let [low, middle, high, slowest] = [0.25, 0.5, 0.75, 1.0].map(|q| quantile(runs.iter().map(|r| r.seconds), q));
        let (crashes, cpu) = (mean(&runs, |run| run.crashes.into()), mean(&runs, |run| run.cpu));
        let home = 100.0 * home(&runs);
        println!("| `{kind}` | {middle:.1} s | {low:.1} to {high:.1} s | {slowest:.1} s | {home:.0}% | {crashes:.2} | {cpu:.2} s |");
        runs
    });

    println!();
    let mut verdicts = Verdicts::default();
    verdicts.at_least("share of races in which ace gets home", home(&ace), 1.0);
    verdicts.at_least("share of races in which careful gets home", home(&careful), 1.0);
    verdicts.at_most("ace's time over careful's", median(&ace) / median(&careful), 0.88);
    verdicts.at_least("rookie's time, s", median(&rookie), 60.0);
    verdicts.at_most("rookie's time, s", median(&rookie), 90.0);
    verdicts.at_most("rookie's crashes a race", mean(&rookie, |run| run.crashes.into()), 1.5);
    verdicts.at_least("forward's time over rookie's", median(&forward) / median(&rookie), 1.2);
    verdicts.at_most("ace's CPU a race, s", mean(&ace, |run| run.cpu), 2.0);
    verdicts.at_most("rookie's CPU a race, s", mean(&rookie, |run| run.cpu), 0.2);

    // Resting bodies give nothing to a flyby, and are as much in careful's way as moving ones.
    let still = [Ace, Careful]
        .map(|kind| median(&over(&controls, |_, map| fly(held_still(map), kind, None))));
    println!(
        "With the bodies held still, ace takes {:.1} s and careful {:.1} s: {:.2}",
        still[0],
        still[1],
        still[0] / still[1]
    );

    for (kind, plain) in [(Forward, forward), (Rookie, rookie), (Ace, ace)] {
        let seeds = if kind == Ace { &controls } else { &seeds };
        let scuttled =
            over(seeds, |seed, map| fly(map, kind, Some(Tick(50 + (seed * 619 % 1800) as u32))));
        let losses: Vec<_> = scuttled
            .iter()
            .zip(&plain)
            .map(|(a, b)| a.seconds - b.seconds)
            .filter(|loss| !loss.is_nan())
            .collect();
        let paid = losses.iter().filter(|&&loss| loss < 0.0).count();
        let what = format!(
            "median s that a deliberate crash costs {kind} (faster in {paid} of {})",
            losses.len()
        );
        verdicts.at_least(&what, quantile(losses, 0.5), 0.0);
    }
    verdicts.exit_code()
}
