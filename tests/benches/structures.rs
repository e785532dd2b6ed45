//! What structures cost, on one core and on the wire: the figures in `docs/figures.md`.
//!
//! `cargo bench -p latehome-tests --bench structures -- [cost|wire]`

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use latehome_shared::fleet::Entrant;
use latehome_shared::flight::ShipId;
use latehome_shared::map::{Course, Map};
use latehome_shared::mode::Mode;
use latehome_shared::race::Race;
use latehome_tests::figures::{HEADERS, Verdicts, quantile, run_parts};
use latehome_tests::maps::racing;
use latehome_tests::structures::{Seen, brawling, cluttered_arena};
use latehome_tests::weather::Weather;

const SHIPS: u16 = 32;
const SECONDS: u32 = 20;
/// The strengths of moons that mostly hold together in the arena, and of those that end as heaps of shreds.
const FIRM: f64 = 1.0;
const FRAIL: f64 = 0.02;

/// For each tick of a deathmatch on `map`, the ms that it takes and the particles that are left. Each time is
/// the best of three runs, since noise only ever adds.
fn ticks(map: Map) -> Vec<(f64, f64)> {
    let course = Arc::new(Course::new(map).unwrap().for_mode(Mode::DEATHMATCH));
    let entrants = vec![Entrant { name: String::new(), filler: false }; SHIPS.into()];
    let mut ticks = vec![(f64::INFINITY, 0.0); 50 * SECONDS as usize];
    for _ in 0..3 {
        let mut race = Race::new(course.clone(), entrants.clone());
        for (best, left) in &mut ticks {
            let ships = ShipId::all().take(SHIPS.into());
            let inputs = Vec::from_iter(ships.map(|id| brawling(id, race.tick())));
            let began = Instant::now();
            race.step(&inputs);
            *best = best.min(began.elapsed().as_secs_f64() * 1000.0);
            let each = race.structures().iter();
            *left = each
                .flat_map(|it| (0..it.particles().len()).filter(|&point| !it.is_lost(point)))
                .count() as f64;
        }
    }
    ticks
}

fn cost(verdicts: &mut Verdicts) {
    let [bare, usual, tenfold] = [0, 2000, 20_000].map(|count| ticks(cluttered_arena(count, FIRM)));
    let mean = |ticks: &[(f64, f64)]| {
        let count = ticks.len() as f64;
        ticks.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0 / count, sum.1 + it.1 / count))
    };
    let [(bare_ms, _), (ms, left), (tenfold_ms, tenfold_left)] =
        [&bare, &usual, &tenfold].map(|it| mean(it));
    let what = format!("ms a tick for {SHIPS} ships and 2,000 particles");
    verdicts.at_most(
        &format!("{what} ({left:.0} left, and {bare_ms:.2} ms with none), mean"),
        ms,
        2.0,
    );
    verdicts.at_most(
        &format!("{what}, 99th percentile"),
        quantile(usual.iter().map(|it| it.0), 0.99),
        2.0,
    );
    verdicts.at_most(
        &format!("{what}, with the moons in shreds, mean"),
        mean(&ticks(cluttered_arena(2000, FRAIL))).0,
        1.4,
    );
    let [each, tenfold_each] = [(ms - bare_ms) / left, (tenfold_ms - bare_ms) / tenfold_left];
    let what = format!("a particle's cost among 20,000, over its {:.0} ns among 2,000", each * 1e6);
    verdicts.at_most(&what, tenfold_each / each, 1.2);
}

/// What one client is sent and sees. Every client flies its own copy of the structures, so it is slow.
fn wire(verdicts: &mut Verdicts) {
    let mut settings = racing(cluttered_arena(2000, FIRM), SHIPS);
    settings.rules.spec.mode = Mode::DEATHMATCH;
    let seen = Seen::of(settings, (SHIPS, Weather::BAD), SECONDS / 2, brawling);
    let worst = quantile(seen.bytes, 1.0) + HEADERS;
    verdicts.at_most("bytes to a client in the worst second", worst, 20_000.0);
    let jumps = quantile(seen.corrections, 0.99);
    verdicts.at_most(
        "px that the own ship jumps at 150 ms and 10% loss, 99th percentile",
        jumps,
        5.0,
    );
    let [median, most] = [0.5, 0.99].map(|it| quantile(seen.particle_errors.iter().copied(), it));
    println!(
        "       particles in view are {median:.2} px out, and {most:.1} at the 99th percentile"
    );
}

fn main() -> ExitCode {
    run_parts(&[("cost", &cost), ("wire", &wire)])
}
