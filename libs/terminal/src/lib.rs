//! What both programs do at a terminal: read arguments, print, log, catch Ctrl-C and exit.
//!
//! This library exists for its sibling crates and makes no promise to other programs.

mod arguments;
mod failure;
mod interrupt;
mod log;

use std::process::ExitCode;

pub use arguments::{one_of, pilot_parser};
pub use failure::{Failure, print, publish};
pub use interrupt::on_interrupt;

/// Runs a program's `command` with the log open, says what went wrong if anything did, and gives
/// the exit status.
pub fn run(command: impl FnOnce() -> Result<(), Failure>) -> ExitCode {
    let _log = log::open();
    let (status, message) = match command() {
        Ok(()) | Err(Failure::Unread) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
    };
    tracing::error!("{message}");
    ExitCode::from(status)
}
