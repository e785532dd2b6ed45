//! `export`: a replay's states and inputs, as CSV.

use std::path::PathBuf;

use clap::{Args, value_parser};
use latehome_formats::{FileError, flight_table, read_replay};
use latehome_shared::limits::ReadLimits;
use latehome_terminal::{Failure, print};

#[derive(Debug, Args)]
pub(super) struct ExportReplay {
    /// The replay
    file: PathBuf,
    /// Print every K-th tick, as well as the first and the last
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    every: u32,
}

impl ExportReplay {
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let replay = read_replay(&self.file, limits)?;
        let moments = flight_table::moments(&replay, self.every).map_err(|error| {
            let fault = FileError::new(&self.file, &error);
            if error.is_over_a_limit() { fault.into() } else { Failure::Failed(fault.to_string()) }
        })?;
        print(flight_table::COLUMNS.join(","))?;
        for rows in moments {
            let lines = rows.iter().map(|row| row.map(|number| number.to_string()).join(","));
            print(Vec::from_iter(lines).join("\n"))?;
        }
        Ok(())
    }
}
