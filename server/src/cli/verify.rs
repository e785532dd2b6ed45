//! `verify`: check replays by flying them again.

use std::path::PathBuf;

use clap::Args;
use latehome_formats::report::Results;
use latehome_formats::{FileError, read_replay};
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::WreckWatch;
use latehome_terminal::{Failure, print};
use tracing::info;

#[derive(Debug, Args)]
pub(super) struct Verify {
    /// The replays
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print each replay's results as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    /// One bad file doesn't stop the rest being checked. A file that can't be read as a replay
    /// decides the exit status, even if another fails its check.
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let (mut unreadable, mut untrue) = (0, 0);
        for path in &self.files {
            let mut watch = WreckWatch::default();
            let verdict = read_replay(path, limits)
                .map(|replay| (replay.verify_watching(&mut |race| watch.note(race)), replay));
            match verdict {
                Ok((Ok(()), replay)) => {
                    let faults = Default::default();
                    let wrecks = Some(watch.wrecks.as_slice());
                    let results = Results { wrecks, ..Results::of(&replay, &faults, Some(path)) };
                    match print(results.render(self.json)) {
                        // The verdict matters even if nobody reads the results.
                        Ok(()) | Err(Failure::Unread) => {}
                        Err(failure) => return Err(failure),
                    }
                }
                Ok((Err(error), _)) => {
                    info!("{}", FileError::new(path, &error));
                    if error.is_over_a_limit() {
                        unreadable += 1;
                    } else {
                        untrue += 1;
                    }
                }
                Err(error) => {
                    info!("{error}");
                    unreadable += 1;
                }
            }
        }
        let total = self.files.len();
        let summary = format!("{} of {total} verified", total - unreadable - untrue);
        match (unreadable, untrue) {
            (0, 0) => info!("{summary}"),
            (0, _) => return Err(Failure::Failed(format!("only {summary}"))),
            _ => return Err(Failure::BadInput(format!("only {summary}"))),
        }
        Ok(())
    }
}
