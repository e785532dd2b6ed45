//! The `latehome-server` command, and the parts of it that the game's own command shares.

mod admin;
mod bot_folder;
mod export;
mod map;
mod options;
mod serve;
mod ship;
mod simulate;
mod submit;
mod summary;
mod tournament;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use latehome_terminal::{Failure, LimitFlag, on_interrupt};

pub use options::{RaceOptions, Runner};

/// Hosts Late Home races without a display, and flies and checks them offline.
#[derive(Debug, Parser)]
#[command(name = "latehome-server", version)]
struct Cli {
    #[command(flatten)]
    limits: LimitFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Host races
    Serve(Box<serve::Serve>),
    /// Race built-in pilots and your own bots offline, at full speed
    Simulate(simulate::Simulate),
    /// Print a course as a map file, or draw it
    Map(map::PrintMap),
    /// Fly one ship through a map, and print its path as JSON lines
    Trace(trace::Trace),
    /// Fly replays again, and fail if anything differs
    Verify(verify::Verify),
    /// Print a replay's states and inputs as CSV
    Export(export::ExportReplay),
    /// Print a ship's mass, centre and inertia
    Ship(ship::MeasureShip),
    /// Check, run, export and verify a tournament
    #[command(subcommand)]
    Tournament(tournament::Tournament),
    /// Hand a bot in to a league, and wait until it is accepted or refused
    Submit(submit::Submit),
    /// Ask or order a tournament, or a running `serve --data`
    Admin(admin::Admin),
    /// Fly races for `tournament run --launcher`, which starts this itself
    Worker,
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { limits, command } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let limits = limits.limits();
    latehome_terminal::run(|| match command {
        Command::Serve(command) => command.run(limits),
        Command::Simulate(command) => command.run(limits, &matches),
        Command::Map(command) => command.run(limits),
        Command::Trace(command) => command.run(limits),
        Command::Verify(command) => command.run(limits),
        Command::Export(command) => command.run(limits),
        Command::Ship(command) => command.run(),
        Command::Tournament(command) => command.run(limits),
        Command::Submit(command) => command.run(),
        Command::Admin(command) => command.run(),
        Command::Worker => {
            on_interrupt(latehome_bots::stop_all)?;
            latehome_bots::work(limits).map_err(Failure::Failed)
        }
    })
}
