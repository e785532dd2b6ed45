//! How the built-in pilots fare over many seeds.
//!
//! `cargo bench -p latehome-tests --bench balance -- [PART...] [FIRST_SEED [SEEDS]]`
//!
//! With no part named, all are run. `experts` is much the slowest.

mod matches;
mod runs;
mod standard;
mod voyages;
mod weapons;

use std::process::ExitCode;

use latehome_tests::figures::Verdicts;

/// Each part, and how many seeds it takes unless it is told.
const PARTS: [(&str, u64); 7] = [
    ("standard", 100),
    ("novices", 200),
    ("experts", 200),
    ("spin", 100),
    ("weapons", 100),
    ("matches", 100),
    ("guns", 40),
];

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with("--")));
    let numbers = Vec::from_iter(arguments.iter().filter_map(|word| word.parse::<u64>().ok()));
    let named = Vec::from_iter(arguments.iter().filter(|word| word.parse::<u64>().is_err()));
    if let Some(word) = named.iter().find(|word| PARTS.iter().all(|(part, _)| part != *word)) {
        eprintln!("`{word}` isn't one of the parts: {}", PARTS.map(|(part, _)| part).join(", "));
        return ExitCode::FAILURE;
    }
    let (first, mut verdicts) = (numbers.first().copied().unwrap_or(0), Verdicts::default());
    for (part, usual) in PARTS {
        let seeds = first..first + numbers.get(1).copied().unwrap_or(usual);
        match part {
            _ if !named.is_empty() && named.iter().all(|word| *word != part) => {}
            "standard" => standard::measure(seeds, &mut verdicts),
            "novices" => voyages::novices(seeds, &mut verdicts),
            "experts" => voyages::experts(seeds, &mut verdicts),
            "spin" => voyages::spin(seeds),
            "matches" => matches::measure(seeds, &mut verdicts),
            "guns" => matches::guns(seeds, &mut verdicts),
            _ => weapons::measure(seeds, &mut verdicts),
        }
    }
    verdicts.exit_code()
}
