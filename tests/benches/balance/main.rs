//! How the built-in pilots fare over many seeds. What is judged here is the same on any machine.
//!
//! `cargo bench -p latehome-tests --bench balance -- [PART...] [FIRST_SEED [SEEDS]]`
//!
//! With no part named, all are run. `experts` and `help` are much the slowest.

mod help;
mod matches;
mod runs;
mod standard;
mod voyages;
mod weapons;

use std::process::ExitCode;

use latehome_tests::figures::{arguments, run_parts};

fn main() -> ExitCode {
    let numbers = Vec::from_iter(arguments().iter().filter_map(|word| word.parse::<u64>().ok()));
    let first = numbers.first().copied().unwrap_or(0);
    // Each part has a number of seeds that it takes unless it is told another.
    let seeds = |usual| first..first + numbers.get(1).copied().unwrap_or(usual);
    run_parts(&[
        ("standard", &|verdicts| standard::measure(seeds(100), verdicts)),
        ("novices", &|verdicts| voyages::novices(seeds(200), verdicts)),
        ("experts", &|verdicts| voyages::experts(seeds(200), verdicts)),
        ("help", &|verdicts| help::voyages(seeds(200), verdicts)),
        ("helped-fights", &|verdicts| help::matches(seeds(40), verdicts)),
        ("spin", &|_| voyages::spin(seeds(100))),
        ("weapons", &|verdicts| weapons::measure(seeds(100), verdicts)),
        ("matches", &|verdicts| matches::measure(seeds(100), verdicts)),
        ("guns", &|verdicts| matches::guns(seeds(40), verdicts)),
    ])
}
