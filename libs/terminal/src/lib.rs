//! What both programs do at a terminal: read arguments, print, log, catch Ctrl-C and exit.
//!
//! This library exists for its sibling crates and makes no promise to other programs.

mod arguments;
mod failure;
mod interrupt;
mod log;
mod output;
mod queue;

use std::process::ExitCode;
use std::time::Duration;

pub use arguments::{LimitFlag, pilot_parser};
pub use failure::Failure;
pub use interrupt::on_interrupt;
pub use output::{print, publish};

/// How long an exit waits for a stream that nothing is reading.
const EXIT_PATIENCE: Duration = Duration::from_secs(5);

/// Runs a program's `command` with the log open and the limit on open files raised, says what went
/// wrong if anything did, and gives the exit status.
pub fn run(command: impl FnOnce() -> Result<(), Failure>) -> ExitCode {
    latehome_formats::open_files::raise_limit();
    log::open();
    let outcome = command();
    output::flush(EXIT_PATIENCE);
    let status = match &outcome {
        Ok(()) | Err(Failure::Unread) => 0,
        Err(Failure::Failed(_)) => 1,
        Err(Failure::BadInput(_)) => 2,
    };
    if let (Err(failure), 1..) = (outcome, status) {
        tracing::error!("{failure}");
    }
    log::flush(EXIT_PATIENCE);
    ExitCode::from(status)
}
