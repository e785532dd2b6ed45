//! `simulate`: race offline, on every core.

use std::ops::Range;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use indicatif::{ProgressBar, ProgressStyle};
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::pilot::{self, PilotKind};
use latehome_shared::race::MOST_SHIPS;
use rayon::prelude::*;

use super::options::{CourseOptions, parse_seed, pilot_parser};
use super::report::Results;
use super::{Failure, print};
use crate::courses;
use crate::files::ReplayFolder;
use crate::names::Names;

/// Races for each core between one printing and the next. More keeps the cores busier.
const BATCH_PER_CORE: usize = 16;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("courses").required(true).args(["seed", "seeds", "map"])))]
pub(super) struct Simulate {
    /// Enter this built-in pilot; give it again for more
    #[arg(long, value_name = "P", required = true, value_parser = pilot_parser())]
    pilot: Vec<PilotKind>,
    /// Race every seed from A up to, but not including, B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<Range<u64>>,
    /// Save each race's replay in this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print each race's results as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    course: CourseOptions,
}

fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let (first, end) = text.split_once("..").ok_or("write it as A..B, such as 0..100")?;
    let end = if end.parse() == Ok(SEED_LIMIT) { SEED_LIMIT } else { parse_seed(end)? };
    let seeds = parse_seed(first)?..end;
    if seeds.is_empty() {
        Err("B must be greater than A, since it is left out".to_owned())
    } else {
        Ok(seeds)
    }
}

impl Simulate {
    pub(super) fn run(self) -> Result<(), Failure> {
        if self.pilot.len() > MOST_SHIPS {
            return Err(Failure::BadInput(format!("a race takes {MOST_SHIPS} pilots at most")));
        }
        let mut names = Names::default();
        let field: Vec<_> =
            self.pilot.iter().map(|&kind| (names.claim(kind.name()), kind)).collect();
        let only_course = self.course.course()?;
        let course = |seed| match self.seeds {
            Some(_) => courses::generated(seed, self.course.generator()),
            None => only_course.clone(),
        };
        let mut folder = self.record.as_deref().map(ReplayFolder::open).transpose()?;

        let mut seeds = self.seeds.clone().unwrap_or(0..1);
        let progress = progress_bar(seeds.end - seeds.start);
        while !seeds.is_empty() {
            let batch: Vec<_> =
                seeds.by_ref().take(BATCH_PER_CORE * rayon::current_num_threads()).collect();
            let race = |seed| {
                let replay = pilot::simulate(&course(seed), &field);
                progress.inc(1);
                replay
            };
            for replay in batch.into_par_iter().with_max_len(1).map(race).collect::<Vec<_>>() {
                let saved = folder.as_mut().map(|folder| folder.save(&replay)).transpose();
                let path = saved.map_err(|error| Failure::Failed(error.to_string()))?;
                let results = Results {
                    map: &replay.map,
                    standings: &replay.results,
                    replay: path.as_deref(),
                };
                progress.suspend(|| print(results.render(self.json)))?;
            }
        }
        Ok(())
    }
}

/// It shows only on a terminal, and clears itself when it is dropped.
fn progress_bar(races: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} races, {eta} to go");
    let bar = ProgressBar::new(races).with_style(style.expect("the template is valid"));
    bar.tick();
    bar
}
