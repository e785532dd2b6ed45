//! How long each feature takes, through each way that people reach it, on a usual input and on one ten times
//! that. `environments.py survey` does the same for Python.
//!
//! `cargo bench -p latehome-tests --bench survey -- [commands] [tournament] [league] [screens]`

mod commands;
mod events;
mod screens;
mod timings;

// The system tests' ways of using the programs.
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/system"]
mod using {
    pub(crate) mod event;
    pub(crate) mod scratch;
    pub(crate) mod screen;
    pub(crate) mod tour;
}

use std::process::ExitCode;

use latehome_tests::figures::run_parts;
use using::{event, scratch, screen, tour};

fn main() -> ExitCode {
    run_parts(&[
        ("commands", &|verdicts| timings::survey(verdicts, commands::run)),
        ("tournament", &|verdicts| timings::survey(verdicts, events::tournament)),
        ("league", &|verdicts| timings::survey(verdicts, events::league)),
        ("screens", &|verdicts| timings::survey(verdicts, screens::run)),
    ])
}
