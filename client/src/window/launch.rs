//! The commands that open the window.

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::thread;

use clap::{Args, Parser};
use latehome_server::cli::report::Results;
use latehome_server::cli::{Failure, RaceOptions, on_interrupt, print};
use latehome_server::quic::{self, Notice, Service};
use latehome_server::{log, names};
use latehome_shared::wire::Role;

use super::display;
use crate::cli::{self, Connect};
use crate::link::{self, Address, Client, Route, SeatKey, Trust};
use crate::session::{Ending, Event, Profile};

#[derive(Debug, Parser)]
pub(crate) struct Host {
    /// Your own name in the race [default: your user name]
    #[arg(long, value_name = "N")]
    player: Option<String>,
    /// Be ready for every race without pressing Enter
    #[arg(long)]
    ready: bool,
    #[command(flatten)]
    race: RaceOptions,
}

#[derive(Debug, Args)]
pub(crate) struct Join {
    /// Your name in the race [default: your user name]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// Be ready for every race without pressing Enter
    #[arg(long)]
    ready: bool,
    #[command(flatten)]
    connect: Connect,
}

#[derive(Debug, Args)]
pub(crate) struct Watch {
    #[command(flatten)]
    connect: Connect,
}

/// What the game does when it is given no command.
pub(crate) fn race_bots() -> Result<(), Failure> {
    Host::parse_from(["host", "--bind=127.0.0.1:0", "--no-discovery", "--bots=5"]).run()
}

impl Host {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let mut options = self.race.prepare()?;
        display::check()?;
        let profile = Profile { always_ready: self.ready, ..person(self.player) };
        let (seat, password) = (SeatKey::temporary(), options.settings.password.clone());
        options.settings.host = Some(seat.token(options.identity.fingerprint(), &profile));

        let (service, notices) = Service::start(options)?;
        thread::Builder::new()
            .spawn(|| notices.into_iter().for_each(log_replay))
            .map_err(cli::no_threads)?;
        let share = quic::address_to_share(service.address());
        log!("Hosting. To join:\n  latehome join {share}#{}", service.fingerprint());
        let address = Address::of_own_server(service.address(), service.fingerprint());
        let route = Route::new(address, Trust::new(None, false), seat);
        enter(Profile { password, ..profile }, route, Some((service, share)))
    }
}

impl Join {
    pub(crate) fn run(self) -> Result<(), Failure> {
        visit(Profile { always_ready: self.ready, ..person(self.name) }, &self.connect)
    }
}

impl Watch {
    pub(crate) fn run(self) -> Result<(), Failure> {
        visit(Profile { role: Role::Spectator, ..Profile::person("Spectator") }, &self.connect)
    }
}

fn person(name: Option<String>) -> Profile {
    let user = || std::env::var("USER").or_else(|_| std::env::var("USERNAME")).ok();
    Profile::person(&names::clean(&name.or_else(user).unwrap_or_default()))
}

fn visit(profile: Profile, connect: &Connect) -> Result<(), Failure> {
    display::check()?;
    let route = connect.route(&profile.name);
    enter(Profile { password: connect.password.clone(), ..profile }, route, None)
}

fn log_replay(notice: Notice) {
    match notice {
        Notice::Finished(_, Some(Ok(path))) => log!("Replay: {}", path.display()),
        Notice::Finished(_, Some(Err(error))) => log!("error: the replay is lost. {error}"),
        Notice::Finished(_, None) | Notice::Event(_) => {}
    }
}

/// Joins, and opens the window once the server has said yes. A refusal stays in the terminal,
/// beside the command that needs changing.
fn enter(
    profile: Profile,
    route: Arc<Route>,
    hosted: Option<(Service, SocketAddr)>,
) -> Result<(), Failure> {
    let client = Client::new(profile);
    let leaver = client.clone();
    on_interrupt(move || leaver.with(|session| session.end(Ending::Left)))?;

    let (post, events) = mpsc::channel();
    let connection = client.clone().run(route.clone(), move |event| drop(post.send(event)));
    let runtime = link::runtime().map_err(cli::no_threads)?;
    let network =
        thread::Builder::new().name("network".into()).spawn(move || runtime.block_on(connection));
    let network = network.map_err(cli::no_threads)?;

    if events.iter().any(|event| matches!(event, Event::Welcomed(_))) {
        thread::Builder::new()
            .spawn(|| events.into_iter().for_each(print_results))
            .map_err(cli::no_threads)?;
        let client = client.clone();
        display::open(async move {
            super::play(client, hosted.as_ref().map(|&(_, share)| share)).await;
            // The goodbyes go out before the window closes, which on macOS ends the process.
            network.join().ok();
            drop(hosted);
        })?;
    }
    match client.with(|session| session.ending().cloned()) {
        Some(ending) if !ending.is_orderly() => Err(cli::failed(route.address(), &ending)),
        _ => Ok(()),
    }
}

fn print_results(event: Event) {
    if let Event::Results(map, standings) = event {
        print(Results { map: &map, standings: &standings, replay: None }.render(false)).ok();
    }
}
