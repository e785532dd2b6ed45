//! The commands that open the window.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::{Args, value_parser};
use latehome_formats::{FileError, map, notes_beside, open_notes, read_replay, ship};
use latehome_net::join_code::JoinCode;
use latehome_net::wire::Role;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::MapUse;
use latehome_terminal::{Failure, on_interrupt};
use tracing::warn;

use super::connect;
use super::connect::Connect;
use super::frame_export::FrameExport;
use crate::app::settings::Settings;
use crate::app::{Context, Game, Screen, players};
use crate::platform::native::link;
use crate::platform::native::reloader::Reloader;
use crate::platform::native::window::display::{self, INTERRUPTED};
use crate::platform::{Connection, Network, Servers, Storage};
use crate::screens::{Menu, Online, ReplayScreen, SkirmishScreen, Trial};
use crate::session::Profile;
use crate::view::Viewpoint;

#[derive(Debug, Args)]
pub(crate) struct Join {
    /// Your name in the race [default: as in Settings]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// The join code from your slip, for a tournament
    #[arg(long, value_name = "C")]
    code: Option<JoinCode>,
    /// Bring this ship file, or needle, manta or whale, for a host who allows that [default: as in Settings]
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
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

#[derive(Debug, Args)]
pub(crate) struct Practice {
    /// A map file, or the name of a built-in map, such as moon
    map: PathBuf,
    /// Fly this ship file, or needle, manta or whale [default: as in Settings]
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Replay {
    /// The replay
    file: PathBuf,
    /// Write it to this folder as numbered PNG files, and exit
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,
    /// Frames to a second of the race
    #[arg(long, value_name = "N", default_value_t = 30, requires = "frames", value_parser = value_parser!(u32).range(1..=240))]
    fps: u32,
    /// Follow this pilot [default: the first bot that left notes, or else the closest fight]
    #[arg(long, value_name = "NAME")]
    follow: Option<String>,
    /// Where to see it from
    #[arg(long, value_enum, default_value_t)]
    view: Viewpoint,
}

/// Opens the window on the screen that `first` makes, and runs it until it closes.
fn run(
    network: Network,
    limits: ReadLimits,
    first: impl FnOnce(&mut Context) -> Box<dyn Screen> + 'static,
) -> Result<(), Failure> {
    let game = Game::load(network, limits);
    let fullscreen = game.settings.graphics.fullscreen;
    display::open(fullscreen, game.run(|cx| vec![first(cx)]))?.map_err(Failure::Failed)?;
    #[cfg(feature = "host")]
    crate::platform::native::window::hosting::check_all_saved()?;
    Ok(())
}

/// Checks for a display, and has Ctrl-C close the window.
pub(super) fn prepare() -> Result<(), Failure> {
    display::check()?;
    on_interrupt(|| INTERRUPTED.store(true, Ordering::Relaxed))
}

pub(crate) fn menu(
    bind: Option<SocketAddr>,
    discovery: bool,
    serves_browsers: bool,
    limits: ReadLimits,
) -> Result<(), Failure> {
    prepare()?;
    run(Network { servers: Servers::Any, bind, serves_browsers, discovery }, limits, |_| {
        Box::new(Menu::default())
    })
}

impl Join {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let design = connect::design(self.ship.as_deref())?;
        join(
            Profile { code: self.code, design, ..person(self.name, self.ready, limits) },
            &self.connect,
        )
    }
}

impl Watch {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        join(Profile { role: Role::Spectator, ..person(None, false, limits) }, &self.connect)
    }
}

impl Practice {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let reloader = Reloader::watching(&self.map, limits);
        let course = Arc::new(map::load(&self.map, MapUse::Racing, limits)?);
        let craft = self.ship.as_deref().map(ship::chosen).transpose()?;
        prepare()?;
        run(Network::joining(Servers::None), limits, |cx| {
            if let Some(craft) = craft {
                cx.ship.craft = craft;
            }
            let reload = Box::new(move || reloader.poll());
            match course.map().arena {
                Some(_) => Box::new(SkirmishScreen::reloading(&course, reload, cx)),
                None => Box::new(Trial::reloading(course, reload, cx)),
            }
        })
    }
}

impl Replay {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let replay = read_replay(&self.file, limits)?;
        replay
            .verify()
            .map_err(|error| Failure::Failed(FileError::new(&self.file, error).to_string()))?;
        let mut screen =
            ReplayScreen::new(&replay).map_err(|error| FileError::new(&self.file, error))?;
        if let Some(Err(why)) = open_notes(&self.file).map(|file| screen.add_notes(&file)) {
            warn!(
                "{}",
                FileError::new(&notes_beside(&self.file), why)
                    .advising("the replay is shown without it")
            );
        }
        if let Some(name) = &self.follow {
            screen.follow(name).map_err(Failure::BadInput)?;
        }
        prepare()?;
        let screen: Box<dyn Screen> = match self.frames {
            None => Box::new(screen),
            Some(folder) => Box::new(FrameExport::new(screen, folder, self.fps)?),
        };
        run(Network::joining(Servers::None), limits, move |cx| {
            cx.viewpoint.set(self.view);
            screen
        })
    }
}

pub(super) fn person(name: Option<String>, always_ready: bool, limits: ReadLimits) -> Profile {
    let storage = Storage::open();
    let name = name.unwrap_or_else(|| Settings::read(&storage).unwrap_or_default().name);
    let player = players::number_of(&name, &storage).unwrap_or(0);
    Profile { always_ready, limits, player, ..Profile::person(&name) }
}

fn join(profile: Profile, connect: &Connect) -> Result<(), Failure> {
    prepare()?;
    let (destination, limits) = (connect.destination(&profile), profile.limits);
    let profile = Profile { password: connect.password.clone(), ..profile };
    enter(Connection::by_destination(profile, destination).map_err(Failure::Failed)?, limits)
}

/// Opens the window once the server has said yes. A refusal stays in the terminal, beside the
/// command that needs changing.
pub(super) fn enter(connection: Connection, limits: ReadLimits) -> Result<(), Failure> {
    while !INTERRUPTED.load(Ordering::Relaxed) {
        match connection.with(|session| (session.welcome().is_some(), session.ending().cloned())) {
            (true, _) => {
                return run(Network::joining(Servers::None), limits, |cx| {
                    Box::new(Online::new(connection, cx).deciding_the_exit_status(link::complaint))
                });
            }
            (false, Some(ending)) => {
                return Err(Failure::Failed(link::complaint(connection.address(), &ending)));
            }
            (false, None) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    Ok(())
}
