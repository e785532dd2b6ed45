//! The `latehome` command.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand};
use latehome_server::cli::{Failure, exit};
use latehome_server::files;
use latehome_shared::craft::Design;
use latehome_shared::wire::Farewell;

use crate::bot::Bot;
use crate::link::{Address, Route, SeatKey, Trust};
use crate::list::List;
use crate::session::Ending;
#[cfg(feature = "window")]
use crate::window::launch;

/// A multiplayer race to Earth under general relativity. With no command, it opens the menu.
#[derive(Debug, Parser)]
#[command(name = "latehome", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Never search the LAN for servers, or answer a search
    #[arg(long)]
    no_discovery: bool,
    /// Where a game hosted from the menu listens [default: every address, port 27412]
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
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
    /// Fly a course alone, and reload it whenever its files change
    #[cfg(feature = "window")]
    Practice(launch::Practice),
    /// Play a replay, or write it out as pictures
    #[cfg(feature = "window")]
    Replay(launch::Replay),
    /// Print the servers on the LAN
    List(List),
    /// Have built-in pilots, or your own bot, join a server, with no window
    Bot(Box<Bot>),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    exit(match cli.command {
        Some(Command::List(command)) => command.run(),
        Some(Command::Bot(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Host(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Join(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Watch(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Practice(command)) => command.run(),
        #[cfg(feature = "window")]
        Some(Command::Replay(command)) => command.run(),
        #[cfg(feature = "window")]
        None => launch::menu(cli.bind, !cli.no_discovery),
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

/// The ship that `--ship` names.
pub(crate) fn design(ship: Option<&Path>) -> Result<Option<Design>, Failure> {
    Ok(ship.map_or(Ok(None), files::ship::chosen)?.map(|craft| craft.design().clone()))
}

pub(crate) fn failed(address: &Address, ending: &Ending) -> Failure {
    let flag = match ending {
        Ending::PasswordNeeded => ": give it with --password",
        Ending::Farewell(Farewell::CodeNeeded) => ": give it with --code",
        Ending::KeyChanged { .. } => ", by joining again with --accept-new-key",
        _ => "",
    };
    Failure::Failed(format!("{address}: {ending}{flag}"))
}

pub(crate) fn no_threads(error: io::Error) -> Failure {
    Failure::Failed(format!("can't start the network thread: {error}"))
}
