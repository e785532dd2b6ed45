//! One pilot's flight alone, and figures over many.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Hazard, Input, Ship, ShipId, Sky, Status};
use latehome_shared::generator::{Options, generate};
use latehome_shared::map::{Course, Map};
use latehome_shared::pilot::PilotKind;
use latehome_shared::time::{Millis, Tick};
use latehome_tests::figures::quantile;
use rayon::prelude::*;

pub(crate) struct SoloFlight {
    /// The time home, which is infinite if the ship didn't get there.
    pub(crate) seconds: f64,
    pub(crate) crashes: u32,
    /// How often it came to a star and took on fuel.
    pub(crate) refuels: u32,
    pub(crate) cpu: f64,
}

/// Flies a pilot alone. With `scuttle`, the ship is wrecked on the spot at that tick, which is the
/// cheapest crash that there could be.
pub(crate) fn fly(map: Map, kind: PilotKind, scuttle: Option<Tick>) -> SoloFlight {
    let began = Instant::now();
    let course = Arc::new(Course::for_racing(map).unwrap());
    let mut pilot = kind.pilot(&Fleet::standard(course.clone(), 1), kind.name(), ShipId(0));
    let run = fly_by(&course, |tick, ship| {
        if Some(tick) == scuttle && ship.status == Status::Flying {
            ship.status = Status::Wrecked { during: tick, by: Hazard::Space };
        }
        pilot.steer(tick, ship)
    });
    SoloFlight { cpu: began.elapsed().as_secs_f64(), ..run }
}

/// The flight that `steer` gives. Its `cpu` is left at zero.
pub(crate) fn fly_by(
    course: &Course,
    mut steer: impl FnMut(Tick, &mut Ship) -> Input,
) -> SoloFlight {
    let (mut ship, mut sky) = (Ship::at_start(course), Sky::at(course, Tick(0)));
    let (mut refuels, mut was_refuelling) = (0, false);
    while !ship.is_done(course) && sky.tick().0 < course.map().race.time_limit {
        let (input, fuel) = (steer(sky.tick(), &mut ship), ship.fuel);
        ship.step(input, course, &sky);
        sky.advance(course);
        let is_refuelling = ship.fuel > fuel + course.map().ship.trickle;
        refuels += u32::from(is_refuelling && !was_refuelling);
        was_refuelling = is_refuelling || (was_refuelling && ship.fuel >= fuel);
    }
    let seconds = match ship.status {
        Status::Home(at) => Millis::from_ticks(at.0).seconds(),
        _ => f64::INFINITY,
    };
    SoloFlight { seconds, crashes: ship.crashes, refuels, cpu: 0.0 }
}

/// What `run` gives on the map of each seed.
pub(crate) fn over<T: Send>(
    seeds: &Range<u64>,
    options: Options,
    run: impl Fn(u64, Map) -> T + Sync,
) -> Vec<T> {
    let seeds = Vec::from_iter(seeds.clone()).into_par_iter().with_max_len(1);
    seeds.map(|seed| run(seed, generate(seed, options))).collect()
}

pub(crate) fn median(runs: &[SoloFlight]) -> f64 {
    quantile(runs.iter().map(|run| run.seconds), 0.5)
}

pub(crate) fn mean<T>(runs: &[T], of: impl Fn(&T) -> f64) -> f64 {
    runs.iter().map(of).sum::<f64>() / runs.len() as f64
}

/// The share that got home.
pub(crate) fn home(runs: &[SoloFlight]) -> f64 {
    mean(runs, |run| f64::from(run.seconds.is_finite()))
}

/// The share of seeds on which `first` got home sooner than `second`.
pub(crate) fn beats(first: &[SoloFlight], second: &[SoloFlight]) -> f64 {
    let wins = first.iter().zip(second).filter(|(first, second)| first.seconds < second.seconds);
    wins.count() as f64 / first.len() as f64
}

pub(crate) fn print_heading(title: &str) {
    println!("\n{title}\n");
    println!(
        "| pilot | median | quartiles | slowest | home | crashes a race | refuels a race | CPU a race |"
    );
    println!("|---|---|---|---|---|---|---|---|");
}

pub(crate) fn print_row(pilot: &str, runs: &[SoloFlight]) {
    let [low, middle, high, slowest] =
        [0.25, 0.5, 0.75, 1.0].map(|share| quantile(runs.iter().map(|run| run.seconds), share));
    let (crashes, refuels) =
        (mean(runs, |run| run.crashes.into()), mean(runs, |run| run.refuels.into()));
    let (home, cpu) = (100.0 * home(runs), mean(runs, |run| run.cpu));
    println!(
        "| {pilot} | {middle:.1} s | {low:.1} to {high:.1} s | {slowest:.1} s | {home:.1}% | {crashes:.2} | {refuels:.1} | {cpu:.2} s |"
    );
}
