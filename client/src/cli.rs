//! The `latehome` command.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand};
use latehome_server::cli::{Failure, exit};
use latehome_server::files;

use crate::bot::Bot;
use crate::link::{Address, Route, SeatKey, Trust};
use crate::session::Ending;
#[cfg(feature = "window")]
use crate::window::launch;

/// A multiplayer race to Earth under general relativity. With no command, you race bots on this
/// machine.
#[derive(Debug, Parser)]
#[command(name = "latehome", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Never search the LAN for servers
    #[arg(long)]
    no_discovery: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Start a server, and join it
    #[cfg(feature = "window")]
    Host(launch::Host),
    /// Join a server as a pilot
    #[cfg(feature = "window")]
    Join(launch::Join),
    /// Join a server as a spectator
    #[cfg(feature = "window")]
    Watch(launch::Watch),
    /// Have built-in pilots join a server, with no window
    Bot(Bot),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    exit(match Cli::parse().command {
        Some(Command::Bot(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Host(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Join(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Watch(command)) => command.run(),
        #[cfg(feature = "window")]
        None => launch::race_bots(),
        #[cfg(not(feature = "window"))]
        None => Err(Failure::BadInput("this build has no window: use `latehome bot`".to_owned())),
    })
}

/// Which server to join.
#[derive(Debug, Args)]
pub(crate) struct Connect {
    /// A host name or IP address, with :PORT unless that is 27412; or an invitation
    address: Address,
    /// The server's password
    #[arg(long, value_name = "P")]
    pub(crate) password: Option<String>,
    /// Go on even if the server's key has changed since last time
    #[arg(long)]
    accept_new_key: bool,
}

impl Connect {
    pub(crate) fn route(&self, name: &str) -> Arc<Route> {
        let home = files::home_folder();
        let trust = Trust::new(home.as_deref(), self.accept_new_key);
        Route::new(self.address.clone(), trust, SeatKey::claim(home.as_deref(), name))
    }
}

pub(crate) fn failed(address: &Address, ending: &Ending) -> Failure {
    Failure::Failed(format!("{address}: {ending}"))
}

pub(crate) fn no_threads(error: io::Error) -> Failure {
    Failure::Failed(format!("can't start the network thread: {error}"))
}
