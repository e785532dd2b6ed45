//! What `simulate` says after many races.

mod comparison;
mod significance;
mod tally;
mod worst_seeds;

use std::fmt;
use std::path::Path;

use latehome_bots::Driver;
use latehome_shared::contest::FlownRace;

use comparison::Comparison;
use tally::PilotTallies;
use worst_seeds::WorstSeeds;

#[derive(Debug)]
pub(super) struct Summary {
    tallies: PilotTallies,
    comparison: Comparison,
    worst_seeds: WorstSeeds,
}

impl Summary {
    /// The summary of no races yet, between the pilots of `field`.
    pub(super) fn of(field: &[(String, Driver)]) -> Self {
        Self {
            tallies: PilotTallies::default(),
            comparison: Comparison::default(),
            worst_seeds: WorstSeeds::of(field),
        }
    }

    /// Counts the race on `seed`, which is recorded at `replay` if anywhere.
    pub(super) fn add(&mut self, seed: u64, flown: &FlownRace, replay: Option<&Path>) {
        self.tallies.add(&flown.replay.results);
        self.comparison.add(&flown.replay.results);
        self.worst_seeds.add(seed, flown, replay);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n", self.tallies)?;
        if self.comparison.has_pairs() {
            write!(f, "{}\n\n", self.comparison)?;
        }
        write!(f, "{}", self.worst_seeds)
    }
}
