//! The `latehome` command.

mod bot;
mod connect;
#[cfg(feature = "window")]
mod frame_export;
#[cfg(feature = "host")]
mod host;
#[cfg(feature = "window")]
mod launch;
mod list;

use std::net::SocketAddr;
use std::process::ExitCode;

use bot::Bot;
use clap::{Parser, Subcommand};
use latehome_terminal::LimitFlag;
use list::List;

/// A multiplayer race to Earth under general relativity. With no command, it opens the menu.
#[derive(Debug, Parser)]
#[command(name = "latehome", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Never search the LAN for servers, or answer a search
    #[arg(long)]
    no_discovery: bool,
    /// Don't serve a game hosted from the menu to browsers
    #[arg(long)]
    no_web: bool,
    /// Where a game hosted from the menu listens [default: every address, port 27412]
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
    #[command(flatten)]
    limits: LimitFlag,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Start a server, and join it
    #[cfg(feature = "host")]
    Host(Box<host::Host>),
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
    let limits = cli.limits.limits();
    latehome_terminal::run(|| match cli.command {
        Some(Command::List(command)) => command.run(),
        Some(Command::Bot(command)) => command.run(limits),
        #[cfg(feature = "host")]
        Some(Command::Host(command)) => command.run(limits),
        #[cfg(feature = "window")]
        Some(Command::Join(command)) => command.run(limits),
        #[cfg(feature = "window")]
        Some(Command::Watch(command)) => command.run(limits),
        #[cfg(feature = "window")]
        Some(Command::Practice(command)) => command.run(limits),
        #[cfg(feature = "window")]
        Some(Command::Replay(command)) => command.run(limits),
        #[cfg(feature = "window")]
        None => launch::menu(cli.bind, !cli.no_discovery, !cli.no_web, limits),
        #[cfg(not(feature = "window"))]
        None => Err(latehome_terminal::Failure::BadInput(
            "this build has no window: use `latehome bot`".to_owned(),
        )),
    })
}
