//! `map`: print a course, or draw it.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use latehome_formats::{FileError, chart, read_replay, to_toml};
use latehome_shared::limits::ReadLimits;
use latehome_terminal::{Failure, print};

use super::options::CourseOptions;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("source").required(true).multiple(true).args(["seed", "map", "replay"])))]
pub(super) struct PrintMap {
    /// Draw it as SVG
    #[arg(long)]
    svg: bool,
    /// Take the course from this replay; with --svg, draw the paths flown too
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    course: CourseOptions,
}

impl PrintMap {
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let (spec, map) = self.course.contest(limits)?;
        let named = spec.course(self.course.seed.unwrap_or(0), map.as_ref());
        let Some(path) = &self.replay else {
            return print(if self.svg { chart::draw(&named, &[]) } else { to_toml(named.map()) });
        };
        let replay = read_replay(path, limits)?;
        if (self.course.seed.is_some() || !self.course.map.is_empty()) && *named.map() != replay.map
        {
            let problem = format!("it was flown on another course, {}", replay.map.name);
            return Err(FileError::new(path, problem)
                .advising("leave out --seed and --map")
                .into());
        }
        replay.verify().map_err(|error| Failure::failed(FileError::new(path, error)))?;
        print(if self.svg {
            chart::of_replay(&replay).map_err(|error| FileError::new(path, error))?
        } else {
            to_toml(&replay.map)
        })
    }
}
